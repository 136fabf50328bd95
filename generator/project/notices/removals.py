"""What a removal notice takes down besides its subject, and that nothing else was ever taken down."""

from collections.abc import Callable, Collection, Mapping

from generator.evidence.problems import refusal
from generator.evidence.yamltext import split_front_matter
from generator.project.layout import file_info
from generator.project.releases.ledger import RESTORE, Ledger
from generator.project.subjects import Subject

IsRemoved = Callable[[str], bool]  # of a path


def replaced_guides(path: str, data: bytes) -> list[str]:
    """The slugs that a guide names under `replaces`. Reading the guide for its page reports a malformed value."""
    front, _ = split_front_matter(data, path)
    stated = front.get("replaces") if isinstance(front, dict) else None
    return [slug for slug in (stated if isinstance(stated, list) else [stated]) if isinstance(slug, str)]


def removed_with(ledger: Ledger, replaces: Mapping[str, list[str]]) -> dict[Subject, list[Subject]]:
    """What holds the same text: a kit version's runs, runs joined by `rescore`, and a guide's earlier names."""
    links: dict[Subject, list[Subject]] = {}
    for run, counts in ledger.recorded_receipts().items():
        links.setdefault(run.kit_version, []).append(run)
        if counts.rescored_from:
            origin = Subject.parse(counts.rescored_from)
            links.setdefault(run, []).append(origin)
            links.setdefault(origin, []).append(run)
    for path, slugs in replaces.items():
        links.setdefault(file_info(path).subject, []).extend(Subject("guide", slug) for slug in slugs)
    return links


def taken_down(ledger: Ledger, paths: Collection[str], is_removed: IsRemoved) -> list[str]:
    """Those of `paths` that go now. An image goes with a guide, unless a guide that stays shows it too."""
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
    """The images that some guides showed in any release."""
    shown = (release.record.images.items() for release in ledger.releases)
    return {image for guides in shown for guide, images in guides if images and is_wanted(guide) for image in images}
