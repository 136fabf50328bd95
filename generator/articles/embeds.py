"""What an embed names: a part of a receipt's page, which the build draws in a guide."""

from generator.articles import citations
from generator.articles.citations import BadLink, Citation, Embed
from generator.evidence.names import slug
from generator.evidence.problems import listed, near_miss, shown
from generator.language.language import Language
from generator.library import addresses
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.library.ranking import chart_names, rank_run
from generator.project.subjects import Subject


class BadEmbed(BadLink):
    """Its remedy already shows how an embed is written."""


def resolve(library: Library, subject: Subject, name: str, t: Language) -> Citation:
    """A run that is closed has nothing to draw, so any name stands for its status."""
    if subject not in library.runs:
        citations.resolve(library, subject, "", t)  # which refuses a draft, and what does not exist
        runs = [run for run in library.runs.values() if run.subject.is_within(subject) and run.facts]
        raise BadEmbed(f"an embed draws a run, and {subject} is none", f"Write {form(runs[-1] if runs else None)}.")
    run = library.runs[subject]
    if name.startswith("case-"):
        case = slug(name.removeprefix("case-"))
        if run.facts and case not in run.version.case_pages:
            meant = near_miss(case, run.version.case_pages) or next(iter(run.version.case_pages))
            raise BadEmbed(f"this run has no case {shown(case)}", f"Write {form(run, f'case-{meant}')}.")
        citation = citations.resolve(library, subject, name, t)
        return citation._replace(embed=Embed("case", citation.case))
    citation = citations.resolve(library, subject, "", t)
    if not run.facts:
        return citation._replace(embed=Embed(name))
    offered = _offered(run, run.facts)
    if slug(name) in offered:
        return citation._replace(embed=offered[slug(name)])
    raise _not_offered(run, name, list(offered))


def _offered(run: Run, facts: RunFacts) -> dict[str, Embed]:
    """By name, all but its cases."""
    whole = {name: Embed(name) for name in ("table", *chart_names(rank_run(run)), "matrix")}
    fields = facts.labels[facts.summaries[0].id]
    return whole | {f"confusion-{slug(field)}": Embed("confusion", field) for field in fields}


def form(run: Run | None, name: str = "table") -> str:
    return f"![caption](evidence:{run.subject if run else 'kit/v1/run'}#{name})"


def with_form(bad: BadLink) -> BadLink:
    if isinstance(bad, BadEmbed):
        return bad
    return BadLink(bad.cause, f"{bad.remedy} An embed is {form(None)}, of a released run.")


def _not_offered(run: Run, name: str, offered: list[str]) -> BadLink:
    if run.figure_at(slug(name)):
        return BadLink(f"#{name} is a figure, and no embed", "To cite it, take away the ! before the link.")
    if name in addresses.CHARTS:
        why = "its outputs are authored" if run.is_demo else "no configuration has both a cost and all its cells"
        cause = f"this run has no #{name}, for {why}"
    else:
        cause = f"this run has no embed named {shown(name)}" if name else "the embed does not say what to draw"
    example = form(run, near_miss(name, offered) or offered[0])
    return BadEmbed(cause, f"Write {example}. The names are {listed([*offered, 'case-<id>'], 12)}.")
