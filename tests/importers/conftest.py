import pytest

from tests.importers.files import Desk


@pytest.fixture
def desk(project):
    return Desk(project)
