"""The table that RAGAS makes of a result: the columns of its samples, and then a column for each metric."""

import re
from collections.abc import Sequence
from typing import Literal

# Each is a score from 0 to 1, with no pass mark. Some names end with a setting, like `(mode=f1)`.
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


def direction_of(column: str) -> Literal["higher", "lower"] | None:
    """Whether higher or lower is better for one of RAGAS's own metrics. None for any other column."""
    return "higher" if _HIGHER.fullmatch(_plain(column)) else "lower" if _LOWER.fullmatch(_plain(column)) else None


def is_result(columns: Sequence[str]) -> bool:
    return "user_input" in map(_plain, columns) and any(map(direction_of, columns))


def passages_among(columns: Sequence[str]) -> str | None:
    return next((column for column in columns if _plain(column) == "retrieved_contexts"), None)


def _plain(column: str) -> str:
    return column.lower().replace(" ", "_")
