"""Nothing of a table reaches the project or its site, except the columns that were named or have a known name."""

import gzip
import io
import json
import random
import zipfile

import pytest

from tests.authoring.adding import KIT, add, counts, outcomes, receipt, rows
from tests.authoring.test_add_kits import rules
from tests.authoring.test_add_rag import TRANSCRIPTS
from tests.authoring.test_add_tables import as_csv
from tests.support.projects import RECORDED, manifest, row, snapshot

MARKER = "zqxmarker"
KINDS = ["csv", "xlsx", "jsonl", "json", "parquet"]
PRIVATE = [
    "system_prompt", "developer_prompt", "hidden_input", "customer_query", "security_question", "customer_email",
    "user", "user_id", "api_key", "headers", "metadata", "notes", "error_message", "reviewer", "raw", "tags", "context",
]  # fmt: skip


def private_value(chance, depth):
    """A function that makes a value of one shape, as Parquet needs, with the marker in every text and key."""
    kind = chance.choice(["text", "object", "list"]) if depth else "text"
    if kind == "text":
        return lambda: f"{MARKER} {chance.random()}"
    inner = private_value(chance, depth - 1)
    if kind == "list":
        return lambda: [inner(), inner()]
    # Known names are not trusted inside a column that is left out.
    key = chance.choice([f"{MARKER}_key", "question", "output", "answer", "id", "model", "reason"])
    return lambda: {key: inner(), "note": MARKER}


def with_private_columns(table, chance):
    names = [*chance.sample(PRIVATE, 8), "system_prompt", f"{MARKER}_column"]
    makers = {name: private_value(chance, chance.randint(0, 4)) for name in names}
    return [{name: make() for name, make in makers.items()} | cells for cells in table]


def saved(project, table, kind):
    flat = [{name: cell if isinstance(cell, str) else json.dumps(cell) for name, cell in r.items()} for r in table]
    data = io.BytesIO()
    if kind == "xlsx":
        book = pytest.importorskip("openpyxl").Workbook()
        for line in [list(flat[0]), *(list(cells.values()) for cells in flat)]:
            book.active.append(line)
        book.save(data)
    elif kind == "parquet":
        pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
        parquet.write_table(pyarrow.Table.from_pylist(table), data)
    content = {"csv": as_csv(flat), "jsonl": table, "json": json.dumps(table)}.get(kind, data.getvalue())
    return project.write(f"../inputs/m.{kind}", content)


def unpacked(name, data):
    yield name, data
    if data.startswith(b"\x1f\x8b"):
        yield from unpacked(f"{name}!", gzip.decompress(data))
    elif zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for inner in archive.namelist():
                yield from unpacked(f"{name}!{inner}", archive.read(inner))


def holders(project, text, folder=""):
    """The files of the project, or inside its archives, that hold a text."""
    files = (found for name, data in snapshot(project.root / folder).items() for found in unpacked(name, data))
    return [name for name, data in files if text.lower().encode() in data.lower() or text in name]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_add_publishes_no_other_column(empty, kind, seed):
    chance = random.Random(f"{kind}{seed}")
    table, options = rows("Rome", id=[f"{MARKER}{n}@corp.example" for n in range(3)]), []
    if seed:  # the named columns stand beside private members of the same objects
        secret = private_value(chance, 3)
        table = [
            {"doc": {"q": found["question"], "a": found["answer"], "x": secret()}, "id": MARKER, "model": MARKER}
            | {"got": {"text": found["output"], "x": secret()}, "ok": found["answer"] == found["output"]}
            for found in table
        ]
        options = ["--input", "doc.q", "--reply", "got.text", *[("--expected", "doc.a"), ("--verdict", "ok")][seed - 1]]
    said = empty.run("add", "k", saved(empty, with_private_columns(table, chance), kind), *options, "--run-id", "r")
    said.ok()
    empty.publish()
    assert holders(empty, MARKER) == []
    assert '"system_prompt"' in said.out.partition("Left out")[2]
    assert counts(empty) == {"m": (2, 3, 0)}
    assert any("!" in name for name in holders(empty, "Capital of Peru")), "the search must reach into archives"


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
@pytest.mark.parametrize("dialect", TRANSCRIPTS)
def test_only_known_keys_of_messages_and_passages_are_published(empty, kind, dialect):
    secret = private_value(random.Random(f"{kind}{dialect}"), 3)

    def planted(value):
        if isinstance(value, list):
            return list(map(planted, value))
        if not isinstance(value, dict):
            return value
        # A call's arguments are the model's own text, and are kept whole.
        own = {key: item if key in ("input", "args", "arguments") else planted(item) for key, item in value.items()}
        return own | {"metadata": secret(), f"{MARKER}_key": secret()}

    chat = json.loads(json.dumps(TRANSCRIPTS[dialect]).replace("call-1", MARKER))
    table = rows(chat=[planted(chat)] * 3, found=[planted([{"page_content": "Oslo is large."}])] * 3)
    empty.run("add", "k", saved(empty, table, kind), "--transcript", "chat", "--context", "found").ok()
    empty.publish()
    assert (holders(empty, MARKER), bool(holders(empty, "Oslo is large.", "site/public"))) == ([], True)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2))
def test_new_publishes_no_other_column(empty, kind, seed):
    chance = random.Random(f"{kind}{seed}")
    secret = private_value(chance, 3)
    table = [
        {"id": f"{MARKER}{n}@corp.example", "question": f"Twice {n}?", "key": {"total": 2 * n, "x": secret()}}
        for n in range(3)
    ]
    file = saved(empty, with_private_columns(table, chance), kind)
    empty.run("new", "k", "--cases", file).refused('"system_prompt"')
    said = empty.run("new", "k", "--cases", file, "--input", "question", "--expected", "key.total").ok().out
    assert '"system_prompt"' in said.partition("Left out")[2]
    empty.write(f"{KIT}/LIMITS.md", "Three sums.\n")
    empty.publish()
    assert (holders(empty, MARKER), bool(holders(empty, "Twice 2?", "site/public"))) == ([], True)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2))
def test_assert_publishes_no_other_column(project, kind, seed):
    chance = random.Random(f"{kind}{seed}")
    secret = private_value(chance, 3)
    usage = {"prompt_tokens": 5, "x": secret(), "prompt_tokens_details": {"cached_tokens": 1, "x": secret()}}
    table = with_private_columns([row(number, usage=usage) for number in (1, 2, 3)], chance)
    stated = manifest("a", operator=secret())
    stated["configurations"][0]["owner"] = secret()
    files = ["--outputs", saved(project, table, kind), "--manifest", project.write("../inputs/run.json", stated)]
    assert "accepted 3 of 3" in project.run("assert", "pets", *files, "--mode", RECORDED).ok().out
    project.publish()
    assert holders(project, MARKER) == []


@pytest.mark.parametrize(
    ("column", "value", "option"),
    [
        ("input", {"question": "Capital?", "system": MARKER}, "--input"),
        ("input", json.dumps({"question": "Capital?", "system": MARKER}), "--input"),
        ("prompt", [{"role": "system", "content": MARKER}], "--input"),
        ("input.system_prompt", MARKER, "--input"),
        ("output", {"answer": "Oslo", "headers": {"organization": MARKER}}, "--reply"),
    ],
)
def test_a_known_name_does_not_vouch_for_the_members_of_an_object(empty, column, value, option):
    add(empty, [rows()[0] | {column: value}]).refused("would publish", option)


@pytest.mark.parametrize(
    "error",
    [
        f"Error code: 500 - {MARKER}",
        f"ERROR: Error code: 429 - {{'error': {{'message': 'Rate limit reached in {MARKER}'}}}}",
        f"openai.RateLimitError: {MARKER} 500",
        "Error: 429 Too Many Requests",
        "Error: rate limit exceeded",
        "500 Internal Server Error",
        f"litellm.APIConnectionError: {MARKER}",
        f"500 Server Error: Internal Server Error for url: https://{MARKER}.example",
        f"An error occurred (ThrottlingException) when calling InvokeModel: {MARKER}",
        json.dumps({"type": "error", "error": {"message": MARKER}}),
        {"error": {"message": MARKER, "code": 500}},
    ],
)
def test_a_clients_error_is_a_failed_request_and_none_of_its_text_is_kept(empty, error):
    table = [
        {"question": "1 + 1?", "answer": 2, "output": "2", "correct": True, "reason": "Right."},
        {"question": "250 + 250?", "answer": 500, "output": error, "correct": True, "reason": f"It says {MARKER}."},
    ]
    add(empty, {"../inputs/m.jsonl": table}).ok()
    assert outcomes(empty) == ["accepted", "transport"]
    empty.publish()
    assert holders(empty, MARKER) == []


def test_a_reply_about_an_error_is_still_a_reply(empty):
    replies = ["ValueError: bad literal", "404 Not Found", "Connection error.", "It prints Error code: 500."]
    table = [{"question": f"Q{n}", "answer": reply, "output": reply} for n, reply in enumerate(replies)]
    add(empty, table, *rules(empty, "format: 2\noutput: text\nfields: {answer: equals}\n")).ok()
    assert outcomes(empty) == ["accepted"] * 4


def test_a_kit_holds_no_text_of_a_model(empty):
    text = "format: 2\noutput: text\nextract: {city: '<c>(.*?)</c>'}\nfields: {city: equals}\n"
    add(empty, rows(*(f"{MARKER} <c>{city}</c>" for city in ("Rome", "Lima", "Nairobi"))), *rules(empty, text)).ok()
    assert holders(empty, MARKER, KIT) == ["receipts/r.json"]
    assert receipt(empty)["attempts"][1]["outcome"] == "accepted"
