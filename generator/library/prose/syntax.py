"""Parsing Markdown, and finding mistyped markup that it would silently publish as text or drop.

The syntax is CommonMark with GitHub's tables, callouts, footnotes and bare links, plus figures and embeds.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_core import StateCore, smartquotes, text_join
from markdown_it.token import Token
from markdown_it.utils import EnvType

from generator.evidence.problems import near_miss, shown

_BARE_LINK = re.compile(r"https?://|www\.")
# A chart's file is an embed too. Pages offer its address for copying, because it also works on other sites.
_EMBED = re.compile(r"(?i)evidence:.*|.*/receipts/[^/]+/charts/(?:ranking|classes|cost)\.svg")
_EMBED_SHAPES = (["image"], ["link_open", "image", "link_close"])

Line = list[Token]
# Brackets after a name, as in a[i][j], and numbered references, as in [1] or [1, 2][3], are ordinary text.
_LEFT_AS_TEXT = re.compile(
    r"(?m)\[\^(?P<footnote>[^\[\]]+)\]"
    r"|^(?P<definition>\[[^\[\]]+\]:)(?= *…?(?:https?://|evidence:))"
    r"|!\[[^\[\]]*\]\((?P<picture>[^()]* [^()]*\.[A-Za-z]{3,4})\)"
    r"|(?<![A-Za-z0-9_\])])(?!\[[\d\s,–-]+\](?!\[[^\d\]]))\[(?P<words>[^\[\]]*)\](?:\[(?!\^)(?P<label>[^\[\]]*)\])?"
)
_ESCAPE = "To show the brackets, write \\[."


class Slip(NamedTuple):
    line: int
    cause: str
    remedy: str


def parse_prose(text: str) -> tuple[list[Token], list[Slip]]:
    """Parse an author's Markdown, and return its tokens and any mistyped markup. Raw HTML is kept as plain text.

    The caller must then pass the tokens to `curl_quotes`.
    """
    env: EnvType = {}
    tokens = _parser("[^" in text, bool(_BARE_LINK.search(text))).parse(text, env)
    slips = list(_find_slips(tokens, env))
    return _with_figures(_with_embeds(tokens)), slips


def parse_line(text: str) -> Token:
    """One line of Markdown, as an inline token."""
    return _parser(False, False).parseInline(text)[0]


def plain_line(text: str) -> Token:
    """One line of plain text, as an inline token."""
    return Token("inline", "", 0, children=[Token("text", "", 0, content=text)], content=text)


def parse_article(text: str) -> list[Token]:
    """Parse an article from another site. An indented block is read as text, since other dialects indent callouts."""
    from mdit_py_plugins.footnote import footnote_plugin

    return MarkdownIt("js-default", {"html": True}).disable("code").use(footnote_plugin).parse(text)


def curl_quotes(tokens: list[Token], quotes: Sequence[str]) -> None:
    """Make unescaped quotes typographic. `quotes` has the opening and closing outer marks, then the inner ones."""
    state = StateCore("", _typographer(tuple(quotes)), {}, tokens)
    smartquotes(state)
    text_join(state)


@cache
def _parser(footnotes: bool, bare_links: bool) -> MarkdownIt:
    """A Markdown parser with only the plugins that a text needs, since they are slow to import."""
    parser = MarkdownIt("js-default", {"alerts": True}).disable("text_join")
    if footnotes:
        from mdit_py_plugins.footnote import footnote_plugin

        parser.use(footnote_plugin, inline=False)
        parser.core.ruler.before("footnote_tail", "footnote_lines", _record_footnote_lines)
    if bare_links:
        from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

        parser.use(gfm_autolink_plugin)
    return parser


def _record_footnote_lines(state: StateCore) -> None:
    """Record the label and line of each footnote, before the plugin drops those that are unused or repeated."""
    notes = (token for token in state.tokens if token.type == "footnote_reference_open")
    state.env["footnote_lines"] = [(note.meta["label"], note.map[0] + 1) for note in notes if note.map]


@cache
def _typographer(quotes: tuple[str, ...]) -> MarkdownIt:
    return MarkdownIt("zero", {"typographer": True, "quotes": quotes})


def _with_figures(tokens: list[Token]) -> list[Token]:
    """Turn each picture that is alone in its paragraph into a figure."""
    result = []
    for index, token in enumerate(tokens):
        result.append(token)
        if [child.type for child in token.children or []] != ["image"]:
            continue
        opening, closing = tokens[index - 1], tokens[index + 1]
        # The description of a badge or a chart is checked as a link's text, so it must not become a caption.
        is_evidence = re.search("/badges/|kits/.*/charts/", token.content)
        if opening.type == "paragraph_open" and not opening.hidden and not is_evidence:
            opening.type, closing.type = "figure_open", "figure_close"
            opening.tag = closing.tag = "figure"
            result += _caption(token)
    return result


def _caption(inline: Token) -> list[Token]:
    """The tokens of a figure's caption, which is the picture's title or else its description."""
    (image,) = inline.children or []
    if title := image.attrs.pop("title", ""):
        words = parse_line(str(title))
    else:
        words = image.meta["caption"] = Token("inline", "", 0, children=image.children, content=image.content)
        image.children = None
    words.map = inline.map
    caption = [Token("caption_open", "figcaption", 1), words, Token("caption_close", "figcaption", -1)]
    return caption if words.children else []


def _with_embeds(tokens: list[Token]) -> list[Token]:
    """Turn image syntax that points at results, such as a run's chart, into an `embed` token.

    The image must be alone on its line, in no list or quotation. The token's `meta["caption"]` is an inline token,
    whose first child is the image.
    """
    result: list[Token] = []
    rest = iter(tokens)
    for token in rest:
        if token.type != "paragraph_open" or token.level:
            result.append(token)
            continue
        paragraph = [token, next(rest), next(rest)]
        lines = _lines(paragraph[1])
        result += _split_at_embeds(paragraph, lines) if any(map(_embedded_picture, lines)) else paragraph
    return result


def _lines(inline: Token) -> list[Line]:
    """A paragraph's lines, each with its line break. A break inside a link or an emphasis does not end a line."""
    lines: list[Line] = [[]]
    depth = 0
    for child in inline.children or []:
        lines[-1].append(child)
        depth += child.nesting
        if child.type.endswith("break") and not depth:
            lines.append([])
    return lines


def _embedded_picture(line: Line) -> Token | None:
    words = [child for child in line if not child.type.endswith("break")]
    if [child.type for child in words] not in _EMBED_SHAPES:
        return None
    picture = words[len(words) // 2]
    return picture if _EMBED.fullmatch(str(picture.attrs["src"])) else None


def _split_at_embeds(paragraph: list[Token], lines: list[Line]) -> Iterator[Token]:
    opening, inline, closing = paragraph
    first = inline.map[0] if inline.map else 0
    text: Token | None = None  # the inline token of the paragraph being gathered
    for number, line in enumerate(lines, first):
        place = [number, number + 1]
        if picture := _embedded_picture(line):
            title = picture.attrs.pop("title", "")
            words = (parse_line(str(title)) if title else picture).children or []
            caption = inline.copy(children=[picture.copy(type="embedded", children=None, meta={}), *words], map=place)
            yield Token("embed", "figure", 0, map=place, meta={"caption": caption})
            text = None
        elif text:
            text.children = [*(text.children or []), *line]
        else:
            text = inline.copy(children=line, map=place)
            yield from (opening.copy(map=place), text, closing.copy())


def slips_in_description(description: Token) -> list[Slip]:
    """Find mistyped markup in the front matter's description, which can use no label that the text defines."""
    remedy = f"A description takes no footnotes or labels. Write a link as [text](address). {_ESCAPE}"
    return [slip._replace(remedy=remedy) for slip in _find_slips([description], {})]


def _find_slips(tokens: Sequence[Token], env: EnvType) -> Iterator[Slip]:
    """Find mistyped footnotes, link references and pictures in the `tokens` and `env` that the parser made."""
    is_used = {label[1:]: number >= 0 for label, number in env.get("footnotes", {}).get("refs", {}).items()}
    references = [label.lower() for label in env.get("references", {})]
    for line, words in _plain_words(tokens):
        for found in _LEFT_AS_TEXT.finditer(words):
            if slip := _slip(found, list(is_used), references):
                yield Slip(line + words.count("\n", 0, found.start()), *slip)
    first_lines: dict[str, int] = {}
    for label, line in env.get("footnote_lines", ()):
        if first_lines.setdefault(label, line) != line:
            yield Slip(line, f"two footnotes are labelled [^{label}], so one would be left out", "Rename one.")
        elif not is_used[label]:
            cause = f"nothing refers to the footnote [^{label}], so it would be left out"
            yield Slip(line, cause, f"Write [^{label}] in the text, or delete the footnote.")
    for again in env.get("duplicate_refs", ()):
        if again["href"] != env["references"][again["label"]]["href"]:
            cause = f"two addresses are labelled [{again['label'].lower()}], so this one would be ignored"
            yield Slip(again["map"][0] + 1, cause, "Rename one.")


def _slip(found: re.Match[str], footnotes: list[str], references: list[str]) -> tuple[str, str] | None:
    """Return an error's cause and remedy if the matched brackets look like a mistyped link, footnote or picture."""
    cause = f"{shown(found[0])} would be published as text"
    if found["picture"]:
        return f"{cause}, for Markdown ends an address at a space", f"Write (<{found['picture']}>)."
    if found["definition"]:
        return f"{cause}, for it is read as part of a paragraph", f"Put it alone after a blank line. {_ESCAPE}"
    if label := found["footnote"]:
        if " " in label:
            return f"{cause}, for a footnote's label may have no space", f"Take the space out. {_ESCAPE}"
        meant = near_miss(label, footnotes)
        remedy = f"Did you mean [^{meant}]?" if meant else f"Add a line like `[^{label}]: The note.`"
        return f"{cause}, for no footnote has that label", f"{remedy} {_ESCAPE}"
    label = found["label"] or found["words"]
    meant = near_miss(normalizeReference(label), references) if references else None
    if found["label"] is None and not meant:  # one pair of brackets is a link only if it nearly names a definition
        return None
    remedy = f"Did you mean [{meant}]?" if meant else f"Add a line like `[{label}]: address`."
    return f"{cause}, for no link is defined with that label", f"{remedy} {_ESCAPE}"


def _plain_words(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """Yield the line number and text of each paragraph that has a `[`, with `…` for code, escapes and valid markup."""
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.children and "[" in token.content:
            pieces = (
                "\n" if "break" in one.type else one.content if one.type == "text" else "…" for one in token.children
            )
            yield line, "".join(pieces)
            yield from _plain_words([one.copy(map=[line - 1, line]) for one in token.children if one.type == "image"])
