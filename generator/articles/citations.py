"""Finds the kit, case, receipt, figure or guide that a link points to, and refuses a link to something missing."""

import re
from typing import NamedTuple

from generator.articles import wording
from generator.evidence.names import slug
from generator.evidence.problems import Problem, shown, suggestion
from generator.figures.caveats import Caveats, combined
from generator.figures.figure import Figure
from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.histories import latest_results, leading_ranking
from generator.library.library import Library, Run, Version
from generator.library.prose.document import Embed
from generator.library.prose.texts import current
from generator.library.ranking import Ranking, chart_names, overall_of, rank_run, rank_version, run_sections
from generator.project.notices.notice import Standing
from generator.project.subjects import Subject

OVERALL = "overall"  # the anchor of the overall figure on the home page
_RUN_DOWNLOADS = ("receipt.json", "results.csv", "bundle.zip")


class BadLink(Exception):
    """Raised for a faulty link. If it points to a missing heading, `lacking` is the path of the file that lacks it."""

    def __init__(self, cause: str, remedy: str, lacking: str = "") -> None:
        self.cause = cause
        self.remedy = remedy
        self.lacking = lacking

    def at(self, file: str, line: int, href: str = "") -> Problem:
        return Problem(file, f"line {line}", f"{href}: {self.cause}" if href else self.cause, self.remedy, "citation")


class Citation(NamedTuple):
    url: str
    title: str
    standing: Standing = Standing()
    run: Run | None = None
    figure: Figure | None = None
    case: str = ""
    is_evidence: bool = True  # false for a guide or an overview, whose link text is not checked
    embed: Embed | None = None
    claim: str = ""  # what the link text `=` becomes, for a ranking, an interval or the overall figure

    @property
    def figures(self) -> list[Figure]:
        """The cited figure or, for a link to a whole run, the figures that lead the run's page."""
        if self.figure:
            return [self.figure]
        return run_text.headline_figures(self.run) if self.run else []

    def notes(self, t: Language) -> list[str]:
        """Return the warnings to show beside the link, such as that answers are missing or the run is withdrawn."""
        of_figure = run_text.evidence_notes(self.run, self.figure, t) if self.run and self.figure else []
        of_run = run_text.rescore_notes(self.run, t) if self.run and self.figure else []
        return of_figure + of_run + run_text.status_notes(self.standing, t)


def resolve(library: Library, subject: Subject, fragment: str, t: Language) -> Citation:
    if subject in library.guides:
        return _guide(library, subject, fragment, t)
    if subject in library.runs:
        return _run(library.runs[subject], fragment, t)
    if subject in library.versions:
        return _version(library.versions[subject], fragment, t)
    if subject in library.kits:
        newest = library.newest(subject)
        if fragment and fragment not in addresses.KIT_OVERVIEW_SECTIONS:
            raise BadLink("a kit's anchors belong to one of its versions", f"Link to {newest.subject}#{fragment}.")
        url = addresses.in_language(addresses.page(subject), t.code, library.kit_languages[subject])
        claim = _ranking_claim(leading_ranking(library.kits[subject]), t) if fragment == "ranking" else ""
        return Citation(f"{url}#{fragment}" if fragment else url, newest.title(t.code), claim=claim)
    drafts = (part.subject for part in library.publication.project.files.values() if part)
    if any(draft.is_within(subject) for draft in drafts):
        raise BadLink(f"{subject} is a draft, which no reader could open", "Release it too, or drop the link.")
    known = [*library.runs, *library.versions, *library.kits, *library.guides]
    raise BadLink(f"nothing is published as {shown(str(subject))}", suggestion(str(subject), map(str, known)))


def of_embed(library: Library, embed: Embed, t: Language) -> Citation:
    if not embed.subject:
        return home(library, OVERALL, t)._replace(embed=embed)
    fragment = f"case-{embed.of}" if embed.kind == "case" and embed.of else ""
    return resolve(library, embed.subject, fragment, t)._replace(embed=embed)


def resolve_path(library: Library, path: str, fragment: str, t: Language) -> Citation:
    """Return the citation for a path relative to the site's root. Refuse a `fragment` that is not on that same page."""
    if not (url := addresses.parse(path)):
        return _release(library, path)
    if (not fragment or url.rest.startswith("lists/")) and (file := _file(library, url, t)):
        return file._replace(url=f"{file.url}#{fragment}") if fragment else file
    citation = resolve(library, url.subject, fragment, t)
    right = addresses.parse(citation.url.partition("#")[0])
    if citation.standing.closed or not right or re.sub(r"/[0-9-]+\.html$", "", url.rest) == right.rest:
        return citation
    raise BadLink("the site has no such page, or the anchor is on another", f"Link to {citation.url}.")


def home(library: Library, fragment: str, t: Language) -> Citation:
    url = addresses.in_language(addresses.HOME, t.code, library.languages)
    if fragment.partition(".")[0] == OVERALL:
        return _overall(library, f"{url}#{OVERALL}", fragment.partition(".")[2], t)
    return Citation(f"{url}#{fragment}" if fragment else url, t("guide.home"), is_evidence=False)


def _overall(library: Library, url: str, model: str, t: Language) -> Citation:
    """Cite the table that ranks models across kits or, if `model` is given, that model's mean across kits.

    These numbers change with new releases, so the build writes the link's text and authors may not type them.
    """
    if not (overall := overall_of(library, latest_results(library))):
        raise BadLink("this site has no overall figure", "List kits that share a model under `overall` in site.yaml.")
    kits, rows = t.listed(version.title(t.code) for version in overall.versions), overall.rows[:2]
    title, claim = t("overall.title"), run_text.overall_claim(overall, t)
    if model:
        known = {slug(row.model.id): row for row in overall.rows}
        if not (row := known.get(slug(model))):
            raise BadLink(f"{shown(model)} has no overall figure", suggestion(slug(model), known))
        claim, rows = t("claim.overall", model=row.model.name, value=t.percentage(row.figure)), [row]
        title = figure_text.with_notes(t.percentage(row.figure), run_text.overall_notes(row, t), t)
    notes = list(dict.fromkeys(note for row in rows for note in run_text.overall_notes(row, t)))
    if len(rows) > 1:  # each model's counts are in the table, and would say nothing here without its name
        entries = [entry for row in rows for on_kit in row.entries for entry in on_kit]
        graders = combined(entry.figure.caveats for entry in entries).graded_by
        notes = figure_text.caveat_notes(Caveats(graded_by=graders), t) + run_text.statuses_of(entries, t)
    return Citation(url, title, claim=figure_text.with_notes(claim, [t("claim.mean_of", kits=kits), *notes], t))


def _ranking_claim(ranking: Ranking | None, t: Language) -> str:
    """Return a sentence that compares a ranking's top two models, with the kit, metric and caveats in brackets."""
    if not ranking or not (top := ranking.standings.top):
        return ""
    kit = ranking.version.full_title(t.code)
    notes = [joined(", ", [kit, t.inside_a_sentence(figure_text.figure_label(top.first.measure, t))])]
    notes += figure_text.caveat_notes(top.lead.points.caveats, t)
    if ranking.run:  # `Citation.notes` adds a cited run's status
        notes += run_text.rescore_notes(ranking.run, t)
    else:
        notes += run_text.statuses_of([ranking.entry_of(top.first), ranking.entry_of(top.second)], t)
    return figure_text.with_notes(run_text.ranking_claim(ranking, t), notes, t)


def overview(library: Library, path: str, t: Language) -> Citation | None:
    """Return a citation if `path` is the table of models, the list of runs or a model's page, in any language."""
    titles = {addresses.MODELS: t("nav.models"), addresses.RUNS: t("runs.title")}
    for run in library.runs.values():
        for name, model in run.identities.items():
            titles |= dict.fromkeys(map(addresses.model_page, (model.id, run.models[name])), model.name)
    wanted = f"{path.removesuffix('index.html').strip('/')}/index.html"
    for url, title in titles.items():
        if wanted in (addresses.in_language(url, language) for language in library.languages):
            return Citation(wanted, title, is_evidence=False)
    return None


def broken_link(text: str) -> BadLink:
    cause = f"{shown(text)} would be published as text, for it is not a whole link"
    return BadLink(cause, "Write [text](address), with no space between or inside the round brackets.")


def closed(citation: Citation) -> BadLink | None:
    """Return the error to report if a citation's target has been withdrawn or removed, or else None."""
    if not (notice := citation.standing.closing):
        return None
    cause = f"it cites what was {citation.standing.status} on {notice.date}"
    return BadLink(cause, f"Cite what replaces it, or drop the claim. {notice.path} says why.")


def _guide(library: Library, subject: Subject, fragment: str, t: Language) -> Citation:
    guide = current(library.guides[subject])
    language = guide.language_for(t.code)
    url = addresses.in_language(addresses.page(guide.subject), language)
    if fragment and language in guide.documents:
        document = guide.documents[language]
        if fragment in document.anchors:
            url += f"#{fragment}"
        elif guide.subject == subject:
            remedy = suggestion(fragment, sorted(document.anchors))
            raise BadLink(f"{subject} has no heading #{fragment}", remedy, lacking=document.path)
    return Citation(url, guide.title(language), guide.standing, is_evidence=False)


def _version(version: Version, fragment: str, t: Language) -> Citation:
    citation = Citation(addresses.page(version.subject), version.full_title(t.code), version.standing)
    prose = version.in_language(t.code)
    sections = [*addresses.KIT_SECTIONS, *sorted(prose.readme.anchors if prose else ())]
    return _within(citation, version.subject, version, fragment, sections, t)


def _run(run: Run, fragment: str, t: Language) -> Citation:
    citation = Citation(addresses.page(run.subject), t("run.named", run=run.run_id), run.standing, run)
    if fragment == "ranking":
        citation = citation._replace(claim=_ranking_claim(rank_run(run), t))
    if cited := next((name for name in run.figures if slug(fragment) == f"{slug(name)}.interval"), None):
        return _interval(run, run.headline(cited), t)
    if figure := run.figure_at(slug(fragment)):
        if figure.value is None:
            raise BadLink(f"{figure.anchor} is unavailable in this run", "Cite a figure that the receipt has.")
        return citation._replace(url=run.figure_url(figure, t.code), title=t.figure(figure), figure=figure)
    anchors = [*run.by_anchor, *addresses.RECEIPT_SECTIONS, *(run_sections(run) if fragment else ())]
    models = [name for name in run.figures if slug(fragment).startswith(f"{slug(name)}.")]
    if models:
        citation = citation._replace(title=t("figure.unavailable"))  # a release records counts alone
        model = max(models, key=len)  # only this model's figures are suggested
        others = ["interval", *(f"lead-over-{slug(name)}" for name in run.figures if name != model)]
        anchors = [one.anchor for one in run.figures[model].values()] + [f"{slug(model)}.{name}" for name in others]
    return _within(citation, run.subject, run.version, fragment, anchors, t)


def _interval(run: Run, headline: Figure, t: Language) -> Citation:
    citation = _run(run, headline.anchor, t)
    if not headline.interval and not run.standing.closed:
        raise BadLink(f"{headline.anchor} has no interval", "Cite the figure itself.")
    interval = t.interval(headline) or t("figure.unavailable")
    return citation._replace(title=interval, claim=joined(", ", [wording.claim(run, headline, t), interval]))


def _within(
    whole: Citation, subject: Subject, version: Version, fragment: str, anchors: list[str], t: Language
) -> Citation:
    """Narrow the citation of a whole run or kit version to the case or the section that `fragment` names."""
    # The anchor of one output is its case's, a tilde and more. Such a link cites the case.
    case = slug(fragment.removeprefix("case-").partition("~")[0]) if fragment.startswith("case-") else ""
    citation = whole
    if case in version.case_pages and whole.standing.status != "removed":
        title, standing = t("case.named", id=_case_id(version, case)), whole.standing.of_case(case)
        citation = whole._replace(url=version.case_url(case, subject), title=title, standing=standing, case=case)
    elif fragment and not whole.standing.closed:  # a closed page keeps few anchors
        if fragment not in anchors:
            known = [f"case-{name}" for name in version.case_pages] if case else anchors
            prose = None if case or whole.run else version.in_language(t.code)
            raise BadLink(
                f"{subject} has no #{fragment}", suggestion(fragment, known), prose.readme.path if prose else ""
            )
        citation = whole._replace(url=f"{whole.url}#{fragment}")
    return citation._replace(url=addresses.in_language(citation.url, t.code, version.languages))


def _case_id(version: Version, case: str) -> str:
    """Return the ID of the case whose URL slug is `case`. For a withdrawn version, only the slug is known."""
    ids = version.facts.case_ids if version.facts else []
    first = (version.case_pages[case] - 1) * addresses.CASES_PER_PAGE
    return next((found for found in ids[first : first + addresses.CASES_PER_PAGE] if slug(found) == case), case)


def _file(library: Library, url: addresses.SiteUrl, t: Language) -> Citation | None:
    """Return a citation if `url` is a badge, chart, download or numbered page of a run or kit version, or else None.

    A link to a badge counts as citing the figure on the badge.
    """
    run = library.runs.get(url.subject)
    if not (version := run.version if run else library.versions.get(url.subject)):
        return None
    whole, path = resolve(library, url.subject, "", t), f"{addresses.folder(url.subject)}/{url.rest}"
    for figure in run_text.headline_figures(run) if run else ():
        if path == addresses.badge(url.subject, figure.configuration):
            return whole._replace(url=addresses.in_language(path, t.code, version.languages), figure=figure)
    if name := _chart_named(run or version, path):
        chart = addresses.in_language(path, t.code, version.languages)
        return whole._replace(url=chart, embed=Embed(run.subject, name) if run else None)
    facts = (run or version).facts
    counts = {"cases": addresses.page_count(version.case_count), "lists": len(facts.lists.pages) if facts else 0}
    if url.rest in (f"{kind}/{number}" for kind, count in counts.items() for number in range(1, count + 1)):
        return whole._replace(url=addresses.in_language(f"{path}/index.html", t.code, version.languages))
    is_download = url.rest in _RUN_DOWNLOADS if run else path in map(addresses.kit_file, version.files)
    return whole._replace(url=path) if is_download else None


def _chart_named(source: Run | Version, path: str) -> str:
    light = path.replace("-dark.svg", ".svg")
    name = next((name for name in addresses.CHARTS if light == addresses.chart(source.subject, name)), "")
    if not name or source.standing.closed:
        return name
    ranking = rank_run(source) if isinstance(source, Run) else rank_version(source)
    return name if name in chart_names(ranking) else ""


def _release(library: Library, path: str) -> Citation:
    for release in library.publication.ledger.releases:
        folder = f"releases/{release.label}"
        if path in (folder, f"{folder}/", addresses.release_page(release.label)):
            return Citation(addresses.release_page(release.label), path)
        if path in (f"{folder}/release.json", f"{folder}/SHA256SUMS"):
            return Citation(path, path)
    raise BadLink("the site has no such page", "Copy the address from the site.")
