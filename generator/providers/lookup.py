"""Looking things up in JSON that another tool wrote, where any value may be absent or of another type."""

from generator.evidence.records.values import LARGEST_NUMBER, Json


def dig(value: Json, *steps: str | int) -> Json:
    """A nested value, or None where the path does not lead anywhere."""
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def either_spelling(mapping: Json, snake_case: str) -> Json:
    """The value under this key in camelCase or snake_case. Gemini's REST interface and its SDK differ in that."""
    first, *rest = snake_case.split("_")
    value = dig(mapping, first + "".join(map(str.title, rest)))
    return dig(mapping, snake_case) if value is None else value


def mapping_in(value: Json) -> dict[str, Json]:
    return value if isinstance(value, dict) else {}


def objects_in(value: Json) -> list[dict[str, Json]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_in(value: Json) -> str | None:
    return value if isinstance(value, str) and value else None


def is_measure(value: Json) -> bool:
    """Whether the value could be a count, a time or a price."""
    return type(value) in (int, float) and 0 <= value <= LARGEST_NUMBER


def integer_in(value: Json) -> int | None:
    """The value as a whole number, if it is one. Data frames write 12 as 12.0."""
    return int(value) if type(value) is int or (is_measure(value) and value.is_integer()) else None


def id_in(value: Json) -> str | None:
    if isinstance(value, str):
        return value if value.strip() else None
    number = integer_in(value)
    return None if number is None else str(number)


def without_nulls(**values: Json) -> dict[str, Json]:
    return {key: value for key, value in values.items() if value is not None}
