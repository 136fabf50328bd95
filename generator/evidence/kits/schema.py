"""A kit's schema.json: compiling it safely, and seeing that the rules cover it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Literal, NamedTuple
from urllib.parse import unquote

import jsonschema_rs

from generator.evidence.formats import Conventions
from generator.evidence.pointers import ABSENT, INDEX, Steps, field_key, follow, pointer_steps
from generator.evidence.problems import Problem, key_path, refusal, shown, suggestion
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import in_nfc
from generator.evidence.scoring.rules import Field
from generator.evidence.scoring.schema_faults import OPTIONS, FaultFinder


class Opening(NamedTuple):
    """An object that may have more keys, or a list that may have more items, than the rules look at."""

    kind: Literal["keys", "items"]
    path: Steps  # empty for the whole output


class OutputSchema:
    def __init__(self, document: Json, file: str, conventions: Conventions) -> None:
        if not isinstance(document, dict):
            raise refusal(file, "", f"expected a JSON Schema object, found {shown(document)}", "Describe the output.")
        if "properties" not in document and (wrapper := document.keys() & {"schema", "json_schema"}):
            cause = "this is a request's response format, which as a schema would accept any output"
            raise refusal(file, min(wrapper), cause, "Keep only the object under `schema`.")
        self.document = document
        self._file = file
        self._properties: dict[Steps, dict[str, list[Json]]] = {}
        try:
            self._root = in_nfc(document) if conventions.normalises else document
            self._validator = jsonschema_rs.validator_for(self._root, **OPTIONS)
        except jsonschema_rs.ValidationError as error:
            remedy = {
                "format": "Write the pattern without look-around or back-references.",
                "$ref": "A reference may only point inside this file, like #/$defs/name.",
            }.get(error.kind.name, "Correct the schema.")
            raise refusal(
                file, key_path(error.instance_path), f"not a usable schema: {error.message}", remedy
            ) from None
        except ValueError as error:
            raise refusal(file, "", f"not a usable schema: {error}", "Correct the schema.") from None
        self.accepts = self._validator.is_valid
        self.faults = FaultFinder(self._root).faults

    @property
    def takes_object_or_list(self) -> bool:
        return self.document.get("type") in (["object", "array"], ["array", "object"])

    def describes(self, path: Steps) -> bool:
        return bool(self._subschemas(path))

    def labels(self, path: Steps) -> list[Json]:
        """The values that the schema lists for a field, if it does."""
        labels: list[Json] = []
        for node in self._branches(self._subschemas(path)):
            labels += node.get("enum", [True, False] if node.get("type") == "boolean" else [])
        return labels

    def uncovered(self, fields: Sequence[Field], file: str) -> Iterator[Problem]:
        """Properties that no rule mentions, and rules for properties that do not exist."""
        for at, by_step in _containers(fields, ()):
            for node in self._branches(self._subschemas(at)):
                if not node.get("$ref", "#/").startswith("#/") and node["$ref"] != "#":
                    cause = f"the properties behind the reference {shown(node['$ref'])} cannot be matched to rules"
                    yield Problem(self._file, "$ref", cause, "Write it as a pointer, like #/$defs/name.")
            properties = self._properties_at(at)
            described = {step for step in by_step if self.describes((*at, step))}
            for step, beneath in by_step.items():
                # A grade may be about the whole reply, so its field needs no property.
                strays = [field for field in beneath if not field.is_graded]
                if strays and (properties or described) and step not in described:
                    cause = f"schema.json has no property {shown(step)}"
                    yield Problem(file, f"fields.{strays[0].name}", cause, suggestion(step, properties), "missing")
            for key in (field_key((*at, name)) for name in properties if name not in by_step):
                remedy = f"Add `{key}: equals`, or `{key}: human_review` if only a person can judge it."
                yield Problem(file, "fields", f"the schema's property {shown(key)} has no rule", remedy)

    def openings(self, fields: Sequence[Field]) -> list[Opening]:
        found = []
        for at, by_step in _containers(fields, ()):
            nodes = self._subschemas(at)
            if at and not self._properties_at(at) and all(map(INDEX.fullmatch, by_step)):
                ruled = next(index for index in count() if str(index) not in by_step)
                if not self._always(nodes, partial(_has_at_most, ruled)):
                    found.append(Opening("items", at))
            elif not self._always(nodes, _has_no_other_keys):
                found.append(Opening("keys", at))
        return found

    def _always(self, nodes: list[Json], is_so: Callable[[Json], bool]) -> bool:
        """Whether each of `nodes` demands this of every value that it lets through."""
        return bool(nodes) and all(self._demands(node, is_so, {}) for node in nodes)

    def _demands(self, node: Json, is_so: Callable[[Json], bool], known: dict[int, bool]) -> bool:
        if not isinstance(node, dict):
            return node is False
        if id(node) not in known:
            known[id(node)] = False  # for a reference that leads back here
            demands = partial(self._demands, is_so=is_so, known=known)
            every = [*node.get("allOf", []), self._referenced(node)]
            choices = [node[key] for key in ("anyOf", "oneOf") if key in node]
            known[id(node)] = (
                is_so(node) or any(map(demands, every)) or any(all(map(demands, choice)) for choice in choices)
            )
        return known[id(node)]

    def _subschemas(self, path: Steps) -> list[Json]:
        """Those that describe the value at a path. One that is only `required` is None."""
        if not path:
            return [self._root]
        parent, step = path[:-1], path[-1]
        found = list(self._properties_at(parent).get(step, []))
        for node in self._branches(self._subschemas(parent)) if INDEX.fullmatch(step) else ():
            item = follow(node.get("prefixItems", node.get("items")), (step,))
            if item is not ABSENT or "items" in node:
                found.append(node["items"] if item is ABSENT else item)
        return found

    def _properties_at(self, path: Steps) -> dict[str, list[Json]]:
        """The subschemas of each property of the object at a path."""
        if path not in self._properties:
            properties: dict[str, list[Json]] = {}
            for node in self._branches(self._subschemas(path)):
                for name, child in (dict.fromkeys(node.get("required", [])) | node.get("properties", {})).items():
                    properties.setdefault(name, []).append(child)
            self._properties[path] = properties
        return self._properties[path]

    def _branches(self, nodes: list[Json]) -> Iterator[dict[str, Json]]:
        """Every subschema that describes the same value as one of `nodes`."""
        waiting, seen = list(nodes), set()
        for node in waiting:
            if not isinstance(node, dict) or id(node) in seen:
                continue
            seen.add(id(node))
            yield node
            waiting += [branch for key in ("allOf", "anyOf", "oneOf") for branch in node.get(key, [])]
            waiting += [node.get("then"), node.get("else"), self._referenced(node)]

    def _referenced(self, node: dict[str, Json]) -> Json:
        reference = node.get("$ref", "")
        if reference != "#" and not reference.startswith("#/"):
            return ABSENT
        return follow(self._root, pointer_steps(unquote(reference[1:])))


def _containers(fields: Sequence[Field], at: Steps) -> Iterator[tuple[Steps, dict[str, list[Field]]]]:
    """Each object or list that is judged member by member, with the fields in and beneath each member."""
    by_step: dict[str, list[Field]] = {}
    for field in fields:
        by_step.setdefault(field.path[len(at)], []).append(field)
    yield at, by_step
    for step, beneath in by_step.items():
        if all(len(field.path) > len(at) + 1 for field in beneath):
            yield from _containers(beneath, (*at, step))


def _has_no_other_keys(node: dict[str, Json]) -> bool:
    is_closed = node.get("additionalProperties") is False or node.get("unevaluatedProperties") is False
    return (is_closed and "patternProperties" not in node) or _excludes(node, "object")


def _has_at_most(items: int, node: dict[str, Json]) -> bool:
    is_closed = node.get("items") is False and len(node.get("prefixItems", [])) <= items
    return is_closed or node.get("maxItems", items + 1) <= items or _excludes(node, "array")


def _excludes(node: dict[str, Json], type_name: str) -> bool:
    types = node.get("type", type_name)
    return type_name not in (types if isinstance(types, list) else [types])
