"""The workloads."""

from dataclasses import dataclass

from . import scripts
from .http2_loads import H2load, Http2Visitors
from .loads import Http3Load, OwnLoad, Scripted, Wrk
from .measure import Crowds, Idle, Method, Micro, Race, Starts
from .packaged import PACKAGED_SERVERS
from .results import P99
from .servers import OVER_TLS, SERVERS, JavaServer, NativeServer
from .tls import QUIC_TLS, TlsLibrary

_OURS = ("cpp-epoll", "cpp-io_uring")
_JAVA = ("java-epoll", "java-epoll+pooled", "java-io_uring")
_PEERS = (*_OURS, *_JAVA, *PACKAGED_SERVERS)
_WITH_FLOORS = (*_PEERS, "bare-epoll", "bare-io_uring", "asio")


@dataclass(frozen=True)
class Workload:
    description: str
    protocol: str  # Empty if it has no server.
    measure: Method
    usual: tuple[str, ...] = _PEERS  # Its servers, if they speak its protocol, unless --servers names others.

    @property
    def build_flags(self) -> tuple[str, ...]:
        """Those of its load. A workload that needs any runs only on request."""
        return QUIC_TLS.build_flags if self.protocol == "http3" else ()

    def usual_servers(self, usable: list[str], libraries: list[TlsLibrary], all_java: bool) -> list[str]:
        """Over TLS, a server that is built here runs once on each of the libraries."""
        suffixes = [library.suffix for library in libraries] if self.protocol in OVER_TLS else [""]
        usual: set[str] = set()
        for name in self.usual:
            if isinstance(SERVERS[name], NativeServer):
                usual.update(name + suffix for suffix in suffixes)
            elif isinstance(SERVERS[name], JavaServer) and all_java:
                usual.update(each for each in usable if isinstance(SERVERS[each], JavaServer))
            else:
                usual.add("java-nio" if name == "java-epoll" and name not in usable else name)
        return self.able([name for name in usable if name in usual])

    def able(self, names: list[str]) -> list[str]:
        return [name for name in names if self.protocol in SERVERS[name].protocols]


_SMALL = scripts.echo(64)
_CLOSING = scripts.repeat(scripts.HELLO_AND_CLOSE)

WORKLOADS = {
    "echo64": Workload(
        "64 connections, round trips of 64 B", "echo", Race(Scripted(_SMALL, 64), share=1.5), _WITH_FLOORS
    ),
    "echo16k": Workload(
        "16 connections, round trips of 16 KiB", "echo", Race(Scripted(scripts.echo(16 << 10), 16)), _WITH_FLOORS
    ),
    "frames": Workload(
        "16 connections, round trips of 128 frames of 64 B",
        "frames",
        Race(Scripted(scripts.frames(128, 64), 16, batch=128)),
        (*_WITH_FLOORS, "java-nio"),
    ),
    "http16": Workload("wrk, 64 connections, 16 pipelined GETs", "http", Race(Wrk(64, 16), 0.7), (*_PEERS, "java-nio")),
    "browser": Workload(
        "64 connections, GETs with 12 headers", "http", Race(Scripted(scripts.browser(), 64), share=0.4)
    ),
    "multipart": Workload(
        "16 connections, POSTs of a form with 8 fields and a file of 32 KiB",
        "multipart",
        Race(Scripted(scripts.multipart(8, 32 << 10), 16), share=0.7),
    ),
    "http2": Workload("h2load, 8 connections of 32 streams", "http2", Race(H2load(8, streams=32), share=0.3)),
    "http2_tls": Workload(
        "h2load, 8 connections of 32 streams, over TLS", "http2_tls", Race(H2load(8, streams=32, tls=True), share=0.3)
    ),
    "grpc": Workload(
        "h2load, 8 connections of 32 streams: headers, 1 KiB each way, and trailers",
        "grpc",
        Race(H2load(8, streams=32, requests_for_a_second=200_000, grpc=True), share=0.3),
    ),
    "http3": Workload("8 connections of 32 streams, GETs over HTTP/3", "http3", Race(Http3Load(8, 32), share=0.7)),
    "http3_bulk": Workload(
        "4 connections, POSTs of 1 MiB that are echoed over HTTP/3; a message is 64 KiB each way",
        "http3",
        Race(Http3Load(4, 1, body_bytes=1 << 20, batch=16), share=0.7),
    ),
    "websocket": Workload(
        "16 connections, round trips of 32 text messages of 64 B",
        "websocket",
        Race(Scripted(scripts.websocket(32, 64), 16, batch=32), share=0.4),
    ),
    "mqtt": Workload(
        "16 connections, batches of 128 PUBLISH packets of 64 B, each batch acknowledged",
        "mqtt",
        Race(Scripted(scripts.mqtt(128, 64), 16, batch=128), share=0.4),
    ),
    "tls": Workload(
        "16 connections, POSTs of 32 KiB that are echoed",
        "https_echo",
        Race(Scripted(scripts.post(32 << 10), 16, tls=True), share=0.4),
        _WITH_FLOORS,
    ),
    "handshakes": Workload(
        "8 at a time: a full TLS handshake, a GET and a close",
        "https",
        Race(Scripted(_CLOSING, 8, tls=True, reconnect=True), share=0.4),
        _WITH_FLOORS,
    ),
    "accept": Workload(
        "16 at a time: a connection, a GET and a close", "http", Race(Scripted(_CLOSING, 16, reconnect=True), share=0.4)
    ),
    "gateway": Workload("wrk, 64 connections, GETs that are passed to an upstream", "gateway", Race(Wrk(64, 1), 0.7)),
    "handoff": Workload(
        "two loops on two CPUs, 256 tasks going to and fro",
        "handoff",
        Race(OwnLoad(), share=0.4),
        (*_OURS, "java-epoll", "java-epoll+serial", "java-io_uring"),
    ),
    "latency": Workload(
        "64 connections, 20,000 GETs a second, each timed from when it was due",
        "http",
        Race(Scripted(scripts.repeat(scripts.HELLO), 64, rate=20_000), lead=P99),
        (*_OURS, *_JAVA),
    ),
    "idle": Workload("10,000 connections that each echoed once", "echo", Idle(Scripted(_SMALL, 10_000))),
    "idle_tls": Workload(
        "2,000 TLS connections that each made one GET",
        "https",
        Idle(Scripted(scripts.repeat(scripts.HELLO), 2_000, tls=True), rounds=1),
    ),
    "idle_http2": Workload(
        "2,000 HTTP/2 connections that each made one GET", "http2", Idle(Http2Visitors(2_000), rounds=1)
    ),
    "start": Workload("from exec until the echo server listens", "echo", Starts(), (*_OURS, "cpp-nio", "java-epoll")),
    "connections": Workload(
        "64 echoes of 64 B in flight, over ever more connections",
        "echo",
        Crowds(Scripted(_SMALL, 0, in_flight=64), (100, 1_000, 10_000)),
        (*_OURS, "bare-epoll", "bare-io_uring"),
    ),
    "micro": Workload("single operations, also at ten times the size", "", Micro()),
}
