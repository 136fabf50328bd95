"""The schema.json of a new kit, from its rules and its expected answers. It never refuses a right answer."""

from collections import Counter
from decimal import Decimal

from generator.evidence.records.decoder import Schema
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Json
from generator.evidence.scoring.rules import RULES

_TYPES = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
_TYPES |= dict.fromkeys([int, float, Decimal], "number")  # never "integer": 2.5 for 2 is a wrong answer, in good form
_MOST_SHAPES = 8


def types_of(values: list[Json]) -> list[str]:
    """The JSON types of some values, with null last. A field that is always null also allows a string."""
    types = sorted({_TYPES[type(value)] for value in values}, key=lambda name: (name == "null", name))
    return ["string", *types] if types in ([], ["null"]) else types


def schema_of_values(values: list[Json], labels: list[str] | None = None) -> Schema:
    """A schema for these values that suits providers' strict modes, wherever the values allow that."""
    types = types_of(values)
    if not labels and not {"array", "object"} & set(types):
        return {"type": types[0] if len(types) == 1 else types}
    branches: list[Schema] = []
    for name in types:
        if name == "array":
            items = [item for value in values if isinstance(value, list) for item in value]
            branches.append({"type": name, "items": schema_of_values(items)})
        elif name == "object":
            branches += _object_schemas([value for value in values if isinstance(value, dict)])
        elif name == "string" and labels:
            branches.append({"type": name, "enum": labels})
        else:
            branches.append({"type": name})
    return branches[0] if len(branches) == 1 else {"anyOf": branches}


def schema_under_rule(rule: RuleSettings, answers: list[Json], labels: list[str]) -> Schema:
    """A schema that allows whatever the rule could accept, for replies to a prompt that never named our types."""
    traits = RULES[rule.rule]
    if traits.reads_numerals:
        return {"type": ["number", "string", "null"] if None in answers else ["number", "string"]}
    if traits.counts_members:
        members = [item for answer in answers if isinstance(answer, list) for item in answer]
        return {"type": ["array", "null"], "items": schema_of_values(members)}
    if traits.key_shows_answer:
        return schema_of_values(answers, labels)
    return {}


def closed_object(properties: Schema, required: list[str]) -> Schema:
    return {"type": "object", "additionalProperties": False, "required": required, "properties": properties}


def is_strict(schema: Schema) -> bool:
    """Whether every object in a schema that was made here is closed, with all its keys required."""
    if schema.get("type") == "object" and schema.get("required") != list(schema.get("properties", [None])):
        return False
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    return all(map(is_strict, [*inner, schema["items"]] if "items" in schema else inner))


def _object_schemas(objects: list[dict[str, Json]]) -> list[Schema]:
    """A schema for each set of keys, if the objects are records. The keys of a map would give answers away."""
    by_keys: dict[frozenset[str], list[dict[str, Json]]] = {}
    for found in objects:
        by_keys.setdefault(frozenset(found), []).append(found)
    uses = Counter(key for found in objects for key in found)
    are_records = len(objects) in uses.values() or all(len(alike) > 1 for alike in by_keys.values())
    if not are_records or len(by_keys) > _MOST_SHAPES:
        return [{"type": "object"}]
    return [
        closed_object({key: schema_of_values([found[key] for found in alike]) for key in alike[0]}, list(alike[0]))
        for alike in by_keys.values()
    ]
