"""The format's schemas, as files with which an editor checks and completes what an author types."""

from generator.evidence import jsontext
from generator.evidence.records.json_schemas import published_schemas
from generator.evidence.records.values import FORMAT

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema_files() -> dict[str, bytes]:
    return {
        _path(name): jsontext.dump_document({"$schema": _DIALECT} | schema | {"title": f"{name}, format {FORMAT}"})
        for name, schema in published_schemas().items()
    }


def schema_comment(name: str, file: str) -> str:
    """The first line of a YAML file, whose path from the project's root is `file`."""
    return f"# yaml-language-server: $schema={'../' * file.count('/')}{_path(name)}\n"


def _path(name: str) -> str:
    return f"schemas/{name}.schema.json"
