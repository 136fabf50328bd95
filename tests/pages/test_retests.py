"""A re-test reports only what happened: one model against itself, under one key, in the order in which it ran."""

import re

from tests.pages.showcase import notice
from tests.pages.test_models import add_run
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, case, configuration, manifest, row

WRONG = {"output": "No."}


def retests(project):
    page = read_page(project, "kits/pets/index.html")
    return page.text("retests") if "retests" in page.values("id") else ""


def pairs(project):
    return re.findall(r"([\w-]+) → ([\w-]+) (v\d)", retests(project))


def add_v2(project):
    cases = [case(1, expected={"animal": "unknown", "name": "Pet 1"}), case(2), case(3)]
    settings = project.read(f"{KIT}/kit.yaml") + "revision: {of: v1, reason: A wrong label.}\n"
    project.add_kit("kits/pets/v2", cases, settings=settings)


def test_a_model_is_paired_with_its_own_last_run_and_never_by_its_slot(project):
    add_run(project, "first", 1, {"mini": [1], "other": [1, 2]})
    add_run(project, "second", 2, {"large": [1, 2, 3]})
    add_run(project, "third", 3, {"new": [3], "mini": [2, 3]})
    project.publish()
    assert pairs(project) == [("first", "third", "v1")]
    text = retests(project)
    assert "mini 1 → 2 accepted, of the 3 answers" in text
    assert "Improved 2 cases c2 0/1 → 1/1 c3 0/1 → 1/1 Regressed 1 case c1 1/1 → 0/1" in text
    assert not {"large", "other", "new"} & set(text.split())


def test_two_settings_of_a_model_each_follow_their_own(project):
    for run_id, day, efforts in (("one", 1, ["low", "high"]), ("two", 2, ["high", "low"])):
        named = dict(zip("ab", efforts, strict=True))
        entries = [configuration(name, model_id="m", parameters={"effort": named[name]}) for name in named]
        rows = [row(number, name, **(WRONG if named[name] == "low" else {})) for name in named for number in (1, 2, 3)]
        project.score(rows, manifest(configurations=entries, run_id=run_id, started_at=f"2026-06-0{day}T09:00Z")).ok()
    add_run(project, "three", 3, {"m": [1]}, parameters={"effort": "medium"})
    project.publish()
    later, _, earlier = retests(project).partition("one → two")
    assert sorted(re.findall(r"(\d → \d) accepted", earlier)) == ["0 → 0", "3 → 3"]
    assert "different settings" in later and "different settings" not in earlier


def test_a_rescore_is_no_retest_and_no_pair_crosses_keys(project):
    add_run(project, "one", 1, {"m": [1, 2, 3]})
    add_run(project, "two", 2, {"m": [1, 2]})
    project.release().ok()
    add_v2(project)
    project.run("rescore", "pets/v1/one", "--to", "pets/v2").ok()
    project.publish()
    assert pairs(project) == [("one", "two", "v1")]
    assert "3 of 3 accepted (since scored again)" in retests(project)
    project.run("rescore", "pets/v1/two", "--to", "pets/v2").ok()
    project.publish()
    assert pairs(project) == [("one", "two", "v2")]
    assert "m 2 → 1 accepted" in retests(project)


def test_equal_dates_follow_their_releases_and_within_one_release_have_no_order(project):
    add_run(project, "zebra", 1, {"m": [1]})
    project.release().ok()
    add_run(project, "apple", 1, {"m": [1, 2]})
    add_run(project, "x", 2, {"twin": [1]})
    add_run(project, "y", 2, {"twin": [2]})
    project.publish()
    assert pairs(project) == [("zebra", "apple", "v1")]
    assert "in the order of their release" in retests(project)
    add_v2(project)
    for run_id in ("apple", "zebra"):
        project.run("rescore", f"pets/v1/{run_id}", "--to", "pets/v2").ok()
        project.release().ok()
    project.run("build").ok()
    assert pairs(project) == [("zebra", "apple", "v2")]


def test_the_order_is_by_the_instant_whatever_the_zone_or_the_release(project):
    for run_id, started in (("a-later", "2026-06-01T08:00:00+00:00"), ("b-earlier", "2026-06-01T12:00:00+09:00")):
        project.score([row(1)], manifest("a", run_id=run_id, started_at=started)).ok()
        project.release().ok()
    project.run("build").ok()
    assert pairs(project) == [("b-earlier", "a-later", "v1")]


def test_each_side_has_its_status_and_a_withdrawn_run_is_passed_over(project):
    for day, run_id in enumerate(("one", "two", "three"), 1):
        add_run(project, run_id, day, {"m": range(1, day + 1)})
    project.release().ok()
    project.write("site/notices/d.md", notice("dispute", "pets/v1/one"))
    project.write("site/notices/w.md", notice("withdrawal", "pets/v1/two"))
    project.publish()
    assert pairs(project) == [("one", "three", "v1")]
    assert "one · 1 June 2026 1 of 3 accepted (disputed)" in retests(project)


def test_only_the_cells_that_both_ran_are_compared(project):
    whole = [row(number, "a", turn, **(WRONG if turn == 1 else {})) for number in (1, 2, 3) for turn in (1, 2)]
    project.score(whole, manifest("a", run_id="whole", repetitions=2)).ok()
    # The same answers again, less one that was wrong and the whole of case 3.
    later = manifest("a", run_id="part", repetitions=2, started_at="2027-01-02T09:00:00+00:00")
    project.score(whole[1:4], later).ok()
    project.publish()
    text = retests(project)
    assert "2 → 2 accepted, of the 3 answers that both runs have" in text
    assert "Improved 0 cases Regressed 0 cases Unchanged: 2. Left out, as one run lacks them: 1." in text
    assert "2 of 3 accepted (3 answers missing)" in text


def test_a_long_list_of_moves_is_whole_on_a_page_of_its_own(project):
    numbers = range(1, 41)
    project.add_kit(cases=[case(number) for number in numbers])
    project.score([row(number) for number in numbers]).ok()
    later = manifest("a", run_id="again", started_at="2027-01-02T09:00:00+00:00")
    project.score([row(number, **WRONG) for number in numbers], later).ok()
    project.publish()
    assert "See all 40" in retests(project)
    whole = read_page(project, f"{KIT}/receipts/again/regressed/a/index.html")
    assert [text.split()[0] for text in whole.texts("li")] == [f"c{number}" for number in numbers]
    assert broken_links(project.site) == []
