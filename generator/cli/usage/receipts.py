"""The arguments of the commands that score outputs and read receipts."""

import re
from argparse import ArgumentTypeError
from decimal import Decimal
from pathlib import Path

from generator.cli.usage.parser import KIT_HELP, RECEIPT_HELP, Commands, text
from generator.cli.usage.rates import add_rate_options
from generator.evidence.modes import MODES


def add_commands(commands: Commands) -> None:
    parser = commands.add(
        "assert",
        "score saved attempts and write a receipt",
        "assert tickets --outputs attempts.jsonl --manifest manifest.json --mode paired_run_verified",
    )
    parser.add_argument("kit", metavar="KIT", help=KIT_HELP)
    parser.add_argument("--outputs", required=True, metavar="FILE", help="the attempts: JSONL, a JSON array or a table")
    parser.add_argument("--mode", required=True, choices=MODES, metavar="MODE", help=", ".join(MODES))
    parser.add_argument("--manifest", metavar="FILE", help="the run's provenance; a demo needs none")
    parser.add_argument("--receipt", type=Path, metavar="FILE", help="where to write (default: into the kit)")
    parser.add_argument("--run-id", type=text, metavar="ID", help="names a demo's receipt (default: demo)")

    parser = commands.add(
        "validate",
        "pass a provider's output file only if each case is there once and accepted",
        "validate tickets batch-output.jsonl batch-errors.jsonl",
    )
    parser.add_argument("kit", metavar="KIT", help=KIT_HELP)
    parser.add_argument("files", nargs="+", metavar="FILE", help="files that together answer the kit once")

    parser = commands.add("readout", "verify a receipt and print its figures", "readout tickets/v1/run-1 --rate-a 2,10")
    parser.add_argument("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    add_rate_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")

    parser = commands.add(
        "rescore", "score a receipt's outputs under a corrected key", "rescore tickets/v1/run-1 --to tickets/v2"
    )
    parser.add_argument("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    parser.add_argument("--to", metavar="KIT", help="default: a draft's own kit version, or else the kit's newest")
    parser.add_argument("--drop-grades", action="store_true", help="drop the verdicts from `grade`, to grade afresh")
    parser.add_argument("--run-id", type=text, metavar="ID", help="names the new receipt of a released run")

    parser = commands.add(
        "review",
        "send outputs to a person in a spreadsheet, and record the verdicts",
        "review essays/v1/run-1 --sheet review.csv",
        'review essays/v1/run-1 --grades review.csv --by "Your Name"',
    )
    parser.add_argument("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    step = parser.add_mutually_exclusive_group(required=True)
    step.add_argument("--sheet", type=_sheet, metavar="FILE", help="write what waits for a person, as .csv or .xlsx")
    step.add_argument("--grades", type=Path, metavar="FILE", help="record the verdicts of a sheet that was filled in")
    parser.add_argument("--judged", action="store_true", help="put in the sheet what a model or a program has graded")
    parser.add_argument("--by", type=text, metavar="NAME", help="who gave them; it is published with every figure")
    parser.add_argument("--run-id", type=text, metavar="ID", help="names the new receipt of a released run")

    parser = commands.add(
        "compare",
        "show what moved between two runs, or fail on a regression",
        "compare tickets/v1/run-1 tickets/v1/run-2 --max-drop 2 --max-regressed 0 --markdown",
    )
    parser.add_argument("before", metavar="RECEIPT", help=f"the earlier run: {RECEIPT_HELP}")
    parser.add_argument("after", nargs="?", metavar="RECEIPT", help="the later run (default, with --pair: the same)")
    pair = "compare the earlier run's model A with the later run's B"
    parser.add_argument("--pair", action="append", default=[], metavar="A=B", help=pair)
    parser.add_argument("--max-drop", type=_points, metavar="POINTS", help="exit 1 if a result falls by more points")
    parser.add_argument("--max-regressed", type=_count, metavar="N", help="exit 1 if more cases regress")
    floor = "exit 1 if a figure of the later run is worse than this: below it or, where lower is better, above it"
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
