"""A run's grid of verdicts, called the matrix.

It has a row for each case and a column for each model. Each answer is a "mark": a small sign that shows its outcome and
links to it.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from generator.evidence.records.kits import KitSettings
from generator.evidence.records.verdicts import OUTCOMES
from generator.language.language import Language
from generator.library import addresses
from generator.library.facts.matrix import MISSING, Ending, MatrixRow
from generator.library.library import Run
from generator.pages.views.cases.links import attempt_suffix, case_anchor
from generator.pages.views.outcomes import occurring, outcome_label, shown_outcome
from generator.pages.views.page import Page

_MOST_BYTES = 320_000  # of marks; a matrix that would pass it has fewer cases, and says so
_MOST_BYTES_IF_CROWDED = 50_000  # with more than `_CROWD` models, the rest of the page needs the room
_CROWD = 50
_MARK_BYTES = 70  # about what surrounds a mark's link and name
_MOST_UPRIGHT = 3  # with more models than this, the columns' names are rotated
_ROWS_IN_A_BLOCK = {False: 10, True: 25}  # by whether the matrix is wide, since rotated names make a tall heading


class AnswerMark(Struct, frozen=True):
    outcome: str
    classes: str
    suffix: str  # appended to the case's anchor to link to the attempt
    label: str  # for screen readers, after the case's ID
    count: str  # set if the mark stands for all the answers with its outcome


class MarkGroup(Struct, frozen=True, cache_hash=True):
    """One cell of the grid of verdicts: the signs that show the outcomes of one model's answers to one case."""

    marks: tuple[AnswerMark, ...]
    size: int  # about how many bytes they take, less the case's ID


class CaseRow(Struct):
    case_id: str
    href: str
    class_name: str  # empty if the kit has one class
    groups: list[MarkGroup]  # by configuration


class LegendKey(Struct):
    outcome: str
    classes: str
    label: str


class Matrix(Struct):
    columns: list[str]
    is_wide: bool
    blocks: list[Sequence[CaseRow]]  # groups of rows, which stand side by side on a wide screen
    extent: str  # a remark, if the matrix shows only the first cases
    legend: list[LegendKey]
    rest: str  # the link that follows `extent`, unless it would lead to this same page
    size: int  # about how many bytes its marks take

    def anchors(self) -> set[str]:
        """Return the HTML anchors of all the attempts that this grid's cells link to."""
        rows = (row for block in self.blocks for row in block)
        return {case_anchor(row.case_id) + mark.suffix for row in rows for group in row.groups for mark in group.marks}


def matrix_embed(page: Page, run: Run) -> Matrix:
    """Return the grid of verdicts (cases by models) for a run's first page of cases, to show on another page."""
    assert run.facts, "a closed run has no matrix"
    href = page.link(addresses.cases_page(run.subject, 1), run.languages)
    return Matrices(run, page.t).of(run.facts.matrix, run.version.case_count, href)


class Matrices:
    """Makes the grids of verdicts (cases by models) of one run, in one language. Equal cells are made only once."""

    def __init__(self, run: Run, t: Language) -> None:
        assert run.version.facts, "a closed kit version has no matrix"
        self._run = run
        self._t = t
        self._ids = [counts.id for counts in run.configurations]
        self._has_classes = len(run.version.facts.classes) > 1
        self._prose = run.version.prose_in(t.code)
        self._groups: list[dict[tuple[Ending, ...], MarkGroup]] = [{} for _ in self._ids]
        self._kit = run.version.facts.settings
        self._legend = _legend(run, self._kit, t)

    def of(self, rows: Iterable[MatrixRow], cases: int, href: str = "") -> Matrix:
        """Return the grid of verdicts for as many of `rows` as fit. `cases` is the number of cases in the whole run.

        `href` is the link to the page that shows the rows' cases, and is empty if the grid is on that page.
        """
        shown: list[CaseRow] = []
        size, most = 0, _MOST_BYTES if len(self._ids) <= _CROWD else _MOST_BYTES_IF_CROWDED
        for row in rows:
            groups = [
                made.get(endings) or made.setdefault(endings, self._group(name, endings))
                for name, made, endings in zip(self._ids, self._groups, row.endings, strict=True)
            ]
            id_bytes = len(href) + 2 * len(row.case_id.encode(errors="replace"))
            row_bytes = sum([group.size + id_bytes * len(group.marks) for group in groups])
            if shown and size + row_bytes > most:
                break
            size += row_bytes
            class_name = self._prose.class_name(row.class_name) if self._has_classes else ""
            shown.append(CaseRow(row.case_id, f"{href}#{case_anchor(row.case_id)}", class_name, groups))
        is_wide = len(self._ids) > _MOST_UPRIGHT
        height = _ROWS_IN_A_BLOCK[is_wide]
        return Matrix(
            columns=[self._run.name_of(name) for name in self._ids],
            is_wide=is_wide,
            blocks=[shown[start : start + height] for start in range(0, len(shown), height)],
            extent=self._t("matrix.first_page", n=len(shown), of=cases) if len(shown) < cases else "",
            legend=self._legend,
            rest=href if len(shown) < cases else "",
            size=size,
        )

    def _group(self, configuration: str, endings: tuple[Ending, ...]) -> MarkGroup:
        marks = tuple(self._mark(configuration, ending, len(endings) > 1) for ending in endings)
        return MarkGroup(marks, sum(_MARK_BYTES + len(f"{mark.suffix}{mark.label}".encode()) for mark in marks))

    def _mark(self, configuration: str, ending: Ending, is_one_of_several: bool) -> AnswerMark:
        t, outcome = self._t, ending.outcome
        values = {"model": self._run.name_of(configuration), "outcome": outcome_label(outcome, self._kit, t)}
        if ending.count:
            label = t("matrix.mark.counted", n=ending.count, **values)
        elif is_one_of_several:
            label = t("matrix.mark.repetition", n=ending.repetition, **values)
        else:
            label = t("matrix.mark.only", **values)
        shown = shown_outcome(outcome, self._kit)
        return AnswerMark(
            outcome=shown,
            classes=f"{shown} recorded" if ending.is_recorded else shown,
            suffix="" if outcome == MISSING else attempt_suffix(configuration, ending.repetition, ending.attempt),
            label=t("matrix.mark.graded", label=label) if ending.is_recorded else label,
            count=t.count(ending.count) if ending.count else "",
        )


def outcomes_in(run: Run) -> list[str]:
    """The outcomes that occur in a run, in the order of a legend."""
    present = {outcome for counts in run.configurations for outcome in occurring(counts.outcomes)}
    if any(counts.missing_cells for counts in run.configurations):
        present.add(MISSING)
    return [name for name in (*OUTCOMES, MISSING) if name in present]


def _legend(run: Run, kit: KitSettings, t: Language) -> list[LegendKey]:
    shown = {name: shown_outcome(name, kit) for name in ("accepted", *outcomes_in(run))}
    keys = [LegendKey(shown[name], shown[name], outcome_label(name, kit, t)) for name in outcomes_in(run)]
    if any(counts.graded_by for counts in run.configurations):
        keys.append(LegendKey(shown["accepted"], f"{shown['accepted']} recorded", t("outcome.recorded")))
    return keys
