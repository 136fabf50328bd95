"""Reads Inspect's logs: JSON directly, and .eval through Inspect's own reader."""

import io
import re
from importlib import import_module
from itertools import dropwhile

from generator.evidence.problems import refusal
from generator.evidence.records.attempts import Asked, Message
from generator.evidence.records.values import Json
from generator.ingest.harnesses.allowlist import public_name, route_of
from generator.ingest.harnesses.inspect import scores
from generator.ingest.harnesses.inspect.replies import attempts_in, with_attachments
from generator.ingest.harnesses.inspect.rules import likely_rules
from generator.ingest.harnesses.log import (
    Log,
    LogFile,
    Record,
    Setup,
    class_in,
    moment_in,
    ordinal_in,
    portable,
    short_digest,
)
from generator.ingest.runs.run import SourceCase
from generator.providers.bodies import answer_text
from generator.providers.lookup import dig, id_in, integer_in, mapping_in, objects_in, text_in
from generator.providers.prices import has_own_price
from generator.providers.transcripts import messages_in, read_cell

_HOSTS = ("azure", "bedrock", "vertex")  # as in openai/azure/<model>
_LETTERS = 26  # past Z, Inspect numbers the choices from 1
_MEDIA = ("image", "audio", "video", "document")
_UNFINISHED = {"started": "was still going", "cancelled": "was cancelled", "error": "stopped on an error"}
_TRANSCRIPTS = "Outputs whose transcript is kept, with the results of tools and without the prompts"
_SHUFFLED = "Inspect shuffled the choices for each attempt, so the letters in a reply are not those of its case."


def recognises(first: dict[str, Json]) -> bool:
    return isinstance(first.get("eval"), dict) and not first.keys().isdisjoint({"version", "status", "samples"})


def unpack_eval(data: bytes, file: str) -> Json:
    """Converts an .eval archive to a JSON log. Inspect may change the archive's layout, so its own reader is used."""
    try:
        reader = import_module("inspect_ai.log")
    except ImportError:
        cause = "an .eval log needs Inspect's own reader, which is not installed"
        remedy = "Run `pip install inspect-ai`, or convert it: `inspect log convert --to json`."
        raise refusal(file, "", cause, remedy, "missing") from None
    try:
        log = reader.read_eval_log(io.BytesIO(data), format="eval")
    except Exception as error:  # the reader names no exceptions of its own
        cause = f"Inspect cannot read this as an .eval log ({type(error).__name__})"
        raise refusal(file, "", cause, "Check that it is whole and that `inspect view` opens it.", "syntax") from None
    wanted = {"status", "eval", "plan", "results", "stats", "samples"}
    return log.model_dump(mode="json", exclude_none=True, include=wanted)


def read(source: LogFile) -> Log:
    (place, document), *others = source.documents
    header = dig(document, "eval")
    if others or not text_in(dig(header, "model")):
        cause = "expected one Inspect log, with `eval.model` and `samples`"
        place = others[0][0] if others else place
        raise refusal(source.file, place, cause, "Give each log as Inspect wrote it.", "shape")
    samples = document.get("samples")
    if not samples or not isinstance(samples, list):
        raise refusal(source.file, "", "this log holds no samples", "Run the task without --no-log-samples.", "missing")
    setup, scorers = _setup(document), scores.scorers_in(document)
    epochs = ordinal_in(dig(header, "config", "epochs"))
    setup.planned = _planned(document, epochs or 1)
    setup.notes += scores.notes_on_figures(document, epochs or 1)
    steps = objects_in(dig(document, "plan", "steps"))
    reordered = any(dig(step, "params", "shuffle") for step in steps if "multiple_choice" in str(step.get("solver")))
    if reordered:
        setup.notes.append(_SHUFFLED)
    records = []
    for number, sample in enumerate(samples, 1):
        place = f"sample {number}"
        case = _case(sample, source, place)
        setup.logged.add(f"{sample.get('id')} {sample.get('epoch')}")
        if sample.get("invalidation"):
            setup.invalidated += 1
            continue
        attempts = attempts_in(sample, case.id, header["model"], setup, reordered)
        attempts[-1].transcript = _transcript(sample, setup, source.file, place)
        record = Record(setup, case.id, sample.get("epoch", 1), attempts, place, id_in(sample.get("uuid")), case)
        record.asked = _asked(sample, case, reordered)
        record.judgements = scores.judgements_in(sample, scorers)
        record.planned = epochs
        records.append(record)
    if not records:
        cause = "every sample of this log is marked as invalid"
        raise refusal(source.file, "", cause, "Run them again with `inspect eval-retry`.", "missing")
    shuffled = dig(header, "dataset", "shuffled") or dig(header, "config", "sample_shuffle")
    return Log(
        source.file,
        [setup],
        records,
        task=text_in(header.get("task")),
        run_id=text_in(header.get("run_id")),
        started_at=moment_in(dig(document, "stats", "started_at")) or moment_in(header.get("created")),
        ordering=f"As Inspect scheduled the samples, {'shuffled' if shuffled else 'not shuffled'}.",
        concurrency=ordinal_in(dig(header, "config", "max_samples")),
        main_scorer=scores.main_scorer(document),
        scales=scores.scales_in(samples, scorers),
        headline=scores.reducer_figure(document, epochs or 1),
        likely_rules=lambda scorer, cases: [] if reordered else likely_rules(scorers, scorer, cases),
    )


def _planned(document: dict[str, Json], epochs: int) -> int:
    """How many answers the run set out to get. `dataset.samples` would be the size of the whole dataset."""
    chosen = dig(document, "eval", "dataset", "sample_ids")
    if isinstance(chosen, list):
        return len(chosen) * epochs
    return ordinal_in(dig(document, "results", "total_samples")) or 0


def _setup(document: dict[str, Json]) -> Setup:
    header = document["eval"]
    service, _, model = header["model"].partition("/")
    if not re.fullmatch(r"[\w-]+", service):  # the model is a path, with no provider before it
        service, model = "unknown", header["model"]
    if "/" in model and (service == "openai-api" or model.partition("/")[0] in _HOSTS):
        host, _, model = model.partition("/")
        service += f"/{host}"
    model = model or service
    settings = mapping_in(header.get("model_generate_config")) | mapping_in(dig(document, "plan", "config"))
    version = text_in(dig(header, "packages", "inspect_ai"))
    retries, reruns = integer_in(settings.get("max_retries")), integer_in(dig(header, "config", "retry_on_error"))
    setup = Setup(
        model,
        model_id=model,
        route=route_of(service, header.get("model_base_url")),
        sdk_version=version and f"inspect_ai {version}",
        parameters=settings,
        retry_policy=f"Inspect's max_retries was {'left at its default' if retries is None else retries}"
        + (f", and retry_on_error was {reruns}." if reruns else "."),
        batched={bool(settings.get("batch"))},
        off_list_price=has_own_price(header.get("model_args")),
    )
    if task := text_in(header.get("task")):
        steps = [[step.get("solver"), step.get("params")] for step in objects_in(dig(document, "plan", "steps"))]
        system = [settings["system_message"]] if settings.get("system_message") else []
        digest = short_digest([steps, header.get("task_args") or {}, *system])
        task_version = public_name(id_in(header.get("task_version")) or "0")
        setup.prompt_version = f"Inspect task {public_name(task)}, version {task_version}, plan {digest}"
    if how := _UNFINISHED.get(str(document.get("status"))):
        setup.notes.append(f"Inspect's run did not finish: it {how}.")
    chosen, size = dig(header, "dataset", "sample_ids"), ordinal_in(dig(header, "dataset", "samples"))
    if isinstance(chosen, list) and size and len(chosen) < size:
        setup.notes.append(f"Inspect was told to run only {len(chosen):,} of the dataset's {size:,} samples.")
    return setup


def _case(sample: Json, source: LogFile, place: str) -> SourceCase:
    case_id = id_in(dig(sample, "metadata", source.id_key) if source.id_key else dig(sample, "id"))
    if case_id is None:
        raise source.lacks_id(place, "this sample has no `id`", "Give the log as Inspect wrote it.")
    messages = _input_messages(sample, with_media=True)
    is_one_text = len(messages) == 1 and messages[0]["role"] == "user"
    case_input: Json = messages[0]["content"] if is_one_text else {"messages": messages}
    if choices := _choices(sample):
        lettered = {_letter(index): choice for index, choice in enumerate(choices)}
        case_input = ({"question": case_input} if is_one_text else case_input) | {"choices": lettered}
    key = portable(sample.get("target"))
    return SourceCase(case_id, case_input, None if key in ("", []) else key, class_in(sample.get("metadata")))


def _asked(sample: dict[str, Json], case: SourceCase, reordered: bool) -> Asked:
    """What a sample asked. System messages count as part of the prompt, and not of the question."""
    own = _input_messages(sample, with_media=False)
    question = "\n".join(message["content"] for message in own if message["role"] != "system")
    sent = [message for message in objects_in(sample.get("messages")) if message.get("source") != "generate"]
    texts = [message["content"] for message in own if message["role"] == "system"]
    texts += [_text_of(message, sample) for message in sent if message.get("role") in ("system", "user")]
    prompt = "\n".join(dict.fromkeys(texts))
    return Asked(question or None, None if prompt in ("", question) else prompt, _choices(sample), case.key, reordered)


def _transcript(sample: dict[str, Json], setup: Setup, file: str, place: str) -> list[Message] | None:
    """What an agent did, from its first message on. The prompts before that, and any system message, stay private."""
    messages = [message for message in objects_in(sample.get("messages")) if message.get("source") != "input"]
    if all(message.get("role") != "tool" for message in messages):
        return None
    setup.disclosures[_TRANSCRIPTS] += 1
    own = [message for message in messages if message.get("role") != "system"]
    own = list(dropwhile(lambda message: message.get("role") != "assistant", own))
    return read_cell(messages_in, with_attachments(own, sample), file, place)


def _input_messages(sample: dict[str, Json], *, with_media: bool) -> list[dict[str, str]]:
    stated = sample.get("input")
    messages = []
    for message in [{"content": stated}] if isinstance(stated, str) else objects_in(stated):
        role = message["role"] if message.get("role") in ("system", "assistant", "tool") else "user"
        lines = [*(_media_in(message, sample) if with_media else ()), _text_of(message, sample)]
        messages.append({"role": role, "content": "\n".join(filter(None, lines))})
    return messages


def _text_of(message: dict[str, Json], sample: dict[str, Json]) -> str:
    return answer_text(with_attachments(message.get("content"), sample))


def _media_in(message: dict[str, Json], sample: dict[str, Json]) -> list[str]:
    """Return a placeholder with a digest for each picture or sound, since the original is a path or too large."""
    parts = [part for part in objects_in(message.get("content")) if part.get("type") in _MEDIA]
    digests = [short_digest(with_attachments(part.get(part["type"]), sample), 8) for part in parts]
    return [f"[{part['type']} {digest}, not shown here]" for part, digest in zip(parts, digests, strict=True)]


def _choices(sample: dict[str, Json]) -> list[str]:
    choices = sample.get("choices")
    return list(map(str, choices)) if isinstance(choices, list) else []


def _letter(index: int) -> str:
    return chr(ord("A") + index) if index < _LETTERS else str(index - _LETTERS + 1)
