"""The commands that write the files of a new project or kit: `init`, `new`, `revise` and `schemas`."""

import shlex
from argparse import Namespace
from pathlib import Path

from generator.cli.terminal import counted, note, progress, say, say_list, say_waiting
from generator.cli.usage.overview import GLOSSARY
from generator.cli.usage.parser import PROGRAM, command_line
from generator.commands.kits import SAMPLE_FOLDER, revise_kit, rewrite_schemas, start_kit, start_project
from generator.evidence import jsontext
from generator.evidence.modes import DEMO
from generator.evidence.problems import listed, shown
from generator.ingest.columns.roles import Columns
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.documents import PROMPT
from generator.ingest.kits.fields import InferredField
from generator.ingest.kits.new_kit import CasesFile, Draft
from generator.project.layout import Project
from generator.scaffold.starter import PLACEHOLDER_CASES, WORKFLOW


def init_command(args: Namespace) -> int:
    root: Path = args.root / args.folder
    started = start_project(root, upgrade=args.upgrade, on_wait=say_waiting)
    say_list(f"Wrote in {root}:", started.written)
    say_list("Kept as they were:", started.kept)
    if started.has_stale_workflow:
        note(f"{WORKFLOW} does not install this generator. Delete it and run `init` again for one that does.")
    if started.outer_repository:
        note(f"GitHub runs only the workflows at the top of a repository, which here is {started.outer_repository}.")
    if not args.upgrade:
        say("", *GLOSSARY, "")
        _say_next_steps(root)
    if SAMPLE_FOLDER in started.written:
        say(f"Once you have work of your own, `release --all` leaves {SAMPLE_FOLDER} out.")
    return 0


def _say_next_steps(root: Path) -> None:
    steps = [] if root.resolve() == Path.cwd() else [f"cd {shlex.quote(str(root))}"]
    steps += [
        f"{PROGRAM} add KIT FILE...              # results that you have: tables, or another tool's logs",
        f"{PROGRAM} new KIT --cases cases.csv    # or cases with no results yet",
        f"{PROGRAM} serve                        # preview",
        f'{PROGRAM} release --all --note "First release"',
        f"{PROGRAM} build",
    ]
    say_list("Next:", steps)


def new_command(args: Namespace) -> int:
    choices = Choices(args.title, args.task, args.output, args.labels, args.text, args.decimal, rubric=args.rubric)
    if args.rubric and (args.output == "tool_calls" or not args.cases):
        args.wrong_usage("--rubric needs --cases, and is for replies in free text")
    if both := set(choices.labels) & set(choices.text):
        args.wrong_usage(f"{listed(sorted(both))} is in both --labels and --text")
    named = Columns(args.input, args.expected, id=args.id, class_name=args.class_name, rationale=args.rationale)
    cases = CasesFile(Path(args.cases or PLACEHOLDER_CASES), named, args.ignore, [PROGRAM, *args.words])
    draft, also_written = start_kit(Project(args.root), args.kit, cases, choices, progress)
    kit = draft.kit
    say(f"Wrote {kit.folder}: {counted(len(kit.cases), 'case')} and {counted(len(kit.controls), 'control')}.")
    say_list("Also wrote:", also_written)
    _say_inferred(draft)
    steps = []
    if not args.cases:
        steps.append(f"Replace the sample cases in {kit.folder}/fixture.jsonl, and their controls.")
    if not choices.task:
        steps.append(f"Say what the task is in {kit.folder}/{PROMPT}, before a run.")
    if args.rubric:
        steps.append(f"Add a good reply and a poor one to {kit.folder}/controls.json, to check the judge against.")
    steps += [
        f"Write {kit.folder}/LIMITS.md, on what the results do not show. `release` refuses the placeholder there.",
        f"Get outputs with `run` or `add`, or score your own: {PROGRAM} assert {kit.name} --outputs FILE --mode {DEMO}",
    ]
    if args.rubric:
        steps.append("Have them graded with `grade RECEIPT --judge MODEL`, or by a person with `review`.")
    say_list("Next:", steps)
    return 0


def _say_inferred(draft: Draft) -> None:
    seen = listed(draft.columns.input, 30)
    if len(draft.input_keys) > len(draft.columns.input):
        seen += f", with the keys {listed(draft.input_keys, 30)}"
    say(f"The model sees: {seen}", f"The answer key: {listed(draft.columns.expected, 30) or 'none'}")
    if draft.left_out:
        say(f"Left out of the kit: {listed(draft.left_out, 30)}")
    say_list("Inferred (change it in kit.yaml and schema.json):", map(_described, draft.fields))
    if any(field.labels and field.rule.kind != "number" for field in draft.fields):
        say("The prompt lists the labels. If a field is free text, start again with --text FIELD.")
    elif any(field.traits.key_is_label and "string" in field.types for field in draft.fields):
        say("If a text field is a closed set of labels, start again with --labels FIELD.")
    say_list("Please check:", draft.notes)


def _described(field: InferredField) -> str:
    rule = ", ".join(f"{option}: {value}" for option, value in jsontext.plain(field.rule).items())
    example = "" if field.labels else f", like {shown(next(iter(field.answers.values())), 40)}"
    return f"{field.name}: {field.description}{example} ({rule})"


def revise_command(args: Namespace) -> int:
    revised = revise_kit(Project(args.root), args.kit, args.reason)
    old, new = revised.old, revised.new
    say(f"Wrote kits/{new}, a copy of {old} without its receipts.")
    if revised.old_is_removed:
        note(f"{old} was removed. Take what it leaked out of the copy before you release it.")
    elif not revised.old_is_released:
        note(f"{old} is not released, so you could also edit it in place and delete kits/{new}.")
    say("Next:", f"  Make the change in kits/{new}, then: {command_line(args.root, 'check', new)}")
    say_list(
        "  If the inputs stay the same, score the earlier outputs under the new key:",
        [f"  {command_line(args.root, 'rescore', str(receipt), '--to', new)}" for receipt in revised.receipts],
    )
    say(f"  {command_line(args.root, 'release', f'kits/{new}', '--note', args.reason)}")
    return 0


def schemas_command(args: Namespace) -> int:
    count = rewrite_schemas(Project(args.root))
    say(f"Wrote {counted(count, 'schema')} to {args.root / 'schemas'}.")
    return 0
