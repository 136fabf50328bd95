"""The commands that make a new receipt from an earlier one: `rescore` and `review`."""

from argparse import Namespace

from generator.cli.counts import say_scored, say_totals
from generator.cli.terminal import counted, say
from generator.commands.receipts import Rescored, Reviewed, is_released, make_sheet, record_grades, rescore
from generator.project.layout import Project


def rescore_command(args: Namespace) -> int:
    project = Project(args.root)
    refuse_run_id_of_draft(project, args)
    rescored = rescore(project, args.receipt, args.to, args.run_id, drop_grades=args.drop_grades)
    _say_written(project, rescored)
    say(f"As recorded under {rescored.old.kit_ref}:")
    say_totals(rescored.old.totals, can_fail=rescored.new.readout.has_acceptance)
    say(f"Scored under {rescored.new.receipt.kit_ref}:")
    say_scored(rescored.new, args.root)
    if rescored.dropped:
        why = "" if args.drop_grades else " that no longer fit the kit"
        say(f"Dropped {counted(rescored.dropped, 'verdict')} from `grade`{why}. Grade again.")
    return 0


def refuse_run_id_of_draft(project: Project, args: Namespace) -> None:
    if args.run_id and not is_released(project, args.receipt):
        args.wrong_usage("--run-id names the new receipt of a released run; a draft keeps its ID")


def _say_written(project: Project, rescored: Rescored) -> None:
    source = rescored.source
    relation = "replaces the draft" if rescored.replaces_source else f"names {project.relative(source)} as its origin"
    say(f"Wrote {rescored.new.path}, which {relation}.")


def review_command(args: Namespace) -> int:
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
    _say_written(project, reviewed.rescored)
    say(f"Recorded {counted(reviewed.recorded, 'verdict')}; still waiting: {counted(reviewed.waiting, 'output')}.")
    say_scored(reviewed.rescored.new, project.root)
