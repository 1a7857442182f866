"""The ways to measure: short turns in rotation, so that a ratio compares moments that are close together."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import ClassVar

from .loads import Load, OwnLoad, Scripted, Turn
from .process import BenchmarkError, Server, count_syscalls, serve, spawn
from .results import BYTES, CPU, LISTEN, OPERATION, P99, RATE, RESIDENT, USER, Result, Results, Sample
from .settings import Settings

Commands = dict[str, list[str]]  # By server name.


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

    load: Load
    share: float = 1  # Of the rounds.
    lead: str = CPU

    @property
    def targets(self) -> tuple[str, ...]:
        return self.load.targets

    def __call__(self, commands: Commands, settings: Settings) -> Results:
        cpus = [settings.server_cpu, settings.load_cpu] if isinstance(self.load, OwnLoad) else [settings.server_cpu]
        results = {name: Result() for name in commands}
        with ExitStack() as running:
            servers = {}
            for name, command in commands.items():
                servers[name] = running.enter_context(serve(name, command, *cpus))
                self._warm_up(servers[name], settings)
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

    def _warm_up(self, server: Server, settings: Settings) -> None:
        """One turn; for a JVM, as many as it takes until its compilers have been all but idle for three."""
        start, quiet = time.monotonic(), 0
        while quiet < (3 if server.compilers else 1):
            if time.monotonic() - start > settings.warmup:
                print(f"  {server.child.name} was still compiling at the end of --warmup", file=sys.stderr)
                return
            before = server.compiler_seconds()
            self._take_turn(server, 0.25, settings)
            quiet = quiet + 1 if server.compiler_seconds() - before < 0.025 else 0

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

    def __call__(self, commands: Commands, settings: Settings) -> Results:
        results: Results = {}
        with ExitStack() as running:
            rows = {}
            for name, command in commands.items():
                for smaller, size in zip((self.sizes[0], *self.sizes), self.sizes):
                    server = running.enter_context(serve(name, command, settings.server_cpu))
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

    load: Scripted
    targets: ClassVar[tuple[str, ...]] = Scripted.targets

    def __call__(self, commands: Commands, settings: Settings) -> Results:
        results = {name: Result() for name in commands}
        for name in _rotation(list(commands), min(settings.rounds, 3)):
            # The first connections load code and fill pools. They stay open, so the others cannot reuse their memory.
            with serve(name, commands[name], settings.server_cpu) as server:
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

    def __call__(self, commands: Commands, settings: Settings) -> Results:
        results = {name: Result() for name in commands}
        for name in _rotation(list(commands), min(settings.rounds, 9)):
            with serve(name, commands[name], settings.server_cpu) as server:
                sample = {LISTEN: server.seconds_to_listen * 1e3, RESIDENT: server.resident_bytes() / 2**20}
            results[name].samples.append(sample)
            time.sleep(0.03)  # The kernel frees a ring after its process has gone.
        return results


class Micro:
    """The Google Benchmark cases. One that is named CASE/SIZE is compared with the size before it."""

    targets: ClassVar[tuple[str, ...]] = ("//tests/benchmarks:micro",)

    def __call__(self, commands: Commands, settings: Settings) -> Results:
        results: Results = {}
        command = [settings.tools.programs[self.targets[0]], "--benchmark_format=json"]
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
