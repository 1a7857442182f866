"""The targets, and how a run compares with them."""

import fnmatch
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from .packaged import PACKAGED_SERVERS
from .results import BYTES, CPU, LISTEN, OPERATION, P99, RESIDENT, USER, Result, Results
from .tls import SYSTEM_TLS, TLS_LIBRARIES, TlsLibrary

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


def _at_least(bound: float) -> Target:
    return Target(bound, is_floor=True)


_FLAT = Target(1.5)  # A cost in proportion to the size would give 10.

_LEADS = {
    "echo64": (CPU, None),
    "echo16k": (CPU, None),
    "frames": (CPU, _at_least(3)),
    "http16": (CPU, _at_least(2)),
    "browser": (CPU, _at_least(1)),
    "multipart": (CPU, _at_least(1.5)),
    "http2": (CPU, _at_least(2)),
    "http2_tls": (CPU, _at_least(2)),
    "grpc": (CPU, _at_least(1.75)),
    "http3": (CPU, _at_least(1.5)),
    "http3_bulk": (CPU, _at_least(1.5)),
    "websocket": (CPU, _at_least(2)),
    "mqtt": (CPU, _at_least(1.5)),
    "tls": (CPU, _at_least(1.15)),
    "handshakes": (CPU, _at_least(1)),
    "accept": (CPU, _at_least(1.3)),
    "handoff": (CPU, _at_least(1.2)),
    "latency": (P99, _at_least(1)),
    **dict.fromkeys(("idle", "idle_tls", "idle_http2"), (BYTES, None)),
}
# The bare loop that each is compared with, where {} stands for our transport.
_OVER_BARE = {
    "echo64": ("bare-{}", Target(1.05)),
    "echo16k": ("bare-{}", Target(1.10)),
    "tls": ("bare-epoll", None),
    "handshakes": ("bare-epoll", Target(1.05)),
}
_OTHERS = {"asio": "Asio", **{name: name for name in PACKAGED_SERVERS}}
_LIMITS: dict[str, list[tuple[str, str, Target | None, str]]] = {
    "idle": [(BYTES, "Memory for each connection", Target(768), " B")],
    "idle_tls": [(BYTES, "Memory for each connection", None, " B")],
    "idle_http2": [(BYTES, "Memory for each connection", None, " B")],
    "start": [(LISTEN, "Time to listen", Target(10), " ms"), (RESIDENT, "Resident memory", Target(8), " MiB")],
}
_NOUNS = {CPU: "CPU", USER: "User CPU", P99: "p99", BYTES: "Memory"}


def _ours(results: Results, tls: TlsLibrary) -> dict[str, Result]:
    names = {transport: f"cpp-{transport}{tls.suffix}" for transport in TRANSPORTS}
    return {transport: results[name] for transport, name in names.items() if name in results}


def _over(results: Results, rival: str, column: str, tls: TlsLibrary = SYSTEM_TLS) -> dict[str, float]:
    """Our cost over that of the cheapest server that the glob `rival` matches, where {} stands for our transport."""
    values = {}
    for transport, own in _ours(results, tls).items():
        rivals = [results[name] for name in fnmatch.filter(results, rival.format(transport))]
        if medians := [median(ratios) for result in rivals if (ratios := own.ratios(result, column))]:
            values[transport] = max(medians)
    return values


def _steepest(results: Results, family: str, column: str) -> float | None:
    steps = [row for name, row in results.items() if name.startswith(f"{family}/") and row.baseline != name]
    return max((median(row.ratios(results[row.baseline], column)) for row in steps), default=None)


def _libraries(results: Results) -> dict[str, TlsLibrary]:
    """Those that we ran on, by the words that tell their rows apart."""
    used = [tls for tls in TLS_LIBRARIES.values() if _ours(results, tls)]
    return {"" if used == [SYSTEM_TLS] else f", on {tls.title}": tls for tls in used}


def _judge_lead(workload: str, results: Results) -> Iterator[Verdict]:
    column, target = _LEADS[workload]
    measure, libraries = f"{_NOUNS[column]}, {JAVA} over ours", _libraries(results)
    best: dict[str, float] = {}
    for words, tls in libraries.items():
        leads = {key: 1 / ratio for key, ratio in _over(results, "java-*", column, tls).items() if ratio > 0}
        best |= {key: max(lead, best.get(key, 0)) for key, lead in leads.items()}
        if len(libraries) > 1:
            yield Verdict(workload, measure + words, None, leads)
    measure += ", on the best library" if len(libraries) > 1 else "".join(libraries)
    yield Verdict(workload, measure, target, best, is_lead=True)
    # These run on the system's OpenSSL.
    for name, title in _OTHERS.items():
        yield Verdict(workload, f"{_NOUNS[column]}, ours over {title}'s", None, _over(results, name, column))


def _judge(workload: str, results: Results) -> Iterator[Verdict]:
    if workload in _LEADS:
        yield from _judge_lead(workload, results)
    if workload == "gateway":
        yield Verdict(workload, "CPU, ours over nginx's", Target(1), _over(results, "nginx", CPU))
    if workload == "echo64":
        yield Verdict(workload, f"User CPU, ours over {JAVA}", Target(0.5), _over(results, "java-*", USER))
    for words, tls in _libraries(results).items():
        if workload in _OVER_BARE:
            bare, target = _OVER_BARE[workload]
            ratios = _over(results, bare + tls.suffix, CPU, tls)
            yield Verdict(workload, f"CPU, ours over the bare loop's{words}", target, ratios)
        for column, measure, limit, unit in _LIMITS.get(workload, []):
            values = {key: own.typical(column) for key, own in _ours(results, tls).items()}
            yield Verdict(workload, measure + words, limit, values, unit)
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
