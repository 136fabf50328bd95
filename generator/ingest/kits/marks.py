"""The regexes that find a reply's final answer, such as after "Answer:". `add` and `new` write them under `extract`.

They only locate the answer, and the rule `answer` judges it. Each takes linear time. Those that begin with words
first look ahead for how the words start, which halves the time of searching a reply.
"""

import re

from generator.evidence.records.kits import AnswerKind

_DEEPEST_BRACES = 4
_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_GAP = r"[*_]*+\s*+"
_IN_OTHER_LANGUAGES = (
    r"(?=[ra\u043e答])"
    r"(?:\b(?:réponse|respuesta|resposta|risposta|antwort|ответ)(?: ?:| (?:est|es|ist|é|è)\b)|答案[是为:\uff1a]+)"
)
# A number or a choice ends with its sentence. Other text may hold a full stop, so it ends with its line.
_SENTENCE = r"(?:[^\n.]|\.(?![\s*]))++"
_ANSWER = {"number": _SENTENCE, "choice": rf"[A-Z][.)] .{{0,300}}+\n++[A-Z][.)]|{_SENTENCE}", "text": ".++"}
_ALONE = {"number": r"-?\$?\d++(?:[.,]\d++)*+", "choice": r"\(?(?-i:[A-Z])\)?"}
_LONE_MEMBER = rf"\A\s*+(?:```\w*+\s*+)?\{{\s*+{_STRING}\s*+:\s*+({_STRING}|[\w.-]++)\s*+\}}[\s`]*+\Z"
# A base model may go on to make up further questions. This takes all of them, and marks nothing.
_FURTHER_QUESTIONS = r"\n\nQ(?:uestion)?:[\s\S]*+"


def marks(name: str, kind: AnswerKind, *, is_alone: bool) -> list[str]:
    """Return the regexes that find one field's answer in a reply.

    Unless it is the kit's only field (`is_alone`), the reply must label the answer with the field's name.
    """
    names = _any_of([name, "answer"] if is_alone else [name])
    in_json = _any_of([name, "answer", "final_answer"] if is_alone else [name])
    # What follows "Answer:" may be a fence, an object, a sentence with a mark of its own, or a list of steps.
    answer = rf"(?!```|\{{\s*+\x22|the answer is|(?<=\n)1[.)] )({_ANSWER[kind]})"
    found = {
        "a member of a JSON object, valid or not": rf"""["']{in_json}["']\s*+:\s*+({_json_value()})""",
        "a line that names the answer": rf"(?={names})(?<![^\W_]){names}[*_]*+ ?[:\uff1a]{_GAP}{answer}",
    }
    if is_alone:
        stated = rf"(?:the|my|final|correct) {names}|(?:the|my) (?:correct|right|best) (?:option|choice)"
        found |= {
            "a sentence that states it": rf"(?=[tmfc])\b(?:{stated}) is\b:?\s*+{answer}",
            "the same in some other languages": rf"{_IN_OTHER_LANGUAGES}{_GAP}{answer}",
            "a box": rf"\\boxed\{{({_balanced(_DEEPEST_BRACES)})\}}",
            "a tag": r"<answer>((?:[^<]++|<(?!/?answer>))*+)</answer>",
        }
    if is_alone and kind in _ALONE:
        found["a last line that holds nothing else"] = rf"\n\**+({_ALONE[kind]})\**+\s*+\Z"
        found["the only member of a JSON object"] = _LONE_MEMBER
    if is_alone and kind == "number":
        found["the last line of a worked solution"] = r"(?<![^\n])(?:####|A:) *+(.++)\s*+\Z"
    return [f"(?i)(?# {about} ){pattern}|{_FURTHER_QUESTIONS}" for about, pattern in found.items()]


def _any_of(names: list[str]) -> str:
    choices = "|".join(map(re.escape, dict.fromkeys(names)))
    return f"(?:{choices})" if len(set(names)) > 1 else choices


def _balanced(depth: int) -> str:
    """Return a regex for text whose braces are paired, nested at most `depth` deep."""
    return rf"(?:[^{{}}]++|\{{{_balanced(depth - 1)}\}})*+" if depth else "[^{}]*+"


def _json_value() -> str:
    """Return a regex for the value of a JSON object's member, which tolerates unescaped quotes."""
    comma = r""",(?!\s*+(?:["']\w++["']\s*+:|\}))"""
    return rf'(?:{_STRING}|[^"\n,{{}}\[]++|(?:\[|{comma})\s*+|\s++\]|\{{{_balanced(2)}\}})++'
