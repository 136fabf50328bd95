"""The rules that may suit replies to somebody else's prompt, judging by the keys and by some of the replies."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from generator.evidence.formats import FORMAT_2
from generator.evidence.kits.cases import Case
from generator.evidence.pointers import field_key, field_path
from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.kits import UNWRAP_STEPS, KitSettings, RuleSettings, UnwrapStep
from generator.evidence.records.values import FORMAT, Json
from generator.evidence.scoring.parser import Parser
from generator.evidence.scoring.unwrap import Unparsed
from generator.ingest.kits import blueprints, cells, plain_text
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.fields import InferredField, infer_fields

_FORGIVING = Parser("json", UNWRAP_STEPS, {}, {}, FORMAT_2)
_UNFENCING = Parser("json", ("reasoning", "fence"), {}, {}, FORMAT_2)
_WRAPPINGS: dict[str, tuple[UnwrapStep, ...]] = {
    "bare JSON": (),
    "JSON, bare or in a code fence": ("fence",),
    "JSON, wherever it stands in the reply": ("fence", "prose"),
}
_LOOSE = RuleSettings("equals", whitespace="collapse", case="fold", ignore="punctuation")


class Guess(NamedTuple):
    name: str  # for messages
    settings: KitSettings
    cases: list[Case]


class ObjectReply(NamedTuple):
    case_id: str
    members: dict[str, Json]


def object_replies(samples: Sequence[Attempt]) -> list[ObjectReply]:
    """The JSON objects in some replies, if most of them hold one."""
    texts = [attempt for attempt in samples if attempt.output]
    found = []
    for attempt in texts:
        with suppress(Unparsed):
            if isinstance(value := _FORGIVING.parse(str(attempt.output)).value, dict):
                found.append(ObjectReply(attempt.case_id, value))
    return found if 2 * len(found) > len(texts) else []


def needed_steps(samples: Sequence[Attempt]) -> tuple[UnwrapStep, ...]:
    """The least unwrapping that reads as many of these replies as any does."""

    def readable(steps: tuple[UnwrapStep, ...]) -> int:
        parser, count = Parser("json", ("reasoning", *steps), {}, {}, FORMAT_2), 0
        for attempt in samples:
            with suppress(Unparsed):
                parser.parse(attempt.output or "")
                count += 1
        return count

    return max(_WRAPPINGS.values(), key=readable)


def under_fields(cases: list[Case], fields: Sequence[str]) -> list[Case]:
    """A lone column of keys goes under the one field that needs a key, or else its objects hold the fields."""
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


def guess_rules(cases: list[Case], replies: list[ObjectReply], choices: Choices, file: str) -> list[Guess]:
    """The first is what `new` would infer. The others are worth keeping only if a source's verdicts bear them out."""
    cases, mark = (cases, None) if choices.text else _without_working(cases)
    if replies:
        cases = under_fields(cases, _answering_keys(cases, replies))
    elif all(isinstance(key, dict) for case in cases for key in case.expected.values()):
        cases = under_fields(cases, [])
    fields = infer_fields(cases, choices, file)
    for field in fields:
        _refuse_doubtful_versions(field, choices, file)
    if [field.rule.rule for field in fields] == ["assertions"]:
        return [Guess("each case's own assertions", blueprints.text_settings(fields), cases)]
    are_one_line = all(plain_text.is_one_line(case.expected.get(field.name)) for case in cases for field in fields)
    if replies or (len(fields) > 1 and not are_one_line):
        return list(_for_json(fields, cases, choices))
    guesses = []
    if are_one_line:
        fields, cases = plain_text.for_text(fields, cases, choices.decimal, file)
        fields = [_as_number(field, choices) for field in fields]
        guesses.append(Guess("the answer, found in the text", blueprints.text_settings(fields), cases))
    if mark:
        settings = blueprints.text_settings(fields)
        settings.extract = {fields[0].name: rf"(?m)^{mark} *(.+)"}
        guesses.append(Guess(f"the number after {mark}", settings, cases))
    return guesses + (list(_for_whole_reply(fields[0], cases)) if len(fields) == 1 else [])


def guess_list_rules(cases: list[Case]) -> Iterator[Guess]:
    """For replies that are lists, like their keys: the tools that were called, or the names that were found."""
    [name] = cases[0].expected
    rules = {
        "the key's items, in any order": RuleSettings("set", whitespace="collapse"),
        "the key's items, in any order and letter case": RuleSettings("set", whitespace="collapse", case="fold"),
        "the key's items, in their order": RuleSettings("equals", whitespace="collapse"),
    }
    for about, rule in rules.items():
        for wrapping, steps in _WRAPPINGS.items():
            if "prose" in steps:  # which finds only objects
                continue
            settings = blueprints.json_settings([InferredField(name, rule, [], {})], steps)
            settings.headline = "f1" if rule.rule == "set" else settings.headline
            yield Guess(f"{about}, as {wrapping}", settings, cases)


def are_lists(cases: list[Case], samples: Sequence[Attempt]) -> bool:
    """Whether each key is one list, and most replies are lists too."""
    if not all([*map(type, case.expected.values())] == [list] for case in cases):
        return False
    texts = [attempt.output for attempt in samples if attempt.output]
    found = 0
    for text in texts:
        with suppress(Unparsed):
            found += isinstance(_UNFENCING.parse(text).value, list)
    return 2 * found > len(texts)


def _refuse_doubtful_versions(field: InferredField, choices: Choices, file: str) -> None:
    """JSON holds amounts in quotes as often as it does versions."""
    keys = {number: key for number, key in enumerate(field.answers.values(), 1) if isinstance(key, str)}
    is_settled = choices.decimal or field.name in (*choices.text, *choices.labels)
    if not is_settled and cells.are_plain_numerals([*keys.values()]) and (found := cells.doubtful_version(keys)):
        remedy = f"For numbers, add --decimal point. To keep the keys as written, add --text {shown(field.name)}."
        raise refusal(file, field.name, f"{shown(keys[found])} {cells.VERSION_OR_NUMBER}", remedy, "ambiguous")


def _without_working(cases: list[Case]) -> tuple[list[Case], str | None]:
    """Where every key is a worked solution, its result is the key and the rest its rationale. Also gives their mark."""
    shortened, mark = [], None
    for case in cases:
        keys = list(case.expected.values())
        if len(keys) != 1 or not (end := cells.end_of_working(keys[0])):
            return cases, None
        shortened.append(case._replace(expected=dict.fromkeys(case.expected, end["amount"]), rationale=keys[0]))
        mark = end["mark"]
    return shortened, mark


def _answering_keys(cases: list[Case], replies: list[ObjectReply]) -> list[str]:
    """Where replies give the answer of a lone column: under its name, or the key that most often holds it."""
    given = Counter(key for reply in replies for key in reply.members)
    keys = {case.id: next(iter(case.expected.values()), None) for case in cases}
    inner = {name for key in keys.values() if isinstance(key, dict) for name in key}
    if given.keys() & {*cases[0].expected, *inner}:
        return list(given)
    holding = Counter(
        name for reply in replies for name, value in reply.members.items() if _bare(value) == _bare(keys[reply.case_id])
    )
    return [field_key((name,)) for name, _ in (holding or given).most_common(1)]


def _bare(value: Json) -> str:
    return "".join(filter(str.isalnum, cells.spelled(value).casefold()))


def _for_json(fields: list[InferredField], cases: list[Case], choices: Choices) -> Iterator[Guess]:
    """Nobody asked these replies for our types, so a number may stand in quotes, in a reply or in the key."""
    numeric = [_as_number(field, choices) if len(field.answers) == len(cases) else field for field in fields]
    variants = {
        "": numeric,
        ", in any letter case and order": [field._replace(rule=_loosened(field)) for field in numeric],
    }
    if numeric != fields:
        variants[", with numbers as they are written"] = fields
    for suffix, variant in variants.items():
        for name, steps in _WRAPPINGS.items():
            yield Guess(name + suffix, blueprints.json_settings(variant, steps), cases)


def _loosened(field: InferredField) -> RuleSettings:
    if field.rule.rule not in ("equals", "set"):
        return field.rule
    return RuleSettings("set" if field.types == ["array"] else "equals", whitespace="collapse", case="fold")


def _as_number(field: InferredField, choices: Choices) -> InferredField:
    """If its keys are numbers, or texts that spell amounts."""
    if field.rule.rule == "equals" and field.types == ["number"]:
        return field._replace(rule=RuleSettings("number", decimal="comma" if choices.decimal == "comma" else None))
    if field.name in (*choices.text, *choices.labels) or not cells.are_plain_numerals(list(field.answers.values())):
        return field
    return field._replace(rule=plain_text.number_rule("point"))


def _for_whole_reply(field: InferredField, cases: list[Case]) -> Iterator[Guess]:
    def guess(name: str, rule: RuleSettings, key_of: Callable[[Json], Json] = lambda key: key) -> Guess:
        settings = KitSettings(FORMAT, {field.key: rule}, output="text", unwrap=["reasoning"])
        keys = [{field.name: key_of(case.expected.get(field.name))} for case in cases]
        return Guess(name, settings, [case._replace(expected=key) for case, key in zip(cases, keys, strict=True)])

    if "array" in field.types:
        yield guess("the whole reply is one of the keys", RuleSettings("one_of", "collapse", "fold", "punctuation"))
        yield guess("the reply contains one of the keys", RuleSettings("assertions"), _contains("contains-any"))
        return
    yield guess("the whole reply is the key", RuleSettings("equals", whitespace="collapse"))
    yield guess("the whole reply is the key, in any letter case", _LOOSE)
    if field.rule.rule == "number":
        yield guess("the reply's first number", field.rule)
    yield guess("the reply contains the key", RuleSettings("assertions"), _contains("contains"))
    yield guess("the reply contains the key, in any letter case", RuleSettings("assertions"), _contains("icontains"))


def _contains(kind: str) -> Callable[[Json], Json]:
    return lambda key: [{"type": kind, "value": key if isinstance(key, list) else cells.spelled(key)}]
