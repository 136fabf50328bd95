"""What is ranked, what is not, and what a ranking may say."""

from xml.etree import ElementTree

import pytest

from tests.pages.showcase import notice
from tests.pages.test_rankings import SVG, marks, table_rows
from tests.support.html import broken_links, read_page
from tests.support.projects import DEMO, KIT, case, configuration, manifest, row

RUN = f"{KIT}/receipts/run-1"
KIT_PAGE = "kits/pets/index.html"
SETTINGS = "format: 1\nfields: {animal: equals, name: equals}\n"
TOO_FEW = "scripted-a is first, 33.3 points ahead of scripted-b, but 3 cases are too few to tell that from chance."


def scoring(**accepted):
    """Rows in which each configuration gets so many of the three cases right."""
    return [
        row(number, name, **({} if number <= count else {"output": "No."}))
        for name, count in accepted.items()
        for number in (1, 2, 3)
    ]


def ranks(project, url):
    return [(found.query["model"], cells.texts("td")[0]) for cells, found in table_rows(project.page(url))]


def drawn_words(project, url):
    return " ".join(text.text for text in ElementTree.fromstring(project.page(url)).iter(f"{SVG}text"))


def test_ties_share_a_rank_and_an_incomplete_result_has_none(project):
    silent = [row(number, "silent", transport_status="timeout", output=None) for number in (1, 2, 3)]
    project.add_kit().score([row(1, "partial"), *silent, *scoring(d=1, b=2, a=3, c=2)]).ok()
    project.publish()
    expected = {"a": "1", "b": "=2", "c": "=2", "d": "4", "partial": "", "silent": ""}
    for url in (f"{RUN}/index.html", KIT_PAGE):
        assert dict(ranks(project, url)) == expected
        assert [rank for _, rank in ranks(project, url)] == list(expected.values())


@pytest.mark.parametrize(
    ("sampling", "claim"),
    [
        ("", "These counts hold for these 3 cases only, so no winner is named."),
        ("sampling: fixed\n", TOO_FEW),
        ("sampling: random\npopulation: pets\n", TOO_FEW),
    ],
)
def test_the_words_follow_how_the_cases_were_chosen(project, sampling, claim):
    project.add_kit(settings=SETTINGS + sampling).score(scoring(a=3, b=2, c=1)).ok()
    project.publish()
    on_pages = [read_page(project, url).text("ranking") for url in (f"{RUN}/index.html", KIT_PAGE)]
    for text in (*on_pages, drawn_words(project, f"{RUN}/charts/ranking.svg")):
        assert claim in text
        assert ("first" in text) == bool(sampling)
        assert ("95% interval" in text) == ("population" in sampling)


def test_the_first_of_the_ranked_is_not_called_the_first_of_all(project):
    project.add_kit(settings=SETTINGS + "sampling: random\npopulation: pets\n")
    project.score([row(1, "low", output="No."), row(1, "partial"), *scoring(a=2, b=1)]).ok()
    project.publish()
    assert ranks(project, f"{RUN}/index.html") == [("a", "1"), ("b", "2"), ("partial", ""), ("low", "")]
    text = read_page(project, f"{RUN}/index.html").text("ranking")
    assert text.startswith("scripted-a is first") and "; scripted-partial, listed apart, may be better still." in text


def test_the_only_ranked_result_has_no_rank(project):
    project.add_kit().score([row(1, "partial"), *scoring(a=1)]).ok()
    project.publish()
    assert ranks(project, KIT_PAGE) == [("a", ""), ("partial", "")]
    assert "Rank" not in read_page(project, KIT_PAGE).texts("th")
    for _, found in marks(project.page(f"{RUN}/charts/ranking.svg")):
        assert found.text.split().count("1") == found.text.count("1 of") + found.text.count("of 1")


def test_a_demo_ranks_nowhere_and_two_configurations_lead_with_no_ranking(project):
    project.add_kit().score(scoring(x=3, y=2, z=1), mode=DEMO).ok()
    project.score(scoring(a=1, b=2)).ok()
    project.publish()
    assert ranks(project, KIT_PAGE) == [("b", "1"), ("a", "2")]
    assert not list(project.site.glob(f"{KIT}/receipts/demo/charts/*"))
    for run in ("demo", "run-1"):
        assert 'class="ranks' not in project.page(f"{KIT}/receipts/{run}/index.html")
    assert len(marks(project.page(f"{RUN}/charts/ranking.svg"))) == 2


def test_a_rescore_takes_the_place_of_its_origin_until_it_is_withdrawn(project):
    project.add_kit().score(scoring(a=3, b=2, c=1)).ok()
    project.score(scoring(d=2), manifest("d", run_id="run-2")).ok()
    project.release().ok()
    cases = [case(1, expected={"animal": "unknown", "name": "Pet 1"}), case(2), case(3)]
    project.add_kit("kits/pets/v2", cases, settings=SETTINGS + "revision: {of: v1, reason: A wrong label.}\n")
    project.run("rescore", "pets/v1/run-1", "--to", "pets/v2").ok()
    project.publish()
    page = read_page(project, KIT_PAGE)
    assert ranks(project, KIT_PAGE) == [("a", "1"), ("b", "2"), ("c", "3")]
    assert "Ranking under v2" in page.text("ranking") and "3 of 3" not in page.text("ranking")
    assert "scripted-d" in page.text("other-rankings") and "scripted-a" not in page.text("other-rankings")
    assert all("since scored again" in found.text for _, found in marks(project.page(f"{RUN}/charts/ranking.svg")))

    project.write("site/notices/copy.md", notice("withdrawal", "pets/v2/run-1"))
    project.publish()
    assert ranks(project, KIT_PAGE) == [("a", "1"), ("d", "=2"), ("b", "=2"), ("c", "4")]


@pytest.mark.parametrize(("kind", "status"), [("withdrawal", "withdrawn"), ("removal", "removed")])
def test_a_chart_keeps_its_address_and_loses_its_figures_when_its_run_is_taken_down(project, kind, status):
    project.add_kit().score(scoring(a=3, b=2, c=1)).ok()
    project.publish()
    charts = [path.relative_to(project.site) for path in project.site.glob("kits/**/charts/*.svg")]
    assert len(charts) == 8
    project.write("site/notices/run.md", notice(kind, "pets/v1/run-1"))
    project.publish()
    for url in charts:
        assert "No results to show" in drawn_words(project, url) and "scripted" not in project.page(url)
    assert f"Status: {status}" in drawn_words(project, f"{RUN}/charts/ranking.svg")
    assert "ranking" not in read_page(project, KIT_PAGE).values("id")


def test_one_model_twice_is_told_apart(project):
    project.add_kit()
    for run_id in ("run-1", "run-2"):
        entries = [configuration(name, model_id="scripted") for name in ("hot", "cold")]
        project.score(scoring(hot=2, cold=2), manifest(configurations=entries, run_id=run_id)).ok()
    project.publish()
    assert len({cells.texts("th")[0] for cells, _ in table_rows(project.page(KIT_PAGE))}) == 4
    assert len({found.text for _, found in marks(project.page(f"{KIT}/charts/ranking.svg"))}) == 4


def test_two_runs_of_a_model_with_other_settings_both_rank_and_say_how_they_differ(project):
    project.add_kit()
    for day, accepted in ((1, 3), (2, 1)):
        entry = configuration("a", parameters={"temperature": day, "seed": 7})
        stated = manifest(configurations=[entry], run_id=f"day-{day}", started_at=f"2027-01-0{day}T09:00:00Z")
        project.score(scoring(a=accepted), stated).ok()
    project.publish()
    assert ranks(project, KIT_PAGE) == [("a", "1"), ("a", "2")]
    for text in (read_page(project, KIT_PAGE).text("ranking"), drawn_words(project, f"{KIT}/charts/ranking.svg")):
        assert "temperature: 1 · day-1" in text and "temperature: 2 · day-2" in text and "seed" not in text


def test_a_prompt_is_a_setting_and_a_long_setting_is_told_in_a_word(project):
    project.add_kit()
    strict = {"response_format": {"type": "json_schema", "json_schema": {"name": "pets " * 20}}, "stop": ["end"] * 20}
    for day, (prompt, parameters) in enumerate([("short", {}), ("long", {}), ("long", strict)], 1):
        stated = {"run_id": f"day-{day}", "started_at": f"2027-01-0{day}T09:00:00Z", "prompt_version": prompt}
        entry = configuration("a", parameters=parameters)
        project.score(scoring(a=4 - day), manifest(configurations=[entry], **stated)).ok()
    project.publish()
    assert ranks(project, KIT_PAGE) == [("a", "1"), ("a", "2"), ("a", "3")]
    text = read_page(project, KIT_PAGE).text("ranking")
    assert "prompt: short, response_format: not set, stop: not set · day-1" in text
    assert "prompt: long, response_format: json_schema, stop: set · day-3" in text


def test_a_model_that_was_run_again_ranks_by_its_latest_complete_result(project):
    project.add_kit()
    for day, rows in enumerate([scoring(a=3, b=2), scoring(a=1), [row(1)]], 1):
        ids = {found["configuration_id"] for found in rows}
        project.score(rows, manifest(sorted(ids), run_id=f"day-{day}", started_at=f"2027-01-0{day}T09:00:00Z")).ok()
    project.publish()
    rows = [
        (found.query["model"], found.run, cells.texts("td")[0]) for cells, found in table_rows(project.page(KIT_PAGE))
    ]
    assert rows == [("b", "day-1", "1"), ("a", "day-2", "2"), ("a", "day-3", ""), ("a", "day-1", "")]
    assert [found.run for _, found in marks(project.page(f"{KIT}/charts/ranking.svg"))] == ["day-1", "day-2"]
    dots = [link.find(f"{SVG}circle") for link, _ in marks(project.page("models/scripted-a/charts/pets-v1.svg"))]
    by_time = sorted((int(dot.get("cx")), int(dot.get("cy")), dot.get("class")) for dot in dots if dot is not None)
    assert [style for _, _, style in by_time] == ["dot", "dot", "hollow"] and by_time[0][1] < by_time[1][1]


def test_a_chart_over_time_has_a_colour_for_each_setting_and_numbers_its_dots(project):
    project.add_kit()
    for day, parameters in enumerate([{}, {"effort": "high"}, {}], 1):
        entry = configuration("a", parameters=parameters)
        stated = manifest(configurations=[entry], run_id=f"day-{day}", started_at=f"2027-01-0{day}T09:00:00Z")
        project.score(scoring(a=4 - day), stated).ok()
    project.publish()
    url = "models/scripted-a/charts/pets-v1.svg"
    drawn = marks(project.page(url))
    dots = [(found.text, dot.get("class")) for link, found in drawn for dot in link.iter(f"{SVG}circle")]
    assert sorted(dots) == [("(1) 100%", "dot tone-1"), ("(2) 66.7%", "dot"), ("(3) 33.3%", "dot tone-1")]
    assert "effort: high effort: not set Answers accepted 0%" in drawn_words(project, url)
    latest = read_page(project, "models/scripted-a/index.html").text("results")
    assert "Before: 3 of 3 accepted · day-1" in latest.partition("day-2")[0]
    assert "Before: 3 of 3 accepted · effort: not set · day-1" in latest.partition("day-2")[2]


def test_a_file_says_what_it_is_and_asks_for_nothing(project):
    project.add_kit().score(scoring(a=3, b=2, c=1)).ok()
    project.write(f"{KIT}/README.fr.md", "# Animaux\n\nTrouver l’animal.\n")
    project.run("build", "--drafts", "--out", project.root / "preview").ok()
    assert "Status: draft" in project.read(f"preview/{RUN}/charts/ranking.svg")
    project.publish()
    words = drawn_words(project, f"{RUN}/charts/classes.svg")
    assert words.startswith("Pets v1: Results by class of case") and "draft" not in words
    assert "Test evidence · pets/v1 · run run-1" in words
    assert words.endswith(f"https://evidence.example/team/{RUN}/index.html")
    assert "66,7" in drawn_words(project, f"fr/{RUN}/charts/ranking.svg")
    assert not any(
        word in project.page(f"{RUN}/charts/ranking.svg") for word in ("url(", "@import", "<image", "<script")
    )


def test_any_pair_that_a_guide_cites_has_its_anchor(project):
    project.add_kit().score(scoring(**{f"m{number}": 3 - number // 4 for number in range(12)})).ok()
    project.write("site/guides/g.md", "# G\n\nSee [](evidence:pets/v1/run-1#m0.lead-over-m11).\n")
    project.publish()
    assert broken_links(project.site) == []
    assert read_page(project, f"{RUN}/index.html").text("m0.lead-over-m11").endswith(": 66.7 points")


def test_runs_that_differ_in_their_prompts_say_so_and_are_compared_case_by_case(project):
    project.add_kit().score(scoring(a=3)).ok()
    other = manifest("b", run_id="run-2", prompt_version="other", repetitions=1, repetitions_by_case={"c1": 2})
    project.score([*scoring(b=2), row(1, "b", 2)], other).ok()
    project.publish()
    text = read_page(project, KIT_PAGE).text("ranking")
    assert "different prompts" in text
    assert "1 case won · 0 lost" in text
