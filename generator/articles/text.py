"""Prose as plain text, for titles and summaries."""

from collections.abc import Iterator

from markdown_it.token import Token


def plain_text(inline: Token | None) -> str:
    """With whatever its citations have been given."""
    return "".join(text for text, _ in _pieces(inline)).strip()


def shortened(inline: Token | None, most: int) -> str:
    """Cut between words, and never inside a link, where a figure would lose its notes."""
    whole = plain_text(inline)
    if len(whole) <= most:
        return whole
    kept = ""
    for text, is_linked in _pieces(inline):
        if not is_linked and len(kept + text) > most:
            room = max(most - len(kept), 0)
            words = text[: room + 1].rpartition(" ")[0] if " " in whole[:most] else text[:room]
            return (kept + words).strip().rstrip(",;:(") + "…"
        kept += text
    return whole


def _pieces(inline: Token | None) -> Iterator[tuple[str, bool]]:
    is_linked = False
    for token in (inline and inline.children) or []:
        is_linked = token.type == "link_open" or (is_linked and token.type != "link_close")
        if token.type == "notes":
            yield f" ({token.content})" if token.content else "", is_linked
        elif token.type != "image":
            yield " " if token.type.endswith("break") else token.content, is_linked
