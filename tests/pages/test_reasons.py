"""Why an answer is wrong can always be seen, however small or late the difference."""

import json

import pytest

from tests.support.html import read_page
from tests.support.projects import case, make_project, row

CASES = "kits/pets/v1/receipts/run-1/cases/1/index.html"
LONG = "word " * 100
DIFFERENCES = [
    ("a b", "a  b", ['answered "a␣␣b"', "character 3", "U+0020"]),
    ("a b", "a\u00a0b", [r'answered "a\u00a0b"', "character 2"]),
    ("a b", "a\u200b b", [r'answered "a\u200b b"', "U+200B"]),
    ("a b", "a b ", ["character 4", "(its end)"]),
    ("a", "a\ufe0f", [r'answered "a\ufe0f"']),
    ("cat", "c\u0430t", ["character 2", "U+0061", "U+0430"]),
    ("caf\u00e9", "cafe\u0301", ["character 4", "U+00E9", "U+0065"]),
    (LONG + "yes", LONG + "no", ["character 501", 'word yes"', 'word no"']),
    ([LONG, "yes"], [LONG, "no"], ["They first differ", "yes", "U+006E"]),
]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("differences"))
    pairs = [*DIFFERENCES, ("cat", "dog", [])]
    cases = [case(number, expected={"v": pair[0]}) for number, pair in enumerate(pairs)]
    project.add_kit(cases=cases, schema={"type": "object"}, settings="format: 1\nfields: {v: equals}\n")
    project.score([row(number, output=json.dumps({"v": pair[1]})) for number, pair in enumerate(pairs)]).ok()
    project.publish()
    return read_page(project, CASES)


@pytest.mark.parametrize("number", range(len(DIFFERENCES)))
def test_a_difference_that_the_eye_would_miss_is_spelled_out(page, number):
    text = page.text(f"case-c{number}~a~1.1")
    assert [words for words in DIFFERENCES[number][2] if words not in text] == []


def test_a_plain_difference_needs_no_more_words(page):
    assert page.texts("li")[-1] == 'v: expected "cat", answered "dog".'


def test_mistakes_that_python_takes_for_equal_have_their_own_words(project):
    answers = ["1", "1.0", "true", '"1"', '{"a": 1, "b": 2}', '{"b": 2, "a": 1}']
    cases = [case(number, expected={"v": 0}) for number in range(len(answers))]
    project.add_kit(cases=cases, schema={"type": "object"}, settings="format: 1\nfields: {v: equals}\n")
    project.score([row(number, output=f'{{"v": {text}}}') for number, text in enumerate(answers)]).ok()
    project.publish()
    page = read_page(project, CASES)
    assert page.texts("li")[-len(answers) :] == [f"v: expected 0, answered {text}." for text in answers]


def test_reasons_never_stop_in_silence(project):
    names = [f"f{number}" for number in range(105)]
    settings = json.dumps({"format": 1, "fields": dict.fromkeys(names, "equals")})
    project.add_kit(cases=[case(1, expected=dict.fromkeys(names, 1))], schema={"type": "object"}, settings=settings)
    project.score([row(1, output=json.dumps(dict.fromkeys(names, 2)))]).ok()
    project.publish()
    page = read_page(project, CASES)
    assert page.texts("li")[-2:] == ["f99: expected 1, answered 2.", "and 5 more"]
    assert len(page.texts("mark")) == 105
