"""Any two results under one answer key, side by side."""

from itertools import permutations
from urllib.parse import urlencode

from msgspec import Struct

from generator.language import figure_text
from generator.library import addresses, run_text
from generator.library.library import Run, Version
from generator.library.ranking import Entry, Ranking
from generator.pages.views.common import Link, PageView
from generator.pages.views.navigation import crumbs
from generator.pages.views.page import Page

_MOST_ANCHORED = 10  # of a run's results, whose leads over each other have anchors whether or not prose cites them


class PairFigure(Struct):
    anchor: str
    text: str
    is_cited: bool  # if not, it is shown only to a reader who follows a link to it


class HeadToHead(Struct):
    """The section under a ranking that leads to this page."""

    href: str
    figures: list[PairFigure]


class SidesPage(PageView):
    crumbs: list[Link]


def to_sides(page: Page, first: Entry, second: Entry) -> str:
    """The link to two results side by side. Without JavaScript, it leads to the first and its neighbour below."""
    href = page.link(addresses.sides_page(first.run.version.subject), first.run.languages)
    return f"{href}?{urlencode({'a': _key(first), 'b': _key(second)}, safe='/')}"


def head_to_head(page: Page, ranking: Ranking) -> HeadToHead | None:
    if len(ranking.entries) < 2:
        return None
    figures = _pair_figures(page, ranking.run, ranking.entries) if ranking.run else []
    return HeadToHead(to_sides(page, *ranking.entries[:2]), figures)


def _pair_figures(page: Page, run: Run, entries: list[Entry]) -> list[PairFigure]:
    t, summaries, views = page.t, {entry.summary.id: entry.summary for entry in entries}, []
    for first, second in sorted({*permutations(list(summaries)[:_MOST_ANCHORED], 2), *run.cited_pairs}):
        for figure in run.between(summaries[first], summaries[second]).values():
            label = figure_text.figure_label(figure.measure, t, run.name_of(second))
            value = figure_text.with_notes(t.figure(figure), run_text.figure_notes(run, figure, t), t)
            text = t("sides.figure", name=run.name_of(first), label=t.inside_a_sentence(label), value=value)
            views.append(PairFigure(figure.anchor, text, (first, second) in run.cited_pairs))
    return views


def sides_page(page: Page, version: Version) -> SidesPage:
    return SidesPage(page.t("sides.title"), page.t("sides.intro"), crumbs(page, version))


def _key(entry: Entry) -> str:
    return f"{entry.run.subject.run}/{entry.summary.id}"
