"""Races this library's servers against bare loops, other servers and Java Netty, and prints Markdown tables."""

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from pathlib import Path

from . import chart, report
from .process import BenchmarkError
from .results import Results
from .servers import SERVERS, JavaServer, NativeServer
from .settings import Settings
from .tls import QUIC_TLS, TLS_LIBRARIES
from .toolchain import JavaNetty, Program, Toolchain, build, compile_java, install
from .verdicts import judge
from .workloads import WORKLOADS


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
    usual = [title for title, workload in WORKLOADS.items() if not workload.build_flags]
    workloads = f"some of {', '.join(WORKLOADS)} (default: all but those of HTTP/3, which need micromamba)"
    add("--workloads", type=names_from(WORKLOADS), default=usual, help=workloads)
    add("--servers", type=names_from(SERVERS), help=f"some of {', '.join(SERVERS)} (default: each workload's own)")
    add("--netty-classpath", help="Java Netty's jars, as tools/netty_jars prints them (default: Debian's)")
    add("--all-java", action="store_true", help="race each of Java's transports, allocators and collectors (slow)")
    libraries = f"what our servers' TLS runs on: some of {', '.join(TLS_LIBRARIES)} (default: system)"
    add("--tls", type=names_from(TLS_LIBRARIES), default=["system"], help=libraries)
    add("--rounds", type=int, default=30, help="turns for each server, which workloads scale (default: 30)")
    add("--seconds", type=float, default=0.1, help="length of a turn (default: 0.1)")
    add("--warmup", type=float, default=20, help="the most seconds that a JVM gets for compiling (default: 20)")
    add("--chart", type=Path, metavar="FILE", help="also draw the lead over Java Netty, as SVG")
    add("--syscalls", action="store_true", help="also count system calls per message, in a turn of their own")
    options = parser.parse_args()
    if options.rounds < 1 or not (0 < options.seconds <= 300 and 0 < options.warmup <= 300):
        parser.error("--rounds must be at least 1, and --seconds and --warmup above 0 and at most 300")
    if options.chart and (options.chart.is_dir() or not os.access(options.chart.parent, os.W_OK)):
        parser.error(f"--chart cannot write {options.chart}")
    return options


def choose_servers(requested: list[str] | None, java: JavaNetty | None) -> list[str]:
    usable = [name for name in requested or SERVERS if SERVERS[name].can_run(java)]
    if missing := [name for name in requested or [] if name not in usable]:
        raise BenchmarkError(f"{', '.join(missing)} cannot run with this class path and kernel; see --netty-classpath")
    return usable


def measure(title: str, names: list[str], settings: Settings) -> Results:
    workload, start = WORKLOADS[title], time.monotonic()
    print(f"measuring {title}", file=sys.stderr)
    launchers = {name: SERVERS[name].launcher(name, workload.protocol, settings.tools) for name in names}
    results = workload.measure(launchers, settings)
    print(f"  {title} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    print(report.table(f"{title}: {workload.description}", results), flush=True)
    return results


def build_for(plan: dict[str, list[str]], scratch: Path) -> dict[Program, str]:
    programs: set[Program] = set()
    groups = {"build"}
    for title, names in plan.items():
        workload = WORKLOADS[title]
        programs.update(Program(label, workload.build_flags) for label in workload.measure.targets)
        if workload.build_flags:
            groups.add(QUIC_TLS.install_group)
        for server in (SERVERS[name] for name in names):
            programs.update(server.programs(workload.protocol))
            if isinstance(server, NativeServer):
                groups.add(server.tls.install_group)
    install(*sorted(groups))
    return build(programs, scratch)


def run(options: argparse.Namespace, scratch: Path) -> None:
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < 2:
        raise BenchmarkError("the server and the load need a CPU each")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    needs_java = any(isinstance(SERVERS[name], JavaServer) for name in options.servers or SERVERS)
    needs_java &= any(WORKLOADS[title].protocol for title in options.workloads)
    java = compile_java(options.netty_classpath, scratch) if needs_java else None
    usable = choose_servers(options.servers, java)
    if options.servers:
        plan = {title: WORKLOADS[title].able(usable) for title in options.workloads}
    else:
        libraries = [TLS_LIBRARIES[name] for name in options.tls]
        plan = {each: WORKLOADS[each].usual_servers(usable, libraries, options.all_java) for each in options.workloads}
    plan = {title: names for title, names in plan.items() if names or not WORKLOADS[title].protocol}
    if not plan:
        raise BenchmarkError("none of those servers takes part in those workloads")
    tools = Toolchain(build_for(plan, scratch), java, scratch)

    settings = Settings(tools, cpus[0], cpus[-1], options.rounds, options.seconds, options.warmup, options.syscalls)
    print(report.heading(settings), flush=True)
    results = {title: measure(title, names, settings) for title, names in plan.items()}
    if verdicts := judge(results):
        print(report.summary(verdicts))
    print(report.cold_servers(results), end="")
    if options.chart:
        if java is None or not (leads := [verdict for verdict in verdicts if verdict.is_lead]):
            raise BenchmarkError("--chart needs a workload that cpp-epoll or cpp-io_uring ran beside Java Netty")
        options.chart.write_text(chart.draw(leads, java.version), encoding="utf-8")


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
