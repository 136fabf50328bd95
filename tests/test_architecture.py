"""Imports point down the floors of docs/architecture.md."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest

from generator.cli.usage import GROUPS, make_parser
from tests.support.projects import REPOSITORY, environment

FLOORS = {
    "evidence": 0,
    "providers": 1,
    "figures": 1,
    "explanations": 2,
    "project": 2,
    "language": 3,
    "ingest": 3,
    "library": 4,
    "runner": 4,
    "scaffold": 4,
    "preview": 4,
    "articles": 5,
    "pages": 6,
    "commands": 7,
    "cli": 8,
}
FILES_AND_CLOCKS = {"os", "pathlib", "shutil", "subprocess", "tempfile", "time", "random", "zipfile"}
NETWORK = {"httpx2": "runner", "socket": "runner", "ssl": "runner", "urllib.request": None, "http.client": None}
MODULES = sorted(path for path in (REPOSITORY / "generator").glob("*/**/*.py"))


def package_of(path):
    return path.relative_to(REPOSITORY / "generator").parts[0]


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


@cache
def imports(path):
    names = set()
    for node in nodes(path):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would escape this test"
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return names


def test_nothing_imports_the_python_interface():
    assert [path for path in MODULES if "generator.api" in imports(path)] == []


def test_every_package_has_a_floor():
    assert set(map(package_of, MODULES)) == set(FLOORS)


def test_imports_point_down():
    crossings = {
        (package_of(path), other)
        for path in MODULES
        for name in imports(path)
        if name.startswith("generator.") and (other := name.split(".")[1]) in FLOORS
    }
    assert ("cli", "pages") in crossings
    assert [(own, other) for own, other in crossings if own != other and FLOORS[other] >= FLOORS[own]] == []


def test_no_files_import_in_a_circle():
    names = {".".join(path.relative_to(REPOSITORY).with_suffix("").parts): path for path in MODULES}
    graph = {name: imports(path) & names.keys() for name, path in names.items()}
    order = list(TopologicalSorter(graph).static_order())  # raises CycleError, which names the files
    assert order.index("generator.evidence.scoring.scorer") < order.index("generator.cli.verify")


def test_evidence_and_figures_touch_no_file_and_no_clock():
    for path in (path for path in MODULES if package_of(path) in ("evidence", "figures")):
        called = {ast.unparse(node.func).rpartition(".")[2] for node in nodes(path) if isinstance(node, ast.Call)}
        allowed = {"os"} if path.name == "patterns.py" else set()  # to stop a slow pattern, in a process of its own
        assert FILES_AND_CLOCKS & imports(path) <= allowed, path
        assert not called & {"open", "print", "now", "today", "utcnow"}, path


def test_only_the_runner_connects_outward():
    users = {(name, package_of(path)) for path in MODULES for name in imports(path) if name in NETWORK}
    assert ("httpx2", "runner") in users
    assert users <= NETWORK.items()


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("generator.cli", "yaml jinja2 jiter jsonschema_rs markdown_it"),
        (
            "generator.cli.outputs",
            "jinja2 markdown_it jsonschema httpx2 genai_prices generator.project.releases.ledger",
        ),
        ("generator.cli.site", "jsonschema httpx2 genai_prices pydantic pygments generator.ingest.tables"),
    ],
)
def test_nothing_heavy_is_imported_on_the_way(module, heavy):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], env=environment(), capture_output=True, text=True, check=True)
    assert not set(loaded.stdout.split()) & set(heavy.split())


def test_each_command_is_listed_with_the_group_that_has_its_arguments():
    assert [name for names in GROUPS.values() for name in names] == list(make_parser()[1].parsers)
    for names in GROUPS.values():
        assert tuple(make_parser(names[0])[1].parsers) == names
