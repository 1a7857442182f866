"""Servers under default settings, and peers that try to make them lose data, grow, or keep others waiting."""

import socket
import tempfile
import time
import unittest
import zlib
from contextlib import ExitStack, suppress

import wire
from served import MIB, QUICK, SANITIZED, bystander, on_each_reactor, wait_until

FILLER = bytes(1 << 16)


def count_to_the_end(connection):
    total, room = 0, bytearray(MIB)
    while count := connection.recv_into(room):
        total += count
    return total


def send_for(connection, seconds):
    """Gives how many bytes the other side took in that time."""
    sent, deadline = 0, time.monotonic() + seconds
    connection.settimeout(0.1)
    while time.monotonic() < deadline:
        with suppress(TimeoutError):
            sent += connection.send(FILLER)
    return sent


class LossTest(unittest.TestCase):
    def test_an_upload_that_ends_before_its_echo_is_read_comes_back_whole(self):
        def scenario(server):
            # The second handler reads on whatever waits, so it is sure to have writes queued when the upload ends.
            for protocol in ("echo", "heedless"):
                with server.connect(protocol) as peer:
                    [sent] = wire.send_until_stalled([peer], FILLER, 32 * MIB)
                    peer.shutdown(socket.SHUT_WR)
                    peer.setblocking(True)
                    self.assertEqual(count_to_the_end(peer), sent)
                server.report(f"a half-closed upload to {protocol}", f"all {sent / MIB:.1f} MiB came back")

        on_each_reactor(self, scenario)


class MemoryTest(unittest.TestCase):
    def check_growth(self, name, limit_mib, load):
        def scenario(server):
            before = server.resident_mib()
            with ExitStack() as peers:
                sent = load(lambda protocol: peers.enter_context(server.connect(protocol)))
                growth = server.peak_mib() - before
            server.report(name, f"{sent / MIB:.0f} MiB sent; grew by {growth:.1f} MiB")
            self.assertTrue(SANITIZED or growth < limit_mib, f"grew by {growth:.1f} MiB")
            server.await_connections(0)

        on_each_reactor(self, scenario)

    def test_60_peers_that_never_read(self):
        def load(connect):
            return sum(wire.send_until_stalled([connect("echo") for _ in range(60)], FILLER, 1 << 40))

        self.check_growth("60 peers that never read", 40, load)

    def test_a_shaper_before_a_peer_that_never_reads(self):
        self.check_growth("shaped, never read", 8, lambda connect: send_for(connect("shaped"), 2 if QUICK else 6))

    def test_a_slow_handler_on_a_pool(self):
        self.check_growth("slow handler on a pool", 8, lambda connect: send_for(connect("pooled"), 1 if QUICK else 4))

    def test_a_handler_that_ignores_writability(self):
        def scenario(server):
            with bystander(server), server.connect("heedless") as peer, self.assertRaises(ConnectionError):
                for _ in range(512 * MIB // len(FILLER)):
                    peer.sendall(FILLER)
            self.assertIn("WriteBufferOverflowException", server.errors())
            server.report("heedless echo, never read", "closed at the limit")
            server.check_peak(512)

        on_each_reactor(self, scenario, cap_mib=1024)

    def test_http2_streams_that_nobody_reads(self):
        def scenario(server):
            buffers = server.live_buffers()
            for _ in range(20):
                with server.connect("unauthorized") as peer:
                    peer.sendall(wire.PREFACE)
                    for stream in range(1, 200, 2):
                        head = wire.http2_request(stream, wire.END_HEADERS, b"POST")
                        peer.sendall(head + wire.http2_frame(wire.DATA, wire.END_STREAM, stream, b"unread"))
                    peer.sendall(wire.http2_frame(wire.PING, 0, 0, b"the last"))
                    wire.receive_through(peer, b"the last")
            server.await_connections(0)
            wait_until(lambda: server.live_buffers() == buffers, "the streams' buffers are freed")
            server.report("2,000 unread HTTP/2 streams", "no buffer is left")

        on_each_reactor(self, scenario)


class StallTest(unittest.TestCase):
    def check_others_are_served(self, name, load):
        """A loop that is held up answers nobody until the load has ended, so one echo takes about all of that time."""

        def scenario(server):
            with bystander(server) as trips:
                start = time.monotonic()
                load(server)
                took = time.monotonic() - start
            server.report(name, f"{len(trips)} echoes in {took:.1f} s, the slowest in {max(trips) * 1000:.0f} ms")
            self.assertLess(max(trips), took / 4)

        on_each_reactor(self, scenario)

    def test_websocket_messages_that_inflate_to_60_mib(self):
        count = 6 if QUICK else 30
        frame = wire.websocket_frame(0xC2, wire.deflated_zeros(60 * MIB)[:-4])

        def load(server):
            with ExitStack() as stack:
                peers = [stack.enter_context(server.connect("measured")) for _ in range(count)]
                for peer in peers:
                    wire.open_websocket(peer, wire.DEFLATE)
                for peer in peers:
                    peer.sendall(frame)
                for peer in peers:
                    size = peer.recv(2, socket.MSG_WAITALL)[1]
                    answer = zlib.decompressobj(wbits=-15).decompress(peer.recv(size) + b"\0\0\xff\xff")
                    self.assertEqual(int(answer), 60 * MIB)

        self.check_others_are_served(f"{count} inflating WebSocket messages", load)

    def test_a_coroutine_that_never_has_to_wait(self):
        lines = 200_000 if QUICK else 1_000_000

        def load(server):
            with server.connect(f"coroutine {lines}") as peer:
                self.assertEqual(count_to_the_end(peer), lines * len("a line\n"))

        self.check_others_are_served(f"{lines:,} lines from a coroutine", load)

    def test_a_file_over_tls(self):
        size = (256 if QUICK else 1024) * MIB
        with tempfile.NamedTemporaryFile() as file:
            file.truncate(size)

            def load(server):
                with wire.secure(server.connect(f"file {file.name}")) as peer:
                    self.assertEqual(count_to_the_end(peer), size)

            self.check_others_are_served(f"{size // MIB} MiB file over TLS", load)
