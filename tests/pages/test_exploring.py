"""Filters, search and Back on a run of many pages: in Chromium and Firefox, over HTTP and from disk."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.pages.long_run import HEAVY, LISTS, RUN, lead, of, where
from tests.support.browser import scrolls_sideways, serving, violations
from tests.support.projects import row
from tests.support.readers import ChromiumReader, firefox_reader

FIRST = f"{RUN}/cases/1/index.html"
MORE = ".found button"


@pytest.fixture(scope="module")
def http(long_run):
    yield from serving(long_run.site)


@pytest.fixture(scope="module")
def disk(long_run):
    return long_run.site.as_uri() + "/"


@pytest.fixture(params=["http", "disk"])
def root(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def firefox():
    with firefox_reader() as reader:
        yield reader


@pytest.fixture
def chromium(visit):
    return ChromiumReader(visit("about:blank"))


@pytest.fixture(params=["chromium", "firefox"])
def reader(request):
    return request.getfixturevalue(request.param)


def matches(reader):
    """All that the page lists, once it has read as far as it can."""
    reader.until(lambda: "Match" in "".join(reader.texts(".found output")))
    while reader.texts(MORE):
        reader.run("css => document.querySelector(css).click()", MORE)
        reader.until(lambda: True)
    listed = reader.texts(".found li a")
    assert reader.texts(".found output") == [f"Matching cases: {len(listed)} of 170."]
    return listed


def shown(reader):
    return [heading.removeprefix("Case ") for heading in reader.texts(".case h2 a")]


def test_each_filter_finds_what_the_rows_say(chromium, disk):
    expected = {f"show={name}": cases for name, cases in LISTS.items()} | {
        "outcome=transport": ["c120", "c165"],
        "outcome=missing": ["c7", "c9", "c10", "c11"],
        "outcome=parse&model=b%2F2": where(lambda n: "parse" in of(n, "b/2")),
        "show=source&model=c": ["c140"],
        "show=never&model=a&class=tricky": where(lambda n: n % 3 == 0 and of(n, "a") and "accepted" not in of(n, "a")),
        "right=a&wrong=c": where(lambda n: lead(n, "a", "c") > 0),
        "right=c&wrong=a": where(lambda n: lead(n, "c", "a") > 0),
        **{query: [] for query in ("model=nobody", "class=none", "show=toString", "outcome=x")},
    }
    chromium.open(f"{disk}{RUN}/index.html")
    for query, cases in expected.items():
        chromium.run("query => (history.pushState(null, '', query), dispatchEvent(new Event('popstate')))", f"?{query}")
        assert matches(chromium) == cases, query
        is_warned = "among the models that ran it" in chromium.texts(".found p")[0]
        assert is_warned == (query in ("show=never", "show=disagree"))


def test_filters_survive_the_pager_reload_and_back(reader, root):
    won = where(lambda n: lead(n, "a", "b/2") > 0)
    query = "?right=a&wrong=b%2F2"
    reader.open(root + FIRST)
    reader.choose("[name=right]", "a")
    reader.choose("[name=wrong]", "b/2")
    reader.reaches(query)
    assert matches(reader) == won
    assert "cover every case, on all pages" in reader.texts(".found p")[0]
    first, second = (
        (won, []) if root.startswith("http") else ([c for c in won if low < int(c[1:]) <= low + 50] for low in (0, 50))
    )
    assert shown(reader) == first
    assert reader.texts("h1 span") == ["Where scripted-a did better than scripted-b/2"]
    assert set(reader.texts(".output summary b")) == {"scripted-a", "scripted-b/2"}
    if second:
        reader.click(".pager [rel=next]")
    else:
        reader.open(f"{root}{RUN}/cases/2/index.html{query}")
    reader.reaches(f"/2/index.html{query}")
    reader.reload()
    assert matches(reader) == won
    assert shown(reader) == (second or won)
    reader.back()
    reader.reaches(f"/1/index.html{query}")
    assert (matches(reader), reader.value("[name=wrong]")) == (won, "b/2")
    reader.back()
    reader.reaches("?right=a")
    assert reader.value("[name=wrong]") == ""
    reader.click("[type=reset]")
    reader.reaches("/1/index.html")
    assert (len(shown(reader)), reader.texts("h1")) == (50, ["Outputs for cases 1 to 50 of 170"])


def test_matches_are_brought_together_a_page_of_them_at_a_time(chromium, http):
    chromium.open(f"{http}{FIRST}?show=never")
    assert shown(chromium) == LISTS["never"]
    chromium.open(f"{http}{FIRST}?show=disagree")
    assert matches(chromium) == shown(chromium) == LISTS["disagree"]
    chromium.open(f"{http}{RUN}/cases/4/index.html?model=a")
    assert shown(chromium) == where(lambda n: n <= 50 or n > 150)
    for _ in range(2):
        chromium.click(".pager button")
        chromium.until(lambda: True)
    assert (shown(chromium), chromium.texts(".pager button")) == (where(bool), [])


def test_a_match_from_another_page_keeps_its_links_and_is_scrolled_to(chromium, http):
    chromium.open(f"{http}{FIRST}?outcome=parse&model=c&q=needle")
    onward = chromium.run("() => document.querySelector('.gathered [data-onward]').href")
    assert onward.startswith(f"{http}{RUN}/cases/2/")
    chromium.open(f"{http}{FIRST}?show=never#case-{LISTS['never'][-1]}")
    chromium.until(lambda: "/4/index.html?show=never#" in chromium.url)
    assert 0 <= chromium.page.locator(".case:visible").last.bounding_box()["y"] < 800


def test_matches_that_could_not_be_brought_together_are_counted(chromium, http):
    chromium.page.route("**/cases/3/index.html", lambda route: route.fulfill(status=404))
    chromium.open(f"{http}{FIRST}?outcome=transport")
    assert (matches(chromium), shown(chromium)) == (["c120", "c165"], ["c165"])
    assert "Shown here: 1. Pages that could not be loaded: 1." in chromium.texts(".found p")[0]


def test_back_keeps_both_the_words_and_the_filter(reader, root):
    reader.open(f"{root}{RUN}/index.html")
    reader.click("[value=failed]")
    reader.type("[name=q]", "c16")
    reader.reaches("?q=c16&show=failed#matrix")
    found = matches(reader)
    assert found == [case for case in LISTS["failed"] if case.startswith("c16")]
    reader.click(".found li:last-child a")
    reader.reaches(f"/4/index.html?q=c16&show=failed#case-{found[-1]}")
    reader.back()
    reader.reaches("#matrix")
    assert (reader.value("[name=q]"), reader.texts("[aria-pressed=true]")) == ("c16", ["With a failure"])
    assert matches(reader) == found


def test_a_search_reads_the_inputs_and_outputs_of_all_pages(reader, http):
    reader.open(f"{http}{RUN}/index.html")
    reader.type("[name=q]", "zeppelin")
    reader.reaches("?q=zeppelin#matrix")
    assert matches(reader) == ["c111", "c155"]
    assert "outputs and errors on all pages" in reader.texts(".found p")[0]
    assert reader.texts(".found li span")[1] == "Is it a <quokka> & a Zeppelin?"
    reader.click(".found li:last-child a")
    reader.reaches("/4/index.html?q=zeppelin#case-c155~b-2~2.1")
    assert (shown(reader), reader.texts("h1 span")) == (["c155"], ["Search: zeppelin"])
    assert reader.texts(".output[open] samp") == ["Is it a <quokka> & a Zeppelin?"]
    assert matches(reader) == shown(reader) == ["c111", "c155"]


def test_words_combine_with_filters_and_reach_heavy_cases_and_the_kit(chromium, http):
    for url, cases in {
        f"{RUN}/index.html?q=zeppelin&model=a": ["c111"],
        f"{RUN}/index.html?q=ZEPPELIN+%3Cquokka%3E": ["c155"],
        f"{RUN}/index.html?q=needle": [f"c{HEAVY}"],
        f"{RUN}/index.html?q=needle&model=a": [],
        f"{RUN}/index.html?q=repetition": [],  # the page's own words are not the run's
        f"{RUN}/index.html?q=why": [],
        f"{RUN}/index.html?q=text": [],  # nor are the input's keys
        "kits/pets/v1/cases/4/index.html?q=zeppelin&class=tricky": ["c111"],
    }.items():
        chromium.open(http + url)
        assert matches(chromium) == cases, url


@pytest.mark.parametrize(
    ("words", "cases"),
    [
        ("Julia's", ["c20", "c130"]),
        ("julia’s zurich", ["c130"]),
        ("ZÜRICH", ["c21", "c130"]),
        ("zur", ["c21", "c130"]),
        ('"zur"', []),
        ('"lake in zurich"', ["c130"]),
        ("“in lake”", []),
        ("in lake", ["c130"]),
        ("upstream overloaded", ["c120"]),
        ("marmot", ["c22"]),
        ("京都", ["c23"]),
        ("都京", []),
        ("नमस्ते", ["c23"]),
        ("$$", ["c23"]),
        ("x" * 30, ["c23"]),
        ("x" * 29 + "y", []),
        ("constructor", []),
    ],
)
def test_a_search_ignores_accents_and_kinds_of_quotes_and_knows_phrases_and_errors(chromium, http, words, cases):
    chromium.open(f"{http}{RUN}/index.html?{urlencode({'q': words})}")
    assert matches(chromium) == cases


def test_from_disk_words_are_found_on_all_pages_and_phrases_on_the_open_one(reader, disk):
    reader.open(f"{disk}{RUN}/index.html?q=zeppelin")
    assert matches(reader) == ["c111", "c155"]
    reader.open(f"{disk}{RUN}/cases/3/index.html?q=%22a+zeppelin%22")
    assert (reader.texts(".found output"), shown(reader)) == (["Matching cases so far: 0."], [])
    assert "Other cases that may match: 1. When the site is opened from disk" in reader.texts(".found p")[0]
    reader.click(".pager [rel=next]")
    reader.reaches("/4/index.html?q=%22a+zeppelin%22")
    assert shown(reader) == ["c155"]
    reader.open(f"{disk}{RUN}/index.html?q=%22a+zeppelin%22")
    reader.until(lambda: reader.texts(".found li a"))
    assert reader.texts(".found li a") == ["c155"]
    reader.click(".found li a")
    reader.reaches("/4/index.html#case-c155")


def test_a_link_with_a_filter_leads_to_a_match(reader, root):
    is_from_disk = root.startswith("file:")
    reader.open(f"{root}{FIRST}?outcome=transport")
    reader.reaches(f"/{3 if is_from_disk else 1}/index.html?outcome=transport")
    assert shown(reader) == (["c120"] if is_from_disk else ["c120", "c165"])


def test_a_link_to_the_list_of_cases_won_goes_on_to_their_outputs(chromium, root):
    chromium.open(f"{root}{RUN}/lists/1/index.html?right=a&wrong=c#better-1")
    chromium.reaches(f"{FIRST}?right=a&wrong=c")
    assert matches(chromium) == where(lambda n: lead(n, "a", "c") > 0)


def test_an_attempt_of_a_heavy_case_is_reached_on_whichever_page_it_is(reader, root):
    reader.open(f"{root}{RUN}/cases/2/index.html")
    reader.click(f'a[href="#case-c{HEAVY}~c~2.1"]')
    reader.reaches(f"/2/{HEAVY}-2.html#case-c{HEAVY}~c~2.1")
    assert reader.texts(".output:target samp")[0].endswith("a needle")


def test_nothing_is_loaded_until_it_is_needed_and_no_page_twice(chromium, http):
    def loaded():
        urls = [url.partition("?")[0] for url in chromium.page.requested]
        return sorted(url.removeprefix(f"{http}{RUN}/") for url in urls if "/cases/" in url)

    chromium.open(f"{http}{RUN}/index.html")
    assert loaded() == []
    assert not any("explore" in url for url in chromium.page.requested)
    chromium.choose("[name=outcome]", "transport")
    matches(chromium)
    assert loaded() == ["cases/index.js", "cases/results.js"]
    for word, ending in (("do", "q=do"), ("g", "q=dog")):
        chromium.type("[name=q]", word)
        chromium.reaches(f"{ending}&outcome=transport#matrix")
    assert matches(chromium) == ["c165"]
    assert [url for url in loaded() if url.endswith(".html")] == ["cases/4/index.html"]


def test_a_search_reads_only_pages_with_hits_and_opening_one_reads_no_other(chromium, http):
    def pages():
        return [url.split("/")[-2] for url in chromium.page.requested if "/cases/" in url and "index.html" in url]

    chromium.open(f"{http}{RUN}/index.html?q=zeppelin")
    assert pages() == ["3", "4"]
    chromium.click(".found li a")
    chromium.reaches("#case-c111")
    assert (pages(), shown(chromium)) == (["3", "4", "3"], ["c111"])


def test_a_search_that_could_not_read_a_page_or_the_index_says_so(chromium, http):
    chromium.page.route("**/cases/3/index.html", lambda route: route.fulfill(status=404))
    chromium.open(f"{http}{RUN}/index.html?q=julia's")
    assert (chromium.texts(".found output"), chromium.texts(".found li a")) == (["Matching cases so far: 1."], ["c20"])
    assert "Pages that could not be loaded: 1." in chromium.texts(".found p")[0]
    chromium.page.route("**/words-*", lambda route: route.fulfill(status=404))
    chromium.open(f"{http}{RUN}/index.html?q=julia")
    assert "could not be loaded" in chromium.texts(".found output")[0]


def test_retried_attempts_are_found_and_counted_as_the_run_counts_them(chromium, project):
    lost = {"transport_status": "timeout"}
    rows = [row(1, **lost), row(1, attempt=2, **lost), row(1, attempt=3), row(2), row(3, **lost)]
    project.add_kit().score(rows).ok()
    project.publish()
    for query, cases, attempts in (("outcome=transport", ["c1", "c3"], 3), ("show=retried", ["c1"], 2)):
        chromium.open((project.site / FIRST).as_uri() + f"?{query}")
        assert shown(chromium) == cases
        assert f"Matching attempts, retried ones included: {attempts}." in chromium.texts(".found p")[0]
    chromium.open((project.site / RUN / "index.html").as_uri())
    assert "failed request 3" in chromium.texts("#results")[0]


def test_a_filtered_view_prints_its_own_cases_with_their_outputs(chromium, http):
    chromium.open(f"{http}{FIRST}?q=zeppelin")
    assert chromium.texts("samp") == []
    chromium.page.emulate_media(media="print")
    assert (shown(chromium), chromium.texts("h1")) == (["c111", "c155"], ["Search: zeppelin"])
    assert chromium.texts(".found output") == ["Matching cases: 2 of 170."]
    assert "Is it a <quokka> & a Zeppelin?" in chromium.texts("samp")


@pytest.mark.parametrize(("width", "has_script"), [(1280, False), (390, True)])
def test_a_mark_opens_its_attempt_with_its_case_model_and_reason_in_view(visit, http, width, has_script):
    page = visit(f"{http}{RUN}/index.html", width, java_script_enabled=has_script)
    mark = page.locator(".matrix a.parse").nth(9)
    name, model = re.match(r"(Case \w+), ([^,]+),", mark.get_attribute("aria-label")).groups()
    mark.click()
    output = page.locator(".output:target, .output:has(:target)")
    expect(output.locator("summary b")).to_have_text(model)
    for part in (page.get_by_role("link", name=name, exact=True), *map(output.locator, ("summary", "li", "samp"))):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator("samp:visible").count() == 1


def test_axe_finds_nothing_in_results_or_lists_on_a_phone(visit, http):
    reader = ChromiumReader(visit("about:blank", 390, bypass_csp=True))
    for url in (f"{RUN}/cases/3/index.html?q=zeppelin", "kits/pets/v1/lists/1/index.html"):
        reader.open(http + url)
        assert violations(reader.page, preload=True) == []
        assert not scrolls_sideways(reader.page)
