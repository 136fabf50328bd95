"""The files in a project's schemas/, with which an editor checks and completes what an author types."""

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
    """The comment that points an editor to a schema. `file` is the YAML file's path from the project's root."""
    return f"# yaml-language-server: $schema={'../' * file.count('/')}{_path(name)}\n"


def _path(name: str) -> str:
    return f"schemas/{name}.schema.json"
