"""Input that goes on past each limit. It must be refused for the right reason, while another connection is served."""

import re
import select
import time
import unittest
from typing import NamedTuple

import wire
from served import MIB, PATIENCE_SECONDS, bystander, on_each_reactor
from wire import CHUNKED, END_HEADERS, END_STREAM, chunk, http2_frame, http2_request, post, websocket_frame

# More than the largest limit and the kernel's buffers together.
MOST_BYTES = 128 * MIB


class Flood(NamedTuple):
    protocol: str
    opening: bytes
    filler: bytes  # Repeated without end.
    refusal: bytes  # A pattern for the server's answer, followed by its errors.
    peak_mib: int = 32
    reads: bool = True


TEXT = b"a" * 60_000
GZIP_HEAD = b"\x1f\x8b\x08" + bytes(7)
ZEROS = wire.deflated_zeros(8 * MIB)
BROTLI_BOMB = wire.brotli_zeros(1000)
ZSTD_HEAD, ZSTD_ZEROS = b"\x28\xb5\x2f\xfd\0\x70", b"\2\0\x10\0" * 1000  # The largest window, and runs of 128 KiB.
SNAPPY_HEAD = b"\xff\6\0\0sNaPpY"
SNAPPY_ZEROS = wire.snappy_chunk(0, b"\x81\xfa\3\0\0" + b"\xfe\1\0" * 1012)
CALM = rb"\x07\0\0\0\0\0.{4}\0\0\0\x0b"  # GOAWAY with ENHANCE_YOUR_CALM.
UPLOAD = wire.PREFACE + http2_request(1, END_HEADERS, b"POST", b"/echo")
OPEN_HEADERS = wire.PREFACE + http2_request(1, END_STREAM)
FIELDS = wire.http2_field(b"a", b"b" * 120) * 100
TOO_BIG = rb"\x88.\x03\xf1"  # A close frame with 1009.
HUGE_HELLO = b"\x16\x03\x01\x00\x04\x01\xff\xff\xff"
HELLO_RECORD = b"\x16\x03\x01\x40\x00" + bytes(0x4000)
STREAMS = range(1, 2000, 2)
POSTS = [http2_request(stream, END_HEADERS, b"POST") for stream in STREAMS]
OVERRUN = rb"\0\0\x04\x03\0\0\0\0\x01\0\0\0\x03"  # RST_STREAM with FLOW_CONTROL_ERROR.
MULTIPART = "Content-Type: multipart/form-data; boundary=b"
PARTS, PAIRS = post("/upload", CHUNKED, MULTIPART), post("/upload", CHUNKED)
FIELD = b"--b\r\nContent-Disposition: form-data; name=a\r\n\r\n"
FILE = FIELD.replace(b"=a", b"=a; filename=a")

FLOODS = {
    "line": Flood("lines", b"", TEXT, b"TooLongFrameException"),
    "delimited frame": Flood("delimited", b"", TEXT, b"TooLongFrameException"),
    "length field": Flood("frames", b"\x7f\xff\xff\xff", TEXT, b"TooLongFrameException"),
    "varint length": Flood("varint", b"\xff\xff\xff\xff\x07", TEXT, b"TooLongFrameException"),
    "undecoded bytes": Flood("hoard", b"", TEXT, b"TooLongFrameException", peak_mib=160),
    "zlib inflation": Flood("zlib", GZIP_HEAD, ZEROS, b"DecompressionException"),
    "Brotli inflation": Flood("brotli", BROTLI_BOMB, TEXT, b"limit of 67108864", peak_mib=48),
    "Brotli window": Flood("brotli", b"\x11\x1e", TEXT, b"WINDOW_BITS"),
    "Zstandard inflation": Flood("zstd", ZSTD_HEAD, ZSTD_ZEROS, b"limit of 67108864", peak_mib=48),
    "Zstandard window": Flood("zstd", ZSTD_HEAD[:-1] + b"\x88", ZSTD_ZEROS, b"limit of 16777216"),
    "LZ4 inflation": Flood("lz4", b"", wire.lz4_zeros(16 * MIB), b"limit of 1048576", peak_mib=48),
    "LZ4 block": Flood("lz4", wire.lz4_head(MIB, 16 * MIB + 1), TEXT, b"limit of 16777216"),
    "LZ4 data": Flood("lz4", wire.lz4_head(1 << 30, MIB), TEXT, b"cannot have 1073741824"),
    "Snappy inflation": Flood("snappy", SNAPPY_HEAD, SNAPPY_ZEROS * 20, b"inflates past the limit of 65536"),
    "Snappy chunk": Flood("snappy", SNAPPY_HEAD + b"\0\xff\xff\xff", TEXT, b"limit of 131072"),
    "Snappy stored chunk": Flood("snappy", SNAPPY_HEAD + b"\1\xff\xff\xff", TEXT, b"over the limit of 65536"),
    "Snappy block": Flood("snappy", SNAPPY_HEAD, wire.snappy_chunk(0, b"\xff\xff\xff\x7f"), b"over the limit of 65536"),
    "JSON value": Flood("json", b"", b"[" * 60_000, b"limit of 1048576 bytes"),
    "MQTT packet": Flood("mqtt", b"\x30\xff\xff\xff\x7f", TEXT, b"limit of 8092"),
    "MQTT length": Flood("mqtt", b"\x30", b"\x80" * 60_000, b"more than 4 bytes"),
    "Redis line": Flood("redis", b"", TEXT, b"limit of 65536 bytes"),
    "Redis number": Flood("redis", b"*", b"1" * 60_000, b"limit of 20 bytes"),
    "Redis bulk string": Flood("redis", b"$500000000\r\n", TEXT, b"limit of 67108864"),
    "Redis array": Flood("redis", b"*2000000000\r\n", b":1\r\n" * 10_000, b"limit of 1048576 elements"),
    "Redis arrays in an array": Flood(
        "redis", b"*900000\r\n", b"*1000\r\n" + b"$1\r\na\r\n" * 1000, b"limit of 1048576 elements", peak_mib=48
    ),
    "Redis nesting": Flood("redis", b"", b"*1\r\n" * 10_000, b"limit of 1024"),
    "Redis array's bytes": Flood(
        "redis", b"*1000000\r\n", b"$60000\r\n" + TEXT + b"\r\n", b"limit of 67108864 bytes", peak_mib=160
    ),
    "STOMP line": Flood("stomp", b"SEND\nname:", TEXT, b"limit of 1024 bytes"),
    "STOMP headers": Flood("stomp", b"SEND\n", b"a:b\n" * 10_000, b"limit of 128 headers"),
    "STOMP declared body": Flood("stomp", b"SEND\ncontent-length:1099511627776\n\n", TEXT, b"limit of 1048576"),
    "STOMP body": Flood("stomp", b"SEND\n\n", TEXT, b"limit of 1048576"),
    "HTTP first line": Flood("http", b"GET /", TEXT, b" 414 .*4096"),
    "HTTP header": Flood("http", b"GET / HTTP/1.1\r\nName: ", TEXT, b" 431 .*8192"),
    "HTTP headers": Flood("http", b"GET / HTTP/1.1\r\n", b"a: b\r\n" * 10_000, b" 431 .*8192"),
    "HTTP chunk line": Flood("http", post("/", CHUNKED) + b"1;", TEXT, b" 400 .*4096"),
    "HTTP trailers": Flood("http", post("/", CHUNKED) + b"0\r\n", b"a: b\r\n" * 10_000, b" 431 .*8192"),
    "HTTP declared body": Flood("aggregated", post("/", f"Content-Length: {1 << 40}"), TEXT, b" 413 "),
    "HTTP chunked body": Flood("aggregated", post("/", CHUNKED), chunk(TEXT), b" 413 "),
    "HTTP inflation": Flood(
        "http",
        post("/", CHUNKED, "Content-Encoding: gzip") + chunk(GZIP_HEAD),
        chunk(ZEROS),
        b"DecompressionException",
        peak_mib=160,
    ),
    "HTTP inflation of br": Flood(
        "http",
        post("/", CHUNKED, "Content-Encoding: br") + chunk(BROTLI_BOMB),
        chunk(TEXT),
        b"limit of 67108864",
        peak_mib=160,
    ),
    "form parts": Flood("form", PARTS, chunk(FILE + TEXT + b"\r\n"), b" 413 .*maxFields"),
    "form fields": Flood("form", PAIRS, chunk(b"a&" * 30_000), b" 413 .*maxFields"),
    "form name": Flood("form", PAIRS, chunk(TEXT), b" 413 .*maxBufferedBytes"),
    "form value": Flood("form", PAIRS + chunk(b"a="), chunk(TEXT), b" 413 .*maxFieldSize"),
    "form part's value": Flood("form", PARTS + chunk(FIELD), chunk(TEXT), b" 413 .*maxFieldSize"),
    "form part's headers": Flood("form", PARTS + chunk(b"--b\r\n"), chunk(b"a: b\r\n" * 9999), b" 413 .*maxPartHeader"),
    "form padding": Flood("form", PARTS + chunk(b"--b"), chunk(b" " * 60_000), b" 400 .*blanks"),
    "form declared body": Flood("form", post("/upload", f"Content-Length: {1 << 40}"), TEXT, b" 413 .*maxBodySize"),
    "form file": Flood("form", PARTS + chunk(FILE), chunk(TEXT), b" 413 .*maxBodySize"),
    "form memory": Flood("form in memory", PARTS + chunk(FILE), chunk(TEXT), b" 413 .*maxMemorySize", peak_mib=160),
    "WebSocket frame": Flood("websocket", wire.websocket_head(0x82, 1 << 40), TEXT, TOO_BIG),
    "WebSocket control frame": Flood("websocket", b"", websocket_frame(0x89, TEXT), rb"\x88.\x03\xea"),
    "WebSocket message": Flood(
        "websocket", websocket_frame(0x02, b""), websocket_frame(0, TEXT), b"TooLongFrameException"
    ),
    "WebSocket inflation": Flood(
        "websocket",
        b"",
        websocket_frame(0xC2, wire.deflated_zeros(64 * MIB + 1)[:-4]),
        TOO_BIG,
        peak_mib=160,
    ),
    "TLS hello": Flood("tls", HUGE_HELLO, HELLO_RECORD, b"excessive message size"),
    "TLS hello for SNI": Flood("sni", HUGE_HELLO, HELLO_RECORD, b"over the limit of 65536"),
    "TLS record": Flood("tls", b"\x16\x03\x01\xff\xff", TEXT, b"NotSslRecordException"),
    "HTTP/2 header list": Flood(
        "http2",
        OPEN_HEADERS + http2_frame(wire.CONTINUATION, END_HEADERS, 1, FIELDS),
        b"",
        b"431",
    ),
    "HTTP/2 header block": Flood("http2", OPEN_HEADERS, http2_frame(wire.CONTINUATION, 0, 1, FIELDS), CALM),
    "HTTP/2 small CONTINUATION": Flood("http2", OPEN_HEADERS, http2_frame(wire.CONTINUATION, 0, 1) * 1000, CALM),
    "HTTP/2 empty DATA": Flood("http2", UPLOAD, http2_frame(wire.DATA, 0, 1) * 1000, CALM),
    "HTTP/2 streams": Flood(
        "http2",
        wire.PREFACE + b"".join(POSTS[:300]),
        b"",
        rb"\0\0\x04\x03\0\0\0\0\xc9\0\0\0\x07",  # REFUSED_STREAM for the 101st.
    ),
    "HTTP/2 refused streams": Flood("http2", wire.PREFACE + b"".join(POSTS), b"", CALM),
    "HTTP/2 resets": Flood(
        "http2",
        wire.PREFACE
        + b"".join(http2_request(n, END_HEADERS) + http2_frame(wire.RST_STREAM, 0, n, b"\0\0\0\x08") for n in STREAMS),
        b"",
        CALM,
    ),
    "HTTP/2 window": Flood("http2", UPLOAD, http2_frame(wire.DATA, 0, 1, bytes(16384)), OVERRUN),
    "HTTP/2 unread control frames": Flood(
        "http2", wire.PREFACE, http2_frame(wire.PING, 0, 0, bytes(8)) * 4000, b"control frames wait", reads=False
    ),
}


def send_until_refused(server, flood):
    """Gives how many bytes had been sent by then, most of which may still have been in the kernel."""
    sent, answer, unsent = 0, b"", memoryview(flood.opening or flood.filler)
    reading, deadline = flood.reads, time.monotonic() + PATIENCE_SECONDS
    with server.connect(flood.protocol) as peer:
        if flood.protocol == "websocket":
            wire.open_websocket(peer, wire.DEFLATE)
        peer.setblocking(False)
        while not re.search(flood.refusal, said := answer + server.errors().encode(), re.DOTALL):
            assert time.monotonic() < deadline, f"not refused after {sent} bytes: {said[-500:]!r}"
            writing = unsent and sent < MOST_BYTES
            readable, writable, _ = select.select([peer] if reading else [], [peer] if writing else [], [], 0.005)
            try:
                if readable:
                    more = peer.recv(1 << 16)
                    answer, reading = answer + more, bool(more)
                elif writable:
                    count = peer.send(unsent)
                    sent, unsent = sent + count, unsent[count:] or memoryview(flood.filler)
            except ConnectionError:
                unsent = b""
    return sent


class LimitsTest(unittest.TestCase):
    def test_input_past_each_limit_is_refused(self):
        for name, flood in FLOODS.items():

            def scenario(server):
                buffers = server.live_buffers()
                with bystander(server) as trips:
                    start = time.monotonic()
                    sent = send_until_refused(server, flood)
                    figures = f"refused in {(time.monotonic() - start) * 1000:.0f} ms, after {sent / MIB:.2f} MiB"
                server.report(name, f"{figures}; slowest echo {max(trips) * 1000:.0f} ms")
                server.await_connections(0)
                self.assertEqual(server.live_buffers(), buffers)
                server.check_peak(flood.peak_mib)

            with self.subTest(name):
                on_each_reactor(self, scenario)
