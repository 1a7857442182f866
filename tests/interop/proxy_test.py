"""Our handlers through tinyproxy, microsocks and Dante, curl through our SOCKS server, and the PROXY header."""

import random
import socket

from peers import PATIENCE_SECONDS, InteropTest, example, free_port, peer

BODY = random.Random(1).randbytes(3_000_000)
REQUEST = b"GET /file HTTP/1.0\r\n\r\n"


class ProxyTest(InteropTest):
    def start_origin(self):
        (self.folder / "file").write_bytes(BODY)
        return self.start_nginx().split(":")[1]

    def send(self, target, *flags, status=0):
        return self.output_of(peer("proxy_peer"), f"--target={target}", *flags, stdin=REQUEST, status=status)

    def config(self, text):
        path = self.folder / "proxy.conf"
        path.write_text(text)
        return path


class HandlersTest(ProxyTest):
    """The only name that a proxy is given is localhost, for which it asks no name server."""

    def setUp(self):
        super().setUp()
        self.port = self.start_origin()

    def start_tinyproxy(self):
        port = free_port()
        config = self.config(f"Port {port}\nListen 127.0.0.1\nTimeout 60\nBasicAuth alice s3cret\n")
        return self.start_daemon(port, "tinyproxy", "-d", "-c", config)

    def start_microsocks(self):
        port = free_port()
        return self.start_daemon(port, "microsocks", "-i", "127.0.0.1", "-p", str(port), "-u", "alice", "-P", "s3cret")

    def start_dante(self):
        port = free_port()
        rules = "".join(f"{kind} pass {{ from: 127.0.0.0/8 to: 0/0 }}\n" for kind in ["client", "socks"])
        settings = f"logoutput: stderr\ninternal: 127.0.0.1 port = {port}\nexternal: 127.0.0.1\nsocksmethod: none\n"
        return self.start_daemon(port, "danted", "-f", self.config(settings + rules), "-p", self.folder / "dante.pid")

    def assert_fetches(self, host, *via):
        self.assertTrue(self.send(f"{host}:{self.port}", "--via=" + ",".join(via)).endswith(BODY))

    def assert_refused(self, target, via, reason):
        output = self.send(target, f"--via={via}", status=1).decode()
        self.assertRegex(output, f"ProxyConnectException: .*{reason}")
        self.assertNotRegex(output, "alice|wrong")

    def test_tinyproxy(self):
        proxy = self.start_tinyproxy()
        for host in ["127.0.0.1", "localhost"]:
            self.assert_fetches(host, f"http/{proxy}/alice/s3cret")
        self.assert_refused(f"127.0.0.1:{self.port}", f"http/{proxy}", "status: 407")
        self.assert_refused(f"127.0.0.1:{self.port}", f"http/{proxy}/alice/wrong", "status: 40[17]")

    def test_microsocks(self):
        proxy = self.start_microsocks()
        self.assert_fetches("127.0.0.1", f"socks5/{proxy}/alice/s3cret")
        self.assert_refused(f"127.0.0.1:{self.port}", f"socks5/{proxy}", "UNACCEPTED")
        self.assert_refused(f"127.0.0.1:{self.port}", f"socks5/{proxy}/alice/wrong", "authStatus")

    def test_dante(self):
        proxy = self.start_dante()
        self.assert_fetches("127.0.0.1", f"socks4/{proxy}/alice")
        self.assert_fetches("localhost", f"socks5/{proxy}")
        with socket.socket() as refusing:
            refusing.bind(("127.0.0.1", 0))
            self.assert_refused(f"127.0.0.1:{refusing.getsockname()[1]}", f"socks5/{proxy}", "CONNECTION_REFUSED")

    def test_a_chain_of_all_three(self):
        first, second = f"socks5/{self.start_microsocks()}/alice/s3cret", f"socks4/{self.start_dante()}"
        self.assert_fetches("localhost", first, second, f"http/{self.start_tinyproxy()}/alice/s3cret")


class SocksServerTest(ProxyTest):
    def setUp(self):
        super().setUp()
        self.port = self.start_origin()
        self.dns = "--dns=" + self.start_dnsmasq("--host-record=web.test,127.0.0.1")

    def fetch(self, host, *flags, status=0):
        url = f"http://{host}:{self.port}/file"
        return self.output_of("curl", "--disable", "--noproxy", "", "--silent", *flags, url, status=status)

    def test_curl_speaks_each_version_on_each_transport(self):
        for transport in ["nio", "epoll", "io_uring"]:
            proxy = self.start_example("socks", self.dns, f"--transport={transport}")
            for flag, host in [("4", "127.0.0.1"), ("4a", "web.test"), ("5", "127.0.0.1"), ("5-hostname", "web.test")]:
                with self.subTest(transport=transport, flag=flag):
                    self.assertTrue(self.fetch(host, f"--socks{flag}", proxy) == BODY)
            self.fetch("nobody.test", "--socks5-hostname", proxy, status=97)

    def test_curl_must_log_in(self):
        proxy = self.start_ours(example("socks/server"), self.dns, environment={"SOCKS_LOGIN": "alice:s3cret"})
        self.assertTrue(self.fetch("web.test", "--socks5-hostname", proxy, "--proxy-user", "alice:s3cret") == BODY)
        for flags in [["--socks5", proxy, "--proxy-user", "alice:wrong"], ["--socks5", proxy], ["--socks4", proxy]]:
            self.fetch("127.0.0.1", *flags, status=97)

    def test_a_client_that_waits_for_no_answer_loses_nothing(self):
        host, port = self.start_example("socks", self.dns).split(":")
        with socket.create_connection((host, int(port)), PATIENCE_SECONDS) as client:
            client.sendall(b"\5\1\0" + b"\5\1\0\3\x08web.test" + int(self.port).to_bytes(2) + REQUEST)
            client.shutdown(socket.SHUT_WR)
            self.assertTrue(client.makefile("rb").read().endswith(BODY))


class ProxyHeaderTest(ProxyTest):
    def start_haproxy(self, bind_options, rules):
        port = free_port()
        timeouts = "".join(f"  timeout {kind} 60s\n" for kind in ["connect", "client", "server"])
        config = f"global\n  maxconn 50\nlisten edge\n{timeouts}  bind 127.0.0.1:{port} {bind_options}\n  {rules}\n"
        return self.start_daemon(port, "haproxy", "-db", "-f", self.config(config))

    def assert_reports(self, output, version, address):
        header = rf"V{version} PROXY TCP4, 127.0.0.1 port \d+ => 127.0.0.1 port {address.split(':')[1]}"
        self.assertRegex(output.decode(), header + r"(?s:.*)\nGET / HTTP/1.1\r\n")

    def test_curl_sends_version_1(self):
        server = self.start_ours(peer("proxy_peer"))
        self.assert_reports(self.curl("--haproxy-protocol", f"http://{server}"), 1, server)

    def test_haproxy_sends_both_versions(self):
        server = self.start_ours(peer("proxy_peer"))
        for version, option in [(1, "send-proxy"), (2, "send-proxy-v2")]:
            front = self.start_haproxy("", f"server ours {server} {option}")
            self.assert_reports(self.curl(f"http://{front}"), version, front)

    def test_haproxy_describes_the_tls_session(self):
        pem = self.folder / "both.pem"
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", pem]
        self.output_of("openssl", "req", "-x509", *key, "-subj", "/CN=web.test", "-out", pem)
        rule = f"server ours {self.start_ours(peer('proxy_peer'))} send-proxy-v2-ssl proxy-v2-options authority"
        port = self.start_haproxy(f"ssl crt {pem} alpn http/1.1", rule).split(":")[1]
        output = self.curl("--cacert", str(pem), "--resolve", f"web.test:{port}:127.0.0.1", f"https://web.test:{port}")
        self.assertIn(b"\n01=http/1.1\n02=web.test\nssl=true\n21=TLSv1.3\n", output)

    def test_haproxy_reads_both_of_our_versions(self):
        reply = "%[src] %[src_port] %[dst] %[dst_port] %[fc_pp_authority]"
        rules = f'mode http\n  http-request return content-type x/y lf-string "{reply}"'
        front = self.start_haproxy("accept-proxy", rules)
        self.assertIn(b"\r\n\r\n192.0.2.1 11 192.0.2.2 22 ", self.send(front, "--header=1"))
        self.assertIn(b"\r\n\r\n2001:db8::1 11 2001:db8::2 22 host.test", self.send(front, "--header=2"))
