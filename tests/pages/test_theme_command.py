"""Getting a built-in file to change, with nothing but the installed generator."""

import pytest

from tests.support.html import read_page
from tests.support.projects import KIT, snapshot


def test_a_language_is_added_from_a_copy_of_the_catalogue(project):
    assert "strings/en.yaml" in project.run("theme").ok().out.split()
    project.run("theme", "strings/en.yaml", "--to", "strings/de.yaml").ok()
    project.edit("templates/strings/de.yaml", "home: Home", "home: Startseite")
    project.write("site/guides/g.de.md", '# G\n\nZur "[](evidence:)".\n')
    assert "de.yaml" not in project.publish().err
    assert "Zur „Startseite“." in read_page(project, "de/guides/g/index.html").text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["guide.html"], "already exists"),
        (["gide.html"], 'Did you mean "guide.html"'),
        (["guide.html", "--to", f"../{KIT}/x.html"], "not a file name inside templates/"),
    ],
)
def test_a_refused_copy_changes_nothing(project, arguments, words):
    project.write("templates/guide.html", "Mine.")
    before = snapshot(project.root)
    project.run("theme", *arguments).refused(words)
    assert snapshot(project.root) == before


def test_an_unchanged_copy_of_a_template_draws_the_same_site(project):
    project.publish()
    before = snapshot(project.root / "site/public")
    project.run("theme", "base.html").ok()
    project.run("build").ok()
    assert snapshot(project.root / "site/public") == before


def test_an_own_template_may_look_into_a_mapping_and_hand_one_to_a_built_in_macro(project):
    project.publish()
    project.write(
        "templates/home.html",
        '{% from "parts/common.html" import link %}'
        "{{ link({'href': 'a', 'text': 'Mine'}) }} {{ {'key': 'found'}.key }} {{ view.nothing | default('none') }}",
    )
    project.run("build").ok()
    assert '<a href="a">Mine</a> found none' in (project.root / "site/public/index.html").read_text(encoding="utf-8")
