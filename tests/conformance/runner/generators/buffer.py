"""Sequences of ByteBuf operations, with arguments on both sides of every bound.

They keep clear of the listed differences: above all, a buffer that shares its bytes never changes its capacity, nor
discards what it has read.
"""

from random import Random

COUNT = 6000

WIDE = [name + order for name in ("Short", "Medium", "Int", "Long", "Float", "Double") for order in ("", "LE")]
UNSIGNED = ["UnsignedByte", *(f"Unsigned{name}" for name in WIDE[:6])]
CHARSETS = ["UTF_8", "UTF_8", "US_ASCII", "ISO_8859_1", "UTF_16", "UTF_16BE", "UTF_16LE"]
FINDERS = ["FIND_NUL", "FIND_NON_NUL", "FIND_LF", "FIND_CRLF", "FIND_NON_CRLF", "FIND_LINEAR_WHITESPACE"]
COMMON_BYTES = b"\0\n\r ab\xff\xc3\xa9\xd8"

# Each {placeholder} is filled by the method of that name.
LOOKS = """
    get{readable} {index}; get{readable} {index}; read{readable}; read{readable}; getBytes {index} {bytes};
    readBytes {bytes}; skipBytes {length}; readerIndex {index}; writerIndex {index}; setIndex {index} {index}; clear;
    markReaderIndex; markWriterIndex; resetReaderIndex; resetWriterIndex; maxWritableBytes; isReadable {size};
    isWritable {size}; isReadOnly; hashCode; toString {charset}; readCharSequence {within} {charset};
    getCharSequence reader {within} {charset}; indexOf {index} {index} {byte}; bytesBefore {byte};
    bytesBefore {length} {byte}; bytesBefore {index} {size} {byte}; forEachByte {finder}; forEachByteDesc {finder};
    forEachByte {index} {length} {finder}; forEachByteDesc {index} {length} {finder}; slice; slice {index} {size};
    readSlice {size}; duplicate; copy; copy {index} {size}; readBytes {length}; compareTo {other}; equals {other}
"""
CHANGES = """
    set{number} {index} {value}; write{number} {value}; write{number} {value}; writeBoolean {flag};
    setBytes {index} {bytes}; writeBytes {bytes}; writeBytes {bytes}; setZero {index} {positive}; writeZero {length};
    ensureWritable {length}; ensureWritable {length} {flag}
"""
DISCARDS = "discardReadBytes; discardSomeReadBytes"
TRANSFERS = """
    getBytes {index} {other}; getBytes {index} {other} {size}; getBytes {index} {other} {size} {size};
    setBytes {index} {other}; setBytes {index} {other} {size}; setBytes {index} {other} {size} {size};
    readBytes {other}; readBytes {other} {size}; readBytes {other} {size} {size};
    writeBytes {other}; writeBytes {other} {size}; writeBytes {other} {size} {size}
"""
RESIZES = "capacity {index}; capacity {large}; ensureWritable {large} {flag}; writeZero {large}"
TEXT = "writeCharSequence {text} {charset}; writeCharSequence {text} {charset}"
COMPONENTS = """
    numComponents; numComponents; toComponentIndex {index}; consolidate; consolidate {few} {few};
    discardReadComponents
"""
VIEWS = "slice; duplicate; readSlice {within}; slice reader {within}; retainedSlice; retainedDuplicate"


class Arguments:
    def __init__(self, random: Random) -> None:
        self._random = random
        self.others: list[str] = []

    def __getitem__(self, kind: str) -> object:
        return getattr(self, kind)()

    def pick(self, *groups: str) -> str:
        return self._random.choice(";".join(groups).split(";")).strip().format_map(self)

    def _near(self, *bases: str) -> str:
        return self._random.choice(bases) + self._random.choice(["", "", "+1", "-1", "-2", "-4", "-8"])

    def index(self) -> str:
        return self._near("reader", "writer", "capacity") if self._random.random() < 0.5 else self.size()

    def length(self) -> str:
        return self._near("readable", "writable", "half") if self._random.random() < 0.4 else self.size()

    def size(self) -> str:
        return str(self._random.choice([0, 1, 1, 2, 2, 3, 4, 5, 8, 13]))

    def positive(self) -> int:
        return self._random.randint(1, 9)

    def within(self) -> str:
        return self._random.choice(["0", "half", "half", "readable"])

    def few(self) -> int:
        return self._random.randrange(4)

    def large(self) -> int:
        return self._random.choice([31, 63, 64, 65, 128, 129, 300])

    def readable(self) -> str:
        return self._random.choice(["Boolean", "Byte", "Char", *WIDE, *UNSIGNED])

    def number(self) -> str:
        return self._random.choice(["Byte", "Char", *WIDE])

    def value(self) -> int:
        bits = self._random.choice([8, 16, 24, 32, 64])
        return self._random.getrandbits(bits) - (1 << bits - 1)

    def byte(self) -> int:
        return self._random.choice(COMMON_BYTES)

    def bytes(self, most: int = 9) -> str:
        count = self._random.randint(1, most)
        values = (self.byte() if self._random.random() < 0.6 else self._random.randrange(256) for _ in range(count))
        return "0x" + "".join(f"{value:02x}" for value in values)

    def text(self) -> str:
        return '"' + "".join(self._random.choices("abz09éÿ€漢", k=self._random.randrange(7))) + '"'

    def flag(self) -> str:
        return self._random.choice(["true", "false"])

    def charset(self) -> str:
        return self._random.choice(CHARSETS)

    def finder(self) -> str:
        return self._random.choice(FINDERS)

    def other(self) -> str:
        return self._random.choice(self.others)


def growing(random: Random, args: Arguments) -> list[str]:
    """Two buffers with bytes of their own, one of them with a limit."""
    limit = random.choice([16, 40, 64, 100, 200])
    steps = [f"a = Unpooled.buffer {random.randint(1, 40)}", f"b = Unpooled.buffer {random.randint(1, 16)} {limit}"]
    steps += [f"a.writeBytes {args.bytes(24)}", f"b.writeBytes {args.bytes(16)}"]
    for _ in range(random.randint(10, 30)):
        name, *args.others = random.sample("ab", 2)
        groups = [LOOKS, CHANGES, CHANGES, DISCARDS, DISCARDS, TRANSFERS, RESIZES, *[TEXT] * (name == "a")]
        steps.append(f"{name}.{args.pick(*groups)}")
    return steps


def shared(random: Random, args: Arguments) -> list[str]:
    """Views of views of one buffer that is as large as it can be."""
    steps = [f"{name} = Unpooled.buffer 24 24" for name in "az"]
    steps += [f"{name}.writeBytes {args.bytes(24)}" for name in "az"]
    args.others = ["z"]
    writable = ["a"]
    read_only: list[str] = []
    for number in range(random.randint(10, 30)):
        name = random.choice(writable + read_only)
        if random.random() < 0.2:
            view = "asReadOnly" if name in writable and random.random() < 0.3 else args.pick(VIEWS)
            steps += [f"v{number} = {name}.{view}", f"v{number}.markReaderIndex", f"v{number}.markWriterIndex"]
            (read_only if view == "asReadOnly" or name in read_only else writable).append(f"v{number}")
        else:
            steps.append(f"{name}.{args.pick(LOOKS) if name in read_only else args.pick(LOOKS, CHANGES, TRANSFERS)}")
    return steps


def composite(random: Random, args: Arguments) -> list[str]:
    steps = [f"c = Unpooled.compositeBuffer {random.choice([2, 4, 16])}", "z = Unpooled.buffer 24 24"]
    steps.append(f"z.writeBytes {args.bytes(24)}")
    for number in range(random.randint(10, 30)):
        if number < 3 or random.random() < 0.1:
            place = random.choice(["true", "true", "true", "false", "true 0"])
            steps += [f"p{number} = Unpooled.wrappedBuffer {args.bytes()}", f"c.addComponent {place} p{number}"]
        elif random.random() < 0.1:
            args.others = ["c"]
            steps.append(f"z.{args.pick(TRANSFERS)}")
        else:
            args.others = ["z"]
            steps.append(f"c.{args.pick(LOOKS, CHANGES, DISCARDS, TRANSFERS, RESIZES, TEXT, COMPONENTS, COMPONENTS)}")
    return steps


def generate(random: Random) -> list[str]:
    return random.choice([growing, shared, composite])(random, Arguments(random))
