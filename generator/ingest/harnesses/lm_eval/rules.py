"""Rules that mirror lm-eval's `exact_match`, after a task's filters and with its options."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from generator.evidence.records.kits import Extraction
from generator.evidence.records.values import Json
from generator.ingest.harnesses import mirrors
from generator.ingest.harnesses.lm_eval.metrics import filter_steps
from generator.ingest.runs.run import LikelyRules, SourceCase
from generator.providers.lookup import dig, objects_in, text_in

_NAME = "lm-eval's exact_match"
_DEFAULT_PATTERN = r"#### (\-?[0-9\.\,]+)"  # of the `regex` filter
_SIGNS_IGNORED_BY = {"ignore_punctuation": mirrors.PUNCTUATION, "ignore_numbers": "0-9"}
_AFTER_SPACE_OR_THOUSANDS = r"(?<= )|(?<=\d)(?=(?:\d{3})+\b)"
_LIST_OF_TEXTS = re.compile(r"""\[(?:'[^']*'|"[^"]*")(?:, (?:'[^']*'|"[^"]*"))*\]""")


def likely_rules(task: dict[str, Json], scorer: str | None, cases: list[SourceCase]) -> list[LikelyRules] | None:
    """Rules that mirror `exact_match`, after the task's filters and with its options. None if those are unknown.

    `task` is the task's configuration, which is empty without a results file. `scorer` is `metric,filter`.
    """
    first_filter = text_in(dig(task, "filter_list", 0, "name")) or "none"
    metric, _, filter_name = (scorer or f"exact_match,{first_filter}").partition(",")
    if metric != "exact_match" or not all(map(_targets, cases)):
        return []
    options = next((entry for entry in objects_in(task.get("metric_list")) if entry.get("metric") == metric), None)
    return _mirror(filter_steps(task, filter_name), options, cases) if options else None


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
        return [mirrors.same_text(_NAME, cases, patterns, any_case=any_case, keys=keys)]
    gap = f"(?:{'|'.join(noise)})*"

    def pattern_of(case: SourceCase, pieces_of: Callable[[str], list[str]]) -> str:
        spelled = [gap.join(map(mirrors.literal, filter(None, pieces_of(key)))) for key in keys(case)]
        return f"{'(?i)' if any_case else ''}^{gap}{mirrors.any_of(spelled)}{gap}$"

    def at_likely_places(key: str) -> list[str]:
        return re.split(f"[{signs}]|{_AFTER_SPACE_OR_THOUSANDS}" if signs else _AFTER_SPACE_OR_THOUSANDS, key)

    def at_every_letter(key: str) -> list[str]:
        return list("".join(at_likely_places(key)))

    ways = (at_likely_places, at_every_letter)  # the second is exact, and hard to read
    return [mirrors.found_by(_NAME, partial(pattern_of, pieces_of=way), patterns) for way in ways]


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
