"""`check` and `cite` refuse a wrong number, unit or model in a link's text, and refuse no true sentence."""

import re

import pytest

from tests.pages.claims import BASE, RUN, TONGUES, Writer, with_two_models
from tests.support.projects import KIT, make_project

RUN_LINK = "evidence:pets/v1/run-1"
SHORT = {
    "A": "#a.task-acceptance",  # 67 of 90
    "B": "#b.task-acceptance",  # 59 of 90
    "MS": "#a.latency-median",  # 13,205 ms
    "LEAD": "#a.lead-over-b",  # 8.9 points
    "LAG": "#b.lead-over-a",
    "WINS": "#a.wins-over-b",  # 4 of 30
    "RUN": "",
}
TRUE = [
    "[Claude 3.5 Sonnet scored 74.4%](A)",
    "[74,4 Prozent](A) and [67 correct answers](A) and [an accuracy of 74.4](A)",
    "It passed 74% ([source](A)).",
    "It passed [67](A) of the 90 cells, or [74](A)%.",
    "It passed [more than 70%](A), and [at least 67](A) cells.",
    "It passed [67 of 90](A) (74%) and cost nothing.",
    "In 2027 we ran 30 tickets, and [most](A) passed. It cost $5, and [most](A) passed.",
    "Sonnet and model-b scored [74%](A) and [66%](B).",
    "We saw [74%](A) for Sonnet, and [66%](B) for the other.",
    "model-b scored [66%](B), against [74%](A) for the larger one.",
    "model-b scored 66%, and the larger one [74%](A).",
    "model-b trails Sonnet, which scored [74%](A).",
    "Sonnet, unlike model-b, scored [74%](A). Unlike model-b, it scored [74%](A).",
    "A vendor claims 99%. We measured [74%](A) against that 99%.",
    "[Sonnet beat model-b by 9 points](LEAD), [a 9-point lead](LEAD), or [+8.9 pp](LEAD).",
    "model-b trails Sonnet by [9 points](LEAD). It leads model-b by [9 points](LEAD).",
    "model-b is [9 points](LAG) behind Sonnet. The lead of model-b is [−8.9 points](LAG).",
    "The gap between model-b and Sonnet is [9 points](LAG).",
    "Sonnet beat model-b on [4 of 30](WINS) cases. model-b lost to Sonnet on [4](WINS) cases.",
    "See [run run-1](RUN), [its 30 cases](RUN), [the run of 1 January 2027](RUN) and [table 2](RUN).",
    "[This run](RUN) used a 10% sample. It passed 74% ([source](RUN)).",
    "| Model | Accepted |\n|---|---|\n| Sonnet | [74%](A) |\n| model-b | [66%](B) |",
    "| Model | Accepted | Source |\n|---|---|---|\n| model-b | 66% | [here](B) |",
    "It passed 74%.[^n]\n\n[^n]: See [the receipt](A).",
    "model-b is [8.9 points](LEAD) short of Sonnet. model-b is [8.9 points short of Sonnet](LAG).",
    "Sonnet gave up nothing to model-b, whose error rate is higher: [66%](B) right is all that it managed.",
    "Only model-b failed to match the [74%](A) at the top. Against model-b, [74%](A) looks good.",
    "Sonnet got [67 of 90](A) (74%), more than [model-b](B). It passed 74%, and [slowly](MS).",
    "It took [13.2](MS) seconds, and passed [74](A) percent. It passed [67](A) days after we began.",
]
FALSE = [
    ("[model-b scored 74%](A)", 'names "model-b", but a.task-acceptance is a figure of anthropic/claude-3-5-sonnet'),
    ("[model-b's result](A)", 'names "model-b"'),
    ("[Model B: 74%](A)", 'names "Model B"'),
    *((f"[{text}](RUN)", "names no figure") for text in ("by 9 points", "accuracy 0.99", "99 correct", "99 tickets")),
    ("It passed 99% ([source](RUN)).", 'says "99%", which is no figure of this run'),
    *((f"[{text}](A)", "is 67 of 90") for text in ("67 pct", "67 Prozent", "$67", "-74%", "正确率99%", "٩٩٪")),
    *((f"[{text}](A)", "is 67 of 90") for text in ("more than 67", "67 points", "0.74%")),
    *((f"[13,205 {unit}](MS)", "is 13,205 ms") for unit in ("dollars", "tokens", "seconds", "furlongs")),
    *((text, "is 67 of 90") for text in ("[67](A)%", "1[67](A)", "$[67](A)", "[67 of 70](A)", "[74% of 1,319](A)")),
    ("It passed 99% ([source](A)).", 'the sentence says "99%", but a.task-acceptance is 67 of 90'),
    ("It [passed](A) 99% of the cells.", 'the sentence says "99%"'),
    ("Sonnet got 74% ([source](A)), and model-b 70% ([source](B)).", "b.task-acceptance is 59 of 90"),
    ("It passed.[^n]\n\n[^n]: [99%](A)", "is 67 of 90"),
    ("model-b leads by [+9 points](LAG).", "is −8.9 points"),
    ("Sonnet leads by [9%](LEAD).", "is 8.9 points"),
    ("Sonnet leads by [12 points](LEAD).", "is 8.9 points"),
    ("It passed [74%](A and more.", "not a whole link"),
    ("It passed [74%] (A).", "not a whole link"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return with_two_models(make_project(tmp_path_factory.mktemp("claims")))


@pytest.fixture(params=["check", "cite"])
def judge(request, project):
    """Runs the command on some paragraphs, and gives its problems by the index of the paragraph that each is in."""
    is_guide = request.param == "check"

    def judge(paragraphs, language="en"):
        address = RUN_LINK if is_guide else f"{RUN}/index.html"
        name = "g.md" if language == "en" else f"g.{language}.md"
        text, starts = "# G\n", []
        for index, paragraph in enumerate(paragraphs):
            starts.append(text.count("\n") + 2)
            paragraph = re.sub(rf"(?<=\()({'|'.join(SHORT)})\b", lambda found: address + SHORT[found[1]], paragraph)
            text += "\n" + paragraph.replace("[^n]", f"[^{index}]") + "\n"
        file = project.write(f"site/guides/{name}" if is_guide else name, text)
        result = project.run("check") if is_guide else project.run("cite", file)
        file.unlink()
        found = re.findall(r"error: .*?, line (\d+): (.*)", result.err)
        assert result.code == bool(found), result.text
        return {sum(start <= int(line) for start in starts) - 1: cause for line, cause in found}

    judge.address = RUN_LINK if is_guide else f"{RUN}/index.html"
    return judge


def test_true_claims_pass(judge):
    assert {TRUE[index]: cause for index, cause in judge(TRUE).items()} == {}


@pytest.mark.parametrize("start", range(0, len(FALSE), 20))
def test_false_claims_are_refused_with_the_right_figure(judge, start):
    claims = FALSE[start : start + 20]
    causes = judge([text for text, _ in claims])
    wrong = {
        text: causes.get(index) for index, (text, words) in enumerate(claims) if words not in causes.get(index, "")
    }
    assert wrong == {}


@pytest.mark.parametrize("language", TONGUES)
def test_seeded_true_claims_pass(judge, language):
    writer = Writer(1, language, judge.address)
    sentences = [writer.sentence() for _ in range(200)]
    assert {sentences[index]: cause for index, cause in judge(sentences, language).items()} == {}


@pytest.mark.parametrize("language", TONGUES)
@pytest.mark.parametrize("lie", Writer.LIES)
def test_seeded_false_claims_are_refused(judge, language, lie):
    writer = Writer(2, language, judge.address)
    sentences = [writer.sentence(lie) for _ in range(25)]  # no more than a command prints
    refused = judge(sentences, language)
    assert [sentence for index, sentence in enumerate(sentences) if index not in refused] == []


@pytest.mark.parametrize("link", ["(evidence: pets/v1/run-1#a.task-acceptance)", "(evidnce:pets/v1)", "(evidence:pets"])
def test_a_slip_in_a_link_is_not_published_as_text(judge, link):
    assert list(judge([f"It passed [74%]{link} of them."])) == [0]


@pytest.mark.parametrize(
    "form",
    [
        f"[74%]({RUN.replace('//', '//www.')}/#a.task-acceptance)",
        f"[74%](SITE/{KIT}/receipts/run-1/index.html#a.task-acceptance)",
        f"[74%](http://127.0.0.1:8000/{KIT}/receipts/run-1/index.html#a.task-acceptance)",
        f"[74%](/team/{KIT}/receipts/run-1/#a.task-acceptance)",
        f"[74%](../{KIT}/receipts/run-1/#a.task-acceptance)",
        f"!!! note\n\n    It passed [74%]({RUN}/#a.task-acceptance).",
        f"![Sonnet: 74%]({RUN}/badges/a.svg)",
        f'<img alt="Sonnet: 74%" src="{RUN}/badges/a.svg">',
        f"It passed 74%: {RUN}/#a.task-acceptance.",
        f"<p>It passed 74% (<a href='{RUN}/#a.task-acceptance'>source</a>).</p>",
    ],
)
def test_cite_checks_evidence_however_it_is_linked(project, form):
    assert "1 evidence link checked" in project.run("cite", project.write("post.md", form)).ok().out
    project.run("cite", project.write("post.md", form.replace("74%", "99%"))).refused("is 67 of 90")


def test_cite_reports_what_it_could_not_check(project):
    elsewhere = f"https://elsewhere.example/{KIT}/receipts/run-1/#a.task-acceptance"
    text = (
        f"[74%](SITE/{KIT}/receipts/run-1/#a.task-acceptance)\n\n[99%]({elsewhere})\n\n`[9%]({RUN}/#b.schema-pass)`\n"
    )
    said = project.run("cite", project.write("post.md", text)).ok().err
    assert f"line 1: no reader can open SITE/{KIT}" in said
    assert f"line 3: {elsewhere} was not checked, for it is not below {BASE}" in said
    assert f"line 5: {RUN}/#b.schema-pass was not checked, for it is in code" in said


@pytest.mark.parametrize("path", ["releases/00019/nope.html", "releases/0001/nope.html"])
def test_cite_knows_a_releases_pages(project, path):
    project.run("cite", project.write("post.md", f"[x]({BASE}releases/0001/)")).ok()
    project.run("cite", project.write("post.md", f"[x]({BASE}{path})")).refused("no such page")
