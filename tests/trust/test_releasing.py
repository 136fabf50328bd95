"""What `release` takes, asks and refuses."""

import io
import re

import pytest

from generator.cli import releases as release_command
from generator.evidence import limits
from generator.evidence.names import sha256
from tests.support.projects import KIT, snapshot
from tests.trust.helpers import GUIDE, IMAGE, RECEIPT, add_run, index, svg

PRIVATE = "format: 1\npublish: never\nfields:\n  animal: equals\n  name: equals\n"


def added(project, number=1):
    return set(project.json(f"site/releases/{number:04}/release.json")["added"])


def test_a_record_chains_to_the_one_before(full):
    first, second = (full.json(f"site/releases/000{n}/release.json") for n in (1, 2))
    first_id = sha256(full.read("site/releases/0001/SHA256SUMS").encode())
    assert (first["previous"], second["previous"], index(full)["releases"][0]["id"]) == (None, first_id, first_id)
    assert first["kits"] == {"pets/v1": {"cases": 3, "controls": 2}}
    assert first["receipts"]["pets/v1/run-1"]["totals"]["task_acceptance"] == {"count": 5, "of": 6}
    assert set(second["added"]) == {f"{KIT}/receipts/run-2.json", f"{KIT}/LIMITS.md", "site/notices/dispute.md"}


@pytest.mark.parametrize("name", [RECEIPT, "pets/v1/run-1"])
def test_a_receipt_brings_its_kit_and_no_other_receipt(project, name):
    add_run(project, "run-1")
    add_run(project, "run-2")
    project.release(name).ok()
    assert added(project) == {path for path in snapshot(project.root) if path.startswith(KIT) and "run-2" not in path}


def test_a_guide_brings_the_images_that_it_shows(project):
    project.write(GUIDE, "# Choosing\n\n![Chart](figures/chart.svg)\n")
    project.write(IMAGE, svg("Shown"))
    project.write("site/guides/unused.svg", svg("Not shown"))
    project.release("site/guides").ok()
    assert added(project) == {GUIDE, IMAGE}


def test_a_guide_cannot_go_out_before_what_it_cites(project):
    project.write(GUIDE, "# Choosing\n\nSee [](evidence:pets/v1).\n")
    project.release(GUIDE).refused(GUIDE, "is a draft")


def test_nothing_to_release_and_wrong_usage(small, tmp_path):
    small.release().refused("nothing to release")
    small.release(RECEIPT).refused("nothing here is new")
    small.release("kits/pest").refused("no such file")
    small.release(tmp_path).refused("nothing here is new")
    small.release("--all", RECEIPT).refused("either", code=2)
    small.run("release", "--all", "--note", " ").refused(code=2)


@pytest.mark.parametrize(("reply", "code"), [("y\n", 0), (" YES \n", 0), ("\n", 1), ("n\n", 1), ("yep\n", 1), ("", 1)])
def test_only_yes_confirms(project, monkeypatch, reply, code):
    monkeypatch.setattr("sys.stdin", io.StringIO(reply))
    result = project.run("release", "--all", "--note", "First.")
    assert result.out.index(f"add  {KIT}/fixture.jsonl") < result.out.index("[y/N]")
    assert (result.code, (project.root / "site/releases").exists()) == (code, code == 0)


@pytest.mark.parametrize("path", [f"{KIT}/fixture.jsonl", f"{KIT}/README.md"])
def test_a_file_edited_during_the_question_is_not_released(project, monkeypatch, path):
    class Editing:
        def readline(self):
            project.write(path, project.read(path) + "\n")
            return "y\n"

    monkeypatch.setattr("sys.stdin", Editing())
    project.run("release", "--all", "--note", "First.").refused(path, "changed while")
    assert not list(project.root.glob("site/releases/*"))


def test_a_private_kit_is_never_released(project):
    project.add_kit("kits/private/v1", settings=PRIVATE)
    add_run(project, "run-1", kit="private")
    for path in ("kits/private", "private/v1/run-1", "kits/private/v1/README.md", project.root):
        project.release(path).refused("kits/private/v1/kit.yaml", "publish: never")
    assert "Left out" in project.release().ok().out
    project.run("build").ok()
    assert not [path for path, data in snapshot(project.site).items() if b"private" in path.encode() + data]


def test_a_scaffolds_placeholder_is_refused_until_it_is_replaced(project):
    project.run("new", "fresh").ok()
    project.release("fresh").refused("kits/fresh/v1/LIMITS.md", "line 1", "placeholder")
    project.write("kits/fresh/v1/LIMITS.md", "Two cases show little. An item marked TODO: is out of scope.\n")
    project.release("fresh").ok()


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("site/guides/été.md", "not portable"),
        ("site/guides/two words.md", "not portable"),
        ("site/guides/aux.md", "Windows"),
        ("site/guides/choosing.en.md", "no language suffix"),
        ("site/guides/Choosing.md", "collides"),
        (f"{KIT}/prompts/Plain.yaml", "collides"),
    ],
)
def test_a_name_that_another_system_would_misread_is_refused(full, path, words):
    full.write(path, "# A title\n")
    full.release().refused(path, words)


def test_a_suffix_that_is_no_language_is_part_of_the_slug(project):
    project.write("site/guides/next.js.md", "# Next\n")
    project.write("site/guides/next.js.pt-BR.md", "# Próximo\n")
    project.publish()
    assert [(guide["slug"], guide["languages"]) for guide in index(project)["guides"]] == [("next.js", ["en", "pt-BR"])]


def test_the_size_warning_counts_what_the_site_will_take(project, monkeypatch):
    add_run(project, "run-1", notes="".join(sha256(b"%d" % n) for n in range(8000)))
    monkeypatch.setattr(release_command, "PAGES_LIMIT_BYTES", 10**4)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert "warning" not in project.run("release", "--all", "--note", "First.").err
    monkeypatch.setattr("generator.commands.releases._WARN_FROM_BYTES", 10**5)
    warned = re.search(r"will take ([0-9.]+) GB, and GitHub Pages allows 1 GB", project.release().ok().err)
    project.run("build").ok()
    assert float(warned[1]) * 10**4 == pytest.approx(sum(map(len, snapshot(project.site).values())), rel=0.03)


@pytest.mark.parametrize(
    ("limit", "value", "words"), [("DOCUMENT_BYTES", 2000, "release.json"), ("BUNDLE_ENTRIES", 9, "No reader could")]
)
def test_a_release_that_could_not_be_read_back_is_refused(project, monkeypatch, limit, value, words):
    add_run(project, "run-1")
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr("generator.pages.theme.limits", type("Limits", (), {"DOCUMENT_BYTES": limits.MIB}))
    project.release().refused(words, "limit")
    assert not (project.root / "site/releases").exists()
