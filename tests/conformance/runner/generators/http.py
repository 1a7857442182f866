"""A server's or a client's exchanges, cut at random points; or cookies, queries and dates."""

from random import Random

from .http_wire import any_case, body, compressed, cut, fields, framed, head, text

COUNT = 1500

# Each is given in one read, since the two decoders need not find a fault at the same byte.
BAD_REQUESTS = [
    b"GET /a b HTTP/1.1\r\n\r\n", b"GET / HTTP/1.1\r\nbad\r\n\r\n", b"GET / HTTP/1.1\r\nA : b\r\n\r\n",
    b"PUT / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", b"PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nab\r\n",
    b"GET /" + b"a" * 4200, b"GET / HTTP/1.1\r\nA: " + b"a" * 8300,
]


def receive(random: Random, data: bytes) -> list[str]:
    pieces = list(cut(random, data))
    verbs = [*random.choices(["recv", "recv", "part"], k=len(pieces) - 1), "recv"]
    return [f"{verb} {text(piece)}" for verb, piece in zip(verbs, pieces)]


def send(random: Random, line: str, framings: list[str], has_body: bool = True) -> list[str]:
    data = bytes(random.choices(b"abc", k=random.choice([0, 1, 20, 1100]) * has_body))
    framing = random.choice(framings).format(len(data))
    trailers = "||Sum: 1" if random.random() < 0.2 else ""
    if random.random() < 0.5:
        return [f"{random.choice(['send', 'queue'])} full {line}{framing}||{data.decode()}{trailers}", "flush"]
    verbs = ["queue content", "send content", "write"]
    parts = [f"{random.choice(verbs)} {text(piece)}" for piece in cut(random, data)]
    return [f"queue head {line}{framing}", *parts, f"send last -{trailers}".replace("-||", "||")]


def respond(random: Random, may_hint: bool) -> list[str]:
    status = random.choice([200, 200, 200, 201, 204, 205, 304, 404, 599])
    interim = ["send full HTTP/1.1 103|Link: a"] if may_hint and random.random() < 0.1 else []  # See `interim-order`.
    return interim + send(random, f"HTTP/1.1 {status}", ["|Content-Length: {}", "|Transfer-Encoding: chunked"])


def server(random: Random) -> list[str]:
    kinds = [kind for kind in ["keepAlive", "expect", "decompressor", "aggregator 999"] if random.random() < 0.4]
    inflates, aggregates = "decompressor" in kinds, "aggregator 999" in kinds
    steps = [f"add server 4096 8192 {random.choice([5, 8192])}", *(f"add {kind}" for kind in kinds)]
    paced = random.random() < 0.3
    # With one request at a time, `answers-in-turn` and `aggregator-reads` do not come up.
    pipelined = not paced and random.random() < 0.5
    steps += ["autoRead false"] * paced
    pending, methods = b"", []
    for left in reversed(range(random.randint(1, 3))):
        methods.append(random.choice(["GET", "HEAD", "POST", "PUT", "PURGE"]))
        is_old = random.random() < 0.15
        line = f"{methods[-1]} {random.choice(['/', '/a?b=%20', 'http://h/p'])} HTTP/1.{int(not is_old)}"
        lines = fields(random)
        if left == 0 and random.random() < 0.3:
            lines.append(f"Connection: {any_case(random, 'close')}")
        elif is_old:
            lines.append("Connection: keep-alive")
        data = body(random)
        if not pipelined and random.random() < 0.2 and methods[-1] != "HEAD":  # See `interim-order`.
            lines.append(f"Expect: {any_case(random, '100-continue')}")
        if inflates and aggregates and not paced and random.random() < 0.5:  # See `inflated-pieces`.
            coding, data = compressed(random, data)
            lines.append(coding)
        pending += framed(random, line, lines, data) if data or random.random() < 0.3 else head(line, lines)
        if left == 0 or not pipelined:
            steps += receive(random, pending)
            for _ in methods:
                steps += respond(random, may_hint="HEAD" not in methods)
            pending, methods = b"", []
    if random.random() < 0.2:
        steps.append(f"recv {text(random.choice(BAD_REQUESTS))}")
    return [*steps, "hangUp"]


def response(random: Random, method: str, inflates: bool) -> bytes:
    status = random.choice(["200 OK", "200 OK", "200", " 200  Fine", "204 No Content", "304 Same", "500 Oh no "])
    line, lines = f"HTTP/1.{int(random.random() < 0.9)} {status}", fields(random)
    lines += random.choice([[], [], ["Name : value"], ["Folded: a", " b", "\tc"]])
    data = body(random)
    if method == "HEAD" or status[:3] in ("204", "304"):
        framings = [f"Content-Length: {len(data)}", "Transfer-Encoding: chunked"]
        return head(line, lines + [framing for framing in framings if random.random() < 0.5])
    if inflates and random.random() < 0.5:
        coding, data = compressed(random, data)
        lines.append(coding)
    return framed(random, line, lines, data, ("", "", ";a=b", " ", ";"))


def client(random: Random) -> list[str]:
    paced = random.random() < 0.3
    kinds = ["decompressor", "aggregator 999"][random.randint(paced, 2):]
    steps = [f"add client 4096 8192 {random.choice([5, 8192])}", *(f"add {kind}" for kind in kinds)]
    steps += ["autoRead false"] * paced
    for _ in range(random.randint(1, 2)):
        methods = random.choices(["GET", "HEAD", "POST"], k=1 if paced else random.randint(1, 3))
        for method in methods:
            framings = ["|Content-Length: {}", "|Transfer-Encoding: chunked"] if method == "POST" else [""]
            line = f"{method} {random.choice(['/', 'http://h?q'])} HTTP/1.1"
            steps += send(random, line, framings, method == "POST")
        if "HEAD" not in methods and random.random() < 0.2:  # See `interim-order`.
            steps += receive(random, head(f"HTTP/1.1 {random.choice([100, 102, 103])} Wait", fields(random)))
        steps += receive(random, b"".join(response(random, method, "decompressor" in kinds) for method in methods))
    if random.random() < 0.6:
        steps.append("send full GET / HTTP/1.1")  # See `unasked-bytes`.
        steps += receive(random, head("HTTP/1.1 200 OK", ["Content-Length: 99"] * random.randint(0, 1)) + body(random))
    return [*steps, *["shutdown"] * (random.random() < 0.2), "hangUp"]


def compression(random: Random) -> list[str]:
    steps = ["add inflatingReader", f"add compressor {random.choice([0, 5])}"]
    for _ in range(random.randint(1, 3)):
        codings = random.sample(["gzip", "deflate", "identity", "compress"], random.randint(1, 3))
        offers = ", ".join(coding + random.choice(["", "", ";q=0.5", "; q=0.9", ";q=1.0"]) for coding in codings)
        steps.append(f"object full {random.choice(['GET', 'GET', 'HEAD'])} / HTTP/1.1|Accept-Encoding: {offers}")
        sent = send(random, f"HTTP/1.1 {random.choice([200, 200, 304, 404])}", ["|Content-Length: {}"])
        steps += [step.replace("write ", "queue content ") for step in sent]
    return steps


def cookies(random: Random) -> list[str]:
    def pair() -> str:
        value = random.choice(["", "1", "a=b", '"q"', '""', "a b", "a,b", "\xe9", '"open', "{\"k\":1}", "a\\b"])
        return f"{random.choice(['a', 'b', 'B', 'id_1', 'x[0]', '$x', '$Path'])}={value}"

    def attribute() -> str:
        name, value = random.choice([
            ("Path", "=/a b"), ("Path", "=/"), ("Domain", "=.h.org"), ("Max-Age", "=60"), ("Max-Age", "=x"),
            ("HttpOnly", ""), ("SameSite", "=strict"), ("SameSite", "=None"), ("Partitioned", ""), ("Version", "=1"),
            ("Expires", "=Sun, 06-Nov-2094 08:49:00 GMT"), ("Comment", "=c"), ("Secure", ""),
        ])
        return any_case(random, name) + value

    mode, glue = random.choice(["strict", "lax"]), random.choice(["; ", ";", ";  "])
    header = glue.join(["$Version=1"] * (random.random() < 0.3) + [pair() for _ in range(random.randint(1, 5))])
    setting = glue.join([pair(), *(attribute() for _ in range(random.randint(0, 5)))])
    options = "wrap secure httpOnly partitioned path=/ path=/long domain=h age=0 age=600 sameSite=1".split()
    pairs = [f"{random.choice('abc')}={random.choice(['', '1', 'x=y'])}" for _ in range(3)]
    made = [",".join([each, *random.sample(options, 3)]) for each in pairs]
    return [
        f"cookies.{random.choice(['decode', 'decodeAll'])} {mode} {text(header.encode('latin-1'))}",
        f"cookies.decodeSetCookie {mode} {text(setting.encode('latin-1'))}",
        f"cookies.{random.choice(['encodeForServer', 'encodeForClient'])} {mode} {' '.join(made)}",
    ]


def queries_and_dates(random: Random) -> list[str]:
    query = "".join(random.choices(["a", "b", "=", "=", "&", "&", ";", "+", "%20", "%C3%a9", "?", "%26", "%"], k=12))
    value = "".join(random.choices("ab +&=%~*é€/", k=6)).encode()
    month = any_case(random, random.choice(["Jan", "Feb", "Jul", "Dec", "Foo"]))
    day, year = random.choice([0, 1, 9, 28, 32]), random.choice(["69", "70", "00", "1600", "1994", "2038", "9999"])
    clock = f"{random.randint(0, 24):02}:{random.randint(0, 60)}:{random.randint(0, 60):02}"
    date = random.choice([f"Sun, {day:02} {month} {year} {clock} GMT", f"Sunday, {day}-{month}-{year} {clock} GMT",
                          f"Sun {month} {day:2} {clock} {year}"])
    return [
        f"query true 99 {random.choice(['true', 'false'])} /p{random.choice(['', '%41+', ';v'])}?{query}",
        f"encodeQuery /p a+b={text(value)} flag",
        f"parseDate {text(date.encode())}",
        f"formatDate {random.randint(-10**10, 10**11)}",
    ]


def generate(random: Random) -> list[str]:
    return random.choices([server, client, compression, cookies, queries_and_dates], [7, 7, 2, 2, 2])[0](random)
