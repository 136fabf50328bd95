"""The whole lists of a run's wrong answers and of its fields, where its page shows only their start."""

from collections.abc import Iterator, Sequence

from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.pages.views.common import MOST_ROWS
from generator.pages.views.long_lists import ListItem, LongList
from generator.pages.views.navigation import crumbs
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.receipt.fields import are_answers_cut, expected_and_answered, wrong_value


def needed(facts: RunFacts) -> list[str]:
    return ["answers"] * are_answers_cut(facts) + ["fields"] * (len(facts.kit.fields) > MOST_ROWS)


def lines(run: Run, facts: RunFacts, name: str, t: Language) -> Iterator[str]:
    return _answers(run, facts, t) if name == "answers" else _fields(run, facts, t)


def weight(line: str) -> int:
    return len(line.encode(errors="replace")) + 20


def list_page(page: Page, run: Run, name: str, shown: Sequence[str]) -> LongList:
    t = page.t
    description = figure_text.with_notes(run_text.mode_caveat(run, t), status_tags(run, t), t)
    items = [ListItem(line, "") for line in shown]
    return LongList(t(f"rest.{name}"), description, crumbs(page, run.version, run), items)


def _answers(run: Run, facts: RunFacts, t: Language) -> Iterator[str]:
    names = [run.name_of(summary.id) for summary in facts.summaries]
    for found in facts.confusions:
        counts = [f"{name}: {t.count(count)}" for name, count in zip(names, found.counts, strict=True) if count]
        yield figure_text.with_notes(f"{found.field} · {' → '.join(expected_and_answered(found, t))}", counts, t)


def _fields(run: Run, facts: RunFacts, t: Language) -> Iterator[str]:
    for field in facts.kit.fields:
        for summary in facts.summaries:
            value = wrong_value(run, summary, field, t)
            yield figure_text.with_notes(
                f"{field.name} · {run.name_of(summary.id)}: {value.text}", list(value.notes), t
            )
