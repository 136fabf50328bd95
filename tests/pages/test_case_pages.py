"""Lists, marks, pagers and heavy cases, as a reader with no script meets them."""

import json
import posixpath
import random
import re

import pytest

from generator.language.language import built_in_english
from generator.pages.views.common import pager
from tests.pages.long_run import CASES, HEAVY, LISTS, MODELS, OUTCOMES, RUN, of, where
from tests.support.html import Html, broken_links, read_page
from tests.support.projects import KIT, case, manifest, row
from tests.trust.helpers import notice


def whole_list(project, start, href):
    """The cases of the list that a link leads to, on however many pages."""
    path, anchor = href.split("#")
    url = posixpath.normpath(posixpath.join(posixpath.dirname(start), path))
    section = Html(re.search(rf'(?s)<section class="listed" id="{anchor}">.*?</section>', project.page(url))[0])
    links = dict(zip(section.values("href"), section.texts("a"), strict=True))
    cases = [text for target, text in links.items() if "#case-" in target]
    onward = [target for target, text in links.items() if text == "This list goes on"]
    return cases + (whole_list(project, url, onward[0]) if onward else [])


def link_named(page, text):
    return next(found["href"] for tag, found, pieces in page.elements if tag == "a" and text in "".join(pieces))


def heaviest_page(project):
    return max(path.stat().st_size for path in project.site.rglob("*.html"))


def test_every_list_is_whole_and_reached_from_the_receipt(long_run):
    url = f"{RUN}/index.html"
    page = read_page(long_run, url)
    assert not re.search(r"and \d+ more", page.text("cases"))
    for name, cases in LISTS.items():
        href = f"lists/1/index.html#{name}"
        assert whole_list(long_run, url, href) == cases
        assert href in page.values("href") or all(case in page.text("cases").split() for case in cases[1:])
    failed = where(lambda n: set(of(n, "c")) - {"accepted"})
    assert whole_list(long_run, url, link_named(page, f"scripted-c ({len(failed)} cases)")) == failed
    url = f"{KIT}/index.html"
    assert whole_list(long_run, url, link_named(read_page(long_run, url), "All 56 cases")) == where(
        lambda n: n % 3 == 0
    )
    assert broken_links(long_run.site) == []


def test_long_lists_go_on_across_pages_and_late_classes_are_reached(project):
    names = [f"{'long-' * 100}{number}" for number in range(420)]
    cases = [case(n, **{"id": name, "class": f"k{n if n < 110 else 0}"}) for n, name in enumerate(names)]
    project.add_kit(cases=cases)
    project.score([row(n, case_id=name, output="No.") for n, name in enumerate(names)]).ok()
    project.publish()
    url = f"{RUN}/index.html"
    page = read_page(project, url)
    assert whole_list(project, url, link_named(page, "All 420 cases")) == names
    assert whole_list(project, url, link_named(page, "10 more classes")) == [names[100]]
    assert len(list((project.site / RUN / "lists").iterdir())) > 3


def test_a_mark_names_its_case_and_model_and_leads_to_its_own_attempt(long_run):
    words = {"accepted": "accepted", "task": "wrong answer", "parse": "parse failure"}
    receipt, outputs = (read_page(long_run, f"{RUN}/{url}index.html") for url in ("", "cases/1/"))
    marks = {found["aria-label"]: found["href"] for _, found, _ in receipt.elements if "~" in found.get("href", "")}
    holder = {}
    for _, found, _ in outputs.elements:
        if found.get("class", "").startswith("output "):
            outcome = found["class"].split()[1]
        if "~" in found.get("id", ""):
            holder[found["id"]] = outcome
    first_page = {cell: outcome for cell, outcome in OUTCOMES.items() if cell[0] <= 50}
    assert len(marks) == len(first_page)
    for (number, model, repetition), outcome in first_page.items():
        anchor = f"case-c{number}~{model.replace('/', '-')}~{repetition}.1"
        name = f"Case c{number}, scripted-{model}, repetition {repetition}: {words[outcome]}"
        assert (marks[name], holder[anchor]) == (f"cases/1/index.html#{anchor}", outcome)


def test_a_mark_leads_to_the_retry_that_decides_and_no_unplanned_repetition_is_missing(project):
    rows = [row(1, output="No."), row(1, attempt=2), row(1, "a", 2), row(2), row(3), row(3, "a", 2)]
    project.score(rows, manifest("a", repetitions=2, repetitions_by_case={"c2": 1})).ok()
    project.publish()
    page = read_page(project, f"{RUN}/index.html")
    marks = [href.partition("#case-")[2] for href in page.values("href") if "~" in href]
    assert marks == ["c1~a~1.2", "c1~a~2.1", "c2~a~1.1", "c3~a~1.1", "c3~a~2.1"]
    assert "m missing" not in page.values("class")


@pytest.mark.parametrize("target", [2, 777, 12_345, 19_999])
def test_the_pager_stays_small_and_reaches_any_of_thousands_of_pages(target):
    t, current, clicks = built_in_english(), 1, 0
    while current != target:
        found = pager(current, 20_000, t, str)
        assert len(found.numbers) <= 15
        assert (found.previous, found.next) == (str(current - 1 or ""), str(current + 1) if current < 20_000 else "")
        current = min((int(number.href) for number in found.numbers), key=lambda number: abs(number - target))
        clicks += 1
        assert clicks < 20


def test_the_cases_of_an_older_version_and_of_its_runs_point_to_the_newest(showcase):
    for folder in ("kits/pets/v1", "fr/kits/pets/v1", RUN):
        page = read_page(showcase, f"{folder}/cases/1/index.html")
        assert link_named(page, "v2").endswith("/v2/index.html")
    assert "newest" not in read_page(showcase, "kits/pets/v2/cases/1/index.html").text()


def test_a_heavy_case_is_whole_across_its_pages(long_run):
    pages = [read_page(long_run, f"{RUN}/cases/2/{HEAVY}{sheet}.html") for sheet in ("", "-2")]
    expected = "".join(f"{(HEAVY, model, n)} " + "and so on " * 20_000 for model in MODELS for n in (1, 2))
    assert "".join(text for page in pages for text in page.texts("samp")) == expected + "a needle"
    assert f"{HEAVY}-2.html" in pages[0].values("href")
    assert f"case-c{CASES[-1]}" in read_page(long_run, f"{RUN}/cases/4/index.html").values("id")


@pytest.mark.parametrize(("cases", "models", "repetitions"), [(50, 100, 1), (2, 100, 10), (2, 1, 1000)])
def test_no_page_passes_1_mb_with_many_models_or_attempts(project, cases, models, repetitions):
    project.write(f"{KIT}/fixture.jsonl", [case(n, **{"class": f"k{n}"}) for n in range(1, cases + 1)])
    names, padding = [f"a-model-with-a-name-of-usual-length-{n}" for n in range(models)], "word " * (250 // cases)
    cells = [(n, name, r) for n in range(1, cases + 1) for name in names for r in range(1, repetitions + 1)]
    project.score([row(*cell, output=f"{cell[2]} {padding}") for cell in cells]).ok()
    project.publish()
    assert heaviest_page(project) <= 1_000_000
    anchors = set(re.findall(r' id="([^"]+)"', project.page(f"{RUN}/cases/1/index.html")))
    marks = re.findall(r'href="cases/1/index.html#([^"]+~[^"]+)"', project.page(f"{RUN}/index.html"))
    assert marks
    assert anchors.issuperset(marks)


def test_a_very_large_run_has_a_matrix_only_on_its_first_page(project, monkeypatch):
    monkeypatch.setattr("generator.pages.site.case_pages._MOST_WITH_MATRICES", 50)
    project.write(f"{KIT}/fixture.jsonl", [case(n) for n in range(1, 52)])
    project.score([row(n) for n in range(1, 52)]).ok()
    project.publish()
    first, second = (read_page(project, f"{RUN}/cases/{number}/index.html") for number in (1, 2))
    assert ("matrix" in first.values("class"), "matrix" in second.values("class")) == (True, False)
    assert "case-c51~a~1.1" in second.values("id")


def test_a_case_keeps_its_own_page_where_marks_alone_made_its_page_heavy(project):
    project.write(f"{KIT}/fixture.jsonl", [case(n) for n in range(1, 52)])
    project.score([row(n, f"m{model}", r) for n in range(1, 51) for model in range(18) for r in range(1, 11)]).ok()
    project.publish()
    page = read_page(project, f"{RUN}/cases/1/7.html")
    assert "case-c7~m17~10.1" in page.values("id")
    assert page.texts("h1") == ["Outputs for case c7"]


def test_no_page_passes_1_mb_with_long_inputs_or_one_huge_output(project):
    cases = [case(n, input=f"{n} " + "é<" * (150_000 if n == 1 else 4000)) for n in range(1, 51)]
    project.add_kit(cases=cases)
    project.score([row(1, output="\x01'" * 100_000)]).ok()
    project.publish()
    assert heaviest_page(project) <= 1_000_000
    for folder in (KIT, RUN):
        assert cases[6]["input"] in read_page(project, f"{folder}/cases/1/7.html").text()
        assert "7.html#case-c7" in read_page(project, f"{folder}/cases/1/index.html").values("href")


def test_a_text_that_no_page_could_hold_is_linked_whole(project):
    question, reply = "é<" * 300_000 + " Which pet?", "\x01'" * 300_000 + " A newt."
    project.add_kit(cases=[case(1, input=question), case(2)]).score([row(1, output=reply), row(2)]).ok()
    project.publish()
    assert heaviest_page(project) <= 1_000_000
    page = read_page(project, f"{RUN}/cases/1/1.html")
    files = [found["href"] for _, found, _ in page.elements if "data-whole" in found]
    asked, answered = (project.page(f"{RUN}/cases/1/{name}").removeprefix("\ufeff") for name in files)
    assert asked.startswith(question) and "Sentence 1 says so." in asked and answered == reply
    assert "parse failure" in page.text("case-c1~a~1.1") and '"Pet 1"' in page.text("case-c1")
    assert broken_links(project.site) == []


@pytest.mark.parametrize("seed", range(4))
def test_no_mix_of_long_texts_passes_1_mb_or_loses_an_output(project, seed):
    chance = random.Random(seed)

    def text():
        return chance.choice(["word ", "é", "&", '"', "\r", "\u202e", "😀"]) * int(10 ** chance.uniform(0, 5.3))

    project.add_kit(cases=[case(n, input=text(), rationale=text() + ".") for n in range(1, 9)])
    cells = [(n, name, r) for n in range(1, 9) for name in "abc" for r in (1, 2)]
    project.score([row(*cell, output=f"reply-{number}-{text()}") for number, cell in enumerate(cells)]).ok()
    project.publish()
    assert heaviest_page(project) <= 1_000_000
    shown = "".join(file.read_text(encoding="utf-8") for file in (project.site / RUN).glob("cases/1/*.html"))
    assert sorted(map(int, re.findall(r"<samp>reply-(\d+)-", shown))) == list(range(len(cells)))


def test_thousands_of_identical_replies_keep_their_anchors_within_1_mb(project):
    project.add_kit(cases=[case(1)]).score([row(1, "a" * 100, r) for r in range(1, 9001)]).ok()
    project.publish()
    assert heaviest_page(project) <= 1_000_000
    pages = "".join(file.read_text(encoding="utf-8") for file in (project.site / RUN).glob("cases/1/*.html"))
    assert len(set(re.findall(r' id="case-c1~a+~(\d+)\.1"', pages))) == 9000


def test_every_link_resolves_where_cases_are_heavier_in_one_language(project):
    """French words are longer: here, the name of a class. The second page is heavy in both languages."""
    project.add_kit(cases=[case(n, **{"class": "plain"}) for n in range(1, 101)])
    project.write(
        f"{KIT}/README.fr.md", f"---\nclass_names: {{plain: {'simple ' * 800}}}\n---\n# Animaux\n\nTrouver.\n"
    )
    project.score([row(n, output="x" * (14_000 if n <= 50 else 30_000)) for n in range(1, 101)]).ok()
    project.publish()
    assert (project.site / "fr" / RUN / "cases/1/7.html").exists() and not (
        project.site / RUN / "cases/1/7.html"
    ).exists()
    assert broken_links(project.site) == []


def test_each_answer_and_verdict_stands_on_one_line_over_its_folded_output(project):
    def reply(animal):
        return json.dumps({"thoughts": "Let me think. " * 30, "animal": animal})

    cases = [case(1, expected={"animal": "dog"})]
    project.add_kit(cases=cases, schema={"type": "object"}, settings="format: 1\nfields: {animal: equals}\n")
    rows = [row(1, "a", output=reply("dog")), row(1, "b", output=reply("<cat>")), row(1, "c", output="No idea.")]
    project.score(rows).ok()
    project.publish()
    page = read_page(project, f"{RUN}/cases/1/index.html")
    assert page.texts("summary") == [
        '✓scripted-a animal: "dog" accepted',
        '✕scripted-b animal: "<cat>" wrong answer',
        "?scripted-c No idea. parse failure",
    ]
    assert (page.texts("samp"), page.values("open")) == ([reply("dog"), reply("<cat>"), "No idea."], [])


def test_a_case_that_moved_to_its_own_pages_leaves_its_verdicts_behind(long_run):
    page = read_page(long_run, f"{RUN}/cases/2/index.html")
    anchor = f"case-c{HEAVY}~c~2.1"
    assert "scripted-c repetition 2 parse failure" in page.text(anchor) and "and so on" not in page.text(anchor)
    assert f"{HEAVY}.html#{anchor}" in page.values("href")


def test_options_get_letters_unless_letters_would_mislead(project):
    asked = [(["<red>", "blue"], "B"), (["7", "9"], "9"), (["green", "pink"], "1"), (["A) tan", "B) grey"], "A")]
    cases = [case(n, input={"options": options}, expected={"v": key}) for n, (options, key) in enumerate(asked)]
    project.add_kit(cases=cases, schema={"type": "object"}, settings="format: 1\nfields: {v: equals}\n").publish()
    page = read_page(project, f"{KIT}/cases/1/index.html")
    assert (page.values("type", "ol"), page.texts("li")) == (["A", "A"], ["<red>", "blue", "7", "9"])
    assert '["green", "pink"]' in page.text("case-c2")


def test_the_words_of_a_removed_run_leave_the_search_index(project):
    def indexed():
        return "".join(file.read_text(encoding="utf-8") for file in project.site.rglob("*.js"))

    project.add_kit().score([row(1, output="A Quokka.")]).ok()
    project.publish()
    assert '"quokka"' in indexed()
    notice(project, "removal", "pets/v1/run-1")
    project.publish()
    assert "quokka" not in indexed()
