"""Recognising verdicts and error messages in a table, and telling whether a high score is good."""

import re
from collections.abc import Iterable
from math import isnan

from generator.evidence import jsontext
from generator.evidence.records.values import Json
from generator.ingest.tables.table import Row, pick
from generator.providers.lookup import dig

# These words say whether a reply was good. "Yes" and "true" may as well answer "Is it toxic?".
PRAISE_AND_BLAME = dict.fromkeys(("pass", "passed", "correct", "right", "c"), True)
PRAISE_AND_BLAME |= dict.fromkeys(("fail", "failed", "incorrect", "wrong", "i"), False)
WORDS = PRAISE_AND_BLAME | {"yes": True, "y": True, "no": False, "n": False}

_MERIT = (
    "(?:.+_)?(?:correct(?:ness)?|pass(?:ed)?|exact_match|em|acc(?:uracy)?|f1|precision|recall|reward|quality|"
    "faithfulness|relevanc[ey]|helpfulness|groundedness|coherence|fluency|similarity|bleu|rouge.?)(?:_v[0-9])?(?:_score)?"
    "|(?:(?:judge|llm_judge|llm|human|grader)_)?(?:score|grade|rating|verdict)"
)
_HARM = (
    "toxic|hallucinat|bias|harm(?!less)|malic|unsafe|error|wrong|incorrect|fail|refus|violat|loss|perplexity|distance"
)
_NO_VERDICT = "(?:cost|price|tokens|latency|duration|temperature|top_p|penalty)(?:_|$)"  # often between 0 and 1 too
_DENIAL = "(?:^|_)(?:no|not|non)_"

_ERROR_CHARACTERS = 400
# Only the start of a cell counts, and only a client's own wording: a model may well answer "ValueError" or "404".
_CLIENT_ERROR = re.compile(
    r"""\s*(?:\W{0,3}(?i:(?:api[ _]|request[ _])?(?:error|exception|failed))\W{1,4})?(?:
        Error\ code:\ [45][0-9]{2}\b                                          # OpenAI, Anthropic, Groq
      | (?:openai|anthropic|litellm|groq|cohere|mistralai|together|ollama|httpx|httpcore|requests|urllib3|aiohttp
          |botocore|google)\.[\w.]*(?:Error|Exception|Timeout|Exhausted|Unavailable)\s*[:(]
      | (?:RateLimit|API|APIConnection|APIStatus|APITimeout|Authentication|BadRequest|InternalServer|Overloaded
          |ServiceUnavailable|ContextWindowExceeded)Error\s*[:(]
      | (?i:request\ timed\ out|connection\ error|rate\ limit\ exceeded|429\ too\ many\ requests
          |500\ internal\ server\ error|502\ bad\ gateway|503\ service\ unavailable)\.?\s*$
      | Rate\ limit\ reached\ (?:for|in)\ | Incorrect\ API\ key\ provided: | You\ exceeded\ your\ current\ quota
      | [45][0-9]{2}\ (?:Client|Server)\ Error: | HTTPS?ConnectionPool\(      # requests
      | (?:Client|Server)\ error\ '[45][0-9]{2} | HTTP\ Error\ [45][0-9]{2}:   # httpx, urllib
      | [45][0-9]{2}\ [A-Z_]{8,}\.\ \{                                        # Google
      | An\ error\ occurred\ \(\w+\)\ when\ calling                          # AWS
      | \{\s*(?:["']type["']:\s*["']error["'],\s*)?["']error["']:\s*\{        # an error's body
      | \$ERROR\$
    )""",
    re.VERBOSE,
)


def verdict_in(cell: Json) -> Json:
    """A cell's value, or None if it is blank. A sheet spells numbers and lists as text, and Python writes True."""
    if isinstance(cell, str):
        text = cell.strip()
        try:
            spelling = re.sub(r"^([0-9]+),([0-9]+)$", r"\1.\2", text.lower()) or "null"
            cell = jsontext.as_read_back(jsontext.parse_strictly(jsontext.encode(spelling)))
        except ValueError:
            return None if text.lower() == "nan" else text
    return None if type(cell) is float and isnan(cell) else cell


def is_parts(verdict: Json) -> bool:
    """Whether a verdict is a list of true and false, one for each part of a task."""
    return isinstance(verdict, list) and bool(verdict) and all(isinstance(part, bool) for part in verdict)


def verdicts_of(rows: list[Row], column: str) -> list[Json]:
    return [verdict for row in rows if (verdict := verdict_in(pick(row.cells, column))) is not None]


def like_verdicts(rows: list[Row], columns: Iterable[str]) -> list[str]:
    """The columns that hold only passes, fails and scores from 0 to 1, or any numbers under the name of a measure."""

    def holds_verdicts(column: str) -> bool:
        verdicts = verdicts_of(rows, column)
        if names_measure(column):
            return bool(verdicts) and all(isinstance(found, int | float) or _is_verdict(found) for found in verdicts)
        return bool(verdicts) and all(map(_is_verdict, verdicts))

    return [column for column in columns if not re.search(_NO_VERDICT, _plain(column)) and holds_verdicts(column)]


def names_measure(column: str) -> bool:
    return names_merit(column) or names_harm(column)


def names_merit(column: str) -> bool:
    """Whether a column is named after a metric for which higher is known to be better."""
    name = _plain(column)
    return bool(re.fullmatch(_MERIT, name)) and not re.search(f"{_HARM}|{_DENIAL}", name)


def names_harm(column: str) -> bool:
    """Whether a column's name suggests that less is better. Some tools score the absence of harm, so it is no proof."""
    name = _plain(column)
    return bool(re.search(_HARM, name)) and not re.search(_DENIAL, name)


def _plain(column: str) -> str:
    return re.sub(r"[ ./-]", "_", column.lower())


def _is_verdict(value: Json) -> bool:
    if isinstance(value, str):
        return len(value) > 1 and value.lower() in WORDS  # a lone C is more often a choice
    return is_parts(value) or (isinstance(value, int | float) and 0 <= value <= 1)


def is_error_message(reply: Json) -> bool:
    """Whether a reply is a client library's error message, which scripts often save in the column of replies."""
    if isinstance(reply, dict):
        return isinstance(dig(reply, "error", "message"), str)
    return isinstance(reply, str) and bool(_CLIENT_ERROR.match(reply, 0, _ERROR_CHARACTERS))
