"""Renders a document as HTML once its links are resolved.

The site's security policy forbids inline styles, so all styling uses CSS classes.
"""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup, escape

from generator.articles.wording import SourceNote
from generator.language.untranslated import Untranslated
from generator.library import addresses
from generator.library.prose.document import Document
from generator.library.prose.passages import Spot, plain_text

_OPTIONS = MarkdownIt("zero").options
Tokens = Sequence[Token]


class Line(NamedTuple):
    """The HTML of a caption or a header, with the notes that explain the figures that it cites."""

    html: Markup
    sources: Markup


def document_html(document: Document, page_url: str) -> Markup:
    return Markup().join(stretches(document, page_url))


def stretches(document: Document, page_url: str) -> list[Markup]:
    """Render a document's body as pieces of HTML, split at each embedded table or chart. N embeds give N + 1 pieces."""
    found: list[list[Markup]] = [[]]
    for block in document.body():
        if block[0].type == "embed":
            found.append([])
            continue
        html, sources = _render(document, block, page_url), source_notes(document, block, page_url)
        found[-1].append(
            Markup('<div class="cited"><div>{}</div>{}</div>\n').format(html, sources) if sources else html
        )
    return [Markup().join(blocks) for blocks in found]


def captions(document: Document, page_url: str) -> dict[Spot, Line]:
    """Return the rendered caption of each embedded table or chart, in the document's order."""
    lines = ([token.meta["caption"]] for token in document.tokens if token.type == "embed")
    spots = (spot for spot in document.links if spot.kind == "embed")
    return {
        spot: Line(_render(document, line, page_url), source_notes(document, line, page_url))
        for spot, line in zip(spots, lines, strict=True)
    }


def header_line(document: Document, line: Token | None, page_url: str) -> Markup:
    """Render a document's title or description, followed by the caveats of any cited figure that it quotes."""
    text = plain_text(line)
    return _render(document, [line] if line else [], page_url) + document.annotated.get(text, text).removeprefix(text)


def cites_a_figure(line: Token | None) -> bool:
    return bool(line and _marks([line]))


def source_notes(document: Document, block: Tokens, page_url: str) -> Markup:
    """Render the notes that give the model, kit and run behind each figure cited in a block, such as a paragraph.

    Each is a popover, but is always visible on wide screens and in print.
    """
    notes = [_source_note(source, mark, document.anchor_prefix, page_url) for mark, source in _marks(block).items()]
    return Markup('<div class="sources">\n{}</div>').format(Markup().join(notes)) if notes else Markup()


def _marks(block: Tokens) -> dict[str, SourceNote]:
    children = (child for token in block for child in token.children or ())
    return {child.meta["mark"]: child.meta["source"] for child in children if child.type == "source_mark"}


def _source_note(source: SourceNote, mark: str, prefix: str, page_url: str) -> Markup:
    def link(text: str, url: str) -> Markup:
        return Markup('<a href="{}">{}</a>').format(addresses.relative(page_url, _encoded(url)), text)

    head = Markup("<b>{}</b>").format(source.model) + (
        Markup(" <span>{}</span>").format(source.value) if source.value else ""
    )
    lines = [Markup("<span>{}</span>").format(line) for line in (head, source.measure, link(source.kit, source.url))]
    warnings = [*source.caveats, *(link(retest.text, retest.url) for retest in source.retests)]
    lines += [Markup('<span class="caveat-line">{}</span>').format(warning) for warning in warnings]
    opening = Markup('<div class="source-note" id="{}source.{}" role="note" data-mark="{}" popover>')
    return opening.format(prefix, mark, mark) + Markup("\n").join(lines) + Markup("</div>\n")


def _render(document: Document, tokens: Tokens, page_url: str) -> Markup:
    assert document.t, f"the links of {document.path} are not resolved yet"
    env = {"page": page_url, "prefix": document.anchor_prefix, "t": document.t}
    return Markup(_RENDERER.render(tokens, _OPTIONS, env))


class _Renderer(RendererHTML):
    """Renders Markdown tokens as HTML. Each method handles the token type of the same name, like `link_open`."""

    def text(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        # An untranslated string keeps the markup that says so.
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

    def source_mark(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        # The style sheet draws the letter, so that it stays out of copied text.
        mark = tokens[idx].meta["mark"]
        label = env["t"]("source.mark", mark=mark)
        target = escape(f"{env['prefix']}source.{mark}")
        button = f'<button type="button" popovertarget="{target}" data-mark="{mark}" {_labelled(label)}></button>'
        return f'<span class="source-mark">{button}</span>'

    def image(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        description = token.meta.get("description") or plain_text(token.meta.get("caption", token))
        if "url" not in token.meta:  # it is no longer published
            return "" if "caption" in token.meta else str(escape(description))
        token.attrs["src"] = addresses.relative(env["page"], _encoded(token.meta["url"]))
        token.attrs["alt"] = description
        return self.renderToken(tokens, idx, options, env)

    def embedded(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        """Render nothing for the `![…](…)` that embeds a table or chart, because a template draws it."""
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
        return f' <a class="back" href="#{mark}" role="doc-backlink" {_labelled(label)}>↑</a>'


def _labelled(label: str) -> str:
    return f'aria-label="{escape(str(label))}"' + (' lang="en"' if isinstance(label, Untranslated) else "")


def _footnote_anchors(token: Token, env: EnvType) -> tuple[str, str]:
    """Return the HTML IDs of a footnote and of one reference to it, like `fn.1` and `fn.1.1`.

    The dots keep them from clashing with the IDs of headings.
    """
    note = f"{env['prefix']}fn.{token.meta['id'] + 1}"
    return note, f"{note}.{token.meta.get('subId', 0) + 1}"


def _encoded(url: str, query: str = "") -> str:
    """The URL with its path percent-encoded, and with `query` added."""
    path, mark, fragment = url.partition("#")
    return quote(path) + (query and f"?{query}") + mark + fragment


_RENDERER = _Renderer()
