"""Reads the includes of the project's C++ files."""

import functools
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# `tools/install` unpacks the headers of ngtcp2 and nghttp3 here.
QUIC_INCLUDE = Path.home() / ".cache/netty_cpp/quic/include"
PREFIX = "netty_cpp/"
# What belongs to the library, of the things at the top of the repository.
LIBRARY = {"buffer", "handler", "netty.h", "netty_cpp", "transport"}

_INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)[">]', re.MULTILINE)


@functools.cache
def includes(path: Path) -> list[tuple[str, bool]]:
    """Each header that the file includes, and whether its name is in quotes."""
    return [(name, opening == '"') for opening, name in _INCLUDE.findall(path.read_text(encoding="utf-8"))]


def package_of(path: Path) -> Path:
    """The folder of the file's package. An internal/ folder is part of the package above it."""
    return path.parents[1 if path.parent.name == "internal" else 0]


def find_header(name: str) -> Path | None:
    """The project's file that `#include "name"` means, if any."""
    if not name.startswith(PREFIX):
        return None
    return next((path for path in (ROOT / name, ROOT / name.removeprefix(PREFIX)) if path.is_file()), None)


def find_generated(name: str) -> Path | None:
    """Where a header that protoc generates would be, if that is what `name` means: beside its .proto file."""
    return ROOT / name.removeprefix(PREFIX) if name.startswith(PREFIX) and name.endswith(".pb.h") else None
