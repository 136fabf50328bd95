"""The wording that goes with a quoted figure or ranking: its conclusion, its caveats and its run's status."""

from generator.figures.caveats import Caveats, combined
from generator.figures.comparisons import compare
from generator.figures.figure import Figure, as_decimal
from generator.figures.results import Result
from generator.language.figure_text import caveat_notes, conclusion, with_notes
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library.histories import has_unordered
from generator.library.library import Run
from generator.library.ranking import Entry, Mean, Overall, Ranking
from generator.project.notices.notice import Standing


def quoted(run: Run, figure: Figure, t: Language, text: str = "") -> str:
    """Write a figure with all its notes, like `77 of 90 (1 answer missing; disputed)`. `text` replaces the value."""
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
    """Return a label, like `disputed`, for each status that unresolved notices give, so that none hides another."""
    return [t(f"status.{status}") for status in standing.statuses]


def statuses_of(entries: list[Entry], t: Language) -> list[str]:
    """Return the status labels of these results' runs, each once."""
    return list(dict.fromkeys(note for entry in entries for note in status_notes(entry.run.standing, t)))


def mode_caveat(run: Run, t: Language) -> str:
    """Write the sentences that tell a reader what the build checked of a run, and what it had to take on trust."""
    graders = run.grader_names
    rules = [field.traits for field in run.version.facts.fields] if run.version.facts else []
    if not graders and not any(rule.is_graded for rule in rules):
        return t(f"mode.{run.mode}.caveat")
    sentences = [t(f"results.origin.{run.mode}")]
    sentences.append(t("results.recorded", names=t.listed(graders)) if graders else t("results.no_grades"))
    if any(rule.is_recomputed for rule in rules):
        sentences.append(t("results.also_recomputed"))
    return joined(" ", sentences)


def headline_figures(run: Run) -> list[Figure]:
    """Return, for each model of a run, its value of the figure that the kit ranks by."""
    return [run.headline(counts.id) for counts in run.configurations]


def date_of(run: Run, t: Language) -> str:
    """Write the day of a run. Without one, it is "no date", or empty for a demo or a withdrawn or removed run."""
    if run.date:
        return t.date(run.date)
    return t("ranking.history.undated") if run.facts and not run.is_demo else ""


def named(run: Run, configuration: str, t: Language) -> str:
    """Write a model's name for use in a sentence: `big-70b (served as tiny)` where a table has `big-70b → tiny`."""
    spelt_out = _as_served(run.model_name(configuration), run.headline(configuration).caveats, t)
    return run.name_of(configuration).replace(run.model_as_served(configuration), spelt_out)


def overall_name(row: Mean, t: Language) -> str:
    """Write the model's name for a row of the overall ranking, with any other model that answered in its place."""
    return _as_served(row.model.name, combined(entry.figure.caveats for kit in row.entries for entry in kit), t)


def _as_served(name: str, caveats: Caveats, t: Language) -> str:
    return with_notes(name, caveat_notes(Caveats(served_as=caveats.served_as), t), t)


def ranking_claim(ranking: Ranking, t: Language) -> str:
    """Write a ranking's conclusion: who is first, and how clearly. A name that occurs twice gets its run's ID."""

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
    """Return the caveats, and the statuses like `disputed`, of all the results in a model's mean over kits."""
    entries = [entry for on_kit in row.entries for entry in on_kit]
    return caveat_notes(combined(entry.figure.caveats for entry in entries), t) + statuses_of(entries, t)
