"""The attempts in one of Inspect's samples.

A sample's `output` is what the solver left for the scorer, and may be rewritten. Its events have what the model sent.
"""

from generator.evidence.records.attempts import Observed, ToolCall, Usage
from generator.evidence.records.values import Json
from generator.ingest.harnesses.log import REPLAYED, Setup, failure_from_text, ordinal_in
from generator.ingest.harnesses.provider import was_billed_apart
from generator.providers.bodies import answer_text, completed, failure, read_body, tool_calls_in
from generator.providers.lookup import dig, is_measure, mapping_in, objects_in, text_in
from generator.providers.usage import if_credible, sum_of_counts, usage_from_counts

Call = dict[str, Json]  # an event of the kind "model"

_ATTACHMENT = "attachment://"
_STOPS_MADE_OF_ERRORS = ("model_length", "content_filter")
_SEVERAL_CALLS = "Outputs that took several model calls, whose usage and latency are summed"
_RESTORED = "Outputs that Inspect rewrote before it scored them, and for which the model's own text was taken"
_REWRITTEN = "Inspect rewrote the reply, and its log does not hold the original"
_NOT_KEPT = "Inspect scored the sample, and its log holds no reply"
_JOINED = "Inspect joined the model's last message to the answer that it submitted"


def attempts_in(sample: dict[str, Json], case_id: str, model: str, setup: Setup, reordered: bool) -> list[Observed]:
    """The failed requests that the log shows, and then the last attempt. Any caveats are counted in `setup`."""
    calls, was_scored = _solver_calls(sample.get("events"), model)
    answered = [call for call in calls if not _has_failed(call)]
    last_failed = bool(calls) and _has_failed(calls[-1])
    retried = [call for call in calls[:-1] if _has_failed(call)]
    attempts = [_failed_run(run, model) for run in objects_in(sample.get("error_retries"))]
    unlogged = sum(ordinal_in(call.get("retries")) or 0 for call in calls)
    if len(answered) + last_failed > 1:  # one step of a longer exchange is not an attempt at the answer
        unlogged += len(retried)
    else:
        attempts += [_failed_call(call, sample) for call in retried]
    if unlogged:
        setup.unlogged_retries[case_id] += unlogged

    # An error after scoring began is the scorer's, so the reply still counts.
    error = None if was_scored and answered else sample.get("error")
    final = _final_failure(sample, calls[-1] if last_failed else None, error, bool(answered))
    if final is None:
        final = _answer(sample, answered, setup, reordered)
        if limit := text_in(dig(sample, "limit", "type")):
            final.finish_reason = f"{limit}_limit"
    if any(call.get("cache") == "read" for call in answered):
        setup.disclosures[REPLAYED] += 1
    elif len(answered) > 1:
        setup.disclosures[_SEVERAL_CALLS] += 1
        _measure(final, [mapping_in(call.get("output")) for call in answered])
    else:
        own = dig(answered, 0, "output") if not dig(sample, "output", "choices") else None
        _measure(final, [mapping_in(own or sample.get("output"))])
    setup.off_list_price |= any(was_billed_apart(dig(call, "call", "response")) for call in answered)
    return [*attempts, final]


def with_attachments(value: Json, sample: dict[str, Json]) -> Json:
    """Replace each reference in a value by the long text that Inspect stored once for the sample."""
    if isinstance(value, dict):
        return {key: with_attachments(item, sample) for key, item in value.items()}
    if isinstance(value, list):
        return [with_attachments(item, sample) for item in value]
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return text_in(dig(sample, "attachments", value.removeprefix(_ATTACHMENT))) or value
    return value


def _solver_calls(events: Json, model: str) -> tuple[list[Call], bool]:
    """Return the calls made to `model` before scoring began, and whether the sample reached scoring."""
    calls: list[Call] = []
    for event in objects_in(events):
        if event.get("event") in ("span_begin", "step") and event.get("type") in ("scorers", "scorer"):
            return calls, True
        if event.get("event") == "error":  # the solver failed, even if Inspect then went on to score
            break
        if event.get("event") == "model" and event.get("model", model) == model:
            calls.append(event)
    return calls, False


def _has_failed(call: Call) -> bool:
    return bool(call.get("error") or dig(call, "call", "error"))


def _failed_call(call: Call, sample: dict[str, Json]) -> Observed:
    if call.get("error"):
        return failure_from_text(call["error"])
    return failure(with_attachments(dig(call, "call", "response"), sample), "error")


def _failed_run(run: dict[str, Json], model: str) -> Observed:
    """The failed attempt for a run of the sample that Inspect gave up and started again."""
    calls, _ = _solver_calls(run.get("events"), model)
    if calls and _has_failed(calls[-1]):
        return _failed_call(calls[-1], run)
    return failure_from_text(run.get("message"))


def _final_failure(
    sample: dict[str, Json], failed_call: Call | None, error: Json, was_answered: bool
) -> Observed | None:
    """The failure with which a sample ended, or None if it ended with a reply."""
    output = mapping_in(sample.get("output"))
    # Inspect turns some of a provider's errors into a completion, as if the model had said them.
    if failed_call and (sample.get("error") or not output.get("choices") or not failed_call.get("error")):
        return _failed_call(failed_call, sample)
    if error or output.get("error"):
        return failure_from_text(dig(error, "message") or error or output["error"])
    stop_reason = dig(output, "choices", 0, "stop_reason")
    if stop_reason in _STOPS_MADE_OF_ERRORS and not output.get("usage") and "model_usage" in sample:
        return failure(_completion(output, sample), stop_reason)  # no token was counted, so no model spoke
    if output.get("choices") or output.get("completion") or was_answered:
        return None
    if limit := text_in(dig(sample, "limit", "type")):
        return failure(f"the sample reached Inspect's {limit} limit", "timeout" if limit == "time" else "limit")
    # A solver need not set the output: its scorer may look at a sandbox or at the messages instead.
    return None if sample.get("scores") else failure("the sample holds no reply", "no_reply")


def _answer(sample: dict[str, Json], answered: list[Call], setup: Setup, reordered: bool) -> Observed:
    output = mapping_in(sample.get("output"))
    scored_text = _completion(output, sample)
    calls = [call for call in answered if dig(call, "output", "choices")]
    if not calls:
        observed = _reply({"output": output}, sample)
        said = _completion({"choices": output.get("choices")}, sample) if output.get("choices") else scored_text
        if reordered or said != scored_text:
            observed.altered = _REWRITTEN
        elif not output.get("choices") and not scored_text:
            observed.altered = _NOT_KEPT
        return observed
    turns = [call for call in calls if call.get("origin") in (None, "agent")] or calls
    last = _reply(turns[-1], sample)
    if submitted := _submitted(turns[-1], sample, scored_text):
        last.altered = None if scored_text == submitted else _JOINED
        last.output, last.finish_reason = scored_text, "stop"  # submitting is how an agent finishes normally
        return last
    for call in reversed(calls):
        if _completion(call["output"], sample) == scored_text:
            return _reply(call, sample)
    if scored_text:
        setup.disclosures[_RESTORED] += 1
    return last


def _submitted(call: Call, sample: dict[str, Json], scored_text: str) -> str | None:
    """The answer that an agent passed to its last tool call, if Inspect put it at the end of the completion."""
    answer = dig(call, "output", "choices", 0, "message", "tool_calls", -1, "arguments", "answer")
    text = str(with_attachments(answer, sample)).strip() if answer is not None else ""
    return text if text and scored_text.rstrip().endswith(text) else None


def _completion(output: dict[str, Json], sample: dict[str, Json]) -> str:
    """An output's text. Older logs have no `completion`, so the message's texts are joined as Inspect joins them."""
    content = with_attachments(
        text_in(output.get("completion")) or dig(output, "choices", 0, "message", "content"), sample
    )
    if isinstance(content, str):
        return content
    return "\n".join(answer_text([part]) for part in objects_in(content) if part.get("type") == "text")


def _reply(call: Call, sample: dict[str, Json]) -> Observed:
    output = call["output"]
    choice = with_attachments(dig(output, "choices", 0), sample)
    parts = objects_in(dig(choice, "message", "content"))
    final_parts = [part for part in parts if dig(part, "internal", "message_phase") != "commentary"]
    text = _completion(output, sample) if len(final_parts) == len(parts) else answer_text(final_parts)
    observed = completed(text, dig(choice, "stop_reason"), any(part.get("refusal") for part in parts))
    observed.tool_calls = _tool_calls(dig(choice, "message", "tool_calls"), call, sample) or None
    observed.served_model = text_in(output.get("model"))
    return observed


def _tool_calls(parsed: Json, call: Call, sample: dict[str, Json]) -> list[ToolCall]:
    """A reply's tool calls, from the provider's own reply if the log has it, since Inspect parses the arguments."""
    calls = [
        {"function": {"name": item.get("function"), "arguments": item.get("arguments")}} for item in objects_in(parsed)
    ]
    original = read_body(with_attachments(dig(call, "call", "response"), sample)) if calls else None
    return (original and original.tool_calls) or tool_calls_in(calls)


def _measure(observed: Observed, outputs: list[dict[str, Json]]) -> None:
    """Set the latency and usage to the outputs' sums. `total_cost` is left out, since no gateway charged it."""
    seconds = [output.get("time") for output in outputs]
    if all(map(is_measure, seconds)):
        milliseconds = round(sum_of_counts(0, *seconds) * 1000, 3)
        observed.latency_ms = milliseconds if is_measure(milliseconds) else None
    usages = [mapping_in(output.get("usage")) for output in outputs]
    observed.usage = _usage(usages) if all(usages) else None


def _usage(usages: list[dict[str, Json]]) -> Usage | None:
    def summed(key: str) -> Json:
        counts = [usage[key] for usage in usages if usage.get(key) is not None]
        return sum_of_counts(*counts) if counts else None

    prompt, completion, total = summed("input_tokens"), summed("output_tokens"), summed("total_tokens")
    read, write = summed("input_tokens_cache_read"), summed("input_tokens_cache_write")
    reasoning = summed("reasoning_tokens")
    # Inspect counts cached tokens apart from the input. Earlier versions did not always, as their totals show.
    already_inside = total in (sum_of_counts(prompt, completion), sum_of_counts(prompt, completion, reasoning))
    if not already_inside or total == sum_of_counts(prompt, completion, read, write):
        prompt = sum_of_counts(prompt, read, write)
    return if_credible(usage_from_counts(prompt, completion, read=read, write=write, reasoning=reasoning, total=total))
