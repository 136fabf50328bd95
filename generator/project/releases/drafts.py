"""What is on disk and not yet released."""

from functools import cache, partial
from typing import NamedTuple

from generator.evidence.names import sha256
from generator.evidence.paths import RELEASES
from generator.evidence.problems import Refused
from generator.evidence.receipts.receipt import StoredReceipt
from generator.project.kits import is_named_by_others, named_files
from generator.project.layout import FROZEN_ROLES, file_info, receipt_path
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject


class Drafts(NamedTuple):
    new: list[str]
    pending: list[str]  # released prose whose working copy was edited
    deleted: list[str]  # released prose with no working copy: it stays published
    strays: list[str]  # files that have no role, or that nothing names: they are never published
    removed: list[str]  # files of what was taken down, which may be deleted

    @property
    def releasable(self) -> list[str]:
        return self.new + self.pending


def find_drafts(publication: Publication) -> Drafts:
    """However broken a draft is, this does not raise."""
    project, entries = publication.project, publication.entries
    drafts = Drafts([], [], [], [], publication.deletable)
    named_by = cache(partial(_named_by, publication))
    for path, info in project.files.items():
        if info is None:
            if not path.startswith(f"{RELEASES}/"):
                drafts.strays.append(path)
        elif path in publication.removed or publication.standing(info.subject).status == "removed":
            continue
        elif path not in entries:
            needs_naming = info.role == "attempts" or is_named_by_others(path)
            is_stray = needs_naming and path not in named_by(info.subject)
            (drafts.strays if is_stray else drafts.new).append(path)
        elif info.role not in FROZEN_ROLES and _is_edited(publication, path):
            drafts.pending.append(path)
    for path in entries:
        info = file_info(path)
        is_missing_prose = path not in project.files and info.role not in FROZEN_ROLES
        if is_missing_prose and not publication.standing(info.subject).closed:
            drafts.deleted.append(path)
    return drafts


def _named_by(publication: Publication, subject: Subject) -> set[str]:
    """The examples and includes that a kit version names, or the parts that a draft receipt does."""
    if subject.kind == "version":
        return named_files(publication.project, subject.ref)
    path, read = receipt_path(subject), publication.project.read
    if path in publication.entries:
        return set()
    try:
        return set(StoredReceipt(read(path), path, read).part_files)
    except Refused:  # checking the receipt will say why
        return set()


def _is_edited(publication: Publication, path: str) -> bool:
    """An edit to a comment is none. A release of format 1 stored its prose with the comments."""
    project, released = publication.project, publication.entries[path].sha256
    try:
        return sha256(project.read(path)) != released and sha256(project.read_as_published(path)) != released
    except Refused:  # grown past its limit, which must not keep the released copy from being published
        return True
