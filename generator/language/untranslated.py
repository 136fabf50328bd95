"""Tags English text on a page in another language with `lang="en"`, so that screen readers pronounce it right."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

# These tags cannot occur in escaped text, so no user's text can pass for them.
_START, _END = "<untranslated>", "</untranslated>"
_WHERE_NO_SPAN_MAY_STAND = re.compile(r'(?s)="[^"]*"|<(title|option|svg)\b.*?</\1>')


class _Marked(str):
    """A string that remembers which of its parts are untranslated. `+` preserves that, but an f-string does not."""

    __slots__ = ()

    def __add__(self, other: str) -> str:
        return NotImplemented if isinstance(other, Markup) else joined("", [self, other])

    def __radd__(self, other: str) -> str:
        return joined("", [other, self])


class Untranslated(_Marked):
    __slots__ = ()

    def __html__(self) -> Markup:
        return Markup(_START) + str(self) + Markup(_END)


class _PartlyUntranslated(_Marked):
    html = Markup()

    def __html__(self) -> Markup:
        return self.html


def joined(separator: str, parts: Iterable[str]) -> str:
    """Like `str.join`, but the result remembers which of its parts are untranslated English."""
    parts = list(parts)
    text = separator.join(parts)
    return _with_marks(text, Markup.escape(separator).join(parts)) if _any_is_marked(parts) else text


def filled(pattern: str, values: Mapping[str, object]) -> str:
    """Like `str.format_map`, but the result remembers which of the values are untranslated English."""
    text = pattern.format_map(values)
    return _with_marks(text, Markup.escape(pattern).format_map(values)) if _any_is_marked(values.values()) else text


def _any_is_marked(values: Iterable[object]) -> bool:
    return any(isinstance(value, _Marked) for value in values)


def _with_marks(text: str, html: Markup) -> str:
    result = _PartlyUntranslated(text)
    result.html = html
    return result


def marked(page: str) -> str:
    """Turn a page's `<untranslated>` tags into `<span lang="en">`, or drop them where HTML allows no span."""
    if _START not in page:
        return page
    page = _WHERE_NO_SPAN_MAY_STAND.sub(lambda match: unmarked(match[0]), page)
    return page.replace(_START, '<span lang="en">').replace(_END, "</span>")


def unmarked(text: str) -> str:
    return text.replace(_START, "").replace(_END, "")
