"""Languages that are added as the manual says: some prose, and a catalogue."""

import json
import re

import pytest

from generator.evidence.yamltext import parse_yaml
from tests.pages.showcase import notice
from tests.support.html import Html, broken_links, read_page
from tests.support.projects import KIT, REPOSITORY, case, make_project, process, row

RUN = f"{KIT}/receipts/run-1"
ENGLISH = (REPOSITORY / "templates/strings/en.yaml").read_text(encoding="utf-8")
GERMAN_README = """---
labels: Von einem Skript geschrieben.
classes: {plain: Ein einfacher Satz.}
class_names: {plain: Einfach}
controls: {prose: Das ist kein JSON.}
---
# Haustiere

Finde das Tier.
"""
POLISH_CASES = {"one": "{n} przypadek", "few": "{n} przypadki", "many": "{n} przypadków", "other": "{n} przypadku"}


def translated(**sections):
    """A copy of the English catalogue, with some strings translated."""
    catalogue = parse_yaml(ENGLISH, "en.yaml")
    return json.dumps({key: text | sections[key] if key in sections else text for key, text in catalogue.items()})


def marked_english(project, url):
    return ["".join(text) for _, found, text in read_page(project, url).elements if found.get("lang") == "en"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """German and Polish have whole catalogues, Russian a part of one, and Hindi and Arabic none."""
    project = make_project(tmp_path_factory.mktemp("languages")).add_kit()
    project.write(
        f"{KIT}/README.md", "---\nclasses: {plain: A plain one., tricky: A hard one.}\n---\n# Pets\n\nText.\n"
    )
    project.write(f"{KIT}/README.de.md", GERMAN_README)
    for code in ("pl", "ru", "hi", "ar"):
        project.write(f"{KIT}/README.{code}.md", "# Pets\n\nText.\n")
    project.write(
        "templates/strings/de.yaml",
        translated(figure={"ratio": "{count} von {of}"}, figures={"list-cost": "Listenpreis"}),
    )
    project.write("templates/strings/pl.yaml", translated(case={"count": POLISH_CASES}))
    project.write("templates/strings/ru.yaml", "nav: {kits: Наборы}\n")
    rows = [row(1, latency_ms=1234567), row(2, latency_ms=1234567), row(3, output="No.", latency_ms=1234567)]
    project.score(rows).ok()
    project.write("site/guides/g.de.md", "---\nauthor: [A, B, C]\ndate: 2027-03-01\n---\n# G\n\nText.\n")
    project.released = project.release().ok()
    project.built = project.run("build").ok()
    return project


@pytest.mark.parametrize(
    ("code", "share", "latency", "name"),
    [
        ("de", "66,7\u00a0%", "1.234.567", "Deutsch"),
        ("pl", "66,7%", "1\u00a0234\u00a0567", "polski"),
        ("hi", "66.7%", "12,34,567", "हिन्दी"),
    ],
)
def test_numbers_and_the_name_of_a_language_need_no_catalogue(site, code, share, latency, name):
    page = read_page(site, f"{code}/{RUN}/index.html")
    assert share in page.text("a.task-acceptance")
    assert latency in page.text("a.latency-median")
    assert name in read_page(site, f"{RUN}/index.html").texts("a")


def test_dates_and_lists_are_the_languages_own(site):
    assert "A, B und C 1. März 2027" in read_page(site, "de/guides/g/index.html").text()


def test_a_label_keeps_its_capital(site):
    assert "Listenpreis" in site.page(f"de/{RUN}/index.html")
    assert "listenpreis" not in site.page(f"de/{RUN}/index.html")


def test_a_page_runs_in_its_languages_direction(site):
    assert [read_page(site, f"{code}/index.html").values("dir", "html") for code in ("de", "ar")] == [["ltr"], ["rtl"]]


def test_a_count_takes_one_of_three_forms(project):
    project.write("templates/strings/pl.yaml", translated(case={"count": POLISH_CASES}))
    project.write("templates/strings/ru.yaml", "nav: {kits: Наборы}\n")
    forms = {1: "1 przypadek", 3: "3 przypadki", 12: "12 przypadków", 21: "21 przypadków", 22: "22 przypadki"}
    for count in forms:
        project.add_kit(f"kits/k{count}/v1", [case(number) for number in range(count)])
        for code in ("pl", "ru"):
            project.write(f"kits/k{count}/v1/README.{code}.md", "# K\n\nText.\n")
    project.publish()
    for count, words in forms.items():
        assert re.search(rf"\b{words}\b", read_page(project, f"pl/kits/k{count}/v1/index.html").text("self-test"))
    # Russian says 21 as it says 1, but a string that stays in English does not.
    assert "21 cases" in read_page(project, "ru/kits/k21/v1/index.html").text("self-test")


def test_a_kits_controls_and_classes_are_translated_and_the_rest_is_marked(site):
    page = read_page(site, f"de/{KIT}/index.html")
    assert "Das ist kein JSON." in page.text("self-test")
    assert re.search("Einfach.*Ein einfacher Satz", page.text("classes"))
    assert "A hard one." in marked_english(site, f"de/{KIT}/index.html")
    assert "Not JSON." in marked_english(site, f"pl/{KIT}/index.html")
    assert "Sentence 1 says so." in marked_english(site, f"de/{KIT}/cases/1/index.html")
    assert read_page(site, f"{KIT}/index.html").values("lang", "span") == []


def test_a_string_that_a_catalogue_lacks_is_marked_wherever_a_mark_can_stand(site):
    assert "Releases" in marked_english(site, "ru/index.html")
    assert "Наборы" not in marked_english(site, "ru/index.html")
    assert "Site" in read_page(site, "ru/index.html").values("aria-label")
    for file in (site.site / "ru").rglob("*.*"):
        text = file.read_text(encoding="utf-8")
        assert "untranslated>" not in text and "untranslated&" not in text, file
        assert not [
            value for _, found, _ in Html(text).elements for value in found.values() if "<span" in (value or "")
        ]
    assert broken_links(site.site) == []


@pytest.mark.parametrize(
    ("code", "catalogue", "curled"),
    [("de", None, "„a“"), ("pl", None, "„a”"), ("de", "quotes: {open: », close: «}", "»a«"), ("tr", None, "“a”")],
)
def test_quotation_marks_are_the_languages_own(project, code, catalogue, curled):
    if catalogue:
        project.write(f"templates/strings/{code}.yaml", catalogue)
    project.write(f"site/guides/g.{code}.md", '# G\n\nSo "a" it is.\n')
    project.publish()
    assert f"So {curled} it is." in read_page(project, f"{code}/guides/g/index.html").text()


def test_english_keeps_its_mark_when_it_is_joined_to_other_words(project):
    project.write("templates/strings/de.yaml", 'figure: {failed_transports: "{n} <Ausfall>"}\n')
    project.score([row(1), row(2, transport_status="timeout", output=None)]).ok()
    text = "> [!TIP]\n> [](RUN#a.task-acceptance)[^n]\n\n![](RUN#table)\n\n[^n]: Text.\n"
    project.write("site/guides/g.de.md", "# G\n\n" + text.replace("RUN", "evidence:pets/v1/run-1"))
    project.publish()
    url = "de/guides/g/index.html"
    assert "(1 answer missing; 1 <Ausfall>)" in read_page(project, url).text()
    english = marked_english(project, url)
    assert {"Tip", "Recorded run", "↑"} <= set(english)
    assert english.count("1 answer missing") == read_page(project, url).text().count("1 answer missing")
    assert not any("Ausfall" in words for words in english)


def test_an_english_caveat_or_notice_keeps_its_mark_in_a_summary(project):
    project.score([row(1), row(2)]).ok()
    text = "# G\n\nEs hat [](RUN#a.task-acceptance).\n\n![](RUN#table)\n"
    project.write("site/guides/g.de.md", text.replace("RUN", "evidence:pets/v1/run-1"))
    project.write("site/notices/n.md", notice("dispute", "pets/v1/run-1", "It is doubted."))
    project.publish()
    assert re.search(r'Es hat [^\n]*<span lang="en">1 answer missing', project.page("de/index.html"))
    assert "It is doubted." in marked_english(project, "de/guides/g/index.html")
    assert json.loads(project.page("evidence.json"))["guides"][0]["title"] == "G (cited results: disputed)"


def test_the_author_is_told_what_a_language_lacks(site):
    for said in (site.released.err, site.built.err, site.run("check").ok().err):
        assert 'warning: there is prose in the language "hi", but no templates/strings/hi.yaml' in said
        assert "warning: templates/strings/ru.yaml lacks" in said
        assert "de.yaml" not in said and "pl.yaml" not in said


def test_a_catalogue_may_state_its_own_conventions_and_outlive_a_string(project):
    stated = {
        "name": "Deutsch (alt)",
        "decimal": "·",
        "group": "'",
        "percent": "{n} v. H.",
        "usd": "{n} $",
        "singular": "1 3",  # a key that earlier versions had
    }
    stated |= {"date": "{year}, {month} {day}", "first_day": "Erster", "months": "A B C D E F G H I J K L"}
    strings = {"case": {"count": {"one": "{n} Fall", "other": "{n} Fälle"}}, "retired": {"string": "Weg"}}
    project.write("templates/strings/de.yaml", {"language": stated} | strings)
    project.write(f"{KIT}/README.de.md", "# Haustiere\n\nText.\n")
    project.write("site/guides/g.de.md", "---\ndate: 2027-03-01\n---\n# G\n\nText.\n")
    project.score([row(1), row(2), row(3, output="No.")]).ok()
    assert '"retired.string", which no page uses' in project.publish().err
    assert "66·7 v. H." in read_page(project, f"de/{RUN}/index.html").text("a.task-acceptance")
    assert "3 Fälle" in read_page(project, f"de/{KIT}/index.html").text("self-test")
    assert "2027, C Erster" in read_page(project, "de/guides/g/index.html").text()


@pytest.mark.parametrize(
    ("front", "words"),
    [
        ("controls: {prosa: Text.}", ['"prosa"', 'Did you mean "prose"']),
        ("class_names: {plane: Einfach}", ['"plane"', 'Did you mean "plain"']),
    ],
)
def test_a_translation_of_nothing_is_refused(project, front, words):
    project.write(f"{KIT}/README.de.md", f"---\n{front}\n---\n# Haustiere\n\nText.\n")
    project.release().refused("README.de.md", *words)


def test_an_english_site_does_not_load_babel(project):
    project.write("site/guides/g.md", "---\nauthor: [A, B]\ndate: 2027-03-01\n---\n# G\n\nText.\n")
    project.score().ok()
    project.release().ok()
    imports = process("build", "--root", project.root, env={"PYTHONPROFILEIMPORTTIME": "1"}).ok().err
    assert "jinja2" in imports and "babel" not in imports


def test_the_404_page_has_the_projects_own_style(project):
    project.write("templates/assets/site.css", "body { color: teal; }\r\n")
    project.publish()
    assert "body { color: teal; }\n" in project.page("404.html")
    assert read_page(project, "404.html").texts("a") == ["Test evidence", "Home"]
