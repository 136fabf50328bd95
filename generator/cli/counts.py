"""Formats a run's figures as text for the terminal, so that all commands print them alike."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from generator.cli.terminal import counted, say
from generator.cli.usage.parser import command_line
from generator.evidence.problems import listed, shown
from generator.evidence.records.receipts import ConfigurationCounts, Totals
from generator.figures.caveats import Caveats
from generator.figures.figure import ACCEPTANCE, Figure, as_decimal
from generator.figures.numbers import NumberStyle, rounded
from generator.figures.records import Readout, Summary
from generator.figures.table import recorded_figures

if TYPE_CHECKING:
    from generator.commands.outputs import Written
    from generator.explanations.missing_steps import MissingSteps
    from generator.language.language import Language

Quote = Callable[[str], str]  # how a user's text is set off from ours

NUMBERS = NumberStyle()
_UNDECIDED_SHOWN = 4


def value_of(figure: Figure) -> str:
    """Format a figure's value, like `45 of 50 (90.0%)`. The caller must add its caveats, such as missing answers."""
    measure = figure.measure
    if figure.awaits_grades:
        return "nothing graded yet"
    if figure.value is None:
        return f"unavailable (no {measure.whole})" if measure.whole else "unavailable"
    if figure.high:
        percentage = _english().percentage(figure)
        return f"{figure.value:,} of {figure.of:,} ({percentage})" if figure.of else percentage
    if figure.of is not None:
        of = counted(figure.of, measure.whole) if measure.whole else f"{figure.of:,}"
        return f"{figure.value:,} of {of} ({NUMBERS.percent(figure.value, figure.of)})"
    direction = f"; {measure.better} is better" if measure.better else ""
    if figure.unit == "share":
        return f"{rounded(figure.value, 4)} ({NUMBERS.percent(figure.value, 1)}{direction})"
    if figure.unit == "score":
        low, high = (NUMBERS.number(as_decimal(end)) for end in (measure.low, measure.high))
        return f"{NUMBERS.score(figure.value, measure.span)} (from {low} to {high}{direction})"
    if figure.unit == "points":
        return f"{NUMBERS.number(figure.value, 2)} points"
    if figure.unit == "ms":
        return f"{NUMBERS.milliseconds(figure.value)} ms"
    return f"${figure.value:f}" if figure.unit == "usd" else NUMBERS.number(figure.value)


def with_caveats(figure: Figure, quote: Quote = str) -> str:
    return ", ".join([value_of(figure), *caveat_words(figure.caveats, quote)])


def caveat_words(caveats: Caveats, quote: Quote = str) -> list[str]:
    if caveats == Caveats():
        return []
    from generator.language.figure_text import caveat_notes

    quoted = replace(caveats, **{kind: tuple(map(quote, names)) for kind, names in caveats.names.items()})
    return caveat_notes(quoted, _english())


def _english() -> "Language":
    # Imported late: most reports have no caveat and no range, and need not wait for the catalogues.
    from generator.language.language import built_in_english

    return built_in_english()


def acceptance(counts: ConfigurationCounts, figure: Figure) -> str:
    parts = [with_caveats(figure)]
    if counts.retries:
        parts.append(f"{counts.first_attempt_acceptance.count:,} at the first attempt")
        if not figure.caveats.failed_attempts:
            parts += caveat_words(Caveats(failed_attempts=counts.failed_transports))
    return "; ".join(parts)


def other_metrics(readout: Readout, summary: Summary) -> list[Figure]:
    """Return a model's metrics other than its share of right answers and the figure by which the kit ranks models.

    A metric with no value is left out, unless it is the score of a single field.
    """
    figures = readout.figures[summary.id].values()
    others = [figure for figure in figures if figure.name in summary.metrics and figure.measure != readout.headline]
    return [figure for figure in others if figure.value is not None or figure.measure.key == "score-of"]


def reading_notes(summary: Summary) -> Iterator[tuple[str, str]]:
    """Yield a label and a text for each note on how a model's replies were read and judged.

    For example, one note says how often our verdict differs from that of the tool that the run was imported from.
    """
    if found := summary.unwrapping:
        bare = f"{found.bare.count:,} of {found.bare.of:,} had no code fence or other text around the answer"
        yield "bare replies", f"{bare}; they gave {counted(found.accepted_bare, 'accepted answer')}"
    if summary.matches_differ:
        yield "first and last match", f"disagree in {summary.matches_differ:,} of the replies"
    if source := summary.source:
        differing = f"differs on {counted(source.differing, 'answer')}" if source.differing else "agrees throughout"
        rest = f"; the source did not judge {source.unjudged:,} more that we accept" if source.unjudged else ""
        yield "the source's count", f"{source.accepted:,} accepted; our verdict {differing}{rest}"


def say_totals(totals: Totals, *, can_fail: bool) -> None:
    """Print each model's main figure, using only the totals stored in a receipt, so that no reply has to be read."""
    for counts in totals.configurations:
        first = next(recorded_figures(counts, [totals], can_fail=can_fail))
        say_headline(counts, first, [first])


def say_headline(counts: ConfigurationCounts, headline: Figure, figures: Iterable[Figure]) -> None:
    """Print one line for a model: its main figure and, if `figures` includes it, its share of right answers."""
    accepted = next((figure for figure in figures if figure.name == ACCEPTANCE), None)
    parts = []
    if headline.name != ACCEPTANCE:
        is_shared = accepted and accepted.caveats == headline.caveats
        parts.append(f"{headline.name} {value_of(headline) if is_shared else with_caveats(headline)}")
    if accepted:
        parts.append(with_caveats(accepted) if accepted.awaits_grades else f"accepted {acceptance(counts, accepted)}")
    say(f"  {counts.id}: {'; '.join(parts)}")


def say_readout(readout: Readout) -> None:
    """Print a short report of each model's figures, main figure first. The `readout` command prints the full one."""
    for summary in readout.configurations:
        say_headline(summary, readout.headline_of(summary.id), readout.figures[summary.id].values())
        for figure in other_metrics(readout, summary):
            if figure.measure.place == "card":
                say(f"    {figure.name}: {with_caveats(figure)}")
        for label, text in reading_notes(summary):
            say(f"    {label}: {text}")
        if cases := readout.details[summary.id].source_differs_on:
            say(f"    differs on: {listed(cases)}")


def say_new_receipt(written: "Written", root: Path) -> None:
    say(f"Wrote {written.path} ({written.receipt.mode})")
    say_scored(written, root)


def say_scored(written: "Written", root: Path) -> None:
    """Print a new receipt's figures, with advice if many replies need unwrapping or if any could not be judged."""
    say_readout(written.readout)
    if written.missing_steps:
        _say_missing_steps(written.missing_steps)
    _say_undecided(written, root)


def _say_undecided(written: "Written", root: Path) -> None:
    """Print a few replies that the rules could not judge right or wrong, and the `review` command for grading them."""
    of_each = ([(name, *reply) for reply in detail.undecided] for name, detail in written.readout.details.items())
    if not (replies := [reply for turn in zip_longest(*of_each) for reply in turn if reply]):
        return
    say("Some answers are undecided: the rules cannot tell whether they are right. For example:")
    for name, case_id, key, answer in replies[:_UNDECIDED_SHOWN]:
        say(f"  {name}, case {shown(case_id)}: expected {key[:80]}, and the reply has {shown(answer, 120)}")
    receipt = (
        f"{written.receipt.kit_ref}/{written.path.stem}" if written.path.parent.name == "receipts" else written.path
    )
    say("To grade them yourself:", "  " + review_line(root, str(receipt), written.receipt.kit, written.path.stem))


def review_line(root: Path, receipt: str, kit: str, run: str) -> str:
    """The command that writes a run's review sheet. The sheet is named for the run, as another may be in use."""
    return command_line(root, "review", receipt, "--sheet", f"review-{kit}-{run}.csv")


def _say_missing_steps(missing: "MissingSteps") -> None:
    steps = " and ".join(f"`{step}`" for step in missing.steps)
    say(f"The kit does not unwrap {steps}, which would change more than a tenth of the outcomes:")
    for name, changed in missing.changed.items():
        say(f"  {name}: {changed.count:,} of {counted(changed.of, 'attempt')}")
    settings = ("`format: 2` and " if missing.needs_format_2 else "") + f"`unwrap: [{', '.join(missing.unwrap)}]`"
    say(f"Unless the kit is meant to test that, write {settings} in kit.yaml and `rescore`.")
    say("If the kit is released, do so in its next version (`revise`).")
