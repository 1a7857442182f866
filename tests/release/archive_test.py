"""tools/archive, on a small repository of its own."""

import base64
import hashlib
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILES = {
    "text.txt": b"one\ntwo $Format:%H$\n",
    "empty": b"",
    "program": b"#!/bin/sh\n",
    "caf\u00e9 au lait/" + "long" * 40: b"a name that the first header cannot hold",
    "blocks": random.Random(1).getrandbits(8 * 200_000).to_bytes(200_000, "little"),
}
# A change to this means that the checksums which users have written down no longer hold.
SHA256 = "69f4db85fc6f17fb85559b15aaa416375918ca5a59d6e834fbd3858a65bfd61a"


class ArchiveTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.tree = self.scratch / "tree"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.scratch), "GIT_CONFIG_NOSYSTEM": "1"}
        for name, content in FILES.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tree / name).write_bytes(content)
        (self.tree / "program").chmod(0o700)
        (self.tree / "link").symlink_to("text.txt")
        self.git("init")
        self.git("add", "--all")
        self.git("-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--message=Files")
        (self.tree / "tools/release").mkdir(parents=True)
        for name in ("tools/archive", "tools/release/archive.py"):
            shutil.copy(ROOT / name, self.tree / name)

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.tree, env=self.environment, capture_output=True, check=True)

    def archive(self, umask=0o022):
        command = [self.tree / "tools/archive", "out.tar.gz"]
        return subprocess.run(
            command, cwd=self.scratch, env=self.environment, umask=umask, capture_output=True, text=True, check=False
        )

    def digest(self):
        return hashlib.sha256((self.scratch / "out.tar.gz").read_bytes())

    def test_tar_unpacks_the_commit_and_nothing_else(self):
        (self.tree / "text.txt").write_text("not committed")
        self.archive()
        subprocess.run(["tar", "-xzpf", "out.tar.gz"], cwd=self.scratch, check=True)
        unpacked = self.scratch / "netty_cpp"
        found = {str(path.relative_to(unpacked)): path.read_bytes() for path in unpacked.rglob("*") if path.is_file()}
        self.assertEqual(found, {**FILES, "link": FILES["text.txt"]})
        self.assertEqual(os.readlink(unpacked / "link"), "text.txt")
        self.assertEqual([(unpacked / name).stat().st_mode & 0o777 for name in ("program", "empty")], [0o755, 0o644])

    def test_it_prints_the_checksum_in_both_forms(self):
        printed = self.archive().stdout
        integrity = base64.b64encode(self.digest().digest()).decode()
        self.assertEqual(printed, f'sha256 = "{SHA256}"\nintegrity = "sha256-{integrity}"\n')

    def test_the_users_settings_change_no_byte(self):
        for setting in ("core.autocrlf true", "core.eol crlf", "tar.umask user", "tar.tar.gz.command bzip2"):
            self.git("config", "--global", *setting.split())
        (self.tree / ".git/info").mkdir(exist_ok=True)
        (self.tree / ".git/info/attributes").write_text("empty export-ignore\n*.txt export-subst text\n")
        self.environment.update(TZ="Pacific/Chatham", GZIP="-1", LC_ALL="C", PYTHONUTF8="0")
        self.archive(umask=0o077)
        self.assertEqual(self.digest().hexdigest(), SHA256)

    def test_without_a_commit_it_fails_and_keeps_the_old_file(self):
        shutil.rmtree(self.tree / ".git")
        self.git("init")
        (self.scratch / "out.tar.gz").write_text("old")
        result = self.archive()
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("HEAD", result.stderr)
        self.assertEqual((self.scratch / "out.tar.gz").read_text(), "old")
