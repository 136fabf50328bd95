import gc
import os
import shutil
import tempfile
from functools import cache

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from generator.project.bundles import wheel  # noqa: E402
from tests.support.projects import make_project  # noqa: E402

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

_MEMORY = "/dev/shm"
# The folders with long test files go first, so that the workers finish together. The tests of trust lead because they
# fork hundreds of times, which is cheapest while the process is small.
_FIRST = ["trust", "pages", "authoring"]
_shared_wheel_files = cache(wheel._files)


def pytest_configure():
    """Keep temporary files in memory where there is room, because commands wait for a disk to flush each file."""
    is_roomy = os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > 2 * 2**30
    if "TMPDIR" not in os.environ and is_roomy and not os.statvfs(_MEMORY).f_flag & os.ST_NOEXEC:
        os.environ["TMPDIR"] = tempfile.tempdir = _MEMORY


def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(_FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(_FIRST)))


def pytest_collection_finish():
    """Collect garbage seldom, as the command line does in its own process, and never among the imported libraries."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)


@pytest.fixture(autouse=True)
def no_real_gateway(monkeypatch):
    """`run` defaults to a real gateway. A test that names none of its own gets a closed port on loopback."""
    monkeypatch.setenv("OPENROUTER_BASE_URL", "http://127.0.0.1:1/v1")
    monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)


@pytest.fixture(autouse=True)
def source_read_once(monkeypatch):
    """Each build and release would read and hash the generator's whole source again, for the wheel that it offers."""
    monkeypatch.setattr(wheel, "_files", _shared_wheel_files)


@pytest.fixture
def project(tmp_path):
    """A valid project with one kit, pets/v1, and nothing released."""
    return make_project(tmp_path / "project").add_kit()
