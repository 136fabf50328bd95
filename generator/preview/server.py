"""The preview's HTTP server, which rebuilds the site whenever its source files change.

Drafts may hold private expected answers, so only pages served from this machine may read the preview.
"""

import mimetypes
import os
import re
import socketserver
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from generator.evidence.problems import Problem, Problems, Refused, refusal
from generator.project import settings
from generator.project.layout import SOURCES, walk

Files = Iterator[tuple[str, bytes]]  # each with its URL
Stamps = dict[str, tuple[int, ...]]  # by path

_SHORTEST_PAUSE_S = 0.04
_ADDRESS = "127.0.0.1"
# Checking the Host header stops DNS rebinding. Any port is allowed, so that port forwarding works.
_OWN_HOST = re.compile(r"(?i)(?:127\.0\.0\.1|localhost)(?::[0-9]+)?")
_SCRIPT, _BUILD = ".preview/reload.js", ".preview/build"  # no published path starts with a dot
_POLICY = re.compile(rb'<meta http-equiv="Content-Security-Policy" content="(?![^"]*connect-src)')
_LONGEST_WAIT_S = 25
_TEXT = "text/plain; charset=utf-8"


class Build:
    """One build of the site. Its files are taken from `render` only as far as requests need them."""

    def __init__(self, render: Callable[[], Files]) -> None:
        self.id = uuid.uuid4().hex  # unique across restarts too, so that an open page always knows when it is stale
        self.problems: list[Problem] = []
        self.files: dict[str, bytes] = {}
        self._waiting: Files = iter(())
        self._taking = threading.Lock()
        with self._noting_problems():
            self._waiting = render()

    def file(self, url: str) -> bytes | None:
        """Return the content at a URL, or None if the site has none or has problems."""
        if url not in self.files:
            with self._taking, self._noting_problems():
                while url not in self.files and (taken := next(self._waiting, None)):
                    self.files[taken[0]] = taken[1]
        return None if self.problems else self.files.get(url)

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except Refused as refused:
            self.problems = refused.problems
        except Exception as error:  # an unreadable file, say: the preview must outlive it
            self.problems = [Problem("", "", f"{type(error).__name__}: {error}", "Mend it, and save again.")]


class _Sources(NamedTuple):
    stamps: Stamps
    problems: list[Problem]


class LiveSite:
    """A site in memory that is built again whenever a source file changes."""

    def __init__(
        self, root: Path, render: Callable[[Stamps], Files], announce: Callable[[list[Problem]], None]
    ) -> None:
        self._root, self._render, self._announce = root, render, announce
        self._changed = threading.Condition()
        self._stamp: _Sources | None = None
        self._build = Build(lambda: iter(()))

    def current(self) -> Build:
        """Return the latest build, rebuilding first if a file changed, so that a reload after a save is never stale."""
        with self._changed:
            if (stamp := self._stamp_sources()) != self._stamp:
                build = Build(partial(self._render, stamp.stamps))
                # A build can fail only because a file was saved while it ran, so it is tried again.
                while build.problems and (later := self._stamp_sources()) != stamp:
                    stamp, build = later, Build(partial(self._render, later.stamps))
                self._stamp, self._build = stamp, build
                self._changed.notify_all()
                self._announce(build.problems)
            return self._build

    def wait_for_other(self, build_id: str) -> Build:
        with self._changed:
            self._changed.wait_for(lambda: self._build.id != build_id, _LONGEST_WAIT_S)
            return self._build

    def watch(self) -> None:
        """Check for changed files and rebuild, until interrupted. A large project is checked less often to save CPU."""
        while True:
            before, started = self._build, time.thread_time()
            rebuilt = self.current() is not before
            time.sleep(_SHORTEST_PAUSE_S if rebuilt else max(_SHORTEST_PAUSE_S, 5 * (time.thread_time() - started)))

    def _stamp_sources(self) -> _Sources:
        """A value that changes whenever a source file is saved, added, deleted or given other permissions."""
        problems = Problems()
        paths = [settings.FILE]
        for folder in SOURCES:
            with suppress(OSError, Refused):  # the build will report it
                paths += walk(self._root, folder, problems)
        stamps: Stamps = {}
        for path in paths:
            with suppress(OSError):
                status = os.stat(os.path.join(self._root, path))
                stamps[path] = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return _Sources(stamps, problems.found)


class PreviewServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there, it would let two servers share the port
    request_queue_size = 64

    def __init__(self, site: LiveSite, port: int, message: Callable[[list[Problem]], bytes]) -> None:
        """Listen on 127.0.0.1. `message` renders a page of a build's problems or, given no problems, the 404 page."""
        self.site = site
        self.message = message
        try:
            super().__init__((_ADDRESS, port), _Handler)
        except OSError as error:
            cause = f"port {port} cannot be used: {error.strerror}"
            raise refusal("--port", "", cause, "Choose another, or give --port 0 for any free one.") from None
        self.url = f"http://{_ADDRESS}:{self.server_address[1]}/"

    def run(self) -> None:
        """Serve and rebuild until interrupted."""
        self.site.current()  # before any thread starts, so that the first build can use every core
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        try:
            self.site.watch()
        finally:
            self.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # the browser closed the connection
            super().handle()

    def do_GET(self) -> None:
        site = self.server.site
        target, _, query = self.path.partition("?")
        path = unquote(target).removeprefix("/")
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self._send(HTTPStatus.FORBIDDEN, _TEXT, f"Open the preview at {self.server.url}\n".encode())
        elif path == _SCRIPT:
            self._send(HTTPStatus.OK, "text/javascript", Path(__file__).with_name("reload.js").read_bytes())
        elif path == _BUILD:
            self._send(HTTPStatus.OK, _TEXT, site.wait_for_other(query).id.encode())
        else:
            self._send_from(site.current(), f"{path}index.html" if target.endswith("/") else path)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Print nothing for a request."""

    def _send_from(self, build: Build, path: str) -> None:
        if (data := build.file(path)) is not None:
            kind = mimetypes.guess_type(path)[0] or "text/plain"
            content = _reloading(data, build) if path.endswith(".html") else data
            self._send(HTTPStatus.OK, f"{kind}; charset=utf-8" if kind.startswith("text/") else kind, content)
        elif build.problems:
            self._send_message(HTTPStatus.INTERNAL_SERVER_ERROR, build)
        elif build.file(f"{path}/index.html"):
            self._send(HTTPStatus.FOUND, _TEXT, b"", Location=f"/{quote(path)}/")
        else:  # not the site's own 404 page, whose links lead to the published site
            self._send_message(HTTPStatus.NOT_FOUND, build)

    def _send_message(self, status: HTTPStatus, build: Build) -> None:
        page = self.server.message(build.problems)
        self._send(status, "text/html; charset=utf-8", _reloading(page, build, " data-message"))

    def _send(self, status: HTTPStatus, kind: str, content: bytes, **headers: str) -> None:
        self.send_response(status)
        headers |= {
            "Content-Type": kind,
            "Content-Length": str(len(content)),
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
        }
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)


def _reloading(page: bytes, build: Build, attributes: str = "") -> bytes:
    """Add the auto-reload script to a page, and relax its Content-Security-Policy so the script can poll the server."""
    page = _POLICY.sub(rb"\g<0>connect-src 'self'; ", page, count=1)
    script = f'<script src="/{_SCRIPT}?{build.id}"{attributes}></script>'.encode()
    before, end, after = page.rpartition(b"</body>")
    return before + script + end + after if end else page + script
