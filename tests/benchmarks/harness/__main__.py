"""Races this library's servers against a bare epoll loop and Java Netty, and prints Markdown tables."""

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from pathlib import Path

from . import report
from .process import BenchmarkError
from .servers import SERVERS, JavaServer
from .toolchain import JavaNetty, Toolchain, build, compile_java
from .workloads import WORKLOADS, Settings


def names_from(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = list(dict.fromkeys(text.lower().replace(",", " ").split()))
        if not names or not set(names) <= set(known):
            raise argparse.ArgumentTypeError(f"choose from {', '.join(known)}, not {text!r}")
        return names

    return parse


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/benchmarks/run", description=__doc__)
    add = parser.add_argument
    add("--workloads", type=names_from(WORKLOADS), default=list(WORKLOADS), help=f"some of {','.join(WORKLOADS)}")
    add("--servers", type=names_from(SERVERS), help=f"some of {','.join(SERVERS)} (default: all that can run)")
    add("--netty-classpath", help="Java Netty's jars, as tools/netty_jars prints them (default: Debian's)")
    add("--rounds", type=int, default=40, help="turns for each server; for idle, 5 at most (default: 40)")
    add("--seconds", type=float, default=0.15, help="length of a turn (default: 0.15)")
    add("--warmup", type=float, default=5, help="seconds of load before the first turn (default: 5)")
    add("--syscalls", action="store_true", help="also count system calls per message, in a turn of their own")
    options = parser.parse_args()
    if options.rounds < 1 or not (0 < options.seconds <= 300 and 0 < options.warmup <= 300):
        parser.error("--rounds must be at least 1, and --seconds and --warmup above 0 and at most 300")
    return options


def choose_servers(requested: list[str] | None, java: JavaNetty | None) -> list[str]:
    usable = [name for name in requested or SERVERS if SERVERS[name].can_run(java)]
    if missing := [name for name in requested or [] if name not in usable]:
        raise BenchmarkError(f"{', '.join(missing)} cannot run with this class path and kernel; see --netty-classpath")
    return usable


def run(options: argparse.Namespace, scratch: Path) -> None:
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < 2:
        raise BenchmarkError("the server and the load need a CPU each")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    needs_java = any(isinstance(SERVERS[name], JavaServer) for name in options.servers or SERVERS)
    java = compile_java(options.netty_classpath, scratch) if needs_java else None
    names = choose_servers(options.servers, java)
    workloads = {name: WORKLOADS[name] for name in options.workloads}
    targets = {workload.load_target for workload in workloads.values()}
    for workload in workloads.values():
        targets.update(*(SERVERS[name].targets(workload.protocol) for name in names))
    tools = Toolchain(build(targets, scratch), java)

    settings = Settings(tools, cpus[0], cpus[-1], options.rounds, options.seconds, options.warmup, options.syscalls)
    print(report.heading(settings), flush=True)
    for title, workload in workloads.items():
        commands = {
            name: SERVERS[name].command(workload.protocol, tools)
            for name in names
            if workload.protocol in SERVERS[name].protocols
        }
        if commands:
            print(report.table(f"{title}: {workload}", workload.measure(commands, settings)), flush=True)


def main() -> None:
    options = parse_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinding stops the servers.
    try:
        with tempfile.TemporaryDirectory(prefix="netty_cpp_benchmarks.") as scratch:
            run(options, Path(scratch))
    except BenchmarkError as error:
        sys.exit(f"tests/benchmarks/run: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"tests/benchmarks/run: {error.cmd[0]} failed with status {error.returncode}")
    except KeyboardInterrupt:
        sys.exit(130)


main()
