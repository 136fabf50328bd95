"""Notices, how they are read, and the standing that they give to a kit version, a case, a run or a guide."""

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
        """Whether the notice still gives its subject a status. Any other is shown only as history."""
        return self.kind != "resolution" and not self.settled

    @property
    def is_partial(self) -> bool:
        """Whether the notice is about one case only. A removal never is, as it removes the whole fixture."""
        return bool(self.case) and self.kind != "removal"

    @property
    def stops_scoring(self) -> bool:
        """Whether builds stop reading the notice's subject, whose pages then show only what a release recorded."""
        of_evidence = not self.is_partial and self.subject.kind != "guide"
        return self.kind == "removal" or (self.kind == "withdrawal" and of_evidence)

    @property
    def status(self) -> str:
        """The status that an open notice gives. A withdrawn case stays in the counts, so it puts them in dispute."""
        if self.is_partial:
            return "case_corrected" if self.kind == "correction" else "case_disputed"
        return _STATUS_WORDS[self.kind]


class Standing(Struct, frozen=True, dict=True):
    """All the notices that apply to one subject. Its properties are cached, because every page and case asks."""

    notices: Sequence[Notice] = ()

    @cached_property
    def open(self) -> list[Notice]:
        """The open notices, the gravest first."""
        found = (notice for notice in self.notices if notice.is_open)
        return sorted(found, key=lambda notice: _GRAVEST_FIRST.index(notice.status))

    @cached_property
    def statuses(self) -> list[str]:
        """Each status that the open notices give, once. A figure is shown with all of them."""
        return list(dict.fromkeys(notice.status for notice in self.open))

    @property
    def status(self) -> str:
        """The gravest status, for logic and for files that have room for one word."""
        return self.statuses[0].removeprefix("case_") if self.open else "current"

    @property
    def closed(self) -> bool:
        """Whether the subject is withdrawn or removed, so that it is not scored again and cannot be cited anew."""
        return self.status in ("withdrawn", "removed")

    @property
    def closing(self) -> Notice | None:
        """The removal or withdrawal that closes the subject."""
        return self.open[0] if self.closed else None

    def without(self, shown: Collection[str]) -> "Standing":
        """This standing without the named notices, for a page that states those once for all its figures."""
        return Standing([notice for notice in self.notices if notice.name not in shown]) if shown else self

    def about_case(self, case_slug: str) -> list[Notice]:
        """The notices that name this case or, for an empty slug, no case."""
        return [self.notices[place] for place in self._places.get(case_slug, [])]

    def of_case(self, case_slug: str) -> "Standing":
        """The standing of one case, for which a notice about that case is not partial."""
        places = sorted({*self._places.get("", []), *self._places.get(case_slug, [])})
        return Standing([self.notices[place]._replace(case="") for place in places])

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, notice in enumerate(self.notices):
            places.setdefault(notice.case, []).append(place)
        return places


def split_address(address: str) -> tuple[Subject, str]:
    """The subject and the fragment of `kit/v1/run#fragment`, or of the path of one of the subject's files."""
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
        raise refusal(path, "date", f"{shown(front.date)} is no date", "Write it like 2027-01-31.") from None
    subject, fragment = split_address(front.about)
    if fragment and (not re.match("case-.", fragment) or subject.kind == "guide"):
        cause = f"{shown(front.about)} is not a kit version, case, receipt or guide"
        raise refusal(path, "about", cause, "Write KIT/v1, KIT/v1#case-ID, KIT/v1/RUN or guides/SLUG.")
    if not body.strip():
        raise refusal(path, "", "the notice has no text", "Say below the front matter what happened, and why.")
    if (front.kind == "resolution") != bool(front.resolves):
        cause = "a resolution, and no other kind of notice, names the dispute that it closes"
        raise refusal(
            path, "resolves", cause, "Write `kind: resolution` with `resolves: NAME-OF-THE-DISPUTE`.", "shape"
        )
    resolves = (front.resolves or "").rpartition("/")[2].removesuffix(".md")
    return Notice(path, front.kind, subject, slug(fragment.removeprefix("case-")), front.date, resolves)


def read_notices(ledger: Ledger, entries: Mapping[str, Entry], read: Callable[[str, Entry], bytes]) -> list[Notice]:
    """The notices among `entries`, by date. Each must have a published subject and keep its first front matter."""
    files = {path: file_info(path) for path in sorted({*entries, *ledger.removed})}
    subjects = dict.fromkeys(info.subject for info in files.values() if info.role in ("definition", "receipt", "guide"))
    released = {file_info(path).subject for path in ledger.entries | ledger.removed}
    first_copies = dict(reversed(prose_copies(ledger)))

    def read_original(path: str) -> Notice:
        notice = read_notice(path, read(path, entries[path]))
        if notice.subject not in subjects:
            cause = f"{shown(str(notice.subject))} is no published kit version, receipt or guide"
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
            raise refusal(path, "", "this translates no notice", f"Write or release {original} too.", "missing")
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
            problems.add(notice.path, "date", f"the dispute is of {dispute.date}, which is later", "Correct the date.")
        resolved.add(notice.resolves)
    problems.raise_any()
    return [notice._replace(settled=notice.name in resolved) for notice in notices]
