"""A run's manifest: how it is made, and what may change in it when the run is resumed."""

from collections.abc import Collection, Iterator
from datetime import datetime

from msgspec.structs import asdict, replace

from generator.evidence import jsontext
from generator.evidence.problems import Problems, refusal, shown
from generator.evidence.receipts.provenance import check_manifest
from generator.evidence.records.manifests import Configuration, Manifest
from generator.evidence.records.values import Json
from generator.providers import secrets
from generator.runner.gateway import KEY_SOURCES, Gateway
from generator.runner.plan import ORDERING, Plan, RunOptions

_KEEP_GOING = "The run was told to record every failure, even those of an outage, and every reply that was cut off."
_FIXED = {"kit_digest": "kit", "prompt_version": "prompt", "repetitions": "number of repetitions"}
_START_AGAIN = "Resume with what the run began with, or start another run without --resume."


def make_manifest(run_id: str, plan: Plan, options: RunOptions, now: datetime) -> Manifest:
    manifest = Manifest(
        run_id=run_id,
        started_at=now.isoformat(timespec="seconds"),
        kit_digest=plan.kit.digest,
        prompt_profile=plan.profile.name,
        prompt_version=plan.profile.version,
        repetitions=plan.repetitions,
        ordering=ORDERING,
        retry_policy=_retry_policy(options.policy.retries),
        concurrency=options.policy.concurrency,
        deadline_s=options.policy.deadline_s,
        requests_resent=0,
        notes=_joined(options.note, _KEEP_GOING if options.policy.keep_going else None),
        configurations=list(plan.configurations.values()),
    )
    check_manifest(manifest, options.mode, "the command line")
    return manifest


def _retry_policy(retries: int) -> str:
    times = {0: "not retried", 1: "retried once"}.get(retries, f"retried up to {retries} times")
    return (
        f"A request that failed (a server error, a timeout, an empty reply) is {times}, and is sent again if the run "
        "is resumed. Each try is an attempt. A model's answer is never retried. A request that was turned away "
        "(a rate limit, a quota, a set-up problem) is sent again, and is no attempt."
    )


def refuse_credentials(manifest: Manifest, gateway: Gateway) -> None:
    """Refuse a manifest that holds a credential, before it is written."""
    data = jsontext.dump_record(manifest)
    found = [
        *secrets.find_keys(data),
        *secrets.find_url_passwords(data, only_random=False),
        *secrets.find_secret_settings(data),
    ]
    typed = [[entry.id, entry.model_id, entry.notes, entry.parameters] for entry in manifest.configurations]
    typed.append([manifest.run_id, manifest.notes])
    if found or gateway.redact_content(typed) != typed:
        cause = (
            "a model's name, a parameter, a note or the address looks like a credential, which a receipt would publish"
        )
        raise refusal("the command line", "", cause, f"Take it out. A key goes in {KEY_SOURCES}.", "leak")


def names_a_home_directory(manifest: Manifest) -> bool:
    return any(secrets.find_any_home(jsontext.dump_record(manifest)))


def check_resumable(begun: Manifest, asked: Manifest, settled: Collection[str], file: str) -> None:
    """Refuse a command that does not fit the run. Only configurations that are not `settled` may be corrected."""
    problems = Problems()
    for key, what in _FIXED.items():
        if getattr(begun, key) != getattr(asked, key):
            cause = f"the {what} has changed: {_then_and_now(asdict(begun), asdict(asked), key)}"
            problems.add(file, key, cause, _START_AGAIN, "changed")
    before, after = _by_id(begun), _by_id(asked)
    if list(before) != list(after):
        cause = f"the configurations have changed: the run began with {shown(list(before))}, not {shown(list(after))}"
        problems.add(file, "configurations", cause, _START_AGAIN, "changed")
    for name in before:
        if name in settled and name in after:
            for cause in _changes(before[name], after[name]):
                problems.add(file, f"configuration {shown(name)}", cause, _START_AGAIN, "changed")
    problems.raise_any()


def changed_configurations(begun: Manifest, asked: Manifest) -> list[str]:
    pairs = zip(begun.configurations, asked.configurations, strict=True)
    return [before.id for before, after in pairs if any(_changes(before, after))]


def resumed(begun: Manifest, asked: Manifest, disclosures: list[str]) -> Manifest:
    """The manifest that the run began with, with `disclosures` and each change of settings added to its notes."""
    now = asked.started_at or ""
    notes = [begun.notes, asked.notes, *disclosures]
    if (begun.concurrency, begun.deadline_s) != (asked.concurrency, asked.deadline_s):
        notes.append(f"Resumed at {now} with concurrency {asked.concurrency}, deadline {asked.deadline_s} s.")
    configurations = []
    for before, after in zip(begun.configurations, asked.configurations, strict=True):
        if any(_changes(before, after)):
            notes.append(f"Configuration {before.id} was changed at {now}, before its first answer.")
            configurations.append(after)
        else:
            configurations.append(replace(before, notes=_joined(before.notes, after.notes)))
    retry_policy = begun.retry_policy or ""
    if not retry_policy.endswith(asked.retry_policy or ""):
        retry_policy = f"{retry_policy.rstrip('.')}. From {now}: {asked.retry_policy}"
    return replace(
        begun,
        configurations=configurations,
        resumed_at=[*begun.resumed_at, now],
        retry_policy=retry_policy,
        notes=_joined(*notes),
    )


def _changes(before: Configuration, after: Configuration) -> Iterator[str]:
    for key in ("model_id", "route"):
        if getattr(before, key) != getattr(after, key):
            yield f"the {key} has changed: {_then_and_now(asdict(before), asdict(after), key)}"
    old, new = before.parameters or {}, after.parameters or {}
    for key in old | new:
        if (key in old, old.get(key)) != (key in new, new.get(key)):
            yield f"the parameters have changed: for {key}, {_then_and_now(old, new, key)}"


def _then_and_now(before: dict[str, Json], after: dict[str, Json], key: str) -> str:
    old, new = (shown(side[key]) if key in side else "none" for side in (before, after))
    return f"the run began with {old}, and this command has {new}"


def _by_id(manifest: Manifest) -> dict[str, Configuration]:
    return {configuration.id: configuration for configuration in manifest.configurations}


def _joined(*notes: str | None) -> str | None:
    """Join the notes, leaving out any that a repeated command has already added."""
    text = ""
    for note in notes:
        if note and note not in text:
            text = f"{text} {note}".strip()
    return text or None
