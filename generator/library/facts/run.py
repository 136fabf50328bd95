"""The summary of a verified run from which its pages are made. It leaves out the cases' inputs and the replies."""

from collections.abc import Collection
from itertools import islice

from msgspec import Struct

from generator.evidence.kits.kit import Kit
from generator.evidence.modes import DEMO
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.receipts import Receipt, ScoredWith
from generator.evidence.records.values import Json
from generator.figures.cells import Cells
from generator.figures.credit import LabelPairs
from generator.figures.figure import Figure
from generator.figures.records import Readout, Summary
from generator.figures.results import Result
from generator.figures.retests import Questions, Side, sides_of
from generator.library.facts.cases import MOST_CASE_LINKS, CaseLists, run_lists
from generator.library.facts.kit import KitFacts
from generator.library.facts.matrix import MatrixRow, PartMarks, Tags
from generator.project.prompts import profiles_of


class SharedAnswer(Struct):
    """A wrong answer that every model gave to a case, which suggests that the expected answer is mistaken."""

    case_id: str
    field: str
    expected: Json
    answered: str  # as JSON; empty for an absent value


class Confusion(Struct):
    field: str
    expected: str  # as JSON; empty for an absent value
    answered: str
    counts: list[int]  # by configuration


class Agreement(Struct):
    """How often a person agreed with a model or program that graded a field, on the outputs that both graded."""

    field: str
    grader: str  # the ID of the model or the program
    has_pass_mark: bool  # they agree if both pass an output or both fail it; or else only on the same score
    agreed: int = 0
    compared: int = 0


class RunFacts(Struct):
    kit: KitFacts
    summaries: list[Summary]
    figures: dict[str, dict[str, Figure]]  # by configuration, then by name
    results: dict[str, Result]  # by configuration, in the headline measure
    manifest: Manifest | None  # None for a demo, which is credited to no model whatever its manifest says
    is_in_parts: bool  # its attempts are in files beside the receipt
    generator: str
    scored_with: ScoredWith | None
    profile: str | None  # the path of the published prompt profile whose hash the manifest gives
    served: dict[str, list[str]]  # what providers said that they served, by configuration
    matrix: list[MatrixRow]  # the first page of cases
    tags: list[list[Tags]]  # by case, then by configuration
    lists: CaseLists
    doubted_answers: list[SharedAnswer]  # of the first few cases
    agreements: list[Agreement]
    confusions: list[Confusion]
    labels: dict[str, dict[str, LabelPairs]]  # by configuration, then by field
    intervals_withheld: str | None
    sides: list[Side]
    cells: dict[str, list[Cells]]  # by configuration, in the order of the cases


def run_facts(
    receipt: Receipt, kit: Kit, of_kit: KitFacts, readout: Readout, marks: list[PartMarks], published: Collection[str]
) -> RunFacts:
    """Gather what pages need of a verified run. `published` has the paths of the kit version's published files."""
    across = readout.across
    manifest = None if receipt.mode == DEMO else receipt.manifest
    profiles = {profile.version: f"{kit.folder}/{profile.files[0]}" for profile in profiles_of(kit).values()}
    profile = profiles.get(manifest.prompt_version or "") if manifest else None
    tags = [of_case for part in marks for of_case in part.tags]
    return RunFacts(
        kit=of_kit,
        summaries=readout.configurations,
        figures=readout.figures,
        results=readout.results,
        manifest=manifest,
        is_in_parts=bool(receipt.parts),
        generator=receipt.generator,
        scored_with=receipt.scored_with,
        profile=profile if profile in published else None,
        served={name: detail.served[:MOST_CASE_LINKS] for name, detail in readout.details.items()} if manifest else {},
        matrix=marks[0].first_page,
        tags=tags,
        lists=run_lists(kit, readout, tags),
        doubted_answers=[
            SharedAnswer(case, name, kit.fields_by_name[name].pick(kit.cases[case].expected), answered)
            for case in islice(across.same_wrong_answer, MOST_CASE_LINKS)
            for name, answered in across.same_wrong_answer[case].items()
        ],
        agreements=_agreements(kit, marks),
        confusions=_confusions(readout),
        labels={name: detail.labels for name, detail in readout.details.items()},
        intervals_withheld=across.intervals_withheld,
        cells={name: detail.cells for name, detail in readout.details.items()},
        sides=sides_of(readout, Questions.of(kit)) if manifest else [],
    )


def _agreements(kit: Kit, marks: list[PartMarks]) -> list[Agreement]:
    found: dict[tuple[str, str], Agreement] = {}
    for name, grade in (pair for part in marks for pair in part.graded_twice):
        if (other := grade.replaces) and (field := kit.fields_by_name[name]).takes_grades:
            agreement = found.setdefault((name, other.by), Agreement(name, other.by, field.scale.can_fail))
            measure = field.scale.passes if field.scale.can_fail else field.scale.score
            agreement.agreed += measure(grade.verdict) == measure(other.verdict)
            agreement.compared += 1
    return list(found.values())


def _confusions(readout: Readout) -> list[Confusion]:
    """Count how often each model gave each wrong answer for each expected one, by field and commonest first."""
    counts: dict[tuple[str, str, str], list[int]] = {}
    for index, configuration in enumerate(readout.configurations):
        for found in configuration.confusions:
            key = (found.field, found.expected, found.answered)
            counts.setdefault(key, [0] * len(readout.configurations))[index] = found.count
    confusions = [Confusion(*key, each) for key, each in counts.items()]
    return sorted(confusions, key=lambda found: (found.field, -sum(found.counts), found.expected, found.answered))
