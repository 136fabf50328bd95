"""Sentences as a writer would put them, about three models whose names overlap."""

import re

import pytest

from tests.pages.embedding import RUN, with_three_models
from tests.support.projects import KIT, configuration, make_project, manifest, row

FIGURES = {
    "BIG": "big.task-acceptance",  # Grand 5: 81 of 90
    "MINI": "mini.task-acceptance",  # Grand 5 mini: 59 of 90
    "OTHER": "other.task-acceptance",  # Osprey 2: 67 of 90
    "LEAD": "big.lead-over-mini",
    "TRICKY": "mini.class-tricky",
    "SCHEMA": "mini.schema-pass",
    "WRONG": "mini.wrong-animal",
    "COST": "big.list-cost",
    "MEDIAN": "big.latency-median",
    "READ": "big.input-tokens",  # 10,800
    "WON": "big.wins-over-mini",
    "LOST": "mini.wins-over-big",
}
TRUE = [
    "Grand 5 got [90%](BIG) of the cells right, while Grand 5 mini managed only [66%](MINI).",
    "Osprey 2 sits in the middle at [74.4%](OTHER), about 16 points behind the leader.",
    "Swapping Grand 5 for Grand 5 mini cut acceptance from [90%](BIG) to [66%](MINI).",
    "Grand 5 mini, which costs a fifth of what Grand 5 does, reached [66%](MINI).",
    "Grand 5 beat both Osprey and Grand 5 mini, scoring [90%](BIG).",
    "Grand 5 beat Osprey and Grand 5 mini scored [66%](MINI).",
    "Neither Osprey nor Grand 5 mini matched Grand 5's [90%](BIG).",
    "Grand 5 mini fell behind Grand 5 ([90%](BIG)).",
    "Grand 5 mini was much faster than Grand 5 but scored only [66%](MINI).",
    "Grand 5 outscored its smaller sibling by [24 percentage points](LEAD).",
    "Running all 90 cells through Grand 5 cost [about 4 cents](COST) at list prices.",
    "Each reply of Grand 5 mini was valid JSON ([90 of 90](SCHEMA)), but only [59](MINI) were right.",
    "Grand 5 mini got [59](MINI) right and 31 wrong.",
    "Grand 5 mini failed on [31 of 90](WRONG) animals.",
    "Osprey scored [74%](OTHER), right behind Grand 5.",
    "Osprey (temperature 0.7, top-p 0.95) scored [74%](OTHER), and so did osprey-2-20270101.",
    "On the tricky cases, unlike the plain ones, Grand 5 mini got [21 of 30](TRICKY).",
    "Our house model scored [74%](OTHER).",
    "Grand 5 mini, the budget sibling of Grand 5, managed [66%](MINI).",
    "In our run Osprey, as judged by Grand 5, scored [74%](OTHER).",
    "Grand 5 read [about 11,000](READ) tokens, or roughly [11,000 input tokens](READ).",
    "Grand 5 won [8 cases](WON) that Grand 5 mini lost, and the reverse happened [0 times](LOST).",
    "Grand 5 scored over [89%](BIG), and Osprey [74%](OTHER) of the 30 cases.",
    "Grand 5 had a median latency of [13.2 s](MEDIAN), and its p95 was no worse.",
    "Overall Grand 5 mini got [66%](MINI), and [21 of 30](TRICKY) on the nasty ones.",
    "Unlike on Wild Birds, Grand 5 scored [90%](BIG). It is no good on birds, but scored [90%](BIG).",
    "Birds aside, Grand 5 scored [90%](BIG).",
    "The slowest model took [13.2 s](MEDIAN).",
    "Grand 5 never ran on Wild Birds, and scored [90%](BIG) on Pets.",
]
FALSE = [
    ("[Grand 5 got 66%](MINI) of the cells right.", 'names "Grand 5"'),
    ("The winner was [Grand 5 mini with 90%](BIG).", 'names "Grand 5 mini"'),
    ("Our [House Model scored 90%](BIG).", 'names "House Model"'),
    ("[grand-4o scored 90%](BIG).", 'names "grand-4o"'),
    ("[Grand 5.1 scored 90%](BIG).", 'names "Grand 5.1"'),
    ("[Osprey 3 Max scored 74%](OTHER).", 'names "Osprey 3"'),
    ("[Grand 5 beat Osprey by 24 points](LEAD).", 'names "Osprey"'),
    ("Grand 5 solved [90% of all 1,319](BIG) problems.", 'says "90% of all 1,319"'),
    ("Osprey scored [under 74%](OTHER).", 'says "under 74%"'),
    ("Grand 5 mini scored [over 66%](MINI).", 'says "over 66%"'),
    ("Grand 5 scored [about 100%](BIG).", 'says "about 100%"'),
    ("Grand 5 read [about 12,000](READ) tokens.", 'says "about 12,000"'),
    ("[Grand 5 scored 74%](OTHER).", "is a figure of House Model"),
]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    project = with_three_models(make_project(tmp_path_factory.mktemp("natural")))
    project.write("site/site.yaml", "title: T\nmodels:\n  osprey-2-20270101: House Model\n")
    project.add_kit("kits/birds/v1").write("kits/birds/v1/README.md", "# Wild Birds\n\nText.\n")
    project.write(f"{KIT}/README.de.md", "---\nclass_names: {plain: Einfach}\n---\n# Haustiere\n\nText.\n")

    def check(text, name="g"):
        text = re.sub(rf"\(({'|'.join(FIGURES)})\)", lambda found: f"({RUN}#{FIGURES[found[1]]})", text)
        file = project.write(f"site/guides/{name}.md", f"# G\n\n{text}\n")
        result = project.run("check")
        file.unlink()
        return result

    return check


def test_true_sentences_pass(check):
    check("\n\n".join(TRUE)).ok()


def test_a_wrong_number_or_model_in_a_link_is_refused(check):
    causes = re.findall("error: .*", check("\n\n".join(text for text, _ in FALSE)).refused().err)
    assert len(causes) == len(FALSE), causes
    assert [cause for (_, words), cause in zip(FALSE, causes, strict=True) if words not in cause] == []


def test_a_writer_is_told_where_a_languages_units_go(check):
    check("Grand 5: [13,2 saniye](MEDIAN).", "g.tr").refused("under `claims` in templates/strings/tr.yaml")
    assert "`claims`" not in check("Grand 5: [13.2 furlongs](MEDIAN).").refused().err


@pytest.mark.parametrize("models", [{"x": "Wren (low)", "y": "Wren (high)"}, {"low": "Wren", "high": "Wren"}])
def test_a_name_with_brackets_is_recognised(project, models):
    """The site itself tells two settings of one model apart by their IDs, in brackets."""
    low, high = models
    declared = [configuration(name, model_id=model) for name, model in models.items()]
    project.score([row(n, name) for n in (1, 2, 3) for name in models], manifest(configurations=declared)).ok()
    project.write("site/guides/g.md", f"# G\n\n[Wren (low) got 3 of 3]({RUN}#{low}.task-acceptance)\n")
    project.run("check").ok()
    project.edit("site/guides/g.md", f"#{low}", f"#{high}")
    project.run("check").refused('names "Wren (low)"', "a figure of Wren (high)")


def test_a_model_of_another_run_on_the_kit_is_recognised_by_a_short_name(project):
    for run_id, model in (("run-1", "claude-sonnet-5"), ("run-2", "claude-haiku-5")):
        declared = [configuration("a", model_id=model)]
        project.score([row(1), row(2), row(3)], manifest(run_id=run_id, configurations=declared)).ok()
    project.write("site/guides/g.md", f"# G\n\n[Haiku got 3 of 3]({RUN}#a.task-acceptance)\n")
    project.run("check").refused('names "Haiku"')
