"""The round trip through a spreadsheet. Every output and verdict here is authored."""

import csv
import io
import json
import re

import openpyxl
import pytest

from tests.scoring.helpers import RECEIPT, attempts, counts
from tests.support.projects import DEMO, KIT, case, manifest, row, snapshot
from tests.support.saving import as_csv, as_xlsx

RUN = "pets/v1/run-1"
ROWS = [
    row(1, output="Good"),
    row(1, "b", output="Good"),
    row(2, output="Good"),
    row(2, "b", output='Bad, "é"\r\nindeed'),
    row(3, transport_status="timeout", output=None),
    row(3, "b", output=""),
]
RISKY = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1", "007", "1e5", "1/2", "March 3", "true", "'q", "a;=1"]


def graded_kit(project, rule="graded"):
    cases = [case(n, expected={"essay": f"Mentions Pet {n}."}) for n in (1, 2, 3)]
    settings = f"format: 2\noutput: text\nfields:\n  essay: {rule}\n"
    project.add_kit(cases=cases, schema={"type": "object"}, settings=settings).write(f"{KIT}/controls.json", [])
    return project


@pytest.fixture
def waiting(project):
    graded_kit(project).score(ROWS).ok()
    return project


def sheet(project, run=RUN):
    file = project.root / "sheet.csv"
    project.run("review", run, "--sheet", file).ok()
    return list(csv.DictReader(io.StringIO(file.read_bytes().decode("utf-8-sig"), newline="")))


def filled(project, run=RUN):
    return [found | {"verdict": "yes" if found["output"] == "Good" else "no"} for found in sheet(project, run)]


def lines(rows):
    return [list(rows[0]), *(list(found.values()) for found in rows)]


def grade(project, rows, by="Reviewer One", run=RUN, save=as_csv, name="filled.csv"):
    file = project.write(name, save(lines(rows)))
    before = snapshot(project.root)
    result = project.run("review", run, "--grades", file, "--by", by)
    assert result.code == 0 or snapshot(project.root) == before
    return result


def test_the_sheet_has_each_distinct_output_once_and_names_no_model(waiting):
    rows = sheet(waiting)
    shown = sorted((found["case"], found["output"]) for found in rows)
    assert shown == [("c1", "Good"), ("c2", 'Bad, "é"\nindeed'), ("c2", "Good"), ("c3", "")]
    first = next(found for found in rows if found["case"] == "c1")
    assert (first["input"], first["expected"]) == ("text: My dog is called Pet 1.", "Mentions Pet 1.")
    assert (first["field"], first["allowed"], first["verdict"]) == ("essay", "yes, no, or a score from 0 to 1", "")
    assert "scripted" not in waiting.read("sheet.csv")
    waiting.score(ROWS[::-1], manifest(run_id="run-2")).ok()
    assert sheet(waiting, "pets/v1/run-2") == rows


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.csv", as_csv),
        ("a.csv", lambda found: as_csv(found, delimiter=";").encode("utf-8-sig")),
        ("a.txt", lambda found: as_csv([found[0], [], *found[:0:-1]], delimiter="\t").encode("utf-16")),
        ("a.csv", lambda found: as_csv([["Note", *map(str.title, found[0])], *(["", *line] for line in found[1:])])),
        ("a.xlsx", lambda found: as_xlsx([[{"yes": True, "no": 0}.get(c, c) for c in line] for line in found])),
    ],
)
def test_a_filled_sheet_comes_back_right(waiting, name, save):
    rows = [found | {"reason": "=Trop long; é" * (found["verdict"] == "no")} for found in filled(waiting)]
    if name == "a.xlsx":
        rows = [found | {"reason": found["reason"].lstrip("=")} for found in rows]
    said = grade(waiting, rows, save=save, name=name).ok().out
    assert "a: accepted 2 of 3 (66.7%), 1 answer lost to a failed request, as graded by Reviewer One" in said
    outcomes = [found["outcome"] for found in attempts(waiting)]
    assert outcomes == ["accepted", "accepted", "accepted", "task", "transport", "task"]
    assert attempts(waiting)[3]["output"] == ROWS[3]["output"]
    assert attempts(waiting)[3]["grades"]["essay"]["reason"].endswith("Trop long; é")
    assert waiting.json(RECEIPT)["manifest"]["graders"][0]["kind"] == "person"
    assert (counts(waiting)["ungraded"], counts(waiting)["verdicts"], sheet(waiting)) == (0, "recorded", [])


def test_no_cell_can_become_a_formula_a_number_or_a_date(project):
    outputs = [*RISKY, "\x00\x1b\ud83d", "x" * 40_000]
    graded_kit(project).score([row(1, repetition=n, output=text) for n, text in enumerate(outputs, 1)]).ok()
    rows = sheet(project)
    cells = [cell for found in rows for cell in found.values()]
    assert not [
        cell for cell in cells if re.search(r"(^|;)\s*[-=+@]|^\s*([\d.]|true|March)", cell) or len(cell) > 32_767
    ]
    assert "".join(cell for cell in cells if cell.startswith("xx")) == outputs[-1]

    project.run("review", RUN, "--sheet", project.root / "s.xlsx").ok()
    book = openpyxl.load_workbook(project.root / "s.xlsx")
    assert {cell.data_type for line in book.active for cell in line if cell.value} == {"s"}
    assert {"=1+1", "007"} < {cell.value for line in book.active for cell in line}
    column = [cell.value for cell in book.active[1]].index("verdict") + 1
    for number in range(2, len(outputs) + 2):
        book.active.cell(number, column, "no")
    book.save(project.root / "s.xlsx")
    project.run("review", RUN, "--grades", project.root / "s.xlsx", "--by", "One").ok()
    assert {found["outcome"] for found in attempts(project)} == {"task"}

    grade(project, [found | {"verdict": "yes", "output": found["output"].lstrip("'")} for found in rows], "One").ok()
    assert [(found["output"], found["outcome"]) for found in attempts(project)] == [(o, "accepted") for o in outputs]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda rows: [rows[0] | {"output": "Better"}, *rows[1:]], ["line 2", "the output has changed"]),
        (lambda rows: [rows[0] | {"id": rows[0]["id"][:-1]}, *rows[1:]], ["line 2", "no output with the id"]),
        (lambda rows: [rows[0] | {"verdict": "maybe"}, *rows[1:]], ['unknown verdict "maybe"', "yes, no, or a score"]),
        (lambda rows: [rows[0] | {"verdict": "7"}], ['unknown verdict "7"']),
        (lambda rows: [*rows, rows[0] | {"verdict": "0.5"}], ["conflicts", "on line 2"]),
        (lambda rows: [found | {"verdict": " "} for found in rows], ["no verdict here"]),
        (lambda rows: [{"id": "x", "grade": "yes"}], ['the column "verdict"']),
    ],
)
def test_a_bad_sheet_is_refused_and_nothing_is_written(waiting, spoil, words):
    grade(waiting, spoil(filled(waiting))).refused(*words)


def test_a_sheet_does_not_fit_a_receipt_whose_output_has_changed(waiting):
    rows = filled(waiting)
    (waiting.root / RECEIPT).unlink()
    waiting.score([*ROWS[:-1], row(3, "b", output="New")]).ok()
    grade(waiting, rows).refused("the output has changed")


@pytest.mark.parametrize(
    ("scale", "typed", "score"),
    [("{Good: 1, fair: 0.5}", "FAIR", 0.5), ("{1: 0, 2.5: 0.25, 5: 1}", "2,50", 0.25), ("{1: 0, 5: 1}", "1.0", 0)],
)
def test_a_scale_names_the_verdicts(project, scale, typed, score):
    graded_kit(project, f"{{rule: graded, scale: {scale}}}").score(ROWS[:1]).ok()
    [only] = sheet(project)
    assert only["allowed"].startswith("one of: ")
    grade(project, [only | {"verdict": "yes"}]).refused("unknown verdict", only["allowed"])
    grade(project, [only | {"verdict": typed}]).ok()
    assert counts(project)["metrics"]["score"] == score


def test_several_people_grade_over_time_and_each_may_correct_only_their_own(waiting):
    rows = filled(waiting)
    assert "still waiting: 3 outputs" in grade(waiting, rows[:1]).ok().out
    assert [found["id"] for found in sheet(waiting)] == [found["id"] for found in rows[1:]]
    changed = [rows[0] | {"verdict": "0,5"}]
    grade(waiting, changed, "Reviewer Two").refused("conflicts with the recorded", "Reviewer One")
    assert "Recorded 3 verdicts" in grade(waiting, rows, "Reviewer Two").ok().out
    grade(waiting, changed).ok()
    grades = [found["grades"]["essay"] for found in attempts(waiting) if "grades" in found]
    assert {found["verdict"] for found in grades if found["by"] == "Reviewer One"} == {0.5}
    assert [grader["name"] for grader in waiting.json(RECEIPT)["manifest"]["graders"]] == [
        "Reviewer One",
        "Reviewer Two",
    ]


def test_a_sheet_with_unrecorded_work_is_never_overwritten(waiting):
    typed = waiting.write("sheet.csv", as_csv(lines(filled(waiting))))
    for file in (typed, waiting.write("other.csv", "name,note\nx,y\n")):
        before = file.read_bytes()
        waiting.run("review", RUN, "--sheet", file).refused("this file exists")
        assert file.read_bytes() == before
    waiting.run("review", RUN, "--grades", typed, "--by", "One").ok()
    assert sheet(waiting) == []


def test_a_released_receipt_stays_and_the_new_one_names_it(waiting):
    waiting.release().ok()
    rows, released = filled(waiting), waiting.read(RECEIPT)
    assert "as its origin" in grade(waiting, rows[:2]).ok().out
    grade(waiting, rows[2:]).refused("run-1-reviewed.json", "Name that receipt instead")
    grade(waiting, rows[2:], run=f"{RUN}-reviewed").ok()
    new = waiting.json(f"{KIT}/receipts/run-1-reviewed.json")
    assert (waiting.read(RECEIPT), new["rescored_from"]["receipt"]) == (released, RECEIPT)
    assert new["totals"]["task_acceptance"] == {"count": 3, "of": 6}
    waiting.publish()
    said = waiting.run("verify", waiting.site / KIT / "receipts/run-1-reviewed/bundle.zip").ok().out
    assert "as graded by Reviewer One" in said
    assert "were not recomputed" in said


@pytest.mark.parametrize("format_", [1, 2])
def test_a_person_decides_on_quotes_that_are_verbatim_but_unlisted(project, format_):
    only = case(1, expected={"quote": ["My dog"]}, example='{"quote": "My dog"}')
    settings = f"format: {format_}\nfields:\n  quote: {{rule: quote_from, source: text}}\n"
    project.add_kit(cases=[only], schema={"type": "object"}, settings=settings)
    quotes = ["My dog", "dog is", "called", "Invented"]
    project.score([row(1, repetition=n, output=json.dumps({"quote": q})) for n, q in enumerate(quotes, 1)]).ok()
    rows = sheet(project)
    assert sorted(found["answer"] for found in rows) == ["called", "dog is"]
    grade(project, [found | {"verdict": "Yes" if "dog" in found["answer"] else "No"} for found in rows]).ok()
    assert [found["outcome"] for found in attempts(project)] == ["accepted", "accepted", "task", "task"]
    assert (counts(project)["verdicts"], counts(project)["needs_review"]) == ("mixed", 0)


def test_a_demo_needs_no_manifest_to_be_graded(project):
    graded_kit(project).score(ROWS[:1], mode=DEMO).ok()
    assert "as graded by" in grade(project, filled(project, "pets/v1/demo"), run="pets/v1/demo").ok().out
    project.run("check").ok()


@pytest.mark.parametrize(
    "options", [(), ("--sheet", "a.ods"), ("--grades", "a.csv"), ("--sheet", "a.csv", "--by", "One")]
)
def test_wrong_usage(waiting, options):
    waiting.run("review", RUN, *options).refused(code=2)
