"""The page for a wrong address, and the preview's page for a site that cannot be built."""

from collections.abc import Sequence

from generator.evidence.problems import Problem, Refused
from generator.library import addresses
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.theme import Theme
from generator.pages.views.message import message_view
from generator.project.layout import DEFAULT_LANGUAGE, Project
from generator.project.settings import Settings, read_settings

_FILE = "404.html"


def not_found_page(renderer: Renderer) -> SiteFile:
    base_url = renderer.settings.base_url
    return _message(renderer, base_url and base_url + addresses.HOME, [])


def preview_message(project: Project, problems: Sequence[Problem]) -> bytes:
    """With no problems, it says that there is no such page. The problem may be in the project's own theme."""
    try:
        renderer = Renderer(Theme(project), read_settings(project), preview=True, has_guides=False)
        return _message(renderer, "/", problems).data
    except (Refused, OSError):
        settings = Settings(title=project.root.resolve().name)
        renderer = Renderer(Theme(), settings, preview=True, has_guides=False)
        return _message(renderer, "/", problems).data


def _message(renderer: Renderer, home: str, problems: Sequence[Problem]) -> SiteFile:
    t, kind = renderer.theme.language(DEFAULT_LANGUAGE), "broken" if problems else "missing"
    view = message_view(renderer.theme, t(f"{kind}.title"), t(f"{kind}.text"), home, problems)
    return renderer.file(_FILE, _FILE, view)
