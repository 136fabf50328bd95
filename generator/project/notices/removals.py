"""What a removal notice takes down besides its subject, and the check that no release took down anything else."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence

from generator.evidence.problems import refusal
from generator.evidence.records.front_matter import split_front_matter
from generator.project.notices.notice import Notice
from generator.project.releases.ledger import RESTORE, Ledger
from generator.project.subjects import Subject

IsRemoved = Callable[[str], bool]  # of a path


def replaced_guides(path: str, data: bytes) -> list[str]:
    """The slugs that a guide names under `replaces`. Reading the guide for its page reports a malformed value."""
    front, _ = split_front_matter(data, path)
    stated = front.get("replaces") if isinstance(front, dict) else None
    return [slug for slug in (stated if isinstance(stated, list) else [stated]) if isinstance(slug, str)]


def removed_with(
    ledger: Ledger, earlier_names: Mapping[Subject, list[Subject]], notices: Sequence[Notice]
) -> dict[Subject, list[Subject]]:
    """What each subject's removal also removes: a version's runs, rescored copies, and a guide's other names.

    A guide that was first released with or after the removal of the one that it replaces is a rewrite, and stays.
    """
    links: dict[Subject, list[Subject]] = {}
    for run, counts in ledger.recorded_receipts().items():
        links.setdefault(run.kit_version, []).append(run)
        if counts.rescored_from:
            origin = Subject.parse(counts.rescored_from)
            links.setdefault(run, []).append(origin)
            links.setdefault(origin, []).append(run)
    released = ledger.first_releases() if earlier_names else {}
    removals = (notice for notice in notices if notice.kind == "removal")
    removed_in = {notice.subject: released.get(Subject("notice", notice.name), math.inf) for notice in removals}
    for guide, names in earlier_names.items():
        links.setdefault(guide, []).extend(names)
        for name in names:
            if released.get(guide, math.inf) < removed_in.get(name, math.inf):
                links.setdefault(name, []).append(guide)
    return links


def taken_down(ledger: Ledger, paths: Collection[str], is_removed: IsRemoved) -> list[str]:
    """The paths to take down. An image goes with its guide, unless a guide that stays shows it too."""
    gone = set(filter(is_removed, paths))
    ever_shown = _ever_shown(ledger, gone.__contains__)
    staying = set(paths) - gone
    still_shown = {image for guide, images in ledger.recorded_images().items() if guide in staying for image in images}
    return sorted(gone | ((ever_shown - still_shown) & staying))


def refuse_unexplained(ledger: Ledger, is_removed: IsRemoved) -> None:
    images = _ever_shown(ledger, is_removed)
    for release in ledger.releases:
        for path in release.record.removed:
            if path not in images and not is_removed(path):
                cause = f"it takes down {path}, which no removal notice covers"
                raise refusal(f"{release.folder}/release.json", "removed", cause, RESTORE, "ledger")


def _ever_shown(ledger: Ledger, is_wanted: Callable[[str], bool]) -> set[str]:
    """The images that the wanted guides showed in any release."""
    shown = (release.record.images.items() for release in ledger.releases)
    return {image for guides in shown for guide, images in guides if images and is_wanted(guide) for image in images}
