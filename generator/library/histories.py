"""Tracks each model's results over time: finds the latest, and pairs each result with the one before it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from msgspec import Struct

from generator.evidence import jsontext
from generator.figures.retests import Retest, Side, retest_on_shared_cells
from generator.library.library import Library, Run, Version, stages_of
from generator.library.ranking import Entry, Ranking, entries_of, rank_entries, rank_version
from generator.project.models import Model
from generator.project.subjects import Subject

_Likeness = tuple[str, ...]
_ALONE = ("alone",)


class Step(Struct, eq=False, dict=True):
    """Two successive results of one model on the same kit version."""

    before: Entry
    after: Entry

    @cached_property
    def moves(self) -> Retest:
        return retest_on_shared_cells(_side(self.before), _side(self.after))

    @property
    def is_dated(self) -> bool:
        """Whether the two runs' recorded start times give their order. Otherwise it comes from their releases."""
        old, new = self.before.run.moment.started, self.after.run.moment.started
        return bool(old and new and old < new)

    @property
    def shares_cells(self) -> bool:
        return any(old.judged & new.judged for old, new in zip(self.before.cells, self.after.cells, strict=True))

    @property
    def is_rescored(self) -> bool:
        """Whether both runs' outputs were scored again under the same kit version, and are compared there instead."""
        old, new = _moved_to(self.before.run), _moved_to(self.after.run)
        return old is not None and old is new


class History(Struct, eq=False, dict=True):
    """All the results of one model on one kit version."""

    model: Model
    version: Version
    results: list[tuple[Run, str]] = []  # each run and configuration, oldest first
    entries: list[Entry] = []  # the results that are not withdrawn or removed

    @property
    def counting(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.run.superseded_by]

    @property
    def trend(self) -> list[Entry]:
        """The results to plot over time. One is left out if a rescoring under this same kit version replaces it."""
        return [entry for entry in self.entries if _moved_to(entry.run) is not self.version]

    @cached_property
    def steps(self) -> list[Step]:
        """Each pair of successive results of this model that can be compared, oldest first."""
        return [step for step in _steps(self.trend) if step.shares_cells and not step.is_rescored]


def histories_of(version: Version) -> list[History]:
    """Return each model's results over time on a kit version. Demo runs name no model, so they are left out."""
    histories: dict[Model, History] = {}
    for run in version.runs:
        entries = {entry.summary.id: entry for entry in entries_of(run)}
        for counts in run.configurations:
            if model := run.model_of(counts.id):
                history = histories.setdefault(model, History(model, version))
                history.results.append((run, counts.id))
                history.entries += [entries[counts.id]] if entries else []
    return list(histories.values())


def histories_by_model(library: Library) -> dict[Model, list[History]]:
    """Each model's histories, by kit and with the newest version first. The models are sorted by name."""
    by_model: dict[Model, list[History]] = {}
    for versions in library.kits.values():
        for version in reversed(versions):
            for history in histories_of(version):
                by_model.setdefault(history.model, []).append(history)
    return {model: by_model[model] for model in sorted(by_model, key=lambda model: (model.name.casefold(), model.id))}


def spellings_of(histories: Sequence[History]) -> list[str]:
    return sorted({run.models[configuration] for history in histories for run, configuration in history.results})


def latest_results(library: Library) -> dict[Subject, Ranking]:
    """Return a dict from each kit to a ranking of the latest result of each model with each of its settings.

    The ranking covers one version of the kit: the newest that has any such result.
    """
    latest = {}
    for kit, versions in library.kits.items():
        for ranking in reversed(kit_rankings(versions)):
            if entries := [entry for entry in ranking.entries if not entry.is_outdated]:
                current = rank_entries(ranking.version, entries)
                latest[kit] = current._replace(earlier=ranking.earlier, elsewhere=ranking.elsewhere)
                break
    return latest


def kit_rankings(versions: Sequence[Version]) -> list[Ranking]:
    """Return a ranking for each version of one kit.

    Only a model's latest result is ranked, because its best one would show it at its luckiest.
    """
    by_version = [rank_version(version).entries for version in versions]
    on_kit = {entry.key: entry for entry in latest_of([entry for entries in by_version for entry in entries])}
    rankings = []
    for version, entries in zip(versions, by_version, strict=True):
        latest = [entry._replace(is_outdated=entry.key not in on_kit) for entry in latest_of(entries)]
        kept = {entry.key for entry in latest}
        earlier = [entry._replace(rank=None) for entry in entries if entry.key not in kept]
        earlier.sort(key=lambda entry: entry.run.order, reverse=True)
        elsewhere = [entry for entry in on_kit.values() if entry.run.version is not version]
        rankings.append(rank_entries(version, latest)._replace(earlier=earlier, elsewhere=elsewhere))
    return rankings


def leading_ranking(versions: Sequence[Version]) -> Ranking | None:
    """Return the ranking for the top of a kit's page, which is that of the newest version that has results."""
    return next((ranking for ranking in reversed(kit_rankings(versions)) if ranking.entries), None)


def latest_of(entries: Sequence[Entry]) -> list[Entry]:
    """Keep the latest result of each model with each of its settings, or all that could be if the order is unknown.

    A result with too few verdicts to be ranked is kept only if there is no other kind.
    """
    latest = set()
    for alike in _by_setup(entries):
        complete = [entry for entry in alike if entry.is_complete]
        last = entry_stages(complete or alike)[-1]
        overtaken = {entry.key for stage in entry_stages(_dated(last))[:-1] for entry in stage}
        latest |= {entry.key for entry in last} - overtaken
    return [entry for entry in entries if entry.key in latest]


def has_unordered(entries: Sequence[Entry]) -> bool:
    """Whether a model ran twice with the same settings, and nothing says which run came first."""
    return any(len(stage) > 1 for alike in _by_setup(entries) if len(alike) > 1 for stage in entry_stages(alike))


def newer_result(library: Library, run: Run, configuration: str) -> Entry | None:
    """Find a result of the same model, on any version of the same kit, that is known to be newer than `run`.

    One with enough verdicts to be ranked is preferred, then one with the same settings, then the newest. Scoring the
    same outputs again does not make a newer result.
    """
    if not (model := run.model_of(configuration)):
        return None
    runs = [other for version in library.kits[run.subject.kit] for other in version.runs if not other.superseded_by]
    later = [other for other in runs if model in other.identities.values() and stages_of([run, other])[1:] == [[other]]]
    entries = [entry for other in later for entry in entries_of(other) if other.model_of(entry.summary.id) == model]
    if not entries:
        return None
    settings = run.parameters.get(configuration)
    newest_first = [entry for stage in reversed(entry_stages(entries)) for entry in stage]
    return max(newest_first, key=lambda one: (one.is_complete, one.run.parameters.get(one.summary.id) == settings))


def entry_stages(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Sort results into groups, the earliest first. Within a group, it is unknown which run came first."""
    by_run: dict[Run, list[Entry]] = {}
    for entry in entries:
        by_run.setdefault(entry.run, []).append(entry)
    return [[entry for run in stage for entry in by_run[run]] for stage in stages_of(by_run)]


def _dated(stage: Sequence[Entry]) -> list[Entry]:
    """Keep the results whose runs have a recorded start time, and which can therefore be put in order."""
    return [entry for entry in stage if entry.run.moment.started]


def _by_setup(entries: Sequence[Entry]) -> Iterable[list[Entry]]:
    groups: dict[_Likeness, list[Entry]] = {}
    for setup, entry in zip(setups_of(entries), entries, strict=True):
        groups.setdefault(setup, []).append(entry)
    return groups.values()


def parameters_of(entry: Entry) -> dict[str, str]:
    """A result's recorded settings, each as text."""
    parameters = entry.run.parameters.get(entry.summary.id, {})
    return {
        name: value if isinstance(value, str) else jsontext.dumps(value, sort_keys=True)
        for name, value in sorted(parameters.items())
    }


def prompt_of(entry: Entry) -> tuple[str, str]:
    """The prompt profile and prompt version of a result's run. Each is empty if it is not recorded."""
    manifest = entry.run.facts.manifest if entry.run.facts else None
    return (manifest.prompt_profile or "", manifest.prompt_version or "") if manifest else ("", "")


def setups_of(entries: Sequence[Entry]) -> list[_Likeness]:
    """Return, for each result, a tuple that identifies it across runs: its model, settings and prompt.

    If two results of one run would get the same tuple, each also gets its ID in that run.
    """
    setups: list[_Likeness] = []
    for entry in entries:
        model = entry.run.model_of(entry.summary.id)
        setup = (model.id, str(parameters_of(entry))) if model else ("", entry.summary.id)
        setups.append((*setup, *prompt_of(entry)))
    uses = Counter(zip((entry.run for entry in entries), setups, strict=True))
    return [
        setup if uses[entry.run, setup] == 1 else (*setup, entry.summary.id)
        for entry, setup in zip(entries, setups, strict=True)
    ]


def _steps(entries: Sequence[Entry]) -> Iterator[Step]:
    """Pair each of a model's results with the earlier result that it should be compared with.

    That is the last with the same settings, or else the same ID. Failing both, two runs with one result each pair up.
    """
    last: dict[_Likeness, Entry] = {}
    for simultaneous in entry_stages(entries):
        dated = _dated(simultaneous)
        within = {step.after.key: step for step in _steps(dated)} if len(dated) < len(simultaneous) else {}
        seen: dict[_Likeness, Entry] = {}
        for _, of_run in groupby(simultaneous, lambda entry: entry.run):
            likenesses = list(_likenesses(list(of_run)))
            yield from (step for step in _matched(likenesses, last) if step.after.key not in within)
            seen |= dict(likenesses)
        yield from within.values()
        last.pop(_ALONE, None)
        last |= seen


def _likenesses(of_run: list[Entry]) -> Iterator[tuple[_Likeness, Entry]]:
    """Yield (lookup key, result) pairs for matching one run's results with earlier ones, the most exact keys first."""
    yield from ((("setup", *setup), entry) for entry, setup in zip(of_run, setups_of(of_run), strict=True))
    yield from ((("id", entry.summary.id), entry) for entry in of_run)
    if len(of_run) == 1:
        yield _ALONE, of_run[0]


def _matched(likenesses: Iterable[tuple[_Likeness, Entry]], last: dict[_Likeness, Entry]) -> Iterator[Step]:
    taken: set[tuple[Run, str]] = set()
    for likeness, entry in likenesses:
        if earlier := last.get(likeness):
            pair = {earlier.key, entry.key}
            if taken.isdisjoint(pair):
                taken |= pair
                yield Step(earlier, entry)


def _moved_to(run: Run) -> Version | None:
    """Return the kit version under which this run's outputs were scored again, or None if no rescoring replaces it."""
    return run.superseded_by.version if run.superseded_by else None


def _side(entry: Entry) -> Side:
    assert entry.run.facts, "an entry's run is not closed"
    return next(side for side in entry.run.facts.sides if side.id == entry.summary.id)
