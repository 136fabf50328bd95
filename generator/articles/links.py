"""Pointing each link in a publication's prose at its page, and checking the prose that is not yet released."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from markdown_it.token import Token

from generator.articles.citations import BadLink, Citation
from generator.articles.own_links import SCHEME, add_bare_addresses
from generator.articles.targets import Targets
from generator.language import figure_text
from generator.language.language import Language, Languages
from generator.library import run_text
from generator.library.library import Library
from generator.library.prose.document import Document
from generator.library.prose.passages import WORDLESS, Passage, Spot
from generator.library.prose.syntax import curl_quotes
from generator.project.layout import file_info
from generator.project.notices.notice import Standing

if TYPE_CHECKING:
    from generator.articles.claims import ClaimChecker


class Destination(NamedTuple):
    """Where a link or a picture leads, and what the build adds to it."""

    url: str  # from the site's root, if it leads to this site
    fill: str = ""  # in place of a link's own text, or of a picture's description
    note: str = ""  # what must travel with it
    dagger: str = ""  # a status that is only about part of what is cited
    kind: Literal["page", "figure", "outside", "dead"] = "page"  # a dead link is shown as its text


def link_prose(library: Library, languages: Languages, base_url: str) -> None:
    """Released prose is never refused: what it was checked by, and the site's address, may have changed since."""

    @cache
    def checker(language: str) -> "ClaimChecker":
        from generator.articles.claims import ClaimChecker

        return ClaimChecker(library, languages, language)

    library.audit.warnings += [gap for code in library.languages for gap in languages.gaps(code)]
    documents = list(library.documents())
    for document in documents:
        document.t = languages.language(document.language)
        curl_quotes([token for block in document.blocks() for token in block], document.t.quotes)
        for passage in document.passages:
            add_bare_addresses(passage)
    # A title that holds a figure is finished first, for other texts may be given it.
    for document in sorted(documents, key=lambda document: not _title_may_cite(document)):
        t = languages.language(document.language)
        cited, faults = _resolved(document, Targets(library, languages, base_url, document))
        if _is_draft(library, document.path):
            from generator.articles.draft_checks import vet, vet_translations

            library.audit.problems.extend(vet(library.publication, document, cited, faults, checker(document.language)))
            if version := library.versions.get(file_info(document.path).subject):
                library.audit.problems.extend(vet_translations(version, document))
        for spot, bad in faults.items():
            if bad.lacking and _is_draft(library, bad.lacking):  # it is the draft that breaks the link
                library.audit.problems.extend([bad.at(document.path, spot.line, spot.href)])
        by_token = {id(spot.token): destination for spot, destination in _destinations(document, cited, faults, t)}
        for block in document.blocks():
            for token in block:
                token.children = token.children and list(_pointed(token.children, by_token, t))
        for citation in cited.values():
            if citation.run and citation.figure and citation.figure.rival:
                citation.run.cited_pairs.add((citation.figure.configuration, citation.figure.rival))
            if citation.is_evidence and (closing := citation.standing.closing):
                document.closings[closing] = citation.url
        document.embeds = {spot: found.embed for spot, found in cited.items() if found.embed and spot.kind == "embed"}
        _annotate(document, list(cited.values()), checker, t)
    library.audit.problems.raise_any()


def _is_draft(library: Library, path: str) -> bool:
    return not library.publication.entries[path].release


def _title_may_cite(document: Document) -> bool:
    return bool(document.heading and re.search(r"[\d\[]", document.heading.content))


def _resolved(document: Document, targets: Targets) -> tuple[dict[Spot, Citation], dict[Spot, BadLink]]:
    cited, faults = {}, {}
    for spot in document.links:
        try:
            if citation := targets.of(spot):
                cited[spot] = citation
        except BadLink as bad:
            faults[spot] = bad
    return cited, faults


def _destinations(
    document: Document, cited: dict[Spot, Citation], faults: dict[Spot, BadLink], t: Language
) -> Iterator[tuple[Spot, Destination]]:
    for passage in document.passages:
        badges = [spot for spot in passage.spots if spot.kind == "image" and spot in cited and cited[spot].figure]
        for spot in passage.spots:
            text = passage.text_of(spot)
            if spot.kind == "embed":
                notices = cited[spot].standing.open if spot in cited else ()
                document.noticed |= dict.fromkeys(found for found in notices if found.is_partial)
            elif spot.kind == "image" and spot in cited:
                yield spot, Destination(cited[spot].url, _description(cited[spot], t))
            elif spot in cited and any(spot.start <= badge.start < spot.end for badge in badges):
                yield spot, Destination(cited[spot].url)  # the badge shows the notes
            elif spot in cited:
                yield spot, _destination(document, passage, spot, cited[spot], t)
            elif spot in faults and not spot.href.startswith("http"):
                yield spot, Destination("", t("figure.unavailable") if text in (WORDLESS, "%") else "", kind="dead")
            elif spot.kind == "link":
                yield spot, Destination("", spot.href if text == WORDLESS else "", kind="outside")


def _description(citation: Citation, t: Language) -> str:
    """A badge is drawn anew by each build, and so is what stands for it."""
    if not (citation.run and citation.figure):
        return ""
    name = citation.run.name_of(citation.figure.configuration)
    return f"{name}: {run_text.quoted(citation.run, citation.figure, t)}"


def _destination(document: Document, passage: Passage, spot: Spot, citation: Citation, t: Language) -> Destination:
    text, share = passage.text_of(spot).strip(), citation.figure.share if citation.figure else None
    fill = ""
    if text in (WORDLESS, "%") or (spot.kind == "bare" and spot.href.lower().startswith(SCHEME)):
        fill = t.share(share) if text == "%" and share is not None else citation.title
    on_cases = Standing([notice for notice in citation.standing.open if notice.is_partial])
    document.noticed |= dict.fromkeys(on_cases.open)
    daggered = run_text.status_notes(on_cases, t)
    notes, dagger = [note for note in citation.notes(t) if note not in daggered], t.in_turn(daggered)
    said = passage.text if spot.kind == "bare" else text
    note = t.in_turn(_not_yet_said(notes, said))
    return Destination(citation.url, fill, note, dagger, "figure" if citation.figure else "page")


def _not_yet_said(notes: list[str], text: str) -> list[str]:
    """Text that was copied from a page has its notes already, in brackets. "Not disputed" does not count."""
    return [note for note in notes if not re.search(rf"[(;,]\s*{re.escape(note)}\s*[;,)]", text)]


def _annotate(document: Document, cited: list[Citation], checker: Callable[[str], "ClaimChecker"], t: Language) -> None:
    """A title or a summary travels alone, so a cited figure that it repeats must bring its notes.

    Where several cited runs have that figure, it stands for the one that needs the fewest notes added.
    """
    if not any(citation.run and citation.notes(t) for citation in cited):
        return
    of_runs = {citation.url: citation for citation in cited if citation.run}.values()
    for text in {document.title, document.summary, document.teaser}:
        candidates: dict[object, list[tuple[bool, list[str]]]] = {}
        for citation in of_runs if re.search(r"\d", text) else ():
            for figure in checker(document.language).figures_repeated(citation, text):
                unsaid = _not_yet_said(citation.notes(t), text)
                candidates.setdefault((figure.value, figure.of), []).append((citation.figure is None, unsaid))
        # A link to the figure itself is a better match than one to its whole run.
        best = [min(found, key=lambda one: (one[0], len(one[1])))[1] for found in candidates.values()]
        if notes := list(dict.fromkeys(note for unsaid in best for note in unsaid)):
            document.annotated[text] = figure_text.with_notes(text, notes, t)


def _pointed(words: list[Token], destinations: Mapping[int, Destination], t: Language) -> Iterator[Token]:
    link: Destination | None = None
    depth = 0  # of round brackets
    for place, token in enumerate(words):
        destination = destinations.get(id(token))
        if destination and destination.url:
            token.meta["url"] = destination.url
        if destination and token.type == "image":
            token.meta["description"] = destination.fill
        elif destination:
            link = destination
            yield from _opened(token, link)
            continue
        if link and token.type == "link_close":
            after = next((later.content for later in words[place : place + 4] if later.content), "")
            yield from _closed(token, link, _brackets(depth > 0, after), t)
            link = None
        elif not (link and link.fill):
            if token.type == "text":
                depth = max(depth + token.content.count("(") - token.content.count(")"), 0)
            yield token


def _brackets(is_in_brackets: bool, after: str) -> tuple[str, str]:
    """What stands before and after a link's notes, so that no round brackets nest."""
    if not is_in_brackets:
        return " (", ")"
    return (", ", "") if after.startswith(")") else (" [", "]")


def _opened(token: Token, link: Destination) -> Iterator[Token]:
    if link.kind in ("figure", "outside"):
        token.attrs["class"] = "figure filled" if link.kind == "figure" and link.fill else link.kind
    if link.kind != "dead":
        yield token
    if link.note:  # only its own words are underlined
        yield Token("words_open", "span", 1, attrs={"class": "words"})
    if link.fill:
        yield Token("text", "", 0, content=link.fill)


def _closed(token: Token, link: Destination, brackets: tuple[str, str], t: Language) -> Iterator[Token]:
    if link.note:
        yield Token("words_close", "span", -1)
    if link.note or link.dagger:
        # Plain text has no foot for a dagger to point to, so there a figure's is spelled out.
        plain = t.in_turn(filter(None, [link.note, link.dagger if link.kind == "figure" else ""]))
        yield Token(
            "notes", "", 0, content=plain, meta={"note": link.note, "dagger": link.dagger, "brackets": brackets}
        )
    if link.kind != "dead":
        yield token
