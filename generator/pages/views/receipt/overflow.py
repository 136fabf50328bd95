"""The pages that take the comparisons, settings and citations of a run whose own page has no room for them."""

from collections.abc import Sequence

from msgspec import Struct

from generator.library import run_text
from generator.library.library import Run
from generator.library.ranking import rank_run
from generator.pages.views.common import Link, PageView
from generator.pages.views.navigation import crumbs
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.section import RankingSection, ranking_section
from generator.pages.views.receipt.provenance import ConfigurationCard
from generator.pages.views.receipt.sharing import Citable


class Source(Struct):
    crumbs: list[Link]
    mode: str
    tags: list[str]


class ConfigurationsPage(PageView):
    source: Source
    cards: Sequence[ConfigurationCard]
    citables: Sequence[Citable]


class ComparisonsPage(PageView):
    source: Source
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


def _source(page: Page, run: Run) -> Source:
    return Source(crumbs(page, run.version, run), page.t(f"mode.{run.mode}.name"), status_tags(run, page.t))
