"""HTTP/3: Chromium, Java Netty and aioquic against our server, and our client against Caddy and Java Netty.

The clients in this folder take a port, a certificate to trust, and one of these modes:
  hello  Makes 250 GETs of /plaintext, which is more than the server lets it open at once, and prints their bodies.
  echo   Posts standard input to /echo with the trailer "sum: 1", and prints the answer's body and that trailer.
  drain  The same, but once the answer has begun it says "under way" on standard error, and waits for a GOAWAY.
"""

import base64
import hashlib
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

from browser import BrowserTest
from peers import PATIENCE_SECONDS, free_port
from tls_peers import TlsInteropTest

HERE = Path(__file__).resolve().parent
OURS = Path(os.environ["NETTY_QUIC_BIN"])
CONDA = Path.home() / ".cache/netty_cpp/conda/http3-peers/bin"
AIOQUIC = [CONDA / "python", "-I", HERE / "aioquic_peer.py"]

HELLO = b"Hello, World!"
BODY = random.Random(1).randbytes(3_000_000)
ECHO = BODY + b"sum: 1"


def setUpModule():
    global JAVA, classes
    classes = tempfile.TemporaryDirectory()
    jars = subprocess.check_output([HERE / "../../tools/netty_jars", "4.2.7"], text=True).strip()
    subprocess.run(["javac", "-cp", jars, "-d", classes.name, HERE / "NettyHttp3Peer.java"], check=True)
    JAVA = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{jars}:{classes.name}", "NettyHttp3Peer"]


def tearDownModule():
    classes.cleanup()


class Http3Test(TlsInteropTest):
    def call(self, client, address, mode):
        return self.output_of(*client, address.split(":")[1], self.cert, mode, stdin=BODY)

    def assert_fails(self, command, reason):
        result = subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE_SECONDS)
        self.assertEqual((result.returncode, result.stdout), (1, b""), result.stderr)
        self.assertRegex(result.stderr.decode(), reason)

    def assert_survives_sigterm(self, client, address):
        (self.folder / "body").write_bytes(BODY)
        with (self.folder / "body").open("rb") as body, (self.folder / "echo").open("wb") as echo:
            command = ["timeout", str(PATIENCE_SECONDS), *client, address.split(":")[1], self.cert, "drain"]
            with subprocess.Popen(command, stdin=body, stdout=echo, stderr=subprocess.PIPE) as caller:
                self.assertIn(b"under way\n", caller.stderr)
                self.servers[address].terminate()
                complaints = caller.stderr.read()
        self.assertEqual(caller.returncode, 0, complaints)
        self.assertTrue((self.folder / "echo").read_bytes() == ECHO)
        self.assertEqual(self.servers[address].wait(PATIENCE_SECONDS), 0)


class EpollServerTest(Http3Test, BrowserTest):
    TRANSPORT = "epoll"

    def start_server(self, *flags):
        return self.start_ours(OURS / "server", *self.identity, f"--transport={self.TRANSPORT}", "--threads=2", *flags)

    def start_browser_for(self, address, cert):
        key = self.output_of("openssl", "x509", "-in", cert, "-pubkey", "-noout")
        digest = hashlib.sha256(base64.b64decode(b"".join(key.splitlines()[1:-1]))).digest()
        trust = f"--ignore-certificate-errors-spki-list={base64.b64encode(digest).decode()}"
        return self.start_browser(f"--origin-to-force-quic-on={address}", trust)

    def test_chromium(self):
        address = self.start_server()
        browser = self.start_browser_for(address, self.cert)
        browser.set_script_timeout(PATIENCE_SECONDS)
        browser.get(f"https://{address}/plaintext")
        self.assertEqual(browser.execute_script("return document.body.innerText"), HELLO.decode())
        script = """
            const fetchText = async (...request) => (await fetch(...request)).text();
            const body = Array.from({length: 500000}, (_, i) => i).join();
            return (async () => [
              await Promise.all(Array.from({length: 150}, (_, i) => fetchText("/plaintext?" + i))),
              await fetchText("/echo", {method: "POST", body}) === body,
              [...new Set(performance.getEntries().map(entry => entry.nextHopProtocol).filter(p => p !== undefined))],
            ])();"""
        self.assertEqual(browser.execute_script(script), [[HELLO.decode()] * 150, True, ["h3"]])

    def test_java_netty(self):
        address = self.start_server()
        self.assertEqual(self.call([*JAVA, "client"], address, "hello"), HELLO * 250)
        self.assertTrue(self.call([*JAVA, "client"], address, "echo") == ECHO)

    def test_java_netty_gets_goaway_and_its_whole_answer_at_sigterm(self):
        self.assert_survives_sigterm([*JAVA, "client"], self.start_server("--drain_seconds=600"))

    def test_aioquic(self):
        address = self.start_server()
        self.assertEqual(self.call(AIOQUIC, address, "hello"), HELLO * 250)
        self.assertTrue(self.call(AIOQUIC, address, "echo") == ECHO)


class IoUringServerTest(EpollServerTest):
    TRANSPORT = "io_uring"


class NioServerTest(EpollServerTest):
    """What does not depend on the transport runs here alone."""

    TRANSPORT = "nio"
    # NIO is the same reactor as epoll.
    test_chromium = test_java_netty = test_java_netty_gets_goaway_and_its_whole_answer_at_sigterm = None

    def test_it_serves_on_after_clients_refuse_its_certificate(self):
        address = self.start_server()
        port, (other, _) = address.split(":")[1], self.new_certificate("other")
        self.assert_fails([*JAVA, "client", port, other, "hello"], "SSLHandshakeException|CERTIFICATE_VERIFY_FAILED")
        self.assert_fails([*AIOQUIC, port, other, "hello"], "self-signed certificate")
        browser = self.start_browser_for(address, other)
        browser.get(f"https://{address}/plaintext")
        self.assertIn("ERR_QUIC_", browser.execute_script("return document.body.innerText"))
        self.assertEqual(self.call(AIOQUIC, address, "hello"), HELLO * 250)

    def test_curl_is_told_of_http3_over_tcp(self):
        address = self.start_server()
        for flag, version in ("--http1.1", "1.1"), ("--http2", "2"):
            flags = [flag, "--cacert", self.cert, "--write-out", " %{http_version} %header{alt-svc}"]
            answer = self.curl(*flags, f"https://{address}/plaintext").decode()
            self.assertEqual(answer, f'{HELLO.decode()} {version} h3=":{address.split(":")[1]}"')


class ClientTest(Http3Test):
    def start_caddy(self):
        """It serves self.folder, and passes /echo to the http example."""
        port = free_port()
        echo = {"handler": "reverse_proxy", "upstreams": [{"dial": self.start_example("http")}], "flush_interval": -1}
        # Its proxy drops the trailers of a request, so it adds the answer's itself.
        trailer = {"handler": "headers", "response": {"set": {"Trailer:sum": ["1"]}}}
        files = [{"handler": "encode", "encodings": {"gzip": {}}}, {"handler": "file_server", "root": str(self.folder)}]
        server = {
            "listen": [f"127.0.0.1:{port}"],
            "protocols": ["h1", "h3"],
            "automatic_https": {"disable": True},
            "tls_connection_policies": [{}],
            "routes": [{"match": [{"path": ["/echo"]}], "handle": [trailer, echo]}, {"handle": files}],
        }
        tls = {"certificates": {"load_files": [{"certificate": self.cert, "key": self.key}]}}
        config = {
            "admin": {"disabled": True, "config": {"persist": False}},
            "apps": {"http": {"servers": {"test": server}}, "tls": {**tls, "disable_ocsp_stapling": True}},
        }
        (self.folder / "caddy.json").write_text(json.dumps(config))
        homes = [f"XDG_{kind}_HOME={self.folder / 'caddy'}" for kind in ("CONFIG", "DATA")]
        return self.start_daemon(port, "env", *homes, CONDA / "caddy", "run", "--config", self.folder / "caddy.json")

    def start_java(self):
        (self.folder / "body").write_bytes(BODY)
        with (self.folder / "body").open("rb") as body:
            command = [*JAVA, "server", self.cert, self.key]
            server = self.enterContext(subprocess.Popen(command, stdin=body, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.kill)
        return server.stdout.readline().split()[-1]

    def assert_fetches(self, url, expected):
        for transport in "epoll", "io_uring":
            with self.subTest(url=url, transport=transport):
                flags = [f"--url={url}", f"--trust={self.cert}", f"--transport={transport}"]
                self.assertTrue(self.output_of(OURS / "client", *flags) == expected)

    def assert_refuses_a_stranger(self, address):
        other, _ = self.new_certificate("other")
        self.assert_fails([OURS / "client", f"--url=https://{address}/body", f"--trust={other}"], "self-signed")

    def test_caddy(self):
        address = self.start_caddy()
        for name, content in {"hello": HELLO, "body": BODY, "compressed.txt": HELLO * 100_000}.items():
            (self.folder / name).write_bytes(content)
            self.assert_fetches(f"https://{address}/{name}", content)
        self.assert_fails([OURS / "client", f"--url=https://{address}/absent", f"--trust={self.cert}"], "404")
        self.assertTrue(self.call([OURS / "http3_peer"], address, "echo") == ECHO)
        self.assert_refuses_a_stranger(address)

    def test_a_trusted_certificate_for_another_host_is_refused(self):
        self.cert, self.key = self.new_certificate("elsewhere", "DNS:elsewhere.test")
        self.assert_fails([OURS / "client", f"--url=https://{self.start_java()}/", f"--trust={self.cert}"], "mismatch")

    def test_caddy_sends_goaway_and_the_whole_answer_at_sigterm(self):
        self.assert_survives_sigterm([OURS / "http3_peer"], self.start_caddy())

    def test_java_netty(self):
        address = self.start_java()
        self.assert_fetches(f"https://{address}/body", BODY)
        self.assertTrue(self.call([OURS / "http3_peer"], address, "echo") == ECHO)
        self.assert_refuses_a_stranger(address)
