"""What a run's page gives up when it is too heavy, and the pages that take it. Every figure's anchor stays."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from generator.language import figure_text
from generator.library.library import Run
from generator.library.ranking import as_listed, rank_run
from generator.pages.views.common import Link, PageView
from generator.pages.views.matrix import matrix_embed
from generator.pages.views.navigation import crumbs
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.duels import cited_duels
from generator.pages.views.ranking.section import RankingSection, ranking_section
from generator.pages.views.receipt.cases import class_table
from generator.pages.views.receipt.page import ReceiptPage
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


def lighter_views(page: Page, run: Run, whole: ReceiptPage, matrix_rows: Sequence[int]) -> Iterator[ReceiptPage]:
    """From the whole to the lightest. What a reader misses least goes first. The pages of cases have every mark."""
    yield whole
    listed = as_listed(run)
    for view in _with_sections_moved(page, run, whole):
        yield view
        for rows in matrix_rows:
            if rows < whole.matrix.matrix.case_count:
                yield _with_matrix_of(page, listed, view, rows)
    yield _lightest(view)


def has_moved_comparisons(view: ReceiptPage) -> bool:
    ranking = view.ranking
    return bool(ranking and (ranking.cost_page or ranking.classes_page or (ranking.duels and not ranking.duels.rows)))


def configurations_page(
    page: Page, run: Run, cards: Sequence[ConfigurationCard], citables: Sequence[Citable]
) -> ConfigurationsPage:
    t = page.t
    return ConfigurationsPage(
        t("rest.configurations"), figure_text.mode_caveat(run, t), _source(page, run), cards, citables
    )


def comparisons_page(page: Page, run: Run) -> ComparisonsPage:
    t, section = page.t, ranking_section(page, rank_run(run))
    return ComparisonsPage(t("rest.comparisons"), figure_text.mode_caveat(run, t), _source(page, run), section)


def _source(page: Page, run: Run) -> Source:
    return Source(crumbs(page, run.version, run), page.t(f"mode.{run.mode}.name"), status_tags(run, page.t))


def _with_sections_moved(page: Page, run: Run, view: ReceiptPage) -> Iterator[ReceiptPage]:
    """Each has less than the one before."""
    view = structs.replace(
        view,
        provenance=structs.replace(view.provenance, configurations=[]),
        sharing=structs.replace(view.sharing, citables=[]),
        configurations_page=Link(page.t("rest.configurations"), page.to_rest(run, "configurations")),
    )
    yield view
    if not (ranking := view.ranking) or not (facts := (listed := as_listed(run)).facts):
        return

    def moved(anchor: str) -> Link:
        return Link(page.t("rest.moved"), f"{page.to_rest(run, 'comparisons')}#{anchor}")

    if ranking.cost:
        ranking = structs.replace(ranking, cost_page=moved("against-cost"))
        yield structs.replace(view, ranking=ranking)
    ranking = structs.replace(ranking, duels=cited_duels(page, rank_run(run), moved("head-to-head")))
    yield structs.replace(view, ranking=ranking)
    yield structs.replace(
        view,
        ranking=structs.replace(ranking, classes_page=moved("by-class") if ranking.classes else None),
        cases=structs.replace(view.cases, by_class=view.cases.by_class or class_table(page, listed, facts)),
        results=structs.replace(view.results, cards=structs.replace(view.results.cards, has_bars=False)),
    )


def _lightest(view: ReceiptPage) -> ReceiptPage:
    """Little but its figures. The pages of cases have the matrix, the filters and each model's failures."""
    if ranking := view.ranking:
        table = structs.replace(ranking.table, gap="", columns=ranking.table.columns - bool(ranking.table.gap))
        ranking = structs.replace(ranking, table=table)
    return structs.replace(view, ranking=ranking, cases=structs.replace(view.cases, wrong=[]), has_matrix=False)


def _with_matrix_of(page: Page, run: Run, view: ReceiptPage, rows: int) -> ReceiptPage:
    return structs.replace(view, matrix=structs.replace(view.matrix, matrix=matrix_embed(page, run, rows)))
