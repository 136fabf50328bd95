"""`init`: starting a project, and bringing the generator that it carries up to date."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from generator.project import disk
from generator.project.bundles import wheel
from generator.project.layout import RELEASES
from generator.scaffold import git, starter, workflow
from generator.scaffold.editors import schema_files
from generator.scaffold.writer import refuse_obstacles, write_kit, write_missing

SAMPLE_FOLDER = f"kits/{starter.SAMPLE}/"


class Started(NamedTuple):
    written: list[str]
    kept: list[str]
    outer_repository: Path | None  # whose top is above the project, so that GitHub will not run its workflow
    has_stale_workflow: bool  # one that was kept, and does not install this generator


def start_project(root: Path, *, upgrade: bool, on_wait: Callable[[], None]) -> Started:
    """No file is overwritten. With `upgrade`, the carried wheel, the workflow's pin and the schemas are."""
    pin = workflow.installed_pin() or wheel.CARRIED
    files = starter.site_files() | git.attribute_files(root) | git.ignore_files(root) | workflow.workflow_file(pin)
    schemas = schema_files()
    refuse_obstacles(root, [*files, *schemas, wheel.CARRIED, f"{SAMPLE_FOLDER}kit.yaml"])
    root.mkdir(parents=True, exist_ok=True)
    with disk.locked(root, on_wait):
        is_new = not any(root.glob("kits/*/v*")) and not (root / RELEASES).exists()
        if is_new:
            write_kit(root, starter.SAMPLE, starter.sample_kit())
        written = write_missing(root, files)
        if upgrade:
            written += _upgrade(root, pin, schemas)
        elif workflow.pin_in(root) == wheel.CARRIED:
            written += write_missing(root, {wheel.CARRIED: wheel.packed()})
        if write_missing(root, schemas) or upgrade:
            written.append("schemas/")
    if is_new:
        written.append(SAMPLE_FOLDER)
    repository, pinned = git.enclosing_repository(root), workflow.pin_in(root)
    return Started(
        written=list(dict.fromkeys(written)),
        kept=[path for path in files if path not in written],
        outer_repository=None if repository == root.resolve() else repository,
        has_stale_workflow=pinned == "" or (upgrade and pinned != pin),
    )


def _upgrade(root: Path, pin: str, schemas: dict[str, bytes]) -> list[str]:
    """The new wheel is there before the workflow names it, and the old one goes last."""
    files = {wheel.CARRIED: wheel.packed()} if pin == wheel.CARRIED else {}
    files |= workflow.repinned(root, pin)
    for path, data in (files | schemas).items():
        disk.replace(root / path, data)
    for old in set(wheel.carried_in(root)) - {wheel.CARRIED, workflow.pin_in(root)}:
        (root / old).unlink()
    return list(files)
