"""Runs servers and load as pinned child processes, and meters them through the kernel."""

import ctypes
import os
import re
import select
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

PATIENCE_SECONDS = 70

_LIBC = ctypes.CDLL(None)


class BenchmarkError(Exception):
    """A failure whose message is all that the user needs."""


@dataclass(frozen=True)
class Child:
    name: str
    process: "subprocess.Popen[bytes]"

    def send_line(self, line: str) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(f"{line}\n".encode())

    def read_line(self, seconds: float = 0) -> str:
        """Waits for a line that is due in `seconds`."""
        assert self.process.stdout is not None
        if not select.select([self.process.stdout], [], [], seconds + PATIENCE_SECONDS)[0]:
            raise BenchmarkError(f"{self.name} did not answer in time")
        line = self.process.stdout.readline().decode()
        if not line:
            raise BenchmarkError(f"{self.name} ended with status {self.process.wait()}")
        return line.strip()

    def read_rest(self, seconds: float = 0) -> str:
        """Waits for an end that is due in `seconds`, and gives what the program printed."""
        try:
            output = self.process.communicate(timeout=seconds + PATIENCE_SECONDS)[0].decode()
        except subprocess.TimeoutExpired:
            raise BenchmarkError(f"{self.name} did not end in time") from None
        if self.process.returncode != 0:
            raise BenchmarkError(f"{self.name} ended with status {self.process.returncode}\n{output}")
        return output


@contextmanager
def spawn(name: str, command: list[str], *cpus: int, environment: dict[str, str] | None = None) -> Iterator[Child]:
    """Runs a command on those CPUs until the block ends. Its standard error is the harness's."""
    # The child inherits them. Going through taskset would add a program's start to the time to listen.
    own_cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cpus)
    try:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=environment)
    finally:
        os.sched_setaffinity(0, own_cpus)
    with process:
        try:
            yield Child(name, process)
        finally:
            process.kill()


def _ticks_in_user_mode(stat: Path) -> int:
    fields_from_state = stat.read_text().rpartition(")")[2].split()
    return int(fields_from_state[11])


@dataclass(frozen=True)
class Server:
    """Its times leave out a JVM's compiler threads, which go quiet in a server that has run for long."""

    child: Child
    port: int  # 0 for a program that is its own load.
    seconds_to_listen: float
    compilers: list[Path]  # Their folders in /proc.
    has_own_headers: bool = False  # Whether its HTTP/1 responses have other headers than the example's.

    @property
    def pid(self) -> int:
        return self.child.process.pid

    def compiler_seconds(self) -> float:
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in self.compilers) / 1e9

    def cpu_seconds(self) -> float:
        """User and system time, to the nanosecond."""
        clock = ctypes.c_int()
        if self.child.process.poll() is not None or _LIBC.clock_getcpuclockid(self.pid, ctypes.byref(clock)) != 0:
            raise BenchmarkError(f"{self.child.name} has ended")
        return time.clock_gettime(clock.value) - self.compiler_seconds()

    def user_seconds(self) -> float:
        """User time, which the kernel only samples."""
        ticks = _ticks_in_user_mode(Path(f"/proc/{self.pid}/stat"))
        ticks -= sum(_ticks_in_user_mode(thread / "stat") for thread in self.compilers)
        return ticks / os.sysconf("SC_CLK_TCK")

    def resident_bytes(self) -> int:
        """From the page tables: the counters behind /proc/PID/status lag."""
        fields = Path(f"/proc/{self.pid}/smaps_rollup").read_text().split()
        return int(fields[fields.index("Rss:") + 1]) * 1024


def _compiler_threads(pid: int) -> Iterator[Path]:
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # Others may be ending.
            if "CompilerThre" in (thread / "comm").read_text():
                yield thread


class Launcher(Protocol):
    """Runs a server on those CPUs, with whatever else it needs, until the block ends. Only the server is metered."""

    def __call__(self, *cpus: int) -> AbstractContextManager[Server]:
        ...


@contextmanager
def serve_on(port: int, name: str, command: list[str], *cpus: int) -> Iterator[Server]:
    """For a program of others, which is told its port and does not say when it listens."""
    start = time.perf_counter()
    with spawn(name, command, *cpus) as child:
        while child.process.poll() is None and time.perf_counter() - start < PATIENCE_SECONDS:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.005)
        else:
            raise BenchmarkError(f"{name} does not listen")
        yield Server(child, port, time.perf_counter() - start, [], has_own_headers=True)


@contextmanager
def serve(name: str, command: list[str], *cpus: int, environment: dict[str, str] | None = None) -> Iterator[Server]:
    start = time.perf_counter()
    with spawn(name, command, *cpus, environment=environment) as child:
        line = child.read_line()
        elapsed = time.perf_counter() - start
        if not (address := re.fullmatch(r"listening on 127\.0\.0\.1:(\d+)|ready", line)):
            raise BenchmarkError(f"{name} printed {line!r} instead of its loopback address")
        compilers = list(_compiler_threads(child.process.pid))
        for thread in compilers:  # So that they finish sooner, and need not hold up the loop.
            os.sched_setaffinity(int(thread.name), os.sched_getaffinity(0))
        yield Server(child, int(address[1] or 0), elapsed, compilers)


@contextmanager
def count_syscalls(server: Server) -> Iterator[dict[str, int]]:
    """Gives a dictionary that holds, once the block has ended, how often the server made each call within it."""
    counts: dict[str, int] = {}
    with tempfile.NamedTemporaryFile("r") as summary:
        command = ["strace", "-f", "-c", "-U", "name,calls", "-o", summary.name, "-p", str(server.pid)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as strace:
            try:
                assert strace.stderr is not None
                if "attached" not in (greeting := strace.stderr.readline()):
                    raise BenchmarkError(f"--syscalls needs permission to trace the server: {greeting.strip()}")
                yield counts
            finally:
                strace.send_signal(signal.SIGINT)
                strace.communicate()
        counts.update((name, int(calls)) for name, calls in re.findall(r"^(\w+) +(\d+)$", summary.read(), re.MULTILINE))
        counts.pop("total", None)
