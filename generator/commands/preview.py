"""The `serve` command rebuilds the site in memory after each save. `theme` copies a built-in template for editing."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from generator.evidence.problems import refusal, shown, suggestion
from generator.library.library import Library
from generator.pages.site.renderer import HeldFiles, SiteFile
from generator.pages.site.writer import SiteWriter
from generator.pages.theme import Theme
from generator.project import disk
from generator.project.layout import Project
from generator.project.releases.drafts import find_drafts
from generator.project.releases.publication import Publication
from generator.scaffold.writer import refuse_obstacles, write_missing

_GUIDES = "site/guides/"
_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*")


@dataclass
class _Kept:
    """Results of the previous preview build that can be reused if only guides (the site's articles) have changed."""

    rests_on: object
    library: Library
    files: list[SiteFile]
    noticed: list[SiteFile] | None = None


class Previewer:
    """Builds the site in memory. If only guides have changed since the last build, nothing is verified again."""

    def __init__(self, root: Path, progress: Callable[[str], None]) -> None:
        self._root = root
        self._progress = progress
        self._kept: _Kept | None = None

    def files(self, stamps: Mapping[str, object]) -> Iterator[tuple[str, bytes]]:
        """Check the site, drafts included, and return the URL and content of each of its files.

        `stamps` maps each source file's path to a value that changes whenever the file does. If only guides have
        changed, the remaining pages are rendered as the result is read, since a large site has thousands of them.
        """
        released, site = Publication(Project(self._root)), HeldFiles()
        publication = released.including(find_drafts(released).releasable)
        writer = SiteWriter(publication, site, preview=True, progress=self._progress)
        library = writer.survey.library
        others = {path: stamp for path, stamp in stamps.items() if not path.startswith(_GUIDES)}
        rests_on = (others, library.has_guides, library.languages)  # every page's frame shows the last two

        earlier = self._kept
        if self._kept and self._kept.rests_on == rests_on:
            writer.survey.adopt(self._kept.library)
            site.add(self._kept.files)
        else:
            self._kept = None
            writer.verify_and_write_cases()
            if not writer.survey.problems.found:
                self._kept = _Kept(rests_on, library, list(site.held))
        writer.link()
        assert self._kept, "linking raises if anything has failed"
        if self._kept.noticed is None or _may_show_a_guide(library):
            before = len(site.held)
            writer.write_noticed()
            self._kept.noticed = site.held[before:]
        else:
            site.add(self._kept.noticed)
        if self._kept is earlier:
            return ((file.url, file.data) for file in chain(list(site.held), writer.write_the_rest_lazily()))
        writer.write_the_rest()
        return ((file.url, file.data) for file in site.held)


def _may_show_a_guide(library: Library) -> bool:
    """Return whether any notice may link to a guide. If so, editing the guide's title can change the case pages."""
    notices = [document for texts in library.notices.values() for document in texts.values()]
    return any("guides" in link.href for document in notices for link in document.links)


def built_in_files() -> list[str]:
    return sorted(Theme())


def copy_built_in(project: Project, source: str, target: str) -> str:
    """Copy a built-in theme file into the project and return its path. Both arguments are relative to templates/."""
    theme, source, target = Theme(), source.removeprefix("templates/"), target.removeprefix("templates/")
    if source not in theme:
        remedy = f"{suggestion(source, sorted(theme))} `theme` alone lists them all."
        raise refusal("", "", f"the built-in theme has no {shown(source)}", remedy, "missing")
    if not _NAME.fullmatch(target):
        raise refusal(
            "", "", f"{shown(target)} is not a file name inside templates/", "Write one like strings/de.yaml.", "shape"
        )
    path = f"templates/{target}"
    with disk.locked(project.root):
        refuse_obstacles(project.root, [path])
        if not write_missing(project.root, {path: theme.read(source)}):
            raise refusal(path, "", "this already exists", "Edit it, or move it away to get a fresh copy.", "exists")
    return path
