"""What the generators of binary protocols share."""

from random import Random


def word(data: bytes) -> str:
    return "".join(f"\\{byte:02x}" for byte in data) or "-"


def pieces(random: Random, data: bytes) -> str:
    """The words of a step that gives the bytes in a few reads."""
    cuts = sorted(random.sample(range(1, len(data)), min(random.randrange(4), len(data) - 1)))
    return " ".join(word(data[start:end]) for start, end in zip([0, *cuts], [*cuts, len(data)]))


def counted(data: bytes, width: int = 1) -> bytes:
    return len(data).to_bytes(width) + data


def letters(random: Random, least: int, most: int) -> bytes:
    return bytes(random.choices(b"abcXYZ019", k=random.randint(least, most)))
