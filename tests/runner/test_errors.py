"""Errors whose status or wording misleads, as Groq, llama.cpp, OpenAI and Ollama send them."""

import threading
import time

import pytest

from tests.runner.runs import PAIR, RECEIPT, assert_all_accepted, right_answer, rows, widen
from tests.support.gateway import error
from tests.support.projects import KIT

CACHE_FULL = error(500, "Context size has been exceeded.", type="server_error")
OUT_OF_TOKENS = (
    "Could not finish the message because max_tokens or model output limit was reached. "
    "Please try again with higher max_tokens."
)


@pytest.mark.parametrize("number", [1, 3])
@pytest.mark.parametrize("text", ['{"plan": "monthly limit', "rate limit", "overloaded", "unknown model"])
def test_an_output_that_groq_rejects_stops_nothing_and_gets_no_second_chance(project, gateway, number, text):
    gateway.faults[number] = error(400, "Failed to generate JSON.", code="json_validate_failed", failed_generation=text)
    gateway.faults[6] = error(402)
    project.run(*PAIR).refused("5 of 6")
    project.run(*PAIR, "--resume").ok()
    assert (project.json(RECEIPT)["totals"]["task_acceptance"]["count"], len(gateway.requests)) == (5, 7)


@pytest.mark.parametrize("extra", [{"input": "my monthly limit"}, {"metadata": {"echo": "insufficient funds"}}])
def test_only_an_errors_code_type_and_message_are_read(project, gateway, extra):
    gateway.faults[3] = error(400, "This prompt is too long.", **extra)
    project.run(*PAIR).ok()
    assert len(gateway.requests) == 6


@pytest.mark.parametrize("concurrency", ["1", "32"])
def test_a_full_shared_context_slows_the_run_down(project, gateway, concurrency):
    room = threading.Semaphore(3)

    def script(request):
        if request.number == 3 or not room.acquire(blocking=False):
            return CACHE_FULL
        time.sleep(0.02)
        room.release()
        return right_answer(request)

    widen(project, 25)
    gateway.script = script
    assert "waiting" in project.run(*PAIR, "--concurrency", concurrency).ok().err
    assert_all_accepted(project, 50)


def test_a_request_that_overflows_the_context_by_itself_can_be_left_behind(project, gateway):
    gateway.script = lambda request: CACHE_FULL if "Pet 2" in request.user else right_answer(request)
    project.run(*PAIR).refused("4 of 6", "--keep-going")
    project.run(*PAIR, "--resume", "--keep-going").ok()
    assert project.json(RECEIPT)["totals"]["task_acceptance"] == {"count": 4, "of": 6}


@pytest.mark.parametrize("number", [1, 3])
def test_openais_error_at_the_token_limit_is_a_reply_that_was_cut_off(project, gateway, number):
    gateway.faults[number] = error(400, OUT_OF_TOKENS, code=None, type="invalid_request_error")
    assert "the token limit cut 1 output of a" in project.run(*PAIR).ok().err
    row = rows(project)[number - 1]
    assert (row["transport_status"], row["output"], row["finish_reason"]) == ("ok", "", "length")


def test_that_error_on_every_request_suggests_a_higher_limit(project, gateway):
    widen(project, 10)
    gateway.script = lambda _: error(400, OUT_OF_TOKENS)
    project.run(*PAIR).refused("--param a:max_tokens=4000")


def with_long_prompt(project, gateway, text, usage):
    project.write(f"{KIT}/prompts/plain.yaml", f'system: "{text}"\nuser: "{{{{ text }}}}"\n')
    gateway.script = lambda request: right_answer(request) | {"usage": usage | {"completion_tokens": 9}}


@pytest.mark.parametrize("text", ["Read this well. " * 2000, "a,1;" * 3000, "请仔细阅读这段" * 5000], ids=len)
@pytest.mark.parametrize("tokens", [2048, 2050, 4095])
def test_a_prompt_that_the_server_cut_stops_the_run_and_is_sent_again(project, gateway, text, tokens):
    with_long_prompt(project, gateway, text, {"prompt_tokens": tokens})
    project.run(*PAIR, "--concurrency", "32").refused(f"cut the prompt to {tokens} tokens", "OLLAMA_CONTEXT_LENGTH")
    (row,) = rows(project)
    assert (row["transport_status"], row["usage"]["prompt_tokens"]) == ("error", tokens)
    with_long_prompt(project, gateway, text, {"prompt_tokens": 16_384})
    project.run(*PAIR, "--resume").ok()
    assert project.json(RECEIPT)["totals"]["task_acceptance"] == {"count": 6, "of": 6}


@pytest.mark.parametrize(
    ("text", "usage"),
    [
        ("internationalization " * 2000, {"prompt_tokens": 2048}),  # 21 characters a token
        ("x" + " " * 60_000 + "-" * 60_000, {"prompt_tokens": 2048}),
        ("word " * 9000, {"prompt_tokens": 12}),  # the cached tokens are left out
        ("word " * 9000, {"prompt_tokens": 0}),
        ("word " * 9000, {"prompt_tokens": 1024, "prompt_tokens_details": {"cached_tokens": 8192}}),
        ("word " * 9000, {}),
    ],
    ids=range(6),
)
def test_a_low_count_of_prompt_tokens_is_not_always_a_cut(project, gateway, text, usage):
    with_long_prompt(project, gateway, text, usage)
    project.run(*PAIR).ok()
    assert_all_accepted(project, 6)
