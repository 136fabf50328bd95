"""What pages need of a kit version apart from its cases' text, including what changed since the one it revises."""

import io
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct, structs

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.selftest import controls_in_force
from generator.evidence.problems import Refused
from generator.evidence.records.decoder import read_as
from generator.evidence.records.kits import CaseRow, Control, Controls, KitSettings
from generator.evidence.records.receipts import KitHashes
from generator.evidence.scoring.rules import RULES, Field
from generator.evidence.yamltext import decode_prose, parse_yaml
from generator.explanations.openings import Opening, openings_of
from generator.figures import table
from generator.figures.figure import Measure
from generator.library.facts.cases import CaseList, CaseLists, class_lists
from generator.project.layout import KIT_ROLES, file_info
from generator.project.prompts import Profile, profiles_of
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject

# Each kind of change is a key of the catalogue's `change`. What can move a verdict comes first.
_GROUPS = {
    "key": ("case_expected",),
    "scoring": ("rule", "setting", "file_changed", "file_added", "file_removed"),
    "cases": ("case_input", "case_added", "case_removed"),
    "other": ("case_class", "control_changed", "control_added", "control_removed", "case_example", "case_rationale"),
}
GROUP_OF = {kind: group for group, kinds in _GROUPS.items() for kind in kinds}
_READ_BY_THEMSELVES = ("kit.yaml", "fixture.jsonl", "controls.json")

_MANY_REPETITIONS = 100


class Change(NamedTuple):
    kind: str
    name: str = ""
    before: str = ""
    after: str = ""


class _Definition(NamedTuple):
    settings: Mapping[str, object]
    rules: Mapping[str, object]
    controls: Mapping[str, object]
    cases: Mapping[str, CaseRow]
    files: Mapping[str, str]  # the digests of the others, by path from the kit's folder
    added_later: set[str]  # the files that were added after the version's own release


def changes_between(earlier: Subject, later: Subject, publication: Publication) -> list[Change] | None:
    """List what changed between two versions of a kit, with the changes that can alter a verdict first.

    Returns None if the earlier version is unpublished or removed, or if either cannot be read. No code of either
    version is run, so the earlier one may have been withdrawn for any reason.
    """
    if f"kits/{earlier}/kit.yaml" not in publication.entries:
        return None
    try:
        old, new = _definition(earlier, publication), _definition(later, publication)
    except Refused:  # the check of that version says why
        return None
    changes = [
        *_compared("setting", old.settings, new.settings),
        *_compared("rule", old.rules, new.rules),
        *_differing("control", old.controls, new.controls),
        *_file_changes(old, new),
        *_case_changes(old.cases, new.cases),
    ]
    return [change for kind in GROUP_OF for change in changes if change.kind == kind]


def _definition(version: Subject, publication: Publication) -> _Definition:
    folder = f"kits/{version}/"
    settings_file, fixture_file, controls_file = (folder + name for name in _READ_BY_THEMSELVES)
    stated = parse_yaml(decode_prose(publication.read(settings_file), settings_file), settings_file)
    settings = read_as(KitSettings, stated, settings_file)
    controls: list[Control] = read_as(
        Controls, jsontext.parse_document(publication.read(controls_file), controls_file), controls_file
    )
    rows = jsontext.parse_lines(io.BytesIO(publication.read(fixture_file)), fixture_file)
    cases = [read_as(CaseRow, row, fixture_file) for _, row in rows]
    paths = [path for path in publication.paths_of(version) if file_info(path).role in KIT_ROLES]
    entries = {path.removeprefix(folder): publication.entries[path] for path in paths}
    general = jsontext.plain(structs.asdict(settings))
    return _Definition(
        settings={key: value for key, value in general.items() if value and key not in ("fields", "revision")},
        rules=jsontext.plain(settings.rules),
        controls={control.id: _written(jsontext.plain(control)) for control in controls},
        cases={case.id: case for case in cases},
        files={name: entry.sha256 for name, entry in entries.items() if name not in _READ_BY_THEMSELVES},
        added_later={name for name, entry in entries.items() if entry.release != entries["kit.yaml"].release},
    )


def _file_changes(old: _Definition, new: _Definition) -> Iterator[Change]:
    """The files that were added, removed or changed, ignoring a prompt that a version got after its release."""
    for change in _differing("file", old.files, new.files):
        if change.kind == "file_changed" or change.name not in old.added_later | new.added_later:
            yield change


def _case_changes(old: Mapping[str, CaseRow], new: Mapping[str, CaseRow]) -> Iterator[Change]:
    yield from (Change("case_removed", name) for name in old if name not in new)
    for name, case in new.items():
        if name not in old:
            yield Change("case_added", name)
        else:
            yield from _case_change(old[name], case)


def _case_change(old: CaseRow, new: CaseRow) -> Iterator[Change]:
    for field in _compared("", old.expected, new.expected):
        yield Change("case_expected", new.id, f"{field.name}: {field.before}", f"{field.name}: {field.after}")
    if old.class_name != new.class_name:
        yield Change("case_class", new.id, old.class_name, new.class_name)
    for part in ("input", "rationale", "example"):
        if _written(getattr(old, part)) != _written(getattr(new, part)):
            yield Change(f"case_{part}", new.id)


def _differing(what: str, old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[Change]:
    for name in {**old, **new}:
        if name not in old:
            yield Change(f"{what}_added", name)
        elif name not in new:
            yield Change(f"{what}_removed", name)
        elif old[name] != new[name]:
            yield Change(f"{what}_changed", name)


def _compared(kind: str, old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[Change]:
    for name in {**old, **new}:
        before, after = (_written(side[name]) if name in side else "–" for side in (old, new))
        if before != after:
            yield Change(kind, name, before, after)


def _written(value: object) -> str:
    return jsontext.dumps(value, sort_keys=True)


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
