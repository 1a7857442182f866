"""Builds the programs that a run needs."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from .process import BenchmarkError

ROOT = Path(__file__).resolve().parents[3]

# Netty at its fastest: no leak detection or release checks, and access to the JDK internals that it optimises.
JVM_FLAGS = [
    "-XX:+UseSerialGC",  # What the JVM picks on one CPU, and the cheapest in CPU time on two.
    "-XX:-UseDynamicNumberOfCompilerThreads",  # The harness looks for them once.
    "-Dio.netty.leakDetection.level=disabled",
    "-Dio.netty.buffer.checkAccessible=false",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Djava.net.preferIPv4Stack=true",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
]


@dataclass(frozen=True)
class JavaNetty:
    command: list[str]
    version: str
    runtime: str
    tls_provider: str
    transports: list[str]


@dataclass(frozen=True)
class Toolchain:
    programs: dict[str, str]  # Paths, by Bazel label.
    java: JavaNetty | None
    scratch: Path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def build(labels: Collection[str], scratch: Path) -> dict[str, str]:
    """Builds optimised programs and copies them out, so that another build cannot change them during the run."""
    bazel = shlex.split(os.environ.get("BAZEL", "bazel"))
    subprocess.run([*bazel, "build", "-c", "opt", *sorted(labels)], cwd=ROOT, check=True, stdout=sys.stderr)
    info = subprocess.run([*bazel, "info", "-c", "opt", "bazel-bin"], cwd=ROOT, check=True, stdout=subprocess.PIPE)
    programs = {}
    for label in labels:
        path = label.removeprefix("//").replace(":", "/")
        programs[label] = str(scratch / path.replace("/", "_"))
        shutil.copy(Path(os.fsdecode(info.stdout.strip())) / path, programs[label])
    return programs


def compile_java(classpath: str | None, scratch: Path) -> JavaNetty:
    subprocess.run([ROOT / "tools/install", "java"], check=True)
    classpath = classpath or output_of(ROOT / "tools/netty_jars")
    sources = sorted((ROOT / "tests/benchmarks/java").glob("*.java"))
    javac = subprocess.run(["javac", "-cp", classpath, "-d", scratch, *sources], capture_output=True, text=True)
    if javac.returncode != 0:
        raise BenchmarkError(f"is Netty on the class path {classpath!r}? javac says: {javac.stderr.splitlines()[0]}")
    command = ["java", *JVM_FLAGS, "-cp", f"{classpath}:{scratch}", "NettyServer"]
    version, tls_provider, *transports = output_of(*command, "describe").splitlines()
    return JavaNetty(command, version, output_of("java", "--version").splitlines()[0], tls_provider, transports)


@functools.cache
def certificate(scratch: Path) -> tuple[str, str]:
    """The paths of a self-signed ECDSA P-256 certificate and its key, the same for every server."""
    paths = str(scratch / "certificate.pem"), str(scratch / "key.pem")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost".split()
    subprocess.run([*request, "-out", paths[0], "-keyout", paths[1]], check=True, capture_output=True)
    return paths
