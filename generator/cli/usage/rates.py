"""The command-line options that give models' prices per token. Several commands share them."""

import argparse
import re
from typing import TYPE_CHECKING

from generator.cli.usage.parser import Parser

if TYPE_CHECKING:
    from generator.evidence.records.manifests import Rates


def rates(argument: str) -> "Rates":
    """Read prices written as `in,out[,cache_read[,cache_write]]`, in USD per million tokens."""
    amounts = [amount.strip() for amount in argument.split(",")]
    if not 2 <= len(amounts) <= 4 or not all(re.fullmatch(r"[0-9]{1,15}|[0-9]{0,15}\.[0-9]{1,30}", a) for a in amounts):
        raise argparse.ArgumentTypeError("expected in,out,cache_read,cache_write in USD per million, like 2,10,0.2,2.5")
    from generator.evidence.records.manifests import Rates  # too heavy for `--help`

    given = dict(zip(("input", "output", "cache_read", "cache_write"), amounts, strict=False))
    return Rates(**given, source="the command line")


def named_rates(argument: str) -> "tuple[str, Rates]":
    name, _, amounts = argument.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError("expected ID=RATES, like a=2,10,0.2,2.5")
    return name, rates(amounts)


def add_rate_options(parser: Parser) -> None:
    unit = "in,out,cache_read,cache_write in USD per million tokens"
    parser.add_argument("--rate-a", type=rates, metavar="RATES", help=f"the first model's prices: {unit}")
    parser.add_argument("--rate-b", type=rates, metavar="RATES", help=f"the second model's prices: {unit}")
    about = f"any model's prices: {unit}"
    parser.add_argument("--rate", type=named_rates, action="append", default=[], metavar="ID=RATES", help=about)


def chosen_rates(args: argparse.Namespace, ids: list[str]) -> "dict[str, Rates]":
    """Return a dict from model ID to the token prices given with --rate, --rate-a or --rate-b."""
    chosen: dict[str, Rates] = dict(args.rate)
    for position, (letter, given) in enumerate((("a", args.rate_a), ("b", args.rate_b))):
        if given:
            lettered = set(ids) <= {"a", "b"} or position >= len(ids)
            chosen[letter if lettered else ids[position]] = given
    for name in chosen:
        if name not in ids:
            args.wrong_usage(f"rates were given for {name}, but the models are {', '.join(ids)}")
    return chosen
