"""Finding the embeds among Markdown's tokens: pictures of a receipt, alone on their lines and in no list or quote."""

import re
from collections.abc import Callable, Iterator

from markdown_it.token import Token

# The second is a chart's file, which a page offers to copy because it works on other sites too.
_EMBED = re.compile(r"(?i)evidence:.*|.*/receipts/[^/]+/charts/(?:ranking|classes|cost)\.svg")
_SHAPES = (["image"], ["link_open", "image", "link_close"])

Line = list[Token]


def with_embeds(tokens: list[Token], parse_line: Callable[[str], Token]) -> list[Token]:
    """An `embed` token has its caption in `meta`: an inline token, whose first child is the picture."""
    result: list[Token] = []
    rest = iter(tokens)
    for token in rest:
        if token.type != "paragraph_open" or token.level:
            result.append(token)
            continue
        paragraph = [token, next(rest), next(rest)]
        lines = _lines(paragraph[1])
        result += _split(paragraph, lines, parse_line) if any(map(_picture, lines)) else paragraph
    return result


def with_captions(tokens: list[Token]) -> Iterator[Token]:
    """The tokens with each embed's words after it, for whatever reads all the text."""
    for token in tokens:
        yield token
        if token.type == "embed":
            yield from (token.meta["caption"], token)


def _lines(inline: Token) -> list[Line]:
    """Each keeps the break that ends it. A break inside a link or an emphasis ends none."""
    lines: list[Line] = [[]]
    depth = 0
    for child in inline.children or []:
        lines[-1].append(child)
        depth += child.nesting
        if child.type.endswith("break") and not depth:
            lines.append([])
    return lines


def _picture(line: Line) -> Token | None:
    words = [child for child in line if not child.type.endswith("break")]
    if [child.type for child in words] not in _SHAPES:
        return None
    picture = words[len(words) // 2]
    return picture if _EMBED.fullmatch(str(picture.attrs["src"])) else None


def _split(paragraph: list[Token], lines: list[Line], parse_line: Callable[[str], Token]) -> Iterator[Token]:
    opening, inline, closing = paragraph
    first = inline.map[0] if inline.map else 0
    text: Token | None = None  # of the paragraph that is open
    for number, line in enumerate(lines, first):
        place = [number, number + 1]
        if picture := _picture(line):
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
