"""The arguments of the commands that start a project, a kit or a version, and preview them."""

import argparse
import re
from datetime import datetime
from pathlib import Path

from generator.cli.usage.parser import KIT_HELP, Commands, Parser, text
from generator.ingest.harnesses.registry import FORMATS

_NUMBER = r"(-?(?:[0-9]{1,15}(?:\.[0-9]{1,15})?|\.[0-9]{1,15}))"


def add_commands(commands: Commands) -> None:
    parser = commands.add("init", "start a project, with a sample kit and a release workflow", "init my-evidence")
    parser.add_argument("folder", type=Path, metavar="DIR", help="new or existing; no file is overwritten")
    parser.add_argument(
        "--upgrade", action="store_true", help="make the project's workflow install this generator, and renew schemas/"
    )

    _add_add_options(
        commands.add(
            "add",
            "turn your results, or a harness's logs, into a draft receipt, and make the kit if there is none",
            "add capitals logs/*.eval",
            "add capitals small.csv large.csv --input question --expected capital --reply output",
        )
    )

    _add_new_options(
        commands.add(
            "new",
            "start a kit, inferring its schema, rules, controls and prompt from your cases",
            'new tickets --cases tickets.csv --task "Say which team should answer the ticket."',
            "new tickets --cases tickets.jsonl --input subject body --expected team",
        )
    )

    parser = commands.add(
        "revise", "copy a kit to its next version, to correct it", 'revise tickets --reason "Case 7 had the wrong key."'
    )
    parser.add_argument("kit", metavar="KIT", help=KIT_HELP)
    parser.add_argument("--reason", required=True, type=text, metavar="TEXT", help="why, for readers")

    parser = commands.add("serve", "preview the site and its drafts, rebuilding on each save", "serve --port 8001")
    parser.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000; 0 takes any free port")

    commands.add("schemas", "rewrite schemas/, with which editors check the files that you write", "schemas")

    parser = commands.add(
        "theme",
        "copy a built-in template, style sheet or catalogue into templates/, to change it",
        "theme assets/site.css",
        "theme strings/en.yaml --to strings/de.yaml",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="its name (default: list the names)")
    parser.add_argument("--to", metavar="NAME", help="the copy's name below templates/ (default: the same)")


def _add_add_options(parser: Parser) -> None:
    parser.add_argument("kit", metavar="KIT", help="a kit of the project, or the name for a new one")
    files = f"tables, or logs ({', '.join(FORMATS)}); a new kit has the cases of the first"
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=files)
    parser.add_argument("--run-id", type=text, metavar="ID", help="default: made from the files' digests")
    parser.add_argument("--source", type=text, metavar="TEXT", help="where the files came from (default: their names)")
    model = "the model's name, once for each model in the files (default: its column's, or the file's)"
    parser.add_argument("--model", type=text, action="append", default=[], metavar="NAME", help=model)
    parser.add_argument("--date", type=_moment, metavar="DATE", help="when the run was made, like 2027-01-31")
    differing = "what to do with a row whose question or key is not the kit's (default: refuse)"
    parser.add_argument("--differing", choices=("refuse", "skip"), default="refuse", help=differing)

    kit = parser.add_argument_group("a new kit")
    rules = kit.add_mutually_exclusive_group()
    rules.add_argument("--rules", type=Path, metavar="FILE", help="its kit.yaml (default: rules that match the source)")
    steps, about = ("tool_call", "reasoning", "fence", "prose"), "read the replies as JSON, after only these steps"
    rules.add_argument("--unwrap", nargs="+", choices=steps, default=[], metavar="STEP", help=about)
    kit.add_argument("--lists", choices=("ordered", "unordered"), help="whether the positions in a list count")
    kit.add_argument("--trust-rules", action="store_true", help="keep inferred rules that fail nearly every reply")
    kit.add_argument("--title", type=text, metavar="TEXT", help="what pages call it (default: its name)")
    kit.add_argument("--limits", type=text, metavar="TEXT", help="what a result on it does not show")
    kit.add_argument("--task", type=text, metavar="TEXT", help="what the models were asked to do, for its README")
    _add_value_options(kit)

    columns = parser.add_argument_group(
        "a table's columns",
        "K is a column, or a dotted path like output.0. Only columns that are named here, that\n"
        "have a usual name or that the kit's last table had are read. With --input and --reply, only those named.",
    )
    _add_lists(
        columns,
        "K",
        {
            "--input": "what the model saw",
            "--expected": "the answer key",
            "--reply": "the model's raw reply; of several, the first that a row has",
            "--models": "in place of --reply: a column of replies for each model, named after it",
        },
    )
    columns.add_argument("--id", metavar="K", help="each case's ID (default: rows are joined by their input)")
    columns.add_argument("--class", dest="class_name", metavar="K", help="the kind of case, for grouping results")
    columns.add_argument("--repetition", metavar="K", help="what tells the repeats of a question apart")
    repeats = "with no such column: count each further row for a question as a repetition"
    columns.add_argument("--repeats", action="store_true", help=repeats)
    columns.add_argument("--context", metavar="K", help="the passages that were retrieved for the reply")
    transcript = "the chat messages and tool calls, system messages too; with no --reply, the last assistant text is it"
    columns.add_argument("--transcript", metavar="K", help=transcript)
    columns.add_argument("--latency", metavar="K", help="how long the reply took")
    columns.add_argument("--latency-unit", choices=("ms", "s"), help="default: as the name says, like latency_ms")
    columns.add_argument("--cost", metavar="K", help="what the reply cost, in US dollars")
    columns.add_argument("--currency", choices=("USD",), help="needed unless the name says so, like cost_usd")
    columns.add_argument("--rows", metavar="K", help="of several lists in a JSON document, the one with the rows")
    columns.add_argument("--model-from", metavar="K", help="the column of models' names")

    verdicts = parser.add_argument_group("the source's own verdicts")
    _add_lists(
        verdicts,
        "K",
        {
            "--verdict": "columns of verdicts or scores; in a log, the scorer or filter to take",
            "--verdicts": "with --models: a column for each model, in the same order",
            "--reason": "the grader's reason for each column of verdicts, in the same order",
        },
    )
    for option, dest, kind, value, meaning in (
        ("--range", "ranges", _range, "K=LOW:HIGH", "the lowest and highest possible score (default: 0:1)"),
        ("--pass", "pass_marks", _pass_mark, "K=MARK", "the worst score that passes (default: a score fails nothing)"),
        ("--better", "better", _direction, "K=lower|higher", "which scores are the good ones"),
    ):
        verdicts.add_argument(
            option, dest=dest, type=kind, nargs="+", action="extend", default=[], metavar=value, help=meaning
        )
    verdicts.add_argument("--graded-by", type=text, metavar="NAME", help="who gave them, if they are kept as grades")
    verdicts.add_argument("--grader-kind", choices=("model", "person", "program"), help="what NAME is, if known")


def _add_new_options(parser: Parser) -> None:
    parser.add_argument("kit", metavar="KIT", help="its name, which becomes part of its URL")
    parser.add_argument("--cases", metavar="FILE", help="CSV, XLSX, JSONL or JSON (default: sample cases to replace)")
    parser.add_argument("--task", type=text, metavar="TEXT", help="the instruction, for the prompt and the README")
    parser.add_argument("--title", type=text, metavar="TEXT", help="what pages call the kit (default: its name)")
    parser.add_argument("--rubric", type=text, metavar="TEXT", help="what a judge is asked of each reply; needs no key")
    forms = ("json", "text", "tool_calls")
    parser.add_argument("--output", choices=forms, default="json", help="the reply's form (default: json)")

    columns = parser.add_argument_group(
        "columns",
        "Usual names, like id, class, question, input.X, answer and expected_X, need no option.\n"
        "An option replaces the usual names of its role.",
    )
    lists = {"--input": "what the model sees", "--expected": "the answer key", "--ignore": "what stays out of the kit"}
    _add_lists(columns, "COLUMN", lists)
    columns.add_argument("--id", metavar="COLUMN", help="each case's ID (default: case-1, case-2, ...)")
    columns.add_argument("--class", dest="class_name", metavar="COLUMN", help="the kind of case, for grouping results")
    columns.add_argument("--rationale", metavar="COLUMN", help="why the expected answer is right")
    _add_value_options(parser.add_argument_group("values"))


def _add_value_options(group: argparse._ArgumentGroup) -> None:
    lists = {
        "--labels": "answers from a closed set, which the schema lists",
        "--text": "answers to keep as written: never numbers, true or false, or labels",
    }
    _add_lists(group, "FIELD", lists)
    group.add_argument("--decimal", choices=("point", "comma"), help="the decimal mark of a sheet's numbers")


def _add_lists(group: argparse._ArgumentGroup, metavar: str, meanings: dict[str, str]) -> None:
    for option, meaning in meanings.items():
        group.add_argument(option, nargs="+", action="extend", default=[], metavar=metavar, help=meaning)


def _range(argument: str) -> tuple[str, tuple[float, float]]:
    column, low, high = _parts(f"{_NUMBER}:{_NUMBER}", argument, "quality=1:5")
    if float(low) >= float(high):
        raise argparse.ArgumentTypeError("the lowest score comes first; --better says which end is good")
    return column, (_number(low), _number(high))


def _pass_mark(argument: str) -> tuple[str, float]:
    column, mark = _parts(_NUMBER, argument, "faithfulness=0.7")
    return column, _number(mark)


def _direction(argument: str) -> tuple[str, ...]:
    return _parts("(lower|higher)", argument, "toxicity=lower")


def _parts(value: str, argument: str, example: str) -> tuple[str, ...]:
    if match := re.fullmatch(f"(.+)={value}", argument):
        return match.groups()
    raise argparse.ArgumentTypeError(f"expected a column and its value, like {example}")


def _number(numeral: str) -> float:
    return float(numeral) if "." in numeral else int(numeral)


def _moment(argument: str) -> str:
    """Read a date or a time as an ISO timestamp. A date stands for the start of that day in UTC."""
    try:
        moment = datetime.fromisoformat(argument if ":" in argument else f"{argument}T00:00Z")
        if moment.tzinfo:
            return moment.isoformat()
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("expected a date like 2027-01-31, or a time like 2027-01-31T09:00:00Z")


def _port(argument: str) -> int:
    if not argument.isdecimal() or int(argument) > 65535:
        raise argparse.ArgumentTypeError("expected a number from 0 to 65535")
    return int(argument)
