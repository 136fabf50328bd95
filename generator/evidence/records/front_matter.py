"""The front matter of a kit's README and of a guide. Keys for other tools, like `tags`, are passed over."""

import re

from generator.evidence.records.values import Json, Name, Record, Text
from generator.evidence.yamltext import decode_prose, parse_yaml

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)


class ReadmeFrontMatter(Record, forbid_unknown_fields=False):
    labels: Text | None = None  # who made the expected answers
    classes: dict[str, Text] = {}  # what each class tests
    class_names: dict[str, Text] = {}  # what pages call each class
    controls: dict[str, Text] = {}  # a translation of each control's `why`, by its ID


class Author(Record, forbid_unknown_fields=False):
    name: str = ""


class GuideFrontMatter(Record, forbid_unknown_fields=False):
    title: str | int | None = None
    description: str | None = None
    author: str | Author | list[str | Author] | None = None
    authors: str | list[str | Author] | None = None
    date: str | int | None = None
    draft: bool | None = None  # a guide that says so cannot be released
    replaces: Name | list[Name] = []


def split_front_matter(data: bytes, file: str) -> tuple[Json, str]:
    """The front matter and the body. Blank lines replace the front matter in the body, to keep line numbers."""
    text = decode_prose(data, file)
    match = _FRONT_MATTER.match(text)
    if not match:
        return {}, text
    front = parse_yaml("\n" * text.count("\n", 0, match.start(1)) + match[1], file)
    return {} if front is None else front, "\n" * match[0].count("\n") + text[match.end() :]
