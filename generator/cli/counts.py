"""Figures in words, as every command prints them."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from generator.cli.terminal import counted, say
from generator.evidence.problems import listed
from generator.evidence.records.receipts import ConfigurationCounts, Totals
from generator.figures.caveats import Caveats
from generator.figures.numbers import NumberStyle, rounded
from generator.figures.records import Readout, Summary
from generator.figures.table import ACCEPTANCE, Figure, acceptance_of, headline_of, partial_credit
from generator.language.figure_text import caveat_notes
from generator.language.language import built_in_english

if TYPE_CHECKING:
    from generator.commands.assert_ import Written
    from generator.explanations.missing_steps import MissingSteps

Quote = Callable[[str], str]  # how a user's text is set off from ours

NUMBERS = NumberStyle()

_WHOLES = {
    "schema-pass": "completed response",
    "precision": "answered item",
    "recall": "expected item",
    "parts": "part",
}


def value_of(figure: Figure) -> str:
    """Without its caveats, which the caller must give beside it."""
    whole = _WHOLES.get(figure.name)
    if figure.awaits_grades:
        return "nothing graded yet"
    if figure.value is None:
        return f"unavailable (no {whole})" if whole else "unavailable"
    if figure.of is not None:
        of = counted(figure.of, whole) if whole else f"{figure.of:,}"
        return f"{figure.value:,} of {of} ({NUMBERS.percent(figure.value, figure.of)})"
    if figure.unit == "share":
        return f"{rounded(figure.value, 4)} ({NUMBERS.percent(figure.value, 1)})"
    if figure.unit == "points":
        return f"{NUMBERS.number(figure.value, 2)} points"
    if figure.unit == "ms":
        return f"{NUMBERS.milliseconds(figure.value)} ms"
    return f"${figure.value:f}" if figure.unit == "usd" else NUMBERS.number(figure.value)


def with_caveats(figure: Figure, quote: Quote = str) -> str:
    return ", ".join([value_of(figure), *_caveats(figure.caveats, quote)])


def acceptance(counts: ConfigurationCounts, figure: Figure | None = None) -> str:
    text = with_caveats(figure or acceptance_of(counts))
    return f"{text}; {counts.first_attempt_acceptance.count:,} at the first attempt" if counts.retries else text


def reading_notes(summary: Summary) -> Iterator[tuple[str, str]]:
    """What a reader should know of how the verdicts came about, each with its label."""
    if found := summary.unwrapping:
        bare = f"{found.bare.count:,} of {found.bare.of:,} needed no `fence` or `prose`"
        yield "bare replies", f"{bare}; they decide {counted(found.accepted_bare, 'accepted answer')}"
    if summary.matches_differ:
        yield "first and last match", f"disagree in {summary.matches_differ:,} of the replies"
    if source := summary.source:
        differing = f"differs on {counted(source.differing, 'answer')}" if source.differing else "agrees throughout"
        yield "the source's count", f"{source.accepted:,} accepted; our verdict {differing}"


def say_totals(totals: Totals) -> None:
    """For counts that come without their attempts."""
    for counts in totals.configurations:
        say(f"  {counts.id}: {_in_brief(counts)}")


def say_headline(counts: ConfigurationCounts, headline: Figure) -> None:
    lead = "" if headline.name == ACCEPTANCE else f"{headline.name} {value_of(headline)}; "
    say(f"  {counts.id}: {lead}{_in_brief(counts)}")


def say_readout(readout: Readout) -> None:
    """The headline first. `readout` has the rest."""
    for summary in readout.configurations:
        headline = headline_of(readout, summary)
        say_headline(summary, headline)
        for name, figure in partial_credit(summary).items():
            if "f1-" not in name and name != headline.name:
                say(f"    {name}: {with_caveats(figure)}")
        for label, text in reading_notes(summary):
            say(f"    {label}: {text}")
        if cases := readout.details[summary.id].source_differs_on:
            say(f"    differs on: {listed(cases)}")


def say_scored(written: "Written") -> None:
    """What every command that writes a receipt says of its figures."""
    say_readout(written.readout)
    if written.missing_steps:
        _say_missing_steps(written.missing_steps)


def _say_missing_steps(missing: "MissingSteps") -> None:
    steps = " and ".join(f"`{step}`" for step in missing.steps)
    say(f"The kit does not unwrap {steps}, which would change more than a tenth of the outcomes:")
    for name, changed in missing.changed.items():
        say(f"  {name}: {changed.count:,} of {counted(changed.of, 'attempt')}")
    settings = ("`format: 2` and " if missing.needs_format_2 else "") + f"`unwrap: [{', '.join(missing.unwrap)}]`"
    say(f"Unless the kit is meant to test that, write {settings} in kit.yaml and `rescore`.")
    say("If the kit is released, do so in its next version (`revise`).")


def _in_brief(counts: ConfigurationCounts) -> str:
    figure = acceptance_of(counts)
    return with_caveats(figure) if figure.awaits_grades else f"accepted {acceptance(counts, figure)}"


def _caveats(caveats: Caveats, quote: Quote) -> list[str]:
    if caveats == Caveats():
        return []  # reading the catalogue would take longer than scoring a small run
    quoted = replace(caveats, **{kind: tuple(map(quote, names)) for kind, names in caveats.names.items()})
    return caveat_notes(quoted, built_in_english())
