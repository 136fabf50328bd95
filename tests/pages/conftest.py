import pytest

from tests.pages.format_2 import build_format_2
from tests.pages.long_run import build_long_run
from tests.pages.many import build_many
from tests.pages.showcase import build_planted, build_showcase
from tests.support.browser import chromium
from tests.support.projects import make_project


@pytest.fixture(scope="package")
def browser():
    """It ends with this package, because while Playwright runs, no other test could start an event loop."""
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Open a URL. The test fails if any page logs an error, such as a missing asset or a breach of its policy."""
    contexts, errors = [], []

    def opened(url, width=1280, **settings):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **settings))
        page = contexts[-1].new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(url if isinstance(url, str) else url.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert [error for error in errors if "status of 404" not in str(error)] == []


@pytest.fixture(scope="session")
def showcase(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("showcase"))
    build_showcase(project)
    return project


@pytest.fixture(scope="session")
def format_2(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("format-2"))
    build_format_2(project)
    return project


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("planted"))
    build_planted(project)
    return project


@pytest.fixture(scope="session")
def long_run(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("long-run"))
    build_long_run(project)
    return project


@pytest.fixture(scope="session")
def many(tmp_path_factory):
    return build_many(make_project(tmp_path_factory.mktemp("many")))
