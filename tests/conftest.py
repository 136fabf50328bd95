import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from tests.support.projects import make_project  # noqa: E402

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_gateway(monkeypatch):
    """`run` defaults to a real gateway. A test that names none of its own gets a closed port on loopback."""
    monkeypatch.setenv("OPENROUTER_BASE_URL", "http://127.0.0.1:1/v1")
    monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)


@pytest.fixture
def project(tmp_path):
    """A valid project with one kit, pets/v1, and nothing released."""
    return make_project(tmp_path / "project").add_kit()
