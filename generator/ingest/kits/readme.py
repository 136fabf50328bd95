"""The README and the limits of a kit that was made from somebody's results. They say only what is known to be so."""

from collections import Counter
from typing import NamedTuple

from generator.evidence.kits.kit import Kit
from generator.ingest.kits.documents import as_code, as_yaml, describe_reply, title_of

_MOST_CLASSES_NAMED = 30


class Credit(NamedTuple):
    file_name: str  # where the cases come from, with no folder
    has_keys: bool
    rules: str  # how the rules were chosen, as a sentence
    task: str | None


def readme(kit: Kit, credit: Credit) -> str:
    front = ""
    if credit.has_keys:
        front = f"---\n{as_yaml({'labels': 'The expected answers are those of the source files.'})}---\n"
    paragraphs = [f"# {title_of(kit.ref)}", f"The task: {credit.task}" if credit.task else ""]
    paragraphs.append(f"{_cases(kit)}, taken from {as_code(credit.file_name)}. {_reply(kit)}")
    classes = Counter(case.class_name for case in kit.ordered_cases)
    if 1 < len(classes) <= _MOST_CLASSES_NAMED:
        paragraphs.append(f"The classes are {', '.join(map(as_code, classes))}.")
    paragraphs.append(credit.rules)
    return front + "\n\n".join(filter(None, paragraphs)) + "\n"


def limits(kit: Kit, credit: Credit) -> str:
    copied = f"{_cases(kit)} and their expected answers" if credit.has_keys else _cases(kit)
    unknown = "how they were chosen, or " if kit.settings.sampling in ("authored", "unstated") else ""
    sentences = [
        f"This kit holds {copied} from {as_code(credit.file_name)}, with no check of their quality.",
        f"It does not show {unknown}whether a model met them in training.",
        "Where a run was read from such files, only their word says which model wrote a reply.",
    ]
    if kit.is_all_graded:
        sentences.append("No verdict can be recomputed: each is a grader's recorded word on one reply.")
    elif kit.graded_fields:
        graded = ", ".join(as_code(field.name) for field in kit.graded_fields)
        sentences.append(f"The verdicts on {graded} are a grader's recorded word, and cannot be recomputed.")
    elif kit.extract:
        sentences.append("Only the answer that a pattern finds is judged, and not the reasoning around it.")
    elif kit.settings.output == "json":
        sentences.append("Only the fields that have a rule are judged, and nothing else in a reply.")
    return " ".join(sentences) + "\n"


def _cases(kit: Kit) -> str:
    return "1 case" if len(kit.cases) == 1 else f"{len(kit.cases):,} cases"


def _reply(kit: Kit) -> str:
    return (
        "Each reply is judged by a grader, whom its run names." if kit.is_all_graded else describe_reply(kit.settings)
    )
