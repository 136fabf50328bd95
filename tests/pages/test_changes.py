"""The list of what changed between two versions of a kit."""

import pytest

from tests.pages.showcase import notice
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, SCHEMA, case

V2 = "kits/pets/v2"
SETTINGS = "format: 1\nfields: {animal: equals, name: equals}\nrevision: {of: v1, reason: A second look.}\n"
PROMPT = "user: '{{ input }}'\n"


def changes(project):
    return read_page(project, f"{V2}/index.html").text("changes")


def relabelled(number, **more):
    return case(number, expected={"animal": "unknown", "name": f"Pet {number}"}, **more)


def control(name, why="Not JSON."):
    return {"id": name, "case_id": "c1", "output": "No.", "fails": "parse", "why": why}


def test_a_changed_key_comes_first_however_many_rationales_were_reworded(project):
    project.add_kit(cases=[case(number) for number in range(1, 151)])
    reworded = [case(number, rationale="Reworded.") for number in range(1, 150)]
    project.add_kit(V2, [*reworded, relabelled(150)], settings=SETTINGS)
    project.publish()
    first = 'A second look. Answer key 1 Case c150, expected answer: animal: "cat" → animal: "unknown" Other'
    assert first in changes(project) and "See all 149 of these changes" in changes(project)
    assert len(read_page(project, f"{V2}/changes/other/index.html").texts("li")) == 149


def test_every_changed_key_is_listed_however_many(project):
    numbers = range(1, 511)
    project.add_kit(cases=[case(number) for number in numbers])
    project.add_kit(V2, [relabelled(number) for number in numbers], settings=SETTINGS)
    project.publish()
    pages = [read_page(project, f"{V2}/changes/key/{name}.html") for name in ("index", "page-2")]
    assert [text.split()[1] for page in pages for text in page.texts("li")] == [f"c{number}," for number in numbers]
    assert broken_links(project.site) == []


def test_long_values_are_shown_where_they_differ(project):
    for folder, last, settings in ((KIT, "old", None), (V2, "new", SETTINGS)):
        project.add_kit(folder, [case(1, expected={"animal": "cat", "name": "x" * 900 + last})], settings=settings)
    project.publish()
    assert 'xold" → …x' in changes(project) and changes(project).endswith('xnew"')


def test_each_change_says_whether_it_added_changed_or_removed(project):
    project.add_kit(controls=[control("kept"), control("edited"), control("dropped")])
    controls = [control("kept"), control("edited", "Prose."), control("fresh")]
    project.add_kit(V2, schema=SCHEMA | {"title": "Pets"}, settings=SETTINGS, controls=controls)
    project.write(f"{KIT}/prompts/old.yaml", PROMPT)
    project.write(f"{V2}/prompts/new.yaml", PROMPT)
    project.publish()
    assert read_page(project, f"{V2}/index.html").text("changes").partition("A second look. ")[2] == (
        "Rules and files 3 schema.json was changed. prompts/new.yaml was added. prompts/old.yaml was removed. "
        "Other changes, which affect no verdict 3 Control edited was changed. Control fresh was added. "
        "Control dropped was removed."
    )


@pytest.mark.parametrize("folder", [KIT, V2])
def test_a_prompt_that_a_version_was_given_later_is_no_change(project, folder):
    project.add_kit(V2, settings=SETTINGS).release().ok()
    project.write(f"{folder}/prompts/later.yaml", PROMPT)
    project.publish()
    assert changes(project).endswith("No case, rule or file differs.")


def test_the_list_outlives_a_withdrawal_of_the_earlier_version_but_not_its_removal(project):
    project.add_kit(V2, [case(1), relabelled(2), case(4)], settings=SETTINGS).publish()
    before = changes(project)
    assert "Case c3 was removed." in before
    project.write("site/notices/w.md", notice("withdrawal", "pets/v1"))
    project.publish()
    assert changes(project) == before
    project.write("site/notices/r.md", notice("removal", "pets/v1"))
    project.publish()
    assert "cannot be computed" in changes(project) and "c3" not in changes(project)
