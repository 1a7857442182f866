"""Writes of every kind, reads and the passing of time, for timeouts, a shaper, a chunked writer or a pool."""

from random import Random

COUNT = 1000

WRITES = ["out", "write", "outVoid"]


def sized(random: Random, size: int) -> str:
    letters = random.choice("abc") * size
    return random.choice([letters, f"holder:{letters}", f"composite:{letters[:1]},{letters[1:]}", f"file:{size}"])


def message(random: Random) -> str:
    return random.choice([sized(random, random.randint(2, 9)), sized(random, 2), "text:t", "int:1", "-"])


def timeouts(random: Random) -> list[str]:
    def time() -> int:
        return random.choice([0, 100, 150, 250])

    # With one observed time only: see `observed-output`.
    idle = f"{time()} " + random.choice([f"{time()} {time()}", f"{time()} 0 observing", f"0 {time()} observing"])
    kinds = [f"idle {idle}", f"writeTimeout {time() * 2}", "logging", "consolidate 2 false"]
    kinds = random.sample(kinds, random.randint(1, 4))
    kinds += [f"readTimeout {time() * 3}"] * (random.random() < 0.3)
    steps = ["add valve", *(f"add {kind}" for kind in kinds), *(["autoRead false"] if random.random() < 0.3 else [])]
    for _ in range(random.randint(5, 30)):
        steps.append(random.choices(
            [f"advance {random.choice([10, 50, 100])}", f"{random.choice(WRITES)} {message(random)}",
             "flush", "in a", "fire a", "in", f"stall {random.choice(['true', 'false'])}", "read"],
            [12, 5, 1, 2, 1, 1, 1, 1])[0])
        steps[-1] = f"ifOpen {steps[-1]}"  # A timeout may have closed the channel.
    return [*steps, random.choice(["close", "hangUp"]), "advance 1000"]


def shaper(random: Random) -> list[str]:
    """The writer stays ahead of the limit, since idle time earns credit in different ways: see `shaper-moments`."""
    steps = [f"add {random.choice(['shaper', 'globalShaper'])} 100 0 0", *["add logging"] * (random.random() < 0.3)]
    owed = 0
    for _ in range(random.randint(3, 25)):
        if owed and random.random() < 0.5:
            steps.append("advance 50")
            owed -= 50
        elif owed < 3000:
            size = 5 * random.randint(1, 4)
            owed += 10 * size
            steps.append(f"{random.choice(WRITES)} {sized(random, size)}")
            steps += random.choice([[], [], ["out text:t"], ["in abc"], ["traffic"]])
    return [*steps, *["advance 50"] * (owed // 50), "traffic"]


def chunked(random: Random) -> list[str]:
    def listed() -> str:  # A gap is never last, nor does an input throw: see `input-ends` and `failed-input`.
        return ",".join(random.choices(["a", "bc", "?,d"], [3, 3, 1], k=random.randint(0, 4)))

    steps = ["add valve", *(f"add {kind}" for kind in random.sample(["chunked", "idle 0 100 0", "logging"], 3))]
    for _ in range(random.randint(3, 14)):
        size = random.randint(1, 12)
        inputs = [f"input:{listed()}", f"httpInput:{listed()}", f"stream:{'s' * size}", f"chunkedFile:{size}"]
        written = random.choice([*inputs, message(random), message(random)])
        steps.append(random.choices(
            [f"{random.choice(WRITES)} {written}", "resume", "flush",
             "advance 60", f"stall {random.choice(['true', 'false'])}"],
            [8, 3, 1, 1, 1])[0])
    ending = random.choice(["close", "hangUp", "flush"])
    if ending != "flush":  # An empty input is never left to a close: see `held-writes`.
        steps = [f"{step}a" if step.endswith(" input:") else step for step in steps]
    return [*steps, "stall false", ending]


def pool(random: Random) -> list[str]:
    flags = f"{random.choice(['true', 'false'])} {random.choice(['true', 'false'])}"
    is_fixed = random.random() < 0.8
    # Netty's embedded channels connect in no fixed order, so only one late caller at a time gets a new one.
    limits = f"{random.randint(1, 3)} {random.choice(['1 new', '1 fail', '3 fail'])} 100"
    steps = [f"pool.fixed {flags} {limits}" if is_fixed else f"pool.simple {flags}"]
    for _ in range(random.randint(4, 25)):
        channel = random.randint(1, 4)
        steps.append(random.choices(
            ["pool.acquire", f"pool.giveBack {channel}", f"pool.hangUp {channel}", "advance 50", "pool.count"],
            [5, 6, 1, 2, is_fixed])[0])
    return steps


def generate(random: Random) -> list[str]:
    return random.choice([timeouts, timeouts, shaper, chunked, chunked, pool])(random)
