"""Writing new files and kits into a project. The caller must hold the project's lock."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from generator.evidence.problems import refusal
from generator.project import disk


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
    """Write a kit version in place of any untouched draft. If the writing fails, the draft is put back."""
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
    """Delete an untouched draft. It is renamed first, so that an interruption leaves no half of it in place."""
    shutil.rmtree(_set_aside(root / "kits" / name))


def _set_aside(folder: Path) -> Path:
    aside = folder.with_name(f".{folder.name}.old")
    shutil.rmtree(aside, ignore_errors=True)
    if folder.exists():
        folder.rename(aside)
    return aside
