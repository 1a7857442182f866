"""Turns results into Markdown."""

import os
import platform
import re
from pathlib import Path
from statistics import median

from .results import Result, Results
from .settings import Settings
from .verdicts import TRANSPORTS, Verdict


def heading(settings: Settings) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    lines = [
        f"- Machine: {model[1] if model else platform.machine()}, {os.cpu_count()} CPUs, Linux {platform.release()}",
        f"- Server on CPU {settings.server_cpu}, load on CPU {settings.load_cpu}",
        f"- Load average at the start: {os.getloadavg()[0]:.1f}",
        f"- Turns of {settings.seconds:g} s, after at most {settings.warmup:g} s of warm-up",
    ]
    if java := settings.tools.java:
        transports = ", ".join(java.transports)
        lines.append(f"- Java Netty {java.version} ({transports}; TLS from {java.tls_provider}) on {java.runtime}")
    return "\n".join(lines)


def _markdown(title: str, rows: list[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return f"\n### {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}"


def _syscalls(per_message: dict[str, float]) -> str:
    frequent = [f"{call} {count:.2f}" for call, count in sorted(per_message.items()) if count >= 0.005]
    return f"{sum(per_message.values()):.2f} ({', '.join(frequent)})"


def _relative(result: Result, baseline: Result, column: str) -> str:
    ratios = result.ratios(baseline, column)
    if result is baseline or not ratios:
        return ""
    quarter = len(ratios) // 4
    return f"{median(ratios):.2f} ({ratios[quarter]:.2f} to {ratios[-1 - quarter]:.2f})"


def _cells(result: Result, baseline: Result) -> dict[str, str]:
    """By heading. The first column is the one that counts, so its ratio follows it."""
    row = {}
    for column in result.samples[0]:
        row[column] = _number(result.typical(column))
        row.setdefault("ratio", _relative(result, baseline, column))
    if result.syscalls_per_message:
        row["syscalls/msg"] = _syscalls(result.syscalls_per_message)
    return row


def table(title: str, results: Results) -> str:
    first = next(iter(results.values()))
    rows = [{"name": name, **_cells(result, results.get(result.baseline, first))} for name, result in results.items()]
    return _markdown(f"{title} ({len(first.samples)} rounds)", rows)


def _summary_row(verdict: Verdict) -> dict[str, str]:
    def show(value: float | None) -> str:
        if value is None:
            return ""
        return (f"{value:.2f}" if verdict.unit == "×" else _number(value)) + verdict.unit

    row = {"Workload": f"`{verdict.workload}`", "Measure": verdict.measure}
    row |= {transport: show(verdict.values.get(transport, verdict.values.get(""))) for transport in TRANSPORTS}
    if not (target := verdict.target):
        return row | {"Target": "", "Verdict": ""}
    missed = [transport for transport, value in verdict.values.items() if not target.is_met(value)]
    outcome = "**missed**" if len(missed) == len(verdict.values) else f"**missed** on {missed[0]}" if missed else "met"
    return row | {"Target": f"{'≥' if target.is_floor else '≤'} {target.bound:,g}{verdict.unit}", "Verdict": outcome}


def summary(verdicts: list[Verdict]) -> str:
    return _markdown("Summary", [_summary_row(verdict) for verdict in verdicts])
