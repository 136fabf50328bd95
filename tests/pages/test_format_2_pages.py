"""Grades, partial credit, wrapped answers and tool calls, on every surface that publishes them."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from tests.pages.format_2 import ARGUMENTS, LABELS, add_essays, run_url
from tests.pages.showcase import PLANTED, notice
from tests.support.html import broken_links, read_page

GRADED = "as graded by Judge Dee"
SHOWN = (".html", ".svg")


def receipt(project, kit, language=""):
    return read_page(project, f"{language}{run_url(kit)}/index.html")


def outputs(project, kit, language=""):
    return read_page(project, f"{language}{run_url(kit)}/cases/1/index.html")


def badge(project, kit, name="a", language=""):
    return "".join(ElementTree.fromstring(project.page(f"{language}{run_url(kit)}/badges/{name}.svg")).itertext())


def indexed(project, kit):
    (version,) = [found for found in json.loads(project.page("evidence.json"))["kits"] if found["kit"] == kit]
    return version["receipts"][0]


def results(project, kit):
    text = (project.site / run_url(kit) / "results.csv").read_bytes().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def marked(page, kind):
    return ["".join(pieces) for _, found, pieces in page.elements if found.get("class") == kind]


@pytest.mark.parametrize(
    ("kit", "words"), [("essays", "did not pass"), ("tags", "not fully right"), ("checks", "not fully right")]
)
def test_an_answer_that_may_be_partly_right_is_not_called_wrong(format_2, kit, words):
    for url in ("index.html", "cases/1/index.html"):
        source = format_2.page(f"{run_url(kit)}/{url}")
        assert words in source and "wrong answer" not in source


def test_a_pair_states_its_gap_in_the_measure_that_leads_and_the_bar_says_what_it_counts(format_2):
    text = receipt(format_2, "tags").text("results")
    assert "F1: the lead of scripted (high) over scripted (low) is 0.250." in text
    assert "0.750 F1 The bar shows how 2 attempts ended:" in " ".join(text.replace("✓", "").replace("✕", "").split())


def test_every_link_and_every_indexed_figure_leads_somewhere(format_2):
    assert broken_links(format_2.site) == []
    for version in json.loads(format_2.page("evidence.json"))["kits"]:
        for run in version["receipts"]:
            anchors = set(read_page(format_2, run["url"]).values("id"))
            assert {figure["id"] for figure in run["figures"]} <= anchors


@pytest.mark.parametrize(
    ("kit", "name", "figure", "stated"),
    [
        ("tags", "low", "f1", "F1 0.750"),
        ("essays", "a", "score", "Mean score 0.500"),
        ("checks", "a", "parts", "Checks passed 1 of 2"),
    ],
)
def test_the_headline_leads_the_page_the_badge_the_reference_and_the_index(format_2, kit, name, figure, stated):
    page = receipt(format_2, kit)
    assert next(found["id"] for _, found, _ in page.elements if found.get("class") == "headline") == f"{name}.{figure}"
    assert stated in badge(format_2, kit, name)
    assert stated in page.text("cite")
    assert indexed(format_2, kit)["headline"] == figure


@pytest.mark.parametrize("language", ["", "fr/"])
@pytest.mark.parametrize("kit", ["tags", "essays", "checks", "intents", "letters", "mixed"])
def test_what_a_page_offers_to_copy_passes_cite(format_2, tmp_path, kit, language):
    offered = [text for text in receipt(format_2, kit, language).texts("code") if "/index.html" in text]
    assert len(offered) >= 3
    for text in offered:
        (tmp_path / "post.md").write_text(text, encoding="utf-8")
        format_2.run("cite", tmp_path / "post.md").ok()


def test_no_graded_figure_is_without_its_grader(format_2):
    page, run = receipt(format_2, "essays"), indexed(format_2, "essays")
    resting = [figure for figure in run["figures"] if re.search("accept|score|class|wrong|-over-", figure["id"])]
    assert len(resting) >= 14
    (waiting,) = [figure for figure in resting if figure["id"] == "a.class-tricky"]  # its one cell has no grade
    assert (waiting["text"], waiting["graded_by"]) == ("0 to 1 of 1 (1 answer undecided)", [])
    resting.remove(waiting)
    for figure in resting:
        assert figure["graded_by"] == ["Judge Dee"]
        assert GRADED in figure["text"]
        assert GRADED in page.text(figure["id"]), figure["id"]
    assert GRADED in badge(format_2, "essays")
    assert "selon la notation de Judge Dee" in badge(format_2, "essays", language="fr/")
    assert [found["graded_by"] for found in results(format_2, "essays")][:3] == ["Judge Dee", "Judge Dee", ""]
    assert [found["verdicts"] for found in run["configurations"]] == ["recorded", "recorded"]


def test_every_page_and_chart_that_shows_a_graded_result_names_the_grader(format_2):
    """The run of `mixed` is the only one with 1 of 3 accepted."""
    texts = {path: path.read_text(encoding="utf-8") for path in format_2.site.rglob("*") if path.suffix in SHOWN}
    showing = [path for path, text in texts.items() if re.search(r"\b1 (of|sur) 3\b", text) and "mixed" in text]
    assert {"index.html", "runs/index.html"} <= {path.relative_to(format_2.site).as_posix() for path in showing}
    assert [path for path in showing if "Judge Dee" not in texts[path]] == []
    assert [
        url for url in ("kits/essays/index.html", "kits/essays/v1/index.html") if GRADED not in format_2.page(url)
    ] == []


def test_a_withdrawn_run_keeps_its_grader(project):
    add_essays(project)
    project.publish()
    project.write("site/notices/n.md", notice("withdrawal", "essays/v1/run-1"))
    project.publish()
    assert GRADED in receipt(project, "essays").text("a.task-acceptance")
    assert GRADED in badge(project, "essays")
    assert results(project, "essays")[0]["graded_by"] == "Judge Dee"


def test_every_caveat_travels_with_the_headline_and_is_explained(format_2):
    essays, letters = receipt(format_2, "essays"), receipt(format_2, "letters")
    for text in (essays.text("a.score"), badge(format_2, "essays")):
        assert "1 answer lost to a failed request" in text
    assert "leaves out 1 undecided answer" in essays.text("a.score")
    assert "1 answer undecided" in badge(format_2, "essays")
    for text in (letters.text("a.task-acceptance"), badge(format_2, "letters")):
        assert "1 reply cut off" in text
        assert "1 output altered" in text
    for words in ("A missing answer was planned", "An answer is lost when its request", "neither accepted nor wrong"):
        assert words in essays.text("results")


def test_a_run_with_no_caveat_opens_with_no_jargon(format_2):
    assert not re.search("cell|transport|configuration", receipt(format_2, "tags").text("results"), re.IGNORECASE)


def test_a_page_never_says_that_a_grade_was_recomputed(format_2):
    for page in (receipt(format_2, "essays"), outputs(format_2, "essays"), receipt(format_2, "mixed")):
        assert "The scoring is checked" not in page.text()
        assert f"{GRADED}. They are counted here, and not recomputed." in page.text()
    assert "The scoring is checked" in receipt(format_2, "tags").text()


def test_no_file_of_a_graded_run_says_that_its_scoring_is_checked(format_2):
    for kit in ("essays", "mixed"):
        files = [file for file in (format_2.site / "kits" / kit).rglob("*") if file.suffix in (".html", ".svg")]
        for file in files:
            words = " ".join(re.sub("<[^>]*>", " ", file.read_text(encoding="utf-8")).split())
            assert "scoring is checked" not in words and "follow from these outputs under" not in words, file
            if file.match("receipts/*/charts/*.svg"):
                assert "counted here, and not recomputed" in words, file
        assert any(file.match("receipts/*/charts/*.svg") for file in files)


def test_a_grade_stands_with_its_grader_and_its_reason(format_2):
    page = outputs(format_2, "essays")
    assert f"did not pass, {GRADED}" in page.text("case-c2~a~1.1")
    assert f'the verdict is "fair", which scores 0.500, {GRADED} (a model).' in page.text("case-c2~a~1.1")
    assert page.texts("blockquote") == [f"Thin. {PLANTED}"]
    assert "undecided" in page.text("case-c3~a~1.1")
    assert "quality: no grade is recorded." in page.text("case-c3~a~1.1")
    mixed = outputs(format_2, "mixed")
    assert "2 of 3 checks passed (check 2 failed)" in mixed.text("case-c2~a~1.1")
    assert "graded by" not in mixed.text("case-c3~a~1.1")


def test_the_judged_part_and_its_hits_extras_and_misses_are_marked(format_2):
    page = outputs(format_2, "tags")
    assert page.texts("samp")[0] == 'Here:\n```json\n{"tags": ["red", "blue"]}\n```'
    assert marked(page, "extra") == ['"blue"']
    assert marked(page, "hit")[0] == '"red"'
    assert marked(page, "judged")[:3] == ['{"tags": [', ", ", "]}"]
    assert 'tags: 1 hit; 1 extra ("blue"); 1 miss ("green").' in page.text("case-c1")
    assert marked(outputs(format_2, "letters"), "judged") == ["B", "B"]


def test_partial_credit_and_bare_replies_stand_beside_the_headline(format_2):
    page = receipt(format_2, "tags")
    assert "3 of 4" in page.text("low.precision")
    assert "3 of 4" in page.text("low.recall")
    assert "1 of 2 replies had no code fence or other text" in page.text("results")
    assert "Extras (items not expected) 10" in page.text("fields")


def test_two_settings_of_one_model_have_two_names_and_a_lead(format_2):
    page = receipt(format_2, "tags")
    assert "scripted (low) – F1 0.750. scripted (high) – F1 1.000" in page.text("cite")
    assert "scripted (low)" in badge(format_2, "tags", "low")
    assert page.text("high.lead-over-low").endswith("scripted (high) leads scripted (low) by 50.0 points.")
    assert page.text("low.lead-over-high").endswith("scripted (low) trails scripted (high) by 50.0 points.")
    assert page.text("high.wins-over-low").endswith("did better than scripted (low) on 1 of 2 cases (50.0%).")


def test_each_assertion_is_shown_with_its_result(format_2):
    page = outputs(format_2, "checks")
    assert marked(page, "held") == ['answer: passed the check that it contains "oslo", in any letter case.']
    assert marked(page, "broken") == ['answer: failed the check that it does not contain "Bergen".']


def test_the_sources_count_stands_beside_ours(format_2):
    page, cases = receipt(format_2, "letters"), outputs(format_2, "letters")
    assert "The source's own count is 1 accepted, and ours is 2. 1 verdict differs." in page.text("results")
    assert "cases/1/index.html?show=source&model=a" in page.values("href")
    assert "In 1 reply, the first and the last answer" in page.text("results")
    assert "The source did not count this as accepted." in cases.text("case-c1")
    assert "The source" not in cases.text("case-c3")
    assert "This is not the raw output" in cases.text("case-c2")


def test_a_conversation_and_its_tool_calls_are_shown_as_such(format_2):
    page = outputs(format_2, "tools")
    assert f"system Be brief. user Weather? {PLANTED} Tool get_weather" in page.text("case-c1")
    assert page.texts("samp") == [ARGUMENTS]
    assert "Tool call get_weather" in page.text("case-c1")
    assert page.texts("mark") == ['"city":  "Oslo"']
    assert json.loads(results(format_2, "tools")[0]["tool_calls"]) == [{"name": "get_weather", "arguments": ARGUMENTS}]


def test_provenance_says_what_is_not_recorded(format_2):
    text = receipt(format_2, "essays").text("provenance")
    for fact in ("SourceA public log", "Startednot recorded", "Model requestednot recorded", "Judge Dee (a model)"):
        assert fact in text
    assert "as requestednot recorded" in text
    assert re.search(r"Python 3\.\d+.*, Unicode \d+", text)
    assert "Requests turned away and sent again4" in receipt(format_2, "mixed").text("provenance")


def test_a_confusion_matrix_of_77_labels_holds_every_answer(format_2):
    page, source = receipt(format_2, "intents"), format_2.page(f"{run_url('intents')}/index.html")
    rows = re.findall(r'<tr><th scope="row">(.+)</th><td>(?:<a [^>]+>)?(\d+) of (\d+)\D.*?<td>(.*)</tr>', source)
    mistakes = {label: re.findall(r">([^<]+) \((\d+)\)</a>", rest) for label, _, _, rest in rows if label in LABELS}
    right = sum(int(count) for label, count, _, _ in rows if label in LABELS)
    assert set(mistakes) == set(LABELS)
    assert right + sum(int(count) for found in mistakes.values() for _, count in found) == 231
    assert f"{right} of 231" in page.text("a.task-acceptance")
    assert ("(no label)", "1") in mistakes[LABELS[0]]


@pytest.mark.parametrize(
    ("kit", "sentences"),
    [
        (
            "tags",
            ["take the content of the last one", "allows them: other keys of the output", "ranked by this figure: F1."],
        ),
        ("letters", ["first match of: is ([A-D]) Failing that, the last match of:", "scored in full: 1 of 3 cases"]),
        ("essays", ["A named grader decides each reply.", "good → 1; fair → 0.5; bad → 0", "no right answer to try"]),
        ("tools", ["prompts/chat.yaml temperature: 0.5 Tool get_weather", "Tool call get_weather{"]),
    ],
)
def test_a_kits_page_says_how_it_reads_a_reply(format_2, kit, sentences):
    text = read_page(format_2, f"kits/{kit}/v1/index.html").text()
    assert [sentence for sentence in sentences if sentence not in text] == []
