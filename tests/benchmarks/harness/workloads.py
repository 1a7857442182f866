"""The workloads."""

from dataclasses import dataclass

from . import scripts
from .loads import H2load, OwnLoad, Scripted, Wrk
from .measure import Crowds, Idle, Method, Micro, Race, Starts
from .results import P99
from .servers import SERVERS

_ALL = tuple(SERVERS)
_OURS = ("cpp-epoll", "cpp-io_uring")
_NATIVE_TRANSPORTS = (*_OURS, "java-epoll", "java-io_uring")


@dataclass(frozen=True)
class Workload:
    description: str
    protocol: str  # Empty if it has no server.
    measure: Method
    usual: tuple[str, ...] = _NATIVE_TRANSPORTS  # Its servers, of those that speak the protocol, unless others are named.

    def servers(self, usable: list[str], were_named: bool) -> list[str]:
        usual = self.usual
        if "java-epoll" in usual and "java-epoll" not in usable:
            usual += ("java-nio",)
        return [name for name in usable if self.protocol in SERVERS[name].protocols and (were_named or name in usual)]


_SMALL = scripts.echo(64)
_CLOSING = scripts.repeat(scripts.HELLO_AND_CLOSE)

WORKLOADS = {
    "echo64": Workload("64 connections, round trips of 64 B", "echo", Race(Scripted(_SMALL, 64), share=1.5), _ALL),
    "echo16k": Workload(
        "16 connections, round trips of 16 KiB", "echo", Race(Scripted(scripts.echo(16 << 10), 16)), _ALL
    ),
    "frames": Workload(
        "16 connections, round trips of 128 frames of 64 B",
        "frames",
        Race(Scripted(scripts.frames(128, 64), 16, batch=128)),
        _ALL,
    ),
    "http16": Workload("wrk, 64 connections, 16 pipelined GETs", "http", Race(Wrk(64, pipelined=16)), _ALL),
    "browser": Workload(
        "64 connections, GETs with 12 headers", "http", Race(Scripted(scripts.browser(), 64), share=0.5)
    ),
    "http2": Workload("h2load, 8 connections of 32 streams", "http2", Race(H2load(8, streams=32), share=0.5)),
    "websocket": Workload(
        "16 connections, round trips of 32 text messages of 64 B",
        "websocket",
        Race(Scripted(scripts.websocket(32, 64), 16, batch=32), share=0.5),
    ),
    "tls": Workload(
        "16 connections, POSTs of 32 KiB that are echoed",
        "https",
        Race(Scripted(scripts.post(32 << 10), 16, tls=True), share=0.5),
    ),
    "handshakes": Workload(
        "8 at a time: a full TLS handshake, a GET and a close",
        "https",
        Race(Scripted(_CLOSING, 8, tls=True, reconnect=True), share=0.5),
    ),
    "accept": Workload(
        "16 at a time: a connection, a GET and a close", "http", Race(Scripted(_CLOSING, 16, reconnect=True), share=0.5)
    ),
    "handoff": Workload("two loops on two CPUs, 256 tasks going to and fro", "handoff", Race(OwnLoad(), share=0.5)),
    "latency": Workload(
        "64 connections, 20,000 GETs a second, each timed from when it was due",
        "http",
        Race(Scripted(scripts.repeat(scripts.HELLO), 64, rate=20_000), lead=P99),
    ),
    "idle": Workload("10,000 connections that each echoed once", "echo", Idle(Scripted(_SMALL, 10_000))),
    "start": Workload("from exec until the echo server listens", "echo", Starts(), (*_OURS, "cpp-nio", "java-epoll")),
    "connections": Workload(
        "64 echoes of 64 B in flight, over ever more connections",
        "echo",
        Crowds(Scripted(_SMALL, 0, in_flight=64), (100, 1_000, 10_000)),
        (*_OURS, "bare-epoll", "bare-io_uring"),
    ),
    "micro": Workload("single operations, also at ten times the size", "", Micro()),
}
