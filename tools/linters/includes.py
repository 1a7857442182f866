"""Checks that the project's includes start with netty_cpp/, and that a direct dependency provides each include.

Bazel cannot tell: system headers are always on the path, so a missing dependency would fail only for consumers.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from sources import PREFIX, ROOT, find_generated, find_header, includes, package_of

# The start of an outside header's name, and the start of the labels that may provide it.
_OUTSIDE = {
    "ares.h": "//:c-ares",
    "asio/": "@asio//",
    "benchmark/": "@google_benchmark//",
    "boost/crc.hpp": "//:boost.crc",
    "brotli/decode.h": "//:brotlidec",
    "brotli/encode.h": "//:brotlienc",
    "fmt/": "@fmt//",
    "gmock/": "@googletest//",
    "google/protobuf/": "//:protobuf",
    "gtest/": "@googletest//",
    "liburing": "//:liburing",
    "lz4": "//:lz4",
    "nghttp2/": "//:nghttp2",
    "nghttp3/": "//:nghttp3",
    "ngtcp2/": "//:ngtcp2",
    "openssl/": "//:openssl",
    "snappy.h": "//:snappy",
    "sys/event.h": "//:kqueue",
    "xxhash.h": "//:xxhash",
    "zlib.h": "//:zlib",
    "zstd": "//:zstd",
}

# Abseil has a target for each header, except in these packages.
_ABSEIL_TARGETS = {
    "absl/base/attributes.h": "base:core_headers",
    "absl/base/macros.h": "base:core_headers",
    "absl/base/optimization.h": "base:core_headers",
    "absl/base/thread_annotations.h": "base:core_headers",
    "absl/container/btree_": "container:btree",
    "absl/flags/usage_config.h": "flags:config",
    "absl/strings/cord.h": "strings:cord",
    "absl/strings/str_format.h": "strings:str_format",
    "absl/strings/": "strings:strings",
}


@dataclass
class Target:
    label: str
    sources: set[Path]
    headers: set[Path]
    deps: set[str]


def _labels(rule: ElementTree.Element, *attributes: str) -> set[str]:
    return {label.attrib["value"] for name in attributes for label in rule.findall(f"list[@name='{name}']/label")}


def _files(rule: ElementTree.Element, *attributes: str) -> set[Path]:
    return {ROOT / label.replace(":", "/").lstrip("/") for label in _labels(rule, *attributes)}


def _read_targets(query: Path) -> list[Target]:
    rules = list(ElementTree.parse(query).iter("rule"))
    groups = {rule.attrib["name"]: _files(rule, "srcs") for rule in rules if rule.attrib["class"] == "filegroup"}
    return [
        Target(
            rule.attrib["name"],
            _files(rule, "srcs").union(*(groups.get(label, set()) for label in _labels(rule, "srcs"))),
            _files(rule, "hdrs", "textual_hdrs"),
            _labels(rule, "deps"),
        )
        for rule in rules
        if rule.attrib["class"] != "filegroup"
    ]


def _owners(path: Path, targets: list[Target]) -> list[Target]:
    """The targets whose dependencies must provide what the file includes."""
    if path.parent.name != "internal" or path.suffix != ".h":
        return [target for target in targets if path in target.sources or path in target.headers]
    # An internal header belongs to the target that compiles its source file, or else to its parent package's main one.
    package = package_of(path).relative_to(ROOT)
    main = [target for target in targets if target.label == f"//{package}:{package.name}"]
    return _owners(path.with_suffix(".cc"), targets) or main


def _outside_label(name: str) -> str | None:
    if name.startswith("absl/"):
        usual = ":".join(name.removeprefix("absl/").removesuffix(".h").rsplit("/", 1))
        return "@abseil-cpp//absl/" + next((t for start, t in _ABSEIL_TARGETS.items() if name.startswith(start)), usual)
    return next((label for start, label in _OUTSIDE.items() if name.startswith(start)), None)


def _faults(path: Path, target: Target, targets: list[Target]) -> Iterator[str]:
    for name, quoted in includes(path):
        if header := find_header(name) or find_generated(name):
            providers = sorted(other.label for other in targets if header in other.headers)
            if header not in target.sources | target.headers and target.deps.isdisjoint(providers):
                yield f"{name} needs {' or '.join(providers) or 'a library'} in the deps of {target.label}"
        elif label := _outside_label(name):
            if not any(dep.startswith(label) for dep in target.deps):
                yield f"{name} needs {label} in the deps of {target.label}"
        elif quoted:
            yield f"{name} is neither a header of the project, which starts with {PREFIX}, nor of a known library"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("query", type=Path, help="the C++ rules and file groups, from bazel query --output=xml")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    targets = _read_targets(arguments.query)
    faults = []
    for file in arguments.files:
        path = file.resolve()
        # A file with no owner belongs to another workspace, such as a consumer's.
        for owner in _owners(path, targets):
            faults += [f"{path.relative_to(ROOT)}: {fault}" for fault in _faults(path, owner, targets)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
