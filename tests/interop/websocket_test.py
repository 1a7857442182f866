"""WebSocket: Python's websockets and Java Netty in both directions, and the chat page in Chromium."""

import asyncio
import random
import subprocess
from pathlib import Path
from typing import Any

import websockets
from browser import BrowserTest
from peers import PATIENCE_SECONDS, InteropTest, example
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory, ServerPerMessageDeflateFactory

HERE = Path(__file__).resolve().parent
NOISE = random.Random(1).randbytes(3000)
# Repeats near and far, so that a wrong window or context shows.
LINES = ["", "héllo 🌍", "héllo 🌍", NOISE.hex() * 2, NOISE.hex() * 10]
TEXT = "".join(line + "\n" for line in LINES).encode()
# None stands for no compression.
DEFLATE_PARAMETERS: list[dict[str, int] | None] = [
    None,
    {},
    {"server_no_context_takeover": True},
    {"client_no_context_takeover": True},
    {"server_max_window_bits": 9, "client_max_window_bits": 10},
]


class PythonTest(InteropTest):
    def run_async(self, coroutine: Any) -> None:
        asyncio.run(asyncio.wait_for(coroutine, PATIENCE_SECONDS))

    def test_as_client(self) -> None:
        url = f"ws://{self.start_example('websocket')}/echo"

        async def talk(extensions: list[ClientPerMessageDeflateFactory]) -> None:
            async with websockets.connect(url, compression=None, extensions=extensions) as socket:
                self.assertEqual(len(socket.extensions), len(extensions))
                for message in *LINES, b"", NOISE:
                    await socket.send(message)
                    self.assertTrue(await socket.recv() == message)
                await socket.send([NOISE] * 100)
                self.assertTrue(await socket.recv() == NOISE * 100)
                await (await socket.ping(b"ping"))
                await socket.close(4000, "é")
                self.assertEqual((socket.close_code, socket.close_reason), (4000, "é"))

        for parameters in DEFLATE_PARAMETERS:
            with self.subTest(parameters):
                self.run_async(talk([] if parameters is None else [ClientPerMessageDeflateFactory(**parameters)]))

    def test_a_message_that_inflates_too_far(self) -> None:
        async def talk() -> None:
            async with websockets.connect(f"ws://{self.start_example('websocket')}/echo") as socket:
                await socket.send(bytes(5_000_000))
                await socket.wait_closed()
                self.assertEqual(socket.close_code, 1009)

        self.run_async(talk())

    def test_as_server(self) -> None:
        async def serve(extensions: list[ServerPerMessageDeflateFactory]) -> None:
            outcome = asyncio.get_running_loop().create_future()

            async def echo(socket: websockets.WebSocketServerProtocol) -> None:
                async for message in socket:
                    await (await socket.ping())
                    await socket.send([message[:3], message[3:]])
                outcome.set_result((len(socket.extensions), socket.close_code))

            async with websockets.serve(echo, "127.0.0.1", 0, compression=None, extensions=extensions) as server:
                flag = f"--url=ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
                output = await asyncio.to_thread(self.output_of, example("websocket/client"), flag, stdin=TEXT)
                self.assertTrue(output == TEXT)
                self.assertEqual(await outcome, (len(extensions), 1000))

        for parameters in DEFLATE_PARAMETERS:
            with self.subTest(parameters):
                self.run_async(serve([] if parameters is None else [ServerPerMessageDeflateFactory(**parameters)]))


class JavaNettyTest(InteropTest):
    def setUp(self) -> None:
        super().setUp()
        jars = self.output_of(HERE / "../../tools/netty_jars").decode().strip()
        self.output_of("javac", "-cp", jars, "-d", self.folder, HERE / "NettyWebSocket.java")
        self.java = ["java", "-Dfile.encoding=UTF-8", "-cp", f"{jars}:{self.folder}", "NettyWebSocket"]

    def test_as_client(self) -> None:
        url = f"ws://{self.start_example('websocket')}/echo"
        for compress, agreed in ("false", "plain"), ("true", "compressed"):
            with self.subTest(agreed):
                lines = self.output_of(*self.java, "client", url, compress).decode().splitlines()
                texts = ["TextWebSocketFrame héllo, world"] * 2
                binary = "BinaryWebSocketFrame " + "ab" * 20_000
                self.assertEqual(lines, ["PongWebSocketFrame ping", *texts, binary, agreed, "close 4000 done"])

    def test_as_server(self) -> None:
        for compress, agreed in ("false", "plain"), ("true", "compressed"):
            with self.subTest(agreed):
                server = self.enterContext(subprocess.Popen([*self.java, "server"], stdout=subprocess.PIPE, text=True))
                self.addCleanup(server.kill)
                assert server.stdout is not None
                flags = [f"--url=ws://127.0.0.1:{int(server.stdout.readline())}", f"--compress={compress}"]
                self.assertTrue(self.output_of(example("websocket/client"), *flags, stdin=TEXT) == TEXT)
                self.assertEqual(server.communicate(timeout=PATIENCE_SECONDS)[0], f"{agreed}\nclose 1000\n")


class ChromiumTest(BrowserTest):
    def test_only_the_chats_own_page_may_join(self) -> None:
        chat, other = self.start_example("websocket"), self.start_example("websocket")
        browser = self.start_browser()
        script = """const [url, done] = arguments, probe = new WebSocket(url);
            probe.onopen = () => done("open");
            probe.onerror = () => done("refused");"""
        for page, path, outcome in (chat, "chat", "open"), (other, "chat", "refused"), (other, "echo", "open"):
            browser.get(f"http://{page}/")
            self.assertEqual(browser.execute_async_script(script, f"ws://{chat}/{path}"), outcome)

    def test_chat_text_stays_text(self) -> None:
        url = f"http://{self.start_example('websocket')}/"
        browser = self.start_browser()

        def log_of(length: int) -> list[str]:
            wait = WebDriverWait(browser, PATIENCE_SECONDS)
            wait.until(lambda _: len(browser.find_elements(By.CSS_SELECTOR, "#log li")) >= length)
            return [line.text for line in browser.find_elements(By.CSS_SELECTOR, "#log li")]

        browser.get(url)
        self.assertEqual(log_of(1), ["* user1 joined"])
        self.assertIn("permessage-deflate", browser.execute_script("return socket.extensions"))
        first = browser.current_window_handle
        browser.switch_to.new_window("tab")
        browser.get(url)
        self.assertEqual(log_of(1), ["* user2 joined"])

        markup = "<img src=x onerror=\"document.title='run'\"><b>é &amp;</b></li><script>document.title='run'</script>"
        browser.find_element(By.ID, "text").send_keys(markup + "\n")
        self.assertEqual(log_of(2)[1], "[user2] " + markup)
        browser.close()
        browser.switch_to.window(first)
        self.assertEqual(log_of(4)[1:], ["* user2 joined", "[user2] " + markup, "* user2 left"])
        self.assertEqual(browser.find_elements(By.CSS_SELECTOR, "#log li *"), [])
        self.assertEqual(browser.title, "Chat")

        browser.execute_script("socket.close(4000)")
        status = browser.find_element(By.ID, "status")
        WebDriverWait(browser, PATIENCE_SECONDS).until(lambda _: status.text != "Connected")
        self.assertEqual(status.text, "Closed (4000)")
