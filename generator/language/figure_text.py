"""The wording of a figure with what must travel with it: the same in citations, badges, cards and rankings."""

from msgspec.structs import asdict

from generator.figures.caveats import Caveats
from generator.figures.figure import ACCEPTANCE, Figure, Measure, as_decimal
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library.library import Run
from generator.project.notices.notice import Standing

# The catalogue string of each count. Users' catalogues have the first under a shorter name.
COUNTED_CAVEATS = {kind: f"figure.{kind}" for kind, empty in asdict(Caveats()).items() if empty == 0}
COUNTED_CAVEATS["missing_cells"] = "figure.missing"


def quoted(run: Run, figure: Figure, t: Language, text: str = "") -> str:
    """`text`, or else the figure's value, with all its notes: `77 of 90 (1 answer missing; disputed)`."""
    return with_notes(text or t.figure(figure), figure_notes(run, figure, t), t)


def with_notes(text: str, notes: list[str], t: Language) -> str:
    return text + " (" + t.in_turn(notes) + ")" if notes else text


def figure_notes(run: Run, figure: Figure, t: Language) -> list[str]:
    """The figure's caveats, then its run's status."""
    return evidence_notes(run, figure, t) + rescore_notes(run, t) + status_notes(run.standing, t)


def evidence_notes(run: Run, figure: Figure, t: Language) -> list[str]:
    """For a place that shows the run's status by itself."""
    return caveat_notes(figure.caveats, t) + ([t("figure.authored")] if run.is_demo else [])


def caveat_notes(caveats: Caveats, t: Language) -> list[str]:
    """Each caveat in words. One that counts nothing is left out."""
    counts = [t(COUNTED_CAVEATS[kind], n=count) for kind, count in caveats.counts.items()]
    return counts + [t(f"figure.{kind}", names=", ".join(names)) for kind, names in caveats.names.items()]


def counted_caveats(caveats: Caveats) -> dict[str, int]:
    """Those that are not 0, by their names in Caveats."""
    return caveats.counts


def rescore_notes(run: Run, t: Language) -> list[str]:
    return [t("ranking.superseded")] if run.superseded_by else []


def status_notes(standing: Standing, t: Language) -> list[str]:
    """One for each status that its open notices give, so that no notice hides another."""
    return [t(f"status.{status}") for status in standing.statuses]


def mode_caveat(run: Run, t: Language) -> str:
    """What was checked of a run and what cannot be. It claims no more of a grade than that it was counted."""
    graders = run.graded_by
    rules = [field.traits for field in run.version.facts.fields] if run.version.facts else []
    if not graders and not any(rule.is_graded for rule in rules):
        return t(f"mode.{run.mode}.caveat")
    sentences = [t(f"results.origin.{run.mode}")]
    sentences.append(t("results.recorded", names=t.listed(graders)) if graders else t("results.no_grades"))
    if any(rule.is_recomputed for rule in rules):
        sentences.append(t("results.also_recomputed"))
    return joined(" ", sentences)


def headline_figures(run: Run) -> list[Figure]:
    """The figure that leads for each configuration, on its badge and in its run's reference."""
    return [run.headline(counts.id) for counts in run.configurations]


def figure_label(measure: Measure, t: Language, subject: str = "") -> str:
    """What a figure is called, with a score's range and direction. `subject` is a nicer name for a class or a rival."""
    key, name = f"figures.{measure.key}", subject or measure.subject
    label = t(key, field=name, name=name) if key in t.strings else measure.name
    notes = []
    if measure.unit == "score":
        notes.append(
            t("figure.range", low=t.decimal(as_decimal(measure.low)), high=t.decimal(as_decimal(measure.high)))
        )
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
