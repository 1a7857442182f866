"""Servers' limits against curl, TLS in operation against openssl and keytool, the pool against nghttpd and nginx."""

import contextlib
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from peers import PATIENCE_SECONDS, InteropTest, free_port, peer
from tls_peers import TlsInteropTest

VERSIONS = ["-tls1_2", "-tls1_3"]

_FILES = r"""
ec="-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
openssl req -x509 $ec -subj /CN=ca -keyout ca.key -out ca.pem
printf '[ca]\ndefault_ca=d\n[d]\ndatabase=db\ndefault_md=sha256\ndefault_crl_days=2\n' > ca.cnf; : > db
ca="openssl ca -config ca.cnf -cert ca.pem -keyfile ca.key"
for name in good bad; do
  openssl req -x509 $ec -subj /CN=$name -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 \
    -keyout $name.key -out $name.pem
done
$ca -valid good.pem; $ca -revoke bad.pem; $ca -gencrl | openssl crl -outform der -out ca.crl
for name in good bad; do
  openssl ocsp -index db -CA ca.pem -rsigner ca.pem -rkey ca.key -issuer ca.pem -cert $name.pem -no_nonce -ndays 1 \
    -respout $name.ocsp
done
keytool() { command keytool -J-XX:TieredStopAtLevel=1 -storepass changeit -noprompt "$@"; }
keytool -importcert -keystore trust.p12 -alias ca -file ca.pem
cp trust.p12 keys.p12
keytool -genkeypair -keystore keys.p12 -alias signer -keyalg EC -dname CN=signer -ext bc:c
keytool -genkeypair -keystore keys.p12 -alias web -keyalg EC -dname CN=web -ext san=ip:127.0.0.1 -signer signer
keytool -exportcert -keystore keys.p12 -alias signer -rfc -file signer.pem
"""


def client_flags(address):
    return [peer("operation_peer"), "--threads=1", "--port=" + address.split(":")[1]]


class LimitsTest(InteropTest):
    def test_a_connection_past_the_limit_waits_until_an_idle_one_is_closed(self):
        url = "http://" + self.start_ours(peer("operation_peer"), "--limit=2", "--idle_millis=100", "--threads=2")
        # curl keeps each connection after its answer, or uses it for another request. Each outlasts the deadline.
        answers = self.curl("--parallel", "--parallel-immediate", *[url + "/slow"] * 5)
        self.assertEqual((len(answers), max(answers.decode())), (5, "2"))

    def test_curl_keeps_a_busy_connection_and_replaces_an_idle_one(self):
        url = "http://" + self.start_ours(peer("operation_peer"), "--idle_millis=200")
        flags = ["--write-out", "/%{num_connects} "]
        self.assertEqual(self.curl(*flags, url + "/slow", url), b"1/1 1/0 ")
        self.assertEqual(self.curl(*flags, "--rate", "1/s", url, url), b"1/1 1/1 ")

    def test_an_idle_http2_connection_ends_with_goaway(self):
        address = self.start_ours(peer("operation_peer"), "--role=http2", "--idle_millis=100")
        self.assertEqual(self.curl("--http2-prior-knowledge", f"http://{address}/slow"), b"1")
        with socket.create_connection(("127.0.0.1", int(address.split(":")[1])), PATIENCE_SECONDS) as client:
            client.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes.fromhex("000000 04 00 00000000"))
            received = b""
            while not received.endswith(b"draining"):
                received += client.recv(1000) or self.fail("the server closed with no warning")
            client.sendall(bytes.fromhex("000008 06 01 00000000") + b"draining")
            with client.makefile("rb") as rest:
                self.assertEqual(rest.read(), bytes.fromhex("000008 07 00 00000000 00000000 00000000"))


class TlsOperationTest(TlsInteropTest):
    @classmethod
    def setUpClass(cls):
        cls.files = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["bash", "-ec", _FILES], cwd=cls.files, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.files, self.folder, dirs_exist_ok=True)
        self.enterContext(contextlib.chdir(self.folder))

    def serve(self, *flags):
        return self.start_ours(peer("operation_peer"), "--cert=good.pem", "--key=good.key", "--idle_millis=100", *flags)

    def s_client(self, address, *flags, path="/"):
        """It reads until the server closes the idle connection."""
        command = ["openssl", "s_client", "-connect", address, "-CAfile", "ca.pem", "-ign_eof", *flags]
        request = f"GET {path} HTTP/1.1\r\n\r\n".encode()
        return subprocess.run(command, input=request, capture_output=True, timeout=PATIENCE_SECONDS).stdout.decode()

    def shake_hands(self, name, server_flags, *flags):
        command = ["openssl", "s_server", "-accept", "127.0.0.1:0", "-www"]
        command += ["-cert", f"{name}.pem", "-key", f"{name}.key"]
        address = self.start_peer(*command, *server_flags, ready="ACCEPT")
        return self.output_of(*client_flags(address), "--role=handshake", "--trust=ca.pem", *flags).decode()

    def test_a_reload(self):
        address = self.serve()
        shutil.copy("bad.pem", "good.pem")
        self.assertIn("does not belong", self.s_client(address, path="/reload"))
        self.assertRegex(self.s_client(address), "subject=CN ?= ?good")
        shutil.copy("bad.key", "good.key")
        self.s_client(address, path="/reload")
        self.assertRegex(self.s_client(address), "subject=CN ?= ?bad")

    def test_a_shared_ticket_key(self):
        first, second, stranger = (self.serve("--ticket_key=" + letter * 16) for letter in "aab")
        for version in VERSIONS:
            self.s_client(first, version, "-sess_out", "session")
            self.assertIn("Reused,", self.s_client(second, version, "-sess_in", "session"))
            self.assertIn("New, TLS", self.s_client(stranger, version, "-sess_in", "session"))

    def test_our_staple_and_key_log(self):
        address = self.serve("--ocsp=good.ocsp", "--key_log=ours")
        for version in VERSIONS:
            self.assertIn("Cert Status: good", self.s_client(address, version, "-status", "-keylogfile", "theirs"))
        theirs = [line for line in Path("theirs").read_text().splitlines() if not line.startswith("#")]
        self.assertCountEqual(Path("ours").read_text().splitlines(), theirs)

    def test_their_staple_and_list(self):
        for version in VERSIONS:
            self.assertEqual(self.shake_hands("good", [version, "-status_file", "good.ocsp"], "--ocsp=1"), "CN=good")
            self.assertIn("revoked", self.shake_hands("bad", [version, "-status_file", "bad.ocsp"], "--ocsp=1"))
            self.assertEqual(self.shake_hands("good", [version], "--crl=ca.crl", "--only=CN=good"), "CN=good")
            self.assertIn("revoked", self.shake_hands("bad", [version], "--crl=ca.crl"))

    def test_a_list_or_a_late_callback_refuses_a_client(self):
        for flag in "--crl=ca.crl", "--only=CN=good":
            address = self.serve("--trust=trust.p12", flag)
            for version in VERSIONS:
                self.assertIn("200 OK", self.s_client(address, version, "-cert", "good.pem", "-key", "good.key"))
                self.assertNotIn("200 OK", self.s_client(address, version, "-cert", "bad.pem", "-key", "bad.key"))

    def test_keytools_store_with_two_keys_and_a_trusted_entry(self):
        address = self.serve("--cert=keys.p12", "--key=WEB", "--trust=keys.p12")
        identity = ["--cert", "good.pem", "--key", "good.key"]
        self.assertEqual(self.curl("--cacert", "signer.pem", *identity, "https://" + address), b"1")
        command = [peer("operation_peer"), "--port=0", "--cert=keys.p12"]
        result = subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS)
        self.assertRegex(result.stderr.decode(), "must name one of the keys in keys.p12: .*'web'")


class PoolTest(TlsInteropTest):
    def connections_for(self, address, *flags):
        (self.folder / "body").write_bytes(b"x" * 50_000)
        return int(self.output_of(*client_flags(address), "--role=pool", "--requests=300", *flags))

    def test_nghttpd_which_fails_a_connection_that_passes_its_limit(self):
        port = free_port()
        flags = ["--no-tls", "--address=127.0.0.1", "--max-concurrent-streams=3", f"--htdocs={self.folder}"]
        address = self.start_daemon(port, "nghttpd", *flags, str(port))
        self.assertEqual(self.connections_for(address, "--limit=1"), 1)
        self.assertIn(self.connections_for(address, "--limit=3"), [2, 3])

    def test_nginx_which_sends_goaway_after_50_requests(self):
        directives = f"ssl_certificate {self.cert}; ssl_certificate_key {self.key};"
        address = self.start_nginx(directives + "http2_max_concurrent_streams 8; keepalive_requests 50;", "ssl http2")
        self.assertGreaterEqual(self.connections_for(address, "--limit=2", f"--trust={self.cert}"), 6)
