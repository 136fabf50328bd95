"""The commands' arguments and help. Nothing heavy is imported here, so `--help` is instant."""

import argparse
import sys

from generator import __version__
from generator.cli.usage import authoring, importing, publishing, running, scoring
from generator.cli.usage.commands import PROGRAM, Commands, Parser


def make_parser() -> tuple[Parser, Commands]:
    parser = Parser(
        prog=PROGRAM,
        description="Turn model evaluations into a website that a sceptical reader can check.",
        epilog=f"`{PROGRAM} COMMAND --help` gives a command's options and an example.",
    )
    parser.add_argument("--version", action="version", version=f"evidence-generator {__version__}")
    commands = Commands(parser)
    for group in (authoring, importing, running, scoring, publishing):
        group.add_commands(commands)
    return parser, commands


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser, commands = make_parser()
    words = sys.argv[1:] if argv is None else argv
    if not words:
        parser.print_help(sys.stderr)
        parser.exit(2)
    commands.refuse_unknown(words[0])
    args, unknown = parser.parse_known_args(words)
    if unknown:
        commands.refuse_option(args.command, unknown[0])
    return args
