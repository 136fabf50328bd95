"""Syntax highlighting for code blocks, using the CSS classes that the site's style sheet defines."""

from functools import cache
from itertools import groupby

from markupsafe import Markup
from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_LONGEST = 50_000  # characters; more is data, and slow to colour
_OTHER_NAMES = {"yml": "yaml", "jsonc": "json"}
# A token gets the class of the first family here that it belongs to.
_CLASSES = (
    (token.Comment, "comment"),
    (token.Generic.Prompt, "comment"),
    (token.Keyword.Constant, "value"),
    (token.Keyword, "keyword"),
    (token.Operator.Word, "keyword"),
    (token.String, "string"),
    (token.Number, "value"),
    (token.Name.Tag, "name"),
    (token.Name.Attribute, "name"),
    (token.Name.Builtin, "name"),
    (token.Name.Class, "name"),
    (token.Name.Decorator, "name"),
    (token.Name.Function, "name"),
    (token.Name.Variable, "value"),
    (token.Generic.Heading, "name"),
    (token.Generic.Subheading, "name"),
    (token.Generic.Inserted, "string"),
    (token.Generic.Deleted, "deleted"),
)


def highlighted(code: str, language: str) -> Markup:
    """Code as HTML, with a class on each coloured token. A language that Pygments does not know stays plain."""
    lexer = _lexer(language.lower())
    if not lexer or len(code) > _LONGEST:
        return Markup.escape(code)
    pieces = []
    for name, tokens in groupby(lexer.get_tokens(code), key=lambda found: _class_of(found[0])):
        text = "".join(text for _, text in tokens)
        pieces.append(Markup('<span class="code-{}">{}</span>').format(name, text) if name else text)
    return Markup().join(pieces)


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(_OTHER_NAMES.get(language, language), stripnl=False)
    except ClassNotFound:
        return None


@cache
def _class_of(kind: token._TokenType) -> str:
    return next((name for family, name in _CLASSES if token.is_token_subtype(kind, family)), "")
