"""Brotli and Zstandard against curl and their own programs, and LZ4 and Snappy against Java Netty."""

import random
from pathlib import Path

from peers import InteropTest, peer

HERE = Path(__file__).resolve().parent
PEER = peer("compression_peer")
# It has parts that shrink and parts that do not, and fills several blocks of each coding.
DATA = b"".join(b"line %d\n" % number for number in range(30_000)) + random.Random(1).randbytes(150_000) + bytes(99_999)
PROGRAMS = {"br": "brotli", "zstd": "zstd"}


class ProgramsTest(InteropTest):
    def test_streams_go_both_ways(self):
        for coding, program in PROGRAMS.items():
            with self.subTest(coding):
                ours = self.output_of(PEER, f"--encode={coding}", stdin=DATA)
                self.assertLess(len(ours), len(DATA) / 2)
                self.assertTrue(self.output_of(program, "-dc", stdin=ours) == DATA)
                for level in ("-1", "-9"):
                    theirs = self.output_of(program, "-c", level, stdin=DATA)
                    self.assertTrue(self.output_of(PEER, f"--decode={coding}", stdin=theirs) == DATA)

    def test_a_window_past_the_limit_is_refused(self):
        for coding, flag in (("br", "--large_window=30"), ("zstd", "--long=27")):
            theirs = self.output_of(PROGRAMS[coding], "-c", "-1" if coding == "zstd" else "-5", flag, stdin=DATA)
            self.assertEqual(self.output_of(PEER, f"--decode={coding}", stdin=theirs, status=1), b"")

    def test_curl_sends_and_takes_bodies(self):
        url, head = f"http://{self.start_ours(PEER)}/", self.folder / "head"
        for coding, program in PROGRAMS.items():
            for data in (DATA, b""):
                with self.subTest(coding=coding, size=len(data)):
                    # Left to itself, curl accepts every coding, and gets br.
                    flags = ["-H", "Accept-Encoding: zstd"] if coding == "zstd" else []
                    flags += ["--compressed", "-H", f"Content-Encoding: {coding}", "-D", str(head)]
                    body = self.output_of(program, "-c", stdin=data)
                    self.assertTrue(self.curl(*flags, "--data-binary", "@-", url, stdin=body) == data)
                    self.assertIn(f"content-encoding: {coding}\n", head.read_text())


class JavaNettyTest(InteropTest):
    def test_blocks_go_both_ways(self):
        for name in ("Lz4", "Snappy"):
            (self.folder / f"{name}.ours").write_bytes(self.output_of(PEER, f"--encode={name.lower()}", stdin=DATA))
        # Debian's 4.1.48 lacks LZ4.
        for release, names in (("4.1.48", ["Snappy"]), ("4.2.7", ["Lz4", "Snappy"])):
            jars = self.output_of(HERE.parents[1] / "tools/netty_jars", release).decode().strip()
            jars += ":/usr/share/java/lz4-java.jar"
            self.output_of("java", "-cp", jars, HERE / "NettyCompression.java", self.folder, *names)
            for name in names:
                with self.subTest(release=release, name=name):
                    self.assertTrue((self.folder / f"{name}.plain").read_bytes() == DATA)
                    theirs = (self.folder / f"{name}.java").read_bytes()
                    self.assertTrue(self.output_of(PEER, f"--decode={name.lower()}", stdin=theirs) == DATA)
