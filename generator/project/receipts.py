"""Receipt files: scoring saved attempts into one, opening one, and writing one without losing another."""

import re
from pathlib import Path

from generator.evidence import jsontext, limits
from generator.evidence.kit import Kit
from generator.evidence.names import run_slug
from generator.evidence.problems import refusal, suggestion
from generator.evidence.provenance import Manifest, Rows, read_manifest, read_rows
from generator.evidence.receipt import Receipt, dump_receipt, parse_receipt, verify_receipt
from generator.project import disk
from generator.project.kits import load_kit
from generator.project.layout import Project, part_of, receipt_path
from generator.project.publication import Publication


def load_rows(path: Path, mode: str, ignored: set[str] | None = None) -> Rows:
    with disk.opened(path, limits.EVIDENCE_BYTES) as stream:
        return read_rows(jsontext.parse_lines(stream, str(path), exact=False), mode, str(path), ignored)


def load_manifest(path: Path, mode: str, ignored: set[str] | None = None) -> Manifest:
    document = jsontext.parse_document(disk.read(path, limits.DOCUMENT_BYTES), str(path))
    # As a receipt will read it back: with no number beyond a float.
    return read_manifest(
        jsontext.parse_document(jsontext.dump_line(document), "", exact=False), mode, str(path), ignored
    )


def find_receipt(project: Project, argument: str) -> Path:
    """A receipt is named by its path, or as <kit>/v<N>/<run>."""
    path = project.locate(argument)
    if path.exists() or not (named := re.fullmatch(r"([^/]+/v[0-9]+)/(.+)(?<!\.json)", argument)):
        return path
    if (home := receipt_path(f"{named[1]}/{run_slug(named[2])}")) not in project.files:
        known = [part.subject for part in project.files.values() if part and part.role == "receipt"]
        raise refusal(argument, "", "there is no such receipt", suggestion(argument, known))
    return project.root / home


def receipt_bytes(publication: Publication, path: Path) -> bytes:
    """A released receipt is held to its hash, which guards what scoring cannot: latency, usage, the manifest."""
    inside = publication.project.relative(path)
    return publication.read(inside) if inside in publication.entries else disk.read(path, limits.EVIDENCE_BYTES)


def status_of(publication: Publication, kit: Kit, run_id: str) -> str:
    """`current`, or what a released notice says of the run."""
    return publication.standing(f"{kit.ref}/{run_slug(run_id)}").status


def open_verified(publication: Publication, path: Path) -> tuple[Receipt, Kit]:
    project = publication.project
    receipt = parse_receipt(receipt_bytes(publication, path), str(path))
    kit = load_kit(project, project.resolve_kit(f"{receipt['kit']}/{receipt['version']}"))
    verify_receipt(receipt, kit, str(path))
    return receipt, kit


def home_of(kit: Kit, run_id: str) -> str:
    return receipt_path(f"{kit.ref}/{run_slug(run_id)}")


def destination(project: Project, kit: Kit, run_id: str, chosen: Path | None) -> Path:
    """Where a receipt goes: into its kit, unless a path outside the kits was chosen."""
    home = home_of(kit, run_id)
    if chosen and chosen.is_dir():
        raise refusal(str(chosen), "", "this is a folder", "Give --receipt the name of a file.")
    inside = chosen and project.relative(chosen)
    if inside and inside != home and part_of(inside):
        cause = f"inside the project, this run's receipt must be {home}"
        raise refusal(str(chosen), "", cause, "Leave out --receipt, or change the run's ID to match.")
    return chosen or project.root / home


def refuse_taken(path: Path, data: bytes | None = None) -> None:
    """Refuse a path that holds anything but `data`, or whose name only case tells from another."""
    beside = path.parent.iterdir() if path.parent.is_dir() else ()
    for other in beside:
        if other.name.casefold() == path.name.casefold():
            same_size = data is not None and other.name == path.name and other.stat().st_size == len(data)
            if not (same_size and other.read_bytes() == data):
                cause = "this file exists, and a receipt never overwrites another"
                raise refusal(str(other), "", cause, "Give the run another ID or, if that one is a draft, delete it.")


def write_receipt(project: Project, path: Path, receipt: Receipt, *, overwrite: bool = False) -> None:
    data = dump_receipt(receipt)
    if len(data) > limits.EVIDENCE_BYTES:
        raise refusal(str(path), "", "the receipt would exceed the limit of 1 GiB", "Split the run.")
    with disk.locked(project.root):
        if not overwrite:
            refuse_taken(path, data)
        disk.replace(path, data)
