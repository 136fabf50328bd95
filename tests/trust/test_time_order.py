"""The order of runs in time is known or it is not shown, and a rescored run is the same run as its origin."""

import random
import re
from datetime import UTC, datetime
from itertools import combinations
from types import SimpleNamespace

import pytest

from tests.support.html import broken_links, read_page
from tests.support.projects import case, row

MONTHS = {"jan": 9, "feb": 7, "mar": 5, "apr": 3}  # how many of ten answers are right
MODEL, CHART, KIT_PAGE = "models/m/index.html", "models/m/charts/pets-v1.svg", "kits/pets/index.html"
SETTINGS = "format: 2\nfields:\n  animal: equals\n  name: equals\n"


@pytest.fixture
def project(project):
    return project.add_kit(cases=[case(number) for number in range(1, 11)], settings=SETTINGS)


def add_month(project, name, started=None):
    rows = [row(number, **({"output": "No."} if number > MONTHS[name] else {})) for number in range(1, 11)]
    provenance = {"run_id": name, "source": "A spreadsheet", "configurations": [{"id": "a", "model_id": "m"}]}
    project.score(rows, provenance | ({"started_at": started} if started else {})).ok()


def add_dated_months(project):
    for number, name in enumerate(MONTHS, 1):
        add_month(project, name, f"2026-0{number}-01T09:00:00Z")
    project.release().ok()
    project.run("revise", "pets", "--reason", "A better key.").ok()


def charted(project):
    return [int(share) for _, share in sorted(set(re.findall(r"\((\d)\) (\d+)\.0%", project.page(CHART))))]


def retested(project):
    return re.findall(r"(\w+) → (\w+) v\d", read_page(project, KIT_PAGE).text("retests"))


def test_runs_in_no_known_order_are_no_trend_and_none_is_the_latest(project):
    for name in MONTHS:
        add_month(project, name)
    project.publish()
    assert (charted(project), retested(project)) == ([], [])
    model, kit = read_page(project, MODEL).text(), read_page(project, KIT_PAGE).text()
    assert "from the earliest" not in model and "Latest results" not in model
    assert all(f"{right} of 10" in model for right in MONTHS.values())
    assert "No model has been run twice" not in kit
    assert all("which came first" in text for text in (model, kit, project.page("index.html")))


def test_undated_runs_are_in_the_order_of_their_releases(project):
    for name in MONTHS:
        add_month(project, name)
        project.release().ok()
    project.run("build").ok()
    assert charted(project) == [90, 70, 50, 30]
    assert retested(project) == [("mar", "apr"), ("feb", "mar"), ("jan", "feb")]


def test_an_undated_run_follows_one_that_was_released_earlier_that_day(project):
    add_month(project, "jan", datetime.now(UTC).isoformat())
    project.release().ok()
    add_month(project, "apr")
    project.publish()
    assert (charted(project), retested(project)) == ([90, 30], [("jan", "apr")])


def test_no_line_goes_through_two_runs_in_no_known_order(project):
    add_month(project, "jan")
    project.release().ok()
    add_month(project, "feb")
    add_month(project, "mar")
    project.publish()
    assert sorted(retested(project)) == [("jan", "feb"), ("jan", "mar")]
    assert len(charted(project)) == 3 and 'class="trend' not in project.page(CHART)


def test_rescoring_the_newest_run_leaves_its_fall_on_the_chart(project):
    add_dated_months(project)
    project.run("rescore", "pets/v1/apr").ok()
    project.publish()
    assert charted(project) == [90, 70, 50, 30]
    assert re.search(r"mar[^%]*since tested again", read_page(project, KIT_PAGE).text("other-rankings"))


def test_rescoring_the_oldest_run_does_not_make_it_the_latest(project):
    add_dated_months(project)
    project.run("rescore", "pets/v1/jan").ok()
    project.publish()
    for url, anchor in (("index.html", "results"), ("models/index.html", "main"), (MODEL, "results")):
        text = read_page(project, url).text(anchor)
        assert "30.0%" in text and "90.0%" not in text, url
    assert "since tested again" in read_page(project, KIT_PAGE).text("ranking")
    assert broken_links(project.site) == []


def test_a_rescored_run_is_counted_once(project):
    add_dated_months(project)
    for name in MONTHS:
        project.run("rescore", f"pets/v1/{name}").ok()
    project.publish()
    for url in ("index.html", MODEL, KIT_PAGE):
        assert set(re.findall(r"(\d+) runs", read_page(project, url).text())) == {"4"}, url


@pytest.mark.parametrize("seed", range(3))
def test_stages_claim_only_what_dates_or_releases_say(seed):
    from generator.library.timeline import Moment, in_stages

    def is_before(first, second):
        if first.started and second.started and first.started != second.started:
            return first.started < second.started
        return first.release.number < second.release.number

    rng = random.Random(seed)
    days = [None, *(datetime(2026, 1, day, tzinfo=UTC) for day in range(1, 6))]
    releases = [SimpleNamespace(number=n, record=SimpleNamespace(date="2026-01-03")) for n in range(1, 6)]
    for _ in range(500):
        moments = [Moment(rng.choice(days), rng.choice(releases)) for _ in range(rng.randint(0, 6))]
        stages = in_stages(moments, lambda moment: moment)
        assert sum(map(len, stages)) == len(moments)
        for earlier, later in combinations(stages, 2):
            assert all(is_before(first, second) for first in earlier for second in later)
        if all(moment.started for moment in moments):
            assert not any(is_before(first, second) for stage in stages for first in stage for second in stage)


def add_dated_and_undated(project):
    add_month(project, "jan", "2026-01-01T09:00:00Z")
    add_month(project, "mar", "2026-03-01T09:00:00Z")
    add_month(project, "feb")
    add_month(project, "apr")
    project.release().ok()


def test_undated_runs_do_not_hide_the_order_of_dated_ones(project):
    add_dated_and_undated(project)
    project.run("revise", "pets", "--reason", "A better key.").ok()
    project.run("rescore", "pets/v1/jan").ok()
    project.publish()
    assert retested(project) == [("jan", "mar")]
    for url in ("index.html", MODEL):
        text = read_page(project, url).text("results")
        assert "50.0%" in text and "90.0%" not in text, url
    assert "since tested again" in read_page(project, KIT_PAGE).text("ranking")


def test_add_says_when_a_run_has_no_date(project):
    table = project.write("a.csv", "question,answer,output\nOne?,1,1\nTwo?,2,3\n")
    assert "--date YYYY-MM-DD" in project.run("add", "k", table, "--model", "m").ok().err
    assert "no date" not in project.run("add", "other", table, "--model", "m", "--date", "2026-01-01").ok().err


def test_every_list_has_undated_runs_below_dated_ones_and_marks_them(project):
    add_dated_and_undated(project)
    project.run("build").ok()
    for url, anchor in (("index.html", "runs"), (KIT_PAGE, "receipts"), (MODEL, "pets-v1")):
        text = read_page(project, url).text(anchor)
        assert re.findall(r"(?:jan|feb|mar|apr)\b", text)[:4] == ["mar", "jan", "feb", "apr"], url
        assert set(re.findall(r"(feb|apr|jan|mar)\b(?: v1)?\D*?no date", text)) == {"feb", "apr"}, url


def test_a_board_says_that_newer_results_are_under_another_version(project):
    add_month(project, "jan", "2026-01-01T09:00:00Z")
    rival = {"run_id": "rival", "source": "A sheet", "configurations": [{"id": "a", "model_id": "n"}]}
    project.score([row(number) for number in range(1, 11)], rival | {"started_at": "2026-02-01T09:00:00Z"}).ok()
    project.release().ok()
    project.run("revise", "pets", "--reason", "A better key.").ok()
    project.run("rescore", "pets/v1/jan").ok()
    project.publish()
    text = read_page(project, "index.html").text("results")
    assert "Only m has a current result under v2." in text and "newer results are under v1" in text


def test_a_rescored_run_in_no_known_order_is_not_shown_as_the_latest(project):
    add_month(project, "jan", "2026-01-01T09:00:00Z")
    add_month(project, "apr")
    project.release().ok()
    project.run("revise", "pets", "--reason", "A better key.").ok()
    project.run("rescore", "pets/v1/jan").ok()
    project.publish()
    text = read_page(project, MODEL).text("results")
    assert "Latest results" not in text and "90.0%" in text and "30.0%" in text
    assert "other results are under v1" in read_page(project, "index.html").text("results")
    assert "more under another version" in read_page(project, "models/index.html").text()
