"""Judges a scenario by its traces, and explains a failure."""

import difflib
import re
from dataclasses import dataclass, replace
from enum import Enum

from .drivers import BROKEN, RELEASES, Driver
from .scenario import Family, Scenario, Trace


class Verdict(Enum):
    SAME = "same in all"
    SAME_AS_NEWEST = "same as the last Netty only"
    LISTED = "listed difference"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    explanation: str = ""
    broken: bool = False


def failure(scenario: Scenario, other_name: str, other: Trace, ours: Trace) -> Outcome:
    lines = difflib.unified_diff(scenario.render(other), scenario.render(ours), other_name, "ours", n=999, lineterm="")
    return Outcome(Verdict.FAILED, "\n".join(line for line in lines if not line.startswith("@@")))


@dataclass(frozen=True)
class Comparison:
    ours: Driver
    nettys: list[Driver]  # Oldest first.

    def judge(self, scenario: Scenario, our_steps: list[str] | None = None) -> Outcome:
        ours = self.ours.run(replace(scenario, steps=our_steps or scenario.steps))
        theirs = {netty.name: netty.run(scenario) for netty in self.nettys}
        for name, trace in {self.ours.name: ours, **theirs}.items():
            if any(line.startswith(BROKEN) for lines in trace for line in lines):
                return Outcome(Verdict.FAILED, "\n".join([f"on {name}:", *scenario.render(trace)]), broken=True)
        differing = [name for name, trace in theirs.items() if trace != ours]

        if scenario.reason:
            if scenario.render(ours) != scenario.render([*scenario.expected, []]):
                return failure(scenario, "expected", [*scenario.expected, []], ours)
            for name in filter(RELEASES.__contains__, theirs):
                if name in differing and name not in scenario.differs_from:
                    return failure(scenario, name, theirs[name], ours)
                if name in scenario.differs_from and name not in differing:
                    return Outcome(Verdict.FAILED, f"is said to differ from {name}, but does not")
            return Outcome(Verdict.LISTED)
        if not differing:
            return Outcome(Verdict.SAME)
        if scenario.generated and self.nettys[-1].name not in differing:
            return Outcome(Verdict.SAME_AS_NEWEST)
        outcome = failure(scenario, differing[-1], theirs[differing[-1]], ours)
        return replace(outcome, explanation=f"differs from {' '.join(differing)}\n{outcome.explanation}")

    def shrink(self, scenario: Scenario, outcome: Outcome) -> Outcome:
        """Drops every step that a failure does not need."""
        for index in reversed(range(0 if outcome.broken else len(scenario.steps))):
            shorter = replace(scenario, steps=scenario.steps[:index] + scenario.steps[index + 1:])
            attempt = self.judge(shorter)
            if attempt.verdict is Verdict.FAILED and not attempt.broken:
                scenario, outcome = shorter, attempt
        return outcome

    def notices_plant(self, family: Family) -> bool:
        """Whether a scenario that passes fails once our side alone does the family's one wrong thing."""
        word, wrong = family.plant
        for scenario in family.written:
            steps = [re.sub(rf"\b{re.escape(word)}\b", wrong, step) for step in scenario.steps]
            if steps != scenario.steps and self.judge(scenario).verdict is Verdict.SAME:
                outcome = self.judge(scenario, steps)
                if outcome.verdict is Verdict.FAILED and not outcome.broken:
                    return True
        return False
