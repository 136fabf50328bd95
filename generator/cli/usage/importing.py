"""The command that turns other tools' files into attempts."""

from pathlib import Path

from generator.cli.usage.commands import Commands, text
from generator.cli.usage.rates import add_rate_options
from generator.ingest.harnesses.registry import FORMATS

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


def add_commands(commands: Commands) -> None:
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
