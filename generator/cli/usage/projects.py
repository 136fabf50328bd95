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
    about = "the project's folder, new or existing; no file is overwritten"
    parser.add_argument("folder", type=Path, metavar="DIR", help=about)
    about = "make an existing project's workflow install this version of the generator, and update schemas/"
    parser.add_argument("--upgrade", action="store_true", help=about)

    _add_add_options(
        commands.add(
            "add",
            "score results from your tables or logs, and make a kit if needed",
            "add capitals logs/*.eval",
            "add capitals small.csv large.csv --input question --expected capital --reply output",
        )
    )

    _add_new_options(
        commands.add(
            "new",
            "make a kit from a file of questions and expected answers",
            'new tickets --cases tickets.csv --task "Say which team should answer the ticket."',
            "new tickets --cases tickets.jsonl --input subject body --expected team",
        )
    )

    parser = commands.add(
        "revise", "copy a kit to its next version, to correct it", 'revise tickets --reason "Case 7 had the wrong key."'
    )
    parser.add_argument("kit", metavar="KIT", help=KIT_HELP)
    about = "why there is a new version; readers see this"
    parser.add_argument("--reason", required=True, type=text, metavar="TEXT", help=about)

    parser = commands.add("serve", "preview the site and its drafts, rebuilding on each save", "serve --port 8001")
    about = "the port to listen on; 0 takes any free port (default: 8000)"
    parser.add_argument("--port", type=_port, default=8000, metavar="N", help=about)

    commands.add("schemas", "update schemas/, which text editors use to check your files", "schemas")

    parser = commands.add(
        "theme",
        "copy a built-in template, style sheet or wording file, to change it",
        "theme assets/site.css",
        "theme strings/en.yaml --to strings/de.yaml",
    )
    about = "the file to copy into templates/ (default: list the files)"
    parser.add_argument("file", nargs="?", metavar="FILE", help=about)
    parser.add_argument("--to", metavar="NAME", help="the name of the copy in templates/ (default: the same name)")


def _add_add_options(parser: Parser) -> None:
    parser.add_argument("kit", metavar="KIT", help="an existing kit, or a name for a new one")
    files = f"tables of results, or logs ({', '.join(FORMATS)}); a new kit takes its cases from the first file"
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=files)
    about = "a name for the run (default: made from the files' hashes)"
    parser.add_argument("--run-id", type=text, metavar="ID", help=about)
    parser.add_argument("--source", type=text, metavar="TEXT", help="where the files came from (default: their names)")
    model = "a model's name; give it once for each model in the files (default: from a column, or the file's name)"
    parser.add_argument("--model", type=text, action="append", default=[], metavar="NAME", help=model)
    parser.add_argument("--date", type=_moment, metavar="DATE", help="when the run was made, like 2027-01-31")
    differing = "what to do with a row whose question or expected answer differs from the kit's (default: refuse)"
    parser.add_argument("--differing", choices=("refuse", "skip"), default="refuse", help=differing)

    kit = parser.add_argument_group("a new kit")
    rules = kit.add_mutually_exclusive_group()
    about = "a kit.yaml with the scoring rules to use (default: rules inferred from your files)"
    rules.add_argument("--rules", type=Path, metavar="FILE", help=about)
    steps = ("tool_call", "reasoning", "fence", "prose")
    about = f"read each reply as JSON, and say what may surround the JSON: any of {', '.join(steps)}"
    rules.add_argument("--unwrap", nargs="+", action="extend", choices=steps, default=[], metavar="STEP", help=about)
    about = "whether order matters in an answer that is a list"
    kit.add_argument("--lists", choices=("ordered", "unordered"), help=about)
    about = "keep the inferred rules even if nearly every reply fails them"
    kit.add_argument("--trust-rules", action="store_true", help=about)
    kit.add_argument("--title", type=text, metavar="TEXT", help="what pages call the kit (default: its name)")
    about = "what results on this kit do not show; readers see this"
    kit.add_argument("--limits", type=text, metavar="TEXT", help=about)
    kit.add_argument("--task", type=text, metavar="TEXT", help="what the models were asked to do, for the kit's README")
    _add_value_options(kit)

    columns = parser.add_argument_group(
        "a table's columns",
        "K is a column, or a dotted path like output.0. A column is read if you name it here,\n"
        "if it has a usual name, or if the kit's last table had it. If you give both --input\n"
        "and --reply, only the columns that you name are read.",
    )
    _add_lists(
        columns,
        "K",
        {
            "--input": "the question, or whatever else the model saw",
            "--expected": "the expected answer",
            "--reply": "the model's raw reply; if you name several columns, each row uses the first that it has",
            "--models": "in place of --reply: a column of replies for each model, named after it",
        },
    )
    columns.add_argument("--id", metavar="K", help="each case's ID (default: rows with the same input are one case)")
    columns.add_argument("--class", dest="class_name", metavar="K", help="the kind of case, for grouping results")
    about = "the repetition's number, if a question was asked several times"
    columns.add_argument("--repetition", metavar="K", help=about)
    repeats = "if no column numbers the repetitions, count each further row for a question as one"
    columns.add_argument("--repeats", action="store_true", help=repeats)
    columns.add_argument("--context", metavar="K", help="the passages that were retrieved for the reply")
    transcript = (
        "the chat messages (system ones too) and tool calls; without --reply, the assistant's last text is the reply"
    )
    columns.add_argument("--transcript", metavar="K", help=transcript)
    columns.add_argument("--latency", metavar="K", help="how long the reply took")
    about = "the unit of --latency (default: from the column's name, like latency_ms)"
    columns.add_argument("--latency-unit", choices=("ms", "s"), help=about)
    columns.add_argument("--cost", metavar="K", help="what the reply cost, in US dollars")
    about = "the currency of --cost; needed unless the column's name gives it, like cost_usd"
    columns.add_argument("--currency", choices=("USD",), help=about)
    columns.add_argument("--rows", metavar="K", help="the list that holds the rows, if a JSON file has several lists")
    columns.add_argument("--model-from", metavar="K", help="the column that names each row's model")

    verdicts = parser.add_argument_group("verdicts and scores that your files already hold")
    _add_lists(
        verdicts,
        "K",
        {
            "--verdict": "columns of verdicts or scores; in a log, the scorer or filter to take",
            "--verdicts": "with --models: a column of verdicts for each model, in the same order",
            "--reason": "the grader's reason for each column of verdicts, in the same order",
        },
    )
    for option, dest, kind, value, meaning in (
        ("--range", "ranges", _range, "K=LOW:HIGH", "the lowest and highest possible score (default: 0:1)"),
        ("--pass", "pass_marks", _pass_mark, "K=MARK", "the worst score that passes (default: no score fails)"),
        ("--better", "better", _direction, "K=lower|higher", "whether lower or higher scores are better"),
    ):
        verdicts.add_argument(
            option, dest=dest, type=kind, nargs="+", action="extend", default=[], metavar=value, help=meaning
        )
    about = "who gave the verdicts, if they are kept as grades"
    verdicts.add_argument("--graded-by", type=text, metavar="NAME", help=about)
    about = "what kind of grader --graded-by names"
    verdicts.add_argument("--grader-kind", choices=("model", "person", "program"), help=about)


def _add_new_options(parser: Parser) -> None:
    parser.add_argument("kit", metavar="KIT", help="the new kit's name, which becomes part of its URL")
    about = "your cases, as CSV, XLSX, JSONL or JSON (default: sample cases for you to replace)"
    parser.add_argument("--cases", metavar="FILE", help=about)
    about = "the instruction to the model, used in the prompt and the README"
    parser.add_argument("--task", type=text, metavar="TEXT", help=about)
    parser.add_argument("--title", type=text, metavar="TEXT", help="what pages call the kit (default: its name)")
    about = "the question that a judge is asked about each reply; the cases then need no expected answers"
    parser.add_argument("--rubric", type=text, metavar="TEXT", help=about)
    forms = ("json", "text", "tool_calls")
    about = "the form in which models must reply (default: json)"
    parser.add_argument("--output", choices=forms, default="json", help=about)

    columns = parser.add_argument_group(
        "columns",
        "Usual names, like id, class, question, input.X, answer and expected_X, need no option.\n"
        "If you give an option, only the columns that it names are used for that purpose.",
    )
    lists = {"--input": "what the model sees", "--expected": "the expected answer", "--ignore": "columns to leave out"}
    _add_lists(columns, "COLUMN", lists)
    columns.add_argument("--id", metavar="COLUMN", help="each case's ID (default: case-1, case-2, ...)")
    columns.add_argument("--class", dest="class_name", metavar="COLUMN", help="the kind of case, for grouping results")
    columns.add_argument("--rationale", metavar="COLUMN", help="why the expected answer is right")
    _add_value_options(parser.add_argument_group("values"))


def _add_value_options(group: argparse._ArgumentGroup) -> None:
    lists = {
        "--labels": "fields whose answer is one of a fixed set of labels",
        "--text": "fields to keep as text, and never read as numbers, true or false, or labels",
    }
    _add_lists(group, "FIELD", lists)
    about = "whether a spreadsheet writes 1.5 (point) or 1,5 (comma)"
    group.add_argument("--decimal", choices=("point", "comma"), help=about)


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
