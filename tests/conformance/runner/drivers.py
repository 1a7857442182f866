"""Builds the drivers, and talks to them.

A driver reads `FAMILY`, the steps and `end`, each on a line. It answers with trace lines that start with `| `, and with
`.` after each step and after the clean-up.
"""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from .scenario import HERE, ROOT, ConformanceError, Family, Scenario, Trace

RELEASES = ["4.1.48", "4.2.7"]
# The jars of 4.2.7 that we have lack these codecs, so those of 4.1.48 run on each release that brings none.
OLDER_JARS = [f"/usr/share/java/netty-codec-{name}.jar" for name in ("haproxy", "mqtt", "redis", "stomp")]
LZ4_JAR = "/usr/share/java/lz4-java.jar"
PATIENCE_SECONDS = 30
# Starts a trace line that says the scenario could not be run. Two such traces never count as agreeing.
BROKEN = "broken:"


class Driver:
    def __init__(self, name: str, command: list[str]) -> None:
        self.name = name
        self._command = command
        self._process = self._start()

    def _start(self) -> "subprocess.Popen[str]":
        pipe = subprocess.PIPE
        return subprocess.Popen(self._command, stdin=pipe, stdout=pipe, encoding="utf-8", errors="backslashreplace")

    def run(self, scenario: Scenario) -> Trace:
        assert self._process.stdin is not None and self._process.stdout is not None
        signal.signal(signal.SIGALRM, lambda *_: self._process.kill())
        signal.alarm(PATIENCE_SECONDS)
        self._process.stdin.write("\n".join([scenario.family, *scenario.steps, "end\n"]))
        self._process.stdin.flush()
        trace: Trace = [[]]
        for line in self._process.stdout:
            if line != ".\n":
                trace[-1].append(line.removeprefix("| ").rstrip())
            elif len(trace) > len(scenario.steps):
                break
            else:
                trace.append([])
        else:
            trace[-1].append(f"{BROKEN} the driver ended with status {self._process.wait()}")
            self._process = self._start()
        signal.alarm(0)
        return trace

    def close(self) -> None:
        """LeakSanitizer reports through the exit status."""
        self._process.communicate(timeout=PATIENCE_SECONDS)
        if self._process.returncode != 0:
            raise ConformanceError(f"the driver for {self.name} ended with status {self._process.returncode}")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def start_ours(config: str | None, scratch: Path) -> Driver:
    bazel = shlex.split(os.environ.get("BAZEL", "bazel"))
    flags = ["--noshow_progress", *([f"--config={config}"] if config else [])]
    subprocess.run([*bazel, "build", *flags, "//tests/conformance:driver"], cwd=ROOT, check=True, stdout=sys.stderr)
    built = Path(output_of(*bazel, "info", *flags, "bazel-bin")) / "tests/conformance/driver"
    return Driver("netty_cpp", [shutil.copy(built, str(scratch))])


def can_run(netty: str, family: Family) -> bool:
    return not family.needs_netty_42 or netty != RELEASES[0]


def start_java(netty: str, families: list[Family], classes: Path) -> Driver:
    """`netty` is one of RELEASES, or a class path."""
    classpath = output_of(ROOT / "tools/netty_jars", netty) if netty in RELEASES else netty
    classpath = ":".join([classpath, *OLDER_JARS, LZ4_JAR])
    pattern = "**/*.java" if any(family.needs_netty_42 for family in families) else "*.java"
    sources = sorted(map(str, (HERE / "java").glob(pattern)))
    command = ["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-cp", classpath, "-d", str(classes)]
    javac = subprocess.run([*command, "-Xmaxerrs", "3", *sources], capture_output=True, text=True)
    if javac.returncode != 0:
        raise ConformanceError(f"the Java driver does not compile against {netty!r}:\n{javac.stderr}")
    flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dio.netty.leakDetection.level=disabled"]
    return Driver(netty, ["java", *flags, "-cp", f"{classpath}:{classes}", "Driver"])
