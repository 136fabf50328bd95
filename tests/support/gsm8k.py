"""A text kit made from the GSM8K test set, with the model solutions that its publishers released and labelled."""

import json

from tests.support.projects import PAIRED, configuration, manifest, shared

RECEIPT = "gsm8k/v1/published-solutions"
MODELS = ("6b_finetuning", "175b_verification")
_FOLDER = "kits/gsm8k/v1"
_SOURCE = "https://github.com/openai/grade-school-math"
_SETTINGS = """\
format: 1
sampling: fixed
output: text
extract:
  answer: '(?m)^A: *(.+)$'
fields:
  answer: {rule: number, thousands: ","}
"""
_SCHEMA = {"type": "object", "required": ["answer"], "properties": {"answer": {"type": "string"}}}
_README = f"""\
---
labels: The publishers of GSM8K (OpenAI, MIT licence)
classes:
  short: The reference solution has up to three lines of working.
  long: The reference solution has four or more.
---
# GSM8K word problems

The test questions of [GSM8K]({_SOURCE}). A solution is right if its last line that starts with `A:` gives the
reference answer, compared as a number.
"""
_LIMITS = """\
- Only the final number is judged, so wrong working that reaches it is accepted.
- The outputs are those that the publishers released. They did not record when, or with which settings, each was made.
- The questions are public, so later models may have seen them.
"""


def solutions():
    """The publishers' rows, by the case ID that the kit gives them."""
    lines = shared("data/gsm8k/solutions.jsonl").read_bytes().splitlines()
    return {f"{number:04}": json.loads(line) for number, line in enumerate(lines, 1)}


def add_gsm8k(project):
    """Add the kit, and a draft receipt of its 2,638 outputs."""
    published = solutions()
    cases = [_case(case_id, found) for case_id, found in published.items()]
    first, right = cases[0]["id"], cases[0]["expected"]["answer"]
    controls = [
        {"id": "no-answer", "case_id": first, "output": f"It is {right}.", "fails": "parse", "why": "No `A:` line."},
        {"id": "wrong", "case_id": first, "output": f"A: {right}0", "fails": "task", "why": "Ten times too much."},
    ]
    project.add_kit(_FOLDER, cases, _SCHEMA, _SETTINGS, controls)
    project.write(f"{_FOLDER}/README.md", _README)
    project.write(f"{_FOLDER}/LIMITS.md", _LIMITS)
    rows = [
        {
            "configuration_id": model,
            "case_id": case_id,
            "repetition": 1,
            "transport_status": "ok",
            "output": found[model]["solution"],
        }
        for case_id, found in published.items()
        for model in MODELS
    ]
    unstated = "not stated by the publishers"
    provenance = manifest(
        run_id=RECEIPT.rpartition("/")[2],
        started_at="2021-10-27T00:00:00+00:00",
        prompt_version=unstated,
        ordering="as in the published file",
        retry_policy=unstated,
        configurations=[configuration(name, model_id=name, route=_SOURCE, sdk_version=unstated) for name in MODELS],
        notes="The publishers give no start time: this one is a stand-in.",
    )
    project.score(rows, provenance, kit="gsm8k", mode=PAIRED).ok()
    return project


def _case(case_id, found):
    working, _, answer = found["ground_truth"].rpartition("\nA:")
    return {
        "id": case_id,
        "class": "short" if working.count("\n") < 3 else "long",
        "input": {"question": found["question"]},
        "expected": {"answer": answer.strip()},
        "rationale": working,
        "example": found["ground_truth"],
    }
