"""Rules that were inferred from the keys alone have nothing to bear them out. These are signs that they do not fit."""

from collections import Counter
from collections.abc import Sequence

from generator.evidence.kits.kit import Kit
from generator.evidence.problems import Refused, listed, refusal, shown
from generator.evidence.records.attempts import Attempt
from generator.evidence.scoring.scorer import score_attempt
from generator.ingest.results.replies import ONE_OF_RULES
from generator.ingest.results.sources import Results

_WORDS_OF_A_SENTENCE = 5
_MALFORMED = ("parse", "schema")
_BY_HAND = "To grade the replies by hand, give --rules with `output: text` and `fields: {answer: graded}`."


def doubt_in(kit: Kit, source: Results, samples: Sequence[Attempt], file: str) -> Refused | None:
    """`samples` are spread over the run."""
    replies = [attempt for attempt in samples if attempt.transport_status == "ok"]
    if not replies:
        return None
    outcomes = [score_attempt(kit, attempt).outcome for attempt in replies]
    counts = Counter(outcomes)
    failing = [attempt for attempt, outcome in zip(replies, outcomes, strict=True) if outcome != "accepted"]
    unread = [attempt for attempt, outcome in zip(replies, outcomes, strict=True) if outcome in _MALFORMED]
    remedy = (
        f"Check the columns, or give --rules that suit these replies. {verdict_advice(source)}"
        "If the replies really fail so, give --trust-rules."
    )
    if _has_sentences_for_keys(kit) and 2 * counts["accepted"] < len(replies):
        cause, examples = "the keys are sentences, which a right reply need not repeat word for word", failing
        remedy = verdict_advice(source) + f"{_BY_HAND} If a reply must be the very key, give --trust-rules."
    elif examples := [attempt for attempt in failing if _enumerates_key(kit, attempt)]:
        cause = "the keys are lists, and a reply names several of a key's items in plain text"
        remedy = f"If all the items are needed, save the replies as lists too. Or give {ONE_OF_RULES}."
    elif 5 * len(unread) > 4 * len(replies):
        cause, examples = "the inferred rules find no answer in most replies", unread
    elif source.columns and _credits_nothing(kit, source):  # a log is sure of which part is the key
        cause, examples = "the inferred rules accept no reply", failing
    else:
        return None
    example = examples[0]
    keys = [*kit.cases[example.case_id].expected.values()]
    cause += f". For the key {shown(keys[0] if len(keys) == 1 else keys)}, a reply is {shown(example.output, 160)}"
    return refusal(file, "", cause, _advice_on_form(kit, example) + remedy, "ambiguous")


def verdict_advice(source: Results) -> str:
    if not source.spare_verdicts:
        return ""
    option = "--verdicts, one for each model" if source.columns and source.columns.models else "--verdict"
    columns = listed(source.spare_verdicts, 12)
    return f"Among {columns}, a column may grade the replies, with 1 or true for the best: name it with {option}. "


def _has_sentences_for_keys(kit: Kit) -> bool:
    keys = [
        [field.pick(case.expected) for field in kit.judged if field.rule == "equals" and field not in kit.label_fields]
        for case in kit.ordered_cases
    ]
    long = [any(isinstance(key, str) and len(key.split()) >= _WORDS_OF_A_SENTENCE for key in own) for own in keys]
    return 2 * sum(long) > len(long)


def _enumerates_key(kit: Kit, attempt: Attempt) -> bool:
    """Whether a reply is like `get_time, get_weather`, where the rule would take either alone for right."""
    items = {item.strip() for item in (attempt.output or "").replace(";", ",").replace("\n", ",").split(",")}
    keys = (field.pick(kit.cases[attempt.case_id].expected) for field in kit.judged if field.rule == "one_of")
    return any(len(items.intersection(key)) > 1 for key in keys)


def _credits_nothing(kit: Kit, source: Results) -> bool:
    verdicts = (score_attempt(kit, entry.attempt) for entry in source.entries)
    return not any(verdict.outcome == "accepted" or any(found.hits for found in verdict.sets) for verdict in verdicts)


def _advice_on_form(kit: Kit, example: Attempt) -> str:
    text = (example.output or "").strip()
    if example.altered and text.startswith("{"):
        return "If the reply is one member of that object, name it by a dotted path, like COLUMN.text. "
    is_wrapped = "```" in text or text.find("{") > 0
    if kit.settings.output == "json" and is_wrapped and "prose" not in kit.settings.unwrap:
        steps = "fence" if "```" in text else "fence prose"
        return f"To read JSON that is wrapped like this, run the command again with --unwrap {steps}. "
    return ""
