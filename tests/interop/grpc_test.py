"""gRPC's own client against grpc_server.cc and the grpc example, with messages that are plain bytes."""

import queue
import random
import subprocess
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc  # type: ignore[import]
from peers import PATIENCE_SECONDS, InteropTest, example


class GrpcTest(InteropTest):
    def setUp(self) -> None:
        super().setUp()
        program = example("").parent / "tests/interop/grpc_server"
        self.server = subprocess.Popen([program, "--port=0"], stdout=subprocess.PIPE)
        self.addCleanup(self._stop, self.server)
        assert self.server.stdout is not None
        address = self.server.stdout.readline().decode().split()[-1]
        # A retry would hide a refused call.
        options = [("grpc.enable_http_proxy", 0), ("grpc.enable_retries", 0)]
        self.channel = self.enterContext(grpc.insecure_channel(address, options))

    def unary(self, name: str, message: bytes = b"", timeout: float = PATIENCE_SECONDS) -> bytes:
        return bytes(self.channel.unary_unary(f"/test/{name}")(message, timeout=timeout))

    @contextmanager
    def open_call(self, name: str) -> Iterator[tuple["queue.Queue[bytes | None]", Any]]:
        """A call that streams both ways. None in the queue ends the client's side."""
        requests: queue.Queue[bytes | None] = queue.Queue()
        try:
            yield requests, self.channel.stream_stream(f"/test/{name}")(iter(requests.get, None), PATIENCE_SECONDS)
        finally:
            requests.put(None)

    def call(self, number: int) -> str:
        """Makes a call of the kind that its number chooses, and names the kind."""
        chance = random.Random(number)
        message = chance.randbytes(300_000 if number % 500 == 3 else chance.randrange(200))
        # The server allows 200 resets of unfinished calls in 30 s.
        if number % 125 == 0:
            with self.open_call("Hang") as (_, call):
                call.initial_metadata()
                self.assertTrue(call.cancel())
                self.assertEqual(call.code(), grpc.StatusCode.CANCELLED)
            return "cancelled"
        if number % 125 == 1:
            with self.assertRaises(grpc.RpcError) as caught:
                self.unary("Hang", message, timeout=0.2)
            self.assertEqual(caught.exception.code(), grpc.StatusCode.DEADLINE_EXCEEDED)
            return "timed out"
        if number % 10 == 2:
            with self.open_call("Early") as (requests, call):
                requests.put(message)
                self.assertEqual(list(call), [message])
            return "answered early"
        if number % 10 == 3:
            with self.open_call("Echo") as (requests, call):
                for _ in range(3):
                    requests.put(message)
                    self.assertTrue(next(call) == message)
                requests.put(None)
                self.assertEqual(list(call), [])
            return "streaming"
        self.assertEqual(self.unary("Echo", message), message)
        return "unary"

    def test_ten_thousand_calls_on_one_connection(self) -> None:
        self.assertEqual(self.unary("Counts"), b"1 1 0")
        with ThreadPoolExecutor(8) as pool:
            kinds = Counter(pool.map(self.call, range(10_000)))
        wanted = {"unary": 7840, "streaming": 1000, "answered early": 1000, "cancelled": 80, "timed out": 80}
        self.assertEqual(kinds, wanted)
        connections, calls, resets = map(int, self.unary("Counts").split())
        self.assertEqual(connections, 1)
        # On a busy machine a call can time out before it is sent. Every Hang call that came must have been reset.
        unsent = 10_002 - calls
        self.assertIn(unsent, range(80))
        self.assertEqual(resets, 160 - unsent)

    def test_a_status_other_than_ok(self) -> None:
        with self.assertRaises(grpc.RpcError) as caught:
            self.unary("Unknown")
        self.assertEqual(caught.exception.code(), grpc.StatusCode.UNIMPLEMENTED)

    def test_a_call_outlasts_a_drain(self) -> None:
        with self.open_call("Echo") as (requests, call):
            requests.put(b"before")
            self.assertEqual(next(call), b"before")
            states: queue.Queue[Any] = queue.Queue()
            self.channel.subscribe(states.put)
            self.server.terminate()
            while states.get(timeout=PATIENCE_SECONDS) == grpc.ChannelConnectivity.READY:
                pass
            self.channel.unsubscribe(states.put)
            requests.put(b"after")
            requests.put(None)
            self.assertEqual(list(call), [b"after"])
        self.server.wait(PATIENCE_SECONDS)


class GrpcExampleTest(InteropTest):
    def setUp(self) -> None:
        super().setUp()
        server = subprocess.Popen([example("grpc/server"), "--port=0"], stdout=subprocess.PIPE)
        self.addCleanup(self._stop, server)
        assert server.stdout is not None
        address = server.stdout.readline().decode().split()[-1]
        self.channel = self.enterContext(grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))

    def test_messages_come_back(self) -> None:
        messages = [b"", b"a" * 1024, random.Random(1).randbytes(300_000)]
        echo = self.channel.stream_stream("/echo.Echo/Echo")
        for compression in (grpc.Compression.NoCompression, grpc.Compression.Gzip):
            for sent in ([], messages):
                self.assertEqual(list(echo(iter(sent), PATIENCE_SECONDS, compression=compression)), sent)

    def test_another_method_is_unimplemented(self) -> None:
        with self.assertRaises(grpc.RpcError) as caught:
            self.channel.unary_unary("/echo.Echo/Other")(b"", PATIENCE_SECONDS)
        self.assertEqual(caught.exception.code(), grpc.StatusCode.UNIMPLEMENTED)
