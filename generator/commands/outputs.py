"""The `assert` command: scores a saved file of attempts and writes a receipt."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from generator.evidence.kits.kit import Kit, digest_of, hashes_of
from generator.evidence.modes import DEMO, Mode
from generator.evidence.problems import Problems, Refused, near_miss, refusal, shown
from generator.evidence.receipts.parts import Part
from generator.evidence.receipts.provenance import Terms
from generator.evidence.records.attempts import Attempt, Placed
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.receipts import Receipt
from generator.explanations.missing_steps import Changes, MissingSteps, StepTrial
from generator.figures.readout import summarise
from generator.figures.records import Readout
from generator.figures.sums import Summer, Sums
from generator.ingest import saved_runs
from generator.project.kits import kit_files, load_kit
from generator.project.layout import Project
from generator.project.receipts import reader, writer
from generator.project.receipts.writer import NewReceipt, Recording

Say = Callable[[str], None]

_MOST_UNKNOWN_KEYS = 10


class SavedRun(NamedTuple):
    """The arguments of the `assert` command."""

    kit: str
    mode: Mode
    outputs: str
    manifest: str | None
    run_id: str | None
    receipt: Path | None


class Written(NamedTuple):
    path: Path
    receipt: Receipt
    readout: Readout
    missing_steps: MissingSteps | None = None


def score_saved(project: Project, run: SavedRun, progress: Say, note: Say) -> Written:
    ref = project.resolve_kit(run.kit)
    problems, manifest, kit_format = Problems(), None, 1
    with problems.gathering():
        kit = load_kit(project, ref)
        kit_format = kit.settings.format
    with problems.gathering():
        manifest = _load_manifest(project, run, note)
    attempts = _load_attempts(project, run, kit_format, note)
    if problems.found:
        for _ in problems.gathered(attempts):  # so that one run reports all that is wrong
            pass
        problems.raise_any()

    run_id = (manifest and manifest.run_id) or run.run_id or (run.receipt.stem if run.receipt else "demo")
    if run.run_id not in (None, run_id):
        cause = f"--run-id is {shown(run.run_id)}, but the manifest says {shown(run_id)}"
        raise refusal(str(run.manifest), "run_id", cause, "Leave out --run-id, or change the manifest.", "provenance")
    if manifest and manifest.kit_digest not in (None, kit.digest):
        attempts = _with_questions(attempts, _kit_that_asked(project, manifest), kit, str(run.manifest))
    path = reader.destination(project, kit, run_id, run.receipt)
    progress(f"Scoring {run.outputs}")
    source = str(project.locate(run.outputs))
    return record(project, Recording(Terms(kit, run.mode, manifest), run_id, attempts, source), path)


def record(project: Project, run: Recording, path: Path, *, overwrite: bool = False) -> Written:
    """Score a run and write its receipt."""
    with summed_up(run, path) as (new, written):
        writer.save(project.root, new, path, overwrite=overwrite)
    return written


@contextmanager
def summed_up(run: Recording, path: Path) -> Iterator[tuple[NewReceipt, Written]]:
    """Score a run, and yield its unsaved receipt and its figures. The caller must save it inside the `with` block."""
    kit, summer = run.terms.kit, Summer(run.terms.kit)
    sums: list[Sums] = []
    trial = StepTrial(kit)

    def study(part: Part) -> tuple[Changes, Sums]:
        return trial.changes_in(part), summer(part)

    def keep(studied: tuple[Changes, Sums]) -> None:
        trial.add(studied[0])
        sums.append(studied[1])

    with writer.scored_and_studied(run, study, keep) as new:
        readout = summarise(new.receipt, kit, sums)
        yield new, Written(path, new.receipt, readout, trial.result(new.receipt.totals))


def _load_manifest(project: Project, run: SavedRun, note: Say) -> Manifest | None:
    if run.manifest is None:
        if run.mode != DEMO:
            remedy = "Give one; `import` and `run` write it."
            raise refusal("--manifest", "", f"{run.mode} needs a manifest", remedy, "provenance")
        return None
    ignored: set[str] = set()
    try:
        return saved_runs.load_manifest(project.locate(run.manifest), run.mode, ignored)
    finally:
        _note_unknown_keys(run.manifest, ignored, Manifest.__struct_fields__, note)


def _load_attempts(project: Project, run: SavedRun, kit_format: int, note: Say) -> Iterator[Placed]:
    ignored: set[str] = set()
    try:
        yield from saved_runs.load_attempts(project.locate(run.outputs), run.mode, ignored, kit_format)
    finally:
        _note_unknown_keys(run.outputs, ignored, Attempt.__struct_fields__, note)


def _note_unknown_keys(file: str, keys: set[str], known: Collection[str], note: Say) -> None:
    for key in sorted(keys)[:_MOST_UNKNOWN_KEYS]:
        match = None if key.startswith("usage.") else near_miss(key, known)
        hint = f" Did you mean {shown(match)}?" if match else ""
        if key in known:
            hint = " It needs a kit of format 3."
        note(f"{file}: the unknown key {shown(key)} is not copied into the receipt.{hint}")


def _kit_that_asked(project: Project, manifest: Manifest) -> Kit | None:
    """Return the kit version that the run was made with, or None if that version has been changed or deleted."""
    for ref in project.kits:
        with suppress(Refused, KeyError):  # a broken draft is not the one
            if digest_of(hashes_of(kit_files(project, ref))) == manifest.kit_digest:
                return load_kit(project, ref)
    return None


def _with_questions(attempts: Iterable[Placed], asked_by: Kit | None, kit: Kit, file: str) -> Iterator[Placed]:
    """Yield the attempts, each with `question` set to the hash of the input that the model was sent.

    A missing hash is taken from `asked_by`, the kit that the run was made with. If that fails, the run is refused.
    """
    for attempt, place in attempts:
        if attempt.question is None and asked_by:
            attempt.question = asked_by.input_digests.get(attempt.case_id)
        if attempt.question is None:
            cause = f"the run was made with another kit than {kit.ref}, and does not say which questions it answered"
            remedy = "Restore the kit as it was, score the run against that, and `rescore` it. Or run this kit anew."
            raise refusal(file, "kit_digest", cause, remedy, "question")
        yield attempt, place
