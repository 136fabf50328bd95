"""Which notices reach which kit versions, runs and guides."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from generator.project.notices.notice import Notice, Standing
from generator.project.subjects import Subject

_DOUBTS = ("dispute", "withdrawal", "resolution")


class Standings:
    def __init__(
        self,
        notices: Sequence[Notice],
        removed_with: Mapping[Subject, Iterable[Subject]],
        origins: Mapping[Subject, Subject],
        released_in: Mapping[Subject, int],
        is_same_case: Callable[[str, Subject, Subject], bool],
    ) -> None:
        """`removed_with` is what a subject's removal also takes, and `origins` what each rescored run was made from.

        `released_in` numbers the release that first held each notice and rescored run. Drafts have the next number.
        `is_same_case` tells whether two kit versions give the case with a slug the same input and key.
        """
        self._origins, self._released_in, self._is_same_case = origins, released_in, is_same_case
        self._standings: dict[Subject, Standing] = {}
        self._notices_on: dict[Subject, list[Notice]] = {}
        for notice in notices:
            for subject in _reachable(notice.subject, removed_with if notice.kind == "removal" else {}):
                self._notices_on.setdefault(subject, []).append(notice)

    def of(self, subject: Subject) -> Standing:
        """A run also stands under the notices on its kit version, and under doubts about its origins."""
        if subject not in self._standings:
            notices = self._notices_on.get(subject, [])
            if subject.kind == "run":
                own = dict.fromkeys(notices + self._notices_on.get(subject.kit_version, []))
                notices = [*own, *self._doubts_about_origins(subject), *self._doubts_about_kept_cases(subject)]
            self._standings[subject] = Standing(notices)
        return self._standings[subject]

    def _doubts_about_origins(self, run: Subject) -> Iterator[Notice]:
        """A copy that was released with its origin's withdrawal, or after it, exists to replace that run."""
        for copy, origin in pairwise(self._lineage(run)):
            for notice in self._doubts_about(origin):
                came_first = self._released_in[Subject("notice", notice.name)] <= self._released_in[copy]
                replaced = notice.takes_files and came_first
                yield notice._replace(inherited=True, settled=notice.settled or replaced)

    def _doubts_about_kept_cases(self, run: Subject) -> Iterator[Notice]:
        """A new kit version answers a doubt about a case only by changing that case or its key."""
        own, *earlier = dict.fromkeys(copy.kit_version for copy in self._lineage(run))
        for version in earlier:
            for notice in self._doubts_about(version):
                if notice.case and self._is_same_case(notice.case, version, own):
                    yield notice._replace(inherited=True)

    def _doubts_about(self, subject: Subject) -> list[Notice]:
        return [notice for notice in self._notices_on.get(subject, []) if notice.kind in _DOUBTS]

    def _lineage(self, run: Subject) -> list[Subject]:
        """The run, its origin, the origin of that, and so on."""
        lineage = [run]
        while (origin := self._origins.get(lineage[-1])) and origin not in lineage:
            lineage.append(origin)
        return lineage


def _reachable(start: Subject, links: Mapping[Subject, Iterable[Subject]]) -> set[Subject]:
    reached, waiting = {start}, [start]
    while waiting:
        new = set(links.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    return reached
