"""Compiling the built-in templates to plain attribute lookups and calls, which spares a fifth of drawing a page.

Jinja's own allow for `mapping.key`, for a missing attribute, and for functions that want the context. The built-in
templates need none of these. A project's may, and may hand a mapping to a built-in macro, so it gets Jinja's own.
"""

from collections.abc import Callable

from jinja2 import Environment, nodes
from jinja2.compiler import Frame
from jinja2.runtime import Macro

from generator.pages.site.escaping import QuickEscaping, as_markup


class DirectCode(QuickEscaping):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import direct_macro as Macro")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if forward_caller or node.kwargs or node.dyn_args or node.dyn_kwargs:
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.visit(node.node, frame)
        self.write("(")
        for argument in node.args:
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")


def direct_macro(
    environment: Environment, draw: Callable[..., str], name: str, arguments: list[str], *traits: bool
) -> Callable[..., str]:
    """In place of Jinja's Macro, which is left the calls whose values must be matched to its arguments."""
    usual = Macro(environment, draw, name, arguments, *traits)
    if usual.catch_kwargs or usual.catch_varargs or usual.caller:
        return usual

    def call(*values: object, **named: object) -> str:
        return usual(*values, **named) if named or len(values) != len(arguments) else as_markup(draw(*values))

    return call
