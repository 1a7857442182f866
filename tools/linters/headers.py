"""Checks that each of the library's headers stands alone, and survives the macros of the system's.

The build shows the first for a header that its own source file includes before anything else.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sources import LIBRARY, QUIC_INCLUDE, ROOT, find_header, includes

_REQUIREMENTS = ROOT / "netty_cpp/util/requirements.h"
_SYSTEM_HEADERS = ["sys/socket.h", "netinet/tcp.h", "syslog.h"]


def _is_first_in_its_source(header: Path) -> bool:
    source = header.with_suffix(".cc")
    return source.is_file() and [find_header(name) for name, _ in includes(source)[:1]] == [header]


def _uses_coroutines(name: str) -> bool:
    """Such a header refuses g++ 12."""
    return Path(name).is_relative_to(ROOT / "transport/coroutine")


def _compile(names: list[str], link_folder: str) -> str:
    """Gives the compiler's complaints about a file that includes these, or nothing."""
    compiler = "clang++-19" if any(map(_uses_coroutines, names)) else "g++"
    command = [compiler, "-std=c++20", "-fsyntax-only", "-Wfatal-errors", f"-I{ROOT}", f"-I{link_folder}"]
    command += [f"-isystem{QUIC_INCLUDE}", "-xc++", "-"]
    source = "".join(f"#include <{name}>\n" for name in names)
    result = subprocess.run(command, input=source, stderr=subprocess.PIPE, text=True, check=False)
    return f"{result.stderr}{compiler} failed on {names[-1]}\n" if result.returncode != 0 else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    files = [path.resolve() for path in parser.parse_args().files]
    headers = [path for path in files if path.relative_to(ROOT).parts[0] in LIBRARY and path != _REQUIREMENTS]

    faults = [
        f"{header}: it includes no header of the project, so it must include netty_cpp/util/requirements.h\n"
        for header in headers
        if not any(find_header(name) for name, _ in includes(header))
    ]
    names = [str(header) for header in headers]
    units = [_SYSTEM_HEADERS + [name for name in names if _uses_coroutines(name) == wanted] for wanted in (False, True)]
    units += [[str(header)] for header in headers if not _is_first_in_its_source(header)]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        Path(scratch, "netty_cpp").symlink_to(ROOT)  # What include_prefix does in the build.
        faults += pool.map(lambda unit: _compile(unit, scratch), units)
    print("".join(faults), end="")
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main())
