"""The programs that make load. Each fails the run if an answer is wrong."""

import json
import re
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from .process import PATIENCE_SECONDS, BenchmarkError, Child, Server, spawn
from .scripts import BODY, HELLO, Script
from .settings import Settings
from .tls import QUIC_TLS
from .toolchain import Program

_URL = "http://127.0.0.1:{}/plaintext"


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


def _hello_of(server: Server, request: bytes, tls: bool = False) -> bytes:
    """The server's answer to a GET, whatever its headers."""
    with ExitStack() as opened:
        probe = opened.enter_context(socket.create_connection(("127.0.0.1", server.port), PATIENCE_SECONDS))
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            probe = opened.enter_context(context.wrap_socket(probe))
        probe.sendall(request)
        response = b""
        while len(response.partition(b"\r\n\r\n")[2]) < len(BODY) and (part := probe.recv(4096)):
            response += part
    if not response.startswith(b"HTTP/1.1 200 OK\r\n") or not response.endswith(b"\r\n\r\n" + BODY):
        raise BenchmarkError(f"{server.child.name} answered {response!r}")
    return response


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
        script, date = self.script, 0
        if server.has_own_headers:
            hello = _hello_of(server, script[0][0], self.tls)
            script = [(request, hello) for request, _ in script]
            date = found.end() if (found := re.search(rb"\r\ndate: ", hello, re.IGNORECASE)) else 0
        numbers = [server.port, self.connections, in_flight, self.rate, self.tls, self.reconnect, date]
        with tempfile.NamedTemporaryFile(dir=settings.tools.scratch) as file:
            file.writelines(b"%d\n%s" % (len(part), part) for exchange in script for part in exchange)
            file.flush()
            command = [settings.tools.paths[Program(self.targets[0])], file.name, *(f"{each:d}" for each in numbers)]
            with spawn(f"the load on {server.child.name}", command, settings.load_cpu) as load:
                load.read_line()
                yield lambda seconds: _drive(load, seconds, self.batch)


@dataclass(frozen=True)
class Http3Load:
    """http3_load.cc describes the fields."""

    connections: int
    streams: int
    body_bytes: int = 0
    batch: int = 1  # The messages that each request counts as.
    targets: ClassVar[tuple[str, ...]] = ("//tests/benchmarks:http3_load",)

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        program = settings.tools.paths[Program(self.targets[0], QUIC_TLS.build_flags)]
        numbers = [server.port, self.connections, self.streams, self.body_bytes]
        with spawn(f"the load on {server.child.name}", [program, *map(str, numbers)], settings.load_cpu) as load:
            load.read_line()
            yield lambda seconds: _drive(load, seconds, self.batch)
            # There is no kernel to tell the server that the load has gone, so the load closes its connections itself.
            load.read_rest()


class OwnLoad:
    """For a program that keeps itself busy."""

    targets: ClassVar[tuple[str, ...]] = ()

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        yield lambda seconds: _drive(server.child, seconds)


@dataclass(frozen=True)
class Wrk:
    """wrk runs only for whole seconds, so it is stopped and resumed. Responses are counted by the bytes it read."""

    connections: int
    pipelined: int
    targets: ClassVar[tuple[str, ...]] = ()

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        if (response := _hello_of(server, HELLO[0])) != HELLO[1] and not server.has_own_headers:
            raise BenchmarkError(f"{server.child.name} answered {response!r}, not {HELLO[1]!r}")
        size = len(response)
        script = settings.tools.scratch / "pipeline.lua"
        script.write_text(
            f"init = function() batch = string.rep(wrk.format(), {self.pipelined}) end\n"
            "request = function() return batch end\n"
            "done = function(s) print('totals', s.requests, s.bytes) end\n"
        )
        options = f"--threads=1 --connections={self.connections} --duration=1h --timeout=10s".split()
        with spawn("wrk", ["wrk", *options, f"--script={script}", _URL.format(server.port)], settings.load_cpu) as wrk:
            # By then every connection is open. What wrk reads as it starts is small beside this.
            give_up = time.monotonic() + PATIENCE_SECONDS
            while self._bytes_read(wrk) < 4 * size * self.connections * self.pipelined:
                if wrk.process.poll() is not None or time.monotonic() > give_up:
                    raise BenchmarkError(f"wrk gets no answers from {server.child.name}")
                time.sleep(0.002)
            self._pause(wrk, server)
            yield lambda seconds: self._take_turn(wrk, server, size, seconds)
            self._finish(wrk, server, size)

    @staticmethod
    def _bytes_read(wrk: Child) -> int:
        fields = Path(f"/proc/{wrk.process.pid}/io").read_text().split()
        return int(fields[fields.index("rchar:") + 1])

    @staticmethod
    def _pause(wrk: Child, server: Server) -> None:
        """Also waits while the server answers what it has, so that as much is in flight at each end of a turn."""
        wrk.process.send_signal(signal.SIGSTOP)
        for _ in range(20):
            before = server.cpu_seconds()
            time.sleep(0.005)
            if server.cpu_seconds() - before < 1e-4:
                break

    def _take_turn(self, wrk: Child, server: Server, size: int, seconds: float) -> Outcome:
        before, elapsed = self._bytes_read(wrk), 0.0
        while self._bytes_read(wrk) == before and elapsed < PATIENCE_SECONDS:
            start = time.perf_counter()
            wrk.process.send_signal(signal.SIGCONT)
            time.sleep(seconds)
            elapsed += time.perf_counter() - start
            self._pause(wrk, server)
        return Outcome((self._bytes_read(wrk) - before) / size, elapsed)

    def _finish(self, wrk: Child, server: Server, size: int) -> None:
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
        adds_up = totals and 0 <= int(totals[2]) / size - int(totals[1]) < self.connections
        if not adds_up or "Socket errors" in report or "Non-2xx" in report:
            raise BenchmarkError(f"wrk got errors or wrong responses from {server.child.name}:\n{report}")
