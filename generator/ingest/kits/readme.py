"""The README and the limits of a new kit. They state only what is known."""

import re

from generator.evidence.kits.kit import Kit
from generator.evidence.records.kits import KitSettings
from generator.evidence.scoring.rules import RULES
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.documents import as_yaml
from generator.project.releases.leaks import PLACEHOLDER

UNWRITTEN_LIMITS = (
    f"{PLACEHOLDER} replace this line with what a result on this kit does not show: where the cases come from, "
    "who chose the expected answers, and what is not covered.\n"
)
_MOST_CLASSES_NAMED = 30
_MOST_FIELDS_NAMED = 8


def for_cases(ref: str, choices: Choices, settings: KitSettings) -> str:
    """The README of a kit that `new` makes."""
    return _paragraphs(*_opening(ref, choices), _describe_reply(settings))


def for_results(kit: Kit, choices: Choices, account: str) -> str:
    """The README of a kit that `add` makes. `account` says how its rules were chosen."""
    labels = as_yaml({"labels": "The expected answers are those of the source files."})
    front = f"---\n{labels}---\n" if _has_keys(kit) else ""
    reply = "Each verdict was given by a grader." if kit.is_all_graded else _describe_reply(kit.settings)
    classes = dict.fromkeys(case.class_name for case in kit.ordered_cases)
    named = f"The classes are {', '.join(map(_as_code, classes))}." if 1 < len(classes) <= _MOST_CLASSES_NAMED else ""
    return front + _paragraphs(*_opening(kit.ref, choices), f"{_cases(kit)}. {reply}", named, account)


def limits(kit: Kit, file_name: str) -> str:
    """Write the paragraph on what a kit cannot show, for a kit that `add` made from the file `file_name`."""
    copied = f"{_cases(kit)} and their expected answers" if _has_keys(kit) else _cases(kit)
    unknown = "how they were chosen, or " if kit.settings.sampling in ("authored", "unstated") else ""
    sentences = [
        f"This test takes {copied} from a file of results ({_as_code(file_name)}), with no check of their quality.",
        f"It does not show {unknown}whether a model met them in training.",
        "Which model wrote a reply is taken from such files on trust.",
    ]
    if kit.is_all_graded:
        sentences.append("No verdict can be recomputed: a grader gave each one, and it was recorded.")
    elif kit.graded_fields:
        graded = ", ".join(_as_code(field.name) for field in kit.graded_fields)
        sentences.append(f"The verdicts on {graded} were given by a grader, and cannot be recomputed.")
    elif kit.parser.marked_keys:
        sentences.append("Only a reply's final answer is judged, and not the reasoning around it.")
    elif kit.extract:
        sentences.append("Only the answer that a pattern finds is judged, and not the reasoning around it.")
    elif kit.settings.output == "json":
        sentences.append("Only the fields that have a rule are judged, and nothing else in a reply.")
    return " ".join(sentences) + "\n"


def _cases(kit: Kit) -> str:
    return "1 case" if len(kit.cases) == 1 else f"{len(kit.cases):,} cases"


def _has_keys(kit: Kit) -> bool:
    return any(case.expected for case in kit.ordered_cases)


def _opening(ref: str, choices: Choices) -> list[str]:
    """The README's heading and task. With no title, the heading is the kit's name as it was typed."""
    title = re.sub(r"[\\`*_\[\]<>&#~$]", r"\\\g<0>", choices.title) if choices.title else ref.partition("/")[0]
    return [f"# {' '.join(title.split())}", f"The task: {choices.task}" if choices.task else ""]


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts)) + "\n"


def _describe_reply(settings: KitSettings) -> str:
    fields = [name for name, rule in settings.rules.items() if not RULES[rule.rule].is_graded]
    names = ", ".join(map(_as_code, fields))
    if settings.output == "tool_calls":
        return "The reply to each case is judged by the tools that it calls."
    if settings.output == "json":
        if len(fields) > _MOST_FIELDS_NAMED:
            return f"The reply to each case is a JSON object with {len(fields)} fields."
        if [RULES[rule.rule].counts_members for rule in settings.rules.values()] == [True]:
            return "The reply to each case gives a list in JSON, whose items are compared with the key's in any order."
        return f"The reply to each case is a JSON object with the field{'s' * (len(fields) > 1)} {names}."
    if any(RULES[rule.rule].reads_reply for rule in settings.rules.values()):
        return "The reply to each case is free text. Its final answer is right, wrong or undecided."
    if len(settings.extract) > 1:
        return f"The reply to each case is plain text, in which patterns find the fields {names}."
    if settings.extract:
        return "The reply to each case is plain text, in which a pattern finds the answer."
    return "The reply to each case is plain text, and is judged as a whole."


def _as_code(text: str) -> str:
    """Format text as inline code, so that Markdown interprets nothing in it."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
