import http.client
import re
import signal
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.runner.runs import started
from tests.support.browser import chromium
from tests.support.projects import KIT, process, snapshot

GUIDE, PAGE = "site/guides/note.md", "/guides/note/"


class Reply(NamedTuple):
    status: int
    text: str
    headers: http.client.HTTPMessage


class Preview:
    def __init__(self, port):
        self.port = port

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", int(self.port), timeout=60)
        try:
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.read().decode(errors="replace"), reply.headers)
        finally:
            connection.close()


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def preview(project):
    project.write(GUIDE, "# Note\n\nFirst words.\n")
    with started(project, "serve", "--port", 0) as child:
        yield Preview(re.search(r"http://127\.0\.0\.1:(\d+)/", child.stdout.readline())[1])
        child.send_signal(signal.SIGINT)
        printed, _ = child.communicate(timeout=60)
    assert child.returncode == 0
    assert "Traceback" not in printed


def test_drafts_are_served_and_nothing_is_written(project, preview):
    before = snapshot(project.root)
    assert "First words." in preview.get(PAGE).text
    assert "Find the animal" in preview.get("/kits/pets/v1/index.html").text
    assert preview.get("/guides/note").headers["Location"] == PAGE
    assert preview.get("/evidence.json").headers["Content-Type"] == "application/json"
    assert snapshot(project.root) == before
    assert not (project.root / "site/preview").exists()


def test_only_the_site_is_served_and_only_under_its_own_name(preview):
    for path in ("/site/site.yaml", "/../site.yaml", "/%2e%2e/site.yaml", "/%ff%00"):
        assert preview.get(path).status == 404
    assert preview.get(PAGE, Host=f"localhost:{preview.port}").status == 200
    for host in ("elsewhere.example", f"localhost.elsewhere.example:{preview.port}", ""):
        reply = preview.get(PAGE, Host=host)
        assert (reply.status, "First words" in reply.text) == (403, False)


def test_a_save_is_noticed_with_no_request_for_a_page(project, preview):
    build = re.search(r"reload\.js\?(\w+)", preview.get(PAGE).text)[1]
    project.write(GUIDE, "# Note\n\nLater words.\n")
    assert preview.get(f"/.preview/build?{build}").text != build
    assert "Later words." in preview.get(PAGE).text
    (project.root / GUIDE).unlink()
    assert preview.get(PAGE).status == 404


def test_an_open_page_reloads_by_itself_through_an_error_and_back(project, preview, browser):
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{preview.port}{PAGE}")
    for text, shown in (("[](evidence:nothing/v1)", "cannot be built"), ("Mended.", "Mended."), ("Last.", "Last.")):
        project.write(GUIDE, f"# Note\n\n{text}\n")
        expect(page.locator("body")).to_contain_text(shown, timeout=60_000)
    page.close()


def test_a_page_comes_back_from_an_error_where_it_was_scrolled_to(project, preview, browser):
    long = "# Note\n\n" + "Some words.\n\n" * 200
    project.write(GUIDE, long)
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{preview.port}{PAGE}")
    page.evaluate("scrollTo({top: 3000, behavior: 'instant'})")
    for ending, shown in (("[](evidence:nothing/v1)", "cannot be built"), ("Mended.", "Mended.")):
        project.write(GUIDE, long + ending)
        expect(page.locator("body")).to_contain_text(shown, timeout=60_000)
    page.wait_for_function("() => scrollY === 3000", timeout=5000)
    page.close()


def test_an_error_is_shown_as_text_until_it_is_mended(project, preview):
    project.edit(f"{KIT}/kit.yaml", "name: equals", "name: <b id=x>")
    reply = preview.get(PAGE)
    assert reply.status == 500
    assert "kit.yaml" in reply.text
    assert "&lt;b id=x&gt;" in reply.text
    assert "<b id=x>" not in reply.text
    project.edit(f"{KIT}/kit.yaml", "<b id=x>", "equals")
    assert preview.get(PAGE).status == 200


def test_every_rebuild_verifies_the_receipts(project, preview):
    project.score().ok()
    assert preview.get(PAGE).status == 200
    project.edit(f"{KIT}/receipts/run-1.json", "Pet 1", "Pet 9")
    assert "differs from scoring again" in preview.get(PAGE).text


def test_a_port_in_use_is_refused(project, preview):
    process("serve", "--root", project.root, "--port", preview.port).refused(preview.port, "--port 0")
    project.run("serve", "--port", "65536").refused("0 to 65535", code=2)


def test_the_page_of_problems_has_the_sites_theme_unless_that_is_the_problem(project, preview):
    project.write("templates/assets/site.css", "body { color: teal; }")
    project.write(GUIDE, "# Note\n\n[<b>](evidence:nothing)\n")
    page = preview.get(PAGE)
    assert page.status == 500
    assert "color: teal" in page.text and "Test evidence" in page.text and "nothing is published" in page.text
    project.write("templates/404.html", "{% if %}")
    assert "nothing is published" in preview.get(PAGE).text
