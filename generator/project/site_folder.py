"""Writing the built site to a temporary folder and then swapping it in, so a failed build leaves the old site."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from generator.evidence import limits
from generator.evidence.problems import refusal
from generator.project import disk
from generator.project.layout import SOURCES, Project, real

Create = Callable[[str], AbstractContextManager[IO[bytes]]]  # opens a new file of the site, given its URL

MARKER = ".evidence-site"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def replacing(project: Project, target: Path) -> Iterator[Create]:
    """Yield a function that creates the files of a new site, which replaces `target` unless the block raises.

    Call this while holding the project's lock.
    """
    target = real(target)
    _check_place(project, target)
    staging, aside = disk.staging_of(target), _aside_of(target)
    made: set[str] = set()

    @contextmanager
    def create(path: str) -> Iterator[IO[bytes]]:
        folder = os.path.join(staging, path.rpartition("/")[0])
        with disk.naming(target, instead_of=staging):
            if folder not in made:
                os.makedirs(folder, exist_ok=True)
                made.add(folder)
            with open(os.path.join(staging, path), "w+b") as stream:
                yield stream

    with _sole_writer(project, target):
        for folder in (target, staging, aside):
            _check_ours(folder)
        if aside.exists() and not target.exists():  # a build was killed between its two renames
            os.rename(aside, target)
        _discard(aside)
        with disk.staged(target, _swap, _discard):
            with disk.naming(target), create(MARKER) as marker:
                marker.write(b"evidence-generator made this folder, and replaces it on each build.\n")
            yield create
        with suppress(OSError):  # the next build tries again
            _discard(aside)


def in_memory(keep: Callable[[str, bytes], None]) -> Create:
    """Return a function that creates a site's files in memory, and passes each one's URL and bytes to `keep`."""

    @contextmanager
    def create(path: str) -> Iterator[IO[bytes]]:
        stream = io.BytesIO()
        yield stream
        keep(path, stream.getvalue())

    return create


def measuring(sizes: dict[str, int]) -> Create:
    """Return a function that creates a site's files only to record in `sizes` how many bytes each URL has."""

    @contextmanager
    def create(path: str) -> Iterator[IO[bytes]]:
        with SpooledTemporaryFile(limits.DOCUMENT_BYTES) as stream:
            yield stream
            sizes[path] = stream.seek(0, os.SEEK_END)

    return create


def _aside_of(target: Path) -> Path:
    """Return the path to which the old site is moved, on a system that cannot swap two folders in one step."""
    return target.with_name(f".{target.name}.old")


def _check_place(project: Project, target: Path) -> None:
    among_sources = any(f"{project.relative(target)}/".startswith(f"{source}/") for source in (".git", *SOURCES))
    if among_sources or real(project.root / "site").is_relative_to(target):
        cause = "this folder is one of the project's sources, or contains them"
        raise refusal(str(target), "", cause, "Choose another folder for --out.")


def _check_ours(folder: Path) -> None:
    remedy = "Move it away, or choose another folder with --out."
    if not os.path.lexists(folder):
        return
    if folder.is_symlink() or not folder.is_dir() or (any(folder.iterdir()) and not (folder / MARKER).is_file()):
        cause = "this exists and no build made it, so it will not be replaced"
        raise refusal(str(folder), "", cause, remedy, "exists")
    if os.path.lexists(folder / ".git"):
        raise refusal(
            str(folder), "", "this is a git checkout, and replacing it would delete its .git", remedy, "exists"
        )


def _sole_writer(project: Project, target: Path) -> AbstractContextManager[None]:
    """If `target` is outside the project, lock its parent folder, since another clone may build there too."""
    if project.relative(target) is not None:
        return nullcontext()
    target.parent.mkdir(parents=True, exist_ok=True)
    return disk.locked(target.parent)


def _discard(folder: Path) -> None:
    """Delete a built site. Its marker file goes last, so that the next build recognises a half-deleted site."""
    if folder.exists():
        for path in sorted(folder.iterdir(), key=lambda path: path.name == MARKER):
            disk.remove(path)
        folder.rmdir()


def _swap(staging: Path, target: Path) -> None:
    aside = _aside_of(target)
    if not target.exists():
        os.rename(staging, target)
    elif not _exchange(staging, target):
        os.rename(target, aside)
        try:
            os.rename(staging, target)
        except OSError:
            os.rename(aside, target)
            raise


def _exchange(first: Path, second: Path) -> bool:
    """Try to swap two folders in one atomic step, which only Linux can do. Return whether it worked."""
    if sys.platform != "linux":
        return False
    import ctypes

    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    return rename is not None and rename(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0
