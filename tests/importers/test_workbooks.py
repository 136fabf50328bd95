"""Workbooks give what a spreadsheet would show, or are refused."""

import io
import zipfile

import openpyxl
import pytest

from tests.authoring.adding import counts

HEADER = ["question", "expected", "reply"]


def workbook(rows, merged=(), edits=(), cover=None):
    """`edits` are replacements in the XML, for what openpyxl cannot write."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    if cover:
        book.create_sheet("Cover", 0).append(cover)
    saved, edited = io.BytesIO(), io.BytesIO()
    book.save(saved)
    with zipfile.ZipFile(saved) as before, zipfile.ZipFile(edited, "w") as after:
        for name in before.namelist():
            xml = before.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            for old, new in edits:
                xml = xml.replace(old, new)
            after.writestr(name, xml)
    return edited.getvalue()


def add(project, data):
    return project.run("add", "k", project.write("m.xlsx", data), "--run-id", "r")


WITH_FORMULAS = [[*HEADER, "correct"], *([f"Q{n}", f"w{n}", f"w{n}", f"=B{n}=C{n}"] for n in (2, 3, 4))]


def test_a_zero_that_a_library_saved_for_a_formula_is_no_verdict(project):
    add(project, workbook(WITH_FORMULAS, edits=[(b"<v></v>", b"<v>0</v>")])).refused(
        "column D, row 2", "never calculated"
    )


def test_a_formula_that_a_spreadsheet_calculated_gives_its_result(project):
    add(project, workbook(WITH_FORMULAS, edits=[(b"<v></v>", b"<v>1</v>"), (b' fullCalcOnLoad="1"', b"")])).ok()
    assert counts(project) == {"m": (3, 3, 0)}


def test_a_formula_on_another_sheet_does_not_matter(project):
    add(project, workbook([HEADER, ["Q1", "a", "a"], ["Q2", "b", "a"]], cover=["=TODAY()"])).ok()
    assert counts(project) == {"m": (1, 2, 0)}


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([["Q1", "yes", "yes"], ["Q2", None, "yes"], ["Q3", "no", "yes"], ["Q4", None, "no"]], ["B4:B5", "B6:B7"]),
        ([["Q1", "yes", "yes"], ["Q2", "yes"], ["Q3", "no"], ["Q4", "no", "no"], []], ["C4:C6", "C7:C900"]),
        ([["Q1", "yes"], ["Q2", "yes", "yes"], ["Q3", "no", "yes"], ["Q4", "no", "no"]], ["B4:C4"]),
    ],
    ids=["keys", "replies", "across"],
)
def test_a_merged_cell_fills_what_it_covers_and_a_merged_title_stays_a_title(project, rows, merged):
    add(project, workbook([["Results of June"], [], HEADER, *rows], ["A1:C2", *merged])).ok()
    assert counts(project) == {"m": (3, 4, 0)}
