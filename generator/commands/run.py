"""The `run` command: gets replies to a kit's cases, from models or the kit's own examples, and writes a receipt."""

import os
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from generator.commands.outputs import Say, Written, record
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.selftest import calls_in_example, check_output
from generator.evidence.modes import DEMO
from generator.evidence.problems import Refused, refusal
from generator.evidence.receipts.provenance import Terms
from generator.evidence.records.attempts import Attempt, ToolCall
from generator.evidence.records.manifests import Manifest
from generator.ingest import saved_runs
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.receipts import reader, writer
from generator.project.receipts.writer import Recording
from generator.runner.gateway import Gateway
from generator.runner.journal import (
    Journal,
    check_apart,
    check_writable,
    journal_of,
    new_run_id,
    refuse_existing,
    run_id_in,
)
from generator.runner.plan import RunOptions, make_manifest, make_plan, names_a_home_directory, refuse_credentials
from generator.runner.progress import Progress, Recorder, refuse_starved
from generator.runner.resume import SetAside, find_resumable, read_begun, resume
from generator.runner.sender import Listener, Sender


class Instructional(NamedTuple):
    """A demonstration run, made from the kit's own examples with no model, that is checked but not yet written."""

    run: Recording
    attempts: list[Attempt]
    receipt: Path


class Start(NamedTuple):
    """The state of a run just before requests are sent: its gateway, its files and any replies recorded earlier."""

    gateway: Gateway
    journal: Journal
    asked: Manifest  # what this command would make, were the run new
    manifest: Manifest
    progress: Progress
    receipt: Path
    set_aside: SetAside  # the earlier attempts that must leave the journal before more are sent


class Finished(NamedTuple):
    written: Written
    progress: Progress


class RunWatcher(Listener, Protocol):
    """Receives the events of a run, for the terminal to show."""

    def note(self, text: str) -> None: ...
    def sending(self, start: Start) -> None: ...
    def stopped(self, start: Start) -> None: ...


def prepare_instructional(project: Project, options: RunOptions) -> Instructional:
    """Build a demonstration run from the kit's own examples, and check it and its output paths. Nothing is written."""
    kit = load_kit(project, project.resolve_kit(options.kit))
    run_id = options.run_id or run_id_in(project, options.receipt) or "instructional"
    path = reader.destination(project, kit, run_id, options.receipt)
    attempts = _authored_attempts(kit)
    placed = [(attempt, f"line {line}") for line, attempt in enumerate(attempts, 1)]
    run = Recording(Terms(kit, DEMO, None), run_id, placed, kit.folder)
    with writer.scored(run) as new:
        writer.refuse_taken(path, new.data)
    if options.attempts:
        check_apart(project, path, options.attempts)
        if Journal(options.attempts).has_content and not _holds(options.attempts, attempts):
            cause = "this file exists, and attempts are never overwritten"
            raise refusal(str(options.attempts), "", cause, "Give --attempts another path.", "exists")
    return Instructional(run, attempts, path)


def write_instructional(project: Project, options: RunOptions, prepared: Instructional) -> Written:
    if options.attempts:
        journal = Journal(options.attempts)
        with journal.held():
            if not journal.has_content:
                journal.append(prepared.attempts)
    return record(project, prepared.run, prepared.receipt)


def prepare(project: Project, options: RunOptions, note: Say) -> Start:
    """Check the options and the paths, and find what is left to send. Nothing is sent or written."""
    kit = load_kit(project, project.resolve_kit(options.kit))
    now, gateway = datetime.now(UTC), Gateway(os.environ, options.access)
    plan = make_plan(kit, options, gateway, now)
    named = options.run_id or run_id_in(project, options.receipt)
    run_id = named or new_run_id(project, plan, now, in_runs=not options.attempts)
    asked = make_manifest(run_id, plan, options, now)
    refuse_credentials(asked, gateway)
    if names_a_home_directory(asked):
        note("the manifest names a home directory, which a release would publish, or refuse.")
    if options.resume and not named and not options.attempts:
        journal = find_resumable(project, plan, asked)
    else:
        journal = journal_of(project, run_id, options.attempts)
    path = reader.destination(project, kit, run_id, None)
    start = _as_on_disk(project, options, Start(gateway, journal, asked, asked, Progress(plan), path, SetAside()))
    for model, configuration in zip(options.models, start.manifest.configurations, strict=True):
        frozen = configuration.rates and replace(configuration.rates, as_of=None)
        if model.rates not in (None, frozen):
            note(f"{model.id} keeps the rates that the run began with. `readout --rate` applies others.")
    return start


def run(project: Project, options: RunOptions, start: Start, watcher: RunWatcher) -> Finished:
    """Send the requests that have no answer yet, and write the receipt."""
    journal = start.journal
    if start.progress.remaining:
        start.gateway.check_key()
    check_writable(start.receipt)
    with journal.held():
        start = _as_on_disk(project, options, start)  # another run may have written before the lock was taken
        if journal.repair():
            watcher.note(f"the last line of {journal.attempts} was incomplete, so it is dropped.")
        if start.progress.remaining:
            _send(options, start, watcher)
        watcher.progress("Scoring")
        manifest = journal.read_manifest()
        terms = Terms(start.progress.plan.kit, options.mode, manifest)
        scored = Recording(terms, manifest.run_id or "", journal.read_attempts(), str(journal.attempts))
        return Finished(record(project, scored, start.receipt), start.progress)


def _as_on_disk(project: Project, options: RunOptions, start: Start) -> Start:
    """Return `start` updated from the run's files on disk. Unless the run is resumed, refuse existing attempts."""
    journal, plan = start.journal, start.progress.plan
    begun = read_begun(journal, options.run_id) if options.resume else start.asked
    path = reader.destination(project, plan.kit, begun.run_id or "", options.receipt)
    check_apart(project, path, journal.attempts, journal.manifest)
    if options.resume:
        manifest, progress, set_aside = resume(journal, plan, begun, start.asked, has_receipt=path.exists())
        start = start._replace(manifest=manifest, progress=progress, set_aside=set_aside)
        if not options.policy.keep_going:
            refuse_starved(progress)
    else:
        refuse_existing(journal)
    if start.progress.remaining:
        writer.refuse_taken(path)
    return start._replace(receipt=path)


def _send(options: RunOptions, start: Start, watcher: RunWatcher) -> None:
    journal, progress = start.journal, start.progress
    if start.set_aside != SetAside():
        file = journal.set_aside(start.set_aside.includes)
        watcher.note(f"the earlier attempts that do not count in this run are kept in {file}.")
    journal.write_manifest(start.manifest)
    watcher.sending(start)
    recorder = Recorder(journal, start.manifest, progress, watcher, keep_going=options.policy.keep_going)
    try:
        with closing(recorder):
            sender = Sender(start.gateway, options.policy, recorder)
            sender.send(progress.pending())
            sender.refuse_unanswered()
    except (Refused, OSError, KeyboardInterrupt):
        watcher.stopped(start)
        raise


def _holds(file: Path, attempts: list[Attempt]) -> bool:
    try:
        return [attempt for attempt, _ in saved_runs.load_attempts(file, DEMO)] == attempts
    except Refused:
        return False


class _AuthoredReply(NamedTuple):
    output: str
    tool_calls: list[ToolCall] | None


def _authored_attempts(kit: Kit) -> list[Attempt]:
    """Return the attempts of a demonstration run, using the kit's own examples and controls as the replies.

    Each case gets its example first, and then its controls (sample replies that test the rules). The first reply is
    repeated as needed, so that the cases have equally many repetitions.
    """
    replies = {case.id: _right_replies(kit, case) for case in kit.cases.values()}
    for control in kit.controls:
        if control.case_id is not None and (control.output is not None or control.tool_calls):
            replies[control.case_id].append(_AuthoredReply(control.output or "", control.tool_calls))
    repetitions = max(map(len, replies.values()))
    if not repetitions:
        remedy = "Give a case an `example`, or name a model with --config-a."
        raise refusal(kit.folder, "", "this kit has no example or control to show", remedy, "missing")
    return [
        Attempt(
            configuration_id="demo",
            case_id=case_id,
            repetition=repetition,
            attempt=1,
            question=kit.input_digests[case_id],
            **reply._asdict(),
        )
        for case_id, own in replies.items()
        for repetition, reply in enumerate(own + own[:1] * (repetitions - len(own)), 1)
    ]


def _right_replies(kit: Kit, case: Case) -> list[_AuthoredReply]:
    """Return a list of one correct reply to a case, or an empty list if the kit offers none.

    The reply is the case's example, or else its expected answer if the rules accept that as a reply.
    """
    calls = calls_in_example(kit, case)
    reply = _AuthoredReply("" if calls else case.right_output, calls)
    return [reply] if case.example is not None or not check_output(kit, case.id, *reply) else []
