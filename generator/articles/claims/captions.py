"""Holding a caption to the figures that its embed shows, which it may state with no link."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import permutations

from msgspec.structs import replace

from generator.articles.citations import BadLink, Citation, Embed
from generator.articles.claims.agreement import CONFIDENCE, is_the_figure
from generator.articles.claims.numerals import Numeral
from generator.articles.claims.reading import Reading, span_of
from generator.articles.claims.scopes import WHOLE, classes_of
from generator.articles.passages import WORDLESS, Passage, Spot
from generator.evidence.problems import shown
from generator.figures.table import ACCEPTANCE, Figure
from generator.language import figure_text
from generator.library.facts.run import RunFacts
from generator.library.library import Run

_MOST_SIDES = 8  # configurations between which a caption's leads are looked for
_LONGEST_CAPTION = 1000

LinkCheck = Callable[[Passage, Mapping[Spot, Citation]], Iterable[tuple[Spot, BadLink]]]


def caption_of(passage: Passage, spot: Spot) -> Passage:
    """An embed's is the rest of its passage. That of a chart's picture is its description."""
    if spot.kind == "embed":
        return replace(passage, spots=[link for link in passage.spots if link is not spot])
    return Passage(passage.line, passage.text_of(spot))


def caption_fault(
    caption: Passage, reading: Reading, shows: Citation, links: Mapping[Spot, Citation], check: LinkCheck
) -> BadLink | None:
    """Each result in it must pass as a link to some figure that the embed shows, or that the caption cites."""
    run, embed = shows.run, shows.embed
    if not (run and run.facts and embed):
        return None
    if len(caption.text) > _LONGEST_CAPTION:
        return BadLink(f"its caption has more than {_LONGEST_CAPTION:,} characters", "Say the rest in the text.")
    candidates = [shows._replace(embed=None, figure=figure) for figure in _shown(run, run.facts, embed, reading)]
    candidates += links.values()
    for number in _stated(reading, embed):
        link = Spot("", "image", caption.line, *span_of(number))
        linked = replace(caption, spots=sorted([*caption.spots, link], key=lambda spot: spot.start))
        # A lead's sign depends on the sentence, so only the check can tell whether one agrees.
        agreeing = [one for one in candidates if one.figure and is_the_figure(number, one.figure)]
        leads = [one for one in candidates if one.figure and one.figure.unit == "points"]
        faults = [dict(check(linked, {**links, link: one})).get(link) for one in agreeing + leads]
        if all(faults):
            return faults[0] if agreeing else _not_shown(caption, link, run)
    return None


def _not_shown(caption: Passage, number: Spot, run: Run) -> BadLink:
    """Only an embed's caption can hold a link. A picture's description is all that an outside article has."""
    cause = f"the caption says {shown(caption.text_of(number))}, which is no figure that this shows"
    if not caption.text.startswith(WORDLESS):
        return BadLink(cause, "Correct it, or say it in the text, with a link to its figure.")
    example = f"[](evidence:{run.subject}#{figure_text.headline_figures(run)[0].anchor})"
    return BadLink(cause, f"Correct it, link it to its figure as in {example}, or say it outside the caption.")


def _stated(reading: Reading, embed: Embed) -> Iterator[Numeral]:
    """A case's caption may tell of what the case holds, such as a price. Any caption may name its 95% intervals."""
    for number in reading.unlinked_results:
        names_interval = number.value == CONFIDENCE and reading.words.starts(reading.text[number.end :], "interval")
        is_score = bool(number.of) or (number.unit == "percent" and reading.is_announced(number))
        if not names_interval and (is_score or embed.kind != "case"):
            yield number


def _shown(run: Run, facts: RunFacts, embed: Embed, reading: Reading) -> list[Figure]:
    if embed.kind == "case":
        return _of_case(facts, list(run.version.case_pages).index(embed.of))
    classes = classes_of(run.version, reading.words).named_in(reading.written) if embed.kind == "classes" else []
    if classes and WHOLE not in classes:
        return _figures(run, [f"class-{name}" for name in classes])
    names = {
        "classes": [f"class-{name}" for name in facts.kit.classes],
        "confusion": [f"{kind}-{embed.of}" for kind in ("wrong", "f1", "macro-f1")],
        "cost": ["list-cost", "reported-cost", "cost-per-accepted"],
        "ranking": ["cost-per-accepted", "latency-median"],
    }.get(embed.kind, [])
    headlines = [figure(name) for name in run.figures for figure in (run.headline, run.acceptance)]
    named = {name for mention in reading.mentions for name in mention.configurations}
    sides = [summary for summary in facts.summaries if summary.id in named or len(run.figures) == 2]
    leads = [figure for pair in permutations(sides[:_MOST_SIDES], 2) for figure in run.between(*pair).values()]
    return [*headlines, *_figures(run, names), *leads]


def _figures(run: Run, names: list[str]) -> list[Figure]:
    return [figures[name] for figures in run.figures.values() for name in names if name in figures]


def _of_case(facts: RunFacts, place: int) -> list[Figure]:
    """Each configuration's accepted cells, all of them together, and the configurations that had any."""
    cells = {name: of_cases[place] for name, of_cases in facts.cells.items()}
    ratios = [(name, found.accepted.bit_count(), found.attempted.bit_count()) for name, found in cells.items()]
    _, accepted, attempted = zip(*ratios, strict=True)
    ratios += [("", sum(accepted), sum(attempted)), ("", sum(map(bool, accepted)), len(cells))]
    return [Figure(name, ACCEPTANCE, "ratio", Decimal(count), of) for name, count, of in ratios if of]
