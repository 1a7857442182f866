"""Connections that are too many, too brief or too slow."""

import random
import time
import unittest
from contextlib import ExitStack

import wire
from served import MIB, PATIENCE_SECONDS, QUICK, SANITIZED, bystander, on_each_reactor, wait_until


class ConnectionsTest(unittest.TestCase):
    @unittest.skipIf(SANITIZED, "UndefinedBehaviorSanitizer needs descriptors of its own")
    def test_accepting_resumes_without_spinning_when_descriptors_run_out(self):
        limit, seconds = 64, 2 if QUICK else 10

        def scenario(server):
            with bystander(server) as trips, ExitStack() as stack:
                connections = [stack.enter_context(server.connect("echo")) for _ in range(2 * limit)]
                wait_until(lambda: "Too many open files" in server.errors(), "accept fails")
                start, cpu = time.monotonic(), server.cpu_seconds()
                earlier = server.errors().count("Too many open files")
                time.sleep(seconds)
                failures = server.errors().count("Too many open files") - earlier
                elapsed, cpu = time.monotonic() - start, server.cpu_seconds() - cpu
                self.assertEqual(server.descriptors(), limit)
                self.assertLessEqual(failures, elapsed + 2)
                self.assertLess(cpu, elapsed / 4)

                # Each close makes room for one that waits, and none of those has been lost.
                start = time.monotonic()
                for connection in connections:
                    connection.sendall(b"x")
                    self.assertEqual(connection.recv(1), b"x")
                    connection.close()
                server.report(
                    "out of descriptors",
                    f"{failures} failed accepts and {cpu:.2f} s of CPU in {elapsed:.1f} s, with {len(trips)} echoes;"
                    f" all {len(connections)} served {time.monotonic() - start:.1f} s later",
                )
            server.await_connections(0)

        on_each_reactor(self, scenario, max_descriptors=limit)

    def test_connections_that_are_reset_leave_nothing(self):
        count, batch = 2_000 if QUICK else 100_000, 100

        def scenario(server):
            choices = random.Random(1)
            buffers, accepted, start = server.live_buffers(), server.accepted(), time.monotonic()
            for _ in range(count // batch):
                for _ in range(batch):
                    protocol, request, _ = choices.choice(wire.EXCHANGES)
                    opening = protocol.encode() + b"\n" + request
                    connection = server.connect()
                    connection.sendall(opening[: choices.choice([0, choices.randrange(len(opening)), len(opening)])])
                    wire.reset(connection)
                accepted += batch + 1
                self.assertEqual(server.accepted(), accepted)  # It also keeps the backlog from overflowing.
            server.await_connections(0)
            server.report("resets", f"{count} connections in {time.monotonic() - start:.1f} s")
            self.assertEqual(server.live_buffers(), buffers)
            server.check_peak(32)

        on_each_reactor(self, scenario)

    def test_peers_that_trickle_are_answered_and_hold_nobody_up(self):
        count = 30 if QUICK else 400

        def scenario(server):
            with bystander(server) as trips, ExitStack() as stack:
                exchanges = [wire.EXCHANGES[i % len(wire.EXCHANGES)] for i in range(count)]
                peers = [(stack.enter_context(server.connect(protocol)), *rest) for protocol, *rest in exchanges]
                for i in range(max(len(request) for _, request, _ in peers)):
                    for connection, request, _ in peers:
                        connection.sendall(request[i:i + 1])
                    time.sleep(0.005 if QUICK else 0.05)
                for connection, _, end in peers:
                    wire.receive_through(connection, end)
            server.report("trickle", f"{count} peers, a byte at a time; slowest echo {max(trips) * 1000:.0f} ms")
            server.check_peak(32)

        on_each_reactor(self, scenario)

    @unittest.skipIf(QUICK, "the timeouts are 10 s")
    def test_a_tls_hello_that_trickles_without_end_is_cut_off(self):
        def scenario(server):
            start = time.monotonic()
            with server.connect("tls") as plain, server.connect("sni") as named:
                waiting = {plain, named}
                for connection in waiting:
                    connection.sendall(b"\x16\x03\x01\x10\x04\x01\x00\x10\x00")
                while waiting and time.monotonic() - start < PATIENCE_SECONDS:
                    time.sleep(0.1)
                    for connection in list(waiting):
                        try:
                            connection.sendall(b"\3")
                        except ConnectionError:
                            self.assertGreaterEqual(time.monotonic() - start, 10)
                            waiting.remove(connection)
                self.assertFalse(waiting)
            server.report("trickled TLS hello", f"closed after {time.monotonic() - start:.1f} s")

        on_each_reactor(self, scenario)

    def test_peers_that_never_read_are_held_back(self):
        each, limit = 1 if QUICK else 10, 256 * MIB
        block = bytes(60_000)
        floods = [
            ("echo", b"", block),
            ("tls", b"", block),
            ("frames", b"", len(block).to_bytes(4, "big") + block),
            ("http", wire.post("/echo", f"Content-Length: {1 << 40}"), block),
            ("websocket", b"", wire.websocket_frame(0x82, block)),
        ]
        if not QUICK:
            floods.append(("http", b"", wire.GET * 1000))

        def scenario(server):
            buffers = server.live_buffers()
            with bystander(server) as trips, ExitStack() as stack:
                sent = []
                for protocol, opening, filler in floods:
                    peers = [server.connect(protocol) for _ in range(each)]
                    peers = [stack.enter_context(wire.secure(peer) if protocol == "tls" else peer) for peer in peers]
                    for peer in peers:
                        if protocol == "websocket":
                            wire.open_websocket(peer)
                        peer.sendall(opening)
                    sent += wire.send_until_stalled(peers, filler, limit)
                self.assertLess(max(sent), limit)
                self.assertEqual(server.errors(), "")
                figures = f"{len(sent)} peers stalled after {max(sent) / MIB:.1f} MiB at most"
            server.report("never reading", f"{figures}; slowest echo {max(trips) * 1000:.0f} ms")
            server.await_connections(0)
            self.assertEqual(server.live_buffers(), buffers)
            server.check_peak(32 + 2 * len(sent))

        on_each_reactor(self, scenario)

    @unittest.skipIf(QUICK, "it takes many pings to fill the kernel's buffers")
    def test_a_websocket_peer_that_pings_and_never_reads_costs_no_memory(self):
        def scenario(server):
            with bystander(server) as trips, server.connect("websocket") as peer:
                wire.open_websocket(peer)
                [sent] = wire.send_until_stalled([peer], wire.websocket_frame(0x89, bytes(125)) * 500, 256 * MIB)
                self.assertEqual(server.errors(), "")
            server.report("unread pongs", f"{sent / MIB:.0f} MiB of pings; slowest echo {max(trips) * 1000:.0f} ms")
            server.check_peak(32)

        on_each_reactor(self, scenario)
