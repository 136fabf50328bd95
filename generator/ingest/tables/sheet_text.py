"""Text that goes through a spreadsheet, and must come back as text."""

import re

_CELL_CHARACTERS = 16_000  # Excel holds 32,767 UTF-16 units in a cell
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MONTH = "jan|f[eé][bv]|m[aä][ryi]|a[pvb]r|ju[nli]|a[uog][gûo]|sep|o[ck]t|nov|d[eéi][cz]|ene"
# Anything but a letter or a bracket may start a formula, a number or a date, and so may a few words.
_NOT_PLAIN_TEXT = re.compile(
    rf"(?i)[^\w{{\[]|\d|(?:true|false|wahr|falsch|vrai|faux|(?:{_MONTH})[^\W\d]*\W*\d[\W\d]*)\s*\Z"
)
# Where lists are separated by semicolons, a spreadsheet may cut a cell at one, or at a line break.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?="?(?:=|[-+@]\w+[(|]))')


def as_cells(text: str) -> list[str]:
    """One cell, or several for a long text. A character that no sheet can show is written as its escape."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _UNSHOWABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return [text[start : start + _CELL_CHARACTERS] for start in range(0, len(text) or 1, _CELL_CHARACTERS)]


def guarded(cell: str) -> str:
    """CSV has no types, so an apostrophe marks what a spreadsheet would otherwise compute or convert."""
    cell = _INNER_FORMULA.sub("'", cell)
    return f"'{cell}" if _NOT_PLAIN_TEXT.match(cell) else cell


def is_same_text(saved: str, written: str) -> bool:
    """But for the apostrophes and white space that spreadsheets keep or drop."""
    return re.sub(r"[\s']", "", saved) == re.sub(r"[\s']", "", written)
