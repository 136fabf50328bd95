import json
from pathlib import Path

import pytest
import yaml

from tests.scoring.helpers import one_case_kit, outcomes
from tests.support.projects import KIT

CORPUS = yaml.safe_load(Path(__file__).with_name("golden.yaml").read_bytes())
OUTCOMES = {"accepted": "accepted", "task": "task", "schema_fails": "schema", "parse": "parse"}


@pytest.mark.parametrize("entry", CORPUS.values(), ids=CORPUS)
def test_verdicts_are_those_of_format_1(project, entry):
    wanted = {
        text if entry.get("whole") else f'{{"v": {text}}}': outcome
        for key, outcome in OUTCOMES.items()
        for text in entry.get(key, [])
    }
    schema = {"type": "object", "properties": {"v": entry.get("schema", {})}}
    settings = f"output: text\nextract: {{v: {json.dumps(entry['extract'])}}}\n" if "extract" in entry else ""
    one_case_kit(project, f"v: {entry['rule']}", {"v": "EXPECTED"}, schema, settings, example=next(iter(wanted)))
    project.edit(f"{KIT}/fixture.jsonl", '"EXPECTED"', entry["expected"])  # as text, so that no digit is lost
    assert dict(zip(wanted, outcomes(project, *wanted), strict=True)) == wanted
    project.readout()
