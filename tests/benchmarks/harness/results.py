"""What a measurement gives, and the statistics on it."""

from dataclasses import dataclass, field
from statistics import mean, median

CPU = "CPU ns/msg"
USER = "user ns/msg"
RATE = "msgs/s"
P99 = "p99 µs"
BYTES = "B/connection"
LISTEN = "ms to listen"
RESIDENT = "listening RSS MiB"
OPERATION = "ns/operation"

Sample = dict[str, float]  # By column heading. The first is the one that counts.


@dataclass
class Result:
    samples: list[Sample] = field(default_factory=list)  # One for each round.
    syscalls_per_message: dict[str, float] = field(default_factory=dict)
    baseline: str = ""  # The row that its ratio is to; by default, the first.
    is_warm: bool = True  # False for a JVM that was still compiling when its warm-up ran out.

    def typical(self, column: str) -> float:
        values = [sample[column] for sample in self.samples]
        # User time comes in ticks, too few in one turn for a median.
        return mean(values) if column == USER else median(values)

    def ratios(self, other: "Result", column: str) -> list[float]:
        """In order. Each is within one round, since the machine's speed changes from one to the next."""
        if column == USER:
            own_mean, other_mean = self.typical(column), other.typical(column)
            return [own_mean / other_mean] if min(own_mean, other_mean) > 0 else []  # No ticks, no figure.
        return sorted(own[column] / its[column] for own, its in zip(self.samples, other.samples) if its[column] > 0)


Results = dict[str, Result]  # By row: as a rule, a server's name.
