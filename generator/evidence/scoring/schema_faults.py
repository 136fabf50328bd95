"""Where a value breaks a schema. The work is bounded, whatever the value, and never decides a verdict."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import jsonschema_rs

from generator.evidence import limits
from generator.evidence.pointers import follow, pointer_steps, pointer_to
from generator.evidence.problems import key_path
from generator.evidence.records.values import Json

# The linear engine has no backtracking limit, whose failure would count against a model.
OPTIONS: dict[str, Json] = {"offline": True, "validate_formats": False, "pattern_options": jsonschema_rs.RegexOptions()}


class SchemaFault(NamedTuple):
    keyword: str
    path: tuple[str | int, ...]  # of the value at fault, or of the key that is missing or extra


class FaultFinder:
    """Finds where values break one schema."""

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
        """A validator that does not explain each branch of a choice, which can take exponential time."""
        find_branch = self._branch

        class Choice:
            """`anyOf` or `oneOf`, which asks of each branch only whether it holds."""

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
        """The test for one branch of a choice. `path` starts at the nearest `$id`, so it may be a pointer's end."""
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
