"""`check`: running all of a build's checks, on drafts too, and writing nothing."""

from collections.abc import Callable
from typing import NamedTuple

from generator.articles.links import link_prose
from generator.evidence.problems import Problems
from generator.library.library import Library
from generator.library.survey import survey
from generator.pages.theme import Theme
from generator.project.layout import Project, file_info
from generator.project.releases.drafts import Drafts, find_drafts
from generator.project.releases.git_history import check_only_grew
from generator.project.releases.publication import Publication
from generator.project.settings import Settings, read_settings


class Checked(NamedTuple):
    library: Library
    drafts: Drafts
    earlier_releases: int | None  # how many there were at the commit that `since` names


def check(project: Project, kit: str | None, since: str | None, progress: Callable[[str], None]) -> Checked:
    """With `kit`, only that kit version is checked."""
    only = project.resolve_kit(kit) if kit else None
    problems, settings = Problems(), Settings(title="")
    with problems.gathering():
        earlier_releases = check_only_grew(project, since) if since else None
    if only is None:
        with problems.gathering():
            settings = read_settings(project)
    with problems.gathering():
        released, theme = Publication(project), Theme(project)
        drafts = find_drafts(released)
        if any(file_info(path).role == "notice" for path in drafts.new):
            # A draft notice could hide a problem that still stops `build`, so check without the drafts first.
            _checked(released, theme, settings, progress, only)
        library = _checked(released.including(drafts.releasable), theme, settings, progress, only)
    problems.raise_any()
    return Checked(library, drafts, earlier_releases)


def _checked(
    publication: Publication, theme: Theme, settings: Settings, progress: Callable[[str], None], only: str | None
) -> Library:
    library = survey(publication, settings, progress, only)
    if only is None:
        link_prose(library, theme, settings.base_url)
    return library
