"""The ways to measure: short turns in rotation, so that a ratio compares moments that are close together."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import ClassVar

from .http2_loads import H2load, Http2Visitors
from .loads import Http3Load, OwnLoad, Scripted, Turn, Wrk
from .process import BenchmarkError, Launcher, Server, count_syscalls, spawn
from .results import BYTES, CPU, LISTEN, OPERATION, P99, RATE, RESIDENT, USER, Result, Results, Sample
from .settings import Settings
from .toolchain import Program

Launchers = dict[str, Launcher]  # By server name.

_CALLS_BEFORE_OPTIMISING = 5_000  # HotSpot's Tier4InvocationThreshold. Until then, idle compilers prove nothing.


def _rotation(names: list[str], rounds: int) -> Iterator[str]:
    """Each round starts with another server, so that none always follows the same one."""
    for number in range(rounds):
        first = number % len(names)
        yield from names[first:] + names[:first]


def _meter(server: Server, turn: Turn, seconds: float) -> Sample:
    cpu, user = server.cpu_seconds(), server.user_seconds()
    outcome = turn(seconds)
    cpu, user = server.cpu_seconds() - cpu, server.user_seconds() - user
    return {
        CPU: cpu * 1e9 / outcome.messages,
        USER: user * 1e9 / outcome.messages,
        RATE: outcome.messages / outcome.seconds,
        **({} if outcome.p99_seconds is None else {P99: outcome.p99_seconds * 1e6}),
    }


@dataclass(frozen=True)
class Race:
    """Every server under the same load, on new connections in each turn."""

    load: Scripted | OwnLoad | Wrk | H2load | Http3Load
    share: float = 1  # Of the rounds.
    lead: str = CPU

    @property
    def targets(self) -> tuple[str, ...]:
        return self.load.targets

    def __call__(self, launchers: Launchers, settings: Settings) -> Results:
        cpus = [settings.server_cpu, settings.load_cpu] if isinstance(self.load, OwnLoad) else [settings.server_cpu]
        results = {name: Result() for name in launchers}
        with ExitStack() as running:
            servers = {}
            for name, launch in launchers.items():
                servers[name] = running.enter_context(launch(*cpus))
                results[name].is_warm = self._warm_up(servers[name], settings)
            for name in _rotation(list(servers), max(1, round(settings.rounds * self.share))):
                sample = self._take_turn(servers[name], settings.seconds, settings)
                results[name].samples.append({self.lead: sample[self.lead], **sample})
            if settings.syscalls:
                for name, server in servers.items():
                    results[name].syscalls_per_message = self._trace(server, settings)
        return results

    def _take_turn(self, server: Server, seconds: float, settings: Settings) -> Sample:
        with self.load.connect(server, settings) as turn:
            return _meter(server, turn, seconds)

    def _warm_up(self, server: Server, settings: Settings) -> bool:
        """Goes on, for a JVM, until its compilers have been all but idle for three spells of load in a row."""
        give_up, spell = time.monotonic() + settings.warmup, 0.05 if isinstance(self.load, H2load) else 0.25
        # On connections of its own, so that the JIT has seen some come and go before it compiles the rest.
        self._take_turn(server, spell, settings)
        if not server.compilers:
            return True
        quiet, served = 0, 0.0
        with self.load.connect(server, settings) as turn:
            while quiet < 3 and time.monotonic() < give_up:
                compiling, serving = server.compiler_seconds(), server.cpu_seconds()
                served += turn(spell).messages
                compiling, serving = server.compiler_seconds() - compiling, server.cpu_seconds() - serving
                quiet = quiet + 1 if compiling < serving / 10 and served >= _CALLS_BEFORE_OPTIMISING else 0
        return quiet == 3

    def _trace(self, server: Server, settings: Settings) -> dict[str, float]:
        with self.load.connect(server, settings) as turn, count_syscalls(server) as counts:
            messages = turn(settings.seconds).messages
        return {call: count / messages for call, count in counts.items()}


@dataclass(frozen=True)
class Crowds:
    """The same load, spread over ever more connections, which stay open. Each crowd has a process of its own."""

    load: Scripted
    sizes: tuple[int, ...]
    targets: ClassVar[tuple[str, ...]] = Scripted.targets

    def __call__(self, launchers: Launchers, settings: Settings) -> Results:
        results: Results = {}
        with ExitStack() as running:
            rows = {}
            for name, launch in launchers.items():
                for smaller, size in zip((self.sizes[0], *self.sizes), self.sizes):
                    server = running.enter_context(launch(settings.server_cpu))
                    turn = running.enter_context(replace(self.load, connections=size).connect(server, settings))
                    turn(min(settings.warmup, 3 if server.compilers else 0.25))
                    rows[f"{name}/{size}"] = server, turn
                    results[f"{name}/{size}"] = Result(baseline=f"{name}/{smaller}")
            for row in _rotation(list(rows), max(1, settings.rounds // 3)):
                results[row].samples.append(_meter(*rows[row], settings.seconds))
        return results


@dataclass(frozen=True)
class Idle:
    """Memory for connections that are open, in a fresh process each time."""

    load: Scripted | Http2Visitors
    rounds: int = 3

    @property
    def targets(self) -> tuple[str, ...]:
        return self.load.targets

    def __call__(self, launchers: Launchers, settings: Settings) -> Results:
        results = {name: Result() for name in launchers}
        for name in _rotation(list(launchers), min(settings.rounds, self.rounds)):
            # The first connections load code and fill pools. They stay open, so the others cannot reuse their memory.
            with launchers[name](settings.server_cpu) as server:
                with replace(self.load, connections=100).connect(server, settings):
                    before = server.resident_bytes()
                    with self.load.connect(server, settings):
                        after = server.resident_bytes()
            growth = (after - before) / self.load.connections
            results[name].samples.append({BYTES: growth, "loaded RSS MiB": after / 2**20})
        return results


class Starts:
    """Time and memory until a server listens."""

    targets: ClassVar[tuple[str, ...]] = ()

    def __call__(self, launchers: Launchers, settings: Settings) -> Results:
        results = {name: Result() for name in launchers}
        for name in _rotation(list(launchers), min(settings.rounds, 9)):
            with launchers[name](settings.server_cpu) as server:
                sample = {LISTEN: server.seconds_to_listen * 1e3, RESIDENT: server.resident_bytes() / 2**20}
            results[name].samples.append(sample)
            time.sleep(0.03)  # The kernel frees a ring after its process has gone.
        return results


class Micro:
    """The Google Benchmark cases. One that is named CASE/SIZE is compared with the size before it."""

    targets: ClassVar[tuple[str, ...]] = ("//tests/benchmarks:micro",)

    def __call__(self, launchers: Launchers, settings: Settings) -> Results:
        results: Results = {}
        command = [settings.tools.paths[Program(self.targets[0])], "--benchmark_format=json"]
        for _ in range(max(1, settings.rounds // 3)):
            with spawn("micro", [*command, f"--benchmark_min_time={settings.seconds / 5}"], settings.server_cpu) as run:
                cases = json.loads(run.read_rest(settings.seconds * 20))["benchmarks"]
            for previous, case in zip([cases[0], *cases], cases):
                if case.get("error_occurred"):
                    raise BenchmarkError(f"{case['name']}: {case['error_message']}")
                baseline = previous if previous["family_index"] == case["family_index"] else case
                result = results.setdefault(case["name"], Result(baseline=baseline["name"]))
                result.samples.append({OPERATION: 1e9 / case["items_per_second"]})
        return results


Method = Race | Crowds | Idle | Starts | Micro
