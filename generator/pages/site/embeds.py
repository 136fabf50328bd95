"""Drawing the tables, charts and cases that a guide embeds, with the template macros that a run's own pages use."""

from collections.abc import Collection
from functools import cache, partial

from markupsafe import Markup

from generator.articles import citations, html
from generator.articles.citations import Citation
from generator.evidence.kits.kit import Kit
from generator.evidence.names import slug
from generator.evidence.receipts.parts import CaseResults, Part
from generator.library.histories import latest_results, leading_ranking
from generator.library.library import Library, Run
from generator.library.prose.document import Embed
from generator.library.prose.texts import Guide
from generator.library.ranking import overall_of, rank_run
from generator.pages.site.renderer import Renderer
from generator.pages.views.cases.case_page import Column
from generator.pages.views.cases.matrix import matrix_embed
from generator.pages.views.cases.outputs import Outputs
from generator.pages.views.cases.statements import statement_view
from generator.pages.views.guide import EmbeddedCase, EmbedView, embed_view
from generator.pages.views.overview.model_table import overall_view
from generator.pages.views.page import Page
from generator.pages.views.ranking.classes import classes_view
from generator.pages.views.ranking.plots import cost_view
from generator.pages.views.ranking.section import ranking_view
from generator.pages.views.run.fields import confusion_view
from generator.pages.views.run.results import results_table
from generator.project.layout import receipt_path

_MOST_BYTES = 800_000  # of all the embeds of one guide; one that would pass it is only a link


class Embeds:
    def __init__(self, renderer: Renderer, library: Library) -> None:
        self._renderer = renderer
        self._library = library
        self._cases_of = cache(self._read_cases)

    def of(self, page: Page, guide: Guide) -> list[EmbedView]:
        if not (document := guide.documents.get(page.t.code)):
            return []
        views, room = [], _MOST_BYTES
        for number, (spot, caption) in enumerate(html.captions(document, page.url).items(), 1):
            embed = document.embeds.get(spot)
            citation = citations.of_embed(self._library, embed, page.t) if embed else None
            drawn = self._drawn(page, citation, number) if citation else Markup()
            if (size := len(drawn.encode(errors="replace"))) > room:
                drawn, size = Markup(), 0
            room -= size
            views.append(embed_view(page, self._library, citation, caption, drawn))
        return views

    def _drawn(self, page: Page, citation: Citation, number: int) -> Markup:
        run, embed, draw = citation.run, citation.embed, partial(self._draw, page)
        if embed and not run:
            return self._across_runs(page, embed)
        if not (run and run.facts and embed):
            return Markup()
        match embed.kind:
            case "case":
                return draw("parts/embeds.html", "case", self._case(page, run, embed.of, number))
            case "ranking":
                return draw("ranking/table.html", "ranking_table", ranking_view(page, rank_run(run)))
            case "classes":
                return draw("ranking/grids.html", "class_grid", classes_view(page, rank_run(run)))
            case "cost":
                return draw("ranking/plot.html", "plot", cost_view(page, rank_run(run)))
            case "matrix":
                return draw("parts/matrix.html", "matrix", matrix_embed(page, run))
            case "confusion":
                return draw("parts/confusion.html", "confusion", confusion_view(page, run, run.facts, embed.of))
        return draw("parts/figures.html", "table", results_table(page, run, run.facts))

    def _across_runs(self, page: Page, embed: Embed) -> Markup:
        """Draw the current ranking of the kit that `embed` names or, if it names none, the table over all kits."""
        library = self._library
        if embed.subject and (ranking := leading_ranking(library.kits[embed.subject])):
            return self._draw(page, "ranking/table.html", "ranking_table", ranking_view(page, ranking))
        if not embed.subject and (overall := overall_of(library, latest_results(library))):
            return self._draw(page, "ranking/overall.html", "overall", overall_view(page, overall))
        return Markup()

    def _draw(self, page: Page, template: str, macro: str, view: object) -> Markup:
        return self._renderer.fragments(template, macro, page.t.code, [view])[0]

    def _case(self, page: Page, run: Run, case: str, number: int) -> EmbeddedCase:
        t, (kit, cases) = page.t, self._cases_of(run)
        results, outputs = cases[case], Outputs(kit, run, t)
        return EmbeddedCase(
            name=t("matrix.case") + f" {results.case.id}",
            class_name=run.version.prose_in(t.code).class_name(results.case.class_name),
            anchor=f"embed.{number}",  # no heading's anchor has a dot
            statement=self._draw(page, "parts/statements.html", "statement", statement_view(kit, results.case, t)),
            columns=[Column(run.name_of(counts.id), outputs.of(results, counts.id)) for counts in run.configurations],
        )

    def _read_cases(self, run: Run) -> tuple[Kit, dict[str, CaseResults]]:
        """Read a run's receipt again, for its kit and for the results of every case that a guide embeds."""
        audit, found = self._library.audit, dict[str, CaseResults]()
        embeds = (embed for document in self._library.documents() for embed in document.embeds.values())
        wanted = {embed.of for embed in embeds if embed.kind == "case" and embed.subject == run.subject}
        kit = audit.load(run.version.subject)
        audit.verify(audit.open(receipt_path(run.subject)), kit, partial(_among, wanted), found.update)
        return kit, found


def _among(wanted: Collection[str], part: Part) -> dict[str, CaseResults]:
    return {name: results for results in part.cases if (name := slug(results.case.id)) in wanted}
