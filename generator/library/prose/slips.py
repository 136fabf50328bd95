"""Finding mistyped footnotes, link references and pictures, which Markdown would silently publish as text or drop."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token
from markdown_it.utils import EnvType

from generator.evidence.problems import near_miss, shown

# Brackets after a word, as in a[i][j], and numbered references, as in [1][2], are ordinary text.
_LEFT_AS_TEXT = re.compile(
    r"\[\^(?P<footnote>[^\[\]\s]+)\]"
    r"|!\[[^\[\]]*\]\((?P<picture>[^()]* [^()]*\.[A-Za-z]{3,4})\)"
    r"|(?<![\w\]])(?!\[\d+\]\[\d+\])\[(?P<words>[^\[\]]*)\](?:\[(?!\^)(?P<label>[^\[\]]*)\])?"
)
_ESCAPE = "To show the brackets, write \\[."


class Slip(NamedTuple):
    line: int
    cause: str
    remedy: str


def find_slips(text: str, tokens: Sequence[Token], env: EnvType) -> Iterator[Slip]:
    """`tokens` and `env` are what the parser made of `text`. `env` has the definitions of links and footnotes."""
    is_used = {label[1:]: number >= 0 for label, number in env.get("footnotes", {}).get("refs", {}).items()}
    unused = [label for label in is_used if not is_used[label]]
    references = [label.lower() for label in env.get("references", {})]
    for line, words in _plain_words(tokens):
        for found in _LEFT_AS_TEXT.finditer(words):
            if slip := _slip(found, list(is_used), references):
                yield Slip(line + words.count("\n", 0, found.start()), *slip)
    for label in unused:
        line = text.count("\n", 0, text.find(f"[^{label}]:")) + 1
        cause = f"nothing refers to the footnote [^{label}], so it would be left out"
        yield Slip(line, cause, f"Write [^{label}] in the text, or delete the footnote.")


def _slip(found: re.Match[str], footnotes: list[str], references: list[str]) -> tuple[str, str] | None:
    """The cause and the remedy, if the brackets were meant as markup."""
    cause = f"{shown(found[0])} would be published as text"
    if found["picture"]:
        return f"{cause}, for Markdown ends an address at a space", f"Write (<{found['picture']}>)."
    if label := found["footnote"]:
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
    """Each paragraph that has brackets, with its first line. Code, escapes and working markup are left out."""
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.children and "[" in token.content:
            pieces = (
                "\n" if "break" in one.type else one.content if one.type == "text" else "…" for one in token.children
            )
            yield line, "".join(pieces)
