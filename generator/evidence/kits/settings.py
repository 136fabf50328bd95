"""Reading a kit's kit.yaml and controls.json, and refusing settings that contradict each other."""

import re
from collections.abc import Iterator

from generator.evidence import jsontext
from generator.evidence.formats import Conventions, Feature, too_new
from generator.evidence.pointers import field_path
from generator.evidence.problems import Problem, Problems, listed, refusal, shown, suggestion
from generator.evidence.records.decoder import read_as
from generator.evidence.records.kits import Control, Controls, Extraction, KitSettings
from generator.evidence.scoring.equality import nfc
from generator.evidence.scoring.parser import Pattern
from generator.evidence.scoring.rules import RULES
from generator.evidence.yamltext import read_yaml

_FAILURES_OF_AN_OUTPUT = ("parse", "schema", "task")
OPTIONS_SINCE = {"ignore": 2, "decimal": 2, "find": 2, "repeats": 3, "range": 3, "better": 3, "rubric": 3}
_REMOVE = "Remove it, or change the kit to match."


def read_settings(data: bytes, version: str, file: str) -> KitSettings:
    settings = read_yaml(KitSettings, data, file)
    problems = Problems()
    problems.extend(too_new(_features(settings), settings.format, file))
    problems.extend(_faults_in_reading(settings, file))
    problems.extend(_faults_in_revision(settings, version, file))
    if settings.sampling == "random" and not settings.population:
        problems.add(file, "population", "`sampling: random` needs `population`", "Add it.")
    if settings.sampling in ("authored", "unstated") and settings.population:
        problems.add(file, "population", "`population` applies only to `sampling: random` or `fixed`", _REMOVE)
    if not any(RULES[entry.rule].is_judged() for entry in settings.rules.values()):
        problems.add(file, "fields", "the kit judges no field", "Give at least one field a rule besides human_review.")
    problems.raise_any()
    return settings


def _features(settings: KitSettings) -> Iterator[Feature]:
    if settings.unwrap:
        yield Feature(2, "unwrap", "`unwrap`")
    if settings.headline != "task-acceptance":
        yield Feature(2, "headline", "`headline`")
    if settings.output == "tool_calls":
        yield Feature(2, "output", "`output: tool_calls`")
    if settings.sampling == "fixed" and settings.population:
        yield Feature(2, "population", "`population` with `sampling: fixed`")
    for name, stated in settings.extract.items():
        if not isinstance(stated, str):
            yield Feature(2, f"extract.{name}", "anything but one plain pattern")
    for name, entry in settings.rules.items():
        yield Feature(RULES[entry.rule].since, f"fields.{name}", f"the rule {entry.rule}")
        for option in jsontext.plain(entry):
            yield Feature(OPTIONS_SINCE.get(option, 1), f"fields.{name}", f"`{option}`")


def _faults_in_reading(settings: KitSettings, file: str) -> Iterator[Problem]:
    if settings.extract and settings.output != "text":
        yield Problem(file, "extract", "`extract` applies only to `output: text`", _REMOVE)
    if settings.output == "tool_calls" and (idle := [step for step in settings.unwrap if step != "reasoning"]):
        yield Problem(file, "unwrap", f"{listed(idle)} does not apply to `output: tool_calls`", _REMOVE)
    for name, entry in settings.rules.items():
        if RULES[entry.rule].reads_reply and (settings.output != "text" or len(field_path(name)) > 1):
            cause = f"the rule {entry.rule} needs `output: text`, and a field that is not nested"
            yield Problem(file, f"fields.{name}", cause, "Change the output, or the rule.")
    if settings.output != "text":
        return
    recomputed = [name for name, entry in settings.rules.items() if RULES[entry.rule].is_recomputed]
    if settings.format == 1:
        if not settings.extract:
            remedy = "Add it. With `format: 2`, a single field can be the whole reply."
            yield Problem(file, "extract", "`output: text` needs `extract`", remedy)
    elif settings.extract or len(recomputed) > 1:
        extracted = {(key,) for key in settings.extract}
        if lacking := [name for name in recomputed if field_path(name) not in extracted]:
            remedy = "Give each a pattern. Only a kit with one such field and no `extract` judges the whole reply."
            yield Problem(file, "extract", f"`output: text` needs `extract` for {listed(lacking)}", remedy)


def _faults_in_revision(settings: KitSettings, version: str, file: str) -> Iterator[Problem]:
    if settings.revision is None:
        if version != "v1":
            remedy = "Add it like `revision: {of: v1, reason: ...}`."
            yield Problem(file, "revision", "a version after v1 needs `revision`", remedy)
    elif version == "v1":
        yield Problem(file, "revision", "`revision` applies only to a version after v1", _REMOVE)
    elif int(settings.revision.of[1:]) >= int(version[1:]):
        yield Problem(file, "revision.of", f"{version} can only revise an earlier version", "Name that version.")


def compile_patterns(settings: KitSettings, conventions: Conventions, file: str) -> dict[str, list[Pattern]]:
    """Compile the patterns under `extract` in kit.yaml. Returns a dict from field name to that field's patterns."""
    patterns = {}
    for name, extractions in settings.extractions.items():
        place = f"extract.{name}"
        key = nfc(name) if conventions.normalises else name
        patterns[key] = [_compile(extraction, conventions, file, place) for extraction in extractions]
        if name not in settings.fields and f"/{name}" not in settings.fields:
            raise refusal(file, place, f"{shown(name)} has no rule", suggestion(name, settings.fields), "missing")
    return patterns


def _compile(extraction: Extraction, conventions: Conventions, file: str, place: str) -> Pattern:
    try:
        regex = re.compile(nfc(extraction.pattern) if conventions.normalises else extraction.pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise refusal(file, place, f"not a valid pattern: {error}", "Use Python's `re` syntax.", "syntax") from None
    if not regex.groups:
        raise refusal(file, place, "the pattern has no group", "Put the part to keep in parentheses.")
    return Pattern(regex, takes_first=extraction.match == "first", trims=conventions.trims and extraction.trim)


def read_controls(data: bytes, file: str, kit_format: int) -> list[Control]:
    controls: list[Control] = read_as(Controls, jsontext.parse_document(data, file), file)
    problems = Problems()
    for index, control in enumerate(controls):
        find_faults = _faults_in_file_control if control.file else _faults_in_reply_control
        problems.extend(find_faults(control, file, f"[{index}]"))
        problems.extend(too_new(_features_of_control(control, f"[{index}]"), kit_format, file))
    problems.raise_any()
    return controls


def _features_of_control(control: Control, place: str) -> Iterator[Feature]:
    if control.tool_calls is not None:
        yield Feature(2, place, "`tool_calls`")
    if control.fails is None and not control.file:
        yield Feature(2, f"{place}.fails", "an output that must pass")


def _faults_in_file_control(control: Control, file: str, place: str) -> Iterator[Problem]:
    for key, value in (("case_id", control.case_id), ("output", control.output), ("tool_calls", control.tool_calls)):
        if value is not None:
            yield Problem(file, place, f"a control with `file` has no {shown(key)}", "Keep one.", "shape")


def _faults_in_reply_control(control: Control, file: str, place: str) -> Iterator[Problem]:
    if control.case_id is None:
        yield Problem(file, place, 'the key "case_id" is missing', "Add it.", "shape")
    if control.output is None and control.tool_calls is None:
        yield Problem(file, place, 'the key "output" is missing', "Add it.", "shape")
    if control.fails not in (*_FAILURES_OF_AN_OUTPUT, None):
        cause = f"expected one of {listed(_FAILURES_OF_AN_OUTPUT)}, found {shown(control.fails)}"
        yield Problem(file, f"{place}.fails", cause, "The others are for a control with `file`.", "shape")
