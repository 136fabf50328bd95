"""`review`: the outputs that wait for a person go out in a sheet, and come back with verdicts."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from generator.commands.rescore import Rescored, Source, open_source, score_again
from generator.evidence.kits.kit import Kit
from generator.evidence.names import slug
from generator.evidence.problems import Refused, listed, refusal
from generator.evidence.receipts.parts import Scored
from generator.evidence.receipts.provenance import Terms, check_manifest
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.records.attempts import Grade, Placed
from generator.evidence.records.manifests import Grader, Manifest
from generator.evidence.scoring import scorer
from generator.ingest import review
from generator.ingest.tables.sheet_writer import write_sheet
from generator.ingest.tables.table import open_table
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.receipts import reader


class Reviewed(NamedTuple):
    rescored: Rescored
    recorded: int  # verdicts
    waiting: int  # outputs


class Opened(NamedTuple):
    """A verified receipt, with its outputs that have or need a grade."""

    source: Source
    kit: Kit
    manifest: Manifest
    items: review.Items


def make_sheet(project: Project, argument: str, path: Path, *, judged: bool = False) -> int:
    """Write the outputs that wait for a grade into a sheet, and return the number of its rows."""
    _, kit, _, items = open_items(project, argument)
    if path.exists() and not _is_spent(path, items):
        cause = "this file exists, and holds something that the receipt does not"
        raise refusal(str(path), "", cause, "Record its verdicts with --grades, or choose another name.", "exists")
    rows = list(review.sheet_rows(kit, items, judged=judged))
    write_sheet(path, review.COLUMNS, rows)
    return len(rows)


def record_grades(project: Project, argument: str, path: Path, name: str, run_id: str | None) -> Reviewed:
    """`name` is the reviewer's. `run_id` names the new receipt of a released run."""
    opened = open_items(project, argument)
    grader = grader_in(opened.manifest, Grader(name, "person", name))
    check_manifest(_with_grader(opened.manifest, grader), opened.source.stored.receipt.mode, "--by")
    grades = review.read_grades(_rows_of(path), opened.items, grader.id, str(path))
    if not grades:
        cause = "there is no verdict here that the receipt does not have already"
        raise refusal(str(path), "", cause, "Fill in the column `verdict`, and save the sheet.", "missing")
    return record_with(project, opened, grader, grades, new_run_id(project, opened, run_id, "-reviewed"))


def open_items(project: Project, argument: str) -> Opened:
    source = open_source(project, argument)
    kit = load_kit(project, project.resolve_kit(source.stored.receipt.kit_ref), source.publication.read)
    opened = Opened(source, kit, source.stored.receipt.manifest or Manifest(), {})
    verify_receipt(source.stored, kit, lambda part: review.add_items(opened.items, kit, part, _machines(opened)))
    return opened


def new_run_id(project: Project, opened: Opened, chosen: str | None, suffix: str) -> str:
    """A draft keeps its ID. A released receipt stays as it is, so its successor needs an ID that is free."""
    source = opened.source
    run_id = chosen or source.stored.receipt.run_id + (suffix if source.released else "")
    if source.released and (project.root / (home := reader.home_of(opened.kit, run_id))).exists():
        remedy = "Name that receipt instead, so that it keeps the grades that it has. Or choose another --run-id."
        raise refusal(home, "", "this receipt exists", remedy, "exists")
    return run_id


def record_with(project: Project, opened: Opened, grader: Grader, grades: Mapping[str, Grade], run_id: str) -> Reviewed:
    """Write the receipt with a grader's `grades`, which are by item. A person's count over a model's or a program's."""
    source, kit, manifest, items = opened
    attempts = _graded(source.stored, kit, grades, _machines(opened) if grader.kind == "person" else ())
    terms = Terms(kit, source.stored.receipt.mode, _with_grader(manifest, grader))
    rescored = score_again(project, source, terms, run_id, attempts)
    return Reviewed(rescored, len(grades), sum(item.waits and key not in grades for key, item in items.items()))


def grader_in(manifest: Manifest, new: Grader) -> Grader:
    """The manifest's entry for this grader, or else one whose ID and name tell it from the others."""
    if known := next((grader for grader in manifest.graders if _is_same(grader, new)), None):
        return known
    taken, grader_id = {slug(grader.id).casefold() for grader in manifest.graders}, new.id
    while slug(grader_id).casefold() in taken:
        grader_id += "-2"
    taken, names = {grader.name for grader in manifest.graders}, (f"{new.name} ({number})" for number in count(2))
    return replace(new, id=grader_id, name=next(name for name in chain([new.name], names) if name not in taken))


def _is_same(known: Grader, new: Grader) -> bool:
    """A judge with other settings or another prompt is another grader, and so is a function whose file has changed."""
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
