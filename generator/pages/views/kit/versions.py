"""The list of a kit's versions, and the list of one version's files."""

from bisect import bisect_left

from msgspec import Struct

from generator.library import addresses
from generator.library.library import Library, Version, count_runs
from generator.pages.views.common import Link, ReleaseLink, release_link
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page

_NEARBY = 3  # on each side


class ListedVersion(Struct):
    link: Link
    tags: list[str]
    cases: str
    runs: str
    release: ReleaseLink | None
    reason: str  # why it was revised


def nearby_versions(page: Page, library: Library, version: Version) -> list[ListedVersion]:
    """The versions to list on a version's page: the newest, and those just before and after it."""
    versions = library.kits[version.subject.kit]
    place = bisect_left(versions, version.number, key=lambda other: other.number)
    shown = dict.fromkeys([*versions[max(place - _NEARBY, 0) : place + _NEARBY + 1], versions[-1]])
    return [listed_version(page, other) for other in reversed(shown)]


def listed_version(page: Page, version: Version) -> ListedVersion:
    revision = version.facts.settings.revision if version.facts else None
    return ListedVersion(
        link=Link(f"{version.kit} {version.version}", page.to(version)),
        tags=status_tags(version, page.t),
        cases=page.t("case.count", n=version.case_count),
        runs=page.t("kit.run_count", n=count_runs(version.runs)),
        release=release_link(page, version.release) if version.release else None,
        reason=revision.reason if revision else "",
    )


class ListedFile(Struct):
    link: Link
    sha256: str


def file_list(page: Page, version: Version) -> list[ListedFile]:
    return [ListedFile(file_link(page, version, path), digest) for path, digest in version.files.items()]


def file_link(page: Page, version: Version, path: str) -> Link:
    return Link(path.removeprefix(f"kits/{version.subject}/"), page.file(addresses.kit_file(path)))
