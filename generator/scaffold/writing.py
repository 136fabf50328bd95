"""Putting scaffolded files on disk, with nothing overwritten. Call these under the project's lock."""

import os
import shutil
from collections.abc import Mapping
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
            raise refusal(str(folder), "", "a folder is needed here", "Move this file away, or choose another place.")


def write_kit(root: Path, ref: str, files: Mapping[str, bytes]) -> None:
    """Write under a hidden name and rename, so that a kit version is there whole or not at all."""
    folder, staging = root / "kits" / ref, root / "kits/.kit.new"
    if os.path.lexists(folder):
        raise refusal(f"kits/{ref}", "", "this already exists", "Move it away, and run the command again.")
    shutil.rmtree(staging, ignore_errors=True)
    try:
        for path, data in files.items():
            disk.write_durably(staging / path, data)
        folder.parent.mkdir(exist_ok=True)
        os.rename(staging, folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
