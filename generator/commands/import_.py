"""`import`: from another tool's files to attempts and a manifest. `add` reads the same files in the same way."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from generator.evidence.modes import PAIRED, RECORDED, Mode
from generator.evidence.problems import Refused
from generator.evidence.receipts.provenance import unrecorded_keys
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Configuration, Manifest, Rates
from generator.evidence.scoring.unwrap import THINK_TAG
from generator.ingest.harnesses.formats import format_of
from generator.ingest.harnesses.log import Log, Setup
from generator.ingest.harnesses.mirrors import with_thinking_judged
from generator.ingest.harnesses.readers import read_logs
from generator.ingest.runs import cases, verdicts
from generator.ingest.runs.attempts import Duplicates, make_entries
from generator.ingest.runs.configurations import ONE_FOR_EACH_FILE, merge_setups, name_configurations, separate_variants
from generator.ingest.runs.manifest import check_stated_keys, make_manifest, retry_disclosures
from generator.ingest.runs.run import SourceRun
from generator.ingest.runs.writer import save
from generator.project.layout import Project
from generator.providers.prices import has_own_price

Say = Callable[[str], None]

_SAY_HOW = "If it was asked again, say how: --duplicates repetitions, or --duplicates retries."
_NAME_EACH = f"If another model or prompt answered, {ONE_FOR_EACH_FILE}."
_ADD_APART = "Add each file as a run of its own."
_IMPORT_REPEATS = "To count a case that was asked again, use `import --duplicates`."


class Import(NamedTuple):
    """What `import` is given, but for what it is told of each configuration."""

    format: str
    files: list[Path]
    attempts: Path
    manifest: Path
    names: list[str]  # of the configurations: none, one for all the files, or one for each
    id_key: str | None
    scorer: str | None
    duplicates: str | None
    given: Manifest  # the run's keys that stand in for what the files say


class Received(NamedTuple):
    """How the attempts of one configuration ended."""

    completed: int
    without_usage: int  # of the completed
    failed_transports: int


class Imported(NamedTuple):
    attempts: list[Attempt]
    manifest: Manifest
    notes: list[str]

    @property
    def received(self) -> dict[str, Received]:
        """By configuration."""
        replies = [attempt for attempt in self.attempts if attempt.transport_status == "ok"]
        made = Counter(attempt.configuration_id for attempt in self.attempts)
        completed = Counter(attempt.configuration_id for attempt in replies)
        unmeasured = Counter(attempt.configuration_id for attempt in replies if attempt.usage is None)
        ids = [entry.id for entry in self.manifest.configurations]
        return {name: Received(completed[name], unmeasured[name], made[name] - completed[name]) for name in ids}

    @property
    def left_to_fill_in(self) -> list[tuple[str, str | None]]:
        """The null keys that `assert` would refuse. With a source, only the run's ID must be known."""
        unrecorded = unrecorded_keys(self.manifest)
        return [(key, name) for key, name in unrecorded if key == "run_id" or not self.manifest.source]

    @property
    def mode(self) -> Mode:
        """The strictest under which the run can be scored, once that is filled in."""
        stays_unrecorded = self.manifest.source and unrecorded_keys(self.manifest)
        return PAIRED if len(self.manifest.configurations) == 2 and not stays_unrecorded else RECORDED


def import_files(
    root: Path, job: Import, describe: Callable[[list[str]], list[Configuration]], progress: Say
) -> Imported:
    """`describe` is given the configurations' IDs, and returns what the user says of each."""
    files = [(path, job.format) for path in _located(job.files, root)]
    logs = read_logs(files, job.id_key, progress, makes_kit=False)
    cases.refuse_different_questions(logs)
    described = {entry.id: entry for entry in describe(name_configurations(logs, job.names))}
    for log in logs:
        for setup in log.setups if log.records else ():
            _apply(described[str(setup.name)], job.given, setup)
    rates = {name: entry.rates for name, entry in described.items() if entry.rates}
    scorers = [verdicts.choose_scorer(log, job.scorer) if log.records else None for log in logs]
    progress("Making the rows")
    run = _run_of(logs, scorers, Duplicates(job.duplicates, _SAY_HOW, _NAME_EACH), job.given, rates)
    check_stated_keys(run.manifest, str(job.manifest))
    attempts = [entry.attempt for entry in run.entries]
    save(attempts, job.attempts, run.manifest, job.manifest)
    return Imported(attempts, run.manifest, run.notes)


def read_run(paths: list[Path], id_key: str | None, scorer: str | None, progress: Say) -> SourceRun:
    """For a kit that may be made from the same files. `scorer` names the one whose verdicts are the source's."""
    logs = read_logs([(path, _known_format(path)) for path in paths], id_key, progress, makes_kit=True)
    separate_variants(logs)
    name_configurations(logs, [])
    cases.make_ids_distinct(logs)
    scorers = [verdicts.choose_scorer(log, scorer) if log.records else None for log in logs]
    for log, chosen in zip(logs, scorers, strict=True):
        if chosen is None and (names := verdicts.scorers_of(log)):
            raise verdicts.several_scorers(log, names)
    run = _run_of(logs, scorers, Duplicates(None, _IMPORT_REPEATS, _ADD_APART), Manifest(), {})
    check_stated_keys(run.manifest, logs[0].file)
    first = next(index for index, log in enumerate(logs) if log.records)
    if distinct := {entry.case.id: entry.case for entry in reversed(run.entries) if entry.case}:
        run.likely_rules = logs[first].likely_rules(scorers[first], list(reversed(distinct.values())))
    if any(THINK_TAG.search(entry.attempt.output or "") for entry in run.entries):
        run.likely_rules += with_thinking_judged(run.likely_rules)
    return run


def _run_of(
    logs: list[Log], scorers: list[str | None], duplicates: Duplicates, given: Manifest, rates: Mapping[str, Rates]
) -> SourceRun:
    setups = merge_setups(logs, duplicates.if_asked_otherwise)
    graders = verdicts.Graders()
    entries, plan = make_entries(logs, scorers, duplicates, graders)
    manifest = make_manifest(logs, setups, entries, plan, given, rates)
    notes = [f"{log.file} holds no rows." for log in logs if not log.records] + retry_disclosures(setups)
    if logs[-1].has_sequel:
        notes.append(f"{logs[-1].file} points to an error file or a further page. Import that with it.")
    notes += dict.fromkeys(filter(None, map(verdicts.note_on_scorers, logs, scorers)))
    notes += [f"{entry.id}: {entry.notes}" for entry in manifest.configurations if entry.notes]
    return SourceRun(entries, manifest, list(graders.by_name.values()), [], notes)


def _known_format(path: Path) -> str:
    """A file that shows no format, like a batch's empty error file, goes to the reader of providers' files."""
    return format_of(path) or "provider"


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
        setup.off_list_price |= has_own_price(setup.parameters)
        setup.parameters = described.parameters
