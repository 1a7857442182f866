"""Netty's public classes and their members, as javap reads them from the jars."""

import re
import subprocess
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field

_OF_OBJECT = {"clone", "equals", "hashCode"}


@dataclass
class JavaClass:
    name: str  # With its package.
    supertypes: list[str]
    is_public: bool
    deprecated: bool
    # Methods and constants, and whether every overload is deprecated.
    members: dict[str, bool] = field(default_factory=dict)

    @property
    def package(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


def _class_names(jars: Iterable[str]) -> list[str]:
    names = set()
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            names |= {name[:-6].replace("/", ".") for name in archive.namelist() if name.endswith(".class")}
    return sorted(name for name in names if re.fullmatch(r"io\.netty\.[\w.]+", name) and ".internal." not in name)


def _without_generics(text: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", "", text)) != text:
        text = shorter
    return text


def _parse(listing: str) -> JavaClass:
    head, _, rest = listing.partition("\n{\n")
    body, _, attributes = rest.rpartition("\n}\n") if "\n}\n" in rest else ("", "", rest)
    declaration = _without_generics(re.findall(r"^[a-z ]*(?:class|interface) .*", head, re.MULTILINE)[0])
    name, *supertypes = re.findall(r"io\.netty\.[\w.$]+", declaration)
    parsed = JavaClass(name, supertypes, declaration.startswith("public"), "Deprecated: true" in attributes)
    for member in re.split(r"^  (?=public )", body, flags=re.MULTILINE)[1:]:
        line = member.partition("\n")[0]
        # A constructor has dots in its name, and so does not match.
        match = re.search(r" (\w+)(\(|;$)", line)
        if match and "ACC_SYNTHETIC" not in member and match[1] not in _OF_OBJECT:
            parsed.members[match[1]] = parsed.members.get(match[1], True) and "Deprecated: true" in member
    return parsed


def read(class_path: str) -> dict[str, JavaClass]:
    """The top-level classes of every package that is not internal. A class in two jars is read from the first."""
    names = _class_names(class_path.split(":"))
    command = ["javap", "-J-XX:TieredStopAtLevel=1", "-public", "-verbose", "-classpath", class_path, *names]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", errors="replace").stdout
    classes = map(_parse, re.split(r"^Classfile ", output, flags=re.MULTILINE)[1:])
    return {each.name: each for each in classes}
