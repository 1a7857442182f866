"""Packs the checked-out commit as a .tar.gz whose bytes depend on nothing but the commit's files.

`git archive` heeds the user's settings and attributes, and its output has changed between releases. Compressors differ
too, so the gzip file holds stored blocks.
"""

import argparse
import base64
import hashlib
import io
import struct
import subprocess
import sys
import tarfile
import zlib
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_PREFIX = "netty_cpp/"
_TIME = 946684800  # The start of 2000. GNU tar warns of 0.
_MODES = {b"100644": 0o644, b"100755": 0o755, b"120000": 0o777}
_GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\xff"  # Deflate, with no name, time or operating system.
_BLOCK = 0xFFFF


def _git(*arguments: str, given: bytes = b"") -> bytes:
    command = ["git", "--no-replace-objects", "-C", str(_ROOT), *arguments]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def _tar() -> bytes:
    entries = [line.split(b"\t", 1) for line in _git("ls-tree", "-r", "-z", "HEAD").split(b"\0")[:-1]]
    contents = io.BytesIO(_git("cat-file", "--batch", given=b"".join(facts.split()[2] + b"\n" for facts, _ in entries)))
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT, encoding="utf-8") as tar:
        for facts, path in entries:
            mode = facts.split()[0]
            entry = tarfile.TarInfo(_PREFIX + path.decode())
            entry.mode, entry.mtime = _MODES[mode], _TIME
            content = contents.read(int(contents.readline().split()[2]) + 1)[:-1]
            if mode == b"120000":
                entry.type, entry.linkname = tarfile.SYMTYPE, content.decode()
            else:
                entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def _gzip(data: bytes) -> bytes:
    parts = [_GZIP_HEADER]
    for start in range(0, len(data), _BLOCK):
        block = data[start:start + _BLOCK]
        parts += [struct.pack("<?HH", start + _BLOCK >= len(data), len(block), len(block) ^ 0xFFFF), block]
    return b"".join([*parts, struct.pack("<II", zlib.crc32(data), len(data))])


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/archive", description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE.tar.gz")
    file = parser.parse_args().file
    try:
        archive = _gzip(_tar())
        file.write_bytes(archive)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"tools/archive: {error}", file=sys.stderr)
        return 1
    digest = hashlib.sha256(archive)
    print(f'sha256 = "{digest.hexdigest()}"')
    print(f'integrity = "sha256-{base64.b64encode(digest.digest()).decode()}"')
    return 0


if __name__ == "__main__":
    sys.exit(main())
