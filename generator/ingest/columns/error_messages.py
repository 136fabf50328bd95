"""Recognising a client library's error message, which scripts often save in the column of replies."""

import re

from generator.evidence.records.values import Json
from generator.providers.lookup import dig

_ERROR_CHARACTERS = 400
# Only the start of a cell counts, and only a client's own wording: a model may well answer "ValueError" or "404".
_CLIENT_ERROR = re.compile(
    r"""\s*(?:\W{0,3}(?i:(?:api[ _]|request[ _])?(?:error|exception|failed))\W{1,4})?(?:
        Error\ code:\ [45][0-9]{2}\b                                          # OpenAI, Anthropic, Groq
      | (?:openai|anthropic|litellm|groq|cohere|mistralai|together|ollama|httpx|httpcore|requests|urllib3|aiohttp
          |botocore|google)\.[\w.]*(?:Error|Exception|Timeout|Exhausted|Unavailable)\s*[:(]
      | (?:RateLimit|API|APIConnection|APIStatus|APITimeout|Authentication|BadRequest|InternalServer|Overloaded
          |ServiceUnavailable|ContextWindowExceeded)Error\s*[:(]
      | (?:Request\ timed\ out|Connection\ error)\.\s*$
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


def is_error_message(reply: Json) -> bool:
    if isinstance(reply, dict):
        return isinstance(dig(reply, "error", "message"), str)
    return isinstance(reply, str) and bool(_CLIENT_ERROR.match(reply, 0, _ERROR_CHARACTERS))
