"""The reply in one of promptfoo's rows.

`output` is what promptfoo made of a reply to judge it: reasoning, tool calls and some errors are written into it.
"""

import re

from generator.evidence import jsontext
from generator.evidence.problems import refusal
from generator.evidence.records.attempts import Observed, Usage
from generator.evidence.records.values import Json
from generator.ingest.harnesses.log import REPLAYED, Setup, failure_from_text
from generator.ingest.harnesses.provider import was_billed_apart
from generator.providers.bodies import answer_text, completed, read_body, tool_calls_in
from generator.providers.lookup import dig, is_measure, mapping_in
from generator.providers.usage import if_credible, usage_from_counts

ERRORED = 2  # the `failureReason` of an error; the key `error` is set for a wrong answer too

_SIGNED_THINKING = re.compile(r"(?:Thinking: .*?\nSignature: \S*|Redacted Thinking: \S+)(?:\n\n|\Z)", re.DOTALL)
_TOOL_USE = '{"type":"tool_use"'
_RESPONSES_PREFIXES = ("Reasoning: ", "Web Search", "Code Interpreter: ", "MCP Tool")
_FILTERED = "Content filtered by provider"  # promptfoo's words, in place of an empty reply

_PARSED = "promptfoo stored a parsed value, so the text that is scored was serialised again"
_TRANSFORMED = "a promptfoo transform may have changed it, so it is not the model's raw text"
_WITH_THINKING = "promptfoo put the model's reasoning first, as it does unless `showThinking` is false"
_WITH_STEPS = "promptfoo put the model's reasoning or its steps first, and kept no copy of the reply"
_FROM_CALLBACK = "promptfoo ran the model's tool calls, and stored their results in place of the reply"


def observed_in(row: dict[str, Json], declared: dict[str, Json], setup: Setup, file: str, place: str) -> Observed:
    """A row's reply or failure. `declared` is the row's provider in promptfoo's configuration."""
    response = mapping_in(row.get("response"))
    output, error = response.get("output"), response.get("error") or row.get("error")
    if output is None and not error and row.get("failureReason") != ERRORED:
        cause = "this result has neither an output nor an error"
        raise refusal(file, place, cause, "Export the results again.", "shape")
    if output == "[output stripped]":
        remedy = "Export the results again without PROMPTFOO_STRIP_RESPONSE_OUTPUT."
        raise refusal(file, place, "promptfoo stripped the outputs from this file", remedy, "missing")
    status = dig(response, "metadata", "http", "status")
    # promptfoo also calls it an error when a reply that did finish has no text.
    if response.get("error") or (output is None and not response.get("finishReason")):
        observed = failure_from_text(error, status)
    elif _is_an_error(response, status):
        observed = failure_from_text(output, status)
    else:
        observed = _from_copy(response, setup) or _from_output(row, declared)
    if response.get("cached"):
        setup.disclosures[REPLAYED] += 1
        observed.usage = None
    else:
        observed.latency_ms = row["latencyMs"] if is_measure(row.get("latencyMs")) else None
        observed.usage = observed.usage or _usage(response.get("tokenUsage"))
    return observed


def _is_an_error(response: dict[str, Json], status: Json) -> bool:
    """Whether an output is an error's text, as promptfoo stores for a request that a provider's filter blocked."""
    if type(status) is int and status >= 400:
        return True
    if not response.get("isRefusal"):
        return False
    return bool(dig(response, "guardrails", "flaggedInput")) or str(response.get("output")).startswith("API error: ")


def _from_copy(response: dict[str, Json], setup: Setup) -> Observed | None:
    """Read the reply from the provider's raw response, if promptfoo kept one."""
    body = jsontext.parsed_if_json(response.get("raw"))
    if not (dig(body, "object") or dig(body, "usageMetadata") or dig(body, "stop_reason")):
        return None  # a custom service's body, where only the user's transform can find the answer
    observed = read_body(body)
    setup.off_list_price |= was_billed_apart(body)
    return observed if observed and observed.transport_status == "ok" else None


def _from_output(row: dict[str, Json], declared: dict[str, Json]) -> Observed:
    response = row["response"]
    output, finish_reason, refused = response.get("output"), response.get("finishReason"), response.get("isRefusal")
    calls = output if isinstance(output, list) else dig(output, "tool_calls") or [{"function": output}]
    if tool_calls_in(calls) and (isinstance(output, list) or finish_reason in ("tool_calls", "function_call")):
        text = answer_text(output if isinstance(output, list) else output.get("content"))
        observed = completed(text, finish_reason, refused, calls)
    elif not isinstance(output, str | None):
        observed = completed(jsontext.dumps(output), finish_reason, refused)
        observed.altered = _PARSED
    else:
        text, calls = _without_blocks("" if output in (None, _FILTERED) else output)
        observed = completed(text, finish_reason, refused, calls)
        observed.altered = _what_was_added(observed, row, declared)
    options = dig(row, "testCase", "options")
    if declared.get("transform") or dig(options, "transform") or dig(options, "postprocess"):
        observed.altered = _TRANSFORMED
    return observed


def _without_blocks(text: str) -> tuple[str, list[Json]]:
    """Split promptfoo's output into the text and the tool calls, dropping Anthropic's signed thinking."""
    while thinking := _SIGNED_THINKING.match(text):
        text = text[thinking.end() :]
    paragraphs, calls = [], []
    for paragraph in text.split("\n\n"):
        if paragraph.startswith(_TOOL_USE) and isinstance(call := jsontext.parsed_if_json(paragraph), dict):
            calls.append(call)
        else:
            paragraphs.append(paragraph)
    return "\n\n".join(paragraphs), calls


def _what_was_added(observed: Observed, row: dict[str, Json], declared: dict[str, Json]) -> str | None:
    """A note on what promptfoo added to a reply that cannot be cut out again, or None if it added nothing."""
    text, settings = observed.output or "", mapping_in(declared.get("config"))
    if text.startswith("Thinking: ") and settings.get("showThinking") is not False:
        return _WITH_THINKING
    provider = f"{declared.get('id')} {dig(row, 'provider', 'id')}"
    if text.startswith(_RESPONSES_PREFIXES) and not re.search(":chat:|anthropic:|google:|ollama:", provider):
        return _WITH_STEPS
    if text and observed.finish_reason == "tool_calls" and not observed.tool_calls:
        return _FROM_CALLBACK
    return None


def _usage(tokens: Json) -> Usage | None:
    """A row's token counts. `cost` is left out, since promptfoo calculates it and no gateway charged it."""
    if not dig(tokens, "prompt"):  # promptfoo writes zero for what it does not know
        return None
    details = mapping_in(tokens.get("completionDetails"))
    usage = usage_from_counts(
        tokens["prompt"],
        tokens.get("completion"),
        read=details.get("cacheReadInputTokens"),
        write=details.get("cacheCreationInputTokens"),
        reasoning=details.get("reasoning"),
        total=tokens.get("total"),
    )
    return if_credible(usage)
