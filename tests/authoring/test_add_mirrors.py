"""Under the kit that `add` makes from one log, a second log gets the verdicts of the harness's own scorer."""

import asyncio
import json
import random
import re
import string

import pytest

from tests.importers import awkward
from tests.importers.files import (
    inspect_file,
    inspect_output,
    inspect_sample,
    lm_eval_row,
    promptfoo_file,
    promptfoo_row,
)

CASES = 150
POOLS = {
    "words": awkward.WORDS,
    "names": [*awkward.NAMES, ["Lima", "Ciudad de los Reyes"]],
    "numbers": awkward.NUMBERS,
    "letters": awkward.LETTERS,
    "lists of letters": [["A"], ["A", "C"], ["B", "C", "D"]],
}
INSPECT_SCORERS = [
    *[("match", {"location": place}, "names") for place in ("begin", "end", "any", "exact")],
    *[("match", {"location": place, "numeric": True}, "numbers") for place in ("begin", "end", "any", "exact")],
    ("match", {"location": "exact", "ignore_case": False}, "words"),
    ("includes", {}, "names"),
    ("includes", {"ignore_case": False}, "names"),
    *[("exact", {}, pool) for pool in ("words", "names", "numbers")],
    ("choice", {}, "letters"),
    ("choice", {}, "lists of letters"),
    ("answer", {"pattern": "letter"}, "letters"),
    ("answer", {"pattern": "word"}, "words"),
    ("answer", {"pattern": "line"}, "names"),
    ("pattern", {"pattern": r"answer is (.+)|ANSWER: (?P<word>\w+)"}, "words"),
    ("pattern", {"pattern": r"\d+", "ignore_case": False}, "numbers"),
]
GSM_OPTIONS = {"ignore_case": True, "regexes_to_ignore": [",", r"\$", "(?s).*#### ", r"\.$"]}
LOOSELY = {"ignore_case": True, "ignore_punctuation": True, "regexes_to_ignore": [r"\b(?:The |the )"]}
LM_EVAL_TASKS = [
    ({"function": "regex", "regex_pattern": r"ANSWER: (\-?[0-9\.\,]+)"}, GSM_OPTIONS, "numbers"),
    ({"function": "regex", "regex_pattern": "(-?[$0-9.,]{2,})|(-?[0-9]+)", "group_select": -1}, GSM_OPTIONS, "numbers"),
    ({"function": "regex", "regex_pattern": r"answer is \(?([A-D])\)?"}, LOOSELY, "letters"),
    ({"function": "remove_whitespace"}, LOOSELY, "words"),
    ({"function": "take_first"}, {}, "words"),
]


def run_of(pool, seed):
    """Keys, which are the same for every seed, and replies."""
    keys = random.Random(0).choices(POOLS[pool], k=CASES)
    answers = [", ".join(key) for key in keys] if pool == "lists of letters" else keys
    return zip(keys, awkward.replies(answers, [key for key in answers if isinstance(key, str)], seed), strict=True)


def differences(project, log, run):
    """The replies on which our verdict is not the source's."""
    result = project.run("add", "k", log, "--run-id", run, "--model", "m").ok()
    receipt = project.json(f"kits/k/v1/receipts/{run}.json")
    assert not any(row.get("grades") for row in receipt["attempts"]), result.text
    assert {row["source_pass"] for row in receipt["attempts"]} == {True, False}
    return [row["output"] for row in receipt["attempts"] if (row["outcome"] == "accepted") != row["source_pass"]]


async def inspects_verdict(name, options, key, reply, chooses_several):
    from inspect_ai import scorer, solver
    from inspect_ai.model import ChatMessageUser, ModelName, ModelOutput

    async def generate(state, **settings):
        state.output = ModelOutput.from_content("scripted", reply)
        return state

    messages = [ChatMessageUser(content="?")]
    state = solver.TaskState(ModelName("mockllm/model"), 1, 1, "?", messages, choices=list("wxyz"))
    state = await solver.multiple_choice(multiple_correct=chooses_several)(state, generate)
    return (await getattr(scorer, name)(**options)(state, scorer.Target(key))).value


async def inspect_log(name, options, pool, seed):
    samples = []
    for number, (key, reply) in enumerate(run_of(pool, seed)):
        scores = {name: {"value": await inspects_verdict(name, options, key, reply, pool == "lists of letters")}}
        output = inspect_output(reply)
        samples.append(
            inspect_sample(1, id=number, input=f"Question {number}", target=key, output=output, scores=scores)
        )
    return inspect_file(samples, scorers=[{"name": name, "options": options}])


@pytest.mark.parametrize(("name", "options", "pool"), INSPECT_SCORERS)
def test_inspects_own_scorers_agree_on_a_second_log(empty, name, options, pool):
    pytest.importorskip("inspect_ai")
    for run in ("first", "second"):
        log = empty.write(f"{run}.json", asyncio.run(inspect_log(name, options, pool, run)))
        assert differences(empty, log, run) == []


def exact_match(step, options, key, reply):
    """As lm-eval 0.4 filters a reply and compares it with the key."""
    if step["function"] == "regex":
        found = re.findall(step["regex_pattern"], reply)
        reply = "".join(found[step.get("group_select", 0)]).strip() if found else "[invalid]"
    texts = [reply.strip() if step["function"] == "remove_whitespace" else reply, key]
    for pattern in options.get("regexes_to_ignore", []):
        texts = [re.sub(pattern, "", text) for text in texts]
    if options.get("ignore_case"):
        texts = [text.lower() for text in texts]
    if options.get("ignore_punctuation"):
        texts = [text.translate(str.maketrans("", "", string.punctuation)) for text in texts]
    return float(texts[0] == texts[1])


def lm_eval_log(project, step, options, pool, run):
    rows = []
    for number, (key, reply) in enumerate(run_of(pool, run)):
        asked = {"doc_id": number, "arguments": [[f"Question {number}", {}]], "target": key, "filter": "own"}
        rows.append(lm_eval_row(1, **asked, resps=[[reply]], exact_match=exact_match(step, options, key, reply)))
    task = {"filter_list": [{"name": "own", "filter": [step]}], "metric_list": [{"metric": "exact_match"} | options]}
    project.write(f"{run}/out_2026-03-01T10-00-00.json", json.dumps({"configs": {"quiz": task}}))
    return project.write(f"{run}/samples_quiz_2026-03-01T10-00-00.jsonl", rows)


@pytest.mark.parametrize(("step", "options", "pool"), LM_EVAL_TASKS)
def test_lm_evals_exact_match_agrees_on_a_second_log(empty, step, options, pool):
    for run in ("first", "second"):
        assert differences(empty, lm_eval_log(empty, step, options, pool, run), run) == []


@pytest.mark.parametrize(
    ("assertion", "passing", "failing"),
    [
        ({"type": "equals", "value": "Oslo"}, "Oslo", "Oslo\n"),
        ({"type": "equals", "value": 4}, "4", "4.0"),
        ({"type": "starts-with", "value": "Oslo"}, "Oslo ", " Oslo"),
        ({"type": "not-contains", "value": "Lima"}, "", "Lima"),
        ({"type": "contains-any", "value": '"Oslo, Norway", Lima'}, "Oslo, Norway", "Oslo"),
        ({"type": "word-count", "value": {"max": 2}}, " In Oslo\n", "It is Oslo"),
        ({"type": "contains", "value": "Oslo"}, "<think>Oslo?</think>Lima", "Lima"),
    ],
)
def test_promptfoos_plain_assertions_are_recomputed_to_the_letter(empty, assertion, passing, failing):
    weightless = {"type": "contains", "value": "Atlantis", "weight": 0}
    rows = [promptfoo_row(1, {"output": passing}, success=True), promptfoo_row(2, {"output": failing}, success=False)]
    for row in rows:
        row["testCase"]["assert"] = [assertion, weightless]
    assert differences(empty, empty.write("results.json", promptfoo_file(rows)), "run") == []
