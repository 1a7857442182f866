"""The servers that can take part. Each runs one thread, and prints `listening on 127.0.0.1:PORT`."""

from dataclasses import dataclass

from .toolchain import JavaNetty, Toolchain


@dataclass(frozen=True)
class NativeServer:
    protocols: dict[str, str]  # The Bazel label of the program that speaks each.
    flags: tuple[str, ...] = ()

    def can_run(self, java: JavaNetty | None) -> bool:
        return True

    def targets(self, protocol: str) -> list[str]:
        return [self.protocols[protocol]] if protocol in self.protocols else []

    def command(self, protocol: str, tools: Toolchain) -> list[str]:
        return [tools.programs[self.protocols[protocol]], *self.flags]


@dataclass(frozen=True)
class JavaServer:
    transport: str
    protocols: tuple[str, ...] = ("echo", "frames")  # Those of NettyServer.java.

    def can_run(self, java: JavaNetty | None) -> bool:
        return java is not None and self.transport in java.transports

    def targets(self, protocol: str) -> list[str]:
        return []

    def command(self, protocol: str, tools: Toolchain) -> list[str]:
        assert tools.java is not None
        return [*tools.java.command, protocol, self.transport]


def examples(transport: str) -> NativeServer:
    flags = ("--host=127.0.0.1", "--port=0", "--threads=1", f"--transport={transport}")
    return NativeServer({name: f"//examples/{name}:server" for name in ("echo", "frames")}, flags)


SERVERS: dict[str, NativeServer | JavaServer] = {
    "cpp-nio": examples("nio"),
    "cpp-epoll": examples("epoll"),
    "cpp-io_uring": examples("io_uring"),
    "bare-epoll": NativeServer(dict.fromkeys(("echo", "frames"), "//tests/benchmarks:bare_epoll_server")),
    "java-nio": JavaServer("nio"),
    "java-epoll": JavaServer("epoll"),
    "java-io_uring": JavaServer("io_uring"),
}
