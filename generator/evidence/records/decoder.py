"""Turning parsed JSON or YAML into typed records."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

import msgspec

from generator.evidence.problems import Refused
from generator.evidence.records.values import Json

_Record = TypeVar("_Record")
Schema = dict[str, Any]  # a JSON Schema
_MISFIT = (msgspec.ValidationError, UnicodeEncodeError)  # the second is half a surrogate pair in a key
_BATCH = 500


def read_as(kind: type[_Record], value: Json, file: str, place: str = "") -> _Record:
    """Convert a parsed value to a record. Raises Refused, with each way in which it departs from the format."""
    try:
        return msgspec.convert(value, kind)
    except _MISFIT:
        record_type: Any = kind
        schema = schema_of(record_type)
    value = _with_whole_numbers(value, schema)
    try:
        return msgspec.convert(value, kind)
    except _MISFIT as error:
        from generator.evidence.records.format_errors import departures

        raise Refused(departures(value, schema, file, place, str(error))) from None


def read_each(kind: type[_Record], values: list[Json], file: str, place_of: Callable[[int], str]) -> list[_Record]:
    """Like `read_as` on each value, but quicker. The list is changed in place, so each mapping is freed early."""
    record_type: Any = kind
    for start in range(0, len(values), _BATCH):
        batch = values[start : start + _BATCH]
        try:
            records = msgspec.convert(batch, list[record_type])
        except _MISFIT:
            records = [read_as(kind, value, file, place_of(index)) for index, value in enumerate(batch, start)]
        values[start : start + _BATCH] = records
    return values


@cache
def schema_of(kind: Any) -> Schema:
    """A record's JSON Schema, with no reference in it."""
    schema = msgspec.json.schema(kind)
    definitions = schema.pop("$defs", {})

    def inlined(node: Json) -> Json:
        if isinstance(node, list):
            return [inlined(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            rest = {key: item for key, item in node.items() if key != "$ref"}
            return inlined(definitions[node["$ref"].rpartition("/")[2]] | rest)
        return {key: inlined(item) for key, item in node.items()}

    result: Schema = inlined(schema)
    return result


def _branches(schema: Schema) -> Iterator[Schema]:
    yield schema
    for branch in schema.get("anyOf", ()):
        yield from _branches(branch)


def branch_of_type(schema: Schema, name: str) -> Schema | None:
    return next((branch for branch in _branches(schema) if branch.get("type") == name), None)


def _with_whole_numbers(value: Json, schema: Schema) -> Json:
    """Turn 12.0 into 12 where a whole number is needed, because data frames write integers that way."""
    if type(value) is float and value.is_integer():
        is_whole = branch_of_type(schema, "integer") and not branch_of_type(schema, "number")
        return int(value) if is_whole else value
    if isinstance(value, list) and (array := branch_of_type(schema, "array")):
        return [_with_whole_numbers(item, array.get("items", {})) for item in value]
    if isinstance(value, dict) and (mapping := branch_of_type(schema, "object")):
        properties, others = mapping.get("properties", {}), mapping.get("additionalProperties") or {}
        return {key: _with_whole_numbers(item, properties.get(key, others)) for key, item in value.items()}
    return value
