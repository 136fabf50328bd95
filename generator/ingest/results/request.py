"""What `add` is asked to do."""

from pathlib import Path
from typing import NamedTuple

from generator.evidence.records.kits import UnwrapStep
from generator.evidence.records.manifests import GraderKind
from generator.ingest.kits.choices import Choices
from generator.ingest.results.table import Columns


class Request(NamedTuple):
    kit: str
    files: list[Path]
    columns: Columns  # as far as they were named
    choices: Choices  # only the task, and those about the answer's fields
    rows: str | None  # where a JSON document holds the rows
    run_id: str | None
    source: str | None
    limits: str | None
    rules: Path | None
    unwrap: list[UnwrapStep]  # to add to rules that are inferred
    trusts_rules: bool  # keep inferred rules under which nearly every reply fails
    skips_differing: bool
    graded_by: str | None
    grader_kind: GraderKind | None
