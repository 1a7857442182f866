"""The servers that can take part. Each runs one thread, and prints `listening on 127.0.0.1:PORT`.

The protocol `handoff` is the exception: two threads that are their own load, and print `ready`.
"""

from dataclasses import dataclass

from .toolchain import JavaNetty, Toolchain, certificate

EXAMPLES = ("echo", "frames", "http", "http2", "websocket")
TRANSPORTS = ("epoll", "io_uring", "nio")


@dataclass(frozen=True)
class NativeServer:
    protocols: dict[str, tuple[str, ...]]  # For each, the Bazel label of the program that speaks it, and its arguments.

    def can_run(self, java: JavaNetty | None) -> bool:
        return True

    def targets(self, protocol: str) -> list[str]:
        return [self.protocols[protocol][0]]

    def command(self, protocol: str, tools: Toolchain) -> list[str]:
        label, *arguments = self.protocols[protocol]
        if protocol == "https":
            arguments += [f"--{flag}={path}" for flag, path in zip(("cert", "key"), certificate(tools.scratch))]
        return [tools.programs[label], *arguments]


@dataclass(frozen=True)
class JavaServer:
    transport: str
    protocols: tuple[str, ...] = (*EXAMPLES, "https", "handoff")

    def can_run(self, java: JavaNetty | None) -> bool:
        return java is not None and self.transport in java.transports

    def targets(self, protocol: str) -> list[str]:
        return []

    def command(self, protocol: str, tools: Toolchain) -> list[str]:
        assert tools.java is not None
        if protocol == "https":
            return [*tools.java.command, "http", self.transport, *certificate(tools.scratch)]
        return [*tools.java.command, protocol, self.transport]


def _library(transport: str) -> NativeServer:
    flags = ("--host=127.0.0.1", "--port=0", "--threads=1", f"--transport={transport}")
    protocols: dict[str, tuple[str, ...]] = {name: (f"//examples/{name}:server", *flags) for name in EXAMPLES}
    return NativeServer({**protocols, "https": protocols["http"], "handoff": ("//tests/benchmarks:handoff", transport)})


def _peer(program: str, *protocols: str) -> NativeServer:
    return NativeServer(dict.fromkeys(protocols, (f"//tests/benchmarks:{program}",)))


SERVERS: dict[str, NativeServer | JavaServer] = {
    **{f"cpp-{transport}": _library(transport) for transport in TRANSPORTS},
    "bare-epoll": _peer("bare_epoll_server", "echo", "frames"),
    "bare-io_uring": _peer("bare_io_uring_server", "echo"),
    "asio": _peer("asio_server", "echo"),
    **{f"java-{transport}": JavaServer(transport) for transport in TRANSPORTS},
}
