"""Only what is known to be harmless comes in from another tool's file."""

import copy
import io
import json
import random
import zipfile

import pytest

from tests.importers import files
from tests.importers.files import batch_row, inspect_file, inspect_sample, promptfoo_file, promptfoo_row, scripted
from tests.support.projects import answer, snapshot

MARKER = "qzxmarker"
STAMP = "2027-01-01T10-00-00.123456"
PLACES = [
    f"https://me:{MARKER}@{MARKER}.example/{MARKER}/v1?key={MARKER}",
    f"webhook:http://{MARKER}.example/{MARKER}",
    f"/data/{MARKER}/models/tiny",
    f"C:\\Users\\{MARKER} {MARKER}\\ask.py",
    f"file:///srv/{MARKER}/ask.py:call",
    f"exec: python /srv/{MARKER}/ask.py --key={MARKER}",
    f"~/{MARKER}/tiny",
    f"projects/{MARKER}/locations/eu/endpoints/tiny",
    f"arn:aws:bedrock:eu-west-1:{MARKER}:inference-profile/tiny",
    f"{MARKER}@{MARKER}.example",
    f"openai:chat:tiny?key={MARKER}",
]
# Real settings that hold private things, and harmless names under which a value of another shape could hide.
SETTINGS = ("instructions", "system_message", "tools", "mcp", "user", "stop", "top_p", "reasoning_effort", "thinking")
SETTINGS_HOLDERS = ("config", "model_generate_config", "arg_1")
# Each member of these is a score or a request, so none is unknown.
ALL_KNOWN = ("scores", "namedScores", "arguments", "gen_args_0")
# Keys whose text may be a path or an address, or an error.
NAMES = ("model", "model_name", "model_source", "model_base_url", "apiBaseUrl", "task", "run_id", "evalId", "provider")
ERRORS = ("error", "message", "code", "traceback", "finish_reason", "finishReason", "stop_reason")


def private_value(rng, depth=0):
    kind = rng.randrange(5 if depth < 2 else 2)
    if kind < 2:
        return rng.choice([f"{MARKER}-1", *PLACES])
    if kind == 2:
        return [private_value(rng, depth + 1), private_value(rng, depth + 1)]
    return {rng.choice(SETTINGS): private_value(rng, depth + 1), f"{MARKER}_key": rng.choice([1, True, MARKER])}


def plant(value, rng, name=""):
    """Put the marker, as a key and as a value, into every object of a document, and into its names and errors."""
    if isinstance(value, list):
        for item in value:
            plant(item, rng, name)
    if not isinstance(value, dict):
        return
    for key, item in value.items():
        plant(item, rng, key)
        is_provider = name in ("provider", "providers") and key in ("id", "label")
        if isinstance(item, str) and (key in NAMES or is_provider):
            value[key] = random.Random(f"{item} {rng.salt}").choice(PLACES)  # one name stays one name
        elif isinstance(item, str) and key in ERRORS:
            value[key] = f"{item.splitlines()[0] if item else ''} for {MARKER}"
    if name not in ALL_KNOWN:
        value[f"{MARKER}_key"] = rng.choice([1, 0.5, True])
        value["unheard_of"] = private_value(rng)
    if name in SETTINGS_HOLDERS:
        value.update({key: private_value(rng) for key in rng.sample(SETTINGS, 4)})


def promptfoo_with_scripts():
    checks = [
        {"type": "webhook", "value": PLACES[0]},
        {"type": "javascript", "value": f"ask('{MARKER}')", "transform": f"cut('{MARKER}')"},
    ]
    results = [{"pass": False, "assertion": check, "reason": f"Failed: {check['value']}"} for check in checks]
    rows = [
        promptfoo_row(
            number,
            testCase={"assert": checks, "vars": {"customer": {"name": f"Ann {number}", "token": MARKER}}},
            prompt={"raw": f"Greet Ann {number}", "label": "Greet {{customer.name}}"},
            success=False,
            gradingResult={"componentResults": results},
        )
        for number in (1, 2)
    ]
    for number, row in enumerate(rows):
        row["testCase"]["description"] = f"c{number}"
    return promptfoo_file(rows)


def lm_eval_files():
    rows = [files.lm_eval_row(number, target="cat") for number in (1, 2)]
    task = {"metric_list": [{"metric": "exact_match"}], "metadata": {}, "dataset_kwargs": {}}
    results = {"results": {"pets": {}}, "configs": {"pets": task}, "model_name": "tiny", "model_source": "hf"}
    return {f"samples_pets_{STAMP}.jsonl": rows, f"results_{STAMP}.json": results | {"config": {}}}


def provider_rows(wrap):
    shapes = (files.chat, files.responses, files.anthropic, files.gemini)
    return [wrap(n, shape(answer(n), model="tiny", provider="Some")) for n, shape in enumerate(shapes, 1)]


def real(name):
    return json.loads(scripted(name).read_bytes())


def inspect_agent():
    messages = [
        {"role": "user", "content": files.question(1)},
        {"role": "assistant", "content": [{"type": "reasoning", "reasoning": MARKER}, {"type": "text", "text": "Hm."}]},
        {"role": "assistant", "content": "", "tool_calls": [{"id": MARKER, "function": "look", "arguments": {"a": 1}}]},
        {"role": "tool", "tool_call_id": MARKER, "content": [{"type": "image", "image": f"/{MARKER}.png"}]},
    ]
    return inspect_file([inspect_sample(1, messages=messages)])


def deepeval_run():
    metrics = [files.deepeval_metric("Bias", 1, verboseLogs=MARKER), files.deepeval_metric("Faithfulness", None)]
    tools = [{"name": "search", "output": "2 hits", "reasoning": MARKER}]
    test = files.deepeval_test(1, *metrics, toolsCalled=tools, retrievalContext=[{"context": "A", "source": MARKER}])
    return files.deepeval_file(test, testFile=PLACES[2], hyperparameters={"model": "tiny", "prompt": MARKER})


FAILED = {"error": {"code": "denied", "message": "Access denied"}}
CRASHED = inspect_sample(2, output={}, error={"message": "RuntimeError", "traceback": "Traceback"})
# By kind: the format, and a function that gives the content of each file.
KINDS = {
    "promptfoo": ("promptfoo", lambda: {"a.json": real("promptfoo-plain")}),
    "promptfoo judged": ("promptfoo", lambda: {"a.json": real("promptfoo-judged")}),
    "promptfoo lines": ("promptfoo", lambda: {"a.jsonl": real("promptfoo-plain")["results"]["results"]}),
    "promptfoo scripts": ("promptfoo", lambda: {"a.json": promptfoo_with_scripts()}),
    "inspect": ("inspect", lambda: {"a.json": real("inspect-chat")}),
    "inspect judged": ("inspect", lambda: {"a.json": real("inspect-judged")}),
    "inspect errors": ("inspect", lambda: {"a.json": inspect_file([inspect_sample(1), CRASHED], model_base_url="a")}),
    "inspect agent": ("inspect", lambda: {"a.json": inspect_agent()}),
    "deepeval": ("deepeval", lambda: {"a.json": deepeval_run()}),
    "lm-eval": ("lm-eval", lm_eval_files),
    "batch": ("provider", lambda: {"a.jsonl": [batch_row(1, FAILED, 403), *provider_rows(batch_row)[1:]]}),
    "bodies": ("provider", lambda: {"a.jsonl": provider_rows(lambda n, body: body | {"custom_id": f"c{n}"})}),
    "batch document": ("provider", lambda: {"a.json": {"model": "tiny", "results": provider_rows(batch_row)}}),
}


def marked_files(name, data):
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [found for entry in archive.namelist() for found in marked_files(entry, archive.read(entry))]
    return [name] if MARKER in name or MARKER.encode() in data else []


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_nothing_unknown_reaches_the_project_or_its_site(project, tmp_path_factory, kind, seed):
    format_, make = KINDS[kind]
    rng, folder = random.Random(f"{kind} {seed}"), tmp_path_factory.mktemp("logs")
    rng.salt = rng.random()
    for name, content in make().items():
        content = json.loads(json.dumps(content))
        state = rng.getstate()
        for document in content if isinstance(content, list) else [content]:
            rng.setstate(state)  # the rows of one run have the same settings
            plant(document, rng)
        lines = content if name.endswith(".jsonl") else [content]
        (folder / name).write_text("\n".join(map(json.dumps, lines)))
    paths = sorted(folder.iterdir())

    ids = ["--id-from", "country"] if "country" in paths[0].read_text() else []
    project.run("import", format_, *paths, *ids, "--attempts", project.root / "rows.jsonl").ok()
    project.run("add", "pets" if format_ == "provider" else "made", *paths, "--differing", "skip").ok()
    project.publish()

    written = snapshot(project.root)
    assert any(str(name).endswith(".zip") for name in written)
    assert [found for name, data in written.items() for found in marked_files(str(name), data)] == []


def test_known_settings_stay_and_the_others_are_counted(desk):
    known = {"temperature": 0.2, "stop": ["\n\n", "</s>"], "thinking": {"type": "enabled", "budget_tokens": 900}}
    config = copy.deepcopy(known) | {"instructions": "Be brief.", "top_p": "high", "apiKey": "hidden"}
    config["thinking"]["owner"] = "someone"
    configuration = desk.take("promptfoo", promptfoo_file([promptfoo_row(1)], config)).configuration
    assert configuration["parameters"] == known
    assert "could be private: 3." in configuration["notes"]


@pytest.mark.parametrize(
    "name",
    ["GPT-5 (high, t=0.2)", "meta-llama/Llama-3.1-8B", "claude@20240620", "@cf/meta/llama", "modèle № 2", "A / B"],
)
def test_a_plain_name_stays_as_it_is(desk, name):
    row = promptfoo_row(1, provider={"id": "echo", "label": name})
    assert desk.take("promptfoo", [row]).configuration["id"] == name


def test_two_addresses_get_two_names_that_do_not_depend_on_their_keys(desk):
    def name(address, to):
        return desk.take("promptfoo", [promptfoo_row(1, provider={"id": address})], to=to).configuration["id"]

    first = name("https://one.example/chat?key=a", "a")
    assert first == name("https://one.example/chat?key=b", "b") != name("https://two.example/chat?key=a", "c")


def test_an_error_keeps_its_words_up_to_the_first_unusual_one(desk):
    error = {"code": "rate_limit_exceeded", "message": "Rate limit reached for Acme Ltd on tokens per min"}
    assert desk.take("provider", [batch_row(1), batch_row(2, {"error": error}, 429)]).rows[1]["error"] == {
        "code": "rate_limit_exceeded",
        "message": "Rate limit reached for …",
    }
