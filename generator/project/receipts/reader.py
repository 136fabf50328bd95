"""Finding and opening receipts."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from generator.evidence import limits
from generator.evidence.kits.kit import Kit
from generator.evidence.names import run_slug
from generator.evidence.problems import refusal, suggestion
from generator.evidence.receipts.receipt import StoredReceipt
from generator.project import disk
from generator.project.layout import Project, file_info_or_none, receipt_path
from generator.project.subjects import Subject

if TYPE_CHECKING:  # `assert` reads no ledger
    from generator.project.releases.publication import Publication


def find_receipt(project: Project, argument: str) -> Path:
    """The path of the receipt that an argument names, as a path or as <kit>/v<N>/<run>."""
    path = project.locate(argument)
    if path.exists() or argument.endswith(".json"):
        return path
    named = re.fullmatch(r"([^/]+)/(v[0-9]+)/(.+)", argument)
    home = receipt_path(Subject("run", named[1], named[2], run_slug(named[3]))) if named else ""
    if home not in project.files:
        known = [str(info.subject) for info in project.files.values() if info and info.role == "receipt"]
        raise refusal(argument, "", "there is no such receipt", suggestion(argument, known), "missing")
    return project.root / home


def open_receipt(publication: "Publication", path: Path) -> StoredReceipt:
    """Read a receipt, and check its hash if it is released.

    The hash catches edits that scoring again would miss, such as a changed token count.
    """

    def read(file: str) -> bytes:
        inside = publication.project.relative(Path(file))
        if inside is not None and inside in publication.entries:
            return publication.read(inside)
        return disk.read(Path(file), limits.EVIDENCE_BYTES)

    return StoredReceipt(read(str(path)), str(path), read)


def _subject_of(kit: Kit, run_id: str) -> Subject:
    return Subject("run", kit.name, kit.version, run_slug(run_id))


def status_of(publication: "Publication", kit: Kit, run_id: str) -> str:
    """Return the status that notices give a run, like "disputed" or "withdrawn", or "current" if they give none."""
    return publication.standing(_subject_of(kit, run_id)).status


def home_of(kit: Kit, run_id: str) -> str:
    return receipt_path(_subject_of(kit, run_id))


def destination(project: Project, kit: Kit, run_id: str, chosen: Path | None) -> Path:
    """Return the path at which to write a run's receipt: `chosen` if given, or else in the kit's receipts/.

    Refuse a `chosen` that is a folder, or that the project would take for another of its own files.
    """
    home = home_of(kit, run_id)
    if chosen and chosen.is_dir():
        raise refusal(str(chosen), "", "this is a folder", "Give --receipt the name of a file.", "exists")
    inside = chosen and project.relative(chosen)
    if inside and inside != home and file_info_or_none(inside):
        cause = f"inside the project, this run's receipt must be {home}"
        raise refusal(str(chosen), "", cause, "Leave out --receipt, or change the run's ID to match.")
    return chosen or project.root / home
