"""Who is first and whether that is clear: on pages, in guides, in the terminal and in evidence.json."""

import json

import pytest

from tests.support.browser import check_access
from tests.support.html import broken_links, read_page
from tests.support.projects import case, make_project, manifest, row

CASES = 100
SETTINGS = "format: 2\nsampling: fixed\nfields: {animal: equals, name: equals}\n"
# By kit and model: the cases that it gets wrong, and those that it lacks.
RESULTS = {
    "pets": {"a": (range(10), [99]), "b": (range(40), []), "c": (range(42), []), "d": (range(70), range(80, 100))},
    "farm": {"a": (range(24), []), "b": (range(4, 26), []), "c": (range(80), [])},
}
CLEAR = (
    "scripted-a is clearly first: 30.3 points ahead of scripted-b on the 99 cases where both have a verdict, "
    "more than chance explains"
)
CLOSE = "scripted-b is first, 2.0 points ahead of scripted-a, but that is too close to call"
OVERALL = "scripted-a is first overall, 13.9 points ahead of scripted-b, and clearly ahead of it on 1 of the 2 tests"
GUIDE = """# Findings

One: [=](evidence:pets/v1/run-1#ranking). Two: [=](evidence:farm#ranking). Three: [=](evidence:#overall).

Four: [=](evidence:#overall.scripted-b). Five: [](evidence:pets/v1/run-1#b.interval).

Six: [=](evidence:pets/v1/run-1#b.lead-over-c). Seven: [=](evidence:pets/v1/run-1#a.lead-over-c).

![The farm](evidence:farm#ranking)

![All tests](evidence:#overall)
"""


def add_results(project, kit, results, **stated):
    project.add_kit(f"kits/{kit}/v1", [case(number) for number in range(1, CASES + 1)], settings=SETTINGS)
    project.write(f"kits/{kit}/v1/README.md", f"# {kit.title()}\n\nFind the animal.\n")
    rows = [
        row(index + 1, name, **({"output": "No."} if index in wrong else {}))
        for name, (wrong, missing) in results.items()
        for index in range(CASES)
        if index not in missing
    ]
    project.score(rows, manifest(list(results), **stated), kit=kit).ok()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("conclusions"))
    for kit, results in RESULTS.items():
        add_results(project, kit, results)
    project.write("site/guides/findings.md", GUIDE)
    project.write("site/guides/findings.fr.md", GUIDE)
    project.publish()
    return project


def test_one_sentence_leads_the_card_the_ranking_and_the_readout(site):
    for kit, sentence in (("pets", CLEAR), ("farm", CLOSE)):
        assert sentence in read_page(site, "index.html").text("results")
        assert sentence in read_page(site, f"kits/{kit}/index.html").text("ranking")
        assert read_page(site, f"kits/{kit}/v1/receipts/run-1/index.html").text("ranking").startswith(sentence)
        assert sentence.replace("scripted-", "") in site.run("readout", f"{kit}/v1/run-1").out


def test_evidence_has_the_ranking_in_which_one_missing_answer_costs_no_place(site):
    farm, pets = (kit["ranking"] for kit in json.loads(site.page("evidence.json"))["kits"])
    lead = {"points": pytest.approx(3000 / 99), "low": pytest.approx(20.4, abs=0.1), "high": pytest.approx(39, abs=0.1)}
    known = {"model": "scripted-a", "run_id": "run-1", "configuration": "a", "place": 1, "contender": True}
    assert pets[0] == known | {"lead": lead | {"verdict": "clear"}}
    assert [(one["place"], one["contender"], one["lead"] and one["lead"]["verdict"]) for one in pets[1:]] == [
        (2, False, "chance"),
        (3, False, None),
        (None, None, None),
    ]
    assert [(one["configuration"], one["contender"]) for one in farm] == [("b", True), ("a", True), ("c", False)]


def test_the_overall_figure_is_the_mean_of_the_models_that_are_ranked_on_every_kit(site):
    means = {"a": (89 / 99 + 0.76) / 2, "b": 0.69, "c": 0.39}
    rows = [
        {"model": f"scripted-{name}", "value": pytest.approx(value), "place": place}
        for place, (name, value) in enumerate(means.items(), 1)
    ]
    assert json.loads(site.page("evidence.json"))["overall"] == {"kits": ["farm", "pets"], "rows": rows}
    for url in ("index.html", "models/index.html"):
        text = read_page(site, url).text()
        assert OVERALL in text and "plain mean of the main figures of Farm and Pets" in text


def test_a_guide_cites_and_embeds_rankings_intervals_and_the_overall_figure(site):
    page = read_page(site, "guides/findings/index.html")
    for words in (
        f"One: {CLEAR} (Pets v1, answers accepted; 1 answer missing).",
        f"Two: {CLOSE} (Farm v1, answers accepted).",
        f"Three: {OVERALL} (the mean of Farm and Pets).",
        "Four: scripted-b has 69.0% overall (the mean of Farm and Pets).",
        "Five: 95% interval 49.7% to 69.7%",
        "Six: scripted-b leads scripted-c by 2.0 points, which chance could explain",
        "Seven: scripted-a leads scripted-c by 32.3 points, more than chance explains",
    ):
        assert words in page.text()
    assert [sentence in text for sentence, text in zip((CLOSE, OVERALL), page.texts("figure"), strict=True)] == [
        True
    ] * 2
    assert "scripted-a est nettement en tête" in read_page(site, "fr/guides/findings/index.html").text()
    assert broken_links(site.site) == []


def test_a_chart_is_a_light_and_a_dark_file_whatever_its_reader_prefers(site):
    light, dark = (site.page(f"kits/pets/v1/charts/{name}.svg") for name in ("ranking", "ranking-dark"))
    assert "prefers-color-scheme" not in light + dark
    assert ("#14171b" in light, "#14171b" in dark) == (False, True)
    assert "v1/charts/ranking-dark.svg" in read_page(site, "kits/pets/index.html").values("href")


@pytest.mark.parametrize(
    "url", ["index.html", "models/index.html", "kits/farm/index.html", "guides/findings/index.html"]
)
def test_axe_finds_nothing(visit, site, url):
    check_access(visit(site.site / url, bypass_csp=True))


def test_the_table_of_models_can_be_sorted(visit, site):
    page = visit(site.site / "models/index.html")

    def order():
        return "".join(name[-1] for name in page.locator("tbody th").all_inner_texts())

    assert order() == "abcd"
    for expected in ("bacd", "cabd"):
        page.get_by_role("button", name="Sort by Farm").click()
        assert order() == expected
    assert page.locator("[aria-sort=ascending]").inner_text().startswith("Farm")


@pytest.mark.parametrize(
    "text", ["[83%](evidence:#overall.scripted-a)", "![It has 83%](evidence:#overall)", "[=](evidence:#overall.nobody)"]
)
def test_only_the_build_may_word_a_figure_that_moves(project, text):
    for kit, results in RESULTS.items():
        add_results(project, kit, results)
    project.write("site/guides/g.md", f"# G\n\n{text}\n")
    project.release().refused("site/guides/g.md", "nobody" if "nobody" in text else "83%")


def test_site_yaml_chooses_the_kits_and_others_get_tables_of_their_own(project):
    for kit, results in (RESULTS | {"zoo": {name: (range(9), []) for name in "wxyz"}}).items():
        add_results(project, kit, results)
    project.publish()
    assert json.loads(project.page("evidence.json"))["overall"] is None
    assert project.page("models/index.html").count("not run") == 1
    settings = project.read("site/site.yaml")
    project.write("site/site.yaml", settings + "overall: [pets, frm]\n")
    project.run("build").refused("site/site.yaml", "overall", '"frm"', "farm")
    project.write("site/site.yaml", settings + "overall: [pets, farm]\n")
    project.run("build").ok()
    assert OVERALL in read_page(project, "index.html").text("overall")


def test_the_home_card_keeps_the_best_result_though_it_is_listed_apart(project):
    others = {f"m{number}": (range(50 + number), []) for number in range(13)}
    add_results(project, "pets", others | {"best": (range(2), range(85, 100))})
    project.publish()
    card = read_page(project, "index.html").text("results")
    assert "scripted-best is clearly first" in card and "83 of 85 accepted" in card


def test_a_result_listed_apart_is_not_called_first_while_its_open_answers_could_undo_that(project):
    add_results(project, "pets", {"a": (range(30), []), "b": (range(5), range(60, 100))})
    said = project.run("readout", "pets/v1/run-1").out
    assert "No order can be given yet: b has the highest figure, but 40 of its 100 answers have no verdict." in said


def test_runs_of_a_model_in_no_known_order_name_no_winner(project):
    for run_id, wrong in (("monday", 10), ("friday", 60)):
        add_results(project, "pets", {"a": (range(wrong), []), "b": (range(40), [])}, run_id=run_id)
    project.run("build", "--drafts", "--out", project.root / "preview").ok()
    home = project.read("preview/index.html")
    assert "No model can be called first, as nothing says which run of scripted-a is its latest." in home
    assert "For each result: draft" not in home
