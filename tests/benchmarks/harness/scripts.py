"""What script_load says in each protocol, and the exact bytes that every server must answer."""

import base64
import hashlib
import random
from collections.abc import Callable

Exchange = tuple[bytes, bytes]  # A request and its reply.
Script = list[Exchange]  # The first opens a connection.

BODY = b"Hello, World!"
_GET = b"GET /plaintext HTTP/1.1\r\nHost: 127.0.0.1\r\n%s\r\n"
_HELLO = b"HTTP/1.1 200 OK\r\ncontent-type: text/plain\r\ncontent-length: 13\r\n%s\r\n" + BODY

HELLO: Exchange = (_GET % b"", _HELLO % b"")
HELLO_AND_CLOSE: Exchange = (_GET % b"Connection: close\r\n", _HELLO % b"connection: close\r\n")

# With Host, they make a dozen.
_BROWSER_HEADERS = b"""\
Connection: keep-alive\r
User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36\r
Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8\r
Accept-Encoding: gzip, deflate, br, zstd\r
Accept-Language: en-GB,en;q=0.9,de;q=0.7\r
Referer: http://127.0.0.1/articles/index.html?page=2\r
Upgrade-Insecure-Requests: 1\r
Sec-Fetch-Site: same-origin\r
Sec-Fetch-Mode: navigate\r
Sec-Fetch-Dest: document\r
Cookie: theme=dark; consent=1; visit=%s\r
"""


def _varied(exchange: Callable[[random.Random], Exchange]) -> Script:
    """A prime number of different ones, so that a stale or misrouted reply differs from the right one."""
    source = random.Random(1)
    return [exchange(source) for _ in range(1 + 31)]


def _echoed(message: bytes) -> Exchange:
    return message, message


def repeat(exchange: Exchange) -> Script:
    return [exchange, exchange]


def echo(size: int) -> Script:
    return _varied(lambda source: _echoed(source.randbytes(size)))


def frames(count: int, size: int) -> Script:
    prefix = size.to_bytes(4, "big")
    return _varied(lambda source: _echoed(b"".join(prefix + source.randbytes(size) for _ in range(count))))


def browser() -> Script:
    return _varied(lambda source: (_GET % (_BROWSER_HEADERS % source.randbytes(32).hex().encode()), HELLO[1]))


def post(size: int) -> Script:
    request = b"POST /echo HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %d\r\n\r\n" % size
    reply = b"HTTP/1.1 200 OK\r\ncontent-type: application/octet-stream\r\ncontent-length: %d\r\n\r\n" % size
    return [(request + body, reply + body) for body, _ in echo(size)]


def multipart(fields: int, size: int) -> Script:
    """Forms as Chromium writes them. The answer is the sizes of the names and the contents, added up."""

    def form(source: random.Random) -> Exchange:
        boundary = b"----WebKitFormBoundary" + source.randbytes(8).hex().encode()
        parts = [(b"field%d" % n, b"", source.randbytes(source.randint(2, 40)).hex().encode()) for n in range(fields)]
        parts.append((b"photo", b'; filename="photo.jpg"\r\nContent-Type: image/jpeg', source.randbytes(size)))
        layout = b'--%s\r\nContent-Disposition: form-data; name="%s"%s\r\n\r\n%s\r\n'
        body = b"".join(layout % (boundary, *part) for part in parts) + b"--%s--\r\n" % boundary
        head = b"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: multipart/form-data; boundary=%s\r\n" % boundary
        total = b"%d" % sum(len(name) + len(content) for name, _, content in parts)
        reply = b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(total), total)
        return head + b"Content-Length: %d\r\n\r\n%s" % (len(body), body), reply

    return _varied(form)


def websocket(count: int, size: int) -> Script:
    """Batches of text messages, each one frame with a mask of its own."""
    assert size < 126 and size % 4 == 0

    def batch(source: random.Random) -> Exchange:
        request = reply = b""
        for _ in range(count):
            text, mask = source.randbytes(size // 2).hex().encode(), source.randbytes(4)
            request += bytes([0x81, 0x80 | size]) + mask + bytes(a ^ b for a, b in zip(text, mask * (size // 4)))
            reply += bytes([0x81, size]) + text
        return request, reply

    key = base64.b64encode(bytes(range(16)))
    accept = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
    upgrade = b"upgrade: websocket\r\nconnection: upgrade\r\n"
    opening = (
        b"GET /echo HTTP/1.1\r\nhost: 127.0.0.1\r\n%ssec-websocket-version: 13\r\nsec-websocket-key: %s\r\n\r\n"
        % (upgrade, key),
        b"HTTP/1.1 101 Switching Protocols\r\n%ssec-websocket-accept: %s\r\n\r\n" % (upgrade, accept),
    )
    return [opening, *_varied(batch)[1:]]


def mqtt(count: int, size: int) -> Script:
    """Batches of PUBLISH packets. Only the last has QoS 1, and its PUBACK carries a sum over all: see mqtt_sink.cc."""

    def batch(source: random.Random) -> Exchange:
        request, total = b"", 0
        for number in range(1, count + 1):
            topic, payload = b"plant/line-%d/temperature" % source.randrange(1000), source.randbytes(size)
            body = len(topic).to_bytes(2, "big") + topic + b"\0\1" * (number == count) + payload
            assert len(body) < 128
            request += bytes([0x32 if number == count else 0x30, len(body)]) + body
            total += len(topic) + size + payload[-1]
        return request, b"\x40\x02" + (total % 0xFFFF + 1).to_bytes(2, "big")

    return _varied(batch)
