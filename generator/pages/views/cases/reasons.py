"""How an attempt was judged and why it failed, in words. Two values that differ are never written alike."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import ABSENT
from generator.evidence.problems import key_path
from generator.evidence.receipts.parts import Scored
from generator.evidence.records.attempts import Grade
from generator.evidence.records.manifests import Grader
from generator.evidence.records.values import Json
from generator.evidence.scoring.assertions import Assertion
from generator.evidence.scoring.scorer import is_cut_off
from generator.explanations.reasons import FieldResult, Members, Reasons
from generator.figures.figure import as_decimal
from generator.language.language import Language
from generator.pages.views.common import more_text

MOST_REASONS = 100  # for one output, or members of one list; the page says how many more there are

LONGEST_VALUE = 300

_CONTEXT = 20  # characters on each side of a difference
_SPACES = re.compile("  +")
_BLANK_LETTERS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0]")


class Reason(Struct, gc=False):
    text: str
    kind: Literal["", "held", "broken", "grade", "caution"] = ""
    quoted: str = ""  # the words of a grader, an error or a refusal
    raw: str = ""  # a judge's whole reply


def reply_reasons(kit: Kit, result: Scored, t: Language) -> list[Reason]:
    """Remarks on a reply that do not depend on its text, such as that it failed or was cut off."""
    row, verdict, reasons = result.attempt, result.verdict, []
    if row.altered:
        reasons.append(Reason(t("reason.altered", how=row.altered), "caution"))
    if result.decides and row.source_pass is not None and row.source_pass != (verdict.outcome == "accepted"):
        reasons.append(Reason(t("reason.source_accepted" if row.source_pass else "reason.source_rejected"), "caution"))
    if verdict.outcome == "transport":
        stated = (row.error.code, row.error.message) if row.error else ()
        detail = ": ".join(str(value) for value in stated if value is not None)
        return [*reasons, Reason(t(f"reason.transport.{row.transport_status}"), quoted=detail)]
    if verdict.outcome == "incomplete":
        reasons.append(Reason(t("reason.incomplete")))
    if row.refusal:
        reasons.append(Reason(t("reason.refusal"), quoted="" if row.refusal is True else row.refusal))
    if is_cut_off(kit, row):
        reasons.append(Reason(t("reason.finish", reason=row.finish_reason)))
    if verdict.matches_differ:
        reasons.append(Reason(t("reason.matches_differ")))
    return reasons


def text_reasons(why: Reasons, graders: Mapping[str, Grader], t: Language) -> list[Reason]:
    """Return the sentences that explain a verdict: parse and schema errors, then each field's checks and grades."""
    reasons = [Reason(t(f"reason.parse.{why.unparsed}"))] if why.unparsed else []
    for keyword, path, _ in why.schema_faults:
        key = f"reason.schema.{keyword}" if path else "reason.schema.whole"
        key = key if key in t.strings else "reason.schema.other_rule"
        reasons.append(Reason(t(key, field=key_path(path), keyword=keyword)))
    for result in why.fields:
        reasons += _field_reasons(result, graders, t)
    if len(reasons) > MOST_REASONS:
        return [*reasons[:MOST_REASONS], Reason(more_text(len(reasons), MOST_REASONS, t))]
    return reasons


def _field_reasons(result: FieldResult, graders: Mapping[str, Grader], t: Language) -> list[Reason]:
    name = result.field.name
    if result.cause:
        values = {"expected": value_text(result.expected, t), "answered": value_text(result.answered, t)}
        return [Reason(t(f"reason.answer.{result.cause}", field=name, **values))]
    if result.passed is None:
        return [Reason(t("reason.ungraded", field=name))]
    if result.grade:
        reasons = [_grade(result, result.grade, graders[result.grade.by], t)]
        if other := result.grade.replaces:
            said = {"grader": grader_text(graders[other.by], t), "verdict": value_text(other.verdict, t)}
            text = t("reason.field", field=name, text=t("reason.grade.replaced", **said))
            reasons.append(Reason(text, "grade", other.reason or "", other.reply or ""))
        return reasons
    if result.field.key_lists_checks:
        return [_assertion(name, part.assertion, part.held, t) for part in result.parts if part.assertion]
    if result.parts:
        return [Reason(t("reason.field", field=name, text=_numbered_parts(result, t)))]
    if result.passed:
        return []
    if result.members and (result.members.extras or result.members.misses):
        return [Reason(t("reason.field", field=name, text=_members(result.members, t)))]
    return [Reason(_wrong_answer(result, t))]


def assertion_text(assertion: Assertion, t: Language) -> str:
    """A phrase that says what an assertion requires of an answer."""
    return t(f"assertion.{assertion.type}", value=value_text(assertion.value, t))


def _wrong_answer(result: FieldResult, t: Language) -> str:
    rule, expected, answered = result.field.rule, result.expected, result.answered
    key = "reason.task.needs_review" if result.needs_review else f"reason.task.{rule}"
    values = {"field": result.field.name, "expected": value_text(expected, t), "answered": value_text(answered, t)}
    text = t(key if key in t.strings else "reason.task.equals", **values)
    if result.field.key_lists_answers:
        expected = _closest(expected, answered)
    difference = _first_difference(expected, answered, t) if result.field.key_shows_answer else ""
    return f"{text} {difference}" if difference else text


def _members(members: Members, t: Language) -> str:
    texts = [t("reason.members.hits", n=len(members.hits))]
    if members.extras:
        extras = _listed([extra.value for extra in members.extras], t)
        texts.append(t("reason.members.extras", n=len(members.extras), list=extras))
    if members.misses:
        texts.append(t("reason.members.misses", n=len(members.misses), list=_listed(members.misses, t)))
    return t.in_turn(texts)


def _listed(values: Sequence[Json], t: Language) -> str:
    texts = [value_text(value, t) for value in values[:MOST_REASONS]]
    return f"{', '.join(texts)} {more_text(len(values), MOST_REASONS, t)}".rstrip()


def _assertion(field: str, assertion: Assertion, held: bool, t: Language) -> Reason:
    text = t("reason.held" if held else "reason.broken", field=field, check=assertion_text(assertion, t))
    return Reason(text, "held" if held else "broken")


def _numbered_parts(result: FieldResult, t: Language) -> str:
    """For a field that is checked in several parts, say how many parts passed and give the numbers of the others."""
    failed = [number for number, part in enumerate(result.parts, 1) if not part.held]
    text = t("reason.parts", count=len(result.parts) - len(failed), n=len(result.parts))
    return text + " (" + t("reason.failed_parts", n=len(failed), list=_listed(failed, t)) + ")" if failed else text


def _grade(result: FieldResult, grade: Grade, grader: Grader, t: Language) -> Reason:
    if result.parts:
        verdict = _numbered_parts(result, t)
    elif isinstance(grade.verdict, bool) or result.score is None:
        verdict = t("reason.grade.passes" if result.passed else "reason.grade.fails")
    elif result.field.settings.scale:
        verdict = t("reason.grade.scored", verdict=value_text(grade.verdict, t), score=score_text(result, t))
    elif (mark := result.field.scale.pass_mark) is None:
        verdict = score_text(result, t)
    else:
        key = "reason.grade.meets" if result.passed else "reason.grade.misses"
        verdict = t(key, score=score_text(result, t), mark=t.decimal(as_decimal(mark)))
    by = t("figure.graded_by", names=grader_text(grader, t))
    text = t("reason.field", field=result.field.name, text=f"{verdict}, {by}")
    return Reason(text, "grade" if result.passed else "broken", t.english(grade.reason or ""), grade.reply or "")


def score_text(result: FieldResult, t: Language) -> str:
    scale = result.field.scale
    return "" if result.score is None else t.numbers.score(as_decimal(result.score), scale.high - scale.low)


def grader_text(grader: Grader, t: Language) -> str:
    return f"{grader.name} ({t(f'grader.{grader.kind}')})" if grader.kind else grader.name


def value_text(value: Json, t: Language) -> str:
    """A value as JSON, shortened if it is long."""
    return t("reason.absent") if value is ABSENT else written_value(jsontext.dumps(value))


def written_value(json_text: str) -> str:
    text = _SPACES.sub(lambda run: "␣" * len(run[0]), with_escapes(json_text[:LONGEST_VALUE]))
    return text if len(json_text) <= LONGEST_VALUE else text + "…"


def with_escapes(json_text: str) -> str:
    """The same JSON, with an escape for each character that has no shape or looks like a space."""
    if json_text.isascii():
        return json_text
    return "".join([_escape(character) if _is_unseen(character) else character for character in json_text])


def _first_difference(expected: Json, answered: Json, t: Language) -> str:
    """A sentence that locates the first difference between two values, if it is hard to see. Else empty."""
    if expected is ABSENT or answered is ABSENT:
        return ""
    are_texts = isinstance(expected, str) and isinstance(answered, str)
    ours, theirs = (value if are_texts else jsontext.dumps(value, sort_keys=True) for value in (expected, answered))
    position = shared_length(ours, theirs)
    is_late = position > 2 * _CONTEXT
    if ours == theirs or not (is_late or _look_alike(ours, theirs, position)):
        return ""
    excerpts = {"expected": _excerpt(ours, position, t), "answered": _excerpt(theirs, position, t)}
    return t("reason.difference", n=position + 1, **excerpts)


def _closest(options: list[Json], answered: Json) -> Json:
    """The option that shares the longest prefix with the answer."""
    written = "" if answered is ABSENT else jsontext.dumps(answered)
    return max(options, key=lambda option: shared_length(jsontext.dumps(option), written))


def shared_length(first: str, second: str) -> int:
    """How many characters two texts have in common at their start."""
    differing = (place for place, (ours, theirs) in enumerate(zip(first, second, strict=False)) if ours != theirs)
    return next(differing, min(len(first), len(second)))


def _look_alike(first: str, second: str, position: int) -> bool:
    if _shapes(first) == _shapes(second):
        return True
    # Letters of two scripts can look the same, such as a Cyrillic one in a Latin word.
    scripts = {unicodedata.name(text[position], "").partition(" ")[0] for text in (first, second) if text[position:]}
    return len(first) == len(second) and len(scripts) == 2 and (first[position] + second[position]).isalpha()


def _shapes(text: str) -> str:
    seen = "".join(filter(str.isprintable, _BLANK_LETTERS.sub("", text)))
    return unicodedata.normalize("NFKC", seen.replace(" ", ""))


def _excerpt(text: str, position: int, t: Language) -> str:
    start, end = max(position - _CONTEXT, 0), position + _CONTEXT
    around = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    there = f"U+{ord(text[position]):04X}" if text[position:] else t("reason.end_of_text")
    return f"{written_value(jsontext.dumps(around))} ({there})"


def _is_unseen(character: str) -> bool:
    return not character.isprintable() or bool(_BLANK_LETTERS.match(character))


def _escape(character: str) -> str:
    units = character.encode("utf-16-be", "surrogatepass").hex()
    return "".join(f"\\u{units[start : start + 4]}" for start in range(0, len(units), 4))
