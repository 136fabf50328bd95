"""Choosing which drafts a release adds."""

import os
from collections.abc import Iterable
from pathlib import Path

from generator.evidence.problems import Problems, suggestion
from generator.evidence.yamltext import decode_prose, parse_yaml, split_front_matter
from generator.project.layout import RUN_ROLES, Project, file_info, receipt_path
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject


def select(project: Project, drafts: list[str], arguments: list[str]) -> list[str]:
    """The drafts at or below the given paths, with the rest of any kit version that they need."""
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
    """An argument is a path from the current folder or from the project's root, or a name as a citation writes it."""
    names = (argument, f"kits/{argument}", receipt_path(Subject.parse(argument)), f"site/{argument}.md")
    for path in (Path(argument), *(project.root / name for name in names)):
        if os.path.exists(path) and (place := project.relative(path)):
            return place
    return None


def _needed_by(chosen: set[str], drafts: list[str]) -> set[str]:
    """The drafts that must go with the chosen ones: a run's parts, its kit version and that version's new prompts."""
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
    """A guide brings the images that it shows, and a new image goes out only with such a guide."""
    shown = {image for used in images.values() for image in used}
    kept = [path for path in chosen if file_info(path).role != "image" or path in released.entries]
    return sorted({*kept, *shown.intersection(drafts)})


def draft_guides(project: Project, paths: Iterable[str]) -> list[str]:
    """The files among `paths` of guides that say `draft: true`. A translation waits for its English original."""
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
