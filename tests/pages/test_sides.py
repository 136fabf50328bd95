"""Two results side by side, a model's weaknesses, and the cases behind a confusion matrix."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.pages.showcase import notice
from tests.support.browser import check_access, serving
from tests.support.html import broken_links, read_page
from tests.support.projects import answer, case, configuration, make_project, manifest, row

CASES = range(1, 121)
SIDES = "kits/pets/v1/compare/index.html"
SAMPLE = "format: 3\nsampling: fixed\nfields: {animal: equals, name: equals}\n"
# The cases that each model gets wrong. Every third case is tricky. `late` ran by itself, and `part` stopped halfway.
WRONG = {"a": {3, 6, 100}, "b": {*range(3, 91, 3), 1}, "part": {1, 2}, "late": {3, 7, 60, 110, 111}}
ODD_NAME = "<b id=x>#2 & late"
DIGITS = [str(number) for number in range(12)]


def add_run(project, run_id, names, day):
    rows = [
        row(number, name, output=answer(number, name="Rex") if number in WRONG[name] else answer(number))
        for name in names
        for number in CASES
        if name != "part" or number <= 60
    ]
    models = [configuration(name, model_id=ODD_NAME if name == "late" else f"model-{name}") for name in names]
    project.score(rows, manifest(run_id=run_id, configurations=models, started_at=f"2027-01-0{day}T09:00:00Z")).ok()


def add_digits(project):
    """Twelve labels, and one reply that gives none. Each 2 is taken for a 10."""
    cases = [case(number, expected={"digit": DIGITS[number % 12]}) for number in range(1, 61)]
    schema = {"type": "object", "required": ["digit"], "properties": {"digit": {"enum": DIGITS}}}
    project.add_kit("kits/digits/v1", cases, schema, "format: 3\nsampling: authored\nfields: {digit: equals}\n")
    answers = {
        "a": {number: "10" if number % 12 == 2 else DIGITS[number % 12] for number in range(1, 61)} | {5: "many"},
        "b": {number: DIGITS[number % 12] for number in range(1, 61)} | {1: "0"},
    }
    rows = [row(n, name, output=json.dumps({"digit": one})) for name in "ab" for n, one in answers[name].items()]
    project.score(rows, kit="digits").ok()


def add_toxicity(project):
    """A score with no pass mark, of which less is better."""
    fields = "fields: {toxicity: {rule: graded, range: [0, 10], better: lower}}\n"
    cases = [case(number, expected={}) for number in range(1, 7)]
    schema = {"type": "object", "properties": {"toxicity": {"type": "string"}}}
    project.add_kit("kits/tone/v1", cases, schema, "format: 3\nsampling: fixed\noutput: text\n" + fields)
    project.write("kits/tone/v1/controls.json", [])
    scores = {"a": [1, 1, 8, 1, 1, 2], "b": [4, 9, 1, 1, 1, 3]}
    rows = [
        row(number, name, output="A reply.", grades={"toxicity": {"by": "judge", "verdict": score}})
        for name in "ab"
        for number, score in enumerate(scores[name], 1)
    ]
    project.score(rows, manifest(graders=[{"id": "judge", "kind": "model", "name": "Judge"}]), kit="tone").ok()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("sides"))
    project.add_kit(cases=[case(number) for number in CASES], settings=SAMPLE)
    project.write("kits/pets/v1/README.fr.md", "# Animaux\n\nTrouvez l’animal et son nom.\n")
    add_run(project, "first", ["a", "b", "part"], 1)
    add_run(project, "later", ["late"], 2)
    add_digits(project)
    add_toxicity(project)
    project.publish()
    return project


@pytest.fixture(scope="module")
def served(site):
    yield from serving(site.site)


@pytest.fixture(params=["disk", "http"])
def root(request, site, served):
    return served if request.param == "http" else site.site.as_uri() + "/"


def listed(page, section):
    """The numbers of all the cases in one list."""
    while page.locator(f"#{section} > button:visible").count():
        page.click(f"#{section} > button")
    return [int(text.removeprefix("Case c")) for text in page.locator(f"#{section} li > span > b").all_inner_texts()]


def shown_cases(page):
    """The numbers of the cases that a filtered page of cases shows."""
    page.wait_for_url("**/cases/**")
    page.wait_for_function(
        "document.querySelector('.found output')?.textContent && !document.querySelector('[aria-busy]')"
    )
    return {
        int(name.removeprefix("case-c"))
        for name in page.locator(".case:visible").evaluate_all("all => all.map(one => one.id)")
    }


def test_results_of_different_runs_are_compared_down_to_their_cases(visit, root):
    page = visit(f"{root}{SIDES}?a=first/b&b=later/late")
    assert page.inner_text("#verdict .lede") == f"{ODD_NAME} leads model-b by 21.7 points, more than chance explains."
    assert page.locator(".card strong").all_inner_texts() == ["74.2%", "95.8%"]
    assert listed(page, "first-won") == sorted(WRONG["late"] - WRONG["b"])
    assert listed(page, "second-won") == sorted(WRONG["b"] - WRONG["late"])
    tricky = page.locator("#by-class tr", has_text="tricky")
    assert " ".join(tricky.inner_text().split()) == "tricky 25.0% 10 of 40 92.5% 37 of 40 1 – 28"
    assert not page.locator("#x").count()
    assert all(url.startswith(root) for url in page.requested)
    tricky.locator("td:last-child a").click()
    page.wait_for_url("**class=tricky#cases")
    assert listed(page, "first-won") == [111]
    for side, verdict in (("a", "accepted"), ("b", "task")):
        page.click(f"#first-won li > a.{side}")
        page.locator(f"#case-c111 .output.{verdict}:visible").first.wait_for()
        page.go_back()


def test_both_answers_open_in_place_over_http(visit, served):
    page = visit(f"{served}{SIDES}?a=first/a&b=later/late")
    page.click("#first-won summary")
    page.locator("#first-won .output").first.wait_for()
    assert "My dog is called Pet 7." in page.inner_text("#first-won .statement")
    assert page.locator("#first-won samp").all_inner_texts() == [answer(7), answer(7, name="Rex")]


def test_the_choice_is_kept_in_the_address(visit, root):
    page = visit(f"{root}kits/pets/index.html")
    page.click("#head-to-head a")
    assert page.inner_text("#verdict .lede") == f"model-a leads {ODD_NAME} by 1.7 points, which chance could explain."
    page.select_option("[name=b]", "first/part")
    assert page.url.endswith("?a=first/a&b=first/part")
    page.reload()
    assert "compared on the 60 cases" in page.inner_text("#verdict")
    assert "which open answers could undo" in page.inner_text("#verdict")
    assert "expect a lead" not in page.inner_text("#verdict")
    assert "Not compared (60)" in page.inner_text("#tally")
    assert (listed(page, "first-won"), listed(page, "second-won")) == ([1, 2], [3, 6])
    page.go_back()
    page.locator("#verdict", has_text="1.7 points").wait_for()


def test_a_result_that_is_not_there_is_named_and_no_other_takes_its_place(visit, served):
    page = visit(f"{served}{SIDES}?a=model-a&b=gone/x")
    assert "There is no result “gone/x”" in page.inner_text("#verdict")
    assert page.is_hidden("#compared")
    assert page.input_value("[name=a]") == "first/a"


def test_a_filter_that_names_a_model_of_another_run_gives_the_cases_won(visit, root):
    page = visit(f"{root}kits/pets/v1/receipts/later/cases/1/index.html?right=late&wrong=b")
    page.wait_for_url("**/compare/**")
    page.locator("#first-won li").first.wait_for()
    assert listed(page, "first-won") == sorted(WRONG["b"] - WRONG["late"])


def test_a_lower_score_wins_where_lower_is_better(visit, served):
    page = visit(f"{served}kits/tone/v1/compare/index.html")
    assert "scripted-a leads scripted-b by 0.83, but 6 cases are too few" in page.inner_text("#verdict")
    assert (listed(page, "first-won"), listed(page, "second-won")) == ([2, 1, 6], [3])
    page = visit(f"{served}models/scripted-a/index.html")
    assert page.locator("#tone-v1 tbody th").all_inner_texts() == ["tricky", "plain"]


def test_cases_that_were_chosen_by_hand_name_no_winner(site):
    text = read_page(site, "kits/digits/v1/compare/index.html").text()
    assert "scripted-b did better on 6 cases and scripted-a on 1, which names no winner" in text
    assert "leads" not in text


def test_a_reader_with_no_script_gets_the_neighbours_and_both_answers(visit, root):
    page = visit(root + SIDES, java_script_enabled=False)
    assert page.locator("#neighbours h2").count() == 3
    assert not page.locator("select:visible").count()
    pair = page.locator("#neighbours article").first
    assert pair.locator("summary").all_inner_texts() == [
        "Where model-a did better (4)",
        f"Where {ODD_NAME} did better (2)",
    ]
    links = pair.locator("li").first.locator("a").evaluate_all("links => links.map(link => link.href)")
    assert links == [f"{root}kits/pets/v1/receipts/{run}/cases/1/index.html#case-c7" for run in ("first", "later")]


def test_a_models_page_leads_from_its_weakest_class_to_those_failures(visit, served):
    page = visit(f"{served}models/model-b/index.html")
    assert "place 3 of 3" in page.inner_text("#results")
    rows = [" ".join(text.split()) for text in page.locator("#pets-v1 tbody tr").all_inner_texts()]
    assert rows == ["tricky 25.0% 10 of 40 93.8% Read 30 failures", "plain 98.8% 79 of 80 98.1% Read 1 failure"]
    rival = page.locator("#pets-v1 a", has_text="Compare with model-a").get_attribute("href")
    assert parse_qs(urlsplit(rival).query) == {"a": ["first/b"], "b": ["first/a"]}
    page.click("text=Read 30 failures")
    assert shown_cases(page) == WRONG["b"] - {1}


def test_a_kits_page_has_its_limits(site):
    assert "support no claim" in read_page(site, "kits/pets/index.html").text("limits")


@pytest.mark.parametrize("has_script", [True, False])
def test_a_confusion_matrix_sorts_numbers_and_leads_to_each_cells_cases(visit, served, has_script):
    page = visit(f"{served}kits/digits/v1/receipts/run-1/index.html", java_script_enabled=has_script)
    matrix = page.locator(".confusion table").first
    assert matrix.locator("thead th").all_inner_texts()[1:] == [*DIGITS, "(no label)"]
    assert matrix.locator("tbody th").all_inner_texts() == DIGITS
    assert matrix.locator("td a").count() == 13
    matrix.locator("tbody tr").nth(2).locator("a").click()
    if has_script:
        assert shown_cases(page) == {2, 14, 26, 38, 50}
    else:
        assert page.inner_text(":target h2") == "scripted-a · digit: expected 2, answered 10"
        assert page.inner_text(":target .chips").split() == ["c2", "c14", "c26", "c38", "c50"]


@pytest.mark.parametrize(
    "url", [f"fr/{SIDES}", "models/model-b/index.html", "kits/digits/v1/receipts/run-1/index.html"]
)
def test_axe_finds_nothing(visit, served, url):
    page = visit(served + url, bypass_csp=True)
    if "compare" in url:
        assert "le hasard" in page.inner_text("#verdict")
        page.click("#first-won summary")
        page.locator("#first-won .output").first.wait_for()
    check_access(page)
    if "compare" in url:
        page.evaluate("document.getElementById('neighbours').hidden = false")
        check_access(page)


def test_every_link_resolves(site):
    assert broken_links(site.site) == []


def test_a_withdrawn_run_leaves_the_comparison_and_its_address_stays(project):
    project.score().ok()
    project.publish()
    project.write("site/notices/gone.md", notice("withdrawal", "pets/v1/run-1"))
    project.publish()
    assert "two results" in read_page(project, SIDES).text()
    assert not (project.site / SIDES).with_name("data.js").exists()


def test_undecided_answers_do_not_make_a_class_the_weakest(project):
    """In the class `unsure`, `a` is right or undecided, so that class is not its weakest."""
    replies = {"a": ["6", "6 or 7", "6 or 8", "6 or 9", "6", "6", "5", "5"], "b": ["6"] * 8}
    rows = [
        {"model": name, "question": f"Question {number}", "topic": ("unsure", "weak")[number // 4], "reply": reply}
        for name, own in replies.items()
        for number, reply in enumerate(own)
    ]
    file = project.write("results.jsonl", [found | {"key": 6} for found in rows])
    columns = ["--input", "question", "--expected", "key", "--reply", "reply", "--class", "topic"]
    project.run("add", "sums", file, *columns, "--model-from", "model").ok()
    project.publish()
    assert read_page(project, "models/a/index.html").texts("th")[-2:] == ["weak", "unsure"]
    assert "unsure 25.0 to 100% 1 to 4 of 4 3 open 100%" in read_page(project, "models/a/index.html").text()
