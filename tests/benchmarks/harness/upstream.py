"""The upstream of the `gateway` workload, which is the same for each gateway."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .process import Launcher, Server, serve
from .toolchain import Program, Toolchain

UPSTREAM = Program("//examples/http:server")


def before_upstream(tools: Toolchain, launcher_for: Callable[[int], Launcher]) -> Launcher:
    """`launcher_for` is given the upstream's port. The upstream runs beside the load, and is not metered."""

    @contextmanager
    def launch(*cpus: int) -> Iterator[Server]:
        command = [tools.paths[UPSTREAM], "--port=0", "--threads=1", "--transport=epoll"]
        with serve("the upstream", command, *(os.sched_getaffinity(0) - set(cpus))) as upstream:
            with launcher_for(upstream.port)(*cpus) as server:
                yield server

    return launch
