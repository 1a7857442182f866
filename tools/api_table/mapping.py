"""Gives each of Netty's classes and members its verdict."""

import re
from dataclasses import dataclass

from .cpp_api import CppApi
from .java_api import JavaClass
from .notes import Notes, Status, Verdict

_DEPRECATED = Verdict(Status.NOT_NEEDED, "deprecated")


@dataclass
class Row:
    java: JavaClass
    verdict: Verdict
    members: dict[str, Verdict]  # Of a class that is present, with the inherited ones.
    lineage: list[JavaClass]  # The class, and then its supertypes.


def _lineage(java: JavaClass, classes: dict[str, JavaClass]) -> list[JavaClass]:
    lineage = [java]
    for each in lineage:
        lineage += [classes[name] for name in each.supertypes if name in classes and classes[name] not in lineage]
    return lineage


def _is_among(member: str, ours: set[str]) -> bool:
    if member[0].isupper():  # SO_BACKLOG is kSoBacklog.
        return "k" + member.replace("_", "").lower() in {name.lower() for name in ours}
    return member in ours


def _member_verdicts(lineage: list[JavaClass], cpp: CppApi, notes: Notes) -> dict[str, Verdict]:
    name = lineage[0].simple_name
    ours = cpp.members(name)
    verdicts = {}
    for member in sorted({member for each in lineage for member in each.members}):
        if _is_among(member, ours):
            verdicts[member] = Verdict(Status.PRESENT)
        elif next(each.members[member] for each in lineage if member in each.members):
            verdicts[member] = _DEPRECATED
        else:
            verdict = notes.find(f"{each.simple_name}.{member}" for each in lineage) or Verdict(Status.MISSING)
            verdicts[member] = verdict if _holds(verdict, cpp, ours) else Verdict(Status.MISSING)
    return verdicts


def _holds(verdict: Verdict, cpp: CppApi, members: set[str]) -> bool:
    """Another spelling counts only if the first name that it quotes exists."""
    if verdict.status != Status.RESPELLED:
        return True
    name = re.findall(r"`(\w+(?:::\w+)?)", verdict.text)[0]
    return name in members or cpp.has(name)


def map_all(classes: dict[str, JavaClass], cpp: CppApi, notes: Notes) -> list[Row]:
    rows = []
    for java in classes.values():
        if not java.is_public:
            continue
        lineage = _lineage(java, classes)
        if cpp.has(java.simple_name):
            rows.append(Row(java, Verdict(Status.PRESENT), _member_verdicts(lineage, cpp, notes), lineage))
        else:
            verdict = notes.find([java.simple_name]) or (_DEPRECATED if java.deprecated else Verdict(Status.MISSING))
            if not _holds(verdict, cpp, set()):
                raise SystemExit(f"The note on {java.simple_name} names something that does not exist: {verdict.text}")
            rows.append(Row(java, verdict, {}, lineage))
    return rows
