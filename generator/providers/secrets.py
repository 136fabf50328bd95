"""Patterns for API keys, passwords, accounts and home directories.

The `find_` functions decide what a release refuses, so they match only what is likely to be real. The others decide
what is cut from an error message or an address, where cutting too much costs little. Other tools' files do not rely on
these patterns: `ingest/harnesses/allowlist.py` takes only what is known to be harmless.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

REDACTED = "[redacted]"

# A real key has a long run of random characters, which a phrase like sk-learn-compatible-estimators lacks.
_RANDOM = r"(?=[\w.~+/-]{0,200}?(?:(?=[A-Za-z]{0,15}[0-9])[A-Za-z0-9]{12}|[A-Za-z]{24}(?<![xX]{8})))"
# Placeholders that documentation or a redaction puts in place of a secret.
_STAND_IN = r'(?i:[$<{\[*]|(?:pass|password|passwd|secret|token|redacted|x+)")'

# Each entry has a description, a prefix of fixed length, and a pattern for the rest of the key.
_KEY_SHAPES = (
    ("an API key", "sk-", rf"{_RANDOM}[\w-]{{20,}}"),
    ("an API key", "sk-", r"(?:proj|svcacct|admin|ant)-[\w-]{60}(?<![xX]{8})[\w-]*"),
    ("an API key", "sk_live_", rf"{_RANDOM}[\w-]{{20,}}"),
    ("an API key", "gsk_", "[A-Za-z0-9]{30,}"),
    ("an API key", "xai-", "[A-Za-z0-9]{30,}"),
    ("a Google API key", "AIza", r"[\w-]{30,}"),
    ("an AWS access key", "A[KS]IA", "[A-Z0-9]{16}(?<!EXAMPLE)(?![A-Za-z0-9])"),
    ("a GitHub token", "gh[opsur]_", "[A-Za-z0-9]{30,}"),
    ("a GitHub token", "github_pat_", r"\w{30,}"),
    ("a Hugging Face token", "hf_", "[A-Za-z0-9]{30,}"),
    ("a Slack token", "xox[abprs]-", "[0-9][A-Za-z0-9-]{19,}"),
    ("a bearer token", "Bearer ", _RANDOM + r"[\w.~+/-]{24,}"),
)
_PRIVATE_KEY = rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z -]{0,20}[\w\s+/=\\:,-]{0,400}"
_URL_WITH_PASSWORD = rb'://(?P<user>[^\s/:@"\\]{1,100}):(?P<password>[^\s/@"\\]{3,200})@(?P<host>[\w.-]*)'
_LOCAL_HOSTS = (b"localhost", b"127.0.0.1")

# A credential under its name in JSON, as in a manifest, where parameters and headers are recorded as they were given.
_SECRET_SETTING = (
    r'(?i)"(?:[\w-]{0,30}(?:api[_-]?key|authorization|secret|secret[_-]?(?:access[_-]?)?key|password'
    rf'|(?:access|api|auth|bearer|hf|refresh|session)[_-]?token)|token)": *"(?!{_STAND_IN})[^"]{{8,}}'
)

_SECRET_QUERY_NAME = "(?i)key|token|secret|sig|auth|pass"

# Providers quote a key in part, with stars in it, so in an error message its prefix is enough to cut it.
_KEY_STARTS = "|".join(dict.fromkeys(re.sub(" ", r"\\ ", start) for _, start, _ in _KEY_SHAPES))
_PRIVATE_IN_A_MESSAGE = rf"""(?x)
    \w+://[^\s'"`)]+                                              # an address, which may hold a key
    | (?<![\w/.])(?:~|\.\.?)?/(?!v\d)[^\s'"`/]+/[^\s'"`)]*         # a path, unless it is an API's
    | \b[A-Za-z]:\\(?:[^\\'"`:]*\\)*[^\s'"`)]* | \\\\\w[^\s'"`)]*  # on Windows, where folders have spaces
    | [\w.+-]+@[\w-]+\.[\w.-]+
    | \b(?:org|user|proj|acct|team)[-_](?=[a-z]*[A-Z0-9])[A-Za-z0-9]{{6,}}
    | \b(?:{_KEY_STARTS}|arn:aws:|projects/|project_number:)[\w*.:/-]+
    | \b[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}\b      # Anthropic's organisations are UUIDs
    """


class Found(NamedTuple):
    what: str
    text: bytes  # never to be shown
    offset: int


def find_credentials(data: bytes, *, made_up: bool) -> list[Found]:
    """Find API keys, and passwords in URLs.

    Set `made_up` for text that may be fiction, like cases and outputs: then only random-looking passwords count.
    """
    return [*find_keys(data), *_find_url_passwords(data, only_random=made_up)]


def find_in_settings(data: bytes) -> list[Found]:
    """Find credentials in the JSON of a manifest or an error, where a key's name can also give one away."""
    return [*find_credentials(data, made_up=False), *_find("a secret setting", _SECRET_SETTING.encode(), data)]


def find_keys(data: bytes) -> Iterator[Found]:
    """Find anything that looks like a real API key or private key, in text or in JSON."""
    for what, start, rest in _KEY_SHAPES:
        yield from _find(what, _starting_a_word(start) + rest.encode(), data)
    yield from _find("a private key", _PRIVATE_KEY, data)


def _find_url_passwords(data: bytes, *, only_random: bool) -> Iterator[Found]:
    for match in re.finditer(_URL_WITH_PASSWORD, data):
        password = match["password"]
        if re.match(_STAND_IN.encode(), password + b'"'):
            continue
        is_example = only_random or password == match["user"] or match["host"].rstrip(b".") in _LOCAL_HOSTS
        if _looks_random(password) or not is_example:
            yield Found("a password in a URL", match[0], match.start())


def find_any_home(data: bytes) -> Iterator[Found]:
    for folder in ("/home/", "/Users/", "/root/"):
        yield from _find("a home directory", _starting_a_word(folder) + rb"\.?[\w-]+", data)
    yield from _find("a home directory", rb":\\+Users\\+[\w-]+", data)


def find_home(home: str, data: bytes) -> Iterator[Found]:
    """Find the path `home` in the data. Any run of slashes or backslashes matches a separator, for escaped JSON."""
    names = [re.escape(name) for name in re.split(r"[\\/]", home)[1:] if name]
    if not names:
        return
    start = rf"{names[0]}(?<=[\\/]{names[0]})(?:(?<!\w.{names[0]})|(?<=\\[nrt].{names[0]}))"
    rest = "".join(rf"[\\/]+{name}" for name in names[1:])
    end = r"(?![\w-])" if rest else r"(?=[\\/]+[\w.])"  # /root alone is also an XML tag
    for found in _find("this machine's home directory", (start + rest + end).encode(errors="replace"), data):
        yield found._replace(text=home.encode(errors="replace"))


def _find(what: str, pattern: bytes, data: bytes) -> Iterator[Found]:
    return (Found(what, match[0], match.start()) for match in re.finditer(pattern, data))


def _starting_a_word(start: str) -> bytes:
    """A pattern for `start` at the start of a word or after an escape like \\n. The literal comes first for speed."""
    return rf"{start}(?:(?<![A-Za-z0-9]{start})|(?<=\\[nrt]{start}))".encode()


def _looks_random(password: bytes) -> bool:
    """Whether a password is many short runs of letters and digits, and not a few words and numbers."""
    runs = re.findall(rb"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", password)
    return len(password) >= 12 and len(password) < 3.5 * len(runs)


def without_private_parts(message: str) -> str:
    """An error's message, less addresses, paths, e-mail addresses, accounts and keys. Never use it on an output."""
    return re.sub(_PRIVATE_IN_A_MESSAGE, "[removed]", message)


def is_secret_in_query(name: str) -> bool:
    """Whether a URL's query parameter with this name may hold a secret, such as an API key."""
    return bool(re.search(_SECRET_QUERY_NAME, name))
