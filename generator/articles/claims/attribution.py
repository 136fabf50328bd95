"""Of which model a sentence states a figure."""

import re
from itertools import pairwise
from typing import NamedTuple

from generator.articles.claims.mentions import Mention
from generator.articles.claims.vocabulary import Vocabulary

COMPARING = ("contrast", "ahead", "behind")
_ASIDE = re.compile("`?,[^,]*,")


class Span(NamedTuple):
    start: int
    end: int


class Standpoint(NamedTuple):
    """How a sentence compares two configurations."""

    is_reversed: bool  # it speaks of the second
    direction: str  # ahead, behind or apart; empty if it does not say
    outsider: Mention | None  # a third model, named in place of one of the two
    is_borrowed: bool  # all this is said of an earlier figure, and the figure's own clause says none of it


class Attribution:
    def __init__(self, text: str, mentions: list[Mention], figures: list[Span], words: Vocabulary) -> None:
        """`figures` are the places of all the results that the sentence states."""
        self._text = text
        self._mentions = mentions
        self._previous = {later: earlier for earlier, later in pairwise(mentions)}
        self._figures = figures
        self._words = words
        self._stop = re.compile(rf"[,;]|{words.pattern('and')}")

    def subjects(self, figure: Span) -> list[Mention]:
        """The models of which the figure may be said. There are none if the sentence does not say."""
        if owner := self._owner_after(figure):
            return [owner]
        start = self._start_of_clause(figure)
        before = [mention for mention in self._mentions if start <= mention.start < figure.start]
        before = self._outside_asides(before, figure)
        named = [mention for mention in before if not self._is_compared_with(mention)]
        if not named or self._words.ends(self._text[: figure.start], "origin"):  # "b for a took it from 74% to 60%"
            return named
        group = self._list_ending(named)
        following = [other for other in self._figures if other.start >= figure.start]
        if 1 < len(group) == len(following):  # "a and b got 74% and 60%"
            return group[:1]
        rivals = [mention for mention in before if mention.start > named[-1].start]
        return [*group, *(rival for rival in rivals if self._takes_over(rival, figure))]

    def named_within(self, place: Span) -> list[Mention]:
        inside = [mention for mention in self._mentions if place.start <= mention.start < place.end]
        return [mention for mention in inside if not self._is_compared_with(mention)]

    def standpoint(self, figure: Span, first: str, second: str) -> Standpoint:
        end = self._end_of_clause(figure)
        text, pair = self._text[:end], {first, second}
        mentions = [mention for mention in self._mentions if mention.start < end]
        direction, place = self._direction(text, figure)
        sides = [mention for mention in mentions if len(mention.configurations & pair) == 1]
        named = [mention for mention in sides if not self._is_compared_with(mention)]
        if named:
            leading = [mention for mention in named if mention.start < place]
            is_reversed = second in (leading[-1] if leading else named[0]).configurations
        else:
            is_reversed = bool(sides) and first in sides[-1].configurations
        near = [mention for mention in mentions if mention.start >= self._start_of_clause(figure)]
        outsiders = [mention for mention in near if not mention.configurations & pair]
        has_both = all(any(one in mention.configurations for mention in near) for one in pair)
        earlier = self._start_of_clause(figure)
        stops = list(self._stop.finditer(text, earlier, figure.start)) if earlier else []
        is_borrowed = bool(stops) and max([place, *(side.start for side in sides)]) < stops[-1].start()
        return Standpoint(is_reversed, direction, outsiders[0] if outsiders and not has_both else None, is_borrowed)

    def _direction(self, text: str, figure: Span) -> tuple[str, int]:
        """The nearest word that says who is ahead, and its place."""
        for kinds in (("ahead", "behind"), ("apart",)):
            found = [
                (min(abs(word.end() - figure.start), abs(word.start() - figure.end)), kind, word.start())
                for kind in kinds
                for word in self._words.find(text, *kinds)
                if self._words.is_one(word[0], kind) and not self._is_a_bound(word, figure)
            ]
            if found:
                _, kind, place = min(found)
                return kind, 0 if kind == "apart" else place
        return "", 0

    def _is_a_bound(self, word: re.Match[str], figure: Span) -> bool:
        """As in "ahead by below 10 points"."""
        return word.start() == figure.start and bool(self._words.find(word[0], "above", "below"))

    def _is_compared_with(self, mention: Mention) -> bool:
        """As in "beat a", and "beat both a and b"."""
        previous = self._previous.get(mention)
        if previous and self._words.ends(self._text[: previous.start], "both"):
            mention = previous
        return self._words.ends(self._text[: mention.start], *COMPARING)

    def _outside_asides(self, mentions: list[Mention], figure: Span) -> list[Mention]:
        """Only a, in "we ran a, which costs more than b, and got 74%" and in "a, the sibling of b, got 74%"."""
        text = self._text[: figure.start]
        asides = list(re.finditer(rf",\s*{self._words.pattern('relative')}[^,]*,", text))
        for subject, following in pairwise(mentions):
            opens_clause = re.search(r"(?:^|[,;:])[\s`]*$", text[: subject.start])
            gap = text[subject.end : following.start]
            is_listed = self._list_ending([subject, following]) != [following]
            if opens_clause and not is_listed and gap.count(",") == 1:
                asides += filter(None, [_ASIDE.match(text, subject.end)])
        return [one for one in mentions if not any(aside.start() < one.start < aside.end() for aside in asides)]

    def _takes_over(self, rival: Mention, figure: Span) -> bool:
        """As in "a trails b, which scored 74%", but not "a, unlike b, scored 74%" or "a beat b and scored 74%"."""
        gap = self._text[rival.end : figure.start]
        if re.match(rf"[\s`,]*{self._words.pattern('relative')}", gap):
            return True
        return not re.match("`?[,)]", gap) and not self._words.find(gap, "and", "but")

    def _owner_after(self, figure: Span) -> Mention | None:
        """As in "74% for model-a", or "74% (model-a)"."""
        mention = next((mention for mention in self._mentions if mention.start >= figure.end), None)
        if not mention or any(figure.end <= other.start < mention.start for other in self._figures):
            return None
        gap = re.sub(r"\([^()]*\)", "", self._text[figure.end : mention.start])
        is_close = bool(re.fullmatch(r"[\w\s`)]*", gap)) and len(gap.split()) <= 4
        belongs = is_close and self._words.ends(gap, "belongs_to") and not self._words.find(gap, *COMPARING)
        is_aside = gap.strip(" `") == "(" and self._text[mention.end :].lstrip("`").startswith(")")
        return mention if belongs or is_aside else None

    def _start_of_clause(self, figure: Span) -> int:
        """What is named before an earlier figure, or as its owner, is about that one."""
        earlier = max((other for other in self._figures if other.end <= figure.start), default=None)
        if not earlier:
            return 0
        owner = self._owner_after(earlier)
        return owner.end if owner else earlier.end

    def _end_of_clause(self, figure: Span) -> int:
        stop = self._stop.search(self._text, figure.end)
        return stop.start() if stop else len(self._text)

    def _list_ending(self, mentions: list[Mention]) -> list[Mention]:
        """The last mention, with those that stand in one list with it."""
        joint = re.compile(rf"[\s`,&/]*(?:{self._words.pattern('and')}[\s`]*)?")
        group = mentions[-1:]
        for later, earlier in pairwise(reversed(mentions)):
            gap = self._text[earlier.end : later.start]
            if not joint.fullmatch(gap) or not gap.strip(" `"):
                break
            group.insert(0, earlier)
        return group
