"""The files that a site holds as they are, or as a tombstone once they are removed."""

from collections.abc import Iterator

from generator.library import addresses
from generator.library.library import Library
from generator.library.prose.texts import attachments_of
from generator.pages.site import downloads
from generator.pages.site.renderer import SiteFile
from generator.pages.theme import Theme
from generator.project.bundles import wheel
from generator.project.layout import KIT_ROLES
from generator.project.releases.publication import Publication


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
    return SiteFile(url, downloads.tombstone(publication.entry(path).sha256))
