"""Writing a whole site, step by step."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from generator.articles.links import link_prose
from generator.evidence.kits.kit import Kit
from generator.evidence.receipts.parts import Part
from generator.library.library import Library, Run, Version
from generator.library.survey import Batch, OpenReceipt, Survey, VerifiedReceipt
from generator.pages.site import case_indexes
from generator.pages.site.case_pages import CasePages
from generator.pages.site.downloads import Downloads, copied_files, csv_header, csv_lines
from generator.pages.site.linked_pages import linked_pages
from generator.pages.site.renderer import HeldFiles, Renderer, SiteFile, SiteFiles
from generator.pages.theme import Theme
from generator.pages.views.overview.site_files import sitemaps
from generator.project import workers
from generator.project.layout import receipt_path
from generator.project.releases.publication import Publication
from generator.project.settings import read_settings
from generator.project.site_folder import Create

_PAGE_BYTES_OF_A_RESULT = 50_000  # roughly, on the pages other than those of cases


def render_site(publication: Publication, create: Create, *, preview: bool, progress: Callable[[str], None]) -> Library:
    """Check a publication and write its files. If this raises, what was written must be thrown away."""
    writer = SiteWriter(publication, SiteFiles(create), preview=preview, progress=progress)
    writer.verify_and_write_cases()
    writer.link()
    writer.write_noticed()
    writer.write_the_rest()
    return writer.survey.library


class _PartFiles(NamedTuple):
    pages: list[SiteFile]
    result_lines: bytes  # of results.csv
    word_lines: list[bytes]


class SiteWriter:
    """The steps of `render_site`."""

    def __init__(
        self, publication: Publication, site: SiteFiles, *, preview: bool, progress: Callable[[str], None]
    ) -> None:
        theme, settings = Theme(publication.project), read_settings(publication.project)
        self.survey = Survey(publication, settings, progress)
        self._renderer = Renderer(theme, settings, preview=preview, has_guides=self.survey.library.has_guides)
        self._site = site
        self._downloads = Downloads(publication)

    def verify_and_write_cases(self) -> None:
        """Verify every run and write the pages of cases, in one pass. After a problem, verify without writing."""
        survey = self.survey
        for batch in survey.batches():
            pages: dict[str, CasePages] = {}
            if not survey.problems.found:
                with survey.problems.gathering():
                    pages = {ref: self._write_kit_cases(version, kit) for ref, (version, kit) in batch.items()}
            if survey.problems.found:
                survey.check_receipts(batch)
            else:
                self._write_receipts(batch, pages)

    def link(self) -> None:
        """Raise any problems found so far, and then resolve the links and citations in all prose."""
        self.survey.finish()
        link_prose(self.survey.library, self._renderer.theme, self._renderer.settings.base_url)
        self.survey.audit.progress("Writing the pages")

    def write_noticed(self) -> None:
        """Write what the first pass left out: pages of cases that show a notice, and the downloads of closed runs."""
        audit, library = self.survey.audit, self.survey.library
        for run in library.runs.values():
            if not run.facts:
                self._downloads.write_closed(self._site, run)
        for version in library.versions.values():
            runs = [run for run in version.runs if run.facts and _shows_notices(run)]
            if not version.facts or not (runs or _shows_notices(version)):
                continue
            kit = audit.load(version.subject)
            pages = CasePages(self._renderer, library, version, kit)
            pages.draw_kit(self._site.add if _shows_notices(version) else None)
            for run in runs:
                audit.verify(audit.open(receipt_path(run.subject)), kit, partial(_drawn, pages, run), self._site.add)

    def write_the_rest(self) -> None:
        library = self.survey.library
        self._site.add(copied_files(library, self._renderer.theme))
        sizes = [_PAGE_BYTES_OF_A_RESULT for run in library.runs.values() for _ in run.configurations]
        workers.for_sizes(sizes)(list, linked_pages(self._renderer, library), self._site.add)
        self._site.add(self._sitemaps())

    def write_the_rest_lazily(self) -> Iterator[SiteFile]:
        """Like `write_the_rest`, but write and yield one file at a time, so that the caller can stop at any of them."""
        renderer, library = self._renderer, self.survey.library
        for file in chain(copied_files(library, renderer.theme), *linked_pages(renderer, library), self._sitemaps()):
            self._site.add([file])
            yield file

    def _sitemaps(self) -> Iterator[SiteFile]:
        for url, view in sitemaps(
            self.survey.library, self._site.listed_urls, self._renderer.settings.base_url
        ).items():
            yield self._renderer.file("sitemap.xml", url, view)

    def _write_kit_cases(self, version: Version, kit: Kit) -> CasePages:
        pages = CasePages(self._renderer, self.survey.library, version, kit)
        with case_indexes.writing_words(self._site, version) as add_words:
            pages.draw_kit(None if _shows_notices(version) else self._site.add, add_words)
        return pages

    def _write_receipts(self, batch: Batch, pages: dict[str, CasePages]) -> None:
        survey = self.survey

        def write(path: str, site: SiteFiles) -> VerifiedReceipt:
            opened = survey.open(batch, path)
            return self._write_receipt(opened, pages[opened.kit.ref], site)

        def in_worker(path: str) -> tuple[VerifiedReceipt, list[SiteFile]]:
            files = HeldFiles()  # a worker may write nothing, so it returns its files
            return write(path, files), files.held

        def keep(done: tuple[VerifiedReceipt, list[SiteFile]]) -> None:
            verified, files = done
            survey.add_run(batch, verified)
            self._site.add(files)

        survey.audit.each_receipt(batch, in_worker, keep, job_in_parent=lambda path: (write(path, self._site), []))

    def _write_receipt(self, opened: OpenReceipt, pages: CasePages, site: SiteFiles) -> VerifiedReceipt:
        run, stored = opened.run, opened.stored
        # The site of a large run would be twice the size if its outputs stood in every download.
        with_outputs = not stored.receipt.parts

        def draw(part: Part) -> _PartFiles:
            drawn = [] if _shows_notices(run) else _drawn(pages, run, part)
            words = case_indexes.word_lines(run, part.start, map(case_indexes.output_texts, part.cases))
            return _PartFiles(drawn, csv_lines(run, part, with_outputs=with_outputs), words)

        header = csv_header(with_outputs=with_outputs)
        with (
            self._downloads.writing(site, run, stored.data, header) as add_part,
            case_indexes.writing_words(site, run) as add_words,
        ):

            def keep(files: _PartFiles) -> None:
                site.add(files.pages)
                add_part(files.result_lines)
                add_words(files.word_lines)

            return self.survey.verify(opened, draw, keep)


def _drawn(pages: CasePages, run: Run, part: Part) -> list[SiteFile]:
    return list(pages.of_part(run, part))


def _shows_notices(target: Version | Run) -> bool:
    """Whether a target's pages of cases show a notice, and so must wait until the links in prose are resolved."""
    return bool(target.standing.notices)
