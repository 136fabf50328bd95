import json
from xml.etree import ElementTree

import pytest

from generator.evidence.yamltext import parse_yaml
from generator.language.catalogues import flattened
from generator.pages.theme import Theme
from tests.pages.showcase import PLANTED
from tests.support.html import Html, broken_links, read_page
from tests.support.projects import KIT, REPOSITORY, Project, cli, manifest, row, snapshot


def test_every_link_and_anchor_resolves(showcase, planted):
    assert broken_links(showcase.site) == broken_links(planted.site) == []


def test_this_projects_own_site_builds(tmp_path):
    cli("build", "--root", REPOSITORY, "--out", tmp_path / "site/public").ok()
    site = Project(tmp_path)
    assert broken_links(site.site) == []
    index = json.loads(site.page("evidence.json"))
    real = [run for kit in index["kits"] for run in kit["receipts"] if run["mode"] == "paired_run_verified"]
    names = [f"smollm2-{name}" for name in ("short", "long-cached", "no-schema", "strict-schema")]
    assert {run["run_id"]: run["status"] for run in real} == dict.fromkeys(names, "disputed")
    assert [kit["kit"] for kit in index["kits"]] == ["feedback-evaluation", "number-questions", "support-extraction"]


def test_every_url_in_evidence_json_and_the_sitemap_exists(showcase):
    def urls(value, key=""):
        if isinstance(value, dict):
            return [url for name, item in value.items() for url in urls(item, "url" if key == "downloads" else name)]
        if isinstance(value, list):
            return [url for item in value for url in urls(item)]
        return [value] if key in ("url", "badge") else []

    listed = [entry[0].text for entry in ElementTree.fromstring(showcase.page("sitemap.xml"))]
    assert all(url.startswith("https://evidence.example/team/") for url in listed)
    found = urls(json.loads(showcase.page("evidence.json"))) + [url.partition("/team/")[2] for url in listed]
    assert len(found) > 200
    for path, _, anchor in (url.partition("#") for url in found):
        assert f'id="{anchor}"' in showcase.page(path) if anchor else (showcase.site / path).is_file()


def test_the_feed_has_each_release_newest_first(showcase):
    entries = ElementTree.fromstring(showcase.page("feed.xml")).findall("{*}entry")
    assert [entry.findtext("{*}title") for entry in entries] == ["Release 0002", "Release 0001"]


def test_planted_markup_stays_text_in_xml_and_svg(planted):
    files = [planted.site / "feed.xml", *planted.site.rglob("badges/*.svg")]
    assert len(files) == 3
    assert all(PLANTED in "".join(ElementTree.parse(file).getroot().itertext()) for file in files)
    assert planted.page(f"{KIT}/prompts/page.html.txt") == "<b id=x>"


def test_every_page_has_a_strict_policy_and_social_tags(showcase):
    for path in showcase.site.rglob("*.html"):
        page = Html(path.read_text(encoding="utf-8"))
        (policy,) = [content for content in page.values("content") if "default-src" in content]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy
        assert not page.values("style")
        assert path.name == "404.html" or {"og:title", "og:url", "og:image"} <= set(page.values("property"))


def test_a_kit_page_shows_its_contract_and_every_control(showcase):
    page = read_page(showcase, "kits/support-extraction/v1/index.html")
    controls = showcase.json("kits/support-extraction/v1/controls.json")
    assert page.texts("samp") == [control["output"] for control in controls]
    assert "Runs of white space count as one space" in page.text("rules")
    assert "routine10" in page.text("classes")
    assert showcase.json("kits/support-extraction/v1/receipts/demo.json")["hashes"]["fixture"] in page.text("files")
    assert "model-labelled" in page.text()


def test_a_revision_lists_what_changed_and_the_old_version_points_to_it(showcase):
    changes = read_page(showcase, "kits/pets/v2/index.html").text("changes")
    for words in ("Case 2 was mislabelled.", 'animal: "cat" → animal: "unknown"', "Case c4 was added."):
        assert words in changes
    assert "c1" not in changes
    for url in (f"{KIT}/index.html", f"{KIT}/receipts/run-1/index.html"):
        assert "v1 is not the newest version of this test. See v2" in read_page(showcase, url).text()


def test_the_kit_page_shows_what_moved_between_runs(project):
    project.score([row(1), row(2, output="No."), row(3)]).ok()
    later = manifest("a", run_id="again", started_at="2027-01-02T09:00:00+00:00")
    project.score([row(1, output="No."), row(2), row(3)], later).ok()
    project.publish()
    retests = read_page(project, "kits/pets/index.html").text("retests")
    for words in ("run-1 → again", "Improved 1 case c2 0/1 → 1/1", "Regressed 1 case c1 1/1 → 0/1", "Unchanged: 1"):
        assert words in retests


def test_french_pages_exist_only_where_french_prose_does(showcase):
    page = read_page(showcase, "fr/kits/feedback-evaluation/v1/receipts/demo/index.html")
    assert page.values("lang", "html") == ["fr"]
    assert page.text("demo.task-acceptance") == "6 sur 9 acceptées · 66,7\u202f% (1 réponse tronquée)"
    assert page.values("hreflang", "link") == ["en", "fr"]
    assert "English" in page.texts("a")
    assert "10\u202f800" in read_page(showcase, f"fr/{KIT}/receipts/run-1/index.html").text("a.input-tokens")
    assert not (showcase.site / "fr/kits/many").exists()


def test_the_french_catalogue_has_every_string():
    files = [REPOSITORY / f"templates/strings/{code}.yaml" for code in ("en", "fr")]
    english, french = (flattened(parse_yaml(file.read_text(encoding="utf-8"), ""), "") for file in files)
    assert english.keys() == french.keys() - {"language.percent", "language.usd", "language.first_day"}
    assert [english, french] == [Theme().language(code).own for code in ("en", "fr")], "the quick reading is the same"


def test_a_new_language_takes_only_prose_and_a_catalogue(project):
    project.write(f"{KIT}/README.no.md", "# Kjæledyr\n\nFinn dyret.\n")
    project.write("templates/strings/no.yaml", "language: {name: Norsk}\nfigure:\n  ratio: '{count} av {of}'\n")
    project.score().ok()
    project.publish()
    page = read_page(project, f"no/{KIT}/receipts/run-1/index.html")
    assert page.values("lang", "html") == ["no"]
    assert page.text("a.task-acceptance").startswith("3 av 3")
    assert "Norsk" in read_page(project, f"{KIT}/index.html").texts("a")
    assert broken_links(project.site) == []


def test_a_project_overrides_the_theme_file_by_file_with_no_release(project):
    project.publish()
    project.write("templates/releases.html", "{{ site.title }}!")
    project.run("build").ok()
    assert project.page("releases/index.html") == "Test evidence!"
    assert "Pets" in project.page("index.html")


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("templates/home.html", "\n{{ nonsense }}", ["templates/home.html, line 2", "nonsense"]),
        ("templates/home.html", "{% if %}", ["templates/home.html, line 1"]),
        ("templates/strings/en.yaml", "nav: {kit: x}", ["strings/en.yaml", 'Did you mean "nav.kits"']),
        ("templates/strings/en.yaml", "more: '{m}'", ["more", "unknown placeholder"]),
        ("site/site.yaml", "title: T\nbase_url: example.org", ["site/site.yaml", "base_url", "https://"]),
        ("site/site.yaml", "titel: T", ['Did you mean "title"']),
    ],
)
def test_a_fault_in_the_presentation_is_named_and_leaves_the_site_whole(project, path, content, words):
    project.publish()
    before = snapshot(project.site)
    project.write(path, content)
    project.run("build").refused(*words)
    assert snapshot(project.site) == before


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("README.md", "No heading.\n", "no title"),
        ("LIMITS.md", "\n", "no text"),
        ("README.md", "---\nlabel: x\n---\n# T", "labels"),
    ],
)
def test_a_kit_needs_a_title_and_limits(project, name, content, words):
    project.write(f"{KIT}/{name}", content)
    project.run("check").refused(name, words)
    project.release().refused(name, words)


def test_prose_as_windows_saves_it_gives_the_same_page(project):
    project.write("site/guides/g.md", "---\ntitle: From front matter\n---\nText.\n\n## Part\n")
    project.run("build", "--drafts").ok()
    before = snapshot(project.root / "site/preview")
    for path in (f"{KIT}/README.md", f"{KIT}/LIMITS.md", "site/guides/g.md", "site/site.yaml"):
        project.write(path, "\ufeff" + project.read(path).replace("\n", "\r\n"))
    project.run("build", "--drafts").ok()
    assert snapshot(project.root / "site/preview") == before
    page = Html(before["guides/g/index.html"].decode())
    assert (page.texts("h1"), page.texts("h2")) == (["From front matter"], ["Part"])
    assert "noindex" in page.values("content")
