"""What an author can write in a guide."""

import subprocess
import sys
import zipfile

import pytest

from tests.pages.claims import with_two_models
from tests.pages.publication import with_a_long_guide
from tests.pages.showcase import PIXEL, PLANTED, notice
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, environment, make_project, snapshot

GUIDE = "site/guides/g.md"
PAGE = "guides/g/index.html"


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    return with_a_long_guide(with_two_models(make_project(tmp_path_factory.mktemp("long"))))


@pytest.fixture(scope="module")
def page(long):
    return read_page(long, "guides/long/index.html")


def published(project, text):
    project.write(GUIDE, text)
    project.publish()
    return read_page(project, PAGE)


def test_every_link_of_a_long_guide_leads_somewhere(long):
    assert broken_links(long.site) == []
    assert "style=" not in long.page("guides/long/index.html")


def test_the_byline_has_the_authors_and_their_date(page):
    assert "By First Author and Second Author 1 January 2027" in page.text()
    assert page.values("datetime") == ["2027-01-01"]


def test_a_description_can_cite(long, page):
    assert "One of them passed 74.4% of its cells." in page.text()
    assert "One of them passed 74.4% of its cells." in read_page(long, "index.html").text("guides")


def test_footnotes_are_numbered_and_lead_both_ways(page):
    assert "three times.1 The first" in page.text()
    assert page.text("fn.1").startswith("That makes ninety cells for each. See the matrix.")
    assert {"#fn.1", "#fn.1.1", "#fn.2"} <= set(page.values("href"))


def test_code_is_highlighted_and_keeps_its_text(page):
    assert {"code-keyword", "code-string", "code-comment"} <= set(page.values("class"))
    assert page.texts("pre")[0].startswith('import json\n\n\ndef accepted(path, configuration="a"):')


def test_a_picture_has_its_caption_and_may_have_a_space_in_its_name(page):
    assert page.texts("figcaption") == ["Accepted cells. The longer bar is 67 of 90."]
    assert page.values("src", "img") == ["../../media/two%20bars.svg"]
    assert page.values("alt") == ["Two bars, the upper one longer"]


def test_callouts_and_quotes_are_in_the_guides_language(long, page):
    assert "That’s a “lead”, but" in page.text()
    assert "Warning The outputs here" in page.text()
    french = read_page(long, "fr/guides/long/index.html").text()
    assert "Un «\u202fécart\u202f» n’est pas" in french
    assert "Remarque Ces sorties" in french


def test_a_bare_address_is_a_link(page):
    assert "https://json.org/" in page.values("href")


def test_only_a_long_guide_has_a_table_of_contents(long, page):
    assert "The counts Scoring it again From a shell What it does not show" in page.text()
    assert "guide-contents" not in long.page("fr/guides/long/index.html")


def test_a_linked_file_is_released_with_its_guide_and_no_other(long, page):
    assert "../../media/data/counts.csv" in page.values("href")
    assert list(snapshot(long.site / "media/data")) == ["counts.csv"]


def test_a_guide_links_to_the_home_page_and_to_its_own_translation(long):
    def links(url):
        return {"".join(text): found.get("href") for tag, found, text in read_page(long, url).elements if tag == "a"}

    english, french = links("guides/long/index.html"), links("fr/guides/long/index.html")
    assert (english["home"], english["en français"]) == ("../../index.html", "../../fr/guides/long/index.html")
    assert (french["l’accueil"], french["In English"]) == ("../../index.html", "../../../guides/long/index.html")


def test_a_guide_with_no_title_keeps_its_first_section(project):
    page = published(project, "## Set up\n\nOne.\n\n## Run\n\nTwo. [Back](#set-up).\n\n## Set up\n\nThree.\n")
    assert page.texts("h1") == ["Set up"]
    assert page.texts("h2") == ["Set up", "Run", "Set up"]
    assert "Set up One." in page.text()


@pytest.mark.parametrize(
    ("heading", "anchors"), [("हिंदी परिणाम", ["हिंदी-परिणाम", "हद-परणम"]), ("ผลลัพธ์", ["ผลลัพธ์", "ผลลพธ"])]
)
def test_an_anchor_keeps_its_marks_and_the_one_without_them_still_works(project, heading, anchors):
    page = published(project, f"# G\n\n## {heading}\n\n[New](#{anchors[0]}) and [old](#{anchors[1]}).\n")
    assert page.values("id", "h2") == anchors[:1]
    assert anchors[1] in page.values("id")
    assert broken_links(project.site) == []


def test_a_comment_is_never_published_or_summarised(project):
    project.add_kit().score().ok()
    text = "<!-- hidden one\n\nhidden two -->\n\nShown <!-- hidden three --> text, and `<!-- code -->`.\n"
    project.write(f"{KIT}/README.md", f"# Pets <!-- hidden -->\n\n{text}")
    project.write(f"{KIT}/LIMITS.md", text)
    project.write("site/notices/n.md", notice("dispute", "pets/v1#case-c1", text))
    published(project, f"---\ndescription: Plain <!-- hidden -->\n---\n# G\n\n{text}")
    assert "Shown text, and <!-- code -->." in read_page(project, "index.html").text()
    bundle = zipfile.ZipFile(project.site / KIT / "receipts/run-1/bundle.zip")
    prose = [data for name, data in snapshot(project.site).items() if name.endswith((".html", ".json", ".xml", ".md"))]
    prose += [bundle.read(name) for name in bundle.namelist() if "guides/" not in name]
    assert not [data for data in prose if b"hidden one" in data or b"hidden t" in data or b"hidden --" in data]


def test_removing_a_renamed_guide_does_not_bring_back_its_old_text(project):
    published(project, "# G\n\nThe first wording.\n")
    project.write("site/guides/new.md", "---\nreplaces: g\n---\n# New\n\nThe second wording.\n")
    project.release().ok()
    project.write("site/notices/n.md", notice("removal", "guides/new"))
    project.publish()
    assert not [name for name, data in snapshot(project.site).items() if b" wording." in data]
    assert "removed" in read_page(project, PAGE).text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("---\ndescripton: x\n---\n# G\n", 'Did you mean "description"'),
        ("---\ndate: 2027-13-01\n---\n# G\n", "is not a date"),
        ("---\ndraft: true\n---\n# G\n", "says that it is a draft"),
        ("# G\n\n![x](my chart.png)\n", "Write (<my chart.png>)"),
        ("# G\n\nOne\ntwo.[^grdi]\n\n[^grid]: A note.\n", 'line 4: "[^grdi]" would be published as text'),
        ("# G\n\nText.[^grdi]\n\n[^grid]: A note.\n", "Did you mean [^grid]?"),
        ("# G\n\nText.[grid]\n\n[^grid]: A note.\n", "line 5: nothing refers to the footnote [^grid]"),
        ("# G\n\nSee [the *data*][dtaa].\n\n[data]: https://example.org/\n", "Did you mean [data]?"),
        ("# G\n\nSee [reciept].\n\n[receipt]: https://example.org/\n", "Did you mean [receipt]?"),
        ("# G\n\n| a |\n|---|\n| [data][] |\n", 'line 5: "[data][]" would be published as text'),
        ("# G\n\nText.[^1]\n\n[^1]: One.\n\n[^1]: Two.\n", "line 7: two footnotes are labelled [^1]"),
        ("# G\n\nText.[^my note]\n\n[^my note]: A note.\n", "label may have no space"),
        ("# G\n\n![Bars[^n]](a.png)\n", 'line 3: "[^n]" would be published as text'),
        ("---\ndescription: Good.[^n]\n---\n# G\n", "A description takes no footnotes"),
        ("# G\n\n见[数据][dtaa]。\n\n[data]: https://example.org/\n", "Did you mean [data]?"),
        ("# G\n\nSee [data].\n[data]: https://example.org/\n", 'line 4: "[data]:" would be published as text'),
        ("# G\n\n[a]\n\n[a]: https://example.org/1\n[a]: https://example.org/2\n", "line 6: two addresses"),
        ("# G\n\nText.\n\n<!-- To do\n\nThe rest.\n", "line 5: this <!-- is never closed"),
        ("# G\n\nText. <!-- To do\n", "line 3: this <!-- is never closed"),
        ("# G\n\n<!-- One\n\nThe rest.\n\n<!-- Two -->\n", "line 3: this <!-- is never closed"),
        ("# G\n\n[x](data.csv)\n", "no published file site/guides/data.csv"),
        ("# G\n\n[x](page.html)\n", "leads to nothing"),
    ],
)
def test_what_would_come_out_wrong_is_refused(project, text, words):
    project.write("site/guides/page.html", "<script></script>")
    project.write(GUIDE, text)
    project.release(GUIDE).refused(GUIDE, words)


def test_brackets_that_are_no_markup_stay_text(project):
    text = r"Use a[i][j] [sic] [1][2], \[^a-z], \[a][b], `[^x] [a][b] <!--` and \<!--.[^n][^m]"
    page = published(project, f"# G\n\n{text}\n\n- [ ] To do\n\n> [!NOTE]\n> Text.\n\n[^n]: One.\n[^m]: Two.\n")
    assert "Use a[i][j] [sic] [1][2], [^a-z], [a][b], [^x] [a][b] <!-- and <!--.12" in page.text()


def test_numbers_indexes_and_speakers_in_brackets_stay_text(project):
    text = "[User]: In [2024] we read [1, 2][3] and f(x)[i][j]."
    page = published(project, f"# G\n\n{text} See [2023].\n\n[2023]: https://example.org/\n")
    assert f"{text} See 2023." in page.text()


def test_markup_that_was_released_mistyped_still_builds_and_can_be_amended(project, monkeypatch):
    project.write(GUIDE, "# G\n\nText.[^typo] See [this][typo].\n\n<!-- Never closed\n")
    with monkeypatch.context() as unchecked:  # as a version without these checks would
        unchecked.setattr("generator.articles.drafts.Draft.problems", lambda *_: [])
        project.release().ok()
    project.run("check").ok()
    project.run("build").ok()
    assert "Text.[^typo]" in read_page(project, PAGE).text()
    project.edit(GUIDE, "<!-- Never closed", "More text.")
    project.release().ok()


def test_markup_stays_text_wherever_it_is_planted(project):
    project.write("site/guides/a.png", PIXEL)
    code = f"```{PLANTED}\n{PLANTED}\n```\n\n```html\n{PLANTED}\n```"
    body = f"![{PLANTED}](a.png)\n\nText.[^<b>]\n\n{code}\n\n[^<b>]: {PLANTED}\n"
    page = published(project, f"---\nauthor: '{PLANTED}'\ndate: '{PLANTED}'\n---\n# G\n\n{body}")
    assert "x" not in page.values("id")
    assert page.text().count("</script><b id=x>1<2") == 6


def test_a_plain_guide_needs_no_plugin_and_reads_no_claim(project):
    project.score().ok()
    published(project, "# G\n\nIt passed [3 of 3](evidence:pets/v1/run-1#a.task-acceptance).\n")
    code = "import sys; from generator.cli import main; main(['build', '--root', sys.argv[1]]); print(*sys.modules)"
    command = [sys.executable, "-c", code, project.root]
    loaded = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True).stdout.split()
    assert not {"pygments", "mdit_py_plugins", "generator.articles.claims"} & set(loaded)
