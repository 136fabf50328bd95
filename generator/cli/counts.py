"""Counts in words, as every command prints them."""

from typing import Any

from generator.cli.terminal import counted, say
from generator.evidence.totals import Totals
from generator.readout.numbers import NumberStyle

NUMBERS = NumberStyle()


def ratio(counts: dict[str, Any], key: str, noun: str) -> str:
    count, of = counts[key]["count"], counts[key]["of"]
    text = f"{count:,} of {counted(of, noun)} ({NUMBERS.percent(count, of)})" if of else f"unavailable (no {noun})"
    return f"{text}, {counted(counts['missing_cells'], 'cell')} missing" if counts["missing_cells"] else text


def acceptance(counts: dict[str, Any]) -> str:
    first = f"; {counts['first_attempt_acceptance']['count']:,} at the first attempt" if counts["retries"] else ""
    return ratio(counts, "task_acceptance", "attempted cell") + first


def say_totals(totals: Totals, indent: str = "  ") -> None:
    for counts in totals["configurations"]:
        failed = counted(counts["failed_transports"], "failed transport")
        say(f"{indent}{counts['id']}: accepted {acceptance(counts)}; {failed}")
