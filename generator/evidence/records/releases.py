"""A release's record."""

from typing import Annotated

from generator.evidence.modes import Mode
from generator.evidence.names import LISTED_PATH, MODEL_SLUG
from generator.evidence.records.receipts import Totals
from generator.evidence.records.values import Count, Date, Digest, Format, Ordinal, Record, RelativePath, Text, matching

ListedPath = Annotated[str, matching(LISTED_PATH.pattern, "a relative path in ASCII, with no `..`")]
ModelSlug = Annotated[str, matching(MODEL_SLUG, "the name of a folder in the site's models/")]


class KitCounts(Record):
    """How many cases and controls of a kit version passed its self-test."""

    cases: Count
    controls: Count


class ReceiptCounts(Record):
    mode: Mode
    totals: Totals
    rescored_from: RelativePath | None = None  # as kit/v1/run


class AllowedFinding(Record):
    """Text that looked like a secret, and was published because its author said that it is not one."""

    what: Text
    files: list[Text]


class ReleaseRecord(Record):
    format: Format
    number: Ordinal
    date: Date
    note: Text
    generator: Text
    previous: Digest | None
    added: dict[ListedPath, Digest]
    removed: list[ListedPath]
    kits: dict[str, KitCounts]
    receipts: dict[str, ReceiptCounts]
    images: dict[str, list[ListedPath]]  # what each new or amended guide shows
    unreleased_receipts: Count
    replaces: dict[RelativePath, list[Text]] = {}  # the earlier slugs of each guide that is added or removed
    allowed: dict[str, AllowedFinding] = {}  # by fingerprint
    model_pages: list[ModelSlug] = []  # those that are new, so that their addresses outlive a removal
    lists: Ordinal | None = None  # in a release of many receipts, how many lists its files are spread over
