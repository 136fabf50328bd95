"""The manual's links lead somewhere, and its commands are those that the program has."""

import re
import shlex
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from generator.cli.usage import make_parser
from scripts import command_reference
from tests.support.projects import REPOSITORY

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CHANGELOG.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def addresses(page):
    """Return the addresses of a page's links and pictures, leaving out any that are inside code."""
    inline = [child for token in tokens(page) for child in token.children or []]
    return [address for child in inline if (address := child.attrs.get("href", child.attrs.get("src")))]


def anchors(page):
    """Return the anchors that GitHub makes from a page's headings."""
    found = tokens(page)
    headings = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    broken = []
    for address in addresses(page):
        url = urlsplit(address)
        if url.scheme:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
            broken.append(address)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    text = "# The `kit.yaml` file\n\n[a](#the-kityaml-file) [b](a.md#gone) ![c](gone.png) `[d](code.md)`\n"
    page.write_text(text, encoding="utf-8")
    assert broken_links(page) == ["a.md#gone", "gone.png"]


def test_the_page_of_commands_is_up_to_date():
    written = command_reference.PAGE.read_text(encoding="utf-8")
    assert written == command_reference.page(), "Remake it with `python -m scripts.command_reference`."
    assert set(make_parser()[1].parsers) <= anchors(command_reference.PAGE)


def test_the_parser_takes_every_example_in_the_reference():
    pages = (REPOSITORY / "docs/reference").glob("*.md")
    scripts = [token.content for page in pages for token in tokens(page) if token.info == "sh"]
    examples = re.findall(r"^evidence-generator (.+)", "".join(scripts).replace("\\\n", ""), re.MULTILINE)
    parser, commands = make_parser()
    used = {parser.parse_args(shlex.split(example, comments=True)).command for example in examples}
    assert used == set(commands.parsers)
