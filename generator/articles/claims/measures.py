"""Whether a sentence calls a figure what it is: not an error rate for an acceptance, nor the median for the worst."""

import re
from fnmatch import fnmatchcase

from generator.articles.claims.attribution import Span
from generator.articles.claims.reading import Reading
from generator.figures.table import Figure

Measures = dict[str, tuple[str, ...]]  # each kind of word, with the figures that it may be said of

_OF_SHARES: Measures = {
    "right": ("*-acceptance", "class-*", "parts", "score", "precision", "recall", "wins-over-*"),
    "wrong": ("wrong-*", "wins-over-*"),
    "precision": ("precision",),
    "recall": ("recall",),
    "f1": ("f1", "f1-*", "macro-f1-*"),
}
_OF_LATENCIES: Measures = {"median": ("latency-median",), "p95": ("latency-p95",), "longest": ("latency-max",)}
_OF_TOKENS: Measures = {"input": ("input-tokens", "cache-*"), "output": ("output-tokens",)}


def other_measure(reading: Reading, place: Span, figure: Figure, labels: str) -> str:
    """The word next to a figure that names another measure, if none there names its own."""
    before, after = reading.written[: place.start][-60:], reading.written[place.end :]
    if figure.share is not None:
        measures, between, labels = _OF_SHARES, "", ""  # a table's header may speak of some of its rows alone
    elif figure.unit == "ms" or figure.name.endswith("-tokens"):
        # These words are adjectives, so a noun may follow: "a median response time of".
        measures, between = _OF_LATENCIES if figure.unit == "ms" else _OF_TOKENS, r"(?:\s+[^\W\d]+){0,2}"
    else:
        return ""
    near, heading = {}, {}
    for kind in measures:
        word, filler = reading.words.pattern(kind), reading.words.pattern("linking")
        ending = rf"({word}){between}(?:\s+{filler})?[\s:=(]*$"
        if match := re.search(ending, before) or re.match(rf"\s*({word})", after):
            near[kind] = match[1]
        if match := re.search(word, labels):
            heading[kind] = match[0]
    found = near or heading
    fits = any(fnmatchcase(figure.name, pattern) for kind in found for pattern in measures[kind])
    return "" if fits else next(iter(found.values()), "")
