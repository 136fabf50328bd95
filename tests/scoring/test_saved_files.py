"""A file as people really save it gives the same receipt as a clean one, or a message that names the cause."""

import datetime
import gzip
import io
import json

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.evidence import limits
from generator.ingest.tables.table import open_table, pick
from tests.scoring.helpers import RECEIPT, SETTINGS, attempts
from tests.support.projects import DEMO, KIT, RECORDED, answer, case, jsonl, manifest, row, snapshot
from tests.support.saving import as_csv, as_xlsx, zipped

ROWS = [
    row(1, latency_ms=1410),
    row(2, output=f'  {answer(2)}\n\tZoë, "said"; so', latency_ms=2.5),
    row(3, transport_status="timeout", output=None, latency_ms=None),
]
LINES = "".join(json.dumps(found, ensure_ascii=False) + "\n" for found in ROWS)
SHEET = [list(ROWS[0]), *(list(found.values()) for found in ROWS)]
INDEXED = [["", *SHEET[0]], *([number, *line] for number, line in enumerate(SHEET[1:]))]


def as_parquet(rows):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), buffer)
    return buffer.getvalue()


def score(project, name, content, provenance=None):
    provenance = project.write("manifest.json", provenance or manifest("a"))
    options = ("--outputs", project.write(name, content), "--manifest", provenance, "--mode", RECORDED)
    return project.run("assert", "pets", *options)


SAVED = {
    "utf-16.jsonl": LINES.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be.jsonl": LINES.encode("utf-16-be"),
    "utf-32.jsonl": LINES.encode("utf-32"),
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "utf-16.JSONL.GZ": gzip.compress(LINES.encode("utf-16")),
    "macos.zip": zipped({"run/": "", "run/a.jsonl": LINES, "__MACOSX/run/._a.jsonl": "x"}),
    "array.json": json.dumps(ROWS),
    "indented.json": json.dumps(ROWS, indent=2).encode("utf-8-sig"),
    "commas-first.json": "[" + "\n,".join(map(json.dumps, ROWS)) + "]",
    "no-suffix": LINES,
    "a.csv": as_csv(SHEET),
    "a.csv.gz": gzip.compress(as_csv(SHEET, lineterminator="\n").encode()),
    "semicolons.csv": as_csv([["Run one, in March"], [], *SHEET, [""] * 6], delimiter=";").encode("utf-8-sig"),
    "two-titles.csv": as_csv([["Run", "one"], ["By", "us"], [], *SHEET]),
    "unicode-text.txt": as_csv(SHEET, delimiter="\t").encode("utf-16"),
    "headings.csv": as_csv([[name.replace("_", " ").title() for name in SHEET[0]], *SHEET[1:]]),
    "pandas.csv": as_csv(INDEXED),
    "a.xlsx": as_xlsx([["Notes"], ["Made in March"]], [["Run one"], [], *INDEXED], []),
    "a.parquet": as_parquet(ROWS),
}


@pytest.mark.parametrize("name", SAVED)
def test_attempts_give_the_same_receipt_however_they_were_saved(project, name):
    score(project, name, SAVED[name]).ok()
    assert [found["outcome"] for found in attempts(project)] == ["accepted", "parse", "transport"]
    assert attempts(project)[1]["output"] == ROWS[1]["output"]
    written = project.json(RECEIPT)
    (project.root / RECEIPT).unlink()
    score(project, "clean.jsonl", LINES).ok()
    assert project.json(RECEIPT) == written


UNCLEAR = {
    "legacy.jsonl": (LINES.encode("cp1252"), "line 2", "legacy code page"),
    "legacy.csv": (as_csv(SHEET).encode("cp1252"), "line 4", "legacy code page"),
    "cut.jsonl": (LINES.encode("utf-16")[:-1], "UTF-16", "cut short"),
    "cut.jsonl.gz": (gzip.compress(LINES.encode())[:-9], "damaged or cut short"),
    "cut.zip": (zipped({"a.jsonl": LINES})[:-30], "damaged or cut short"),
    "two.zip": (zipped({"a.jsonl": LINES, "b.jsonl": LINES}), "one file", '"a.jsonl", "b.jsonl"'),
    "two.xlsx": (as_xlsx(SHEET, SHEET), "several sheets", '"Sheet", "Sheet1"'),
    "formula.xlsx": (as_xlsx([["case_id", "output"], ["c1", "=1+1"]]), "column B, row 2", "never calculated"),
    "text.xlsx": (LINES, "cannot be read as a workbook"),
    "text.parquet": (LINES, "not valid Parquet"),
    "old.xls": (b"\xd0\xcf\x11\xe0", "Save the sheet as .xlsx"),
    "stray.json": (json.dumps([ROWS[0], "note"]), "row 2", "expected a JSON object"),
    "grouped.csv": (as_csv(SHEET, delimiter=";").replace("1410", "1.410"), "line 2, latency_ms", "or 1410"),
    "twice.csv": ("case_id,Case ID\nc1,c2\n", 'two columns give "case_id"'),
    "unnamed.csv": (",case_id,output\nfirst,c1,x\n", '"first" is under no column name'),
}


@pytest.mark.parametrize("name", UNCLEAR)
def test_what_cannot_be_read_is_refused_by_its_cause(project, name):
    content, *words = UNCLEAR[name]
    before = snapshot(project.root / "kits")
    score(project, name, content).refused(name, *words)
    assert snapshot(project.root / "kits") == before


def test_a_manifest_and_the_kits_yaml_may_be_utf_16(project):
    project.write(f"{KIT}/kit.yaml", SETTINGS.encode("utf-16"))
    score(project, "a.jsonl", LINES, json.dumps(manifest("a", notes="Café"), ensure_ascii=False).encode("utf-16")).ok()
    assert project.json(RECEIPT)["manifest"]["notes"] == "Café"


def test_prose_and_settings_may_be_utf_16(project):
    project.write("site/site.yaml", "title: Café évidence\n".encode("utf-16"))
    project.write("site/guides/g.md", "---\r\ntitle: Zoë\r\n---\r\nA naïve guide.\r\n".encode("utf-16"))
    project.publish()
    assert all(text in project.page("guides/g/index.html") for text in ("Café évidence", "Zoë", "A naïve guide."))


def test_a_fixture_stays_utf_8(project):
    project.write(f"{KIT}/fixture.jsonl", jsonl([case(1)]).encode("utf-16"))
    project.run("check").refused("fixture.jsonl", "not UTF-8")


def test_a_case_id_may_be_a_whole_number(project):
    project.add_kit(cases=[case(1, id="1"), case(2, id="02")])
    project.score([row(2, case_id=2)]).refused('no case "2"')
    project.score([row(1, case_id=1)]).ok()
    assert [(found["case_id"], found["outcome"]) for found in attempts(project)] == [("1", "accepted")]


def test_a_tables_dotted_columns_are_keys_inside_others(project):
    sheet = [["case_id", "output", "usage.prompt_tokens", "usage.cost", "source_pass"], ["c1", "", 7, 0.5, "TRUE"]]
    project.run("assert", "pets", "--mode", DEMO, "--outputs", project.write("a.csv", as_csv(sheet))).ok()
    [found] = project.json(f"{KIT}/receipts/demo.json")["attempts"]
    assert (found["output"], found["usage"], found["source_pass"]) == ("", {"prompt_tokens": 7, "cost": 0.5}, True)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.jsonl.gz", "a.parquet"])
def test_the_limit_counts_rows_and_not_their_text(project, monkeypatch, name):
    def saved(count):
        rows = [row(1, repetition=n, output="\n" * 9, seen=[{"case_id": "c1"}] * 9) for n in range(1, count + 1)]
        if name == "a.csv":
            return as_csv([list(rows[0]), *(found.values() for found in rows)])
        packed = {"a.jsonl.gz": gzip.compress(jsonl(rows).encode()), "a.parquet": as_parquet(rows)}
        return packed.get(name, rows)

    monkeypatch.setattr(limits, "ATTEMPTS", 5)
    score(project, name, saved(6)).refused("limit of 5 rows")
    score(project, name, saved(5)).ok()
    assert project.readout()["configurations"][0]["attempts"] == 5


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, lambda data: gzip.compress(data) + gzip.compress(b" "), lambda data: zipped({"a.json": data})],
)
def test_an_archive_that_unpacks_past_the_limit(project, pack):
    score(project, "a.jsonl", LINES, pack(b" " * (limits.DOCUMENT_BYTES + 1))).refused("unpacked", "16 MiB")


def read(path, **options):
    with open_table(path, **options) as table:
        return [found.cells for found in table.rows], table.strays


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (3.1, "0.00", "3.10"),
        (0.1 + 0.2, "General", "0.3"),
        (12.0, "General", "12"),
        (501, "00000", "00501"),
        (0.255, "0.0%", "25.5%"),
        (-1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "-1234.50"),
        (True, "General", "TRUE"),
        ("007", "@", "007"),
        ("  a_x000D_\nb", "General", "  a\r\nb"),
        (datetime.date(2027, 1, 31), "dd/mm/yyyy", "2027-01-31"),
        (datetime.datetime(2027, 1, 31, 9, 30), "m/d/yy h:mm", "2027-01-31T09:30:00"),
    ],
)
def test_a_workbooks_cell_is_read_as_the_sheet_shows_it(project, value, number_format, text):
    file = project.write("t.xlsx", as_xlsx([["id", "value"], ["a", value]], formats={"B2": number_format}))
    assert read(file) == ([{"id": "a", "value": text}], 0)


CELLS = st.text(st.sampled_from(list("ab1é ,;|\t\"'\n\u2028")), max_size=8)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]))
def test_cells_keep_their_exact_text(tmp_path_factory, pairs, delimiter, line_end):
    file = tmp_path_factory.getbasetemp() / "cells.csv"
    lines = [[f"c{number}", *pair] for number, pair in enumerate(pairs)]
    file.write_bytes(as_csv([["id", "x", "y"], *lines], delimiter=delimiter, lineterminator=line_end).encode())
    assert [list(cells.values()) for cells in read(file)[0]] == lines


def test_entries_that_are_no_rows_can_be_counted(project):
    assert read(project.write("t.json", ["x", {"a": 1}, None]), skip_strays=True) == ([{"a": 1}], 2)


@pytest.mark.parametrize(
    ("key", "value"),
    [("a.b", 1), ("list.0", "x"), ("list.-1.k.k", 2), ("text.0", "y"), ("list.2", "absent"), ("a", "absent")],
)
def test_dotted_paths(key, value):
    assert pick({"a.b": 1, "list": ["x", {"k.k": 2}], "text": '["y"]'}, key, "absent") == value
