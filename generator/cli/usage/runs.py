"""The arguments of the commands that get models' replies, from other tools' files or from a gateway."""

import math
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from generator.cli.usage.parser import KIT_HELP, RECEIPT_HELP, Commands, Parser, text
from generator.cli.usage.rates import add_rate_options, rates
from generator.evidence import limits
from generator.ingest.harnesses.registry import FORMATS

MOST_AT_ONCE = 64
MOST_RETRIES = 10
LONGEST_DEADLINE_S = 86_400
# The runner sets the model and the messages. It reads one whole answer, so it cannot use a stream or further choices.
RESERVED_PARAMETERS = ("model", "messages", "stream", "n")
# For each key that a manifest requires: its option, the option's value, and what it means.
RUN_OPTIONS = {
    "run_id": ("--run-id", "ID", "a name for the run and its receipt"),
    "started_at": ("--started-at", "TIME", "when the run began, like 2027-01-31T09:00:00Z"),
    "prompt_version": ("--prompt-version", "TEXT", "the prompt's version or hash"),
    "ordering": ("--ordering", "TEXT", "in what order the requests were sent"),
    "retry_policy": ("--retry-policy", "TEXT", "which requests were sent again, like none"),
}
CONFIGURATION_OPTIONS = {
    "model_id": ("--model", "MODEL", "the model that was asked for"),
    "route": ("--route", "TEXT", "who served the model, like openai or openrouter"),
    "sdk_version": ("--sdk-version", "TEXT", "the client that sent the requests, and its version"),
    "parameters": ("--parameters", "JSON", "the request's settings; '{}' for the provider's defaults"),
}


class Change(NamedTuple):
    configuration: str  # empty for all of them
    key: str
    value: str | None  # as typed; None leaves the parameter out


def add_commands(commands: Commands) -> None:
    _add_import(commands)
    parser = commands.add(
        "run",
        "send a kit's cases to models, and score their answers",
        "run tickets --mode instructional",
        "run tickets --mode paired --config-a anthropic/claude-sonnet-5 --config-b openai/gpt-5.6-terra --dry-run",
        "run tickets --config my-model --base-url http://127.0.0.1:8080/v1 --param max_tokens=1000",
    )
    add = parser.add_argument
    add("kit", metavar="KIT", help=KIT_HELP)
    add(
        "--mode",
        choices=("instructional", "paired", "recorded"),
        metavar="MODE",
        help="instructional (a demonstration that asks no model), paired (two models) or recorded (any number); "
        "by default, the number of models decides",
    )
    add("--config-a", type=text, metavar="MODEL", help="the first model of a paired run; its ID is a")
    add("--config-b", type=text, metavar="MODEL", help="the second model of a paired run; its ID is b")
    about = "a model to ask; give it once for each model, with an ID to try one model with different settings"
    add("--config", type=_model, action="append", default=[], metavar="[ID=]MODEL", help=about)
    about = "how many times to ask each case (default: 3)"
    add("--repetitions", type=_count(limits.ATTEMPTS), default=3, metavar="N", help=about)
    about = "which prompt in the kit's prompts/ to use (default: `default`, `short` or the only one)"
    add("--prompt-profile", metavar="NAME", help=about)
    _add_request_options(parser)
    add_rate_options(parser)
    add("--note", type=text, metavar="TEXT", help="a note to publish with the run, such as the hardware")
    about = "a note to publish with one model, such as its quantisation"
    add("--config-note", type=_named, action="append", default=[], metavar="ID=TEXT", help=about)
    add("--run-id", type=text, metavar="ID", help="a name for the run (default: the date and the prompt's name)")
    about = "where to save the raw answers, with the manifest beside them (default: runs/ID/attempts.jsonl)"
    add("--attempts", type=Path, metavar="FILE", help=about)
    add("--receipt", type=Path, metavar="FILE", help="where to write the receipt (default: in the kit)")
    about = "continue an unfinished run, sending only the requests that have no answer"
    add("--resume", action="store_true", help=about)
    add("--keep-going", action="store_true", help="write a receipt even if requests fail or replies are cut off")
    add("--dry-run", action="store_true", help="show what would be sent, and how many requests; send and write nothing")

    parser = commands.add(
        "grade",
        "have a model or a Python function grade the undecided answers",
        "grade summaries/v1/run-1 --judge anthropic/claude-sonnet-5 --dry-run",
        "grade math/v1/run-1 --function same_value.py:same_value",
    )
    add = parser.add_argument
    add("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    grader = parser.add_mutually_exclusive_group(required=True)
    about = "the model that grades; it must first grade the kit's controls (replies with known verdicts) correctly"
    grader.add_argument("--judge", type=text, metavar="MODEL", help=about)
    about = "the Python function that grades, called as NAME(answered, expected, case)"
    grader.add_argument("--function", type=_function, metavar="FILE:NAME", help=about)
    add("--field", type=text, metavar="FIELD", help="grade only this field")
    add("--run-id", type=text, metavar="ID", help="a name for the new receipt, if the run is already released")
    _add_request_options(parser)
    about = "the judge's prices: in,out[,cache_read,cache_write] in USD per million tokens"
    add("--rate", type=rates, metavar="RATES", help=about)
    add("--keep-going", action="store_true", help="do not stop when many requests fail")
    add("--dry-run", action="store_true", help="show one request, and how many would be sent; send and write nothing")


def _add_request_options(parser: Parser) -> None:
    parser.epilog = (
        "environment:\n"
        "  OPENROUTER_BASE_URL  the gateway, if there is no --base-url (default: OpenRouter)\n"
        "  OPENROUTER_API_KEY   that gateway's key; a server on this machine needs none\n\n"
        f"{parser.epilog}"
    )
    add = parser.add_argument
    add("--base-url", type=text, metavar="URL", help="the address of an OpenAI-compatible API; it usually ends in /v1")
    add("--api-key-env", type=text, metavar="NAME", help="the environment variable that holds the API key")
    add_header = partial(add, type=_header, action="append", default=[])
    add_header("--header", metavar="NAME:VALUE", help="an extra HTTP header to send; it is not recorded")
    about = "an extra HTTP header whose secret value is in an environment variable"
    add_header("--header-env", metavar="NAME:VARIABLE", help=about)
    add_change = partial(add, dest="changes", action="append", default=[])
    about = "set a request parameter to a JSON value or a text; with ID:, for that model only"
    add_change("--param", type=_set, metavar="[ID:]KEY=VALUE", help=about)
    about = "leave out a request parameter, like temperature; with ID:, for that model only"
    add_change("--omit", type=_omitted, metavar="[ID:]KEY", help=about)
    about = "how many requests to send at once (default: 1)"
    add("--concurrency", type=_count(MOST_AT_ONCE), default=1, metavar="N", help=about)
    about = "how long to wait for a whole reply (default: 120)"
    add("--deadline", type=_seconds, default=120, metavar="SECONDS", help=about)
    about = "how many times to retry a failed request (default: 2)"
    add("--retries", type=_count(MOST_RETRIES, 0), default=2, metavar="N", help=about)


def _function(argument: str) -> tuple[Path, str]:
    file, _, name = argument.rpartition(":")
    if not file or not name.isidentifier():
        raise ArgumentTypeError("expected a Python file, a colon and a function's name, like grader.py:is_right")
    return Path(file), name


def _header(argument: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"([A-Za-z0-9_-]+) *[:=] *(\S.*)", argument.strip(), re.DOTALL)):
        raise ArgumentTypeError("expected a header's name, a colon and the rest, in quotes, like 'X-Team: search'")
    return found[1], found[2]


def _model(argument: str) -> tuple[str, str]:
    return _named(argument) if "=" in argument else (text(argument), argument)


def _named(argument: str) -> tuple[str, str]:
    name, _, value = argument.partition("=")
    if not name.strip() or not value.strip():
        raise ArgumentTypeError("expected a model's ID, then =, then the value")
    return name, value


def _set(argument: str) -> Change:
    target, equals, value = argument.partition("=")
    if not equals:
        raise ArgumentTypeError("expected KEY=VALUE or ID:KEY=VALUE, like a:max_tokens=1000")
    return _omitted(target)._replace(value=value)


def _omitted(argument: str) -> Change:
    configuration, _, key = argument.rpartition(":")
    if key in RESERVED_PARAMETERS:
        raise ArgumentTypeError(f"{key} cannot be changed")
    return Change(configuration, text(key), None)


def _count(most: int, least: int = 1) -> Callable[[str], int]:
    def count(argument: str) -> int:
        if not argument.isdecimal() or not least <= int(argument) <= most:
            raise ArgumentTypeError(f"expected a whole number from {least} to {most:,}")
        return int(argument)

    return count


def _seconds(argument: str) -> float:
    try:
        seconds = float(argument)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= LONGEST_DEADLINE_S:
        raise ArgumentTypeError(f"expected seconds, above 0 and at most {LONGEST_DEADLINE_S:,}")
    return int(seconds) if seconds.is_integer() else seconds


def _add_import(commands: Commands) -> None:
    parser = commands.add(
        "import",
        "convert another tool's files into the files that assert reads",
        "import promptfoo results.json --attempts attempts.jsonl",
        "import provider output.jsonl errors.jsonl --attempts attempts.jsonl --configuration small",
    )
    parser.add_argument("format", choices=FORMATS, metavar="FORMAT", help=f"the files' format: {', '.join(FORMATS)}")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="the files of one run")
    about = "where to write the answers, one attempt per row"
    parser.add_argument("--attempts", required=True, type=Path, metavar="FILE", help=about)
    about = "where to write the record of how the run was made (default: NAME.manifest.json beside the answers)"
    parser.add_argument("--manifest", type=Path, metavar="FILE", help=about)
    about = "an ID for the model with its settings; give it once for all the files, or once for each file"
    parser.add_argument("--configuration", type=text, action="append", default=[], metavar="ID", help=about)
    parser.add_argument("--id-from", type=text, metavar="KEY", help="the key, variable or field that holds the case ID")
    about = "whether several answers to one case are repetitions or retries"
    parser.add_argument("--duplicates", choices=("repetitions", "retries"), help=about)
    about = "which scorer or filter gives the log's own verdict, if the log has several"
    parser.add_argument("--verdict", type=text, metavar="NAME", help=about)
    group = parser.add_argument_group(
        "the manifest", "Each option replaces what the files say, or supplies what they leave out."
    )
    about = "where the files came from; if you give this, the other details may stay unknown"
    group.add_argument("--source", type=text, metavar="TEXT", help=about)
    for key, (option, value, meaning) in RUN_OPTIONS.items():
        group.add_argument(option, dest=key, type=text, metavar=value, help=meaning)
    for key, (option, value, meaning) in CONFIGURATION_OPTIONS.items():
        group.add_argument(
            option, dest=key, type=text, action="append", default=[], metavar=f"[ID=]{value}", help=meaning
        )
    add_rate_options(parser)
