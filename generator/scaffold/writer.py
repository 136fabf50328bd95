"""Putting scaffolded files on disk, with nothing overwritten. Call these under the project's lock."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from generator.evidence.problems import refusal
from generator.project import disk


def write_missing(root: Path, files: Mapping[str, bytes]) -> list[str]:
    """Return the paths that were written."""
    missing = [path for path in files if not os.path.lexists(root / path)]
    for path in missing:
        disk.replace(root / path, files[path])
    return missing


def refuse_obstacles(root: Path, paths: list[str]) -> None:
    for folder in sorted({parent for path in paths for parent in (root / path).parents}):
        if os.path.lexists(folder) and not folder.is_dir():
            remedy = "Move this file away, or choose another place."
            raise refusal(str(folder), "", "a folder is needed here", remedy, "exists")


def write_kit(root: Path, ref: str, files: Mapping[str, bytes]) -> None:
    """The kit version is there whole or not at all."""
    folder = root / "kits" / ref
    if os.path.lexists(folder):
        raise refusal(f"kits/{ref}", "", "this already exists", "Move it away, and run the command again.", "exists")
    disk.write_folder(folder, files.items())


def replace_kit(root: Path, ref: str, files: Iterable[tuple[str, bytes]]) -> None:
    """For a disposable draft, or a kit that is not there yet. If the writing fails, the draft is put back."""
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
    """For a disposable draft, which is there whole until it is gone."""
    shutil.rmtree(_set_aside(root / "kits" / name))


def _set_aside(folder: Path) -> Path:
    aside = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(aside, ignore_errors=True)
    if folder.exists():
        folder.rename(aside)
    return aside
