"""A kit before it has files: its rules, its cases, and a schema that never refuses a right answer."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.pointers import ABSENT, Steps, field_path, follow
from generator.evidence.problems import refusal, shown
from generator.evidence.records.decoder import Schema
from generator.evidence.records.kits import KitSettings, Rule, RuleSettings, UnwrapStep
from generator.evidence.records.values import FORMAT, Json
from generator.evidence.scoring.rules import RULES, Field
from generator.ingest.kits.cells import Choices, spelled
from generator.ingest.kits.fields import InferredField, answer_labels, labels_of, refuse_unknown_fields, types_of
from generator.ingest.kits.marks import marks

_GRADED = "quality"
_MOST_SHAPES = 8


def _closed_object(properties: Schema, required: list[str]) -> Schema:
    return {"type": "object", "additionalProperties": False, "required": required, "properties": properties}


_CALL = {"name": {"type": "string"}, "arguments": {"type": "object"}}
_TOOL_CALLS = _closed_object({"calls": {"type": "array", "items": _closed_object(_CALL, [*_CALL])}}, ["calls"])


class Blueprint(NamedTuple):
    settings: KitSettings
    cases: list[Case]
    schema: Schema


def json_settings(fields: list[InferredField], unwrap: Sequence[UnwrapStep] = ()) -> KitSettings:
    return KitSettings(FORMAT, _rules_of(fields), unwrap=["reasoning", *unwrap])


def text_settings(fields: list[InferredField]) -> KitSettings:
    settings = KitSettings(FORMAT, _rules_of(fields), output="text", unwrap=["reasoning"])
    for field in fields:
        if field.rule.kind:
            settings.extract[field.name] = [*marks(field.name, field.rule.kind, is_alone=len(fields) == 1)]
    return settings


def tool_call_settings(cases: list[Case], file: str) -> KitSettings:
    for case in cases:
        calls = case.expected.get("calls")
        are_calls = isinstance(calls, list) and all(isinstance(call, dict) and {*call} == {*_CALL} for call in calls)
        if len(case.expected) > 1 or not are_calls:
            cause = f"expected the right tool calls, found {shown(case.expected)}"
            remedy = 'Write the key like {"calls": [{"name": "NAME", "arguments": {...}}]}, with [] for no call.'
            raise refusal(file, f"line {case.line}", cause, remedy, "shape")
    # A reply that was cut off makes no call, and must not pass where none is wanted.
    return KitSettings(
        FORMAT,
        {"calls": RuleSettings("set", repeats="count")},
        output="tool_calls",
        unwrap=["reasoning"],
        unfinished="fail",
    )


def for_rubric(rubric: str, cases: list[Case]) -> Blueprint:
    """Plan a kit whose text replies a judge grades by the rubric. Any expected answer is only the judge's reference."""
    rules: dict[str, Rule | RuleSettings] = {_GRADED: RuleSettings("graded", rubric=rubric)}
    settings = KitSettings(FORMAT, rules, sampling="authored", output="text", unwrap=["reasoning"])
    return Blueprint(settings, [with_one_key(case, _GRADED) for case in cases], {"type": "object"})


def with_one_key(case: Case, field: str) -> Case:
    """The case with all of its expected answer, if it has one, under a single field."""
    key = next(iter(case.expected.values())) if len(case.expected) == 1 else case.expected
    return case._replace(expected={field: key}) if case.expected else case


def for_our_prompt(settings: KitSettings, fields: list[InferredField], cases: list[Case]) -> Blueprint:
    """A kit whose prompt shows the schema, so that replies can be held to exactly that form."""
    if settings.output == "tool_calls":
        return Blueprint(settings, cases, _TOOL_CALLS)
    properties = {}
    for field in fields:
        answers = [""] if settings.output == "text" else list(field.answers.values())
        properties[field.name] = _schema_of_values(answers, field.labels)
    required = [field.name for field in fields if len(field.answers) == len(cases)]
    return Blueprint(settings, cases, _closed_object(properties, required))


def for_given_rules(settings: KitSettings, cases: list[Case], choices: Choices, file: str) -> Blueprint:
    """A kit for replies to somebody else's prompt. Its schema refuses only what no rule could accept."""
    if settings.output == "text":
        cases = _with_keys_as_text(settings, cases)
    elif any(RULES[rule.rule].key_lists_answers for rule in settings.rules.values()):
        cases = [case._replace(example=jsontext.dumps(right_value(settings, case))) for case in cases]
    refuse_unknown_fields(list(settings.fields), choices._replace(text=()), file)
    if settings.output == "tool_calls":
        return Blueprint(settings, cases, _TOOL_CALLS if "calls" in settings.fields else {"type": "object"})
    properties: Schema = {}
    required = []
    for key, rule in settings.rules.items():
        traits = RULES[rule.rule]
        name, *inner = path = field_path(key)
        keys = [(case, found) for case in cases if (found := follow(case.expected, path)) is not ABSENT]
        if settings.output == "text" and not traits.is_recomputed and name not in settings.extract:
            continue
        if inner:
            properties[name] = {}
            continue
        labels = _labels_under(settings, key, keys, choices, file)
        if settings.output == "text":
            properties[name] = _schema_of_values([""], labels)
        else:
            properties[name] = _schema_under_rule(rule, _accepted_answers(rule, keys), labels)
        needs_answer = traits.key_shows_answer and not traits.counts_members  # an absent set is an empty one
        if settings.output == "text" or (needs_answer and len(keys) == len(cases)):
            required.append(name)
    kind = ["object", "array"] if _is_one_list(settings, cases) else "object"
    return Blueprint(settings, cases, {"type": kind, "required": required, "properties": properties})


def _is_one_list(settings: KitSettings, cases: list[Case]) -> bool:
    """Whether the whole answer is a list, which a reply may then give with no object around it."""
    if settings.format == 1 or settings.output != "json" or len(settings.fields) > 1:
        return False
    [(name, rule)] = settings.rules.items()
    are_lists = all(isinstance(case.expected.get(name), list) for case in cases)
    return RULES[rule.rule].counts_members or (RULES[rule.rule].key_is_label and are_lists)


def right_value(settings: KitSettings, case: Case) -> dict[str, Json]:
    """Return the value that a right reply to the case would hold. Of several accepted answers, the first is used."""
    value = case.expected
    for key, rule in settings.rules.items():
        accepted = follow(value, path := field_path(key))
        if RULES[rule.rule].key_lists_answers and isinstance(accepted, list) and accepted:
            value = with_answer(value, path, accepted[0])
    return value


def with_answer(value: dict[str, Json], path: Steps, answer: Json) -> dict[str, Json]:
    """A copy of `value` with `answer` at `path`."""
    changed = deepcopy(value)
    holder = follow(changed, path[:-1])
    if isinstance(holder, dict):
        holder[path[-1]] = answer
    elif follow(holder, path[-1:]) is not ABSENT:
        holder[int(path[-1])] = answer
    return changed


def _rules_of(fields: list[InferredField]) -> dict[str, Rule | RuleSettings]:
    """The `fields` of kit.yaml, in which a rule with no option is written as its bare name."""
    return {
        field.key: field.rule.rule if field.rule == RuleSettings(field.rule.rule) else field.rule for field in fields
    }


def _with_keys_as_text(settings: KitSettings, cases: list[Case]) -> list[Case]:
    """Turn expected answers like 2 or true into text wherever they are compared with text that a pattern extracts."""
    traits = {name: RULES[rule.rule] for name, rule in settings.rules.items()}

    def as_text(name: str, key: Json) -> Json:
        rule = traits.get(name, Field)
        if rule.key_lists_answers:
            return [spelled(item).strip() for item in (key if isinstance(key, list) else [key])]
        is_compared_as_text = isinstance(key, int) if rule.reads_reply else rule.key_is_label
        return spelled(key).strip() if is_compared_as_text else key

    return [case._replace(expected={name: as_text(name, key) for name, key in case.expected.items()}) for case in cases]


def _accepted_answers(rule: RuleSettings, keys: list[tuple[Case, Json]]) -> list[Json]:
    if RULES[rule.rule].key_lists_answers:
        return [answer for _, key in keys if isinstance(key, list) for answer in key]
    return [key for _, key in keys]


def _labels_under(
    settings: KitSettings, name: str, keys: list[tuple[Case, Json]], choices: Choices, file: str
) -> list[str]:
    rule = settings.rules[name]
    if rule.kind:
        return answer_labels(name, rule.kind, keys, choices, file)
    if name in choices.labels or settings.headline == f"macro-f1-{name}":
        return labels_of(name, keys, Choices(labels=[name]), file)
    # In JSON, an `enum` is met to the letter, so it would refuse what the rule's options allow.
    if not RULES[rule.rule].key_is_label or (settings.output != "text" and rule != RuleSettings("equals")):
        return []
    spellings = {key for _, key in keys if isinstance(key, str)}
    if name in choices.text or len({key.casefold() for key in spellings}) < len(spellings):
        return []
    return labels_of(name, keys, Choices(), file)


def _schema_of_values(values: list[Json], labels: list[str] | None = None) -> Schema:
    """A schema for these values that suits providers' strict modes, wherever the values allow that."""
    types = types_of(values)
    if not labels and not {"array", "object"} & set(types):
        return {"type": types[0] if len(types) == 1 else types}
    branches: list[Schema] = []
    for name in types:
        if name == "array":
            items = [item for value in values if isinstance(value, list) for item in value]
            branches.append({"type": name, "items": _schema_of_values(items)})
        elif name == "object":
            branches += _object_schemas([value for value in values if isinstance(value, dict)])
        elif name == "string" and labels:
            branches.append({"type": name, "enum": labels})
        else:
            branches.append({"type": name})
    return branches[0] if len(branches) == 1 else {"anyOf": branches}


def _schema_under_rule(rule: RuleSettings, answers: list[Json], labels: list[str]) -> Schema:
    """A schema that allows whatever the rule could accept, for replies to a prompt that never named our types."""
    traits = RULES[rule.rule]
    if traits.reads_numerals:
        return {"type": ["number", "string", "null"] if None in answers else ["number", "string"]}
    if traits.counts_members:
        members = [item for answer in answers if isinstance(answer, list) for item in answer]
        return {"type": ["array", "null"], "items": _schema_of_values(members)}
    if traits.key_shows_answer:
        return _schema_of_values(answers, labels)
    return {}


def is_strict(schema: Schema) -> bool:
    """Whether every object in a generated schema requires all its properties and allows no others."""
    if schema.get("type") == "object" and schema.get("required") != list(schema.get("properties", [None])):
        return False
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    return all(map(is_strict, [*inner, schema["items"]] if "items" in schema else inner))


def _object_schemas(objects: list[dict[str, Json]]) -> list[Schema]:
    """Return a schema for each set of property names that the objects have.

    If the names vary like data, return one schema that allows any object, since listing them would give answers away.
    """
    by_keys: dict[frozenset[str], list[dict[str, Json]]] = {}
    for found in objects:
        by_keys.setdefault(frozenset(found), []).append(found)
    uses = Counter(key for found in objects for key in found)
    are_records = len(objects) in uses.values() or all(len(alike) > 1 for alike in by_keys.values())
    if not are_records or len(by_keys) > _MOST_SHAPES:
        return [{"type": "object"}]
    return [
        _closed_object({key: _schema_of_values([found[key] for found in alike]) for key in alike[0]}, list(alike[0]))
        for alike in by_keys.values()
    ]
