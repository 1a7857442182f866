"""The programs that make load. Each fails the run if an answer is wrong."""

import json
import re
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from .process import PATIENCE_SECONDS, BenchmarkError, Child, Server, spawn
from .scripts import HELLO, Script
from .settings import Settings


@dataclass(frozen=True)
class Outcome:
    messages: float
    seconds: float
    p99_seconds: float | None = None


# A load's connect() gives one of these. It runs for about so many seconds, and the server is idle before and after.
Turn = Callable[[float], Outcome]


def _drive(child: Child, seconds: float, batch: int = 1) -> Outcome:
    """See turns.h."""
    child.send_line(str(seconds))
    outcome = Outcome(**json.loads(child.read_line(seconds)))
    return replace(outcome, messages=outcome.messages * batch)


@dataclass(frozen=True)
class Scripted:
    """script_load.cc describes the fields."""

    script: Script
    connections: int
    batch: int = 1  # The messages in each request.
    in_flight: int = 0  # By default, one on each connection.
    rate: int = 0
    tls: bool = False
    reconnect: bool = False
    targets: ClassVar[tuple[str, ...]] = ("//tests/benchmarks:script_load",)

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        in_flight = self.in_flight or self.connections
        numbers = [server.port, self.connections, in_flight, self.rate, self.tls, self.reconnect]
        with tempfile.NamedTemporaryFile(dir=settings.tools.scratch) as file:
            file.writelines(b"%d\n%s" % (len(part), part) for exchange in self.script for part in exchange)
            file.flush()
            command = [settings.tools.programs[self.targets[0]], file.name, *(f"{number:d}" for number in numbers)]
            with spawn(f"the load on {server.child.name}", command, settings.load_cpu) as load:
                load.read_line()
                yield lambda seconds: _drive(load, seconds, self.batch)


class OwnLoad:
    """For a program that keeps itself busy."""

    targets: ClassVar[tuple[str, ...]] = ()

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        yield lambda seconds: _drive(server.child, seconds)


@dataclass(frozen=True)
class Wrk:
    """wrk runs only for whole seconds, so it is stopped and resumed, and its responses are counted by the bytes it read."""

    connections: int
    pipelined: int
    targets: ClassVar[tuple[str, ...]] = ()

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        self._check_response(server)
        script = settings.tools.scratch / "pipeline.lua"
        script.write_text(
            f"init = function() batch = string.rep(wrk.format(), {self.pipelined}) end\n"
            "request = function() return batch end\n"
            "done = function(s) print('totals', s.requests, s.bytes) end\n"
        )
        options = f"--threads=1 --connections={self.connections} --duration=1h --timeout=10s".split()
        url = f"http://127.0.0.1:{server.port}/plaintext"
        with spawn("wrk", ["wrk", *options, f"--script={script}", url], settings.load_cpu) as wrk:
            # By then every connection is open. What wrk reads as it starts is small beside this.
            give_up = time.monotonic() + PATIENCE_SECONDS
            while self._responses(wrk) < 4 * self.connections * self.pipelined:
                if wrk.process.poll() is not None or time.monotonic() > give_up:
                    raise BenchmarkError(f"wrk gets no answers from {server.child.name}")
                time.sleep(0.002)
            self._pause(wrk, server)
            yield lambda seconds: self._take_turn(wrk, server, seconds)
            self._finish(wrk, server)

    @staticmethod
    def _check_response(server: Server) -> None:
        with socket.create_connection(("127.0.0.1", server.port), PATIENCE_SECONDS) as probe:
            probe.sendall(HELLO[0])
            with probe.makefile("rb") as stream:
                if (response := stream.read(len(HELLO[1]))) != HELLO[1]:
                    raise BenchmarkError(f"{server.child.name} answered {response!r}, not {HELLO[1]!r}")

    @staticmethod
    def _responses(wrk: Child) -> float:
        fields = Path(f"/proc/{wrk.process.pid}/io").read_text().split()
        return int(fields[fields.index("rchar:") + 1]) / len(HELLO[1])

    @staticmethod
    def _pause(wrk: Child, server: Server) -> None:
        """Also waits while the server answers what it has, so that as much is in flight at each end of a turn."""
        wrk.process.send_signal(signal.SIGSTOP)
        for _ in range(20):
            before = server.cpu_seconds()
            time.sleep(0.005)
            if server.cpu_seconds() - before < 1e-4:
                break

    def _take_turn(self, wrk: Child, server: Server, seconds: float) -> Outcome:
        before, elapsed = self._responses(wrk), 0.0
        while self._responses(wrk) == before and elapsed < PATIENCE_SECONDS:
            start = time.perf_counter()
            wrk.process.send_signal(signal.SIGCONT)
            time.sleep(seconds)
            elapsed += time.perf_counter() - start
            self._pause(wrk, server)
        return Outcome(self._responses(wrk) - before, elapsed)

    def _finish(self, wrk: Child, server: Server) -> None:
        wrk.process.send_signal(signal.SIGCONT)
        # Again and again, since only a signal that lands on wrk's main thread wakes it.
        for _ in range(PATIENCE_SECONDS * 50):
            wrk.process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                wrk.process.wait(0.02)
                break
        report = wrk.read_rest()
        totals = re.search(r"^totals\s+(\d+)\s+(\d+)$", report, re.MULTILINE)
        # Each connection may end within a response.
        adds_up = totals and 0 <= int(totals[2]) / len(HELLO[1]) - int(totals[1]) < self.connections
        if not adds_up or "Socket errors" in report or "Non-2xx" in report:
            raise BenchmarkError(f"wrk got errors or wrong responses from {server.child.name}:\n{report}")


@dataclass(frozen=True)
class H2load:
    """A turn is a number of requests, so that none is cut off uncounted. It includes opening the connections."""

    connections: int
    streams: int
    targets: ClassVar[tuple[str, ...]] = ()
    _REQUESTS_FOR_A_SECOND: ClassVar[int] = 150_000

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        yield lambda seconds: self._take_turn(server, settings, seconds)

    def _take_turn(self, server: Server, settings: Settings, seconds: float) -> Outcome:
        count = max(round(seconds * self._REQUESTS_FOR_A_SECOND), self.connections)
        options = [f"--requests={count}", f"--clients={self.connections}", f"--max-concurrent-streams={self.streams}"]
        with spawn("h2load", ["h2load", *options, f"http://127.0.0.1:{server.port}/plaintext"], settings.load_cpu) as run:
            report = run.read_rest(seconds)
        rate = re.search(r"^finished in \S+ ([\d.]+) req/s", report, re.MULTILINE)
        proofs = [f" {count} succeeded, 0 failed", f"status codes: {count} 2xx", f"({count * len('Hello, World!')}) data"]
        if not rate or not all(proof in report for proof in proofs):
            raise BenchmarkError(f"h2load got errors or wrong responses from {server.child.name}:\n{report}")
        return Outcome(count, count / float(rate[1]))


Load = Scripted | OwnLoad | Wrk | H2load
