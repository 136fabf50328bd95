"""The figures that have a name, and so an anchor that an article can cite."""

from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from msgspec.structs import replace

from generator.evidence.names import slug
from generator.evidence.records.receipts import ConfigurationCounts
from generator.figures import metrics
from generator.figures.caveats import Caveats as Caveats
from generator.figures.cells import HeadToHead, head_to_head
from generator.figures.records import Interval, Readout, Summary

# A ratio is a count of a whole. A share runs from 0 to 1 and has no whole. Points are a difference of percentages.
Unit = Literal["ratio", "share", "points", "count", "ms", "usd"]

ACCEPTANCE = "task-acceptance"
PARTIAL_CREDIT = ("precision", "recall", "f1", "score", "parts")
MOST_NAMED = 100  # classes, or fields, that get a figure each
# The caller's word, which no build can recompute.
REPORTED = (
    "unfinished-replies",
    "latency-median",
    "latency-p95",
    "latency-max",
    "input-tokens",
    "output-tokens",
    "cache-read-tokens",
    "cache-write-tokens",
    "list-cost",
    "reported-cost",
    "cost-per-accepted",
)
_DIGITS = Context(prec=28)


class Figure(NamedTuple):
    configuration: str
    name: str
    unit: Unit
    value: Decimal | None  # None: unavailable
    of: int | None = None  # of a ratio
    caveats: Caveats = Caveats()
    interval: Interval | None = None
    rival: str = ""  # of a lead, or of wins: the other configuration
    awaits_grades: bool = False  # it is unavailable because no reply behind it is graded yet

    @property
    def anchor(self) -> str:
        return f"{slug(self.configuration)}.{slug(self.name)}"

    @property
    def missing_cells(self) -> int:
        return self.caveats.missing_cells

    @property
    def share(self) -> Fraction | None:
        """From 0 to 1, for a ratio or a share that is available."""
        if self.value is None or self.unit not in ("ratio", "share"):
            return None
        return Fraction(self.value) / (self.of or 1)


class Lead(NamedTuple):
    over: str  # the other configuration
    lead: Figure
    wins: Figure


def caveats_of(counts: ConfigurationCounts) -> Caveats:
    """The caveats of a figure that rests on the verdicts."""
    if isinstance(counts, Summary):
        return counts.caveats
    caveats = Caveats(counts.missing_cells, ungraded=counts.outcomes.ungraded, graded_by=tuple(counts.graded_by))
    if counts.retries:
        return replace(caveats, failed_attempts=counts.failed_transports)
    return replace(caveats, failed_transports=counts.failed_transports)


def figures_of(counts: ConfigurationCounts) -> dict[str, Figure]:
    """By name. A Summary has them all; the counts that a release recorded have the first few."""
    figures = list(_counted(counts))
    if isinstance(counts, Summary):
        figures += [*_reported(counts), *_breakdowns(counts)]
    return {figure.name: figure for figure in figures}


def acceptance_of(counts: ConfigurationCounts) -> Figure:
    accepted, interval = counts.task_acceptance, counts.interval if isinstance(counts, Summary) else None
    return _accepted(counts.id, ACCEPTANCE, accepted.count, accepted.of, caveats_of(counts))._replace(interval=interval)


def headline_of(readout: Readout, summary: Summary) -> Figure:
    """The figure that leads. It is unavailable where this configuration gave it nothing to count."""
    if readout.headline == ACCEPTANCE:
        return acceptance_of(summary)
    unavailable = Figure(summary.id, readout.headline, "share", None, caveats=caveats_of(summary))
    return (figures_of(summary) | partial_credit(summary)).get(readout.headline, unavailable)


def partial_credit(summary: Summary) -> dict[str, Figure]:
    """By name: those of precision, recall, F1, macro-F1, score and parts that the kit's rules give."""
    caveats, figures = caveats_of(summary), []
    shares: dict[str, Caveats] = {}
    if summary.sets:
        pooled, shares["f1"] = metrics.pooled(summary.sets), summary.credit_caveats(summary.sets)
        figures.append(_ratio(summary.id, "precision", pooled.hits, pooled.hits + pooled.extras, shares["f1"]))
        figures.append(_ratio(summary.id, "recall", pooled.hits, pooled.hits + pooled.misses, shares["f1"]))
    if summary.unscored is not None:
        shares["score"] = caveats = replace(caveats, ungraded=summary.unscored)  # for `parts` too
    for prefix in ("f1-", "macro-f1-"):
        for name in _citable(name for name in summary.metrics if name.startswith(prefix)):
            shares[name] = summary.credit_caveats([name.removeprefix(prefix)])
    for name, own in shares.items():
        figures.append(Figure(summary.id, name, "share", _decimal(summary.metrics[name]), caveats=own))
    if summary.parts:
        figures.append(_ratio(summary.id, "parts", summary.parts.count, summary.parts.of, caveats))
    return {figure.name: figure for figure in figures}


def pair_figures(readout: Readout, first: Summary, second: Summary) -> dict[str, Figure]:
    """By name: the first's lead and wins over the second. There are too many pairs to make them all unasked."""
    return figures_between(
        first, second, head_to_head(readout.details[first.id].cells, readout.details[second.id].cells)
    )


def figures_between(first: Summary, second: Summary, result: HeadToHead) -> dict[str, Figure]:
    cells_in_grid = first.task_acceptance.of + first.missing_cells
    graders = Caveats(graded_by=first.caveats.graded_by) + Caveats(graded_by=second.caveats.graded_by)
    of_run = replace(first.caveats.of_run + second.caveats.of_run, missing_cells=cells_in_grid - result.cells)
    caveats = of_run + result.caveats + graders
    points = _decimal(metrics.quotient(100 * result.lead, result.cells))
    figures = [
        Figure(first.id, f"lead-over-{second.id}", "points", points, caveats=caveats),
        _ratio(first.id, f"wins-over-{second.id}", result.wins, result.cases, caveats),
    ]
    if acceptance_of(first).awaits_grades or acceptance_of(second).awaits_grades:
        figures = [figure._replace(value=None, awaits_grades=True) for figure in figures]
    return {figure.name: figure._replace(rival=second.id) for figure in figures}


def leads(readout: Readout) -> list[Lead]:
    """Of each configuration over the next, in order of acceptance."""
    ranked = sorted(readout.configurations, key=lambda summary: -(acceptance_of(summary).share or 0))
    return [Lead(second.id, *pair_figures(readout, first, second).values()) for first, second in pairwise(ranked)]


def _counted(counts: ConfigurationCounts) -> Iterator[Figure]:
    caveats, missing = caveats_of(counts), caveats_of(counts).of_run
    at_first, valid = counts.first_attempt_acceptance, counts.schema_pass
    yield acceptance_of(counts)
    yield _accepted(counts.id, "first-attempt-acceptance", at_first.count, at_first.of, caveats)
    # Its denominator leaves out failed transports, and no grade has a say in it.
    of_format = replace(caveats.of_run, cut_off=caveats.cut_off, altered=caveats.altered)
    yield _ratio(counts.id, "schema-pass", valid.count, valid.of, of_format)
    yield Figure(counts.id, "attempts", "count", Decimal(counts.attempts), caveats=missing)
    yield Figure(counts.id, "failed-transports", "count", Decimal(counts.failed_transports), caveats=missing)
    yield Figure(counts.id, "missing-cells", "count", Decimal(counts.missing_cells))


def _reported(summary: Summary) -> Iterator[Figure]:
    latency, tokens, cost = summary.latency_ms, summary.usage, summary.cost
    values: dict[str, tuple[Unit, float | str | None]] = {
        "unfinished-replies": ("count", summary.replies.unfinished),
        "latency-median": ("ms", latency.median),
        "latency-p95": ("ms", latency.p95),
        "latency-max": ("ms", latency.max),
        "input-tokens": ("count", tokens.input),
        "output-tokens": ("count", tokens.output),
        "cache-read-tokens": ("count", tokens.cache_read),
        "cache-write-tokens": ("count", tokens.cache_write),
        "list-cost": ("usd", cost.list),
        "reported-cost": ("usd", cost.reported),
        "cost-per-accepted": ("usd", cost.per_accepted),
    }
    for name, (unit, value) in values.items():
        caveats = caveats_of(summary) if name == "cost-per-accepted" else summary.caveats.of_run
        yield Figure(summary.id, name, unit, None if value is None else Decimal(str(value)), caveats=caveats)


def _breakdowns(summary: Summary) -> Iterator[Figure]:
    awaits_grades = acceptance_of(summary).awaits_grades
    for name in _citable(summary.classes):
        counts = summary.classes[name]
        figure = _ratio(summary.id, f"class-{name}", counts.count, counts.of, summary.class_caveats(name))
        yield figure._replace(value=None, awaits_grades=True) if awaits_grades else figure
    for name in _citable(summary.fields):
        wrong = summary.fields[name]
        yield _ratio(summary.id, f"wrong-{name}", wrong.count, wrong.of, summary.field_caveats(name))


def _ratio(configuration: str, name: str, count: int, of: int, caveats: Caveats) -> Figure:
    return Figure(configuration, name, "ratio", Decimal(count) if of else None, of, caveats)


def _accepted(configuration: str, name: str, count: int, of: int, caveats: Caveats) -> Figure:
    """Where every reply waits for its grade, "0 accepted" would read as a result."""
    if caveats.ungraded and not count and caveats.ungraded + caveats.failed_transports >= of:
        return Figure(configuration, name, "ratio", None, of, caveats, awaits_grades=True)
    return _ratio(configuration, name, count, of, caveats)


def _decimal(value: Fraction | None) -> Decimal | None:
    return None if value is None else _DIGITS.divide(value.numerator, value.denominator)


def _citable(names: Iterable[str]) -> list[str]:
    """The first classes or fields, less any whose anchor would be another's too."""
    first = list(islice(names, MOST_NAMED))
    uses = Counter(map(slug, first))
    return [name for name in first if uses[slug(name)] == 1]
