"""`init`: starting a project, and bringing the generator that it carries up to date."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from generator.evidence.paths import RELEASES
from generator.project import disk
from generator.project.bundles import wheel
from generator.project.editor_schemas import schema_files
from generator.scaffold import repository, starter
from generator.scaffold.writer import refuse_obstacles, write_kit, write_missing

SAMPLE_FOLDER = f"kits/{starter.SAMPLE}/"


class Started(NamedTuple):
    written: list[str]
    kept: list[str]
    outer_repository: Path | None  # a git repository that starts above the project, whose workflow GitHub then ignores
    has_stale_workflow: bool  # an existing workflow was kept, and does not install this generator


def start_project(root: Path, *, upgrade: bool, on_wait: Callable[[], None]) -> Started:
    """No file is overwritten. With `upgrade`, the carried wheel, the workflow's pin and the schemas are."""
    pin = repository.installed_pin() or wheel.CARRIED
    files = (
        starter.site_files()
        | repository.attribute_files(root)
        | repository.ignore_files(root)
        | repository.workflow_file(pin)
    )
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
        elif repository.pin_in(root) == wheel.CARRIED:
            written += write_missing(root, {wheel.CARRIED: wheel.packed()})
        if write_missing(root, schemas) or upgrade:
            written.append("schemas/")
    if is_new:
        written.append(SAMPLE_FOLDER)
    top, pinned = repository.enclosing_repository(root), repository.pin_in(root)
    return Started(
        written=list(dict.fromkeys(written)),
        kept=[path for path in files if path not in written],
        outer_repository=None if top == root.resolve() else top,
        has_stale_workflow=pinned == "" or (upgrade and pinned != pin),
    )


def _upgrade(root: Path, pin: str, schemas: dict[str, bytes]) -> list[str]:
    """The order keeps the workflow runnable throughout: the new wheel, then its pin, and then the old wheel goes."""
    files = {wheel.CARRIED: wheel.packed()} if pin == wheel.CARRIED else {}
    files |= repository.repinned(root, pin)
    for path, data in (files | schemas).items():
        disk.replace(root / path, data)
    for old in set(wheel.carried_in(root)) - {wheel.CARRIED, repository.pin_in(root)}:
        (root / old).unlink()
    return list(files)
