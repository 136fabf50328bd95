"""The `rescore` and `review` commands, which score a receipt again with a corrected kit or with a person's grades.

A draft receipt is replaced. A released receipt is kept, and the new one is written as a separate file.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from generator.commands.outputs import Written, record
from generator.evidence.kits.kit import Kit
from generator.evidence.names import sha256, slug
from generator.evidence.problems import Refused, listed, refusal
from generator.evidence.receipts.parts import Scored
from generator.evidence.receipts.provenance import Terms, check_manifest
from generator.evidence.receipts.receipt import StoredReceipt, verdict_in
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.records.attempts import Attempt, Grade, Opinion, Placed
from generator.evidence.records.manifests import Grader, Manifest
from generator.evidence.records.receipts import Origin, Receipt
from generator.evidence.scoring import scorer
from generator.ingest import review
from generator.ingest.tables.sheets import write_sheet
from generator.ingest.tables.table import open_table
from generator.project.kits import load_kit
from generator.project.layout import Project, file_info_or_none
from generator.project.receipts import reader, writer
from generator.project.receipts.writer import Recording
from generator.project.releases.publication import Publication


class SourceReceipt(NamedTuple):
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


def rescore(project: Project, argument: str, to: str | None, run_id: str | None, *, drop_grades: bool) -> Rescored:
    """Score a receipt's replies again, usually against a kit with corrected expected answers.

    `to` names the kit version to use, and `run_id` names the new receipt if the old one is released.
    """
    source = _open_source(project, argument)
    stored, old = source.stored, source.stored.receipt
    ref = project.resolve_kit(to or (old.kit if source.released else old.kit_ref))
    kit = load_kit(project, ref, source.publication.read)
    _refuse_changed_questions(stored, kit)
    check_manifest(old.manifest, old.mode, stored.file)
    beside_itself = source.released and kit.ref == old.kit_ref
    if beside_itself and not drop_grades and _gives_same_verdicts(kit, stored):
        cause = f"{kit.ref} gives the verdicts that this released receipt already has"
        remedy = "Correct the key in a new version (`revise`), then rescore to it."
        raise refusal(stored.file, "", cause, remedy, "duplicate")
    run_id = run_id or old.run_id + ("-rescored" if beside_itself else "")
    terms = Terms(kit, old.mode, old.manifest)
    if not any(grader.judge or grader.sha256 for grader in terms.graders.values()):
        return _score_again(project, source, terms, run_id, stored.attempts())
    current = partial(_with_current_grades, stored, terms, drop_all=drop_grades)
    kept = Counter(found for attempt, _ in current() for found in _graders_of(attempt))
    dropped = sum(len(_graders_of(attempt)) for attempt, _ in stored.attempts()) - kept.total()
    graders = [grader for grader in terms.graders.values() if kept[grader.id] or not (grader.judge or grader.sha256)]
    pruned = Terms(kit, old.mode, replace(old.manifest or Manifest(), graders=graders))
    return _score_again(project, source, pruned, run_id, current())._replace(dropped=dropped)


def _with_current_grades(stored: StoredReceipt, terms: Terms, *, drop_all: bool) -> Iterator[Placed]:
    """Yield a receipt's attempts without the automatic grades that are out of date, or without any if `drop_all`.

    A grade from the `grade` command is out of date if the expected answer, rubric or controls have since changed.
    """

    def holds(attempt: Attempt, field: str, opinion: Opinion | None) -> bool:
        return not (opinion and opinion.basis and (drop_all or terms.fault_in_grade(attempt, field, opinion)))

    for attempt, place in stored.attempts():
        attempt.grades = {
            field: grade if holds(attempt, field, grade.replaces) else replace(grade, replaces=None)
            for field, grade in (attempt.grades or {}).items()
            if holds(attempt, field, grade)
        } or None
        yield attempt, place


def _graders_of(attempt: Attempt) -> list[str]:
    return [said.by for grade in (attempt.grades or {}).values() for said in (grade, grade.replaces) if said]


def _open_source(project: Project, argument: str) -> SourceReceipt:
    publication, path = Publication(project), reader.find_receipt(project, argument)
    inside = project.relative(path) or ""
    if inside in publication.removed:
        raise refusal(str(path), "", "this receipt was removed", "Its outputs must not be published again.", "ledger")
    return SourceReceipt(publication, path, inside, reader.open_receipt(publication, path))


def _score_again(
    project: Project, source: SourceReceipt, terms: Terms, run_id: str, attempts: Iterable[Placed]
) -> Rescored:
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


class Reviewed(NamedTuple):
    rescored: Rescored
    recorded: int  # verdicts
    waiting: int  # outputs


class Opened(NamedTuple):
    """A verified receipt, with its outputs that have or need a grade."""

    source: SourceReceipt
    kit: Kit
    manifest: Manifest
    items: review.Items


def make_sheet(project: Project, argument: str, path: Path, *, judged: bool) -> int:
    """Write a spreadsheet of the replies that need a grade, for a person to fill in. Return its number of rows."""
    _, kit, _, items = open_items(project, argument)
    if path.exists() and not _is_spent(path, items):
        cause = "this file exists, and holds something that the receipt does not"
        raise refusal(str(path), "", cause, "Record its verdicts with --grades, or choose another name.", "exists")
    rows = list(review.sheet_rows(kit, items, judged=judged))
    write_sheet(path, review.COLUMNS, rows)
    return len(rows)


def record_grades(project: Project, argument: str, path: Path, name: str, run_id: str | None) -> Reviewed:
    """Read the verdicts from a filled-in review spreadsheet, and record them in a receipt as those of reviewer `name`.

    If the receipt is released, they go into a new receipt, which `run_id` names.
    """
    opened = open_items(project, argument)
    grader = grader_in(opened.manifest, Grader(name, "person", name))
    check_manifest(_with_grader(opened.manifest, grader), opened.source.stored.receipt.mode, "--by")
    grades = review.read_grades(_rows_of(path), opened.items, grader.id, str(path))
    if not grades:
        cause = "there is no verdict here that the receipt does not have already"
        raise refusal(str(path), "", cause, "Fill in the column `verdict`, and save the sheet.", "missing")
    return record_with(project, opened, grader, grades, new_run_id(project, opened, run_id, "-reviewed"))


def open_items(project: Project, argument: str) -> Opened:
    source = _open_source(project, argument)
    kit = load_kit(project, project.resolve_kit(source.stored.receipt.kit_ref), source.publication.read)
    opened = Opened(source, kit, source.stored.receipt.manifest or Manifest(), {})
    verify_receipt(source.stored, kit, lambda part: review.add_items(opened.items, kit, part, _machines(opened)))
    return opened


def new_run_id(project: Project, opened: Opened, chosen: str | None, suffix: str) -> str:
    """Return the run ID for the graded receipt: `chosen` if given, or else the original run's ID.

    If the original is released, the default ID gets `suffix`, and an ID that is already in use is refused.
    """
    source = opened.source
    run_id = chosen or source.stored.receipt.run_id + (suffix if source.released else "")
    if source.released and (project.root / (home := reader.home_of(opened.kit, run_id))).exists():
        remedy = "Name that receipt instead, so that it keeps the grades that it has. Or choose another --run-id."
        raise refusal(home, "", "this receipt exists", remedy, "exists")
    return run_id


def record_with(project: Project, opened: Opened, grader: Grader, grades: Mapping[str, Grade], run_id: str) -> Reviewed:
    """Add `grades` to a receipt, score it again and write it. `grades` maps the ID of each graded item to its grade.

    A person's verdict replaces a model's or a program's.
    """
    source, kit, manifest, items = opened
    attempts = _graded(source.stored, kit, grades, _machines(opened) if grader.kind == "person" else ())
    terms = Terms(kit, source.stored.receipt.mode, _with_grader(manifest, grader))
    rescored = _score_again(project, source, terms, run_id, attempts)
    return Reviewed(rescored, len(grades), sum(item.waits and key not in grades for key, item in items.items()))


def grader_in(manifest: Manifest, new: Grader) -> Grader:
    """Return the manifest's entry for the grader `new`. If there is none, return `new` with a unique ID and name."""
    if known := next((grader for grader in manifest.graders if _is_same(grader, new)), None):
        return known
    taken, grader_id = {slug(grader.id).casefold() for grader in manifest.graders}, new.id
    while slug(grader_id).casefold() in taken:
        grader_id += "-2"
    taken, names = {grader.name for grader in manifest.graders}, (f"{new.name} ({number})" for number in count(2))
    return replace(new, id=grader_id, name=next(name for name in chain([new.name], names) if name not in taken))


def _is_same(known: Grader, new: Grader) -> bool:
    """Return whether two records describe the same grader. Changing its settings, prompt or code makes a new one."""
    if known.judge and new.judge:
        old, asked = known.judge.settings, new.judge.settings
        prompts = [(known.judge.fields.get(name, told).prompt, told.prompt) for name, told in new.judge.fields.items()]
        are_same = (old.model_id, old.route, old.parameters) == (asked.model_id, asked.route, asked.parameters)
        return are_same and all(before == after for before, after in prompts)
    is_named_so = re.fullmatch(re.escape(new.name) + r"( \(\d+\))?", known.name) is not None
    return is_named_so and (known.kind, known.sha256, known.judge) == (new.kind, new.sha256, new.judge)


def _with_grader(manifest: Manifest, grader: Grader) -> Manifest:
    return replace(
        manifest, graders=[*({known.id: known for known in manifest.graders} | {grader.id: grader}).values()]
    )


def _machines(opened: Opened) -> set[str]:
    return {grader.id for grader in opened.manifest.graders if grader.kind in ("model", "program")}


def _rows_of(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    with open_table(path) as table:
        if lacking := sorted({"id", "verdict"} - {name.lower() for name in table.header}):
            cause = f"expected a sheet with the column {listed(lacking)}, found {listed(table.header, 12) or 'none'}"
            raise refusal(table.file, "", cause, "Give the sheet that --sheet wrote, as CSV or XLSX.", "shape")
        for row in table.rows:
            yield row.place, {name.lower(): cell for name, cell in row.cells.items()}


def _is_spent(path: Path, items: review.Items) -> bool:
    """Whether a file is an earlier review sheet whose verdicts are all recorded, so that it may be overwritten."""
    try:
        typed = [(place, cells) for place, cells in _rows_of(path) if cells["verdict"] or cells.get("reason")]
        return all(cells["verdict"] for _, cells in typed) and not review.read_grades(typed, items, "", str(path))
    except Refused:
        return False


def _graded(
    stored: StoredReceipt, kit: Kit, grades: Mapping[str, Grade], yielding: Collection[str]
) -> Iterator[Placed]:
    for attempt, place in stored.attempts():
        yield review.with_grades(kit, Scored(attempt, scorer.score_attempt(kit, attempt)), grades, yielding), place
