import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from generator.articles.citations import Citation
from generator.articles.claims import ClaimChecker
from generator.figures.figure import Figure, Measure
from generator.library.prose.passages import Passage, Spot
from generator.library.survey import survey
from generator.pages.theme import Theme
from generator.project.layout import Project
from generator.project.releases.publication import Publication
from generator.project.settings import Settings
from tests.pages.showcase import PIXEL, notice
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, REPOSITORY, case, configuration, make_project, manifest, row

BASE = "https://evidence.example/team/"
RUN = f"{BASE}{KIT}/receipts/run-1"
FIGURE = f"{RUN}/index.html#a.task-acceptance"
GUIDE = "site/guides/g.md"
THEME = Theme(Project(REPOSITORY))


def with_a_run(project):
    """77 of 90 accepted."""
    project.add_kit(cases=[case(number) for number in range(30)])
    project.write(f"{KIT}/README.fr.md", "# Animaux\n\nTrouver l’animal.\n")
    usage = {"prompt_tokens": 1120, "completion_tokens": 40}
    rows = [
        row(n // 3, "a", n % 3 + 1, latency_ms=1410, usage=usage, **({"output": "No."} if n < 13 else {}))
        for n in range(90)
    ]
    declared = configuration("a", model_id="Sonnet 5", rates={"input": 2, "output": 10})
    project.score(rows, manifest(configurations=[declared])).ok()
    project.release().ok()
    return project


@pytest.fixture
def cited(project):
    return with_a_run(project)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """For tests that release nothing more."""
    return with_a_run(make_project(tmp_path_factory.mktemp("released")))


def cite(project, text, name="article.md"):
    return project.run("cite", project.write(name, text))


def test_an_empty_link_is_filled_in_and_every_kind_of_link_resolves(cited):
    links = [
        *("pets/v1/run-1#a.task-acceptance", "pets/v1/run-1#a.latency-median", "pets/v1/run-1#a.list-cost"),
        *("pets", "pets/v1", "pets/v1#case-c4", "pets/v1/run-1", "pets/v1/run-1#case-c4", "guides/other#part"),
    ]
    plain = f"[a](other.md#part) [b](../../{KIT}/fixture.jsonl) [c]({FIGURE}) [d](https://elsewhere.example/)"
    cited.write(GUIDE, "# G\n\n" + " | ".join(f"[](evidence:{link})" for link in links) + f"\n\n{plain}\n")
    cited.write("site/guides/other.md", "# Other\n\n## Part\n")
    cited.write("site/guides/g.fr.md", "# G\n\n[](evidence:pets/v1/run-1#a.task-acceptance)\n")
    cited.publish()
    filled = "77 of 90 | 1,410 ms | $0.238 | Pets | Pets v1 | case c4 | run run-1 | case c4 | Other"
    assert filled in read_page(cited, "guides/g/index.html").text()
    assert filled in read_page(cited, "index.html").text("guides")
    french = read_page(cited, "fr/guides/g/index.html")
    assert "77 sur 90" in french.text()
    assert f"../../{KIT}/receipts/run-1/index.html#a.task-acceptance" in french.values("href")
    assert broken_links(cited.site) == []


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("[78 of 90](evidence:pets/v1/run-1#a.task-acceptance)", ["line 3", "is 77 of 90 (85.6%)"]),
        (f"[78 of 90]({FIGURE})", ["is 77 of 90"]),
        ("[90%](evidence:pets/v1/run-1)", ["names no figure", "#a.task-acceptance"]),
        ("[](evidence:pets/v1/run-1#a.task-aceptance)", ['Did you mean "a.task-acceptance"']),
        ("[](evidence:pets/v1/run-1#a.reported-cost)", ["unavailable"]),
        ("[](evidence:pets/v1/run1)", ['Did you mean "pets/v1/run-1"']),
        ("[](evidence:pets/v1#case-c30)", ["has no #case-c30"]),
        ("[](evidence:pets/v1/draft)", ["is a draft"]),
        ("[](evidence:pets#files)", ["pets/v1#files"]),
        ("[1%](evidence:pets/v1/run-1#a.class-plain)", ["a.class-plain is 53 of 60"]),
        ("[9 of 10](evidence:pets/v1/run-1#results)", ["names no figure"]),
        ("[99%](evidence:pets/v1)", ["names no figure"]),
        (f"[78 of 90]({FIGURE.replace('https:', 'http:')})", ["is 77 of 90"]),
        ("[x](missing.md)", ["missing.md", "nothing is published"]),
        ("[x](#nowhere)", ["no heading"]),
        ("[x](/kits/pets/index.html)", ["leads to nothing"]),
        ("![x](missing.png)", ["no published image"]),
        ("![x](../../../outside.png)", ["no published image"]),
        ("![x](https://elsewhere.example/x.png)", ["another host"]),
    ],
)
def test_a_bad_link_stops_a_release_and_says_what_is_right(cited, link, words):
    cited.score([row(1)], manifest("a", run_id="draft")).ok()
    cited.write(GUIDE, f"# G\n\nSee {link}.\n")
    cited.release(GUIDE).refused(GUIDE, *words)
    assert not (cited.root / "site/releases/0002").exists()
    cited.run("build").ok()


def test_check_finds_a_wrong_figure_in_a_draft(cited):
    cited.write(GUIDE, "# G\n\n| x |\n|---|\n| [1%](evidence:pets/v1/run-1#a.task-acceptance) |\n")
    cited.run("check").refused(f"{GUIDE}, line 5", "77 of 90")


def test_a_guide_brings_its_images_and_no_others(cited):
    cited.write(GUIDE, "# G\n\n![A chart](images/chart.png)\n")
    for name in ("chart", "unused"):
        cited.write(f"site/guides/images/{name}.png", PIXEL)
    cited.release(GUIDE).ok()
    cited.run("build").ok()
    assert [path.name for path in (cited.site / "media/images").iterdir()] == ["chart.png"]


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        *((text, "task-acceptance") for text in ("77 of 90", "77/90", "77 out of 90", "86%", "85.6 %", "85.56%", "77")),
        *((text, "task-acceptance") for text in ("**77** of the 90 (86 percent)", "0.86", "most of them")),
        *(
            (text, "task-acceptance")
            for text in ("Sonnet 5 got 77 of 90", "gpt-5.6 and SmolLM2-360M: 86%", "77 right, from 90")
        ),
        *(("1,410 ms", "latency-median"), ("1.4 s", "latency-median"), ("1410ms", "latency-median")),
        *(
            ("$0.24", "list-cost"),
            ("24 cents", "list-cost"),
            ("100,800", "input-tokens"),
            ("101k tokens", "input-tokens"),
        ),
    ],
)
def test_a_figure_that_agrees_at_its_precision_passes(released, text, figure):
    assert "1 evidence link checked" in cite(released, f"[{text}]({RUN}/index.html#a.{figure})").ok().out


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        *(
            (text, "task-acceptance")
            for text in ("77 of 84", "77-of-84", "90 of 77", "85%", "85.5%", "86.0%", "90", "90%", "77%")
        ),
        *(
            (text, "task-acceptance")
            for text in ("77 of 90 (87%)", "86", "77 of 90, 12 wrong", "0.9 of 90", "90 of 90")
        ),
        *((text, "task-acceptance") for text in ("99pct", "9of10", "accuracy-99%", "\uff19\uff19%")),
        *(("1400msec", "latency-median"), ("1,410 minutes", "latency-median")),
        *(("1,400 ms", "latency-median"), ("1410 s", "latency-median"), ("$0.23", "list-cost"), ("$0", "list-cost")),
    ],
)
def test_a_figure_that_does_not_is_refused(released, text, figure):
    cite(released, f"\n[{text}]({RUN}/index.html#a.{figure})").refused("article.md, line 2", f"a.{figure} is")


def test_french_figures_follow_french_conventions(released):
    url = FIGURE.replace(BASE, f"{BASE}fr/")
    cite(
        released, f"[77 sur 90, soit 85,6\u202f%]({url}) [100 800]({url.replace('task-acceptance', 'input-tokens')})"
    ).ok()
    cite(released, f"[85,5 %]({url})").refused("77 sur 90")
    cite(released, f"[100 800]({RUN}/#a.input-tokens)", "article.fr.md").ok()
    cite(released, f"[90 sur 77]({FIGURE})", "article.fr.md").refused("77 sur 90")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("article.html", f'<p>It got <a class="x" href="{FIGURE}"><b>78</b>&nbsp;of\n90</a>.</p>'),
        ("article.md", f'It got <a href="{FIGURE}">78 of 90</a>.'),
        ("article.md", f'<div>\n<a href="{FIGURE}">78 of 90</a>\n</div>'),
        ("article.md", f"It got [78 of 90][run].\n\n[run]: {RUN}/#a.task-acceptance"),
        ("article.md", f"[78 of 90]({FIGURE.replace('https:', 'http:').replace('#', '?utm=x#')})"),
    ],
)
def test_cite_finds_links_however_they_are_written(released, name, text):
    cite(released, text, name).refused(name, "77 of 90")
    cite(released, text.replace("78", "77"), name).ok()


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (f"[x]({BASE}{KIT}/receipts/run-2/index.html)", "nothing is published"),
        (f"[x]({BASE}{KIT}/cases/2/index.html#case-c1)", "cases/1/index.html#case-c1"),
        (f"[x]({RUN}/nothing.zip)", "no such page"),
        (f"[x]({FIGURE.replace('/kits/', '/kit/')})", "no such page"),
        (f"[x]({BASE}releases/0099/index.html)", "no such page"),
        (f"![x]({BASE}{KIT}/receipts/run-2/badges/a.svg)", "nothing is published"),
        (f"[]({FIGURE})", 'Write "77 of 90"'),
        ("[x](evidence:pets/v1/run-1#a.task-acceptance)", FIGURE),
    ],
)
def test_cite_refuses_a_link_that_would_not_work(released, link, words):
    cite(released, link).refused(words)


def test_checking_nothing_is_no_success(released):
    cite(released, f"`[1]({FIGURE})` [1](https://elsewhere.example/{KIT}/)").refused("nothing was checked")


def test_cite_tells_of_missing_cells_and_passes_what_a_page_offers(project):
    project.score([row(1), row(2)]).ok()
    project.publish()
    assert "1 answer missing" in cite(project, f"[2 of 2]({FIGURE})").ok().out
    offered = [text for text in read_page(project, f"{KIT}/receipts/run-1/index.html").texts("code") if text[0] == "["]
    assert "3 evidence links checked" in cite(project, "\n\n".join(offered)).ok().out


def test_a_notice_reaches_articles_and_guides(cited):
    cited.write(GUIDE, "# G\n\n[](evidence:pets/v1/run-1#a.task-acceptance)\n")
    cited.write("site/notices/doubt.md", notice("dispute", "pets/v1#case-c2", "Is it a cat?"))
    cited.publish()
    assert "a case is disputed" in cite(cited, f"[86%]({FIGURE})").ok().out
    assert re.search("77 of 90†.*Dispute · case c2.*Is it a cat", read_page(cited, "guides/g/index.html").text())
    cited.write("site/notices/wrong.md", notice("withdrawal", "pets/v1/run-1"))
    cited.publish()
    cite(cited, f"[86%]({FIGURE})").refused("withdrawn on 2027-01-02")
    assert re.search(r"77 of 90† \(withdrawn\).*Dispute · case c2", read_page(cited, "guides/g/index.html").text())


def test_after_a_withdrawal_old_citations_stay_readable_and_none_may_be_added(cited):
    claim = (
        "Latency was [](evidence:pets/v1/run-1#a.latency-median), and [88%](evidence:pets/v1/run-1#a.class-plain).\n"
    )
    cited.write(GUIDE, f"# We got [](evidence:pets/v1/run-1#a.task-acceptance)\n\n{claim}")
    cited.release().ok()
    cited.write("site/notices/wrong.md", notice("withdrawal", "pets/v1/run-1"))
    cited.publish()
    page = read_page(cited, "guides/g/index.html")
    assert page.texts("h1") == ["We got 77 of 90 (withdrawn)"]
    assert "Latency was unavailable (withdrawn), and 88% (withdrawn)." in page.text()
    cited.edit(GUIDE, "Latency", "The latency")
    cited.run("check").ok()
    cited.write(GUIDE, cited.read(GUIDE) + claim)
    cited.run("check").refused("withdrawn on")


def test_a_guide_is_released_by_name_with_its_translations(cited):
    cited.write("site/guides/g.fr.md", "# G\n\nTexte.\n")
    assert "site/guides/g.fr.md" in cited.release("guides/g").ok().out


def test_a_translated_notice_cannot_say_it_is_another(cited):
    cited.write("site/notices/n.md", notice("dispute", "pets/v1"))
    cited.write("site/notices/n.fr.md", notice("removal", "pets/v1"))
    cited.release().refused("n.fr.md", "front matter differs")
    cited.write("site/notices/n.fr.md", "La raison.\n")
    cited.publish()
    assert "La raison." in read_page(cited, f"fr/{KIT}/index.html").text()


ratios = st.integers(1, 10**6).flatmap(lambda of: st.tuples(st.integers(0, of), st.just(of)))
languages = st.sampled_from(["en", "fr"]).map(THEME.language)


@pytest.fixture(scope="module")
def agrees(released):
    """Whether a link's text may stand for any figure, in words of the author's own."""
    library = survey(Publication(Project(released.root)), Settings("Test", BASE), lambda _: None)
    (run,) = library.runs.values()
    checkers = {code: ClaimChecker(library, THEME, code) for code in ("en", "fr")}

    def agrees(text, figure, t):
        text = f"just {text}"
        link = Spot("", "link", 1, 0, len(text))
        return not list(
            checkers[t.code].faults(Passage(1, text, [link]), {link: Citation("", "", run=run, figure=figure)})
        )

    return agrees


def ratio(count, of):
    return Figure("a", Measure("task-acceptance", "ratio", "card"), Decimal(count), of)


@given(ratios, languages)
def test_whatever_the_site_prints_may_be_cited_and_a_neighbour_may_not(agrees, counts, t):
    count, of = counts
    assert agrees(f"{t.ratio(count, of)} ({t.percentage(ratio(count, of))})", ratio(count, of), t)
    assert not agrees(t.ratio(count + 1, of), ratio(count, of), t)
    assert not agrees(t.ratio(count, of + 1), ratio(count, of), t)


@given(st.decimals("0.000001", 10**7, places=6), st.sampled_from(["ms", "usd", "share", "score", "points"]), languages)
def test_a_printed_measure_may_be_cited(agrees, value, unit, t):
    figure = Figure(
        "a", Measure("x", unit, "card"), value % 1 if unit == "share" else value, rival="a" * (unit == "points")
    )
    assert agrees(t.figure(figure), figure, t)


@given(ratios, st.integers(0, 2), st.integers(-2, 2))
def test_a_percentage_agrees_only_within_half_its_last_digit(agrees, counts, places, offset):
    exact = Fraction(*counts) * 100 * 10**places
    steps = round(exact) + offset
    assume(0 < steps < 100 * 10**places)
    text = f"{Decimal(steps).scaleb(-places):f}%"
    assert agrees(text, ratio(*counts), THEME.language("en")) == (abs(exact - steps) <= Fraction(1, 2))


@pytest.mark.parametrize(("text", "count"), [("100%", 9999), ("0%", 1), ("0.0%", 1)])
def test_nothing_rounds_to_0_or_100_percent(agrees, text, count):
    assert not agrees(text, ratio(count, 10_000), THEME.language("en"))


@given(st.text("0123456789.,%/ <>$ofsk-\u202f"), languages)
def test_a_text_without_digits_makes_no_claim_and_any_other_gets_an_answer(agrees, text, t):
    assert agrees(text, ratio(77, 90), t) or any(map(str.isdigit, text))


def test_a_heading_has_one_anchor_however_its_accents_are_encoded(project):
    project.write(GUIDE, "# G\n\n## Cafe\u0301\n\n[Here](#caf\u00e9)\n")
    project.publish()
    assert "caf\u00e9" in read_page(project, "guides/g/index.html").values("id")


def test_a_dispute_that_a_rescored_run_inherits_is_printed_once(project):
    project.score().ok()
    project.write("site/notices/doubt.md", notice("dispute", "pets/v1#case-c2", "Is it a cat?"))
    project.release().ok()
    project.run("revise", "pets", "--reason", "A better key.").ok()
    project.run("rescore", "pets/v1/run-1").ok()
    links = (f"[](evidence:pets/{version}/run-1#a.task-acceptance)" for version in ("v1", "v2"))
    project.write(GUIDE, "# G\n\n" + " and ".join(links) + "\n")
    project.publish()
    assert read_page(project, "guides/g/index.html").text().count("Is it a cat?") == 1
