"""A handshake, and then a peer's good and bad frames, cut at random points, with traffic the other way."""

import zlib
from random import Random

from .codec import word

COUNT = 1000

UPGRADE = "Upgrade: websocket|Connection: Upgrade|"
REQUEST = f"GET /ws HTTP/1.1|Host: h|{UPGRADE}Sec-WebSocket-Key: AQIDBAUGBwgJCgsMDQ4PEA==|Sec-WebSocket-Version: 13|"
RESPONSE = f"HTTP/1.1 101 Switching Protocols|{UPGRADE}Sec-WebSocket-Accept: ACCEPT|"
FINAL, RSV1 = 0x80, 0x40
TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
MAX_FRAME = 400


class Peer:
    def __init__(self, random: Random, masks: bool, compresses: bool) -> None:
        self.random = random
        self.masks = masks
        self.deflater = zlib.compressobj(wbits=-15) if compresses else None

    def frame(self, first: int, payload: bytes = b"") -> bytes:
        size = len(payload)
        head = bytes([first, min(size, 126) | (0x80 if self.masks else 0)]) + size.to_bytes(2, "big") * (size > 125)
        mask = self.random.randbytes(4) if self.masks else b""
        return head + mask + (bytes(byte ^ mask[i % 4] for i, byte in enumerate(payload)) if mask else payload)

    def control(self) -> bytes:
        payload = self.random.randbytes(self.random.choice([0, 3, 125]))
        return self.frame(FINAL | self.random.choice([PING, PONG]), payload)

    def message(self, with_control: bool, limit: int) -> bytes:
        random = self.random
        first = random.choice([TEXT, BINARY])
        payload = "".join(random.choices("ab é€😀", k=random.choice([0, 1, 4, 20, 70]))).encode()
        ends = sorted(random.randint(0, len(payload)) for _ in range(random.choice([0, 0, 1, 3])))
        ends = [limit, *ends] if min(ends, default=len(payload)) > limit else ends  # See `one-frame-limit`.
        pieces = [payload[start:end] for start, end in zip([0, *ends], [*ends, len(payload)])]
        if self.deflater and all(pieces) and random.random() < 0.8:  # See `deflate-edges`.
            pieces = [self.deflater.compress(piece) + self.deflater.flush(zlib.Z_SYNC_FLUSH) for piece in pieces]
            pieces[-1] = pieces[-1][:-4]
            first |= RSV1
        data = b""
        for number, piece in enumerate(pieces, 1):
            data += self.frame((first if number == 1 else 0) | (FINAL if number == len(pieces) else 0), piece)
            data += self.control() if with_control and random.random() < 0.2 else b""
        return data

    def violation(self) -> bytes:
        not_utf8 = self.random.choice([b"\xc0\xaf", b"a\xe2\x82", b"\xf4\x90\x80\x80", b"\x80"])
        bad_text = self.frame(FINAL | TEXT, not_utf8)
        if not self.masks:  # Netty's client tells the server of no other: see `violation-status`.
            return bad_text
        return self.random.choice([
            bad_text,
            self.frame(FINAL | self.random.choice([0, 3, 7, 11, 15])),
            self.frame(PING),
            self.frame(FINAL | PING, b"p" * 126),
            self.frame(FINAL | CLOSE, b"x"),
            self.frame(FINAL | BINARY, b"x" * (MAX_FRAME + 1)),
            self.frame(TEXT, b"a") + self.frame(FINAL | BINARY),
            Peer(self.random, False, False).frame(FINAL | TEXT),
        ])


def opening(random: Random, is_server: bool, compresses: bool, options: list[str]) -> list[str]:
    side = "server" if is_server else "client"
    fields = "Sec-WebSocket-Extensions: permessage-deflate|" if compresses else ""
    if random.random() < 0.3:
        options = [*options, "protocols=a,b"]
        fields += f"Sec-WebSocket-Protocol: {random.choice(['c, b, a', 'a', 'c'] if is_server else ['a', 'b'])}|"
    steps = [f"add {side}Codec"]
    steps += ["add httpAggregator"] * (not is_server or random.random() < 0.5)  # See `client-aggregator`.
    steps += [f"add {side}Deflate"] * compresses
    steps.append(" ".join([f"add {side} max={MAX_FRAME}", *options, *["extensions"] * compresses]))
    steps += [] if is_server else ["active quietly" if compresses else "active"]  # See `no-drafts`.
    return [*steps, f"peer {REQUEST if is_server else RESPONSE}{fields}|"]


def generate(random: Random) -> list[str]:
    is_server, manual = random.random() < 0.6, random.random() < 0.3
    compresses = random.random() < 0.5 and not manual  # See `paced-inflation`.
    peer = Peer(random, is_server, compresses)
    ending = random.choice(["violation", "peer", "close", "hangUp"])
    options = [option for option in ["passPong", "passClose"] if random.random() < 0.3]
    options += ["silent"] * (ending == "violation")  # See `violation-status`.
    options += ["passClose"] * (ending == "peer" and not is_server)  # See `client-echo`.
    steps = [f"cut {random.choice([0, random.randint(1, 10**6), random.randint(1, 10**6)])}"]
    steps += ["autoRead false", "read"] * manual + opening(random, is_server, compresses, options)
    steps += ["read"] * manual  # See `handshake-reads`.
    limit = random.choice([30, 1000]) if random.random() < 0.5 and not manual else 10**6  # See `swallowed-reads`.
    steps += [f"add aggregator max={limit}"] * (limit < 10**6)

    for _ in range(random.randint(1, 6)):
        data = b"".join(peer.message(not manual, limit) for _ in range(random.randint(1, 3)))  # See `swallowed-reads`.
        steps += [f"bytes {word(data)}", *["read", "unread"] * (random.randint(0, 3) if manual else 0)]
        if random.random() < 0.4:
            steps.append("out " + random.choice(["text:ab*70", "binary:-", "text+:a ping:p more:b", "pong:q text:c"]))
    steps += ["autoRead true"] * manual
    if limit == 30:  # See `cut-message`.
        steps.append("remove aggregator")
    if ending == "violation":
        steps.append(f"bytes {word(peer.violation())}")
    elif ending == "peer":
        payload = random.choice([b"", b"\x03\xe8", b"\x03\xf6again", b"\x13\x87\xc3\xa9"])
        steps.append(f"bytes {word(peer.frame(FINAL | CLOSE, payload) + peer.frame(FINAL | TEXT))}")
    else:
        data = peer.message(True, limit)
        steps += [f"bytes {word(data[:random.randint(1, len(data))])}", ending]
    return [*steps, "out text:last"]
