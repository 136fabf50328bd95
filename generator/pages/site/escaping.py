"""Two ways to print faster, for a large run, whose pages print some hundred thousand values."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

_HOLE, _SECOND_HOLE = "<>", "<2>"  # neither our markup nor escaped text can hold these
_MOST_STENCILS = 4096

as_markup: Callable[[str], Markup] = partial(str.__new__, Markup)  # `Markup(text)` takes three times as long


def escaped(value: object) -> str:
    """The text that `markupsafe.escape` gives, without the cost of making a Markup that is only joined to others."""
    if type(value) is not str:
        return value if type(value) is Markup else escape(value)
    # Looking for a character takes a fifth of the time of replacing none.
    if "&" in value:
        value = value.replace("&", "&amp;")
    if "<" in value:
        value = value.replace("<", "&lt;")
    if ">" in value:
        value = value.replace(">", "&gt;")
    if '"' in value:
        value = value.replace('"', "&#34;")
    return value.replace("'", "&#39;") if "'" in value else value


class QuickEscaping(CodeGenerator):
    """Compiles a template so that its autoescaping calls `escaped`."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escaped as escape")


def stencil_filter() -> Callable[..., Markup]:
    """`view | stencil(macro, text)` prints what `macro(view, text)` does, if the macro only prints its `text`.

    A large run repeats a few views thousands of times with another link, so each is drawn once with a hole for it.
    There may be two texts, and a list of views, which are drawn one after the other.
    """

    @lru_cache(_MOST_STENCILS)
    def with_holes(macro: Callable[..., Markup], view: Hashable, holes: int) -> str:
        return str(macro(view, *map(Markup, (_HOLE, _SECOND_HOLE)[:holes])))

    def stencil(
        view: Hashable | list[Hashable], macro: Callable[..., Markup], text: str, second: str | None = None
    ) -> Markup:
        holes = 1 if second is None else 2
        if isinstance(view, list):
            drawn = "".join([with_holes(macro, one, holes) for one in view])
        else:
            drawn = with_holes(macro, view, holes)
        drawn = drawn.replace(_HOLE, escaped(text))
        return as_markup(drawn if second is None else drawn.replace(_SECOND_HOLE, escaped(second)))

    return stencil
