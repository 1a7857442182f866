"""A few well-formed messages, cut at random, through some of the aggregators, and then encoded again."""

from random import Random

from .wire import letters, pieces

COUNT = 200


def _message(random: Random, depth: int) -> bytes:
    kind = random.choice("+-:$$" + "**" * (depth < 3))
    if kind in "+-":
        return kind.encode() + letters(random, 0, 9) + random.choice(["", " é"]).encode() + b"\r\n"
    if kind == ":":
        return b":%d\r\n" % random.choice([0, -1, 127, 128, -(1 << 63), (1 << 63) - 1, random.randint(-999, 999)])
    length = random.randint(-1, 3) if kind == "*" else random.choice([-1, 0, 1, 2, 20, 1100])
    head = b"%s%d\r\n" % (kind.encode(), length)
    if kind == "*":
        return head + b"".join(_message(random, depth + 1) for _ in range(length))
    return head if length < 0 else head + bytes(random.choices(b"a\r\n\0\xff$", k=length)) + b"\r\n"


def generate(random: Random) -> list[str]:
    data = b"".join(_message(random, 0) for _ in range(random.randint(1, 3))) + random.choice([b"", b"GET a\r\n"])
    aggregators = ["add strings", "add arrays"][: random.randrange(3)]
    return ["add decoder 100 true", *aggregators, "add encoder", "in " + pieces(random, data), "echo"]
