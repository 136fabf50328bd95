"""The commands that send requests to models: `run` and `grade`."""

import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from generator.cli import terminal
from generator.cli.counts import say_new_receipt
from generator.cli.receipts import refuse_run_id_of_draft, say_reviewed
from generator.cli.terminal import counted, note, say, say_json, say_list, warn
from generator.cli.usage.parser import PROGRAM, command_line
from generator.cli.usage.rates import chosen_rates
from generator.commands import run as running
from generator.commands.grade import Graded, JudgeSession, find_work, grade_by_function
from generator.evidence import jsontext
from generator.evidence.modes import DEMO, PAIRED, PLAIN_CAVEATS, RECORDED, Mode
from generator.evidence.problems import listed, shown
from generator.evidence.receipts.judges import missing_control
from generator.evidence.records.manifests import Rates
from generator.evidence.records.values import Json
from generator.project.layout import Project
from generator.runner.gateway import Access
from generator.runner.plan import ModelOptions, RunOptions, UsageError
from generator.runner.sender import Policy

_LONG_WAIT_S = 2  # after the first wait, shorter ones show only on the progress line
_MOST_CAUSES = 5
_FAILURES = {
    "parse": "no answer could be read in the form that the kit asks for",
    "schema": "the reply does not fit the kit's schema.json",
    "task": "the answer has the right form, but the kit's rules reject it",
    "unfinished": "the reply was cut off or refused",
}


def run_command(args: Namespace) -> int:
    options, project = _options(args), Project(args.root)
    if options.mode == DEMO:
        _instruct(project, options, args.dry_run)
        return 0
    try:
        start = running.prepare(project, options, note)
    except UsageError as error:
        args.wrong_usage(str(error))
    if args.dry_run:
        _say_requests(start)
    else:
        _say_finished(running.run(project, options, start, _RunReporter(args)), args.root)
    return 0


def _options(args: Namespace) -> RunOptions:
    models = _models(args)
    return RunOptions(
        kit=args.kit,
        mode=_mode(args, len(models)),
        models=models,
        profile=args.prompt_profile,
        repetitions=args.repetitions,
        access=_access(args),
        policy=_policy(args),
        note=args.note,
        run_id=args.run_id,
        attempts=args.attempts,
        receipt=args.receipt,
        resume=args.resume,
    )


def _models(args: Namespace) -> list[ModelOptions]:
    models = [(name, model) for name, model in (("a", args.config_a), ("b", args.config_b), *args.config) if model]
    ids = Counter(name for name, _ in models)
    if twice := [name for name in ids if ids[name] > 1]:
        args.wrong_usage(f"the model ID {listed(twice)} is given twice")
    mentioned = [change.configuration for change in args.changes] + [name for name, _ in args.config_note]
    if unknown := [name for name in mentioned if name and name not in ids]:
        args.wrong_usage(f"there is no model with the ID {listed(unknown)}")
    rates = chosen_rates(args, list(ids)) if ids else {}
    return [_model_options(args, name, model, rates.get(name), args.config_note) for name, model in models]


def _access(args: Namespace) -> Access:
    return Access(args.base_url, args.api_key_env, args.header, args.header_env)


def _policy(args: Namespace) -> Policy:
    return Policy(args.concurrency, args.deadline, args.retries, args.keep_going)


def _model_options(
    args: Namespace, name: str, model: str, rates: Rates | None, notes: Sequence[tuple[str, str]] = ()
) -> ModelOptions:
    # A change to one configuration wins over a change to all, and a later one over an earlier.
    changes = [change for scope in ("", name) for change in args.changes if change.configuration == scope]
    parameters = {key: _parameter(args, key, text) for _, key, text in changes if text is not None}
    last_words = {key: text for _, key, text in changes}
    omitted = [key for key, text in last_words.items() if text is None]
    own_note = " ".join(text for about, text in notes if about == name)
    return ModelOptions(name, model, parameters, omitted, rates, own_note)


def _parameter(args: Namespace, key: str, text: str) -> Json:
    value = jsontext.parsed_if_json(text)
    if value is text and text.lstrip().startswith(("{", "[", '"')):
        args.wrong_usage(f"--param {key}: the value starts like JSON, but is not valid JSON")
    return value


def _mode(args: Namespace, configurations: int) -> Mode:
    mode = args.mode or {0: "instructional", 2: "paired"}.get(configurations, "recorded")
    if mode == "instructional" and (configurations or args.resume):
        args.wrong_usage("an instructional run asks no model: it takes no --config, and has nothing to resume")
    if mode == "paired" and configurations != 2:
        args.wrong_usage("a paired run needs --config-a and --config-b; for any other number, use --mode recorded")
    if mode == "recorded" and not configurations:
        args.wrong_usage("a recorded run needs at least one --config MODEL")
    return {"instructional": DEMO, "paired": PAIRED, "recorded": RECORDED}[mode]


def _instruct(project: Project, options: RunOptions, dry_run: bool) -> None:
    prepared = running.prepare_instructional(project, options)
    if dry_run:
        outputs = counted(len(prepared.attempts), "authored output")
        say(f"Would send 0 requests, and score {outputs} into {prepared.receipt}.")
        return
    written = running.write_instructional(project, options, prepared)
    say_new_receipt(written, project.root)
    say(PLAIN_CAVEATS[written.receipt.mode])


class _Reporter:
    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._has_waited = False

    def progress(self, text: str) -> None:
        terminal.progress(text)

    def waiting(self, seconds: float, cause: str) -> None:
        text = f"waiting {seconds:.1f} s, then sending again ({cause})"
        if self._has_waited and seconds < _LONG_WAIT_S:
            terminal.progress(text)
        else:
            note(text)
        self._has_waited = True


class _RunReporter(_Reporter):
    def note(self, text: str) -> None:
        note(text)

    def sending(self, start: running.Start) -> None:
        say(f"Sending {_requests(start)}.", f"Recording in {start.journal.attempts}")
        self.progress(str(start.progress))

    def stopped(self, start: running.Start) -> None:
        if not start.journal.has_content:
            warn("Stopped before any attempt was recorded. Run the command again, with or without --resume.")
            return
        args = self._args
        more = [] if args.run_id or args.attempts else [f"--run-id={start.manifest.run_id}"]
        more += [] if args.resume else ["--resume"]
        warn(f"Stopped, with no receipt and no score: {start.progress} are in {start.journal.attempts}.")
        if args.header or start.gateway.redact(args.base_url) != args.base_url:  # the command must not be repeated
            warn(f"To go on, run the same command {f'with {shlex.join(more)}' if more else 'again'}")
        else:
            warn("To go on:", f"  {shlex.join([PROGRAM, *args.words, *more])}")


def _requests(start: running.Start) -> str:
    progress, plan = start.progress, start.progress.plan
    sides = {"case": len(plan.kit.cases), "model": len(plan.configurations), "repetition": plan.repetitions}
    grid = " x ".join(counted(number, noun) for noun, number in sides.items())
    text = f"{counted(progress.remaining, 'request')} to {start.gateway.route}: {grid}, profile {plan.profile.name}"
    return f"{text}, {progress.done:,} already answered" if progress.done else text


def _say_requests(start: running.Start) -> None:
    journal, plan = start.journal, start.progress.plan
    requests = Counter(cell.configuration_id for cell in start.progress.pending())
    for configuration in start.manifest.configurations:
        if count := requests[configuration.id]:
            rates = jsontext.dumps(jsontext.plain(configuration.rates)) if configuration.rates else "unavailable"
            say(f"{configuration.id}: {counted(count, 'request')}; rates: {rates}")
            for cell in plan.samples(start.progress.pending(), configuration.id):
                say(f"For case {shown(cell.case_id)}, the request would be:")
                say_json(jsontext.as_read_back(plan.request(cell)))
    say(f"Would send {_requests(start)}.")
    say(f"Would write {journal.manifest}, {journal.attempts} and {start.receipt}. Nothing was sent or written.")


def _say_finished(finished: running.Finished, root: Path) -> None:
    say_new_receipt(finished.written, root)
    progress = finished.progress
    for name in progress.plan.configurations:
        if not progress.completed[name]:
            note(f"no request of {name} was completed, so its figures say nothing about the model.")
        elif failed := progress.unanswered(name):
            note(f"{name} has no answer to {counted(failed, 'request')}, so its true score may be higher.")
        if cut := progress.cut_off[name]:
            note(f"the token limit cut {counted(cut, 'output')} of {name}; --param max_tokens=N sets it for a new run.")
    for counts in finished.written.receipt.totals.configurations:
        count, outcome = max((getattr(counts.outcomes, outcome), outcome) for outcome in _FAILURES)
        if count and not counts.task_acceptance.count:
            note(f"in {count:,} of {counted(counts.completed, 'attempt')} of {counts.id}, {_FAILURES[outcome]}.")


def grade_command(args: Namespace) -> int:
    project, reporter = Project(args.root), _GradeReporter(args)
    refuse_run_id_of_draft(project, args)
    if any(change.configuration for change in args.changes):
        args.wrong_usage("there is one judge, so --param and --omit take no ID")
    work = find_work(project, args.receipt, args.field, args.run_id)
    if not work.questions:
        say(f"Nothing in {work.opened.source.path} waits for a grade.")
        if any(grader.judge or grader.sha256 for grader in work.opened.manifest.graders):
            say("To change the judge or function, drop its verdicts, and then grade the receipt that this writes:")
            say("  " + command_line(args.root, "rescore", args.receipt, "--drop-grades"))
    elif args.function and args.dry_run:
        say(f"Would grade {counted(len(work.questions), 'output')}. Nothing was run or written.")
    elif args.function:
        path, name = args.function
        reporter.say(grade_by_function(project, work, project.locate(path), name, reporter))
    else:
        model = _model_options(args, "judge", args.judge, args.rate)
        try:
            session = JudgeSession(project, work, model, _access(args), _policy(args), reporter)
        except UsageError as error:
            args.wrong_usage(str(error))
        if args.dry_run:
            count, sample = session.preview()
            say_json(sample)
            say(f"Would send the controls, and then {counted(count, 'request')} like this to {session.gateway.route}.")
        else:
            reporter.say(session.grade())
    return 0


class _GradeReporter(_Reporter):
    def stopped(self, graded: Graded) -> None:
        self.say(graded._replace(why_open=[]))
        warn("Stopped. The same command goes on from here.")

    def say(self, graded: Graded) -> None:
        if judge := graded.grader.judge:
            for name, briefing in judge.fields.items():
                say(f"The judge got {counted(len(briefing.controls), 'control')} right for {name}.")
                if kind := missing_control(briefing.controls):
                    example = {"id": kind, "case_id": briefing.controls[0].case_id, "output": "...", "field": name}
                    row = jsontext.dumps(example | {"fails": None if kind == "good" else "task", "why": "..."})
                    file = f"kits/{graded.reviewed.rescored.new.receipt.kit_ref}/controls.json"
                    say(f"It was only partly checked, as no control is a {kind} reply to a case.")
                    say(f"Add one like this to {file}, and then `rescore` and `grade` again:", f"  {row}")
            bill = judge.bills[-1]
            say(f"It took {counted(bill.requests, 'request')}" + (f", which cost ${bill.cost}." if bill.cost else "."))
        say_reviewed(Project(self._args.root), graded.reviewed)
        say_list("No verdict came for these. The same command tries them again:", graded.why_open, _MOST_CAUSES)
        if graded.why_open:
            warn(f"Not finished: {counted(len(graded.why_open), 'output')} got no verdict, and stay undecided.")
