"""What the command line decides for every measurement."""

from dataclasses import dataclass

from .toolchain import Toolchain


@dataclass(frozen=True)
class Settings:
    tools: Toolchain
    server_cpu: int
    load_cpu: int
    rounds: int
    seconds: float
    warmup: float
    syscalls: bool
