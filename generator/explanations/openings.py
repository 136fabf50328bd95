"""The places where a kit's schema lets through extra keys or list items, which no rule looks at."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Literal, NamedTuple

from generator.evidence.kits.kit import Kit
from generator.evidence.kits.schema import OutputSchema, containers
from generator.evidence.pointers import INDEX, Steps
from generator.evidence.records.values import Json

_Test = Callable[[dict[str, Json]], bool]  # of one subschema


class Opening(NamedTuple):
    """An object that may have more keys, or a list that may have more items, than the rules look at."""

    kind: Literal["keys", "items"]
    path: Steps  # empty for the whole output


def openings_of(kit: Kit) -> list[Opening]:
    if kit.settings.output == "text" or kit.is_all_graded:
        return []
    schema, found = kit.schema, []
    for at, by_step in containers(kit.fields, ()):
        if at and not schema.properties_at(at) and all(map(INDEX.fullmatch, by_step)):
            ruled = next(index for index in count() if str(index) not in by_step)
            if not _always(schema, at, partial(_has_at_most, ruled)):
                found.append(Opening("items", at))
        elif kit.settings.output == "tool_calls" and len(at) <= 2:
            continue  # the parser writes the keys around a call's arguments, so a model cannot add any
        elif not _always(schema, at, _has_no_other_keys):
            found.append(Opening("keys", at))
    return found


def _always(schema: OutputSchema, at: Steps, test: _Test) -> bool:
    """Whether every subschema for the value at a path imposes the restriction that `test` looks for."""
    nodes = schema.subschemas(at)
    return bool(nodes) and all(_demands(schema, test, {}, node) for node in nodes)


def _demands(schema: OutputSchema, test: _Test, known: dict[int, bool], node: Json) -> bool:
    if not isinstance(node, dict):
        return node is False
    if id(node) not in known:
        known[id(node)] = False  # for a reference that leads back here
        demands = partial(_demands, schema, test, known)
        every = [*node.get("allOf", []), schema.referenced(node)]
        choices = [node[key] for key in ("anyOf", "oneOf") if key in node]
        known[id(node)] = test(node) or any(map(demands, every)) or any(all(map(demands, choice)) for choice in choices)
    return known[id(node)]


def _has_no_other_keys(node: dict[str, Json]) -> bool:
    is_closed = node.get("additionalProperties") is False or node.get("unevaluatedProperties") is False
    return (is_closed and "patternProperties" not in node) or _excludes(node, "object")


def _has_at_most(items: int, node: dict[str, Json]) -> bool:
    is_closed = node.get("items") is False and len(node.get("prefixItems", [])) <= items
    return is_closed or node.get("maxItems", items + 1) <= items or _excludes(node, "array")


def _excludes(node: dict[str, Json], type_name: str) -> bool:
    types = node.get("type", type_name)
    return type_name not in (types if isinstance(types, list) else [types])
