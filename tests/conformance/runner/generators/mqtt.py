"""A few well-formed packets of version 3.1 or 3.1.1, cut at random, and then encoded again."""

from random import Random

from .wire import counted, letters, pieces

COUNT = 200


def _text(random: Random) -> bytes:
    return counted(letters(random, 1, 9) + random.choice(["", "/", "/é", "🌍"]).encode(), 2)


def _connect(random: Random) -> bytes:
    has_will, logins = random.random() < 0.5, random.randrange(3)
    flags = random.choice([0, 2]) | [0, 0x80, 0xC0][logins]
    flags |= has_will * (4 | random.randrange(3) << 3 | random.choice([0, 0x20]))
    body = random.choice([b"\0\6MQIsdp\3", b"\0\4MQTT\4"]) + bytes([flags]) + random.randbytes(2) + _text(random)
    body += (_text(random) + counted(random.randbytes(3), 2)) * has_will
    return body + b"".join([_text(random), counted(random.randbytes(4), 2)][:logins])


def _packet(random: Random) -> bytes:
    identifier, several, qos = random.randint(1, 65535).to_bytes(2), range(random.randint(1, 3)), random.randrange(3)
    payload = random.randbytes(random.choice([0, 5, 130]))
    publish = 0x30 | qos << 1 | random.choice([0, 1, 8, 9]), _text(random) + identifier * (qos > 0) + payload
    first, body = random.choice(
        [
            (0x10, _connect(random)),
            (0x20, bytes([random.randrange(2), random.randrange(6)])),
            *[publish] * 3,
            (random.choice([0x40, 0x50, 0x62, 0x70, 0xB0]), identifier),
            (0x82, identifier + b"".join(_text(random) + bytes([random.randrange(3)]) for _ in several)),
            (0x90, identifier + bytes(random.choice([0, 1, 2, 0x80]) for _ in several)),
            (0xA2, identifier + b"".join(_text(random) for _ in several)),
            (random.choice([0xC0, 0xD0, 0xE0]), b""),
        ]
    )
    length = [len(body)] if len(body) < 128 else [len(body) & 127 | 128, len(body) >> 7]
    return bytes([first, *length]) + body


def generate(random: Random) -> list[str]:
    data = b"".join(_packet(random) for _ in range(random.randint(1, 4)))
    return ["add decoder", "add encoder", "in " + pieces(random, data), "echo"]
