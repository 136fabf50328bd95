from argparse import Namespace

from generator.cli.counts import say_scored, say_totals
from generator.cli.terminal import counted, say
from generator.commands.rescore import Rescored, is_released, rescore
from generator.project.layout import Project


def run(args: Namespace) -> int:
    project = Project(args.root)
    refuse_run_id_of_draft(project, args)
    rescored = rescore(project, args.receipt, args.to, args.run_id)
    say_written(project, rescored)
    say(f"As recorded under {rescored.old.kit_ref}:")
    say_totals(rescored.old.totals, can_fail=rescored.new.readout.has_acceptance)
    say(f"Scored under {rescored.new.receipt.kit_ref}:")
    say_scored(rescored.new, args.root)
    if rescored.dropped:
        say(f"Dropped {counted(rescored.dropped, 'verdict')} from `grade` that the kit has outdated. Grade again.")
    return 0


def refuse_run_id_of_draft(project: Project, args: Namespace) -> None:
    if args.run_id and not is_released(project, args.receipt):
        args.wrong_usage("--run-id names the new receipt of a released run; a draft keeps its ID")


def say_written(project: Project, rescored: Rescored) -> None:
    source = rescored.source
    relation = f"replaces {source}" if rescored.replaces_source else f"names {project.relative(source)} as its origin"
    say(f"Wrote {rescored.new.path}, which {relation}.")
