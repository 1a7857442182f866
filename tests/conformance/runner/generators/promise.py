"""Operations on a few promises, at the top level and inside listeners."""

from itertools import count
from random import Random

COUNT = 1000

PLAIN = ["trySuccess", "setSuccess", "tryFailure IOException", "setFailure IOException", "cancel", "setUncancellable"]
PLAIN += ["state", "sync"]


def generate(random: Random) -> list[str]:
    listeners = count()

    def promise() -> str:
        return random.choice("pqrstu")

    def step(depth: int) -> str:
        roll = random.random()
        if roll < 0.45 and depth < 3:
            action = random.choice(["", " throw", *[f" {step(depth + 1)}"] * 4])
            return f"{promise()}.addListener L{next(listeners)}{action}"
        if roll < 0.55 and depth < 3:
            return f"later {step(depth + 1)}"
        if roll < 0.7:
            return random.choice([f"{promise()}.notify", "combine", "combine", "finish"]) + f" {promise()}"
        return f"{promise()}.{random.choice(PLAIN)}"

    return [step(0) for _ in range(random.randint(8, 24))] + [f"{name}.trySuccess" for name in "pqrstu"]
