"""The columns of the last table that was added to a kit, kept so that the next table needs no options.

The file lies beside the kit's versions and serves them all. Like any dotfile, it is never published.
"""

import yaml

from generator.evidence import jsontext
from generator.evidence.yamltext import read_yaml
from generator.ingest.columns.roles import Columns
from generator.project import disk
from generator.project.layout import Project

_HEADING = "# The columns that `add` last read for this kit. It looks for the same ones in the next table.\n"


def remembered_columns(project: Project, kit_name: str) -> Columns | None:
    path = _path(kit_name)
    if not (project.root / path).exists():
        return None
    return read_yaml(Columns, project.read(path), path)


def remember_columns(project: Project, kit_name: str, columns: Columns) -> None:
    stated = {role: value for role, value in jsontext.plain(columns).items() if value}
    text = yaml.safe_dump(stated, allow_unicode=True, sort_keys=False, default_flow_style=None)
    disk.replace(project.root / _path(kit_name), jsontext.encode(_HEADING + text))


def _path(kit_name: str) -> str:
    return f"kits/{kit_name}/.columns.yaml"
