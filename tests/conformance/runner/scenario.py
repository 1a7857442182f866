"""Scenarios: those written in scenarios/FAMILY.txt, and those that generators/FAMILY.py makes."""

import importlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

HERE = Path(__file__).resolve().parents[1]
ROOT = HERE.parents[1]

Trace = list[list[str]]  # The lines that each step gave, and last those of the clean-up.


class ConformanceError(Exception):
    """A failure whose message is all that the user needs."""


@dataclass
class Scenario:
    family: str
    name: str
    steps: list[str] = field(default_factory=list)
    generated: bool = False
    # For a known difference: the releases that differ, its key in docs/conformance.md, and our own trace.
    differs_from: list[str] = field(default_factory=list)
    reason: str = ""
    expected: Trace = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.family}/{self.name}"

    def render(self, trace: Trace) -> list[str]:
        """The steps with their trace, as a scenario file has them."""
        lines = []
        for step, events in zip([*self.steps, "end"], trace):
            lines += [f"  {step}", *(f"    | {event}" for event in events)]
        return lines


@dataclass
class Family:
    name: str
    written: list[Scenario] = field(default_factory=list)
    plant: list[str] = field(default_factory=list)  # A word of the steps, and a wrong one to put in its place.
    needs_netty_42: bool = False  # Its file says `since 4.2.7`, and its Java is in java/since42.

    def generate(self, seed: int, count: int | None) -> Iterator[Scenario]:
        if not (HERE / f"runner/generators/{self.name}.py").exists():
            return
        module = importlib.import_module(f"{__package__}.generators.{self.name}")
        for number in range(module.COUNT if count is None else count):
            yield Scenario(self.name, str(number), module.generate(Random(f"{seed}/{number}")), generated=True)


def parse(path: Path) -> Family:
    family = Family(path.stem)
    for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        words = text.split()
        line = " ".join(words)
        current = family.written[-1] if family.written else None
        if not words or line.startswith("#"):
            continue
        if words[0] == "plant" and len(words) == 3:
            family.plant = words[1:]
        elif line == "since 4.2.7":
            family.needs_netty_42 = True
        elif words[0] == "scenario" and len(words) == 2 and all(each.name != words[1] for each in family.written):
            family.written.append(Scenario(family.name, words[1]))
        elif current and (differs := re.fullmatch(r"differs from (.+): (\S+)", line)):
            current.differs_from, current.reason = differs[1].split(), differs[2]
        elif current and current.reason and current.expected and words[0] == "|":
            current.expected[-1].append(line[2:])
        elif current and words[0] not in ("plant", "since", "scenario", "differs", "|"):
            current.steps += [] if line == "end" else [line]
            current.expected.append([])
        else:
            raise ConformanceError(f"{path}:{number}: misplaced, malformed or repeated: {line}")
    if not family.plant:
        raise ConformanceError(f"{path} needs a line `plant WORD WRONG_WORD`")
    return family


def load_families() -> dict[str, Family]:
    families = {path.stem: parse(path) for path in sorted((HERE / "scenarios").glob("*.txt"))}
    manual = (ROOT / "docs/conformance.md").read_text(encoding="utf-8")
    pages = [page.read_text(encoding="utf-8") for page in (ROOT / "docs/conformance").glob("*.md")]
    tables = "\n".join([manual.partition("## Differences")[2], *pages])
    listed = set(re.findall(r"^\| `([a-z0-9-]+)` \|", tables, re.MULTILINE))
    cited = {scenario.reason for family in families.values() for scenario in family.written if scenario.reason}
    if listed != cited:
        raise ConformanceError(f"in only one of the docs and the scenarios: {sorted(listed ^ cited)}")
    return families
