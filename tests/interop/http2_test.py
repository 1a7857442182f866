"""HTTP/2: curl, nghttp and h2load against our server, our client against nghttpd and nginx, and Java Netty."""

import random
from pathlib import Path

from peers import example, peer
from tls_peers import TlsInteropTest

HELLO = b"Hello, World!"
BODY = random.Random(1).randbytes(3_000_000)


class Http2Test(TlsInteropTest):
    def setUp(self):
        super().setUp()
        self.body = self.folder / "body"
        self.body.write_bytes(BODY)

    def assert_fetches(self, client, url):
        self.assertTrue(self.output_of(example(client), f"--url={url}", f"--trust={self.cert}") == BODY)


class ServerTest(Http2Test):
    def urls(self):
        return ["http://" + self.start_example("http2"), "https://" + self.start_example("http2", *self.identity)]

    def test_curl_gets_the_version_that_it_asks_for(self):
        plain, secure = self.urls()
        for url, flag, version in [
            (plain, "--http2-prior-knowledge", b"2"),
            (plain, "--http1.1", b"1.1"),
            (secure, "--http2", b"2"),
            (secure, "--http1.1", b"1.1"),
            (secure, "--no-alpn", b"1.1"),
        ]:
            with self.subTest(url=url, flag=flag):
                flags = [flag, "--cacert", self.cert, "--write-out", "%{http_version}"]
                self.assertEqual(self.curl(*flags, url + "/plaintext"), HELLO + version)
                self.assertIn(b"content-length: 13", self.curl(*flags, "--head", url + "/plaintext"))
                self.assertTrue(self.curl(*flags, "--data-binary", "@-", url + "/echo", stdin=BODY) == BODY + version)

    def test_curl_upgrades(self):
        url = "http://" + self.start_example("http2")
        flags = ["--http2", "--write-out", "%{http_version}"]
        self.assertEqual(self.curl(*flags, url + "/plaintext", url + "/plaintext"), (HELLO + b"2") * 2)
        self.assertIn(b"HTTP/2 200 \r\ncontent-type: text/plain\r\ncontent-length: 13",
                      self.curl(*flags, "--head", url + "/plaintext"))
        for size, version in (60_000, b"2"), (len(BODY), b"1.1"):
            echo = self.curl(*flags, "--data-binary", "@-", url + "/echo", stdin=BODY[:size])
            self.assertTrue(echo == BODY[:size] + version)

    def test_nghttp_upgrades(self):
        url = "http://" + self.start_example("http2")
        self.assertEqual(self.output_of("nghttp", "--upgrade", "--multiply=3", url + "/plaintext"), HELLO * 3)
        self.assertTrue(self.output_of("nghttp", "--upgrade", f"--data={self.body}", url + "/echo") == BODY)

    def test_nghttp(self):
        for url in self.urls():
            with self.subTest(url):
                self.assertEqual(self.output_of("nghttp", "--multiply=3", "--padding=9", url + "/plaintext"), HELLO * 3)
                flags = ["--window-bits=10", "--expect-continue", "--no-content-length", f"--data={self.body}"]
                self.assertTrue(self.output_of("nghttp", *flags, url + "/echo") == BODY)
                self.assertIn(b":status: 431", self.output_of("nghttp", "--verbose", "--continuation", url))

    def test_h2load(self):
        self.body.write_bytes(BODY[:100_000])
        for url in self.urls():
            with self.subTest(url):
                report = self.output_of("h2load", "-n2000", "-c4", "-m100", url + "/plaintext")
                self.assertIn(b"2000 succeeded, 0 failed", report)
                report = self.output_of("h2load", "-n100", "-c2", "-m20", f"--data={self.body}", url + "/echo")
                self.assertIn(b"100 succeeded, 0 failed", report)
                self.assertIn(b"(10000000) data", report)


class ClientTest(Http2Test):
    def test_nghttpd(self):
        # Only --verbose says when it listens, so the rest of its output goes where it cannot fill a pipe.
        start = 'exec nghttpd --verbose --address=127.0.0.1 --padding=9 --trailer="sum: 1" "$@"'
        start += " > >(head -1; cat >/dev/null)"
        for scheme, arguments in ("http", ["--no-tls", "0"]), ("https", ["0", self.key, self.cert]):
            with self.subTest(scheme):
                address = self.start_peer("bash", "-c", start, "nghttpd", *arguments, ready="listen")
                self.assert_fetches("http2/client", f"{scheme}://{address}/body")

    def test_nginx(self):
        tls = f"ssl_certificate {self.cert}; ssl_certificate_key {self.key};"
        self.assert_fetches("http2/client", f"http://{self.start_nginx('gzip on; gzip_types *;', 'http2')}/body")
        self.assert_fetches("http2/client", f"https://{self.start_nginx(tls, 'ssl http2')}/body")


class JavaNettyTest(Http2Test):
    """Both versions of HTTP, with and without TLS."""

    JARS = ":".join(str(jar) for jar in sorted(Path("/usr/share/java").glob("netty-*.jar")))
    PEER = ["java", "-cp", JARS, Path(__file__).with_name("NettyHttpPeer.java")]
    UPGRADER = ["java", "-cp", JARS, Path(__file__).with_name("NettyH2cPeer.java")]

    def test_its_client(self):
        for version, name in ("h1", "http"), ("h2", "http2"):
            for flags, trust in ([], []), (self.identity, [self.cert]):
                with self.subTest(version=version, secure=bool(trust)):
                    port = self.start_example(name, *flags).split(":")[1]
                    self.assertTrue(self.output_of(*self.PEER, "client", version, port, *trust, stdin=BODY) == BODY)

    def test_its_client_upgrades(self):
        port = self.start_example("http2").split(":")[1]
        self.assertTrue(self.output_of(*self.UPGRADER, "client", port, stdin=BODY) == HELLO + BODY)

    def test_its_server_is_upgraded(self):
        address = self.start_peer(*self.UPGRADER, "server", ready="listening")
        self.assertTrue(self.output_of(peer("h2c_peer"), address.split(":")[1], stdin=BODY) == b"GET /first" + BODY)

    def test_its_server(self):
        for version, name in ("h1", "http"), ("h2", "http2"):
            for scheme, identity in ("http", []), ("https", [self.cert, self.key]):
                with self.subTest(version=version, scheme=scheme):
                    address = self.start_peer(*self.PEER, "server", version, *identity, ready="listening", stdin=BODY)
                    self.assert_fetches(f"{name}/client", f"{scheme}://{address}/")
