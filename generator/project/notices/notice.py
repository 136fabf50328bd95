"""Notices, and the standing that they give to kits, cases, receipts and guides."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from generator.evidence.names import slug
from generator.evidence.problems import Problems, refusal, shown, suggestion
from generator.evidence.records.decoder import read_as
from generator.evidence.records.releases import NOTICE_KINDS, NoticeFrontMatter, NoticeKind
from generator.evidence.yamltext import split_front_matter
from generator.project.layout import DEFAULT_LANGUAGE, file_info, file_info_or_none
from generator.project.releases.ledger import Entry, Ledger, prose_copies
from generator.project.subjects import Subject

STATUS_WORDS = {"correction": "corrected", "dispute": "disputed", "withdrawal": "withdrawn", "removal": "removed"}


class Notice(NamedTuple):
    path: str
    kind: NoticeKind
    subject: Subject  # a kit version, a run or a guide
    case: str  # a case's slug, if the notice is about one
    date: str
    resolves: str = ""  # for a resolution, the name of the dispute that it closes
    settled: bool = False  # a dispute that is resolved, or a withdrawal as seen from the run that replaces it
    inherited: bool = False  # it is seen from a rescored copy of its subject

    @property
    def name(self) -> str:
        return self.path.removeprefix("site/notices/").removesuffix(".md")

    @property
    def about(self) -> str:
        return f"{self.subject}#case-{self.case}" if self.case else str(self.subject)

    @property
    def is_in_force(self) -> bool:
        """Whether it bears on a status. Any other notice is still shown, as history."""
        return self.kind != "resolution" and not self.settled

    @property
    def is_partial(self) -> bool:
        """A case's text is in the fixture, so removing one removes its whole kit version."""
        return bool(self.case) and self.kind != "removal"

    @property
    def takes_files(self) -> bool:
        """Its subject's files are no longer read, so a page can show only what a release recorded of them."""
        of_evidence = not self.is_partial and not self.inherited and self.subject.kind != "guide"
        return self.kind == "removal" or (self.kind == "withdrawal" and of_evidence)


class Standing(Struct, frozen=True, dict=True):
    """The notices that stand on one subject. Each answer is worked out once, for every page and case asks."""

    notices: Sequence[Notice] = ()

    @cached_property
    def weightiest(self) -> Notice | None:
        """The notice that decides the status. One that is settled decides nothing."""
        in_force = [notice for notice in self.notices if notice.is_in_force]
        return max(in_force, key=_weight, default=None)

    @property
    def status(self) -> str:
        if not (notice := self.weightiest):
            return "current"
        is_indirect = notice.is_partial or notice.inherited
        return "disputed" if is_indirect and notice.kind == "withdrawal" else STATUS_WORDS[notice.kind]

    @property
    def closed(self) -> bool:
        """Nothing in it is scored again, and it cannot be cited anew."""
        return self.status in ("withdrawn", "removed")

    def about_case(self, case_slug: str) -> list[Notice]:
        """The notices that name this case or, for an empty slug, no case."""
        return [self.notices[place] for place in self._places.get(case_slug, [])]

    def of_case(self, case_slug: str) -> "Standing":
        places = sorted({*self._places.get("", []), *self._places.get(case_slug, [])})
        return Standing([self.notices[place]._replace(case="") for place in places])

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, notice in enumerate(self.notices):
            places.setdefault(notice.case, []).append(place)
        return places


def _weight(notice: Notice) -> tuple[bool, int, bool]:
    kind = "dispute" if notice.inherited else notice.kind
    return not notice.is_partial, NOTICE_KINDS.index(kind), not notice.inherited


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
    """The notices among `entries`, by date. Each is held to its subject, and to the copy that was first released."""
    files = {path: file_info(path) for path in sorted({*entries, *ledger.removed})}
    subjects = dict.fromkeys(info.subject for info in files.values() if info.role in ("definition", "receipt", "guide"))
    released = {file_info(path).subject for path in ledger.entries | ledger.removed}
    first_copies = dict(reversed(prose_copies(ledger)))

    def read_original(path: str) -> Notice:
        notice = read_notice(path, read(path, entries[path]))
        if notice.subject not in subjects:
            cause = f"{shown(str(notice.subject))} is no published kit version, receipt or guide"
            raise refusal(path, "about", cause, suggestion(str(notice.subject), map(str, subjects)), "missing")
        if notice.takes_files and notice.subject not in released:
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
