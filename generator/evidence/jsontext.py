"""JSON as text: strict reading of documents and lines, and writing."""

import io
import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import chain
from typing import IO

import jiter
import msgspec

from generator.evidence import limits
from generator.evidence.problems import Problems, Refused, refusal, shown
from generator.evidence.records.values import Json

BOM = b"\xef\xbb\xbf"
TOO_DEEP = f"nesting exceeds the limit of {limits.NESTING} levels"
_SAVE_AS_UTF8 = 'Save the file with the encoding UTF-8. A spreadsheet calls that "CSV UTF-8".'
_ROW_START = b'\n{"'  # in JSONL and in a receipt; no JSON string can hold it
_NUMBER_SHAPES = bytes.maketrans(b"123456789.E-", b"0000000000e+")
_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_ENCODE_SORTED = json.JSONEncoder(ensure_ascii=False, check_circular=False, sort_keys=True).encode
_ENCODE_RECORD = msgspec.json.Encoder(order="sorted").encode


def decode(data: bytes, file: str) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, which differ in their first bytes. A legacy code page is never guessed."""
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise _not_unicode(file, f"line {line}", encoding) from None


def as_utf8(stream: IO[bytes], file: str) -> IO[bytes]:
    """A seekable stream's text in UTF-8, with no byte-order mark. UTF-8 input is not read into memory."""
    start = stream.read(4)
    stream.seek(len(BOM) if start.startswith(BOM) else 0)
    if json.detect_encoding(start).startswith("utf-8"):
        return stream
    return io.BytesIO(decode(stream.read(), file).encode())


def _not_unicode(file: str, place: str, encoding: str) -> Refused:
    if encoding.startswith("utf-8"):
        cause = "the text is not UTF-8: it seems to be in a legacy code page, such as Windows-1252"
    else:
        cause = f"the text starts as {encoding.upper()}, and is damaged or cut short"
    return refusal(file, place, cause, _SAVE_AS_UTF8, "encoding")


def encode(text: str) -> bytes:
    """Encode text as UTF-8. A lone surrogate becomes its escape, which is valid in JSON and visible elsewhere."""
    return text.encode("utf-8", "backslashreplace")


def parse_strictly(data: bytes) -> Json:
    """Parse one JSON document without rounding a number, or allowing NaN or a duplicate key. Raises ValueError."""
    value = jiter.from_json(data, allow_inf_nan=False, catch_duplicate_keys=True)
    if len(data) > 2 * limits.NESTING:
        _check_nesting(data, value)
    # A number with under 16 digits and an exponent of under 3 survives the trip through a float.
    shape = data.translate(_NUMBER_SHAPES)
    if shape.find(b"0000000000000000") >= 0 or shape.find(b"0e000") >= 0 or shape.find(b"0e+000") >= 0:
        return json.loads(data, parse_float=_exact_number, parse_int=_whole_number)
    return value


def parsed_if_json(value: Json) -> Json:
    """Parse a string that holds valid JSON, so that "[1]" gives [1]. Return any other value unchanged."""
    if isinstance(value, str):
        with suppress(ValueError):
            return parse_strictly(encode(value))
    return value


def parse_document(data: bytes, file: str, line: int = 0, *, exact: bool = True, nan: bool = False) -> Json:
    """Parse a UTF-8 JSON file, or one line of one. Unlike a model's output, it may have a BOM or a lone surrogate.

    With `exact=False`, decimals are rounded to floats and fewer checks are made. That suits large files of records,
    whose numbers are measurements and whose nested values are checked later.
    `nan` allows NaN and Infinity, which Python tools write into scores and empty cells.
    """
    if len(data) > limits.ATTEMPTS * limits.SMALLEST_ROW_BYTES and _count_rows(data) > limits.ATTEMPTS:
        raise too_many_rows(file)
    try:
        if exact:
            return parse_strictly(data)
        return jiter.from_json(data, allow_inf_nan=nan, catch_duplicate_keys=True)
    except ValueError as error:
        too_deep = "recursion limit" in str(error)
    place = f"line {line}" if line else ""
    if too_deep:
        raise refusal(file, place, TOO_DEEP, "Flatten the value.", "limit")
    if not json.detect_encoding(data).startswith("utf-8"):
        raise refusal(file, place, "the text is not UTF-8, as this file must be", _SAVE_AS_UTF8, "encoding")
    try:
        value = json.loads(
            decode(data, file),
            object_pairs_hook=_without_duplicates,
            parse_constant=float if nan else _exact_number,
            parse_float=_exact_number if exact else float,
            parse_int=_whole_number,
        )
        _check_nesting(data, value)
    except Refused as refused:
        raise Refused(problem._replace(place=place or problem.place) for problem in refused.problems) from None
    except json.JSONDecodeError as error:
        column = min(error.pos, len(error.doc.rstrip())) + 1 if line else error.colno
        cause, remedy = _syntax_error(error, bool(line))
        raise refusal(file, f"line {line or error.lineno}, column {column}", cause, remedy, "syntax") from None
    except RecursionError:
        raise refusal(file, place, TOO_DEEP, "Flatten the value.", "limit") from None
    except ValueError as error:
        raise refusal(file, place, str(error), "Mend the JSON there.", "syntax") from None
    return value


def parse_lines(
    lines: Iterable[bytes], file: str, *, exact: bool = True, nan: bool = False
) -> Iterator[tuple[int, Json]]:
    """The values of a JSONL file with their line numbers. Pass a binary stream, which splits on LF alone."""
    problems, is_first = Problems(), True
    for number, line in enumerate(lines, 1):
        if line.isspace() or (line.startswith(BOM) and not line[3:].strip()):
            continue
        try:
            value = parse_document(line, file, number, exact=exact, nan=nan)
        except Refused as refused:
            if is_first or line.strip() in (b"[", b"{"):  # not JSONL at all, so every line would fail alike
                raise
            problems.extend(refused.problems)
        else:
            yield number, value
        is_first = False
    problems.raise_any()


def parse_documents(
    stream: IO[bytes], file: str, *, exact: bool = False, nan: bool = True
) -> Iterator[tuple[int, Json]]:
    """Yield (line number, value) for each line of a JSONL file, or (0, value) once for a multi-line JSON file."""
    stream = as_utf8(stream, file)
    top = []
    for line in stream:
        top.append(line)
        if not line.isspace():
            break
    if top and _opens_a_document(top[-1].strip()):
        yield 0, parse_document(b"".join([*top, stream.read()]), file, exact=exact, nan=nan)
    else:
        yield from parse_lines(chain(top, stream), file, exact=exact, nan=nan)


def _opens_a_document(line: bytes) -> bool:
    """Whether a file's first line starts a multi-line JSON value, which means that the file is not JSONL."""
    if line.endswith(b"},"):
        with suppress(ValueError):
            json.loads(line[:-1])
            return False  # a row, and a comma too many
    return line.endswith((b"{", b"[", b",")) or (line.startswith(b"[{") and not line.endswith(b"]"))


def too_many_rows(file: str) -> Refused:
    cause = f"the file exceeds the limit of {limits.ATTEMPTS:,} rows"
    return refusal(file, "", cause, "Split it.", "limit")


def refuse_too_many_rows(stream: IO[bytes], name: str, size: int) -> None:
    """Refuse a stream that a quick count shows to have too many rows. The exact count is made while reading."""
    if size > limits.ATTEMPTS * limits.SMALLEST_ROW_BYTES and holds_more_than(limits.ATTEMPTS, _ROW_START, stream):
        raise too_many_rows(name)


def holds_more_than(most: int, mark: bytes, stream: IO[bytes]) -> bool:
    """Whether `mark` occurs more than `most` times in the stream, which is then rewound."""
    found, carried = 0, b"\n"[: len(mark) - 1]  # the first line starts as any other does
    while found <= most and (chunk := stream.read(limits.MIB)):
        found += (carried + chunk).count(mark)
        carried = chunk[len(chunk) + 1 - len(mark) :]
    stream.seek(0)
    return found > most


class _WithAttempts(msgspec.Struct):
    attempts: list[msgspec.Raw] = []


def _count_rows(data: bytes) -> int:
    """Count the items of a JSON list, or the attempts of a receipt, without building them in memory.

    Returns 0 for any other document, and for a file that is too small to exceed the limit on rows.
    """
    if data.count(b"{") <= limits.ATTEMPTS:
        return 0
    try:
        found = msgspec.json.decode(data, type=list[msgspec.Raw] | _WithAttempts)
    except (ValueError, RecursionError):
        return 0
    return len(found if isinstance(found, list) else found.attempts)


def _syntax_error(error: json.JSONDecodeError, in_lines: bool) -> tuple[str, str]:
    """The cause of a syntax error and its remedy. The common mistakes are named."""
    text, before, after = error.doc, error.doc[: error.pos], error.doc[error.pos :]
    if not text.strip():
        return "the file is empty", "Fill it in."
    remedy = "Write one whole JSON value on each line." if in_lines else "Mend the JSON there."
    for found, slip, mend in (
        (after.startswith("```"), "a Markdown code fence", "Remove the fence."),
        (after.startswith(("#", "//", "/*")), "a comment", "Remove it: JSON has no comments."),
        (re.match(r",\s*(?:[\]}]|\Z)", text[len(before.rstrip().removesuffix(",")) :]), "a trailing comma", remedy),
        (in_lines and text.strip() in ("[", "{"), "one value over several lines, where JSONL is needed", remedy),
        (in_lines and before.endswith("\r") and after, "lines that end in CR alone", "Save it with LF line ends."),
        (not after.strip(), "the text ends before the value does", remedy),
    ):
        if found:
            return f"not valid JSON: {slip}", mend
    return f"not valid JSON: {error.msg} (found {shown(after.rstrip(), 30)})", remedy


def _check_nesting(data: bytes, value: Json) -> None:
    if data.count(b"[") + data.count(b"{") <= limits.NESTING:
        return
    level = [value]
    for _ in range(limits.NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise ValueError(TOO_DEEP)


def _exact_number(text: str) -> float | Decimal:
    """Parse a numeral as a float if that loses nothing, and otherwise as a Decimal."""
    number = float(text)
    try:
        if math.isfinite(number):
            return number if Decimal(repr(number)) == Decimal(text) else Decimal(text)
    except InvalidOperation:
        pass
    raise ValueError(f"the number {text[:40]} is out of range")


def _whole_number(text: str) -> int:
    """Parse an integer, within the range of a float, so that no library's limit on digits decides a verdict."""
    _exact_number(text)
    return int(text)


def _without_duplicates(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    members: dict[str, Json] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"duplicate key {shown(key)}")
        members[key] = value
    return members


def dumps(value: object, *, sort_keys: bool = False) -> str:
    """JSON on one line."""
    try:
        return _ENCODE_SORTED(value) if sort_keys else _ENCODE(value)
    except TypeError:  # a Decimal from _exact_number is inside
        if isinstance(value, dict):
            keys = sorted(value) if sort_keys else value
            return "{" + ", ".join(f"{dumps(key)}: {dumps(value[key], sort_keys=sort_keys)}" for key in keys) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(dumps(item, sort_keys=sort_keys) for item in value) + "]"
        if isinstance(value, Decimal):
            return str(value)
        raise


def dump_line(value: object) -> bytes:
    """A JSONL row, without the line end."""
    return _on_one_line(encode(dumps(value, sort_keys=True)))


def dump_record(record: msgspec.Struct) -> bytes:
    """A record as a JSONL row, without the line end."""
    try:
        return _on_one_line(msgspec.json.format(_ENCODE_RECORD(record), indent=0))
    except UnicodeEncodeError:  # half a surrogate pair, which only the standard library will escape
        return dump_line(plain(record))


def plain(value: object) -> Json:
    """Convert a value to plain JSON types: records become dicts, and fractions become floats."""
    return msgspec.to_builtins(value, enc_hook=float)


def _on_one_line(data: bytes) -> bytes:
    """Escape what some readers take for a line end."""
    if data.isascii():
        return data
    return (
        data.replace(b"\xe2\x80\xa8", b"\\u2028").replace(b"\xe2\x80\xa9", b"\\u2029").replace(b"\xc2\x85", b"\\u0085")
    )


def as_read_back(value: object) -> Json:
    """The value as it will be once it is read from a receipt, where no number is more exact than a float."""
    return parse_document(encode(dumps(value)), "", exact=False)


def dump_document(value: object) -> bytes:
    return encode(json.dumps(value, ensure_ascii=False, indent=2) + "\n")
