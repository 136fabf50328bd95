"""The checked contents of a publication: a small record of each kit version and run, with no cases or outputs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property

from msgspec import Struct

from generator.evidence.modes import DEMO, Mode
from generator.evidence.names import slug
from generator.evidence.records.manifests import Grader
from generator.evidence.records.receipts import ConfigurationCounts
from generator.evidence.records.values import Json
from generator.figures.comparisons import agree, compare, lead_before_format_3
from generator.figures.figure import Figure, Measure
from generator.figures.records import Summary
from generator.figures.table import ACCEPTED, recorded_figures
from generator.library import addresses
from generator.library.facts.kit import KitFacts
from generator.library.facts.matrix import Grid
from generator.library.facts.run import RunFacts
from generator.library.prose.document import Document
from generator.library.prose.texts import Guide, KitProse
from generator.library.timeline import Moment, in_stages, release_number
from generator.project.layout import DEFAULT_LANGUAGE, file_info, kit_order
from generator.project.models import Model
from generator.project.notices.notice import Notice, Standing
from generator.project.releases.audit import Audit
from generator.project.releases.ledger import Release
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject


class Version(Struct, eq=False):
    """One version of a kit."""

    subject: Subject
    standing: Standing
    release: Release | None  # None for a draft
    languages: list[str]
    case_count: int
    case_pages: dict[str, int]  # by the case's slug; empty once removed
    files: dict[str, str]  # digests, by path
    prose: dict[str, KitProse]  # by language; empty once removed
    facts: KitFacts | None  # None once withdrawn or removed
    headline: Measure | None  # None once its settings cannot be read
    can_fail: bool  # False if it only gives scores, so that its results have no acceptance
    runs: list["Run"] = []  # oldest first, as far as that is known

    @property
    def kit(self) -> str:
        return self.subject.name

    @property
    def version(self) -> str:
        return self.subject.version

    @property
    def number(self) -> int:
        return int(self.version.removeprefix("v"))

    @property
    def is_edited(self) -> bool:
        """Whether the kit's README or its text on limitations has unreleased changes, as it may in a preview."""
        texts = [text for prose in self.prose.values() for text in (prose.readme, prose.limits)]
        return any(text.state != "released" for text in texts)

    def in_language(self, language: str) -> KitProse | None:
        return self.prose.get(language) or self.prose.get(DEFAULT_LANGUAGE)

    def prose_in(self, language: str) -> KitProse:
        """Return the kit's README and limitations in a language, or else in the default one. Fails once removed."""
        return self.prose.get(language) or self.prose[DEFAULT_LANGUAGE]

    def title(self, language: str) -> str:
        prose = self.in_language(language)
        return prose.readme.title if prose else self.kit

    def full_title(self, language: str) -> str:
        """The title with the version, like `Support tickets v2`."""
        return f"{self.title(language)} {self.version}"

    def case_url(self, case_id: str, subject: Subject) -> str:
        """Return a case's URL among the pages of `subject`, which is this kit version or one of its runs."""
        name = slug(case_id)
        return f"{addresses.cases_page(subject, self.case_pages[name])}#case-{name}"


class Run(Struct, eq=False, dict=True):
    """One run of a kit version, as one receipt records it. Each rescored copy is a `Run` too."""

    subject: Subject
    version: Version
    standing: Standing
    release: Release | None
    sha256: str
    run_id: str
    mode: Mode
    origin: Subject | None  # the subject that it was rescored from
    configurations: Sequence[ConfigurationCounts]  # summaries; the recorded counts alone once withdrawn or removed
    facts: RunFacts | None  # None once withdrawn or removed
    models: dict[str, str] = {}  # the manifest's IDs, by configuration, where it gives one
    identities: dict[str, Model] = {}  # the same models, as site.yaml names and merges them
    graders: dict[str, Grader] = {}  # by ID
    started_at: str | None = None  # as its manifest states it
    repetitions: int = 0
    cited_pairs: set[tuple[str, str]] = set()  # pairs whose lead or wins some prose cites; set when links are resolved
    repetitions_by_case: dict[str, int] = {}
    # These three are set by `Library.put_in_order`.
    rescored_from: "Run | None" = None  # the run that `origin` names
    superseded_by: "Run | None" = None  # the rescore that counts in its place
    order: int = 0  # its place in lists of runs; only `stages_of` says which of two ran first

    @property
    def is_demo(self) -> bool:
        return self.mode == DEMO

    @property
    def languages(self) -> list[str]:
        return self.version.languages

    @property
    def date(self) -> str | None:
        """The day on which the run took place, if that is recorded."""
        return datetime.fromisoformat(self.started_at).date().isoformat() if self.started_at else None

    @property
    def moment(self) -> Moment:
        """When the run took place. A rescored copy has the time of its original."""
        original = self.original
        return Moment(datetime.fromisoformat(original.started_at) if original.started_at else None, original.release)

    @cached_property
    def parameters(self) -> dict[str, dict[str, Json]]:
        """A dict from each model's ID in this run to its recorded settings, such as temperature."""
        manifest = self.facts.manifest if self.facts else None
        return {entry.id: entry.parameters or {} for entry in manifest.configurations} if manifest else {}

    @property
    def origins(self) -> list["Run"]:
        """The earlier scorings of this run's outputs: the run that it was rescored from, then that one's, and so on."""
        origins = [self]
        while (origin := origins[-1].rescored_from) and origin not in origins:
            origins.append(origin)
        return origins[1:]

    @property
    def original(self) -> "Run":
        """The run that first had these outputs, which is this one unless it was rescored."""
        return [self, *self.origins][-1]

    @property
    def graded_by(self) -> list[str]:
        """The names of the people, models or programs whose grades decided any of this run's verdicts."""
        return list(dict.fromkeys(name for counts in self.configurations for name in counts.graded_by))

    @cached_property
    def grader_names(self) -> list[str]:
        """The graders behind any of this run's figures. They include graders of scores, who decide no verdict."""
        figures = (figure for own in self.figures.values() for figure in own.values())
        return list(dict.fromkeys(name for figure in figures for name in figure.caveats.graded_by))

    def model_of(self, configuration: str) -> Model | None:
        """Return the model behind one of this run's configuration IDs, or None in a demo or if none is recorded."""
        return self.identities.get(configuration)

    @cached_property
    def grid(self) -> Grid:
        return Grid([counts.id for counts in self.configurations], self.repetitions, self.repetitions_by_case)

    def name_of(self, configuration: str) -> str:
        """Return the name that pages show for one of this run's models. It is unique within the run."""
        return self._names[configuration]

    def model_name(self, configuration: str) -> str:
        """Return the name of the model behind a configuration ID, or that ID itself if no model is recorded."""
        model = self.model_of(configuration)
        return model.name if model else configuration

    def model_as_served(self, configuration: str) -> str:
        """The model's name, followed by any other model that answered in its place, as in "big-70b → tiny"."""
        name, others = self.model_name(configuration), self.headline(configuration).caveats.served_as
        return f"{name} → {', '.join(others)}" if others else name

    def headline(self, configuration: str) -> Figure:
        """Return the figure by which the kit ranks models, for one model of this run.

        It may have no value in a withdrawn or removed run, which has only counts.
        """
        measure = self.version.headline or ACCEPTED
        own = self.figures[configuration]
        return own.get(measure.name) or Figure(configuration, measure, None, caveats=next(iter(own.values())).caveats)

    def between(self, first: Summary, second: Summary) -> dict[str, Figure]:
        """Return two figures, keyed by name: the first model's lead over the second, and the number of cases it won."""
        assert self.facts, "a run that has summaries is not closed"
        lead, wins = compare(self.facts.results[first.id], self.facts.results[second.id]).lead
        if self.facts.kit.settings.format < 3:
            old, wins = lead_before_format_3(first, second, self.facts.cells[first.id], self.facts.cells[second.id])
            is_same = self.facts.kit.headline == ACCEPTED and agree(old, lead)
            lead = old._replace(interval=lead.interval, verdict=lead.verdict) if is_same else old
        return {lead.name: lead, wins.name: wins}

    @property
    def lead_measure(self) -> Measure:
        """The measure in which cited leads are counted: what the kit ranks by or, before format 3, right answers."""
        return self.facts.kit.headline if self.facts and self.facts.kit.settings.format >= 3 else ACCEPTED

    def figure_url(self, figure: Figure, language: str) -> str:
        return addresses.in_language(f"{addresses.page(self.subject)}#{figure.anchor}", language, self.languages)

    def figure_at(self, anchor: str) -> Figure | None:
        """Return the figure that a URL fragment like `sonnet.task-acceptance` names, or None.

        A figure that compares two models is computed only when asked for, because there are many pairs.
        """
        if anchor in self.by_anchor or not self.facts:
            return self.by_anchor.get(anchor)
        summaries = self.facts.summaries
        for first in (summary for summary in summaries if anchor.startswith(f"{slug(summary.id)}.")):
            for second in summaries:
                if second is not first and anchor.endswith(f"-over-{slug(second.id)}"):
                    pair = self.between(first, second)
                    if found := [figure for figure in pair.values() if figure.anchor == anchor]:
                        return found[0]
        return None

    @cached_property
    def figures(self) -> dict[str, dict[str, Figure]]:
        """All the run's figures, as a dict from each model's ID in the run to a dict from figure name to figure."""
        if self.facts:
            return self.facts.figures
        every, can_fail = self.configurations, self.version.can_fail
        return {
            counts.id: {figure.name: figure for figure in recorded_figures(counts, every, can_fail=can_fail)}
            for counts in every
        }

    @cached_property
    def _names(self) -> dict[str, str]:
        """A dict from configuration ID to display name. The name includes the ID if two use the same model."""
        models = {counts.id: self.model_as_served(counts.id) for counts in self.configurations}
        uses = Counter(model.casefold() for model in models.values())
        return {name: model if uses[model.casefold()] == 1 else _with_id(model, name) for name, model in models.items()}

    @cached_property
    def by_anchor(self) -> dict[str, Figure]:
        return {figure.anchor: figure for figures in self.figures.values() for figure in figures.values()}


def _with_id(model: str, configuration: str) -> str:
    return configuration if model.casefold() in configuration.casefold() else f"{model} ({configuration})"


def stages_of(runs: Iterable[Run]) -> list[list[Run]]:
    """Sort runs into groups, the earliest first. Within a group, it is unknown which run came first."""
    return in_stages(sorted(set(runs), key=_scoring_order), lambda run: run.moment)


def count_runs(runs: Iterable[Run]) -> int:
    """The number of runs, counting a run and its rescored copies as one."""
    return len({run.original for run in runs})


def version_of(target: Version | Run) -> Version:
    return target.version if isinstance(target, Run) else target


class Library(Struct, dict=True):
    """All the kit versions, runs, guides and notices of a site.

    A `Survey` fills it. Lookups across kits and runs are valid only after `put_in_order`.
    """

    audit: Audit
    overall_kits: list[str] | None = None  # as site.yaml names them
    versions: dict[Subject, Version] = {}
    runs: dict[Subject, Run] = {}
    guides: dict[Subject, Guide] = {}
    notices: dict[Subject, dict[str, Document]] = {}  # by subject, then by language

    @property
    def publication(self) -> Publication:
        return self.audit.publication

    @cached_property
    def kits(self) -> dict[Subject, list[Version]]:
        """Each kit's versions, oldest first."""
        kits: dict[Subject, list[Version]] = {}
        for version in self.versions.values():
            kits.setdefault(version.subject.kit, []).append(version)
        return kits

    @cached_property
    def languages(self) -> list[str]:
        files = self.publication.files.values()
        return sorted({DEFAULT_LANGUAGE} | {info.language for info in files if info.role != "notice"})

    @cached_property
    def has_guides(self) -> bool:
        return any(info.role == "guide" for info in self.publication.files.values())

    @cached_property
    def rescored(self) -> dict[Subject, list[Run]]:
        """A dict from a run's identifier to the runs that were made by scoring its outputs again."""
        rescored: dict[Subject, list[Run]] = {}
        for run in self.runs.values():
            if run.origin:
                rescored.setdefault(run.origin, []).append(run)
        return rescored

    def put_in_order(self) -> None:
        """Link rescored runs to their origins, and sort the versions and runs."""
        for run in self.runs.values():
            run.rescored_from = self.runs.get(run.origin) if run.origin else None
        _mark_superseded(list(self.runs.values()))
        versions = sorted(self.versions.values(), key=lambda version: kit_order(version.subject.ref))
        self.versions = {version.subject: version for version in versions}
        for order, run in enumerate(run for stage in stages_of(self.runs.values()) for run in stage):
            run.order = order
        for version in versions:
            version.runs.sort(key=lambda run: run.order)

    @property
    def model_ids(self) -> set[str]:
        """The model IDs that get a page: each one that a run records, and each that site.yaml merges those under."""
        runs = self.runs.values()
        merged = {model.id for run in runs for model in run.identities.values()}
        return merged | {spelling for run in runs for spelling in run.models.values()}

    def add_run(self, run: Run) -> None:
        self.runs[run.subject] = run
        run.version.runs.append(run)

    def newest(self, kit: Subject) -> Version:
        """Return a kit's newest version that is not withdrawn or removed or, if all are, simply the newest."""
        versions = self.kits[kit]
        return next((version for version in reversed(versions) if not version.standing.closed), versions[-1])

    @cached_property
    def newest_standing(self) -> dict[Subject, tuple[Subject, set[str]]]:
        """A dict from each kit to its newest version that is not withdrawn or removed, and that version's languages.

        Unlike `newest`, it can be used while the library is still being filled.
        """
        newest = {}
        for ref in sorted(self.publication.kit_paths, key=kit_order):
            if not self.publication.standing(version := Subject.parse(ref)).closed:
                newest[version.kit] = version, {file_info(path).language for path in self.publication.kit_paths[ref]}
        return newest

    @cached_property
    def kit_languages(self) -> dict[Subject, list[str]]:
        return {
            kit: sorted({language for version in versions for language in version.languages})
            for kit, versions in self.kits.items()
        }

    @cached_property
    def notices_by_name(self) -> dict[str, Notice]:
        return {notice.name: notice for notice in self.publication.notices}

    def notice_text(self, notice: Notice, language: str) -> Document:
        texts = self.notices[Subject("notice", notice.name)]
        return texts.get(language, texts[DEFAULT_LANGUAGE])

    def documents(self) -> Iterator[Document]:
        """Yield each Markdown document that the site shows, once: kits' READMEs and limitations, guides and notices."""
        of_kits = [d for v in self.versions.values() for p in v.prose.values() for d in (p.readme, p.limits)]
        yield from {document.path: document for document in of_kits}.values()
        for guide in self.guides.values():
            if not guide.replaced_by:
                yield from guide.documents.values()
        for texts in self.notices.values():
            yield from texts.values()


def _mark_superseded(runs: list[Run]) -> None:
    """Set `superseded_by` on each run whose outputs were scored again, to the last rescoring that is not withdrawn."""
    standing = [run for run in runs if run.facts]
    outdated = {origin for run in standing for origin in run.origins}
    standing.sort(key=_scoring_order)
    counting = {run.original: run for run in standing if run not in outdated}
    for run in runs:
        last = counting.get(run.original)
        run.superseded_by = None if last is run or last in run.origins else last


def _scoring_order(run: Run) -> tuple[int, float, Subject]:
    return run.version.number, release_number(run.release), run.subject
