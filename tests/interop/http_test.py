"""HTTP/1.1: curl and nginx against our server, and our client against nginx."""

import random

from peers import InteropTest, example

HELLO = b"Hello, World!"
BODY = random.Random(1).randbytes(3_000_000)


class ServerTest(InteropTest):
    def setUp(self) -> None:
        super().setUp()
        self.url = "http://" + self.start_example("http")

    def test_curl_reuses_one_connection(self) -> None:
        url = self.url + "/plaintext"
        self.assertEqual(self.curl("--write-out", "%{num_connects}", url, url), HELLO + b"1" + HELLO + b"0")

    def test_head_leaves_nothing_behind(self) -> None:
        url = self.url + "/plaintext"
        head = b"HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: 13\r\n\r\n"
        self.assertEqual(self.curl("--head", "--write-out", "%{num_connects}", url, url), head + b"1" + head + b"0")

    def test_older_and_newer_clients(self) -> None:
        for version in "--http1.0", "--http2":
            with self.subTest(version):
                self.assertEqual(self.curl(version, self.url + "/plaintext"), HELLO)

    def test_echo(self) -> None:
        for header in "Expect:", "Expect: 100-continue", "Transfer-Encoding: chunked":
            with self.subTest(header):
                # So long a wait for the 100 would fail the test.
                flags = ["--expect100-timeout", "600", "--header", header, "--data-binary", "@-"]
                self.assertTrue(self.curl(*flags, self.url + "/echo", stdin=BODY) == BODY)

    def test_errors(self) -> None:
        for status, path, flags in [
            (b"404", "/other", []),
            (b"405", "/echo", []),
            (b"400", "/plaintext", ["--header", "Bad Name: 1"]),
            (b"431", "/plaintext", ["--header", "Long: " + "x" * 9000]),
        ]:
            with self.subTest(status=status, path=path):
                self.assertEqual(self.curl("--write-out", "%{http_code}", *flags, self.url + path)[-3:], status)

    def test_promtool_accepts_the_metrics(self) -> None:
        self.curl(self.url + "/plaintext")
        page = self.curl("--fail", self.url + "/metrics")
        self.assertRegex(page, rb"netty_loop_written_bytes_total{.*} [1-9]")
        self.output_of("promtool", "check", "metrics", stdin=page)

    def test_behind_nginx(self) -> None:
        for version in "1.0", "1.1":
            with self.subTest(version):
                proxy = self.start_nginx(f"location / {{ proxy_pass {self.url}; proxy_http_version {version}; }}")
                self.assertEqual(self.curl("--data", "hi", f"http://{proxy}/echo"), b"hi")


class ClientTest(InteropTest):
    def test_each_way_to_frame_a_body(self) -> None:
        text = BODY.hex().encode()
        (self.folder / "page.html").write_bytes(text)
        for directives, header, absent in [
            ("", b"Content-Length", b"gzip"),
            ("ssi on;", b"chunked", b"gzip"),
            ("gzip on;", b"gzip", b"Content-Length"),
            ("gzip on; chunked_transfer_encoding off;", b"gzip", b"chunked"),
        ]:
            with self.subTest(directives):
                url = f"http://{self.start_nginx(directives)}/page.html"
                head = self.curl("--compressed", "--dump-header", "-", "--output", "/dev/null", url)
                self.assertIn(header, head)
                self.assertNotIn(absent, head)
                self.assertTrue(self.output_of(example("http/client"), f"--url={url}") == text)

    def test_an_error_status(self) -> None:
        body = self.output_of(example("http/client"), f"--url=http://{self.start_nginx()}/missing", status=1)
        self.assertIn(b"404 Not Found", body)
