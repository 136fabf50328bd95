"""Checks prose that is not yet released. In an edit of a released text, only the parts that changed are checked."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping

from generator.articles import citations, targets
from generator.articles.citations import BadLink, Citation
from generator.articles.claims import ClaimChecker
from generator.evidence.problems import Problem, shown, suggestion
from generator.evidence.yamltext import decode_prose
from generator.library.library import Library
from generator.library.prose.document import Document, read_document
from generator.library.prose.passages import Passage, Spot
from generator.project.layout import file_info
from generator.project.markdown import ReadmeFrontMatter, unclosed_comments


class Draft:
    def __init__(self, library: Library, document: Document) -> None:
        self._library = library
        self._document = document
        self._released = self._read_released()
        before = self._released.passages if self._released else []
        self._new_links = _new(_links(document.passages), _links(before))
        self.new_claims = _new(_claims(document.passages), _claims(before))  # links whose sentence is new

    def problems(
        self, cited: Mapping[Spot, Citation], unresolved: Mapping[Spot, BadLink], checker: ClaimChecker
    ) -> Iterator[Problem]:
        path, faults = self._document.path, self._link_faults(cited, unresolved, checker)
        yield from self._unclosed_comments()
        released_slips = {bad.cause for _, bad in _slips(self._released)} if self._released else set()
        yield from (bad.at(path, line) for line, bad in _slips(self._document) if bad.cause not in released_slips)
        yield from (faults[spot].at(path, spot.line, spot.href) for spot in self._document.links if spot in faults)
        yield from self._unknown_translations()

    def _read_released(self) -> Document | None:
        publication, path = self._library.publication, self._document.path
        if not (entry := publication.ledger.entries.get(path)):
            return None
        released = read_document(path, publication.read_entry(path, entry), is_released=True)
        for passage in released.passages:
            targets.add_bare_addresses(passage)
        return released

    def _link_faults(
        self, cited: Mapping[Spot, Citation], unresolved: Mapping[Spot, BadLink], checker: ClaimChecker
    ) -> dict[Spot, BadLink]:
        faults = {spot: bad for spot, bad in unresolved.items() if spot in self._new_links}
        if file_info(self._document.path).role != "notice":  # a notice may point at what it withdraws
            faults |= {spot: bad for spot in self._new_links & cited.keys() if (bad := citations.closed(cited[spot]))}
        faults |= {spot: targets.with_embed_form(bad) for spot, bad in faults.items() if spot.kind == "embed"}
        for passage in self._document.passages:
            if any(spot in cited and spot in self.new_claims for spot in passage.spots):
                for spot, bad in checker.faults(passage, cited):
                    # A withdrawn run has lost most of its figures, so a released link to it cannot be checked again.
                    if spot in (self._new_links if cited[spot].standing.closed else self.new_claims):
                        faults.setdefault(spot, bad)
        return faults

    def _unclosed_comments(self) -> Iterator[Problem]:
        # Read the working copy, since the text to be published has lost its comments already.
        path = self._document.path
        for line in unclosed_comments(decode_prose(self._library.publication.project.read(path), path)):
            remedy = "End the comment with -->. To show these characters, write \\<!--."
            yield Problem(path, f"line {line}", "this <!-- is never closed", remedy, "syntax")

    def _unknown_translations(self) -> Iterator[Problem]:
        """Yield a problem for each class name or control ID that a kit's README translates but the kit lacks."""
        path, front = self._document.path, self._document.front
        version = self._library.versions.get(file_info(path).subject)
        if not (version and version.facts and isinstance(front, ReadmeFrontMatter)):
            return
        controls = [control.id for control in version.facts.controls]
        for key, names, known in (
            ("class_names", front.class_names, version.facts.classes),
            ("controls", front.controls, controls),
        ):
            for name in names:
                if name not in known:
                    yield Problem(path, key, f"the kit has no {shown(name)}", suggestion(name, known), "shape")


def _slips(document: Document) -> Iterator[tuple[int, BadLink]]:
    """Yield a line number and an error for each piece of mistyped markup, which would show as raw text or be lost."""
    yield from ((slip.line, BadLink(slip.cause, slip.remedy)) for slip in document.slips)
    for passage in document.passages:
        yield from ((passage.line, citations.broken_link(text)) for text in targets.broken_links(passage))


def _links(passages: list[Passage]) -> dict[Spot, Hashable]:
    return {spot: (spot.href, passage.text_of(spot)) for passage in passages for spot in passage.spots}


def _claims(passages: list[Passage]) -> dict[Spot, Hashable]:
    """Return a dict from each link to its address, position and sentence, by which to tell whether it was edited.

    For an embedded table or chart, the whole caption counts as the sentence.
    """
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
    """Return the links of the draft, `now`, that the released text, `before`, lacks or has fewer times."""
    more = Counter(now.values()) - Counter(before.values())
    return {spot for spot, key in now.items() if key in more}
