"""`revise`: copying a kit to its next version."""

from typing import NamedTuple

from generator.project import disk
from generator.project.layout import Project, file_info
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject
from generator.scaffold.next_version import next_version, revised_files
from generator.scaffold.writer import write_kit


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
