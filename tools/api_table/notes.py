"""Reads notes.txt, which says what the headers cannot: why a name is absent, or what stands in its place."""

import fnmatch
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Status(Enum):
    PRESENT = "Present"
    RESPELLED = "Spelled differently"
    NOT_NEEDED = "Not needed in C++"
    MISSING = "Missing"


_SIGNS = {"=": Status.RESPELLED, "-": Status.NOT_NEEDED, "?": Status.MISSING}


@dataclass(frozen=True)
class Verdict:
    status: Status
    text: str = ""


class Notes:
    def __init__(self, path: Path) -> None:
        self._verdicts: dict[str, Verdict] = {}
        for line in re.sub(r"\n +", " ", path.read_text(encoding="utf-8")).splitlines():
            if line and not line.startswith("#"):
                match = re.fullmatch(r"(.+?) ([-=?]) (.+)", line)
                if not match:
                    raise SystemExit(f"{path}: this line has no '=', '-' or '?' between names and a note: {line}")
                for scope, members in re.findall(r"([\w*]+)(?:\.\{?([\w*,]+)\}?)?", match[1]):
                    for member in members.split(","):
                        self._verdicts[f"{scope}.{member}" if member else scope] = Verdict(_SIGNS[match[2]], match[3])
        self._unused = set(self._verdicts)

    def find(self, names: Iterable[str]) -> Verdict | None:
        """The note on the first of the names that has one."""
        for name in names:
            for pattern, verdict in self._verdicts.items():
                if ("." in pattern) == ("." in name) and fnmatch.fnmatchcase(name, pattern):
                    self._unused.discard(pattern)
                    return verdict
        return None

    def unused(self) -> list[str]:
        return sorted(self._unused)
