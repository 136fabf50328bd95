"""A kit's schema.json: compiling it safely, seeing that the rules cover it, and finding where a value breaks it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

import jsonschema_rs

from generator.evidence import limits
from generator.evidence.formats import Conventions
from generator.evidence.pointers import ABSENT, INDEX, Steps, field_key, follow, pointer_steps, pointer_to
from generator.evidence.problems import Problem, key_path, refusal, shown, suggestion
from generator.evidence.records.values import Json
from generator.evidence.scoring import patterns
from generator.evidence.scoring.equality import in_nfc
from generator.evidence.scoring.rules import Field

_NAMED_SUBSCHEMAS = ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")
# The linear engine has no backtracking limit, whose failure would count against a model.
OPTIONS: dict[str, Json] = {"offline": True, "validate_formats": False, "pattern_options": jsonschema_rs.RegexOptions()}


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
        """Yield a problem for each schema property with no rule, and each rule for a property that the schema lacks."""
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
        """Return the subschemas for the value at a path. A property that is only named in `required` gives None."""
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
        """Yield `nodes`, and each subschema they reach by `allOf`, `anyOf`, `oneOf`, `then`, `else` or `$ref`."""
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
    """Yield each object or list in an answer whose members have their own rules, from the path `at` downwards.

    Each result is its path, and a dict from each member's name to the fields at or beneath that member.
    """
    by_step: dict[str, list[Field]] = {}
    for field in fields:
        by_step.setdefault(field.path[len(at)], []).append(field)
    yield at, by_step
    for step, beneath in by_step.items():
        if all(len(field.path) > len(at) + 1 for field in beneath):
            yield from containers(beneath, (*at, step))


class SchemaFault(NamedTuple):
    keyword: str
    path: tuple[str | int, ...]  # of the value at fault, or of the key that is missing or extra


class FaultFinder:
    """Finds where values break one schema. The work is bounded, whatever the value, and never decides a verdict."""

    def __init__(self, schema: Json) -> None:
        self._schema = schema

    def faults(self, value: Json) -> list[SchemaFault]:
        """Every breach of the schema, or only the first if the value is large or deep."""
        errors = self._validator.iter_errors(value) if _is_small(value) else self._first_error(value)
        faults = {fault for error in errors for fault in _faults_in(error)}
        return sorted(faults, key=lambda fault: (key_path(fault.path), fault.keyword))

    def _first_error(self, value: Json) -> Iterator[jsonschema_rs.ValidationError]:
        try:
            self._validator.validate(value)
        except jsonschema_rs.ValidationError as error:
            yield error

    @cached_property
    def _validator(self) -> jsonschema_rs.Validator:
        """A validator that does not say why each `anyOf` or `oneOf` branch fails, which can take exponential time."""
        find_branch = self._branch

        class Choice:
            """A replacement for `anyOf` and `oneOf` that only counts the matching branches, and collects no errors."""

            def __init__(self, parent_schema: Json, value: Json, schema_path: list[str | int]) -> None:
                self._most = 1 if schema_path[-1] == "oneOf" else len(value)
                self._branches = [find_branch([*schema_path, index], branch) for index, branch in enumerate(value)]

            def validate(self, instance: Json) -> None:
                if not 1 <= sum(holds(instance) for holds in self._branches) <= self._most:
                    raise ValueError

        return jsonschema_rs.validator_for(self._schema, keywords={"anyOf": Choice, "oneOf": Choice}, **OPTIONS)

    @cached_property
    def _subschemas(self) -> jsonschema_rs.ValidatorMap:
        return jsonschema_rs.validator_map_for(self._schema, **OPTIONS)

    def _branch(self, path: list[str | int], branch: Json) -> Callable[[Json], bool]:
        """Return a function that tests a value against one branch of an `anyOf` or `oneOf`.

        `path` starts at the nearest `$id`, so it is matched against the ends of the schema's pointers.
        """
        ending = pointer_to(tuple(map(str, path)))
        pointers = [pointer for pointer in self._subschemas.keys() if pointer.endswith(ending)]  # noqa: SIM118
        pointer = min(pointers, key=lambda found: (follow(self._schema, pointer_steps(found)) != branch, len(found)))
        return self._subschemas[pointer].is_valid


def _faults_in(error: jsonschema_rs.ValidationError) -> list[SchemaFault]:
    keyword, detail = error.kind.name, error.kind.as_dict()
    keys = [detail["property"]] if "property" in detail else []
    if keyword.endswith("Properties"):
        keys = detail.get("unexpected", [])[: limits.EXPLAINED_VALUES]
    paths = [(*error.instance_path, key) for key in keys] if keys else [tuple(error.instance_path)]
    return [SchemaFault(keyword, path) for path in paths]


def _is_small(value: Json) -> bool:
    level, count = [value], 0
    for _ in range(limits.EXPLAINED_NESTING + 1):
        containers = [found for found in level if isinstance(found, dict | list)]
        count += sum(map(len, containers))
        if count > limits.EXPLAINED_VALUES:
            return False
        level = [member for found in containers for member in (found.values() if isinstance(found, dict) else found)]
    return not level
