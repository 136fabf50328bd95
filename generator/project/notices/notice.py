"""Reading notices, and working out the status (like "disputed") that they give a kit version, case, run or guide."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from generator.evidence.names import slug
from generator.evidence.problems import Problems, refusal, shown, suggestion
from generator.evidence.records.decoder import read_as
from generator.project.layout import DEFAULT_LANGUAGE, file_info, file_info_or_none
from generator.project.markdown import NoticeFrontMatter, NoticeKind, split_front_matter
from generator.project.releases.ledger import Entry, Ledger, prose_copies
from generator.project.subjects import Subject

_STATUS_WORDS = {"correction": "corrected", "dispute": "disputed", "withdrawal": "withdrawn", "removal": "removed"}
_GRAVEST_FIRST = ("removed", "withdrawn", "disputed", "case_disputed", "corrected", "case_corrected")


class Notice(NamedTuple):
    path: str
    kind: NoticeKind
    subject: Subject  # a kit version, a run or a guide
    case: str  # a case's slug, if the notice is about one
    date: str
    resolves: str = ""  # for a resolution, the name of the dispute that it closes
    settled: bool = False  # a dispute that is resolved, or a run's withdrawal as seen from its rescored copy
    inherited: bool = False  # seen from a rescored copy, a later kit version or a renamed guide

    @property
    def name(self) -> str:
        return self.path.removeprefix("site/notices/").removesuffix(".md")

    @property
    def about(self) -> str:
        return f"{self.subject}#case-{self.case}" if self.case else str(self.subject)

    @property
    def is_open(self) -> bool:
        """Whether the notice is still in force. Resolutions and settled notices are not, and appear only as history."""
        return self.kind != "resolution" and not self.settled

    @property
    def is_partial(self) -> bool:
        """Whether the notice affects one case only. A removal never does, as it takes down the whole file of cases."""
        return bool(self.case) and self.kind != "removal"

    @property
    def stops_scoring(self) -> bool:
        """Whether this is a removal, or the withdrawal of a whole kit version or run.

        Builds no longer score what such a notice is about, so its pages show only what a release recorded.
        """
        of_evidence = not self.is_partial and self.subject.kind != "guide"
        return self.kind == "removal" or (self.kind == "withdrawal" and of_evidence)

    @property
    def status(self) -> str:
        """The status that this notice gives while it is in force, like "withdrawn" or "case_corrected".

        Withdrawing one case gives "case_disputed", because that case is still included in the counts.
        """
        if self.is_partial:
            return "case_corrected" if self.kind == "correction" else "case_disputed"
        return _STATUS_WORDS[self.kind]


class Standing(Struct, frozen=True, dict=True):
    """The notices that apply to one kit version, run or guide, and the status that they give it.

    The properties are cached, because they are read for every page and every case.
    """

    notices: Sequence[Notice] = ()

    @cached_property
    def open(self) -> list[Notice]:
        """The notices that are still in force, the most serious first."""
        found = (notice for notice in self.notices if notice.is_open)
        return sorted(found, key=lambda notice: _GRAVEST_FIRST.index(notice.status))

    @cached_property
    def statuses(self) -> list[str]:
        """The distinct statuses of the notices in force, the most serious first. Pages show them all by a figure."""
        return list(dict.fromkeys(notice.status for notice in self.open))

    @property
    def status(self) -> str:
        """The most serious status as one word, like "disputed", or "current" if no notice is in force."""
        return self.statuses[0].removeprefix("case_") if self.open else "current"

    @property
    def closed(self) -> bool:
        """Whether the kit version, run or guide is withdrawn or removed, which stops scoring and new citations."""
        return self.status in ("withdrawn", "removed")

    @property
    def closing(self) -> Notice | None:
        """The notice that removed or withdrew the kit version, run or guide, or None if there is none."""
        return self.open[0] if self.closed else None

    def without(self, shown: Collection[str]) -> "Standing":
        """Return a copy without the notices named in `shown`, which a page states once for all its figures."""
        return Standing([notice for notice in self.notices if notice.name not in shown]) if shown else self

    def about_case(self, case_slug: str) -> list[Notice]:
        """Return the notices about this one case. Given "", return the notices that are not about a single case."""
        return [self.notices[place] for place in self._places.get(case_slug, [])]

    def of_case(self, case_slug: str) -> "Standing":
        """Return the notices that apply to one case: its own, and those about its whole kit version or run.

        The copies name no case, so a withdrawn case has the status "withdrawn" here, and not "case_disputed".
        """
        places = sorted({*self._places.get("", []), *self._places.get(case_slug, [])})
        return Standing([self.notices[place]._replace(case="") for place in places])

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, notice in enumerate(self.notices):
            places.setdefault(notice.case, []).append(place)
        return places


def split_address(address: str) -> tuple[Subject, str]:
    """Split an address like `pets/v1/run-1#case-7` into the thing that it names and the text after `#`.

    The address may also be a file's path, like `kits/pets/v1/receipts/run-1.json`.
    """
    text, _, fragment = unquote(address.removeprefix("evidence:")).partition("#")
    text = text.strip("/")
    if info := file_info_or_none(text):
        return info.subject, fragment
    return Subject.parse(re.sub(r"^kits/([^/]+/v[0-9]+)(?:/receipts)?(?=/|$)", r"\1", text)), fragment


def read_notice(path: str, data: bytes) -> Notice:
    stated, body = split_front_matter(data, path)
    front = read_as(NoticeFrontMatter, stated, path, "front matter")
    try:
        date.fromisoformat(front.date)
    except ValueError:
        raise refusal(path, "date", f"{shown(front.date)} is not a date", "Write it like 2027-01-31.") from None
    subject, fragment = split_address(front.about)
    if fragment and (not re.match("case-.", fragment) or subject.kind == "guide"):
        cause = f"{shown(front.about)} is not a kit version, case, receipt or guide"
        raise refusal(path, "about", cause, "Write KIT/v1, KIT/v1#case-ID, KIT/v1/RUN or guides/SLUG.")
    if not body.strip():
        raise refusal(path, "", "the notice has no text", "Say below the front matter what happened, and why.")
    if (front.kind == "resolution") != bool(front.resolves):
        cause = "a resolution must name the dispute that it closes, and no other kind of notice can"
        raise refusal(
            path, "resolves", cause, "Write `kind: resolution` with `resolves: NAME-OF-THE-DISPUTE`.", "shape"
        )
    resolves = (front.resolves or "").rpartition("/")[2].removesuffix(".md")
    return Notice(path, front.kind, subject, slug(fragment.removeprefix("case-")), front.date, resolves)


def read_notices(ledger: Ledger, entries: Mapping[str, Entry], read: Callable[[str, Entry], bytes]) -> list[Notice]:
    """Read the notices among the files in `entries`, and return them sorted by date.

    Refuse a notice about something that is not published, or whose front matter changed after its first release.
    """
    files = {path: file_info(path) for path in sorted({*entries, *ledger.removed})}
    subjects = dict.fromkeys(info.subject for info in files.values() if info.role in ("definition", "receipt", "guide"))
    released = {file_info(path).subject for path in ledger.entries | ledger.removed}
    first_copies = dict(reversed(prose_copies(ledger)))

    def read_original(path: str) -> Notice:
        notice = read_notice(path, read(path, entries[path]))
        if notice.subject not in subjects:
            cause = f"{shown(str(notice.subject))} is not a published kit version, receipt or guide"
            raise refusal(path, "about", cause, suggestion(str(notice.subject), map(str, subjects)), "missing")
        if notice.stops_scoring and notice.subject not in released:
            cause = f"{notice.subject} was never released, so there is nothing to take down"
            raise refusal(path, "about", cause, "Delete the draft itself, and this notice.")
        first = first_copies.get(path, entries[path])
        if first != entries[path] and read_notice(path, read(path, first)) != notice:
            cause = "a released notice keeps its kind, subject and date"
            raise refusal(path, "front matter", cause, "Amend only its text, or write another notice.", "changed")
        return notice

    def check_translation(path: str, original: str) -> None:
        if original not in entries:
            raise refusal(
                path,
                "",
                "this is a translation, and its original is missing",
                f"Write or release {original} too.",
                "missing",
            )
        own, wanted = (split_front_matter(read(file, entries[file]), file)[0] for file in (path, original))
        if own and own != wanted:
            cause = f"its front matter differs from that of {original}, which alone counts"
            raise refusal(path, "front matter", cause, "Make it the same, or leave it out.")

    problems, notices = Problems(), []
    for path, info in files.items():
        if info.role == "notice" and path in entries:
            with problems.gathering():
                if info.language == DEFAULT_LANGUAGE:
                    notices.append(read_original(path))
                else:
                    check_translation(path, f"site/{info.subject}.md")
    problems.raise_any()
    return _with_disputes_settled(sorted(notices, key=lambda notice: (notice.date, bool(notice.resolves))))


def _with_disputes_settled(notices: list[Notice]) -> list[Notice]:
    disputes = {notice.name: notice for notice in notices if notice.kind == "dispute"}
    problems, resolved = Problems(), set()
    for notice in notices:
        if not notice.resolves:
            continue
        if not (dispute := disputes.get(notice.resolves)):
            cause = f"there is no published dispute {shown(notice.resolves)}, and only a dispute can be closed"
            problems.add(notice.path, "resolves", cause, suggestion(notice.resolves, disputes), "missing")
        elif notice.about != dispute.about:
            problems.add(notice.path, "about", f"the dispute is about {dispute.about}", "Write the same here.")
        elif notice.date < dispute.date:
            problems.add(
                notice.path, "date", f"the dispute is dated {dispute.date}, which is later", "Correct the date."
            )
        resolved.add(notice.resolves)
    problems.raise_any()
    return [notice._replace(settled=notice.name in resolved) for notice in notices]
