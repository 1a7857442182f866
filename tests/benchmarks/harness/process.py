"""Runs servers and load as pinned child processes, and meters them through the kernel."""

import ctypes
import os
import re
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 70


class BenchmarkError(Exception):
    """A failure whose message is all that the user needs."""


@dataclass(frozen=True)
class Child:
    name: str
    process: "subprocess.Popen[bytes]"

    def send_line(self) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(b"\n")

    def read_line(self, seconds: float = 0) -> str:
        """Waits for a line that is due in `seconds`."""
        assert self.process.stdout is not None
        if not select.select([self.process.stdout], [], [], seconds + PATIENCE_SECONDS)[0]:
            raise BenchmarkError(f"{self.name} did not answer in time")
        line = self.process.stdout.readline().decode()
        if not line:
            raise BenchmarkError(f"{self.name} ended with status {self.process.wait()}")
        return line.strip()


@contextmanager
def spawn(name: str, command: list[str], cpu: int) -> Iterator[Child]:
    """Runs a command on one CPU until the block ends. Its standard error is the harness's."""
    pinned = ["taskset", "--cpu-list", str(cpu), *command]
    with subprocess.Popen(pinned, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Child(name, process)
        finally:
            process.kill()


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    seconds_to_listen: float

    def cpu_seconds(self) -> float:
        """User and system time of all threads, to the nanosecond."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock)) != 0:
            raise BenchmarkError("the server has ended")
        return time.clock_gettime(clock.value)

    def user_seconds(self) -> float:
        """User time, which the kernel only samples."""
        fields_from_state = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields_from_state[11]) / os.sysconf("SC_CLK_TCK")

    def resident_bytes(self) -> int:
        """From the page tables: the counters behind /proc/PID/status lag."""
        fields = Path(f"/proc/{self.pid}/smaps_rollup").read_text().split()
        return int(fields[fields.index("Rss:") + 1]) * 1024


@contextmanager
def serve(name: str, command: list[str], cpu: int) -> Iterator[Server]:
    start = time.perf_counter()
    with spawn(name, command, cpu) as child:
        line = child.read_line()
        elapsed = time.perf_counter() - start
        if not (address := re.fullmatch(r"listening on 127\.0\.0\.1:(\d+)", line)):
            raise BenchmarkError(f"{name} printed {line!r} instead of its loopback address")
        yield Server(child.process.pid, int(address[1]), elapsed)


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
