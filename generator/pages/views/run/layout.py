"""What a run's page has room for within 1 MB, and the pages that take the rest.

Sizes are estimated from counts, before anything is rendered. A figure's anchor is permanent, so the figures always
stay, and `release` refuses a run whose figures alone do not fit.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from generator.evidence import jsontext
from generator.library import run_text
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.library.ranking import rank_run
from generator.pages.views.cases.matrix import Matrix
from generator.pages.views.common import Link, PageView
from generator.pages.views.navigation import crumbs
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.section import RankingSection, ranking_section
from generator.pages.views.run.provenance import ConfigurationCard
from generator.pages.views.run.sharing import Citable
from generator.pages.views.sizes import html_bytes

_PAGE_BYTES = 900_000  # leaves room for prose, notices and lists of cases

# About how many bytes of markup each thing takes, apart from the names in it.
_FIGURE = 25
_MODEL = 1500  # its rows in the ranking and in the tables
_CAVEAT = 60
_LABEL_PAIR = 200  # a cell of a confusion matrix that has cases, with its share of the empty ones
_DETAILS = 2200  # one model's bars, settings, badge, citation and dot in the chart of cost
_NAMES_IN_DETAILS = 15
_COMPARISONS = 150_000  # the grid of classes and the figures of pairs, whose numbers are bounded


class Layout(NamedTuple):
    has_matrix: bool  # with its filters, the gaps in the ranking, and the links to each model's wrong answers
    has_details: bool  # the comparisons, settings and citations; otherwise they are on pages of their own


def layout_of(run: Run, facts: RunFacts, matrix: Matrix) -> Layout:
    names = html_bytes(["".join(counts.id + run.name_of(counts.id) for counts in run.configurations)])
    figures = sum(
        _FIGURE + len(anchor.encode()) + _CAVEAT * len(figure.caveats.counts)
        for anchor, figure in run.by_anchor.items()
    )
    figures += _LABEL_PAIR * sum(len(pairs) for by_field in facts.labels.values() for pairs in by_field.values())
    figures += _MODEL * len(run.configurations)
    with_matrix = figures + matrix.size + 5 * names  # three menus of filters, the matrix's heading, and the links
    parameters = html_bytes([jsontext.dumps(run.parameters)])
    details = _COMPARISONS + _DETAILS * len(run.configurations) + _NAMES_IN_DETAILS * names + parameters
    return Layout(with_matrix <= _PAGE_BYTES, with_matrix + details <= _PAGE_BYTES)


class RunHeader(Struct):
    crumbs: list[Link]
    mode: str
    tags: list[str]


class ConfigurationsPage(PageView):
    source: RunHeader
    cards: Sequence[ConfigurationCard]
    citables: Sequence[Citable]


class ComparisonsPage(PageView):
    source: RunHeader
    ranking: RankingSection


def configurations_page(
    page: Page, run: Run, cards: Sequence[ConfigurationCard], citables: Sequence[Citable]
) -> ConfigurationsPage:
    t = page.t
    return ConfigurationsPage(
        t("rest.configurations"), run_text.mode_caveat(run, t), _source(page, run), cards, citables
    )


def comparisons_page(page: Page, run: Run) -> ComparisonsPage:
    t, section = page.t, ranking_section(page, rank_run(run))
    return ComparisonsPage(t("rest.comparisons"), run_text.mode_caveat(run, t), _source(page, run), section)


def _source(page: Page, run: Run) -> RunHeader:
    return RunHeader(crumbs(page, run.version, run), page.t(f"mode.{run.mode}.name"), status_tags(run, page.t))
