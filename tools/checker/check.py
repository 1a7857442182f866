"""Runs matchers.query on one translation unit, and names the line and the fix for each finding. See docs/checker.md.

Usage: check.py MATCHERS STAMP SOURCE [HEADER...] -- FLAG...
Only findings in the source and those headers count. It writes STAMP if there is none.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ADVICE = {
    "this": "this lambda captures `this`, and may run after the handler has been freed: wrap it in ctx.pin(...)",
    "context": "this lambda captures the context, and may run after that has been freed: wrap it in ctx.pin(...)",
    "bound-this": "this keeps `this`, and may run after the handler has been freed: use a lambda in ctx.pin(...)",
    "field": "this function may use `this`, and may run after the handler has been freed: wrap it in ctx.pin(...)",
    "local": "this lambda runs later, and captures a local or a parameter by reference: capture a copy, or a Ref",
    "captured-view": "this lambda runs later, and captures a view: capture a std::string, or the buffer's retain()",
    "kept-view": "this keeps a view past the call that owns its bytes: keep a std::string, or the buffer's retain()",
    "kept-message": "this keeps a pointer to a message that ends with the call: move from it, copy it, or keep a Ref",
    "task-argument": "this task starts later, and takes a view or a temporary by reference: take it by value",
    "task-lambda": "this lambda's captures are freed before its task starts: pass spawn() the lambda, without ()",
    "unowned": "nothing keeps this object alive once its channel has closed or dropped it: keep the Ref",
    "headers": "this is a copy, so changing it does not change the message: write a reference, or call copy()",
    "throw": "only the library's own catch sites unwrap a thrown Throwable: write cause.rethrow()",
    "catch": "this never catches an exception: write catch (...), and get it from Throwable::current()",
    "cast": "as<T>() gives null for another type: write cast<T>(), which throws ClassCastException",
}
# What clang itself finds with the library's lifetime attributes.
LIFETIME_WARNINGS = ["-Wno-everything", "-Wdangling", "-Wreturn-stack-address"]
WAIVER = "netty-check: ok"


class Finding(NamedTuple):
    path: Path
    line: int
    column: int
    text: str


def findings_in(output: str) -> Iterator[Finding]:
    for place in re.finditer(r'(?m)^(.+?):(\d+):(\d+): (?:note: "([a-z-]+)" binds here|warning: (.*))$', output):
        text = f"{ADVICE[place[4]]} [{place[4]}]" if place[4] else place[5]
        yield Finding(Path(place[1]).resolve(), int(place[2]), int(place[3]), text)


def is_waived(finding: Finding) -> bool:
    lines = finding.path.read_bytes().split(b"\n")
    return any(WAIVER.encode() in line for line in lines[max(finding.line - 2, 0):finding.line])


def main() -> None:
    divide = sys.argv.index("--")
    matchers, stamp, source, *headers = sys.argv[1:divide]
    program = os.environ.get("CLANG_QUERY", "clang-query-19")
    command = [program, "-f", matchers, source, "--", *sys.argv[divide + 1:], *LIFETIME_WARNINGS]
    try:
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    except FileNotFoundError:
        sys.exit(f"The checker needs {program}: install clang-tools-19, or pass --action_env=CLANG_QUERY=PATH")
    # clang-query goes on after an error in the source, and would then find too little.
    if result.returncode != 0 or re.search(r"^\S+: (fatal )?error: ", result.stdout, re.MULTILINE):
        complaints = re.split(r"(?m)^(?:Match #1:|0 matches\.)$", result.stdout)[0]
        sys.exit(f"{complaints}The checker could not read {source}")

    names = {Path(name).resolve(): name for name in [source, *headers]}
    found = sorted({each for each in findings_in(result.stdout) if each.path in names and not is_waived(each)})
    for each in found:
        print(f"{names[each.path]}:{each.line}:{each.column}: error: {each.text}", file=sys.stderr)
    if found:
        sys.exit(1)
    Path(stamp).touch()


main()
