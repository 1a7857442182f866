"""Redis's protocol: redis-cli and redis-benchmark against our server, and our codec as a client of redis-server."""

import random

from peers import InteropTest, free_port, peer


class ServerTest(InteropTest):
    def setUp(self):
        super().setUp()
        port = self.start_example("redis", "--threads=4").rpartition(":")[2]
        self.server = ["-h", "127.0.0.1", "-p", port]

    def cli(self, *arguments, stdin=b""):
        return self.output_of("redis-cli", *self.server, *arguments, stdin=stdin)

    def test_cli_understands_each_kind_of_reply(self):
        for command, reply in [
            ("ping", "PONG"),
            ("PING hello", '"hello"'),
            ("set a text", "OK"),
            ("get a", '"text"'),
            ("incr a", "(error) ERR value is not an integer or out of range"),
            ("incr b", "(integer) 1"),
            ("del a b c", "(integer) 2"),
            ("get a", "(nil)"),
            ("get", "(error) ERR wrong number of arguments for 'get' command"),
            ("hget a", "(error) ERR unknown command 'hget', with args beginning with: 'a'"),
        ]:
            with self.subTest(command=command):
                self.assertEqual(self.cli("--no-raw", *command.split()).decode().strip(), reply)

    def test_cli_gets_a_binary_value_back(self):
        value = random.Random(1).randbytes(3_000_000)
        self.assertEqual(self.cli("-x", "set", "key", stdin=value), b"OK\n")
        self.assertTrue(self.cli("--raw", "get", "key") == value + b"\n")

    def test_pipelined_benchmark_loses_no_increment(self):
        flags = ["-t", "ping,set,get,incr", "-P", "16", "-n", "20000", "--csv"]
        rows = self.output_of("redis-benchmark", *self.server, *flags).decode().splitlines()[1:]
        self.assertEqual([row.split('"')[1] for row in rows], ["PING_INLINE", "PING_MBULK", "SET", "GET", "INCR"])
        self.assertEqual(self.cli("get", "counter:__rand_int__"), b"20000\n")


class ClientTest(InteropTest):
    def test_each_kind_of_reply_to_pipelined_commands(self):
        port = free_port()
        flags = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", self.folder]
        self.start_daemon(port, "redis-server", *flags)
        value = random.Random(1).randbytes(1_500_000).hex()
        exchanges = [
            ("!PING", "+PONG"),
            (f"SET long {value}", "+OK"),
            ("SET empty ", "+OK"),
            ("MGET empty none long", f"['' nil '{value}']"),
            ("DECRBY n 9223372036854775807", "-9223372036854775807"),
            ("LPUSH n é", "-WRONGTYPE Operation against a key holding the wrong kind of value"),
            ("BLPOP none 0.01", "no array"),
            ("EVAL return{1,{{},{'a',2}},{ok='fine'}} 0", "[1 [[] ['a' 2]] +fine]"),
            ("RPUSH list " + " ".join(map(str, range(20_000))), "20000"),
            ("LRANGE list 0 -1", "[" + " ".join(f"'{number}'" for number in range(20_000)) + "]"),
            ("QUIT", "+OK"),
        ]
        commands = "".join(command + "\n" for command, _ in exchanges).encode()
        replies = self.output_of(peer("messaging_peer"), "--role=redis", f"--port={port}", stdin=commands)
        for (command, expected), reply in zip(exchanges, replies.decode().splitlines(), strict=True):
            self.assertTrue(reply == expected, f"{command[:50]} gave {reply[:50]}")
