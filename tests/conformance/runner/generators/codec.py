"""A stream of good and bad frames for one decoder, cut at random points, with traffic the other way."""

from collections.abc import Callable
from random import Random

COUNT = 5000

Case = tuple[str, bytes]  # The handler, and its input.


def word(data: bytes) -> str:
    return "".join(chr(byte) if data[i:i + 1].isalnum() else f"\\{byte:02x}" for i, byte in enumerate(data)) or "-"


def flag(random: Random) -> str:
    return random.choice(["true", "false"])


def letters(random: Random, size: int, alphabet: bytes = b"abcxyz") -> bytes:
    return bytes(random.choices(alphabet, k=size))


def repeated(random: Random, frame: Callable[[], bytes]) -> bytes:
    return b"".join(frame() for _ in range(random.randint(1, 8)))


def fixed(random: Random) -> Case:
    handler = random.choice([f"fixed {random.randint(1, 9)}", "shorts", "combined"])
    return handler, random.randbytes(random.randint(1, 40))


def line(random: Random) -> Case:
    limit = random.randint(1, 10)

    def frame() -> bytes:
        text = letters(random, random.randint(0, limit + 4), b"abc\r\xc3\xa9") + random.choice([b"\n", b"\r\n"])
        return text if text[limit:limit + 1] != b"\r" else b"\n"  # See `cut-delimiter`.

    options = f"{limit} {flag(random)} {flag(random)}"
    return random.choice([f"line {options}", f"delimiter {options} \\r\\n \\n"]), repeated(random, frame)


def delimiter(random: Random) -> Case:
    limit = random.randint(4, 12)
    choices = [b";", b"\0", b"|", *([b"$_", b"<=>"] if random.random() < 0.5 else [])]
    delimiters = random.sample(choices, random.randint(1, 3))
    longest = max(map(len, delimiters))
    most = limit + 4 if longest == 1 else limit - longest + 1  # See `cut-delimiter`.
    data = repeated(random, lambda: letters(random, random.randint(0, most), b"abc$<") + random.choice(delimiters))
    return f"delimiter {limit} {flag(random)} {flag(random)} {' '.join(map(word, delimiters))}", data


def length(random: Random) -> Case:
    offset, width, adjustment = random.randint(0, 2), random.choice([1, 2, 3, 4, 8]), random.randint(-4, 3)
    little = random.random() < 0.5
    header = offset + width
    limit, strip = header + random.randint(0, 12), random.randint(0, header)  # See `short-frame`.

    def frame() -> bytes:
        value = -random.randint(1, 9) if width == 8 and random.random() < 0.1 else random.randint(0, 16)
        field = value.to_bytes(width, "little" if little else "big", signed=True)
        return letters(random, offset) + field + letters(random, max(value + adjustment, 0) if value >= 0 else 0)

    options = f"{limit} {offset} {width} {adjustment} {strip} {flag(random)}"
    return f"length {'little' if little else 'big'} {options}", repeated(random, frame)


def varint(random: Random) -> Case:
    def frame() -> bytes:
        size = random.choice([0, 1, 5, 20, 127, 128, 300])
        return bytes([size] if size < 128 else [size & 127 | 128, size >> 7]) + letters(random, size)

    return "varint", repeated(random, frame)


def replaying(random: Random) -> Case:
    def frame() -> bytes:
        size = random.randint(1, 9)
        return letters(random, random.randint(0, 4)) + b"=" + size.to_bytes(2, "big") + letters(random, size)

    return "replaying", repeated(random, frame)


def pairs(random: Random) -> Case:
    return f"pairs {flag(random)}", letters(random, random.randint(1, 30), b"abcdefghijkl__XY!R")


def generate(random: Random) -> list[str]:
    handler, data = random.choice([fixed, line, line, delimiter, length, length, varint, replaying, pairs])(random)
    order = random.choice(["big", "little"])
    prepender = f"prepender {order} {random.choice([1, 2, 3, 4, 8])} {random.randint(-3, 3)} {flag(random)}"
    steps = [f"add {random.choice([prepender, prepender, 'varintPrepender'])}", f"add {handler}"]
    steps = steps[1:] if handler == "combined" else steps  # It has a prepender of its own: see `one-buffer-frame`.
    steps += [step for step in ["add stringDecoder UTF-8", "autoRead false"] if random.random() < 0.25]
    if random.random() < 0.2:
        steps.append(f"on {random.randint(1, 4)} remove {handler.split()[0]}")

    data = data[:random.randint(1, len(data))] if random.random() < 0.3 else data
    longest_piece = random.choice([2, 6, 20, 200]) + len(data) // 40
    while data:
        size = random.randint(1, longest_piece)
        steps.append(f"{random.choice(['in', 'in', 'fire'])} {word(data[:size])}")
        data = data[size:]
        if random.random() < 0.1:
            steps.append(f"out x*{random.choice([0, 1, 3, 127, 128, 254, 256, 1500])}")
    return [*steps, "drain", *(["shutdown"] if random.random() < 0.2 else []), "close"]  # See `errors-at-close`.
