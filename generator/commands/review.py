"""`review`: the outputs that wait for a person go out in a sheet, and come back with verdicts."""

from collections.abc import Iterator, Mapping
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


def make_sheet(project: Project, argument: str, path: Path) -> int:
    """Write the outputs that wait for a grade into a sheet, and return the number of its rows."""
    _, kit, items = _open(project, argument)
    if path.exists() and not _is_spent(path, items):
        cause = "this file exists, and holds something that the receipt does not"
        raise refusal(str(path), "", cause, "Record its verdicts with --grades, or choose another name.", "exists")
    rows = list(review.sheet_rows(kit, items))
    write_sheet(path, review.COLUMNS, rows)
    return len(rows)


def record_grades(project: Project, argument: str, path: Path, name: str, run_id: str | None) -> Reviewed:
    """`name` is the reviewer's. `run_id` names the new receipt of a released run."""
    source, kit, items = _open(project, argument)
    old = source.stored.receipt
    manifest, grader = _with_grader(old.manifest or Manifest(), name)
    check_manifest(manifest, old.mode, "--by")
    grades = review.read_grades(_rows_of(path), items, grader.id, str(path))
    if not grades:
        cause = "there is no verdict here that the receipt does not have already"
        raise refusal(str(path), "", cause, "Fill in the column `verdict`, and save the sheet.", "missing")
    run_id = run_id or old.run_id + ("-reviewed" if source.released else "")
    if source.released and (project.root / (home := reader.home_of(kit, run_id))).exists():
        remedy = "Give the sheet to that receipt, so that it keeps the grades that it has. Or choose another --run-id."
        raise refusal(home, "", "this receipt exists", remedy, "exists")
    attempts = _graded(source.stored, kit, grades)
    rescored = score_again(project, source, Terms(kit, old.mode, manifest), run_id, attempts)
    return Reviewed(rescored, len(grades), sum(item.waits and key not in grades for key, item in items.items()))


def _open(project: Project, argument: str) -> tuple[Source, Kit, review.Items]:
    source = open_source(project, argument)
    kit = load_kit(project, project.resolve_kit(source.stored.receipt.kit_ref), source.publication.read)
    items: review.Items = {}
    verify_receipt(source.stored, kit, lambda part: review.add_items(items, kit, part))
    return source, kit, items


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


def _with_grader(manifest: Manifest, name: str) -> tuple[Manifest, Grader]:
    for grader in manifest.graders:
        if (grader.kind, grader.name) == ("person", name):
            return manifest, grader
    taken, grader_id = {slug(grader.id).casefold() for grader in manifest.graders}, name
    while slug(grader_id).casefold() in taken:
        grader_id += "-2"
    grader = Grader(grader_id, "person", name)
    return replace(manifest, graders=[*manifest.graders, grader]), grader


def _graded(stored: StoredReceipt, kit: Kit, grades: Mapping[str, Grade]) -> Iterator[Placed]:
    for attempt, place in stored.attempts():
        yield review.with_grades(kit, Scored(attempt, scorer.score_attempt(kit, attempt)), grades), place
