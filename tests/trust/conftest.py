import pytest

from tests.support.projects import make_project
from tests.trust.helpers import GUIDE, add_run, copy_of, full_project
from tests.trust.parts import CASES, ROWS, make_small


@pytest.fixture(scope="session")
def full_original(tmp_path_factory):
    """For tests that only read."""
    return full_project(tmp_path_factory.mktemp("full") / "project")


@pytest.fixture
def full(full_original, tmp_path):
    """Every kind of released file, in two releases, and built."""
    return copy_of(full_original, tmp_path / "full")


@pytest.fixture(scope="session")
def small_original(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("small") / "project").add_kit()
    add_run(project, "run-1")
    project.write(GUIDE, "# Choosing\n\nA got [](evidence:pets/v1/run-1#a.task-acceptance).\n")
    project.publish()
    return project


@pytest.fixture
def small(small_original, tmp_path):
    """A kit with no code, a receipt and a guide that cites it, in one release, and built."""
    return copy_of(small_original, tmp_path / "small")


@pytest.fixture
def parted(project, monkeypatch):
    """A draft receipt in parts."""
    make_small(monkeypatch)
    project.add_kit(cases=CASES).score(ROWS).ok()
    return project


@pytest.fixture(params=["1", "3"])
def workers(request, monkeypatch):
    """One process, and then several, however little there is to do."""
    monkeypatch.setenv("EVIDENCE_WORKERS", request.param)
    monkeypatch.setattr("generator.project.workers.FEWEST_BYTES", 0)
