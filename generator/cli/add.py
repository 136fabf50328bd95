import shlex
from argparse import Namespace
from pathlib import Path

from generator.cli.counts import say_scored
from generator.cli.terminal import counted, note, progress, say, say_list
from generator.cli.usage.commands import PROGRAM, command_line
from generator.commands.add import Added, add_run
from generator.evidence.problems import listed, shown
from generator.ingest.columns.roles import Columns
from generator.ingest.kits.cells import Choices
from generator.ingest.results.request import Request, ScoreOptions
from generator.project.layout import Project


def run(args: Namespace) -> int:
    if args.models and (args.reply or args.model_from or args.verdict):
        args.wrong_usage("with --models, leave out --reply, --model-from and --verdict; --verdicts has one for each")
    if args.verdicts and len(args.verdicts) != len(args.models):
        args.wrong_usage("--verdicts takes one column for each column of --models, in the same order")
    if len(args.reason) > len(args.verdict or args.verdicts or [""]):
        args.wrong_usage("--reason takes one column for each column of verdicts, in the same order")
    if args.rules and (args.ranges or args.pass_marks or args.better):
        args.wrong_usage("with --rules, write `range`, `pass` and `better` in that file")
    columns = Columns(**{name: value for name, value in vars(args).items() if name in Columns.__struct_fields__})
    request = Request(
        kit=args.kit,
        files=args.files,
        command=[PROGRAM, *args.words],
        columns=columns,
        scores=ScoreOptions(dict(args.ranges), dict(args.pass_marks), dict(args.better)),
        choices=Choices(
            title=args.title, task=args.task, labels=args.labels, text=args.text, decimal=args.decimal, lists=args.lists
        ),
        models=args.model,
        started_at=args.date,
        run_id=args.run_id,
        source=args.source,
        limits=args.limits,
        rules=args.rules,
        unwrap=args.unwrap,
        trusts_rules=args.trust_rules,
        skips_differing=args.differing == "skip",
        graded_by=args.graded_by,
        grader_kind=args.grader_kind,
    )
    added = add_run(Project(args.root), request, progress)
    if added.columns:
        say(f"Read the columns as: {shlex.join(added.columns.as_options())}")
    if added.left_out:
        say(f"Left out, and not published: {listed(added.left_out, 40)}")
    _say_kit(added)
    say(f"Wrote {added.written.path}")
    say_scored(added.written, args.root)
    if added.account and not args.rules and (missing := added.written.missing_steps):
        say(f"Or run this command again with --unwrap {' '.join(missing.unwrap)}, which replaces the draft.")
    _say_gaps(added)
    _say_next_steps(added, args.root)
    return 0


def _say_kit(added: Added) -> None:
    kit = added.kit
    if added.account:
        say(f"Wrote {kit.folder}: {counted(len(kit.cases), 'case')} and {counted(len(kit.controls), 'control')}.")
        say(f"  {added.account}")
    for grader in added.graders:
        say(f"  The grades are the word of {grader.name}" + (f", a {grader.kind}." if grader.kind else "."))
    if any(grader.kind is None for grader in added.graders):
        say("  --graded-by and --grader-kind tell readers who or what that is.")


def _say_gaps(added: Added) -> None:
    receipt = added.written.receipt
    malformed = receipt.totals.outcomes.parse + receipt.totals.outcomes.schema
    if malformed:
        note(f"no answer in the kit's form was found in {malformed:,} of the replies; they count as format failures.")
    if example := added.malformed:
        note(f"one of them, to the case {shown(example.case_id)}, is {shown(example.output, 160)}")
    if receipt.manifest and receipt.manifest.rows_left_out:
        note(f"left out {counted(receipt.manifest.rows_left_out, 'row')} whose question or key is not the kit's.")
    for text in dict.fromkeys(added.notes):
        note(text)


def _say_next_steps(added: Added, root: Path) -> None:
    kit, receipt = added.kit, added.written.receipt
    commands = [["serve"], ["release", "--all", "--note", f"Results on {kit.name}"]]
    if receipt.totals.outcomes.ungraded and kit.graded_fields:
        commands.insert(0, ["review", f"{kit.ref}/{added.written.path.stem}", "--sheet", "review.csv"])
    say_list("Next:", [command_line(root, *words) for words in commands])
