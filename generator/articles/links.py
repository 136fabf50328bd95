"""Pointing each link in a publication's prose at its page, and checking the prose that is not yet released."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from generator.articles.citations import BadLink, Citation
from generator.articles.markdown import Destination, Document
from generator.articles.own_links import SCHEME
from generator.articles.passages import WORDLESS, Passage, Spot
from generator.articles.syntax import curl_quotes
from generator.articles.targets import Targets
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.library import Library
from generator.pages.theme import Theme
from generator.project.layout import file_info
from generator.project.notices.notice import Standing

if TYPE_CHECKING:
    from generator.articles.claims import ClaimChecker


def link_prose(library: Library, theme: Theme, base_url: str) -> None:
    """Released prose is never refused: what it was checked by, and the site's address, may have changed since."""

    @cache
    def checker(language: str) -> "ClaimChecker":
        from generator.articles.claims import ClaimChecker

        return ClaimChecker(library, theme, language)

    library.audit.warnings += [gap for code in library.languages for gap in theme.gaps(code)]
    documents = list(library.documents())
    for document in documents:
        curl_quotes(document.blocks, theme.language(document.language).quotes)
    # A title that holds a figure is finished first, for other texts may be given it.
    for document in sorted(documents, key=lambda document: not _title_may_cite(document)):
        t = theme.language(document.language)
        cited, faults = _resolved(document, Targets(library, theme, base_url, document))
        if _is_draft(library, document.path):
            from generator.articles.draft_checks import vet, vet_translations

            library.audit.problems.extend(vet(library.publication, document, cited, faults, checker(document.language)))
            if version := library.versions.get(file_info(document.path).subject):
                library.audit.problems.extend(vet_translations(version, document))
        for spot, bad in faults.items():
            if bad.lacking and _is_draft(library, bad.lacking):  # it is the draft that breaks the link
                library.audit.problems.extend([bad.at(document.path, spot.line, spot.href)])
        document.finish(dict(_destinations(document, cited, faults, t)), t)
        document.embeds = {spot: citation for spot, citation in cited.items() if spot.kind == "embed"}
        document.closed = [found for found in cited.values() if found.is_evidence and found.standing.closed]
        for found in cited.values():
            if found.run and found.figure and found.figure.rival:
                found.run.cited_pairs.add((found.figure.configuration, found.figure.rival))
        _annotate(document, list(cited.values()), checker, t)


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
