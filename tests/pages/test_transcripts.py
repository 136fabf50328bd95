"""Passages and transcripts on the pages of cases: as text, in order, within the page limit, and gone with their run."""

import json

import pytest

from tests.authoring.adding import add
from tests.authoring.test_private_columns import holders
from tests.importers.files import deepeval_file, deepeval_metric, deepeval_test
from tests.support.html import read_page
from tests.support.projects import make_project
from tests.trust.helpers import notice
from tests.trust.test_leaks import KEY

CASES = "kits/k/v1/receipts/r/cases/1"
MARKUP = '</samp></pre><img src="x"> & <script>alert(1)</script>'
OPTIONS = "--input task --transcript chat --context found --verdict passed --repetition trial".split()  # noqa: SIM905


def trial(number, results, passages=(), task="Cancel it."):
    chat = [{"role": "system", "content": "Be kind."}]
    for result in results:
        chat.append({"role": "assistant", "tool_calls": [{"name": MARKUP, "arguments": '{"order": 7}'}]})
        chat.append({"role": "tool", "name": "cancel", "content": result})
    chat.append({"role": "assistant", "content": "Done."})
    return {"task": task, "trial": number, "passed": False, "chat": chat, "found": list(passages)}


@pytest.fixture
def empty(tmp_path):
    return make_project(tmp_path)


def test_trials_with_one_reply_each_show_their_own_steps_as_text(empty):
    add(empty, [trial(1, [MARKUP], [MARKUP, "Second"]), trial(2, [])], *OPTIONS).ok()
    empty.publish()
    page = read_page(empty, f"{CASES}/index.html")
    first = ["Done.", MARKUP, "Second", "Be kind.", '{"order": 7}', MARKUP, "Done."]
    assert page.texts("samp") == [*first, "Done.", "Be kind.", "Done."]
    summaries = ["2 retrieved passages", "Transcript: 4 steps, 1 tool call", "0 retrieved passages"]
    assert set(summaries) <= set(page.texts("summary"))
    assert f"Tool call · {MARKUP}" in page.text()
    assert "x" not in page.values("src")


@pytest.mark.parametrize(("size", "holder"), [(1, ".html"), (3000, ".txt")])
def test_a_thousand_turns_keep_every_page_small_and_lose_no_turn(empty, size, holder):
    results = ["<" * size] * 499 + ["The last result"]
    add(empty, [trial(n, [*results, str(n)], task=task) for n in (1, 2, 3) for task in "abc"], *OPTIONS).ok()
    empty.publish()
    assert max(page.stat().st_size for page in empty.site.rglob("*.html")) < 10**6
    whole = [file.read_text() for file in (empty.site / CASES).glob(f"*{holder}")]
    assert sum(text.count("The last result") for text in whole) == 9


@pytest.mark.parametrize("leaking", [trial(1, [KEY]), trial(1, [], [KEY])], ids=["transcript", "passage"])
def test_a_key_stops_the_release(empty, leaking):
    add(empty, [leaking], *OPTIONS).ok()
    empty.release().refused("a credential")


def test_they_leave_the_site_with_their_receipt(empty):
    add(empty, [trial(1, ["zqresult"], ["zqpassage"])], *OPTIONS).ok()
    empty.publish()
    assert holders(empty, "zqresult", "site/public")
    notice(empty, "removal", "k/v1/r")
    (empty.root / "kits/k/v1/receipts/r.json").unlink()
    empty.publish()
    assert holders(empty, "zqresult") + holders(empty, "zqpassage") == ["m.jsonl"] * 2


def test_an_answer_says_which_score_missed_its_pass_mark(empty):
    test = deepeval_test(1, deepeval_metric("Tone", 2 / 3), deepeval_metric("Faithfulness", 1 / 3, 0.7))
    add(empty, {"run.json": json.dumps(deepeval_file(test))}).ok()
    empty.publish()
    page = read_page(empty, f"{CASES}/index.html")
    assert "faithfulness 0.333" in page.texts("small")
    assert "tone: 0.667, which meets the pass mark of 0.5" in page.text()
    assert "faithfulness: 0.333, which misses the pass mark of 0.7" in page.text()
