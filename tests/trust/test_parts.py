"""A large receipt keeps its attempts in hashed parts beside it, and is otherwise like any other."""

import csv
import json
import re
import shutil

import pytest

from generator.evidence import limits
from generator.evidence.names import sha256
from tests.scoring.helpers import revise
from tests.scoring.test_review import filled, grade, graded_kit
from tests.support.projects import DEMO, KIT, answer, case, make_project, manifest, row, snapshot
from tests.support.saving import zipped
from tests.trust.helpers import BUNDLE, RECEIPT, holders, members, notice
from tests.trust.parts import CASES, PARTS, ROWS, make_small

RUN = "pets/v1/run-1"
RAW_COLUMNS = ("output", "tool_calls")  # which the CSV of a receipt in parts leaves out


def part_files(project, folder=PARTS):
    return sorted((project.root / folder).iterdir())


def test_the_parts_are_small_and_the_same_every_time(parted):
    receipt = parted.json(RECEIPT)
    assert "attempts" not in receipt
    assert [(part["cases"], len(part["files"])) for part in receipt["parts"]] == [(50, 1), (50, 2), (110, 2)]
    assert max(file.stat().st_size for file in part_files(parted)) <= limits.PART_FILE_BYTES
    assert sum(len(file.read_bytes().splitlines()) for file in part_files(parted)) == len(ROWS)
    before = snapshot(parted.root)
    parted.score(ROWS).ok()
    parted.score(ROWS[1:]).refused("never overwrites")
    assert snapshot(parted.root / KIT) == {p[len(KIT) + 1 :]: d for p, d in before.items() if p.startswith(KIT)}


@pytest.mark.parametrize("mode", [None, DEMO])
def test_every_command_gives_the_figures_of_the_one_file_form(tmp_path, monkeypatch, mode):
    def everything(name):
        project, run = make_project(tmp_path / name).add_kit(cases=CASES), f"pets/v1/{'demo' if mode else 'run-1'}"
        said = [project.score(ROWS, mode=mode).ok().out.splitlines()[1:], project.readout(run)]
        said += [project.run(*words).ok().out for words in (["readout", run], ["compare", run, run, "--json"])]
        project.publish()
        folder = f"{KIT}/receipts/{run.split('/')[2]}"
        verified = project.run("verify", project.site / folder / "bundle.zip").ok().out
        said += [[line for line in verified.splitlines() if "accepted" in line], project.page(f"{folder}/badges/a.svg")]
        results = csv.DictReader(project.page(f"{folder}/results.csv").splitlines())
        said.append(sorted([item for item in cells.items() if item[0] not in RAW_COLUMNS] for cells in results))
        said.append([path for path in sorted(snapshot(project.site / folder)) if path.endswith(".html")])
        return "parts" in project.json(f"{folder}.json"), said

    in_parts, whole = everything("whole")
    make_small(monkeypatch)
    assert (in_parts, everything("parts")) == (False, (True, whole))


@pytest.mark.usefixtures("workers")
def test_faults_in_any_part_are_refused_and_leave_nothing(project, monkeypatch):
    make_small(monkeypatch)
    project.add_kit(cases=CASES).score([*ROWS, row(200), row(999)]).refused("a duplicate of line 1", 'no case "c999"')
    assert not (project.root / KIT / "receipts").exists()


@pytest.mark.usefixtures("workers")
def test_cases_that_are_drawn_in_several_jobs_keep_their_statements(project, monkeypatch):
    monkeypatch.setattr("generator.pages.site.case_pages._CASES_IN_A_JOB", 100)
    project.add_kit(cases=CASES).score(ROWS).ok()
    project.publish()
    for folder in (KIT, f"{KIT}/receipts/run-1"):
        pages = "".join(project.page(f"{folder}/cases/{number}/index.html") for number in range(1, 6))
        found = re.findall(r'(?s)class="case" id="case-c(\d+)".*?Sentence (\d+) says', pages)
        assert found == [(str(number), str(number)) for number in range(1, 211)]


def test_a_misshapen_row_is_named_by_its_own_place(project, monkeypatch):
    monkeypatch.setattr("generator.evidence.records.decoder._BATCH", 4)
    project.add_kit().score().ok()
    receipt = project.json(RECEIPT)
    receipt["attempts"][5]["parsed"] = "yes"
    project.write(RECEIPT, receipt)
    project.run("readout", RUN).refused("attempts[5], parsed")


def _edit(project):
    file = part_files(project)[0]
    file.write_bytes(file.read_bytes().replace(b'"latency_ms": 50', b'"latency_ms": 51'))


def _swap(project):
    first, second, *_ = part_files(project)
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])


DAMAGE = {
    "edited": _edit,
    "swapped": _swap,
    "missing": lambda project: part_files(project)[-1].unlink(),
    "all missing": lambda project: shutil.rmtree(project.root / PARTS),
}


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.usefixtures("workers")
def test_a_damaged_part_stops_every_command(parted, damage, released):
    if released:
        parted.release().ok()
    revise(parted, CASES)
    DAMAGE[damage](parted)
    before = snapshot(parted.root)
    for words in (["readout", RUN], ["compare", RUN, RUN], ["rescore", RUN, "--to", "pets/v2"], ["check"]):
        parted.run(*words).refused("run-1.parts/000")
    parted.run("review", RUN, "--sheet", parted.root / "s.csv").refused("run-1.parts/000")
    (parted.run("build") if released else parted.release()).refused("run-1.parts/000")
    assert snapshot(parted.root) == before


def rehash(project, change):
    """Edit the first part as a forger would, with its hash in the receipt to match."""
    file = part_files(project)[0]
    old = file.read_bytes()
    file.write_bytes(change(old))
    project.edit(RECEIPT, sha256(old), sha256(file.read_bytes()))


@pytest.mark.usefixtures("workers")
def test_a_forged_verdict_is_caught_and_the_versions_are_named(parted):
    rehash(parted, lambda data: data.replace(b'"outcome": "task"', b'"outcome": "accepted"', 1))
    receipt = parted.json(RECEIPT)
    parted.write(RECEIPT, receipt | {"scored_with": {"python": "3.99.0", "unicode": "99.0.0"}})
    now = "Python {python}, Unicode {unicode}".format(**receipt["scored_with"])
    parted.run("check").refused("differs from scoring again", "0001-", "Python 3.99.0, Unicode 99.0.0", now)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data.partition(b"\n")[2], "totals"),
        (lambda data: data + data.partition(b"\n")[0] + b"\n", "duplicate"),
        (lambda data: data.replace(b'"outcome"', b'"outcome": "task", "outcome"', 1), 'duplicate key "outcome"'),
        (lambda data: data.replace(b'"c50"', b'"c52"'), "belongs in another part"),
    ],
)
@pytest.mark.usefixtures("workers")
def test_a_forged_part_is_caught(parted, change, words):
    rehash(parted, change)
    parted.run("readout", RUN).refused(words)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda parts: parts[:-1], "do not divide"),
        (lambda parts: [parts[1], parts[0], parts[2]], "belongs in another part"),
        (lambda parts: [parts[0] | {"files": {"../run-1.json": "0" * 64}}, *parts[1:]], "parts[0].files"),
        (lambda parts: [], "no attempt"),
    ],
)
@pytest.mark.usefixtures("workers")
def test_a_forged_list_of_parts_is_caught(parted, change, words):
    receipt = parted.json(RECEIPT)
    parted.write(RECEIPT, receipt | {"parts": change(receipt["parts"])})
    parted.run("readout", RUN).refused(words)


@pytest.mark.parametrize("paths", [(), (RECEIPT, KIT)])
def test_a_leftover_part_is_never_published(parted, paths):
    for folder in (PARTS, f"{KIT}/receipts/gone.parts"):
        parted.write(f"{folder}/0009-00000000.jsonl", [row(1, output="LEFTOVER")])
    parted.release(*(parted.root / path for path in paths)).ok()
    parted.write(f"{PARTS}/0010-00000000.jsonl", [row(1, output="LEFTOVER")])
    parted.write("site/guides/g.md", "# A guide\n\nText.\n")
    parted.publish()
    assert holders(parted.site, "LEFTOVER") == holders(parted.site, "-00000000") == []
    assert len([name for name in members((parted.site / BUNDLE).read_bytes()) if ".parts/" in name]) == 5


def test_the_site_has_each_output_on_a_page_and_in_the_bundle(parted):
    parted.publish()
    folder = parted.site / KIT / "receipts/run-1"
    places = {re.split("[/!]", path)[0] for path in holders(folder, "Rex")}
    assert places - {"index.html"} == {"cases", "bundle.zip"}
    rows = list(csv.DictReader(parted.page(f"{KIT}/receipts/run-1/results.csv").splitlines()))
    assert len(rows) == len(ROWS) and "output" not in rows[0] and None not in rows[0]
    for name, data in members((parted.site / BUNDLE).read_bytes()).items():
        parted.write(f"unpacked/{name}", data)
    assert parted.readout(parted.root / "unpacked" / RECEIPT) == parted.readout()


@pytest.mark.parametrize("damage", ["edited", "missing", "extra", "swapped"])
@pytest.mark.usefixtures("workers")
def test_verify_catches_a_damaged_part_in_a_bundle(parted, damage):
    parted.publish()
    files = members((parted.site / BUNDLE).read_bytes())
    first, second, *_ = (name for name in files if ".parts/" in name)
    files |= {
        "edited": {first: files[first] + b"\n"},
        "missing": {first: None},
        "extra": {first.replace("0001-", "0009-"): files[first]},
        "swapped": {first: files[second], second: files[first]},
    }[damage]
    bundle = parted.write("b.zip", zipped({name: data for name, data in files.items() if data is not None}))
    assert "VERIFIED" not in parted.run("verify", bundle).refused("run-1.parts/000").text


def test_rescoring_a_draft_replaces_or_moves_its_parts(parted):
    old = part_files(parted)
    parted.write(f"{KIT}/fixture.jsonl", [case(7, expected=json.loads(answer(7, name="Rex"))), *CASES[:6], *CASES[7:]])
    accepted = parted.json(RECEIPT)["totals"]["task_acceptance"]["count"]
    parted.run("rescore", RUN).ok()
    assert parted.json(RECEIPT)["totals"]["task_acceptance"]["count"] == accepted + 1
    assert part_files(parted)[1:] == old[1:] and not old[0].exists()
    revise(parted, CASES[::-1]).run("rescore", RUN, "--to", "pets/v2").ok()
    assert list((parted.root / KIT / "receipts").iterdir()) == []
    assert parted.readout("pets/v2/run-1")["configurations"][0]["attempts"] == 152


def test_rescoring_a_released_receipt_leaves_its_parts(parted):
    parted.release().ok()
    before = snapshot(parted.root / KIT)
    revise(parted, CASES).run("rescore", RUN).ok()
    assert snapshot(parted.root / KIT) == before
    parted.publish()
    parted.run("verify", parted.site / "kits/pets/v2/receipts/run-1/bundle.zip").ok()


def test_review_grades_a_receipt_in_parts(project, monkeypatch):
    make_small(monkeypatch)
    graded_kit(project).write(f"{KIT}/fixture.jsonl", [case(n, expected={}) for n in range(1, 121)])
    project.score([row(n, output="Good" if n % 3 else "Bad") for n in range(1, 121)], manifest("a")).ok()
    assert "accepted 80 of 120" in grade(project, filled(project)).ok().out
    assert len(part_files(project)) == len(project.json(RECEIPT)["parts"]) == 3
    project.run("check").ok()


def test_a_withdrawn_receipt_keeps_its_evidence_and_a_removed_one_loses_it(parted):
    parted.publish()
    assert holders(parted.site, "Rex")
    notice(parted, "withdrawal", RUN)
    parted.publish()
    parted.run("verify", parted.site / BUNDLE).ok()
    notice(parted, "removal", RUN)
    parted.publish()
    assert holders(parted.site, "Rex") == []
    shutil.rmtree(parted.root / PARTS)
    (parted.root / RECEIPT).unlink()
    parted.run("build").ok()


@pytest.mark.usefixtures("workers")
def test_a_key_in_a_part_is_not_released(project, monkeypatch):
    make_small(monkeypatch)
    key = "sk-or-v1-" + sha256(b"no real key")
    project.add_kit(cases=CASES).score([*ROWS, row(210, output=key)]).ok()
    project.release().refused("run-1.parts/000")


def test_a_path_in_an_error_of_a_part_is_not_released(project, monkeypatch):
    make_small(monkeypatch)
    failed = row(210, transport_status="error", output=None, error="No file /home/someone/key.pem")
    project.add_kit(cases=CASES).score([*ROWS, failed]).ok()
    project.release().refused("run-1.parts/000", ", error: this looks like", "home directory")
