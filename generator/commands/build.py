"""`build`: making the site in a folder."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from generator.library.library import Library
from generator.pages.site.writer import render_site
from generator.project import disk, site_folder
from generator.project.layout import Project, real
from generator.project.releases.drafts import Drafts, find_drafts
from generator.project.releases.publication import Publication


class Built(NamedTuple):
    library: Library
    drafts: Drafts


def default_folder(project: Project, *, with_drafts: bool) -> Path:
    return project.root / "site" / ("preview" if with_drafts else "public")


def is_deployed(project: Project, folder: Path) -> bool:
    return real(folder).is_relative_to(real(default_folder(project, with_drafts=False)))


def build(
    project: Project, target: Path, progress: Callable[[str], None], on_busy: Callable[[], None], *, with_drafts: bool
) -> Built:
    with disk.locked(project.root, on_busy):
        released = Publication(project)
        drafts = find_drafts(released)
        publication = released.including(drafts.releasable) if with_drafts else released
        with site_folder.replacing(project, target) as create:
            library = render_site(publication, create, preview=with_drafts, progress=progress)
    return Built(library, drafts)
