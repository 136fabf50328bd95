"""The terminal uses a colleague's words, and explains kit, receipt and release to a newcomer."""

import ast
import re

import pytest

from tests.authoring.adding import add, rows
from tests.support.projects import REPOSITORY, cli
from tests.support.words import jargon_in

EXPLAINED = ["kit", "receipt", "release"]


def explained_in(text):
    return re.findall(r"^A (kit|receipt|release) ", text, re.MULTILINE)


def test_init_and_a_first_add_explain_their_words(empty, tmp_path):
    assert explained_in(cli("init", tmp_path / "new").ok().out) == EXPLAINED
    assert explained_in(add(empty, rows()).ok().out) == EXPLAINED
    assert explained_in(add(empty, rows("Bergen"), run="second").ok().out) == []


def test_add_and_readout_report_gaps_in_plain_words(empty):
    files = {"big.jsonl": rows("Oslo", "Error code: 500 - server error"), "small.jsonl": rows()[:2]}
    added = add(empty, files).ok()
    assert re.search(r"^  big: accepted 2 of 3 .*1 answer lost to a failed request", added.out, re.MULTILINE)
    assert re.search(r"^  small: accepted 2 of 2 .*1 answer missing", added.out, re.MULTILINE)
    assert not jargon_in(added.text + empty.run("readout", "k/v1/r").ok().text)


@pytest.mark.parametrize(
    "sheet",
    [
        "question,answer,output\nNorway?,Oslo\n",
        "question,answer,output,\nNorway?,Oslo,Oslo,stray\n",
        'question,answer,output\n"Norway?,Oslo,Oslo\n',
        "question,answer,output\nNorway?,#REF!,Oslo\n",
        "question,answer,output\nNorway?,Oslo,Oslo\nNorway?,Oslo,Bergen\n",
    ],
)
def test_add_refuses_in_plain_words(empty, sheet):
    assert not jargon_in(add(empty, {"m.csv": sheet}).refused().text)


def test_no_message_in_the_source_has_jargon():
    """Released receipts hold the caveats of evidence/modes.py, so those cannot change."""
    found = []
    for file in set((REPOSITORY / "generator").rglob("*.py")) - {REPOSITORY / "generator/evidence/modes.py"}:
        nodes = list(ast.walk(ast.parse(file.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
        found += [(file.name, text) for text in texts if isinstance(text, str) and " " in text and jargon_in(text)]
    assert found == []
