"""site/site.yaml."""

from typing import Annotated

from generator.evidence.records.values import Record, Text, matching

Address = Annotated[str, matching(r"https?://[^\s\"<>?#/]+[^\s\"<>?#]*", "an address like https://example.org/")]


class ModelEntry(Record):
    name: Text | None = None  # what the pages call it
    also: list[Text] = []  # other spellings of its ID


class SiteSettings(Record):
    title: Text
    base_url: Address | None = None
    description: Text | None = None
    models: dict[Text, Text | ModelEntry] = {}  # by model ID; text alone is a name
    overall: list[Text] | None = None  # the kits that the overall figure averages; by default, all of them
