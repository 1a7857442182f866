"""Starts our examples and their peers on loopback, and stops them when the test ends."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PATIENCE_SECONDS = 60

_NGINX_CONFIG = """
daemon off;
user root;  # Ignored for other users. Root's workers would otherwise be unable to read its files.
pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path temp;
  proxy_temp_path temp;
  fastcgi_temp_path temp;
  uwsgi_temp_path temp;
  scgi_temp_path temp;
  server {{
    listen 127.0.0.1:{port} {options};
    root {root};
    {directives}
  }}
}}
"""


def example(name: str) -> Path:
    """The program for a name such as "http/client"."""
    return Path(os.environ["NETTY_BIN"]) / "examples" / name


def peer(name: str) -> Path:
    """One of the programs of this folder."""
    return Path(os.environ["NETTY_BIN"]) / "tests/interop" / name


def free_port() -> int:
    """For a server that can neither pick a port nor inherit a socket."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class InteropTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.servers: dict[str, subprocess.Popen[bytes]] = {}  # By HOST:PORT, for a test that sends one a signal.

    def output_of(self, *command: str | Path, stdin: bytes = b"", status: int = 0) -> bytes:
        result = subprocess.run(command, input=stdin, capture_output=True, timeout=PATIENCE_SECONDS)
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        return result.stdout

    def curl(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Ignores the user's settings and proxies."""
        return self.output_of("curl", "--disable", "--noproxy", "*", "--no-progress-meter", *arguments, stdin=stdin)

    def start_example(self, name: str, *flags: str) -> str:
        """Starts an example's server, and gives its HOST:PORT."""
        return self.start_ours(example(f"{name}/server"), *flags)

    def start_ours(self, program: Path, *flags: str, environment: dict[str, str] | None = None) -> str:
        """Starts a server that takes the examples' flags, and gives its HOST:PORT."""
        command: list[str | Path] = [program, "--port=0", *flags]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, **(environment or {})})
        self.addCleanup(self._stop, server)
        assert server.stdout is not None
        line = server.stdout.readline().decode()
        self.assertRegex(line, "^listening on ")
        self.servers[line.split()[-1]] = server
        return line.split()[-1]

    def start_nginx(self, directives: str = "", listen_options: str = "") -> str:
        """Serves self.folder, and gives the HOST:PORT."""
        prefix = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # nginx inherits the sockets that $NGINX lists, so the port is ours and already takes connections.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setblocking(False)
            port = listener.getsockname()[1]
            (prefix / "nginx.conf").write_text(
                _NGINX_CONFIG.format(port=port, options=listen_options, root=self.folder, directives=directives)
            )
            server = subprocess.Popen(
                ["nginx", "-p", prefix, "-c", "nginx.conf", "-e", "error.log"],
                env={**os.environ, "NGINX": f"{listener.fileno()};"},
                pass_fds=[listener.fileno()],
            )
        self.addCleanup(self._stop, server)
        return f"127.0.0.1:{port}"

    def start_daemon(self, port: int, *command: str | Path) -> str:
        """Starts somebody else's server, waits until it takes connections on the port, and gives the HOST:PORT."""
        log = self.folder / f"daemon-{port}.log"
        with log.open("wb") as output:
            server = subprocess.Popen(command, stdout=output, stderr=output)
        self.addCleanup(server.wait, PATIENCE_SECONDS)
        self.addCleanup(server.terminate)
        self.servers[f"127.0.0.1:{port}"] = server
        deadline = time.monotonic() + PATIENCE_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                return f"127.0.0.1:{port}"
            time.sleep(0.02)
        self.fail(f"{command[0]} did not start: {log.read_text()}")

    def start_dnsmasq(self, *records: str) -> str:
        """It knows only the records, which are under `test`, and has no server to ask."""
        port = free_port()
        flags = ["--keep-in-foreground", "--conf-file=/dev/null", "--pid-file=", "--no-resolv", "--no-hosts"]
        flags += ["--bind-interfaces", "--listen-address=127.0.0.1", f"--port={port}", "--log-facility=-"]
        return self.start_daemon(port, "dnsmasq", *flags, "--local=/test/", "--local-ttl=60", *records)

    def _stop(self, server: "subprocess.Popen[bytes]") -> None:
        """A sanitizer reports through the exit status."""
        server.terminate()
        try:
            server.communicate(timeout=PATIENCE_SECONDS)
        finally:
            server.kill()
        self.assertEqual(server.returncode, 0)
