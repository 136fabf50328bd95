import json
from decimal import Decimal

import pytest

from tests.importers.files import EVERY_OPTION, anthropic, batch_row, chat, gemini, responses
from tests.support.projects import answer

MILLION_IN = {"input_tokens": 1_000_000, "output_tokens": 0}


def anthropic_row(number, usage=MILLION_IN):
    message = anthropic(answer(number), model="claude-haiku-4-5", usage=usage)
    return {"custom_id": f"c{number}", "result": {"type": "succeeded", "message": message}}


def test_output_and_error_files_make_one_configuration(desk):
    errors = [
        batch_row(2, {"error": {"message": "Too busy.", "code": "rate_limit"}, "user_id": "user_2abcDEF345"}, 429),
        {"custom_id": "c3", "response": None, "error": {"code": "batch_expired", "message": "Too late."}},
    ]
    imported = desk.take("provider", errors, [batch_row(1)], desk.write(""), *EVERY_OPTION, "--route", "test")
    assert imported.column("configuration_id", "case_id", "transport_status", "error") == [
        ("scripted", "c2", "error", {"code": "rate_limit", "message": "Too busy."}),
        ("scripted", "c3", "timeout", {"code": "batch_expired", "message": "Too late."}),
        ("scripted", "c1", "ok", None),
    ]
    assert imported.configuration["batch"] is True
    assert "holds no rows" in imported.result.err
    [figures] = desk.readout(imported)
    assert (figures["task_acceptance"], figures["failed_transports"]) == ({"count": 1, "of": 3}, 2)


def test_an_error_at_the_token_limit_is_cut_off_and_a_reply_of_no_tokens_is_a_failed_request(desk):
    message = "Could not finish the message because max_tokens or model output limit was reached."
    empty = chat("") | {"usage": {"prompt_tokens": 9, "completion_tokens": 0}}
    rows = [batch_row(1), batch_row(2, {"error": {"message": message}}, 400), batch_row(3, empty)]
    imported = desk.take("provider", rows, *EVERY_OPTION, "--route", "test")
    assert imported.column("transport_status", "finish_reason") == [("ok", "stop"), ("ok", "length"), ("error", None)]


GEMINI_INLINE = [{"metadata": {"key": "c1"}, "response": gemini(answer(1))}]


@pytest.mark.parametrize(
    "document",
    [
        {"object": "batch", "results": [batch_row(1, responses(answer(1)))]},
        {"data": [batch_row(1, anthropic(answer(1)))], "has_more": False},
        {"object": "batch", "errors": [], "outputs": [batch_row(1)]},
        {"metadata": {"output": {"inlinedResponses": {"inlinedResponses": GEMINI_INLINE}}}},
        [batch_row(1)],
        {"key": "c1", "response": gemini(answer(1))},
        {"request": {"labels": {"custom_id": "c1"}}, "status": "", "processed_time": "", "response": gemini(answer(1))},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_batch_in_one_document(desk, document, indent):
    imported = desk.take("provider", desk.write(json.dumps(document, indent=indent)))
    assert imported.column("case_id", "output") == [("c1", answer(1))]
    assert imported.configuration["batch"] is True


def test_an_unfinished_batch_is_refused(desk):
    assert "holds no results" in desk.refusal("provider", {"object": "batch", "results": None})


def test_a_missing_page_is_pointed_out(desk):
    assert "further page" in desk.take("provider", {"data": [batch_row(1)], "has_more": True}).result.err


def test_a_bare_reply_needs_a_case_id(desk):
    message = desk.refusal("provider", [chat("one"), chat("two")])
    assert message.count("no case ID") == 1
    assert desk.take("provider", [chat("one", ticket=7)], "--id-from", "ticket").column("case_id") == ["7"]


def test_a_reply_of_an_unknown_shape_is_not_called_a_failure(desk):
    assert "line 2: not a reply in any known shape" in desk.refusal("provider", [batch_row(1), batch_row(2, {"x": 1})])


def test_each_models_file_is_its_own_configuration(desk):
    files = [[batch_row(1, chat(answer(1), model=model))] for model in ("big", "small")]
    errors = [batch_row(2, {"error": "No."}, 500)]
    assert "could belong to any of" in desk.refusal("provider", *files, errors)
    assert "model_id" in desk.refusal("provider", *files, "--configuration", "both")
    imported = desk.take("provider", *files)
    assert imported.column("configuration_id") == ["big", "small"]
    assert "--mode paired_run_verified" in imported.result.out


def test_several_models_in_one_file_leave_the_model_unknown(desk):
    imported = desk.take("provider", [batch_row(1, chat("x", model="big")), batch_row(2, chat("x", model="small"))])
    assert imported.configuration["model_id"] is None
    assert '"big", "small"' in imported.configuration["notes"]


def test_further_choices_are_disclosed(desk):
    imported = desk.take("provider", [batch_row(1, chat("", choices=chat("x")["choices"] + chat("y")["choices"]))])
    assert imported.column("output") == ["x"]
    assert "only the first was read: 1" in imported.configuration["notes"]


def test_a_batch_costs_half_of_the_same_replies_sent_directly(desk):
    direct = [{"custom_id": "c1", "response": anthropic_row(1)["result"]["message"]}]
    full = desk.take("provider", direct, *EVERY_OPTION, "--route", "anthropic", to="direct")
    half = desk.take("provider", [anthropic_row(1)], *EVERY_OPTION, to="batch")
    assert "batch" not in full.configuration
    assert (half.configuration["batch"], half.configuration["route"]) == (True, "anthropic")
    full_cost, half_cost = (Decimal(desk.readout(imported)[0]["cost"]["list"]) for imported in (full, half))
    assert half_cost * 2 == full_cost > 0


@pytest.mark.parametrize(
    "rows",
    [
        [anthropic_row(1), {"custom_id": "c2", "response": anthropic_row(2)["result"]["message"]}],
        [anthropic_row(1, MILLION_IN | {"cache_creation": {"ephemeral_1h_input_tokens": 5}})],
        [anthropic_row(1, MILLION_IN | {"service_tier": "priority"})],
    ],
    ids=["partly a batch", "one-hour cache", "priority tier"],
)
def test_a_price_in_doubt_is_left_out(desk, rows):
    assert "rates" not in desk.take("provider", rows, *EVERY_OPTION, "--route", "anthropic").configuration


def test_openais_format_alone_does_not_name_the_seller(desk):
    imported = desk.take("provider", [batch_row(1, chat("x", model="gpt-4o-mini", created=1_790_000_000))])
    assert imported.manifest["started_at"] == "2026-09-21T14:13:20+00:00"
    assert imported.configuration["route"] is None
    assert "rates" not in imported.configuration


def test_awkward_characters_survive(desk):
    text = "a\u2028b\x85c\ud83d"
    imported = desk.take("provider", [batch_row(1, chat(text))])
    assert imported.column("output") == [text]
    assert len(imported.attempts.read_text("utf-8").splitlines()) == 1


def test_garbled_usage_is_counted_as_missing(desk):
    rows = [batch_row(n, chat("x", usage={"prompt_tokens": count})) for n, count in enumerate([10, "n/a"])]
    assert "2 completed (1 without usage)" in desk.take("provider", rows).result.out
