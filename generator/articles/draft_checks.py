"""Checking prose that is not yet released. An amendment answers only for what it changes."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping

from generator.articles import citations, own_links, targets
from generator.articles.citations import BadLink, Citation
from generator.articles.claims import ClaimChecker
from generator.evidence.problems import Problem, shown, suggestion
from generator.evidence.records.front_matter import ReadmeFrontMatter
from generator.library.library import Version
from generator.library.prose.document import Document, read_document
from generator.library.prose.passages import Passage, Spot
from generator.project.layout import file_info
from generator.project.releases.publication import Publication

_PICTURE_WITH_A_SPACE = re.compile(r"(?i)!\[[^\]]*\]\(([^()`]* [^()`]*\.[a-z]{3,4})\)")


def vet(
    publication: Publication,
    document: Document,
    cited: Mapping[Spot, Citation],
    unresolved: Mapping[Spot, BadLink],
    checker: ClaimChecker,
) -> Iterator[Problem]:
    before = _released_passages(publication, document.path)
    new_links = _new(_links(document.passages), _links(before))
    new_claims = _new(_claims(document.passages), _claims(before))
    kept_texts = {bad.cause for passage in before for bad in _broken(passage)}
    faults = {spot: bad for spot, bad in unresolved.items() if spot in new_links}
    may_cite_closed = file_info(document.path).role == "notice"  # which may point at what it closes
    for spot in new_links & cited.keys():
        if not may_cite_closed and (bad := citations.closed(cited[spot])):
            faults[spot] = bad
    faults |= {spot: targets.with_embed_form(bad) for spot, bad in faults.items() if spot.kind == "embed"}
    for passage in document.passages:
        yield from (bad.at(document.path, passage.line) for bad in _broken(passage) if bad.cause not in kept_texts)
        if any(spot in cited and spot in new_claims for spot in passage.spots):
            for spot, bad in checker.faults(passage, cited):
                # What was released before its evidence was closed stands, though not all of it can be checked now.
                if spot in (new_links if cited[spot].standing.closed else new_claims):
                    faults.setdefault(spot, bad)
        yield from (faults[spot].at(document.path, spot.line, spot.href) for spot in passage.spots if spot in faults)


def vet_translations(version: Version, readme: Document) -> Iterator[Problem]:
    """A README may translate only the classes and controls that its kit has."""
    if not (version.facts and isinstance(front := readme.front, ReadmeFrontMatter)):
        return
    controls = [control.id for control in version.facts.controls]
    for key, names, known in (
        ("class_names", front.class_names, version.facts.classes),
        ("controls", front.controls, controls),
    ):
        for name in names:
            if name not in known:
                yield Problem(readme.path, key, f"the kit has no {shown(name)}", suggestion(name, known), "shape")


def _released_passages(publication: Publication, path: str) -> list[Passage]:
    released = publication.ledger.entries.get(path)
    passages = (
        read_document(path, publication.read_entry(path, released), is_released=True).passages if released else []
    )
    for passage in passages:
        own_links.add_bare_addresses(passage)
    return passages


def _links(passages: list[Passage]) -> dict[Spot, Hashable]:
    return {spot: (spot.href, passage.text_of(spot)) for passage in passages for spot in passage.spots}


def _claims(passages: list[Passage]) -> dict[Spot, Hashable]:
    return {
        spot: (
            spot.href,
            spot.start - start,
            passage.text if spot.kind == "embed" else passage.text[start:end].rstrip(),
        )
        for passage in passages
        for start, end, spots in passage.sentences()
        for spot in spots
    }


def _new(now: Mapping[Spot, Hashable], before: Mapping[Spot, Hashable]) -> set[Spot]:
    """An amendment may keep what was released, and no more of it."""
    more = Counter(now.values()) - Counter(before.values())
    return {spot for spot, key in now.items() if key in more}


def _broken(passage: Passage) -> Iterator[BadLink]:
    yield from map(citations.broken_link, own_links.broken_links(passage))
    for picture in _PICTURE_WITH_A_SPACE.finditer(passage.prose()):
        cause = f"{shown(picture[0])} would be published as text, for Markdown ends an address at a space"
        yield BadLink(cause, f"Write (<{picture[1]}>).")
