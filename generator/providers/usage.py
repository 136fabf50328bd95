"""Any provider's token counts, in the one shape that attempts hold: cached tokens inside `prompt_tokens`."""

from decimal import Decimal

from generator.evidence.problems import Refused
from generator.evidence.records.attempts import Usage
from generator.evidence.records.decoder import read_as
from generator.evidence.records.values import Json
from generator.providers.lookup import dig, either_spelling, is_measure, without_nulls

UncheckedUsage = dict[str, Json]  # the keys of `Usage`, with whatever a file has under them


def read_usage(usage: dict[str, Json]) -> UncheckedUsage:
    if "prompt_tokens" in usage or "completion_tokens" in usage:
        return _from_chat(usage)
    if either_spelling(usage, "prompt_token_count") is not None:
        return _from_gemini(usage)
    return _from_input_and_output(usage)


def if_credible(usage: UncheckedUsage) -> Usage | None:
    """Return the token counts as a `Usage`, or None if they are invalid, so that bad counts do not lose the reply."""
    try:
        return read_as(Usage, usage, "") if usage else None
    except Refused:
        return None


def usage_from_counts(
    prompt: Json,
    completion: Json,
    *,
    read: Json = None,
    write: Json = None,
    reasoning: Json = None,
    total: Json = None,
    cost: Json = None,
) -> UncheckedUsage:
    """Usage from separate counts. An unknown count is left out, never written as zero."""
    if reasoning and total is not None and total == sum_of_counts(prompt, completion, reasoning):
        # xAI and some harnesses count reasoning apart, as the total shows.
        completion = sum_of_counts(completion, reasoning)
    return without_nulls(
        prompt_tokens=prompt,
        completion_tokens=completion,
        prompt_tokens_details=without_nulls(cached_tokens=read, cache_write_tokens=write) or None,
        completion_tokens_details=without_nulls(reasoning_tokens=reasoning) or None,
        cost=cost,
    )


def sum_of_counts(first: Json, *others: Json) -> Json:
    """Add the counts that are valid. An invalid first value is returned as it is, for the format check to report."""
    return first + sum(filter(is_measure, others)) if is_measure(first) else first


def _from_chat(usage: dict[str, Json]) -> UncheckedUsage:
    return usage_from_counts(
        usage.get("prompt_tokens"),
        usage.get("completion_tokens"),
        read=dig(usage, "prompt_tokens_details", "cached_tokens"),
        write=dig(usage, "prompt_tokens_details", "cache_write_tokens"),
        reasoning=dig(usage, "completion_tokens_details", "reasoning_tokens"),
        total=usage.get("total_tokens"),
        cost=_whole_charge(usage),
    )


def _from_input_and_output(usage: dict[str, Json]) -> UncheckedUsage:
    """Read the usage of Anthropic or the Responses API. Only Anthropic's `input_tokens` omits cached tokens."""
    read, write = usage.get("cache_read_input_tokens"), usage.get("cache_creation_input_tokens")
    inside, produced = usage.get("input_tokens_details"), usage.get("output_tokens_details")
    reasoning = dig(produced, "reasoning_tokens")
    return usage_from_counts(
        sum_of_counts(usage.get("input_tokens"), read, write),
        usage.get("output_tokens"),
        read=dig(inside, "cached_tokens") if read is None else read,
        write=dig(inside, "cache_write_tokens") if write is None else write,
        reasoning=dig(produced, "thinking_tokens") if reasoning is None else reasoning,
        cost=_whole_charge(usage),
    )


def _from_gemini(usage: dict[str, Json]) -> UncheckedUsage:
    thoughts = either_spelling(usage, "thoughts_token_count")
    said = either_spelling(usage, "candidates_token_count") or 0  # Gemini leaves out a count of zero
    from_tools = either_spelling(usage, "tool_use_prompt_token_count")
    return usage_from_counts(
        sum_of_counts(either_spelling(usage, "prompt_token_count"), from_tools),
        sum_of_counts(said, thoughts),
        read=either_spelling(usage, "cached_content_token_count"),
        reasoning=thoughts,
    )


def _whole_charge(usage: dict[str, Json]) -> Json:
    """What a request cost. With the caller's own provider key, OpenRouter's `cost` is only its own fee."""
    fee = usage.get("cost")
    if not usage.get("is_byok"):
        return fee
    upstream = dig(usage, "cost_details", "upstream_inference_cost")
    if not (is_measure(fee) and is_measure(upstream) and upstream):
        return None
    return float(Decimal(str(fee)) + Decimal(str(upstream)))
