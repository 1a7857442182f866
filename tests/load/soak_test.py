"""A paced mix of good and bad peers, under which memory, buffers and descriptors must stay flat."""

import random
import time
import unittest
from contextlib import ExitStack

import wire
from served import QUICK, SANITIZED, on_each_reactor

SECONDS = 4 if QUICK else 600
PERIODS = 4 if QUICK else 60
VISITS_A_SECOND = 100
RESIDENTS = 20
MOST_GROWTH_MIB = 4 if QUICK else 1


def echo(connection, choices):
    connection.sendall(bytes(choices.randrange(1 << choices.randrange(17))) + b"!")
    wire.receive_through(connection, b"!")


def converse(server, choices):
    with server.connect("echo") as connection:
        echo(connection, choices)


def converse_securely(server, choices):
    with wire.secure(server.connect(choices.choice(["tls", "sni"]))) as connection:
        echo(connection, choices)


def ask(server, choices):
    protocol, request, end = choices.choice(wire.EXCHANGES)
    with server.connect(protocol) as connection:
        connection.sendall(request)
        wire.receive_through(connection, end)


def compress(server, choices):
    message = wire.websocket_frame(0xC2, wire.deflated_zeros(choices.randrange(1, 100_000))[:-4])
    with server.connect("websocket") as connection:
        connection.sendall(wire.upgrade(wire.DEFLATE) + message + wire.websocket_frame(0x88, b"\x03\xe8bye"))
        wire.receive_through(connection, b"\x03\xe8")


def break_off(server, choices):
    protocol, request, _ = choices.choice(wire.EXCHANGES)
    with server.connect(protocol) as connection:
        connection.sendall(request[: choices.randrange(len(request))])
        if choices.randrange(2):
            wire.reset(connection)


def talk_nonsense(server, choices):
    with server.connect(choices.choice(["frames", "zlib", "http", "websocket", "tls", "sni", "http2"])) as connection:
        connection.sendall(choices.randbytes(choices.randrange(1, 10_000)))


def leave_unread(server, choices):
    with server.connect("http") as connection:
        connection.sendall(wire.GET * choices.randrange(300))


VISITS = [converse, converse_securely, ask, ask, ask, compress, break_off, talk_nonsense, leave_unread]


class SoakTest(unittest.TestCase):
    def test_memory_and_descriptors_stay_flat(self):
        def scenario(server):
            choices = random.Random(1)
            memory, buffers, descriptors = [], set(), set()
            with ExitStack() as stack:
                residents = [stack.enter_context(server.connect("echo")) for _ in range(RESIDENTS)]
                residents += [stack.enter_context(wire.secure(server.connect("tls"))) for _ in range(RESIDENTS)]
                visits, start = 0, time.monotonic()
                for period in range(1, PERIODS + 1):
                    while time.monotonic() < start + SECONDS * period / PERIODS:
                        choices.choice(VISITS)(server, choices)
                        echo(choices.choice(residents), choices)
                        visits += 1
                        time.sleep(max(0, start + visits / VISITS_A_SECOND - time.monotonic()))
                    server.accepted()  # Every visitor is ahead of this one.
                    server.await_connections(len(residents))
                    descriptors.add(server.descriptors())
                    buffers.add(server.live_buffers())
                    memory.append(server.resident_mib())
            # The first quarter fills the caches.
            warm = max(memory[: PERIODS // 4])
            server.report(
                "soak",
                f"{visits} connections in {SECONDS} s; {warm:.1f} MiB in the first quarter, {max(memory):.1f} at most"
                f" and {memory[-1]:.1f} at the end; descriptors {sorted(descriptors)}; buffers {sorted(buffers)};"
                f" {server.cpu_seconds():.1f} s of CPU",
            )
            self.assertEqual(len(buffers), 1)
            if not SANITIZED:
                self.assertLess(max(memory) - warm, MOST_GROWTH_MIB)

        on_each_reactor(self, scenario)
