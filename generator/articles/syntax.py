"""Markdown's syntax: CommonMark with GitHub's tables, strikethrough, callouts, footnotes and bare links."""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore, smartquotes, text_join
from markdown_it.token import Token

from generator.articles.embed_lines import with_embeds

_BARE_LINK = re.compile(r"https?://|www\.")


def parse_prose(text: str) -> list[Token]:
    """Raw HTML stays text. `curl_quotes` must follow before the tokens are rendered."""
    tokens = _parser("[^" in text, bool(_BARE_LINK.search(text))).parse(text)
    return _with_figures(with_embeds(tokens, parse_line)) if "![" in text else tokens


def parse_line(text: str) -> Token:
    """A token whose children are the words."""
    return _parser(False, False).parseInline(text)[0]


def plain_line(text: str) -> Token:
    """The same for a text that is not Markdown."""
    return Token("inline", "", 0, children=[Token("text", "", 0, content=text)], content=text)


def parse_article(text: str) -> list[Token]:
    """Other dialects indent their callouts and tabs, so an indented block is read as text."""
    from mdit_py_plugins.footnote import footnote_plugin

    return MarkdownIt("js-default", {"html": True}).disable("code").use(footnote_plugin).parse(text)


def curl_quotes(tokens: list[Token], quotes: Sequence[str]) -> None:
    """All but those that were escaped. `quotes` open and close the outer, then the inner."""
    state = StateCore("", _typographer(tuple(quotes)), {}, tokens)
    smartquotes(state)
    text_join(state)


@cache
def _parser(footnotes: bool, bare_links: bool) -> MarkdownIt:
    """A plugin is imported only for a text that may need it."""
    parser = MarkdownIt("js-default", {"alerts": True}).disable("text_join")
    if footnotes:
        from mdit_py_plugins.footnote import footnote_plugin

        parser.use(footnote_plugin, inline=False)
    if bare_links:
        from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

        parser.use(gfm_autolink_plugin)
    return parser


@cache
def _typographer(quotes: tuple[str, ...]) -> MarkdownIt:
    return MarkdownIt("zero", {"typographer": True, "quotes": quotes})


def _with_figures(tokens: list[Token]) -> list[Token]:
    """A picture that is alone in its paragraph becomes a figure."""
    result = []
    for index, token in enumerate(tokens):
        result.append(token)
        if [child.type for child in token.children or []] != ["image"]:
            continue
        opening, closing = tokens[index - 1], tokens[index + 1]
        is_evidence = re.search("/badges/|kits/.*/charts/", token.content)  # whose description is checked in place
        if opening.type == "paragraph_open" and not opening.hidden and not is_evidence:
            opening.type, closing.type = "figure_open", "figure_close"
            opening.tag = closing.tag = "figure"
            result += _caption(token)
    return result


def _caption(inline: Token) -> list[Token]:
    """The picture's title, or else its description. It is prose like any other, and may cite."""
    (image,) = inline.children or []
    if title := image.attrs.pop("title", ""):
        words = parse_line(str(title))
    else:
        words = image.meta["caption"] = Token("inline", "", 0, children=image.children, content=image.content)
        image.children = None
    words.map = inline.map
    caption = [Token("caption_open", "figcaption", 1), words, Token("caption_close", "figcaption", -1)]
    return caption if words.children else []
