"""What a gateway's error means for a run. Statuses are shared by unlike troubles, so its own terms count too."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple

from generator.evidence import jsontext
from generator.evidence.records.values import Json
from generator.providers.lookup import dig, mapping_in
from generator.runner.gateway import KEY_VARIABLE, URL_VARIABLE

Trouble = Literal[
    # The request may be an attempt:
    "blocked",  # this case is too long, or is not allowed
    "rejected",  # as a bad request, which could be the case's fault or the set-up's
    "forbidden",  # likewise, but more often the key's
    "unfinished",  # the model was at work, and no whole reply came
    "failed",  # nobody can say how far it got
    # No model saw it:
    "limited",  # too many requests, for now
    "down",
    "unreachable",
    "spent",  # a quota or a daily cap
    "set-up",
]

CHECK_ADDRESS = f"Check {URL_VARIABLE} (it usually ends in /v1), and that the server is up."
_CHECK_KEY = f"Check {KEY_VARIABLE}, its limits and its access to this model."
_CHECK_REQUEST = (
    f"Check the model's name, {URL_VARIABLE} and the parameters. "
    "--omit leaves out one that the model does not take, like temperature."
)
_OR_THE_CASE = " If it is this one case that the gateway will not take, add --keep-going."
_ALWAYS_SET_UP = {401: _CHECK_KEY, 404: _CHECK_REQUEST, 405: CHECK_ADDRESS, 407: "Check the proxy's settings."}
_DOWN_STATUSES = (503, 529)

_LONG_QUOTA = re.compile(
    r"insufficient.(quota|credit|balance|fund)|token_limit_exceeded|credit balance|payment_required"
    r"|per.?(day|week|month)|daily|weekly|monthly|(spend|spending|usage|key|credit|hard).limit"
    r"|budget.{0,30}(exceeded|exhausted|reached)",
    re.IGNORECASE,
)
_ANY_QUOTA = re.compile(r"exceeded your.{0,20}quota|quota.{0,20}(exceeded|exhausted|spent)|out of quota", re.IGNORECASE)
_SHORT_QUOTA = re.compile(r"per.?(min|sec)", re.IGNORECASE)  # Google calls its rate limits quotas
_TOO_LARGE = re.compile(r"(request|payload).too.large", re.IGNORECASE)  # OpenAI gives this a 429, which no wait mends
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
_QUOTES_OF_THE_CASE = ("flagged_input", "patterns")  # in OpenRouter's metadata, from moderation and from guardrails
_EARLIEST_EPOCH_S = 10**9


class Diagnosis(NamedTuple):
    trouble: Trouble
    remedy: str = ""  # for a trouble that stops the run


def diagnose(status: int, error: Json, *, asks_to_wait: bool) -> Diagnosis:
    """`error` is the reply's error object, or its whole body if it has none."""
    if 300 <= status < 400:
        remedy = f"A redirect is never followed, for the key would go with it. Set {URL_VARIABLE} to the final address."
        return Diagnosis("set-up", remedy)
    if status in _ALWAYS_SET_UP:
        return Diagnosis("set-up", _ALWAYS_SET_UP[status])
    if status in _DOWN_STATUSES:
        return Diagnosis("down")
    if status == 402 and asks_to_wait:  # OpenRouter's limit on what requests in flight may cost
        return Diagnosis("limited")
    if any(dig(error, "metadata", key) for key in _QUOTES_OF_THE_CASE):
        return Diagnosis("blocked")
    said = jsontext.dumps(error)[:4000]
    if status == 402 or (status < 500 and _names_a_spent_quota(said)):
        return Diagnosis("spent", "Add credit, raise the limit, or wait until it is renewed.")
    if status == 413 or _TOO_LARGE.search(said):
        return Diagnosis("blocked")
    if status == 429 or _RATE_LIMIT.search(said):
        return Diagnosis("limited")
    if _TOO_LONG.search(said) or (status < 500 and _NOT_ALLOWED.search(said)):
        return Diagnosis("blocked")
    if _OVERLOADED.search(said):
        return Diagnosis("down")
    if status == 403:
        return Diagnosis("forbidden", _CHECK_KEY + _OR_THE_CASE)
    if status in (400, 415, 422):
        if _NO_SUCH_MODEL.search(said):
            return Diagnosis("set-up", _CHECK_REQUEST)
        return Diagnosis("rejected", _CHECK_REQUEST + _OR_THE_CASE)
    return Diagnosis("failed")


def _names_a_spent_quota(said: str) -> bool:
    return bool(_LONG_QUOTA.search(said) or (_ANY_QUOTA.search(said) and not _SHORT_QUOTA.search(said)))


def wait_asked_for(headers: Mapping[str, str], status: int, error: Json, now: float) -> float | None:
    """In seconds. `now` is the time since the epoch."""
    quoted = mapping_in(dig(error, "metadata", "headers"))  # OpenRouter repeats them in the body
    stated = {name.lower(): str(value) for name, value in [*quoted.items(), *headers.items()]}
    now = _date(stated.get("date", "")) or now  # a moment that the gateway names is by its own clock
    retry_after = stated.get("retry-after", "")
    if (seconds := _number(retry_after)) is not None:
        return seconds
    if (moment := _date(retry_after)) is not None:
        return max(moment - now, 0)
    reset = _number(stated.get("x-ratelimit-reset", ""))
    if status != 429 or reset is None or _number(stated.get("x-ratelimit-remaining", "")):
        return None  # it tells of a limit that was not the cause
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
