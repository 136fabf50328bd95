"""After a removal the text is nowhere in the site, and every URL is still there."""

import re

import pytest

from tests.support.projects import KIT, answer, case, cli, row, snapshot
from tests.trust.helpers import (
    BUNDLE,
    GUIDE,
    IMAGE,
    RECEIPT,
    SIX_ROWS,
    add_run,
    holders,
    index,
    lasting_urls,
    notice,
    statuses,
    svg,
)

LEAK = "Wombat4471"
WHEN = ["never", "before", "after"]


def remove(project, about, deleting="never"):
    """Returns the URLs that were lost."""
    project.publish()
    assert holders(project.site, LEAK)
    urls = lasting_urls(project)
    notice(project, "removal", about)
    if deleting == "before":
        delete_leaks(project)
    assert "git history" in project.release().ok().err
    if deleting == "after":
        delete_leaks(project)
    assert "Drafts" not in project.run("build").ok().out
    assert holders(project.site, LEAK) == []
    project.run("check").ok()
    return urls - set(snapshot(project.site))


def delete_leaks(project):
    for path in holders(project.root, LEAK):
        if not path.startswith("site/public/"):
            (project.root / path).unlink()


def rescore_to_v2(project):
    project.run("revise", "pets", "--reason", "A clearer rationale.").ok()
    project.write("kits/pets/v2/fixture.jsonl", [case(number, rationale="Clearer.") for number in (1, 2, 3)])
    project.write("kits/pets/v2/README.md", "# Pets\n\nThe second version.\n")
    project.run("rescore", "pets/v1/run-1", "--to", "pets/v2").ok()


@pytest.mark.parametrize("deleting", WHEN)
@pytest.mark.parametrize("about", ["pets/v1/run-1", "pets/v2/run-1"])
def test_an_output_goes_from_its_receipt_and_from_those_rescored(project, about, deleting):
    add_run(project, "run-1", [row(1, output=answer(1, name=LEAK)), *SIX_ROWS[1:]])
    add_run(project, "run-2")
    project.release().ok()
    rescore_to_v2(project)
    assert remove(project, about, deleting) == set()
    assert [subject for subject, status in statuses(project).items() if status == "removed"] == [
        "pets/v1/run-1",
        "pets/v2/run-1",
    ]
    digest = project.json("site/releases/0001/release.json")["added"][RECEIPT]
    tombstone = project.json(f"site/public/{KIT}/receipts/run-1/receipt.json")
    assert (tombstone["sha256"], tombstone["recorded"][0]["task_acceptance"]) == (digest, {"count": 2, "of": 3})
    assert digest in project.page(f"{KIT}/receipts/run-1/index.html")
    cli("verify", project.site / BUNDLE).refused("its publisher removed this receipt")
    cli("verify", project.site / KIT / "receipts/run-2/bundle.zip").ok()


@pytest.mark.parametrize("deleting", WHEN)
@pytest.mark.parametrize("about", ["pets/v1", "pets/v1#case-c1"])
def test_a_case_goes_with_its_whole_kit_version(project, about, deleting):
    project.add_kit(cases=[case(1, rationale=LEAK), *map(case, range(2, 53))])
    project.write(f"{KIT}/README.md", f"# Pets {LEAK}\n")
    project.write(f"{KIT}/README.fr.md", f"# Animaux\n\n{LEAK}\n")
    project.write(f"{KIT}/prompts/plain.yaml", f"user: '{LEAK} {{{{ text }}}}'\n")
    add_run(project, "run-1")
    project.write(GUIDE, "# Choosing\n\nSee [](evidence:pets/v1) and [](evidence:pets/v1#case-c1).\n")
    project.release().ok()
    project.write(f"{KIT}/README.md", f"# Pets\n\nAmended, and still {LEAK}.\n")
    rescore_to_v2(project)
    for name in ("README.fr.md", "prompts/plain.yaml"):
        (project.root / "kits/pets/v2" / name).unlink()
    assert remove(project, about, deleting) == set()
    assert statuses(project)["pets/v2"] == "current"
    assert statuses(project)["pets/v2/run-1"] == "removed"


@pytest.fixture
def illustrated(project):
    project.write(GUIDE, f"# Choosing {LEAK}\n\n![Chart](figures/chart.svg) ![Logo](logo.svg)\n")
    project.write("site/guides/choosing.fr.md", f"# Choisir\n\n{LEAK}\n")
    project.write(IMAGE, svg(LEAK))
    project.write("site/guides/logo.svg", svg("A logo"))
    project.write("site/guides/other.md", "# Other\n\n[](evidence:guides/choosing) ![Logo](logo.svg)\n")
    return project


@pytest.mark.parametrize("deleting", WHEN)
def test_a_guide_goes_with_the_images_that_only_it_shows(illustrated, deleting):
    assert remove(illustrated, "guides/choosing", deleting) <= {"media/figures/chart.svg"}
    assert "A logo" in illustrated.page("media/logo.svg")


def test_a_removed_image_keeps_its_url(illustrated):
    assert remove(illustrated, "guides/choosing") == set()


def test_an_image_goes_though_an_amendment_had_dropped_it(illustrated):
    illustrated.release().ok()
    illustrated.write(GUIDE, f"# Choosing {LEAK}\n")
    remove(illustrated, "guides/choosing", "after")
    assert IMAGE in illustrated.json("site/releases/0003/release.json")["removed"]


def test_deleting_what_release_lists_leaves_no_copy_in_the_project(illustrated):
    illustrated.publish()
    notice(illustrated, "removal", "guides/choosing")
    listed = re.findall("  (site/.+)", illustrated.release().ok().out.partition("You may then delete:")[2])
    assert listed[-1] in illustrated.run("build").ok().out.partition("safe to delete")[2]
    for path in listed:
        (illustrated.root / path).unlink()
    assert "delete" not in illustrated.run("build").ok().out
    assert holders(illustrated.root, LEAK) == []


def test_an_image_in_a_folder_named_like_a_removed_kit_stays(small):
    small.write("site/guides/other.md", "# Other\n\n![Chart](pets/v1/chart.svg)\n")
    small.write("site/guides/pets/v1/chart.svg", svg("A chart"))
    small.release().ok()
    notice(small, "removal", "pets/v1")
    small.publish()
    assert "A chart" in small.page("media/pets/v1/chart.svg")


def test_what_was_removed_does_not_come_back(small):
    rescore_to_v2(small)
    small.release(notice(small, "removal", "pets/v1/run-1")).ok()
    for refused in (small.run("check"), small.release()):
        refused.refused("kits/pets/v2/receipts/run-1.json", "is removed")
    (small.root / "kits/pets/v2/receipts/run-1.json").unlink()
    small.publish()
    small.run("rescore", "pets/v1/run-1").refused("was removed")
    (small.root / RECEIPT).unlink()
    small.score(SIX_ROWS, kit="pets/v1")
    small.release().refused("nothing to release")
    small.run("build").ok()
    assert index(small)["kits"][0]["receipts"][0]["status"] == "removed"
