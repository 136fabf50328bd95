"""Holding a document to its format, and saying in plain words where it departs."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import jsonschema_rs

from generator.evidence import jsontext
from generator.evidence.formats import Schema
from generator.evidence.problems import Problem, Refused, listed, shown, suggestion

if TYPE_CHECKING:
    from jsonschema import ValidationError

_SURROGATE = re.compile("[\ud800-\udfff]")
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
_validators: dict[int, jsonschema_rs.Validator] = {}


def fits(value: Any, schema: Schema) -> bool:
    """`schema` is one of the constants in `formats`."""
    validator = _validators.get(id(schema))
    if validator is None:
        validator = _validators[id(schema)] = jsonschema_rs.validator_for(schema, offline=True)
    try:
        return validator.is_valid(value)
    except UnicodeEncodeError:  # the validator cannot look at a lone surrogate, which is text to us
        text = _SURROGATE.sub("\ufffd", jsontext.dumps(value))
        return fits(jsontext.parse_document(text.encode(), ""), schema)


def require(value: Any, schema: Schema, file: str, place: str = "") -> None:
    if fits(value, schema):
        return
    from jsonschema import Draft202012Validator  # slow to import and to run, so it only explains

    errors = islice(Draft202012Validator(schema).iter_errors(value), 20)
    problems = [
        Problem(file, ", ".join(filter(None, [place, key_path(error.absolute_path)])), cause, remedy)
        for error in errors
        for cause, remedy in _explain(error)
    ]
    # The two libraries differ on a pattern's `$` before a final line break.
    raise Refused(problems or [Problem(file, place, "a value has stray white space", "Remove it.")])


def key_path(parts: Iterable[str | int]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts).removeprefix(".")


def _explain(error: "ValidationError") -> Iterator[tuple[str, str]]:
    keyword = str(error.validator)
    found: Any = error.instance
    wanted: Any = error.validator_value
    schema: Any = error.schema
    if keyword == "required":
        for key in wanted:
            if key not in found:
                yield f"the key {shown(key)} is missing", "Add it."
    elif keyword == "additionalProperties":
        for key in found:
            if key not in schema["properties"]:
                yield f"unknown key {shown(key)}", suggestion(key, schema["properties"])
    elif keyword == "enum":
        words = [option for option in wanted if option is not None]
        yield f"expected one of {listed(wanted, 12)}, found {shown(found)}", suggestion(str(found), words)
    elif keyword == "type":
        types = [wanted] if isinstance(wanted, str) else wanted
        remedy = "Fill it in." if found is None else "Correct the value."
        if "string" in types and isinstance(found, int | float):
            remedy = "Put the value in quotes."
        elif types == ["string"] and isinstance(found, dict | list):
            remedy = "Write it as one string. An output is the raw text, not the JSON that was parsed from it."
        elif isinstance(found, str) and re.fullmatch(r"[0-9.]+|true|false", found):
            remedy = "Remove the quotes."
        elif types == ["object"] and isinstance(found, list):
            remedy = "Remove the list around it. In a JSONL file, write one row on each line."
        yield f"expected {' or '.join(_TYPE_NAMES[name] for name in types)}, found {shown(found)}", remedy
    else:
        expected = _BOUNDS[keyword].format(wanted) if keyword in _BOUNDS else schema.get("description", shown(wanted))
        yield f"expected {expected}, found {shown(found)}", "Correct the value."


def known_part(value: Any, schema: Schema, dropped: set[str] | None = None) -> Any:
    """A copy without the keys that the format does not know, or leaves optional and the writer set to null."""
    if isinstance(value, list) and "items" in schema:
        return [known_part(item, schema["items"], dropped) for item in value]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    properties = schema["properties"]
    if dropped is not None:
        dropped.update(value.keys() - properties.keys())
    return {
        key: known_part(item, properties[key], dropped)
        for key, item in value.items()
        if key in properties and (item is not None or key in schema["required"])
    }
