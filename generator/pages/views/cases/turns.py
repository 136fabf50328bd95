"""An answer's retrieved passages and its transcript, each as a folded list under the output."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from generator.evidence.records.attempts import Attempt, Message
from generator.language.language import Language
from generator.pages.views.sizes import EXCERPT_PARTS, excerpt


class Step(Struct, gc=False):
    """A passage, a message's text, one tool call or one result."""

    kind: str  # passage, call or the message's role
    label: str
    text: str


class Fold(Struct):
    summary: str
    turns: Sequence[Step]


def folds_of(attempt: Attempt, t: Language) -> list[Fold]:
    """An attempt's passages and transcript, each as a folded list."""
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


def fold_text(fold: Fold) -> str:
    turns = (f"{number}. {turn.label}\n{turn.text}" for number, turn in enumerate(fold.turns, 1))
    return "\n\n".join([f"--- {fold.summary}", *turns])


def abridged_fold(fold: Fold) -> Fold:
    return Fold(
        fold.summary, [Step(one.kind, excerpt(one.label), excerpt(one.text)) for one in fold.turns[:EXCERPT_PARTS]]
    )
