"""The loads that speak HTTP/2. Each fails the run if an answer is wrong."""

import random
import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import ClassVar

from .loads import Outcome, Turn
from .process import PATIENCE_SECONDS, BenchmarkError, Server, spawn
from .scripts import BODY
from .settings import Settings

# 1 KiB, after gRPC's flag and length.
_GRPC_MESSAGE = b"\0" + (1024).to_bytes(4, "big") + random.Random(1).randbytes(512).hex().encode()
_GRPC_HEADERS = ["--header=content-type: application/grpc", "--header=te: trailers"]


@dataclass(frozen=True)
class H2load:
    """A turn is a number of requests, so that none is cut off uncounted, and so many that connecting is little."""

    connections: int
    streams: int
    requests_for_a_second: int = 500_000
    tls: bool = False
    grpc: bool = False
    targets: ClassVar[tuple[str, ...]] = ()

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[Turn]:
        path = "echo.Echo/Echo" if self.grpc else "plaintext"
        request = [f"{'https' if self.tls else 'http'}://127.0.0.1:{server.port}/{path}"]
        if self.grpc:
            (message := settings.tools.scratch / "message").write_bytes(_GRPC_MESSAGE)
            request += [*_GRPC_HEADERS, f"--data={message}"]
            self._check_call(server, request)
        if self.tls:  # The second group is for nghttpd, which has no other.
            request += ["--tls13-ciphers=TLS_AES_128_GCM_SHA256", "--groups=X25519:P-256"]
        yield lambda seconds: self._take_turn(server, request, settings, seconds)

    @staticmethod
    def _check_call(server: Server, request: list[str]) -> None:
        """h2load looks at neither a body's bytes nor the trailers."""
        command = ["nghttp", "--verbose", f"--timeout={PATIENCE_SECONDS}", *request]
        log = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        if b"grpc-status: 0\n" not in log.partition(_GRPC_MESSAGE)[2]:
            raise BenchmarkError(f"{server.child.name} did not answer with the message and then a status:\n{log!r}")

    def _take_turn(self, server: Server, request: list[str], settings: Settings, seconds: float) -> Outcome:
        count = max(round(seconds * self.requests_for_a_second), self.connections)
        options = [f"--requests={count}", f"--clients={self.connections}", f"--max-concurrent-streams={self.streams}"]
        with spawn("h2load", ["h2load", *options, *request], settings.load_cpu) as run:
            report = run.read_rest(seconds)
        rate = re.search(r"^finished in \S+ ([\d.]+) req/s", report, re.MULTILINE)
        size = count * len(_GRPC_MESSAGE if self.grpc else BODY)
        proofs = [f" {count} succeeded, 0 failed", f"status codes: {count} 2xx", f"({size}) data", "protocol: h2"]
        if not rate or not all(proof in report for proof in proofs):
            raise BenchmarkError(f"h2load got errors or wrong responses from {server.child.name}:\n{report}")
        return Outcome(count, count / float(rate[1]))


_DATA, _HEADERS, _SETTINGS = 0, 1, 4
_END_STREAM = _ACK = 1
_END_HEADERS = 4


def _frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return len(payload).to_bytes(3, "big") + bytes([kind, flags]) + stream.to_bytes(4, "big") + payload


@dataclass(frozen=True)
class Http2Visitors:
    """Connections without TLS that each make one GET, and stay open."""

    connections: int
    targets: ClassVar[tuple[str, ...]] = ()

    @contextmanager
    def connect(self, server: Server, settings: Settings) -> Iterator[None]:
        with ExitStack() as sockets:
            for _ in range(self.connections):
                visitor = sockets.enter_context(socket.create_connection(("127.0.0.1", server.port), PATIENCE_SECONDS))
                visitor.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                if (body := self._get(visitor)) != BODY:
                    raise BenchmarkError(f"{server.child.name} answered {body!r}, not {BODY!r}")
            yield

    @staticmethod
    def _get(visitor: socket.socket) -> bytes:
        # In HPACK: GET, http, and then the path and the authority as literals.
        fields = b"\x82\x86\x04\x0a/plaintext\x41\x09127.0.0.1"
        request = _frame(_HEADERS, _END_STREAM | _END_HEADERS, 1, fields)
        visitor.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + _frame(_SETTINGS, 0, 0) + request)
        body = b""
        with visitor.makefile("rb") as stream:
            while len(head := stream.read(9)) == 9:
                kind, flags, payload = head[3], head[4], stream.read(int.from_bytes(head[:3], "big"))
                if kind == _SETTINGS and not flags & _ACK:
                    visitor.sendall(_frame(_SETTINGS, _ACK, 0))
                if kind == _DATA:
                    body += payload
                if kind in (_DATA, _HEADERS) and flags & _END_STREAM:
                    break
        return body
