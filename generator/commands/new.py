"""`new`, which starts a kit from its cases, and `schemas`, which rewrites the schemas for editors."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from generator.evidence import limits
from generator.evidence.problems import refusal, shown
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.new_kit import CasesFile, Draft, draft_kit
from generator.project import disk
from generator.project.editor_schemas import schema_files
from generator.project.layout import Project, kit_order
from generator.project.releases.publication import Publication
from generator.scaffold import repository
from generator.scaffold.next_version import known_versions
from generator.scaffold.writer import refuse_obstacles, write_kit, write_missing

# Stricter than a path in the ledger: a name must not read as an option, or as a backup that is ignored.
_KIT_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{limits.NAME_BYTES - 1}}}")


class NewKit(NamedTuple):
    draft: Draft
    also_written: list[str]


def start_kit(
    project: Project, name: str, cases: CasesFile, choices: Choices, progress: Callable[[str], None]
) -> NewKit:
    source = cases._replace(path=project.locate(cases.path))
    with disk.locked(project.root):
        ref = first_version(project, name)
        progress(f"Reading {source.path}")
        draft = draft_kit(ref, source, choices)
        refuse_obstacles(project.root, [f"kits/{ref}/kit.yaml", *schema_files()])
        write_kit(project.root, ref, draft.files)
        return NewKit(draft, write_companions(project.root))


def first_version(project: Project, argument: str) -> str:
    """The reference of a new kit, like `name/v1`. A name that is taken is refused."""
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
    written = write_missing(root, repository.attribute_files(root))
    if write_missing(root, schema_files()):
        written.append("schemas/")
    return written


def rewrite_schemas(project: Project) -> int:
    """Returns the number of schemas."""
    files = schema_files()
    with disk.locked(project.root):
        for path, data in files.items():
            disk.replace(project.root / path, data)
    return len(files)
