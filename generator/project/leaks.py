"""What must not be released: credentials, home directories and a scaffold's placeholders."""

import re
from collections.abc import Iterator

from generator.evidence.problems import Problem

PLACEHOLDER = "TODO:"


def _token(prefix: str, rest: str) -> re.Pattern[bytes]:
    """The prefix leads, which keeps a search fast; it starts a word, or follows an escape like \\n."""
    return re.compile(rf"{prefix}(?:(?<![A-Za-z0-9]{prefix})|(?<=\\[nrt]{prefix})){rest}".encode())


_CREDENTIALS = [
    ("an API key", _token("sk", r"(?:-|_live_)[A-Za-z0-9_-]{20}")),
    ("an API key", _token("gsk_", "[A-Za-z0-9]{30}")),
    ("an API key", _token("xai-", "[A-Za-z0-9]{30}")),
    ("a Google API key", _token("AIza", "[A-Za-z0-9_-]{30}")),
    ("an AWS access key", _token("A[KS]IA", "[A-Z0-9]{16}")),
    ("a GitHub token", _token("gh[opsur]_", "[A-Za-z0-9]{30}")),
    ("a GitHub token", _token("github_pat_", "[A-Za-z0-9_]{30}")),
    ("a Hugging Face token", _token("hf_", "[A-Za-z0-9]{30}")),
    ("a Slack token", _token("xox[abprs]-", "[A-Za-z0-9-]{20}")),
    ("a bearer token", _token("Bearer ", "[A-Za-z0-9._~+/-]{24}")),
    ("a private key", re.compile(rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY")),
    ("a password in a URL", re.compile(rb"://[^\s/:@\"\\]{1,100}:[^\s/@\"\\]{3,200}@")),
]
# Only in a manifest, where request parameters and headers are recorded as they were given.
_SECRET_SETTING = re.compile(rb'(?i)"[\w-]{0,30}(?:api[_-]?key|authorization|secret|password|_token)": *"[^"]{8}')
_HOMES = [
    _token("/home/", r"[\w.-]+"),
    _token("/Users/", r"[\w.-]+"),
    _token("/root/", r"[\w.-]+"),
    re.compile(rb":\\\\Users\\\\[\w.-]+"),
]
_PLACEHOLDER = re.compile(rf"(?m)^(?:\xef\xbb\xbf)?[-*# \t]*(?:[\w-]+: *[\"']?)?{PLACEHOLDER}".encode())


def credentials(path: str, data: bytes) -> Iterator[Problem]:
    """The match itself is never shown."""
    for what, pattern in _CREDENTIALS:
        if match := pattern.search(data):
            remedy = "Revoke it if it is real. Take it out of the source, and make the file again."
            yield Problem(path, _line(data, match), f"this looks like a credential ({what})", remedy)


def receipt_leaks(path: str, data: bytes, fixture: bytes) -> Iterator[Problem]:
    remedy = "Take it out of the attempts or the manifest, and make the receipt again."
    if match := _SECRET_SETTING.search(data, 0, data.find(b'"attempts": [')):
        yield Problem(path, _line(data, match), "this looks like a credential (a secret setting)", remedy)
    for pattern in _HOMES:
        in_cases = set(pattern.findall(fixture))  # an output may repeat what its case says
        if match := next((found for found in pattern.finditer(data) if found[0] not in in_cases), None):
            yield Problem(path, _line(data, match), "this looks like a home directory", remedy)


def placeholders(path: str, data: bytes) -> Iterator[Problem]:
    if match := _PLACEHOLDER.search(data):
        yield Problem(path, _line(data, match), f"a placeholder ({PLACEHOLDER}) is still here", "Write the real text.")


def _line(data: bytes, match: re.Match[bytes]) -> str:
    line = data.count(b"\n", 0, match.start()) + 1
    return f"line {line}"
