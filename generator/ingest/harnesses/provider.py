"""A provider's batch output, error file or saved replies."""

from generator.evidence.problems import listed
from generator.evidence.records.values import Json
from generator.ingest.harnesses.log import Log, Record, Setup, Source, moment_in
from generator.providers.batches import Reply, read_replies
from generator.providers.lookup import dig, either_spelling, id_in, text_in
from generator.providers.prices import has_own_price


def read(source: Source) -> Log:
    setup = Setup(None)
    log = Log(source.file, [setup], [])
    models, sellers, times = set(), set(), set()
    job, any_batched = None, False
    for reply in read_replies(source.documents, source.file):
        body = reply.body
        job = reply.job or job
        any_batched |= reply.batch
        identity = text_in(dig(body, "id") or either_spelling(body, "response_id") or reply.envelope.get("id"))
        log.records.append(Record(setup, _case_id(reply, source), 1, [reply.observed], reply.place, identity))
        if reply.observed.transport_status != "ok":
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
        setup.name = setup.name or source.path.stem
        setup.off_list_price = True
        setup.notes.append(f"The replies name several models: {listed(served)}.")
    setup.route = sellers.pop() if len(sellers) == 1 else None
    log.run_id = text_in(dig(job, "id"))
    log.started_at = moment_in(dig(job, "created_at")) or min(filter(None, times), default=None)
    if any_batched and False not in setup.batched:
        setup.batched.add(True)
        log.ordering = "In a batch, whose order the provider chose."
    log.has_sequel = bool(dig(job, "has_more") or dig(job, "error_file"))
    return log


def was_billed_apart(body: Json) -> bool:
    """Whether a reply says that it was served in a tier, at a speed or from a cache with rates of its own."""
    tier = {"service_tier": dig(body, "service_tier")}
    return has_own_price([tier, dig(body, "usage"), either_spelling(body, "usage_metadata")])


def _case_id(reply: Reply, source: Source) -> str:
    key = source.id_key
    case_id = id_in(reply.envelope.get(key) or dig(reply.envelope, "metadata", key)) if key else reply.case_id
    if case_id:
        return case_id
    cause = "this reply has no case ID (`custom_id` or `key`), so nothing says which case it answers"
    option = "--id" if source.makes_kit else "--id-from"
    remedy = f'Add "custom_id": "<the case\'s ID>" to each bare reply, or name the key that holds it with {option}.'
    raise source.lacks_id(reply.place, cause, remedy)


def _seller(reply: Reply) -> str | None:
    """Many services copy OpenAI's format, so only a mark of a service's own counts."""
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
