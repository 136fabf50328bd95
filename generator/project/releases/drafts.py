"""Drafts: finding what is on disk and not yet released, and choosing what a release adds."""

import os
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from generator.evidence.names import sha256
from generator.evidence.paths import RELEASES
from generator.evidence.problems import Problems, Refused, suggestion
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.yamltext import decode_prose, parse_yaml
from generator.project.kits import is_named_by_others, named_files
from generator.project.layout import FROZEN_ROLES, RUN_ROLES, Project, file_info, receipt_path
from generator.project.markdown import split_front_matter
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
    """Sort the files that are not as released into new, edited, deleted, stray and removed ones.

    A broken draft raises nothing here, because it must not stop a build.
    """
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
    """Return the paths that a kit version's controls and prompts refer to, or a draft run's files of attempts."""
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
    """Whether a guide, notice or other unfrozen file has been edited since its last release.

    It is compared both with and without its HTML comments, because releases of format 1 kept them.
    """
    project, released = publication.project, publication.entries[path].sha256
    try:
        return sha256(project.read(path)) != released and sha256(project.read_as_published(path)) != released
    except Refused:  # it has grown past its size limit; the released copy must still be published
        return True


def select(project: Project, drafts: list[str], arguments: list[str]) -> list[str]:
    """Return the drafts at or below the paths in `arguments`, and any other drafts that must be released with them."""
    problems = Problems()
    chosen: set[str] = set()
    for argument in arguments:
        place = _place_of(project, argument)
        found = [draft for draft in drafts if place and (place in (draft, ".") or draft.startswith(f"{place}/"))]
        found += [draft for draft in drafts if str(file_info(draft).subject) == argument]  # with its translations
        if not found:
            exists = place or os.path.exists(argument)
            cause = "nothing here is new or pending" if exists else "there is no such file or folder"
            remedy = suggestion(argument, drafts) if drafts else "Everything is released."
            problems.add(argument, "", cause, remedy, "missing")
        chosen.update(found)
    problems.raise_any()
    return sorted(chosen | _needed_by(chosen, drafts))


def _place_of(project: Project, argument: str) -> str | None:
    """Turn an argument, either a path or a name like `pets/v1/run-1`, into an existing path in the project, or None."""
    names = (argument, f"kits/{argument}", receipt_path(Subject.parse(argument)), f"site/{argument}.md")
    for path in (Path(argument), *(project.root / name for name in names)):
        if os.path.exists(path) and (place := project.relative(path)):
            return place
    return None


def _needed_by(chosen: set[str], drafts: list[str]) -> set[str]:
    """Return the drafts that must be released with `chosen`, such as a run's other files, kit version and prompts."""
    infos, is_draft = [file_info(path) for path in chosen], set(drafts).__contains__
    runs = {info.subject for info in infos if info.role in RUN_ROLES}
    new_kits = {info.kit for info in infos if is_draft(f"kits/{info.kit}/kit.yaml")}
    with_prompts = {info.kit for info in infos if info.role in ("prompt", *RUN_ROLES)}

    def is_needed(path: str) -> bool:
        info = file_info(path)
        if info.role in RUN_ROLES:
            return info.subject in runs
        return info.kit in new_kits or (info.role == "prompt" and info.kit in with_prompts)

    return set(filter(is_needed, drafts))


def with_images(released: Publication, chosen: list[str], images: dict[str, list[str]], drafts: list[str]) -> list[str]:
    """Return the paths in `chosen`, adding the draft images that guides use and dropping new images that none uses."""
    shown = {image for used in images.values() for image in used}
    kept = [path for path in chosen if file_info(path).role != "image" or path in released.entries]
    return sorted({*kept, *shown.intersection(drafts)})


def draft_guides(project: Project, paths: Iterable[str]) -> list[str]:
    """Return the guides among `paths` that say `draft: true`, along with their translations."""
    guides = {path: info for path in paths if (info := file_info(path)).role == "guide"}
    marked = set()
    for path in guides:
        front, _ = split_front_matter(project.read_as_published(path), path)
        if isinstance(front, dict) and front.get("draft") is True:
            marked.add(path)
    return [path for path, info in guides.items() if {path, f"site/{info.subject}.md"} & marked]


def private_kits(project: Project, paths: Iterable[str]) -> list[str]:
    """The kit versions among `paths` that say `publish: never`."""
    private = []
    for kit in dict.fromkeys(file_info(path).kit for path in paths):
        if (file := f"kits/{kit}/kit.yaml") in project.files:
            settings = parse_yaml(decode_prose(project.read(file), file), file)
            if isinstance(settings, dict) and settings.get("publish") == "never":
                private.append(kit)
    return private
