import json
from pathlib import Path

import pytest
import yaml

from tests.scoring.helpers import attempts, counts
from tests.support.projects import KIT, case, manifest, row

CORPORA = {n: yaml.safe_load(Path(__file__).with_name(f"golden_format{n}.yaml").read_bytes()) for n in (2, 3)}
ENTRIES = [pytest.param(n, entry, id=name) for n, corpus in CORPORA.items() for name, entry in corpus.items()]
OUTCOMES = {name: name for name in ("accepted", "task", "parse", "unfinished", "ungraded", "transport")}
OUTCOMES["schema_fails"] = "schema"
GRADERS = [{"id": "script", "kind": "program", "name": "The corpus"}]


def keys_of_row(reply):
    keys = {"output": reply} if isinstance(reply, str) else {"output": None} | reply
    if "verdict" in keys:
        keys["grades"] = {"v": {"by": "script", "verdict": keys.pop("verdict")}}
    return keys


@pytest.mark.parametrize(("kit_format", "entry"), ENTRIES)
def test_verdicts_are_those_of_their_format(project, kit_format, entry):
    wanted = [(reply, outcome) for key, outcome in OUTCOMES.items() for reply in entry.get(key, [])]
    only = case(1, expected=entry["expected"], input=entry.get("input", "A question."))
    settings = json.dumps({"format": kit_format} | entry["kit"], ensure_ascii=False)
    is_for_tools = entry["kit"].get("output") == "tool_calls"
    nothing = {"tool_calls": [{"name": "f", "arguments": ""}]} if is_for_tools else {"output": ""}
    project.add_kit(cases=[only], schema=entry.get("schema", {"type": "object"}), settings=settings)
    control = {"id": "nothing", "case_id": "c1", "fails": "parse", "why": "It is empty."} | nothing
    is_all_graded = not entry["expected"]
    project.write(f"{KIT}/controls.json", [] if is_all_graded else [control])
    if "checks" in entry:
        project.write(f"{KIT}/checks.py", entry["checks"])

    rows = [row(1, repetition=n, **keys_of_row(reply)) for n, (reply, _) in enumerate(wanted, 1)]
    project.score(rows, manifest("a", graders=GRADERS)).ok()

    assert [(reply, found["outcome"]) for (reply, _), found in zip(wanted, attempts(project), strict=True)] == wanted
    summary = counts(project)
    for name, figure in entry.get("figures", {}).items():
        assert ({key: summary[name][key] for key in figure} if isinstance(figure, dict) else summary[name]) == figure
    project.run("build", "--drafts").ok()
