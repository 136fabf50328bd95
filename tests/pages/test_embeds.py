"""One line of a guide draws a part of a run, and answers for it as a citation does."""

import re

import pytest

from tests.pages.claims import BASE
from tests.pages.embedding import GUIDE, PLANTED, RUN, with_three_models
from tests.pages.showcase import notice
from tests.support.html import broken_links, read_page
from tests.support.projects import DEMO, KIT, case, make_project, manifest, row

FILE, PAGE = "site/guides/g.md", "guides/g/index.html"
CHARTS = f"{BASE}{KIT}/receipts/run-1/charts"


def figures(project, url=PAGE):
    return [" ".join(text.split()) for text in read_page(project, url).texts("figure")]


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    project = with_three_models(make_project(tmp_path_factory.mktemp("embeds")))
    project.write(FILE, GUIDE)
    project.write("site/guides/g.fr.md", f"# G\n\n![Grand 5 obtient 90 %]({RUN}#ranking)\n\n![Un cas]({RUN}#case-c1)\n")
    project.publish()
    return project


@pytest.fixture
def attempt(embedded):
    """Tries to release a second guide, which never stays."""

    def attempt(text, command="check"):
        file = embedded.write("site/guides/other.md", f"# Other\n\n{text}\n")
        result = embedded.release() if command == "release" else embedded.run(command)
        file.unlink()
        return result

    return attempt


def test_each_name_draws_its_part_with_its_caption_and_source(embedded):
    ranking, table, classes, confusion, case, matrix, cost, _ = figures(embedded)
    assert re.search("grand-5 90.0% 81 of 90.*osprey.* 74.4% 67 of 90.*mini 65.6% 59 of 90", ranking)
    assert "Grand 5 leads with 90%, and Osprey follows at 67 of 90." in ranking
    assert ranking.endswith("Source: Pets v1 · Recorded run (run-1)")
    assert re.search("81 of 90.*59 of 90.*67 of 90", table)
    assert "tricky" in classes and "21 of 30" in classes
    assert "unknown" in confusion
    assert "My dog is called Pet 29." in case and '"animal": "unknown"' in case
    assert "c29" in matrix
    assert "$0.0405" in cost
    assert broken_links(embedded.site) == []


def test_text_next_to_an_embed_stays_in_its_place(embedded):
    text = read_page(embedded, PAGE).text()
    assert re.search("right above an embed, .*81 of 90.*run-1. and right below it. Where they fail", text)
    assert "Every output here was written by a script." in read_page(embedded, "index.html").text("guides")


def test_an_embed_speaks_its_guides_language_though_its_kit_does_not(embedded):
    ranking, case = figures(embedded, f"fr/{PAGE}")
    assert "81 sur 90" in ranking and "Cas c1" in case


def test_planted_markup_stays_text(embedded):
    page = read_page(embedded, PAGE)
    assert "planted" not in page.values("id") and "alert(1)" not in page.texts("script")
    assert f"By {PLANTED}" in page.text()
    assert figures(embedded)[4].count(PLANTED) == 3  # in an answer, in its whole output, and in the caption


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"![x]({RUN}#rankings)", ['no embed named "rankings"', f"![caption]({RUN}#ranking)", "confusion-animal"]),
        (f"![x]({RUN})", ["does not say what to draw", f"![caption]({RUN}#table)"]),
        (f"![x]({RUN}#confusion-name)", [f"![caption]({RUN}#confusion-animal)"]),
        (f"![x]({RUN}#case-c299)", ['no case "c299"', f"![caption]({RUN}#case-c29)"]),
        (f"![x]({RUN}#big.task-acceptance)", ["is a figure", "take away the !"]),
        ("![x](evidence:pets/v1#ranking)", ["pets/v1 is none", f"![caption]({RUN}#table)"]),
        ("![x](evidence:pets/v1/run-2#table)", ['Did you mean "pets/v1/run-1"', "![caption]("]),
        ("![x](evidnce:pets/v1/run-1#table)", ["![caption]("]),
        (f"See ![x]({RUN}#table) here.", ["on a line of its own"]),
        (f"- ![x]({RUN}#table)", ["in no list"]),
        (f"![x]({RUN}#table", ["not a whole link"]),
    ],
)
def test_a_bad_embed_stops_a_release_and_gives_the_right_form(attempt, line, words):
    attempt(line, "release").refused("site/guides/other.md, line 3", *words)


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("ranking", "Three models on 30 cases, with 95% intervals"),
        ("ranking", "Grand 5 scored 90%. Grand 5 mini scored 59 of 90."),
        ("ranking", "Grand 5 leads Grand 5 mini by 24 points"),
        ("table", f"Grand 5 mini passes the schema in [100%]({RUN}#mini.schema-pass) of its replies"),
        ("cost", "Grand 5 cost $0.04 for its 90%"),
        ("classes", "On tricky cases Grand 5 mini scored 70%"),
        ("case-c22", "The pet cost $40. Osprey passed 1 of 3 repetitions, and 2 of 3 models got it."),
    ],
)
def test_a_true_caption_passes(attempt, name, caption):
    attempt(f"![{caption}]({RUN}#{name})").ok()


@pytest.mark.parametrize(
    ("name", "caption", "words"),
    [
        ("ranking", "Grand 5 scored 99%", 'the caption says "99%"'),
        ("ranking", "Grand 5 scored 95%", 'the caption says "95%"'),
        ("ranking", "Grand 5 scored 90%. Osprey scored 80%.", 'the caption says "80%"'),
        ("ranking", "Grand 5 mini scored 90%", 'names "Grand 5 mini"'),
        ("ranking", "Grand 5 leads Grand 5 mini by 30 points", 'the caption says "30 points"'),
        ("table", "Grand 5 mini scored 100%", 'the caption says "100%"'),
        ("table", f"It scored [91%]({RUN}#big.task-acceptance)", "is 81 of 90"),
        ("cost", "Grand 5 cost $4", 'the caption says "$4"'),
        ("classes", "On plain cases Grand 5 mini scored 12%", 'the caption says "12%"'),
    ],
)
def test_a_false_caption_is_refused(attempt, name, caption, words):
    attempt(f"![{caption}]({RUN}#{name})").refused(words)


def test_a_caption_is_checked_on_a_kit_that_has_only_scores(project):
    settings = "format: 3\nsampling: fixed\noutput: text\nfields: {tone: {rule: graded, range: [0, 1]}}\n"
    schema = {"type": "object", "properties": {"tone": {"type": "string"}}}
    project.add_kit("kits/tone/v1", [case(1, expected={})], schema, settings)
    project.write("kits/tone/v1/controls.json", [])
    rows = [row(1, output="A reply.", grades={"tone": {"by": "judge", "verdict": 0.75}})]
    graders = [{"id": "judge", "kind": "model", "name": "Judge"}]
    project.score(rows, manifest("a", graders=graders), kit="tone").ok()
    project.write(FILE, "# G\n\n![It scored 0.75](evidence:tone/v1/run-1#table)\n")
    project.run("check").ok()
    project.write(FILE, "# G\n\n![It scored 0.95](evidence:tone/v1/run-1#table)\n")
    project.run("check").refused('the caption says "0.95"')


def test_a_draft_cannot_be_embedded_unless_it_is_released_too(project):
    project.release().ok()
    project.score().ok()
    project.write(FILE, f"# G\n\n![x]({RUN}#table)\n")
    project.release("guides/g").refused("is a draft", "![caption](")
    project.run("build", "--drafts").ok()
    assert "draft" in project.read(f"site/preview/{PAGE}").partition("<figcaption>")[2]
    project.release().ok()


def test_a_demo_says_so_and_ranks_nowhere(project):
    project.score([row(1), row(2), row(3)], None, "--run-id", "run-1", mode=DEMO).ok()
    project.write(FILE, f"# G\n\n![x]({RUN}#ranking)\n")
    project.release().refused("its outputs are authored", "#table)")
    project.write(FILE, f"# G\n\n![x]({RUN}#table)\n")
    project.publish()
    assert "authored outputs" in figures(project)[0]


def test_only_a_guide_can_embed(project):
    project.score().ok()
    project.write(f"{KIT}/README.md", f"# Pets\n\nText.\n\n![x]({RUN}#table)\n")
    project.release().refused("only a guide")


def test_later_notices_reach_an_embed_and_a_withdrawal_takes_its_figures_away(project):
    project.score().ok()
    project.write(FILE, f"# G\n\nText.\n\n![All]({RUN}#table)\n\n![One]({RUN}#case-c1)\n\n![Two]({RUN}#case-c2)\n")
    project.release().ok()
    project.write("site/notices/n.md", notice("dispute", "pets/v1#case-c2", "The key may be wrong."))
    project.publish()
    table, first, second = figures(project)
    assert "a case is disputed" in table and "3 of 3" in table
    assert "The key may be wrong." in read_page(project, PAGE).text().rpartition("†")[2]
    assert "disputed" not in first
    assert "disputed" in second and "The key may be wrong." in second

    project.write("site/notices/w.md", notice("withdrawal", "pets/v1/run-1", "It was a mistake."))
    project.publish()
    for text in figures(project):
        assert "withdrawn" in text and "It was a mistake." in text
        assert "3 of 3" not in text and "Pet 1" not in text and "The key may be wrong." not in text
    top = read_page(project, PAGE).text().partition("Text.")[0]
    assert top.count("this guide rests on has been withdrawn") == top.count("It was a mistake.") == 1
    project.edit(FILE, "Text.", "Amended.")
    project.release().ok()
    project.write("site/guides/new.md", f"# New\n\n![x]({RUN}#table)\n")
    project.release().refused("withdrawn", "![caption](")
    (project.root / "site/guides/new.md").unlink()

    project.write("site/notices/r.md", notice("removal", "pets/v1/run-1"))
    project.publish()
    assert all("has removed this run" in text for text in figures(project))
    assert broken_links(project.site) == []


def test_an_embedded_case_is_named_by_its_id_and_a_description_is_markdown(project):
    project.add_kit(cases=[case(1), case(2, id="Test #2"), case(3)])
    project.score([row(1), row(2, case_id="Test #2")]).ok()
    project.write(FILE, f"---\ndescription: A **bold** claim\n---\n# G\n\n![One](<{RUN}#case-Test #2>)\n")
    project.publish()
    assert figures(project)[0].endswith("case Test #2")
    assert "bold" in read_page(project, PAGE).texts("strong")
    assert "A bold claim" in read_page(project, "index.html").text("guides")


def test_a_summary_that_repeats_an_embeds_figure_gets_its_status(project):
    project.score().ok()
    project.write(FILE, f"# G\n\nBoth passed 3 of 3.\n\n![Results]({RUN}#table)\n")
    project.release().ok()
    project.write("site/notices/n.md", notice("dispute", "pets/v1/run-1"))
    project.publish()
    assert "Both passed 3 of 3. (disputed)" in read_page(project, "index.html").text("guides")


def test_an_amended_caption_is_checked_again(project):
    project.score().ok()
    project.write(FILE, f"# G\n\n![Both models. They passed 3 of 3.]({RUN}#table)\n")
    project.release().ok()
    project.edit(FILE, "3 of 3", "2 of 3")
    project.release().refused('the caption says "2 of 3"')


def test_a_case_too_large_for_the_page_is_a_link(project):
    project.score([row(1, output="word " * 190_000), row(2), row(3)]).ok()
    project.write(FILE, f"# G\n\n![x]({RUN}#case-c1)\n\n![y]({RUN}#case-c2)\n")
    project.publish()
    large, small = figures(project)
    assert "too large to show here" in large and "Pet 2" in small


def test_all_that_a_ranked_page_offers_to_copy_works_in_a_guide_and_in_an_article(embedded, attempt):
    codes = read_page(embedded, f"{KIT}/receipts/run-1/index.html").texts("code")
    offered = [text for text in codes if "/receipts/run-1/" in text and ".zip" not in text]
    assert sum("/charts/" in text for text in offered) == 3
    embedded.run("cite", embedded.write("post.md", "\n\n".join(offered))).ok()
    attempt("\n\n".join(offered)).ok()


def test_a_charts_address_is_an_embed_in_a_guide(project):
    with_three_models(project).write(FILE, f"# G\n\n[![Costs]({CHARTS}/cost.svg)]({BASE}{KIT}/receipts/run-1/)\n")
    project.publish()
    assert "Costs Source: Pets v1" in figures(project)[0]
    assert read_page(project, PAGE).values("src", "img") == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"![Grand 5 scored 90%]({CHARTS}/ranking.svg)", None),
        (f"![Grand 5 scored 99%]({CHARTS}/ranking.svg)", 'the caption says "99%"'),
        (f"![Grand 5 scored 98%]({CHARTS}/ranking.svg)", "say it in the text, with a link to its figure"),
        (f'<img alt="Osprey scored 90%" src="{CHARTS}/ranking.svg">', 'names "Osprey"'),
        (f"![All runs]({BASE}{KIT}/charts/ranking.svg)", None),
        (f"![It scored 99%]({BASE}{KIT}/charts/ranking.svg)", "names no figure"),
        (f"![x]({CHARTS}/nope.svg)", "no such page"),
        (f"![x]({RUN}#cost)", f"Write {CHARTS}/cost.svg"),
    ],
)
def test_cite_checks_a_chart_and_its_description(embedded, text, words):
    result = embedded.run("cite", embedded.write("post.md", text))
    result.refused(words) if words else result.ok()


def test_any_address_of_a_run_that_a_browser_shows_can_be_cited(embedded, attempt):
    pages = ["kits/pets/index.html", f"{KIT}/receipts/run-1/index.html", f"{KIT}/receipts/run-1/lists/1/index.html"]
    urls = [f"{url}#{name}" for url in pages for name in read_page(embedded, url).values("id") if name != "main"]
    assert len(urls) > 60
    text = "\n\n".join(f"[See]({BASE}{url})" for url in urls)
    embedded.run("cite", embedded.write("post.md", text)).ok()
    attempt(f"[See]({BASE}{KIT}/receipts/run-1/lists/2/)").refused("no such page")


def test_a_link_to_filtered_cases_keeps_its_filters(project):
    cases = f"{KIT}/receipts/run-1/cases/1/index.html?q=a%26b&model=a#case-c1"
    project.score().ok()
    project.write(FILE, f"# G\n\n[These]({BASE}{cases})\n")
    project.publish()
    assert f"../../{cases}" in read_page(project, PAGE).values("href")
