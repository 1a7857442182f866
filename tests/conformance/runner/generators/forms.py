"""A well-formed form of either kind, which is decoded in pieces of one size, or its entries, which are encoded."""

from random import Random
from urllib.parse import quote_plus

from .wire import letters, word

COUNT = 300


def _text(random: Random) -> bytes:
    return "".join(random.choices(["a", "Z", "7", " ", "é", "語", "&", "=", "+", "%", "*", "~", "\r\n", "--"],
                                  k=random.randrange(12))).encode()


def _part(random: Random, name: bytes, value: bytes) -> bytes:
    head = b'--XyZ\r\nContent-Disposition: form-data; name="%s"' % name
    if random.random() < 0.5:
        head += b'; filename="%s"' % (letters(random, 1, 8) + random.choice(["", ".txt", " é.bin"]).encode())
        head += random.choice([b"", b"\r\nContent-Type: image/png"])
        value += random.randbytes(random.choice([0, 10, 200]))
    return head + b"\r\n\r\n" + value + b"\r\n"


def generate(random: Random) -> list[str]:
    entries = [(letters(random, 1, 8), _text(random)) for _ in range(random.randint(1, 4))]
    kind = random.choice(["parts", "parts", "pairs", "encode"])
    if kind == "encode":
        words = [f"{word(name)}={word(value)}" for name, value in entries]
        return [" ".join(["encode", random.choice(["multipart", "plain", "strict"]), *words])]
    size = random.choice([1, 3, 17, 100, 10_000])
    if kind == "parts":
        body = b"".join(_part(random, *entry) for entry in entries) + b"--XyZ--\r\n"
        while any(body.startswith(b"\n--XyZ", cut) for cut in range(0, len(body), size)):  # See `form-cut`.
            size += 1
        return [f"pieces {size}", f"minSize {random.choice([50, 1000])}", f"body {word(body)}"]
    pairs = "&".join(f"{name.decode()}={quote_plus(value)}" for name, value in entries)
    return [f"pieces {size}", "type application/x-www-form-urlencoded", f"body {word(pairs.encode())}"]
