"""A query or a response with compressed names, over UDP or TCP, which is decoded and then encoded again."""

from random import Random

from .wire import counted, letters, pieces, word

COUNT = 500


def _name(random: Random, may_point: bool) -> bytes:
    labels = b"".join(counted(letters(random, 1, 20)) for _ in range(random.randrange(4)))
    return labels + (b"\xc0\x0c" if may_point and random.random() < 0.5 else b"\0")


def _record(random: Random) -> bytes:
    kind = random.choice([1, 2, 5, 12, 16, 28, 41, 65, 999])
    data = _name(random, True) if kind in (2, 5, 12) else random.randbytes(random.randrange(20))
    return _name(random, True) + kind.to_bytes(2) + random.randbytes(6) + counted(data, 2)


def generate(random: Random) -> list[str]:
    is_query = random.random() < 0.3
    # Netty's encoder of queries writes only the additional records and one flag.
    counts = [random.randint(1, 2), *(0 if is_query else random.randrange(3) for _ in range(2)), random.randrange(3)]
    flags = random.choice([0, 0x100]) if is_query else 0x8000 | random.getrandbits(15)
    message = random.randbytes(2) + b"".join(number.to_bytes(2) for number in [flags, *counts])
    message += b"".join(_name(random, False) + random.randrange(70).to_bytes(2) + b"\0\1" for _ in range(counts[0]))
    message += b"".join(_record(random) for _ in range(sum(counts[1:])))
    if random.random() < 0.5:
        handlers, arrival = ["asker", "queries"] if is_query else ["answerer", "responses"], "udp:" + word(message)
    else:
        handlers = ["tcpAsker", "tcpQueries"] if is_query else ["tcpAnswerer", "tcpResponses"]
        arrival = pieces(random, counted(message, 2) * 2)
    return [*(f"add {handler}" for handler in handlers), f"in {arrival}", "out last"]
