"""The rules that judge a field. What they accept is part of the format: a change here changes old verdicts."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from copy import deepcopy
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import cached_property
from itertools import count

from msgspec import Struct

from generator.evidence import jsontext
from generator.evidence.formats import FORMAT_2, Conventions
from generator.evidence.kits.cases import Case
from generator.evidence.pointers import ABSENT, field_path, follow
from generator.evidence.problems import listed, refusal, shown, suggestion
from generator.evidence.records.attempts import Grade
from generator.evidence.records.kits import RULE_OPTIONS, Rule, RuleSettings
from generator.evidence.records.values import Json
from generator.evidence.records.verdicts import SetCounts
from generator.evidence.scoring import assertions
from generator.evidence.scoring.assertions import Assertion
from generator.evidence.scoring.equality import CanonicalForm, NumberReader, canonical_form, nfc, number_reader
from generator.evidence.scoring.scales import Scale

Functions = Mapping[str, Callable[..., object]]

_EXACT = Context(prec=MAX_PREC)
_DECIMAL_COMMA = re.compile("-?[0-9]+,[0-9]{1,2}")


class Judgement(Struct, frozen=True):
    """What a rule says of one field of one answer."""

    passed: bool | None  # None while it waits for a grade
    needs_review: bool = False  # the quote is real, and only a person can say whether it is a good one
    members: SetCounts | None = None
    parts: tuple[bool, ...] = ()
    grade: Grade | None = None  # the one that decided it
    score: Fraction | None = None  # of a graded field


PASSED, FAILED = Judgement(True), Judgement(False)
RIGHTLY_EMPTY = Judgement(True, members=SetCounts())  # a set with no member, as expected


class Field:
    """A part of the answer, with its rule. Each rule is a subclass."""

    def __init__(self, name: str, settings: RuleSettings, conventions: Conventions, folder: str) -> None:
        self.name = name
        self.path = field_path(nfc(name) if conventions.normalises else name)
        self.rule: Rule = settings.rule
        self.settings = settings
        self.key_shows_answer = settings.rule not in ("assertions", "custom", "graded", "human_review")
        self._conventions = conventions
        self._folder = folder

    @property
    def options(self) -> dict[str, Json]:
        """As kit.yaml states them, for showing."""
        return {key: value for key, value in sorted(jsontext.plain(self.settings).items()) if key != "rule"}

    @cached_property
    def canonical(self) -> CanonicalForm:
        return canonical_form(self.settings)

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.settings)

    def pick(self, value: Json) -> Json:
        return follow(value, self.path)

    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        """`answered` is this field of the answer."""
        return PASSED

    def fault_in_key(self, case: Case) -> str | None:
        """Why this case's expected answer cannot serve the rule."""
        return None

    def right_answer(self, case: Case) -> Json:
        """An answer that passes. ABSENT for a rule whose key shows none."""
        return self.pick(case.expected) if self.key_shows_answer else ABSENT


class Equals(Field):
    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        expected = follow(case.expected, self.path)
        if type(answered) is str and answered == expected:
            return PASSED
        return PASSED if self.canonical(answered) == self.canonical(expected) else FAILED


class OneOf(Field):
    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        return PASSED if self.canonical(answered) in map(self.canonical, self.pick(case.expected)) else FAILED

    def fault_in_key(self, case: Case) -> str | None:
        expected = self.pick(case.expected)
        if isinstance(expected, list) and expected:
            return None
        return f"the rule {self.rule} needs a list of accepted answers, found {shown_value(expected)}"

    def right_answer(self, case: Case) -> Json:
        return self.pick(case.expected)[0]


class QuoteFrom(OneOf):
    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        if not self._is_verbatim(answered, case):
            return FAILED
        if answered in self.pick(case.expected):
            return PASSED
        if grade is None:
            return Judgement(False, needs_review=True)
        return Judgement(self.scale.passes(grade.verdict), grade=grade)

    def fault_in_key(self, case: Case) -> str | None:
        if fault := super().fault_in_key(case):
            return fault
        if strays := [quote for quote in self.pick(case.expected) if not self._is_verbatim(quote, case)]:
            return f"{listed(strays)} is not verbatim in input.{self.settings.source}"
        return None

    def _is_verbatim(self, quote: Json, case: Case) -> bool:
        text = case.input.get(self.settings.source) if isinstance(case.input, dict) else None
        if not isinstance(quote, str) or not isinstance(text, str) or not quote.strip():
            return False
        return quote in (nfc(text) if self._conventions.normalises else text)


class Set(Field):
    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        expected = self.pick(case.expected)
        given, wanted = self.members(answered), self.members(expected)
        hits = len(given & wanted)
        if self._is_list(answered) and self._is_list(expected):
            passed = given == wanted
        else:
            passed = answered is None and expected is None
        if passed and not given:
            return RIGHTLY_EMPTY
        return Judgement(passed, members=SetCounts(hits, len(given) - hits, len(wanted) - hits))

    def members(self, value: Json) -> set[Hashable]:
        return set(self.member_of_each(value))

    def member_of_each(self, value: Json) -> Iterable[Hashable]:
        """The member that each item of a list counts as. With `repeats: count`, every repeat is a new member."""
        forms = map(self.canonical, value if type(value) is list else ())
        if not self.settings.repeats:
            return forms
        numbers: defaultdict[Hashable, Iterator[int]] = defaultdict(count)
        return [(form, next(numbers[form])) for form in forms]

    def fault_in_key(self, case: Case) -> str | None:
        expected = self.pick(case.expected)
        if expected is None or self._is_list(expected):
            return None
        return f"the rule set needs a list, found {shown_value(expected)}"

    def _is_list(self, value: Json) -> bool:
        return type(value) is list or (self._conventions.absent_list_is_empty and (value is ABSENT or value is None))


class Number(Field):
    @cached_property
    def _read(self) -> NumberReader:
        return number_reader(self.settings)

    @cached_property
    def _tolerance(self) -> Decimal:
        return Decimal(self.settings.tolerance or 0)

    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        expected = self.pick(case.expected)
        number, target = self._read(answered), self._read(expected)
        if number is None or target is None:
            return PASSED if answered is None and expected is None else FAILED
        least, most = _EXACT.subtract(target, self._tolerance), _EXACT.add(target, self._tolerance)
        return PASSED if least <= number <= most else FAILED

    def fault_in_key(self, case: Case) -> str | None:
        expected = self.pick(case.expected)
        if isinstance(expected, str) and not self.settings.decimal and _DECIMAL_COMMA.fullmatch(expected):
            return f"the rule number needs a number, found {shown(expected)} (a decimal comma needs `decimal: comma`)"
        if expected is None or self._read(expected) is not None:
            return None
        has_comma = isinstance(expected, str) and "," in expected and not self.settings.thousands
        hint = ' (commas between digits need `thousands: ","`)' if has_comma else ""
        return f"the rule number needs a number, found {shown_value(expected)}{hint}"

    def right_answer(self, case: Case) -> Json:
        expected = self.pick(case.expected)
        if self.settings.decimal and expected is not None:
            return f"{self._read(expected):f}".replace(".", ",")
        return f"{self._read(expected):f}" if self.settings.find and isinstance(expected, str) else expected


class Assertions(Field):
    def listed_for(self, case: Case) -> list[Assertion]:
        return [Assertion(**entry) for entry in self.pick(case.expected)]

    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        try:
            parts = tuple(assertions.holds(assertion, answered) for assertion in self.listed_for(case))
        except assertions.Undecided as error:
            cause = f"the pattern {shown(str(error))} backtracks too much on an answer, which is no verdict"
            place = f"line {case.line}, expected.{self.name}"
            remedy = "Write it without look-around or back-references."
            raise refusal(f"{self._folder}/fixture.jsonl", place, cause, remedy, "limit") from None
        return Judgement(all(parts), parts=parts)

    def fault_in_key(self, case: Case) -> str | None:
        expected = self.pick(case.expected)
        if not isinstance(expected, list) or not expected:
            return f"the rule assertions needs a list of {{type, value}}, found {shown_value(expected)}"
        return next(filter(None, map(assertions.fault_in, expected)), None)


class Custom(Field):
    function: Callable[..., object]

    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        name, file = str(self.settings.function), f"{self._folder}/checks.py"
        row = {"id": case.id, "class": case.class_name, "input": case.input, "expected": case.expected}
        # Copies, so that a function cannot change the key for later attempts.
        values = deepcopy([None if value is ABSENT else value for value in (answered, self.pick(case.expected), row)])
        has_parts = self._conventions.custom_has_parts
        results = "True, False or a list of them" if has_parts else "True or False"
        remedy = f"Make {name}(answered, expected, case) return {results} for any schema-valid answer."
        try:
            result = self.function(*values)
        except (Exception, SystemExit) as error:
            cause = f"{name} raised {type(error).__name__} on case {shown(case.id)}, which is no verdict: {error}"
            raise refusal(file, name, cause, remedy) from None
        if type(result) is bool:
            return PASSED if result else FAILED
        if has_parts and type(result) is list and result and all(type(part) is bool for part in result):
            return Judgement(all(result), parts=tuple(result))
        raise refusal(file, name, f"{name} returned {shown(repr(result))} on case {shown(case.id)}", remedy)


class Graded(Field):
    def assess(self, answered: Json, case: Case, grade: Grade | None) -> Judgement:
        if grade is None:
            return Judgement(None)
        parts = tuple(grade.verdict) if isinstance(grade.verdict, list) else ()
        score = self.scale.score(grade.verdict)
        return Judgement(self.scale.passes(grade.verdict), parts=parts, grade=grade, score=score)


_FIELD_OF_RULE: dict[Rule, type[Field]] = {
    "equals": Equals,
    "one_of": OneOf,
    "set": Set,
    "number": Number,
    "quote_from": QuoteFrom,
    "assertions": Assertions,
    "custom": Custom,
    "graded": Graded,
    "human_review": Field,
}


def make_field(
    name: str, settings: RuleSettings, functions: Functions, folder: str, conventions: Conventions = FORMAT_2
) -> Field:
    field = _FIELD_OF_RULE[settings.rule](name, settings, conventions, folder)
    file, place, rule, options = f"{folder}/kit.yaml", f"fields.{name}", field.rule, field.options
    if strays := [option for option in options if option not in RULE_OPTIONS[rule]]:
        raise refusal(file, place, f"the rule {rule} has no option {listed(strays)}", "Remove the option.", "shape")
    if rule in ("quote_from", "custom") and not options:
        needed = RULE_OPTIONS[rule][0]
        remedy = f"Write {{rule: {rule}, {needed}: NAME}}."
        raise refusal(file, place, f"the rule {rule} needs `{needed}`", remedy, "shape")
    if settings.thousands == ("," if settings.decimal else "."):
        remedy = 'Write `thousands: "."` with `decimal: comma`, and `thousands: ","` without it.'
        raise refusal(file, place, "`thousands` is the decimal mark", remedy, "shape")
    if isinstance(field, Graded) and (fault := next(field.scale.faults(), None)):
        raise refusal(file, place, fault, "Correct it.")
    if isinstance(field, Custom):
        function = str(settings.function)
        if function not in functions:
            cause = f"checks.py has no function {shown(function)}"
            raise refusal(file, place, cause, suggestion(function, functions), "missing")
        field.function = functions[function]
    return field


def shown_value(value: Json) -> str:
    """A field's value, for a message."""
    if value is ABSENT:
        return "nothing"
    return str(value)[:80] if isinstance(value, Decimal) else shown(value)
