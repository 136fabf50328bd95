"""The section of a run's page on latency, tokens and cost, with notes on how each was worked out."""

from collections.abc import Iterator

from msgspec import Struct

from generator.evidence.records.manifests import RATE_KINDS, Rates
from generator.figures.figure import Measure
from generator.figures.records import Summary
from generator.language.figure_text import figure_label
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.pages.views.common import Fact
from generator.pages.views.tables import Table, configuration_names, figure_row, has_values, measures_at


class Cost(Struct):
    figures: Table  # those that some configuration has
    unavailable: str
    notes: list[Fact]  # by configuration


def cost_view(run: Run, facts: RunFacts, t: Language) -> Cost:
    measured = [measure for measure in measures_at(run, "cost") if has_values(run, measure)]
    rows = [figure_row(run, measure, t, _label(measure, facts, t)) for measure in measured]
    table = Table(t("cost.figure"), configuration_names(run), rows)
    return Cost(table, _unavailable(run, measured, t), _shared_notes(run, facts, t))


def _label(measure: Measure, facts: RunFacts, t: Language) -> str:
    """Return a cost figure's label. Cost per accepted answer adds "list" or "reported" if that holds for all models."""
    bases = {summary.cost_basis.per_accepted for summary in facts.summaries if summary.cost.per_accepted}
    if measure.name == "cost-per-accepted" and len(bases) == 1:
        return t(f"cost.per_accepted_label.{bases.pop()}")
    return figure_label(measure, t)


def _shared_notes(run: Run, facts: RunFacts, t: Language) -> list[Fact]:
    """Return the notes on a run's costs: first those that apply to every model, then the rest by model."""
    each = {run.name_of(summary.id): list(_notes(run, summary, t)) for summary in facts.summaries}
    shared = [note for note in next(iter(each.values())) if all(note in notes for notes in each.values())]
    names: dict[str, list[str]] = {}
    for name, notes in each.items():
        names.setdefault(joined(" ", (note for note in notes if note not in shared)), []).append(name)
    own = [Fact(t.listed(alike), text) for text, alike in names.items()]
    return [fact for fact in (Fact("", joined(" ", shared)), *own) if fact.text]


def _unavailable(run: Run, measured: list[Measure], t: Language) -> str:
    if not measured:
        return t("cost.none")
    labels = [figure_label(measure, t) for measure in measures_at(run, "cost") if measure not in measured]
    return t("cost.unavailable", figures=t.in_turn(labels)) if labels else ""


def _notes(run: Run, summary: Summary, t: Language) -> Iterator[str]:
    latency, basis = summary.latency_ms, summary.cost_basis
    if latency.count:
        yield t("cost.latency_covers", n=latency.count)
    if latency.timeouts:
        yield t("cost.timeouts", n=latency.timeouts)
    if basis.list_unavailable:
        yield t(f"cost.why.{basis.list_unavailable}")
    if summary.cost.per_accepted and run.version.can_fail:
        yield t(f"cost.per_accepted.{basis.per_accepted}")
    if basis.responses_without_usage and summary.usage.input is not None:
        yield t("cost.without_usage", n=basis.responses_without_usage)
    if basis.failed_transports_without_usage:
        yield t("cost.failed_without_usage", n=basis.failed_transports_without_usage)
    if basis.rates:
        yield _rates(basis.rates, t, with_source=not run.is_demo)


def _rates(rates: Rates, t: Language, *, with_source: bool) -> str:
    amounts = {kind: getattr(rates, kind) for kind in RATE_KINDS}
    prices = [t(f"cost.rate.{kind}") + f" {t.rate(rate)}" for kind, rate in amounts.items() if rate is not None]
    text = t("cost.rates") + " " + t.in_turn(prices)
    if rates.source and with_source:
        text += f" ({rates.source}, {rates.as_of})" if rates.as_of else f" ({rates.source})"
    return text + "."
