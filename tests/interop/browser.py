"""Starts headless Chromium for a test."""

from peers import InteropTest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service


class BrowserTest(InteropTest):
    def start_browser(self, *flags: str) -> webdriver.Chrome:
        options = webdriver.ChromeOptions()
        options.ignore_local_proxy_environment_variables()
        for flag in [
            "--headless",
            "--no-sandbox",  # It cannot start as root, or in most containers, with one.
            "--disable-dev-shm-usage",
            f"--user-data-dir={self.folder / 'profile'}",
            # These keep it on loopback.
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *flags,
        ]:
            options.add_argument(flag)  # type: ignore[no-untyped-call]
        browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.addCleanup(browser.quit)
        return browser
