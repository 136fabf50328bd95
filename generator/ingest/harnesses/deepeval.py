"""Reads the test runs that DeepEval saves."""

from collections import Counter

from generator.evidence.problems import refusal
from generator.evidence.records.attempts import Asked, Message, Observed
from generator.evidence.records.values import Json
from generator.figures.figure import ACCEPTANCE
from generator.ingest.harnesses.allowlist import public_name
from generator.ingest.harnesses.log import (
    Judgement,
    Log,
    LogFile,
    Record,
    Scale,
    Setup,
    class_in,
    number_in,
    reason_in,
    short_digest,
)
from generator.ingest.runs.run import SourceCase
from generator.providers.bodies import completed
from generator.providers.lookup import dig, id_in, is_measure, mapping_in, objects_in, text_in
from generator.providers.transcripts import last_reply, messages_in, passages_in, read_cell

Test = dict[str, Json]
Metric = dict[str, Json]

_OVERALL = "success"
_LISTS = ("testCases", "conversationalTestCases")
_NO_OUTPUT = "DeepEval scored the test, and its file holds no reply"
_FAILED_METRICS = "Outputs on which a metric failed, which DeepEval counts as a failure and which leaves a score open"
_REPEATED = "Outputs that answer an earlier test's input again, and count as its repetitions"
_IDEAL_CONTEXT = "Outputs whose `context` is left out, since they have a `retrievalContext`"
_IRREGULAR = "The tests differ in their metrics or thresholds, so DeepEval's own verdict says which of them pass."


def recognises(first: dict[str, Json]) -> bool:
    return "testRunData" in first or any(dig(first, tests, 0, "metricsData") is not None for tests in _LISTS)


def read(source: LogFile) -> Log:
    (_, document), *others = source.documents
    run = mapping_in(dig(document, "testRunData") or document)
    tests = [test for name in _LISTS for test in objects_in(run.get(name))]
    if others or not tests:
        cause = "expected one test run of DeepEval's, with `testCases`"
        raise refusal(source.file, "", cause, "Give .deepeval/.latest_test_run.json as it was written.", "shape")
    model = text_in(dig(run, "hyperparameters", "model"))
    setup, metrics = Setup(model, model_id=model), list(map(_metrics, tests))
    if run.get("traceMetricsScores"):
        setup.notes.append("The metrics of components inside a trace are left out.")
    scales, is_regular = _scales(metrics)
    if not is_regular:
        setup.notes.append(_IRREGULAR)
    records = []
    for number, (test, own) in enumerate(zip(tests, metrics, strict=True), 1):
        place = f"test {number}"
        observed = _reply(test, setup, source.file, place)
        case = _case(test, observed.transcript or [], source, place)
        record = Record(setup, case.id, 1, [observed], place, case=case, asked=Asked(case.input, key=case.key))
        record.judgements = _judgements(test, own, setup, states_thresholds=not is_regular)
        records.append(record)
    _number_repeats(records, setup)
    has_verdicts = any(metric.get("threshold") is not None for own in metrics for metric in own.values())
    return Log(
        source.file,
        [setup],
        records,
        run_id=text_in(run.get("identifier")),
        main_scorer=_OVERALL if has_verdicts else next(iter(scales), None),
        scales=scales,
        headline=ACCEPTANCE,
    )


def _metrics(test: Test) -> dict[str, Metric]:
    """A test's metrics by name. A second use of one metric, with other settings, gets a number."""
    found, uses = {}, Counter([_OVERALL])
    for metric in objects_in(test.get("metricsData")):
        name = public_name(text_in(metric.get("name")) or "metric").lower()
        uses[name] += 1
        found[name if uses[name] == 1 else f"{name} {uses[name]}"] = metric
    return found


def _scales(metrics: list[dict[str, Metric]]) -> tuple[dict[str, Scale], bool]:
    """Return each metric's direction and pass mark, and whether those reproduce all of DeepEval's verdicts.

    The direction is inferred from which scores passed, since the name does not tell: toxicity, bias and hallucination
    pass below their threshold in DeepEval 3, and above it in DeepEval 4.
    """
    scales, is_regular = {}, True
    for name in dict.fromkeys(name for own in metrics for name in own):
        uses = [own.get(name, {}) for own in metrics]
        stated = [(number_in(use.get("score")), number_in(use.get("threshold")), use.get("success")) for use in uses]
        scored = [(score, mark, passed) for score, mark, passed in stated if score is not None and mark is not None]
        rises = all((score >= mark) == passed for score, mark, passed in scored)
        falls = all((score <= mark) == passed for score, mark, passed in scored)
        marks = {None if use.get("flaky") else number_in(use.get("threshold")) for use in uses}  # flaky never decides
        is_regular &= len(marks) == 1 and (rises or falls) and all(0 <= score <= 1 for score, _, _ in scored)
        is_lower = falls and (not rises or marks == {0})  # in strict mode, only a score of 0 passes
        scales[name] = Scale(is_lower, pass_mark=marks.pop(), shows_direction=rises != falls)
    return {name: scale if is_regular else scale._replace(pass_mark=None) for name, scale in scales.items()}, is_regular


def _judgements(
    test: Test, metrics: dict[str, Metric], setup: Setup, *, states_thresholds: bool
) -> dict[str, Judgement]:
    """A test's scores and overall verdict. `states_thresholds` puts each threshold into the score's reason."""
    judgements = {}
    for name, metric in metrics.items():
        if metric.get("error") or (score := number_in(metric.get("score"))) is None:
            continue
        reason, judge = reason_in(metric.get("reason")), text_in(metric.get("evaluationModel"))
        if states_thresholds and (mark := number_in(metric.get("threshold"))) is not None:
            reason = f"{'Passed' if metric.get('success') else 'Failed'} at the threshold {mark:g}. {reason or ''}"
        grader = f"{public_name(judge)} in DeepEval" if judge else "DeepEval"
        judgements[name] = Judgement(score, "model" if judge else "program", grader, reason and reason.strip())
    has_errors = len(judgements) < len(metrics)
    if has_errors:
        setup.disclosures[_FAILED_METRICS] += 1
    failed = [name for name in judgements if metrics[name].get("success") is False and not metrics[name].get("flaky")]
    if judgements and isinstance(passed := test.get("success"), bool) and (passed or failed or not has_errors):
        reason = f"Failed {', '.join(failed)}." if failed else None
        judgements[_OVERALL] = Judgement(float(passed), "program", "DeepEval", reason)
    return judgements


def _reply(test: Test, setup: Setup, file: str, place: str) -> Observed:
    """The reply of a test, which is either one input with its output, or the `turns` of a conversation."""
    turns = objects_in(test.get("turns"))
    steps = [step for turn in turns or [test] for step in _tool_steps(turn) + ([turn] if turns else [])]
    transcript = read_cell(messages_in, steps or None, file, place)
    output = last_reply(transcript or []) if turns else test.get("actualOutput")
    observed = completed(output if isinstance(output, str) else "", None, None)
    observed.altered = None if isinstance(output, str) else _NO_OUTPUT
    observed.transcript = transcript
    retrieved = [read_cell(passages_in, turn.get("retrievalContext"), file, place) for turn in turns or [test]]
    ideal = read_cell(passages_in, test.get("context"), file, place)
    has_retrieved = any(found is not None for found in retrieved)
    observed.context = [passage for found in retrieved for passage in found or ()] if has_retrieved else ideal
    if ideal and ideal != observed.context:
        setup.disclosures[_IDEAL_CONTEXT] += 1
    if (seconds := number_in(test.get("completionTime"))) is not None and is_measure(seconds * 1000):
        observed.latency_ms = round(seconds * 1000, 3)
    return observed


def _tool_steps(turn: dict[str, Json]) -> list[Json]:
    """A turn's calls and their results, as chat messages."""
    steps: list[Json] = []
    for call in objects_in(turn.get("toolsCalled")):
        name = call.get("name")
        steps.append({"role": "assistant", "tool_calls": [{"name": name, "args": call.get("inputParameters")}]})
        if call.get("output") is not None:
            steps.append({"role": "tool", "name": name, "content": call["output"]})
    return steps


def _case(test: Test, transcript: list[Message], source: LogFile, place: str) -> SourceCase:
    """A test as a case. Its ID is a digest of its input, since a test's name is usually only its position."""
    said = "\n\n".join(message.content for message in transcript if message.role == "user")
    question = text_in(test.get("input")) or text_in(test.get("scenario")) or said
    if not question:
        raise refusal(source.file, place, "this test has no `input`", "Give the file as DeepEval wrote it.", "shape")
    metadata, case_id = mapping_in(test.get("metadata") or test.get("additionalMetadata")), None
    if source.id_key and not (case_id := id_in(metadata.get(source.id_key) or test.get(source.id_key))):
        raise source.lacks_id(place, "", "")
    key = text_in(test.get("expectedOutput")) or text_in(test.get("expectedOutcome"))
    return SourceCase(case_id or f"case-{short_digest(question, 10)}", question, key, class_in(metadata), bool(case_id))


def _number_repeats(records: list[Record], setup: Setup) -> None:
    """Number the tests that have the same input and expected answer as repetitions of one case."""
    counts: Counter[SourceCase | None] = Counter()
    for record in records:
        counts[record.case] += 1
        record.repetition = counts[record.case]
        if record.repetition > 1:
            setup.disclosures[_REPEATED] += 1
    for record in records:
        record.planned = counts[record.case]
