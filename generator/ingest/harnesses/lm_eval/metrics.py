"""Which of the numbers in lm-eval's samples are scores of one reply, and what they mean."""

import math
import re
from statistics import fmean

from generator.evidence.records.values import Json
from generator.ingest.harnesses.allowlist import public_name
from generator.ingest.harnesses.common import number_in
from generator.ingest.harnesses.log import Judgement, Scale
from generator.providers.lookup import dig, mapping_in, objects_in, text_in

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
        """The row's scores, which are about the first of its replies. A vote among repeats is about none of them."""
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
        """lm-eval's own figures, where they are not the mean over all answers and so may differ from ours."""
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
        steps = filter_steps(self.config, filter_name)
        if not steps:
            return filter_name == "none"  # the default filter takes the first reply
        functions = [step.get("function") for step in steps]
        return "take_first" in functions and all(function in _PER_REPLY for function in functions)


def filter_steps(config: dict[str, Json], filter_name: str) -> list[dict[str, Json]]:
    chains = (entry for entry in objects_in(config.get("filter_list")) if entry.get("name") == filter_name)
    return objects_in(dig(next(chains, None), "filter"))


def _filter_of(row: Row) -> str:
    return text_in(row.get("filter")) or "none"


def _name_of(metric: str, filter_name: str) -> str:
    return f"{public_name(metric)},{public_name(filter_name)}"
