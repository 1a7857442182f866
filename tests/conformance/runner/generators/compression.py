"""A few blocks of LZ4 or chunks of Snappy, perhaps with a broken one among them, cut at random."""

import struct
from random import Random

from .wire import letters, pieces

COUNT = 100


def _lz4_block(random: Random) -> bytes:
    text = letters(random, 1, 14)
    method, data, size = 0x10, text, len(text)
    if random.random() < 0.6:
        # Literals and a copy of some of them, and then the literals with which a block must end.
        copied, last = random.randrange(15), letters(random, 12, 14)
        data = bytes([size << 4 | copied]) + text + struct.pack("<HB", random.randint(1, size), len(last) << 4) + last
        method, size = 0x20, size + copied + 4 + len(last)
    magic = b"LZ4Block" if random.random() < 0.95 else b"LZ4Brick"
    return magic + struct.pack("<BIII", method | random.randrange(16), len(data), size, random.getrandbits(28)) + data


def _snappy_chunk(random: Random) -> bytes:
    kind = random.choices([0, 1, 0xFE, 0xFF, 2], [8, 5, 2, 1, 1])[0]
    data = letters(random, 1, 30)
    if kind == 0:
        # Literals, and a copy of some of them.
        count, copied = len(data), random.randint(1, 64)
        data = bytes([count + copied, (count - 1) << 2]) + data
        data += struct.pack("<BH", (copied - 1) << 2 | 2, random.randint(1, count))
    data = b"sNaPpY" if kind == 0xFF else random.randbytes(4) + data
    return struct.pack("<I", len(data) << 8 | kind) + data


def generate(random: Random) -> list[str]:
    name, start, part = random.choice([("lz4", b"", _lz4_block), ("snappy", b"\xff\6\0\0sNaPpY", _snappy_chunk)])
    return [f"add {name} false", "in " + pieces(random, start + b"".join(part(random) for _ in range(3)))]
