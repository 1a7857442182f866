"""Turns results into Markdown."""

import os
import platform
import re
from pathlib import Path
from statistics import mean, median

from .workloads import Result, Settings


def heading(settings: Settings) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    lines = [
        f"- Machine: {model[1] if model else platform.machine()}, {os.cpu_count()} CPUs, Linux {platform.release()}",
        f"- Server on CPU {settings.server_cpu}, load on CPU {settings.load_cpu}",
        f"- Load average at the start: {os.getloadavg()[0]:.1f}",
        f"- Medians of {settings.rounds} rounds of {settings.seconds:g} s, after {settings.warmup:g} s of warm-up",
    ]
    if java := settings.tools.java:
        lines.append(f"- Java Netty {java.version} ({', '.join(java.transports)}) on {java.runtime}")
    return "\n".join(lines)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}"


def syscalls(per_message: dict[str, float]) -> str:
    frequent = [f"{call} {count:.2f}" for call, count in sorted(per_message.items()) if count >= 0.005]
    return f"{sum(per_message.values()):.2f} ({', '.join(frequent)})"


def relative(result: Result, first: Result, column: str) -> str:
    """Compares within each round, since the machine's speed changes from one to the next."""
    ratios = sorted(own[column] / other[column] for own, other in zip(result.samples, first.samples) if other[column])
    if not ratios:
        return ""
    quarter = len(ratios) // 4
    return f"{median(ratios):.2f} ({ratios[quarter]:.2f} to {ratios[-1 - quarter]:.2f})"


def cells(result: Result, first: Result) -> dict[str, str]:
    """The medians, by heading. The first column is the one that counts, so its ratio follows it."""
    row = {}
    for column in result.samples[0]:
        values = [sample[column] for sample in result.samples]
        # User time comes in ticks, too few in one turn for a median.
        row[column] = number(mean(values) if column.startswith("user") else median(values))
        row.setdefault("ratio", relative(result, first, column))
    if result.syscalls_per_message:
        row["syscalls/msg"] = syscalls(result.syscalls_per_message)
    return row


def table(title: str, results: dict[str, Result]) -> str:
    first = next(iter(results.values()))
    rows = [{"server": name, **cells(result, first)} for name, result in results.items()]
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return f"\n### {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)
