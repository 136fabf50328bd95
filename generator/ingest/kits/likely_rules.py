"""Guessing rules for replies to somebody else's prompt, from the expected answers and the form of the replies.

A reply in prose gets the rule `answer`. Only expected answers like lists and objects are compared as JSON.
"""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from generator.evidence.formats import FORMAT_2
from generator.evidence.kits.cases import Case
from generator.evidence.pointers import field_key, field_path
from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.kits import UNWRAP_STEPS, KitSettings, RuleSettings, UnwrapStep
from generator.evidence.records.values import Json
from generator.evidence.scoring.parser import Parser
from generator.evidence.scoring.unwrap import Unparsed
from generator.ingest.kits import blueprints, cells
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.fields import InferredField, for_free_replies, has_repeats, infer_fields, is_scalar
from generator.ingest.results.replies import ONE_OF_RULES
from generator.ingest.results.request import Request

_OBJECT_FINDER = Parser("json", UNWRAP_STEPS, {}, {}, FORMAT_2)
_LIST_FINDER = Parser("json", ("reasoning", "fence"), {}, {}, FORMAT_2)
_TAG_OF_A_TOKEN = re.compile("[BI]-.+")


class Candidate(NamedTuple):
    """A set of rules to try, and the cases with their expected answers in the form that those rules need."""

    name: str  # for messages
    settings: KitSettings
    cases: list[Case]


class Replies:
    """The first replies of each model, and the JSON that they hold."""

    def __init__(self, samples: Sequence[Attempt]) -> None:
        self.texts = [attempt for attempt in samples if attempt.output]
        self.objects = _holding(dict, _OBJECT_FINDER, self.texts)
        self.are_objects = 2 * len(self.objects) > len(self.texts)
        self.are_lists = 2 * len(_holding(list, _LIST_FINDER, self.texts)) > len(self.texts)
        # Only what most replies share may shape the kit, so that one odd reply never changes how others are judged.
        uses = Counter(member for _, members in self.objects for member in members)
        self.usual_members = [member for member, count in uses.items() if 2 * count > len(self.objects)]

    def member_with_key(self, cases: list[Case], name: str) -> str | None:
        """Return the property of the JSON replies that most often equals the expected answer of the field `name`."""
        keys = {case.id: _letters_and_digits(case.expected.get(name)) for case in cases}
        holding = Counter(
            member
            for attempt, members in self.objects
            for member in self.usual_members
            if _letters_and_digits(members.get(member)) == keys[attempt.case_id]
        )
        return next((member for member, _ in holding.most_common(1)), None)


def _holding(kind: type, parser: Parser, attempts: list[Attempt]) -> list[tuple[Attempt, Json]]:
    found = []
    for attempt in attempts:
        with suppress(Unparsed):
            if isinstance(value := parser.parse(attempt.output or "").value, kind):
                found.append((attempt, value))
    return found


def _letters_and_digits(value: Json) -> str:
    return "".join(filter(str.isalnum, cells.spelled(value).casefold()))


def likely_rules(cases: list[Case], replies: Replies, request: Request, *, has_verdicts: bool) -> list[Candidate]:
    """Return the sets of rules that suit the expected answers and the replies, likeliest first.

    If the imported file has no verdicts to test them against, the first is used.
    """
    choices, file = request.choices, str(request.files[0])
    cases = cases if choices.text else _without_working(cases)
    if all(isinstance(key, dict) for case in cases for key in case.expected.values()):
        cases = under_fields(cases, replies.usual_members)
    fields = infer_fields(cases, choices, file)
    for field in fields:
        _refuse_doubtful_versions(field, choices, file)
    if fields[0].traits.key_lists_checks and len(fields) == 1:
        return [Candidate("each case's own assertions", blueprints.text_settings(fields), cases)]
    keys = [case.expected.get(field.name) for case in cases for field in fields]
    if len(fields) == 1 and replies.are_lists and all(isinstance(key, list) for key in keys):
        return _for_lists(fields[0], cases, request, has_verdicts=has_verdicts)
    if len(fields) > 1:
        is_free = all(map(is_scalar, keys)) and not replies.are_objects
    else:  # --unwrap says how JSON is to be read, so it asks for the rules of JSON
        is_free = not replies.are_objects or (all(map(is_scalar, keys)) and not request.unwrap)
    if not is_free:
        return _for_objects(fields, cases, replies, request)
    if has_verdicts and any(isinstance(item, dict) for key in keys for item in (key if type(key) is list else [key])):
        return []  # no rule compares prose with objects, such as an agent's expected actions, so the verdicts stand
    _refuse_enumerations(fields[0], replies, file)
    fields, cases = for_free_replies(fields, cases, choices, file)
    return [Candidate("the reply's final answer", blueprints.text_settings(fields), cases)]


def under_fields(cases: list[Case], fields: Sequence[str]) -> list[Case]:
    """Rearrange expected answers that came from a single column, so that they stand under the names in `fields`.

    Objects that hold the fields are unpacked. Otherwise, if there is only one field, the column takes its name.
    """
    columns = {name for case in cases for name in case.expected}
    names = {field_path(field)[0] for field in fields}
    if len(columns) != 1 or columns <= names:
        return cases
    [column] = columns
    keys = [case.expected.get(column) for case in cases]
    if all(isinstance(key, dict) for key in keys) and (
        len(names) != 1 or any(names & key.keys() for key in keys if key)
    ):
        return [case._replace(expected=case.expected[column]) for case in cases]
    if len(names) == 1:
        return [case._replace(expected=dict.fromkeys(names, key)) for case, key in zip(cases, keys, strict=True)]
    return cases


def _for_objects(fields: list[InferredField], cases: list[Case], replies: Replies, request: Request) -> list[Candidate]:
    """Rules for replies that are JSON objects. They allow any wrapping, since no prompt of ours asked for bare JSON."""
    is_unused_name = len(fields) == 1 and fields[0].name not in replies.usual_members
    if is_unused_name and (member := replies.member_with_key(cases, fields[0].name)):
        cases = under_fields(cases, [field_key((member,))])
        fields = [fields[0]._replace(name=member)]
    fields = [_with_numerals(field, request.choices) if len(field.answers) == len(cases) else field for field in fields]
    wrappings: dict[str, Sequence[UnwrapStep]] = {"JSON, wherever it stands in the reply": ("fence", "prose")}
    wrappings = {"JSON": ()} if request.unwrap else wrappings | {"bare JSON": ()}
    return [Candidate(name, blueprints.json_settings(fields, steps), cases) for name, steps in wrappings.items()]


def _with_numerals(field: InferredField, choices: Choices) -> InferredField:
    """Give a field of numbers the rule `number`, which also reads a number in quotes."""
    if field.types == ["number"]:
        return field._replace(rule=RuleSettings("number", decimal="comma" if choices.decimal == "comma" else None))
    if field.name in (*choices.text, *choices.labels) or not cells.are_plain_numerals(list(field.answers.values())):
        return field
    return field._replace(rule=RuleSettings("number", thousands=",", find="first"))


def _for_lists(field: InferredField, cases: list[Case], request: Request, *, has_verdicts: bool) -> list[Candidate]:
    """Return rules to try where replies and expected answers are both lists, such as lists of the tools called."""
    keys, stated = list(field.answers.values()), request.choices.lists
    repeats = any(map(has_repeats, keys))
    rules = {
        "unordered": RuleSettings("set", whitespace="collapse", repeats="count" if repeats else None),
        "ordered": RuleSettings("equals", whitespace="collapse"),
    }
    doubt = "one of them repeats an item" if repeats else _sign_of_positions(keys)
    if doubt and not stated and not has_verdicts:
        cause = f"the expected answers are lists in which an item's position may matter, since {doubt}"
        remedy = f"If not, add --lists unordered. If it does, run `{shlex.join(request.command)} --lists ordered`"
        raise refusal(str(request.files[0]), field.name, cause, remedy, "ambiguous")
    candidates = []
    for order in [stated] if stated else ["ordered"] if doubt else rules:
        settings = blueprints.json_settings([field._replace(rule=rules[order])], () if request.unwrap else ["fence"])
        settings.headline = "f1" if order == "unordered" else settings.headline
        candidates.append(Candidate(f"the key's items, {order}", settings, cases))
    return candidates


def _sign_of_positions(keys: list[list[Json]]) -> str | None:
    items = [item for key in keys for item in key]
    if any(isinstance(item, int | float) for item in items):
        return "they hold numbers or booleans"
    if any(isinstance(item, str) and _TAG_OF_A_TOKEN.fullmatch(item) for item in items):
        return "they hold tags like B-PER"
    return "all have the same length" if min(len(keys), len(keys[0])) > 1 and len(set(map(len, keys))) == 1 else None


def _refuse_enumerations(field: InferredField, replies: Replies, file: str) -> None:
    """Refuse replies that name several items of an expected list, since the rule `answer` would accept any one item."""
    for attempt in replies.texts:
        key, items = field.answers.get(attempt.case_id), map(str.strip, re.split("[,;\n]", attempt.output or ""))
        if isinstance(key, list) and len(set(items) & set(map(cells.spelled, key))) > 1:
            cause = (
                f"the expected answers are lists, and the reply {shown(attempt.output)} names several expected items"
            )
            remedy = f"If all the items are needed, save the replies as lists too. Or give {ONE_OF_RULES}."
            raise refusal(file, field.name, cause, remedy, "ambiguous")


def _refuse_doubtful_versions(field: InferredField, choices: Choices, file: str) -> None:
    """Refuse expected answers like "3.10", which could be versions or amounts, unless an option says which."""
    keys = {number: key for number, key in enumerate(field.answers.values(), 1) if isinstance(key, str)}
    is_settled = choices.decimal or field.name in (*choices.text, *choices.labels)
    if not is_settled and cells.are_plain_numerals([*keys.values()]) and (found := cells.doubtful_version(keys)):
        remedy = f"For numbers, add --decimal point. To keep the answers as written, add --text {shown(field.name)}."
        raise refusal(file, field.name, f"{shown(keys[found])} {cells.VERSION_OR_NUMBER}", remedy, "ambiguous")


def _without_working(cases: list[Case]) -> list[Case]:
    """Where an expected answer is a worked solution, expect only its result, and keep the solution as the rationale."""
    shortened = []
    for case in cases:
        keys = list(case.expected.values())
        if len(keys) == 1 and (end := cells.end_of_working(keys[0])):
            case = case._replace(expected=dict.fromkeys(case.expected, end["amount"]), rationale=keys[0])
        shortened.append(case)
    return shortened
