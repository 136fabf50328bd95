"""The site's folder: built beside its place, then swapped in, so that a failed build leaves the old one whole."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from generator.evidence.problems import refusal
from generator.project.layout import RELEASES, Project

Write = Callable[[str, bytes], None]

MARKER = ".evidence-site"
_SOURCES = ("kits", "templates", "site/guides", "site/notices", RELEASES)
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def replacing(project: Project, target: Path) -> Iterator[Write]:
    """Call this under the project's lock."""
    target = target.resolve()
    if any(f"{project.relative(target)}/".startswith(f"{source}/") for source in _SOURCES):
        raise refusal(str(target), "", "this is among the project's sources", "Choose another folder for --out.")
    if not _is_ours(target):
        cause = "this exists and no build made it, so it will not be replaced"
        raise refusal(str(target), "", cause, "Move it away, or choose another folder with --out.")
    staging, aside = (target.with_name(f".{target.name}.{suffix}") for suffix in ("new", "old"))
    if aside.exists() and not target.exists():  # a build was killed between its two renames
        os.rename(aside, target)
    for leftover in (staging, aside):
        shutil.rmtree(leftover, ignore_errors=True)
    made: set[str] = set()

    def write(path: str, data: bytes) -> None:
        folder = os.path.join(staging, path.rpartition("/")[0])
        if folder not in made:
            os.makedirs(folder, exist_ok=True)
            made.add(folder)
        with open(os.path.join(staging, path), "wb") as stream:
            stream.write(data)

    try:
        write(MARKER, b"evidence-generator made this folder, and replaces it on each build.\n")
        yield write
        _swap(staging, target, aside)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _is_ours(target: Path) -> bool:
    return not target.exists() or (target.is_dir() and ((target / MARKER).is_file() or not any(target.iterdir())))


def _swap(staging: Path, target: Path, aside: Path) -> None:
    if not target.exists():
        os.rename(staging, target)
    elif not _exchange(staging, target):
        os.rename(target, aside)
        try:
            os.rename(staging, target)
        except OSError:
            os.rename(aside, target)
            raise
        shutil.rmtree(aside, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system can."""
    if sys.platform != "linux":
        return False
    import ctypes

    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    return rename is not None and rename(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0
