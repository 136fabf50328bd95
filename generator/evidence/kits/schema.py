"""A kit's schema.json: compiling it safely, and seeing that the rules cover it."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import jsonschema_rs

from generator.evidence.formats import Conventions
from generator.evidence.pointers import ABSENT, INDEX, Steps, field_key, follow, pointer_steps
from generator.evidence.problems import Problem, key_path, refusal, shown, suggestion
from generator.evidence.records.values import Json
from generator.evidence.scoring import patterns
from generator.evidence.scoring.equality import in_nfc
from generator.evidence.scoring.rules import Field
from generator.evidence.scoring.schema_faults import OPTIONS, FaultFinder

_NAMED_SUBSCHEMAS = ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")


class OutputSchema:
    """The compiled JSON Schema that a kit's answers must satisfy."""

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
            self._root = _with_usable_patterns(in_nfc(document) if conventions.normalises else document)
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
        return bool(self.subschemas(path))

    def labels(self, path: Steps) -> list[Json]:
        """The values that the schema lists for a field, if it does."""
        labels: list[Json] = []
        for node in self._branches(self.subschemas(path)):
            labels += node.get("enum", [True, False] if node.get("type") == "boolean" else [])
        return labels

    def uncovered(self, fields: Sequence[Field], file: str) -> Iterator[Problem]:
        """Properties that no rule mentions, and rules for properties that do not exist."""
        for at, by_step in containers(fields, ()):
            for node in self._branches(self.subschemas(at)):
                if not node.get("$ref", "#/").startswith("#/") and node["$ref"] != "#":
                    cause = f"the properties behind the reference {shown(node['$ref'])} cannot be matched to rules"
                    yield Problem(self._file, "$ref", cause, "Write it as a pointer, like #/$defs/name.")
            properties = self.properties_at(at)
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

    def subschemas(self, path: Steps) -> list[Json]:
        """The subschemas that describe the value at a path. None stands for a key that is only `required`."""
        if not path:
            return [self._root]
        parent, step = path[:-1], path[-1]
        found = list(self.properties_at(parent).get(step, []))
        for node in self._branches(self.subschemas(parent)) if INDEX.fullmatch(step) else ():
            item = follow(node.get("prefixItems", node.get("items")), (step,))
            if item is not ABSENT or "items" in node:
                found.append(node["items"] if item is ABSENT else item)
        return found

    def properties_at(self, path: Steps) -> dict[str, list[Json]]:
        """The subschemas of each property of the object at a path."""
        if path not in self._properties:
            properties: dict[str, list[Json]] = {}
            for node in self._branches(self.subschemas(path)):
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
            waiting += [node.get("then"), node.get("else"), self.referenced(node)]

    def referenced(self, node: dict[str, Json]) -> Json:
        reference = node.get("$ref", "")
        if reference != "#" and not reference.startswith("#/"):
            return ABSENT
        return follow(self._root, pointer_steps(unquote(reference[1:])))


def _with_usable_patterns(node: Json) -> Json:
    """A copy of a schema in which the patterns that only JavaScript accepts are spelled as the library needs."""
    if isinstance(node, list):
        return [_with_usable_patterns(item) for item in node]
    if not isinstance(node, dict):
        return node
    copy: dict[str, Json] = {}
    for keyword, value in node.items():
        if keyword == "pattern" and isinstance(value, str):
            copy[keyword] = _usable(value)
        elif keyword in _NAMED_SUBSCHEMAS and isinstance(value, dict):
            spelled = _usable if keyword == "patternProperties" else str
            copy[keyword] = {spelled(name): _with_usable_patterns(child) for name, child in value.items()}
        else:
            copy[keyword] = value if keyword in ("const", "enum") else _with_usable_patterns(value)
    return copy


def _usable(pattern: str) -> str:
    escaped = patterns.with_literals_escaped(pattern)
    return pattern if escaped == pattern or patterns.is_linear(pattern) else escaped


def containers(fields: Sequence[Field], at: Steps) -> Iterator[tuple[Steps, dict[str, list[Field]]]]:
    """Each object or list that is judged member by member, with the fields in and beneath each member."""
    by_step: dict[str, list[Field]] = {}
    for field in fields:
        by_step.setdefault(field.path[len(at)], []).append(field)
    yield at, by_step
    for step, beneath in by_step.items():
        if all(len(field.path) > len(at) + 1 for field in beneath):
            yield from containers(beneath, (*at, step))
