import shutil
from functools import cache

import pytest

from tests.frozen.recorded import HERE
from tests.support.projects import Project


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A function that gives a built copy of the frozen project of that name. Each is built once."""

    @cache
    def build(name):
        project = Project(shutil.copytree(HERE / name, tmp_path_factory.mktemp(name) / "project"))
        project.run("build").ok()
        return project

    return build
