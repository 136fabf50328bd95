"""Files of results for `add`, with a given number of one thing. Each has add.json beside it, with `add`'s arguments."""

import json
import random

from tests.bench.workloads import sentence
from tests.support.projects import make_project

_COLUMNS = ["results.jsonl", "--id", "id", "--input", "question", "--model-from", "model"]
_GRADED = ["--verdict", "correct", "--graded-by", "A script"]


def models(root, count, cases=400):
    def answer(number, rng):
        return {"key": f"depot {number}", "reply": f"depot {number + (rng.random() < 0.3)}"}

    _table(root, count, cases, answer, "--expected", "key", "--reply", "reply")


def scores(root, count):
    names = [f"quality_{number}" for number in range(count)]

    def answer(number, rng):
        return {"reply": sentence(rng, 30)} | {name: round(rng.random(), 3) for name in names}

    _table(root, 2, 400, answer, "--reply", "reply", "--verdict", *names, "--better", *(f"{n}=higher" for n in names))


def turns(root, count, cases=200):
    """An agent's transcripts, in which every second turn calls a tool and the next has its result."""

    def exchange(number, rng):
        function = {"name": "find_parcel", "arguments": json.dumps({"words": sentence(rng, 5)})}
        call = {"id": f"call-{number}", "type": "function", "function": function}
        yield {"role": "assistant", "content": sentence(rng, 12), "tool_calls": [call]}
        yield {"role": "tool", "tool_call_id": call["id"], "content": sentence(rng, 30)}

    def answer(number, rng):
        messages = [message for turn in range(count // 2) for message in exchange(turn, rng)]
        last = {"role": "assistant", "content": sentence(rng, 20)}
        return {"messages": [*messages, last], "correct": rng.random() < 0.7}

    _table(root, 2, cases, answer, "--transcript", "messages", *_GRADED)


def passages(root, count):
    def answer(number, rng):
        found = [sentence(rng, 60) for _ in range(count)]
        return {"reply": sentence(rng, 30), "passages": found, "correct": rng.random() < 0.7}

    _table(root, 2, 400, answer, "--reply", "reply", "--context", "passages", *_GRADED)


def agents(root, count):
    turns(root, 20, count // 2)


def ragas(root, count):
    rng, metrics = random.Random(count), ("faithfulness", "answer_relevancy", "context_precision", "context_recall")
    rows = [
        {"user_input": f"{number}. {sentence(rng, 15)}", "retrieved_contexts": [sentence(rng, 60) for _ in range(3)]}
        | {"response": sentence(rng, 30), "reference": sentence(rng, 20)}
        | {name: rng.random() if rng.random() < 0.98 else float("nan") for name in metrics}
        for number in range(count)
    ]
    _saved(root, "results.jsonl", rows, ["results.jsonl"])


def deepeval(root, count):
    rng = random.Random(count)

    def metric(name):
        score = rng.random()
        judged = {"score": score, "success": score >= 0.3, "reason": sentence(rng, 25), "evaluationModel": "scripted"}
        return {"name": name, "threshold": 0.3} | judged

    def test(number):
        metrics = list(map(metric, ("Faithfulness", "Answer Relevancy", "Contextual Recall")))
        return {
            "name": f"test_case_{number}",
            "input": f"{number}. {sentence(rng, 15)}",
            "actualOutput": sentence(rng, 30),
            "retrievalContext": [sentence(rng, 60) for _ in range(3)],
            "success": all(one["success"] for one in metrics),
            "metricsData": metrics,
        }

    _saved(root, "run.json", {"testCases": list(map(test, range(count)))}, ["run.json"])


def _table(root, models, cases, answer, *options):
    rng = random.Random(cases)
    questions = [sentence(rng, 35) for _ in range(cases)]
    rows = [
        {"id": f"q{number}", "model": f"model-{model}", "question": question} | answer(number, rng)
        for model in range(models)
        for number, question in enumerate(questions)
    ]
    _saved(root, "results.jsonl", rows, [*_COLUMNS, *options])


def _saved(root, file, content, arguments):
    project = make_project(root)
    project.write(file, content)
    project.write("add.json", ["add", "bench", *arguments, "--run-id", "run-1", "--limits", "A script wrote these."])
