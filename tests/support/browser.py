"""Real Chromium, a server for it to visit, and the checks that every page must pass there."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import sync_playwright

# The headless shell is Chromium without its toolbars, and opens a page in a quarter of the time.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
PREFIX = "/team/kits/"


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not path:
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        )


class UnderASubpath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX) if path.startswith(PREFIX) else "/outside")

    def send_error(self, code, message=None, explain=None):
        self.send_response(code)
        self.end_headers()
        with open(f"{self.directory}/404.html", "rb") as page:
            self.wfile.write(page.read())

    def log_message(self, *_):
        pass


def serving(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(UnderASubpath, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        server.shutdown()


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def violations(page, within=None, **options):
    """Each rule of axe that the page breaks, with the first element that breaks it."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}, "preload": False} | options
    run = """async ([within, options]) =>
      (await axe.run(within ?? document, options)).violations.map(found => [found.id, found.nodes[0].html])"""
    return page.evaluate(run, [within, options])


def check_access(page):
    """On a desk and on a phone, axe finds nothing and the page does not scroll sideways."""
    for scheme, width in (("light", 1280), ("dark", 390)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert violations(page) == []
        assert not scrolls_sideways(page)
