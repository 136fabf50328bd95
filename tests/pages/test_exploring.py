"""Filters, search and Back on a run of many pages: in Chromium and Firefox, over HTTP and from disk."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.pages.long_run import HEAVY, LISTS, RUN, lead, of, where
from tests.pages.test_browser import browser, scrolls_sideways, serving, visit  # noqa: F401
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
def chromium(visit):  # noqa: F811
    return ChromiumReader(visit("about:blank"))


@pytest.fixture(params=["chromium", "firefox"])
def reader(request):
    return request.getfixturevalue(request.param)


def matches(reader):
    """All that the page lists, once it has said how many there are."""
    reader.until(lambda: "Match" in "".join(reader.texts(".found output")))
    reader.run("css => { while (!document.querySelector(css).hidden) document.querySelector(css).click() }", MORE)
    listed = reader.texts(".found li a")
    (status,) = reader.texts(".found output")
    is_partial = reader.url.startswith("file:") and "q=" in reader.url
    assert status.endswith(f"there: {len(listed)}." if is_partial else f"Matching cases: {len(listed)} of 170.")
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
        **{query: [] for query in ("model=nobody", "class=none", "show=toString", "outcome=x", "right=a&wrong=x")},
    }
    chromium.open(f"{disk}{RUN}/index.html")
    for query, cases in expected.items():
        chromium.run("query => (history.pushState(null, '', query), dispatchEvent(new Event('popstate')))", f"?{query}")
        assert matches(chromium) == cases, query
        is_warned = "by the models that ran it" in chromium.texts(".found p")[0]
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


def test_the_pager_shows_every_match_once_and_at_most_a_page_of_them_together(chromium, http):
    chromium.open(f"{http}{FIRST}?show=never")
    assert shown(chromium) == LISTS["never"]
    chromium.open(f"{http}{FIRST}?show=disagree")
    groups = [shown(chromium)]
    while onward := chromium.run("() => document.querySelector('.pager [rel=next]')?.href"):
        chromium.open(onward)
        groups.append(shown(chromium))
    assert [case for group in groups for case in group] == LISTS["disagree"]
    assert 1 < len(groups) < 4 and max(map(len, groups)) <= 50


def test_a_match_from_another_page_keeps_its_links_and_is_scrolled_to(chromium, http):
    chromium.open(f"{http}{FIRST}?outcome=parse&model=c&q=needle")
    onward = chromium.run("() => document.querySelector('.gathered [data-onward]').href")
    assert onward.startswith(f"{http}{RUN}/cases/2/")
    chromium.open(f"{http}{FIRST}?show=never#case-{LISTS['never'][-1]}")
    assert 0 <= chromium.page.locator(".case:visible").last.bounding_box()["y"] < 800


def test_matches_that_could_not_be_brought_together_are_counted(chromium, http):
    chromium.page.route("**/cases/3/index.html", lambda route: route.fulfill(status=404))
    chromium.open(f"{http}{FIRST}?outcome=transport")
    assert (matches(chromium), shown(chromium)) == (["c120", "c165"], ["c165"])
    assert "could not be loaded here: 1." in chromium.texts(".found p")[0]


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
    assert "outputs on all pages" in reader.texts(".found p")[0]
    assert reader.texts(".found li span")[1] == "Is it a <quokka> & a Zeppelin?"
    reader.click(".found li:last-child a")
    reader.reaches("/4/index.html?q=zeppelin#case-c155~b-2~2.1")
    assert (shown(reader), reader.texts("h1 span")) == (["c111", "c155"], ["Search: zeppelin"])


def test_words_combine_with_filters_and_reach_heavy_cases_and_the_kit(chromium, http):
    for url, cases in {
        f"{RUN}/index.html?q=zeppelin&model=a": ["c111"],
        f"{RUN}/index.html?q=ZEPPELIN+%3Cquokka%3E": ["c155"],
        f"{RUN}/index.html?q=needle": [f"c{HEAVY}"],
        f"{RUN}/index.html?q=needle&model=a": [],
        f"{RUN}/index.html?q=repetition": [],  # the page's own words are not the run's
        f"{RUN}/index.html?q=why": [],
        "kits/pets/v1/cases/4/index.html?q=zeppelin&class=tricky": ["c111"],
    }.items():
        chromium.open(http + url)
        assert matches(chromium) == cases, url


def test_from_disk_a_search_says_how_little_it_covered(reader, disk):
    reader.open(f"{disk}{RUN}/cases/3/index.html?q=zeppelin")
    assert matches(reader) == ["c111"]
    assert reader.texts(".found output")[0].startswith("Only IDs, classes and this page's text were searched.")
    reader.click(".pager [rel=next]")
    reader.reaches("/4/index.html?q=zeppelin")
    assert matches(reader) == ["c155"]
    reader.open(f"{disk}{RUN}/index.html?q=zeppelin")
    assert matches(reader) == []
    assert reader.texts(".found output")[0].startswith("Only IDs and classes were searched")
    assert reader.run("() => document.querySelector('[name=q]').placeholder") == "Search IDs and classes"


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
        return sorted(url.removeprefix(f"{http}{RUN}/") for url in chromium.page.requested if "/cases/" in url)

    chromium.open(f"{http}{RUN}/index.html")
    assert loaded() == []
    assert not any("explore" in url for url in chromium.page.requested)
    chromium.choose("[name=outcome]", "transport")
    matches(chromium)
    assert [url.partition("?")[0] for url in loaded()] == ["cases/index.js"]
    for word, ending in (("do", "q=do"), ("g", "q=dog")):
        chromium.type("[name=q]", word)
        chromium.reaches(f"{ending}&outcome=transport#matrix")
    assert matches(chromium) == ["c165"]
    assert loaded()[:-1] == ["cases/3/index.html", "cases/4/index.html"]


def test_a_search_that_could_not_read_a_page_says_so(chromium, http):
    chromium.page.route("**/cases/3/index.html", lambda route: route.fulfill(status=404))
    chromium.open(f"{http}{RUN}/index.html?q=zeppelin")
    assert matches(chromium) == ["c155"]
    assert "incomplete. Pages that could not be loaded: 1 of 4." in chromium.texts(".found p")[0]


def test_axe_finds_nothing_in_results_or_lists_on_a_phone(visit, http):  # noqa: F811
    reader = ChromiumReader(visit("about:blank", 390, bypass_csp=True))
    options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
    for url in (f"{RUN}/cases/3/index.html?q=zeppelin", "kits/pets/v1/lists/1/index.html"):
        reader.open(http + url)
        violations = Axe().run(reader.page, options=options).response["violations"]
        assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == []
        assert not scrolls_sideways(reader.page)
