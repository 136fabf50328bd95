"""Which notices apply to which kit versions, runs and guides.

A notice follows what it is about: a run's outputs into its rescored copies, a case into the later versions that keep
it, and a guide's text to its new name. A removal also goes back, since the earlier files hold the same text.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from generator.project.layout import kit_order
from generator.project.notices.notice import Notice, Standing
from generator.project.subjects import Subject

Links = Mapping[Subject, Iterable[Subject]]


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
