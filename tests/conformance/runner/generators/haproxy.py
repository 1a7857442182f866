"""A well-formed header of either version, cut at random, and bytes after it."""

from ipaddress import ip_address
from random import Random

from .wire import counted, letters, pieces

COUNT = 300


def _tlvs(random: Random, may_nest: bool) -> bytes:
    data = b""
    for kind in random.choices([1, 2, 3, 0x21, 0x22, 0x30, 0xEA] + [0x20] * 2 * may_nest, k=random.randrange(4)):
        value = random.randbytes(5) + _tlvs(random, False) if kind == 0x20 else random.randbytes(random.randint(1, 9))
        data += bytes([kind]) + counted(value, 2)
    return data


def generate(random: Random) -> list[str]:
    family = random.choice([1, 2, 3])
    if family == 3:
        addresses = [letters(random, 0, 108).ljust(108, b"\0") for _ in range(2)]
    else:
        addresses = [random.randbytes(4 if family == 1 else 16) for _ in range(2)]
    ports = [random.randint(1, 65535) for _ in range(2 * (family != 3))]
    if family != 3 and random.random() < 0.4:
        fields = [*map(ip_address, addresses), *ports]
        header = f"PROXY TCP{2 + 2 * family} {' '.join(map(str, fields))}\r\n".encode()
    else:
        body = b"".join([*addresses, *(port.to_bytes(2) for port in ports), _tlvs(random, True)])
        kinds = bytes([random.choice([0x20, 0x21, 0x21, 0x21]), family << 4 | random.choice([1, 2])])
        header = b"\r\n\r\n\0\r\nQUIT\n" + kinds + counted(body, 2)
    return ["add decoder", "in " + pieces(random, header + letters(random, 0, 5)), "in more"]
