"""The files that need a whole kit or receipt, written while it is in memory."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from generator.evidence.kit import Kit
from generator.pages import addresses, downloads
from generator.pages.addresses import CASES_PER_PAGE
from generator.pages.library import Library, Run, Version
from generator.pages.matrix import matrix_rows
from generator.pages.outputs import Outputs, group_attempts
from generator.pages.renderer import Renderer
from generator.project.audit import Verified
from generator.project.bundles import make_bundle
from generator.readout.summary import Readout

_BETWEEN_CASES = "<!-- next case -->"


class CasePages:
    def __init__(self, renderer: Renderer) -> None:
        self.renderer = renderer
        # The current kit's cases as HTML, by language: the same on its own pages and on those of each receipt.
        self._briefs: dict[str, list[Markup]] = {}

    def kit(self, library: Library, version: Version, kit: Kit) -> None:
        cases = list(kit.cases.values())
        self._briefs = {}
        for language in version.languages:
            html = self.renderer.fragment("parts/briefs.html", language, cases=cases, between=Markup(_BETWEEN_CASES))
            briefs = self._briefs[language] = html.split(_BETWEEN_CASES)
            for url, part, paging in _pages(version.subject, len(cases)):
                entries = zip(cases[part], briefs[part], strict=True)
                values = {"library": library, "version": version, "entries": entries} | paging
                self.renderer.page("kit_cases.html", url, language, version.languages, **values)

    def run(self, library: Library, run: Run, kit: Kit, verified: Verified, readout: Readout) -> None:
        write, folder = self.renderer.write, addresses.folder(run.subject)
        write(f"{folder}/receipt.json", verified.data)
        write(f"{folder}/results.csv", downloads.results_csv(verified.receipt, kit, readout))
        if run.release:
            write(f"{folder}/bundle.zip", make_bundle(library.publication, verified.path, verified.data, run.release))
        cases, attempts = list(kit.cases.values()), group_attempts(verified.receipt["attempts"])
        rows = matrix_rows(readout, cases)
        for language in run.languages:
            outputs = Outputs(kit, self.renderer.theme.language(language))
            for url, part, paging in _pages(run.subject, len(cases)):
                columns = (
                    [
                        outputs.of(case, attempts.get((case.id, name), []), cells)
                        for name, cells in readout.cells.items()
                    ]
                    for case in cases[part]
                )
                entries = zip(rows[part], self._briefs[language][part], columns, strict=True)
                values = {"library": library, "run": run, "rows": rows[part], "entries": entries} | paging
                self.renderer.page("receipt_cases.html", url, language, run.languages, **values)


def _pages(subject: str, total: int) -> Iterator[tuple[str, slice, dict[str, Any]]]:
    count = addresses.page_count(total)
    for number, start in enumerate(range(0, total, CASES_PER_PAGE), 1):
        end = min(start + CASES_PER_PAGE, total)
        paging = {"number": number, "pages": count, "first": start + 1, "last": end}
        yield addresses.cases_page(subject, number), slice(start, end), paging
