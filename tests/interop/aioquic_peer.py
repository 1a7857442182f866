"""aioquic as an HTTP/3 client of 127.0.0.1. See http3_test.py for what it sends and prints.

Usage: aioquic_peer.py PORT TRUST hello|echo
"""

import select
import socket
import sys
import time
from collections import defaultdict
from collections.abc import Callable

from aioquic.h3 import connection as h3, events as h3_events  # type: ignore[import]
from aioquic.quic import configuration, connection as quic, events as quic_events  # type: ignore[import]


class Client:
    def __init__(self, port: int, trust: str) -> None:
        self.server = ("127.0.0.1", port)
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.connect(self.server)
        settings = configuration.QuicConfiguration(alpn_protocols=h3.H3_ALPN, server_name="127.0.0.1", cafile=trust)
        self.quic = quic.QuicConnection(configuration=settings)
        self.quic.connect(self.server, time.monotonic())
        self.http = h3.H3Connection(self.quic)
        self.answers: defaultdict[int, bytearray] = defaultdict(bytearray)
        self.whole: set[int] = set()

    def request(self, method: bytes, path: bytes, is_whole: bool) -> int:
        stream: int = self.quic.get_next_available_stream_id()
        head = [(b":method", method), (b":scheme", b"https"), (b":authority", b"127.0.0.1"), (b":path", path)]
        self.http.send_headers(stream, head, end_stream=is_whole)
        return stream

    def run_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self.transmit()
            if select.select([self.socket], [], [], max(0, self.quic.get_timer() - time.monotonic()))[0]:
                self.quic.receive_datagram(self.socket.recv(65_536), self.server, time.monotonic())
            else:
                self.quic.handle_timer(time.monotonic())
            self._take_events()

    def transmit(self) -> None:
        for datagram, _ in self.quic.datagrams_to_send(time.monotonic()):
            self.socket.send(datagram)

    def _take_events(self) -> None:
        while (event := self.quic.next_event()) is not None:
            if isinstance(event, (quic_events.ConnectionTerminated, quic_events.StreamReset)):
                sys.exit(str(event))
            for part in self.http.handle_event(event):
                if isinstance(part, h3_events.DataReceived):
                    self.answers[part.stream_id] += part.data
                elif (fields := dict(part.headers)).get(b":status") != b"200":
                    self.answers[part.stream_id] += b"sum: " + fields[b"sum"]
                if part.stream_ended:
                    self.whole.add(part.stream_id)


def main() -> None:
    client = Client(int(sys.argv[1]), sys.argv[2])
    if sys.argv[3] == "hello":
        streams = [client.request(b"GET", b"/plaintext", is_whole=True) for _ in range(250)]
    else:
        streams = [client.request(b"POST", b"/echo", is_whole=False)]
        client.http.send_data(streams[0], sys.stdin.buffer.read(), end_stream=False)
        client.http.send_headers(streams[0], [(b"sum", b"1")], end_stream=True)
        # In mid-transfer the client changes its keys, and then the id by which it calls the server.
        for size, change in (100_000, client.quic.request_key_update), (500_000, client.quic.change_connection_id):
            client.run_until(lambda: len(client.answers[streams[0]]) > size)
            change()
    client.run_until(lambda: len(client.whole) == len(streams))
    sys.stdout.buffer.writelines(client.answers[stream] for stream in streams)
    client.quic.close(h3.ErrorCode.H3_NO_ERROR)
    client.transmit()


main()
