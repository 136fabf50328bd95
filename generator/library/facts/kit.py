"""What pages need of a kit version, apart from its cases' text."""

from collections.abc import Mapping

from msgspec import Struct

from generator.evidence.kits.kit import Kit
from generator.evidence.kits.selftest import controls_in_force
from generator.evidence.records.kits import Control, KitSettings
from generator.evidence.records.receipts import KitHashes
from generator.evidence.scoring.rules import RULES, Field
from generator.explanations.openings import Opening, openings_of
from generator.figures import table
from generator.figures.figure import Measure
from generator.library.facts.cases import CaseList, CaseLists, class_lists
from generator.library.facts.changes import Change, changes_between
from generator.project.prompts import Profile, profiles_of
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject

_MANY_REPETITIONS = 100


class FieldRule(Struct):
    name: str
    rule: str
    options: Mapping[str, object]
    can_fail: bool

    @property
    def traits(self) -> type[Field]:
        return RULES[self.rule]


class KitFacts(Struct):
    settings: KitSettings
    headline: Measure
    measures: list[str]  # the names of the measures that could be its headline, in a run of any usual length
    fields: list[FieldRule]
    unjudged: list[str]
    case_ids: list[str]
    openings: list[Opening]
    is_all_graded: bool
    cases_with_example: int
    profiles: list[Profile]  # the published prompt profiles
    classes: dict[str, CaseList]
    lists: CaseLists
    controls: list[Control]
    hashes: KitHashes
    changes: list[Change] | None  # None when there is no published version to compare with


def kit_facts(kit: Kit, publication: Publication) -> KitFacts:
    lists = CaseLists(class_lists(kit))
    version, revision = Subject.parse(kit.ref), kit.settings.revision
    earlier = Subject("version", kit.name, revision.of) if revision else None
    return KitFacts(
        settings=kit.settings,
        headline=table.headline_of(kit),
        measures=list(table.formulas(kit, _MANY_REPETITIONS)),
        fields=[FieldRule(field.name, field.rule, field.options, field.can_fail) for field in kit.fields],
        unjudged=kit.unjudged,
        case_ids=list(kit.cases),
        classes={name.of: listed for name, listed in lists.by_name.items()},
        lists=lists,
        openings=openings_of(kit),
        is_all_graded=kit.is_all_graded,
        cases_with_example=kit.cases_with_example,
        profiles=[
            found for found in profiles_of(kit).values() if f"{kit.folder}/{found.files[0]}" in publication.entries
        ],
        controls=controls_in_force(kit),
        hashes=kit.hashes,
        changes=changes_between(earlier, version, publication) if earlier else None,
    )
