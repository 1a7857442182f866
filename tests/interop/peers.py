"""Starts our examples and their peers on loopback, and stops them when the test ends."""

import os
import socket
import subprocess
import tempfile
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


class InteropTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output_of(self, *command: str | Path, stdin: bytes = b"", status: int = 0) -> bytes:
        result = subprocess.run(command, input=stdin, capture_output=True, timeout=PATIENCE_SECONDS)
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        return result.stdout

    def curl(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Ignores the user's settings and proxies."""
        return self.output_of("curl", "--disable", "--noproxy", "*", "--no-progress-meter", *arguments, stdin=stdin)

    def start_example(self, name: str, *flags: str) -> str:
        """Starts an example's server, and gives its HOST:PORT."""
        server = subprocess.Popen([example(f"{name}/server"), "--port=0", *flags], stdout=subprocess.PIPE)
        self.addCleanup(self._stop, server)
        assert server.stdout is not None
        line = server.stdout.readline().decode()
        self.assertRegex(line, "^listening on ")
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

    def _stop(self, server: "subprocess.Popen[bytes]") -> None:
        """A sanitizer reports through the exit status."""
        server.terminate()
        try:
            server.communicate(timeout=PATIENCE_SECONDS)
        finally:
            server.kill()
        self.assertEqual(server.returncode, 0)
