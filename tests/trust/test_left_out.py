"""What lies in a project and must not reach the public: strays, comments and broken drafts."""

import pytest

from generator.evidence.names import sha256
from generator.project.markdown import without_comments
from tests.support.projects import KIT, Project, case, cli, snapshot
from tests.trust.helpers import BUNDLE, GUIDE, RECEIPT, add_run, forge_release, holders, members, notice, statuses

PRIVATE = "Numbat4471"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"


@pytest.mark.parametrize("stray", ["prompts/notes.txt", "prompts/old/plain.yaml", "examples/raw.csv"])
def test_a_file_that_nothing_names_is_never_frozen_or_published(project, stray):
    project.write(f"{KIT}/prompts/plain.yaml", "system:\n  - include: rules.md\nuser: '{{ text }}'\n")
    project.write(f"{KIT}/prompts/rules.md", "Name the animal.\n")
    project.write(f"{KIT}/{stray}", PRIVATE)
    add_run(project, "run-1")
    said = project.publish().out
    assert holders(project.site, PRIVATE) == holders(project.site, stray) == []
    assert stray in said.partition("never published")[2]
    assert f"{KIT}/prompts/rules.md" in members((project.site / BUNDLE).read_bytes())
    project.write(f"{KIT}/{stray}", "Edited later.")
    project.run("check").ok()
    project.release(f"{KIT}/{stray}").refused("nothing here is new")


@pytest.fixture
def started(tmp_path):
    cli("init", tmp_path / "started").ok()
    return Project(tmp_path / "started")


def released_kits(project):
    return sorted(project.json("site/releases/0001/release.json")["kits"])


def test_the_untouched_sample_is_left_out_once_there_is_other_work(started):
    started.add_kit()
    assert "sample/v1, because it is the untouched sample" in started.release().ok().out
    assert released_kits(started) == ["pets/v1"]
    started.release().refused("nothing to release", "`release sample/v1`")
    started.release("sample/v1").ok()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (None, ""),
        ("kits/sample/v1/LIMITS.md", "Our own words.\n"),
        (GUIDE, "# Choosing\n\nSee [the sample](evidence:sample/v1).\n"),
    ],
)
def test_the_sample_is_released_if_it_is_alone_edited_or_cited(started, path, text):
    if path:
        started.add_kit().write(path, text)
    started.release().ok()
    assert "sample/v1" in released_kits(started)


def test_a_guide_that_says_it_is_a_draft_is_left_out_with_its_translation_and_pictures(project):
    project.write(GUIDE, f"---\ndraft: true\n---\n{PRIVATE} [](evidence:no/v1) ![Chart](chart.svg)\n")
    project.write("site/guides/choosing.fr.md", f"# Choisir\n\n{PRIVATE}\n")
    project.write("site/guides/chart.svg", f"<svg>{PRIVATE}</svg>")
    assert f"{GUIDE}, because it says `draft: true`" in project.release().ok().out
    project.run("build").ok()
    assert (statuses(project), holders(project.site, PRIVATE)) == ({"pets/v1": "current"}, [])


def test_a_stray_that_was_released_stays(small):
    path = f"{KIT}/prompts/notes.txt"
    forge_release(small, added={path: sha256(small.write(path, PRIVATE).read_bytes())})
    small.run("build").ok()
    assert holders(small.site, PRIVATE)
    small.write(path, "Edited.")
    small.run("build").refused(path, "has changed")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_comments_reach_no_page_bundle_or_release_copy(project, encoding):
    comments = f"\n<!-- {PRIVATE}\n\nmore -->\n\nShown<!-- {PRIVATE} -->.\n\n```html\n<!-- kept -->\n```\n"
    project.write(GUIDE, "# Choosing\n")
    paths = [f"{KIT}/README.md", f"{KIT}/LIMITS.md", GUIDE, notice(project, "correction", "pets/v1")]
    for path in paths:
        project.write(path, (project.read(path) + comments).encode(encoding))
    add_run(project, "run-1")
    assert "Pending" not in project.publish().out
    assert holders(project.site, PRIVATE) == holders(project.root / "site/releases", PRIVATE) == []
    readme = members((project.site / BUNDLE).read_bytes())[f"{KIT}/README.md"]
    assert readme.endswith(b"Shown.\n\n```html\n<!-- kept -->\n```\n")
    assert "VERIFIED" in cli("verify", project.site / BUNDLE).ok().out
    assert PRIVATE in (project.root / GUIDE).read_text(encoding)


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("a <!-- x --> b <!-- y\nz --> c", "a  b  c"),
        ("<!-- x\n\n```\ny -->\n\nText <!-- z -->\n", "\n\n\n\n\nText \n"),
        ("Write `<!-- x -->` or \\<!-- y -->.", None),
        ("- item\n\n  ```\n  <!-- x -->\n  ```\n\n    more\n", None),
        ("Text\n\n    <!-- x -->\n", None),
        ("A ` tick <!-- x -->\n\nand ` another", "A ` tick \n\nand ` another"),
        ("It opens with <!-- and so on.", None),
        ("Text\n\n<!-- never closed\n\nmore", "Text\n\n\n\n"),
        ("a <!--> b", "a  b"),
    ],
)
def test_what_counts_as_a_comment(text, published):
    assert without_comments(text) == (published or text)


BROKEN_DRAFTS = {
    "kit": lambda project: project.add_kit("kits/other/v1", cases=[case(1, example="Not JSON")]),
    "settings": lambda project: project.write("kits/other/v1/kit.yaml", "fields: ["),
    "misplaced kit": lambda project: project.write("kits/other/kit.yaml", "format: 1"),
    "receipt": lambda project: project.write(f"{KIT}/receipts/half.json", "{"),
    "prompt": lambda project: project.write(f"{KIT}/prompts/new.yaml", "user: '{{ nothing }}'"),
    "guide": lambda project: project.write("site/guides/new.md", "# New\n\n[](evidence:pets/v9)\n"),
    "notice": lambda project: project.write("site/notices/new.md", "No front matter."),
}


@pytest.mark.parametrize("draft", BROKEN_DRAFTS)
def test_a_broken_draft_blocks_neither_a_removal_nor_its_deployment(small, draft):
    small.release(notice(small, "dispute", "pets/v1#case-c1")).ok()  # its pages load the kit once more
    BROKEN_DRAFTS[draft](small)
    small.release(notice(small, "removal", "guides/choosing")).ok()
    small.run("build").ok()
    assert statuses(small)["guides/choosing"] == "removed"
    before = snapshot(small.root)
    for refused in (small.run("check"), small.run("build", "--drafts"), small.release()):
        refused.refused("error: ")
    assert snapshot(small.root) == before


@pytest.mark.parametrize("path", [RECEIPT, f"{KIT}/fixture.jsonl", "site/releases/0001/release.json"])
def test_a_git_lfs_pointer_is_called_one(small, path):
    small.write(path, POINTER)
    assert "has changed" not in small.run("build").refused(path, "Git LFS pointer", "git lfs pull").text


def test_a_git_lfs_pointer_is_not_released_as_an_image_or_verified_as_a_bundle(small):
    small.write("site/guides/new.md", "# New\n\n![Chart](chart.png)\n")
    pointer = small.write("site/guides/chart.png", POINTER)
    small.release().refused("chart.png", "Git LFS pointer")
    cli("verify", pointer).refused("Git LFS pointer")


def test_an_image_may_have_a_space_in_its_name(small):
    small.write("site/guides/new.md", "# New\n\n![Chart](<My figures/Chart 2 (final).png>)\n")
    small.write("site/guides/My figures/Chart 2 (final).png", PRIVATE)
    add_run(small, "run-2")
    small.publish()
    (published,) = [path for path, data in snapshot(small.site).items() if data == PRIVATE.encode()]
    assert published.endswith("Chart 2 (final).png")
    cli("verify", small.site / KIT / "receipts/run-2/bundle.zip").ok()
