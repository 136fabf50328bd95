"""Reads lm-evaluation-harness's samples (--log_samples) and results file, and mirrors its `exact_match` as rules."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Asked, Observed
from generator.evidence.records.kits import Extraction
from generator.evidence.records.values import Json
from generator.ingest.harnesses import mirrors
from generator.ingest.harnesses.allowlist import public_name
from generator.ingest.harnesses.log import (
    Judgement,
    Log,
    LogFile,
    Record,
    Scale,
    Setup,
    class_in,
    fields_in_prompts,
    moment_in,
    number_in,
    ordinal_in,
    portable,
    short_digest,
)
from generator.ingest.runs.run import LikelyRules, SourceCase
from generator.ingest.tables import inputs
from generator.providers.batches import listed_rows, read_documents
from generator.providers.bodies import completed
from generator.providers.lookup import dig, id_in, mapping_in, objects_in, text_in

_SAMPLES_NAME = re.compile(
    r"samples_(?P<run>(?P<task>.+)_(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9.-]+))\.jsonl(?:\.gz|\.zip)?"
)
_HOLDS_THE_KEY = re.compile("answer|answer_?key|solution|target|label|gold", re.IGNORECASE)
_NO_TEXT = "the model wrote no text: these are the log-likelihoods that lm-eval measured for each continuation"
_NO_STATUS = "lm-eval records no status, finish reason, latency or usage: each response counts as completed."

Row = dict[str, Json]

# Older samples do not list their metrics. Without a results file, only names like these are taken for one.
_USUAL_METRIC = re.compile(r"(?:\w+_)?(?:acc|exact_match|em|f1|pass_at_[0-9]+|math_verify)(?:_\w+)?|pass@[0-9]+")
# For these, a sample holds only an ingredient of the figure: a log-likelihood, or a pair of key and answer.
_NOT_AVERAGED = ("perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte", "bypass")
# The filters that look at each of a document's repeats by itself, or keep the first ones.
_PER_REPLY = (
    *("regex", "regex_pos", "multi_choice_regex", "remove_whitespace", "lowercase", "uppercase", "map", "format_span"),
    *("take_first", "take_first_k"),
)

_RULES_NAME = "lm-eval's exact_match"
_DEFAULT_PATTERN = r"#### (\-?[0-9\.\,]+)"  # of the `regex` filter
_SIGNS_IGNORED_BY = {"ignore_punctuation": mirrors.PUNCTUATION, "ignore_numbers": "0-9"}
_AFTER_SPACE_OR_THOUSANDS = r"(?<= )|(?<=\d)(?=(?:\d{3})+\b)"
_LIST_OF_TEXTS = re.compile(r"""\[(?:'[^']*'|"[^"]*")(?:, (?:'[^']*'|"[^"]*"))*\]""")


class Sample(NamedTuple):
    """One row of lm-eval's samples: a document, its prompt and the replies to it."""

    place: str
    row: Row
    replies: list[Observed]  # one for each repeat
    prompt: str
    generation: dict[str, Json] | None  # the settings, if text was generated
    continuations: list[str]  # the texts whose likelihood was measured, if no text was generated


class Metrics:
    """One task's metrics. lm-eval names each `metric,filter`, and so do we."""

    def __init__(self, results: dict[str, Json], task: str, rows: list[Row]) -> None:
        # `results` is the run's results file, and is empty if there is none.
        self.config = mapping_in(dig(results, "configs", task))
        self._reported = mapping_in(dig(results, "results", task))
        self._declared = {str(entry.get("metric")): entry for entry in objects_in(self.config.get("metric_list"))}
        self._directions = mapping_in(dig(results, "higher_is_better", task))
        scores: dict[tuple[str, str], list[float]] = {}
        for row in rows:
            for metric, score in self._scores_in(row).items():
                scores.setdefault((metric, _filter_of(row)), []).append(score)
        self._averaged = [key for key, values in scores.items() if self._is_averaged(*key, values)]
        self.scales = {_name_of(*key): Scale(self._is_lower_better(key[0])) for key in self._averaged}

    def judgements(self, row: Row, repeats: int) -> dict[str, Judgement]:
        """Return a dict from metric name to the score of the row's first reply.

        It is empty if the row's filter combines several replies, as a majority vote does.
        """
        filter_name = _filter_of(row)
        if repeats > 1 and not self._scores_first_reply(filter_name):
            return {}
        after = "" if filter_name == "none" else f" after its filter {public_name(filter_name)}"
        return {
            _name_of(metric, filter_name): Judgement(score, "program", f"lm-eval's {public_name(metric)}{after}")
            for metric, score in self._scores_in(row).items()
            if (metric, filter_name) in self._averaged
        }

    def notes(self, repeats: int) -> list[str]:
        """Return a note quoting those of lm-eval's figures that are not plain means, and so may differ from ours."""
        figures = []
        for name, stated in self._reported.items():
            metric, _, filter_name = name.partition(",")
            is_ours = repeats == 1 and (metric, filter_name) in self._averaged
            if metric in self._declared and not is_ours and (value := number_in(stated)) is not None:
                figures.append(f"{_name_of(metric, filter_name).removesuffix(',none')} {value:.4g}")
        how = f", with one answer chosen from each document's {repeats} repeats" if repeats > 1 else ""
        return [f"lm-eval reports {'; '.join(figures)}{how}."] if figures else []

    def _scores_in(self, row: Row) -> dict[str, float]:
        """A row's scores by metric. lm-eval saves a NumPy value as text, like "True" or "1.0"."""
        names = row.get("metrics")
        if not isinstance(names, list):
            names = [name for name in row if name in self._declared or _USUAL_METRIC.fullmatch(name)]
        scores = {name: number_in(row.get(name)) for name in names if isinstance(name, str)}
        return {name: score for name, score in scores.items() if score is not None}

    def _is_averaged(self, metric: str, filter_name: str, scores: list[float]) -> bool:
        """Whether lm-eval's figure is the mean of these scores, even if a task's own function worked it out."""
        aggregation = dig(self._declared, metric, "aggregation")
        if aggregation is None or metric in _NOT_AVERAGED:
            return metric not in _NOT_AVERAGED
        reported = number_in(self._reported.get(f"{metric},{filter_name}"))
        return aggregation in ("mean", "nanmean") or (reported is not None and math.isclose(reported, fmean(scores)))

    def _is_lower_better(self, metric: str) -> bool:
        return self._directions.get(metric, dig(self._declared, metric, "higher_is_better")) is False

    def _scores_first_reply(self, filter_name: str) -> bool:
        steps = _filter_steps(self.config, filter_name)
        if not steps:
            return filter_name == "none"  # the default filter takes the first reply
        functions = [step.get("function") for step in steps]
        return "take_first" in functions and all(function in _PER_REPLY for function in functions)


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
        log.likely_rules = lambda scorer, cases: _likely_rules(metrics.config, scorer, cases)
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


def _requests(row: Row) -> list[list[Json]]:
    """The arguments of each request. Older versions write lists, and newer ones mappings."""

    def values(holder: Json) -> list[Json]:
        names = sorted(mapping_in(holder), key=lambda name: (len(name), name))  # arg_9 comes before arg_10
        return holder if isinstance(holder, list) else [holder[name] for name in names]

    return [values(request) for request in values(row.get("arguments"))]


def _sample_of_likelihoods(row: Row, requests: list[list[Json]], place: str) -> Sample:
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


def _question_fields(row: Row) -> dict[str, Json]:
    """Return the fields of a sample's `doc` that may hold the question, but none that may hold the expected answer."""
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


def _filter_steps(config: dict[str, Json], filter_name: str) -> list[dict[str, Json]]:
    chains = (entry for entry in objects_in(config.get("filter_list")) if entry.get("name") == filter_name)
    return objects_in(dig(next(chains, None), "filter"))


def _filter_of(row: Row) -> str:
    return text_in(row.get("filter")) or "none"


def _name_of(metric: str, filter_name: str) -> str:
    return f"{public_name(metric)},{public_name(filter_name)}"


def _likely_rules(task: dict[str, Json], scorer: str | None, cases: list[SourceCase]) -> list[LikelyRules] | None:
    """Rules that mirror `exact_match`, after the task's filters and with its options. None if those are unknown.

    `task` is the task's configuration, which is empty without a results file. `scorer` is `metric,filter`.
    """
    first_filter = text_in(dig(task, "filter_list", 0, "name")) or "none"
    metric, _, filter_name = (scorer or f"exact_match,{first_filter}").partition(",")
    if metric != "exact_match" or not all(map(_targets, cases)):
        return []
    options = next((entry for entry in objects_in(task.get("metric_list")) if entry.get("metric") == metric), None)
    return _mirror(_filter_steps(task, filter_name), options, cases) if options else None


def _mirror(filters: list[dict[str, Json]], options: dict[str, Json], cases: list[SourceCase]) -> list[LikelyRules]:
    functions = [step.get("function") for step in filters]
    any_case = bool(options.get("ignore_case")) or "lowercase" in functions or "uppercase" in functions
    ignored = [pattern for pattern in options.get("regexes_to_ignore") or () if isinstance(pattern, str)]
    # Ignored signs may stand anywhere in the answer. A pattern that removes a run of text is meant for the key.
    noise = [pattern for pattern in ignored if not re.search(r"[*+]|\(\?[a-z]+\)", pattern)]
    signs = "".join(signs for option, signs in _SIGNS_IGNORED_BY.items() if options.get(option))
    noise += [f"[{signs}]"] if signs else []
    patterns = _extractions(filters)

    def keys(case: SourceCase) -> list[str]:
        return [_without(ignored, target) for target in _targets(case)]

    if not noise:
        return [mirrors.same_text(_RULES_NAME, cases, patterns, any_case=any_case, keys=keys)]
    gap = f"(?:{'|'.join(noise)})*"

    def pattern_of(case: SourceCase, pieces_of: Callable[[str], list[str]]) -> str:
        spelled = [gap.join(map(mirrors.literal, filter(None, pieces_of(key)))) for key in keys(case)]
        return f"{'(?i)' if any_case else ''}^{gap}{mirrors.any_of(spelled)}{gap}$"

    def at_likely_places(key: str) -> list[str]:
        return re.split(f"[{signs}]|{_AFTER_SPACE_OR_THOUSANDS}" if signs else _AFTER_SPACE_OR_THOUSANDS, key)

    def at_every_letter(key: str) -> list[str]:
        return list("".join(at_likely_places(key)))

    ways = (at_likely_places, at_every_letter)  # the second is exact, and hard to read
    return [mirrors.found_by(_RULES_NAME, partial(pattern_of, pieces_of=way), patterns) for way in ways]


def _extractions(filters: list[dict[str, Json]]) -> list[Extraction]:
    """Patterns that do what a task's filters do. `group_select` chooses among the matches, whatever its name says."""
    for step in reversed(filters):
        if step.get("function") in ("regex", "multi_choice_regex"):
            pattern = text_in(step.get("regex_pattern")) or _DEFAULT_PATTERN
            return mirrors.for_each_group(pattern, "last" if step.get("group_select") == -1 else "first")
    return [] if any(step.get("function") == "remove_whitespace" for step in filters) else [mirrors.UNTRIMMED]


def _targets(case: SourceCase) -> list[str]:
    """A case's accepted answers. lm-eval writes a list of them as Python prints it."""
    if isinstance(case.key, str) and _LIST_OF_TEXTS.fullmatch(case.key):
        return [quoted[1:-1] for quoted in re.findall(r"""'[^']*'|"[^"]*\"""", case.key)]
    return [key for key in mirrors.keys_of(case) if key]


def _without(ignored: list[str], text: str) -> str:
    for pattern in ignored:
        with suppress(re.error):
            text = re.sub(pattern, "", text)
    return text.strip()
