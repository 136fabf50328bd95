"""An answer counts only for the question that it answered."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.project.receipts.questions import holds, words_in
from tests.importers.files import (
    inspect_file,
    inspect_output,
    inspect_sample,
    lm_eval_row,
    promptfoo_file,
    promptfoo_row,
    question,
)
from tests.support.projects import answer, case

SOURCE = ("--source", "A test.", "--run-id", "run-1")
CHOICES = ["tin", "oak", "wool"]
LETTERS = {"type": "object", "required": ["answer"], "properties": {"answer": {"type": "string"}}}


def inspect_log(text, **changes):
    return "inspect", inspect_file([inspect_sample(1, input=text, **changes)])


def promptfoo_log(prompt, **variables):
    row = promptfoo_row(1, testCase={"description": "c1", "vars": variables}, prompt={"raw": prompt} if prompt else {})
    return "promptfoo", promptfoo_file([row])


def lm_eval_log(prompt, **document):
    return "lm-eval", [lm_eval_row(1, doc_id="c1", doc=document, arguments=[[prompt, {}]])]


def chat(*texts):
    return [{"role": role, "content": text} for role, text in zip(("system", "user"), texts, strict=True)]


@pytest.mark.parametrize(
    "log",
    [
        inspect_log("What is the capital of Peru?"),
        inspect_log(question(1).replace("Pet 1", "Pet 10")),
        inspect_log(chat("Name the pet.", question(2))),
        promptfoo_log(None, text=question(2)),
        promptfoo_log(f"Name the pet: {question(2)}", sentence=question(2)),
        lm_eval_log(question(2)),
        lm_eval_log(f"Q: {question(1)}\nA: dog\n\nQ: {question(2)}\nA:", text=question(2)),
    ],
)
def test_a_log_of_other_questions_is_refused_whatever_its_ids(desk, log):
    imported = desk.take(*log, *SOURCE)
    desk.score(imported).refused("line 1", 'answers another question than case "c1"')
    assert not imported.attempts.with_suffix(".receipt.json").exists()


@pytest.mark.parametrize(
    "log",
    [
        inspect_log(f"Read this:\n\n> {question(1).upper()}\n\nNow name the pet."),
        inspect_log(chat("Name the pet.", [{"type": "text", "text": question(1)}])),
        inspect_log("attachment://a", attachments={"a": question(1)}, target="a key in another form"),
        promptfoo_log(json.dumps(chat("Name the pet.", question(1))), text=question(1), expected="dog"),
        promptfoo_log(None, text="c1"),
        lm_eval_log(f"<|user|>Q: {question(2)}\nA: cat\n\nQ: {question(1)}<|assistant|>", sentence=question(1)),
    ],
)
def test_templates_examples_and_roles_do_not_make_another_question(desk, log):
    imported = desk.take(*log, *SOURCE)
    assert desk.readout(imported)[0]["task_acceptance"] == {"count": 1, "of": 1}
    assert "asked" in imported.rows[0]
    assert "asked" not in imported.attempts.with_suffix(".receipt.json").read_text()


@pytest.mark.parametrize(("more", "code"), [({"topic": "small pets"}, 0), ({"question": "Whose is it?"}, 1)])
def test_only_a_label_of_the_case_may_be_absent_from_the_prompt(desk, more, code):
    desk.project.add_kit("kits/more/v1", [case(1, input={"text": question(1)} | more), case(2)])
    assert desk.score(desk.take(*inspect_log(question(1)), *SOURCE), "more").code == code


def test_variables_that_changed_places_are_another_question(desk):
    desk.project.add_kit("kits/sums/v1", [case(1, input={"a": 7, "b": 2}), case(2)])
    desk.score(desk.take(*promptfoo_log("2 - 7?", a=2, b=7), *SOURCE), "sums").refused("its a is 2")


def quiz_log(choices, model="one"):
    letter = "ABC"[choices.index("tin")]
    reply = inspect_output(json.dumps({"answer": letter}))
    sample = inspect_sample(1, input="Which is a metal?", choices=choices, target=letter, output=reply)
    return inspect_file([sample], model=f"local/{model}")


def add_quiz(desk, case_input, key="A", version="v1"):
    settings = "format: 1\nfields: {answer: equals}\n"
    settings += "revision: {of: v1, reason: The key was wrong.}\n" if version != "v1" else ""
    folder = f"kits/quiz/{version}"
    desk.project.add_kit(folder, [case(1, input=case_input, expected={"answer": key})], LETTERS, settings)
    control = {"id": "wrong", "case_id": "c1", "output": '{"answer": "Z"}', "fails": "task", "why": "No such letter."}
    desk.project.write(f"{folder}/controls.json", json.dumps([control]))


@pytest.mark.parametrize(
    "case_input",
    [
        "Which is a metal? A) tin B) oak C) wool",
        {"question": "Which is a metal?", "options": CHOICES},
        "Which is a metal?",
    ],
)
def test_choices_in_another_order_are_another_question(desk, case_input):
    add_quiz(desk, case_input)
    assert desk.readout(desk.take("inspect", quiz_log(CHOICES)), "quiz")[0]["task_acceptance"]["count"] == 1
    desk.score(desk.take("inspect", quiz_log(CHOICES[::-1]), to="other"), "quiz").refused("another question")


def test_a_key_that_a_later_version_corrects_is_no_other_question(desk):
    add_quiz(desk, "Which is a metal?")
    add_quiz(desk, "Which is a metal?", key="B", version="v2")
    assert desk.readout(desk.take("inspect", quiz_log(CHOICES)), "quiz/v2")[0]["task_acceptance"]["count"] == 0


def test_letters_that_inspect_shuffled_for_each_attempt_cannot_be_scored_against_the_kits(desk):
    add_quiz(desk, "Which is a metal?")
    log = quiz_log(CHOICES) | {"plan": {"steps": [{"solver": "multiple_choice", "params": {"shuffle": True}}]}}
    desk.score(desk.take("inspect", log), "quiz").refused("shuffled the choices")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"input": "Which is a fish?"}, "the question"),
        ({"choices": CHOICES[::-1]}, "choices"),
        ({"target": "B"}, "key"),
    ],
)
def test_files_that_disagree_on_a_case_are_not_imported_together(desk, changes, words):
    other = quiz_log(CHOICES, "two")
    other["samples"][0] |= changes
    assert words in desk.refusal("inspect", quiz_log(CHOICES), other)


@pytest.mark.parametrize("options", [(), ("--duplicates", "repetitions"), ("--duplicates", "retries")])
def test_different_questions_under_one_id_never_become_repetitions(desk, options):
    other = lm_eval_row(2, doc_id=1)
    message = desk.refusal("lm-eval", [lm_eval_row(1)], [other], *options)
    assert 'case "1" differs' in message
    assert "--duplicates" not in message


@pytest.mark.parametrize("options", [(), ("--duplicates", "repetitions")])
def test_two_prompts_never_become_repetitions(desk, options):
    rows = [
        promptfoo_row(1, promptId=None, prompt={"raw": f"{verb} {question(1)}"}, vars={"text": question(1)})
        for verb in ("Read:", "Repeat:")
    ]
    message = desk.refusal("promptfoo", rows, *options)
    assert "another prompt" in message
    assert "--duplicates" not in message


def test_two_prompts_without_ids_are_two_configurations(desk):
    rows = [
        {
            "provider": {"id": "openai:scripted"},
            "prompt": {"raw": template.replace("{{text}}", question(number)), "display": template},
            "vars": {"text": question(number), "case_id": f"c{number}"},
            "response": {"output": answer(number) if template.startswith("Read") else question(number)},
        }
        for number in (1, 2)
        for template in ("Read {{text}}", "Repeat {{text}}")
    ]
    first, second = desk.readout(desk.take("promptfoo", rows, *SOURCE))
    assert (first["task_acceptance"], second["task_acceptance"]) == ({"count": 2, "of": 2}, {"count": 0, "of": 2})


@given(st.text(), st.text(), st.text())
def test_any_text_is_found_in_a_template_that_gives_it_lines_of_its_own(before, text, after):
    assert holds(words_in(f"{before}\n{text}\n{after}"), words_in(text))


def test_a_question_is_found_in_a_script_without_spaces():
    assert holds(words_in("请回答天空是什么颜色的请简短"), words_in("天空是什么颜色的"))
    assert not holds(words_in("What is 2-2?"), words_in("What is 2+2?"))
