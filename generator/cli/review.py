from argparse import Namespace

from generator.cli.counts import say_scored
from generator.cli.rescore import refuse_run_id_of_draft, say_written
from generator.cli.terminal import counted, say
from generator.commands.review import Reviewed, make_sheet, record_grades
from generator.project.layout import Project


def run(args: Namespace) -> int:
    project = Project(args.root)
    if args.sheet:
        if args.by or args.run_id:
            args.wrong_usage("--by and --run-id go with --grades")
        rows = make_sheet(project, args.receipt, project.locate(args.sheet), judged=args.judged)
        say(f"Wrote {project.locate(args.sheet)}: {counted(rows, 'output')} to review.")
        if rows:
            say("Fill in `verdict` and, if you like, `reason`. Then record them with --grades FILE --by NAME.")
        return 0
    if not args.by:
        args.wrong_usage("--grades needs --by NAME: a grade is published with its grader")
    refuse_run_id_of_draft(project, args)
    reviewed = record_grades(project, args.receipt, project.locate(args.grades), args.by.strip(), args.run_id)
    say_reviewed(project, reviewed)
    return 0


def say_reviewed(project: Project, reviewed: Reviewed) -> None:
    say_written(project, reviewed.rescored)
    say(f"Recorded {counted(reviewed.recorded, 'verdict')}; still waiting: {counted(reviewed.waiting, 'output')}.")
    say_scored(reviewed.rescored.new, project.root)
