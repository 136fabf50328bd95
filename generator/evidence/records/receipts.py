"""A receipt: a scored run, bound to its kit by hashes."""

from typing import Annotated, Literal

from msgspec import Meta

from generator.evidence.modes import Mode
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.values import (
    Count,
    Digest,
    Format,
    Name,
    Ordinal,
    Ratio,
    Record,
    RelativePath,
    Text,
    VersionName,
)
from generator.evidence.records.verdicts import Outcome


class Outcomes(Record):
    """How many attempts had each outcome."""

    accepted: Count
    task: Count
    schema: Count
    parse: Count
    unfinished: Count
    transport: Count
    incomplete: Count
    ungraded: Count = 0


class Counts(Record):
    attempts: Count
    completed: Count
    completed_parsed: Count
    failed_transports: Count
    missing_cells: Count
    retries: Count
    schema_pass: Ratio
    task_acceptance: Ratio
    first_attempt_acceptance: Ratio
    outcomes: Outcomes


class ConfigurationCounts(Counts, kw_only=True):
    id: Text
    graded_by: list[Text] = []  # the names of the graders whose grades the counts rest on


class Totals(Counts):
    """A run's counts, both summed over all its models and for each model."""

    cost_per_accepted: Literal["unavailable"]
    configurations: list[ConfigurationCounts]


class KitHashes(Record):
    fixture: Digest
    schema: Digest
    controls: Digest
    script: Digest  # of kit.yaml and any checks.py


class Origin(Record):
    """The released receipt from which a run was rescored."""

    receipt: RelativePath
    sha256: Digest


class ScoredWith(Record):
    """The versions of Python, Unicode and the libraries under which a receipt was scored."""

    python: Text
    unicode: Text
    libraries: dict[str, Text] = {}

    def __str__(self) -> str:
        return ", ".join([f"Python {self.python}", f"Unicode {self.unicode}", *map(" ".join, self.libraries.items())])


class StoredPart(Record):
    """One part of a large receipt: how many consecutive cases it covers, and the files with their attempts."""

    cases: Ordinal
    files: Annotated[dict[Name, Digest], Meta(min_length=1)]


class RecordedAttempt(Attempt, kw_only=True):
    """An attempt with the verdict that a receipt states for it. Verifying recomputes that verdict."""

    outcome: Outcome
    parsed: bool
    schema_pass: bool
    task_pass: bool | None
    failed_fields: tuple[str, ...]
    needs_review: tuple[str, ...]


class Receipt(Record, kw_only=True):
    format: Format
    kit: Name
    version: VersionName
    run_id: Text
    mode: Mode
    caveat: str
    generator: Text
    scored_with: ScoredWith | None = None
    hashes: KitHashes
    manifest: Manifest | None
    totals: Totals
    rescored_from: Origin | None = None
    parts: list[StoredPart] = []  # in place of `attempts`, in a large receipt
    inputs: dict[str, str]  # the digest of each attempted case's input
    attempts: list[RecordedAttempt] = []

    @property
    def kit_ref(self) -> str:
        return f"{self.kit}/{self.version}"
