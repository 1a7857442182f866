"""The bytes of each protocol, and what peers do with a socket."""

import select
import socket
import ssl
import struct
import zlib

GET = b"GET /plaintext HTTP/1.1\r\nHost: h\r\n\r\n"
HELLO = b"Hello, World!"
CHUNKED = "Transfer-Encoding: chunked"
DEFLATE = "Sec-WebSocket-Extensions: permessage-deflate"

DATA, HEADERS, RST_STREAM, SETTINGS, PING, CONTINUATION = 0, 1, 3, 4, 6, 9
END_STREAM, END_HEADERS = 1, 4


def post(path: str, *headers: str) -> bytes:
    return "\r\n".join([f"POST {path} HTTP/1.1", "Host: h", *headers, "", ""]).encode()


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


def brotli_zeros(blocks: int) -> bytes:
    """A Brotli stream with the largest window, and that many meta-blocks of 16 MiB. Each is a literal and a copy."""
    # A field is a value and its width. A prefix code with one symbol takes no bits where it is used.
    header = [(0, 1), (2, 2), ((1 << 24) - 1, 24), (0, 1), (0, 3), (0, 6), (0, 2), (0, 2)]
    codes = [(1, 4), (0, 8), (1, 4), (399, 10), (1, 4), (16, 6)]
    command = [((1 << 24) - 1 - 2118, 24), (0, 1)]
    bits = size = 0
    for value, width in [(15, 4), *(header + codes + command) * blocks, (3, 2)]:
        bits, size = bits | value << size, size + width
    return bits.to_bytes((size + 7) // 8, "little")


def lz4_head(data_size: int, size: int) -> bytes:
    return b"LZ4Block\x2f" + struct.pack("<III", data_size, size, 0)


def lz4_zeros(size: int) -> bytes:
    full, rest = divmod(size - 32, 255)
    data = b"\x1f\0\1\0" + b"\xff" * full + bytes([rest, 0xC0]) + bytes(12)
    return lz4_head(len(data), size) + data


def snappy_chunk(kind: int, data: bytes) -> bytes:
    return struct.pack("<II", (4 + len(data)) << 8 | kind, 0) + data


def deflated_zeros(size: int) -> bytes:
    """Raw DEFLATE blocks that do not end their stream, so they can be repeated."""
    deflater = zlib.compressobj(wbits=-15)
    return deflater.compress(bytes(size)) + deflater.flush(zlib.Z_FULL_FLUSH)


def upgrade(*headers: str) -> bytes:
    lines = ["GET / HTTP/1.1", "Host: h", "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13"]
    return "\r\n".join([*lines, "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", *headers, "", ""]).encode()


def websocket_head(first_byte: int, length: int) -> bytes:
    """Its mask is zero."""
    if length < 126:
        return struct.pack(">BB4x", first_byte, 0x80 | length)
    if length < 1 << 16:
        return struct.pack(">BBH4x", first_byte, 0xFE, length)
    return struct.pack(">BBQ4x", first_byte, 0xFF, length)


def websocket_frame(first_byte: int, payload: bytes) -> bytes:
    return websocket_head(first_byte, len(payload)) + payload


def http2_frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def http2_field(name: bytes, value: bytes) -> bytes:
    """An HPACK literal, of a name and a value under 127 bytes each."""
    return bytes([0, len(name)]) + name + bytes([len(value)]) + value


def http2_request(stream: int, flags: int, method: bytes = b"GET", path: bytes = b"/plaintext") -> bytes:
    fields = {b":method": method, b":scheme": b"http", b":path": path, b":authority": b"h"}
    return http2_frame(HEADERS, flags, stream, b"".join(http2_field(*field) for field in fields.items()))


PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + http2_frame(SETTINGS, 0, 0)

# A protocol, one request in it, and how its answer ends.
EXCHANGES = [
    ("lines", b"a line that takes its time\n", b"time\n"),
    ("frames", b"\0\0\0\x05frame", b"frame"),
    ("http", GET, HELLO),
    ("http", post("/echo", CHUNKED) + chunk(b"body") + chunk(b""), b"0\r\n\r\n"),
    ("aggregated", post("/", CHUNKED) + chunk(b"body") + chunk(b""), b"Not found"),
    ("websocket", upgrade() + websocket_frame(0x81, b"message"), b"message"),
    ("http2", PREFACE + http2_request(1, END_HEADERS | END_STREAM), HELLO),
]


def secure(connection: socket.socket) -> socket.socket:
    """The server has made its own certificate, so there is nothing to check that against."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context.wrap_socket(connection, server_hostname="localhost")


def receive_through(connection: socket.socket, end: bytes) -> bytes:
    received = b""
    while end not in received:
        more = connection.recv(1 << 16)
        assert more, f"the connection ended after {received[-200:]!r}"
        received += more
    return received


def open_websocket(connection: socket.socket, *headers: str) -> None:
    connection.sendall(upgrade(*headers))
    receive_through(connection, b"\r\n\r\n")


def reset(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def send_until_stalled(connections: list[socket.socket], filler: bytes, limit: int) -> list[int]:
    """Repeats the filler on each until it has taken `limit`, or none has taken any for a second. Gives the counts."""
    sent = dict.fromkeys(connections, 0)
    view = memoryview(filler)
    for connection in connections:
        connection.setblocking(False)
    while (hungry := [each for each in sent if sent[each] < limit]) and (ready := select.select([], hungry, [], 1)[1]):
        for connection in ready:
            try:
                sent[connection] += connection.send(view[sent[connection] % len(filler):])
            except ssl.SSLWantWriteError:
                pass
    return list(sent.values())
