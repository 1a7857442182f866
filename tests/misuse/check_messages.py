"""Compiles a file of slips, and compares the compiler's complaints with the file's comments.

Usage: check_messages.py FILE COMPILER [FLAG...]
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def complaints(path: Path, command: list[str]) -> dict[int, list[str]]:
    """The errors and warnings by the line of `path` that caused them, which for a template is named beside them."""
    is_clang = "clang" in command[0]
    flags = ["-std=c++20", "-fsyntax-only", "-xc++", *["-ferror-limit=0"] * is_clang]
    output = subprocess.run([*command, *flags, path], capture_output=True, text=True).stderr
    found: dict[int, list[str]] = defaultdict(list)
    # g++ names the line before the complaint, and clang after it.
    line = 0
    for text in reversed(output.splitlines()) if is_clang else output.splitlines():
        if place := re.match(rf"{re.escape(str(path))}:(\d+):", text):
            line = int(place[1])
        if complaint := re.match(r"\S+ (?:fatal )?(?:error|warning): (.*)", text):
            found[line].append(complaint[1])
    return found


def main() -> None:
    path, command = Path(sys.argv[1]), sys.argv[2:]
    found = complaints(path, command)
    faults = []
    checked = 0
    for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        wanted = re.search(r";  // (clang: )?(.+)", text)
        said = found.pop(number, [])
        if wanted and (not wanted[1] or "clang" in command[0]):
            checked += 1
            if len(said) != 1 or not re.search(wanted[2], said[0]):
                faults.append(f"{path}:{number}: expected one complaint like '{wanted[2]}', but got {said}")
        elif said:
            faults.append(f"{path}:{number}: expected no complaint, but got {said}")
    faults += [f"{path}: unexpected: {said}" for said in found.values()]
    print(*faults, f"{command[0]}: {checked} slips checked, {len(faults)} wrong", sep="\n")
    sys.exit(1 if faults or not checked else 0)


main()
