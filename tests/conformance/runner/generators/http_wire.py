"""Random pieces of HTTP/1, for the families that speak it."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from random import Random


def text(data: bytes) -> str:
    """The bytes as one word of TEXT."""
    plain = (chr(byte) if 32 < byte < 127 and byte not in b"\\|*-" else f"\\{byte:02x}" for byte in data)
    return "".join(plain).replace("\\0d\\0a", "|") or "-"


def cut(random: Random, data: bytes) -> Iterator[bytes]:
    longest = random.choice([3, 12, 60, 4000]) + len(data) // 12
    while data:
        size = random.randint(1, longest)
        yield data[:size]
        data = data[size:]


def any_case(random: Random, word: str) -> str:
    return random.choice([word, word, word.lower(), word.upper()])


def body(random: Random, sizes: tuple[int, ...] = (0, 1, 3, 17, 60)) -> bytes:
    return bytes(random.choices(b"abc0 \r\n:\xff", k=random.choice(sizes)))


def fields(random: Random) -> list[str]:
    names = ["Accept", "X-Id", "Cookie", "x_b3.1", "Content-Type", "TE"]
    values = ["", "a", "a, b", "k=v; x=\"y\"", "\xe9t\xe9", "a\tb", "0" * 40]
    blanks = ["", " ", " ", " ", "  ", "\t"]
    return [
        f"{any_case(random, name)}:{random.choice(blanks)}{random.choice(values)}{random.choice(blanks)}"
        for name in random.choices(names, k=random.randint(0, 3))
    ]


def compressed(random: Random, data: bytes) -> tuple[str, bytes]:
    """The Content-Encoding line, and the body."""
    deflated = zlib.compress(data)
    zipped = gzip.compress(data, mtime=0) + random.choice([b"", b"", b"\n", b"\0" * 4])
    choices = [("gzip", zipped), ("x-gzip", zipped), ("deflate", deflated)]
    choices += [("deflate", deflated[2:-4])] * (len(deflated) > len(data))  # See `bare-deflate`.
    coding, data = random.choice(choices)
    return f"Content-Encoding: {any_case(random, coding)}", data


def head(line: str, lines: list[str]) -> bytes:
    return "\r\n".join([line, *lines, "", ""]).encode("latin-1")


def framed(random: Random, line: str, lines: list[str], data: bytes, after_size: Sequence[str] = ("", ";a")) -> bytes:
    """A message with a length, or in chunks."""
    if "HTTP/1.1" not in line or random.random() < 0.5:
        framing, payload = f"{any_case(random, 'Content-Length')}: {len(data)}", data
    else:
        framing = f"{any_case(random, 'Transfer-Encoding')}: {any_case(random, 'chunked')}"
        pieces = list(cut(random, data))
        sized = (b"%x%s\r\n%s\r\n" % (len(piece), random.choice(after_size).encode(), piece) for piece in pieces)
        payload = b"".join(sized) + head("0", fields(random) if random.random() < 0.3 else [])
    at = random.choice([0, len(lines)])
    return head(line, [*lines[:at], framing, *lines[at:]]) + payload
