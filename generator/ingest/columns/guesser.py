"""Choosing which columns of a table hold the question, the reply and so on, for `new` and `add`.

Each of these roles gets the columns that the user named, or else those with a name listed in names.py. If that leaves a
doubt, the table is refused. The refusal suggests a whole command only if one choice is clearly the likeliest.
"""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from generator.evidence import jsontext
from generator.evidence.problems import Problems, listed, near_miss, refusal, shown
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Json
from generator.ingest.columns import names, verdicts
from generator.ingest.columns.roles import Columns, key_of, option_of
from generator.ingest.columns.verdicts import is_error_message
from generator.ingest.tables.table import Row, pick

_ROWS_SURVEYED = 1000
_DEEPEST = 3  # how far into objects verdicts and replies are looked for
_ABSENT: Json = object()
_OF_ONE_REPLY = ("context", "transcript", "latency", "cost")
_REPLY_ROLES = ("reply", "models", "verdicts", "verdict", "reason", *_OF_ONE_REPLY)
_APART = [("input", role) for role in ("expected", "reply", "models", "rationale", "context", "transcript")]
_APART += [("expected", role) for role in ("reply", "models", "verdict")]
# Words, numbers and HumanEval/7. An e-mail address, a URL or a path would tell readers whose case it was.
_HARMLESS_ID = re.compile(r"(?:[\w#](?:[\w .,:#+()'-]|[^\x00-\x7f])*(?:/[\w.-]+)?)?")
_KINDS_OF_VALUE = ("(?i)true|false", r"-?[0-9]+(?:[.,][0-9]+)?", "[A-Z]", r"(?s).*\?")


@dataclass
class Contents:
    """A table that has been read whole."""

    file: str
    header: list[str]  # empty for JSON, in which each row has its own keys
    rows: list[Row]

    @cached_property
    def columns(self) -> list[str]:
        return self.header or list(dict.fromkeys(chain.from_iterable(row.cells for row in self.rows)))

    def has(self, column: str) -> bool:
        return any(pick(row.cells, column, _ABSENT) is not _ABSENT for row in self.rows)


class Needs(NamedTuple):
    """What `add` knows of the kit before it opens a table."""

    makes_kit: bool
    has_rules: bool
    graded: Mapping[str, RuleSettings]  # the graded fields of the rules
    reply_keys: Collection[str] | None  # the keys that the rules read in a reply; None for tool calls
    remembered: Columns | None  # the columns of the kit's last table


def columns_of_cases(
    table: Contents, named: Columns, ignored: Sequence[str], command: Sequence[str], *, needs_key: bool
) -> Columns:
    """Choose the columns for `new`. A column with no role is refused, since it might be part of the question."""
    search = _Search(table, named, command, ignored)
    search.take_by_name("input", "id", "class_name", "rationale", "example")
    search.take_keys(together="(?i).*expected.*|answer|label|target")
    found, spare = search.found, search.spare()
    needed = ("input", "expected") if needs_key else ("input",)
    if lacking := [role for role in needed if not getattr(found, role)]:
        cause = f"no column is known to be the {' or the '.join(lacking)} one"
        if lacking == ["input"] and len(spare) == 1 and "".join(found.expected).startswith("__expected"):
            search.found = replace(found, input=spare)  # in promptfoo's sheets, any other column is a variable
        elif len(lacking) == len(spare) == 1:
            search.suggest(cause, **{lacking[0]: spare})
        else:
            search.ask(cause, f"Name the columns with {' and '.join(map(option_of, lacking))}.")
        if "expected" in lacking:
            search.ask("the cases may have no key", "Then give --rubric TEXT, and a judge grades the replies.")
    elif spare and not (named.input and (named.expected or not needs_key)):
        cause = f"nothing says whether {listed(spare, 20)} is input, part of the answer key, or neither"
        search.ask(cause, "Leave such columns out with --ignore, or name all the others with --input and --expected.")
        if ids := names.known_as("id", [] if found.id else spare):
            search.ask(f"{shown(ids[0])} may hold private addresses", "To publish those IDs, name them with --id.")
    return search.finish()


def columns_of_results(table: Contents, named: Columns, needs: Needs, command: Sequence[str]) -> Columns:
    """Decide which columns of a table of results hold the question, the reply and so on, for `add`.

    If the options or the kit's previous table already identify the question and the reply, no other column is guessed,
    except one of verdicts that the kit needs.
    """
    search = _Search(table, named, command)
    if needs.remembered and not _is_complete(named):
        search.recall(needs.remembered)
    if names.is_ragas_result(table.columns) and not _is_complete(search.found):
        search.take_ragas_columns()
    lacks_grades = needs.graded and not (search.found.verdict or search.found.verdicts)
    if not _is_complete(search.found):
        search.take_by_name("input", "id", "class_name", "repetition")
        search.take_keys(together="(?i).*expected.*")  # among results, `answer` may as well be the model's
        if search.found.models:
            search.take_verdicts_of_models()
        else:
            search.take_by_name("model_from")
            if not search.found.transcript:
                search.take_by_name("reply")
                search.settle_reply()
            search.take_verdict(needs)
        search.doubt_objects(needs)
    elif lacks_grades and not _is_complete(named):  # the remembered column of verdicts has another name here
        search.take_verdict(needs)
    search.found = replace(search.found, models=[search.reply_within(column) for column in search.found.models])
    if not search.found.input and (needs.makes_kit or not search.found.id):
        search.ask("no column is known to hold the question", "Name the question's column with --input.")
    if needs.makes_kit and not needs.has_rules:
        search.require_key_or_verdict()
    if search.found.models and (shared := [option_of(role) for role in _OF_ONE_REPLY if getattr(named, role)]):
        search.ask(f"nothing says which model {shared[0]} belongs to", "Give each model's reply a row of its own.")
    search.suggest_model_column()
    found = search.finish()
    return replace(found, joins_by_id=found.joins_by_id or not found.input)


def spare_verdicts(table: Contents, columns: Columns) -> list[str]:
    """Return the unused columns, including nested ones like `scores.em`, whose values look like verdicts."""
    rows, taken = table.rows[:_ROWS_SURVEYED], {name for found in columns.by_role().values() for name in found}
    paths = _paths(rows, [column for column in table.columns if column not in taken])
    return verdicts.like_verdicts(rows, [path for path in paths if path not in taken])


def _is_complete(columns: Columns) -> bool:
    return bool(columns.input and (columns.reply or columns.transcript or (columns.models and columns.expected)))


class _Search:
    """Finds which columns hold the question, the reply and so on. One refusal reports all that it cannot tell."""

    def __init__(self, table: Contents, named: Columns, command: Sequence[str], ignored: Sequence[str] = ()) -> None:
        self.found = replace(named, joins_by_id=bool(named.id))
        self._table = table
        self._named = named
        self._command = command
        self._ignored = ignored
        self._present = table.columns
        self._rows = table.rows[:_ROWS_SURVEYED]
        self._doubts: list[str] = []
        self._questions: list[str] = []  # the remedies for doubts that have no likeliest answer
        self._more_options: list[str] = []
        _refuse_missing_header(table)
        self._check_named_columns()

    def spare(self) -> list[str]:
        return [column for column in self.found.left_out(self._present) if column not in self._ignored]

    def suggest(self, doubt: str, **roles: Json) -> None:
        self._doubts.append(doubt)
        self.found = replace(self.found, **roles)

    def ask(self, doubt: str, remedy: str) -> None:
        self._doubts.append(doubt)
        self._questions.append(remedy)

    def finish(self) -> Columns:
        if not self._doubts:
            return self.found
        remedy = " ".join(dict.fromkeys(self._questions))
        if not remedy:
            guessed = replace(self.found, **dict.fromkeys(self._named.by_role()))
            words = [*self._command, *guessed.as_options(), *self._more_options]
            remedy = f"Check this guess, and run it: `{shlex.join(words)}`"
        remedy = f"The columns are {listed(self._present, 40)}. {remedy}"
        raise refusal(self._table.file, "", "; ".join(self._doubts), remedy, "ambiguous")

    def recall(self, remembered: Columns) -> None:
        """Give columns the roles that they had in the last table added to this kit, unless an option says otherwise."""
        named, recalled = self._named.by_role(), {}
        taken = {column for columns in named.values() for column in columns}
        for role, columns in remembered.by_role().items():
            are_there = (any if role == "reply" else all)(map(self._table.has, columns))
            if are_there and role not in named and taken.isdisjoint(columns):
                recalled[role] = getattr(remembered, role)
        # Verdicts and reasons belong to the replies that they were remembered with.
        if named.keys() & {"reply", "models"} or not {*recalled, *named} & {"reply", "models", "transcript"}:
            recalled = {role: value for role, value in recalled.items() if role not in _REPLY_ROLES}
            if any(self._table.has(column) for column in remembered.reply if column not in taken):
                self._ignored = [*remembered.verdict, *remembered.reason]
        if not recalled.keys() & {"verdict", "verdicts"}:
            recalled.pop("reason", None)
        for role, unit in (("latency", "latency_unit"), ("cost", "currency")):
            if role in recalled:
                recalled[unit] = getattr(self._named, unit) or getattr(remembered, unit)
        joins_by_id = "id" in named or ("id" in recalled and remembered.joins_by_id)
        self.found = replace(self.found, **recalled, joins_by_id=joins_by_id)

    def take_by_name(self, *roles: str) -> None:
        for role in roles:
            free = self.spare()
            if self._named.id in self._present:  # a question may be its own ID
                free.append(str(self._named.id))
            if getattr(self.found, role) or not (known := names.known_as(role, free)):
                continue
            if role != "input":
                known = self._one_of(role, known)
            if role != "id" or self._holds_harmless_ids(known[0]):
                self.found = replace(self.found, **{role: known if role in ("input", "reply") else known[0]})

    def take_ragas_columns(self) -> None:
        """Take RAGAS's passages and metrics, and any other column of scores that is named like a measure."""
        spare = self.spare()
        like_verdicts = verdicts.like_verdicts(self._rows, spare)
        own = [column for column in like_verdicts if verdicts.names_measure(column)]
        metrics = [column for column in spare if names.ragas_direction(column) or column in own]
        context = self.found.context or names.ragas_passages(spare)
        self.found = replace(self.found, verdict=self.found.verdict or metrics, context=context)

    def take_keys(self, together: str) -> None:
        """Choose the column of expected answers. Use several only if all their names match the regex `together`."""
        known = [] if self.found.expected else names.known_as("expected", self.spare())
        if len(known) > 1 and not all(re.fullmatch(together, column) for column in known):
            likely = [column for column in known if column.lower() not in ("answer", "label")]
            if len(likely) == 1:  # like `gold_answer` beside `answer`
                self.suggest(f"each of {listed(known)} could be meant for --expected")
            known = likely if len(likely) == 1 else self._one_of("expected", known)
        self.found = replace(self.found, expected=self.found.expected or known)

    def settle_reply(self) -> None:
        """Suggest a column of replies, or ask for one, if none was recognised by its name.

        If a column like `pred` was recognised beside a much longer `answer`, ask whether `answer` holds the replies.
        """
        found, spare = self.found, self.spare()
        if found.reply:
            guessed_both = not self._named.reply and not self._named.expected
            is_extracted = "pred" in found.reply[0].lower() and [*map(str.lower, found.expected)] == ["answer"]
            if guessed_both and is_extracted and self._words_in(found.expected[0]) > 2 * self._words_in(found.reply[0]):
                self._doubt_long_answers()
            return
        doubt = "no column is known to hold the model's reply"
        of_models = list(filter(names.model_of, _paths(self._rows, spare)))
        subjects = tuple(f"_{key_of(column, 'expected')}" for column in found.expected)  # seen_tools, expected_tools
        alike = [column for column in spare if column.endswith(subjects) or column.lower() == "answer"]
        if len(of_models) > 1:
            self.suggest(doubt, models=of_models, model_from=None)
            self.take_verdicts_of_models()
        elif len(likely := of_models or alike) == 1:
            self.suggest(doubt, reply=likely)
        else:
            self.ask(doubt, "Name the replies' column with --reply, or a column for each model with --models.")

    def take_verdict(self, needs: Needs) -> None:
        if self.found.models:
            return
        if not self.found.verdict:
            self.found = replace(self.found, verdict=[column for column in self.spare() if column in needs.graded])
        if not self.found.verdict:
            paths = _paths(self._rows, self._present)
            beside = [column for reply in self.found.reply for column in names.verdicts_beside(reply, paths)]
            if known := beside or names.known_as("verdict", self.spare()):
                self.found = replace(self.found, verdict=self._one_of("verdict", known))
                self._doubt_verdict(known[0], needs)
        if not self.found.reason:
            reasons = [names.reasons_beside(column, self.spare()) for column in self.found.verdict]
            if reasons == [[]]:
                reasons = [names.known_as("reason", self.spare())]
            self.found = replace(self.found, reason=[known[0] for known in takewhile(bool, reasons)])

    def take_verdicts_of_models(self) -> None:
        paths = _paths(self._rows, self._present)
        known = [names.verdicts_beside(self.reply_within(column), paths) for column in self.found.models]
        if self.found.verdicts or not all(known):
            return
        if several := next((columns for columns in known if len(columns) > 1), None):
            self.ask(f"each of {listed(several)} could hold verdicts", "Name a column for each model with --verdicts.")
        self.found = replace(self.found, verdicts=[columns[0] for columns in known])

    def reply_within(self, column: str) -> str:
        """The path of the reply in a column whose objects hold a reply and a verdict, or else the column itself."""
        paths = _paths(self._rows, [column])
        inner = [path for path in paths if names.model_of(path) == column and names.verdicts_beside(path, paths)]
        return inner[0] if len(inner) == 1 else column

    def doubt_objects(self, needs: Needs) -> None:
        """Ask before publishing unknown members of a column's objects, which may be headers or a system prompt."""
        found = self.found
        if needs.makes_kit and not self._named.input:
            members = self._keys_in(found.input) | {key_of(column, "input") for column in found.input}
            members |= {key for column in found.input for key in self._keys_in_json_texts(column)}
            self._doubt_members("input", {key for key in members if not names.known_as("input", [key])})
        if needs.reply_keys is not None and not self._named.reply:
            judged = {"answer", *needs.reply_keys, *(key_of(column, "expected") for column in found.expected)}
            self._doubt_members("reply", self._keys_in(found.reply) - judged - self._keys_in(found.expected))

    def require_key_or_verdict(self) -> None:
        if self.found.expected or self.found.verdict or self.found.verdicts:
            return
        doubt = "no column is known to hold the expected answer or a verdict"
        keys = names.known_as("expected", self.spare())
        like_verdicts = spare_verdicts(self._table, self.found)
        measures = [column for column in like_verdicts if verdicts.names_measure(column)]
        if measures and not self.found.models:
            self.suggest(doubt, verdict=measures)
            for column in filter(verdicts.names_harm, measures):
                self._more_options += ["--better", f"{column}=lower"]
        elif len(keys) == 1 and not like_verdicts:
            self.suggest(doubt, expected=keys)
        else:
            among = f" These look like verdicts: {listed(like_verdicts, 12)}." if like_verdicts else ""
            remedy = (
                f"Name that column with --expected or --verdict.{among} To grade by hand, give --rules with `graded`."
            )
            self.ask(doubt, remedy)

    def suggest_model_column(self) -> None:
        """Add --model-from to a refusal's suggested command, if a column of names explains why questions repeat."""
        found = self.found
        if not self._doubts or self._questions or found.models or found.model_from:
            return
        asking = [*found.input, *filter(None, [found.repetition])]
        questions = [repr([pick(row.cells, column) for column in asking]) for row in self._rows]
        most = max(Counter(questions).values())
        for column in self.spare() if most > 1 else ():
            models = [row.cells.get(column) for row in self._rows]
            are_names = all(isinstance(name, str) and not name.isdecimal() for name in models)
            if are_names and len(set(models)) == most and len(set(zip(questions, models, strict=True))) == len(models):
                self.found = replace(found, model_from=column)
                return

    def _check_named_columns(self) -> None:
        named, file, problems = self._named.by_role() | {"ignore": self._ignored}, self._table.file, Problems()
        columns = f"The columns are {listed(self._present, 40)}."
        for role, wanted in named.items():
            absent = [column for column in wanted if not self._table.has(column)]
            for column in absent if role != "reply" or absent == list(wanted) else ():  # one reply column will do
                match = near_miss(column, self._present)
                remedy = f"Did you mean {shown(match)}? {columns}" if match else columns
                problems.add(file, option_of(role), f"there is no column {shown(column)}", remedy, "missing")
        for first, second in [*_APART, ("input", "ignore"), ("expected", "ignore")]:
            if both := [column for column in named.get(first, ()) if column in named.get(second, ())]:
                cause = f"{listed(both)} is in both {option_of(first)} and {option_of(second)}"
                problems.add(file, "", cause, f"Choose one. {columns}", "ambiguous")
        problems.raise_any()

    def _one_of(self, role: str, known: list[str]) -> list[str]:
        if len(known) > 1:
            self.ask(f"each of {listed(known)} could be meant for {option_of(role)}", "Name the one that you mean.")
        return known[:1]

    def _holds_harmless_ids(self, column: str) -> bool:
        cells = (row.cells.get(column) for row in self._table.rows)
        return all(cell is None or _HARMLESS_ID.fullmatch(str(cell).strip()) for cell in cells)

    def _doubt_long_answers(self) -> None:
        [answer], [extracted] = self.found.expected, self.found.reply
        doubt = (
            f"{shown(answer)} could hold the expected answer, or the reply from which {shown(extracted)} was extracted"
        )
        if names.known_as("verdict", self.spare()):  # the verdicts give the figure, whichever it is
            self.suggest(doubt, reply=[answer], expected=())
        else:
            self.ask(doubt, "Name the expected answer's column with --expected, and the reply's with --reply.")

    def _doubt_verdict(self, column: str, needs: Needs) -> None:
        """Ask about a column that is named like a verdict but may hold something else."""
        cells = verdicts.verdicts_of(self._table.rows, column)
        if measures := [name for name, rule in needs.graded.items() if rule.range]:
            doubt = f"the kit measures {listed(measures)}, and {shown(column)} may measure something else"
            self.ask(doubt, "If it is the same measure, name it with --verdict.")
        elif column.lower() == "correct" and not self.found.expected and not needs.graded:
            doubt = f"{shown(column)} could hold the right answers, or verdicts"
            if verdicts.like_verdicts(self._rows, [column]):
                self.ask(doubt, "Name it with --expected if it holds the right answers, or else with --verdict.")
            else:
                self.suggest(doubt, expected=[column], verdict=())
        elif self.found.expected and not needs.graded and any(type(cell) is float and cell % 1 for cell in cells):
            doubt = f"{shown(column)} holds scores between 0 and 1, which could be grades or the model's confidence"
            self.ask(doubt, "Name it with --verdict for grades. To ignore it, give --input, --expected and --reply.")

    def _doubt_members(self, role: str, members: set[str]) -> None:
        if members:
            columns = listed(getattr(self.found, role))
            remedy = f"Name the column with {option_of(role)} to publish all of it, or a member by its dotted path."
            self.ask(f"{columns} would publish {listed(sorted(members))} as part of the {role}", remedy)

    def _keys_in(self, columns: Sequence[str]) -> set[str]:
        cells = (pick(row.cells, column) for column in columns for row in self._table.rows)
        values = (cell for cell in cells if isinstance(cell, dict | list) and not is_error_message(cell))
        return {key for value in values for key in _keys_at_any_depth(value)}

    def _keys_in_json_texts(self, column: str) -> Iterator[str]:
        """Yield the JSON property names, at any depth, in those cells of the column that hold JSON as text."""
        for row in self._table.rows:
            if isinstance(cell := row.cells.get(column), str) and cell.startswith(("{", "[{")):
                yield from _keys_at_any_depth(jsontext.parsed_if_json(cell))

    def _words_in(self, column: str) -> int:
        return sum(len(str(pick(row.cells, column)).split()) for row in self._rows)


def _keys_at_any_depth(value: Json) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(item := pending.pop(), dict):
            yield from item
            pending += item.values()
        elif isinstance(item, list):
            pending += item


def _paths(rows: list[Row], columns: Sequence[str], depth: int = _DEEPEST) -> list[str]:
    """The columns' names, with each column of objects replaced by the dotted paths of its members."""
    paths = []
    for column in columns:
        members = next((cell for row in rows if isinstance(cell := pick(row.cells, column), dict)), None)
        paths += _paths(rows, [f"{column}.{name}" for name in members], depth - 1) if members and depth else [column]
    return paths


def _refuse_missing_header(table: Contents) -> None:
    """Refuse a sheet whose first row has no known name, and has a cell that is like the cells below it."""
    is_numbered = table.header == [str(number) for number in range(len(table.header))]  # as pandas names columns
    if is_numbered or any(map(names.has_known_name, table.header)):
        return
    for name in table.header:
        cells = [row.cells[name].strip() for row in table.rows[:_ROWS_SURVEYED]]
        kinds = [kind for kind in _KINDS_OF_VALUE if re.fullmatch(kind, name)]
        if name in cells or any(all(re.fullmatch(kind, cell) for cell in cells if cell) for kind in kinds):
            cause = f"the first row looks like data and not like the columns' names: {listed(table.header)}"
            remedy = "Add a first row of names, like question,answer,output."
            raise refusal(table.file, "", cause, remedy, "shape")
