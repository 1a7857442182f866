"""Runs clang-tidy on the files that have changed since they last passed.

Most of clang-tidy's time goes on the standard library and GoogleTest, so the files of a package and of its
internal/ folder are checked as one translation unit. Files whose private names clash with their neighbours' get
another.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sources import QUIC_INCLUDE, ROOT, find_generated, find_header, includes, package_of

_CLANG = "clang++-19"
_CLANG_TIDY = "clang-tidy-19"
_CONFIG = ROOT / ".clang-tidy"
_ERROR = re.compile(r"^(/[^:]+):\d+:\d+: (?:fatal )?error:", re.MULTILINE)


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def _with_headers(path: Path) -> set[Path]:
    found, pending = {path}, [path]
    while pending:
        for name, _ in includes(pending.pop()):
            if (header := find_header(name)) and header not in found:
                found.add(header)
                pending.append(header)
    return found


class Checker:
    """Checks files, and keeps in `cache` a mark for each content that passed."""

    def __init__(self, cache: Path, scratch: Path) -> None:
        self._cache = cache
        self._scratch = scratch
        self._settings = _run(_CLANG_TIDY, "--version").stdout.encode() + _CONFIG.read_bytes()
        self._settings += Path(__file__).read_bytes()
        # This link does what include_prefix does in the build.
        self._link = scratch / "netty_cpp"
        self._link.symlink_to(ROOT)
        self._flags = ["-std=c++20", f"-I{ROOT}", f"-I{scratch}", f"-isystem{scratch / 'generated'}"]
        self._flags += [f"-isystem{QUIC_INCLUDE}", "-Wno-everything", "-Wthread-safety"]
        cache.mkdir(parents=True, exist_ok=True)

    def mark(self, path: Path) -> Path:
        digest = hashlib.sha256(self._settings)
        for file in [path, *sorted(_with_headers(path))]:
            digest.update(file.read_bytes())
        return self._cache / digest.hexdigest()

    def generate_headers_for(self, path: Path) -> None:
        for name, _ in (include for file in _with_headers(path) for include in includes(file)):
            if header := find_generated(name):
                target = (self._scratch / "generated" / name).parent
                target.mkdir(parents=True, exist_ok=True)
                proto = header.name.removesuffix(".pb.h") + ".proto"
                subprocess.run(["protoc", f"--cpp_out={target}", proto], cwd=header.parent, check=True)

    def check(self, files: list[Path]) -> str:
        """Gives clang-tidy's complaints, or nothing."""
        marks = [self.mark(file) for file in files]
        with tempfile.NamedTemporaryFile("w", suffix=".cc", dir=self._scratch) as unit:
            unit.writelines(f'#include "{file}"\n' for file in files)
            unit.flush()
            if len(files) > 1 and (parts := self._split_clashes(files, unit.name)):
                return "".join(self.check(part) for part in parts)
            result = _run(_CLANG_TIDY, "--quiet", f"--config-file={_CONFIG}", unit.name, "--", *self._flags)
        if result.returncode != 0:
            return result.stdout.replace(str(self._link), str(ROOT)) or f"{_CLANG_TIDY} failed on {files[0].parent}\n"
        for mark in marks:
            mark.touch()
        return ""

    def _split_clashes(self, files: list[Path], unit: str) -> list[list[Path]]:
        """Two smaller groups if the files do not compile together, or else none."""
        result = _run(_CLANG, "-fsyntax-only", "-ferror-limit=0", *self._flags, unit)
        if result.returncode == 0:
            return []
        blamed = {Path(name).resolve() for name in _ERROR.findall(result.stdout)}
        parts = [[file for file in files if file not in blamed], [file for file in files if file in blamed]]
        return parts if all(parts) else [files[:len(files) // 2], files[len(files) // 2:]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checker = Checker(arguments.cache, Path(scratch))
        directories: dict[Path, list[Path]] = defaultdict(list)
        for file in (Path(name).resolve() for name in arguments.files):
            if not checker.mark(file).exists():
                checker.generate_headers_for(file)
                directories[package_of(file)].append(file)
        failed = False
        for complaints in pool.map(checker.check, sorted(directories.values(), key=len, reverse=True)):
            print(complaints, end="", flush=True)
            failed = failed or bool(complaints)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
