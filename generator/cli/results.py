"""The commands that bring in results from other tools: `add` and `import`."""

import re
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from generator.cli.counts import review_line, say_scored
from generator.cli.terminal import counted, note, progress, say, say_list, say_table
from generator.cli.usage.overview import GLOSSARY
from generator.cli.usage.parser import PROGRAM, command_line
from generator.cli.usage.rates import chosen_rates
from generator.cli.usage.runs import CONFIGURATION_OPTIONS, RUN_OPTIONS
from generator.commands.add import Added, add_run
from generator.commands.import_ import Import, Imported, import_files
from generator.evidence import jsontext
from generator.evidence.problems import listed, refusal, shown, suggestion
from generator.evidence.records.manifests import Configuration, Manifest
from generator.evidence.records.values import Json
from generator.ingest.columns.roles import Columns
from generator.ingest.harnesses.log import moment_in
from generator.ingest.kits.cells import Choices
from generator.ingest.results.request import Request, ScoreOptions
from generator.project.layout import Project

_FOR_ONE_CONFIGURATION = re.compile(r"([^={]*[^={<>~!])=(?!=)(.+)", re.DOTALL)  # not openai==3.1, nor JSON


def add_command(args: Namespace) -> int:
    added = add_run(Project(args.root), request_of(args), progress)
    if added.columns:
        say(f"Read the columns as: {shlex.join(added.columns.as_options())}")
    if added.left_out:
        say(f"Left out, and not published: {listed(added.left_out, 40)}")
        say("  To keep such a column, name it with an option like --id, --class or --input.")
    _say_kit(added)
    say(f"Wrote {added.written.path}")
    say_scored(added.written, args.root)
    if added.account and not args.rules and (missing := added.written.missing_steps):
        say(f"Or run this command again with --unwrap {' '.join(missing.unwrap)}, which replaces the draft.")
    for text in notes_on(added):
        note(text)
    _say_next_steps(added, args.root)
    return 0


def request_of(args: Namespace) -> Request:
    if args.models and (args.reply or args.model_from or args.verdict):
        args.wrong_usage("with --models, leave out --reply, --model-from and --verdict; --verdicts has one for each")
    if args.verdicts and len(args.verdicts) != len(args.models):
        args.wrong_usage("--verdicts takes one column for each column of --models, in the same order")
    if len(args.reason) > len(args.verdict or args.verdicts or [""]):
        args.wrong_usage("--reason takes one column for each column of verdicts, in the same order")
    if args.rules and (args.ranges or args.pass_marks or args.better):
        args.wrong_usage("with --rules, write `range`, `pass` and `better` in that file")
    columns = Columns(**{name: value for name, value in vars(args).items() if name in Columns.__struct_fields__})
    return Request(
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


def _say_kit(added: Added) -> None:
    kit = added.kit
    if added.account:
        say(f"Wrote {kit.folder}: {counted(len(kit.cases), 'case')} and {counted(len(kit.controls), 'control')}.")
        say(f"  {added.account}")
    for grader in added.graders:
        say(f"  The grades were given by {grader.name}" + (f", a {grader.kind}." if grader.kind else "."))
    if any(grader.kind is None for grader in added.graders):
        say("  --graded-by names the grader for readers, and --grader-kind says if it is a model, person or program.")


def notes_on(added: Added) -> Iterator[str]:
    """Yield what the user should know of a new run before releasing it."""
    receipt = added.written.receipt
    malformed = receipt.totals.outcomes.parse + receipt.totals.outcomes.schema
    if malformed:
        yield f"{malformed:,} of the replies had no answer in the format that the kit asks for, so they count as wrong."
    if example := added.malformed:
        yield f"for example, the reply to case {shown(example.case_id)} is {shown(example.output, 160)}"
    if receipt.manifest and not receipt.manifest.started_at:
        yield "this run has no date, so the site may not know which run is the latest. Give --date YYYY-MM-DD."
    if receipt.manifest and receipt.manifest.rows_left_out:
        yield f"left out {counted(receipt.manifest.rows_left_out, 'row')} whose question or answer is not the kit's."
    yield from dict.fromkeys(added.notes)


def _say_next_steps(added: Added, root: Path) -> None:
    kit, run = added.kit, added.written.path.stem
    steps = [command_line(root, "serve"), command_line(root, "release", "--all", "--note", f"Results on {kit.name}")]
    if added.written.receipt.totals.outcomes.ungraded and kit.graded_fields:
        steps.insert(0, review_line(root, f"{kit.ref}/{run}", kit.name, run))
    if added.account:
        say("", *GLOSSARY)
    say_list("Next:", steps)


def import_command(args: Namespace) -> int:
    if len(args.configuration) not in (0, 1, len(args.files)):
        args.wrong_usage(f"give --configuration once, or once for each of the {len(args.files)} files")
    if args.started_at and not moment_in(args.started_at):
        args.wrong_usage("--started-at needs an ISO timestamp with a time zone, like 2027-01-31T09:00:00Z")
    job = Import(
        format=args.format,
        files=args.files,
        attempts=args.attempts,
        manifest=args.manifest or args.attempts.parent / f"{args.attempts.stem}.manifest.json",
        names=args.configuration,
        id_key=args.id_from,
        scorer=args.verdict,
        duplicates=args.duplicates,
        given=Manifest(source=args.source, **{key: getattr(args, key) for key in RUN_OPTIONS}),
    )
    imported = import_files(args.root, job, lambda ids: _described_models(args, ids), progress)

    say(f"Wrote {job.attempts} ({counted(len(imported.attempts), 'attempt')}) and {job.manifest}")
    _say_counts(imported)
    for text in imported.notes:
        note(text)
    _say_unknown(imported, job.manifest)
    _say_assert_command(imported, job, args.root)
    return 0


def _described_models(args: Namespace, ids: list[str]) -> list[Configuration]:
    """Build a `Configuration` for each of `ids` from the command-line options.

    An option given for one model overrides the same option given for all models.
    """
    described = {name: Configuration(name) for name in ids}
    for key, (option, _, _) in CONFIGURATION_OPTIONS.items():
        values: dict[str | None, Json] = {}
        for argument in getattr(args, key):
            match = _FOR_ONE_CONFIGURATION.fullmatch(argument)
            name, value = match.groups() if match else (None, argument)
            if name is not None and name not in ids:
                args.wrong_usage(f"{option}: there is no model {shown(name)}. {suggestion(name, ids)}")
            values[name] = _parameters(value) if key == "parameters" else value
        for name, configuration in described.items():
            setattr(configuration, key, values.get(name, values.get(None)))
    for name, rates in chosen_rates(args, ids).items():
        described[name].rates = rates
    return list(described.values())


def _parameters(argument: str) -> dict[str, Json]:
    value = jsontext.parse_document(jsontext.encode(argument), "--parameters", exact=False)
    if not isinstance(value, dict):
        remedy = "Write it like '{\"temperature\": 0}'."
        raise refusal("--parameters", "", f"expected a JSON object, found {shown(value)}", remedy, "shape")
    return value


def _say_counts(imported: Imported) -> None:
    replies = [attempt for attempt in imported.attempts if attempt.transport_status == "ok"]
    made = Counter(attempt.configuration_id for attempt in imported.attempts)
    answered = Counter(attempt.configuration_id for attempt in replies)
    unmeasured = Counter(attempt.configuration_id for attempt in replies if attempt.usage is None)
    for entry in imported.manifest.configurations:
        completed, without_usage = answered[entry.id], unmeasured[entry.id]
        if entry.rates:
            price = f"rates from {entry.rates.source}"
        else:
            price = f"no {'batch ' if entry.batch else ''}rates (--rate gives them)"
        without = f" ({without_usage:,} without usage)" if without_usage else ""
        counts = f"{completed:,} completed{without}, {counted(made[entry.id] - completed, 'failed request')}"
        say(f"  {entry.id}: {counts}; {'a batch; ' if entry.batch else ''}{price}")


def _say_unknown(imported: Imported, path: Path) -> None:
    options = RUN_OPTIONS | CONFIGURATION_OPTIONS
    several = len(imported.manifest.configurations) > 1
    needed = imported.left_to_fill_in
    lines = []
    for key, name in needed:
        option, value, meaning = options[key]
        lines.append((f"  {key}", f"{option} {shlex.quote(f'{name}={value}') if name and several else value}", meaning))
    if lines:
        say("", f"The files do not give these details. Fill in the nulls in {path}, or run this again with:")
        say_table(lines)
    if any(key != "run_id" for key, _ in needed):
        say("Or say with --source TEXT where the files came from: then all but the run's ID may stay unknown.")


def _say_assert_command(imported: Imported, job: Import, root: Path) -> None:
    files = ["--outputs", str(job.attempts), "--manifest", str(job.manifest)]
    cases = list(dict.fromkeys(attempt.case_id for attempt in imported.attempts))
    say("", f"Next, score them against the kit that has the cases {listed(cases, 3)}:")
    say("  " + command_line(root, "assert", "KIT", *files, "--mode", imported.mode))
