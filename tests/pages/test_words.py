"""Pages use a colleague's words, explain their own terms, and leave out caveats that count nothing."""

import json
import re

import pytest
import yaml

from tests.support.html import Html, read_page
from tests.support.projects import REPOSITORY, cli, manifest, row
from tests.support.words import jargon_in

SPOKEN_ATTRIBUTES = ("title", "alt", "aria-label", "placeholder", "content")


def what_a_reader_gets(file):
    page = Html(file.read_text())
    shown = page.texts("html" if file.suffix == ".html" else "svg")
    text = "\n".join([*shown, *(value for name in SPOKEN_ATTRIBUTES for value in page.values(name))])
    for other in filter(jargon_in, page.texts("style") + page.texts("samp")):  # a `samp` holds a model's output
        text = text.replace(other, "")
    return text


def words_of_manifests(root):
    """A released manifest is its publisher's text, which pages quote as it is."""
    manifests = [json.loads(file.read_text()).get("manifest") or {} for file in root.glob("kits/*/*/receipts/*.json")]
    return {
        found[key] for found in manifests for key in ("ordering", "retry_policy") if jargon_in(found.get(key) or "")
    }


def jargon_on_pages(root, site):
    files = [file for pattern in ("*.html", "*.svg") for file in site.rglob(pattern) if "guides" not in file.parts]
    assert {"models", "kits", "receipts", "cases"} <= {part for file in files for part in file.parts}
    quoted, found = words_of_manifests(root), {}
    for file in files:
        text = what_a_reader_gets(file)
        for words in quoted:
            text = text.replace(words, "")
        found |= dict.fromkeys(jargon_in(text), file.relative_to(site).as_posix())
    return found


@pytest.mark.parametrize("name", ["showcase", "format_2"])
def test_no_page_has_jargon(request, name):
    project = request.getfixturevalue(name)
    assert jargon_on_pages(project.root, project.site) == {}


def test_our_own_site_has_no_jargon(tmp_path):
    cli("build", "--root", REPOSITORY, "--out", tmp_path / "site").ok()
    assert jargon_on_pages(REPOSITORY, tmp_path / "site") == {}


@pytest.mark.parametrize("code", ["en", "fr"])
def test_no_string_of_a_catalogue_has_jargon(code):
    tree = yaml.compose((REPOSITORY / f"templates/strings/{code}.yaml").read_text())

    def strings(node):
        return [node.value] if isinstance(node.value, str) else [text for _, one in node.value for text in strings(one)]

    assert not jargon_in("\n".join(strings(tree)))


def test_kit_receipt_and_release_are_explained(showcase):
    home, run = read_page(showcase, "index.html"), read_page(showcase, "kits/pets/v1/receipts/run-1/index.html")
    for page in (home, run):
        [footer] = page.texts("footer")
        assert re.findall(r"A (\w+) is ", footer) == ["kit", "receipt", "release"]
        assert re.findall(r"A (\w+) is ", " ".join(page.values("title", "a"))) == ["kit", "release"]
    for word, meaning in (("kit", "(the test)"), ("receipt", "(the record of this run)")):
        assert re.split(rf"(?i)\b{word}\b(?!\.\w)", run.text())[1].startswith(f" {meaning}")
    assert read_page(showcase, "kits/pets/index.html").text().startswith("Kit (a test, ")


def test_a_caveat_that_counts_nothing_is_left_out(project):
    project.score([row(number, latency_ms=300) for number in (1, 2, 3)], manifest("a", requests_resent=0)).ok()
    project.publish()
    run = read_page(project, "kits/pets/v1/receipts/run-1/index.html")
    assert "Latency covers 3 completed responses." in run.text("cost")
    assert "timed out" not in run.text("cost")
    assert "turned away" not in run.text("provenance")
    assert "unreleased" not in read_page(project, "releases/0001/index.html").text()


def test_a_models_page_names_each_run_once(project):
    for name in ("oct", "nov"):
        project.score(
            [row(number) for number in (1, 2, 3)], manifest("a", run_id=name, source="logs", started_at=None)
        ).ok()
    project.publish()
    [page] = project.site.glob("models/*/index.html")
    results = Html(page.read_text()).text("results")
    assert (len(re.findall(r"\bnov\b", results)), len(re.findall(r"\boct\b", results))) == (1, 1)
