"""What a figure is called, and its caveats in words: the same in the terminal, on pages and in citations."""

from generator.figures.caveats import Caveats
from generator.figures.figure import ACCEPTANCE, Figure, Measure, as_decimal
from generator.language.language import Language

_SHORTER_KEYS = {"missing_cells": "missing"}  # projects' own catalogues have this string under that key


def with_notes(text: str, notes: list[str], t: Language) -> str:
    return text + " (" + t.in_turn(notes) + ")" if notes else text


def caveat_notes(caveats: Caveats, t: Language) -> list[str]:
    """Each caveat in words. One that counts nothing is left out."""
    counts = [t(f"figure.{_SHORTER_KEYS.get(kind, kind)}", n=count) for kind, count in caveats.counts.items()]
    return counts + [t(f"figure.{kind}", names=", ".join(names)) for kind, names in caveats.names.items()]


def figure_label(measure: Measure, t: Language, subject: str = "") -> str:
    """What a figure is called, with a score's range and direction. `subject` is a nicer name for a class or a rival."""
    key, name = f"figures.{measure.key}", subject or measure.subject
    label = t(key, field=name, name=name) if key in t.strings else measure.name
    notes = []
    if measure.unit == "score":
        low, high = (t.decimal(as_decimal(end)) for end in (measure.low, measure.high))
        notes.append(t("figure.range", low=low, high=high))
    if measure.lower_is_better:
        notes.append(t("figure.lower_is_better"))
    return with_notes(label, notes, t)


def stated(figure: Figure, t: Language) -> str:
    """A headline figure with what it measures: `77 of 90 accepted`, `F1 0.692`. Its notes are still to be added."""
    if figure.awaits_grades:
        return t.figure(figure)
    if figure.name == ACCEPTANCE:
        return t("run.accepted", ratio=t.figure(figure))
    return t("figure.named", label=figure_label(figure.measure, t), value=t.figure(figure))
