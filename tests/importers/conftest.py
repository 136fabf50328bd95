import pytest

from tests.authoring.conftest import empty as empty
from tests.importers.files import Desk


@pytest.fixture
def desk(project):
    return Desk(project)
