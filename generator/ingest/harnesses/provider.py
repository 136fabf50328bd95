"""A provider's batch output, error file or saved replies."""

from generator.evidence.problems import listed
from generator.evidence.records.values import Json
from generator.ingest.harnesses.allowlist import public_name
from generator.ingest.harnesses.log import Log, LogFile, Record, Setup, moment_in
from generator.providers.batches import Reply, read_replies, rows_listed_in
from generator.providers.bodies import corrected
from generator.providers.lookup import dig, either_spelling, id_in, text_in
from generator.providers.prices import has_own_price


def recognises(first: dict[str, Json]) -> bool:
    return first.get("object") == "batch" or _is_reply(first) or _is_reply(dig(rows_listed_in(first), 0))


def read(source: LogFile) -> Log:
    setup = Setup(None)
    log = Log(source.file, [setup], [])
    models, sellers, times = set(), set(), set()
    job, any_batched = None, False
    for reply in read_replies(source.documents, source.file):
        body = reply.body
        job = reply.job or job
        any_batched |= reply.batch
        identity = text_in(dig(body, "id") or either_spelling(body, "response_id") or reply.envelope.get("id"))
        observed = corrected(reply.observed)
        log.records.append(Record(setup, _case_id(reply, source), 1, [observed], reply.place, identity))
        if reply.observed.transport_status != "ok":  # an error's body says nothing of the run
            continue
        models.add(reply.observed.served_model)
        sellers.add(_seller(reply))
        times.add(moment_in(dig(body, "created") or dig(body, "created_at") or either_spelling(body, "create_time")))
        setup.batched.add(reply.batch)
        setup.off_list_price |= was_billed_apart(body)
        if dig(body, "choices", 1) or dig(body, "candidates", 1):
            setup.disclosures["Replies with several choices, of which only the first was read"] += 1

    served = sorted(filter(None, models))
    setup.name = setup.model_id = text_in(dig(job, "model")) or (served[0] if len(served) == 1 else None)
    if len(served) > 1:
        setup.is_named_after_path = not setup.name
        setup.name = setup.name or source.path.stem
        setup.off_list_price = True
        setup.notes.append(f"The replies name several models: {listed(map(public_name, served))}.")
    setup.route = sellers.pop() if len(sellers) == 1 else None
    log.run_id = text_in(dig(job, "id"))
    log.started_at = moment_in(dig(job, "created_at")) or min(filter(None, times), default=None)
    if any_batched and False not in setup.batched:
        setup.batched.add(True)
        log.ordering = "In a batch, whose order the provider chose."
    log.has_sequel = bool(dig(job, "has_more") or dig(job, "error_file"))
    return log


def was_billed_apart(body: Json) -> bool:
    """Whether a reply reports a service tier, speed or cache that has its own prices."""
    tier = {"service_tier": dig(body, "service_tier")}
    return has_own_price([tier, dig(body, "usage"), either_spelling(body, "usage_metadata")])


def _case_id(reply: Reply, source: LogFile) -> str:
    key = source.id_key
    case_id = id_in(reply.envelope.get(key) or dig(reply.envelope, "metadata", key)) if key else reply.case_id
    if case_id:
        return case_id
    cause = "this reply has no case ID (`custom_id` or `key`), so nothing says which case it answers"
    option = "--id" if source.makes_kit else "--id-from"
    remedy = f'Add "custom_id": "<the case\'s ID>" to each bare reply, or name the key that holds it with {option}.'
    raise source.lacks_id(reply.place, cause, remedy)


def _seller(reply: Reply) -> str | None:
    """Return the provider that made the reply, like "groq", or None if that is unclear.

    Many providers copy OpenAI's format, so only details that are unique to one of them count.
    """
    row, body = reply.envelope, reply.body
    row_id, body_id = str(row.get("id")), str(body.get("id"))
    marks = {
        "openrouter": body_id.startswith("gen-"),
        "groq": "x_groq" in body,
        "azure": "prompt_filter_results" in body or "content_filters" in body,
        "mistral": dig(reply.job, "input_files") is not None,
        "anthropic": body_id.startswith("msg_") and dig(row, "result", "type") == "succeeded",
        "google": "candidates" in body and ("key" in row or reply.job is not None),
        "openai": row_id.startswith("batch_req_") and "service_tier" in body,
    }
    return next((seller for seller, found in marks.items() if found), None)


def _is_reply(row: Json) -> bool:
    if _is_body(row) or dig(row, "response", "status_code") is not None or _is_body(dig(row, "result", "message")):
        return True
    has_id = dig(row, "custom_id") or dig(row, "key") or dig(row, "metadata", "key") or dig(row, "processed_time")
    if not has_id:
        return False
    response = row.get("response")
    has_failed = isinstance(row.get("error"), dict) or dig(row, "result", "type") in ("errored", "canceled", "expired")
    return has_failed or _is_body(response) or _is_body(dig(response, "body"))


def _is_body(body: Json) -> bool:
    return (
        dig(body, "object") in ("chat.completion", "text_completion", "response")
        or isinstance(dig(body, "choices", 0, "message"), dict)
        or (dig(body, "type") == "message" and "stop_reason" in body)
        or either_spelling(dig(body, "candidates", 0), "finish_reason") is not None
        or isinstance(either_spelling(body, "prompt_feedback"), dict)
    )
