"""The front matter of a kit's README and of a guide. Keys for other tools, like `tags`, are passed over."""

from generator.evidence.records.values import Name, Record, Text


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
