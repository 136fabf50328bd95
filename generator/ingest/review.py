"""Review sheets: listing the replies that need a person's grade, and reading the verdicts that were filled in."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import astuple, replace

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.evidence.names import sha256
from generator.evidence.pointers import ABSENT
from generator.evidence.problems import Problems, refusal, shown
from generator.evidence.receipts.parts import Part, Scored
from generator.evidence.records.attempts import Attempt, Grade, Opinion
from generator.evidence.records.values import Json
from generator.evidence.scoring.rules import Field
from generator.evidence.scoring.scales import GradeVerdict
from generator.ingest.columns.verdicts import is_parts
from generator.ingest.kits.cells import spelled
from generator.ingest.tables.sheets import as_cells, is_same_text

COLUMNS = ("id", "case", "input", "expected", "rationale", "output", "field", "answer", "allowed", "verdict", "reason")

_DECIMAL_COMMA = re.compile(r"^(-?[0-9]+),([0-9]+)$")
_YES_OR_NO = {"yes": True, "no": False, "pass": True, "fail": False}


class Item(Struct):
    """One thing to review: a field of a reply to a case. Attempts that gave the same reply share an item."""

    attempt: Attempt  # any one of those attempts
    field: Field
    waits: bool = False  # some attempt has no grade for it yet
    is_judged: bool = False  # a model or a program has graded some attempt, and a person may check that
    grades: list[Grade] = []  # from anyone else


Items = dict[str, Item]  # by ID


def item_id(kit: Kit, attempt: Attempt, field_name: str) -> str:
    """The ID of one field of one output. It starts with a letter, so that no spreadsheet takes it for a number."""
    case, calls = attempt.case_id, jsontext.plain(attempt.tool_calls or [])
    identity = [case, kit.input_digests[case], field_name, attempt.output or "", calls]
    if attempt.context or attempt.transcript:
        identity.append(jsontext.plain([attempt.context, attempt.transcript]))
    return "r-" + sha256(jsontext.dump_line(identity))[:20]


def add_items(items: Items, kit: Kit, part: Part, machines: Collection[str]) -> None:
    """Collect in `items` the answers of one part of a receipt that a person or a judge could grade.

    `machines` names the graders that are models or programs, whose grades a person may check and replace.
    """
    for result in part.attempts:
        attempt = result.attempt
        for name, grade in _gradable(result).items():
            item = items.setdefault(item_id(kit, attempt, name), Item(attempt, kit.fields_by_name[name]))
            if grade is None:
                item.waits = True
            elif grade.by not in machines:
                item.grades.append(grade)
            elif result.assessment and any(found.grade == grade for found in result.assessment.judgements):
                item.is_judged = True


def sheet_rows(kit: Kit, items: Items, *, judged: bool) -> Iterator[list[str]]:
    """Yield a sheet row for each item that needs a grade and, if `judged`, each that a model or program graded.

    The rows are sorted by digest, so their order does not show which model answered.
    """
    for key, item in sorted(items.items()):
        if item.waits or (judged and item.is_judged):
            case, attempt = kit.cases[item.attempt.case_id], item.attempt
            value = ABSENT if kit.is_all_graded else kit.parser.parse(attempt.output or "", attempt.tool_calls).value
            question = [
                case.id,
                _with_steps(readable(case.input), attempt),
                readable(item.field.pick(case.expected)),
                case.rationale,
            ]
            reply = [reply_text(attempt), item.field.name, readable(item.field.pick(value))]
            yield [key, *question, *reply, _allowed(item.field), "", ""]


def _with_steps(question: str, attempt: Attempt) -> str:
    """The question followed by the attempt's passages and transcript, which a reviewer needs to judge it."""
    passages = [f"Retrieved passage: {text}" for text in attempt.context or ()]
    return "\n\n".join([question, *passages, *(readable(jsontext.plain(turn)) for turn in attempt.transcript or ())])


def read_grades(rows: Iterable[tuple[str, dict[str, str]]], items: Items, by: str, file: str) -> dict[str, Grade]:
    """Return a dict from item ID to each new or changed grade in a filled-in sheet. Blank verdicts are skipped."""
    problems = Problems()
    found: dict[str, tuple[Grade, str]] = {}
    for place, cells in problems.gathered(rows):
        if not cells["verdict"].strip():
            continue
        with problems.gathering():
            key = cells["id"].strip()
            item = _item_in(cells, items.get(key), file, place)
            verdict = _verdict_in(cells["verdict"].strip(), item.field, file, place)
            grade = Grade(by, verdict, cells.get("reason", "").strip() or None)
            first, first_place = found.setdefault(key, (grade, place))
            if first.verdict != verdict:
                cause = f"this verdict conflicts with {shown(first.verdict)} on {first_place}, for the same output"
                raise refusal(file, place, cause, "Keep one of the two rows.", "duplicate")
            if not item.waits and (other := _conflicting_grade(item, grade)):
                cause = f"this verdict conflicts with the recorded {shown(other.verdict)} by {shown(other.by)}"
                raise refusal(file, place, cause, "Clear it: only its own grader can change a grade.", "duplicate")
    problems.raise_any()
    return {key: grade for key, (grade, _) in found.items() if _changes_receipt(items[key], grade)}


def with_grades(kit: Kit, result: Scored, new: Mapping[str, Grade], yielding: Collection[str]) -> Attempt:
    """Return the attempt with the `new` grades added.

    A grader may overwrite its own grade, or that of a grader in `yielding`, which is then kept under `replaces`.
    """
    attempt = result.attempt
    for name, old in _gradable(result).items():
        grade = new.get(item_id(kit, attempt, name))
        if grade and (old is None or old.by == grade.by or old.by in yielding):
            replaced = old and (old.replaces if old.by == grade.by else Opinion(*astuple(old)[:-1]))
            attempt.grades = (attempt.grades or {}) | {name: replace(grade, replaces=replaced)}
    return attempt


def _gradable(result: Scored) -> dict[str, Grade | None]:
    """Return a dict from field name to its grade, with None for a field that still needs one."""
    verdict = result.verdict
    waiting: dict[str, Grade | None] = dict.fromkeys((*verdict.ungraded_fields, *verdict.needs_review))
    return waiting | (result.attempt.grades or {}) if verdict.schema_pass else {}


def _conflicting_grade(item: Item, grade: Grade) -> Grade | None:
    if any(old.by == grade.by for old in item.grades):
        return None
    return next((old for old in item.grades if old.verdict != grade.verdict), None)


def _changes_receipt(item: Item, grade: Grade) -> bool:
    corrects = any(old.by == grade.by and replace(old, replaces=None) != grade for old in item.grades)
    return item.waits or item.is_judged or corrects


def _item_in(cells: dict[str, str], item: Item | None, file: str, place: str) -> Item:
    remedy = "A verdict holds only for the exact output. Make a new sheet with --sheet, and grade this one there."
    if item is None:
        cause = f"the receipt has no output with the id {shown(cells['id'])}: the output has changed, or the id has"
        raise refusal(file, place, cause, remedy, "changed")
    if "output" in cells and not is_same_text(cells["output"], as_cells(reply_text(item.attempt))[0]):
        cause = f"the output has changed: it is not the one that the receipt has for case {shown(item.attempt.case_id)}"
        raise refusal(file, place, cause, remedy, "changed")
    return item


def _verdict_in(text: str, judged: Field, file: str, place: str) -> GradeVerdict:
    """Read a typed verdict, whose letter case or decimal mark a spreadsheet may have changed."""
    keys = judged.settings.scale or {}
    # Where lower is better, "pass" would be read as true, which is the worst score.
    plain_words = {} if judged.scale.lower_is_better else _YES_OR_NO
    words: Mapping[str, GradeVerdict] = {key.casefold(): key for key in keys} if keys else plain_words
    for verdict in (text if text in keys else None, words.get(text.casefold()), _spelled_in_json(text)):
        if verdict is not None and judged.scale.score(verdict) is not None:
            return verdict
    raise refusal(file, place, f"unknown verdict {shown(text)}", f"Write {_allowed(judged)}.", "shape")


def _spelled_in_json(text: str) -> GradeVerdict | None:
    value = jsontext.parsed_if_json(_DECIMAL_COMMA.sub(r"\1.\2", text.lower()))
    return value if is_parts(value) or isinstance(value, int | float) else None


def _allowed(judged: Field) -> str:
    if judged.settings.scale:
        return f"one of: {' / '.join(judged.settings.scale)}"
    if judged.settings.range or judged.scale.lower_is_better:
        return f"a score {judged.scale.bounds_in_words}, where {judged.settings.better or 'higher'} is better"
    return "yes, no, or a score from 0 to 1" if judged.is_graded else "yes or no"


def reply_text(attempt: Attempt) -> str:
    calls = [f"Tool call {call.name}: {call.arguments}" for call in attempt.tool_calls or ()]
    return "\n".join(filter(None, [attempt.output, *calls]))


def readable(value: Json) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {spelled(member)}" for key, member in value.items())
    return "" if value is ABSENT else spelled(value)
