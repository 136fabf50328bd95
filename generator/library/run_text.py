"""What is said wherever a figure or a ranking is quoted: its conclusion, its status, and its outputs' origin."""

from generator.figures.caveats import Caveats, combined
from generator.figures.comparisons import compare
from generator.figures.figure import Figure, as_decimal
from generator.figures.results import Result
from generator.language.figure_text import caveat_notes, conclusion, with_notes
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library.histories import has_unordered
from generator.library.library import Run
from generator.library.ranking import Mean, Overall, Ranking
from generator.project.notices.notice import Standing


def quoted(run: Run, figure: Figure, t: Language, text: str = "") -> str:
    """`text`, or else the figure's value, with all its notes: `77 of 90 (1 answer missing; disputed)`."""
    return with_notes(text or t.figure(figure), figure_notes(run, figure, t), t)


def figure_notes(run: Run, figure: Figure, t: Language) -> list[str]:
    """The notes that go with a figure: its caveats, then its run's status."""
    return evidence_notes(run, figure, t) + rescore_notes(run, t) + status_notes(run.standing, t)


def evidence_notes(run: Run, figure: Figure, t: Language) -> list[str]:
    """The figure's caveats without its run's status, for a place that shows the status by itself."""
    return caveat_notes(figure.caveats, t) + ([t("figure.authored")] if run.is_demo else [])


def rescore_notes(run: Run, t: Language) -> list[str]:
    return [t("ranking.superseded")] if run.superseded_by else []


def status_notes(standing: Standing, t: Language) -> list[str]:
    """A note for each status that the open notices give, so that no notice hides another."""
    return [t(f"status.{status}") for status in standing.statuses]


def mode_caveat(run: Run, t: Language) -> str:
    """The sentences that say what was checked of a run and what cannot be. Grades are only counted, not checked."""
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


def date_of(run: Run, t: Language) -> str:
    """The day on which a run took place, or "no date". It is empty for a demo, and for a closed run with no date."""
    if run.date:
        return t.date(run.date)
    return t("ranking.history.undated") if run.facts and not run.is_demo else ""


def named(run: Run, configuration: str, t: Language) -> str:
    """A result's name for a sentence, which spells out the arrow: `big-70b (served as tiny)`."""
    spelt_out = _as_served(run.model_name(configuration), run.headline(configuration).caveats, t)
    return run.name_of(configuration).replace(run.model_as_served(configuration), spelt_out)


def overall_name(row: Mean, t: Language) -> str:
    """The name of a mean's model, with any other model that answered in its place."""
    return _as_served(row.model.name, combined(entry.figure.caveats for kit in row.entries for entry in kit), t)


def _as_served(name: str, caveats: Caveats, t: Language) -> str:
    return with_notes(name, caveat_notes(Caveats(served_as=caveats.served_as), t), t)


def ranking_claim(ranking: Ranking, t: Language) -> str:
    """The clause that leads a ranking. A model that has results of several runs in it is named with the run."""

    def name_of(result: Result) -> str:
        entry = ranking.entry_of(result)
        name = entry.run.name_of(entry.summary.id)
        is_shared = sum(other.run.name_of(other.summary.id) == name for other in ranking.entries) > 1
        return with_notes(named(entry.run, entry.summary.id, t), [entry.run.run_id] * is_shared, t)

    top = ranking.standings.top
    for result in (top.first, top.second) if top and top.first.is_sample else ():
        entry = ranking.entry_of(result)
        model = entry.run.model_name(entry.summary.id)
        if has_unordered([other for other in ranking.entries if other.run.model_name(other.summary.id) == model]):
            return t("conclusion.unordered", name=model)
    return conclusion(ranking.standings, name_of, t)


def overall_claim(overall: Overall, t: Language) -> str:
    """The clause that says who has the highest mean and on how many kits that lead is clear."""
    if len(overall.rows) == 1:
        return t("overall.alone", name=overall_name(overall.rows[0], t))
    first, second = overall.rows[:2]
    names = {"name": overall_name(first, t), "rival": overall_name(second, t)}
    if not any(entry.result.is_sample for on_kit in first.entries for entry in on_kit):
        return t("overall.counts_only")
    if first.merit == second.merit:
        return t("conclusion.tied", **names)
    clear = sum(
        all(compare(one.result, other.result).is_clear_win for one in ours for other in theirs)
        for ours, theirs in zip(first.entries, second.entries, strict=True)
    )
    gap = t("figure.points", n=t.numbers.points(as_decimal(100 * (first.merit - second.merit))))
    key = "overall.clear_on_none" if not clear else "overall.clear_on_some"
    return t(
        "overall.clear_on_all" if clear == len(first.entries) else key, **names, gap=gap, n=clear, of=len(first.entries)
    )


def overall_notes(row: Mean, t: Language) -> list[str]:
    """The caveats and statuses of all the results behind a mean."""
    entries = [entry for on_kit in row.entries for entry in on_kit]
    statuses = (note for entry in entries for note in status_notes(entry.run.standing, t))
    return caveat_notes(combined(entry.figure.caveats for entry in entries), t) + list(dict.fromkeys(statuses))
