"""The gateway between curl, nghttp, HAProxy and Python's websockets on one side, and nginx on the other."""

import asyncio
import os
import random
import re
import shutil
import signal
import socket
import ssl
import subprocess
import threading
import time
from pathlib import Path

import websockets
from peers import PATIENCE_SECONDS, example, free_port
from tls_peers import TlsInteropTest

BODY = random.Random(1).randbytes(3_000_000)
SHOW_REQUEST = 'location = /who { return 200 "$http_x_forwarded_for $http_x_forwarded_proto $http_host"; }'


def connect(address):
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=PATIENCE_SECONDS)


def read_until(connection, end):
    received = b""
    while end not in received and (piece := connection.recv(65536)):
        received += piece
    return received


def read_slowly_at_first(connection, size):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    slow_until = time.monotonic() + 2.5
    while size > 0:
        is_slow = time.monotonic() < slow_until
        piece = connection.recv(24_000 if is_slow else 1 << 20)
        assert piece, "the connection has closed"
        size -= len(piece)
        time.sleep(0.05 if is_slow else 0)


class GatewayTest(TlsInteropTest):
    def start_gateway(self, upstreams, *flags):
        """Gives the HOST:PORT, and keeps the process in self.gateway."""
        command = [example("gateway/server"), "--port=0", "--threads=2", f"--upstream={upstreams}", *flags]
        # Freed memory must not count as resident under AddressSanitizer.
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"}
        self.gateway = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment)
        self.addCleanup(self._stop, self.gateway)
        return self.gateway.stdout.readline().decode().split()[-1]

    def start_script(self, script):
        """An upstream that runs `script` on its first connection. Gives its URL."""
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE_SECONDS)

        def run():
            with listener.accept()[0] as connection:
                connection.settimeout(PATIENCE_SECONDS)
                script(connection)

        thread = threading.Thread(target=run)
        thread.start()
        self.addCleanup(thread.join)
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


class ProtocolsTest(GatewayTest):
    def test_both_versions_reach_nginx_on_each_transport(self):
        (self.folder / "file").write_bytes(BODY)
        nginx = self.start_nginx(SHOW_REQUEST)
        for transport in ["nio", "epoll", "io_uring"]:
            gateway = self.start_gateway(f"http://{nginx}", *self.identity, f"--transport={transport}")
            for version in ["--http1.1", "--http2"]:
                with self.subTest(transport=transport, version=version):
                    flags = [version, "--cacert", self.cert, "-H", "X-Forwarded-For: 10.0.0.1"]
                    self.assertEqual(self.curl(*flags, f"https://{gateway}/file"), BODY)
                    self.assertEqual(self.curl(*flags, f"https://{gateway}/who").decode(), f"127.0.0.1 https {gateway}")

    def test_uploads_with_and_without_a_length(self):
        gateway = self.start_gateway("http://" + self.start_example("http"), *self.identity)
        for version in ["--http1.1", "--http2"]:
            for upload in [["--data-binary", "@-"], ["-X", "POST", "-T", "-"]]:
                with self.subTest(version=version, upload=upload):
                    url = f"https://{gateway}/echo"
                    self.assertEqual(self.curl(version, "--cacert", self.cert, *upload, url, stdin=BODY), BODY)

    def test_http2_keeps_trailers_and_interim_answers(self):
        requests = []

        def script(connection):
            requests.append(read_until(connection, b"sum: 1\r\n\r\n"))
            connection.sendall(b"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n")
            connection.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\ny\r\n0\r\nSum: 2\r\n\r\n")

        gateway = self.start_gateway(self.start_script(script), *self.identity)
        (self.folder / "body").write_bytes(b"x")
        output = self.output_of("nghttp", "-v", "-d", self.folder / "body", "--trailer=sum: 1", f"https://{gateway}/")
        self.assertRegex(output.decode(), r"(?s):status: 103.*link: x.*:status: 200.*\) sum: 2")
        self.assertIn(b"transfer-encoding: chunked\r\n", requests[0])
        self.assertNotRegex(requests[0], b"content-length|x-http2")

    def test_http2_resets_a_response_that_is_cut_short(self):
        def script(connection):
            read_until(connection, b"\r\n\r\n")
            connection.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\ny\r\n")

        gateway = self.start_gateway(self.start_script(script), *self.identity)
        output = self.output_of("nghttp", "-v", f"https://{gateway}/").decode()
        self.assertIn("INTERNAL_ERROR", output)
        self.assertNotRegex(output, r"recv DATA frame <[^>]*flags=0x01")

    def test_websocket(self):
        gateway = self.start_gateway("http://" + self.start_example("websocket"), *self.identity)

        async def talk():
            tls = ssl.create_default_context(cafile=self.cert)
            async with websockets.connect(f"wss://{gateway}/echo", ssl=tls) as ws:
                await ws.send(BODY[:50_000])
                return await ws.recv()

        self.assertEqual(asyncio.run(talk()), BODY[:50_000])

    def test_an_https_upstream_is_checked(self):
        nginx = self.start_nginx(f"ssl_certificate {self.cert}; ssl_certificate_key {self.key}; {SHOW_REQUEST}", "ssl")
        for trusted, status in [(self.cert, b"200"), (self.new_certificate("other")[0], b"502")]:
            gateway = self.start_gateway(f"https://{nginx}", f"--upstream_trust={trusted}")
            self.assertEqual(self.curl("-o", os.devnull, "-w", "%{http_code}", f"http://{gateway}/who"), status)

    def test_a_name_is_resolved_and_each_address_is_tried(self):
        port = self.start_nginx(SHOW_REQUEST).split(":")[1]
        # The test holds that port of the name's other address, and does not listen there.
        self.enterContext(socket.socket()).bind(("127.0.0.2", int(port)))
        dns = self.start_dnsmasq("--host-record=up.test,127.0.0.2", "--host-record=up.test,127.0.0.1")
        gateway = self.start_gateway(f"http://gone.test:{port}, http://up.test:{port}", f"--dns={dns}")
        for _ in range(4):
            self.assertEqual(self.curl(f"http://{gateway}/who").decode(), f"127.0.0.1 http {gateway}")

    def test_the_proxy_header_names_the_client(self):
        nginx = self.start_nginx(SHOW_REQUEST)
        gateway = self.start_gateway(f"http://{nginx}", "--proxy_protocol", *self.identity)
        port = free_port()
        (config := self.folder / "haproxy.cfg").write_text(
            "defaults\n timeout connect 60s\n timeout client 60s\n timeout server 60s\n"
            f"listen edge\n bind 127.0.0.1:{port}\n server gateway {gateway} send-proxy-v2\n"
        )
        haproxy = self.start_daemon(port, "haproxy", "-db", "-f", config)
        answer = self.curl("--cacert", self.cert, "--interface", "127.0.0.7", f"https://{haproxy}/who")
        self.assertEqual(answer.decode(), f"127.0.0.7 https {haproxy}")
        with connect(gateway) as direct:
            direct.sendall(b"GET /who HTTP/1.1\r\nHost: a\r\n\r\n")
            self.assertEqual(direct.recv(1), b"")


class OperationTest(GatewayTest):
    def test_sighup_reloads_the_certificate(self):
        gateway = self.start_gateway("http://" + self.start_nginx(SHOW_REQUEST), *self.identity)
        cert, key = self.new_certificate("next")
        shutil.copy(cert, self.cert)
        shutil.copy(key, self.key)
        host, port = gateway.split(":")
        self.assertNotEqual(ssl.get_server_certificate((host, int(port))), Path(cert).read_text())
        self.gateway.send_signal(signal.SIGHUP)
        self.wait_for(lambda: ssl.get_server_certificate((host, int(port))) == Path(cert).read_text())

    def test_sigterm_lets_a_request_finish(self):
        def script(connection):
            read_until(connection, b"\r\n\r\n")
            self.gateway.terminate()
            self.assertEqual(idle.recv(1), b"")
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nlate")

        gateway = self.start_gateway(self.start_script(script), "--proxy_protocol")
        idle = self.enterContext(connect(gateway))
        self.assertEqual(self.curl("--haproxy-protocol", f"http://{gateway}/"), b"late")
        self.assertEqual(self.gateway.wait(PATIENCE_SECONDS), 0)

    def test_clients_that_say_nothing_or_too_little_are_closed(self):
        nginx = "http://" + self.start_nginx(SHOW_REQUEST)
        for flags, sent in [([], b""), ([], b"GET /"), (["--proxy_protocol"], b"PROXY T"), (self.identity, b"")]:
            with connect(self.start_gateway(nginx, "--client_timeout_seconds=0.2", *flags)) as client:
                client.settimeout(8)
                client.sendall(sent)
                self.assertRegex(read_until(client, b"never"), b"(?s)^(HTTP/1.1 408 .*|\x15.*)?$")

    def test_a_client_that_reads_slowly_is_not_timed_out(self):
        # It takes too little for the kernel, which holds megabytes, to ask for more.
        (self.folder / "file").write_bytes(BODY * 4)
        nginx = "http://" + self.start_nginx(SHOW_REQUEST)
        with connect(self.start_gateway(nginx, "--client_timeout_seconds=1")) as client:
            client.sendall(b"GET /file HTTP/1.1\r\nHost: a\r\n\r\n")
            read_slowly_at_first(client, len(BODY) * 4)

    def test_an_upstream_that_reads_slowly_is_not_timed_out(self):
        def script(connection):
            begun = read_until(connection, b"\r\n\r\n").partition(b"\r\n\r\n")[2]
            read_slowly_at_first(connection, len(BODY) - len(begun))
            connection.sendall(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok")
            read_until(connection, b"never")

        gateway = self.start_gateway(self.start_script(script), "--upstream_timeout_seconds=1")
        self.assertEqual(self.curl("-H", "Expect:", "--data-binary", "@-", f"http://{gateway}/", stdin=BODY), b"ok")

    def test_an_http2_client_that_opens_its_window_slowly_is_not_timed_out(self):
        def frame(kind, flags, stream, payload):
            return len(payload).to_bytes(3, "big") + bytes([kind, flags]) + stream.to_bytes(4, "big") + payload

        def script(connection):
            read_until(connection, b"\r\n\r\n")
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n" + bytes(997) + b"end")

        gateway = self.start_gateway(self.start_script(script), "--client_timeout_seconds=1", *self.identity)
        tls = ssl.create_default_context(cafile=self.cert)
        tls.set_alpn_protocols(["h2"])
        with tls.wrap_socket(connect(gateway), server_hostname="127.0.0.1") as client:
            no_window, get = frame(4, 0, 0, b"\0\4\0\0\0\0"), frame(1, 5, 1, b"\x82\x87\x84\1\1a")
            client.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + no_window + get)
            for _ in range(25):
                time.sleep(0.1)
                client.sendall(frame(8, 0, 1, (40).to_bytes(4, "big")))
            self.assertIn(b"end", read_until(client, b"end"))

    def test_metrics_pass_promtool(self):
        nginx = "http://" + self.start_nginx(SHOW_REQUEST)
        gateway = self.start_gateway(nginx, "--metrics_port=0")
        self.curl(f"http://{gateway}/who", f"http://{gateway}/who")
        page = self.curl(f"http://{self.gateway.stdout.readline().decode().split()[-1]}/metrics")
        self.output_of("promtool", "check", "metrics", stdin=page)
        self.assertIn(f'netty_upstream_requests_total{{index="0",upstream="{nginx}"}} 2\n', page.decode())
        self.assertIn(f'netty_upstream_connects_total{{index="0",upstream="{nginx}"}} 1\n', page.decode())

    def test_a_gibibyte_each_way_to_slow_readers_takes_little_memory(self):
        size, block = 1 << 30, BODY[: 1 << 20]

        def send(connection, head):
            connection.sendall(head + b"Content-Length: %d\r\n\r\n" % size)
            for _ in range(size // len(block)):
                connection.sendall(block)

        def receive_slowly(connection):
            with connection.makefile("rb") as stream:
                while stream.readline() != b"\r\n":
                    pass
                for count in range(size // len(block)):
                    time.sleep(1 if count == 0 else 0.001)
                    self.assertTrue(stream.read(len(block)) == block)

        def script(connection):
            receive_slowly(connection)
            send(connection, b"HTTP/1.1 200 OK\r\n")

        def mebibytes(field):
            return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self.gateway.pid}/status").read_text())[1]) / 1024

        with connect(self.start_gateway(self.start_script(script))) as client:
            # A sanitizer's own memory is there from the start.
            at_start = mebibytes("VmRSS") if b"__asan_init" in example("gateway/server").read_bytes() else 0
            send(client, b"PUT / HTTP/1.1\r\nHost: a\r\n")
            receive_slowly(client)
        self.assertLess(mebibytes("VmHWM") - at_start, 32)

    def test_an_upstream_that_is_killed_under_load_costs_no_request_and_no_descriptor(self):
        def start_victim():
            command = [example("http/server"), f"--port={port}", "--threads=1"]
            victim = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE))
            self.addCleanup(victim.kill)
            self.assertIn(b"listening", victim.stdout.readline())
            return victim

        def metric(name):
            page = self.curl(f"http://{metrics}/metrics").decode()
            return [int(value) for value in re.findall(rf"^netty_upstream_{name}{{.*}} (\d+)$", page, re.MULTILINE)]

        def descriptors():
            return len(os.listdir(f"/proc/{self.gateway.pid}/fd"))

        port = free_port()
        victim = start_victim()
        upstreams = f"http://127.0.0.1:{port},http://{self.start_example('http', '--threads=1')}"
        gateway = self.start_gateway(upstreams, "--metrics_port=0")
        metrics = self.gateway.stdout.readline().decode().split()[-1]
        before, stop, answers = descriptors(), threading.Event(), []

        def load():
            with connect(gateway) as client:
                while not stop.is_set():
                    client.sendall(b"GET /plaintext HTTP/1.1\r\nHost: a\r\n\r\n" * 4)
                    received = b""
                    while received.count(b"World!") < 4 and b" 50" not in received and (piece := client.recv(4096)):
                        received += piece
                    answers.append(received.count(b"HTTP/1.1 200 OK"))

        clients = [threading.Thread(target=load) for _ in range(16)]
        for client in clients:
            client.start()
        try:
            for _ in range(3):
                served = metric("requests_total")[0]
                self.wait_for(lambda: metric("requests_total")[0] > served + 200)
                failed = metric("failures_total")[0]
                victim.kill()
                self.wait_for(lambda: metric("failures_total")[0] > failed + 50)
                victim = start_victim()
        finally:
            stop.set()
            for client in clients:
                client.join()
        self.assertEqual(set(answers), {4})
        self.wait_for(lambda: descriptors() == before + sum(metric("idle_connections")))
