"""The manifest of an import: naming the logs' models, merging those that files share, and describing the run."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from generator.evidence import jsontext
from generator.evidence.modes import DEMO
from generator.evidence.problems import Problems, listed, refusal, shown
from generator.evidence.records.manifests import Configuration, Manifest, Rates
from generator.ingest.harnesses.log import Log, Setup, moment_in, short_digest
from generator.ingest.runs.attempts import Plan
from generator.ingest.runs.run import Entry
from generator.project.receipts.rows import manifest_document, read_manifest
from generator.providers.prices import has_own_price, look_up_rates

_Value = TypeVar("_Value")

# The routes that get list prices. The price list would match any other loosely, and price a local server as OpenAI.
_SELLERS = {
    name: name
    for name in ("anthropic", "cerebras", "deepseek", "google", "groq", "mistral", "openai", "openrouter", "x-ai")
} | {"xai": "x-ai", "grok": "x-ai"}
_MOST_RUN_IDS = 3  # more than this, joined, would be too long for a file's name

ONE_FOR_EACH_FILE = "give --configuration once for each file, in the files' order"
_OF_THE_MODEL = ("model_id", "route")
_OF_THE_TASK = ("parameters", "prompt_version")

Held = tuple[Log, Setup]  # a setup, and the log that holds it


def make_manifest(
    logs: list[Log], setups: list[Setup], entries: list[Entry], plan: Plan, given: Manifest, rates: Mapping[str, Rates]
) -> Manifest:
    """The manifest of an import, with null for what is unknown. `given` and `rates` come from the options."""
    run_ids = _distinct(log.run_id for log in logs)
    started = min(filter(None, (log.started_at for log in logs)), default=None)
    started_at = given.started_at or (started.isoformat() if started else None)
    retry_policy = given.retry_policy or _by_configuration({setup.name: setup.retry_policy for setup in setups})
    concurrency = _distinct(log.concurrency for log in logs)
    for entry in entries:
        if entry.attempt.altered:
            [setup] = [setup for setup in setups if setup.name == entry.attempt.configuration_id]
            setup.disclosures[f"Outputs that are not raw, because {entry.attempt.altered}"] += 1
    when = moment_in(started_at)
    return Manifest(
        run_id=given.run_id or ("+".join(run_ids) if 0 < len(run_ids) <= _MOST_RUN_IDS else None),
        source=given.source,
        started_at=started_at,
        prompt_version=given.prompt_version or _by_configuration({s.name: s.prompt_version for s in setups}),
        repetitions=plan.usual,
        repetitions_by_case=plan.by_case,
        ordering=given.ordering or " ".join(_distinct(log.ordering for log in logs)) or None,
        retry_policy=retry_policy and " ".join([retry_policy, *retry_disclosures(setups)]),
        concurrency=concurrency[0] if len(concurrency) == 1 else None,
        imported_from=", ".join(_distinct(log.format for log in logs)),
        configurations=[_configuration(setup, rates.get(str(setup.name)), when) for setup in setups],
    )


def retry_disclosures(setups: list[Setup]) -> list[str]:
    return [
        f"Retries under {setup.name} that the log counts but does not show as attempts, so that they have no rows: "
        f"{setup.unlogged_retries.total():,} (case {listed(sorted(setup.unlogged_retries))})."
        for setup in setups
        if setup.unlogged_retries
    ]


def check_stated_keys(manifest: Manifest, file: str) -> None:
    """Validate the values that an imported manifest already has, so that `assert` does not refuse them later."""
    read_manifest(manifest_document(manifest), DEMO, file)


def _configuration(setup: Setup, given_rates: Rates | None, when: datetime | None) -> Configuration:
    notes = setup.notes + [f"{caveat}: {count:,}." for caveat, count in setup.disclosures.items()]
    if len(setup.batched) > 1:
        notes.append("Some requests went in a batch and some did not, so no one rate applies.")
    return Configuration(
        str(setup.name),
        model_id=setup.model_id,
        route=setup.route,
        sdk_version=setup.sdk_version,
        parameters=setup.parameters,
        rates=given_rates or _list_rates(setup, when),
        batch=setup.batched == {True} or None,
        notes=" ".join(notes) or None,
        invalidated=setup.invalidated or None,
        never_run=setup.never_run or None,
    )


def _list_rates(setup: Setup, when: datetime | None) -> Rates | None:
    seller = _SELLERS.get((setup.route or "").lower())
    if not (seller and setup.model_id and when):
        return None
    if setup.off_list_price or has_own_price(setup.parameters) or len(setup.batched) > 1:
        return None
    return look_up_rates(setup.model_id, seller, when, batch=True in setup.batched)


def _by_configuration(values: dict[str | None, str | None]) -> str | None:
    """Return the value that all models share, or else text like `a: x; b: y`. None if any model's value is unknown."""
    if None in values.values():
        return None
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    return "; ".join(f"{name}: {value}" for name, value in values.items())


def _distinct(values: Iterable[_Value | None]) -> list[_Value]:
    return list(dict.fromkeys(filter(None, values)))


def name_configurations(logs: list[Log], chosen: list[str]) -> list[str]:
    """Name the models in the logs, and return the distinct names.

    `chosen` has the user's names: none, one for all the files, or one for each file.
    """
    for log, name in zip(logs, chosen * len(logs) if len(chosen) == 1 else chosen, strict=False):
        if len(log.setups) > 1:
            cause = f"--configuration would merge this file's models, {listed(s.name for s in log.setups)}"
            raise refusal(log.file, "", cause, "Leave it out: they keep these names.", "ambiguous")
        for setup in log.setups:
            setup.name = name
    names = list(dict.fromkeys(setup.name for _, setup in _held(logs) if setup.name))
    for log, setup in _held(logs):
        if setup.name is None and len(names) > 1:
            cause = f"this file names no model, so it could belong to any of {listed(names)}"
            raise refusal(log.file, "", cause, f"Say which: with `import`, {ONE_FOR_EACH_FILE}.", "ambiguous")
        setup.is_named_after_path |= not names
        setup.name = setup.name or next(iter(names), log.format)
    return list(dict.fromkeys(str(setup.name) for _, setup in _held(logs)))


def separate_variants(logs: list[Log]) -> None:
    """Where one model answered the same questions with other prompts or settings, give each way its own name."""
    for name, group in _by_name(logs).items():
        variants: list[list[Held]] = []
        for held in group:
            fitting = [variant for variant in variants if not any(_are_variants(held, other) for other in variant)]
            if fitting:
                fitting[0].append(held)
            else:
                variants.append([held])
        if len(variants) == 1:
            continue
        first_logs = [variant[0][0] for variant in variants]
        marks = [log.task if name else Path(log.file).stem for log in first_logs]
        if None in marks or len(set(marks)) < len(marks):
            marks = [str(number) for number in range(1, len(variants) + 1)]
        for variant, mark in zip(variants, marks, strict=True):
            for log, setup in variant:
                setup.name = f"{name or log.format}-{mark}"
                setup.is_named_after_path |= not name


def merge_setups(logs: list[Log], remedy: str) -> list[Setup]:
    """Merge what the logs say about each model into one `Setup`. Refuse contradictions, with `remedy` as the advice."""
    problems = Problems()
    merged = []
    for name, group in _by_name(logs).items():
        whole = Setup(name)
        is_suite = _is_suite(group)
        for log, setup in group:
            for key in _OF_THE_MODEL if is_suite else _OF_THE_MODEL + _OF_THE_TASK:
                before, found = getattr(whole, key), getattr(setup, key)
                if before is None:
                    setattr(whole, key, found)
                elif found not in (None, before):
                    cause = f"the {key} of {shown(name)} is {shown(found)}, but {shown(before)} in an earlier file"
                    problems.add(log.file, "", cause, remedy, "ambiguous")
            _gather(whole, setup)
        if is_suite:
            _describe_suite(whole, group)
        whole.never_run = _never_run(group)
        merged.append(whole)
    problems.raise_any()
    return merged


def _held(logs: list[Log]) -> list[Held]:
    return [(log, setup) for log in logs if log.records for setup in log.setups]


def _by_name(logs: list[Log]) -> dict[str | None, list[Held]]:
    groups: dict[str | None, list[Held]] = {}
    for log, setup in _held(logs):
        groups.setdefault(setup.name, []).append((log, setup))
    return groups


def _are_variants(first: Held, second: Held) -> bool:
    (first_log, one), (second_log, other) = first, second
    is_known_alike = one.name and all(getattr(one, key) == getattr(other, key) for key in _OF_THE_MODEL + _OF_THE_TASK)
    if is_known_alike and first_log.task == second_log.task:
        return False
    ours, theirs = _questions(first), _questions(second)
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))  # a suite's tasks may share a question or two


def _questions(held: Held) -> set[bytes]:
    log, setup = held
    return {jsontext.dump_line(record.case.input) for record in log.records if record.case and record.setup is setup}


def _is_suite(group: list[Held]) -> bool:
    """Whether the logs are of several tasks with no case in common. Each may have its own prompt and settings."""
    tasks = [log.task for log, _ in group]
    if len(tasks) == 1 or None in tasks or len(set(tasks)) < len(tasks):
        return False
    ids = [{record.case_id for record in log.records} for log, _ in group]
    return len(set().union(*ids)) == sum(map(len, ids))


def _describe_suite(whole: Setup, group: list[Held]) -> None:
    versions = {log.task: setup.prompt_version for log, setup in group}
    if all(versions.values()):
        whole.prompt_version = f"the prompts of {len(group)} tasks, {short_digest(versions)}"
    parameters = {str(log.task): setup.parameters for log, setup in group}
    first = group[0][1].parameters
    whole.parameters = first if all(other == first for other in parameters.values()) else {"by_task": parameters}


def _never_run(group: list[Held]) -> int:
    """Count the planned answers that no log of their task holds. A retried run spreads them over several logs."""
    planned: dict[str | None, int] = {}
    logged: dict[str | None, set[str]] = {}
    for log, setup in group:
        planned[log.task] = max(planned.get(log.task, 0), setup.planned)
        logged.setdefault(log.task, set()).update(setup.logged)
    return sum(max(count - len(logged[task]), 0) for task, count in planned.items())


def _gather(whole: Setup, setup: Setup) -> None:
    whole.sdk_version = _both(whole.sdk_version, setup.sdk_version)
    whole.retry_policy = _both(whole.retry_policy, setup.retry_policy)
    whole.invalidated += setup.invalidated
    whole.is_named_after_path |= setup.is_named_after_path
    whole.batched |= setup.batched
    whole.off_list_price |= setup.off_list_price
    whole.notes += [note for note in setup.notes if note not in whole.notes]
    whole.disclosures.update(setup.disclosures)
    whole.unlogged_retries.update(setup.unlogged_retries)


def _both(first: str | None, second: str | None) -> str | None:
    if first and second and second not in first.split(" / "):
        return f"{first} / {second}"
    return first or second
