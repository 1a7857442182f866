"""MQTT 3.1, 3.1.1 and 5: Mosquitto's clients against our broker, and our codec as a client of Mosquitto's broker."""

import itertools
import random
import subprocess

from peers import PATIENCE_SECONDS, InteropTest, free_port, peer

VERSIONS = {"mqttv31": 3, "mqttv311": 4, "mqttv5": 5}
NUMBERS = itertools.count()


class MqttTest(InteropTest):
    def client(self, program, version, *arguments):
        return [program, "-h", "127.0.0.1", "-p", self.port, "-V", version, *arguments]

    def publish(self, version, *arguments, stdin=b""):
        self.output_of(*self.client("mosquitto_pub", version, *arguments), stdin=stdin)

    def subscribe(self, version, count, *arguments):
        """Returns once the subscriptions stand, which a retained message shows. Gives the process."""
        topic = f"ready/{next(NUMBERS)}"
        self.publish("mqttv311", "-t", topic, "-m", "ready", "-r", "-q", "1")
        flags = ["-C", str(count + 1), "-W", str(PATIENCE_SECONDS), "-t", topic]
        command = self.client("mosquitto_sub", version, *arguments, *flags)
        subscriber = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE))
        self.addCleanup(subscriber.kill)
        self.assertIn(b"ready", subscriber.stdout.readline())
        return subscriber


class OurBrokerTest(MqttTest):
    def setUp(self):
        super().setUp()
        self.port = self.start_example("mqtt", "--threads=3").rpartition(":")[2]

    def test_each_version_reaches_each_other(self):
        payload = random.Random(1).randbytes(200_000)
        for sender, receiver in itertools.product(VERSIONS, repeat=2):
            with self.subTest(sender=sender, receiver=receiver):
                subscriber = self.subscribe(receiver, 3, "-t", "a/+/c", "-t", "b/#", "-q", "2", "-F", "%t %q %r %p")
                self.publish(sender, "-t", "a/b", "-m", "unwanted", "-q", "1")
                self.publish(sender, "-t", "a/é/c", "-m", "first", "-q", "1", "-u", "user", "-P", "password")
                self.publish(sender, "-t", "b/1/2", "-s", "-q", "1", stdin=payload)
                self.publish(sender, "-t", "b", "-n")
                expected = "a/é/c 1 0 first\nb/1/2 1 0 ".encode() + payload + b"\nb 0 0 \n"
                self.assertTrue(subscriber.stdout.read() == expected)

    def test_a_drain_delivers_the_backlog(self):
        # The subscriber stalls, since nobody reads its output yet.
        subscriber = self.subscribe("mqttv311", 150, "-t", "slow", "-q", "1")
        line = b"x" * 100_000 + b"\n"
        self.publish("mqttv311", "-t", "slow", "-q", "1", "-m", line.strip().decode(), "--repeat", "150")
        self.servers[f"127.0.0.1:{self.port}"].terminate()
        self.assertTrue(subscriber.stdout.read() == line * 150)

    def test_retained_messages_are_replaced_and_removed(self):
        for version in VERSIONS:
            with self.subTest(version):
                for topic, *message in ("a", "-m", "old"), ("a", "-m", version), ("b", "-m", "old"), ("b", "-n"):
                    self.publish(version, "-t", f"kept/{topic}", *message, "-r", "-q", "1")
                self.publish(version, "-t", "kept/c", "-m", "last", "-r", "-q", "1")
                command = self.client("mosquitto_sub", version, "-t", "kept/#", "-C", "2", "-F", "%t %r %p")
                self.assertEqual(self.output_of(*command).decode(), f"kept/a 1 {version}\nkept/c 1 last\n")

    def test_a_client_that_dies_leaves_its_will(self):
        for version in VERSIONS:
            with self.subTest(version):
                subscriber = self.subscribe(version, 1, "-t", "will")
                self.publish(version, "-t", "t", "-n", "--will-topic", "will", "--will-payload", "left politely")
                self.subscribe(version, 1, "--will-topic", "will", "--will-payload", "died").kill()
                self.assertEqual(subscriber.stdout.read(), b"died\n")

    def test_many_messages_arrive_in_order(self):
        lines = b"".join(b"%d\n" % number for number in range(3000))
        subscriber = self.subscribe("mqttv5", 3000, "-t", "t", "-q", "1")
        self.publish("mqttv311", "-t", "t", "-l", "-q", "1", stdin=lines)
        self.assertTrue(subscriber.stdout.read() == lines)

    def test_properties_are_forwarded(self):
        subscriber = self.subscribe("mqttv5", 1, "-t", "t", "-F", "%p|%C|%R|%D|%F|%P|%E")
        properties = [
            "content-type text/plain",
            "response-topic back",
            "correlation-data 42",
            "payload-format-indicator 1",
            "user-property k 1",
            "user-property k 2",
            "message-expiry-interval 1000",
        ]
        flags = [word for each in properties for word in ["-D", "publish", *each.split()]]
        self.publish("mqttv5", "-t", "t", "-m", "hi", *flags)
        self.assertRegex(subscriber.stdout.read(), rb"^hi\|text/plain\|back\|42\|1\|k:1 k:2\|(1000|9\d\d)\n$")


class OurClientTest(MqttTest):
    def setUp(self):
        super().setUp()
        port = free_port()
        config = self.folder / "mosquitto.conf"
        config.write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\n")
        self.start_daemon(port, "mosquitto", "-c", config)
        self.port = str(port)

    def tour(self, version):
        """What our client got, by the packet's type."""
        flags = ["--role=mqtt", f"--port={self.port}", f"--level={VERSIONS[version]}"]
        lines = self.output_of(peer("messaging_peer"), *flags).decode().splitlines()
        packets = dict(line.split(" ", 1) for line in lines)
        expected = "CONNACK SUBACK PUBREC PUBCOMP PUBLISH PUBREL UNSUBACK PUBACK PINGRESP".split()
        self.assertCountEqual(packets, expected)
        self.assertIn("connectReturnCode=0,", packets["CONNACK"])
        self.assertIn("MqttSubAckPayload[2, 0]", packets["SUBACK"])
        self.assertRegex(packets["PUBLISH"], r"topicName=tour/é,.*\] x{20000}$")
        return packets

    def test_the_earlier_versions_send_no_properties(self):
        for version in "mqttv31", "mqttv311":
            with self.subTest(version):
                self.assertIn("properties=[]", self.tour(version)["PUBLISH"])

    def test_version_5(self):
        subscriber = self.subscribe("mqttv5", 2, "-t", "tour/#", "-t", "will", "-F", "%t|%l|%C|%R|%F|%P")
        packets = self.tour("mqttv5")
        self.assertIn("IntegerProperty(33, 20)", packets["CONNACK"])  # Mosquitto's receive maximum.
        for each in "(11, 300)", "(8, ours)", "(1, 1)", "(9, 3 bytes)", "UserProperty(k, 1), UserProperty(k, 2)":
            self.assertIn(each, packets["PUBLISH"])
        self.assertIn("MqttUnsubAckPayload[0, 17]", packets["UNSUBACK"])
        self.assertIn("reasonCode=16,", packets["PUBACK"])
        self.assertEqual(subscriber.stdout.read().decode(), "tour/é|20000||ours|1|k:1 k:2\nwill|4|ours|||\n")
