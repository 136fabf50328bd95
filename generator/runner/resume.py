"""`--resume`: finds the run to continue, checks that the command fits it, and works out which attempts still count."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import asdict, replace

from generator.evidence.modes import RECORDED
from generator.evidence.problems import Problems, Refused, refusal, shown
from generator.evidence.receipts.provenance import Terms
from generator.evidence.records.attempts import Attempt, Placed
from generator.evidence.records.manifests import Configuration, Manifest
from generator.evidence.records.values import Json
from generator.figures.model_names import is_same_model
from generator.project.layout import Project
from generator.project.receipts import reader
from generator.runner.journal import ATTEMPTS_NAME, RUNS, Journal, own_manifest
from generator.runner.plan import CAP_KEYS, Plan
from generator.runner.progress import Progress

_FIXED = {"kit_digest": "kit", "prompt_version": "prompt", "repetitions": "number of repetitions"}
_START_AGAIN = "Resume with what the run began with, or start another run without --resume."


class SetAside(NamedTuple):
    """Which earlier attempts to move out of a resumed run, because they came from the wrong model or old settings."""

    wrong_models: frozenset[tuple[str, str]] = frozenset()  # a configuration, and the other model that answered for it
    restarted: frozenset[str] = frozenset()  # configurations that were corrected before their first answer

    def includes(self, attempt: Attempt) -> bool:
        name = attempt.configuration_id
        is_wrong_model = attempt.transport_status == "ok" and (name, attempt.served_model) in self.wrong_models
        return is_wrong_model or name in self.restarted


def find_resumable(project: Project, plan: Plan, asked: Manifest) -> Journal:
    """Return the journal of the newest unfinished run that matches this command's kit and options.

    If no run matches, return that of the newest run, which the caller may then refuse to resume.
    """
    ranked = []
    for path in (project.root / RUNS).glob(f"*/{ATTEMPTS_NAME}"):
        journal = Journal(path)
        if begun := own_manifest(journal):
            unfinished = False
            with suppress(Refused):
                has_receipt = (project.root / reader.home_of(plan.kit, begun.run_id or "")).exists()
                _, progress, _ = resume(journal, plan, begun, asked, has_receipt=has_receipt)
                unfinished = bool(journal.has_content and progress.remaining)
            ranked.append((unfinished, begun.started_at, path.stat().st_mtime_ns, path))
    if not ranked:
        remedy = "Name one with --attempts or --run-id, or start one without --resume."
        raise refusal(str(project.root / RUNS), "", "there is no run to resume", remedy, "missing")
    return Journal(max(ranked)[-1])


def read_begun(journal: Journal, run_id: str | None) -> Manifest:
    """Read the saved manifest of the run to resume. Refuse if it is missing, or if `run_id` names another run."""
    if not journal.manifest.exists():
        cause = f"there is no run to resume, for {journal.manifest.name} is not beside this path"
        raise refusal(str(journal.attempts), "", cause, "Check the path, or start a run without --resume.", "missing")
    begun = journal.read_manifest()
    if run_id not in (None, begun.run_id):
        cause = f"--run-id is {shown(run_id)}, but this run is {shown(begun.run_id)}"
        raise refusal(str(journal.manifest), "run_id", cause, "Leave out --run-id.")
    return begun


def resume(
    journal: Journal, plan: Plan, begun: Manifest, asked: Manifest, *, has_receipt: bool
) -> tuple[Manifest, Progress, SetAside]:
    """Return the manifest and progress with which to continue a run, and the attempts to move out. Nothing is written.

    `begun` is the run's saved manifest, and `asked` is the one that this command would make for a new run. Conflicts
    between them, and invalid saved attempts, are refused here, before more requests are paid for.
    """
    _check_resumable(begun, asked, (), str(journal.manifest))
    as_begun = plan._replace(configurations={entry.id: entry for entry in begun.configurations})
    rows = [_without_bulk(row) for row in journal.read_attempts()]
    Terms(plan.kit, RECORDED, begun).check_attempts(rows, str(journal.attempts))
    progress = _progress(as_begun, journal, SetAside())
    if has_receipt and len(progress.attempts) == plan.size:
        _check_resumable(begun, asked, plan.configurations, str(journal.manifest))
        progress.accept_failures()
        return begun, progress, SetAside()

    set_aside = SetAside(wrong_models=frozenset(_wrong_models(progress)))
    if set_aside.wrong_models:
        progress = _progress(as_begun, journal, set_aside)
    _check_resumable(begun, asked, progress.answered, str(journal.manifest))
    attempted = {cell.configuration_id for cell in progress.attempts}
    set_aside = set_aside._replace(restarted=frozenset(_changed_configurations(begun, asked)) & attempted)
    disclosures = [_about_wrong_model(name, served) for name, served in sorted(set_aside.wrong_models)]
    disclosures += [_about_restart(as_begun.configurations[name], progress) for name in sorted(set_aside.restarted)]
    if set_aside.restarted:
        progress = _progress(plan, journal, set_aside)
    progress.plan = plan
    return _resumed_manifest(begun, asked, disclosures), progress, set_aside


def _progress(plan: Plan, journal: Journal, set_aside: SetAside) -> Progress:
    progress = Progress(plan)
    for attempt, _ in journal.read_attempts():
        if not set_aside.includes(attempt):
            progress.add(attempt)
    return progress


def _without_bulk(row: Placed) -> Placed:
    """Return the attempt without its reply and token counts, so that all of a run's attempts fit in memory."""
    attempt, place = row
    output = "" if attempt.tool_calls else attempt.output and ""
    return replace(attempt, output=output, tool_calls=None, refusal=None, usage=None), place


def _wrong_models(progress: Progress) -> Iterable[tuple[str, str]]:
    """Yield (configuration ID, model that answered) for each configuration that was answered by the wrong model.

    Only a model that answered for several configurations, which had asked for different models, is detected.
    """
    for served in {name for names in progress.served.values() for name in names}:
        sharing = progress.served_as_one(served)
        wrong = [entry.id for entry in sharing if not is_same_model(entry.model_id or "", served)]
        # If a gateway fell back to this model partway through, a configuration that always got it is not at fault.
        switched = [name for name in wrong if len(progress.served[name]) > 1]
        yield from ((name, served) for name in switched or wrong)


def _about_wrong_model(configuration: str, served: str) -> str:
    return f"The replies that {served} gave in place of {configuration} count in no figure or cost here."


def _about_restart(configuration: Configuration, progress: Progress) -> str:
    name = configuration.id
    attempts = sum(count for cell, count in progress.attempts.items() if cell.configuration_id == name)
    caps = [f"{key} {cap}" for key, cap in (configuration.parameters or {}).items() if key in CAP_KEYS]
    limit = " within " + (", ".join(caps) or "the server's token limit") if name in progress.starved else ""
    return (
        f"The model {name} was started again. None of its {attempts} earlier attempts reached an answer{limit}. "
        "They are in no figure or cost here."
    )


def _check_resumable(begun: Manifest, asked: Manifest, settled: Collection[str], file: str) -> None:
    """Refuse to resume if this command's manifest, `asked`, conflicts with the run's saved one, `begun`.

    `settled` has the IDs of the models whose settings may no longer change. The others' settings may be corrected.
    """
    problems = Problems()
    for key, what in _FIXED.items():
        if getattr(begun, key) != getattr(asked, key):
            cause = f"the {what} has changed: {_then_and_now(asdict(begun), asdict(asked), key)}"
            problems.add(file, key, cause, _START_AGAIN, "changed")
    before, after = _by_id(begun), _by_id(asked)
    if list(before) != list(after):
        cause = f"the models have changed: the run began with {shown(list(before))}, not {shown(list(after))}"
        problems.add(file, "configurations", cause, _START_AGAIN, "changed")
    for name in before:
        if name in settled and name in after:
            for cause in _changes(before[name], after[name]):
                problems.add(file, f"model {shown(name)}", cause, _START_AGAIN, "changed")
    problems.raise_any()


def _changed_configurations(begun: Manifest, asked: Manifest) -> list[str]:
    pairs = zip(begun.configurations, asked.configurations, strict=True)
    return [before.id for before, after in pairs if any(_changes(before, after))]


def _resumed_manifest(begun: Manifest, asked: Manifest, disclosures: list[str]) -> Manifest:
    """The manifest that the run began with, with `disclosures` and each change of settings added to its notes."""
    now = asked.started_at or ""
    notes = [begun.notes, asked.notes, *disclosures]
    if (begun.concurrency, begun.deadline_s) != (asked.concurrency, asked.deadline_s):
        notes.append(f"Resumed at {now} with concurrency {asked.concurrency}, deadline {asked.deadline_s} s.")
    configurations = []
    for before, after in zip(begun.configurations, asked.configurations, strict=True):
        if any(_changes(before, after)):
            notes.append(f"The settings of {before.id} were changed at {now}, before its first answer.")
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
