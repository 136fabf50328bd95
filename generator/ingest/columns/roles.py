"""Which column of a table of results plays which role. Where two could, the author is asked, once for all of them."""

import shlex
from collections import Counter

from generator.evidence.problems import listed, refusal, shown
from generator.ingest.columns.case_roles import key_of
from generator.ingest.columns.usual_names import could_be_verdicts, model_of, paths_in, usually, verdicts_beside
from generator.ingest.harnesses.formats import wrong_kind
from generator.ingest.results.request import Request
from generator.ingest.results.table import Columns
from generator.ingest.tables.table import Row, pick

_UNKNOWN = "COLUMN"


def choose_columns(request: Request, file: str, present: list[str], rows: list[Row], *, makes_kit: bool) -> Columns:
    """`rows` are the file's first. Once the input and the reply are named, no other column is taken for anything."""
    columns = named = request.columns
    if not (named.input and (named.reply or (named.models and named.expected))):
        if {"case_id", "transport_status"} <= set(present):  # as a table, they would lose their status and their costs
            raise wrong_kind(file, "attempts", "table")
        search = _Search(named, present, rows)
        columns = search.columns(needs_input=makes_kit)
        if search.doubts:
            command = shlex.join(["add", request.kit, *map(str, request.files)])
            guess = search.completed(columns, needs_key=makes_kit and not request.rules)
            remedy = (
                f"Name the columns. Check this guess, add any other options that you gave, and run it: "
                f"`{command} {as_options(guess)}`. The columns are {listed(present, 40)}."
            )
            raise refusal(file, "", "; ".join(search.doubts), remedy, "ambiguous")
    columns = _within_objects(columns, rows)
    replies = [*columns.reply, *columns.models]
    roles = {"input": columns.input, "expected": columns.expected, "reply": replies, "verdict": [columns.verdict]}
    for first, second in (("input", "expected"), ("input", "reply"), ("expected", "reply"), ("expected", "verdict")):
        if both := [column for column in roles[first] if column in roles[second]]:
            cause = f"{listed(both)} is in both --{first} and --{second}"
            raise refusal(file, "", cause, f"Choose one. The columns are {listed(present, 40)}.", "ambiguous")
    return columns._replace(joins_by_id=bool(named.id) or not columns.input)


def as_options(columns: Columns) -> str:
    """An ID that only names the cases is left out, since --id would join the rows by it."""
    options = (columns if columns.joins_by_id else columns._replace(id=None)).by_option()
    return " ".join(shlex.join([option, *names]) for option, names in options.items())


def spare_columns(columns: Columns, present: list[str]) -> list[str]:
    taken = {column for names in columns.by_option().values() for column in names}
    return [column for column in present if column not in taken]


class _Search:
    """Fills in the roles that no option names. Where it has a doubt, it notes that and takes the likeliest column."""

    def __init__(self, named: Columns, present: list[str], rows: list[Row]) -> None:
        self.doubts: list[str] = []
        self._named = named
        self._present = present
        self._rows = rows

    def columns(self, *, needs_input: bool) -> Columns:
        named = self._named
        columns = named._replace(
            input=named.input or self._all("input"),
            expected=named.expected or self._keys(),
            id=named.id or self._one("id"),
            class_name=named.class_name or self._one("class"),
            repetition=named.repetition or self._one("repetition"),
            joins_by_id=bool(named.id),
        )
        if named.models:  # then a column that is not named after a model is about none of them
            columns = self._with_verdicts(_within_objects(columns, self._rows))
        else:
            reply = named.reply or list(filter(None, [self._one("reply")]))
            model_from, verdict = named.model_from or self._one("model-from"), named.verdict or self._one("verdict")
            columns = columns._replace(reply=reply, model_from=model_from, verdict=verdict)
            if not named.verdict and not columns.expected and str(verdict).lower() == "correct":
                self.doubts.append(f"{shown(verdict)} could hold the right answers, or verdicts")
                if not could_be_verdicts(self._rows, [str(verdict)]):
                    columns = columns._replace(expected=[str(verdict)], verdict=None)
                else:
                    self.doubts[-1] += " (for right answers, write --expected in place of --verdict)"
            if not reply:
                self.doubts.append("no column is known to hold the model's reply (--reply, or --models for several)")
        if not columns.input and (needs_input or not columns.id):
            self.doubts.append("no column is known to hold the question")
            columns = columns._replace(input=[_UNKNOWN])
        return columns

    def completed(self, columns: Columns, *, needs_key: bool) -> Columns:
        """With guesses that are good enough to suggest, and not to act on."""
        if not columns.reply and not columns.models:
            columns = self._with_guessed_replies(columns)
        if needs_key and not (columns.expected or columns.verdict or columns.verdicts):
            columns = columns._replace(expected=[_UNKNOWN])
        if not columns.models and not columns.model_from:
            columns = columns._replace(model_from=self._column_of_models(columns))
        return columns

    def _all(self, option: str) -> list[str]:
        return usually(option, spare_columns(self._named, self._present))

    def _one(self, option: str) -> str | None:
        found = self._all(option)
        if len(found) > 1:
            self.doubts.append(f"each of {listed(found)} could be meant for --{option}")
        return found[0] if found else None

    def _keys(self) -> list[str]:
        """Beside a `label`, an `answer` is as likely the model's. Only names like expected_total go together."""
        found = self._all("expected")
        prefixed = [column for column in found if key_of(column, "expected") != column]
        if len(found) < 2 or found == prefixed:
            return found
        self.doubts.append(f"each of {listed(found)} could be meant for --expected")
        return prefixed or [min(found, key=lambda column: column.lower() in ("answer", "label"))]

    def _with_verdicts(self, columns: Columns) -> Columns:
        paths = paths_in(self._rows, self._present)
        found = [verdicts_beside(column, paths) for column in columns.models]
        if columns.verdicts or not all(found):
            return columns
        self.doubts += [f"each of {listed(names)} could be meant for --verdicts" for names in found if len(names) > 1]
        return columns._replace(verdicts=[names[0] for names in found])

    def _with_guessed_replies(self, columns: Columns) -> Columns:
        spare = spare_columns(columns, self._present)
        of_models = list(filter(model_of, paths_in(self._rows, spare)))
        if len(of_models) > 1:
            return self._with_verdicts(columns._replace(models=of_models, model_from=None, verdict=None))
        # What was `detected_tools` is held against `expected_tools`.
        subjects = tuple(f"_{key_of(column, 'expected')}" for column in columns.expected)
        alike = [column for column in spare if column.endswith(subjects) or column.lower() == "answer"]
        return columns._replace(reply=(of_models or alike or [_UNKNOWN])[:1])

    def _column_of_models(self, columns: Columns) -> str | None:
        """Where questions come twice: a column of names, each of which answers every question once."""
        asking = [*columns.input, *filter(None, [columns.repetition])]
        cells = [repr([pick(row.cells, column) for column in asking]) for row in self._rows]
        most = max(Counter(cells).values())
        if most == 1 or _UNKNOWN in asking:
            return None
        for column in spare_columns(columns, self._present):
            names = [row.cells.get(column) for row in self._rows]
            are_names = all(isinstance(name, str) and not name.isdecimal() for name in names)
            if are_names and len(set(names)) == most and len(set(zip(cells, names, strict=True))) == len(cells):
                return column
        return None


def _within_objects(columns: Columns, rows: list[Row]) -> Columns:
    """An object with a reply and a verdict in it is a record of the reply, and not the reply."""
    replies = []
    for column in columns.models:
        paths = paths_in(rows, [column])
        inner = [path for path in paths if model_of(path) == column and verdicts_beside(path, paths)]
        replies.append(inner[0] if len(inner) == 1 else column)
    return columns._replace(models=replies)
