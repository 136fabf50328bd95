"""Inspect's logs: JSON as it is, and .eval through Inspect's own reader."""

import io
from importlib import import_module

from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Asked
from generator.evidence.records.values import Json
from generator.ingest.harnesses.inspect.replies import attempts_in, with_attachments
from generator.ingest.harnesses.inspect.rules import likely_rules
from generator.ingest.harnesses.inspect.scores import judgements_in, main_scorer, scorers_in
from generator.ingest.harnesses.log import Log, Record, Setup, Source, moment_in, ordinal_in
from generator.ingest.harnesses.settings import (
    class_in,
    portable,
    request_parameters,
    route_of,
    short_digest,
    without_folders,
)
from generator.ingest.runs.run import SourceCase
from generator.providers.bodies import answer_text
from generator.providers.lookup import dig, id_in, mapping_in, objects_in, text_in
from generator.providers.prices import has_own_price

_HOSTS = ("azure", "bedrock", "vertex")  # as in openai/azure/<model>
_LETTERS = 26  # past Z, Inspect numbers the choices from 1
_SHUFFLED = "Inspect shuffled the choices for each attempt, so the letters in a reply are not those of its case."


def unpack_eval(data: bytes, file: str) -> Json:
    """An .eval archive as the JSON log that it stands for. Its layout is Inspect's to change."""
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


def read(source: Source) -> Log:
    (place, document), *others = source.documents
    header = dig(document, "eval")
    if others or not text_in(dig(header, "model")):
        cause = "expected one Inspect log, with `eval.model` and `samples`"
        place = others[0][0] if others else place
        raise refusal(source.file, place, cause, "Give each log as Inspect wrote it.", "shape")
    samples = document.get("samples")
    if not samples or not isinstance(samples, list):
        raise refusal(source.file, "", "this log holds no samples", "Run the task without --no-log-samples.", "missing")
    setup, scorers = _setup(document), scorers_in(document)
    steps = objects_in(dig(document, "plan", "steps"))
    reordered = any(dig(step, "params", "shuffle") for step in steps if "multiple_choice" in str(step.get("solver")))
    if reordered:
        setup.notes.append(_SHUFFLED)
    records = []
    for number, sample in enumerate(samples, 1):
        place = f"sample {number}"
        case = _case(sample, source, place)
        attempts = attempts_in(sample, case.id, header["model"], setup, reordered)
        record = Record(setup, case.id, sample.get("epoch", 1), attempts, place, id_in(sample.get("uuid")), case)
        record.asked = _asked(sample, case, reordered)
        record.judgements = judgements_in(sample, scorers)
        record.planned = ordinal_in(dig(header, "config", "epochs"))
        records.append(record)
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
        main_scorer=main_scorer(document),
        likely_rules=lambda scorer, cases: [] if reordered else likely_rules(scorers.get(scorer or ""), cases),
    )


def _setup(document: dict[str, Json]) -> Setup:
    header = document["eval"]
    service, _, model = header["model"].partition("/")
    if "/" in model and (service == "openai-api" or model.partition("/")[0] in _HOSTS):
        host, _, model = model.partition("/")
        service += f"/{host}"
    model = without_folders(model or service)
    settings = mapping_in(header.get("model_generate_config")) | mapping_in(dig(document, "plan", "config"))
    version = text_in(dig(header, "packages", "inspect_ai"))
    retries, reruns = settings.get("max_retries"), dig(header, "config", "retry_on_error")
    setup = Setup(
        model,
        model_id=model,
        route=route_of(service, header.get("model_base_url")),
        sdk_version=version and f"inspect_ai {version}",
        parameters=request_parameters(settings),
        retry_policy=f"Inspect's max_retries was {'left at its default' if retries is None else shown(retries)}"
        + (f", and retry_on_error was {shown(reruns)}." if reruns else "."),
        batched={bool(settings.get("batch"))},
        off_list_price=has_own_price([settings, header.get("model_args")]),
    )
    if task := text_in(header.get("task")):
        steps = [[step.get("solver"), step.get("params")] for step in objects_in(dig(document, "plan", "steps"))]
        digest = short_digest([steps, header.get("task_args") or {}])
        setup.prompt_version = f"Inspect task {task}, version {header.get('task_version', 0)}, plan {digest}"
    if (status := document.get("status")) not in (None, "success"):
        setup.notes.append(f"Inspect's run did not finish: its status is {shown(status)}.")
    return setup


def _case(sample: Json, source: Source, place: str) -> SourceCase:
    case_id = id_in(dig(sample, "metadata", source.id_key) if source.id_key else dig(sample, "id"))
    if case_id is None:
        raise source.lacks_id(place, "this sample has no `id`", "Give the log as Inspect wrote it.")
    messages = _input_messages(sample)
    is_one_text = len(messages) == 1 and messages[0]["role"] == "user"
    case_input: Json = messages[0]["content"] if is_one_text else {"messages": messages}
    if choices := _choices(sample):
        lettered = {_letter(index): choice for index, choice in enumerate(choices)}
        case_input = ({"question": case_input} if is_one_text else case_input) | {"choices": lettered}
    key = portable(sample.get("target"))
    return SourceCase(case_id, case_input, None if key in ("", []) else key, class_in(sample.get("metadata")))


def _asked(sample: dict[str, Json], case: SourceCase, reordered: bool) -> Asked:
    """The system's messages belong to the prompt, and not to the question."""
    own = _input_messages(sample)
    question = "\n".join(message["content"] for message in own if message["role"] != "system")
    sent = [message for message in objects_in(sample.get("messages")) if message.get("source") != "generate"]
    texts = [message["content"] for message in own if message["role"] == "system"]
    texts += [_text_of(message, sample) for message in sent if message.get("role") in ("system", "user")]
    prompt = "\n".join(dict.fromkeys(texts))
    return Asked(question or None, None if prompt in ("", question) else prompt, _choices(sample), case.key, reordered)


def _input_messages(sample: dict[str, Json]) -> list[dict[str, str]]:
    stated = sample.get("input")
    messages = [{"role": "user", "content": stated}] if isinstance(stated, str) else objects_in(stated)
    return [{"role": text_in(item.get("role")) or "user", "content": _text_of(item, sample)} for item in messages]


def _text_of(message: dict[str, Json], sample: dict[str, Json]) -> str:
    """Pictures and sounds are left out: they are local paths, or too large for a case."""
    return answer_text(with_attachments(message.get("content"), sample))


def _choices(sample: dict[str, Json]) -> list[str]:
    choices = sample.get("choices")
    return list(map(str, choices)) if isinstance(choices, list) else []


def _letter(index: int) -> str:
    return chr(ord("A") + index) if index < _LETTERS else str(index - _LETTERS + 1)
