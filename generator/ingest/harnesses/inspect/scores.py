"""What Inspect's scorers said, what their numbers mean, and which of them are models."""

import re
from typing import NamedTuple

from generator.evidence.records.values import Json
from generator.ingest.harnesses.allowlist import public_name
from generator.ingest.harnesses.log import Judgement, Scale, number_in, reason_in
from generator.providers.lookup import dig, mapping_in, objects_in, text_in

# Inspect's `value_to_float`. Its letters stand for correct, partial, incorrect and no answer.
_SCORE_OF_WORD = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0, "yes": 1.0, "no": 0.0}
_LOWER_IS_BETTER = ("perplexity", "target_perplexity")
_SCORER_FAILED = ("grader_failed", "scoring_failed")
_NO_GRADE = "Grade not found in model output"  # older versions score this as incorrect


class Scorer(NamedTuple):
    function: str  # like `match`, even if the scorer is logged as `match1`
    options: dict[str, Json]
    asks_a_model: bool


def scorers_in(document: dict[str, Json]) -> dict[str, Scorer]:
    """The log's scorers, under the names that its samples' scores have."""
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
    """Return the name of the scorer behind the log's main figure. If the log names none, Inspect uses the first."""
    scored = [mapping_in(sample.get("scores")) for sample in objects_in(document.get("samples"))]
    given = [(scorer, name) for found in scored for scorer in found for name, _ in _values(scorer, found[scorer])]
    headline = _headline(document)
    scorer = str(headline.get("scorer") or next(iter(scorers_in(document)), "")).rpartition("/")[2]
    # A scorer that gives several values has a name for each. A sample that it failed on has only the scorer's name.
    own = sorted((name for by, name in given if by == scorer), key=lambda name: "," not in name)
    stated = _name_of(scorer, text_in(headline.get("score") or headline.get("name")))
    return stated if stated in own else next(iter(own or [name for _, name in given]), None)


def scales_in(samples: list[dict[str, Json]], scorers: dict[str, Scorer]) -> dict[str, Scale]:
    scales = {_name_of(name, None): Scale(True) for name in scorers if scorers[name].function in _LOWER_IS_BETTER}
    for sample in samples:
        for scorer, entry in mapping_in(sample.get("scores")).items():
            scales |= {name: Scale(has_partial_credit=True) for name, value in _values(scorer, entry) if value == "P"}
    return scales


def judgements_in(sample: dict[str, Json], scorers: dict[str, Scorer]) -> dict[str, Judgement]:
    judgements = {}
    judges = _judges(sample)
    for scorer, entry in mapping_in(sample.get("scores")).items():
        explanation = dig(entry, "explanation")
        was_edited = any(edit.get("provenance") for edit in objects_in(dig(entry, "history")))
        if not was_edited and (dig(entry, "reason") in _SCORER_FAILED or str(explanation).startswith(_NO_GRADE)):
            continue
        reason = None if explanation == dig(sample, "output", "completion") else reason_in(explanation)
        for name, value in _values(scorer, entry):
            if (score := _score_in(value)) is None:
                continue
            if was_edited:
                judgements[name] = Judgement(score, "person", "an editor of Inspect's log", reason)
            elif scorers[scorer].asks_a_model:
                judge = judges.get(scorer) or public_name(text_in(scorers[scorer].options.get("model")) or "a model")
                judgements[name] = Judgement(score, "model", f"{judge} (Inspect's {public_name(scorer)})", reason)
            else:
                judgements[name] = Judgement(score, "program", f"Inspect's {name}", reason)
    return judgements


def reducer_figure(document: dict[str, Json], epochs: int) -> str | None:
    """Return our name for the way Inspect combined a sample's epochs, like `pass-any-3` for `max`, or else None."""
    reducer = str(_headline(document).get("reducer") or dig(document, "eval", "config", "epochs_reducer", 0))
    reducer = {"max": f"pass_at_{epochs}", "at_least_1": f"pass_at_{epochs}"}.get(reducer, reducer)
    reducer = f"pass_k_{epochs}" if reducer in ("min", f"at_least_{epochs}") else reducer
    found = re.fullmatch("pass_(at|k)_([0-9]{1,6})", reducer)
    if found is None or not 1 < int(found[2]) <= epochs:
        return None
    return f"pass-{'any' if found[1] == 'at' else 'all'}-{found[2]}"


def notes_on_figures(document: dict[str, Json], epochs: int) -> list[str]:
    """Return a note quoting each of Inspect's figures that is not a plain mean, and so may differ from ours."""
    notes = []
    for entry in objects_in(dig(document, "results", "scores")):
        metric, stated = next(iter(mapping_in(entry.get("metrics")).items()), ("", None))
        reducer = text_in(entry.get("reducer")) if epochs > 1 else None
        is_mean = metric in ("accuracy", "mean") and reducer in (None, "mean")
        if not is_mean and (value := number_in(dig(stated, "value"))) is not None:
            how = f", after it combined each sample's {epochs} epochs by `{public_name(reducer)}`" if reducer else ""
            scorer = public_name(str(entry.get("name")))
            notes.append(f"Inspect reports {public_name(metric)} {value:.4g} for {scorer}{how}.")
    return notes


def _headline(document: dict[str, Json]) -> dict[str, Json]:
    return mapping_in(dig(document, "results", "headline") or dig(document, "results", "scores", 0))


def _values(scorer: str, entry: Json) -> list[tuple[str, Json]]:
    """Return a score as (name, value) pairs. A score that is a dict gives a pair per entry, named `scorer,entry`."""
    value = dig(entry, "value")
    if isinstance(value, dict):
        return [(_name_of(scorer, key), item) for key, item in value.items()]
    return [(_name_of(scorer, None), value)]


def _name_of(scorer: str, key: str | None) -> str:
    return public_name(scorer) + (f",{public_name(key)}" if key else "")


def _score_in(value: Json) -> float | None:
    """A score as a number. None for NaN, which marks a sample as unscored, and for what Inspect cannot read either."""
    if isinstance(value, str) and (word := value if len(value) == 1 else value.lower()) in _SCORE_OF_WORD:
        return _SCORE_OF_WORD[word]
    return number_in(value)


def _judges(sample: dict[str, Json]) -> dict[str, str]:
    """The models that each scorer called for this sample."""
    models: dict[str, dict[str, None]] = {}
    scorer = None
    for event in objects_in(sample.get("events")):
        if event.get("event") in ("span_begin", "step") and event.get("type") == "scorer":
            scorer = text_in(event.get("name"))
        elif scorer and event.get("event") == "model" and text_in(event.get("model")):
            service, _, model = event["model"].partition("/")
            models.setdefault(scorer, {})[public_name(model or service)] = None
    return {name: " and ".join(called) for name, called in models.items()}
