"""The module and the library state the same version."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class VersionTest(unittest.TestCase):
    def test_the_header_agrees_with_the_module(self):
        module = re.search(r'^module\([^)]*\bversion = "([^"]*)"', (ROOT / "MODULE.bazel").read_text(), re.MULTILINE)[1]
        major, minor, patch = map(int, module.split("."))
        header = (ROOT / "netty_cpp/util/version.h").read_text()
        self.assertEqual(re.findall(r'artifactVersion\(\) \{ return "(.*)"', header), [module])
        number = major * 10000 + minor * 100 + patch
        self.assertEqual(re.findall(r"#define NETTY_CPP_VERSION (.*)", header), [str(number)])
