"""Replies whose HTTP status misleads: an error that is a model's reply, and a success that no model gave."""

from msgspec.structs import replace

from generator.evidence.records.attempts import Observed, TransportError

_OUT_OF_TOKENS = "max_tokens or model output limit was reached"
_NORMAL_STOPS = (None, "stop", "end_turn", "STOP", "completed")
_EMPTY = TransportError("no_reply", "the reply is empty, and no token was generated")


def corrected(reply: Observed, *, without_usage_too: bool = False) -> Observed:
    """The reply as it should be recorded.

    OpenAI answers 400 when reasoning uses up the token limit, which is a reply that was cut off. Some gateways
    answer 200 with no text and no tokens when their model is down, which is a failed request. An empty reply that
    reports no token count is taken for a failure only `without_usage_too`, by a caller that can ask again.
    """
    if reply.error and _OUT_OF_TOKENS in (reply.error.message or ""):
        return replace(reply, transport_status="ok", output="", finish_reason="length", error=None)
    tokens = reply.usage.completion_tokens if reply.usage else None
    if _is_blank(reply) and (tokens == 0 or (tokens is None and without_usage_too)):
        return replace(reply, transport_status="error", output=None, finish_reason=None, error=_EMPTY)
    return reply


def _is_blank(reply: Observed) -> bool:
    has_content = (reply.output or "").strip() or reply.tool_calls or reply.refusal
    return reply.transport_status == "ok" and not has_content and reply.finish_reason in _NORMAL_STOPS
