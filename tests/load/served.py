"""Starts tests/load/server on a free loopback port, under a memory cap, and watches it through /proc."""

import os
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

MIB = 1 << 20
PATIENCE_SECONDS = 60
MEMORY_CAP_MIB = 256
REACTORS = ("epoll", "io_uring")
QUICK = os.environ["LOAD_SIZE"] == "quick"

_PROGRAM = Path(os.environ["LOAD_SERVER"])
# A sanitizer's own memory would swamp the server's, so there the cap and the checks of resident memory are off.
SANITIZED = any(symbol in _PROGRAM.read_bytes() for symbol in (b"__asan_init", b"__tsan_init"))


def wait_until(holds: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.005)


class Server:
    """It has one loop, so whatever holds that loop up holds up every connection."""

    def __init__(self, reactor: str, max_descriptors: int = 4096, cap_mib: int = MEMORY_CAP_MIB) -> None:
        self.reactor = reactor
        self._errors = tempfile.NamedTemporaryFile()
        limits = [f"--nofile={max_descriptors}"] + ([] if SANITIZED else [f"--data={cap_mib * MIB}"])
        flags = ["--host=127.0.0.1", "--port=0", "--threads=1", "--drain_seconds=0", f"--transport={reactor}"]
        self._process = subprocess.Popen(
            ["prlimit", *limits, _PROGRAM, *flags], stdout=subprocess.PIPE, stderr=self._errors.file
        )
        self._proc = Path(f"/proc/{self._process.pid}")
        assert self._process.stdout is not None
        with self._process.stdout as output:
            line = output.readline()
        if not line:
            self._process.wait()
            with self._errors:
                why = f"the server did not start on {reactor}: {self.errors()}"
            raise unittest.SkipTest(why) if "io_uring is not available" in why else AssertionError(why)
        self._port = int(line.split(b":")[-1])
        self._idle_descriptors = self.descriptors()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        """A sanitizer reports through the exit status."""
        self._process.terminate()
        with self._errors:
            try:
                status = self._process.wait(PATIENCE_SECONDS)
            finally:
                self._process.kill()
            assert status == 0 and "bad_alloc" not in self.errors(), f"exit status {status}: {self.errors()[-4000:]}"

    def connect(self, protocol: str = "") -> socket.socket:
        connection = socket.socket()
        connection.settimeout(PATIENCE_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.connect(("127.0.0.1", self._port))
        if protocol:
            connection.sendall(protocol.encode() + b"\n")
        return connection

    def errors(self) -> str:
        return Path(self._errors.name).read_text(errors="replace")

    def descriptors(self) -> int:
        return len(os.listdir(self._proc / "fd"))

    def resident_mib(self) -> float:
        return self._status_mib("VmRSS")

    def peak_mib(self) -> float:
        return self._status_mib("VmHWM")

    def cpu_seconds(self) -> float:
        fields = (self._proc / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def accepted(self) -> int:
        """With the connection that asks."""
        return self._counts()[0]

    def live_buffers(self) -> int:
        return self._counts()[1]

    def await_connections(self, count: int) -> None:
        wait_until(lambda: self.descriptors() == self._idle_descriptors + count, f"{count} connections are open")

    def check_peak(self, limit_mib: float) -> None:
        assert SANITIZED or self.peak_mib() < limit_mib, f"the peak was {self.peak_mib():.1f} MiB"

    def report(self, scenario: str, figures: str) -> None:
        print(f"{self.reactor:8} {scenario}: {figures}; peak {self.peak_mib():.1f} MiB\n", end="", flush=True)

    def _status_mib(self, field: str) -> float:
        return int((self._proc / "status").read_text().split(field + ":")[1].split()[0]) / 1024

    def _counts(self) -> list[int]:
        with self.connect("counts") as connection, connection.makefile("rb") as reply:
            return [int(word) for word in reply.read().split()]


@contextmanager
def bystander(server: Server) -> Iterator[list[float]]:
    """Keeps another connection talking, and gives its round trips in seconds. It fails if that one is not answered."""
    trips: list[float] = []
    done = threading.Event()

    def round_trip() -> None:
        start = time.monotonic()
        connection.sendall(b"?")
        assert connection.recv(1) == b"?", "the bystander was cut off"
        trips.append(time.monotonic() - start)

    def talk() -> None:
        while not done.wait(0.005):
            round_trip()

    with server.connect("echo") as connection, ThreadPoolExecutor(1) as pool:
        round_trip()
        talking = pool.submit(talk)
        try:
            yield trips
        finally:
            done.set()
        talking.result()
        round_trip()


def on_each_reactor(
    test: unittest.TestCase,
    scenario: Callable[[Server], None],
    max_descriptors: int = 4096,
    cap_mib: int = MEMORY_CAP_MIB,
) -> None:
    """Runs the scenario against a new server on each reactor, at the same time."""

    def run(reactor: str) -> None:
        with Server(reactor, max_descriptors, cap_mib) as server:
            scenario(server)

    with ThreadPoolExecutor(len(REACTORS)) as pool:
        outcomes = {reactor: pool.submit(run, reactor) for reactor in REACTORS}
    for reactor, outcome in outcomes.items():
        with test.subTest(reactor):
            outcome.result()
