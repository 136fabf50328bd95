"""`run`: from a kit to attempts, by asking models or from the kit's own examples, and on to a receipt."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from generator.commands.assert_ import Say, Written, record
from generator.evidence.modes import DEMO
from generator.evidence.problems import Refused, listed, refusal
from generator.evidence.receipts.provenance import Terms
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Manifest
from generator.ingest import saved_runs
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.receipts import reader, writer
from generator.project.receipts.writer import Recording
from generator.runner import manifests
from generator.runner.gateway import Gateway
from generator.runner.instructional import authored_attempts
from generator.runner.journal import (
    Journal,
    check_apart,
    check_writable,
    journal_of,
    new_run_id,
    refuse_begun,
    run_id_in,
)
from generator.runner.plan import Order, make_plan
from generator.runner.progress import Keeper, Progress, find_resumable, read_begun, read_progress
from generator.runner.sender import Sender, refuse_starved


class Lesson(NamedTuple):
    """An instructional run that is checked, and not yet written."""

    run: Recording
    attempts: list[Attempt]
    receipt: Path


class Start(NamedTuple):
    """A run that is checked, and the point from which it goes on."""

    gateway: Gateway
    journal: Journal
    asked: Manifest  # what this command would make, were the run new
    manifest: Manifest
    progress: Progress
    receipt: Path
    begun_anew: list[str]  # the configurations whose attempts are to be set aside


class Finished(NamedTuple):
    written: Written
    progress: Progress


class Watcher(Protocol):
    """Is told how a run goes."""

    def note(self, text: str) -> None: ...
    def sending(self, start: Start) -> None: ...
    def recorded(self, progress: Progress) -> None: ...
    def waiting(self, seconds: float, cause: str) -> None: ...
    def stopped(self, start: Start) -> None: ...
    def scoring(self) -> None: ...


def prepare_lesson(project: Project, order: Order) -> Lesson:
    """Writes nothing."""
    kit = load_kit(project, project.resolve_kit(order.kit))
    run_id = order.run_id or run_id_in(project, order.receipt) or "instructional"
    path = reader.destination(project, kit, run_id, order.receipt)
    attempts = authored_attempts(kit)
    placed = [(attempt, f"line {line}") for line, attempt in enumerate(attempts, 1)]
    run = Recording(Terms(kit, DEMO, None), run_id, placed, kit.folder)
    with writer.scored(run) as new:
        writer.refuse_taken(path, new.data)
    if order.attempts:
        check_apart(project, path, order.attempts)
        if Journal(order.attempts).has_content and not _holds(order.attempts, attempts):
            cause = "this file exists, and attempts are never overwritten"
            raise refusal(str(order.attempts), "", cause, "Give --attempts another path.", "exists")
    return Lesson(run, attempts, path)


def write_lesson(project: Project, order: Order, lesson: Lesson) -> Written:
    if order.attempts:
        journal = Journal(order.attempts)
        with journal.held():
            if not journal.has_content:
                journal.append(lesson.attempts)
    return record(project, lesson.run, lesson.receipt)


def prepare(project: Project, order: Order, note: Say) -> Start:
    """Sends nothing and writes nothing."""
    kit = load_kit(project, project.resolve_kit(order.kit))
    now, gateway = datetime.now(UTC), Gateway(os.environ)
    plan = make_plan(kit, order, gateway, now)
    named = order.run_id or run_id_in(project, order.receipt)
    run_id = named or new_run_id(project, plan, now, in_runs=not order.attempts)
    asked = manifests.make_manifest(run_id, plan, order, now)
    manifests.refuse_credentials(asked, gateway)
    if manifests.names_a_home_directory(asked):
        note("the manifest names a home directory, which a release would publish, or refuse.")
    if order.resume and not named and not order.attempts:
        journal = find_resumable(project, plan, asked)
    else:
        journal = journal_of(project, run_id, order.attempts)
    path = reader.destination(project, kit, run_id, None)
    start = _as_on_disk(project, order, Start(gateway, journal, asked, asked, Progress(plan), path, []))
    for entrant, configuration in zip(order.entrants, start.manifest.configurations, strict=True):
        frozen = configuration.rates and replace(configuration.rates, as_of=None)
        if entrant.rates not in (None, frozen):
            note(f"{entrant.id} keeps the rates that the run began with. `readout --rate` applies others.")
    return start


def run(project: Project, order: Order, start: Start, watcher: Watcher) -> Finished:
    """Send the cells that are missing, and write the receipt."""
    journal = start.journal
    if start.progress.remaining:
        start.gateway.check_key()
    check_writable(start.receipt)
    with journal.held():
        start = _as_on_disk(project, order, start)  # another run may have written before the lock was taken
        if journal.mend():
            watcher.note(f"the last line of {journal.attempts} was torn, so it is dropped.")
        if start.progress.remaining:
            _send(order, start, watcher)
        watcher.scoring()
        manifest = journal.read_manifest()
        terms = Terms(start.progress.plan.kit, order.mode, manifest)
        scored = Recording(terms, manifest.run_id or "", journal.read_attempts(), str(journal.attempts))
        return Finished(record(project, scored, start.receipt), start.progress)


def _as_on_disk(project: Project, order: Order, start: Start) -> Start:
    """`start`, with what its journal holds by now."""
    journal, plan, manifest, progress = start.journal, start.progress.plan, start.asked, start.progress
    set_aside: dict[str, int] = {}
    if order.resume:
        begun = read_begun(journal, order.run_id)
        progress = read_progress(journal, plan, begun, start.asked)
        for name in manifests.changed_configurations(begun, start.asked):
            if name in progress.starved:
                set_aside[name] = progress.attempts[name]
                progress.forget(name)
        manifest = manifests.resumed(begun, start.asked, set_aside)
        if not order.keep_going:
            refuse_starved(progress)
    path = reader.destination(project, plan.kit, manifest.run_id or "", order.receipt)
    check_apart(project, path, journal.attempts, journal.manifest)
    if not order.resume:
        refuse_begun(journal)
    if progress.remaining:
        writer.refuse_taken(path)
    return start._replace(manifest=manifest, progress=progress, receipt=path, begun_anew=list(set_aside))


def _send(order: Order, start: Start, watcher: Watcher) -> None:
    if start.begun_anew:
        aside = start.journal.set_aside(start.begun_anew)
        watcher.note(f"the attempts of {listed(start.begun_anew)} under the earlier settings are kept in {aside}.")
    start.journal.write_manifest(start.manifest)
    watcher.sending(start)
    keeper = Keeper(start.journal, start.manifest, start.progress, watcher.recorded)
    try:
        Sender(order, start.gateway, keeper, watcher.waiting).send_missing()
    except (Refused, OSError, KeyboardInterrupt):
        watcher.stopped(start)
        raise


def _holds(file: Path, attempts: list[Attempt]) -> bool:
    try:
        return [attempt for attempt, _ in saved_runs.load_attempts(file, DEMO)] == attempts
    except Refused:
        return False
