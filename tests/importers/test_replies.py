"""The reader of provider replies, which `import`, `validate` and `run` share."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.evidence.jsontext import plain
from generator.evidence.problems import Refused
from generator.evidence.records.attempts import ERROR_CHARACTERS
from generator.providers import batches, bodies
from generator.providers.usage import read_usage
from tests.importers.files import anthropic, batch_row, chat, gemini, responses
from tests.importers.spoiling import json_values, spoiled
from tests.support.formats import fits

COUNT = st.integers(0, 10**9)


def chat_body(text, fresh, read, write, said, thought):
    usage = {
        "prompt_tokens": fresh + read + write,
        "completion_tokens": said + thought,
        "total_tokens": fresh + read + write + said + thought,
        "prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": write},
        "completion_tokens_details": {"reasoning_tokens": thought},
    }
    return chat(text, usage=usage)


def xai_body(text, fresh, read, write, said, thought):
    body = chat_body(text, fresh, read, write, said, thought)
    body["usage"]["completion_tokens"] = said
    return body


def responses_body(text, fresh, read, write, said, thought):
    usage = {
        "input_tokens": fresh + read + write,
        "output_tokens": said + thought,
        "input_tokens_details": {"cached_tokens": read, "cache_write_tokens": write},
        "output_tokens_details": {"reasoning_tokens": thought},
    }
    return responses(text, usage=usage)


def anthropic_body(text, fresh, read, write, said, thought):
    usage = {
        "input_tokens": fresh,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": write,
        "output_tokens": said + thought,
        "output_tokens_details": {"thinking_tokens": thought},
    }
    return anthropic(text, usage=usage)


def gemini_body(text, fresh, read, write, said, thought):
    usage = {"promptTokenCount": fresh + read + write, "cachedContentTokenCount": read, "thoughtsTokenCount": thought}
    return gemini(text, usageMetadata=usage | ({"candidatesTokenCount": said} if said else {}))


BODIES = [chat_body, xai_body, responses_body, anthropic_body, gemini_body]
ENVELOPES = [
    lambda name, body: {"custom_id": name, "response": {"status_code": 200, "body": body}, "error": None},
    lambda name, body: {"custom_id": name, "result": {"type": "succeeded", "message": body}},
    lambda name, body: {"key": name, "response": body},
    lambda name, body: body | {"custom_id": name},
    lambda name, body: {"object": "batch", "results": [{"custom_id": name, "response": {"body": body}}]},
]
EXAMPLES = [wrap("c1", make("x", 1, 2, 3, 4, 5)) for make in BODIES for wrap in ENVELOPES]


def read_body(*arguments):
    return plain(bodies.read_body(*arguments))


def failure(*arguments):
    return plain(bodies.failure(*arguments))


def read_file(data, file):
    replies = batches.read_replies(batches.read_documents(data, file), file)
    return [reply._replace(observed=plain(reply.observed)) for reply in replies]


def read(document, **style):
    return read_file(json.dumps(document, **style).encode(), "file")


def assert_is_a_row(observed):
    assert fits(observed | {"case_id": "c1"}, "attempt")
    assert ("output" in observed) == (observed["transport_status"] == "ok") == ("error" not in observed)
    json.dumps(observed, allow_nan=False)


@pytest.mark.parametrize("make", BODIES)
@given(
    wrap=st.sampled_from(ENVELOPES),
    name=st.text(min_size=1).filter(str.strip),
    text=st.text(),
    counts=st.tuples(*[COUNT] * 5),
    style=st.fixed_dictionaries({"indent": st.sampled_from([None, 2]), "ensure_ascii": st.booleans()}),
)
def test_text_and_tokens_survive_the_round_trip(make, wrap, name, text, counts, style):
    fresh, cached, written, said, thought = counts
    [reply] = read(wrap(name, make(text, *counts)), **style)
    usage = reply.observed["usage"]
    assert (reply.case_id, reply.observed["transport_status"], reply.observed["output"]) == (name, "ok", text)
    assert (usage["prompt_tokens"], usage["completion_tokens"]) == (fresh + cached + written, said + thought)
    assert usage["prompt_tokens_details"]["cached_tokens"] == cached
    assert usage["prompt_tokens_details"].get("cache_write_tokens") == (None if make is gemini_body else written)
    assert read_usage(usage) == usage


@given(json_values | spoiled(EXAMPLES))
def test_any_file_gives_rows_or_a_refusal(document):
    try:
        found = read(document)
    except Refused as refused:
        assert all(problem.file and problem.cause and problem.remedy for problem in refused.problems)
    else:
        for reply in found:
            assert_is_a_row(reply.observed)


@given(json_values | spoiled([make("x", 1, 2, 3, 4, 5) for make in BODIES]), st.sampled_from([200, 200, 0, 429]))
def test_any_body_gives_a_row_or_none(body, status):
    observed = read_body(body, status)
    if observed is None:
        assert status == 200
    else:
        assert_is_a_row(observed)


@given(json_values | st.text(), json_values)
def test_any_error_gives_a_short_failure(error, code):
    observed = failure(error, code)
    assert_is_a_row(observed)
    assert len(observed["error"].get("message", "")) <= ERROR_CHARACTERS


def result(kind, **more):
    return {"custom_id": "c1", "result": {"type": kind, **more}}


@pytest.mark.parametrize(
    ("row", "status", "code"),
    [
        (batch_row(1, {"error": {"code": 429, "message": "busy"}}), "error", 429),
        (batch_row(1, chat("", choices=[chat("{}", "error")["choices"][0] | {"error": {"code": 502}}])), "error", 502),
        (batch_row(1, chat("", choices=[])), "error", "no_reply"),
        (batch_row(1, "  \n"), "error", "no_reply"),
        (batch_row(1, chat("{}"), 0), "error", 0),
        (batch_row(1, chat("{}"), "500"), "error", 500),
        (batch_row(1, {"error": {"code": "gateway"}}, 504), "timeout", "gateway"),
        (batch_row(1, responses("{}", status="cancelled")), "cancelled", "cancelled"),
        ({"custom_id": "c1", "response": {"status_code": 400}, "error": "Too long."}, "error", 400),
        ({"custom_id": "c1", "response": None, "error": {"code": "batch_cancelled"}}, "cancelled", "batch_cancelled"),
        ({"key": "c1", "error": {"code": 3, "message": "Bad."}}, "error", 3),
        ({"key": "c1", "status": "Bad Request", "response": {}}, "error", None),
        (
            result("errored", error={"type": "error", "error": {"type": "overloaded_error"}}),
            "error",
            "overloaded_error",
        ),
        (result("expired"), "timeout", "expired"),
        (result("canceled"), "cancelled", "canceled"),
    ],
)
def test_failures(row, status, code):
    [reply] = read(row)
    assert (reply.observed["transport_status"], reply.observed["error"].get("code")) == (status, code)
    assert "output" not in reply.observed


REFUSING_PART = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}


@pytest.mark.parametrize(
    ("body", "finish_reason", "refusal"),
    [
        (chat(None, "length"), "length", None),
        (chat("", "a_new_reason"), "a_new_reason", None),
        (chat("", choices=[{"message": {"content": None, "refusal": "No."}, "finish_reason": "stop"}]), "stop", "No."),
        (responses("", output=[REFUSING_PART]), "completed", "No."),
        (responses("", status="incomplete", incomplete_details={"reason": "steered"}), "steered", None),
        (anthropic("", stop_reason="refusal"), "refusal", True),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, "SAFETY", True),
        ({"candidates": [{"content": {}, "finish_reason": "MAX_TOKENS"}]}, "MAX_TOKENS", None),
    ],
)
def test_a_reply_without_an_answer_is_still_completed(body, finish_reason, refusal):
    observed = read_body(body)
    assert (observed["output"], observed["finish_reason"], observed.get("refusal")) == ("", finish_reason, refusal)


def test_a_wrapper_may_state_its_own_success():
    [reply] = read({"custom_id": "c1", "status": "completed", "response": chat("x")})
    assert (reply.observed["output"], reply.batch) == ("x", False)


@pytest.mark.parametrize("count", [-1, "many", 1.5, True, float("nan"), float("inf"), 10**400])
def test_garbled_usage_is_unknown_and_the_reply_is_kept(count):
    observed = read_body(chat("x", usage={"prompt_tokens": count, "completion_tokens": 1}))
    assert (observed["output"], "usage" in observed) == ("x", False)


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Limit reached in organization org-AbC123xyz789 today", "Limit reached in organization [removed] today"),
        ("Limit for (01234567-89ab-cdef-0123-456789abcdef) hit", "Limit for ([removed]) hit"),
        ("Incorrect API key: sk-ab***yz", "Incorrect API key: [removed]"),
        ("No file '/home/someone/x.py' here", "No file '[removed]' here"),
        ("No file C:\\Users\\Some One\\notes.py here", "No file [removed] here"),
        ("POST https://gateway.example/v1?key=abc failed", "POST [removed] failed"),
        ("Ask someone@example.org", "Ask [removed]"),
        ('Upstream said: {"user_id": "abc"}', "Upstream said"),
        ("It broke\nTraceback (most recent call last):", "It broke"),
        ("<html><body>Bad gateway", None),
        (
            "/v1/chat/completions cannot serve a/b to user_content",
            "/v1/chat/completions cannot serve a/b to user_content",
        ),
    ],
)
def test_a_message_keeps_nothing_private(message, kept):
    assert failure({"message": message})["error"].get("message") == kept


def test_every_bad_line_is_reported():
    data = b"%b\nnot JSON\n[1]\n" % json.dumps(batch_row(1)).encode()
    with pytest.raises(Refused) as refused:
        read_file(data, "file")
    assert sorted(problem.place[:6] for problem in refused.value.problems) == ["line 2", "line 3"]
