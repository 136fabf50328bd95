"""What a figure is called, and its caveats in words: the same in the terminal, on pages and in citations."""

from collections.abc import Callable

from generator.figures.caveats import Caveats
from generator.figures.comparisons import Standings
from generator.figures.figure import ACCEPTANCE, Figure, Measure, as_decimal
from generator.figures.results import Result
from generator.language.language import Language

_SHORTER_KEYS = {"missing_cells": "missing"}  # projects' own catalogues have this string under that key


def with_notes(text: str, notes: list[str], t: Language) -> str:
    return text + " (" + t.in_turn(notes) + ")" if notes else text


def caveat_notes(caveats: Caveats, t: Language) -> list[str]:
    """Return a phrase for each caveat that applies, like `1 answer missing`."""
    counts = [t(f"figure.{_SHORTER_KEYS.get(kind, kind)}", n=count) for kind, count in caveats.counts.items()]
    return counts + [t(f"figure.{kind}", names=", ".join(names)) for kind, names in caveats.names.items()]


def figure_label(measure: Measure, t: Language, subject: str = "") -> str:
    """Return a measure's label, followed by a score's range and whether lower or higher is better, where stated.

    `subject` replaces the ID of the field, class or rival model in the label with a more readable name.
    """
    key, name = f"figures.{measure.key}", subject or measure.subject
    label = t(key, field=name, name=name) if key in t.strings else measure.name
    notes = []
    if measure.unit == "score":
        low, high = (t.decimal(as_decimal(end)) for end in (measure.low, measure.high))
        notes.append(t("figure.range", low=low, high=high))
    if measure.better:
        notes.append(t(f"figure.{measure.better}_is_better"))
    return with_notes(label, notes, t)


def stated(figure: Figure, t: Language) -> str:
    """Write a figure with what it measures, like `77 of 90 accepted` or `F1 0.692`. The caller adds its caveats."""
    if figure.awaits_grades:
        return t.figure(figure)
    if figure.name == ACCEPTANCE:
        return t("run.accepted", ratio=t.figure(figure))
    return t("figure.named", label=figure_label(figure.measure, t), value=t.figure(figure))


def lead_text(lead: Figure, name: str, rival: str, t: Language) -> str:
    """A clause such as "Sonnet leads Haiku by 2.2 points, more than chance explains"."""
    if lead.value is None:
        return t("claim.unshared", model=name, rival=rival)
    key = "claim.leads" if lead.value > 0 else "claim.trails" if lead.value < 0 else "claim.level"
    clause = t(key, model=name, rival=rival, value=t.figure(lead._replace(value=abs(lead.value))))
    is_said = lead.verdict == "open" or (lead.verdict and lead.value)
    return t(f"claim.{lead.verdict}", lead=clause) if is_said else clause


def conclusion(standings: Standings, name_of: Callable[[Result], str], t: Language) -> str:
    """Write a ranking's conclusion: who is first, by how much, and whether chance could explain the lead.

    It is empty for a single result. It names no winner if the cases cannot be treated as a sample, as in a demo.
    """
    if not (top := standings.top):
        return ""
    first, lead = top.first, top.lead.points
    if not first.is_sample:
        return t("conclusion.counts_only", n=len(first.cases))
    if lead.value is None:
        return t("conclusion.none")
    names = {"name": name_of(first), "rival": name_of(top.second)}
    if not first.is_ranked and not standings.is_unbeatable(first):
        return t("conclusion.too_open", name=names["name"], n=first.open, of=first.planned)
    if first.merit == top.second.merit:
        others = sum(result.merit == first.merit for result in standings.results) - 2
        clause = t("conclusion.tied_with_more", **names, n=others) if others else t("conclusion.tied", **names)
    elif lead.value <= 0:
        clause = t("conclusion.behind_on_shared", **names)
    else:
        untested = "untestable" if first.measure.pooling == "labels" else "few_cases"
        is_within_chance = top.interval and top.interval[0] <= 0
        verdict = "chance" if is_within_chance else top.verdict or untested
        if top.differs_from_figures:
            basis = "on_shared" if top.cases < len(first.cases) else "on_verdicts"
            names["rival"] = t(f"conclusion.{basis}", rival=names["rival"], n=top.cases)
        if verdict == "clear" and (rest := [one for one in standings.contenders if one is not first]):
            verdict, names["other"] = "contested", name_of(rest[0])
        n = first.open + top.second.open if verdict == "open" else top.cases
        clause = t(f"conclusion.{verdict}", **names, gap=t.figure(lead), n=n)
    challenger = standings.challenger
    return t("conclusion.challenged", conclusion=clause, name=name_of(challenger)) if challenger else clause
