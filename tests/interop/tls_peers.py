"""What the tests of TLS and HTTP/2 add to InteropTest: certificates, and servers that announce a port."""

import subprocess
from pathlib import Path

from peers import InteropTest


class TlsInteropTest(InteropTest):
    def setUp(self) -> None:
        super().setUp()
        self.cert, self.key = self.new_certificate("server")
        self.identity = [f"--cert={self.cert}", f"--key={self.key}"]

    def new_certificate(self, name: str, host: str = "IP:127.0.0.1") -> tuple[str, str]:
        """The paths of a self-signed certificate, and of its key."""
        cert, key = str(self.folder / f"{name}.pem"), str(self.folder / f"{name}.key")
        self.output_of(
            *f"openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN={name}".split(),
            *("-addext", f"subjectAltName={host}", "-out", cert, "-keyout", key),
        )
        return cert, key

    def start_peer(self, *command: str | Path, ready: str, stdin: bytes = b"") -> str:
        """Starts a server in self.folder that picks its own port and prints `ready`, and gives its HOST:PORT."""
        (self.folder / "stdin").write_bytes(stdin)
        with (self.folder / "stdin").open("rb") as source:
            server = self.enterContext(subprocess.Popen(command, cwd=self.folder, stdin=source, stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        assert server.stdout is not None
        self.assertTrue(any(ready.encode() in line for line in server.stdout), f"{command[0]} did not start")
        # Not every server says which port it got.
        sockets = self.output_of("ss", "--no-header", "--listening", "--tcp", "--numeric", "--processes").decode()
        address = next(line.split()[3] for line in sockets.splitlines() if f"pid={server.pid}," in line)
        return "127.0.0.1:" + address.rpartition(":")[2]
