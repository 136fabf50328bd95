"""Rows that a Python program hands over, as mappings or as a data frame, written as JSONL for the usual readers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from generator.evidence.problems import listed, refusal

_FORMS = "Give a list of dicts, or a data frame of pandas, Polars or Arrow."


def write_rows(rows: object, file: Path) -> None:
    # The encoder writes NaN as null, which is what a data frame means by it.
    encoder = msgspec.json.Encoder(enc_hook=as_builtin, decimal_format="number")
    with file.open("wb") as stream:
        for number, row in enumerate(_rows_of(rows), 1):
            if not isinstance(row, Mapping):
                raise refusal("rows", f"row {number}", f"expected a dict, found {type(row).__name__}", _FORMS, "shape")
            values = {}
            for column, value in row.items():
                try:
                    values[str(column)] = msgspec.Raw(encoder.encode(value))
                except (TypeError, ValueError, RecursionError) as error:
                    cause = f"this value cannot be written as JSON: {error}"
                    remedy = "Leave the column out, or turn its values into text, numbers, lists or dicts."
                    raise refusal("rows", f"row {number}, {column}", cause, remedy, "shape") from None
            stream.write(encoder.encode(values) + b"\n")


def _rows_of(rows: Any) -> Iterable[object]:
    if hasattr(rows, "to_pylist"):  # Arrow
        _refuse_twins(rows.schema.names)
        yield from rows.to_pylist()
    elif hasattr(rows, "to_dicts"):  # Polars
        yield from rows.to_dicts()
    elif hasattr(rows, "iloc") and hasattr(rows, "columns"):  # pandas, where a named index is a column too
        named = [name for name in rows.index.names if name is not None and name not in rows.columns]
        _refuse_twins(rows.columns)
        yield from rows.reset_index(named).to_dict("records")
    elif isinstance(rows, Iterable) and not isinstance(rows, str | bytes | Mapping):
        yield from rows
    else:
        raise refusal("rows", "", f"expected rows, found {type(rows).__name__}", _FORMS, "shape")


def _refuse_twins(columns: Iterable[object]) -> None:
    if twins := [name for name, count in Counter(columns).items() if count > 1]:
        raise refusal("rows", "", f"two columns are named {listed(twins)}", "Rename or drop one.", "duplicate")


def as_builtin(value: Any) -> object:
    """Turn NumPy's numbers and arrays, and pandas' times, into Python's own values."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "isoformat"):
        return value.isoformat() if value == value else None  # only a missing time differs from itself
    raise TypeError(f"its type is {type(value).__name__}")
