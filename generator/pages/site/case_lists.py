"""What leads to every case of a kit version or a run: its pages of lists, and the index that its filters load."""

from collections.abc import Iterator
from functools import cache, partial

from generator.evidence import jsontext
from generator.library import addresses
from generator.library.facts.cases import CaseLists
from generator.library.library import Library, Run, Version, version_of
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.views.case_links import case_anchor
from generator.pages.views.case_lists import case_lists_page
from generator.pages.views.common import Link
from generator.pages.views.explorer import case_index


def case_list_files(
    renderer: Renderer, library: Library, target: Version | Run, lists: CaseLists
) -> Iterator[SiteFile]:
    version = version_of(target)
    link_to = cache(partial(_link_to, version))
    for number in range(1, len(lists.pages) + 1):
        for page in renderer.in_languages(addresses.lists_page(target.subject, number), target.languages, listed=False):
            yield renderer.page("case_lists.html", page, case_lists_page(page, library, target, lists, number, link_to))
    # A script, and not JSON, because a page that is opened from disk may load nothing else.
    index = jsontext.dump_record(case_index(target, map(renderer.theme.language, target.languages)))
    yield SiteFile(addresses.case_index(target.subject), b"window.caseIndex = " + index.strip() + b";\n")


def _link_to(version: Version, case_id: str) -> Link:
    anchor = case_anchor(case_id)
    return Link(case_id, f"../../cases/{version.case_pages[anchor.removeprefix('case-')]}/index.html#{anchor}")
