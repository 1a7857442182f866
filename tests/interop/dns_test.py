"""DNS: our resolver and our codec against dnsmasq, and dig against our codec."""

from peers import InteropTest, peer

MANY = [f"10.1.0.{number}" for number in range(1, 101)]


class DnsmasqTest(InteropTest):
    def setUp(self):
        super().setUp()
        self.server = self.start_dnsmasq(
            "--host-record=web.test,10.0.0.1,fd00::1",
            "--cname=www.test,web.test",
            "--srv-host=_http._tcp.test,web.test,80,1,2",
            "--mx-host=test,web.test,5",
            "--txt-record=web.test,hello,world",
            *(f"--host-record=many.test,{address}" for address in MANY),
        )

    def ask(self, name, *flags, status=0):
        output = self.output_of(peer("dns_peer"), f"--server={self.server}", f"--name={name}", *flags, status=status)
        return output.decode().splitlines()

    def test_resolver_finds_addresses_on_each_transport(self):
        for transport in ["nio", "epoll", "io_uring"]:
            with self.subTest(transport=transport):
                flag = f"--transport={transport}"
                self.assertEqual(self.ask("www", flag), ["10.0.0.1", "fd00::1"])
                # These do not fit into 512 bytes, so they come over TCP.
                self.assertCountEqual(self.ask("many.test", flag), MANY)
                self.assertEqual(self.ask("nobody.test.", flag, status=1), [])

    def test_resolver_finds_other_records(self):
        service = b"\0\1\0\2\0\x50\3web\4test\0".hex()
        self.assertEqual(self.ask("_http._tcp.test", "--type=33"), [f"_http._tcp.test. 60 SRV {service}"])
        self.assertEqual(self.ask("www.test", "--type=16"), ["web.test. 60 TXT " + b"\5hello\5world".hex()])

    def test_codec_asks_over_udp_and_tcp(self):
        for codec in ["--codec=udp", "--codec=tcp"]:
            with self.subTest(codec=codec):
                exchange = b"\0\5\3web\4test\0".hex()
                self.assertEqual(self.ask("test", "--type=15", codec), ["NoError", f"test. 60 MX {exchange}"])
                self.assertEqual(self.ask("1.0.0.10.in-addr.arpa", "--type=12", codec)[1].split()[-1], "web.test.")
                self.assertEqual(self.ask("nobody.test", "--type=1", codec), ["NXDomain"])
        self.assertEqual(self.ask("many.test", "--type=1", "--codec=udp")[0], "NoError truncated")
        self.assertEqual(len(self.ask("many.test", "--type=1", "--codec=tcp")), 1 + len(MANY))


class DigTest(InteropTest):
    def test_dig_reads_our_responses(self):
        for codec, flag in [("udp", "+notcp"), ("tcp", "+tcp")]:
            with self.subTest(codec=codec):
                host, port = self.start_ours(peer("dns_peer"), f"--codec={codec}").split(":")
                output = self.output_of("dig", "-r", f"@{host}", "-p", port, flag, r"Odd\.na\007me.test")
                text = " ".join(output.decode().split())
                for part in [
                    "status: NOERROR",
                    "flags: qr aa;",
                    "udp: 1232",
                    "CLIENT-SUBNET: 192.0.240.0/20/0",
                    r"Odd\.na\007me.test. 60 IN A 10.0.0.1",
                    "60 IN SRV 1 2 80 web.test.",
                    "ptr.test. 5 IN PTR web.test.",
                ]:
                    self.assertIn(part, text)
