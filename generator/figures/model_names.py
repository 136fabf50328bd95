"""Whether the model that a provider says it served is the model that was asked for."""

import re
from functools import lru_cache
from typing import NamedTuple

# These endings choose a route, a file format or the newest snapshot. They name no other model.
_DECORATION = re.compile(r"(?:[-:@]latest|:(?:free|nitro|floor|exacto|batch)|\.gguf)+$")
# For example -2024-08-06, @20240620, -05-20, -0613 and -002.
_SNAPSHOT = re.compile(r"[-@_](?:20\d\d-?\d\d-?\d\d|[01]\d-[0-3]\d|\d{4}|0\d\d|snapshot\d*)$")


class _Name(NamedTuple):
    words: list[str]  # sorted, because OpenRouter serves claude-haiku-4.5 as claude-4.5-haiku
    numbers: list[str]  # in order, because version 4.5 is not version 5.4
    snapshot: str

    def matches(self, other: "_Name") -> bool:
        snapshots_differ = self.snapshot and other.snapshot and self.snapshot != other.snapshot
        return (self.words, self.numbers) == (other.words, other.numbers) and not snapshots_differ


@lru_cache(maxsize=1024)
def is_same_model(first: str, second: str) -> bool:
    """Whether two names agree, apart from case, punctuation, word order, and a prefix or date that only one has."""
    return _ends_with(first, second) or _ends_with(second, first)


def _ends_with(longer: str, shorter: str) -> bool:
    """Whether `longer` is `shorter`, perhaps after a provider or a folder, as in openai/gpt-4o."""
    starts = [0, *(separator.end() for separator in re.finditer(r"[/\\:]", longer[:500]))]
    name = _parse(shorter)
    return any(_parse(longer[start:]).matches(name) for start in starts)


def _parse(text: str) -> _Name:
    text = _DECORATION.sub("", text[:500].lower())
    snapshot = _SNAPSHOT.search(text)
    parts = re.findall(r"[^\W_]+|\+", text[: snapshot.start()] if snapshot else text)
    numbers = [part for part in parts if part.isdecimal()]
    words = sorted(part for part in parts if not part.isdecimal())
    return _Name(words, numbers, re.sub(r"\D", "", snapshot[0]) if snapshot else "")
