"""A handshake with random settings, and then traffic, pauses and faults, with the records cut at random points."""

from random import Random

COUNT = 100  # Each makes a handshake in Java.


def cut(random: Random) -> int:
    return random.choice([0, -1, random.randint(1, 10**6), random.randint(1, 10**6)])


def text(random: Random) -> str:
    return random.choice(["a", "bc", "-", "def*40"])


def setup(random: Random, broken_off: bool, manual: bool) -> list[str]:
    client, server = [f"only={random.choice(['1.2', '1.3'])}"], []
    uses_sni = random.random() < 0.3
    if uses_sni:
        name = random.choice(["a.test", "b.test"])
        client += [f"host={name}", f"trust={name}"]
    distrusts = random.random() < 0.1
    if distrusts:
        client = [option for option in client if not option.startswith("trust=")] + ["trust=other"]
    if random.random() < 0.3:
        client.append("cert=client")
        server.append(f"auth={random.choice(['require', 'optional'])}")
    for options in client, server:
        if random.random() < 0.4:
            options.append(f"alpn={','.join(random.sample(['h2', 'x', 'y'], 2))}")
        if random.random() < 0.4 and not manual and not broken_off:  # See `handshake-reads` and `closed-handshake`.
            options.append("readTimeout=500")
    steps = [f"c.tls {' '.join(client)}", f"s.{'sni' if uses_sni else 'tls'} {' '.join(server)}".strip()]
    steps += [f"{end}.alpn" for end in "cs" if random.random() < 0.3]
    steps += ["start", "c.watch", "s.watch"]
    for end in "cs":
        if manual and random.random() < 0.7:
            steps += [f"{end}.autoRead false", f"{end}.read"]  # See `handshake-reads`.
        if random.random() < 0.3 and not (uses_sni and end == "s"):  # See `no-plain-secrets`.
            steps.append(f"{end}.out {text(random)}")
        if random.random() < 0.2 and not broken_off and not distrusts:  # See `tls-cause-class`.
            steps.append(f"{end}.on {random.choice(['handshakeEvent', 'handshakeFuture'])} out {text(random)}")
    return steps


def action(random: Random, manual: bool) -> list[str]:
    end = random.choice("cs")
    words = [text(random) for _ in range(random.randint(1, 3))]
    sending = f"{end}.out {'-' if '-' in words else ' '.join(words)}"  # See `tls-empty-write`.
    if random.random() < 0.12:
        return [f"{end}.out spoilt", f"{end}.{random.choice(['damage', 'repeat'])}", f"{end}.carry {cut(random)}"]
    return [random.choice([
        *[sending] * 5,
        *[f"{end}.carry {cut(random)}"] * 4,
        *[f"exchange {cut(random)}"] * 2,
        *[f"{end}.read"] * 2,
        f"{end}.autoRead {random.choice(['true', 'false']) if manual else 'true'}",
        f"{end}.on {random.choice(['data', 'closeEvent'])} {random.choice(['close', 'out reply', 'read'])}",
        f"{end}.{random.choice(['close', 'closeOutbound', 'hangUp'])}",
        f"{end}.state",
        f"advance {random.choice([100, 500, 10000])}",
    ])]


def generate(random: Random) -> list[str]:
    broken_off, manual = random.random() < 0.15, random.random() < 0.5
    steps = [*setup(random, broken_off, manual), f"c.carry {cut(random)}"]
    if broken_off:  # Nothing is carried afterwards: see `closed-handshake`.
        steps += [f"s.carry {cut(random)}"] * random.randint(0, 1)
        return [*steps, random.choice(["advance 10000", "c.hangUp", "s.hangUp", "s.close"]), "c.state", "s.state"]
    steps.append(f"exchange {cut(random)}")
    for _ in range(random.randint(2, 14)):
        steps += action(random, manual)
    return [*steps, f"exchange {cut(random)}", "c.state", "s.state"]
