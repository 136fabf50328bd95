"""The specification's worked examples are right, and it names every key, rule and pattern of the formats."""

import hashlib
import json
import re
from typing import get_args

import msgspec
import pytest

from generator.commands.compare import ComparisonReport
from generator.commands.readout import ReadoutReport
from generator.evidence.kits.kit import make_kit
from generator.evidence.kits.selftest import self_test
from generator.evidence.modes import CAVEATS
from generator.evidence.records.kits import Rule
from generator.evidence.scoring import answers
from generator.pages.site.evidence_index import EvidenceIndex
from generator.providers.output_files import read_output_file
from tests.support.projects import REPOSITORY

PAGES = {page.stem: page.read_text(encoding="utf-8") for page in (REPOSITORY / "docs/specification").glob("*.md")}
EXAMPLE = re.compile(r"```\w+\n((?:(?!```).*\n)+)```\n\nWith (a|no) final line feed, the SHA-256 is `(\w+)`")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def canonical(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def examples(page):
    """The text of each worked example on a page, with the hash that the page states for it."""
    found = EXAMPLE.findall(PAGES[page])
    return [(text if ending == "a" else text.removesuffix("\n"), digest) for text, ending, digest in found]


def named_in(*pages):
    return {name for page in pages for name in re.findall(r"`([\w-]+)`", PAGES[page])}


def names_in_schema(node):
    """The keys that a JSON Schema defines, and the words that it allows as values."""
    if isinstance(node, list):
        return {name for item in node for name in names_in_schema(item)}
    if not isinstance(node, dict):
        return set()
    properties = node.get("properties", {})
    words = {value for value in node.get("enum", []) if isinstance(value, str) and value.isidentifier()}
    below = [*properties.values(), *(value for key, value in node.items() if key != "properties")]
    return properties.keys() | words | names_in_schema(below)


def keys_of(kind):
    """The keys of a record, and of every record inside it."""
    if hasattr(kind, "__struct_fields__"):
        return {name for field in msgspec.structs.fields(kind) for name in (field.encode_name, *keys_of(field.type))}
    return {name for inner in get_args(kind) for name in keys_of(inner)}


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_stated_hash_is_that_of_its_example(page):
    stated = [digest for _, digest in examples(page)]
    assert [sha256(text) for text, _ in examples(page)] == stated
    assert set(re.findall("[0-9a-f]{64}", PAGES[page])) == set(stated)


def test_the_examples_of_canonical_json_are_canonical():
    written = re.search(r"```json\n(.*)\n```", PAGES["README"])[1]
    assert [text for text, _ in examples("README")] == [canonical(json.loads(written))]
    [(basis, _)] = examples("receipts")
    assert basis == canonical(json.loads(basis))


def test_the_example_kits_listings_follow_from_its_files():
    settings, fixture, schema, controls, script, kit, question, profile, version = (t for t, _ in examples("kits"))
    assert script == f"{sha256(settings)}  kit.yaml\n"
    hashed = {"controls": controls, "fixture": fixture, "schema": schema, "script": script}
    assert kit == "".join(f"{sha256(text)}  {name}\n" for name, text in hashed.items())
    assert question == canonical(json.loads(fixture)["input"])
    assert version == f"{sha256(profile)}  plain.yaml\n"


def test_the_example_subject_is_in_the_stated_list():
    [(subject, _)] = examples("releases")
    assert f"are in `lists/{int(sha256(subject), 16) % 8 + 1}-of-8`" in PAGES["releases"]


def test_the_example_kit_is_valid_and_has_the_stated_digests():
    texts, digests = zip(*examples("kits"), strict=True)
    names = ("kit.yaml", "fixture.jsonl", "schema.json", "controls.json")
    kit = make_kit("pets/v1", {name: text.encode() for name, text in zip(names, texts, strict=False)})
    self_test(kit, read_output_file)
    assert (kit.hashes.script, kit.digest, kit.input_digests["01"]) == digests[4:7]


@pytest.mark.parametrize(
    ("schema", "pages"),
    [
        ("kit", ["kits", "scoring"]),
        ("case", ["kits"]),
        ("controls", ["kits", "receipts"]),
        ("prompt", ["kits"]),
        ("attempt", ["receipts"]),
        ("manifest", ["receipts"]),
        ("receipt", ["receipts", "README"]),
        ("release", ["releases", "receipts", "README"]),
        ("notice", ["releases"]),
    ],
)
def test_every_key_and_value_of_a_schema_is_named(schema, pages):
    names = names_in_schema(json.loads((REPOSITORY / f"schemas/{schema}.schema.json").read_bytes()))
    settings = {value for page in pages for value in re.findall(r"`\w+: (\w+)`", PAGES[page])}
    assert names
    assert names - named_in(*pages) - settings == set()


@pytest.mark.parametrize("report", [ReadoutReport, ComparisonReport, EvidenceIndex])
def test_every_key_of_a_report_is_named(report):
    assert keys_of(report) - named_in("figures", "receipts") == set()


def test_every_rule_has_a_row_in_the_table_of_rules():
    table = PAGES["scoring"].partition("\n## Rules\n")[2].partition("\n### ")[0]
    assert sorted(re.findall(r"(?m)^\| \[?`(\w+)`", table)) == sorted(get_args(Rule))


def test_the_caveats_are_quoted_exactly():
    assert [caveat for caveat in CAVEATS.values() if f"`{caveat}`" not in PAGES["receipts"]] == []


def test_the_patterns_of_the_rule_answer_are_those_of_the_code():
    stated = dict(re.findall(r"(?m)^([A-Z_]+)  +(.+)$", PAGES["scoring"].partition("\n### Patterns\n")[2]))
    stated["AMOUNT"] = re.sub("<([A-Z]+)>", lambda name: stated[name[1]], stated["AMOUNT"])
    code = vars(answers) | {"_WITH_POINT": answers._GROUPED["."], "_WITH_COMMA": answers._GROUPED[","]}
    assert stated == {name: re.compile(code[f"_{name}"]).pattern for name in stated}
    assert {name[1:] for name, value in code.items() if isinstance(value, re.Pattern)} <= stated.keys()
