"""What a gateway's error means for a run: wait, retry, record it or stop."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple

from generator.evidence.records.attempts import Usage
from generator.evidence.records.values import Json
from generator.providers.bodies import answer_text, upstream_error
from generator.providers.lookup import dig, mapping_in, objects_in, text_in
from generator.runner.gateway import KEY_SOURCES, URL_VARIABLE

ErrorKind = Literal[
    # These are recorded as failed attempts.
    "failed",  # a server error, a timeout, a broken connection or an empty reply, all worth a retry
    "refused",  # this one request is too long or not allowed, so a retry would end the same way
    "invalid",  # a bad request of unknown cause, which may be the case or the settings
    "forbidden",  # a 403 of unknown cause, which is usually the key
    "truncated",  # the server answered a shortened prompt
    # These are not attempts, because no model worked on the request.
    "busy",  # a rate limit or an overloaded service
    "cache-full",  # the requests in flight overflowed the context that llama.cpp shares among them
    "unreachable",
    "set-up",  # a wrong key, address or model, or a spent quota
]

# Groq's codes for a model's output that it could not parse. Asking again would give the model a second chance.
BAD_OUTPUT_CODES = ("json_validate_failed", "tool_use_failed", "output_parse_failed")

_ADDRESS = f"--base-url or {URL_VARIABLE}"
CHECK_ADDRESS = f"Check {_ADDRESS} (it usually ends in /v1), and that the server is up."
RAISE_CONTEXT = (
    "Give the model a longer context; for Ollama, set OLLAMA_CONTEXT_LENGTH and restart it. "
    "To record such cases as failed requests, add --keep-going."
)
_CHECK_KEY = f"Check the key, its limits and its access to this model. It comes from {KEY_SOURCES}."
_CHECK_REQUEST = (
    f"Check the model's name, the parameters, and {_ADDRESS}. "
    "--omit leaves out one that the model does not take, like temperature."
)
_OR_THE_CASE = " If it is this one case that the gateway will not take, add --keep-going."
_ALWAYS_SET_UP = {401: _CHECK_KEY, 404: _CHECK_REQUEST, 405: CHECK_ADDRESS, 407: "Check the proxy's settings."}
_DOWN_STATUSES = (503, 529)

_LONG_QUOTA = re.compile(
    r"insufficient.(quota|credit|balance|fund)|token_limit_exceeded|credit balance|payment_required"
    r"|(limit|quota|tokens|requests).{0,60}per.?(day|week|month)|(spend|spending|usage|key|credit|hard).limit"
    r"|(daily|weekly|monthly).{0,30}(limit|quota|cap|budget|allowance|credit)"
    r"|budget.{0,30}(exceeded|exhausted|reached)",
    re.IGNORECASE,
)
_ANY_QUOTA = re.compile(r"exceeded your.{0,20}quota|quota.{0,20}(exceeded|exhausted|spent)|out of quota", re.IGNORECASE)
_SHORT_QUOTA = re.compile(r"per.?(min|sec)", re.IGNORECASE)  # Google calls its rate limits quotas
_TOO_LARGE = re.compile(r"(request|payload).too.large", re.IGNORECASE)  # OpenAI sends a 429, but waiting cannot help
_CACHE_FULL = re.compile(r"context size has been exceeded", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context.(length|size|window)|(prompt|input|string).{0,10}too.long|max_tokens_exceeded|input token count",
    re.IGNORECASE,
)
_NOT_ALLOWED = re.compile(
    r"moderation|flagged|guardrail|refusal|content.?(filter|policy|management)|prompt.injection|invalid_prompt"
    r"|(request|prompt|input|content) (was |is )?blocked",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(r"valid model|unknown model|model.{0,100}not.(found|exist)", re.IGNORECASE)
_RATE_LIMIT = re.compile(r"rate.?limit|too many requests", re.IGNORECASE)
_OVERLOADED = re.compile(r"overloaded", re.IGNORECASE)
_MODERATION_KEYS = ("flagged_input", "patterns")  # in OpenRouter's metadata, from moderation and from guardrails
_EARLIEST_EPOCH_S = 10**9

# Tokenizers split at white space and punctuation before they merge, so each match is at least one token.
# Chinese and Japanese have no spaces, and average well under six characters a token.
_WORD = re.compile(r"[\u3040-\u9fff]{1,6}|[^\s!-&(-/:-@\[-`{-~\u3040-\u9fff]+")
_CONTEXT_STEP = 512
_CONTEXT_SLACK = 4


class Diagnosis(NamedTuple):
    kind: ErrorKind
    remedy: str = ""  # shown if the error stops the run


def diagnose(status: int, error: Json, *, asks_to_wait: bool) -> Diagnosis:
    """Classify a failed request by its HTTP status and error text, for example as a rate limit or a set-up mistake.

    `error` is the reply's error object, or its whole body if it has no such object.
    """
    if 300 <= status < 400:
        remedy = f"A redirect is never followed, because the key would go with it. Set {_ADDRESS} to the final address."
        return Diagnosis("set-up", remedy)
    if status in _ALWAYS_SET_UP:
        return Diagnosis("set-up", _ALWAYS_SET_UP[status])
    if status in _DOWN_STATUSES:
        return Diagnosis("busy")
    if status == 402 and asks_to_wait:  # OpenRouter's limit on what requests in flight may cost
        return Diagnosis("busy")
    if dig(error, "code") in BAD_OUTPUT_CODES or any(dig(error, "metadata", key) for key in _MODERATION_KEYS):
        return Diagnosis("refused")
    said = "\n".join([*_words_of(error), *_words_of(upstream_error(error))])
    if status == 402 or (status < 500 and _names_a_spent_quota(said)):
        return Diagnosis("set-up", "Add credit, raise the limit, or wait until it is renewed.")
    if status == 413 or _TOO_LARGE.search(said):
        return Diagnosis("refused")
    if status == 429 or _RATE_LIMIT.search(said) or _OVERLOADED.search(said):
        return Diagnosis("busy")
    if _CACHE_FULL.search(said):
        return Diagnosis("cache-full")
    if _TOO_LONG.search(said) or (status < 500 and _NOT_ALLOWED.search(said)):
        return Diagnosis("refused")
    if status == 403:
        return Diagnosis("forbidden", _CHECK_KEY + _OR_THE_CASE)
    if status in (400, 415, 422):
        if _NO_SUCH_MODEL.search(said):
            return Diagnosis("set-up", _CHECK_REQUEST)
        return Diagnosis("invalid", _CHECK_REQUEST + _OR_THE_CASE)
    return Diagnosis("failed")


def _words_of(error: Json) -> list[str]:
    """Return the texts by which to classify an error, such as its code, type and message.

    Other fields are ignored, because they may quote the prompt or the model's reply, which could say anything.
    """
    stated = [error, dig(error, "metadata", "error_type")]
    stated += [dig(error, key) for key in ("code", "type", "status", "message", "detail")]
    for detail in objects_in(dig(error, "details")):  # where Google gives the code of the quota
        stated += [found.get("quotaId") for found in (detail, *objects_in(detail.get("violations")))]
    return [text[:2000] for text in map(text_in, stated) if text]


def _names_a_spent_quota(said: str) -> bool:
    return bool(_LONG_QUOTA.search(said) or (_ANY_QUOTA.search(said) and not _SHORT_QUOTA.search(said)))


def prompt_was_cut(request: Json, usage: Usage | None) -> bool:
    """Return whether the server seems to have silently truncated the prompt, as Ollama does.

    The reported count of prompt tokens must be too low for the text, and also close to a typical context size, since
    Ollama truncates to the whole context or half of it. A low count alone proves nothing, because some servers leave
    cached tokens out of it.
    """
    tokens = (usage and usage.prompt_tokens) or 0
    steps = round(tokens / _CONTEXT_STEP)
    if not usage or not steps or abs(tokens - steps * _CONTEXT_STEP) > _CONTEXT_SLACK:
        return False
    cache = usage.prompt_tokens_details
    cached = (cache.cached_tokens or 0) + (cache.cache_write_tokens or 0) if cache else 0
    words = sum(len(_WORD.findall(answer_text(dig(message, "content")))) for message in request["messages"])
    return tokens + (cached if cached > tokens else 0) < words


def wait_asked_for(headers: Mapping[str, str], status: int, error: Json, now: float) -> float | None:
    """How many seconds the gateway asks us to wait, if it says. `now` is in seconds since the epoch."""
    quoted = mapping_in(dig(error, "metadata", "headers"))  # OpenRouter repeats them in the body
    stated = {name.lower(): str(value) for name, value in [*quoted.items(), *headers.items()]}
    now = _date(stated.get("date", "")) or now  # the gateway's clock may differ from ours
    retry_after = stated.get("retry-after", "")
    if (seconds := _number(retry_after)) is not None:
        return seconds
    if (moment := _date(retry_after)) is not None:
        return max(moment - now, 0)
    reset = _number(stated.get("x-ratelimit-reset", ""))
    if status != 429 or reset is None or _number(stated.get("x-ratelimit-remaining", "")):
        return None  # these headers come with every reply, and this limit was not the one reached
    if reset < _EARLIEST_EPOCH_S:
        return reset
    in_milliseconds = reset >= 1000 * _EARLIEST_EPOCH_S
    return max((reset / 1000 if in_milliseconds else reset) - now, 0)


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", text.strip()) else None


def _date(text: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text).timestamp()
    return None
