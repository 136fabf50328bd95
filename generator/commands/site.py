"""`check` and `build`: verifying the whole project and, for `build`, writing its site into a folder."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from generator.articles.links import link_prose
from generator.evidence.problems import Problems
from generator.library.library import Library
from generator.library.survey import survey
from generator.pages.site.writer import render_site
from generator.pages.theme import Theme
from generator.project import disk, site_folder
from generator.project.layout import Project, file_info, real
from generator.project.releases.drafts import Drafts, find_drafts
from generator.project.releases.git_history import check_only_grew
from generator.project.releases.publication import Publication
from generator.project.settings import Settings, read_settings


class Checked(NamedTuple):
    library: Library
    drafts: Drafts
    earlier_releases: int | None  # how many there were at the commit that `since` names


def check(project: Project, kit: str | None, since: str | None, progress: Callable[[str], None]) -> Checked:
    """Run all the checks of a build, on drafts too, and write nothing. `kit` limits them to one kit version."""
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


def default_folder(project: Project, *, with_drafts: bool) -> Path:
    return project.root / "site" / ("preview" if with_drafts else "public")


def is_deployed(project: Project, folder: Path) -> bool:
    return real(folder).is_relative_to(real(default_folder(project, with_drafts=False)))


def build(
    project: Project, target: Path, progress: Callable[[str], None], on_busy: Callable[[], None], *, with_drafts: bool
) -> tuple[Library, Drafts]:
    """Write the site into `target`, and return its checked contents and the drafts."""
    with disk.locked(project.root, on_busy):
        released = Publication(project)
        drafts = find_drafts(released)
        publication = released.including(drafts.releasable) if with_drafts else released
        with site_folder.replacing(project, target) as create:
            library = render_site(publication, create, preview=with_drafts, progress=progress)
    return library, drafts
