"""What is said of a run wherever one of its figures is quoted: its status, and where its outputs came from."""

from generator.figures.figure import Figure
from generator.language.figure_text import caveat_notes, with_notes
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library.library import Run
from generator.project.notices.notice import Standing


def quoted(run: Run, figure: Figure, t: Language, text: str = "") -> str:
    """`text`, or else the figure's value, with all its notes: `77 of 90 (1 answer missing; disputed)`."""
    return with_notes(text or t.figure(figure), figure_notes(run, figure, t), t)


def figure_notes(run: Run, figure: Figure, t: Language) -> list[str]:
    """The figure's caveats, then its run's status."""
    return evidence_notes(run, figure, t) + rescore_notes(run, t) + status_notes(run.standing, t)


def evidence_notes(run: Run, figure: Figure, t: Language) -> list[str]:
    """The figure's caveats without its run's status, for a place that shows the status by itself."""
    return caveat_notes(figure.caveats, t) + ([t("figure.authored")] if run.is_demo else [])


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
