import json

import pytest

from generator.evidence.yamltext import parse_yaml
from tests.authoring.adding import run_suggested
from tests.support.gateway import Gateway, completion
from tests.support.projects import DEMO, REPOSITORY, jsonl, shared, snapshot

KIT = "kits/k/v1"
CLEAN = """\
id,question,expected_total,expected_paid,expected_zip
a,"Café,
said ""Jo""\",12.5,true,00501
b,Two,-3,false,90210
"""
EUROPEAN = CLEAN.replace(",", ";").replace("Café;", "Café,").replace("12.5", "12,5")
MOODS = [{"text": f"Review {n}", "label": ("good", "bad")[n % 2]} for n in range(6)]


def new(project, content, *options):
    """Text is CSV, and a list is JSONL."""
    file = project.write("cases.jsonl" if isinstance(content, list) else "cases.csv", content)
    before = snapshot(project.root)
    result = project.run("new", "k", "--cases", file, *options)
    assert result.code == 0 or snapshot(project.root) == before
    return result


def cases(project):
    return [json.loads(line) for line in project.read(f"{KIT}/fixture.jsonl").split("\n")[:-1]]


def column(*cells, delimiter=";"):
    return f"question{delimiter}answer\n" + "".join(f'Q{delimiter}"{cell}"\n' for cell in cells)


def outcomes(project, *outputs):
    """Of these replies to the first case."""
    first = cases(project)[0]["id"]
    rows = [{"case_id": first, "repetition": n, "output": output} for n, output in enumerate(outputs, 1)]
    project.score(rows, kit="k", mode=DEMO).ok()
    return [row["outcome"] for row in project.json(f"{KIT}/receipts/demo.json")["attempts"]]


@pytest.mark.parametrize("options", [(), ("--output", "text"), ("--task", "TODO-lists: sort them.")])
def test_the_limits_are_all_that_is_left_to_write(empty, options):
    empty.run("new", "k", *options).ok()
    empty.run("check").ok()
    empty.release().refused("LIMITS.md", "placeholder")
    empty.write(f"{KIT}/LIMITS.md", "Two cases show nothing.\n")
    empty.publish()
    assert "* -text" in empty.read(".gitattributes")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        EUROPEAN,
        "Our cases,\n" + CLEAN,
        CLEAN.encode("utf-16"),
        "\ufeffsep=;\r\n" + EUROPEAN,
        EUROPEAN.replace(";", "\t").replace("12,5", "12.5"),
        "\n,,,,\n" + CLEAN.replace("\nb,", "\n,,,,\n\nb,") + ",,,,\n",
        CLEAN.replace("true", "TRUE").replace("false", " FALSE "),
        CLEAN.replace("zip\n", "zip,,\n").replace("501\n", "501,,\n").removesuffix("\n"),
        CLEAN.replace("id,question,expected_total", "ID, question ,Expected.total"),
    ],
)
def test_csv_means_the_same_however_it_was_saved(empty, saved):
    new(empty, saved).ok()
    assert [(case["id"], case["input"], case["expected"]) for case in cases(empty)] == [
        ("a", {"question": 'Café,\nsaid "Jo"'}, {"total": 12.5, "paid": True, "zip": "00501"}),
        ("b", {"question": "Two"}, {"total": -3, "paid": False, "zip": "90210"}),
    ]


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1.234,5", "1.000"], [], [1234.5, 1000]),
        (["1,234.5", "1,000"], [], [1234.5, 1000]),
        (["1\u202f234,5", "−2"], [], [1234.5, -2]),
        (["1,234", "5"], ["--decimal", "comma"], [1.234, 5]),
        (["1,234", "5"], ["--decimal", "point"], [1234, 5]),
        (["0.125", ".5", "1.5E+03"], [], [0.125, 0.5, 1500]),
        (["3.10", "3.1"], ["--text", "answer"], ["3.10", "3.1"]),
        (["12345678901234567890", "1"], [], ["12345678901234567890", "1"]),
        (["2027-01-31", "01/02/2027"], [], ["2027-01-31", "01/02/2027"]),
        (["null", "7"], [], [None, 7]),
        (["[1, 2]", "[]"], [], [[1, 2], []]),
    ],
)
def test_the_values_of_a_column(empty, cells, options, values):
    new(empty, column(*cells), *options).ok()
    assert [case["expected"]["answer"] for case in cases(empty)] == values


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (column("5", "1,234"), ["line 3, answer", "1234 or 1.234", "--decimal"]),
        (column("1.234"), ["1.234 or 1234"]),
        (column("1,2", "3", delimiter=","), ["line 2", "--decimal comma"]),
        (column("1.5", "2,5"), ["line 3", "one decimal mark"]),
        (column("1", "2", "n/a"), ["line 4", "is not a number", "--text"]),
        (column("1.23457E+11"), ["rounded"]),
        (column("yes", "#N/A"), ["line 3", "spreadsheet's error"]),
        (column("1", ""), ["line 3", "no expected answer"]),
        (column("yes", "no", "no", "Yes"), ["line 5", "spelled"]),
        (column("[1]", "[1,]"), ["line 3, answer", "JSON"]),
        ("question,answer\n,4\n", ["line 2", "no input"]),
        ("question,answer\nOne, two,3\n", ["line 2", "under no column"]),
        ("id,question,answer\n1,Q\n", ["line 2", "expected 3 values"]),
        ('question,answer\n"Open,3\nQ,4\n', ["line 2", "not valid CSV"]),
        ("question,answer\nQ,a\nquestion,answer\n", ["line 3", "repeats"]),
        ("question,answer,answer\nQ,1,2\n", ["2 columns are named"]),
        ("question,answer,expected.answer\nQ,1,2\n", ["also gives expected.answer"]),
        ("id,question,answer\na,Q,1\n\nA,R,2\n", ["line 4", "collides", "line 2"]),
        ("id,question,answer\n,Q,1\n", ["line 2", "no ID"]),
        ("question,answer\n", ["no case"]),
        ("question,answer\nCafé,1\n".encode("cp1252"), ["line 2", "UTF-8"]),
        ("question,solution,answer\nQ,It is 4,4\n", ['"solution"', "--ignore", "--input and --expected"]),
        ("source,translation\nChat,Cat\n", ["--input and --expected"]),
        ("text,class\nBuy now,spam\n", ["with --expected"]),
        ([["question", "answer"]], ["row 1", "JSON object"]),
        ([{"input": "Q", "expected": {"a": 1}}, {"input": "R", "expected": 2}], ["line 2", "same form"]),
        ([{"question": "Q", "answer": 1}, {"question": "R", "anwser": 2}], ['"anwser"']),
        ([{"input": "Q", "expected": {"a": 1}, "example": '{"a": 2}'}], ["cases.jsonl, line 1", "example"]),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_is_written(empty, content, words):
    new(empty, content).refused(*words)


def test_options_say_which_column_is_which(empty):
    sheet = "ref,subject,body,text,class,group\n007,Hi,Buy now,It is spam,spam,easy\n"
    options = ["--input", "subject", "body", "--expected", "class", "--id", "ref", "--class", "group"]
    new(empty, sheet, *options, "--input", "class").refused("both --input and --expected")
    new(empty, sheet, "--input", "subjet").refused('Did you mean "subject"')
    assert 'Left out of the kit: "text"' in new(empty, sheet, *options).ok().out
    inputs = {"subject": "Hi", "body": "Buy now"}
    assert cases(empty) == [
        {"id": "007", "class": "easy", "input": inputs, "expected": {"class": "spam"}, "rationale": ""}
    ]


def test_the_only_column_left_is_suggested_for_the_only_role_left(empty):
    run_suggested(new(empty, "review,label\nFine,good\n")).ok()
    assert cases(empty)[0]["input"] == {"review": "Fine"}


def test_blank_cells_and_json_in_cells(empty):
    out = new(empty, 'input,expected.a,expected.b\n"{""q"": 1}",x,\n"{""q"": 2}",y,z\n').ok().out
    assert (cases(empty)[0]["input"], cases(empty)[0]["expected"]) == ({"q": 1}, {"a": "x", "b": None})
    assert "read as null" in out


def test_an_answer_that_is_in_the_input_is_pointed_out(empty):
    rows = [{"input": {"q": "Q", "gold": n}, "expected": {"a": n}} for n in "xy"]
    out = new(empty, rows).ok().out
    assert 'with the keys "q", "gold"' in out
    assert "the input holds the very answer to a" in out


@pytest.mark.parametrize(
    ("rows", "options", "outcome"),
    [
        (MOODS, [], "schema"),
        (MOODS, ["--text", "label"], "task"),
        (MOODS[:2], [], "task"),
        (MOODS[:2], ["--labels", "label"], "schema"),
        ([{"text": f"{name} wrote", "label": name} for name in ["Ada", "Bo"] * 4], [], "task"),
        ([{"text": "Q", "label": reply} for reply in ["Refund it.", "Close my account."] * 4], [], "task"),
        ([{"text": "Q", "label": city} for city in ["Paris"] * 6 + ["Rome", "Oslo"]], [], "task"),
    ],
)
def test_only_a_closed_set_makes_an_unknown_answer_a_schema_failure(empty, rows, options, outcome):
    new(empty, rows, *options).ok()
    assert outcomes(empty, json.dumps({"label": rows[0]["label"]}), '{"label": "other"}') == ["accepted", outcome]
    assert (rows[0]["label"] in empty.read(f"{KIT}/prompts/default.yaml")) == (outcome == "schema")


@pytest.mark.parametrize("value", [0, 2.5, True, None, "", "x", [], ["a"], {"a": [1]}, "\u2028"])
@pytest.mark.parametrize("name", ["extra", "/a~b", "no", "a: b"])
def test_any_answer_under_any_name_passes_the_self_test(empty, name, value):
    new(empty, [{"input": {"{x}": 1}, "expected": {name: value}}]).ok()
    assert outcomes(empty, json.dumps({name: value})) == ["accepted"]


@pytest.mark.parametrize(("output", "reply"), [("json", '{"answer": "Quito"}'), ("text", "answer: Quito")])
def test_run_sends_the_task_and_the_input_but_never_the_key(empty, monkeypatch, output, reply):
    sheet = "question,input.hint,answer,rationale\nEcuador?,High up,Quito,Atlas\nPeru?,By the sea,Lima,Atlas\n"
    new(empty, sheet, "--output", output, "--task", "Name the capital.").ok()
    with Gateway(lambda request: completion(reply)) as gateway:
        monkeypatch.setenv("OPENROUTER_BASE_URL", gateway.url)
        empty.run("run", "k", "--config", "a=scripted", "--repetitions", "1", "--run-id", "r").ok()
    assert gateway.requests[0].user == "question: Ecuador?\n\nhint: High up"
    sent = json.dumps([request.body for request in gateway.requests])
    assert "Name the capital." in sent
    assert not any(secret in sent for secret in ("Quito", "Lima", "Atlas"))
    assert [row["outcome"] for row in empty.json(f"{KIT}/receipts/r.json")["attempts"]] == ["accepted", "task"]


def test_plain_text_with_one_answer(empty):
    new(empty, [{"question": "Q", "answer": 1200}], "--output", "text").ok()
    replies = ["1200", "Working.\r\nAnswer: 1,200\r\n", "1200 is wrong\n12", " \n"]
    assert outcomes(empty, *replies) == ["accepted", "accepted", "task", "parse"]


def test_plain_text_with_several_answers(empty):
    new(empty, [row | {"answer": True} for row in MOODS], "--output", "text").ok()
    replies = ["Label: Good\nanswer: TRUE", "label: superb\nanswer: true", "label: good"]
    assert outcomes(empty, *replies) == ["accepted", "ungraded", "ungraded"]


def test_plain_text_cannot_hold_a_list(empty):
    new(empty, [{"question": "Q", "answer": [1]}], "--output", "text").refused("line 1, answer", "one line")


@pytest.mark.parametrize("kit", ["support-extraction", "feedback-evaluation"])
def test_full_cases_are_kept_as_they_are(empty, kit):
    source = REPOSITORY / f"kits/{kit}/v1/fixture.jsonl"
    empty.run("new", "k", "--cases", source).ok()
    assert cases(empty) == [json.loads(line) for line in source.read_bytes().splitlines()]
    rules = parse_yaml(empty.read(f"{KIT}/kit.yaml"), "")["fields"]
    controlled = {control.get("field") for control in empty.json(f"{KIT}/controls.json")} - {None}
    assert controlled == {name for name, rule in rules.items() if rule != "human_review"}


def test_cases_from_another_harness(empty):
    empty.run("new", "k", "--cases", shared("data/harnesses/cases.jsonl")).ok()
    properties = empty.json(f"{KIT}/schema.json")["properties"]
    assert [name for name in properties if "enum" in properties[name]] == ["category", "urgency"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["pets"], "already exists"),
        (["PETS"], "already exists"),
        (["../out"], "cannot name a kit"),
        (["two words"], "cannot name a kit"),
        (["k", "--cases", "cases.xlsx"], "CSV UTF-8"),
        (["k", "--cases", "absent.csv"], "no such file"),
        (["k", "--labels", "anser"], 'Did you mean "answer"'),
    ],
)
def test_bad_arguments(project, arguments, words):
    project.write("cases.xlsx", jsonl(MOODS))
    before = snapshot(project.root.parent)
    project.run("new", *arguments).refused(words)
    assert snapshot(project.root.parent) == before
