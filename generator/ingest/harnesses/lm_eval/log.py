"""Reads lm-evaluation-harness's samples (--log_samples), with what the results file beside them says of the run."""

import re
from pathlib import Path
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Asked, Observed
from generator.evidence.records.values import Json
from generator.ingest.harnesses.common import class_in, fields_in_prompts, portable, short_digest
from generator.ingest.harnesses.lm_eval.metrics import Metrics
from generator.ingest.harnesses.lm_eval.rules import likely_rules
from generator.ingest.harnesses.log import Log, LogFile, Record, Setup, moment_in, ordinal_in
from generator.ingest.runs.run import SourceCase
from generator.ingest.tables import inputs
from generator.providers.batches import listed_rows, read_documents
from generator.providers.bodies import completed
from generator.providers.lookup import dig, id_in, mapping_in, text_in

_SAMPLES_NAME = re.compile(
    r"samples_(?P<run>(?P<task>.+)_(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9.-]+))\.jsonl(?:\.gz|\.zip)?"
)
_HOLDS_THE_KEY = re.compile("answer|answer_?key|solution|target|label|gold", re.IGNORECASE)
_NO_TEXT = "the model wrote no text: these are the log-likelihoods that lm-eval measured for each continuation"
_NO_STATUS = "lm-eval records no status, finish reason, latency or usage: each response counts as completed."


class Sample(NamedTuple):
    """One row of lm-eval's samples: a document, its prompt and the replies to it."""

    place: str
    row: dict[str, Json]
    replies: list[Observed]  # one for each repeat
    prompt: str
    generation: dict[str, Json] | None  # the settings, if text was generated
    continuations: list[str]  # the texts whose likelihood was measured, if no text was generated


def recognises(first: dict[str, Json]) -> bool:
    return "resps" in first


def read(source: LogFile) -> Log:
    samples = []
    for line, document in source.documents:
        for place, row in listed_rows(line, document) if isinstance(document, list) else [(line, document)]:
            samples.append(_sample(row, source, place))
    name = _SAMPLES_NAME.fullmatch(source.path.name)
    task = name["task"] if name else None
    results = _results_beside(source.path, name["date"]) if name else {}
    metrics = Metrics(results, task or "", [sample.row for sample in samples])
    setup = _setup(samples, results, task or "", source)
    setup.notes += metrics.notes(max((len(sample.replies) for sample in samples), default=1))
    log = Log(source.file, [setup], _records(samples, setup, metrics, source), task=task, scales=metrics.scales)
    log.run_id = name["run"] if name else None
    log.started_at = moment_in(results.get("date"))  # the time in the files' names has no zone
    if not any(sample.continuations for sample in samples):
        log.likely_rules = lambda scorer, cases: likely_rules(metrics.config, scorer, cases)
    return log


def _setup(samples: list[Sample], results: dict[str, Json], task: str, source: LogFile) -> Setup:
    model, version = text_in(results.get("model_name")), text_in(results.get("lm_eval_version"))
    setup = Setup(model, model, text_in(results.get("model_source")), version and f"lm-eval {version}")
    setup.notes.append(_NO_STATUS)
    prompts = {_case_id(sample, source): text_in(sample.row.get("prompt_hash")) for sample in samples}
    if all(prompts.values()):
        setup.prompt_version = f"lm-eval prompts {short_digest(prompts)}"
    if len({jsontext.dump_line(sample.generation) for sample in samples}) == 1:
        setup.parameters = samples[0].generation
    size, chosen = (ordinal_in(dig(results, "n-samples", task, key)) or 0 for key in ("original", "effective"))
    if 0 < chosen < size:
        setup.notes.append(f"lm-eval was told to run only {chosen:,} of the task's {size:,} documents.")
    return setup


def _sample(row: Json, source: LogFile, place: str) -> Sample:
    responses = dig(row, "resps")
    if not isinstance(responses, list) or not responses:
        cause = f"expected an lm-eval sample with `resps`, found {shown(row)}"
        remedy = "Give a samples_*.jsonl file, which `lm_eval --log_samples` writes."
        raise refusal(source.file, place, cause, remedy, "shape")
    requests = _requests(row)
    prompt, second = text_in(dig(requests, 0, 0)) or "", dig(requests, 0, 1)
    texts = responses[0] if isinstance(responses[0], list) else [responses[0]]
    # lm-eval writes log-likelihoods as text too, so only the request's arguments tell a lone one from an answer.
    if (requests and not isinstance(second, dict)) or any(isinstance(text, list | float) for text in texts):
        if not source.makes_kit or not text_in(second):
            cause = "this sample holds log-likelihoods, not generated text, so there is no output to score"
            remedy = (
                "Import a task whose output_type is generate_until. `add` records a multiple-choice task's verdicts."
            )
            raise refusal(source.file, place, cause, remedy, "shape")
        return _sample_of_likelihoods(row, requests, place)
    if len(responses) > 1 or not texts or not all(isinstance(text, str) for text in texts):
        cause = f"expected the texts of one request in `resps`, found {shown(responses)}"
        remedy = "Import a task that makes one generate_until request for each document."
        raise refusal(source.file, place, cause, remedy, "shape")
    return Sample(place, row, [completed(text) for text in texts], prompt, second, [])


def _requests(row: dict[str, Json]) -> list[list[Json]]:
    """The arguments of each request. Older versions write lists, and newer ones mappings."""

    def values(holder: Json) -> list[Json]:
        names = sorted(mapping_in(holder), key=lambda name: (len(name), name))  # arg_9 comes before arg_10
        return holder if isinstance(holder, list) else [holder[name] for name in names]

    return [values(request) for request in values(row.get("arguments"))]


def _sample_of_likelihoods(row: dict[str, Json], requests: list[list[Json]], place: str) -> Sample:
    contexts = [str(dig(request, 0)) for request in requests]
    is_one_prompt = len(set(contexts)) == 1  # or else the choices are in the contexts, and share their ending
    continuations = [
        (("" if is_one_prompt else context) + str(dig(request, 1))).strip()
        for context, request in zip(contexts, requests, strict=True)
    ]
    lines = [f"{text}: {dig(row, 'resps', index, 0, 0)}" for index, text in enumerate(continuations)]
    reply = completed("\n".join(lines))
    reply.altered = _NO_TEXT
    return Sample(place, row, [reply], contexts[0], None, continuations)


def _records(samples: list[Sample], setup: Setup, metrics: Metrics, source: LogFile) -> list[Record]:
    fields = fields_in_prompts((_question_fields(sample.row), sample.prompt) for sample in samples)
    records: list[Record] = []
    # A sample is logged once for each filter, with the same responses every time.
    logged: dict[tuple[str, str, bytes], tuple[Record, list[Json]]] = {}
    for sample in samples:
        case_id, filter_name = _case_id(sample, source), sample.row.get("filter")
        identity = (case_id, sample.prompt, jsontext.dump_line(sample.row["resps"]))
        if identity not in logged or filter_name in logged[identity][1]:
            case, asked = _case(sample, case_id, fields)
            own = [
                Record(setup, case_id, repetition, [reply], sample.place, case=case, asked=asked)
                for repetition, reply in enumerate(sample.replies, 1)
            ]
            records += own
            logged[identity] = (own[0], [])
        first, filters = logged[identity]
        filters.append(filter_name)
        first.judgements |= metrics.judgements(sample.row, len(sample.replies))
    return records


def _case_id(sample: Sample, source: LogFile) -> str:
    case_id = id_in(dig(sample.row, "doc", source.id_key) if source.id_key else sample.row.get("doc_id"))
    if case_id is None:
        raise source.lacks_id(sample.place, "this sample has no `doc_id`", "Name a field of `doc` with --id-from.")
    return case_id


def _question_fields(row: dict[str, Json]) -> dict[str, Json]:
    """The fields of a sample's document that may be the question, without any that may be the key."""
    return {
        name: value
        for name, value in mapping_in(row.get("doc")).items()
        if isinstance(value, str | list) and value != row.get("target") and not _HOLDS_THE_KEY.fullmatch(name)
    }


def _case(sample: Sample, case_id: str, fields: set[str]) -> tuple[SourceCase, Asked | None]:
    """A sample's case and question. They come from the document, since the prompt differs from run to run."""
    row = sample.row
    question = portable({name: value for name, value in _question_fields(row).items() if name in fields})
    case_input: Json = question or sample.prompt
    if sample.continuations:
        case_input = (question or {"prompt": sample.prompt}) | {"continuations": sample.continuations}
    key = portable(row.get("target"))
    prompt = "\n".join([sample.prompt, *sample.continuations])
    asked = Asked(question or prompt, prompt if question else None, key=key) if prompt else None
    return SourceCase(case_id, case_input, key, class_in(row.get("doc"))), asked


def _results_beside(samples: Path, date: str) -> dict[str, Json]:
    """Read the results file that has the same time in its name as the samples. Empty if there is none."""
    paths = sorted(samples.parent.glob(f"*_{date}.json"), key=lambda path: not path.name.startswith("results_"))
    if not paths:
        return {}
    documents = read_documents(inputs.read(paths[0]), str(paths[0]))
    return mapping_in(next((document for _, document in documents), None))
