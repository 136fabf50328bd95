"""Loading a kit version from a project."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit, make_kit
from generator.evidence.kits.selftest import self_test
from generator.evidence.problems import Problems, Refused
from generator.evidence.records.decoder import read_as
from generator.evidence.records.kits import Control, Controls
from generator.evidence.yamltext import read_yaml
from generator.figures.table import headline_of
from generator.project.layout import KIT_ROLES, Project, file_info
from generator.project.prompts import PromptSettings, profiles_of
from generator.providers.output_files import read_output_file

_BELOW_A_KIT = re.compile(r"kits/[^/]+/[^/]+/(?:examples|prompts)/.+")
_PROFILE = re.compile(r"kits/[^/]+/[^/]+/prompts/[^/]+\.yaml")


def load_kit(project: Project, ref: str, read: Callable[[str], bytes] | None = None) -> Kit:
    """Load a kit version from the project, and run its self-test."""
    return tested_kit(ref, kit_files(project, ref, read))


def kit_files(project: Project, ref: str, read: Callable[[str], bytes] | None = None) -> dict[str, bytes]:
    """Read a kit version's definition and prompt files, as a dict from path within the kit's folder to bytes.

    Example outputs and prompt fragments that nothing refers to are left out.
    """
    paths = project.kits[ref]
    named = named_files(project, ref) if any(map(is_named_by_others, paths)) else set()
    return read_kit_files(
        [path for path in paths if path in named or not is_named_by_others(path)], read or project.read
    )


def read_kit_files(paths: Iterable[str], read: Callable[[str], bytes]) -> dict[str, bytes]:
    """Read the kit definition and prompt files among `paths`, as a dict from path within the kit's folder to bytes."""
    problems = Problems()
    files = {}
    for path in paths:
        if (info := file_info(path)).role in KIT_ROLES:
            with problems.gathering():
                files[path.removeprefix(f"kits/{info.kit}/")] = read(path)
    problems.raise_any()
    return files


def is_named_by_others(path: str) -> bool:
    """Whether a file belongs to its kit only if another file refers to it.

    Those are the example outputs that controls.json names, and the text files that a prompt profile includes.
    """
    return bool(_BELOW_A_KIT.fullmatch(path)) and not _PROFILE.fullmatch(path)


def named_files(project: Project, ref: str) -> set[str]:
    """Return the paths of the files that a kit version's controls.json and prompt profiles refer to.

    If one of those cannot be read, it is skipped here, and reported when the kit loads.
    """
    named = set()
    for path in project.kits[ref]:
        with suppress(Refused):
            if path == f"kits/{ref}/controls.json":
                controls: list[Control] = read_as(Controls, jsontext.parse_document(project.read(path), path), path)
                examples = [control.file for control in controls if control.file]
                named |= {f"kits/{ref}/examples/{name.removeprefix('examples/')}" for name in examples}
            elif _PROFILE.fullmatch(path):
                profile = read_yaml(PromptSettings, project.read(path), path)
                parts = profile.system if isinstance(profile.system, list) else []
                named |= {f"kits/{ref}/prompts/{part.include}" for part in parts if part.include}
    return named


def tested_kit(ref: str, files: Mapping[str, bytes]) -> Kit:
    kit = untested_kit(ref, files)
    self_test(kit, read_output_file)
    return kit


def untested_kit(ref: str, files: Mapping[str, bytes]) -> Kit:
    """Make a kit from its files, and check its `headline` setting and its prompts, but do not run its self-test."""
    kit = make_kit(ref, files)
    headline_of(kit)  # which refuses a `headline` that is no figure of this kit
    profiles_of(kit, checked_against=kit.ordered_cases)
    return kit
