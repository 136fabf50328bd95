"""Each model's results under one answer key, over time. Nothing here is in any language."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from msgspec import Struct

from generator.evidence import jsontext
from generator.figures.comparison import Retest, Side, retest_on_shared_cells
from generator.library.library import Library, Run, Version
from generator.library.ranking import Entry, Ranking, entries_of, rank_entries, rank_version
from generator.project.models import Model
from generator.project.subjects import Subject

_Likeness = tuple[str, ...]
_ALONE = ("alone",)


class Step(Struct, eq=False, dict=True):
    """A model's result, and its next one under the same key."""

    before: Entry
    after: Entry

    @cached_property
    def moves(self) -> Retest:
        return retest_on_shared_cells(_side(self.before), _side(self.after))

    @property
    def is_dated(self) -> bool:
        """Whether the runs' own records say which came first. If they do not, their releases do."""
        old, new = self.before.run, self.after.run
        return bool(old.date and new.date) and old.started < new.started

    @property
    def has_order(self) -> bool:
        return self.is_dated or self.before.run.first_release < self.after.run.first_release

    @property
    def shares_cells(self) -> bool:
        return any(old.judged & new.judged for old, new in zip(self.before.cells, self.after.cells, strict=True))

    @property
    def is_rescored(self) -> bool:
        """Whether both runs were scored again under one later key, where they are compared instead."""
        old, new = _moved_to(self.before.run), _moved_to(self.after.run)
        return old is not None and old is new


class History(Struct, eq=False, dict=True):
    """One model on one kit version."""

    model: Model
    version: Version
    results: list[tuple[Run, str]] = []  # each run and configuration, oldest first
    entries: list[Entry] = []  # those of them that are still scored

    @property
    def counting(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.run.superseded_by]

    @cached_property
    def steps(self) -> list[Step]:
        """Oldest first. Two scorings of the same outputs are no re-test, so only the later one takes part."""
        entries = [entry for entry in self.entries if _moved_to(entry.run) is not self.version]
        return [step for step in _steps(entries) if step.has_order and step.shares_cells and not step.is_rescored]


def histories_of(version: Version) -> list[History]:
    """A demo names no model, so it is in none."""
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
    """Models by name. Each one's histories are by kit, the newest version first."""
    by_model: dict[Model, list[History]] = {}
    for versions in library.kits.values():
        for version in reversed(versions):
            for history in histories_of(version):
                by_model.setdefault(history.model, []).append(history)
    return {model: by_model[model] for model in sorted(by_model, key=lambda model: (model.name.casefold(), model.id))}


def spellings_of(histories: Sequence[History]) -> list[str]:
    return sorted({run.models[configuration] for history in histories for run, configuration in history.results})


def latest_results(library: Library) -> dict[Subject, Ranking]:
    """By kit, under its newest version that has results: the latest of each model, with each of its settings."""
    latest = {}
    for kit, versions in library.kits.items():
        rankings = (rank_latest(version) for version in reversed(versions))
        if ranking := next((ranking for ranking in rankings if ranking.entries), None):
            latest[kit] = ranking
    return latest


def rank_latest(version: Version) -> Ranking:
    """A kit version's ranking. If every re-test ranked, a model that was run often would be seen at its luckiest."""
    entries = rank_version(version).entries
    latest = latest_of(entries)
    kept = {(entry.run, entry.summary.id) for entry in latest}
    earlier = [entry._replace(rank=None) for entry in entries if (entry.run, entry.summary.id) not in kept]
    earlier.sort(key=lambda entry: entry.run.order, reverse=True)
    return rank_entries(version, latest)._replace(earlier=earlier)


def latest_of(entries: Sequence[Entry]) -> list[Entry]:
    """The latest of each model with each of its settings. An incomplete one is kept only for want of a complete one."""
    setups = setups_of(entries)
    merits = [(entry.is_complete, entry.run.order) for entry in entries]
    best = dict(sorted(zip(setups, merits, strict=True)))
    return [entry for entry, setup, merit in zip(entries, setups, merits, strict=True) if merit == best[setup]]


def parameters_of(entry: Entry) -> dict[str, str]:
    """The settings that its manifest records, each as text."""
    parameters = entry.run.parameters.get(entry.summary.id, {})
    return {
        name: value if isinstance(value, str) else jsontext.dumps(value, sort_keys=True)
        for name, value in sorted(parameters.items())
    }


def prompt_of(entry: Entry) -> tuple[str, str]:
    """Its run's profile and prompt version. Each is empty if it is not recorded."""
    manifest = entry.run.facts.manifest if entry.run.facts else None
    return (manifest.prompt_profile or "", manifest.prompt_version or "") if manifest else ("", "")


def setups_of(entries: Sequence[Entry]) -> list[_Likeness]:
    """What makes each result the same thing as one of another run: its model, settings and prompt, at need its ID."""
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
    """Each result follows the last with its settings, or else with its ID, or else the model's only one before."""
    last: dict[_Likeness, Entry] = {}
    for _, simultaneous in groupby(entries, lambda entry: entry.run.order):
        seen: dict[_Likeness, Entry] = {}
        for _, of_run in groupby(simultaneous, lambda entry: entry.run):
            likenesses = list(_likenesses(list(of_run)))
            yield from _matched(likenesses, last)
            seen |= dict(likenesses)
        last.pop(_ALONE, None)
        last |= seen


def _likenesses(of_run: list[Entry]) -> Iterator[tuple[_Likeness, Entry]]:
    """The closest kind first."""
    yield from ((("setup", *setup), entry) for entry, setup in zip(of_run, setups_of(of_run), strict=True))
    yield from ((("id", entry.summary.id), entry) for entry in of_run)
    if len(of_run) == 1:
        yield _ALONE, of_run[0]


def _matched(likenesses: Iterable[tuple[_Likeness, Entry]], last: dict[_Likeness, Entry]) -> Iterator[Step]:
    taken: set[tuple[Run, str]] = set()
    for likeness, entry in likenesses:
        if earlier := last.get(likeness):
            pair = {(earlier.run, earlier.summary.id), (entry.run, entry.summary.id)}
            if taken.isdisjoint(pair):
                taken |= pair
                yield Step(earlier, entry)


def _moved_to(run: Run) -> Version | None:
    """The kit version under which its outputs count, if they were scored again."""
    return run.superseded_by.version if run.superseded_by else None


def _side(entry: Entry) -> Side:
    assert entry.run.facts, "an entry's run is not closed"
    return next(side for side in entry.run.facts.sides if side.id == entry.summary.id)
