"""The rules that judge a field. What they accept is part of the format: a change here changes old verdicts."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from copy import deepcopy
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from generator.evidence import jsontext
from generator.evidence.formats import Conventions
from generator.evidence.kits.cases import Case
from generator.evidence.pointers import ABSENT, field_path, follow
from generator.evidence.problems import Code, Refused, listed, refusal, shown, suggestion
from generator.evidence.records.attempts import Grade
from generator.evidence.records.kits import Rule, RuleSettings
from generator.evidence.records.values import Json
from generator.evidence.records.verdicts import Cause, SetCounts
from generator.evidence.scoring import assertions
from generator.evidence.scoring.assertions import Assertion
from generator.evidence.scoring.equality import CanonicalForm, NumberReader, canonical_form, nfc, number_reader
from generator.evidence.scoring.parser import Marked
from generator.evidence.scoring.patterns import TooSlow
from generator.evidence.scoring.scales import Scale

if TYPE_CHECKING:
    from generator.evidence.scoring.answers import Comparer

Functions = Mapping[str, Callable[..., object]]

_TEXT_OPTIONS = ("whitespace", "case", "ignore")
_EXACT = Context(prec=MAX_PREC)
_DECIMAL_COMMA = re.compile("-?[0-9]+,[0-9]{1,2}")


class Judgement(Struct, frozen=True):
    """What a rule says of one field of one answer."""

    passed: bool | None  # None if the rule cannot decide, so that the answer waits for a grade
    needs_review: bool = False  # it fails for now, and a grade may overturn that
    members: SetCounts | None = None
    parts: tuple[bool, ...] = ()
    grade: Grade | None = None  # the grade that decided it
    score: Fraction | None = None  # of a graded field, in its own units
    cause: Cause | None = None

    @property
    def is_open(self) -> bool:
        """Whether the field is still undecided or needs review, so that a grader's verdict would decide it."""
        return self.passed is None or self.needs_review


PASSED, FAILED, UNDECIDED = Judgement(True), Judgement(False), Judgement(None)
RIGHTLY_EMPTY = Judgement(True, members=SetCounts())  # an empty set where one was expected

RULES: dict[str, type["Field"]] = {}  # each subclass of Field adds itself


class Field:
    """A part of the answer, and the rule that judges it. Each rule is a subclass.

    The class attributes are the rule's traits. Other code asks about those, and never about the rule's name.
    """

    rule: ClassVar[Rule]
    since: ClassVar[int] = 1  # the first format that has the rule
    takes_options: ClassVar[tuple[str, ...]] = ()
    needs_option: ClassVar[str | None] = None
    is_recomputed: ClassVar[bool] = True  # the rule reads the answer itself, so every build can check it
    is_graded: ClassVar[bool] = False  # only a recorded grade decides it
    takes_grades: ClassVar[bool] = False  # `assess` may leave an answer open, and a grade then settles it
    reads_reply: ClassVar[bool] = False  # `assess` is given the whole reply with its marked answers, as `Marked`
    reads_numerals: ClassVar[bool] = False  # it compares numbers by value, even where they are written as text
    runs_code: ClassVar[bool] = False  # a function in the kit's checks.py decides
    key_shows_answer: ClassVar[bool] = True  # a right answer can be made from the case's `expected`
    key_lists_answers: ClassVar[bool] = False  # `expected` is a list of answers, each of them right
    key_lists_checks: ClassVar[bool] = False  # `expected` is a list of assertions
    key_is_label: ClassVar[bool] = False  # exactly one value is right, so answers fit in a confusion matrix
    counts_members: ClassVar[bool] = False  # it counts hits, extras and misses
    may_have_parts: ClassVar[bool] = False  # it may report several checks, each of which holds or fails

    def __init_subclass__(cls) -> None:
        RULES[cls.rule] = cls

    def __init__(self, name: str, settings: RuleSettings, conventions: Conventions, folder: str) -> None:
        self.name = name
        self.path = field_path(nfc(name) if conventions.normalises else name)
        self.settings = settings
        self._conventions = conventions
        self._folder = folder
        self.labels: list[Json] = []  # the values that the schema lists for this field

    @classmethod
    def is_judged(cls) -> bool:
        return cls.is_recomputed or cls.is_graded

    @property
    def can_fail(self) -> bool:
        """Whether this field can make a reply fail. It cannot if nobody judges it, or if its score has no pass mark."""
        return self.is_recomputed

    @property
    def options(self) -> dict[str, Json]:
        """The options that kit.yaml sets for this field's rule, sorted by name."""
        return {key: value for key, value in sorted(jsontext.plain(self.settings).items()) if key != "rule"}

    @cached_property
    def canonical(self) -> CanonicalForm:
        return canonical_form(self.settings)

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.settings)

    def pick(self, value: Json) -> Json:
        return follow(value, self.path)

    def prepare(self, functions: Functions) -> None:
        """Check the values of the options, and take what the rule needs from checks.py. Raises Refused."""

    def assess(self, answered: Json, case: Case) -> Judgement:
        """Judge this field of a schema-valid answer."""
        raise NotImplementedError

    def settle(self, grade: Grade) -> Judgement:
        """Turn a grader's verdict into a judgement, for an answer that `assess` could not decide."""
        return Judgement(self.scale.passes(grade.verdict), grade=grade)

    def fault_in_key(self, case: Case) -> str | None:
        """Why the rule cannot use this case's expected answer."""
        return None

    def passes_without_key(self, is_in_schema: bool) -> bool:
        """Whether the rule passes every answer when no case expects a value, as after a mistyped field name."""
        return False

    def right_answer(self, case: Case) -> Json:
        """Return an answer that passes this rule, or ABSENT if the case's expected value does not give one."""
        return self.pick(case.expected) if self.key_shows_answer else ABSENT

    def assertions_for(self, case: Case) -> list[Assertion]:
        return [Assertion(**entry) for entry in self.pick(case.expected)] if self.key_lists_checks else []

    def members(self, value: Json) -> set[Hashable]:
        return set(self.member_of_each(value))

    def member_of_each(self, value: Json) -> Iterable[Hashable]:
        """Return the form in which each item of a list is compared. Empty unless the rule compares lists as sets."""
        return ()

    def refused(self, cause: str, remedy: str, code: Code = "shape") -> Refused:
        return refusal(f"{self._folder}/kit.yaml", f"fields.{self.name}", cause, remedy, code)


class Equals(Field):
    rule = "equals"
    takes_options = _TEXT_OPTIONS
    key_is_label = True

    def assess(self, answered: Json, case: Case) -> Judgement:
        expected = follow(case.expected, self.path)
        if type(answered) is str and answered == expected:
            return PASSED
        return PASSED if self.canonical(answered) == self.canonical(expected) else FAILED

    def passes_without_key(self, is_in_schema: bool) -> bool:
        return True


class OneOf(Field):
    rule: ClassVar[Rule] = "one_of"
    takes_options: ClassVar[tuple[str, ...]] = _TEXT_OPTIONS
    key_lists_answers = True

    def assess(self, answered: Json, case: Case) -> Judgement:
        return PASSED if self.canonical(answered) in map(self.canonical, self.pick(case.expected)) else FAILED

    def fault_in_key(self, case: Case) -> str | None:
        expected = self.pick(case.expected)
        if isinstance(expected, list) and expected:
            return None
        return f"the rule {self.rule} needs a list of accepted answers, found {shown_value(expected)}"

    def right_answer(self, case: Case) -> Json:
        return self.pick(case.expected)[0]


class QuoteFrom(OneOf):
    rule = "quote_from"
    takes_options = ("source",)
    needs_option = "source"
    takes_grades = True

    def assess(self, answered: Json, case: Case) -> Judgement:
        if not self._is_verbatim(answered, case):
            return FAILED
        return PASSED if answered in self.pick(case.expected) else Judgement(False, needs_review=True)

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
    rule = "set"
    takes_options = (*_TEXT_OPTIONS, "repeats")
    counts_members = True

    def assess(self, answered: Json, case: Case) -> Judgement:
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

    def member_of_each(self, value: Json) -> Iterable[Hashable]:
        """Return each item's canonical form. With `repeats: count`, duplicates are numbered so that each one counts."""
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

    def passes_without_key(self, is_in_schema: bool) -> bool:
        return not is_in_schema

    def _is_list(self, value: Json) -> bool:
        return type(value) is list or (self._conventions.absent_list_is_empty and (value is ABSENT or value is None))


class Number(Field):
    rule = "number"
    takes_options = ("tolerance", "thousands", "decimal", "find")
    reads_numerals = True

    def prepare(self, functions: Functions) -> None:
        if self.settings.thousands == ("," if self.settings.decimal else "."):
            remedy = 'Write `thousands: "."` with `decimal: comma`, and `thousands: ","` without it.'
            raise self.refused("`thousands` is the decimal mark", remedy)

    @cached_property
    def _read(self) -> NumberReader:
        return number_reader(self.settings)

    @cached_property
    def _tolerance(self) -> Decimal:
        return Decimal(self.settings.tolerance or 0)

    def assess(self, answered: Json, case: Case) -> Judgement:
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


class Answer(Field):
    """The rule that judges the final answer in a free-text reply. A case may list several accepted answers."""

    rule = "answer"
    since = 3
    takes_options = ("kind", "rubric", "case", "decimal", "tolerance")
    needs_option = "kind"
    takes_grades = True
    reads_reply = True
    reads_numerals = True
    key_is_label = True

    @cached_property
    def _comparer(self) -> "Comparer":
        from generator.evidence.scoring.answers import Comparer  # only for a kit that has this rule

        return Comparer(self.settings, [label for label in self.labels if isinstance(label, str)])

    @cached_property
    def canonical(self) -> CanonicalForm:
        return self._comparer.label

    def assess(self, answered: Json, case: Case) -> Judgement:
        marked = answered if isinstance(answered, Marked) else Marked(answered, [answered])
        results = [self._comparer.judge(marked, key, case.input) for key in self._keys(case)]
        if (True, None) in results:
            return PASSED
        passed, cause = next((result for result in results if result[0] is None), results[0])
        return Judgement(passed, cause=cause)

    def fault_in_key(self, case: Case) -> str | None:
        expected = self.pick(case.expected)
        keys = expected if isinstance(expected, list) else [expected]
        if keys and all(isinstance(key, str | int | float | Decimal) and str(key).strip() for key in keys):
            return None
        return f"the rule answer needs a text, a number or a list of them, found {shown_value(expected)}"

    def right_answer(self, case: Case) -> Json:
        return self._keys(case)[0]

    def _keys(self, case: Case) -> list[str]:
        """The case's accepted answers, as a reply would write them."""
        expected, mark = self.pick(case.expected), "," if self.settings.decimal else "."
        keys = expected if isinstance(expected, list) else [expected]
        return [key.strip() if isinstance(key, str) else jsontext.dumps(key).replace(".", mark) for key in keys]


class Assertions(Field):
    rule = "assertions"
    since = 2
    key_shows_answer = False
    key_lists_checks = True
    may_have_parts = True

    def assess(self, answered: Json, case: Case) -> Judgement:
        try:
            parts = tuple(assertions.holds(assertion, answered) for assertion in self.assertions_for(case))
        except TooSlow as slow:
            remedy = "Write it without look-around or back-references, or start it with ^."
            place = f"line {case.line}, expected.{self.name}"
            raise slow.refusal(f"{self._folder}/fixture.jsonl", place, remedy) from None
        return Judgement(all(parts), parts=parts)

    def fault_in_key(self, case: Case) -> str | None:
        expected = self.pick(case.expected)
        if not isinstance(expected, list) or not expected:
            return f"the rule assertions needs a list of {{type, value}}, found {shown_value(expected)}"
        return next(filter(None, map(assertions.fault_in, expected)), None)


class Custom(Field):
    rule = "custom"
    takes_options = ("function",)
    needs_option = "function"
    key_shows_answer = False
    may_have_parts = True
    runs_code = True

    def prepare(self, functions: Functions) -> None:
        name = str(self.settings.function)
        if name not in functions:
            raise self.refused(f"checks.py has no function {shown(name)}", suggestion(name, functions), "missing")
        self._function = functions[name]

    def assess(self, answered: Json, case: Case) -> Judgement:
        name, file = str(self.settings.function), f"{self._folder}/checks.py"
        row = {"id": case.id, "class": case.class_name, "input": case.input, "expected": case.expected}
        # Copies, so that a function cannot change the key for later attempts.
        values = deepcopy([None if value is ABSENT else value for value in (answered, self.pick(case.expected), row)])
        has_parts = self._conventions.custom_has_parts
        results = "True, False or a list of them" if has_parts else "True or False"
        remedy = f"Make {name}(answered, expected, case) return {results} for any schema-valid answer."
        try:
            result = self._function(*values)
        except (Exception, SystemExit) as error:
            cause = f"{name} raised {type(error).__name__} on case {shown(case.id)}, which is no verdict: {error}"
            raise refusal(file, name, cause, remedy) from None
        if type(result) is bool:
            return PASSED if result else FAILED
        if has_parts and type(result) is list and result and all(type(part) is bool for part in result):
            return Judgement(all(result), parts=tuple(result))
        raise refusal(file, name, f"{name} returned {shown(repr(result))} on case {shown(case.id)}", remedy)


class Graded(Field):
    rule = "graded"
    since = 2
    takes_options = ("scale", "range", "better", "pass", "rubric")
    is_recomputed = False
    is_graded = True
    takes_grades = True
    key_shows_answer = False
    may_have_parts = True

    @property
    def can_fail(self) -> bool:
        return self.scale.can_fail

    def prepare(self, functions: Functions) -> None:
        if fault := next(self.scale.faults(), None):
            raise self.refused(fault, "Correct it.", "invalid")

    def assess(self, answered: Json, case: Case) -> Judgement:
        return UNDECIDED

    def settle(self, grade: Grade) -> Judgement:
        parts = tuple(grade.verdict) if isinstance(grade.verdict, list) else ()
        score = self.scale.score(grade.verdict)
        return Judgement(self.scale.passes(grade.verdict), parts=parts, grade=grade, score=score)


class HumanReview(Field):
    rule = "human_review"
    is_recomputed = False
    key_shows_answer = False


def make_field(name: str, settings: RuleSettings, functions: Functions, folder: str, conventions: Conventions) -> Field:
    field = RULES[settings.rule](name, settings, conventions, folder)
    rule, needed = field.rule, field.needs_option
    if strays := [option for option in field.options if option not in field.takes_options]:
        raise field.refused(f"the rule {rule} has no option {listed(strays)}", "Remove the option.")
    if needed and needed not in field.options:
        value = "number, choice or text" if needed == "kind" else "NAME"
        raise field.refused(f"the rule {rule} needs `{needed}`", f"Write {{rule: {rule}, {needed}: {value}}}.")
    field.prepare(functions)
    return field


def shown_value(value: Json) -> str:
    """A field's value, for a message."""
    if value is ABSENT:
        return "nothing"
    return str(value)[:80] if isinstance(value, Decimal) else shown(value)
