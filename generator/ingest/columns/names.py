"""The column names that are recognised without an option, including the names of RAGAS's metrics.

A recognised column gets published, so each list is short and spelled out. A pattern like `*_prompt` would match
`system_prompt` too.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

_RAW = "reply|response|outputs?|completion|generation"
_EXTRACTED = "pred|prediction|predicted"
_PASS = "verdict|(?:is_)?correct|pass(?:ed)?|exact_match|em"
_SCORE = "score|reward"
_JUDGE = "(?:(?:judge|llm_judge|llm|human|grader)_)?"
_REASON = "reason|explanation|justification"

# The names of each role, in groups from the likeliest to the least likely.
_NAMES = {
    "input": [
        r"inputs|input(?:\..+)?|question|text|message|prompt",
        "query|instruction|problem|sentence|user_(?:input|prompt|question|query|message)",
    ],
    "expected": [
        "expected(?:[._-].+)?|__expected[0-9]*|answer|label|targets?|correct_answer|true_(?:answer|label)|ideal|y_true"
        "|(?:gold|golden|reference|ground_?truth)(?:_answer|_label)?"
    ],
    "reply": [
        f"(?:model_)?(?:{_RAW}|prediction)|model_answer",
        f"(?:llm|raw|actual|generated)_(?:{_RAW}|answer|text)",
        f"(?:y_)?(?:{_EXTRACTED})(?:_(?:ans|answer|label|class))?",
    ],
    "id": ["(?:case[_-]?|custom_)?id"],
    "class_name": ["class"],
    "rationale": ["rationale"],
    "example": ["example"],
    "repetition": ["repetition|epoch|repeat|trial|run_index"],
    "model_from": ["model(?:_(?:id|name))?|configuration_id"],
    "verdict": [f"{_JUDGE}(?:{_PASS})", f"{_JUDGE}(?:{_SCORE})"],
    "reason": [f"{_JUDGE}reason", "(?:judge|grader)_(?:explanation|reasoning)"],
}
_OF_ONE_MODEL = rf"(?i)(?!expected[_ .]|gold|reference|true)(.+)[_ .](?:{_RAW}|{_EXTRACTED}|answer|solution)"

# RAGAS's metrics. Each is a score from 0 to 1, with no pass mark. Some names end with a setting, like `(mode=f1)`.
_HIGHER = re.compile(
    r"(?:(?:(?:non_)?llm_|id_based_)?context_(?:precision|recall)(?:_with(?:out)?_reference)?"
    "|context_(?:entity_recall|utilization)|(?:nv_)?(?:context_relevance|response_groundedness)|nv_accuracy"
    "|faithfulness(?:_with_hhem)?|faithful_rate|relevance_rate|multi_modal_(?:faithfulness|relevance)"
    "|answer_(?:relevancy|correctness|similarity|accuracy)|factual_correctness|(?:semantic|non_llm_string)_similarity"
    "|(?:bleu|chrf|rouge|summary|data_compare)_score|exact_match|string_present|quoted_spans_alignment"
    "|agent_goal_accuracy|tool_call_(?:accuracy|f1)|topic_adherence"
    r"|llm_sql_equivalence_with_reference|sql_semantic_equivalence)(?:\(mode=\w+\))?"
)
_LOWER = re.compile(r"noise_sensitivity(?:\(mode=\w+\)|_\w+)?")


def known_as(role: str, columns: Iterable[str]) -> list[str]:
    """Return the columns whose names are usual for a role such as "reply". Spaces count as underscores.

    Each role has groups of names, likeliest first, and only the first group with a match is used.
    """
    spelled = {column: column.replace(" ", "_") for column in columns}
    for names in _NAMES[role]:
        if found := [column for column, name in spelled.items() if re.fullmatch(names, name, re.IGNORECASE)]:
            return found
    return []


def has_known_name(column: str) -> bool:
    return any(known_as(role, [column]) for role in _NAMES)


def model_of(column: str) -> str | None:
    """Return the model's name in a column name: `small` for `small_output` or `small.solution`, or else None."""
    return match[1] if (match := re.fullmatch(_OF_ONE_MODEL, column)) else None


def verdicts_beside(reply: str, columns: Iterable[str]) -> list[str]:
    """The columns that are named like the verdicts on one model's replies, as `small_correct` is."""
    model = model_of(reply) or reply
    return _after(model, _PASS, columns) or _after(model, _SCORE, columns)


def reasons_beside(verdict: str, columns: Iterable[str]) -> list[str]:
    """The columns that are named like the reasons for one column's verdicts, as `toxicity_reason` is."""
    return _after(re.sub("/score$", "", verdict), _REASON, columns)  # MLflow's are like `relevance/v1/score`


def _after(start: str, ends: str, columns: Iterable[str]) -> list[str]:
    return [column for column in columns if re.fullmatch(rf"(?i){re.escape(start)}[_ ./](?:{ends})", column)]


def ragas_direction(column: str) -> Literal["higher", "lower"] | None:
    """Whether higher or lower is better for one of RAGAS's own metrics. None for any other column."""
    return "higher" if _HIGHER.fullmatch(_plain(column)) else "lower" if _LOWER.fullmatch(_plain(column)) else None


def is_ragas_result(columns: Sequence[str]) -> bool:
    return "user_input" in map(_plain, columns) and any(map(ragas_direction, columns))


def ragas_passages(columns: Sequence[str]) -> str | None:
    return next((column for column in columns if _plain(column) == "retrieved_contexts"), None)


def _plain(column: str) -> str:
    return column.lower().replace(" ", "_")
