"""The matrix of a run's first cases, and the ways to all the others."""

from msgspec import Struct

from generator.library import addresses
from generator.library.facts.cases import ListName
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.pages.views.explorer import Explorer, explorer_view
from generator.pages.views.matrix import Matrix, matrix_embed
from generator.pages.views.navigation import Pager, pager_to_cases
from generator.pages.views.page import Page


class MatrixSection(Struct):
    intro: str
    cases_href: str
    explorer: Explorer
    matrix: Matrix
    order: str  # for each column, its place among the receipt's configurations, which is how the filters know it
    pager: Pager | None


def matrix_section(page: Page, run: Run, facts: RunFacts, as_recorded: Run) -> MatrixSection:
    places = {counts.id: place for place, counts in enumerate(as_recorded.configurations)}
    return MatrixSection(
        intro=page.t("matrix.counted" if run.grid.is_counted(run.repetitions) else "matrix.intro"),
        cases_href=page.link(addresses.cases_page(run.subject, 1), run.languages),
        explorer=explorer_view(page, run, has_source=ListName("source") in facts.lists.by_name, has_cases=False),
        matrix=matrix_embed(page, run),
        order=" ".join(str(places[counts.id]) for counts in run.configurations),
        pager=pager_to_cases(page, run),
    )
