"""A kit's files and its self-test."""

import hashlib

import pytest

from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.prompts import profiles_of
from tests.scoring.helpers import SETTINGS, not_scored, one_case_kit, outcomes, revise
from tests.support.projects import KIT, SCHEMA, answer, case

TEXT = SETTINGS + "output: text\n"
WRONG = {"id": "wrong", "case_id": "c1", "output": answer(1, animal="cat"), "fails": "task", "why": "A dog."}


@pytest.mark.parametrize("name", ["kit.yaml", "fixture.jsonl", "schema.json", "controls.json"])
def test_each_required_file(project, name):
    (project.root / KIT / name).unlink()
    not_scored(project, f"{KIT}/{name}: the file is missing")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (SETTINGS.replace("1", "4"), "needs a later generator"),
        (SETTINGS.replace("1", '"1"'), "expected 1, 2 or 3, unquoted"),
        (SETTINGS + "sampeling: fixed", 'Did you mean "sampling"?'),
        (SETTINGS + "sampling: random", "needs `population`"),
        (SETTINGS + "population: Pets", "applies only to `sampling: random`"),
        (SETTINGS + "publish: no", 'found "no"'),
        (SETTINGS + "revision: {of: v1, reason: None.}", "applies only to a version after v1"),
        (SETTINGS + "  name: set", 'line 5: not valid YAML: duplicate key "name"'),
        (SETTINGS + "  age: equals", 'schema.json has no property "age"'),
        (SETTINGS.replace("  name: equals\n", ""), 'property "name" has no rule'),
        (SETTINGS.replace("equals", "human_review"), "judges no field"),
        (SETTINGS.replace("equals", "equal"), 'Did you mean "equals"?'),
        (SETTINGS.replace("equals", "{rule: equals, tolerance: 1}"), 'has no option "tolerance"'),
        (SETTINGS.replace("equals", "{rule: number, tolerance: -1}"), "at least 0"),
        (SETTINGS.replace("equals", "quote_from"), "needs `source`"),
        (SETTINGS.replace("equals", "custom"), "needs `function`"),
        (SETTINGS.replace("  ", "\t"), "there is a tab here"),
        (SETTINGS.replace(": 1", ":\u00a01"), "there is a no-break space here"),
        (f"```yaml\n{SETTINGS}```", "there is a Markdown code fence here"),
        ("format: &one 1\nfields: *one", "aliases"),
        ("format: !!str 1", "tags"),
        ("format: " + "[" * 200, "limit of 100 levels"),
        (TEXT, "needs `extract`"),
        (SETTINGS + "extract: {name: (a)}", "applies only to `output: text`"),
        (TEXT + "extract: {name: '(a'}", "not a valid pattern"),
        (TEXT + "extract: {name: a}", "has no group"),
        (TEXT + "extract: {nmae: (a)}", '"nmae" has no rule'),
        (TEXT + "extract: {name: (a)}", "give the case an `example`"),
    ],
)
def test_bad_settings(project, settings, words):
    project.write(f"{KIT}/kit.yaml", settings)
    not_scored(project, KIT, words)


@pytest.mark.parametrize("key", ["no", "1.10", "010", "2026-09-14", "null", "true"])
def test_yaml_keeps_a_field_name_as_written(project, key):
    one_case_kit(project, f"{key}: equals", {key: 1})
    assert outcomes(project, f'{{"{key}": 1}}', "{}") == ["accepted", "task"]


@pytest.mark.parametrize("text", ["no", "1.10", "010", "2026-09-14"])
def test_yaml_keeps_a_value_as_written(project, text):
    project.write(f"{KIT}/kit.yaml", f"{SETTINGS}sampling: random\npopulation: {text}\n")
    assert load_kit(Project(project.root), "pets/v1").settings.population == text


def test_a_later_version_says_what_it_revises(project):
    project.add_kit("kits/pets/v2")
    not_scored(project, "a version after v1 needs `revision`")
    revise(project, None).edit("kits/pets/v2/kit.yaml", "of: v1", "of: v2")
    not_scored(project, "can only revise an earlier version")


def test_a_bare_name_is_the_newest_version(project):
    assert "pets/v2/receipts" in revise(project, None).score().ok().out
    assert "pets/v1/receipts" in project.score(kit="pets/v1").ok().out


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        ([], "has no case"),
        ([case(1), case(1)], 'line 2: the case ID "c1" is a duplicate of "c1" (line 1)'),
        ([case(1, id="Bug-1"), case(2, id="bug-1")], "collides"),
        ([case(1, id="x/y"), case(2, id="x-y")], "collides"),
        ([case(1, id="..")], "only dots"),
        ([case(1, id=1)], "Put the value in quotes"),
        ([case(1, id="")], "not blank"),
        ([case(1, rational="")], 'Did you mean "rationale"?'),
        ([{"id": "c1"}], 'the key "expected" is missing'),
        ([case(1, expected="dog")], "line 1, expected: expected a mapping"),
        ([case(1, expected={"animal": "cow", "name": None})], 'answer of case "c1" fails the schema check'),
        ([case(1, example=answer(1, name="Rex"))], 'the example of case "c1" fails the task check'),
        ([case(1, example="Dog.")], "fails the parse check"),
    ],
)
def test_bad_fixtures(project, cases, words):
    project.write(f"{KIT}/fixture.jsonl", cases)
    not_scored(project, f"{KIT}/fixture.jsonl", words)


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ([], "expected a JSON Schema object"),
        (SCHEMA | {"type": "OBJECT"}, "type: not a usable schema"),
        (SCHEMA | {"$ref": "other.json"}, "only point inside this file"),
        (SCHEMA | {"$ref": "#/$defs/none"}, "not a usable schema"),
        (SCHEMA | {"$ref": "#more", "$defs": {"more": {"$anchor": "more"}}}, "Write it as a pointer"),
        (SCHEMA | {"propertyNames": {"pattern": "(?=a)"}}, "without look-around"),
        ({"name": "pets", "strict": True, "schema": SCHEMA}, "would accept any output"),
    ],
)
def test_bad_schemas(project, schema, words):
    project.write(f"{KIT}/schema.json", schema)
    not_scored(project, f"{KIT}/schema.json", words)


def test_a_schema_cannot_read_another_file(project):
    other = project.write("other.json", {})
    project.write(f"{KIT}/schema.json", SCHEMA | {"$ref": other.as_uri()})
    not_scored(project, "not a usable schema")


@pytest.mark.parametrize(
    ("control", "words"),
    [
        ({"field": "animal"}, None),
        ({"output": answer(1, animal="cow"), "fails": "schema", "field": "animal"}, None),
        ({"output": '{"animal": "dog"}', "fails": "schema", "field": "name"}, None),
        ({"output": answer(1, age=3), "fails": "schema", "field": "age"}, None),
        ({"output": answer(1)}, "expected it to fail task, but it passes"),
        ({"fails": "schema"}, "expected it to fail schema, but it fails task"),
        ({"output": "No.", "fails": "schema"}, "expected it to fail schema, but it fails parse"),
        ({"field": "name"}, 'expected exactly "name" to fail, found "animal"'),
        ({"output": answer(2), "field": "name"}, 'found "animal", "name"'),
        ({"case_id": "c9"}, 'there is no case "c9"'),
        ({"fails": "transport"}, "expected one of"),
        ({"output": {"animal": "cat"}}, "Write it as one string"),
    ],
)
def test_a_control_must_fail_exactly_as_written(project, control, words):
    project.write(f"{KIT}/controls.json", [WRONG | control])
    if words:
        not_scored(project, "controls.json", words)
    else:
        project.score().ok()


@pytest.mark.parametrize(
    ("controls", "words"), [([], "no control is meant to fail"), ([WRONG, WRONG], "is a duplicate")]
)
def test_bad_lists_of_controls(project, controls, words):
    project.write(f"{KIT}/controls.json", controls)
    not_scored(project, "controls.json", words)


def test_problems_in_several_files_come_together(project):
    project.write(f"{KIT}/kit.yaml", "format: 1")
    project.write(f"{KIT}/fixture.jsonl", '{"id": "c1"}\n{"id": \n')
    project.write(f"{KIT}/controls.json", "[")
    not_scored(project, "kit.yaml", "fixture.jsonl, line 1:", "fixture.jsonl, line 2,", "controls.json")


def test_dotfiles_and_backups_are_ignored(project):
    for name in ("prompts/.short.yaml", "prompts/short.yaml~", "kit.yaml.bak"):
        project.write(f"{KIT}/{name}", "{")
    project.score().ok()


def test_a_prompt_is_made_of_its_files_and_the_input(project):
    files = {
        "a.yaml": "system: [{include: rules.md}, {text: Be short.}]\nuser: '{{text}} {{ input }}'",
        "rules.md": "R",
    }
    for name, text in files.items():
        project.write(f"{KIT}/prompts/{name}", text)
    profile = profiles_of(load_kit(Project(project.root), "pets/v1"))["a"]
    assert profile.system == ["R", "Be short."]
    assert profile.user_message({"text": "{{ input }}"}) == '{{ input }} {"text": "{{ input }}"}'
    listing = "".join(f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in files.items())
    assert profile.version == hashlib.sha256(listing.encode()).hexdigest()


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        ("user: '{{ expected }}'", 'has no "expected"'),
        ("user: '{{ rationale }}'", 'has no "rationale"'),
        ("user: Hello.", "every case would get the same prompt"),
        ("user: '{{ text }}'\nsystem: 'Read {{ text }}'", "only `user` is filled in"),
        ("user: '{{ text }}'\nsystem: [{include: none.md}]", "there is no file prompts/none.md"),
        ("user: '{{ text }}'\nsystem: [{include: ../fixture.jsonl}]", "no `..`"),
    ],
)
def test_bad_prompts(project, profile, words):
    project.write(f"{KIT}/prompts/a.yaml", profile)
    not_scored(project, "prompts/a.yaml", words)
