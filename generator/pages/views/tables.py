"""Figures with their caveats, and tables of them by model, laid out so that no column is hidden."""

from collections.abc import Collection, Sequence

from msgspec import Struct, structs

from generator.figures.caveats import Caveats
from generator.figures.figure import Figure, Measure, Place
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.library import Run
from generator.pages.views.common import even_blocks

MOST_SIDE_BY_SIDE = 4  # with more models than this, each has a row instead of a column

_MOST_COLUMNS = 5  # columns of figures that fit a sheet of paper
_MOST_CUT_FIGURES = 2000  # a larger table scrolls, since splitting it would repeat too many headings


class Value(Struct):
    text: str
    percent: str = ""
    notes: Sequence[str] = ()  # its caveats
    anchor: str = ""
    is_quiet: bool = False  # a remark in a figure's place
    notes_nearby: Sequence[str] = ()  # caveats that a heading states; shown here too once a link leads here

    def beside(self, stated: Collection[str]) -> "Value":
        """Return a copy of this value that does not repeat the caveats in `stated`, which its heading already shows."""
        nearby = [note for note in self.notes if note in stated]
        return structs.replace(self, notes=[note for note in self.notes if note not in stated], notes_nearby=nearby)


class ConfigurationName(Struct, frozen=True):
    id: str
    model: str = ""  # the name on the site; empty if it is the same as the ID

    @property
    def name(self) -> str:
        return self.model or self.id

    @property
    def tag(self) -> str:
        """The configuration's ID, unless the name already includes it."""
        return self.id if self.model and not self.model.endswith(f"({self.id})") else ""


class Row(Struct):
    label: str
    values: list[Value]  # by configuration
    href: str = ""


class Heading(Struct):
    text: str
    href: str = ""
    tag: str = ""
    notes: Sequence[str] = ()  # the caveats of every figure that it heads


class Line(Struct):
    heading: Heading
    values: list[Value]


class Grid(Struct):
    corner: str
    headings: list[Heading]
    lines: list[Line]


class Table(Struct):
    """A table of figures, with a value in each row for each model."""

    corner: str
    columns: list[ConfigurationName]
    rows: Sequence[Row]

    @property
    def is_turned(self) -> bool:
        """Whether the table has too many models for a column each, and so gives each model a row."""
        return len(self.columns) > MOST_SIDE_BY_SIDE

    @property
    def grids(self) -> list[Grid]:
        """The table laid out as one grid or, if that would be too wide, as several under each other."""
        labels = [Heading(row.label, row.href) for row in self.rows]
        lines = [_line(name, [row.values[index] for row in self.rows]) for index, name in enumerate(self.columns)]
        if not self.is_turned:
            rows = [Line(label, [line.values[index] for line in lines]) for index, label in enumerate(labels)]
            return [Grid(self.corner, [line.heading for line in lines], rows)]
        is_cut = len(labels) * len(lines) <= _MOST_CUT_FIGURES
        blocks = even_blocks(len(labels), _MOST_COLUMNS) if is_cut else [slice(None)]
        return [Grid("", labels[block], [Line(line.heading, line.values[block]) for line in lines]) for block in blocks]


def _line(name: ConfigurationName, values: list[Value]) -> Line:
    """One model's figures. The caveats that they all share are stated once, beside its name."""
    figures = [value for value in values if not value.is_quiet]
    shared = [note for note in figures[0].notes if all(note in value.notes for value in figures)] if figures else []
    return Line(Heading(name.name, tag=name.tag, notes=shared), [value.beside(shared) for value in values])


def configuration_names(run: Run) -> list[ConfigurationName]:
    models = {counts.id: run.name_of(counts.id) for counts in run.configurations}
    return [ConfigurationName(name, "" if model == name else model) for name, model in models.items()]


def figure_value(figure: Figure, t: Language) -> Value:
    # A mean leaves undecided answers out where a count becomes a range, so the count's caveat cannot speak for it.
    left_out = figure.caveats.ungraded if figure.measure.kind == "score" and figure.value is not None else 0
    notes = [t("figure.without_ungraded", n=left_out)] if left_out else []
    notes += figure_text.caveat_notes(structs.replace(figure.caveats, ungraded=figure.caveats.ungraded - left_out), t)
    return Value(t.figure(figure), notes=notes, anchor=figure.anchor)


def score_value(figure: Figure, t: Language) -> Value:
    """Return the view of a score that is shown beside a model's main figure.

    It keeps only the caveat about ungraded answers, since the main figure shows the others.
    """
    return figure_value(figure._replace(caveats=Caveats(ungraded=figure.caveats.ungraded)), t)


def figure_with_percent(figure: Figure, t: Language) -> Value:
    """Return the view of a figure, with a percentage if it is a count out of a total, like 8 of 10.

    A score gets no percentage, since that would be mistaken for the share of right answers.
    """
    value = figure_value(figure, t)
    value.percent = t.percentage(figure) if figure.of else ""
    return value


def ratio_value(count: int, of: int, caveats: Caveats, t: Language, anchor: str = "") -> Value:
    return Value(t.ratio(count, of), notes=figure_text.caveat_notes(caveats, t), anchor=anchor)


def anchor_of(run: Run, configuration: str, name: str) -> str:
    """The anchor of a model's figure on its run's page, or empty if that figure cannot be cited."""
    figure = run.figures[configuration].get(name)
    return figure.anchor if figure else ""


def measures_at(run: Run, place: Place) -> list[Measure]:
    """Return the measures that belong in one part of a run's page, such as "card" or "cost"."""
    return [
        figure.measure for figure in run.figures[run.configurations[0].id].values() if figure.measure.place == place
    ]


def has_values(run: Run, measure: Measure) -> bool:
    """Whether any model of a run has a value for a measure, or will have once it is graded."""
    figures = [own[measure.name] for own in run.figures.values()]
    return any(figure.value is not None or figure.awaits_grades for figure in figures)


def figure_row(run: Run, measure: Measure, t: Language, label: str = "") -> Row:
    """Return a table row with every model's value for one measure.

    The row of the kit's main measure gets no HTML anchors, since the top of the page already has them.
    """
    values = [figure_with_percent(figures[measure.name], t) for figures in run.figures.values()]
    if run.facts and measure.name == run.facts.kit.headline.name:
        for value in values:
            value.anchor = ""
    return Row(label or figure_text.figure_label(measure, t), values)


def headline_sentence(run: Run, configuration: str, t: Language) -> str:
    """A sentence with a model's name, its headline figure and that figure's caveats."""
    figure = run.headline(configuration)
    return f"{run.name_of(configuration)} – {run_text.quoted(run, figure, t, figure_text.stated(figure, t))}"
