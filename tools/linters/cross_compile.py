"""Checks with zig's clang that files compile for macOS and FreeBSD, with warnings as errors. It generates no code.

Most of the time goes on headers, so those of the channel and the pipeline are precompiled, and a package and its
internal/ folder are one translation unit. Files whose private names clash with their neighbours' get another.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sources import QUIC_INCLUDE, ROOT, package_of

# Each system's name, and zig's.
_SYSTEMS = {"macOS": "aarch64-macos", "FreeBSD": "x86_64-freebsd"}
# The headers that are taken from this machine. They are linked into a folder of their own, away from its C library's.
_LIBRARIES = {
    "absl_base": ["absl"],
    "fmt": ["fmt"],
    "libbrotlidec": ["brotli"],
    "libcares": ["ares.h", "ares_build.h", "ares_rules.h", "ares_version.h"],
    "liblz4": ["lz4.h", "lz4hc.h"],
    "libnghttp2": ["nghttp2"],
    "libssl": ["openssl"],
    "libxxhash": ["xxhash.h"],
    "libzstd": ["zstd.h", "zstd_errors.h"],
    "protobuf": ["google"],
    "snappy": ["boost", "snappy.h", "snappy-stubs-public.h"],  # Boost has no module of its own.
    "zlib": ["zconf.h", "zlib.h"],
}
# Nearly every source of these folders includes these headers.
_OVER_CHANNELS = {"examples", "handler", "transport"}
_CHANNEL_HEADERS = ["transport/channel.h", "transport/channel_handler_context.h", "transport/channel_pipeline.h"]
_WARNINGS = ["-Wall", "-Wextra", "-Wthread-safety", "-Werror", "-Wno-unused-parameter"]
_CLASH = re.compile(r"^(/[^:]+):\d+:\d+: error: .*(?:redefinition|ambiguous|cannot be overloaded)", re.MULTILINE)


def _output(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout


def _link_libraries(folder: Path) -> None:
    # Debian keeps OpenSSL's configuration apart from its other headers, in the architecture's folder.
    architecture = _output("g++", "-print-multiarch").strip()
    for module, names in _LIBRARIES.items():
        installed = Path(_output("pkg-config", "--variable=includedir", module).strip())
        for kind, origin in {"include": installed, "architecture": installed / architecture}.items():
            (folder / kind).mkdir(exist_ok=True)
            for name in names:
                (folder / kind / name).symlink_to(origin / name)


def _compiler(zig: str, target: str) -> list[str]:
    """`zig c++` cannot stop after checking, so this asks it for the flags that it would give to its clang."""
    verbose = _output(zig, "c++", "-target", target, "-E", "-v", "-xc++", os.devnull)
    words = shlex.split(next(line for line in verbose.splitlines() if " -cc1 " in line))
    command = [zig, "clang", "-nostdinc", f"--target={words[words.index('-triple') + 1]}"]
    return command + [flag + value for flag, value in zip(words, words[1:]) if flag in ("-isystem", "-D")]


def _precompile(command: list[str], output: Path) -> list[str]:
    """Gives the flags that use the channel's headers precompiled. If those do not compile, each unit will say why."""
    header = output.with_suffix(".h")
    header.write_text("".join(f'#include "netty_cpp/{name}"\n' for name in _CHANNEL_HEADERS))
    arguments = ["-fpch-instantiate-templates", "-xc++-header", str(header), "-o", str(output)]
    result = subprocess.run(command + arguments, stderr=subprocess.DEVNULL, check=False)
    return ["-include-pch", str(output)] if result.returncode == 0 else []


def _check(command: list[str], files: list[Path]) -> str:
    """Gives the compiler's complaints, or nothing."""
    # Nearly every source has a private kLogger, so each gets another name for it.
    unit = "".join(f'#define kLogger kLogger{n}\n#include "{file}"\n#undef kLogger\n' for n, file in enumerate(files))
    result = subprocess.run(
        [*command, "-fsyntax-only", "-xc++", "-"], input=unit, stderr=subprocess.PIPE, text=True, check=False
    )
    if result.returncode == 0:
        return ""
    clashing = {Path(name).resolve() for name in _CLASH.findall(result.stderr)}
    parts = [[file for file in files if file not in clashing], [file for file in files if file in clashing]]
    if all(parts):
        return "".join(_check(command, part) for part in parts)
    return result.stderr or f"zig failed on {files[0].parent}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zig", required=True)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    packages: dict[Path, list[Path]] = defaultdict(list)
    # Sources come first, so that each header which has one is compiled as that source includes it.
    for file in sorted((name.resolve() for name in arguments.files), key=lambda path: (path.suffix, path)):
        packages[package_of(file)].append(file)

    failed = False
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        link = Path(scratch, "netty_cpp")
        link.symlink_to(ROOT)  # What include_prefix does in the build.
        _link_libraries(Path(scratch))
        flags = [f"-I{ROOT}", f"-I{scratch}", f"-isystem{scratch}/include", f"-isystem{scratch}/architecture"]
        flags += [f"-isystem{QUIC_INCLUDE}", *_WARNINGS, "-std=c++20", "-ferror-limit=0", "-fno-caret-diagnostics"]
        commands = {system: _compiler(arguments.zig, target) + flags for system, target in _SYSTEMS.items()}
        headers = dict(zip(commands, pool.map(lambda s: _precompile(commands[s], Path(scratch, f"{s}.pch")), commands)))
        checks = []
        for files in sorted(packages.values(), key=len, reverse=True):
            over_channels = files[0].relative_to(ROOT).parts[0] in _OVER_CHANNELS
            for system, command in commands.items():
                extra = headers[system] if over_channels else []
                checks.append((system, pool.submit(_check, command + extra, files)))
        for system, check in checks:
            for line in check.result().replace(str(link), str(ROOT)).splitlines():
                print(f"{system}: {line}", flush=True)
                failed = True
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
