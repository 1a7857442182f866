"""TLS: openssl and curl against our servers, and our client against openssl and nginx."""

import random
import socket
import ssl
import zlib

from peers import PATIENCE_SECONDS, example
from tls_peers import TlsInteropTest

BODY = random.Random(1).randbytes(3_000_000)
REQUEST = b"GET /plaintext HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n"
VERSIONS = {"-tls1_2": b"TLSv1.2", "-tls1_3": b"TLSv1.3"}


class ServerTest(TlsInteropTest):
    def s_client(self, address, *flags, status=0):
        """It fails unless our close_notify ends the answer."""
        command = ["openssl", "s_client", "-connect", address, "-ign_eof", "-verify_return_error", "-CAfile", self.cert]
        return self.output_of(*command, *flags, stdin=REQUEST, status=status)

    def test_s_client_connects_and_resumes(self):
        address, session = self.start_example("http", *self.identity), str(self.folder / "session")
        for flag, version in VERSIONS.items():
            with self.subTest(flag):
                first = self.s_client(address, flag, "-sess_out", session)
                self.assertIn(b"New, " + version, first)
                self.assertIn(b"Hello, World!", first)
                self.assertIn(b"Reused, " + version, self.s_client(address, flag, "-sess_in", session))

    def test_mutual_tls(self):
        cert, key = self.new_certificate("client")
        address = self.start_example("http", *self.identity, f"--trust={cert}")
        for flag in VERSIONS:
            with self.subTest(flag):
                self.assertIn(b"Hello, World!", self.s_client(address, flag, "-cert", cert, "-key", key))
                self.assertNotIn(b"Hello", self.s_client(address, flag, status=1))

    def test_curl_echoes_on_each_version(self):
        url = f"https://{self.start_example('http', *self.identity)}/echo"
        for version in "1.2", "1.3":
            with self.subTest(version):
                flags = ["--cacert", self.cert, "--tls-max", version, "--data-binary", "@-"]
                self.assertTrue(self.curl(*flags, url, stdin=BODY) == BODY)

    def test_one_port_serves_each_protocol_in_each_wrapper(self):
        host, port = self.start_example("port_unification", *self.identity).split(":")
        for secure in False, True:
            for gzipped in False, True:
                for sent, answer in (b"hi\n", b"hi\n"), (REQUEST, b"Hello, World!"):
                    with self.subTest(secure=secure, gzipped=gzipped, sent=sent):
                        peer = socket.create_connection((host, int(port)), PATIENCE_SECONDS)
                        if secure:
                            peer = ssl.create_default_context(cafile=self.cert).wrap_socket(peer, server_hostname=host)
                        with peer:
                            self.converse(peer, gzipped, sent, answer)

    def test_many_gzipped_lines_are_not_written_one_by_one(self):
        host, port = self.start_example("port_unification").split(":")
        lines = 100_000
        with socket.create_connection((host, int(port)), PATIENCE_SECONDS) as peer:
            peer.sendall(zlib.compress(b"\n" * lines, wbits=31))
            peer.shutdown(socket.SHUT_WR)
            wire = b"".join(iter(lambda: peer.recv(65536), b""))
        self.assertTrue(zlib.decompress(wire, wbits=31) == b"\n" * lines)
        self.assertLess(len(wire), lines // 10)  # Each write takes several bytes.

    def converse(self, peer, gzipped, sent, answer):
        packer, unpacker = zlib.compressobj(wbits=31), zlib.decompressobj(wbits=31)
        peer.sendall(packer.compress(sent) + packer.flush(zlib.Z_SYNC_FLUSH) if gzipped else sent)
        got = b""
        while not got.endswith(answer):
            piece = peer.recv(4096)
            self.assertTrue(piece, got)
            got += unpacker.decompress(piece) if gzipped else piece


class ClientTest(TlsInteropTest):
    def setUp(self):
        super().setUp()
        (self.folder / "body").write_bytes(BODY)

    def fetch(self, address, *flags, status=0):
        return self.output_of(example("http/client"), f"--url=https://{address}/body", *flags, status=status)

    def test_s_server_with_a_client_certificate(self):
        cert, key = self.new_certificate("client")
        for flag in VERSIONS:
            with self.subTest(flag):
                address = self.start_peer(
                    *"openssl s_server -WWW -accept 127.0.0.1:0 -verify_quiet -Verify 1 -verify_return_error".split(),
                    *(flag, "-cert", self.cert, "-key", self.key, "-CAfile", cert),
                    ready="ACCEPT",
                )
                self.assertTrue(self.fetch(address, f"--trust={self.cert}", f"--cert={cert}", f"--key={key}") == BODY)

    def test_nginx_is_trusted_only_with_its_certificate_and_name(self):
        address = self.start_nginx(f"ssl_certificate {self.cert}; ssl_certificate_key {self.key};", "ssl")
        self.assertTrue(self.fetch(address, f"--trust={self.cert}") == BODY)
        self.assertEqual(self.fetch(address, status=1), b"")
        self.assertEqual(self.fetch(address.replace("127.0.0.1", "localhost"), f"--trust={self.cert}", status=1), b"")
