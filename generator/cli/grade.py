"""The `grade` command: reads its options, and reports what was settled."""

from argparse import Namespace

from generator.cli import terminal
from generator.cli.rescore import refuse_run_id_of_draft
from generator.cli.review import say_reviewed
from generator.cli.run import Waits, access_of, model_options, policy_of
from generator.cli.terminal import counted, note, say, say_json, say_list, warn
from generator.commands.grade import Graded, JudgeOptions, Session, find_work, grade_by_function
from generator.evidence.records.manifests import Rates
from generator.project.layout import Project
from generator.runner.plan import UsageError

_MOST_CAUSES = 5


def run(args: Namespace) -> int:
    project, reporter = Project(args.root), _Reporter(args)
    refuse_run_id_of_draft(project, args)
    if any(change.configuration for change in args.changes):
        args.wrong_usage("there is one judge, so --param and --omit take no ID")
    work = find_work(project, args.receipt, args.field, args.run_id)
    if not work.questions:
        say(f"Nothing in {work.opened.source.path} waits for a grade.")
    elif args.function and args.dry_run:
        say(f"Would grade {counted(len(work.questions), 'output')}. Nothing was run or written.")
    elif args.function:
        path, name = args.function
        reporter.say(grade_by_function(project, work, project.locate(path), name, reporter))
    else:
        model = model_options(args, "judge", args.judge, Rates(**args.rate) if args.rate else None)
        try:
            session = Session(project, work, JudgeOptions(model, access_of(args), policy_of(args)), reporter)
        except UsageError as error:
            args.wrong_usage(str(error))
        if args.dry_run:
            count, sample = session.preview()
            say_json(sample)
            say(f"Would send the controls, and then {counted(count, 'request')} like this to {session.gateway.route}.")
        else:
            reporter.say(session.grade())
    return 0


class _Reporter(Waits):
    def __init__(self, args: Namespace) -> None:
        self._project = Project(args.root)

    def progress(self, text: str) -> None:
        terminal.progress(text)

    def stopped(self, graded: Graded) -> None:
        self.say(graded._replace(why_open=[]))
        warn("Stopped. The same command goes on from here.")

    def say(self, graded: Graded) -> None:
        if judge := graded.grader.judge:
            for name, briefing in judge.fields.items():
                say(f"The judge got {counted(len(briefing.controls), 'control')} right for {name}.")
                if not any(trial.must_pass for trial in briefing.controls):
                    note(
                        f"no control for {name} must pass, so pages call this judge only partly checked. "
                        'Add a good reply to controls.json, with "fails": null, then `rescore` and `grade` again.'
                    )
            bill = judge.bills[-1]
            say(f"It took {counted(bill.requests, 'request')}" + (f", which cost ${bill.cost}." if bill.cost else "."))
        say_reviewed(self._project, graded.reviewed)
        say_list("No verdict came for these. The same command tries them again:", graded.why_open, _MOST_CAUSES)
