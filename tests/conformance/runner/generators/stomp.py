"""A few well-formed frames without escapes, cut at random, and then encoded again."""

from random import Random

from .wire import letters, pieces

COUNT = 200
_COMMANDS = b"STOMP CONNECT CONNECTED SEND SUBSCRIBE UNSUBSCRIBE ACK NACK BEGIN DISCONNECT".split()
_COMMANDS += [b"MESSAGE", b"RECEIPT", b"ERROR"]


def _frame(random: Random, always_counted: bool) -> bytes:
    lines = [letters(random, 1, 2) + b":" + letters(random, 0, 6) for _ in range(random.randrange(4))]
    is_counted = always_counted or random.random() < 0.5
    body = bytes(random.choices(b"ab\n:\xff" + b"\0" * is_counted, k=random.choice([0, 1, 8, 9, 30])))
    if is_counted:
        lines.insert(random.randint(0, len(lines)), b"content-length:%d" % len(body))
    end = random.choice([b"\n", b"\r\n"])
    return end.join([random.choice(_COMMANDS), *lines, b"", body]) + b"\0" + end * random.randrange(3)


def generate(random: Random) -> list[str]:
    # Without a content-length, where the pieces of a body end is a listed difference.
    aggregated = random.random() < 0.6
    data = b"".join(_frame(random, not aggregated) for _ in range(random.randint(1, 3)))
    handlers = ["add decoder 30 8 " + random.choice(["true", "false"]), *["add aggregator 30"] * aggregated]
    return [*handlers, "add encoder", "in " + pieces(random, data), "echo"]
