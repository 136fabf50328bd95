"""evidence.json: every kit, receipt, figure and URL, for programs. URLs are from the site's root."""

from msgspec import Struct
from msgspec.structs import asdict

from generator.articles import citations
from generator.evidence.modes import CAVEATS, Mode
from generator.evidence.records.receipts import ConfigurationCounts
from generator.figures.caveats import Caveats
from generator.figures.comparisons import Standings
from generator.figures.figure import Figure, LeadVerdict, Unit
from generator.figures.records import ShortSummary
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.histories import History, histories_by_model, kit_rankings, latest_results, spellings_of
from generator.library.library import Library, Run
from generator.library.prose.texts import Guide
from generator.library.ranking import Entry, Ranking, overall_of
from generator.project.models import Model
from generator.project.notices.notice import Notice
from generator.project.releases.ledger import Release
from generator.project.settings import Settings


class IndexedNotice(Struct):
    slug: str
    kind: str
    about: str
    date: str


class IndexedRelease(Struct):
    number: int
    id: str
    date: str
    url: str


class IndexedFigure(Caveats, frozen=True, kw_only=True, omit_defaults=False):
    id: str
    url: str
    unit: Unit
    value: str
    high: str | None  # if undecided answers make it a range, which starts at `value`
    of: int | None
    interval: tuple[float, float] | None  # in its unit; from 0 to 1 for a ratio
    text: str


class IndexedCounts(ConfigurationCounts, kw_only=True):
    """One model's entry in evidence.json for a withdrawn or removed run, of which only the recorded counts remain."""

    name: str
    headline: str  # the ID of the figure that leads
    badge: str


class IndexedSummary(ShortSummary, kw_only=True):
    name: str
    headline: str
    badge: str


class IndexedRun(Struct):
    run_id: str
    url: str
    mode: Mode
    caveat: str
    sha256: str
    release: int | None
    rescored_from: str | None
    recomputed: bool  # whether its counts were; each configuration's `verdicts` says the same of its verdicts
    headline: str
    graded_by: list[str]
    status: str
    open_notices: list[str]  # their slugs, the gravest first
    notices: list[IndexedNotice]
    downloads: dict[str, str]
    configurations: list[IndexedSummary | IndexedCounts]
    figures: list[IndexedFigure]


class IndexedFile(Struct):
    url: str
    sha256: str


class IndexedLead(Struct):
    points: float | None
    low: float | None
    high: float | None
    verdict: LeadVerdict | None


class IndexedPlace(Struct):
    model: str | None
    run_id: str
    configuration: str
    place: int | None  # None for a result that is listed apart
    contender: bool | None
    lead: IndexedLead | None  # over the next


class IndexedMean(Struct, omit_defaults=True):
    model: str
    value: float
    place: int
    high: float | None = None  # only for a range, of which `value` is the low end


class IndexedOverall(Struct):
    kits: list[str]
    rows: list[IndexedMean]


class IndexedVersion(Struct):
    kit: str
    version: str
    title: str
    url: str
    languages: list[str]
    release: int | None
    cases: int
    files: list[IndexedFile]
    status: str
    open_notices: list[str]  # their slugs, the gravest first
    notices: list[IndexedNotice]
    ranking: list[IndexedPlace]
    receipts: list[IndexedRun]


class IndexedGuide(Struct):
    slug: str
    title: str
    url: str
    languages: list[str]
    replaced_by: str | None
    status: str
    open_notices: list[str]  # their slugs, the gravest first
    notices: list[IndexedNotice]


class IndexedResult(Struct):
    """The headline figure of one configuration of one run."""

    kit: str
    version: str
    run_id: str
    configuration: str
    url: str
    date: str | None
    status: str
    open_notices: list[str]  # their slugs, the gravest first
    recomputed: bool
    superseded_by: str | None
    figure: IndexedFigure | None  # None where it is unavailable


class IndexedModel(Struct):
    id: str
    name: str
    spellings: list[str]
    url: str
    results: list[IndexedResult]


class EvidenceIndex(Struct):
    format: int
    title: str
    base_url: str | None
    release: IndexedRelease | None
    kits: list[IndexedVersion]
    overall: IndexedOverall | None
    models: list[IndexedModel]
    guides: list[IndexedGuide]
    notices: list[IndexedNotice]
    releases: list[IndexedRelease]


def evidence_index(library: Library, settings: Settings, t: Language) -> EvidenceIndex:
    releases = [_release(release) for release in library.publication.ledger.releases]
    return EvidenceIndex(
        format=2,
        title=settings.title,
        base_url=settings.base_url or None,
        release=releases[-1] if releases else None,
        kits=[_version(ranking, t) for versions in library.kits.values() for ranking in kit_rankings(versions)],
        overall=_overall(library),
        models=[_model(model, histories, t) for model, histories in histories_by_model(library).items()],
        guides=[_guide(library, guide, t) for guide in library.guides.values()],
        notices=[_notice(notice) for notice in library.publication.notices],
        releases=releases,
    )


def _model(model: Model, histories: list[History], t: Language) -> IndexedModel:
    results = [_result(run, configuration, t) for history in histories for run, configuration in history.results]
    return IndexedModel(model.id, model.name, spellings_of(histories), addresses.model_page(model.id), results)


def _result(run: Run, configuration: str, t: Language) -> IndexedResult:
    figure = run.headline(configuration)
    return IndexedResult(
        kit=run.version.kit,
        version=run.version.version,
        run_id=run.run_id,
        configuration=configuration,
        url=addresses.page(run.subject),
        date=run.date,
        status=run.standing.status,
        open_notices=[notice.name for notice in run.standing.open],
        recomputed=run.facts is not None,
        superseded_by=str(run.superseded_by.subject) if run.superseded_by else None,
        figure=None if figure.value is None else _figure(run, figure, t),
    )


def _guide(library: Library, guide: Guide, t: Language) -> IndexedGuide:
    return IndexedGuide(
        slug=guide.subject.name,
        title=str(guide.title(t.code)),  # a plain string, without the marks of untranslated words
        url=citations.resolve(library, guide.subject, "", t).url,
        languages=sorted(guide.paths),
        replaced_by=guide.replaced_by.subject.name if guide.replaced_by else None,
        status=guide.standing.status,
        open_notices=[notice.name for notice in guide.standing.open],
        notices=[_notice(notice) for notice in guide.standing.notices],
    )


def _overall(library: Library) -> IndexedOverall | None:
    if not (overall := overall_of(library, latest_results(library))):
        return None
    rows = [
        IndexedMean(row.model.id, float(row.low), row.place, float(row.high) if row.high > row.low else None)
        for row in overall.rows
    ]
    return IndexedOverall([version.kit for version in overall.versions], rows)


def _place(entry: Entry, standings: Standings) -> IndexedPlace:
    model, lead = entry.run.model_of(entry.summary.id), standings.leads.get(entry.result)
    return IndexedPlace(
        model=model.id if model else None,
        run_id=entry.run.run_id,
        configuration=entry.summary.id,
        place=standings.places.get(entry.result),
        contender=entry.result in standings.contenders if standings.contenders and entry.is_complete else None,
        lead=IndexedLead(lead.points, lead.ends[0], lead.ends[1], lead.verdict) if lead else None,
    )


def _version(ranking: Ranking, t: Language) -> IndexedVersion:
    version = ranking.version
    return IndexedVersion(
        kit=version.kit,
        version=version.version,
        title=version.title(t.code),
        url=addresses.page(version.subject),
        languages=version.languages,
        release=version.release.number if version.release else None,
        cases=version.case_count,
        files=[IndexedFile(addresses.kit_file(path), digest) for path, digest in version.files.items()],
        status=version.standing.status,
        open_notices=[notice.name for notice in version.standing.open],
        notices=[_notice(notice) for notice in version.standing.notices],
        ranking=[_place(entry, ranking.standings) for entry in ranking.entries],
        receipts=[_run(run, t) for run in version.runs],
    )


def _run(run: Run, t: Language) -> IndexedRun:
    names = {"receipt": "receipt.json", "csv": "results.csv"} | ({"bundle": "bundle.zip"} if run.release else {})
    return IndexedRun(
        run_id=run.run_id,
        url=addresses.page(run.subject),
        mode=run.mode,
        caveat=CAVEATS[run.mode],
        sha256=run.sha256,
        release=run.release.number if run.release else None,
        rescored_from=str(run.origin) if run.origin else None,
        recomputed=run.facts is not None,
        headline=run.headline(run.configurations[0].id).name,
        graded_by=run.graded_by,
        status=run.standing.status,
        open_notices=[notice.name for notice in run.standing.open],
        notices=[_notice(notice) for notice in run.standing.notices],
        downloads={key: addresses.download(run.subject, name) for key, name in names.items()},
        configurations=[_configuration(run, counts) for counts in run.configurations],
        figures=[
            _figure(run, figure, t) for figure in (*run.by_anchor.values(), *_leads(run)) if figure.value is not None
        ],
    )


def _configuration(run: Run, counts: ConfigurationCounts) -> IndexedSummary | IndexedCounts:
    name, headline = run.name_of(counts.id), run.headline(counts.id).anchor
    badge = addresses.badge(run.subject, counts.id)
    if isinstance(counts, ShortSummary):
        short = {key: getattr(counts, key) for key in ShortSummary.__struct_fields__}
        return IndexedSummary(**short, name=name, headline=headline, badge=badge)
    return IndexedCounts(**asdict(counts), name=name, headline=headline, badge=badge)


def _leads(run: Run) -> list[Figure]:
    """Return each model's lead and wins over the other in a run of two models. A larger run has too many pairs."""
    if not run.facts or len(run.facts.summaries) != 2:
        return []
    first, second = run.facts.summaries
    return [*run.between(first, second).values(), *run.between(second, first).values()]


def _figure(run: Run, figure: Figure, t: Language) -> IndexedFigure:
    return IndexedFigure(
        id=figure.anchor,
        url=f"{addresses.page(run.subject)}#{figure.anchor}",
        unit=figure.unit,
        value=f"{figure.value:f}",
        high=f"{figure.high:f}" if figure.high else None,
        of=figure.of,
        interval=figure.interval_in_units,
        **asdict(figure.caveats),
        text=run_text.quoted(run, figure, t),
    )


def _notice(notice: Notice) -> IndexedNotice:
    return IndexedNotice(notice.name, notice.kind, notice.about, notice.date)


def _release(release: Release) -> IndexedRelease:
    return IndexedRelease(release.number, release.id, release.record.date, addresses.release_page(release.label))
