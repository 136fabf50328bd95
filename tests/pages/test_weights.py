"""No page passes 1 MB, and whatever a page leaves out is a link away."""

import json
import re
import shutil

import pytest

from tests.pages.contests import ESSAY_SCHEMA
from tests.pages.showcase import notice
from tests.support.html import Html, broken_links, read_page
from tests.support.projects import KIT, REPOSITORY, answer, case, configuration, make_project, manifest, row

RUN = f"{KIT}/receipts/run-1"
SHAPES = {2: (30, 3), 3: (30, 2), 6: (30, 1), 12: (15, 1)}  # by models: cases and repetitions
SHIPPED = {"support-extraction": (2, 3, 6), "feedback-evaluation": (2, 3, 6, 12)}
GRADED = "format: 2\noutput: text\nheadline: score\nfields: {essay: graded}\n"
SPENT = {"usage": {"prompt_tokens": 900, "completion_tokens": 40}, "latency_ms": 400}


def model_ids(count):
    return [f"anthropic/claude-3-5-sonnet-202410-{number:03}" for number in range(count)]


def score(project, kit, models, repetitions, reply):
    """`reply` is given a case and whether to be right. Later models are right more often."""
    cases = [json.loads(line) for line in project.read(f"kits/{kit}/v1/fixture.jsonl").splitlines()]
    names = model_ids(models)
    rows = [
        row(1, name, repetition, case_id=found["id"], **SPENT) | reply(found, (number + repetition) % (3 + place) > 0)
        for number, found in enumerate(cases)
        for place, name in enumerate(names)
        for repetition in range(1, repetitions + 1)
    ]
    entries = [configuration(name, model_id=name, rates={"input": n + 1, "output": 9}) for n, name in enumerate(names)]
    graders = {"graders": [{"id": "judge", "kind": "model", "name": "A scripted judge"}]} if "graded" in kit else {}
    project.score(rows, manifest(configurations=entries, run_id=f"of-{models}", **graders), kit=kit).ok()
    return len(rows)


def keyed(found, is_right):
    first = {name: value[0] if name == "evidence_quote" else value for name, value in found["expected"].items()}
    return {"output": json.dumps(first) if is_right else "No."}


def graded(found, is_right):
    return {"output": "An essay.", "grades": {"essay": {"by": "judge", "verdict": int(is_right)}}}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("small"))
    for models, (count, repetitions) in SHAPES.items():
        cases = [case(number, **{"class": f"class-{number % 5}"}) for number in range(1, count + 1)]
        project.add_kit(f"kits/pets-{models}/v1", cases)
        essays = [found | {"expected": {}} for found in cases]
        project.add_kit(f"kits/graded-{models}/v1", essays, ESSAY_SCHEMA, GRADED)
        project.write(f"kits/graded-{models}/v1/controls.json", [])
        for kit, reply in ((f"pets-{models}", keyed), (f"graded-{models}", graded)):
            project.write(f"kits/{kit}/v1/README.fr.md", "# Animaux\n\nTrouver l’animal et son nom.\n")
            assert score(project, kit, models, repetitions, reply) == 180
    for kit, counts in SHIPPED.items():
        shutil.copytree(REPOSITORY / "kits" / kit, project.root / "kits" / kit)
        cases = len(project.read(f"kits/{kit}/v1/fixture.jsonl").splitlines())
        for models in counts:
            assert score(project, kit, models, 180 // cases // models, keyed) == 180
    project.publish()
    return project


def heaviest(project):
    return max(path.stat().st_size for path in project.site.rglob("*.html"))


def whole_list(project, folder):
    return " ".join(read_page(project, f"{folder}/{file.name}").text() for file in (project.site / folder).iterdir())


def missing_figures(project):
    """The figures of evidence.json that have no anchor on their run's page."""
    runs = [run for kit in json.loads(project.page("evidence.json"))["kits"] for run in kit["receipts"]]
    assert runs
    for run in runs:
        cited = {figure["url"].partition("#")[2] for figure in run["figures"]}
        assert cited
        yield from cited - set(read_page(project, run["url"]).values("id"))


def test_the_page_of_a_small_run_shows_everything(small):
    assert list(missing_figures(small)) == []
    assert [*small.site.glob("**/more/configurations"), *small.site.glob("**/more/comparisons")] == []
    folder = "kits/pets-12/v1/receipts/of-12"
    cite = read_page(small, f"{folder}/index.html").text("cite")
    assert all(name in cite for name in model_ids(12)) and f"{folder}/index.html#anthropic-" in cite
    for url in ("index.html", "cases/1/index.html"):
        assert small.page(f"{folder}/{url}").count('<a class="m ') == 180
    assert broken_links(small.site) == []


def test_a_crowded_page_keeps_every_figure_and_leads_to_all_that_moved(project):
    project.add_kit()
    score(project, "pets", 120, 1, keyed)
    project.publish()
    assert list(missing_figures(project)) == []
    folder = f"{KIT}/receipts/of-120"
    moved = {f"more/comparisons/index.html#{section}" for section in ("by-class", "against-cost")}
    links = set(read_page(project, f"{folder}/index.html").values("href"))
    assert {*moved, "more/configurations/index.html", "cases/1/index.html"} <= links
    cite = whole_list(project, f"{folder}/more/configurations")
    assert all(name in cite for name in model_ids(120)) and f"{folder}/index.html#anthropic-" in cite
    assert broken_links(project.site) == []


def test_a_kit_with_many_runs_and_retests_stays_under_1_mb(project):
    project.add_kit(cases=[case(number) for number in range(1, 9)])
    names = [f"{'a-long-name-' * 9}{number}" for number in range(6)]
    for day in range(100):
        rows = [row(n, name, **({"output": "No."} if (n + day) % 2 else {})) for n in range(1, 9) for name in names]
        started = f"{1927 + day}-01-01T09:00:00+00:00"
        project.score(rows, manifest(names, run_id=f"run-{day}", started_at=started)).ok()
    project.publish()
    assert heaviest(project) <= 1_000_000
    assert "run-0" in read_page(project, "kits/pets/index.html").texts("a")


def test_below_a_ranking_the_models_stand_in_its_order(project):
    ranked = ["best", "good", "poor"]
    rows = [
        row(number, name, **SPENT, **({"output": answer(number, name="x")} if number <= place + 1 else {}))
        for place, name in reversed(list(enumerate(ranked)))
        for number in (1, 2, 3)
    ]
    project.add_kit(cases=[case(number, **{"class": "all"}) for number in (1, 2, 3)]).score(rows).ok()
    project.publish()
    page = read_page(project, f"{RUN}/index.html")
    for section in ("ranking", "outcomes", "matrix", "cases", "fields", "cost", "provenance"):
        assert list(dict.fromkeys(re.findall(r"scripted-(best|good|poor)", page.text(section)))) == ranked, section
    assert "scripted-best" in page.text("best.task-acceptance") in page.text("ranking")
    unfolded = Html(re.sub("(?s)<details>.*?</details>", "", project.page(f"{RUN}/index.html")))
    assert "2 of 3" not in unfolded.text("outcomes")
    assert "classes.svg" not in project.page(f"{RUN}/index.html")


@pytest.mark.parametrize(("models", "classes"), [(300, 5), (100, 70)])
def test_a_crowded_run_stays_under_1_mb(project, models, classes):
    project.add_kit(cases=[case(number, **{"class": f"class-{number}"}) for number in range(1, classes + 1)])
    score(project, "pets", models, 1, keyed)
    project.publish()
    assert heaviest(project) <= 1_000_000
    anchors = read_page(project, f"{KIT}/receipts/of-{models}/index.html").values("id")
    assert sum(".class-" in anchor for anchor in anchors) == models * classes
    assert sum(anchor.endswith(".task-acceptance") for anchor in anchors) == models


def test_a_run_whose_figures_cannot_fit_a_page_is_not_released(project):
    names = [f"{number}-{'x' * 110}" for number in range(70)]
    project.add_kit(cases=[case(number, **{"class": f"class-{number}"}) for number in range(1, 101)])
    project.score([row(1, name) for name in names]).ok()
    project.release().refused("receipts/run-1.json", "70 models", "limit of 1 MB", "several smaller runs")
    assert not (project.root / "site/releases").exists()


def test_many_notices_go_on_to_pages_of_their_own(project):
    project.add_kit().score().ok()
    for number in range(300):
        text = f"Reason number {number}. " + "More words. " * 300
        project.write(f"site/notices/n{number}.md", notice("dispute", "pets/v1#case-c2", text))
    project.publish()
    assert heaviest(project) < 500_000
    for folder in (f"{KIT}/more/notices", f"{RUN}/more/notices", "releases/0001"):
        pages = " ".join(file.read_text(encoding="utf-8") for file in (project.site / folder).glob("*.html"))
        assert len(set(re.findall(r"Reason number (\d+)", pages))) == 300
    assert "All 300 notices" in read_page(project, f"{RUN}/index.html").texts("a")
    assert broken_links(project.site) == []


def test_the_wrong_answers_and_fields_that_a_page_leaves_out_are_listed(project):
    fields = [f"f{number}" for number in range(120)]
    schema = {"type": "object", "properties": {name: {"enum": ["yes", "no"]} for name in fields}}
    settings = "format: 1\nfields:\n" + "".join(f"  {name}: equals\n" for name in fields)
    project.add_kit(cases=[case(1, expected=dict.fromkeys(fields, "yes"))], schema=schema, settings=settings)
    project.score([row(1, name, output=json.dumps(dict.fromkeys(fields, "no"))) for name in "abcde"]).ok()
    project.publish()
    page = read_page(project, f"{RUN}/index.html")
    assert re.findall(r"and \d+ more", page.text()) == [text for text in page.texts("a") if text.startswith("and ")]
    assert whole_list(project, f"{RUN}/more/answers").count("scripted-e: 1") == 120
    assert "f119 · scripted-e: 1 of 1" in whole_list(project, f"{RUN}/more/fields")
    assert broken_links(project.site) == []


def test_every_retest_and_guide_can_be_reached(project):
    project.add_kit()
    names = [f"m{number}" for number in range(45)]
    for day in (1, 2):
        stated = manifest(names, run_id=f"run-{day}", started_at=f"2027-01-0{day}T09:00:00+00:00")
        project.score([row(1, name) for name in names], stated).ok()
    for number in range(502):
        project.write(f"site/guides/g{number}.md", f"# Guide {number}\n")
    project.publish()
    assert "more/retests/index.html" in read_page(project, "kits/pets/index.html").values("href")
    assert set(re.findall(r"scripted-(m\d+)", whole_list(project, "kits/pets/more/retests"))) == set(names)
    assert "guides/index.html" in read_page(project, "index.html").values("href")
    assert read_page(project, "guides/page-2.html").text().count("Guide ") == 2


@pytest.mark.parametrize(("section", "is_there"), [("ranking", True), ("by-class", True), ("against-cost", False)])
def test_a_section_can_be_cited_if_the_run_has_it(project, section, is_there):
    project.add_kit().score([row(number, name) for number in (1, 2, 3) for name in "abc"]).ok()
    project.write("site/guides/g.md", f"# G\n\nSee [there](evidence:pets/v1/run-1#{section}).\n")
    if is_there:
        project.publish()
        assert f"../../{RUN}/index.html#{section}" in read_page(project, "guides/g/index.html").values("href")
        assert broken_links(project.site) == []
    else:
        project.release().refused(f"has no #{section}")
