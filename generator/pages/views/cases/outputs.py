"""Outputs on a page of cases: a line with the answer and its verdict, the marked-up text, and any transcript."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal

from msgspec import Struct, structs

from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.receipts.parts import CaseResults, Scored
from generator.evidence.records.attempts import Attempt, Message
from generator.evidence.scoring.scorer import WHOLLY_RIGHT, reply_of
from generator.explanations.reasons import FieldResult, Reasons, Span, explain
from generator.figures.model_names import is_same_model
from generator.language.language import Language
from generator.library.library import Run
from generator.pages.views.cases.links import attempt_suffix
from generator.pages.views.cases.reasons import Reason, reply_reasons, score_text, text_reasons, value_text
from generator.pages.views.common import EXCERPT_PARTS, Link, excerpt, html_bytes
from generator.pages.views.outcomes import outcome_label, shown_outcome

_FOLD_BYTES = 100  # the tags and the summary around a judge's reply
_MOST_GROUPED = 500  # repetitions that share one output; each has an anchor, and all must fit on one page
_HEADING_BYTES = 130
_LONGEST_ANSWER = 140  # characters, on the line that is always shown
_LONGEST_NARROW = 24  # characters; a longer answer has a line of its own
Marking = Literal["", "judged", "fault", "hit", "extra"]


class Step(Struct, gc=False):
    """One item shown under a reply: a retrieved passage, or a message, tool call or tool result of its transcript."""

    kind: str  # passage, call or the message's role
    label: str
    text: str


class Fold(Struct):
    summary: str
    turns: Sequence[Step]


def _folds_of(attempt: Attempt, t: Language) -> list[Fold]:
    """Return the collapsible sections that show an attempt's retrieved passages and its transcript."""
    folds = []
    if attempt.context is not None:  # even an empty list, since retrieving nothing may explain a failure
        passages = [Step("passage", "", text) for text in attempt.context]
        folds.append(Fold(t("transcript.passages", n=len(passages)), passages))
    if attempt.transcript:
        turns = [turn for message in attempt.transcript for turn in _steps(message, t)]
        calls = t("transcript.calls", n=sum(turn.kind == "call" for turn in turns))
        folds.append(Fold(t("transcript.steps", n=len(turns), calls=calls), turns))
    return folds


def _steps(message: Message, t: Language) -> Iterator[Step]:
    if message.content or not message.tool_calls:
        label = t(f"transcript.{message.role}")
        yield Step(message.role, f"{label} · {message.name}" if message.name else label, message.content)
    for call in message.tool_calls or ():
        yield Step("call", f"{t('output.call')} · {call.name}", call.arguments)


def _fold_text(fold: Fold) -> str:
    turns = (f"{number}. {turn.label}\n{turn.text}" for number, turn in enumerate(fold.turns, 1))
    return "\n\n".join([f"--- {fold.summary}", *turns])


def _abridged_fold(fold: Fold) -> Fold:
    return Fold(
        fold.summary, [Step(one.kind, excerpt(one.label), excerpt(one.text)) for one in fold.turns[:EXCERPT_PARTS]]
    )


class Piece(Struct, gc=False):
    text: str
    marking: Marking = ""


class OutputHeading(Struct, frozen=True, cache_hash=True):
    model: str
    outcome: str
    is_recorded: bool  # the verdict rests on a grade
    verdict: str  # the outcome in words
    anchor: str  # appended to the case's anchor
    other_anchors: tuple[str, ...]  # likewise, for the other attempts with the same output
    label: str  # which repetitions and attempt; empty where there is only the first
    size: int  # about how many bytes it takes, without the case's anchor


class Verbatim(Struct):
    """A reply's text, or the arguments of one of its tool calls."""

    pieces: Sequence[Piece]
    call: str | None = None  # the tool's name


class Output(Struct):
    """An output with its verdict. It stands for all of one model's identical attempts at one case."""

    heading: OutputHeading
    answer: str  # what was judged, in short
    texts: Sequence[Verbatim]  # none if nothing came back
    reasons: Sequence[Reason]
    details: str = ""  # follows the verdict: which fields are wrong, and the scores
    folds: Sequence[Fold] = ()
    whole: str = ""  # the link to a text file with all of it, if this is only its start
    moved_to: Link | None = None  # the case's own page, if only the answer and verdict are here

    @property
    def is_wide(self) -> bool:
        return len(self.answer) > _LONGEST_NARROW


def output_bytes(outputs: Sequence[Output], case_anchor: str) -> int:
    """An estimate of the bytes that these outputs of one case take on a page."""
    texts, size, anchors = [], 0, 0
    for output in outputs:
        size += output.heading.size
        anchors += 1 + len(output.heading.other_anchors)
        texts.append(output.answer + output.details)
        if output.moved_to:
            texts.append(output.moved_to.text + output.moved_to.href)
        for verbatim in output.texts:
            texts.append(verbatim.call or "")
            texts += [piece.text for piece in verbatim.pieces]
        for reason in output.reasons:
            texts += (reason.text, reason.quoted, reason.raw)
            size += _FOLD_BYTES if reason.raw else 0
        for fold in output.folds:
            texts += [fold.summary, *(text for turn in fold.turns for text in structs.astuple(turn))]
    return size + anchors * len(case_anchor.encode()) + html_bytes(texts)


def output_text(output: Output) -> str:
    """Return the whole of an output as plain text, for when it is too long for a page.

    That is the reply, its tool calls, the reasons for its verdict if the page shortens them, and any retrieved passages
    and transcript.
    """
    parts = [_plain(text) if text.call is None else f"{text.call}({_plain(text)})" for text in output.texts]
    if list(output.reasons) != _abridged_reasons(output):
        parts += ["---", *(f"{reason.text}\n{reason.raw or reason.quoted}".strip() for reason in output.reasons)]
    return "\n\n".join([*parts, *map(_fold_text, output.folds)])


def abridged_output(output: Output, href: str) -> Output:
    """The start of each part of an output that is too long for a page, with a link to the whole."""
    texts = [
        Verbatim([Piece(excerpt(_plain(text)))], text.call and excerpt(text.call))
        for text in output.texts[:EXCERPT_PARTS]
    ]
    folds = list(map(_abridged_fold, output.folds))
    return structs.replace(output, texts=texts, reasons=_abridged_reasons(output), folds=folds, whole=href)


def moved_output(output: Output, own_page: Link) -> Output:
    moved_to = Link(own_page.text, own_page.href + output.heading.anchor)
    return structs.replace(output, texts=(), reasons=(), folds=(), moved_to=moved_to)


def _abridged_reasons(output: Output) -> list[Reason]:
    return [
        Reason(excerpt(one.text), one.kind, excerpt(one.quoted), excerpt(one.raw))
        for one in output.reasons[:EXCERPT_PARTS]
    ]


def _plain(text: Verbatim) -> str:
    return "".join([piece.text for piece in text.pieces])


class Outputs:
    """Makes the views of one run's outputs, in one language."""

    def __init__(self, kit: Kit, run: Run, t: Language) -> None:
        self._kit = kit
        self._graders = run.graders
        self._models = run.models
        self._name_of = run.name_of
        self._t = t
        self._headings: dict[tuple[object, ...], OutputHeading] = {}

    def of(self, results: CaseResults, configuration: str) -> list[Output]:
        attempts = results.attempts.get(configuration, ())
        if len(attempts) == 1:
            (only,) = attempts
            return [self._output(results.case, only, self._heading(only, [only.attempt.repetition], True))]
        groups: dict[tuple[object, ...], tuple[Scored, list[int]]] = {}
        for result in attempts:
            row = result.attempt
            remarks = (row.altered, row.source_pass, row.served_model, row.error and repr(row.error))
            steps = repr((row.context, row.transcript)) if row.context is not None or row.transcript else None
            key = (reply_of(row), remarks, steps, row.attempt, result.decides, (row.repetition - 1) // _MOST_GROUPED)
            groups.setdefault(key, (result, []))[1].append(row.repetition)
        return [
            self._output(results.case, result, self._heading(result, sorted(found), False))
            for result, found in groups.values()
        ]

    def _output(self, case: Case, result: Scored, heading: OutputHeading) -> Output:
        row, assessment = result.attempt, result.assessment
        assert assessment, "every attempt in a part has been assessed"
        text, calls = row.output or "", row.tool_calls
        reasons = reply_reasons(self._kit, result, self._t)
        folds = _folds_of(row, self._t) if row.context is not None or row.transcript else ()
        if assessment is WHOLLY_RIGHT and not calls:
            return Output(heading, self._answer(result, ()), [Verbatim([Piece(text)])], reasons, folds=folds)
        why = explain(self._kit, case, assessment, text, calls)
        texts = [Verbatim(_marked_pieces(text, why))] if text or (row.output is not None and not calls) else []
        for index, call in enumerate(calls or ()):
            texts.append(Verbatim(_marked_pieces(call.arguments, why, index), call.name))
        reasons += text_reasons(why, self._graders, self._t)
        return Output(heading, self._answer(result, why.judged), texts, reasons, self._details(why.fields), folds)

    def _answer(self, result: Scored, judged: Sequence[Span]) -> str:
        """Return a short form of a reply: the judged part, or else its start. Long JSON keeps only judged fields."""
        kit, text, calls = self._kit, result.attempt.output or "", result.attempt.tool_calls
        if calls:
            text = ", ".join([f"{call.name}({call.arguments})" for call in calls])
        elif judged:
            text = " · ".join([text[span.start : span.end] for span in judged])
        is_json = kit.settings.output == "json" and not kit.is_all_graded
        if len(text) > _LONGEST_ANSWER and is_json and result.verdict.schema_pass:
            value = kit.parser.parse(result.attempt.output or "", calls).value
            picked = [(field.name, field.pick(value)) for field in kit.judged if not field.is_graded]
            text = ", ".join([f"{name}: {value_text(found, self._t)}" for name, found in picked]) or text
        return "" if len(text) > _LONGEST_ANSWER and result.verdict.outcome == "parse" else _in_short(text)

    def _details(self, fields: Sequence[FieldResult]) -> str:
        """Return the short text after a verdict: the failed fields, like `✕ city`, or the grades if none failed."""
        texts = []
        for result in [result for result in fields if result.passed is False] or fields:
            if result.grade and not isinstance(verdict := result.grade.verdict, bool | list):
                texts.append(
                    f"{result.field.name} {score_text(result, self._t) if type(verdict) is float else verdict}"
                )
            elif result.passed is False and len(self._kit.judged) > 1:
                texts.append(f"✕ {result.field.name}")
        return _in_short(", ".join(texts)) if texts else ""

    def _heading(self, result: Scored, repetitions: list[int], is_alone: bool) -> OutputHeading:
        """The heading of an output. Headings are cached, since a large run has few different ones."""
        t, row, outcome, graded_by = self._t, result.attempt, result.verdict.outcome, result.verdict.graded_by
        other_model = self._other_model(row)
        key = (
            row.configuration_id,
            outcome,
            graded_by,
            other_model,
            row.attempt,
            result.decides,
            is_alone,
            *repetitions,
        )
        if heading := self._headings.get(key):
            return heading
        is_obvious = is_alone and repetitions == [1]
        label = "" if is_obvious else t("output.repetitions", n=len(repetitions), list=_ranges(repetitions))
        if row.attempt > 1 or not result.decides:
            label += ", " + t("output.attempt" if result.decides else "output.not_deciding", n=row.attempt)
        verdict = outcome_label(outcome, self._kit.settings, t)
        if graded_by:
            verdict += ", " + t("figure.graded_by", names=", ".join(self._graders[name].name for name in graded_by))
        if other_model:
            verdict += ", " + t("figure.served_as", names=excerpt(other_model))
        anchor, *others = (attempt_suffix(row.configuration_id, number, row.attempt) for number in repetitions)
        model = self._name_of(row.configuration_id)
        size = _HEADING_BYTES + html_bytes([model + verdict + label + anchor, *others])
        shown = shown_outcome(outcome, self._kit.settings)
        heading = OutputHeading(model, shown, bool(graded_by), verdict, anchor, tuple(others), label, size)
        self._headings[key] = heading
        return heading

    def _other_model(self, row: Attempt) -> str | None:
        """The model that gave this reply, if it is not the one that was asked for."""
        asked, served = self._models.get(row.configuration_id), row.served_model
        return served if asked and served and not is_same_model(asked, served) else None


def _in_short(text: str) -> str:
    return text if len(text) <= _LONGEST_ANSWER else text[:_LONGEST_ANSWER].rstrip() + "…"


def _ranges(numbers: Sequence[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 3 else ", ".join(map(str, run)) for run in runs)


def _marked_pieces(text: str, why: Reasons, call: int | None = None) -> list[Piece]:
    """Split a reply's text, or the arguments of its tool call at index `call`, into highlighted and plain pieces."""
    judged = [span for span in why.judged if span.call == call and text[span.start : span.end] != text.strip()]
    judged.sort()
    pieces, done = [], 0
    for span, marking in _marks(why, call) if why.fields or why.schema_faults else ():
        if span.start >= done:
            pieces += _unmarked(text, done, span.start, judged)
            pieces.append(Piece(text[span.start : span.end], marking))
            done = span.end
    return pieces + _unmarked(text, done, len(text), judged) or [Piece(text)]


def _marks(why: Reasons, call: int | None) -> list[tuple[Span, Marking]]:
    """Return the spans of a reply to highlight, in order: errors, and the right or unexpected items of a set."""
    found: list[tuple[Span | None, Marking]] = []
    for fault in why.schema_faults:
        found.append((fault.span, "fault"))
    for result in why.fields:
        if result.members and any(result.members):
            found += [(hit.span, "hit") for hit in result.members.hits]
            found += [(extra.span, "extra") for extra in result.members.extras]
        elif result.passed is False and not result.grade and not result.parts:
            found.append((result.span, "fault"))
    return sorted([(span, marking) for span, marking in found if span and span.call == call], key=itemgetter(0))


def _unmarked(text: str, start: int, end: int, judged: list[Span]) -> list[Piece]:
    """Split `text[start:end]` into pieces, tagging those that lie inside one of the `judged` spans as "judged"."""
    pieces = []
    for span in judged:
        if span.start < end and span.end > start:
            if span.start > start:
                pieces.append(Piece(text[start : span.start]))
                start = span.start
            if judged_text := text[start : min(span.end, end)]:
                pieces.append(Piece(judged_text, "judged"))
                start += len(judged_text)
    if start < end:
        pieces.append(Piece(text[start:end]))
    return pieces
