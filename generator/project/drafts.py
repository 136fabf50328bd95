"""What is on disk and not yet released."""

from typing import NamedTuple

from generator.evidence.names import sha256
from generator.evidence.problems import Refused
from generator.project.layout import FROZEN_ROLES, RELEASES
from generator.project.publication import Publication, known_part


class Drafts(NamedTuple):
    new: list[str]
    pending: list[str]  # released prose whose working copy was edited
    deleted: list[str]  # released prose with no working copy: it stays published
    strays: list[str]  # files that play no part and are never published
    removed: list[str]  # files of what was taken down, which may be deleted

    @property
    def releasable(self) -> list[str]:
        return self.new + self.pending


def find_drafts(publication: Publication) -> Drafts:
    project, entries = publication.project, publication.entries
    drafts = Drafts([], [], [], [], publication.deletable)
    for path, part in project.files.items():
        if part is None:
            if not path.startswith(f"{RELEASES}/"):
                drafts.strays.append(path)
        elif path in publication.removed or publication.standing(part.subject).status == "removed":
            continue
        elif path not in entries:
            drafts.new.append(path)
        elif part.role not in FROZEN_ROLES and _is_edited(publication, path):
            drafts.pending.append(path)
    for path in entries:
        part = known_part(path)
        if (
            path not in project.files
            and part.role not in FROZEN_ROLES
            and not publication.standing(part.subject).closed
        ):
            drafts.deleted.append(path)
    return drafts


def _is_edited(publication: Publication, path: str) -> bool:
    try:
        return sha256(publication.project.read(path)) != publication.entries[path].sha256
    except Refused:  # grown past its limit, which must not keep the released copy from being published
        return True
