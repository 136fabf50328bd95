"""The files that a site offers for download, and the tombstones that replace those that were removed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from generator.evidence import jsontext
from generator.evidence.records.receipts import ConfigurationCounts
from generator.library import addresses
from generator.library.library import Library, Run
from generator.library.prose.texts import attachments_of
from generator.pages.site import results_csv
from generator.pages.site.renderer import SiteFile, SiteFiles
from generator.pages.theme import Theme
from generator.project.bundles import wheel
from generator.project.bundles.writer import Archive, Bundler
from generator.project.layout import KIT_ROLES, receipt_path
from generator.project.releases.publication import Publication


class Downloads:
    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._bundler = Bundler(publication)

    @contextmanager
    def writing(self, site: SiteFiles, run: Run, receipt: bytes, header: bytes) -> Iterator[Callable[[bytes], object]]:
        """Write a run's downloads. The context yields a function that appends one part's lines to results.csv."""
        site.add([_download(run, "receipt.json", receipt)])
        with site.create(addresses.download(run.subject, "results.csv")) as results:
            results.write(header)
            yield results.write
        if run.release:  # a draft has no bundle
            with site.create(addresses.download(run.subject, "bundle.zip")) as stream:
                self._bundler.write(run.subject, run.release, receipt, stream)

    def write_closed(self, site: SiteFiles, run: Run) -> None:
        """Write a withdrawn run's downloads, or the tombstones that replace a removed run's."""
        path, results = receipt_path(run.subject), results_csv.recorded(run)
        if path in self._publication.entries and run.release:
            with self.writing(site, run, self._publication.read(path), results):
                return
        receipt = tombstone(run.sha256, run.configurations)
        bundle = Archive().adding({"REMOVED.json": receipt}).sealed()
        files = {"receipt.json": receipt, "results.csv": results, "bundle.zip": bundle}
        site.add(_download(run, name, data) for name, data in files.items())


def _download(run: Run, name: str, data: bytes) -> SiteFile:
    return SiteFile(addresses.download(run.subject, name), data)


def tombstone(digest: str, configurations: Sequence[ConfigurationCounts] = ()) -> bytes:
    recorded = [{"id": counts.id} | jsontext.plain(counts) for counts in configurations]
    return jsontext.dump_document(
        {"status": "removed", "sha256": digest} | ({"recorded": recorded} if recorded else {})
    )


def copied_files(library: Library, theme: Theme) -> Iterator[SiteFile]:
    publication = library.publication
    for path, info in publication.files.items():
        if info.role in KIT_ROLES:
            yield _copy(publication, path, addresses.kit_file(path))
        elif info.role == "image" and path in publication.removed:
            yield _copy(publication, path, addresses.image(path))
    attached = {path for document in library.documents() for path in attachments_of(document)}
    for path in sorted(attached & publication.entries.keys()):
        yield _copy(publication, path, addresses.image(path))
    for release in publication.ledger.releases:
        for name in release.own_files:
            yield SiteFile(f"releases/{release.label}/{name}", publication.project.read(f"{release.folder}/{name}"))
    if any(run.release for run in library.runs.values()):
        yield SiteFile(addresses.VERIFIER, wheel.packed())
    for name, url in theme.assets.items():
        yield SiteFile(url, theme.asset(name))


def _copy(publication: Publication, path: str, url: str) -> SiteFile:
    if path in publication.entries:
        return SiteFile(url, publication.read(path))
    return SiteFile(url, tombstone(publication.entry(path).sha256))
