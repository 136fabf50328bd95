"""The sentence that leads a ranking, and remarks on what makes its results less than fully comparable."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from generator.figures.figure import ACCEPTANCE
from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import run_text
from generator.library.histories import has_unordered
from generator.library.ranking import Entry, Ranking
from generator.pages.views.ranking.entries import Result


def claim_text(ranking: Ranking, results: Sequence[Result], t: Language) -> str:
    """The sentences above a ranking. `results` are the views of its ranked entries."""
    if len(results) < 2:
        return t("ranking.claim.none" if ranking.apart else "ranking.claim.alone")
    sentences = [_order_text(ranking, results[0], t)]
    intervals = [entry.figure.interval for entry in ranking.ranked if entry.figure.interval]
    if any(higher[0] <= lower[1] for higher, lower in pairwise(intervals)):
        sentences.append(t("ranking.claim.overlap"))
    if ranking.apart:
        sentences.append(t("ranking.claim.apart", n=len(ranking.apart)))
        sentences += _rival_text(ranking, t)
    return joined(" ", sentences)


def _order_text(ranking: Ranking, best: Result, t: Language) -> str:
    """What the order means. It names a winner only if the cases are a random sample."""
    facts, first = ranking.version.facts, ranking.ranked[0]
    if (sampling := facts.settings.sampling if facts else "authored") != "random":
        return t(f"ranking.claim.{sampling}")
    if first.is_tied:
        return t("ranking.claim.tied", n=sum(entry.rank == 1 for entry in ranking.ranked))
    name = f"{best.name} ({best.run.text})" if best.run else best.name
    figure = figure_text.with_notes(figure_text.stated(first.figure, t), [best.notes] if best.notes else [], t)
    return t("ranking.claim.first_of_complete" if ranking.apart else "ranking.claim.first", name=name, figure=figure)


def _rival_text(ranking: Ranking, t: Language) -> Iterator[str]:
    """A sentence on the best result listed apart, if that would be first or second in the ranking."""
    rival = ranking.apart[0]
    if passed := next((entry for entry in ranking.ranked[:2] if rival.merit > entry.merit), None):
        figure = run_text.quoted(rival.run, rival.figure, t, figure_text.stated(rival.figure, t))
        yield t("ranking.claim.rival", figure=figure, rank=passed.rank)


def interval_remarks(ranking: Ranking, t: Language) -> Iterator[str]:
    population = ranking.version.facts.settings.population if ranking.version.facts else None
    if any(entry.figure.interval for entry in ranking.entries):
        yield t("run.sampled", population=population)
    if population:
        reasons = {run.facts.intervals_withheld for run in ranking.runs if run.facts}
        for reason in sorted(filter(None, reasons)):
            yield t(f"run.withheld.{reason}") if ranking.run else t(f"ranking.withheld.{reason}")


def comparability_remarks(entries: Sequence[Entry], t: Language) -> Iterator[str]:
    """What differs between entries besides their models, and may account for a gap."""
    if len({frozenset(names) for entry in entries if (names := entry.figure.caveats.graded_by)}) > 1:
        yield t("ranking.differ.graders")
    if has_unordered(entries):
        yield t("retest.unordered")
    runs = {entry.run for entry in entries}
    if len({(run.repetitions, frozenset(run.repetitions_by_case.items())) for run in runs}) > 1:
        planned = [count for run in runs for count in (run.repetitions, *run.repetitions_by_case.values())]
        yield t("ranking.differ.repetitions", least=min(planned), most=max(planned))
    manifests = [run.facts.manifest for run in runs if run.facts]
    if len({manifest.prompt_version for manifest in manifests if manifest and manifest.prompt_version}) > 1:
        yield t("ranking.differ.prompts")
    if any(entry.figure.caveats.failed_transports and entry.figure.name == ACCEPTANCE for entry in entries):
        yield t("ranking.failed_requests")
