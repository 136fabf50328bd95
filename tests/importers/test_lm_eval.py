import pytest

from tests.importers.files import lm_eval_row
from tests.support.projects import answer

TIME = "2027-01-01T10-00-00.123456"


def test_the_raw_response_is_imported_once_whatever_the_filters(desk):
    rows = [lm_eval_row(number, filter=name) for name in ("strict", "flexible") for number in (0, 1)]
    assert desk.take("lm-eval", rows).column("case_id", "output") == [("0", answer(0)), ("1", answer(1))]


@pytest.mark.parametrize("again", [lm_eval_row(1), lm_eval_row(1, filter="other", resps=[["Another answer."]])])
def test_any_other_second_row_is_a_duplicate(desk, again):
    assert "duplicate" in desk.refusal("lm-eval", [lm_eval_row(1), again])


def test_repeats_are_repetitions(desk):
    imported = desk.take("lm-eval", [lm_eval_row(1, resps=[["x", "", "z"]])])
    assert imported.column("repetition", "output") == [(1, "x"), (2, ""), (3, "z")]


@pytest.mark.parametrize(
    ("resps", "arguments"),
    [
        ([[["-1.5", "False"]], [["-0.5", "True"]]], {"gen_args_0": {"arg_0": "Q", "arg_1": " A"}}),
        ([["-12.5"]], {"gen_args_0": {"arg_0": "A whole text"}}),
        ([[[-1.5, False]]], None),
    ],
)
def test_log_likelihoods_are_refused(desk, resps, arguments):
    assert "log-likelihoods" in desk.refusal("lm-eval", [lm_eval_row(1, resps=resps, arguments=arguments)])


def test_samples_alone_name_no_model(desk):
    imported = desk.take("lm-eval", [lm_eval_row(1)])
    assert (imported.configuration["model_id"], imported.configuration["parameters"]) == (None, {"temperature": 0})
    assert "--model" in imported.result.out


def test_the_results_file_beside_them_describes_the_run(desk):
    results = {"model_name": "/home/someone/tiny", "model_source": "hf", "lm_eval_version": "0.4.9", "date": 1.79e9}
    desk.write(results | {"results": {"pets": {"stderr": float("nan")}}}, f"results_{TIME}.json")
    samples = desk.write([lm_eval_row(1), lm_eval_row(2)], f"samples_pets_{TIME}.jsonl")
    imported = desk.take("lm-eval", samples, "--id-from", "name", "--ordering", "by length", "--retry-policy", "none")
    assert (imported.manifest["run_id"], imported.configuration["route"]) == (f"pets_{TIME}", "hf")
    [figures] = desk.readout(imported)
    assert (figures["model_id"], figures["task_acceptance"]) == ("tiny", {"count": 2, "of": 2})


def test_an_id_that_went_through_a_data_frame_is_the_same_id(desk):
    assert desk.take("lm-eval", [lm_eval_row(1, doc_id=12.0)]).column("case_id") == ["12"]


def test_a_setting_that_json_cannot_hold_is_left_out_and_counted(desk):
    configuration = desk.take("lm-eval", [lm_eval_row(1, arguments=[["Why?", {"top_k": float("inf")}]])]).configuration
    assert configuration["parameters"] == {}
    assert "could be private: 1." in configuration["notes"]


def test_the_results_file_is_found_under_the_name_that_output_path_gave_it(desk):
    results = desk.write({"model_name": "tiny", "lm_eval_version": "0.4.9"}, f"out_{TIME}.json")
    samples = desk.write([lm_eval_row(1)], f"samples_pets_{TIME}.jsonl")
    assert desk.take("lm-eval", samples).configuration["model_id"] == "tiny"
    assert desk.take("lm-eval", results, samples, to="both").configuration["model_id"] == "tiny"


def test_filters_that_disagree_give_a_verdict_only_once_one_is_named(desk):
    rows = [lm_eval_row(1, filter="strict"), lm_eval_row(1, filter="flexible", exact_match=1.0)]
    unnamed = desk.take("lm-eval", rows)
    assert unnamed.column("source_pass") == [None]
    assert "--verdict" in unnamed.result.err
    assert desk.take("lm-eval", rows, "--verdict", "flexible", to="named").column("source_pass") == [True]
    assert "no verdicts by" in desk.refusal("lm-eval", rows, "--verdict", "loose")


def test_the_order_of_a_requests_keys_does_not_matter(desk):
    arguments = {"gen_args_0": {"arg_1": {"temperature": 0.0}, "arg_0": "Which?"}}
    imported = desk.take("lm-eval", [lm_eval_row(1, arguments=arguments)])
    assert imported.configuration["parameters"] == {"temperature": 0.0}
