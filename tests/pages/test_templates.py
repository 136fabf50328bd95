"""Templates loop and print. Whatever needs computing belongs to a view."""

import jinja2
import pytest
from jinja2 import nodes

from generator.pages.site.renderer import new_environment
from generator.pages.theme import Theme
from tests.support.projects import REPOSITORY

FOLDER = REPOSITORY / "templates"
TEMPLATES = [str(path.relative_to(FOLDER)) for kind in ("**/*.html", "*.svg", "*.xml") for path in FOLDER.glob(kind)]
ARITHMETIC = (nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Concat, nodes.Slice)


def computations(source):
    tree = jinja2.Environment().parse(source)
    found = [*tree.find_all(ARITHMETIC)]
    found += [node for node in tree.find_all(nodes.Filter) if node.name != "stencil"]
    found += [node for node in tree.find_all(nodes.Tuple) if node.ctx == "store"]
    found += [node for node in tree.find_all(nodes.Call) if not isinstance(node.node, nodes.Name)]
    return found


@pytest.mark.parametrize("name", sorted(TEMPLATES))
def test_a_template_has_short_lines_and_computes_nothing(name):
    source = (FOLDER / name).read_text(encoding="utf-8")
    assert [number for number, line in enumerate(source.splitlines(), 1) if len(line) > 140] == []
    assert computations(source) == []


@pytest.mark.parametrize(
    "source", ["{{ a + 1 }}", "{{ rows | selectattr('x') }}", "{% for a, b in rows %}{% endfor %}", "{{ a.get(b) }}"]
)
def test_each_kind_of_computing_is_noticed(source):
    assert computations(source)


@pytest.mark.parametrize("text", ["".join(map(chr, range(0x300))) + "&amp;", "<>", "<2>"])
def test_a_stencil_prints_what_its_macro_would(text):
    def printed(call):
        macro = '{% macro m(kind, first, second) %}<a id="{{ first }}">{{ kind }}{{ second }}</a>{% endmacro %}'
        return new_environment(Theme()).from_string(macro + call).render(x=text)

    expected = printed("{{ m(x, x, x) }}")
    assert printed("{{ x | stencil(m, x, x) }}") == expected
