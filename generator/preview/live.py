"""A build that follows the files on disk."""

import os
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from generator.evidence.problems import Problem, Problems, Refused
from generator.project import settings
from generator.project.layout import SOURCES, walk

Files = dict[str, bytes]
Stamps = dict[str, tuple[int, ...]]  # by path

_SHORTEST_PAUSE_S = 0.04


class Build(NamedTuple):
    id: str  # unique across restarts too, so that an open page always knows when it is stale
    files: Files
    problems: list[Problem]


class _Sources(NamedTuple):
    stamps: Stamps
    problems: list[Problem]


class LiveSite:
    """A site in memory that is built again whenever a source file changes."""

    def __init__(
        self, root: Path, render: Callable[[Stamps], Files], announce: Callable[[Files, list[Problem]], None]
    ) -> None:
        self._root, self._render, self._announce = root, render, announce
        self._changed = threading.Condition()
        self._stamp: _Sources | None = None
        self._build = Build("", {}, [])

    def current(self) -> Build:
        """The build of the files as they are now, so that a reload right after a save is never stale."""
        with self._changed:
            if (stamp := self._stamp_sources()) != self._stamp:
                build = self._rebuild(stamp.stamps)
                # A build can fail only because a file was saved while it ran, so it is tried again.
                while build.problems and (later := self._stamp_sources()) != stamp:
                    stamp, build = later, self._rebuild(later.stamps)
                self._stamp, self._build = stamp, build
                self._changed.notify_all()
                self._announce(self._build.files, self._build.problems)
            return self._build

    def wait_for_other(self, build_id: str, seconds: float) -> Build:
        with self._changed:
            self._changed.wait_for(lambda: self._build.id != build_id, seconds)
            return self._build

    def watch(self) -> None:
        """Poll until interrupted. A large project is polled less often, to leave the processor mostly idle."""
        while True:
            before, started = self._build, time.thread_time()
            rebuilt = self.current() is not before
            time.sleep(_SHORTEST_PAUSE_S if rebuilt else max(_SHORTEST_PAUSE_S, 5 * (time.thread_time() - started)))

    def _rebuild(self, stamps: Stamps) -> Build:
        try:
            return Build(uuid.uuid4().hex, self._render(stamps), [])
        except Refused as refused:
            problems = refused.problems
        except Exception as error:  # an unreadable file, say: the preview must outlive it
            problems = [Problem("", "", f"{type(error).__name__}: {error}", "Mend it, and save again.")]
        return Build(uuid.uuid4().hex, {}, problems)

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
