"""A run's page, put together from the other modules of this package."""

from msgspec import Struct

from generator.language.language import Language
from generator.library import addresses
from generator.library.facts.cases import ListName
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.library.ranking import Ranking, as_listed, rank_run
from generator.pages.views.cases.explorer import Explorer, explorer_view
from generator.pages.views.cases.matrix import Matrix, matrix_embed
from generator.pages.views.common import Link, PageView, Prose, prose_view
from generator.pages.views.navigation import Pager, contents, crumbs, pager_to_cases
from generator.pages.views.notices import NewerVersion, Notices, first_notices, newer_version
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import shown_entries
from generator.pages.views.ranking.section import RankingSection, chart_links, leading_section
from generator.pages.views.ranking.table import RankingTable
from generator.pages.views.run.cards import Cards
from generator.pages.views.run.case_summary import Cases, cases_view
from generator.pages.views.run.cost import Cost, cost_view
from generator.pages.views.run.fields import Fields, fields_view
from generator.pages.views.run.layout import Layout, layout_of
from generator.pages.views.run.provenance import Provenance, provenance_view
from generator.pages.views.run.results import Results, results_view
from generator.pages.views.run.sharing import Sharing, sharing_view
from generator.pages.views.tables import headline_sentence
from generator.project.settings import Settings

_MOST_DESCRIBED = 5  # configurations


class MatrixSection(Struct):
    intro: str
    cases_href: str
    explorer: Explorer
    matrix: Matrix
    order: str  # each column's index among the receipt's configurations, which the filters use
    pager: Pager | None


class ReceiptPage(PageView):
    kit_title: str  # with `tested`, it makes the title
    tested: str
    run_id: str
    crumbs: list[Link]
    lede: str
    notices: Notices
    case_notices: Notices
    newer: NewerVersion | None
    contents: list[Link]
    ranking: RankingSection | None
    charts: list[Link]
    results: Results
    matrix: MatrixSection
    cases: Cases
    fields: Fields
    cost: Cost
    limits: Prose
    provenance: Provenance
    sharing: Sharing
    layout: Layout
    configurations_page: Link | None  # where there is no room for each one's settings and citation


def receipt_page(page: Page, library: Library, run: Run, facts: RunFacts, settings: Settings) -> ReceiptPage:
    t, notices, as_recorded = page.t, run.standing.notices, run
    ranking, run = rank_run(run), as_listed(run)
    facts = run.facts or facts
    prose = run.version.prose_in(t.code)
    kit_title, tested = t("run.title.kit", kit=prose.readme.title), _tested(run, t)
    title, description = f"{kit_title} {tested}", _description(run, t)
    matrix = matrix_section(page, run, facts, as_recorded)
    layout = layout_of(run, facts, matrix.matrix)
    moved_to = "" if layout.has_details else page.to_rest(run, "comparisons")
    leading = leading_section(page, ranking, moved_to, with_gaps=layout.has_matrix)
    configurations_page = Link(t("rest.configurations"), page.to_rest(run, "configurations"))
    results = results_view(page, library, run, facts)
    if leading:
        _cite_in_ranking(leading.table, ranking, results.cards)
    sections = contents([name for name in addresses.RECEIPT_SECTIONS if name != "results"], t)
    return ReceiptPage(
        title=title,
        description=description,
        kit_title=kit_title,
        tested=tested,
        run_id=run.run_id,
        crumbs=crumbs(page, run.version),
        lede=prose.readme.summary,
        notices=first_notices(page, library, run, [notice for notice in notices if not notice.is_partial]),
        case_notices=first_notices(page, library, run, [notice for notice in notices if notice.is_partial]),
        newer=newer_version(page, library, run.version),
        contents=leading.contents(t) + sections if leading else sections,
        ranking=leading,
        charts=chart_links(page, ranking),
        results=results,
        matrix=matrix,
        cases=cases_view(page, run, facts, with_classes=not (leading and leading.has_class_anchors)),
        fields=fields_view(page, run, facts),
        cost=cost_view(run, facts, t),
        limits=prose_view(page, prose.limits),
        provenance=provenance_view(page, run, facts),
        sharing=sharing_view(page, run, settings, f"{title}. {description}"),
        layout=layout,
        configurations_page=None if layout.has_details else configurations_page,
    )


def _cite_in_ranking(table: RankingTable, ranking: Ranking, cards: Cards) -> None:
    """Move each headline figure's anchor from its card to its row of the ranking, if it has a row."""
    by_id, (ranked, apart) = {card.name.id: card for card in cards.cards}, shown_entries(ranking)
    for row, entry in zip(table.ranked + table.apart, ranked + apart, strict=True):
        card = by_id[entry.summary.id]
        row.anchor, card.is_in_ranking = card.headline.anchor, True


def _tested(run: Run, t: Language) -> str:
    if run.is_demo:
        return t("run.title.demo")
    by_lower_case: dict[str, str] = {}
    for counts in run.configurations:
        name = run.model_as_served(counts.id)
        by_lower_case.setdefault(name.lower(), name)
    models = list(by_lower_case.values())
    if len(models) == 1:
        return models[0]
    if len(models) == 2:
        return t("run.title.pair", first=models[0], second=models[1])
    return t("run.title.many" if run.models else "results.unnamed", n=len(models))


def _description(run: Run, t: Language) -> str:
    sentences = [headline_sentence(run, counts.id, t) for counts in run.configurations[:_MOST_DESCRIBED]]
    return ". ".join([*sentences, t(f"mode.{run.mode}.name")]) + "."


def matrix_section(page: Page, run: Run, facts: RunFacts, as_recorded: Run) -> MatrixSection:
    places = {counts.id: place for place, counts in enumerate(as_recorded.configurations)}
    return MatrixSection(
        intro=page.t("matrix.counted" if run.grid.is_counted(run.repetitions) else "matrix.intro"),
        cases_href=page.link(addresses.cases_page(run.subject, 1), run.languages),
        explorer=explorer_view(page, run, has_source=ListName("source") in facts.lists.by_name),
        matrix=matrix_embed(page, run),
        order=" ".join(str(places[counts.id]) for counts in run.configurations),
        pager=pager_to_cases(page, run),
    )
