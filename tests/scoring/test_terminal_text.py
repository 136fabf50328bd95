"""Users' text is shown, and never steers the terminal."""

import json

from tests.scoring.helpers import one_case_kit
from tests.support.projects import KIT, configuration, manifest, process, row

PLANTED = "x\x1b[2J\x9b\r\u202e\x07"


def test_no_command_prints_a_control_character(project):
    name = json.dumps(PLANTED)
    changes = {"id": PLANTED, "class": PLANTED}
    one_case_kit(project, f"{name}: equals", {PLANTED: 1}, **changes)
    wrong = json.dumps({PLANTED: PLANTED})
    rates = {"input": 1, "output": 1, "source": PLANTED}
    provenance = manifest(run_id=PLANTED, configurations=[configuration(PLANTED, rates=rates)])
    reply = {"custom_id": PLANTED, "response": {"choices": [{"message": {"content": wrong}, "finish_reason": "stop"}]}}
    scored = project.score([row(1, PLANTED, case_id=PLANTED, output=wrong) | {PLANTED: 1}], provenance).ok()
    [receipt] = (project.root / KIT / "receipts").iterdir()
    for result in (
        scored,
        project.run("readout", receipt).ok(),
        project.run("readout", receipt, "--json").ok(),
        project.run("compare", receipt, receipt).ok(),
        project.run("rescore", receipt).ok(),
        project.run("validate", "pets", project.write("out.jsonl", [reply])).refused("FAIL"),
        project.score([row(1, case_id=PLANTED * 2)]).refused("has no case"),
    ):
        assert "[2J" in result.text
        assert result.text.replace("\n", "").isprintable()


def test_text_that_the_terminal_cannot_encode_is_escaped(project):
    project.score([row(1, "é\ud83d")]).ok()
    result = process("readout", "pets/v1/run-1", "--root", project.root, env={"PYTHONIOENCODING": "ascii"})
    assert "\\xe9\\ud83d" in result.ok().out
