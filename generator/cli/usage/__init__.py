"""The commands' arguments and help. Nothing heavy is imported here, so `--help` is instant."""

import argparse
import sys
from collections.abc import Iterator
from importlib import import_module

from generator import __version__
from generator.cli.usage.parser import GLOSSARY, PROGRAM, Commands, Parser

_PURPOSE = "Turn model evaluations into a website that a sceptical reader can check."
# How `--help` lists the commands.
HEADINGS = {
    "The commands that most people need": ("init", "add", "serve", "release", "build"),
    "Write a test and run models on it": ("new", "run", "grade", "review"),
    "Read and compare results": ("readout", "compare"),
    "Check before and after publishing": ("check", "cite", "verify"),
    "Correct a mistake": ("revise", "rescore"),
    "Score answers step by step, in place of add": ("import", "assert", "validate"),
    "Customise the project": ("theme", "schemas"),
}
# The module that has each command's arguments.
GROUPS = {
    "projects": ("init", "add", "new", "revise", "serve", "schemas", "theme"),
    "runs": ("import", "run", "grade"),
    "receipts": ("assert", "validate", "readout", "rescore", "review", "compare"),
    "releases": ("check", "release", "build", "cite", "verify"),
}


def make_parser(command: str = "", kind: type[Parser] = Parser) -> tuple[Parser, Commands]:
    """Build the argument parser. If `command` is a known one, add only the commands of its group, to start faster."""
    parser = kind(
        prog=PROGRAM,
        usage=f"{PROGRAM} COMMAND [options]",
        epilog=f"`{PROGRAM} COMMAND --help` gives a command's options and an example.",
    )
    parser.add_argument("--version", action="version", version=f"evidence-generator {__version__}")
    commands = Commands(parser)
    for group in [group for group, names in GROUPS.items() if command in names] or GROUPS:
        import_module(f"{__name__}.{group}").add_commands(commands)
    parser.description = "\n".join([_PURPOSE, "", *GLOSSARY, *_listing(commands)])
    return parser, commands


def _listing(commands: Commands) -> Iterator[str]:
    for heading, names in HEADINGS.items():
        yield f"\n{heading}:"
        yield from (f"  {name:10}{commands.parsers[name].description}" for name in names if name in commands.parsers)


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    words = sys.argv[1:] if argv is None else argv
    parser, commands = make_parser(words[0] if words else "")
    if not words:
        parser.print_help(sys.stderr)
        parser.exit(2)
    commands.refuse_unknown(words[0])
    args, unknown = parser.parse_known_args(words)
    if unknown:
        commands.refuse_option(args.command, unknown[0])
    args.words = words  # for a message that suggests the same command with more options
    return args
