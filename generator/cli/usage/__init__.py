"""The commands' arguments and help. Nothing heavy is imported here, so `--help` is instant."""

import argparse
import sys
from importlib import import_module

from generator import __version__
from generator.cli.usage.parser import PROGRAM, Commands, Parser

# The module that has each command's arguments.
GROUPS = {
    "projects": ("init", "add", "new", "revise", "serve", "schemas", "theme"),
    "runs": ("import", "run", "grade"),
    "receipts": ("assert", "validate", "readout", "rescore", "review", "compare"),
    "releases": ("check", "release", "build", "cite"),
    "verify": ("verify",),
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
    own = [group for group, names in GROUPS.items() if command in names]
    for group in own or GROUPS:
        import_module(f"{__name__}.{group}").add_commands(commands)
    if not own:
        from generator.cli.usage.overview import overview

        parser.description = overview(commands)
    return parser, commands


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
