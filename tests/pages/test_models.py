"""The pages above a single kit: models, all runs and the home page."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.evidence.names import MODEL_SLUG
from generator.project.models import model_slug
from tests.pages.showcase import notice
from tests.support.html import broken_links, read_page
from tests.support.projects import DEMO, KIT, Project, cli, configuration, manifest, row

SITE = "title: Test evidence\nbase_url: https://evidence.example/team/\n"


def add_run(project, run_id, day, right, kit="pets", **changes):
    """`right` has, by model, the cases that it answers rightly. A model's configuration is named after its place."""
    entries = [configuration(name, model_id=model, **changes) for name, model in zip("abcdef", right, strict=False)]
    rows = [
        row(number, entry["id"], **({} if number in right[entry["model_id"]] else {"output": "No."}))
        for entry in entries
        for number in (1, 2, 3)
    ]
    started = f"2026-06-{day:02}T09:00:00+00:00"
    project.score(rows, manifest(configurations=entries, run_id=run_id, started_at=started), kit=kit).ok()


def models(project):
    return {model["id"]: model for model in project.json("site/public/evidence.json")["models"]}


@given(st.lists(st.text("aA1/-._ é", max_size=6) | st.text(max_size=200), unique=True, max_size=30))
def test_no_two_models_share_a_folder_on_any_file_system(ids):
    ids = {*ids, "a/b", "a-b", "a--b", "A/b", "index.html", "page-2.html", "..", "con", "nul.1"}
    slugs = [model_slug(model_id) for model_id in ids]
    assert len({slug.casefold() for slug in slugs}) == len(ids)
    assert all(re.fullmatch(MODEL_SLUG, slug) and len(slug) < 100 for slug in slugs)
    assert not {"con", "nul.1"} & set(slugs)


def test_a_models_address_does_not_move_when_a_lookalike_is_added(project):
    add_run(project, "one", 1, {"acme/m-1": [1]})
    project.publish()
    assert models(project)["acme/m-1"]["url"] == "models/acme--m-1/index.html"
    add_run(project, "two", 2, {"acme-m-1": [1, 2], "Acme/M-1": [1, 2, 3]})
    project.publish()
    found = models(project)
    assert found["acme/m-1"]["url"] == "models/acme--m-1/index.html"
    for model_id, count in (("acme/m-1", 1), ("acme-m-1", 2), ("Acme/M-1", 3)):
        page = read_page(project, found[model_id]["url"])
        assert page.texts("h1") == [model_id]
        assert re.findall(r"(\d) of 3 accepted", page.text("results")) == [str(count)]


def test_site_yaml_names_and_merges_models_with_no_release(project):
    add_run(project, "one", 1, {"acme/m": [1]})
    add_run(project, "two", 2, {"m-2026": [1, 2]})
    project.publish()
    assert "No model has been run twice" in read_page(project, "kits/pets/index.html").text("retests")
    project.write("site/site.yaml", SITE + "models:\n  acme/m: {name: The M, also: [m-2026]}\n")
    project.run("build").ok()
    ((_, model),) = models(project).items()
    assert (model["name"], model["spellings"]) == ("The M", ["acme/m", "m-2026"])
    assert [result["figure"]["text"] for result in model["results"]] == ["1 of 3", "2 of 3"]
    assert "The M 1 → 2" in read_page(project, "kits/pets/index.html").text("retests")
    assert "url=../acme--m/index.html" in project.page("models/m-2026/index.html")
    receipt = read_page(project, f"{KIT}/receipts/two/index.html")
    assert "The M" in receipt.texts("h1")[0] and "m-2026" in receipt.text("provenance")
    assert broken_links(project.site) == []


@pytest.mark.parametrize(
    ("stated", "words"),
    [
        ("{a: {also: [c]}, b: {also: [c]}}", ["models.b", '"c" is also listed as "a"']),
        ("{a: {also: [b]}, b: Bee}", ["models.b", '"b" is also listed as "a"']),
        ("{a: Same, b: Same}", ["models.b", '"Same" is also the name of "a"', "`also`"]),
        ("{a: {nmae: A}}", ["nmae", '"name"']),
    ],
)
def test_a_spelling_or_a_name_that_means_two_models_is_refused(project, stated, words):
    project.write("site/site.yaml", f"{SITE}models: {stated}\n")
    project.run("build").refused("site/site.yaml", *words)


@pytest.mark.parametrize(("kind", "words"), [("withdrawal", "1 of 3 accepted (withdrawn"), ("removal", "were removed")])
def test_a_models_address_answers_after_its_only_run_is_taken_down(project, kind, words):
    add_run(project, "one", 1, {"only-model": [1]})
    project.publish()
    project.write("site/notices/n.md", notice(kind, "pets/v1/one"))
    project.publish()
    page = read_page(project, "models/only-model/index.html")
    assert words in page.text()
    assert ("only-model" in page.text()) == ("only-model" in models(project)) == (kind == "withdrawal")
    for url in ("index.html", "models/index.html"):
        assert "1 of 3" not in read_page(project, url).text()
    assert broken_links(project.site) == []


def test_a_guide_may_link_to_a_model_that_has_a_page(project):
    add_run(project, "one", 1, {"acme/m": [1]})
    project.write("site/guides/g.md", "# G\n\nSee [](../../models/acme--m/index.html) and [](../../runs/).\n")
    project.publish()
    assert "See acme/m and All runs." in read_page(project, "guides/g/index.html").text()
    assert broken_links(project.site) == []
    project.write("site/guides/g.md", "# G\n\nSee [it](../../models/acme--n/index.html).\n")
    project.run("check").refused("site/guides/g.md", "leads to nothing")


def test_a_demo_is_no_model_and_leads_nothing(project):
    project.score([row(1)], manifest("a", run_id="demo"), mode=DEMO).ok()
    project.publish()
    assert models(project) == {}
    assert "No run of a named model" in read_page(project, "models/index.html").text()
    home = read_page(project, "index.html").text()
    assert "How the models did" not in home and "scripted-a" not in home and "authored outputs" in home


def test_the_latest_complete_result_stands_for_a_model_with_each_of_its_settings(project):
    add_run(project, "z-early", 1, {"m": [1, 2, 3]}, parameters={"effort": "low"})
    add_run(project, "a-late", 2, {"m": [1]}, parameters={"effort": "low"})
    add_run(project, "other", 3, {"m": [1, 2]}, parameters={"effort": "high"})
    partial = [configuration("a", model_id="m", parameters={"effort": "low"})]
    project.score([row(1)], manifest(configurations=partial, run_id="partial")).ok()
    project.publish()
    home = read_page(project, "index.html").text("results")
    assert "2 of 3 accepted effort: high · 3 June 2026 m 33.3% 1 of 3 accepted effort: low · 2 June 2026" in home
    table = read_page(project, "models/index.html").text()
    assert "2 of 3 accepted effort: high 33.3% 1 of 3 accepted effort: low" in table
    assert "100%" not in home + table


def test_caveats_are_in_plain_words_on_every_overview(project):
    project.score([row(1), row(2, transport_status="timeout", output=None)]).ok()
    project.publish()
    for url in ("index.html", "models/index.html", "models/scripted-a/index.html", "runs/index.html"):
        text = read_page(project, url).text()
        assert "1 answer missing; 1 answer lost to a failed request" in text and "configuration" not in text


def test_a_card_says_a_shared_note_once_and_leads_to_the_failures_however_many_it_leaves_out(project):
    project.score([row(number, f"m{model}") for model in range(13) for number in (1, 2, 3)]).ok()
    project.release().ok()
    project.write("site/notices/n.md", notice("dispute", "pets/v1/run-1"))
    project.publish()
    home = read_page(project, "index.html").text("results")
    assert home.count("disputed") == home.count("For each result: disputed") == 1
    assert home.endswith("1 more result is not shown here. See where they fail, answer by answer")


def test_a_summary_on_the_home_page_never_keeps_a_figure_and_cuts_its_status(project):
    project.score().ok()
    figure = "[](evidence:pets/v1/run-1#a.task-acceptance)"
    for length in range(185, 225, 4):
        project.write(f"site/guides/g{length}.md", f"# G\n\n{'word ' * 50:.{length}} {figure} and {'more ' * 30}\n")
    project.release().ok()
    project.write("site/notices/n.md", notice("dispute", "pets/v1/run-1"))
    project.publish()
    summaries = read_page(project, "index.html").text("guides")
    assert 0 < summaries.count("3 of") == summaries.count("3 of 3 (disputed)") < 10


def test_a_new_project_has_every_page_of_its_navigation(tmp_path):
    cli("init", tmp_path).ok()
    cli("build", "--root", tmp_path).ok()
    project = Project(tmp_path)
    assert "Nothing has been released yet." in read_page(project, "index.html").text()
    assert {"models/index.html", "runs/index.html"} <= set(read_page(project, "index.html").values("href"))
    assert broken_links(project.site) == []


def test_a_long_list_of_runs_is_whole_across_its_pages(project, monkeypatch):
    monkeypatch.setattr("generator.pages.site.overview_pages.MOST_ROWS", 2)
    for day in range(1, 6):
        add_run(project, f"run-{9 - day}", day, {"m": [1]})
    project.publish()
    url, listed = "index.html", []
    while url:
        source = project.page(f"runs/{url}")
        listed += re.findall(r'class="lead" href="[^"]*/run-(\d)/', source)
        url = next(iter(re.findall(r'rel="next" href="([^"]+)"', source)), "")
    assert listed == ["4", "5", "6", "7", "8"]
    assert broken_links(project.site) == []


def test_a_site_of_many_kits_links_every_run_and_model_in_each_language(many):
    assert broken_links(many.site) == []
    index = many.json("site/public/evidence.json")
    runs = [run["url"] for kit in index["kits"] for run in kit["receipts"]]
    assert (len(runs), len(index["models"])) == (43, 6)
    for prefix in ("", "fr/"):
        listed, table = (read_page(many, f"{prefix}{name}/index.html").values("href") for name in ("runs", "models"))
        assert all(any(href.endswith(url) for href in listed) for url in runs)
        assert all(model["url"].removeprefix("models/") in table for model in index["models"])
    assert "Derniers résultats" in read_page(many, "fr/models/scripted--curlew/index.html").text()


def test_a_model_is_set_against_itself_on_every_kit_and_one_key_at_a_time(many):
    page = read_page(many, "models/scripted--curlew/index.html")
    assert "Results on 8 tests, from 40 runs." in page.text()
    rest = read_page(many, "models/scripted--curlew/page-2.html")
    assert (page.text("results") + rest.text("results")).count(
        "Before:"
    ) == 7  # one kit's newest version has a single run
    newer, older = (re.findall(r"month-\d", page.text(f"contracts-v{number}")) for number in (2, 1))
    assert (set(newer), set(older)) == ({"month-5"}, {"month-1", "month-2", "month-3", "month-4"})
    chart = many.page("models/scripted--curlew/charts/invoices-v1.svg")
    assert set(re.findall(r"month-\d", chart)) == {"month-1", "month-2", "month-3", "month-4"}
    assert "since scored again" in chart
    assert "since scored again" in page.text("invoices-v1").partition("Results that no longer count")[2]
    origin = read_page(many, "kits/invoices/v1/receipts/month-3/index.html").text()
    assert "This result is superseded" in origin
    results = models(many)["scripted/curlew"]["results"]
    superseded = [result["superseded_by"] for result in results if result["superseded_by"]]
    assert superseded == ["invoices/v2/month-3", "invoices/v2/month-4"]
