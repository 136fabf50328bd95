"""Reading the front matter of a guide or of a kit's README."""

import re
from datetime import date
from difflib import get_close_matches
from typing import NamedTuple

from generator.evidence.problems import refusal, shown
from generator.evidence.records.front_matter import GuideFrontMatter, ReadmeFrontMatter
from generator.evidence.records.values import Json

_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?=$|[T ])")


class Byline(NamedTuple):
    authors: list[str]
    day: str  # like 2027-01-31, if the date is written so
    date_as_written: str


def byline_of(front: GuideFrontMatter) -> Byline:
    given = front.author or front.authors or []
    names = [
        author if isinstance(author, str) else author.name for author in (given if isinstance(given, list) else [given])
    ]
    written = str(front.date or "").strip()
    day = _ISO_DATE.match(written)
    return Byline([name.strip() for name in names if name.strip()], day[0] if day else "", written)


def check_front_matter(stated: Json, front: GuideFrontMatter | ReadmeFrontMatter, path: str) -> None:
    """A key for another tool is passed over, but not one that is a slip of the finger away from one of ours."""
    known = front.__struct_fields__
    for key in stated:
        near = [name for name in get_close_matches(key.lower(), known, cutoff=0.8) if abs(len(name) - len(key)) < 2]
        if near and key not in known and near[0] not in stated:
            raise refusal(path, f"front matter, {key}", "unknown key", f"Did you mean {shown(near[0])}?", "shape")
    if isinstance(front, GuideFrontMatter) and (day := byline_of(front).day):
        try:
            date.fromisoformat(day)
        except ValueError:
            raise refusal(path, "date", f"{shown(day)} is no date", "Write it like 2027-01-31.", "shape") from None
