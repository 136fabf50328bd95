"""Tables of figures by configuration, laid out so that no column is hidden, whether there are two or forty."""

from collections.abc import Collection, Sequence

from msgspec import Struct, structs

MOST_SIDE_BY_SIDE = 4  # configurations; past it, each has a row

_MOST_COLUMNS = 5  # of figures; they fit a sheet of paper
_MOST_CUT_FIGURES = 2000  # past it a table scrolls, for naming its rows again in each grid would be too heavy


class Value(Struct):
    text: str
    percent: str = ""
    notes: Sequence[str] = ()  # its caveats
    anchor: str = ""
    is_quiet: bool = False  # a remark in a figure's place
    notes_nearby: Sequence[str] = ()  # caveats that a heading states; shown here too once a link leads here

    def beside(self, stated: Collection[str]) -> "Value":
        """For a place that states these caveats already."""
        nearby = [note for note in self.notes if note in stated]
        return structs.replace(self, notes=[note for note in self.notes if note not in stated], notes_nearby=nearby)


class ConfigurationName(Struct, frozen=True):
    id: str
    model: str = ""  # its name on the site; empty if that is the ID again

    @property
    def name(self) -> str:
        return self.model or self.id

    @property
    def tag(self) -> str:
        """Its ID, unless its name gives that."""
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
    """Figures by configuration."""

    corner: str
    columns: list[ConfigurationName]
    rows: Sequence[Row]

    @property
    def is_turned(self) -> bool:
        """Whether the configurations run down the side."""
        return len(self.columns) > MOST_SIDE_BY_SIDE

    @property
    def grids(self) -> list[Grid]:
        """What is drawn: one grid or, where that would be too wide, several under each other."""
        labels = [Heading(row.label, row.href) for row in self.rows]
        lines = [_line(name, [row.values[index] for row in self.rows]) for index, name in enumerate(self.columns)]
        if not self.is_turned:
            rows = [Line(label, [line.values[index] for line in lines]) for index, label in enumerate(labels)]
            return [Grid(self.corner, [line.heading for line in lines], rows)]
        blocks = _even_blocks(len(labels)) if len(labels) * len(lines) <= _MOST_CUT_FIGURES else [slice(None)]
        return [Grid("", labels[block], [Line(line.heading, line.values[block]) for line in lines]) for block in blocks]


def _line(name: ConfigurationName, values: list[Value]) -> Line:
    """The caveats that all of a configuration's figures share are stated once, with its name."""
    figures = [value for value in values if not value.is_quiet]
    shared = [note for note in figures[0].notes if all(note in value.notes for value in figures)] if figures else []
    return Line(Heading(name.name, tag=name.tag, notes=shared), [value.beside(shared) for value in values])


def _even_blocks(columns: int) -> list[slice]:
    count = -(-columns // _MOST_COLUMNS)
    return [slice(-(-columns * index // count), -(-columns * (index + 1) // count)) for index in range(count)]
