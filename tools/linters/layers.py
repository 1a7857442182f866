"""Checks that includes between the library's packages point one way, and that headers include each other in no cycle.

A package may include only from the rows before its own. Its internal/ folder is part of it.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from sources import LIBRARY, ROOT, find_header, includes, package_of

_ROWS = [
    ["netty_cpp/util"],
    ["netty_cpp/concurrent", "buffer", "netty_cpp/util/absl_log_sink", "netty_cpp/util/throw_stacks"],
    # With transport/internal, this is the one knot: a channel, its pipeline and its loop need each other.
    ["transport"],
    ["transport/unix"],
    ["transport/socket"],
    ["transport/nio", "transport/io_uring"],
    ["transport/epoll", "transport/kqueue"],
    ["transport/embedded", "transport/local", "transport/group", "transport/resolver"],
    ["transport/bootstrap"],
    ["transport/pool", "transport/coroutine", "transport/metrics"],
    ["handler/codec"],
    [f"handler/{name}" for name in ("flow", "flush", "ipfilter", "logging", "ssl", "stream", "timeout", "traffic")],
    # A protocol comes after those that it runs over.
    [f"handler/codec/{name}" for name in ("compression", "dns", "haproxy", "protobuf", "socks")],
    [f"handler/codec/{name}" for name in ("base64", "json", "mqtt", "redis", "stomp")],
    ["handler/codec/http", "handler/codec/quic"],
    ["handler/codec/http/cors", "handler/codec/http/multipart"],
    ["handler/codec/http2", "handler/codec/websocket", "handler/proxy", "transport/resolver/dns"],
    ["handler/codec/http2/pool", "handler/codec/http3", "handler/reverse_proxy"],
    ["."],  # netty.h
]
_ROW_OF = {package: row for row, packages in enumerate(_ROWS) for package in packages}
# Other folders that are part of a package.
_PART_OF = {"transport/nio/kqueue_selector": "transport/nio"}


def _package(path: Path) -> str:
    folder = str(package_of(path).relative_to(ROOT))
    return _PART_OF.get(folder, folder)


def _headers(path: Path) -> list[Path]:
    return [header for name, _ in includes(path) if (header := find_header(name))]


def _misplaced_includes(path: Path) -> Iterator[str]:
    name, package = path.relative_to(ROOT), _package(path)
    if package not in _ROW_OF:
        yield f"{name}: {package} needs a row in tools/linters/layers.py"
        return
    for header in _headers(path):
        other = _package(header)
        if other != package and _ROW_OF.get(other, len(_ROWS)) >= _ROW_OF[package]:
            yield f"{name}: it includes {header.relative_to(ROOT)}, but {other} does not come before {package}"


def _cycles(path: Path, includers: list[Path], cleared: set[Path]) -> Iterator[str]:
    if path in includers:
        cycle = [*includers[includers.index(path):], path]
        yield "a cycle of includes: " + " -> ".join(str(header.relative_to(ROOT)) for header in cycle)
    elif path not in cleared:
        for header in _headers(path):
            yield from _cycles(header, [*includers, path], cleared)
        cleared.add(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    files = [path.resolve() for path in parser.parse_args().files]

    faults: list[str] = []
    cleared: set[Path] = set()
    for path in files:
        if path.relative_to(ROOT).parts[0] in LIBRARY:
            faults += [*_misplaced_includes(path), *_cycles(path, [], cleared)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
