"""`rescore`: from an earlier receipt to a new one, which replaces a draft and stands beside a released one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from generator.commands.assert_ import Written, record
from generator.evidence.kits.kit import Kit
from generator.evidence.names import sha256
from generator.evidence.problems import listed, refusal
from generator.evidence.receipts.provenance import Terms, check_manifest
from generator.evidence.receipts.receipt import StoredReceipt, verdict_in
from generator.evidence.records.attempts import Attempt, Opinion, Placed
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.receipts import Origin, Receipt
from generator.evidence.scoring import scorer
from generator.project.kits import load_kit
from generator.project.layout import Project, file_info_or_none
from generator.project.receipts import reader, writer
from generator.project.receipts.writer import Recording
from generator.project.releases.publication import Publication


class Source(NamedTuple):
    """The receipt whose outputs are scored again."""

    publication: Publication
    path: Path
    inside: str  # its path from the project's root; empty if it lies elsewhere
    stored: StoredReceipt

    @property
    def released(self) -> bool:
        return self.inside in self.publication.entries


class Rescored(NamedTuple):
    source: Path
    old: Receipt
    new: Written
    replaces_source: bool  # or else the source is released, and stays
    dropped: int = 0  # verdicts from `grade` that do not hold under the new kit


def rescore(project: Project, argument: str, to: str | None, run_id: str | None) -> Rescored:
    """Score a receipt's outputs under another key. `run_id` names the new receipt of a released run."""
    source = open_source(project, argument)
    stored, old = source.stored, source.stored.receipt
    ref = project.resolve_kit(to or (old.kit if source.released else old.kit_ref))
    kit = load_kit(project, ref, source.publication.read)
    _refuse_changed_questions(stored, kit)
    check_manifest(old.manifest, old.mode, stored.file)
    beside_itself = source.released and kit.ref == old.kit_ref
    if beside_itself and _gives_same_verdicts(kit, stored):
        cause = f"{kit.ref} gives the verdicts that this released receipt already has"
        remedy = "Correct the key in a new version (`revise`), then rescore to it."
        raise refusal(stored.file, "", cause, remedy, "duplicate")
    run_id = run_id or old.run_id + ("-rescored" if beside_itself else "")
    terms = Terms(kit, old.mode, old.manifest)
    if not any(grader.judge or grader.sha256 for grader in terms.graders.values()):
        return score_again(project, source, terms, run_id, stored.attempts())
    kept = Counter(found for attempt, _ in _with_current_grades(stored, terms) for found in _graders_of(attempt))
    dropped = sum(len(_graders_of(attempt)) for attempt, _ in stored.attempts()) - kept.total()
    graders = [grader for grader in terms.graders.values() if kept[grader.id] or not (grader.judge or grader.sha256)]
    pruned = Terms(kit, old.mode, replace(old.manifest or Manifest(), graders=graders))
    return score_again(project, source, pruned, run_id, _with_current_grades(stored, terms))._replace(dropped=dropped)


def _with_current_grades(stored: StoredReceipt, terms: Terms) -> Iterator[Placed]:
    """A verdict from `grade` answers one key, rubric and set of controls, so it goes when they change."""

    def holds(attempt: Attempt, field: str, opinion: Opinion | None) -> bool:
        return not (opinion and opinion.basis and terms.fault_in_grade(attempt, field, opinion))

    for attempt, place in stored.attempts():
        attempt.grades = {
            field: grade if holds(attempt, field, grade.replaces) else replace(grade, replaces=None)
            for field, grade in (attempt.grades or {}).items()
            if holds(attempt, field, grade)
        } or None
        yield attempt, place


def _graders_of(attempt: Attempt) -> list[str]:
    return [said.by for grade in (attempt.grades or {}).values() for said in (grade, grade.replaces) if said]


def open_source(project: Project, argument: str) -> Source:
    publication, path = Publication(project), reader.find_receipt(project, argument)
    inside = project.relative(path) or ""
    if inside in publication.removed:
        raise refusal(str(path), "", "this receipt was removed", "Its outputs must not be published again.", "ledger")
    return Source(publication, path, inside, reader.open_receipt(publication, path))


def score_again(project: Project, source: Source, terms: Terms, run_id: str, attempts: Iterable[Placed]) -> Rescored:
    old = source.stored.receipt
    origin = Origin(source.inside, sha256(source.stored.data)) if source.released else old.rescored_from
    is_in_a_kit = file_info_or_none(source.inside)
    target = reader.destination(project, terms.kit, run_id, None) if is_in_a_kit else source.path
    in_place = not source.released and target.resolve() == source.path.resolve()
    run = Recording(terms, run_id, attempts, source.stored.file, origin)
    written = record(project, run, target, overwrite=in_place)
    if not source.released and not in_place:
        writer.delete(source.path)
    return Rescored(source.path, old, written, replaces_source=not source.released)


def is_released(project: Project, argument: str) -> bool:
    return project.relative(reader.find_receipt(project, argument)) in Publication(project).ledger.entries


def _refuse_changed_questions(stored: StoredReceipt, kit: Kit) -> None:
    inputs = stored.receipt.inputs
    asked = dict.fromkeys(row.case_id for row, _ in stored.recorded_attempts())
    if changed := [case for case in asked if inputs.get(case, "") != kit.input_digests.get(case)]:
        cause = f"the input of case {listed(changed)} has changed or is gone in {kit.ref}"
        remedy = "The outputs answer other questions. Run the kit again instead."
        raise refusal(stored.file, "inputs", cause, remedy, "question")


def _gives_same_verdicts(kit: Kit, stored: StoredReceipt) -> bool:
    rows = (row for row, _ in stored.recorded_attempts())
    return all(verdict_in(row) == verdict_in(scorer.score_attempt(kit, row)) for row in rows)
