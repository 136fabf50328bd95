"""From a harness's or a provider's files to one run. `import` and `add` both come through here."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from generator.evidence.records.manifests import Manifest, Rates
from generator.evidence.scoring.unwrap import THINK_TAG
from generator.ingest.harnesses.formats import format_of, read_logs
from generator.ingest.harnesses.log import Log
from generator.ingest.harnesses.mirrors import with_thinking_judged
from generator.ingest.runs.attempts import Duplicates, make_entries, make_ids_distinct
from generator.ingest.runs.manifest import (
    check_stated_keys,
    make_manifest,
    merge_setups,
    name_configurations,
    retry_disclosures,
    separate_variants,
)
from generator.ingest.runs.run import SourceRun
from generator.ingest.runs.scorers import Grading, StatedRule

_ADD_APART = "Add each file as a run of its own."
_IMPORT_REPEATS = "To count a case that was asked again, use `import --duplicates`."


def read_run(
    paths: list[Path], id_key: str | None, scorers: Sequence[str], stated: StatedRule, progress: Callable[[str], None]
) -> SourceRun:
    """Read the logs of one run for `add`. `scorers` are those that --verdict names."""
    # A batch's empty error file shows no format, and goes to the reader of providers' files.
    logs = read_logs([(path, format_of(path) or "provider") for path in paths], id_key, progress, makes_kit=True)
    separate_variants(logs)
    name_configurations(logs, [])
    make_ids_distinct(logs)
    grading = Grading(logs, scorers, stated)
    grading.refuse_if_none_leads()
    run = join_logs(logs, grading, Duplicates(None, _IMPORT_REPEATS, _ADD_APART), Manifest(), {})
    check_stated_keys(run.manifest, logs[0].file)
    first = next(log for log in logs if log.records)
    if distinct := {entry.case.id: entry.case for entry in reversed(run.entries) if entry.case}:
        run.likely_rules = first.likely_rules(grading.leaders[first.file], list(reversed(distinct.values())))
    if run.likely_rules and any(THINK_TAG.search(entry.attempt.output or "") for entry in run.entries):
        run.likely_rules += with_thinking_judged(run.likely_rules)
    return run


def join_logs(
    logs: list[Log], grading: Grading, duplicates: Duplicates, given: Manifest, rates: Mapping[str, Rates]
) -> SourceRun:
    """Join logs whose models have their final names into one run. `given` and `rates` come from the options."""
    setups = merge_setups(logs, duplicates.if_asked_otherwise)
    entries, plan = make_entries(logs, duplicates, grading)
    manifest = make_manifest(logs, setups, entries, plan, given, rates)
    notes = [f"{log.file} holds no rows." for log in logs if not log.records] + retry_disclosures(setups)
    if logs[-1].has_sequel:
        notes.append(f"{logs[-1].file} points to an error file or a further page. Import that with it.")
    notes += grading.notes()
    notes += [f"{entry.id}: {entry.notes}" for entry in manifest.configurations if entry.notes]
    named_after_paths = [str(setup.name) for setup in setups if setup.is_named_after_path]
    return SourceRun(
        entries, manifest, grading.graders, [], notes, grading.scorers, grading.headline, named_after_paths
    )
