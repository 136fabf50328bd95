"""Recognising a link to this site's evidence, however its address is written, and even if its syntax is broken."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from generator.evidence.problems import near_miss
from generator.library import addresses
from generator.library.prose.passages import Passage, Spot

SCHEME = "evidence:"
# The patterns are slow to compile, so they stay strings until one is needed.
_KIT_PAGE = r"(?:^|/)((?:[a-z]{2}(?:-[A-Za-z]{2,4})?/)?kits/[^/?]+/v[0-9]+(?:/[^?]*)?)"
_HOST = r"(?i)(?:[a-z][a-z0-9+.-]*:)?//|(?:[a-z0-9-]+\.)+[a-z]{2,}/"
_PREVIEW = r"(?i)SITE/|(?:https?://)?(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?/|file://"
_EVIDENCE = "^releases/[0-9]|/receipts/"  # paths that are surely ours, though other pages may share base_url
_ADDRESS = r"[^\s<>()\[\]{}\"'“”«»`|]+"
_SUBJECT = r"[\w.-]+/v[0-9]+\b"
_BROKEN = (
    rf"(?i)\]\s*[(\[]\s*<?\s*(?:evidence\s*:|\w+\s*[:;]\s*{_SUBJECT})|\bevidence:(?:[\w-]+[/)]|\s*{_SUBJECT}/)"
    rf"|(?<![\w./-]){_SUBJECT}/[\w.-]+#\S+\.\w|\]\s*\([^()\s]*kits/{_SUBJECT}"
)


class OwnAddress(NamedTuple):
    path: str  # below the site's root
    fragment: str
    is_public: bool  # a reader could open it


def own_address(href: str, base_url: str, languages: list[str]) -> OwnAddress | None:
    """None for another site's address. With no base_url, or no host, any path of a kit version counts as ours."""
    address, _, fragment = href.partition("#")
    if base_url:
        root, bare = (re.sub(r"(?i)^(?:(?:https?:)?//)?(?:www\.)?", "", url) for url in (base_url, address))
        if (path := addresses.below(root, bare)) is not None:
            return OwnAddress(path, fragment, True) if addresses.parse(path) or re.search(_EVIDENCE, path) else None
    is_preview = bool(re.match(_PREVIEW, address))
    if (base_url and re.match(_HOST, address) and not is_preview) or not (page := re.search(_KIT_PAGE, address)):
        return None
    folder, _, rest = page[1].partition("/")
    return OwnAddress(page[1] if folder in ("kits", *languages) else rest, fragment, not is_preview)


def is_misspelt_scheme(href: str) -> bool:
    """As in `evidnce:tickets/v1`."""
    scheme, colon, rest = href.partition(":")
    is_other = bool(colon) and scheme.isalpha() and f"{scheme.lower()}:" != SCHEME
    return is_other and bool(re.match(_SUBJECT, rest) or near_miss(f"{scheme}:", [SCHEME]))


def addresses_in(text: str) -> Iterator[tuple[int, str]]:
    """Each word that holds the path of a kit version, with its position."""
    for found in re.finditer(_ADDRESS, text):
        if re.search(_KIT_PAGE, found[0]) and not found[0].startswith("kits/"):
            yield found.start(), found[0].rstrip(".,;:!?’*_")


def add_bare_addresses(passage: Passage) -> None:
    """Add a link for each address that stands in the text, outside code."""
    if "kits/" not in passage.text:
        return
    for start, address in addresses_in(passage.prose()):
        if re.match(_HOST, address) or re.match(_PREVIEW, address):
            passage.spots.append(Spot(unquote(address), "bare", passage.line, start, start + len(address)))
    passage.spots.sort(key=lambda spot: spot.start)


def broken_links(passage: Passage) -> Iterator[str]:
    """Text that was meant to be a citation, but that Markdown did not read as a link."""
    if found := re.search(_BROKEN, passage.prose()):
        yield passage.text[found.start() :][:80]
        return
    for spot in passage.spots:
        before = passage.text[: spot.start]
        if spot.kind == "bare" and re.search(_KIT_PAGE, spot.href) and re.search(r"\]\s*\(<?$", before[-9:]):
            yield passage.text[before.rfind("]") : spot.end]
