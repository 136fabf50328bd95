"""Figures as a page writes them, each with its caveats."""

from collections.abc import Iterable

from generator.figures.caveats import Caveats
from generator.figures.figure import Figure, Measure, Place
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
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


def measures_at(run: Run, place: Place) -> list[Measure]:
    """The measures that the table of figures puts in one place on a run's page."""
    return [
        figure.measure for figure in run.figures[run.configurations[0].id].values() if figure.measure.place == place
    ]


def has_values(run: Run, measure: Measure) -> bool:
    """Whether any model has a value for it, or will once it is graded."""
    figures = [own[measure.name] for own in run.figures.values()]
    return any(figure.value is not None or figure.awaits_grades for figure in figures)


def figure_row(run: Run, measure: Measure, t: Language, label: str = "") -> Row:
    """One figure of every configuration. The headline's anchor is at the top of the page, and not here."""
    values = [figure_with_percent(figures[measure.name], t) for figures in run.figures.values()]
    if run.facts and measure.name == run.facts.kit.headline.name:
        for value in values:
            value.anchor = ""
    return Row(label or figure_text.figure_label(measure, t), values)


def figure_table(run: Run, measures: Iterable[Measure], t: Language) -> Table:
    return Table(t("cost.figure"), configuration_names(run), [figure_row(run, measure, t) for measure in measures])


def quiet_value(text: str, anchor: str = "") -> Value:
    return Value(text, anchor=anchor, is_quiet=True)


def headline_sentence(run: Run, configuration: str, t: Language) -> str:
    """A configuration's name and the figure that leads, with its caveats."""
    figure = run.headline(configuration)
    return f"{run.name_of(configuration)} – {run_text.quoted(run, figure, t, figure_text.stated(figure, t))}"
