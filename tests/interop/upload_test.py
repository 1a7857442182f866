"""Forms and CORS: the upload example against curl and Chromium."""

import contextlib
import os
import random
import re
import socket
import subprocess
import time
from pathlib import Path

from browser import BrowserTest
from peers import PATIENCE_SECONDS, example
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

LARGE = random.Random(1).randbytes(300_000) + b"\r\n--\r\n"
FILES = {"é 日本.bin": LARGE, 'say "hi"; a=b.txt': b"small", "<b>100%.txt": b""}
PART = b'--b\r\nContent-Disposition: form-data; name="f"; filename="%s"\r\n\r\n'
HEAD = b"POST /upload HTTP/1.1\r\nHost: h\r\nContent-Type: multipart/form-data; boundary=b\r\n"
HEAD += b"Content-Length: %d\r\n\r\n"


class UploadTest(BrowserTest):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "root"
        self.root.mkdir()
        for name, content in FILES.items():
            (self.folder / name).write_bytes(content)

    def start(self, *flags):
        return self.start_example("upload", f"--root={self.root}", *flags)

    def stored(self):
        return {path.name: path.read_bytes() for path in self.root.iterdir()}

    def post(self, server, *arguments):
        answer = self.curl("--write-out", "%{http_code}", *arguments, f"http://{server}/upload").decode()
        return int(answer[-3:]), answer[:-3]

    def part(self, name, filename=None):
        def quoted(text):
            return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'

        return ["-F", f"f=@{quoted(self.folder / name)}" + (f";filename={quoted(filename)}" if filename else "")]


class CurlTest(UploadTest):
    def test_names_and_contents_arrive_however_curl_writes_them(self):
        server = self.start()
        parts = [word for name in FILES for word in self.part(name)]
        for flags in [], ["--form-escape"], ["-H", "Transfer-Encoding: chunked"], ["-H", "Expect: 100-continue"]:
            with self.subTest(flags):
                self.assertEqual(self.post(server, *flags, "-F", "note=text", *parts)[0], 200)
                self.assertTrue(self.stored() == FILES)
                for name in FILES:
                    (self.root / name).unlink()

    def test_several_files_in_one_part(self):
        for name in "ab":
            (self.folder / name).write_text(name)
        self.assertEqual(self.post(self.start(), "-F", f"f=@{self.folder}/a,{self.folder}/b")[0], 200)
        self.assertEqual(self.stored(), {"a": b"a", "b": b"b"})

    def test_nothing_is_written_outside_over_a_file_or_through_a_link(self):
        server, outside = self.start(), self.folder / "outside"
        outside.write_text("old")
        (self.root / "file").write_text("old")
        (self.root / "link").symlink_to(outside)
        (self.root / "dangling").symlink_to(self.folder / "nothing")
        for number, source in enumerate(list(FILES)[:2]):
            statuses = {"file": 409, "link": 409, "dangling": 409, "..": 400, "a/": 400, "a" * 300: 400}
            statuses |= {f"../a{number}": 200, f"{self.folder}/b{number}": 200, f"C:\\Users\\c{number}": 200}
            for name, status in statuses.items():
                self.assertEqual(self.post(server, *self.part(source, name))[0], status, name)
        self.assertEqual(sorted(os.listdir(self.root)), "a0 a1 b0 b1 c0 c1 dangling file link".split())
        self.assertEqual(sorted(os.listdir(self.folder)), sorted([*FILES, "outside", "root"]))
        self.assertEqual((outside.read_text(), (self.root / "file").read_text()), ("old", "old"))

    def test_a_refusal_names_its_cause_and_stores_nothing(self):
        server = self.start("--max_bytes=100000")
        for arguments, status, cause in [
            (self.part(next(iter(FILES))), 413, "maxBodySize"),
            (self.part("<b>100%.txt") * 129, 413, "maxFields"),
            (["--data", "a=b"], 415, "multipart/form-data"),
            (["-H", "Content-Type: multipart/form-data; boundary=b", "--data-binary", PART % b"a"], 400, "delimiter"),
        ]:
            answer = self.post(server, *arguments)
            self.assertEqual((answer[0], cause in answer[1], self.stored()), (status, True, {}), answer)


class ProcessTest(UploadTest):
    def setUp(self):
        super().setUp()
        command = [example("upload/server"), "--port=0", f"--root={self.root}"]
        # Freed memory must not count as resident under AddressSanitizer.
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"}
        self.server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment))
        self.addCleanup(self.server.kill)
        self.address = self.server.stdout.readline().split()[-1]
        self.proc = Path(f"/proc/{self.server.pid}")

    def await_open_files(self, count):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with contextlib.suppress(FileNotFoundError):
                if sum(os.readlink(fd).startswith(str(self.root)) for fd in (self.proc / "fd").iterdir()) == count:
                    return
            time.sleep(0.01)
        self.fail(f"the server never had {count} files open")

    def test_nothing_is_left_of_a_request_whose_client_or_server_goes(self):
        for goes in "client", "server":
            with socket.create_connection(("127.0.0.1", int(self.address.split(":")[1]))) as client:
                client.sendall(HEAD % 10**6 + PART % b"whole" + LARGE + b"\r\n" + PART % b"cut" + LARGE)
                self.await_open_files(2)
                if goes == "server":
                    self.server.kill()
                    self.server.wait()
            if goes == "client":
                self.await_open_files(0)
            self.assertEqual(self.stored(), {})

    def test_a_gibibyte_takes_little_memory(self):
        def mebibytes(field):
            return int(re.search(rf"{field}:\s*(\d+)", (self.proc / "status").read_text())[1]) / 1024

        with (self.folder / "huge").open("wb") as huge:
            for offset in range(0, 1 << 30, 1 << 24):
                huge.seek(offset)
                huge.write(b"%d" % offset + LARGE)
            huge.truncate(1 << 30)
        # A sanitizer's own memory is there from the start.
        at_start = mebibytes("VmRSS") if b"__asan_init" in example("upload/server").read_bytes() else 0
        self.assertEqual(self.post(self.address, *self.part("huge")), (200, f"stored huge ({1 << 30} bytes)\n"))
        self.assertLess(mebibytes("VmHWM") - at_start, 32)
        self.output_of("cmp", self.folder / "huge", self.root / "huge")


class ChromiumTest(UploadTest):
    def test_the_form_with_files_and_without(self):
        server, browser = self.start(), self.start_browser()

        def submit(names):
            browser.get(f"http://{server}/")
            if names:
                browser.find_element(By.NAME, "file").send_keys("\n".join(str(self.folder / name) for name in names))
            browser.find_element(By.TAG_NAME, "button").click()
            return WebDriverWait(browser, PATIENCE_SECONDS).until(lambda _: browser.find_element(By.TAG_NAME, "pre"))

        self.assertEqual((submit([]).text, self.stored()), ("no files", {}))
        report = submit(FILES).text.splitlines()
        self.assertEqual(report, [f"stored {name} ({len(content)} bytes)" for name, content in FILES.items()])
        self.assertTrue(self.stored() == FILES)

    def test_cors_lets_only_a_named_origin_read_or_pass_a_preflight(self):
        friend, stranger = self.start(), self.start()
        server, browser = self.start(f"--cors_origins=HTTP://{friend}/"), self.start_browser()
        script = """const [url, name, headers, done] = arguments, body = new FormData();
            body.append("f", new Blob(["x"]), name);
            fetch(url, {method: "POST", body, headers}).then(answer => answer.text()).then(done, () => done(null));"""
        for page, name, headers, answer in [
            (friend, "simple", {}, "stored simple (1 bytes)\n"),
            (friend, "asked", {"X-Requested-With": "a"}, "stored asked (1 bytes)\n"),
            (friend, "unlisted", {"X-Other": "a"}, None),
            (stranger, "unread", {}, None),
            (stranger, "unasked", {"X-Requested-With": "a"}, None),
        ]:
            browser.get(f"http://{page}/")
            self.assertEqual(browser.execute_async_script(script, f"http://{server}/upload", name, headers), answer)
        self.assertEqual(sorted(self.stored()), ["asked", "simple", "unread"])
