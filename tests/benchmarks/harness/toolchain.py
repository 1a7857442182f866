"""Builds the programs that a run needs."""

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

# The jars of 4.2.7 that we have lack this codec, so that of 4.1.48 runs on each release that brings none.
MQTT_JAR = "/usr/share/java/netty-codec-mqtt.jar"

# A consumer compiles each source file by itself, so less is inlined than in this repository's usual build.
_AS_A_CONSUMER = ("-c", "opt", "--config=separate")

# Netty at its fastest: no leak detection or checks of buffers, and access to the JDK internals that it optimises.
JVM_FLAGS = [
    "-Xmn64m",  # A young generation that grew would touch fresh pages long after the warm-up.
    "-XX:-UseDynamicNumberOfCompilerThreads",  # The harness looks for them once.
    "-Dio.netty.leakDetection.level=disabled",
    "-Dio.netty.buffer.checkBounds=false",
    "-Dio.netty.buffer.checkAccessible=false",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Djava.net.preferIPv4Stack=true",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
]


@dataclass(frozen=True)
class JavaNetty:
    arguments: list[str]  # Of the command `java`, up to the name of a class.
    version: str
    runtime: str
    tls_provider: str
    transports: list[str]
    has_http3: bool


@dataclass(frozen=True)
class Program:
    label: str
    flags: tuple[str, ...] = ()  # Bazel's.


@dataclass(frozen=True)
class Toolchain:
    paths: dict[Program, str]
    java: JavaNetty | None
    scratch: Path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def install(*groups: str) -> None:
    subprocess.run([ROOT / "tools/install", *groups], check=True)


def build(programs: Collection[Program], scratch: Path) -> dict[Program, str]:
    """Builds optimised programs and copies them out, so that another build cannot change them during the run."""
    bazel = shlex.split(os.environ.get("BAZEL", "bazel"))
    paths: dict[Program, str] = {}
    for flags in sorted({program.flags for program in programs}, reverse=True):
        labels = sorted(program.label for program in programs if program.flags == flags)
        subprocess.run([*bazel, "build", *_AS_A_CONSUMER, *flags, *labels], cwd=ROOT, check=True, stdout=sys.stderr)
        info = subprocess.run([*bazel, "info", "-c", "opt", "bazel-bin"], cwd=ROOT, check=True, stdout=subprocess.PIPE)
        for label in labels:
            path = label.removeprefix("//").replace(":", "/")
            copy = scratch / "".join([path.replace("/", "_"), *flags])
            paths[Program(label, flags)] = str(shutil.copy(Path(os.fsdecode(info.stdout.strip())) / path, copy))
    return paths


def compile_java(classpath: str | None, scratch: Path) -> JavaNetty:
    install("java")
    classpath = classpath or output_of(ROOT / "tools/netty_jars")
    classpath += f":{MQTT_JAR}"
    sources = sorted((ROOT / "tests/benchmarks/java").glob("*.java"))
    if has_http3 := "netty-codec-http3" in classpath:
        sources.append(ROOT / "tests/benchmarks/java/http3/Http3Server.java")
    javac = subprocess.run(["javac", "-cp", classpath, "-d", scratch, *sources], capture_output=True, text=True)
    if javac.returncode != 0:
        raise BenchmarkError(f"is Netty on the class path {classpath!r}? javac says: {javac.stderr.splitlines()[0]}")
    arguments = [*JVM_FLAGS, "-cp", f"{classpath}:{scratch}"]
    version, tls_provider, *transports = output_of("java", *arguments, "NettyServer", "describe").splitlines()
    runtime = output_of("java", "--version").splitlines()[0]
    return JavaNetty(arguments, version, runtime, tls_provider, transports, has_http3)
