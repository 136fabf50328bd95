"""Reads promptfoo's results: one JSON document, or JSONL, which has the same rows and nothing about the run."""

import re
from collections import Counter
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.names import sha256
from generator.evidence.problems import refusal, shown
from generator.evidence.records.values import Json
from generator.ingest.harnesses.allowlist import public_name, route_of
from generator.ingest.harnesses.log import Log, LogFile, Record, Setup, moment_in, ordinal_in
from generator.ingest.harnesses.promptfoo.cases import assertions_in, case_in, input_names, template_of
from generator.ingest.harnesses.promptfoo.grades import OVERALL, judgements_in, likely_rules
from generator.ingest.harnesses.promptfoo.replies import observed_in
from generator.providers.batches import listed_rows
from generator.providers.lookup import dig, id_in, integer_in, mapping_in, objects_in, text_in
from generator.providers.prices import has_own_price
from generator.providers.usage import sum_of_counts

_SERVICE_AND_MODEL = re.compile(r"([\w.-]+):(?:(?:chat|completion|responses|messages|converse):)?(?!//)(.+)")
_NOT_SERVICES = ("file", "exec", "python", "golang", "ruby", "webhook", "arn")  # a script or an address follows these


class Column(NamedTuple):
    """A column of promptfoo's table: one provider with one prompt. Each becomes a configuration."""

    position: int
    provider: str
    label: str
    prompt: str


def recognises(first: dict[str, Json]) -> bool:
    has_rows = isinstance(dig(first, "results", "results"), list)
    return has_rows or not first.keys().isdisjoint({"evalId", "testCase", "promptIdx"})


def read(source: LogFile) -> Log:
    head, rows = _head_and_rows(source)
    columns = [_column(row, source.file, place) for place, row in rows]
    in_order = sorted(dict.fromkeys(columns), key=lambda column: column.position)
    declared = {column: _declared(column, dig(head, "config", "providers")) for column in in_order}
    setups = {column: _setup(column, declared[column], head) for column in in_order}
    for column, name in _names(in_order).items():
        setups[column].name = name
    options = mapping_in(dig(head, "config", "evaluateOptions")) | mapping_in(head.get("runtimeOptions"))
    templates = [text_in(prompt.get("raw")) or "" for prompt in objects_in(dig(head, "results", "prompts"))]
    variables = input_names([row for _, row in rows], templates)

    records = []
    for (place, row), column in zip(rows, columns, strict=True):
        setup = setups[column]
        setup.off_list_price |= has_own_price(dig(row, "prompt", "config"))
        observed = observed_in(row, declared[column], setup, source.file, place)
        case, asked = case_in(row, variables, source, place)
        repetition = sum_of_counts(row.get("repeatIndex") or 0, 1)
        record = Record(setup, case.id, repetition, [observed], place, id_in(row.get("id")), case, asked)
        record.planned = ordinal_in(dig(row, "testCase", "options", "repeat")) or ordinal_in(options.get("repeat"))
        record.judgements = judgements_in(row)
        records.append(record)
    return Log(
        source.file,
        list(setups.values()),
        records,
        run_id=text_in(head.get("evalId")),
        started_at=moment_in(dig(head, "metadata", "evaluationCreatedAt") or dig(head, "results", "timestamp")),
        ordering="As promptfoo scheduled its tests, prompts and providers." if head else None,
        concurrency=ordinal_in(options.get("maxConcurrency")),
        main_scorer=OVERALL if any(assertions_in(row) and row.get("gradingResult") for _, row in rows) else None,
        likely_rules=lambda scorer, cases: likely_rules(cases) if scorer in (None, OVERALL) else [],
    )


def _head_and_rows(source: LogFile) -> tuple[dict[str, Json], list[tuple[str, Json]]]:
    """Return the whole results document (empty for a file of bare rows), and each row with its position in the file."""
    head: dict[str, Json] = {}
    rows: list[tuple[str, Json]] = []
    for place, document in source.documents:
        if isinstance(results := dig(document, "results", "results"), list):
            if head:
                raise refusal(source.file, place, "a second evaluation starts here", "Give each its own file.", "shape")
            head = document
            rows += listed_rows("", results)
        else:
            rows += listed_rows(place, document) if isinstance(document, list) else [(place, document)]
    return head, rows


def _column(row: Json, file: str, place: str) -> Column:
    provider = text_in(dig(row, "provider", "id")) or text_in(dig(row, "provider"))
    if not provider:
        cause = f"expected a promptfoo result with a provider, found {shown(row)}"
        raise refusal(file, place, cause, "Give the file that `promptfoo eval --output results.json` writes.", "shape")
    prompt = text_in(row.get("promptId"))
    if prompt and not re.fullmatch("[0-9a-f]+", prompt):
        prompt = sha256(jsontext.encode(prompt))
    if not prompt and template_of(row):  # older results have no ID, which is this digest
        prompt = sha256(jsontext.encode(template_of(row)))
    label = text_in(dig(row, "provider", "label"))
    return Column(ordinal_in(row.get("promptIdx")) or 0, provider, label or "", prompt or "")


def _names(columns: list[Column]) -> dict[Column, str]:
    """Name each column after its provider's label, with a suffix only where two need telling apart."""
    names = {column: public_name(column.label or column.provider) for column in columns}
    by_prompt = {column: f"-prompt-{column.prompt[:8]}" for column in columns}
    by_position = {column: f"-{column.position + 1}" for column in columns}
    for suffix in (by_prompt, by_position):
        variants = Counter(name for name, _ in {(name, suffix[column]) for column, name in names.items()})
        names = {column: name + suffix[column] if variants[name] > 1 else name for column, name in names.items()}
    return names


def _setup(column: Column, declared: dict[str, Json], head: dict[str, Json]) -> Setup:
    """A column's model and settings, as yet unnamed. `declared` is its provider in promptfoo's configuration."""
    setup, settings = Setup(None), mapping_in(declared.get("config"))
    setup.is_named_after_path = not column.label and public_name(column.provider) != column.provider
    if (named := _SERVICE_AND_MODEL.fullmatch(column.provider)) and named[1] not in _NOT_SERVICES:
        setup.route = route_of(named[1], settings.get("apiBaseUrl") or settings.get("apiHost")) if declared else None
        setup.model_id = named[2]
    if version := text_in(dig(head, "metadata", "promptfooVersion")):
        setup.sdk_version = f"promptfoo {version}"
    # promptfoo's own prompt ID is a digest of the label, which stays the same when the text changes.
    template = text_in(dig(head, "results", "prompts", column.position, "raw"))
    if digest := sha256(jsontext.encode(template)) if template else column.prompt:
        setup.prompt_version = f"promptfoo prompt {digest[:16]}"
    if declared:
        setup.parameters = settings
        retries = integer_in(settings.get("maxRetries"))
        setup.retry_policy = (
            "None: promptfoo's maxRetries was 0."
            if retries == 0
            else f"promptfoo's maxRetries was {'left at its default' if retries is None else retries}. "
            "Its results show only the last request of each test, so any retries have no rows."
        )
    return setup


def _declared(column: Column, providers: Json) -> dict[str, Json]:
    """Find a column's provider in the configuration: an ID, {id, label, config}, or {<id>: {label, config}}."""
    entries: list[dict[str, Json]] = []
    for entry in providers if isinstance(providers, list) else [providers]:
        if isinstance(entry, str):
            entries.append({"id": entry})
        elif isinstance(entry, dict):
            entries += [entry] if "id" in entry else [{"id": key} | mapping_in(value) for key, value in entry.items()]
    if column.label:
        labelled = [entry for entry in entries if entry.get("label") == column.label]
        matches = [entry for entry in labelled if entry["id"] == column.provider] or labelled
    else:
        wanted = _short_id(column.provider)
        matches = [entry for entry in entries if not entry.get("label") and _short_id(str(entry["id"])) == wanted]
    return matches[0] if len(matches) == 1 else {}


def _short_id(provider: str) -> str:
    """A provider's ID without the kind of API, so that openai:chat:gpt-5 equals openai:gpt-5."""
    return _SERVICE_AND_MODEL.sub(r"\1:\2", provider)
