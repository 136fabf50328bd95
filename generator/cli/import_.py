"""The `import` command: its options in, and an account of what was written out."""

import re
import shlex
from argparse import Namespace
from pathlib import Path

from generator.cli.terminal import counted, note, progress, say, say_table
from generator.cli.usage.commands import PROGRAM
from generator.cli.usage.importing import CONFIGURATION_OPTIONS, RUN_OPTIONS
from generator.cli.usage.rates import chosen_rates
from generator.commands.import_ import Import, Imported, import_files
from generator.evidence import jsontext
from generator.evidence.problems import listed, refusal, shown, suggestion
from generator.evidence.records.manifests import Configuration, Manifest, Rates
from generator.evidence.records.values import Json
from generator.ingest.harnesses.log import moment_in

_FOR_ONE_CONFIGURATION = re.compile(r"([^={]*[^={<>~!])=(?!=)(.+)", re.DOTALL)  # not openai==3.1, nor JSON


def run(args: Namespace) -> int:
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
    imported = import_files(args.root, job, lambda ids: _described(args, ids), progress)

    say(f"Wrote {job.attempts} ({counted(len(imported.attempts), 'attempt')}) and {job.manifest}")
    _say_counts(imported)
    for text in imported.notes:
        note(text)
    _say_unknown(imported, job.manifest)
    _say_next(imported, job, args.root)
    return 0


def _described(args: Namespace, ids: list[str]) -> list[Configuration]:
    """A value for one configuration wins over a value for all."""
    described = {name: Configuration(name) for name in ids}
    for key, (option, _, _) in CONFIGURATION_OPTIONS.items():
        values: dict[str | None, Json] = {}
        for argument in getattr(args, key):
            match = _FOR_ONE_CONFIGURATION.fullmatch(argument)
            name, value = match.groups() if match else (None, argument)
            if name is not None and name not in ids:
                args.wrong_usage(f"{option}: there is no configuration {shown(name)}. {suggestion(name, ids)}")
            values[name] = _parameters(value) if key == "parameters" else value
        for name, configuration in described.items():
            setattr(configuration, key, values.get(name, values.get(None)))
    for name, rates in chosen_rates(args, ids).items():
        described[name].rates = Rates(**rates)
    return list(described.values())


def _parameters(argument: str) -> dict[str, Json]:
    value = jsontext.parse_document(jsontext.encode(argument), "--parameters", exact=False)
    if not isinstance(value, dict):
        remedy = "Write it like '{\"temperature\": 0}'."
        raise refusal("--parameters", "", f"expected a JSON object, found {shown(value)}", remedy, "shape")
    return value


def _say_counts(imported: Imported) -> None:
    received = imported.received
    for entry in imported.manifest.configurations:
        completed, without_usage, failed = received[entry.id]
        if entry.rates:
            price = f"rates from {entry.rates.source}"
        else:
            price = f"no {'batch ' if entry.batch else ''}rates (--rate gives them)"
        without = f" ({without_usage:,} without usage)" if without_usage else ""
        counts = f"{completed:,} completed{without}, {counted(failed, 'failed request')}"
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
        say("", f"Left to fill in, for the files do not say. Edit the nulls in {path}, or run this again with:")
        say_table(lines)
    if any(key != "run_id" for key, _ in needed):
        say("Or say with --source TEXT where the files came from: then all but the run's ID may stay unknown.")


def _say_next(imported: Imported, job: Import, root: Path) -> None:
    words = [PROGRAM, "assert", "KIT", "--outputs", job.attempts, "--manifest", job.manifest, "--mode", imported.mode]
    if root != Path():
        words += ["--root", root]
    cases = list(dict.fromkeys(attempt.case_id for attempt in imported.attempts))
    say("", f"Next, score them against the kit that has the cases {listed(cases, 3)}:")
    say("  " + shlex.join(map(str, words)))
