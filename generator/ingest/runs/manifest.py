"""The manifest of an import: what the files know, what the user adds, and null for the rest."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TypeVar

from generator.evidence.modes import DEMO
from generator.evidence.problems import listed
from generator.evidence.records.manifests import Configuration, Manifest, Rates
from generator.ingest.harnesses.log import Log, Setup, moment_in
from generator.ingest.runs.attempts import Plan
from generator.ingest.runs.run import Entry
from generator.project.receipts.rows import manifest_document, read_manifest
from generator.providers.prices import has_own_price, look_up_rates

_Value = TypeVar("_Value")

# Routes that name who bills. The registry would match others loosely, and price a local server as OpenAI.
_SELLERS = {
    name: name
    for name in ("anthropic", "cerebras", "deepseek", "google", "groq", "mistral", "openai", "openrouter", "x-ai")
} | {"xai": "x-ai", "grok": "x-ai"}
_MOST_RUN_IDS = 3  # more than this, joined, would be too long for a file's name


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
    """Refuse now what `assert` would refuse once the nulls are filled in."""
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
    """Join the models' values into one text for the run. None if any is unknown."""
    if None in values.values():
        return None
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    return "; ".join(f"{name}: {value}" for name, value in values.items())


def _distinct(values: Iterable[_Value | None]) -> list[_Value]:
    return list(dict.fromkeys(filter(None, values)))
