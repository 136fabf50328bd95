"""One entry of a ranking, as words and as a bar. It is the same in every table and chart."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE, Figure
from generator.language import figure_text
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.histories import has_unordered, parameters_of, prompt_of
from generator.library.library import Run
from generator.library.ranking import Entry, Ranking, run_sections
from generator.pages.charts.rows import Heading
from generator.pages.views.cases.links import CaseFilter, to_filtered
from generator.pages.views.common import MOST_ROWS, Link, dotted, shortened
from generator.pages.views.notices import run_tags
from generator.pages.views.page import Page

_LONGEST_SETTINGS = 80
_LONGEST_JSON = 48
_LONGEST_VERSION = 16


class Track(Struct):
    """The parts of the bar that shows one result in a ranking, in percent of the full width.

    If the bar shows the share of right answers, the width left over stands for the wrong ones.
    """

    known: float
    open: float = 0  # as far as the open answers could take it
    wrong_format: float = 0  # the width of the part after that
    interval: tuple[float, float] | None = None


class KeyItem(Struct):
    style: str
    label: str


def track_of(entry: Entry) -> Track:
    result, figure = entry.result, entry.figure
    low, high = sorted(1 - end if figure.measure.lower_is_better else end for end in result.bounds)
    if figure.measure.pooling == "labels":
        low = high = entry.position
    malformed = 0
    if figure.name == ACCEPTANCE:
        failures = result.planned - result.open - entry.summary.task_acceptance.count
        malformed = max(failures - entry.summary.outcomes.task, 0)
    return Track(
        known=percent(low),
        open=percent(high) if high > low else 0,
        wrong_format=percent(malformed / result.planned),
        interval=(percent(figure.interval[0]), percent(figure.interval[1])) if figure.interval else None,
    )


def key_to(entries: Sequence[Entry], t: Language) -> list[KeyItem]:
    """The legend for the parts that these entries' bars have. It is empty if all the bars are plain."""
    tracks = [track_of(entry) for entry in entries]
    has = {part: any(getattr(track, part) for track in tracks) for part in ("open", "wrong_format", "interval")}
    is_split = entries[0].figure.name == ACCEPTANCE and (has["open"] or has["wrong_format"])
    parts = {"right": is_split, "open": has["open"], "wrong_format": has["wrong_format"], "wrong": is_split} | has
    return [KeyItem(part, t(f"ranking.key.{part}")) for part, is_drawn in parts.items() if is_drawn]


def percent(position: float | Fraction) -> float:
    return round(100 * float(position), 2)


class ResultView(Struct):
    rank: str  # empty for an unranked result
    name: str
    model_href: str  # empty if no model is recorded
    run: Link | None  # set where results of several runs are shown together
    value: str  # 96.7%, or 0.692
    count: str  # 29 of 30, for a figure that is a ratio
    interval: str
    notes: str  # the figure's caveats, and its run's status
    outputs_href: str
    sentence: str  # all of the above, for a chart's tooltip

    @property
    def heading(self) -> Heading:
        run = self.run.text if self.run else ""
        return Heading(self.rank, self.name, run, self.notes, self.outputs_href, self.sentence)


def result_view(page: Page, entry: Entry, *, names_run: bool, settings: str = "") -> ResultView:
    t, run, figure, configuration = page.t, entry.run, entry.figure, entry.summary.id
    name, model, notes = run.name_of(configuration), run.model_of(configuration), _notes(page, entry)
    source = Link(_run_text(run, settings, t), page.to_figure(run, figure)) if names_run else None
    interval = t.interval(figure)
    is_ratio = figure.of is not None and figure.share is not None
    words = [
        name,
        source.text if source else "",
        figure_text.with_notes(figure_text.stated(figure, t), notes, t),
        interval,
    ]
    return ResultView(
        rank=_rank_text(entry, t),
        name=name,
        model_href=page.link(addresses.model_page(model.id)) if model else "",
        run=source,
        value=t.percentage(figure) if is_ratio else t.figure(figure),
        count=t.figure(figure) if is_ratio else "",
        interval=interval,
        notes=t.in_turn(notes),
        outputs_href=to_filtered(page, run, CaseFilter(model=configuration)),
        sentence=" · ".join(filter(None, words)),
    )


def result_views(page: Page, ranking: Ranking, entries: Sequence[Entry]) -> list[ResultView]:
    """Return a view of each of `entries`. If the ranking spans several runs, each view names its run."""
    if len(ranking.runs) == 1:
        return [result_view(page, entry, names_run=False) for entry in entries]
    return results_across_runs(page, entries)


def results_across_runs(page: Page, entries: Sequence[Entry]) -> list[ResultView]:
    """Return a view of each result that names its run, and any settings that differ among that model's results."""
    settings = among_namesakes(entries, own_settings, page.t)
    return [
        result_view(page, entry, names_run=True, settings=own) for entry, own in zip(entries, settings, strict=True)
    ]


def among_namesakes(
    entries: Sequence[Entry], describe: Callable[[Sequence[Entry], Language], list[str]], t: Language
) -> list[str]:
    """Return a text for each entry that tells it from the other entries of the same model.

    `describe` is called with all of one model's entries, and returns a text for each.
    """
    models = [entry.run.model_name(entry.summary.id) for entry in entries]
    namesakes: dict[str, list[Entry]] = {}
    for model, entry in zip(models, entries, strict=True):
        namesakes.setdefault(model, []).append(entry)
    texts = {model: iter(describe(group, t)) for model, group in namesakes.items()}
    return [next(texts[model]) for model in models]


def shown_entries(ranking: Ranking) -> tuple[list[Entry], list[Entry]]:
    """Return the ranked results and the results with too few verdicts to be ranked, each cut to what a page shows."""
    return ranking.ranked[:MOST_ROWS], ranking.apart[:MOST_ROWS]


def to_all(page: Page, ranking: Ranking, words: str, section: str) -> Link:
    """Return the link to the results that a shortened table leaves out.

    For one run, it leads to `section` of the run's page, and `words` is the ID of its translated text. For a ranking
    across runs, it leads to the kit version's list of runs.
    """
    if isinstance(source := ranking.source, Run):
        is_there = section in (*addresses.RECEIPT_SECTIONS, *run_sections(source))
        return Link(page.t(words), f"{page.to(source)}#{section if is_there else 'results'}")
    return Link(page.t("rest.runs"), f"{page.to(source)}#receipts")


def measure_text(figure: Figure, t: Language) -> str:
    """Return the name of what a figure measures, as a ranking's heading shows it."""
    return t("ranking.accepted") if figure.name == ACCEPTANCE else figure_text.figure_label(figure.measure, t)


def claim_text(ranking: Ranking, t: Language) -> str:
    """Return the sentence that states a ranking's conclusion, such as who leads, or "" if there is none."""
    conclusion = run_text.ranking_claim(ranking, t)
    return t("conclusion.sentence", conclusion=conclusion) if conclusion else ""


def comparability_remarks(entries: Sequence[Entry], t: Language) -> Iterator[str]:
    """Remarks on what differs between entries besides their models, and may account for a gap."""
    if len({frozenset(names) for entry in entries if (names := entry.figure.caveats.graded_by)}) > 1:
        yield t("ranking.differ.graders")
    if len({version for _, version in map(prompt_of, entries) if version}) > 1:
        yield t("ranking.differ.prompts")
    if has_unordered(entries):
        yield t("retest.unordered")


def _rank_text(entry: Entry, t: Language) -> str:
    if entry.rank is None:
        return ""
    return t("ranking.tied", rank=entry.rank) if entry.is_tied else t.count(entry.rank)


def _notes(page: Page, entry: Entry) -> list[str]:
    t = page.t
    notes = run_text.evidence_notes(entry.run, entry.figure, t) + run_tags(entry.run, t, page.stated)
    return [*notes, t("ranking.outdated")] if entry.is_outdated else notes


def _run_text(run: Run, settings: str, t: Language) -> str:
    return dotted(settings, run.run_id, run_text.date_of(run, t))


def own_settings(entries: Sequence[Entry], t: Language) -> list[str]:
    """For each of one model's results, the settings that not all of them share."""
    each = [parameters_of(entry) for entry in entries]
    shared = set.intersection(*(set(parameters.items()) for parameters in each))
    differing = sorted({name for parameters in each for name, _ in parameters.items() - shared})
    own = [
        [*prompt, *(f"{name}: {_value_text(entry, name, parameters.get(name), t)}" for name in differing)]
        for entry, parameters, prompt in zip(entries, each, _prompts(entries, t), strict=True)
    ]
    return [shortened(", ".join(words), _LONGEST_SETTINGS) for words in own]


def _prompts(entries: Sequence[Entry], t: Language) -> list[list[str]]:
    """Return, for each entry, a list of one phrase that names its prompt.

    If all had one prompt, the lists are empty.
    """
    prompts = [prompt_of(entry) for entry in entries]
    if len(set(prompts)) == 1:
        return [[] for _ in prompts]
    profiles = [profile for profile, _ in set(prompts)]
    names = [
        profile if profile and profiles.count(profile) == 1 else f"{profile} {shortened(version, _LONGEST_VERSION)}"
        for profile, version in prompts
    ]
    return [[t("ranking.prompt", name=name.strip() or t("provenance.not_recorded"))] for name in names]


def _value_text(entry: Entry, name: str, text: str | None, t: Language) -> str:
    """Return the text to show for the model setting `name`, whose value written out is `text` (None if unset).

    A long object or list, such as a schema, is shown by its `type` if it has one, or else only said to be set.
    """
    if text is None:
        return t("ranking.unset")
    value = entry.run.parameters[entry.summary.id][name]
    if isinstance(value, str) or len(text) <= _LONGEST_JSON:
        return text
    kind = value.get("type") if isinstance(value, dict) else None
    return kind if isinstance(kind, str) else t("ranking.set")
