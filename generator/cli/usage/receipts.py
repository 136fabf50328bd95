"""The arguments of the commands that score outputs and read receipts."""

import re
from argparse import ArgumentTypeError
from decimal import Decimal
from pathlib import Path

from generator.cli.usage.parser import KIT_HELP, RECEIPT_HELP, Commands, text
from generator.cli.usage.rates import add_rate_options
from generator.evidence.modes import DEMO, MODES, PAIRED, RECORDED


def add_commands(commands: Commands) -> None:
    parser = commands.add(
        "assert",
        "score a file of saved answers, and write a receipt",
        "assert tickets --outputs attempts.jsonl --manifest manifest.json --mode paired_run_verified",
    )
    parser.add_argument("kit", metavar="KIT", help=KIT_HELP)
    about = "the answers, one attempt per row: JSONL, a JSON array or a table"
    parser.add_argument("--outputs", required=True, metavar="FILE", help=about)
    origin = f"where the answers came from: {DEMO} (written by hand), {PAIRED} (two models) or {RECORDED} (any number)"
    parser.add_argument("--mode", required=True, choices=MODES, metavar="MODE", help=origin)
    about = "a JSON file that says how the run was made; a demonstration needs none"
    parser.add_argument("--manifest", metavar="FILE", help=about)
    parser.add_argument("--receipt", type=Path, metavar="FILE", help="where to write the receipt (default: in the kit)")
    about = "a name for a demonstration's receipt (default: demo)"
    parser.add_argument("--run-id", type=text, metavar="ID", help=about)

    parser = commands.add(
        "validate",
        "check that a provider's output answers each case once and correctly",
        "validate tickets batch-output.jsonl batch-errors.jsonl",
    )
    parser.add_argument("kit", metavar="KIT", help=KIT_HELP)
    about = "the provider's output files, which together hold one answer to each case"
    parser.add_argument("files", nargs="+", metavar="FILE", help=about)

    parser = commands.add(
        "readout", "check a run's receipt and print its results", "readout tickets/v1/run-1 --rate-a 2,10"
    )
    parser.add_argument("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    add_rate_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")

    parser = commands.add(
        "rescore", "score a run's answers again, under a corrected kit", "rescore tickets/v1/run-1 --to tickets/v2"
    )
    parser.add_argument("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    about = "the kit version to score under (default: a draft's own version, or the newest for a released run)"
    parser.add_argument("--to", metavar="KIT", help=about)
    about = "discard the verdicts that `grade` recorded, so that you can grade again"
    parser.add_argument("--drop-grades", action="store_true", help=about)
    about = "a name for the new receipt, if the run is already released"
    parser.add_argument("--run-id", type=text, metavar="ID", help=about)

    parser = commands.add(
        "review",
        "have a person grade answers in a spreadsheet",
        "review essays/v1/run-1 --sheet review.csv",
        'review essays/v1/run-1 --grades review.csv --by "Your Name"',
    )
    parser.add_argument("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    step = parser.add_mutually_exclusive_group(required=True)
    about = "write the answers that need a person's grade to this .csv or .xlsx file"
    step.add_argument("--sheet", type=_sheet, metavar="FILE", help=about)
    step.add_argument("--grades", type=Path, metavar="FILE", help="record the verdicts of a sheet that was filled in")
    about = "also put in the sheet the answers that a model or a program has graded"
    parser.add_argument("--judged", action="store_true", help=about)
    about = "who filled in the sheet; the name is published with every figure"
    parser.add_argument("--by", type=text, metavar="NAME", help=about)
    about = "a name for the new receipt, if the run is already released"
    parser.add_argument("--run-id", type=text, metavar="ID", help=about)

    parser = commands.add(
        "compare",
        "show what changed between two runs, or fail on a regression",
        "compare tickets/v1/run-1 tickets/v1/run-2 --max-drop 2 --max-regressed 0 --markdown",
    )
    parser.add_argument("before", metavar="RECEIPT", help="the earlier run's receipt, as KIT/v1/RUN or as a path")
    about = "the later run's receipt; leave it out to compare two models of one run, with --pair"
    parser.add_argument("after", nargs="?", metavar="RECEIPT", help=about)
    pair = "compare the earlier run's model A with the later run's model B"
    parser.add_argument("--pair", action="append", default=[], metavar="A=B", help=pair)
    about = "exit with 1 if a result falls by more than this many percentage points"
    parser.add_argument("--max-drop", type=_points, metavar="POINTS", help=about)
    parser.add_argument("--max-regressed", type=_count, metavar="N", help="exit with 1 if more than N cases get worse")
    floor = "exit with 1 if this figure of the later run is worse than VALUE, like task-acceptance=90%%"
    parser.add_argument(
        "--min", dest="floors", type=_floor, action="append", default=[], metavar="FIGURE=VALUE", help=floor
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--markdown", action="store_true", help="print Markdown, for a pull request")


def _sheet(argument: str) -> Path:
    if not argument.lower().endswith((".csv", ".xlsx")):
        raise ArgumentTypeError("expected a name that ends with .csv or .xlsx")
    return Path(argument)


def _points(argument: str) -> Decimal:
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]*)?|\.[0-9]+", argument):
        raise ArgumentTypeError("expected percentage points, 0 or more, like 2.5")
    return Decimal(argument)


def _floor(argument: str) -> tuple[str, Decimal]:
    if not (match := re.fullmatch(r"(.+)=(-?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+))(%?)", argument)):
        raise ArgumentTypeError("expected a figure and a value, like score-faithfulness=0.8 or task-acceptance=90%")
    return match[1], Decimal(match[2]) / (100 if match[3] else 1)


def _count(argument: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", argument):
        raise ArgumentTypeError("expected a whole number, 0 or more")
    return int(argument)
