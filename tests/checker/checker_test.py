"""Runs the checker on ported.txt, and compares its findings with the comments there."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PORTED = ROOT / "tests/checker/ported.txt"


class CheckerTest(unittest.TestCase):
    def check(self, source, **environment):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "netty_cpp").symlink_to(ROOT)
            stamp, unit = Path(folder) / "stamp", Path(folder) / "unit.cc"
            unit.write_text(source)
            tool = ROOT / "tools/checker"
            command = ["python3", tool / "check.py", tool / "matchers.query", stamp, unit, "--", "-std=c++20"]
            result = subprocess.run([*command, f"-I{ROOT}", f"-I{folder}"], capture_output=True, text=True,
                                    env={**os.environ, **environment})
            self.assertEqual(stamp.exists(), result.returncode == 0)
            return result

    def test_each_slip_is_found_on_its_line_and_nothing_else(self):
        source = PORTED.read_text()
        wanted = [(number, rule) for number, line in enumerate(source.splitlines(), 1)
                  for rules in re.findall(r"\S  // (.+)", line) for rule in rules.split()]
        result = self.check(source)
        found = [(int(line), rule) for line, rule in re.findall(r":(\d+):\d+: error: .* \[(\S+)\]", result.stderr)]
        self.assertEqual(sorted(found), sorted(wanted), result.stderr)
        self.assertIn("wrap it in ctx.pin(...)", result.stderr)
        self.assertEqual(result.returncode, 1)

    def test_a_source_that_does_not_compile_does_not_pass(self):
        said = self.check("int main() { return missing; }").stderr
        self.assertRegex(said, r"undeclared identifier 'missing'(?s:.*)could not read")
        self.assertNotIn("matches", said)
        self.assertEqual(self.check("int main() {}").returncode, 0)

    def test_a_missing_clang_query_is_named(self):
        self.assertIn("install clang-tools-19", self.check("", CLANG_QUERY="/nowhere").stderr)


unittest.main()
