from functools import cache

import httpcore2
import pytest

from generator.runner import sender
from tests.runner.runs import PROFILE, right_answer
from tests.support.gateway import Gateway
from tests.support.projects import KIT

_shared_ssl_context = cache(httpcore2.default_ssl_context)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(sender, "FIRST_WAIT_S", 0.005)
    monkeypatch.setattr(sender, "LONGEST_WAIT_S", 0.05)


@pytest.fixture(autouse=True)
def certificates_loaded_once(monkeypatch):
    """Each client would read the system's certificates again, which takes longer than a small run."""
    monkeypatch.setattr(httpcore2, "default_ssl_context", _shared_ssl_context)


@pytest.fixture
def gateway(monkeypatch, no_real_gateway):
    with Gateway(right_answer) as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        yield server


@pytest.fixture
def project(project):
    project.write(f"{KIT}/prompts/plain.yaml", PROFILE)
    return project
