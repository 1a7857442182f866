"""The targets, and how a run compares with them."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from .results import BYTES, CPU, LISTEN, OPERATION, P99, RESIDENT, USER, Result, Results

TRANSPORTS = ("epoll", "io_uring")  # NIO is the same reactor as epoll.
JAVA = "Java's best"


@dataclass(frozen=True)
class Target:
    bound: float
    is_floor: bool = False

    def is_met(self, value: float) -> bool:
        return value >= self.bound if self.is_floor else value <= self.bound


@dataclass(frozen=True)
class Verdict:
    workload: str
    measure: str
    target: Target | None
    values: dict[str, float]  # By transport, or under "" if it has none.
    unit: str = "×"
    is_lead: bool = False  # Whether it says how many times better than Java Netty we are.


_BEAT = Target(1, is_floor=True)
_FLAT = Target(1.5)  # A cost in proportion to the size would give 10.

_LEADS = {
    "echo64": (CPU, None),
    "echo16k": (CPU, None),
    "frames": (CPU, Target(2.5, is_floor=True)),
    "http16": (CPU, Target(1.75, is_floor=True)),
    **dict.fromkeys(("browser", "http2", "websocket", "tls", "handshakes", "accept", "handoff"), (CPU, _BEAT)),
    "latency": (P99, _BEAT),
    "idle": (BYTES, None),
}
_OVER_BARE = {"echo64": Target(1.05), "echo16k": Target(1.10)}
_LIMITS = {
    "idle": [(BYTES, "Memory for each connection", Target(1024), " B")],
    "start": [(LISTEN, "Time to listen", Target(10), " ms"), (RESIDENT, "Resident memory", Target(8), " MiB")],
}
_NOUNS = {CPU: "CPU", USER: "User CPU", P99: "p99", BYTES: "Memory"}


def _ours(results: Results) -> dict[str, Result]:
    return {transport: results[f"cpp-{transport}"] for transport in TRANSPORTS if f"cpp-{transport}" in results}


def _over(results: Results, rival: str, column: str) -> dict[str, float]:
    """Our cost over that of the cheapest server whose name starts with `rival`, where {} stands for our transport."""
    values = {}
    for transport, own in _ours(results).items():
        rivals = [result for name, result in results.items() if name.startswith(rival.format(transport))]
        if medians := [median(ratios) for result in rivals if (ratios := own.ratios(result, column))]:
            values[transport] = max(medians)
    return values


def _steepest(results: Results, family: str, column: str) -> float | None:
    steps = [row for name, row in results.items() if name.startswith(f"{family}/") and row.baseline != name]
    return max((median(row.ratios(results[row.baseline], column)) for row in steps), default=None)


def _judge(workload: str, results: Results) -> Iterator[Verdict]:
    if workload in _LEADS:
        column, target = _LEADS[workload]
        leads = {transport: 1 / ratio for transport, ratio in _over(results, "java-", column).items() if ratio > 0}
        yield Verdict(workload, f"{_NOUNS[column]}, {JAVA} over ours", target, leads, is_lead=True)
    if workload in _OVER_BARE:
        yield Verdict(workload, "CPU, ours over the bare loop's", _OVER_BARE[workload], _over(results, "bare-{}", CPU))
        yield Verdict(workload, "CPU, ours over Asio's", None, _over(results, "asio", CPU))
    if workload == "echo64":
        yield Verdict(workload, f"User CPU, ours over {JAVA}", Target(0.5), _over(results, "java-", USER))
    for column, measure, limit, unit in _LIMITS.get(workload, []):
        yield Verdict(workload, measure, limit, {key: own.typical(column) for key, own in _ours(results).items()}, unit)
    if workload == "connections":
        for kind, whose, target in (("cpp", "CPU", _FLAT), ("bare", "The bare loop's CPU", None)):
            steps = {key: step for key in TRANSPORTS if (step := _steepest(results, f"{kind}-{key}", CPU))}
            yield Verdict(workload, f"{whose} at ten times the connections", target, steps)
    if workload == "micro":
        for family in dict.fromkeys(name.partition("/")[0] for name in results):
            if step := _steepest(results, family, OPERATION):
                yield Verdict(workload, f"`{family}` at ten times the size", _FLAT, {"": step})


def judge(run: dict[str, Results]) -> list[Verdict]:
    """Leaves out whatever needs a server that did not take part."""
    return [verdict for name, results in run.items() for verdict in _judge(name, results) if verdict.values]
