"""Reading YAML so that values stay as they were written."""

import re
from typing import Any, TypeVar

import yaml

from generator.evidence import jsontext, limits
from generator.evidence.problems import refusal, shown
from generator.evidence.records.decoder import read_as
from generator.evidence.records.values import Json

_Record = TypeVar("_Record")


class _Loader(yaml.CSafeLoader):
    """A YAML loader that types only true, false, null and integers: `no`, `1.10`, `010` and dates stay text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping: dict[str, Json] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="a key must be text", problem_mark=key.start_mark)
            if key.value in mapping:
                raise yaml.MarkedYAMLError(problem=f"duplicate key {shown(key.value)}", problem_mark=key.start_mark)
            mapping[key.value] = self.construct_object(value, deep=True)
        return mapping


_Loader.yaml_implicit_resolvers = {}
for _type, _pattern, _first in (
    ("bool", "true|True|TRUE|false|False|FALSE", list("tTfF")),
    ("int", "0|-?[1-9][0-9]{0,17}", list("-0123456789")),
    ("null", "~|null|Null|NULL|", ["~", "n", "N", ""]),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_type}", re.compile(f"(?:{_pattern})$"), _first)


class _DecimalLoader(_Loader):
    """A loader that also reads `0.7` as a number."""


_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,17})?\.[0-9]+$")
_DecimalLoader.add_implicit_resolver("tag:yaml.org,2002:float", _DECIMAL, list("-.0123456789"))


def read_yaml(kind: type[_Record], data: bytes, file: str) -> _Record:
    """Read a YAML file as a record of this kind."""
    return read_as(kind, parse_yaml(decode_prose(data, file), file), file)


def parse_yaml(text: str, file: str, *, decimals: bool = False) -> Json:
    try:
        _check_plain(text)
        return yaml.load(text, _DecimalLoader if decimals else _Loader)
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        remedy = "Mend the YAML there. Indent with spaces, and quote text that holds a colon or starts with a symbol."
        problem = jsontext.TOO_DEEP if "nesting" in str(error.problem) else error.problem  # libyaml has a limit too
        raise refusal(file, place, f"not valid YAML: {problem}{_suspect(text, error)}", remedy, "syntax") from None
    except yaml.YAMLError:
        raise refusal(file, "", "the text holds a control character", "Remove it.", "syntax") from None


def _suspect(text: str, error: yaml.MarkedYAMLError) -> str:
    """Name any tab, no-break space or code fence on the line of a YAML error, or on the line before it."""
    line = error.problem_mark.line if error.problem_mark else 0
    near = "\n".join(text.split("\n")[max(line - 1, 0) : line + 1])
    suspects = {"\t": "a tab", "\u00a0": "a no-break space", "```": "a Markdown code fence"}
    return next((f"; there is {name} here" for mark, name in suspects.items() if mark in near), "")


def _check_plain(text: str) -> None:
    """Reject YAML that nests too deeply or has aliases or tags, before loading it can exhaust the stack or memory."""
    depth = 0
    event: Any
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.NESTING:
            raise yaml.MarkedYAMLError(problem=jsontext.TOO_DEEP, problem_mark=event.start_mark)
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            problem = "aliases (*name) and tags (!name) are not supported; write the value out"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def decode_prose(data: bytes, file: str) -> str:
    """Decode a text file, with LF line ends."""
    return jsontext.decode(data, file).replace("\r\n", "\n").replace("\r", "\n")
