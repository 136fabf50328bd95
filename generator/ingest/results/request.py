"""What `add` is asked to do."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from generator.evidence.records.kits import UnwrapStep
from generator.evidence.records.manifests import GraderKind
from generator.ingest.columns.roles import Columns
from generator.ingest.kits.cells import Choices


class ScoreOptions(NamedTuple):
    """What --range, --pass and --better say, by the column of scores that they name."""

    ranges: Mapping[str, tuple[float, float]] = {}
    pass_marks: Mapping[str, float] = {}
    better: Mapping[str, Literal["lower", "higher"]] = {}

    @property
    def columns(self) -> list[str]:
        return list({**self.ranges, **self.pass_marks, **self.better})


class Request(NamedTuple):
    """The arguments and options of `add`."""

    kit: str
    files: list[Path]
    command: Sequence[str]  # the words that were typed, to which a suggested command adds options
    columns: Columns  # the columns that options name
    scores: ScoreOptions
    choices: Choices
    models: Sequence[str]  # a name for each model in the files, or none
    started_at: str | None
    run_id: str | None
    source: str | None
    limits: str | None
    rules: Path | None
    unwrap: list[UnwrapStep]  # steps to add to inferred rules
    trusts_rules: bool  # keep inferred rules under which nearly every reply fails
    skips_differing: bool
    graded_by: str | None
    grader_kind: GraderKind | None
    has_file_names: bool = True  # False for rows from a program, whose temporary file cannot name a model
