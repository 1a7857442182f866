"""One conversation with each released server. The clients are the released ones too."""

import contextlib
import os
import select
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["NETTY_BIN"])
TIMEOUT = 20


@contextlib.contextmanager
def running(program, *flags):
    """Gives the process and its port."""
    with subprocess.Popen([BIN / program, *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline() if select.select([process.stdout], [], [], TIMEOUT)[0] else ""
            if not line.startswith("listening on "):
                raise AssertionError(f"{program} did not start: {line!r}")
            yield process, int(line.rpartition(":")[2])
        finally:
            process.kill()


def connect(port):
    return socket.create_connection(("127.0.0.1", port), TIMEOUT)


def ask(port, request, size):
    with connect(port) as peer, peer.makefile("rb") as answer:
        peer.sendall(request)
        return answer.read(size)


class DocsTest(unittest.TestCase):
    def test_readme(self):
        with running("docs/readme_server") as (_, port):
            self.assertEqual(ask(port, b"hello", 5), b"hello")

    def test_tutorial(self):
        with running("docs/tutorial_server") as (_, port):
            self.assertEqual(ask(port, b"2\n40\n", 5), b"2\n42\n")


class NioTest(unittest.TestCase):
    transport = "nio"

    @contextlib.contextmanager
    def serving(self, example, *flags):
        """Gives the port. The server must exit with 0 on SIGTERM."""
        flags = ("--port=0", "--threads=2", f"--transport={self.transport}", *flags)
        with running(f"examples/{example}/server", *flags) as (process, port):
            yield port
            process.terminate()
            self.assertEqual(process.wait(TIMEOUT), 0)

    def expect_answer(self, example, request, answer, *flags):
        with self.serving(example, *flags) as port:
            self.assertEqual(ask(port, request, len(answer)), answer)

    def expect_client_prints(self, example, flag, text, printed):
        with self.serving(example) as port:
            command = [BIN / f"examples/{example}/client", flag.format(port), f"--transport={self.transport}"]
            self.assertEqual(subprocess.check_output(command, input=text, text=True, timeout=TIMEOUT), printed)

    def test_echo(self):
        text = "hello\n" * 200_000
        self.expect_client_prints("echo", "--port={}", text, text)

    def test_coroutine(self):
        self.expect_client_prints("coroutine", "--port={}", "one\ntwo\n", "ONE\nTWO\n")

    def test_rpc(self):
        self.expect_client_prints("rpc", "--port={}", "hello\n", "HELLO\n")

    def test_http(self):
        self.expect_client_prints("http", "--url=http://127.0.0.1:{}/plaintext", "", "Hello, World!")

    def test_http2(self):
        self.expect_client_prints("http2", "--url=http://127.0.0.1:{}/plaintext", "", "Hello, World!")

    def test_websocket(self):
        self.expect_client_prints("websocket", "--url=ws://127.0.0.1:{}/echo", "hello\n", "hello\n")

    def test_frames(self):
        self.expect_answer("frames", b"\0\0\0\2hi", b"\0\0\0\2hi")

    def test_redis(self):
        self.expect_answer("redis", b"SET a 41\r\nINCR a\r\n", b"+OK\r\n:42\r\n")

    def test_port_unification(self):
        self.expect_answer("port_unification", b"GET /plaintext HTTP/1.1\r\nHost: a\r\n\r\n", b"HTTP/1.1 200 OK\r\n")

    def test_proxy(self):
        with self.serving("echo") as target:
            self.expect_answer("proxy", b"hello", b"hello", f"--target=127.0.0.1:{target}")

    def test_file_server(self):
        with tempfile.TemporaryDirectory() as root:
            Path(root, "a.txt").write_text("hello")
            self.expect_answer("file_server", b"a.txt\n", b"OK 5\nhello", f"--root={root}")

    def test_chat(self):
        with self.serving("chat") as port, connect(port) as first, first.makefile() as lines:
            self.assertEqual(lines.readline(), "Welcome, user1.\n")
            with connect(port) as second, second.makefile() as greeting:
                self.assertEqual(greeting.readline(), "Welcome, user2.\n")
                second.sendall(b"hello\n")
                self.assertEqual([lines.readline(), lines.readline()], ["* user2 joined\n", "[user2] hello\n"])

    def test_udp(self):
        if self.transport == "io_uring":
            self.skipTest("io_uring speaks TCP only")
        with self.serving("udp") as port, socket.socket(type=socket.SOCK_DGRAM) as peer:
            peer.settimeout(TIMEOUT)
            peer.sendto(b"hello", ("127.0.0.1", port))
            self.assertEqual(peer.recv(100), b"hello")

    def test_no_server_is_left_out(self):
        servers = {path.parent.name for path in BIN.glob("examples/*/server")}
        self.assertEqual({name for name in servers if not hasattr(self, f"test_{name}")}, set())


class EpollTest(NioTest):
    transport = "epoll"


class IoUringTest(NioTest):
    transport = "io_uring"

    @classmethod
    def setUpClass(cls):
        # The group is made before the address is looked at, and no such port exists.
        probe = [BIN / "examples/echo/server", "--transport=io_uring", "--port=-1"]
        errors = subprocess.run(probe, capture_output=True, text=True, timeout=TIMEOUT).stderr
        if "io_uring is not available" in errors:
            raise unittest.SkipTest(errors)
