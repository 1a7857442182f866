"""STOMP: Java Netty's codec against ours, over TCP and over WebSocket."""

from pathlib import Path

from peers import InteropTest, peer

HERE = Path(__file__).resolve().parent


class JavaNettyTest(InteropTest):
    def test_frames_come_back(self):
        jars = self.output_of(HERE.parents[1] / "tools/netty_jars").decode().strip()
        jars += ":/usr/share/java/netty-codec-stomp.jar"
        ports = [
            self.start_ours(peer("messaging_peer"), f"--role={role}").rpartition(":")[2]
            for role in ("stomp", "stomp_websocket")
        ]
        lines = self.output_of("java", "-cp", jars, HERE / "NettyStomp.java", *ports).decode().splitlines()
        # Netty 4.1.48 leaves escapes to its user, so the note shows as it was on the wire.
        expected = [
            r"CONNECT [accept-version=1.2, note=a\cb, note-bytes=4] true",
            r"SEND [destination=/a, note=a\cb\n\\, note-bytes=5] true",
            r"SEND [content-length=50000, note-bytes=0] true",
            r"DISCONNECT [note-bytes=0] true",
        ]
        self.assertEqual(lines, expected * 2)
