"""All printing goes through this module, so that control characters in users' text never reach the terminal."""

import io
import json
import re
import sys
from collections.abc import Iterable, Sequence

from generator.evidence.problems import MOST_PROBLEMS, Problem

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_CLEAR_LINE = "\r\x1b[K"
_MOST_SHOWN = 30


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(*lines: str) -> None:
    progress("")
    print("\n".join(map(printable, lines)), flush=True)


def warn(*lines: str) -> None:
    progress("")
    print("\n".join(map(printable, lines)), file=sys.stderr)


def note(text: str) -> None:
    warn(f"note: {text}")


def say_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        warn(f"warning: {warning}")


def say_waiting() -> None:
    warn("Waiting for another command that is writing to this project.")


def say_json(value: object) -> None:
    from generator.evidence.jsontext import plain  # too heavy for `--help`

    progress("")
    print(json.dumps(value, indent=2, default=plain).replace("\x7f", "\\u007f"))


def say_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    say(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))


def say_list(heading: str, items: Iterable[str], most: int = _MOST_SHOWN) -> None:
    if every := list(items):
        more = [f"  and {len(every) - most:,} more"] if len(every) > most else []
        say(heading, *(f"  {item}" for item in every[:most]), *more)


def progress(text: str) -> None:
    """Show a line of progress that replaces the one before, on a terminal only."""
    if sys.stderr.isatty():
        print(_CLEAR_LINE + printable(text)[:78], end="", file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def report(problems: list[Problem]) -> None:
    for problem in problems[:_MOST_SHOWN]:
        warn(f"error: {problem}", f"  {problem.remedy}")
    if len(problems) > _MOST_SHOWN:
        warn(f"And {'at least ' if len(problems) >= MOST_PROBLEMS else ''}{len(problems) - _MOST_SHOWN} more.")
