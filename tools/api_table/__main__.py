"""Writes docs/api.md, or checks that it is true."""

import argparse
import difflib
from pathlib import Path

from . import java_api, mapping, page
from .cpp_api import CppApi
from .notes import Notes, Status

_HERE = Path(__file__).resolve().parent
_PAGE = _HERE.parents[1] / "docs" / "api.md"
# None of their members may be missing.
_CORE = set(
    "Bootstrap ByteBuf Channel ChannelFuture ChannelHandlerContext ChannelPipeline ChannelPromise EmbeddedChannel"
    " EventLoop EventLoopGroup Future HttpHeaders Promise ScheduledFuture ServerBootstrap".split()
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/api_table/run", description=__doc__)
    parser.add_argument("--netty-version", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--class-path", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--check", action="store_true", help="fail if the page is out of date, and leave it alone")
    flags = parser.parse_args()

    notes = Notes(_HERE / "notes.txt")
    rows = mapping.map_all(java_api.read(flags.class_path), CppApi(_HERE.parents[1]), notes)
    text = page.render(rows, _CORE, flags.netty_version)
    faults = [f"notes.txt: nothing needs the note on {name}" for name in notes.unused()]
    for row in rows:
        if row.java.simple_name in _CORE:
            verdicts = {"": row.verdict, **row.members}
            if missing := [name for name, verdict in verdicts.items() if verdict.status == Status.MISSING]:
                faults.append(f"The core type {row.java.simple_name} is missing {' '.join(missing)}")
    if not flags.check:
        _PAGE.write_text(text, encoding="utf-8")
    elif changes := list(difflib.unified_diff(_PAGE.read_text(encoding="utf-8").split("\n"), text.split("\n"), n=0)):
        faults += [*changes[2:], "docs/api.md is out of date: run tools/api_table/run"]
    if faults:
        raise SystemExit("\n".join(faults))


main()
