"""The scorer and the counts against slow, independent definitions."""

import json
from decimal import Decimal
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from generator.evidence import jsontext
from generator.evidence.jsontext import plain
from generator.evidence.receipts.provenance import Terms
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.receipts.verifier import verify_receipt
from generator.evidence.scoring.scorer import score_output
from generator.figures.readout import summarise
from generator.figures.sums import Summer
from generator.project.kits import tested_kit as make_tested_kit
from generator.project.receipts.rows import read_attempts
from generator.project.receipts.writer import Recording, scored
from tests.support.projects import DEMO, case, jsonl

# Few and confusable, so that random values often meet.
SCALARS = st.sampled_from([None, True, False, 0, 1, 1.0, -1, 2.5, 2**53 + 1, float(2**53), "", "1", "a", "A", "é😀"])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner), max_leaves=4
)
KEYWORDS = [
    *({"type": name} for name in ("integer", "number", "string", "boolean", "array", "object", ["string", "null"])),
    *({"enum": [1, "a", [True]]}, {"const": False}, {"minimum": 1}, {"exclusiveMaximum": 2**53 + 1}),
    *({"maxLength": 1}, {"uniqueItems": True}, {"minItems": 1}, {"required": ["a"]}),
]
SCHEMAS = st.recursive(
    st.sampled_from(KEYWORDS),
    lambda inner: st.one_of(
        st.builds(lambda schema: {"not": schema}, inner),
        st.builds(lambda schema: {"items": schema}, inner),
        st.builds(lambda schema: {"properties": {"a": schema}, "additionalProperties": False}, inner),
        st.dictionaries(st.sampled_from(["allOf", "anyOf", "oneOf"]), st.lists(inner, min_size=1, max_size=2)),
    ),
    max_leaves=3,
)
PIECES = [*'{}[]",:\\ \n\t-+.e0', "1e999", "NaN", "null", '"v": 1,', "\\ud83d", "\\ude00", "\ud83d", "\ufeff", "9" * 20]


def kit_of(expected="key", schema=True, rule="equals", example=None):
    example = json.dumps({"v": expected if example is None else example[0]})
    files = {
        "kit.yaml": f"format: 1\nfields: {{v: {rule}}}",
        "fixture.jsonl": jsonl(case(n, expected={"v": expected}, example=example) for n in (1, 2)),
        "schema.json": json.dumps({"type": "object", "properties": {"v": {"anyOf": [{"const": "key"}, schema]}}}),
        "controls.json": json.dumps(
            [{"id": "empty", "case_id": "c1", "output": "", "fails": "parse", "why": "Empty."}]
        ),
    }
    return make_tested_kit("any/v1", {name: text.encode() for name, text in files.items()})


plain_kit = cache(kit_of)


def verdict(kit, value):
    return score_output(kit, kit.cases["c1"], json.dumps({"v": value}))


def same(first, second):
    return Draft202012Validator({"const": first}).is_valid(second)


@given(SCHEMAS, st.lists(VALUES, min_size=3, max_size=5))
def test_the_schema_check_agrees_with_jsonschema(schema, values):
    kit = kit_of(schema=schema)
    for value in values:
        assert verdict(kit, value).schema_pass == Draft202012Validator(schema).is_valid(value)
        assert bool(kit.schema.faults({"v": value})) != verdict(kit, value).schema_pass


@given(st.lists(VALUES, min_size=1, max_size=3), st.lists(VALUES, max_size=3))
def test_rules_agree_with_the_equality_of_json_schema(key, others):
    equals, one_of, members = kit_of(key[0]), kit_of(key, rule="one_of", example=key), kit_of(key, rule="set")
    for value in key + others:
        assert verdict(equals, value).task_pass == same(key[0], value)
        assert verdict(one_of, value).task_pass == any(same(item, value) for item in key)
    for answered in (others, key[::-1] + others, key[1:]):
        both_ways = [any(same(x, y) for y in ys) for xs, ys in ((key, answered), (answered, key)) for x in xs]
        assert verdict(members, answered).task_pass == all(both_ways)


def parses_strictly(text):
    def pairs(members):
        if len(dict(members)) < len(members):
            raise ValueError
        return dict(members)

    try:
        json.dumps(json.loads(text, object_pairs_hook=pairs), allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        return False
    return True


@settings(max_examples=400)
@given(VALUES, st.lists(st.tuples(st.integers(0, 30), st.integers(0, 2), st.sampled_from(PIECES)), max_size=2))
def test_parsing_agrees_with_the_json_module_made_strict(value, edits):
    text = json.dumps({"v": value})
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    assert score_output(plain_kit(), plain_kit().cases["c1"], text).parsed == parses_strictly(text)


@given(st.integers(-(10**25), 10**25), st.integers(0, 25), st.integers(-400, 250))
def test_no_number_is_rounded(whole, places, exponent):
    text = f"{Decimal(f'{whole}e-{places}'):f}e{exponent}"
    assert Decimal(jsontext.dumps(jsontext.parse_strictly(text.encode()))) == Decimal(text)


TRIES = {
    "right": {"output": '{"v": "key"}'},
    "wrong": {"output": '{"v": 0}'},
    "misshapen": {"output": "[]"},
    "prose": {"output": "No."},
    "timeout": {"output": '{"v": "key"}', "transport_status": "timeout"},
    "incomplete": {},
}
CELLS = st.dictionaries(
    st.tuples(st.sampled_from("ab"), st.sampled_from(["c1", "c2"]), st.integers(1, 3)),
    st.lists(st.sampled_from(list(TRIES)), min_size=1, max_size=4),
    min_size=1,
)


@given(CELLS, st.randoms(use_true_random=True))
def test_counts_follow_their_definitions_in_any_order_of_rows(cells, random):
    rows = [
        {"configuration_id": name, "case_id": case_id, "repetition": repetition, "attempt": attempt} | TRIES[kind]
        for (name, case_id, repetition), kinds in cells.items()
        for attempt, kind in enumerate(kinds, 1)
    ]
    random.shuffle(rows)
    kit = plain_kit()
    with scored(
        Recording(Terms(kit, DEMO, None), "run", read_attempts(enumerate(rows, 1), DEMO, "rows"), "rows")
    ) as new:
        stored = StoredReceipt(new.data, "receipt", read=None)
    sums = verify_receipt(stored, kit, Summer(kit))
    for found in plain(summarise(stored.receipt, kit, sums).configurations):
        own = [kinds for (name, _, _), kinds in cells.items() if name == found["id"]]
        deciding = [next((kind for kind in kinds if kind in ("right", "wrong")), kinds[-1]) for kinds in own]
        completed = [kind for kinds in own for kind in kinds if kind not in ("timeout", "incomplete")]
        valid = completed.count("right") + completed.count("wrong")
        assert found["task_acceptance"] == {"count": deciding.count("right"), "of": len(own)}
        first_replies = [next((kind for kind in kinds if kind != "timeout"), None) for kinds in own]
        assert found["first_attempt_acceptance"]["count"] == first_replies.count("right")
        assert found["schema_pass"] == {"count": valid, "of": len(completed)}
        assert found["missing_cells"] == 2 * max(repetition for _, _, repetition in cells) - len(own)
        assert sum(counts["count"] for counts in found["classes"].values()) == deciding.count("right")
