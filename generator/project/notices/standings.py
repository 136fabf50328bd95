"""Which notices apply to which kit versions, runs and guides, and what a removal takes down.

A run's notices also apply to its rescored copies, a case's to later kit versions that keep the case, and a guide's to
the guide that replaces it. A removal also applies to the original run or guide, which holds the same text.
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
    """Finds the notices that apply to a kit version, run or guide: its own, and those inherited from earlier ones."""

    def __init__(
        self,
        notices: Sequence[Notice],
        made_from: Links,
        removed_with: Links,
        is_same_case: Callable[[str, Subject, Subject], bool],
    ) -> None:
        """Index the notices by the kit version, run or guide that they apply to.

        `made_from` maps a rescored run to the original run, and a renamed guide to its earlier names. `removed_with`
        maps each thing to what its removal also takes down. `is_same_case` tells whether a case has the same input and
        expected answer in two kit versions.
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
        """Yield the notices, except removals, on the runs or guides from which a rescored run or renamed guide came.

        Withdrawing a run takes back only that scoring, so a rescored copy inherits the withdrawal as settled.
        """
        for origin in origins:
            for notice in self._notices_on.get(origin, []):
                if notice.kind != "removal":
                    yield notice._replace(settled=notice.settled or notice.stops_scoring)

    def _on_kept_cases(self, lineage: list[Subject]) -> Iterator[Notice]:
        """Yield the notices on cases of earlier kit versions whose input and expected answer have not changed since.

        `lineage` is the kit version or run in question, followed by any runs from which it was rescored.
        """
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
    """Return the names of the guides listed under `replaces` in a guide's front matter.

    A malformed value is skipped here, and reported when the guide's page is made.
    """
    front, _ = split_front_matter(data, path)
    stated = front.get("replaces") if isinstance(front, dict) else None
    return [slug for slug in (stated if isinstance(stated, list) else [stated]) if isinstance(slug, str)]


def removed_with(
    ledger: Ledger, earlier_names: Mapping[Subject, list[Subject]], notices: Sequence[Notice]
) -> dict[Subject, list[Subject]]:
    """Return a dict from a kit version, run or guide to the others that are taken down if it is removed.

    A kit version takes its runs. A run takes its original and its rescored copies. A guide takes the guides that it
    replaces, and those that replace it, except a rewrite that was first released with or after the removal.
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
    """Return those of `paths` that are removed, and the images that only removed guides still use."""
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
    """Return the images used, in any release, by the guides whose paths pass `is_wanted`."""
    shown = (release.record.images.items() for release in ledger.releases)
    return {image for guides in shown for guide, images in guides if images and is_wanted(guide) for image in images}
