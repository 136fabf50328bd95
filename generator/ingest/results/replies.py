"""What a table's reply cell can hold: text, a parsed value, tool calls or a list."""

import ast
from collections.abc import Sequence
from contextlib import suppress

from generator.evidence import jsontext
from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Attempt, ToolCall
from generator.evidence.records.values import Json
from generator.ingest.tables.table import Row, pick
from generator.providers.bodies import answer_text, read_body, tool_calls_in
from generator.providers.lookup import dig

SET_RULES = "--rules with `fields: {answer: set}` if a reply must give all the key's items"
ONE_OF_RULES = "--rules with `output: text` and `fields: {answer: one_of}` if any one of them is right"

_REWRITTEN = "The source kept the reply as a parsed value, which is written here as JSON."
_SPELLED = "The sheet spells tool calls as JSON, which cannot be told from a model's text."


def take_reply(attempt: Attempt, reply: Json, *, is_sheet: bool, judges_calls: bool) -> None:
    attempt.transport_status = "ok"
    if judges_calls and _take_calls(attempt, reply, is_sheet):
        return
    if isinstance(reply, str):
        attempt.output = reply
    else:
        attempt.output, attempt.altered = jsontext.dumps(reply), _REWRITTEN


def _take_calls(attempt: Attempt, reply: Json, is_sheet: bool) -> bool:
    """Set the attempt's output and calls from a call, a list of calls, a message or a provider's reply.

    Returns False for anything else. Outside a sheet, JSON in a text is only text.
    """
    if is_sheet:
        reply = jsontext.parsed_if_json(reply)
    if (body := read_body(reply)) and body.transport_status == "ok":
        attempt.output, attempt.tool_calls = body.output, body.tool_calls
    elif (calls := _calls_in(reply)) or reply == [] or dig(reply, "role") == "assistant":
        attempt.output, attempt.tool_calls = answer_text(dig(reply, "content")), calls or None
    else:
        return False
    attempt.altered = _SPELLED if is_sheet else None
    return True


def _calls_in(reply: Json) -> list[ToolCall]:
    holders = (reply, dig(reply, "tool_calls"), dig(reply, "calls"), dig(reply, "content"))
    items = next((holder for holder in holders if isinstance(holder, list)), [reply])
    # A call with no provider's wrapper is only a name and arguments.
    return tool_calls_in([item if dig(item, "arguments") is None else {"function": item} for item in items])


def list_in(cell: Json) -> list[Json] | None:
    """The list that a cell holds or spells, as JSON or as Python does: ['a', 'b']. None for anything else."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, list) else None
    text = cell.strip()
    if text.startswith("[") and text.endswith("]"):
        if isinstance(parsed := jsontext.parsed_if_json(text), list):
            return parsed
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            items = ast.literal_eval(text)
            if isinstance(items, list) and all(isinstance(item, str) for item in items):
                return items
    return None


def holds_lists(rows: list[Row], columns: Sequence[str]) -> bool:
    return len(columns) == 1 and all(list_in(pick(row.cells, columns[0])) is not None for row in rows)


def read_lists(rows: list[Row], keys: Sequence[str], replies: Sequence[str]) -> None:
    """Rewrite cells that spell a list: as JSON text in the expected-answer columns (`keys`), as lists in `replies`.

    A reply is rewritten only if it is in Python's notation, like ['a', 'b'].
    """
    for row in rows:
        for column in row.cells.keys() & {*keys, *replies}:
            if (items := list_in(row.cells[column])) is None:
                continue
            if column in keys:
                row.cells[column] = jsontext.dumps(items)
            elif items and row.cells[column].lstrip("[ ").startswith("'"):
                row.cells[column] = items


def refuse_unclear_lists(rows: list[Row], column: str, keys: Sequence[str], file: str) -> None:
    """Refuse replies that are lists, where a list could be the answer, one wrapped text or several samples."""
    listing = [(row, reply) for row in rows if isinstance(reply := pick(row.cells, column), list)]
    if not listing:
        return
    several = [(row, reply) for row, reply in listing if len(reply) > 1]
    wrap_one_text = not several and all(isinstance(item, str) for _, reply in listing for item in reply)
    if not holds_lists(rows, keys):
        remedy = (
            f"Each holds one text, so name that, like --reply {column}.0"
            if wrap_one_text
            else "If the list is the answer, name a column of right lists with --expected. "
            "If its items are separate replies, give each a row, and tell them apart with --repetition."
        )
    elif wrap_one_text and all(reply for _, reply in listing) and _has_longer_key(rows, keys[0]):
        remedy = f"Give {SET_RULES}. Or, if a key lists the answers that are accepted, name the text: {column}.0"
    else:
        return
    row, reply = (several or listing)[0]
    cause = f"expected one reply, found the list {shown(reply, 60)}"
    raise refusal(file, f"{row.place}, {column}", cause, remedy, "ambiguous")


def refuse_part_of_list(rows: list[Row], column: str, keys: Sequence[str], file: str) -> None:
    """Refuse `--reply output.0` if the expected answers are lists, since one item would pass for the whole answer."""
    whole, _, step = column.rpartition(".")
    if not step.lstrip("-").isdecimal() or not holds_lists(rows, keys):
        return
    for row in rows:
        if len(items := list_in(pick(row.cells, whole)) or []) > 1:
            cause = f"{column} is only one item of the list {shown(items, 60)}, and the keys are lists too"
            remedy = f"To compare the lists, name {whole} in its place. Or give {ONE_OF_RULES}."
            raise refusal(file, row.place, cause, remedy, "ambiguous")


def _has_longer_key(rows: list[Row], column: str) -> bool:
    return any(len(list_in(pick(row.cells, column)) or []) > 1 for row in rows)
