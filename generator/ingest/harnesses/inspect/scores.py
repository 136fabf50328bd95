"""What Inspect's scorers said, and which of them are models."""

from contextlib import suppress
from typing import NamedTuple

from generator.evidence.records.values import Json
from generator.ingest.harnesses.log import Judgement
from generator.ingest.harnesses.settings import reason_in, without_folders
from generator.providers.lookup import dig, mapping_in, objects_in, text_in

_SCORE_OF_WORD = {"c": 1.0, "p": 0.5, "i": 0.0, "n": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


class Scorer(NamedTuple):
    function: str  # `match`, also where a second one is logged as `match1`
    options: dict[str, Json]
    asks_a_model: bool


def scorers_in(document: dict[str, Json]) -> dict[str, Scorer]:
    """By the names that the samples' scores go by."""
    samples = objects_in(document.get("samples"))
    judged = {name for sample in samples for name in _judges(sample)}
    declared = [(entry.get("name"), entry.get("options")) for entry in objects_in(dig(document, "eval", "scorers"))]
    reported = [(entry.get("scorer"), entry.get("params")) for entry in objects_in(dig(document, "results", "scores"))]
    scorers: dict[str, Scorer] = {}
    for stated, options in declared or reported:  # older logs name their scorers only in the results
        name = function = str(stated).removeprefix("inspect_ai/").rpartition("/")[2]
        number = 0
        while declared and name in scorers:
            number += 1
            name = f"{function}{number}"
        scorers[name] = Scorer(function, mapping_in(options), name in judged or function.startswith("model_graded"))
    for sample in samples:
        for name in mapping_in(sample.get("scores")).keys() - scorers.keys():
            scorers[name] = Scorer(name, {}, name in judged or name.startswith("model_graded"))
    return scorers


def main_scorer(document: dict[str, Json]) -> str | None:
    headline = dig(document, "results", "headline")
    scorer, score = text_in(dig(headline, "scorer")), text_in(dig(headline, "score"))
    return scorer if score in (None, scorer) else f"{scorer},{score}"


def judgements_in(sample: dict[str, Json], scorers: dict[str, Scorer]) -> dict[str, Judgement]:
    """A scorer that gives several values has a judgement for each, under `scorer,key`."""
    judgements = {}
    judges = _judges(sample)
    for name, entry in mapping_in(sample.get("scores")).items():
        value, explanation = dig(entry, "value"), dig(entry, "explanation")
        reason = None if explanation == dig(sample, "output", "completion") else reason_in(explanation)
        values = {f"{name},{key}": item for key, item in value.items()} if isinstance(value, dict) else {name: value}
        for full_name, item in values.items():
            if (score := _score_in(item)) is None:
                continue
            if any(edit.get("provenance") for edit in objects_in(dig(entry, "history"))):
                judgements[full_name] = Judgement(score, "person", "an editor of Inspect's log", reason)
            elif scorers[name].asks_a_model:
                judge = judges.get(name) or text_in(scorers[name].options.get("model")) or "a model"
                judgements[full_name] = Judgement(
                    score, "model", f"{without_folders(judge)} (Inspect's {name})", reason
                )
            else:
                judgements[full_name] = Judgement(score, "program", f"Inspect's {full_name}", reason)
    return judgements


def _score_in(value: Json) -> float | None:
    """As Inspect's own metrics read a value. One outside 0 to 1 is on a scale whose pass the log does not state."""
    if isinstance(value, str):
        if value.lower() in _SCORE_OF_WORD:
            return _SCORE_OF_WORD[value.lower()]
        with suppress(ValueError):
            value = float(value)
    return float(value) if isinstance(value, int | float) and 0 <= value <= 1 else None


def _judges(sample: dict[str, Json]) -> dict[str, str]:
    """By scorer, the models that it called."""
    models: dict[str, dict[str, None]] = {}
    scorer = None
    for event in objects_in(sample.get("events")):
        if event.get("event") in ("span_begin", "step") and event.get("type") == "scorer":
            scorer = text_in(event.get("name"))
        elif scorer and event.get("event") == "model" and text_in(event.get("model")):
            service, _, model = event["model"].partition("/")
            models.setdefault(scorer, {})[without_folders(model or service)] = None
    return {name: " and ".join(called) for name, called in models.items()}
