"""Every figure in a ranking or a chart is its receipt's, and travels with what must be said of it."""

import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import pairwise, permutations
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest

from tests.pages.contests import KITS, Planted, build_contests
from tests.support.html import Html, broken_links, read_page
from tests.support.projects import make_project

SVG = "{http://www.w3.org/2000/svg}"
NOTES = re.compile(
    r"\d+ (?:answers? )?(?:missing|ungraded|lost to (?:a )?failed)|as graded by Judge .|disputed|corrected"
)


class Truth(NamedTuple):
    """One configuration, from what was planted and from what `readout` says of its receipt."""

    run: Planted
    id: str
    readout: dict

    @property
    def accepted(self):
        return Fraction(self.run.count(self.id, "accepted"), self.attempted)

    @property
    def attempted(self):
        return self.run.count(self.id, "accepted", "wrong", "timeout", "ungraded")

    @property
    def share(self):
        metric = {"tagged": "f1", "graded": "score"}.get(self.run.kit)
        return self.readout["metrics"][metric] if metric else float(self.accepted)

    @property
    def words(self):
        if self.run.kit in ("tagged", "graded"):
            return ["unavailable" if self.share is None else rounded(self.share, "0.001")]
        return [f"{self.run.count(self.id, 'accepted')} of {self.attempted}", percent(self.accepted)]

    @property
    def is_ranked(self):
        return 10 * self.open <= self.attempted + self.run.count(self.id, "missing")

    @property
    def open(self):
        return self.run.count(self.id, "missing", "ungraded", "timeout")

    @property
    def notes(self):
        """Each by its count, if it has one, and its last word."""
        counted = {"missing": "missing", "ungraded": "ungraded", "timeout": "failed"}
        notes = {(str(self.run.count(self.id, outcome)), word) for outcome, word in counted.items()}
        is_graded = self.run.kit == "graded" and self.run.count(self.id, "accepted", "wrong")
        notes |= {("", self.run.grader if is_graded else ""), ("", self.run.status)}
        return {(count, word) for count, word in notes if count != "0" and word}

    def values(self):
        """By case, the headline over the answers that are not open."""
        return {number: pooled(own) for number, own in self.run.values[self.id].items() if own}

    @property
    def worst(self):
        """Where its bar ends: the headline if every open answer is wrong."""
        known = [value for own in self.run.values[self.id].values() for value in own]
        return float(pooled(known + [(0, 4 if self.run.kit == "tagged" else 1)] * self.open))

    def wins_over(self, other):
        ours, theirs = self.values(), other.values()
        return sum(ours[number] > theirs[number] for number in ours.keys() & theirs.keys())


class Shown(NamedTuple):
    text: str
    query: dict
    run: str


def pooled(values):
    return sum(Fraction(total) for total, _ in values) / sum(of for _, of in values)


def rounded(value, unit):
    exact = Decimal(value.numerator) / value.denominator if isinstance(value, Fraction) else Decimal(str(value))
    return str(exact.quantize(Decimal(unit), ROUND_HALF_UP))


def percent(share):
    return rounded(100 * share, "1" if share in (0, 1) else "0.1") + "%"


def notes_in(text):
    found = set()
    for note in NOTES.findall(text):
        count, _, rest = note.partition(" ") if note[0].isdigit() else ("", "", note)
        found.add((count, "failed" if "failed" in rest else rest.split()[-1] if count else rest.split(" by ")[-1]))
    return found


def shown(text, href):
    run = re.search(r"receipts/([^/]+)/", href)
    return Shown(re.sub(r"\s+", " ", text).strip(), dict(parse_qsl(urlsplit(href).query)), run[1] if run else "")


def table_rows(source):
    """Of a page's first ranking."""
    table = re.search(r'<table class="ranks[^"]*">.*?</table>', source, re.DOTALL)[0]
    rows = [Html(row) for row in re.findall(r'<tr[^>]*><td class="rank">.*?</tr>', table, re.DOTALL)]
    return [
        (row, shown(" ".join(row.texts("th") + row.texts("td")), href))
        for row in rows
        for href in row.values("href")
        if "?model=" in href
    ]


def marks(source):
    """Of a chart's file: each link to outputs, with the words that are drawn in it."""
    links = [link for link in ElementTree.fromstring(source).iter(f"{SVG}a") if "model=" in link.get("href")]
    return [(link, shown(" ".join(text.text for text in link.iter(f"{SVG}text")), link.get("href"))) for link in links]


@pytest.fixture(scope="module", params=[1, 2])
def contest(request, tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("contest"))
    runs = build_contests(project, request.param)
    readouts = [(run, project.readout(run.ref)["configurations"]) for run in runs]
    return project, {(run.kit, run.name, c["id"]): Truth(run, c["id"], c) for run, found in readouts for c in found}


def places(truths):
    """Each folder that has charts, with the page that shows its ranking if any does, and what it must hold."""
    for kit in KITS:
        of_kit = [truth for truth in truths.values() if truth.run.kit == kit]
        yield f"kits/{kit}/v1", f"kits/{kit}/index.html", of_kit
        for folder in {truth.run.folder for truth in of_kit}:
            of_run = [truth for truth in of_kit if truth.run.folder == folder]
            yield folder, f"{folder}/index.html" if len(of_run) >= 3 else None, of_run


def truth_of(found, expected):
    (truth,) = [t for t in expected if t.id == found.query["model"] and found.run in ("", t.run.name)]
    return truth


def rank_of(truth, expected):
    shares = [other.share for other in expected if other.is_ranked]
    if not truth.is_ranked or len(shares) == 1:
        return ""
    return "=" * (shares.count(truth.share) > 1) + str(1 + sum(share > truth.share for share in shares))


def check_figure(found, truth):
    assert all(word in found.text for word in truth.words), (found, truth.words)
    assert notes_in(found.text) == truth.notes, found


def test_the_seeds_plant_every_kind_of_caveat(contest):
    words = {word for truth in contest[1].values() for _, word in truth.notes}
    assert words >= {"missing", "failed", "disputed", "corrected", "Judge A", "Judge B"}


def test_a_ranking_on_a_page_has_its_receipts_figures_in_order(contest):
    project, truths = contest
    for _, url, expected in (place for place in places(truths) if place[1]):
        rows = table_rows(project.page(url))
        listed = [truth_of(found, expected) for _, found in rows]
        assert len({(truth.run.name, truth.id) for truth in listed}) == len(listed) == len(expected)
        ranked = [truth for truth in listed if truth.is_ranked]
        assert listed[: len(ranked)] == sorted(ranked, key=lambda truth: -truth.share)
        shared = re.findall(
            r'tag warn">([^<]*)', re.search(r'<div class="ranking">.*?<table', project.page(url), re.DOTALL)[0]
        )
        for (row, found), truth in zip(rows, listed, strict=True):
            check_figure(found._replace(text=" ".join([found.text, *shared])), truth)
            assert row.texts("td")[0] == rank_of(truth, expected)
            assert float(row.values("width", "rect")[-1][:-1]) == pytest.approx(100 * truth.worst, abs=0.02)
            lines = [own for tag, own, _ in row.elements if tag == "line"]
            assert any(line.get("class") == "open" for line in lines) == (truth.open > 0)
            ends = [float(line[end][:-1]) / 100 for line in lines if "class" not in line for end in ("x1", "x2")]
            assert ends == pytest.approx(truth.readout["interval"] or [], abs=0.0002)
            if latency := truth.readout["latency_ms"]["median"]:
                assert f"{latency:,} ms" in found.text
            cost, stated = re.search(r"\$([0-9.]+)", found.text), truth.readout["cost"]["per_accepted"]
            assert (cost and float(cost[1])) == (stated and pytest.approx(float(stated), rel=0.006))
        for (_, found), (ours, theirs) in zip(rows, pairwise(ranked), strict=False):
            assert re.search(rf"\b{ours.wins_over(theirs)} cases? won · {theirs.wins_over(ours)} lost", found.text)


def test_a_ranking_in_a_file_has_the_same(contest):
    project, truths = contest
    for folder, _, expected in places(truths):
        drawn = marks(project.page(f"{folder}/charts/ranking.svg"))
        assert len(drawn) == len(expected)
        for link, found in drawn:
            truth = truth_of(found, expected)
            check_figure(found, truth)
            track, bar = (float(box.get("width")) for box in link.iter(f"{SVG}rect"))
            assert bar / track == pytest.approx(truth.worst, abs=0.001)
            ranks = [text.text for text in link.iter(f"{SVG}text") if re.fullmatch(r"=?\d+", text.text)]
            assert (ranks[0] if truth.is_ranked and ranks else "") == rank_of(truth, expected)


def test_each_class_has_its_receipts_counts_and_each_row_its_notes(contest):
    project, truths = contest
    for folder, url, expected in places(truths):
        drawn = [found for _, found in marks(project.page(f"{folder}/charts/classes.svg"))]
        cells = [found for found in drawn if "class" in found.query]
        assert len(cells) == 3 * len(expected) == 3 * (len(drawn) - len(cells))
        for found in (found for found in drawn if found not in cells):
            assert notes_in(found.text) == truth_of(found, expected).notes
        if url:
            table = re.search(r'<table class="shaded by-class">.*?</table>', project.page(url), re.DOTALL)[0]
            links = [
                (attributes["href"], "".join(text)) for tag, attributes, text in Html(table).elements if tag == "a"
            ]
            in_page = [shown(text, href) for href, text in links if "?class=" in href]
            assert [found.text for found in in_page] == [found.text for found in cells]
            anchors = {f"{found.query['model']}.class-{found.query['class']}" for found in cells}
            assert anchors <= set(read_page(project, url).values("id")) or "/receipts/" not in folder
        for found in cells:
            truth = truth_of(found, expected)
            numbers = [
                n for n in truth.run.outcomes[truth.id] if ("plain", "tricky", "odd")[n % 3] == found.query["class"]
            ]
            known = [value for number in numbers for value in truth.run.values[truth.id][number]]
            still_open = len(numbers) * truth.run.repetitions - len(known)
            if not known:
                figure = "–"
            elif truth.run.kit in ("tagged", "graded"):
                figure = rounded(pooled(known), "0.001")
            else:
                figure = f"{percent(pooled(known))} {sum(total for total, _ in known)} of {len(known)}"
            assert found.text == figure + f" {still_open} open" * bool(still_open)


def test_a_dot_stands_where_its_cost_and_its_figure_put_it(contest):
    project, truths = contest
    for folder, _, expected in (place for place in places(truths) if "/receipts/" in place[0]):
        priced = [truth for truth in expected if truth.is_ranked and truth.readout["cost"]["list"]]
        assert (project.site / folder / "charts/cost.svg").exists() == bool(priced)
        dots = []
        for link, found in marks(project.page(f"{folder}/charts/cost.svg")) if priced else []:
            truth, dot = truth_of(found, priced), link.find(f"{SVG}circle")
            cost, title = float(truth.readout["cost"]["list"]), link.find(f"{SVG}title").text
            assert notes_in(title) == truth.notes
            if dot is None:
                check_figure(found, truth)
                assert float(re.search(r"\$([0-9.]+)", found.text)[1]) == pytest.approx(cost, rel=0.006)
            else:
                dots.append((cost, int(dot.get("cx")), truth.share, -int(dot.get("cy"))))
        assert len(dots) == len(priced)
        for (cost, x, share, y), (other_cost, other_x, other_share, other_y) in permutations(dots, 2):
            assert (cost > other_cost or x <= other_x) and (share > other_share or y <= other_y)


def test_each_pair_of_a_run_has_its_wins_at_the_anchor_that_is_cited(contest):
    project, truths = contest
    for _, url, expected in (place for place in places(truths) if place[1] and "/receipts/" in place[0]):
        page = read_page(project, url)
        for ours, theirs in permutations(expected, 2):
            shared = ours.values().keys() & theirs.values().keys()
            wins = f"{ours.wins_over(theirs)} of {len(shared)}" if shared else "unavailable"
            assert f": {wins}" in page.text(f"{ours.id}.wins-over-{theirs.id}")
            if not ours.open and not theirs.open:
                lead = re.search(r": (−?[0-9.]+)( points)?", page.text(f"{ours.id}.lead-over-{theirs.id}"))
                points = float(lead[1].replace("−", "-")) * (1 if lead[2] else 100)
                assert points == pytest.approx(100 * (ours.share - theirs.share), abs=0.051)


def test_what_differs_between_runs_is_said(contest):
    project, truths = contest
    for folder, url, expected in places(truths):
        graders = {frozenset(word for _, word in truth.notes if word.startswith("Judge")) for truth in expected}
        for text in [project.page(f"{folder}/charts/ranking.svg"), *([project.page(url)] if url else [])]:
            assert ("different graders" in text) == (len(graders - {frozenset()}) > 1)


def results_in(source, folder=""):
    """Each figure on a page above a single kit, with the link to it on its receipt."""
    for found in re.finditer(r"<(li|div|p)[^>]* data-result>.*?</\1>", source, re.DOTALL):
        result, above = Html(found[0]), source[: found.start()].rpartition("<div")[2]
        shared = re.findall("For each result: ([^<]*)", above) if "<rect" in found[0] else []
        (href,) = [href for href in result.values("href") if "#" in href]
        kit, run, name = re.search(r"kits/([^/]+)/v1/receipts/([^/]+)/index.html#([^.]+)", f"{folder}/{href}").groups()
        yield (kit, run, name), Shown(" ".join([*result.texts(found[1])[0].split(), *shared]), {}, run), result


def test_the_pages_above_a_kit_have_their_receipts_figures(contest):
    project, truths = contest
    pages = [project.site / "index.html", *project.site.glob("models/**/index.html")]
    for path in [*pages, *project.site.glob("kits/*/index.html")]:
        source = re.sub(r'<section id="receipts">.*?</section>', "", path.read_text("utf-8"), flags=re.DOTALL)
        results = list(results_in(source, path.parent))
        assert results or path not in pages or "<circle" in source
        for key, found, result in results:
            if key not in truths:
                assert "(withdrawn" in found.text or "; withdrawn" in found.text
                continue
            truth, widths = truths[key], result.values("width", "rect")
            assert all(word in found.text for word in truth.words[: None if widths else 1]), (path, found)
            assert notes_in(found.text) == truth.notes, (path, found)
            assert [float(width[:-1]) for width in widths[-1:]] in ([], [pytest.approx(100 * truth.worst, abs=0.02)])


def test_a_models_page_and_its_charts_have_each_of_its_results_and_no_other(contest):
    project, truths = contest
    seen = set()
    for model in project.json("site/public/evidence.json")["models"]:
        own = {key: truth for key, truth in truths.items() if truth.readout["model_id"] == model["id"]}
        indexed = {(r["kit"], r["run_id"], r["configuration"]): r for r in model["results"] if r["recomputed"]}
        assert indexed.keys() == own.keys()
        for key, result in indexed.items():
            assert result["figure"] is None or notes_in(result["figure"]["text"]) == own[key].notes
        source, charted = project.page(model["url"]), set()
        for file in (project.site / model["url"]).parent.glob("charts/*.svg"):
            kit = file.stem.removesuffix("-v1")
            for link, found in marks(file.read_text("utf-8")):
                charted.add(key := (kit, found.run, found.query["model"]))
                assert notes_in(link.find(f"{SVG}title").text) == own[key].notes
                if link.find(f"{SVG}circle") is None:
                    check_figure(found, own[key])
        listed = {key for key, _, _ in results_in(source) if key in truths}
        assert {key for key in own if own[key].share is not None} <= listed | charted <= own.keys()
        seen |= own.keys()
    assert seen == truths.keys()


def test_the_home_page_orders_complete_results_and_sets_the_others_apart(contest):
    project, truths = contest
    lists = re.findall(r'<ul class="score-list (\w*)">(.*?)</ul>', project.page("index.html"), re.DOTALL)
    assert lists
    for kind, source in lists:
        listed = [truths[key] for key, _, _ in results_in(source)]
        assert len({truth.run.kit for truth in listed}) == 1
        assert {truth.is_ranked for truth in listed} == {kind != "apart"}
        assert listed == sorted(listed, key=lambda truth: -(truth.share or 0))


def test_every_mark_leads_somewhere(contest):
    project, _ = contest
    assert broken_links(project.site) == []
    for file in project.site.glob("kits/**/charts/*.svg"):
        for link in ElementTree.parse(file).iter(f"{SVG}a"):
            assert (project.site / urlsplit(link.get("href")).path.removeprefix("/team/")).is_file()
