"""Finished tokens as HTML. The content security policy allows no inline style, so all styling is by class."""

from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup, escape

from generator.language.untranslated import Untranslated
from generator.library import addresses
from generator.library.prose.document import Document
from generator.library.prose.passages import Spot, plain_text

_OPTIONS = MarkdownIt("zero").options
Tokens = Sequence[Token]


def document_html(document: Document, page_url: str) -> Markup:
    return Markup().join(stretches(document, page_url))


def stretches(document: Document, page_url: str) -> list[Markup]:
    """The HTML before each embed, and after the last."""
    tokens = document.tokens
    ends = [place for place, token in enumerate(tokens) if token.type == "embed"]
    return [_render(document, tokens[start + 1 : end], page_url) for start, end in pairwise([-1, *ends, len(tokens)])]


def captions(document: Document, page_url: str) -> dict[Spot, Markup]:
    """The caption of each embed, in order."""
    lines = (token.meta["caption"] for token in document.tokens if token.type == "embed")
    spots = (spot for spot in document.links if spot.kind == "embed")
    return {spot: _render(document, [line], page_url) for spot, line in zip(spots, lines, strict=True)}


def description_html(document: Document, page_url: str) -> Markup:
    if plain_text(document.description) in document.annotated:
        return escape(document.summary)
    return _render(document, [document.description] if document.description else [], page_url)


def _render(document: Document, tokens: Tokens, page_url: str) -> Markup:
    assert document.t, f"the links of {document.path} are not resolved yet"
    env = {"page": page_url, "prefix": document.anchor_prefix, "t": document.t}
    return Markup(_RENDERER.render(tokens, _OPTIONS, env))


class _Renderer(RendererHTML):
    """Each method draws the tokens of its name."""

    def text(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        """Words that a catalogue lacks keep their mark."""
        words = tokens[idx].content
        return str(escape(words)) if hasattr(words, "__html__") else super().text(tokens, idx, options, env)

    def link_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        if "url" in token.meta:
            filters = str(token.attrs["href"]).partition("#")[0].partition("?")[2]  # of a page of cases
            token.attrs["href"] = addresses.relative(env["page"], _encoded(token.meta["url"], filters))
        return self.renderToken(tokens, idx, options, env)

    def notes(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        note, dagger = tokens[idx].meta["note"], tokens[idx].meta["dagger"]
        mark = f'<sup title="{escape(dagger)}">†</sup>' if dagger else ""
        before, after = tokens[idx].meta["brackets"]
        return mark + (f'<span class="note">{before}{escape(note)}{after}</span>' if note else "")

    def image(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        description = token.meta.get("description") or plain_text(token.meta.get("caption", token))
        if "url" not in token.meta:  # it is no longer published
            return "" if "caption" in token.meta else str(escape(description))
        token.attrs["src"] = addresses.relative(env["page"], _encoded(token.meta["url"]))
        token.attrs["alt"] = description
        return self.renderToken(tokens, idx, options, env)

    def embedded(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        """An embed's picture, which opens its caption. A template draws it."""
        return ""

    def heading_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        anchors = token.meta.get("anchors", [])
        if anchors:
            token.attrs["id"] = anchors[0]
        earlier = "".join(f'<span id="{escape(anchor)}"></span>' for anchor in anchors[1:])
        return self.renderToken(tokens, idx, options, env) + earlier

    def fence(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        code, words = tokens[idx].content, tokens[idx].info.split()
        if not words:
            return f'<pre tabindex="0"><code>{escape(code)}</code></pre>\n'
        from generator.articles.code_blocks import highlighted

        return (
            f'<pre tabindex="0"><code class="language-{escape(words[0])}">{highlighted(code, words[0])}</code></pre>\n'
        )

    code_block = fence

    def table_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return '<div class="scroll" tabindex="0"><table>\n'

    def table_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>\n"

    def td_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = str(style).removeprefix("text-align:")
        if not tokens[idx + 1].content:  # an empty header heads nothing
            token.tag = tokens[idx + 2].tag = "td"
        return self.renderToken(tokens, idx, options, env)

    th_open = td_open

    def alert_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        kind = tokens[idx].info.lower()
        tokens[idx + 1].attrs["class"] = "callout-title"
        tokens[idx + 2].children = [Token("text", "", 0, content=env["t"](f"callout.{kind}"))]
        return f'<div class="callout callout-{kind}" role="note">\n'

    def footnote_ref(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        note, mark = _footnote_anchors(tokens[idx], env)
        return f'<sup><a id="{mark}" href="#{note}" role="doc-noteref">{tokens[idx].meta["id"] + 1}</a></sup>'

    def footnote_block_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<ol class="footnotes" aria-label="{escape(env["t"]("guide.notes"))}">\n'

    def footnote_block_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</ol>\n"

    def footnote_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<li id="{_footnote_anchors(tokens[idx], env)[0]}">'

    def footnote_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</li>\n"

    def footnote_anchor(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        mark, label = _footnote_anchors(tokens[idx], env)[1], env["t"]("guide.back")
        language = ' lang="en"' if isinstance(label, Untranslated) else ""
        return f' <a class="back" href="#{mark}" role="doc-backlink" aria-label="{escape(label)}"{language}>↑</a>'


def _footnote_anchors(token: Token, env: EnvType) -> tuple[str, str]:
    """Of the footnote, and of one of its marks. No heading's anchor has a dot."""
    note = f"{env['prefix']}fn.{token.meta['id'] + 1}"
    return note, f"{note}.{token.meta.get('subId', 0) + 1}"


def _encoded(url: str, query: str = "") -> str:
    """A picture's name may have spaces."""
    path, mark, fragment = url.partition("#")
    return quote(path) + (query and f"?{query}") + mark + fragment


_RENDERER = _Renderer()
