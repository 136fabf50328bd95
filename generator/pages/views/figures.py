"""Figures as a page writes them, each with its caveats."""

from collections.abc import Iterable

from generator.figures.caveats import Caveats
from generator.figures.table import Figure
from generator.language import figure_text
from generator.language.language import Language
from generator.library.library import Run
from generator.pages.views.tables import ConfigurationName as ConfigurationName
from generator.pages.views.tables import Row as Row
from generator.pages.views.tables import Table as Table
from generator.pages.views.tables import Value as Value


def configuration_names(run: Run) -> list[ConfigurationName]:
    models = {counts.id: run.name_of(counts.id) for counts in run.configurations}
    return [ConfigurationName(name, "" if model == name else model) for name, model in models.items()]


def figure_value(figure: Figure, t: Language) -> Value:
    return Value(t.figure(figure), notes=figure_text.caveat_notes(figure.caveats, t), anchor=figure.anchor)


def figure_with_percent(figure: Figure, t: Language) -> Value:
    """Only a ratio has one: beside an F1 or a score, a percentage would pass for the share accepted."""
    value = figure_value(figure, t)
    value.percent = "" if figure.share is None or figure.of is None else t.share(figure.share)
    return value


def ratio_value(count: int, of: int, caveats: Caveats, t: Language, anchor: str = "") -> Value:
    return Value(t.ratio(count, of), notes=figure_text.caveat_notes(caveats, t), anchor=anchor)


def percent_value(count: int, of: int, caveats: Caveats, t: Language, anchor: str = "") -> Value:
    """A ratio with its percentage beside it."""
    return Value(t.ratio(count, of), t.percent(count, of), figure_text.caveat_notes(caveats, t), anchor)


def anchor_of(run: Run, configuration: str, name: str) -> str:
    """Empty for a figure that cannot be cited."""
    figure = run.figures[configuration].get(name)
    return figure.anchor if figure else ""


def figure_row(run: Run, name: str, t: Language, label: str = "") -> Row:
    """One figure of every configuration. Where it leads the page, its anchor is there and not here."""
    values = []
    for configuration, figures in run.figures.items():
        if not (figure := figures.get(name)):
            values.append(quiet_value(t("figure.unavailable")))
            continue
        value = figure_with_percent(figure, t)
        if run.facts and name == run.headline(configuration).name:
            value.anchor = ""
        values.append(value)
    return Row(label or figure_text.figure_label(name, t), values)


def figure_table(run: Run, names: Iterable[str], t: Language) -> Table:
    return Table(t("cost.figure"), configuration_names(run), [figure_row(run, name, t) for name in names])


def quiet_value(text: str, anchor: str = "") -> Value:
    return Value(text, anchor=anchor, is_quiet=True)


def headline_sentence(run: Run, configuration: str, t: Language) -> str:
    """A configuration's name and the figure that leads, with its caveats."""
    figure = run.headline(configuration)
    return f"{run.name_of(configuration)} – {figure_text.quoted(run, figure, t, figure_text.stated(figure, t))}"
