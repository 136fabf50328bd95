"""The feed, the sitemap and the cache of templates."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from tests.support.projects import KIT, REPOSITORY, configuration, manifest, process, row, snapshot

BASE = "https://evidence.example/team/"


def locations(project, url):
    return [found.text for found in ElementTree.fromstring(project.page(url)).iterfind(".//{*}loc")]


def test_a_feed_entry_says_what_was_released_and_quotes_no_figure(many):
    entries = ElementTree.fromstring(many.page("feed.xml")).findall("{*}entry")
    third, second, _ = ({link.text: link.get("href") for link in entry.iterfind(".//{*}a")} for entry in entries)
    assert third["Withdrawal: addresses/v1/month-3"] == f"{BASE}kits/addresses/v1/receipts/month-3/index.html"
    assert "Kit: Reading invoices v2 (invoices/v2)" in second
    assert "Guide: Reading these results (cited results: tested again since) (guides/reading)" in second
    assert sum(text.startswith("Run: ") and "(" in text for text in second) == 10
    assert " of 16" not in many.page("feed.xml")


@pytest.mark.parametrize("is_released", [True, False])
def test_with_no_base_url_neither_has_a_relative_address(project, is_released):
    project.write("site/site.yaml", "title: T\n")
    if is_released:
        project.release().ok()
    project.run("build").ok()
    feed = ElementTree.fromstring(project.page("feed.xml"))
    ids = [found.text for found in feed.iterfind(".//{*}id")]
    assert len(set(ids)) == 1 + is_released and all(found.startswith("urn:") for found in ids)
    assert "href" not in project.page("feed.xml") and not (project.site / "sitemap.xml").exists()
    assert [found.text for found in feed.iterfind(".//{*}li")] == ["Kit: Pets v1 (pets/v1)"] * is_released


def test_the_feed_keeps_its_id_wherever_the_site_is_served(project):
    project.release().ok()
    ids = set()
    for address in ("", f"base_url: {BASE}\n", "base_url: https://elsewhere.example/\n"):
        project.write("site/site.yaml", f"title: T\n{address}")
        project.run("build").ok()
        ids.add(ElementTree.fromstring(project.page("feed.xml")).findtext("{*}id"))
    assert len(ids) == 1


def test_a_base_url_may_be_the_address_of_the_home_page(project):
    project.publish()
    expected = snapshot(project.site)
    project.edit("site/site.yaml", BASE, f"{BASE}index.html")
    project.run("build").ok()
    assert snapshot(project.site) == expected


def test_the_width_of_a_badge_does_not_depend_on_the_order_of_a_sum(project):
    """Python 3.12 changed how `sum` rounds, so a width that depends on the order also differs between versions."""
    names = ["erooaittooaeoeamal", "aaaaeeeilmooooortt"]
    models = [configuration(name, model_id=name) for name in names]
    project.score([row(1, name) for name in names], manifest(configurations=models)).ok()
    project.publish()
    badges = [ElementTree.fromstring(project.page(f"{KIT}/receipts/run-1/badges/{name}.svg")) for name in names]
    assert badges[0].get("width") == badges[1].get("width")


def test_a_sitemap_past_its_limit_is_split_under_an_index(project, monkeypatch):
    project.score().ok()
    project.publish()
    whole = locations(project, "sitemap.xml")
    monkeypatch.setattr("generator.pages.views.overview.site_files.MOST_IN_A_SITEMAP", 5)
    project.run("build").ok()
    assert ElementTree.fromstring(project.page("sitemap.xml")).tag.endswith("}sitemapindex")
    parts = [locations(project, url.removeprefix(BASE)) for url in locations(project, "sitemap.xml")]
    assert [url for part in parts for url in part] == whole
    assert len(parts) > 1 and max(map(len, parts)) == 5


def test_a_damaged_or_unusable_cache_of_templates_changes_nothing(project, tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()

    def built():
        process("build", "--root", project.root, env={"TMPDIR": str(temporary)}).ok()
        return snapshot(project.site)

    project.release().ok()
    expected = built()
    (folder,) = temporary.iterdir()
    entries = sorted(folder.iterdir())
    damages = [lambda data: b"", lambda data: data[:40], lambda data: re.sub(rb"class", b"clasS", data), bytes.upper]
    assert len(entries) > 2 * len(damages)
    for place, entry in enumerate(entries):
        entry.write_bytes(damages[place % len(damages)](entry.read_bytes()))
    entries[0].unlink()
    entries[0].mkdir()
    assert built() == expected
    folder.rename(temporary / "moved")
    folder.write_text("A file where the folder should be.")
    assert built() == expected


def test_templates_that_another_checkout_compiled_are_not_used(project, tmp_path):
    other = tmp_path / "other"
    for folder in ("generator", "templates"):
        shutil.copytree(REPOSITORY / folder, other / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (source,) = [file for file in other.glob("generator/**/*.py") if b"trim_blocks=True" in file.read_bytes()]
    source.write_bytes(source.read_bytes().replace(b"trim_blocks=True", b"trim_blocks=False"))

    def built_by(checkout):
        env = {"TMPDIR": str(tmp_path), "PYTHONPATH": str(checkout)}
        process("build", "--root", project.root, env=env, cwd=checkout).ok()
        return project.page("index.html")

    project.release().ok()
    assert built_by(other).count("\n") > built_by(REPOSITORY).count("\n")
