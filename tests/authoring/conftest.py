import pytest

from tests.support.projects import Project, cli


@pytest.fixture
def started(tmp_path):
    """A project as `init` leaves it."""
    cli("init", tmp_path / "started").ok()
    return Project(tmp_path / "started")
