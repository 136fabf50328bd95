"""Which notices apply to which kit versions, runs and guides, and what a removal takes down.

A notice follows what it is about: a run's outputs into its rescored copies, a case into the later versions that keep
it, and a guide's text to its new name. A removal also goes back, since the earlier files hold the same text.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from generator.evidence.problems import refusal
from generator.project.layout import kit_order
from generator.project.markdown import split_front_matter
from generator.project.notices.notice import Notice, Standing
from generator.project.releases.ledger import RESTORE, Ledger
from generator.project.subjects import Subject

Links = Mapping[Subject, Iterable[Subject]]
IsRemoved = Callable[[str], bool]  # of a path


class Standings:
    """Gives each subject its own notices and those that it inherits."""

    def __init__(
        self,
        notices: Sequence[Notice],
        made_from: Links,
        removed_with: Links,
        is_same_case: Callable[[str, Subject, Subject], bool],
    ) -> None:
        """`made_from` has each rescored run's origin and each renamed guide's earlier names.

        `removed_with` has what the removal of a subject also takes down. `is_same_case` tells whether two kit versions
        give the case with a slug the same input and key.
        """
        self._made_from, self._is_same_case = made_from, is_same_case
        self._standings: dict[Subject, Standing] = {}
        self._notices_on: dict[Subject, list[Notice]] = {}
        self._on_cases: dict[str, list[Notice]] = {}  # by the kit's name
        for notice in notices:
            for subject in _reachable(notice.subject, removed_with if notice.kind == "removal" else {}):
                self._notices_on.setdefault(subject, []).append(notice)
            if notice.is_partial and notice.subject.kind == "version":
                self._on_cases.setdefault(notice.subject.name, []).append(notice)

    def of(self, subject: Subject) -> Standing:
        if subject not in self._standings:
            own = dict.fromkeys([*self._notices_on.get(subject, []), *self._notices_on.get(subject.kit_version, [])])
            lineage = _reachable(subject, self._made_from)
            inherited = [*self._on_origins(lineage[1:]), *self._on_kept_cases(lineage)]
            self._standings[subject] = Standing([*own, *(notice._replace(inherited=True) for notice in inherited)])
        return self._standings[subject]

    def _on_origins(self, origins: list[Subject]) -> Iterator[Notice]:
        """The notices inherited from origins. A run's withdrawal takes back one scoring, so a copy has it settled."""
        for origin in origins:
            for notice in self._notices_on.get(origin, []):
                if notice.kind != "removal":
                    yield notice._replace(settled=notice.settled or notice.stops_scoring)

    def _on_kept_cases(self, lineage: list[Subject]) -> Iterator[Notice]:
        """The notices on cases of earlier kit versions, where the first of `lineage` has the same input and key."""
        own = lineage[0].kit_version
        versions = sorted((subject.ref for subject in lineage if subject.ref), key=kit_order)
        for kit, newest in dict(map(kit_order, versions)).items():
            for notice in self._on_cases.get(kit, []):
                is_earlier = notice.subject != own and kit_order(notice.subject.ref) <= (kit, newest)
                if is_earlier and self._is_same_case(notice.case, notice.subject, own):
                    yield notice


def _reachable(start: Subject, links: Links) -> list[Subject]:
    """`start` and all that it links to, directly or not, the nearest first."""
    reached, seen = [start], {start}
    for subject in reached:
        new = [linked for linked in links.get(subject, ()) if linked not in seen]
        seen.update(new)
        reached += new
    return reached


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
