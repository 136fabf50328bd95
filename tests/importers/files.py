"""Small authored files in each tool's format, and `import` to run on them. No model wrote these outputs."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.support.projects import RECORDED, Result, answer, case, cli, snapshot

EVERY_OPTION = (
    *("--run-id", "run-1", "--started-at", "2027-01-01T09:00:00Z", "--prompt-version", "p1"),
    *("--ordering", "by case", "--retry-policy", "None.", "--sdk-version", "client==1.0", "--parameters", "{}"),
)


@dataclass
class Imported:
    result: Result
    attempts: Path

    @property
    def manifest_path(self):
        return self.attempts.with_suffix(".manifest.json")

    @property
    def rows(self):
        return [json.loads(line) for line in self.attempts.read_bytes().splitlines()]

    @property
    def manifest(self):
        return json.loads(self.manifest_path.read_bytes())

    @property
    def configuration(self):
        [only] = self.manifest["configurations"]
        return only

    @property
    def written(self):
        return self.attempts.read_text("utf-8") + self.manifest_path.read_text("utf-8")

    def column(self, *keys):
        return [tuple(map(row.get, keys)) if len(keys) > 1 else row.get(keys[0]) for row in self.rows]


class Desk:
    """A project, with an empty folder in it for imports."""

    def __init__(self, project):
        self.project = project
        self.count = 0

    def write(self, content, name=None):
        self.count += 1
        default = f"file-{self.count}.{'jsonl' if isinstance(content, list) else 'json'}"
        return self.project.write(f"in/{name or default}", content)

    def run(self, format_, *arguments, to="attempts"):
        """Lists and mappings among the arguments become files."""
        attempts = self.project.root / f"out/{to}.jsonl"
        return Imported(cli("import", format_, *self._saved(arguments), "--attempts", attempts), attempts)

    def take(self, format_, *arguments, to="attempts"):
        imported = self.run(format_, *arguments, to=to)
        imported.result.ok()
        return imported

    def refusal(self, format_, *arguments, code=1):
        """The message of an import that must fail and write nothing."""
        arguments = self._saved(arguments)
        before = snapshot(self.project.root)
        text = self.run(format_, *arguments).result.refused(code=code).text
        assert snapshot(self.project.root) == before
        return text

    def score(self, imported, kit="pets", mode=RECORDED):
        receipt = imported.attempts.with_suffix(".receipt.json")
        files = ("--outputs", imported.attempts, "--manifest", imported.manifest_path, "--receipt", receipt)
        return self.project.run("assert", kit, *files, "--mode", mode)

    def readout(self, imported, kit="pets", mode=RECORDED):
        self.score(imported, kit, mode).ok()
        return self.project.readout(imported.attempts.with_suffix(".receipt.json"))["configurations"]

    def _saved(self, arguments):
        return [self.write(item) if isinstance(item, list | dict) else item for item in arguments]


def scripted(name):
    """A log that the real harness wrote against a scripted gateway."""
    return Path(__file__).parent / "logs" / f"{name}.json"


def question(number):
    return case(number)["input"]["text"]


def chat(text, finish_reason="stop", **changes):
    return {
        "object": "chat.completion",
        "model": "scripted",
        "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}],
    } | changes


def responses(text, **changes):
    message = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    return {"object": "response", "status": "completed", "output": [{"type": "reasoning"}, message]} | changes


def anthropic(text, **changes):
    content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]
    return {"id": "msg_1", "type": "message", "content": content, "stop_reason": "end_turn"} | changes


def gemini(text, **changes):
    parts = [{"text": "Hm.", "thought": True}, {"text": text}]
    return {"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}]} | changes


def batch_row(number, body=None, status=200):
    response = {"status_code": status, "body": chat(answer(number)) if body is None else body}
    return {"id": f"row-{number}", "custom_id": f"c{number}", "response": response, "error": None}


def promptfoo_row(number, response=None, **changes):
    return {
        "provider": {"id": "openai:chat:scripted", "label": "a"},
        "promptId": "1111111111",
        "promptIdx": 0,
        "testIdx": 99,
        "testCase": {"description": f"c{number}"},
        "latencyMs": 25,
        "response": {"output": answer(number), "finishReason": "stop"} if response is None else response,
        "failureReason": 0,
    } | changes


def promptfoo_file(rows, config=None, **declared):
    provider = {"id": "openai:chat:scripted", "label": "a", "config": config or {"maxRetries": 0}} | declared
    return {
        "evalId": "eval-1",
        "results": {"version": 3, "timestamp": "2027-01-01T09:00:00.000Z", "results": rows},
        "config": {"providers": [provider], "basePath": "/home/someone/evals"},
        "metadata": {"promptfooVersion": "0.126.0"},
    }


def inspect_output(text, **changes):
    choices = [{"message": {"role": "assistant", "content": text}, "stop_reason": "stop"}]
    return {"model": "scripted-1", "choices": choices, "completion": text} | changes


def inspect_call(**changes):
    return {"event": "model", "model": "local/scripted"} | changes


def inspect_sample(number, **changes):
    return {
        "id": f"c{number}",
        "epoch": 1,
        "input": question(number),
        "target": "",
        "output": inspect_output(answer(number)),
        "scores": {"match": {"value": "I"}},
    } | changes


def deepeval_metric(name, score, threshold=0.5, *, lower=False, **changes):
    """A score of None is a metric that failed."""
    stated = {"name": name, "threshold": threshold, "evaluationModel": "judge-1", "verboseLogs": "Steps"}
    if score is None:
        return stated | {"success": False, "error": "The judge gave no JSON"} | changes
    passes = score <= threshold if lower else score >= threshold
    return stated | {"success": passes, "score": score, "reason": f"{name} is {score}."} | changes


def deepeval_test(number, *metrics, **changes):
    return {
        "name": f"test_case_{number}",
        "input": question(number),
        "actualOutput": f"Reply {number}",
        "retrievalContext": [f"Passage {number}", "Another"],
        "success": all(metric["success"] for metric in metrics if not metric.get("flaky")),
        "metricsData": list(metrics),
    } | changes


def deepeval_file(*tests, **changes):
    return {"testRunData": {"testCases": list(tests), "conversationalTestCases": []} | changes}


def inspect_file(samples, **header):
    return {
        "version": 2,
        "status": "success",
        "eval": {
            "run_id": "run-1",
            "created": "2027-01-01T09:00:00+00:00",
            "task": "pets",
            "dataset": {},
            "model": "local/scripted",
            "config": {"epochs": 1},
            "packages": {"inspect_ai": "0.3.299"},
        }
        | header,
        "samples": samples,
    }


def lm_eval_row(number, **changes):
    return {
        "doc_id": number,
        "doc": {"name": f"c{number}"},
        "arguments": {"gen_args_0": {"arg_0": question(number), "arg_1": {"temperature": 0.0}}},
        "resps": [[answer(number)]],
        "filtered_resps": ["filtered"],
        "filter": "none",
        "prompt_hash": f"hash-{number}",
        "exact_match": 0.0,
    } | changes


SAMPLES = {
    "provider": [batch_row(1), batch_row(2)],
    "promptfoo": promptfoo_file([promptfoo_row(1), promptfoo_row(2)]),
    "inspect": inspect_file([inspect_sample(1), inspect_sample(2)]),
    "lm-eval": [lm_eval_row(1), lm_eval_row(2)],
}
