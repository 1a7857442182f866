"""The servers that can take part. Each runs one thread. Those built here print `listening on 127.0.0.1:PORT`.

The protocol `handoff` is the exception: two threads that are their own load, and print `ready`.

A name is KIND-TRANSPORT, and then what differs from the default, each after a plus sign.
"""

import itertools
from dataclasses import dataclass
from functools import partial

from .packaged import PACKAGED_SERVERS, PackagedServer
from .process import BenchmarkError, Launcher, serve
from .tls import QUIC_TLS, SYSTEM_TLS, TLS_LIBRARIES, TlsLibrary, certificate
from .toolchain import JavaNetty, Program, Toolchain
from .upstream import UPSTREAM, before_upstream

EXAMPLES = ("echo", "frames", "grpc", "http", "http2", "websocket")
TRANSPORTS = ("epoll", "io_uring", "nio")
# The protocols over TLS, each with the example that speaks it. A server of `https` need not echo a POST.
OVER_TLS = {"https": "http", "https_echo": "http", "http2_tls": "http2"}

# The first of each is the default. For the allocator it is Netty's own: adaptive in 4.2, and pooled in 4.1.
_JAVA_ALLOCATORS = {"": (), "+pooled": ("-Dio.netty.allocator.type=pooled",)}
_JAVA_COLLECTORS = {"": ("-XX:+UseParallelGC",), "+serial": ("-XX:+UseSerialGC",), "+g1": ("-XX:+UseG1GC",)}


@dataclass(frozen=True)
class NativeServer:
    protocols: dict[str, tuple[str, ...]]  # For each, the Bazel label of the program that speaks it, and its arguments.
    tls: TlsLibrary = SYSTEM_TLS

    def can_run(self, java: JavaNetty | None) -> bool:
        return True

    def programs(self, protocol: str) -> list[Program]:
        flags = (QUIC_TLS if protocol == "http3" else self.tls).build_flags
        return [Program(self.protocols[protocol][0], flags)] + [UPSTREAM] * (protocol == "gateway")

    def launcher(self, name: str, protocol: str, tools: Toolchain) -> Launcher:
        command = [tools.paths[self.programs(protocol)[0]], *self.protocols[protocol][1:]]
        if protocol == "gateway":
            flag = "--upstream=http://127.0.0.1:{}"
            return before_upstream(tools, lambda port: partial(serve, name, [*command, flag.format(port)]))
        if protocol in (*OVER_TLS, "http3"):
            command += [f"--{flag}={path}" for flag, path in zip(("cert", "key"), certificate(tools.scratch))]
        return partial(serve, name, command, environment=self.tls.environment_for(command[0]))


@dataclass(frozen=True)
class JavaServer:
    transport: str
    flags: tuple[str, ...]

    @property
    def protocols(self) -> tuple[str, ...]:
        # Netty's QUIC comes with segmentation offload for epoll alone.
        return (*EXAMPLES, *OVER_TLS, "mqtt", "multipart", "handoff", *["http3"] * (self.transport == "epoll"))

    def can_run(self, java: JavaNetty | None) -> bool:
        return java is not None and self.transport in java.transports

    def programs(self, protocol: str) -> list[Program]:
        return []

    def launcher(self, name: str, protocol: str, tools: Toolchain) -> Launcher:
        assert tools.java is not None
        if protocol != "http3":
            identity = certificate(tools.scratch) if protocol in OVER_TLS else ()
            arguments = ["NettyServer", OVER_TLS.get(protocol, protocol), self.transport, *identity]
        elif tools.java.has_http3:
            arguments = ["Http3Server", *certificate(tools.scratch)]
        else:
            raise BenchmarkError("Java Netty has no HTTP/3 on this class path; see --netty-classpath")
        return partial(serve, name, ["java", *self.flags, *tools.java.arguments, *arguments])


def _library(transport: str, tls: TlsLibrary) -> NativeServer:
    flags = ("--host=127.0.0.1", "--port=0", "--threads=1", f"--transport={transport}")
    plain: dict[str, tuple[str, ...]] = {name: (f"//examples/{name}:server", *flags) for name in EXAMPLES}
    plain["gateway"] = ("//examples/gateway:server", *flags)
    plain["http3"] = ("//examples/http3:server", *flags)
    plain["mqtt"] = ("//tests/benchmarks:mqtt_sink", *flags)
    plain["multipart"] = ("//tests/benchmarks:form_server", *flags)
    plain["handoff"] = ("//tests/benchmarks:handoff", transport)
    secure = {protocol: plain[example] for protocol, example in OVER_TLS.items()}
    return NativeServer(plain | secure if tls is SYSTEM_TLS else secure, tls)


def _speaks(program: str, *protocols: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(protocols, (f"//tests/benchmarks:{program}",))


def _bare_epoll(tls: TlsLibrary) -> NativeServer:
    plain = _speaks("bare_epoll_server", "echo", "frames") if tls is SYSTEM_TLS else {}
    return NativeServer(plain | _speaks("bare_tls_server", "https", "https_echo"), tls)


SERVERS: dict[str, NativeServer | JavaServer | PackagedServer] = {
    **{f"cpp-{each}{tls.suffix}": _library(each, tls) for tls in TLS_LIBRARIES.values() for each in TRANSPORTS},
    **{f"bare-epoll{tls.suffix}": _bare_epoll(tls) for tls in TLS_LIBRARIES.values()},
    "bare-io_uring": NativeServer(_speaks("bare_io_uring_server", "echo")),
    "asio": NativeServer(_speaks("asio_server", "echo")),
    **PACKAGED_SERVERS,
    **{
        f"java-{each}{allocator}{gc}": JavaServer(each, _JAVA_ALLOCATORS[allocator] + _JAVA_COLLECTORS[gc])
        for each, allocator, gc in itertools.product(TRANSPORTS, _JAVA_ALLOCATORS, _JAVA_COLLECTORS)
    },
}
