"""Writing and replacing a project's files and kits without losing an edit. The caller holds the project's lock."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from generator.evidence.names import listing, sha256
from generator.evidence.problems import refusal
from generator.project import disk
from generator.project.releases.publication import Publication

_MARK = ".generated"  # the digests of the files as they were written; a dotfile is never published


def write_missing(root: Path, files: Mapping[str, bytes]) -> list[str]:
    """Write the files that do not exist yet, and return their paths."""
    missing = [path for path in files if not os.path.lexists(root / path)]
    for path in missing:
        disk.replace(root / path, files[path])
    return missing


def refuse_obstacles(root: Path, paths: list[str]) -> None:
    """Refuse if a file stands where one of these paths needs a folder."""
    for folder in sorted({parent for path in paths for parent in (root / path).parents}):
        if os.path.lexists(folder) and not folder.is_dir():
            remedy = "Move this file away, or choose another place."
            raise refusal(str(folder), "", "a folder is needed here", remedy, "exists")


def write_kit(root: Path, ref: str, files: Mapping[str, bytes]) -> None:
    """Write a new kit version, which appears whole or not at all."""
    folder = root / "kits" / ref
    if os.path.lexists(folder):
        raise refusal(f"kits/{ref}", "", "this already exists", "Move it away, and run the command again.", "exists")
    disk.write_folder(folder, files.items())


def replace_kit(root: Path, ref: str, files: Iterable[tuple[str, bytes]]) -> None:
    """Write a kit version, replacing any draft of it. If the writing fails, the draft is put back.

    The caller must first check that the user has not edited the draft.
    """
    folder = root / "kits" / ref
    aside = _set_aside(folder)
    try:
        disk.write_folder(folder, files)
    except BaseException:
        if aside.exists() and not folder.exists():
            aside.rename(folder)
        raise
    shutil.rmtree(aside, ignore_errors=True)


def delete_kit(root: Path, name: str) -> None:
    """Delete a draft kit's folder. It is renamed first, so that an interruption leaves no half-deleted kit."""
    shutil.rmtree(_set_aside(root / "kits" / name))


def _set_aside(folder: Path) -> Path:
    aside = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(aside, ignore_errors=True)
    if folder.exists():
        folder.rename(aside)
    return aside


def marked(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """Yield each path and its bytes from `files`, then a `.generated` file of their hashes, to detect later edits."""
    digests = {}
    for path, data in files:
        digests[path] = sha256(data)
        yield path, data
    yield _MARK, listing(digests)


def why_not_disposable(publication: Publication, ref: str) -> str | None:
    """Return why a kit version is not safe to delete, like "it is released", or None if it is safe."""
    if ref in publication.kit_paths:
        return "it is released"
    folder = publication.project.root / "kits" / ref
    if [path for path in folder.parent.iterdir() if not path.name.startswith(".")] != [folder]:
        return "it has another version"
    if not (folder / _MARK).is_file():
        return "`add` did not make it"
    lines = (folder / _MARK).read_text(encoding="utf-8", errors="replace").splitlines()
    written = {path: digest for digest, _, path in (line.partition("  ") for line in lines)}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder).as_posix()
        if file.is_dir() or file.name in (_MARK, ".DS_Store"):
            continue
        if path not in written:
            return f"{path} was added to it"
        if sha256(file.read_bytes()) != written[path]:
            return f"{path} was edited"
    return None
