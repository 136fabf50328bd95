"""What every command's parser has in common."""

import argparse
import re
import shlex
from pathlib import Path
from typing import Any, NoReturn

from generator.cli.terminal import printable
from generator.evidence.problems import near_miss

PROGRAM = "evidence-generator"
KIT_HELP = "the kit: NAME for its newest version, or NAME/v1"
RECEIPT_HELP = "the run's receipt, as KIT/v1/RUN or as a path"


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class Commands:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        # The parser's description lists the commands under headings, so argparse's own list is left out.
        self._subparsers = parser.add_subparsers(
            prog=PROGRAM, dest="command", metavar="COMMAND", required=True, help=argparse.SUPPRESS
        )
        self.parsers: dict[str, Parser] = {}

    def add(self, name: str, summary: str, *examples: str) -> Parser:
        """Add a command and return its parser.

        The command can call `args.wrong_usage(message)` to report a mistake that argparse misses, and exit with code 2.
        """
        epilog = "example:\n" + "\n".join(f"  {PROGRAM} {example}" for example in examples)
        parser = self._subparsers.add_parser(name, description=summary, epilog=epilog)
        parser.add_argument("--root", type=Path, default=Path(), metavar="DIR", help="the project folder (default: .)")
        parser.set_defaults(wrong_usage=parser.error)
        self.parsers[name] = parser
        return parser

    def refuse_unknown(self, word: str) -> None:
        if word not in self.parsers and (match := near_miss(word, self.parsers)):
            self._parser.error(f"there is no command {word}. Did you mean {match}?")

    def refuse_option(self, command: str, word: str) -> NoReturn:
        parser = self.parsers[command]
        match = near_miss(word.partition("=")[0], re.findall(r"--[a-z-]+", parser.format_usage()))
        parser.error(f"unrecognized argument {word}." + (f" Did you mean {match}?" if match else ""))


def command_line(root: Path, *words: str) -> str:
    """Return a shell command to suggest to the user, with `--root` added unless the project is the current folder."""
    return shlex.join([PROGRAM, *words, *([] if root == Path() else ["--root", str(root)])])


def text(argument: str) -> str:
    if not argument.strip():
        raise argparse.ArgumentTypeError("it cannot be blank")
    return argument
