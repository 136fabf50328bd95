"""The `import` command: converts another tool's result files into a file of attempts and a manifest."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from generator.evidence.modes import PAIRED, RECORDED, Mode
from generator.evidence.problems import Refused
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.manifests import Configuration, Manifest
from generator.ingest.harnesses.formats import read_logs
from generator.ingest.harnesses.log import Setup
from generator.ingest.runs.attempts import Duplicates, refuse_different_questions
from generator.ingest.runs.manifest import ONE_FOR_EACH_FILE, check_stated_keys, name_configurations
from generator.ingest.runs.reader import join_logs
from generator.ingest.runs.scorers import Grading
from generator.ingest.saved_runs import save
from generator.project.layout import Project
from generator.project.receipts.rows import unrecorded_keys

_SAY_HOW = "If it was asked again, say how: --duplicates repetitions, or --duplicates retries."
_NAME_EACH = f"If another model or prompt answered, {ONE_FOR_EACH_FILE}."


class Import(NamedTuple):
    """The arguments of the `import` command, except those that describe a model and its settings."""

    format: str
    files: list[Path]
    attempts: Path
    manifest: Path
    names: list[str]  # of the configurations: none, one for all the files, or one for each
    id_key: str | None
    scorer: str | None
    duplicates: str | None
    given: Manifest  # details of the run from the command line, which replace what the files say


class Imported(NamedTuple):
    attempts: list[Attempt]
    manifest: Manifest
    notes: list[str]

    @property
    def left_to_fill_in(self) -> list[tuple[str, str | None]]:
        """Return the null manifest fields that the user must fill in before `assert`, each with its model's ID or None.

        If the manifest names the tool that the run came from, only `run_id` is required.
        """
        unrecorded = unrecorded_keys(self.manifest)
        return [(key, name) for key, name in unrecorded if key == "run_id" or not self.manifest.source]

    @property
    def mode(self) -> Mode:
        """Return the `--mode` to suggest for `assert`: the strictest that the manifest allows once it is filled in."""
        stays_unrecorded = self.manifest.source and unrecorded_keys(self.manifest)
        return PAIRED if len(self.manifest.configurations) == 2 and not stays_unrecorded else RECORDED


def import_files(
    root: Path, job: Import, describe: Callable[[list[str]], list[Configuration]], progress: Callable[[str], None]
) -> Imported:
    """Convert the job's files, and write the file of attempts and the manifest.

    `describe` is called with the IDs of the models found, and returns the details that the user gave for each.
    """
    files = [(path, job.format) for path in _located(job.files, root)]
    logs = read_logs(files, job.id_key, progress, makes_kit=False)
    refuse_different_questions(logs)
    described = {entry.id: entry for entry in describe(name_configurations(logs, job.names))}
    for log in logs:
        for setup in log.setups if log.records else ():
            _apply(described[str(setup.name)], job.given, setup)
    rates = {name: entry.rates for name, entry in described.items() if entry.rates}
    grading = Grading(logs, [job.scorer] if job.scorer else [], lambda field, leads: RuleSettings("graded"))
    progress("Making the rows")
    run = join_logs(logs, grading, Duplicates(job.duplicates, _SAY_HOW, _NAME_EACH), job.given, rates)
    check_stated_keys(run.manifest, str(job.manifest))
    attempts = [entry.attempt for entry in run.entries]
    save(attempts, job.attempts, run.manifest, job.manifest)
    return Imported(attempts, run.manifest, run.notes)


def _located(paths: list[Path], root: Path) -> list[Path]:
    with suppress(Refused):  # an import needs no project
        return list(map(Project(root).locate, paths))
    return paths


def _apply(described: Configuration, given: Manifest, setup: Setup) -> None:
    setup.model_id = described.model_id or setup.model_id
    setup.route = described.route or setup.route
    setup.sdk_version = described.sdk_version or setup.sdk_version
    setup.prompt_version = given.prompt_version or setup.prompt_version
    if described.parameters is not None:
        setup.parameters = described.parameters
