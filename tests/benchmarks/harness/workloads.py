"""The workloads, and how each is measured."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from .process import Child, Server, count_syscalls, serve, spawn
from .toolchain import Toolchain

ECHO_LOAD = "//tests/benchmarks:echo_load"

Commands = dict[str, list[str]]  # By server name.
Sample = dict[str, float]  # By column heading.


@dataclass(frozen=True)
class Settings:
    tools: Toolchain
    server_cpu: int
    load_cpu: int
    rounds: int
    seconds: float
    warmup: float
    syscalls: bool


@dataclass
class Result:
    samples: list[Sample] = field(default_factory=list)  # One for each round.
    syscalls_per_message: dict[str, float] = field(default_factory=dict)


def turns(names: list[str], rounds: int) -> Iterator[str]:
    """Each round starts with another server, so that none always follows the same one."""
    for number in range(rounds):
        print(f"round {number + 1} of {rounds}", file=sys.stderr)
        first = number % len(names)
        yield from names[first:] + names[:first]


@contextmanager
def connect(
    server: Server, connections: int, size: int, seconds: float, settings: Settings, frames: int = 0
) -> Iterator[Child]:
    """Holds open connections that have each echoed once."""
    arguments = [server.port, connections, size, seconds, *([frames] if frames else [])]
    command = [settings.tools.programs[ECHO_LOAD], *map(str, arguments)]
    with spawn("the load generator", command, settings.load_cpu) as load:
        load.read_line()
        yield load


def drive(load: Child, seconds: float, frames: int) -> dict[str, float]:
    load.send_line()
    outcome: dict[str, float] = json.loads(load.read_line(seconds))
    outcome["messages"] *= frames or 1
    return outcome


@dataclass(frozen=True)
class RoundTrips:
    connections: int
    size: int
    protocol: str = "echo"
    frames: int = 0  # In each round trip. Each counts as a message.
    load_target: str = ECHO_LOAD

    def __str__(self) -> str:
        batch = f"{self.frames} frames of " if self.frames else ""
        return f"{self.connections} connections, round trips of {batch}{self.size:,} B"

    def measure(self, commands: Commands, settings: Settings) -> dict[str, Result]:
        results = {name: Result() for name in commands}
        with ExitStack() as running:
            servers = {}
            for name, command in commands.items():
                print(f"warming up {name}", file=sys.stderr)
                servers[name] = running.enter_context(serve(name, command, settings.server_cpu))
                # In two parts, so that the JIT has seen connections come and go before it is timed.
                for _ in range(2):
                    self._take_turn(servers[name], settings.warmup / 2, settings)
            for name in turns(list(servers), settings.rounds):
                results[name].samples.append(self._take_turn(servers[name], settings.seconds, settings))
            if settings.syscalls:
                for name, server in servers.items():
                    results[name].syscalls_per_message = self._trace(server, settings)
        return results

    def _take_turn(self, server: Server, seconds: float, settings: Settings) -> Sample:
        with connect(server, self.connections, self.size, seconds, settings, self.frames) as load:
            cpu, user = server.cpu_seconds(), server.user_seconds()
            outcome = drive(load, seconds, self.frames)
            cpu, user = server.cpu_seconds() - cpu, server.user_seconds() - user
        return {
            "CPU ns/msg": cpu * 1e9 / outcome["messages"],
            "user ns/msg": user * 1e9 / outcome["messages"],
            "msgs/s": outcome["messages"] / outcome["seconds"],
            "p99 µs": outcome["p99_seconds"] * 1e6,
        }

    def _trace(self, server: Server, settings: Settings) -> dict[str, float]:
        with connect(server, self.connections, self.size, settings.seconds, settings, self.frames) as load:
            with count_syscalls(server) as counts:
                messages = drive(load, settings.seconds, self.frames)["messages"]
        return {call: count / messages for call, count in counts.items()}


@dataclass(frozen=True)
class Idle:
    connections: int
    protocol: str = "echo"
    load_target: str = ECHO_LOAD

    def __str__(self) -> str:
        return f"{self.connections:,} connections that each echoed once"

    def measure(self, commands: Commands, settings: Settings) -> dict[str, Result]:
        results = {name: Result() for name in commands}
        for name in turns(list(commands), min(settings.rounds, 5)):
            with serve(name, commands[name], settings.server_cpu) as server:
                results[name].samples.append(self._take_turn(server, settings))
        return results

    def _take_turn(self, server: Server, settings: Settings) -> Sample:
        listening = server.resident_bytes()
        # The first connections load code and fill pools once. They stay open, so the others cannot reuse their memory.
        with connect(server, 100, 64, settings.seconds, settings):
            before = server.resident_bytes()
            with connect(server, self.connections, 64, settings.seconds, settings):
                after = server.resident_bytes()
        return {
            "B/connection": (after - before) / self.connections,
            "ms to listen": server.seconds_to_listen * 1e3,
            "listening RSS MiB": listening / 2**20,
            "loaded RSS MiB": after / 2**20,
        }


WORKLOADS: dict[str, RoundTrips | Idle] = {
    "echo64": RoundTrips(connections=64, size=64),
    "echo16k": RoundTrips(connections=16, size=16 * 1024),
    "frames": RoundTrips(connections=16, size=64, protocol="frames", frames=128),
    "idle": Idle(connections=10_000),
}
