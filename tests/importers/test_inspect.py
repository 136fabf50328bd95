import sys

import pytest

from tests.importers.files import inspect_call, inspect_file, inspect_output, inspect_sample
from tests.support.projects import answer

NOTHING = {"model": "local/scripted", "choices": [], "completion": ""}
CRASH = {"message": "RetryError(<Future at 0x7f>)", "traceback": 'Traceback:\n File "/home/someone/task.py"'}
SCORING = {"event": "span_begin", "type": "scorers"}
BUSY = inspect_call(error="Error code: 503 - {'error': {'message': 'busy'}, 'user_id': 'someone'}")


def take(desk, *samples, **header):
    return desk.take("inspect", inspect_file(list(samples), **header))


def test_a_whole_log_is_scored_as_it_is_without_its_verdicts(desk):
    not_a_number = inspect_sample(2, scores={"match": {"value": float("nan")}})
    [figures] = desk.readout(take(desk, inspect_sample(1), not_a_number, config={"epochs": 2}))
    assert (figures["task_acceptance"], figures["missing_cells"]) == ({"count": 2, "of": 2}, 4)


def test_an_error_is_a_failed_transport_and_an_empty_reply_is_not(desk):
    imported = take(
        desk,
        inspect_sample(1, output=NOTHING, error=CRASH, events=[BUSY]),
        inspect_sample(2, output=inspect_output("")),
        inspect_sample(3, output=NOTHING, limit={"type": "time"}),
    )
    assert imported.column("transport_status", "output") == [("error", None), ("ok", ""), ("timeout", None)]
    assert imported.rows[0]["error"] == {"code": 503, "message": "Error code: 503"}
    assert "someone" not in imported.written


def test_a_scorers_error_keeps_the_reply_and_a_solvers_does_not(desk):
    scorer = inspect_sample(1, error=CRASH, events=[inspect_call(), SCORING, BUSY])
    solver = inspect_sample(2, error=CRASH, events=[inspect_call(), {"event": "error"}, SCORING])
    assert take(desk, scorer, solver).column("transport_status") == ["ok", "error"]


def test_retries_that_the_log_shows_are_rows(desk):
    sample = inspect_sample(1, events=[BUSY, inspect_call()], error_retries=[CRASH | {"events": [BUSY]}])
    imported = take(desk, sample)
    assert imported.column("attempt", "transport_status") == [(1, "error"), (2, "error"), (3, "ok")]
    [figures] = desk.readout(imported)
    assert (figures["task_acceptance"]["count"], figures["first_attempt_acceptance"]["count"]) == (1, 1)


def test_retries_that_it_only_counts_are_disclosed_whatever_the_user_says(desk):
    log = inspect_file([inspect_sample(1, events=[inspect_call(retries=2)]), inspect_sample(2)])
    imported = desk.take("inspect", log, "--retry-policy", "None.")
    assert imported.column("attempt") == [1, 1]
    assert imported.manifest["retry_policy"].endswith('no rows: 2 (case "c1").')


@pytest.mark.parametrize(
    "usage",
    [
        {"input_tokens": 200, "output_tokens": 100, "total_tokens": 2100},
        {"input_tokens": 2000, "output_tokens": 100, "total_tokens": 2100},
        {"input_tokens": 200, "output_tokens": 60, "reasoning_tokens": 40, "total_tokens": 2100},
        {"input_tokens": 200, "output_tokens": 100, "reasoning_tokens": 40, "total_tokens": 2100},
    ],
    ids=["cache apart", "cache inside", "reasoning apart", "reasoning inside"],
)
def test_each_token_is_counted_once_and_its_cost_is_no_charge(desk, usage):
    cache = {"input_tokens_cache_read": 1500, "input_tokens_cache_write": 300, "total_cost": 9}
    log = inspect_file([inspect_sample(1, output=inspect_output(answer(1), usage=usage | cache, time=0.25))])
    [figures] = desk.readout(desk.take("inspect", log, "--rate-a", "2,10,0.2,2.5"))
    assert (figures["cost"]["list"], figures["cost"]["reported"]) == ("0.00245", None)
    assert figures["latency_ms"]["max"] == 250


def test_every_call_of_the_solver_counts_but_not_the_scorers(desk):
    call = inspect_call(output={"usage": {"input_tokens": 10, "output_tokens": 1}, "time": 1})
    imported = take(desk, inspect_sample(1, events=[call, BUSY, call, SCORING, call]))
    assert imported.column("latency_ms", "usage") == [(2000, {"prompt_tokens": 20, "completion_tokens": 2})]
    assert "several model calls" in imported.configuration["notes"]
    assert "no rows: 1" in imported.manifest["retry_policy"]


def test_a_replay_from_its_cache_is_disclosed(desk):
    imported = take(desk, inspect_sample(1, output=inspect_output("x", time=1), events=[inspect_call(cache="read")]))
    assert imported.column("latency_ms") == [None]
    assert "replayed" in imported.configuration["notes"]


def test_text_is_found_in_parts_and_attachments(desk):
    parts = [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "one"}]
    older = inspect_sample(1, output=inspect_output(parts, completion=None))
    attached = inspect_sample(2, output=inspect_output("attachment://abc"), attachments={"abc": "two"})
    assert take(desk, older, attached).column("output") == ["one", "two"]


def test_only_the_sellers_own_address_gets_its_prices(desk):
    def configuration(name, **header):
        log = inspect_file([inspect_sample(1)], model="openai/gpt-4o-mini", **header)
        return desk.take("inspect", log, to=name).configuration

    direct, batch = configuration("direct"), configuration("batch", model_generate_config={"batch": True})
    assert float(batch["rates"]["input"]) * 2 == float(direct["rates"]["input"])
    assert batch["batch"] is True
    assert "rates" not in configuration("local", model_base_url="http://127.0.0.1:8000/v1")


def test_two_logs_with_other_settings_are_not_one_configuration(desk):
    logs = [inspect_file([inspect_sample(n)], model_generate_config={"temperature": n}) for n in (1, 2)]
    assert "parameters" in desk.refusal("inspect", *logs)
    apart = desk.take("inspect", *logs, "--configuration", "cool", "--configuration", "warm")
    assert apart.column("configuration_id") == ["cool", "warm"]


def test_a_run_that_did_not_finish_says_so(desk):
    log = inspect_file([inspect_sample(1)]) | {"status": "cancelled"}
    assert "did not finish" in desk.take("inspect", log).configuration["notes"]


def test_a_log_without_samples_is_refused(desk):
    assert "no samples" in desk.refusal("inspect", inspect_file(None))


def test_an_eval_file_without_the_extra_says_what_to_install(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai.log", None)
    file = desk.write(b"PK\x03\x04", "log.eval")
    assert "pip install inspect-ai" in desk.refusal("inspect", file)
    assert "Use `import inspect`" in desk.refusal("promptfoo", file)


def test_an_eval_file_gives_the_rows_of_its_json_twin(desk):
    reader = pytest.importorskip("inspect_ai.log")
    log = inspect_file([inspect_sample(1), inspect_sample(2)])
    archive = desk.project.root / "log.eval"
    reader.write_eval_log(reader.EvalLog.model_validate(log), str(archive))
    unpacked, plain = desk.take("inspect", archive, to="archive"), desk.take("inspect", log)
    assert (unpacked.rows, unpacked.manifest) == (plain.rows, plain.manifest)
    assert "cannot read" in desk.refusal("inspect", desk.write(archive.read_bytes()[:200], "cut.eval"))
