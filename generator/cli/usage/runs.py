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
    "run_id": ("--run-id", "ID", "a name for the run, and so for its receipt"),
    "started_at": ("--started-at", "TIME", "when the run began, like 2027-01-31T09:00:00Z"),
    "prompt_version": ("--prompt-version", "TEXT", "the prompt's version or hash"),
    "ordering": ("--ordering", "TEXT", "in what order the requests were sent"),
    "retry_policy": ("--retry-policy", "TEXT", "which requests were sent again, like none"),
}
CONFIGURATION_OPTIONS = {
    "model_id": ("--model", "MODEL", "the model that was asked for"),
    "route": ("--route", "TEXT", "who served it, like openai or openrouter"),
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
        "send a kit's cases to models, and write the attempts and a receipt",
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
        help="instructional (no network), paired (two configurations) or recorded (any number); "
        "default: by the number of configurations",
    )
    add("--config-a", type=text, metavar="MODEL", help="the model of configuration a")
    add("--config-b", type=text, metavar="MODEL", help="the model of configuration b")
    add("--config", type=_model, action="append", default=[], metavar="[ID=]MODEL", help="a model to ask; repeatable")
    add("--repetitions", type=_count(limits.ATTEMPTS), default=3, metavar="N", help="of each case (default: 3)")
    add("--prompt-profile", metavar="NAME", help="in the kit's prompts/ (default: `default`, `short` or the only one)")
    _add_request_options(parser)
    add_rate_options(parser)
    add("--note", type=text, metavar="TEXT", help="published with the run, like the hardware")
    add(
        "--config-note",
        type=_named,
        action="append",
        default=[],
        metavar="ID=TEXT",
        help="published with a configuration, like its quantisation",
    )
    add("--run-id", type=text, metavar="ID", help="names the run (default: the date and the profile)")
    add("--attempts", type=Path, metavar="FILE", help="default: runs/ID/attempts.jsonl; the manifest goes beside it")
    add("--receipt", type=Path, metavar="FILE", help="where to write (default: into the kit)")
    add("--resume", action="store_true", help="send the requests that an unfinished run has no answer to")
    add("--keep-going", action="store_true", help="write a receipt even if requests fail or replies are cut off")
    add("--dry-run", action="store_true", help="show the requests and their number; send and write nothing")

    parser = commands.add(
        "grade",
        "have a judge or a function settle the answers that wait for a grade",
        "grade summaries/v1/run-1 --judge anthropic/claude-sonnet-5 --dry-run",
        "grade math/v1/run-1 --function same_value.py:same_value",
    )
    add = parser.add_argument
    add("receipt", metavar="RECEIPT", help=RECEIPT_HELP)
    grader = parser.add_mutually_exclusive_group(required=True)
    grader.add_argument("--judge", type=text, metavar="MODEL", help="a model; it must get the kit's controls right")
    grader.add_argument("--function", type=_function, metavar="FILE:NAME", help="NAME(answered, expected, case)")
    add("--field", type=text, metavar="FIELD", help="grade only this field")
    add("--run-id", type=text, metavar="ID", help="names the new receipt of a released run")
    _add_request_options(parser)
    add("--rate", type=rates, metavar="RATES", help="the judge's: in,out[,cache_read,cache_write] in USD per million")
    add("--keep-going", action="store_true", help="do not stop when many requests fail")
    add("--dry-run", action="store_true", help="show a request and their number; send and write nothing")


def _add_request_options(parser: Parser) -> None:
    parser.epilog = (
        "environment:\n"
        "  OPENROUTER_BASE_URL  the gateway, if there is no --base-url (default: OpenRouter)\n"
        "  OPENROUTER_API_KEY   that gateway's key; a server on loopback needs none\n\n"
        f"{parser.epilog}"
    )
    add = parser.add_argument
    add("--base-url", type=text, metavar="URL", help="any OpenAI-compatible gateway; it usually ends in /v1")
    add("--api-key-env", type=text, metavar="NAME", help="the environment variable that holds its key")
    add_header = partial(add, type=_header, action="append", default=[])
    add_header("--header", metavar="NAME:VALUE", help="send this header too; it is recorded nowhere")
    add_header("--header-env", metavar="NAME:VARIABLE", help="send a header whose secret value is in the environment")
    add_change = partial(add, dest="changes", action="append", default=[])
    add_change("--param", type=_set, metavar="[ID:]KEY=VALUE", help="set a request parameter, to JSON or text")
    add_change("--omit", type=_omitted, metavar="[ID:]KEY", help="leave a parameter out, like temperature")
    add("--concurrency", type=_count(MOST_AT_ONCE), default=1, metavar="N", help="requests at once (default: 1)")
    add("--deadline", type=_seconds, default=120, metavar="SECONDS", help="for a whole request (default: 120)")
    add("--retries", type=_count(MOST_RETRIES, 0), default=2, metavar="N", help="of a request that fails (default: 2)")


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
        raise ArgumentTypeError("expected a configuration's ID, then =, then the value")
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
        "turn a provider's or a harness's files into attempts and a manifest",
        "import promptfoo results.json --attempts attempts.jsonl",
        "import provider output.jsonl errors.jsonl --attempts attempts.jsonl --configuration small",
    )
    parser.add_argument("format", choices=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="the files of one run")
    parser.add_argument("--attempts", required=True, type=Path, metavar="FILE", help="where to write the rows")
    parser.add_argument(
        "--manifest", type=Path, metavar="FILE", help="where to write it (default: NAME.manifest.json beside the rows)"
    )
    parser.add_argument(
        "--configuration",
        type=text,
        action="append",
        default=[],
        metavar="ID",
        help="names the configuration: once for all the files, or once for each",
    )
    parser.add_argument("--id-from", type=text, metavar="KEY", help="the key, variable or field that holds the case ID")
    parser.add_argument(
        "--duplicates", choices=("repetitions", "retries"), help="what it means that a case is answered again"
    )
    parser.add_argument(
        "--verdict", type=text, metavar="NAME", help="of a log's several scorers or filters, the one for `source_pass`"
    )
    group = parser.add_argument_group("the manifest", "Each option stands in for what the files say, or do not say.")
    group.add_argument(
        "--source", type=text, metavar="TEXT", help="where the files came from; then the rest may stay unknown"
    )
    for key, (option, value, meaning) in RUN_OPTIONS.items():
        group.add_argument(option, dest=key, type=text, metavar=value, help=meaning)
    for key, (option, value, meaning) in CONFIGURATION_OPTIONS.items():
        group.add_argument(
            option, dest=key, type=text, action="append", default=[], metavar=f"[ID=]{value}", help=meaning
        )
    add_rate_options(parser)
