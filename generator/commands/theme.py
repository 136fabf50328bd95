"""`theme`: a copy of a built-in template, asset or catalogue, for a project to change."""

import re

from generator.evidence.problems import refusal, shown, suggestion
from generator.pages.theme import Theme
from generator.project import disk
from generator.project.layout import Project
from generator.scaffold.writer import refuse_obstacles, write_missing

_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*")


def built_in_files() -> list[str]:
    return sorted(Theme())


def copy_built_in(project: Project, source: str, target: str) -> str:
    """`source` and `target` are names below templates/. Returns the path that was written."""
    theme, source, target = Theme(), source.removeprefix("templates/"), target.removeprefix("templates/")
    if source not in theme:
        remedy = f"{suggestion(source, sorted(theme))} `theme` alone lists them all."
        raise refusal("", "", f"the built-in theme has no {shown(source)}", remedy, "missing")
    if not _NAME.fullmatch(target):
        raise refusal(
            "", "", f"{shown(target)} is no name below templates/", "Write one like strings/de.yaml.", "shape"
        )
    path = f"templates/{target}"
    with disk.locked(project.root):
        refuse_obstacles(project.root, [path])
        if not write_missing(project.root, {path: theme.read(source)}):
            raise refusal(path, "", "this already exists", "Edit it, or move it away to get a fresh copy.", "exists")
    return path
