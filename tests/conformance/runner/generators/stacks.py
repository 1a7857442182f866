"""A random pipeline for HTTP, WebSocket or frames, its input cut at random points, and a random pace of reading."""

import gzip
import zlib
from random import Random

from .http_wire import body, compressed, cut, fields, framed, head, text

COUNT = 1000

Stack = tuple[list[str], list[bytes]]  # The handlers in order, and inputs that the peer does not run together.


def some(random: Random, *kinds: str) -> list[str]:
    return [kind for kind in kinds if random.random() < 0.5]


def messages(random: Random, line: str, inflates: bool) -> bytes:
    data = b""
    for _ in range(random.randint(1, 4)):
        lines, content = fields(random), body(random)
        if inflates and random.random() < 0.6:
            coding, content = compressed(random, content * random.choice([1, 1, 3000]))
            lines.append(coding)
        data += framed(random, line, lines, content)
    return data


def http_server(random: Random) -> Stack:
    kinds = ["server", *some(random, "keepAlive", "serverUpgrade 0", "expect", "decompressor", "aggregator 999999")]
    kinds += some(random, "chunked")
    waiting = framed(random, "PUT /wait HTTP/1.1", ["Expect: 100-continue"], b"abc") * (random.random() < 0.3)
    return kinds, [waiting + messages(random, "PUT / HTTP/1.1", "decompressor" in kinds)]


def http_client(random: Random) -> Stack:
    kinds = ["client", *some(random, "decompressor", "aggregator 999999")]
    return kinds, [messages(random, "HTTP/1.1 200 OK", "decompressor" in kinds)]


def frame(first_byte: int, payload: bytes) -> bytes:
    size = bytes([128 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2, "big")
    return bytes([first_byte]) + size + bytes(4) + payload


def web_socket(random: Random) -> Stack:
    kinds = ["server", *some(random, "aggregator 999", "webSocketDeflate"), "webSocket"]
    kinds += some(random, "frameAggregator")
    lines = ["Host: h", "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13"]
    lines += [f"Sec-WebSocket-Key: {'A' * 22}==", "Sec-WebSocket-Extensions: permessage-deflate"]
    data = b""
    for _ in range(random.randint(1, 5)):
        payload, first = body(random, (1, 3, 17, 60)), 0x02
        pieces = list(cut(random, payload)) if random.random() < 0.5 else [payload]
        if "webSocketDeflate" in kinds and random.random() < 0.6:  # See `deflate-edges`.
            deflater, first = zlib.compressobj(wbits=-15), 0x42
            pieces = [deflater.compress(piece * 50) + deflater.flush(zlib.Z_SYNC_FLUSH) for piece in pieces]
            pieces[-1] = pieces[-1][:-4]
        for piece in pieces[:-1]:
            data += frame(first, piece) + random.choice([b"", b"", frame(0x89, b"?"), frame(0x8a, b"!")])
            first = 0
        data += frame(first | 0x80, pieces[-1])
    return kinds, [head("GET /ws HTTP/1.1", lines), data]


def frames(random: Random) -> Stack:
    payloads = [bytes(random.choices(b"abc", k=random.randint(1, 30))) for _ in range(random.randint(1, 8))]
    framer, data = random.choice([
        ("line 99 true false", b"".join(payload + b"\n" for payload in payloads)),
        ("varint", b"".join(bytes([len(payload)]) + payload for payload in payloads)),
        ("length big 99 0 1 0 1 false", b"".join(bytes([len(payload)]) + payload for payload in payloads)),
    ])
    kinds = [*some(random, "gunzip"), framer, *some(random, "stringDecoder UTF-8")]
    return kinds, [gzip.compress(data, mtime=0) if "gunzip" in kinds else data]


def generate(random: Random) -> list[str]:
    kinds, inputs = random.choice([http_server, http_server, http_client, web_socket, web_socket, frames])(random)
    for extra in ["flow", "flow2", "idle 0 0 0", "logging", "consolidate 3 true"]:
        if random.random() < (0.6 if extra == "flow" else 0.2):
            kinds.insert(random.randint(0, len(kinds)), extra)
    kinds = ["tls"] * (random.random() < 0.25) + kinds
    kinds = ["shaper 0 20000 0"] * (random.random() < 0.15) + kinds
    pace = random.choice(["auto", "inside", "inside", "later", "later", "atComplete", "toggle", "pause"])
    steps = [*(f"add {kind}" for kind in kinds), f"pace {pace}"]
    for data in inputs:
        steps += [f"arrive {text(piece)}" for piece in cut(random, data)]
    return [*steps, "finish"]
