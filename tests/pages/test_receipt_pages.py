import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from tests.pages.showcase import varied_rows
from tests.support.html import broken_links, read_page
from tests.support.projects import DEMO, KIT, answer, case, manifest, row

RUN = "kits/pets/v1/receipts/run-1"


def published(project, rows, *more, **options):
    project.score(rows, *more, **options).ok()
    project.publish()
    return read_page(project, f"{RUN}/index.html"), read_page(project, f"{RUN}/cases/1/index.html")


def badge_text(project, name="a"):
    return "".join(ElementTree.fromstring(project.page(f"{RUN}/badges/{name}.svg")).itertext())


def test_errors_stay_in_the_denominator_on_every_page(project):
    project.add_kit(cases=[case(1)])
    changes = [
        {},
        {"output": answer(1, name="Rex")},
        {"output": f"```json\n{answer(1)}\n```"},
        {"transport_status": "timeout"},
    ]
    page, _ = published(project, [row(1, "a", number, **change) for number, change in enumerate(changes, 1)])
    assert page.text("a.task-acceptance") == "1 of 4 accepted · 25.0% (1 answer lost to a failed request)"
    assert "2 of 3" in page.text("a.schema-pass")
    assert page.text("a.failed-transports").endswith("1")
    for url in ("index.html", "kits/pets/index.html", "kits/pets/v1/index.html", "releases/0001/index.html"):
        assert "1 of 4 accepted" in read_page(project, url).text()
    assert "1 of 4 accepted" in badge_text(project)


def test_an_empty_denominator_is_unavailable(project):
    page, _ = published(project, [row(number, transport_status="timeout") for number in (1, 2, 3)])
    assert page.text("a.schema-pass").endswith("unavailable")


def test_missing_cells_are_named_wherever_the_figure_is(project):
    project.write("site/guides/g.md", "# G\n\n[2 of 2](evidence:pets/v1/run-1#a.task-acceptance)\n")
    page, _ = published(project, [row(1), row(2)], manifest("a", repetitions=2))
    places = [page.text("a.task-acceptance"), page.text("a.schema-pass"), page.text("cite"), badge_text(project)]
    urls = ("index.html", "kits/pets/index.html", "releases/0001/index.html", "guides/g/index.html")
    places += [read_page(project, url).text() for url in urls]
    places.append(json.loads(project.page("evidence.json"))["kits"][0]["receipts"][0]["figures"][0]["text"])
    assert all("4 answers missing" in place for place in places)
    assert sum("missing" in name for name in page.values("class", "a")) == 4


def test_a_demo_is_never_credited_to_a_model(project):
    rows = [row(number, served_model="served-name") for number in (1, 2, 3)]
    page, _ = published(project, rows, manifest("a"), mode=DEMO)
    assert "No model was run" in page.text("results")
    assert "authored outputs" in badge_text(project)
    for path in project.site.rglob("*"):
        if path.suffix in (".html", ".svg") or path.name == "evidence.json":
            assert not re.search("scripted-a|served-name", path.read_text(encoding="utf-8")), path


def test_outputs_are_verbatim_grouped_marked_and_explained(project):
    wrong = '\n{"name": "Pet 1",\r\n  "animal": "cat"}'
    rows = [row(1, "a", 1), row(1, "a", 2, output=wrong), row(1, "a", 3), row(2, output='{"animal": 3, "x": [1]}')]
    _, page = published(project, [*rows, row(3, output="Sure! {}")])
    assert page.texts("samp")[:2] == [answer(1), wrong]
    assert page.texts("mark") == ['"animal": "cat"', '"animal": 3', '"x": [1]']
    assert "repetitions 1, 3" in page.text("case-c1")
    assert 'animal: expected "dog", answered "cat".' in page.text("case-c1")
    for reason in ("name is missing", "x is not a key that the schema allows", "animal is not one of the allowed"):
        assert reason in page.text("case-c2")
    assert "does not start as a JSON document" in page.text("case-c3")
    assert "Sentence 3 says so." in page.text("case-c3")


def test_a_nested_field_and_a_text_answer_are_marked(project):
    cases = [case(1, expected={"a": {"b": [1, 2]}})]
    project.add_kit(
        cases=cases, schema={"type": "object"}, settings="format: 1\nfields: {/a/b/0: equals, /a/b/1: equals}\n"
    )
    settings = "format: 1\noutput: text\nextract: {n: 'A: (.+)'}\nfields: {n: number}\n"
    project.add_kit("kits/sums/v1", [case(1, expected={"n": 2}, example="A: 2")], {"type": "object"}, settings)
    project.score([row(1, output="A: 2\nNo.\nA: 31")], kit="sums").ok()
    _, page = published(project, [row(1, output='{"b": 0, "a": {"c": "]", "b": [1, 31]}}')])
    assert (
        page.texts("mark")
        == read_page(project, "kits/sums/v1/receipts/run-1/cases/1/index.html").texts("mark")
        == ["31"]
    )


def test_a_retry_says_which_attempt_decides(project):
    receipt, page = published(project, [row(1, output="No."), row(1, attempt=2), row(2), row(3)])
    assert "attempt 1, which another replaces" in page.text("case-c1")
    assert "2 of 3" in receipt.text("a.first-attempt-acceptance")


def test_what_a_browser_would_hide_is_shown_as_an_escape(project):
    _, page = published(project, [row(1, output="x\ud83d"), row(2, output="\ufeff\x00\x1b\u202e\x85é")])
    assert page.texts("samp") == [r"x\ud83d", r"\ufeff\u0000\u001b\u202e\u0085é"]
    assert json.loads(project.page(f"{RUN}/receipt.json"))["attempts"][0]["output"] == "x\ud83d"


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r=1", "\n=1"])
def test_no_csv_cell_can_become_a_formula(project, formula):
    project.add_kit(cases=[case(1, **{"id": formula, "class": formula})])
    published(project, [row(1, formula, case_id=formula, output=formula)])
    (found,) = csv.DictReader(io.StringIO(project.page(f"{RUN}/results.csv").removeprefix("\ufeff"), newline=""))
    assert {found[key] for key in ("configuration_id", "case_id", "class", "output")} == {"'" + formula}
    assert (found["outcome"], found["task_pass"]) in (("parse", ""), ("schema", ""))


def test_the_page_points_at_disagreements_confusions_and_doubtful_labels(project):
    rows = [row(1), row(1, "b", output="No."), *(row(2, name, output=answer(2, animal="unknown")) for name in "ab")]
    page, _ = published(project, [*rows, row(3), row(3, "b")])
    assert "a did better 1 casec1" in page.text("cases")
    assert re.search('Labels worth reviewing.*c2 animal"cat""unknown"', page.text("cases"))
    assert 'animal"cat""unknown"11' in page.text("fields")


def test_cost_stands_beside_its_rates(showcase):
    page, figures = read_page(showcase, f"{RUN}/index.html"), showcase.readout()["configurations"][0]
    assert figures["cost"]["list"] == "0.0086112"
    assert page.text("a.list-cost") == "$0.00861"
    assert "input $2; output $10; cache read $0.2 (a test, 2027-01-01)" in page.text("cost")
    assert page.text("a.latency-median") == f"{figures['latency_ms']['median']} ms"


def test_authored_cases_get_no_intervals(showcase):
    assert read_page(showcase, "kits/many/v1/receipts/run-1/index.html").text("results").count("95% interval") == 4
    assert "interval" not in read_page(showcase, f"{RUN}/index.html").text()


def test_a_rescored_run_and_its_origin_show_both_scores(showcase):
    old, new = (read_page(showcase, f"kits/pets/{version}/receipts/run-1/index.html") for version in ("v1", "v2"))
    scores = [re.match(r"\d+ of \d+", page.text("a.task-acceptance"))[0] for page in (old, new)]
    assert scores[0] != scores[1]
    assert all(score in page.text("results") for score in scores for page in (old, new))


def test_a_receipt_page_of_180_attempts_weighs_about_100_kb(showcase):
    for receipt in (showcase.site / "kits/support-extraction/v1/receipts").glob("*/index.html"):
        page = read_page(showcase, receipt.relative_to(showcase.site))
        assets = [*page.values("src"), *(href for href in page.values("href", "link") if "assets/" in href)]
        assert receipt.stat().st_size + sum((receipt.parent / asset).stat().st_size for asset in assets) <= 110_000


@pytest.mark.parametrize(("cases", "repetitions"), [(3000, 3), (30, 300)])
def test_no_page_of_18000_attempts_exceeds_1_mb(project, cases, repetitions):
    project.write(f"{KIT}/fixture.jsonl", [case(number) for number in range(1, cases + 1)])
    project.score(varied_rows("ab", cases, repetitions)).ok()
    project.publish()
    assert max(path.stat().st_size for path in project.site.rglob("*.html")) <= 1_000_000
    assert f'id="case-c{cases}"' in project.page(f"{RUN}/cases/{-(-cases // 50)}/index.html")


def test_long_outputs_move_to_pages_of_their_own_when_one_page_would_be_too_heavy(project):
    project.add_kit(cases=[case(number) for number in range(1, 51)])
    rows = [row(number, output=f"{number} " * 20_000) for number in range(2, 51)]
    _, page = published(project, [row(1), *rows])
    assert max(path.stat().st_size for path in project.site.rglob("*.html")) <= 1_000_000
    assert page.texts("samp") == [answer(1)]
    assert "7.html#case-c7" in page.values("href")
    assert read_page(project, f"{RUN}/cases/1/7.html").texts("samp") == ["7 " * 20_000]
    assert broken_links(project.site) == []


def test_classes_fields_and_cut_off_replies_have_figures_to_cite(project):
    links = (f"[](evidence:pets/v1/run-1#a.{name})" for name in ("class-plain", "wrong-name", "unfinished-replies"))
    project.write("site/guides/g.md", "# G\n\n" + " | ".join(links))
    published(
        project, [row(1, finish_reason="stop"), row(2, output=answer(2, name="Rex")), row(3, finish_reason="length")]
    )
    assert "1 of 2 | 1 of 3 (1 reply cut off) | 1" in read_page(project, "guides/g/index.html").text()
    assert broken_links(project.site) == []


def test_the_csv_reads_back_whole(project):
    awkward = 'a "quoted", word;\r\nand\tmore\u2028é'
    usage = {"prompt_tokens": 7, "completion_tokens": 2}
    published(project, [row(1, output=awkward), row(1, attempt=2, output=answer(2), latency_ms=1.5, usage=usage)])
    first, second = csv.reader(io.StringIO(project.page(f"{RUN}/results.csv").partition("\n")[2], newline=""))
    assert first[:15] == ["a", "c1", "plain", "1", "1", "false", "parse", "false", "false", "", "", "", "", "", awkward]
    assert second[4:15] == ["2", "true", "task", "true", "true", "false", "animal name", "1.5", "7", "2", answer(2)]


def test_the_csv_opens_in_excel_and_says_what_each_request_cost(project):
    usage = {"prompt_tokens": 7, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 5}, "cost": 0.25}
    rows = [row(1, output="é", usage=usage, finish_reason="=stop"), row(2, transport_status="timeout", output=None)]
    published(project, rows)
    data = (project.site / RUN / "results.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfconfiguration_id,")
    found = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    columns = ("output", "model_id", "cached_tokens", "reported_cost", "transport_status", "finish_reason")
    assert [[cells[name] for name in columns] for cells in found] == [
        ["é", "scripted-a", "5", "0.25", "ok", "'=stop"],
        ["", "scripted-a", "", "", "timeout", ""],
    ]


def test_the_cost_of_an_accepted_answer_can_come_from_the_charge_and_timeouts_always_show(project):
    rows = [row(number, usage={"cost": 0.5}) for number in (1, 2, 3)]
    page, _ = published(project, [*rows, *(row(n, "b", transport_status="timeout", output=None) for n in (1, 2, 3))])
    assert page.text("a.cost-per-accepted") == "$0.50"
    assert "Reported charge per accepted answer" in page.text("cost")
    assert "scripted-b · 3 requests timed out." in page.text("cost")
