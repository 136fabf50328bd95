"""`init`, `new`, `revise` and `schemas`: writing the files of a new project, kit or kit version."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from generator.evidence import limits
from generator.evidence.paths import RELEASES
from generator.evidence.problems import refusal, shown
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.new_kit import CasesFile, Draft, draft_kit
from generator.project import disk
from generator.project.bundles import wheel
from generator.project.editor_schemas import schema_files
from generator.project.layout import Project, file_info, kit_order
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject
from generator.scaffold import starter
from generator.scaffold.next_version import known_versions, next_version, revised_files
from generator.scaffold.writer import refuse_obstacles, write_kit, write_missing

SAMPLE_FOLDER = f"kits/{starter.SAMPLE}/"
# Stricter than a path in the ledger: a name must not read as an option, or as a backup that is ignored.
_KIT_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{limits.NAME_BYTES - 1}}}")


class Started(NamedTuple):
    written: list[str]
    kept: list[str]
    outer_repository: Path | None  # a git repository that starts above the project, whose workflow GitHub then ignores
    has_stale_workflow: bool  # an existing workflow was kept, and does not install this generator


def start_project(root: Path, *, upgrade: bool, on_wait: Callable[[], None]) -> Started:
    """Create a project, or write the files that an existing one lacks.

    `upgrade` also updates the project's copy of the generator, the version that its CI installs, and its schemas.
    """
    pin = starter.installed_pin() or wheel.CARRIED
    for_git = starter.attribute_files(root) | starter.ignore_files(root)
    files = starter.site_files() | for_git | starter.workflow_file(pin)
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
        elif starter.pin_in(root) == wheel.CARRIED:
            written += write_missing(root, {wheel.CARRIED: wheel.packed()})
        if write_missing(root, schemas) or upgrade:
            written.append("schemas/")
    if is_new:
        written.append(SAMPLE_FOLDER)
    top, pinned = starter.enclosing_repository(root), starter.pin_in(root)
    return Started(
        written=list(dict.fromkeys(written)),
        kept=[path for path in files if path not in written],
        outer_repository=None if top == root.resolve() else top,
        has_stale_workflow=pinned == "" or (upgrade and pinned != pin),
    )


def _upgrade(root: Path, pin: str, schemas: dict[str, bytes]) -> list[str]:
    # In this order the workflow stays runnable: write the new wheel, then its pin, and then delete the old wheel.
    files = {wheel.CARRIED: wheel.packed()} if pin == wheel.CARRIED else {}
    files |= starter.repinned(root, pin)
    for path, data in (files | schemas).items():
        disk.replace(root / path, data)
    for old in set(wheel.carried_in(root)) - {wheel.CARRIED, starter.pin_in(root)}:
        (root / old).unlink()
    return list(files)


def start_kit(
    project: Project, name: str, cases: CasesFile, choices: Choices, progress: Callable[[str], None]
) -> tuple[Draft, list[str]]:
    """Create a kit from a file of cases. Return the kit's draft and the paths of any other files written."""
    source = cases._replace(path=project.locate(cases.path))
    with disk.locked(project.root):
        ref = first_version(project, name)
        progress(f"Reading {source.path}")
        draft = draft_kit(ref, source, choices)
        refuse_obstacles(project.root, [f"kits/{ref}/kit.yaml", "schemas/kit.schema.json"])
        write_kit(project.root, ref, draft.files)
        return draft, write_companions(project.root)


def first_version(project: Project, argument: str) -> str:
    """Return `NAME/v1` for a new kit called NAME. Refuse a name that is invalid or already taken."""
    name = argument.removesuffix("/v1")
    if not _KIT_NAME.fullmatch(name):
        remedy = "Use ASCII letters, digits, hyphens and underscores, like support-tickets."
        raise refusal("", "", f"{shown(name)} cannot name a kit", remedy, "shape")
    for other, _ in map(kit_order, known_versions(Publication(project))):
        if other.casefold() == name.casefold():
            remedy = "Choose another name, or `revise` it. To start a draft again, delete its folder."
            raise refusal(f"kits/{other}", "", "this kit already exists", remedy, "exists")
    return f"{name}/v1"


def write_companions(root: Path) -> list[str]:
    """Write git's attributes and the schemas, if the project lacks them. Returns the paths that were written."""
    written = write_missing(root, starter.attribute_files(root))
    if write_missing(root, schema_files()):
        written.append("schemas/")
    return written


def rewrite_schemas(project: Project) -> int:
    """Rewrite the JSON schemas that text editors use to check a project's files. Return how many were written."""
    files = schema_files()
    with disk.locked(project.root):
        for path, data in files.items():
            disk.replace(project.root / path, data)
    return len(files)


class Revised(NamedTuple):
    old: str
    new: str
    receipts: list[Subject]  # the old version's receipts that could be rescored
    old_is_removed: bool
    old_is_released: bool


def revise_kit(project: Project, argument: str, reason: str) -> Revised:
    with disk.locked(project.root):
        old = project.resolve_kit(argument)
        publication = Publication(project)
        new = next_version(publication, old)
        write_kit(project.root, new, revised_files(publication, old, reason))

    def is_removed(subject: Subject) -> bool:
        return publication.standing(subject).status == "removed"

    runs = [info.subject for info in map(file_info, project.kits[old]) if info.role == "receipt"]
    kept = [run for run in runs if not is_removed(run)]
    return Revised(old, new, kept, is_removed(Subject.parse(old)), old in publication.kit_paths)
