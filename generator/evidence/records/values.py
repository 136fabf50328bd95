"""What every record is made of: the base class, and the kinds of text and number that the formats allow."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from generator.evidence import limits
from generator.evidence.names import PORTABLE_NAME, PORTABLE_PATH

FORMAT: Literal[3] = 3  # the format in which new files are written
LARGEST_NUMBER = 10**15

Json = Any  # whatever a user or a model wrote


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The base of every file's records. An optional key that is null counts as absent, and is not written."""


def matching(pattern: str, description: str) -> Meta:
    # Python's `$` alone would let a final line break through.
    return Meta(pattern=f"^(?:{pattern})$(?!\\n)", description=description)


Format = Annotated[Literal[1, 2, 3], Meta(description="1, 2 or 3, unquoted (a later format needs a later generator)")]
Text = Annotated[str, Meta(pattern=r"\S", description="text that is not blank")]
Date = Annotated[str, matching("[0-9]{4}-[0-9]{2}-[0-9]{2}", "a date like 2027-01-31")]
Digest = Annotated[str, matching("[0-9a-f]{64}", "a SHA-256 in lower-case hexadecimal")]
Name = Annotated[str, matching(PORTABLE_NAME, "a name of ASCII letters, digits, dots, hyphens and underscores")]
RelativePath = Annotated[
    str,
    matching(PORTABLE_PATH.pattern, "a relative path of ASCII letters, digits, dots, hyphens and underscores, no `..`"),
]
VersionName = Annotated[str, matching("v[1-9][0-9]{0,5}", "a version like v1")]

Count = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
Ordinal = Annotated[int, Meta(ge=1, le=limits.ATTEMPTS)]
Measure = Count | Annotated[float, Meta(ge=0, le=LARGEST_NUMBER)]
_NUMERAL = r"(?:[0-9]{1,15}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?"
Amount = Measure | Annotated[str, matching(_NUMERAL, "a number, 0 or more, like 0.25")]  # text keeps every digit
Score = (
    Annotated[int, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
    | Annotated[float, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
    | Annotated[str, matching(f"-?{_NUMERAL}", "a number, like 0.25")]
)


class Ratio(Struct, frozen=True, forbid_unknown_fields=True):
    count: Count
    of: Count

    def __add__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.count + other.count, self.of + other.of)
