"""A kit version's files, with their hashes."""

from msgspec import Struct

from generator.library import addresses
from generator.library.library import Version
from generator.pages.views.common import Link
from generator.pages.views.page import Page


class ListedFile(Struct):
    link: Link
    sha256: str


def file_list(page: Page, version: Version) -> list[ListedFile]:
    return [ListedFile(file_link(page, version, path), digest) for path, digest in version.files.items()]


def file_link(page: Page, version: Version, path: str) -> Link:
    return Link(path.removeprefix(f"kits/{version.subject}/"), page.file(addresses.kit_file(path)))
