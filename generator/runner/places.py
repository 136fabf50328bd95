"""Which files a run uses, settled before anything is paid for."""

import tempfile
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from generator.evidence.names import run_slug
from generator.evidence.problems import Refused, refusal
from generator.evidence.records.manifests import Manifest
from generator.project.layout import Project, file_info_or_none
from generator.project.receipts import reader
from generator.runner.journal import ATTEMPTS_NAME, Journal
from generator.runner.plan import Plan

RUNS = "runs"


def journal_of(project: Project, run_id: str, chosen: Path | None) -> Journal:
    return Journal(chosen or project.root / RUNS / run_slug(run_id) / ATTEMPTS_NAME)


def run_id_in(project: Project, receipt: Path | None) -> str | None:
    """A receipt inside a kit is named after its run."""
    info = file_info_or_none(project.relative(receipt) or "") if receipt else None
    return receipt.stem if receipt and info and info.role == "receipt" else None


def new_run_id(project: Project, plan: Plan, now: datetime, *, in_runs: bool) -> str:
    """In runs/, a start that recorded nothing gives its name to the next. Elsewhere the time tells runs apart."""
    stem = f"{now:%Y-%m-%d}{'' if in_runs else f'-{now:%H%M%S}'}-{plan.profile.name}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(
        name
        for name in names
        if not journal_of(project, name, None).has_content
        and not (project.root / reader.home_of(plan.kit, name)).exists()
    )


def check_apart(project: Project, receipt: Path, *others: Path) -> None:
    """No file of a run may be another of them, a folder, or one that a kit or the site would take for its own."""
    for path in others:
        mine, theirs = path.resolve(), receipt.resolve()
        if mine.is_relative_to(theirs) or theirs.is_relative_to(mine):
            raise refusal(str(path), "", "the receipt would take this file's place", "Give --receipt another path.")
        if path.exists() and not path.is_file():
            raise refusal(str(path), "", "this is not an ordinary file", "Give --attempts the path of a file.")
        if (project.relative(path) or "").startswith(("kits/", "site/")):
            raise refusal(str(path), "", "a run's own files do not belong in kits/ or site/", f"Keep them in {RUNS}/.")


def refuse_begun(journal: Journal) -> None:
    if journal.has_content:
        remedy = "Add --resume to finish that run, or give this one another --attempts or --run-id."
        raise refusal(
            str(journal.attempts), "", "this file exists, and attempts are never overwritten", remedy, "exists"
        )
    if journal.manifest.exists() and not own_manifest(journal):
        cause = "this file exists, and `run` did not write it"
        raise refusal(str(journal.manifest), "", cause, "Move it, or give --attempts another folder.", "exists")


def check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # As long a name as the writer's own temporary file will have.
        tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name[:-4]}").close()
    except OSError as error:
        cause = f"this cannot be written: {error.strerror}"
        raise refusal(str(path), "", cause, "Choose another path.", "system") from None


def own_manifest(journal: Journal) -> Manifest | None:
    """None unless `run` wrote it: an imported or hand-written one has no digest of the kit."""
    with suppress(Refused):
        if (manifest := journal.read_manifest()).kit_digest:
            return manifest
    return None
