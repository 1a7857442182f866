"""Writes the rows as Markdown."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from .mapping import Row
from .notes import Status, Verdict

_INTRODUCTION = """# Netty's API, class by class

`tools/api_table/run` writes this page from the jars of Netty {version}, this library's headers and
`tools/api_table/notes.txt`. It covers the top-level public classes of every package that is not internal, and their
public methods and constants. HAProxy, memcache, MQTT, Redis, SMTP, STOMP and SCTP are read from Netty 4.1.48. The
modules for XML, OCSP, `pkitesting` and macOS's resolver are in neither set of jars; this library has none of them.

Members are matched by name, so an overload may be absent; `SO_BACKLOG` matches `kSoBacklog`. A member that
a class inherits is listed with the supertype, if the verdict is the same. [Migrating](migrating.md) has the rules.
"""


def _line(cells: Iterable[object]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def _table(head: list[str], lines: Iterable[Iterable[object]]) -> str:
    return "\n".join(map(_line, [head, ["---"] * len(head), *lines])) + "\n"


def _grouped(verdicts: dict[str, Verdict], status: Status) -> list[tuple[str, str]]:
    """The names of this status, joined, for each note."""
    groups = defaultdict(list)
    for name, verdict in verdicts.items():
        if verdict.status == status:
            groups[verdict.text].append(name)
    return [(", ".join(names), text) for text, names in groups.items()]


def _class_line(row: Row, rows: dict[str, Row]) -> Iterator[object]:
    supertypes = [rows[each.name] for each in row.lineage[1:] if each.name in rows]
    own = {
        name: verdict
        for name, verdict in row.members.items()
        if all(each.members.get(name) != verdict for each in supertypes)
    }
    yield f"`{row.java.simple_name}`"
    yield sum(verdict.status == Status.PRESENT for verdict in row.members.values())
    for status in list(Status)[1:]:
        yield "<br>".join(f"{names}: {text}" if text else names for names, text in _grouped(own, status))


def _counts(label: str, verdicts: Iterable[Verdict]) -> list[object]:
    counts = Counter(verdict.status for verdict in verdicts)
    return [label, *(counts[status] for status in Status)]


def render(rows: list[Row], core: set[str], version: str) -> str:
    statuses = [status.value for status in Status]
    by_name = {row.java.name: row for row in rows}
    of_core = [verdict for row in rows if row.java.simple_name in core for verdict in row.members.values()]
    totals = [
        _counts("Classes", (row.verdict for row in rows)),
        _counts("Members of those present", (verdict for row in rows for verdict in row.members.values())),
        _counts("Members of the core types", of_core),
    ]
    parts = [_INTRODUCTION.format(version=version), _table(["", *statuses], totals)]
    parts.append("The core types are " + ", ".join(f"`{name}`" for name in sorted(core)) + ".\n")
    for package in sorted({row.java.package for row in rows}):
        inside = [row for row in rows if row.java.package == package]
        parts.append(f"## {package}\n")
        if present := [_class_line(row, by_name) for row in inside if row.verdict.status == Status.PRESENT]:
            parts.append(_table(["Class", *statuses], present))
        verdicts = {row.java.simple_name: row.verdict for row in inside}
        if others := [(each.value, *group) for each in list(Status)[1:] for group in _grouped(verdicts, each)]:
            parts.append(_table(["", "Classes", "Note"], others))
    return "\n".join(parts)
