"""What may be copied from another tool's file besides its questions, expected answers, replies and grades.

Such a file mixes the facts of a run with API keys, addresses, paths and accounts, and a release publishes whatever we
copy. So a setting, a name or an error is copied only if it is known to be harmless.
"""

import math
import re
from collections.abc import Callable
from pathlib import PureWindowsPath
from urllib.parse import urlsplit

from generator.evidence.records.attempts import Observed, TransportError
from generator.evidence.records.values import Json
from generator.ingest.harnesses.log import Log, Setup, short_digest
from generator.providers.lookup import text_in
from generator.providers.prices import has_own_price, provider_at

# ---- Settings. Names are compared in lower case and without underscores, since tools spell them both ways.

_NUMBERS = """
    temperature top_p top_k top_a min_p typical_p seed random_seed n best_of num_choices candidate_count num_beams
    max_tokens max_completion_tokens max_output_tokens max_new_tokens max_gen_toks max_length min_tokens num_predict
    num_ctx frequency_penalty presence_penalty repetition_penalty repeat_penalty length_penalty
    do_sample logprobs top_logprobs parallel_tool_calls max_tool_calls stream
    reasoning_tokens budget_tokens thinking_budget include_thoughts enable_thinking think enabled exclude show_thinking
"""
_CHOICES = """
    effort reasoning_effort reasoning_mode reasoning_summary reasoning_history summary verbosity thinking_level
    type tool_choice format response_mime_type truncation service_tier speed cache_prompt
"""
_CHOICE_VALUES = """
    none minimal low medium high xhigh max auto all any last required concise detailed enabled disabled adaptive
    text json json_object json_schema application/json text/plain function tool
    default standard standard_only flex priority scale batch on_demand fast pro
"""
_STOP_LISTS = "stop stop_seqs stop_sequences until"
_GROUPS = """
    passthrough extra_body generation_config chat_template_kwargs output_config
    reasoning thinking thinking_config response_format text format tool_choice
"""
_STOP = re.compile(r"\W{0,8}(?:[^\W\d]| ){0,24}\W{0,8}")  # like "\n\n", "Question:" or "<|im_end|>"
# These say how to reach a model and not what to ask of it, so a run is fully described without them.
_ABOUT_THE_CONNECTION = re.compile(r"^api|^organization$|headers$|cost$|retries|timeout|connections|^batch$|^cache$")


def _plain_key(key: str) -> str:
    return key.replace("_", "").lower()


def _is_number(value: Json) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def _is_choice(value: Json) -> bool:
    return isinstance(value, bool) or (isinstance(value, str) and value.lower() in _CHOICE_VALUES.split())


def _is_stop_list(value: Json) -> bool:
    return all(isinstance(stop, str) and _STOP.fullmatch(stop) for stop in (value if type(value) is list else [value]))


_SHAPES: dict[str, Callable[[Json], bool]] = {
    name: fits
    for names, fits in ((_NUMBERS, _is_number), (_CHOICES, _is_choice), (_STOP_LISTS, _is_stop_list))
    for name in _plain_key(names).split()
}


def _known_settings(settings: dict[str, Json]) -> tuple[dict[str, Json], int]:
    """The settings whose name and value are both known, at any depth, and the number of those left out."""
    kept: dict[str, Json] = {}
    left_out = 0
    for key, value in settings.items():
        name = _plain_key(key)
        if value in (None, {}) or _ABOUT_THE_CONNECTION.search(name):
            continue
        if isinstance(value, dict) and name in _plain_key(_GROUPS).split():
            inner, count = _known_settings(value)
            left_out += count
            if inner:
                kept[key] = inner
        elif name in _SHAPES and _SHAPES[name](value):
            kept[key] = value
        else:
            left_out += 1
    return kept, left_out


# ---- Names of models, graders, tasks and runs.

# Words and ordinary punctuation. An @ may only start a name or a version, as in @cf/llama, claude@2024 or pass@k.
_NAME_PART = r"""(?:[\w .,:+()\[\]=#&%*|!~'"<>\-\u00a1-\U0010ffff]|(?<!\w)@|@(?![\w-]+\.[A-Za-z]))+"""
_NAME = re.compile(rf"{_NAME_PART}(?:/{_NAME_PART}){{0,2}}")  # up to openrouter/meta-llama/llama-3
_LAST_PART = re.compile(r"[\w.+-]+(?:[:@][\w-]+)?")  # like ask.py, ask.py:call or checkpoint-500
_COMMAND_OR_PATH = re.compile(r"(?:file|exec|python|golang|ruby|arn):|(?:^|[\s:=(])(?:~|\.\.?)?/[^\s]|\\")
_LONGEST_NAME = 200


def public_name(name: str) -> str:
    """A name that is safe to publish: a plain name as it is, a path's last part, or a digest of anything else."""
    if len(name) <= _LONGEST_NAME and _NAME.fullmatch(name) and not _COMMAND_OR_PATH.search(name):
        return name
    if "://" in name.replace("file://", ""):
        return f"address-{short_digest(_host_and_path(name), 6)}"
    path = PureWindowsPath(name.partition(" -")[0].strip())  # a command's options may hold a key
    if len(path.parts) > 1 and len(path.name) <= _LONGEST_NAME and _LAST_PART.fullmatch(path.name):
        return path.name
    script = re.fullmatch(r"(?:file|exec|python|golang|ruby):/* ?(?:\w+ )?([\w.+-]+(?::\w+)?)", name)
    return script[1] if script else f"unnamed-{short_digest(name, 6)}"


def route_of(service: str, address: Json) -> str:
    """Return the name to record for where requests went, like `openai` or `openai at localhost`.

    A client that was pointed at a custom `address` must not be priced as if it had called `service` itself.
    """
    if not text_in(address):
        return service
    where = _host_and_path(address)
    seller = provider_at(address) if where and address.startswith("https://") else None
    if where.partition("/")[0] in ("localhost", "127.0.0.1", "::1"):
        return f"{service} at localhost"
    return seller or f"{service} at address-{short_digest(where, 6)}"


def _host_and_path(address: str) -> str:
    """Return a URL's host and path alone, so that a new password or API key does not change the URL's digest."""
    try:
        parts = urlsplit("//" + address.rpartition("://")[2])
        return f"{parts.hostname or ''}/{parts.port or ''}{parts.path}"
    except ValueError:
        return ""


# ---- Errors and finish reasons.

_ERROR_WORDS = frozenset(
    """
    a after again an and are as at be been before but by can cannot could did do does due during for from had has have
    however if in is it its later may more most much must no not of on only or out over per please same than that the
    this to too up was were when while with within without you your
    abort aborted access account allowed api argument assertion attempt attempts attribute auth authentication
    available azure bad balance batch billing blocked blocklist body busy call called calls cancel canceled cancelled
    candidate capacity check choices client closed code complete completed completion connect connection content
    context cost credit credits current currently custom deadline denied disconnected down econnrefused econnreset
    empty end enotfound eos error errored errors etimedout exceed exceeded exceeds exception execute executed
    exhausted exist expired failed failure false fetch file filter filtered finish flagged forbidden format found
    function gateway generate generation guardrail high holds http image incomplete incorrect index input inspect
    insufficient internal intervened invalid json key language large late length limit limited limits long low
    malformed management many max maximum memory message messages min missing model models ms name network none openai
    operation operator other output overloaded parameter parse pause payment permission plan policy precondition
    process processing progress prohibited prompt protocol provided provider proxy queued quota rate reached read
    reason recitation reduce refusal refused rejected remote reply request requested requests required reset resource
    response retries retry returned runtime s safety sample sandbox schema second seconds sequence server service size
    slow socket spii start status stop stream support supported temporarily threw time timed timeout token tokens tool
    tools triggered true try turn type unauthenticated unauthorized unavailable unexpected unknown unspecified
    unsupported upstream usage use valid validate validation value violation window working
    """.split()  # noqa: SIM905
)
_SMALL_NUMBER = re.compile(r"[0-9]{1,7}(?:[.,][0-9]{1,3})?(?:m?s)?")  # a status, a count of tokens or a wait


def error_text(message: str) -> str | None:
    """The start of an error's message, up to the first word that is not one of the usual words of errors."""
    kept: list[str] = []
    for token in message.split():
        if not _is_error_word(token):
            return " ".join([*kept, "…"]) if kept else None
        kept.append(token)
    return " ".join(kept) or None


def _is_error_word(token: str) -> bool:
    """Whether a token is a small number or joins only usual words of errors, as RateLimitError does."""
    token = token.strip(".,:;!?()'\"`-…")
    words = re.split(r"[_'.-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", token)
    return bool(_SMALL_NUMBER.fullmatch(token)) or all(word.lower() in _ERROR_WORDS for word in words if word)


# ---- A whole log.


def screen(log: Log) -> None:
    """Strip from a log every name, setting and error text that is not known to be safe to publish.

    This is done here for all harnesses, so that no reader can forget it.
    """
    log.run_id, log.task = _name(log.run_id), _name(log.task)
    for setup in log.setups:
        _screen_setup(setup)
    for record in log.records:
        if record.case and record.case.class_name:
            record.case = record.case._replace(class_name=public_name(record.case.class_name))
        for observed in record.attempts:
            _screen_attempt(observed)


def _screen_setup(setup: Setup) -> None:
    setup.is_named_after_path |= _name(setup.name) != setup.name
    setup.name, setup.model_id = _name(setup.name), _name(setup.model_id)
    setup.route, setup.sdk_version = _name(setup.route), _name(setup.sdk_version)
    if setup.parameters is not None:
        setup.off_list_price |= has_own_price(setup.parameters)
        setup.parameters, left_out = _known_settings(setup.parameters)
        if left_out:
            setup.notes.append(f"Settings that are not shown, because they could be private: {left_out:,}.")


def _screen_attempt(observed: Observed) -> None:
    observed.served_model, observed.provider = _name(observed.served_model), _name(observed.provider)
    if observed.finish_reason and not _is_error_word(observed.finish_reason):
        observed.finish_reason = "other"
    if error := observed.error:
        code = error.code if _is_error_word(str(error.code)) else None
        observed.error = TransportError(code, error_text(error.message or ""))


def _name(name: str | None) -> str | None:
    return public_name(name) if name else None
