"""Drawing the embeds of guides, with the macros of a run's own pages."""

from collections.abc import Collection
from functools import cache, partial

from markupsafe import Markup

from generator.articles import citations, html
from generator.articles.citations import Citation
from generator.evidence.kits.kit import Kit
from generator.evidence.names import slug
from generator.evidence.receipts.parts import CaseResults, Part
from generator.library.library import Library, Run
from generator.library.prose.texts import Guide
from generator.pages.site.renderer import Renderer
from generator.pages.views.cases.case_page import Column
from generator.pages.views.cases.outputs import Outputs
from generator.pages.views.cases.statements import statement_view
from generator.pages.views.embeds import Drawable, EmbeddedCase, EmbedView, drawable, drawable_across_runs, embed_view
from generator.pages.views.page import Page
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
        run, embed = citation.run, citation.embed
        if embed and not run and (found := drawable_across_runs(page, self._library, embed)):
            return self._draw(page, found)
        if not (run and run.facts and embed):
            return Markup()
        if embed.kind == "case":
            return self._draw(page, Drawable("parts/embeds.html", "case", self._case(page, run, embed.of, number)))
        return self._draw(page, drawable(page, run, embed))

    def _draw(self, page: Page, what: Drawable) -> Markup:
        return self._renderer.fragments(what.template, what.macro, page.t.code, [what.view])[0]

    def _case(self, page: Page, run: Run, case: str, number: int) -> EmbeddedCase:
        t, (kit, cases) = page.t, self._cases_of(run)
        results, outputs = cases[case], Outputs(kit, run, t)
        return EmbeddedCase(
            name=t("matrix.case") + f" {results.case.id}",
            class_name=run.version.prose_in(t.code).class_name(results.case.class_name),
            anchor=f"embed.{number}",  # no heading's anchor has a dot
            statement=self._draw(
                page, Drawable("parts/statements.html", "statement", statement_view(kit, results.case, t))
            ),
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
