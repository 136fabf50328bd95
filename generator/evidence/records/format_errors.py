"""Saying in plain words where a document departs from its format. msgspec stops at the first place; this finds all."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from jsonschema import Draft202012Validator, ValidationError

from generator.evidence.problems import Problem, key_path, listed, shown, suggestion
from generator.evidence.records.values import Json

_MOST_DEPARTURES = 20
_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "object": "a mapping of keys to values",
    "array": "a list",
    "null": "null",
}
_BOUNDS = {
    "minimum": "at least {:,}",
    "maximum": "at most {:,} (the limit)",
    "minItems": "at least {:,} entry",
    "maxItems": "at most {:,} entries (the limit)",
    "minProperties": "at least {:,} key",
    "maxProperties": "at most {:,} key",
}


def departures(value: Json, schema: Json, file: str, place: str, complaint: str) -> list[Problem]:
    """Return a problem for each place where a value breaks the schema.

    If none is found, return one problem whose cause is `complaint`, the error message from msgspec.
    """
    errors = islice(_within_unions(Draft202012Validator(schema).iter_errors(value)), _MOST_DEPARTURES)
    problems = [
        Problem(file, ", ".join(filter(None, [place, key_path(error.absolute_path)])), cause, remedy, "shape")
        for error in errors
        for cause, remedy in _explain(error)
    ]
    return problems or [Problem(file, place, complaint, "Correct the value.", "shape")]


def _within_unions(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """Where a value may have several types, keep only the errors for the type that it has."""
    for error in errors:
        if error.validator != "anyOf":
            yield error
            continue
        by_branch: dict[Json, list[ValidationError]] = {}
        for inner in error.context:
            by_branch.setdefault(inner.relative_schema_path[0], []).append(inner)
        fitting = [found for found in by_branch.values() if not any(map(_is_of_another_type, found))]
        yield from _within_unions(fitting[0]) if fitting else [error]


def _is_of_another_type(error: ValidationError) -> bool:
    if error.relative_path:
        return False
    if error.validator == "enum":
        return isinstance(error.instance, dict | list)
    return error.validator == "type"


def _explain(error: ValidationError) -> Iterator[tuple[str, str]]:
    keyword = str(error.validator)
    found: Json = error.instance
    wanted: Json = error.validator_value
    schema: Json = error.schema
    if keyword == "required":
        for key in wanted:
            if key not in found:
                yield f"the key {shown(key)} is missing", "Add it."
    elif keyword == "additionalProperties":
        for key in found:
            if key not in schema["properties"]:
                yield f"unknown key {shown(key)}", suggestion(key, schema["properties"])
    elif keyword == "enum" and "description" not in schema:
        words = [option for option in wanted if isinstance(option, str)]
        yield f"expected one of {listed(wanted, 12)}, found {shown(found)}", suggestion(str(found), words)
    elif keyword in ("type", "anyOf"):
        types = _types(schema)
        names = " or ".join(_TYPE_NAMES[name] for name in types)
        yield f"expected {names}, found {shown(found)}", _remedy_for_type(found, types)
    else:
        expected = _BOUNDS[keyword].format(wanted) if keyword in _BOUNDS else schema.get("description", shown(wanted))
        yield f"expected {expected}, found {shown(found)}", "Correct the value."


def _types(schema: Json) -> list[str]:
    """The types to name in a message. Null is left out, as it only means that the key is optional."""
    types = dict.fromkeys(branch.get("type", "string") for branch in schema.get("anyOf", [schema]))
    if "number" in types:
        types.pop("integer", None)
    return [name for name in types if name != "null"] or ["null"]


def _remedy_for_type(found: Json, types: list[str]) -> str:
    if "string" in types and isinstance(found, int | float):
        return "Put the value in quotes."
    if types == ["string"] and isinstance(found, dict | list):
        return "Write it as one string. An output is the raw text, not the JSON that was parsed from it."
    if isinstance(found, str) and re.fullmatch(r"[0-9.]+|true|false", found):
        return "Remove the quotes."
    if types == ["object"] and isinstance(found, list):
        return "Remove the list around it. In a JSONL file, write one row on each line."
    return "Fill it in." if found is None else "Correct the value."
