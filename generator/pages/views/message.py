"""A page that only says something: that an address is wrong, or that a preview cannot be built."""

import base64
import hashlib
from collections.abc import Iterable

from markupsafe import Markup
from msgspec import Struct

from generator.evidence.problems import Problem
from generator.pages.theme import Theme


class ListedProblem(Struct):
    text: str
    remedy: str


class Message(Struct):
    """It is served at any depth, so it can load nothing by a relative URL and carries the site's style itself."""

    title: str
    text: str
    home: str  # empty if the site's address is not known
    problems: list[ListedProblem]
    style: Markup
    style_digest: str


def message_view(theme: Theme, title: str, text: str, home: str, problems: Iterable[Problem] = ()) -> Message:
    # A browser hashes the style after it has turned every line ending into a line feed.
    style = "\n".join(line for name in ("assets/site.css", "404.css") for line in theme.text(name).splitlines())
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    listed = [ListedProblem(str(problem), problem.remedy) for problem in problems]
    return Message(title, text, home, listed, Markup(style), digest)
