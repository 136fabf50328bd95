"""Words a cited figure for readers: as a clause that states it, and as a note that says where it comes from."""

from functools import cache, partial
from typing import NamedTuple

from generator.figures.figure import Figure
from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import run_text
from generator.library.histories import newer_result, setups_of
from generator.library.library import Library, Run
from generator.library.prose.passages import WORDLESS
from generator.library.ranking import Entry, entries_of

WHOLE_CLAIM = "="  # the link text that asks for `claim`
TO_FILL_IN = (WORDLESS, "%", WHOLE_CLAIM)  # the link texts that the build replaces


class RetestNote(NamedTuple):
    """A note which tells readers that a cited model has been tested again, and gives the newer result."""

    text: str
    url: str
    run: Run
    differs: bool  # from the cited figure


class SourceNote(NamedTuple):
    model: str  # for a figure that compares two models, the whole comparison
    value: str  # empty if `model` has it already
    measure: str
    kit: str  # with its version and the run
    url: str
    caveats: tuple[str, ...]  # and the statuses that notices give it
    retests: tuple[RetestNote, ...]

    def __str__(self) -> str:
        measured = f"{self.measure}: {self.value}" if self.value else self.measure
        return " · ".join([self.model, measured, self.kit, *self.caveats, *(one.text for one in self.retests)])


def claim(run: Run, figure: Figure, t: Language) -> str:
    """Return a clause that states a figure, such as "Sonnet got 1,275 of 1,319 right (96.7%)".

    The wording is the language's string `claim.<kind>`. A kind of figure without such a string gets a generic wording.
    """
    if figure.value is None:  # only a badge can cite such a figure
        return figure_text.with_notes(run.name_of(figure.configuration), [t.figure(figure)], t)
    if figure.measure.kind == "lead-over":
        return figure_text.lead_text(figure, run.name_of(figure.configuration), run.name_of(figure.rival), t)
    own = f"claim.{figure.measure.kind}"
    return t(
        own if own in t.strings else "claim.ratio" if figure.of else "claim.other",
        model=run.name_of(figure.configuration),
        rival=run.name_of(figure.rival) if figure.rival else "",
        measure=t.inside_a_sentence(label(run, figure, t)),
        subject=_subject(run, figure, t),
        value=t.figure(figure),
        count=t.count_of(figure),
        of=figure.of,
        percent=t.percentage(figure),
    )


def label(run: Run, figure: Figure, t: Language) -> str:
    """Return the name of what a figure measures. If it compares two models, name the metric of the comparison."""
    if figure.rival:
        return figure_text.figure_label(run.lead_measure, t)
    return figure_text.figure_label(figure.measure, t, _subject(run, figure, t))


def _subject(run: Run, figure: Figure, t: Language) -> str:
    """Return the name of the answer field or class of cases that a figure covers, as the kit's README translates it."""
    prose, subject = run.version.in_language(t.code), figure.measure.subject
    return prose.class_name(subject) if prose and figure.measure.kind == "class" else subject


class SourceNotes:
    """Writes, in one language, the notes that say what each cited figure is."""

    def __init__(self, library: Library, t: Language) -> None:
        self._t = t
        self._newer_result = cache(partial(newer_result, library))

    def of(self, run: Run, figure: Figure) -> SourceNote:
        t, version = self._t, run.version
        return SourceNote(
            model=claim(run, figure, t) if figure.rival else run.name_of(figure.configuration),
            value="" if figure.rival else figure_text.with_notes(t.figure(figure), self._percent(figure), t),
            measure=joined(", ", filter(None, [label(run, figure, t), t.interval(figure)])),
            kit=joined(", ", [version.full_title(t.code), t("run.named", run=run.run_id)]),
            url=run.figure_url(figure, t.code),
            caveats=tuple(run_text.figure_notes(run, figure, t)),
            retests=(*self._rescoring(run, figure), *self.retests(run, figure)),
        )

    def retests(self, run: Run, figure: Figure, *, name_the_model: bool = False) -> list[RetestNote]:
        """A note for each of a figure's models that has since been tested again on the kit."""
        found = []
        for side in filter(None, (figure.configuration, figure.rival)):
            if newer := self._newer_result(run, side):
                found.append(self._retest(run, figure, side, newer, name_the_model or bool(figure.rival)))
        return found

    def _rescoring(self, run: Run, figure: Figure) -> list[RetestNote]:
        """A note with the figure's present value, if its run has since been scored again."""
        t, copy = self._t, run.superseded_by
        if not copy or not (later := copy.figure_at(figure.anchor)) or later.value is None:
            return []
        version = [] if copy.version is run.version else [copy.version.version]
        said = run_text.figure_notes(run, figure, t)
        caveats = [note for note in run_text.figure_notes(copy, later, t) if note not in said]
        text = t("source.rescored", result=joined(", ", [t.figure(later), *self._percent(later), *version, *caveats]))
        return [RetestNote(text, copy.figure_url(later, t.code), copy, t.figure(later) != t.figure(figure))]

    def _retest(self, run: Run, figure: Figure, side: str, newer: Entry, name_the_model: bool) -> RetestNote:
        """Build the note that gives a model's result in a newer run. `side` is the model's ID in the cited run.

        The note gives the same figure as was cited or, if the newer run lacks that figure, its main one.
        """
        t, same = self._t, newer.run.figures[newer.summary.id].get(figure.name)
        later = same if same and same.value is not None else newer.figure
        details = [t.figure(later) if later is same else figure_text.stated(later, t), *self._percent(later)]
        if newer.run.version is not run.version:
            details.append(newer.run.version.version)
        if any(setups_of([cited]) != setups_of([newer]) for cited in entries_of(run) if cited.summary.id == side):
            details.append(t("source.other_settings"))
        said = run_text.status_notes(run.standing, t)  # a notice on the kit is on both runs
        details += [note for note in run_text.figure_notes(newer.run, later, t) if note not in said]
        key = "source.model_retested" if name_the_model else "source.retested"
        text = t(key, model=run.name_of(side), result=joined(", ", details))
        differs = (later.name, t.figure(later)) != (figure.name, t.figure(figure))
        return RetestNote(text, newer.run.figure_url(later, t.code), newer.run, differs)

    def _percent(self, figure: Figure) -> list[str]:
        return [self._t.percentage(figure)] if figure.of and figure.share is not None else []
