"""Holds the address, API key and headers of the gateway (the models' API server), and removes secrets from replies."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import quote

import httpx2

from generator.evidence.problems import refusal
from generator.evidence.records.values import Json
from generator.providers.secrets import REDACTED, is_secret_in_query

URL_VARIABLE, KEY_VARIABLE = "OPENROUTER_BASE_URL", "OPENROUTER_API_KEY"
KEY_SOURCES = f"the variable that --api-key-env names or, without --base-url, {KEY_VARIABLE}"
DEFAULT_URL = "https://openrouter.ai/api/v1"

_ENDPOINT = "/chat/completions"
_SHORTEST_REAL_KEY = 8  # local servers are given placeholders like "none", which are also words
_NAMES_A_SECRET = re.compile("(?i)(auth|authorization|cookie|key|password|secret|token)$")


class Access(NamedTuple):
    """The command-line options for reaching the API server: its URL, the API key's variable, and extra headers."""

    base_url: str | None = None
    key_variable: str | None = None
    headers: Sequence[tuple[str, str]] = ()
    header_variables: Sequence[tuple[str, str]] = ()  # a header's name, and the variable that holds its value


class Gateway:
    def __init__(self, environment: Mapping[str, str], access: Access) -> None:
        self._access, self._url_source = access, "--base-url" if access.base_url else URL_VARIABLE
        self._stated_url = access.base_url or environment.get(URL_VARIABLE, "").strip()
        address = _read_address(self._stated_url or DEFAULT_URL, self._url_source)
        path = address.path.rstrip("/").removesuffix(_ENDPOINT)
        self.url = address.copy_with(path=path + _ENDPOINT, userinfo=b"", fragment=None)
        self.is_loopback = _is_loopback(address.host)
        # OpenRouter's key was set for OpenRouter, so it never follows --base-url unless the user names it.
        key_variable = access.key_variable or (None if access.base_url else KEY_VARIABLE)
        self._key = environment.get(key_variable, "").strip() if key_variable else ""
        from_variables = [(name, environment.get(variable, "").strip()) for name, variable in access.header_variables]
        self._headers = [*access.headers, *from_variables]
        self._secret_headers = [pair for pair in access.headers if _NAMES_A_SECRET.search(pair[0])] + from_variables
        self._login = b64encode(f"{address.username}:{address.password}".encode()).decode() if address.userinfo else ""
        in_query = [value for name, value in address.params.multi_items() if is_secret_in_query(name)]
        in_headers = [value.removeprefix("Bearer ") for _, value in self._secret_headers]
        self._secrets = _spellings(self._key, self._login, address.password or address.username, *in_query, *in_headers)
        self.route: str = f"{address.scheme}://{address.netloc.decode()}{_without(path, self._secrets)}"

    @property
    def headers(self) -> dict[str, str]:
        """The headers sent with every request. The user's own Authorization header overrides the API key's."""
        authorization = f"Bearer {self._key}" if self._key else self._login and f"Basic {self._login}"
        return {name.title(): value for name, value in [("Authorization", authorization), *self._headers] if value}

    def check_key(self) -> None:
        """Refuse an API key that is malformed or missing, or that would be sent unencrypted or to the wrong host."""
        self._check_values()
        if not self._stated_url and (self._secret_headers or self._access.key_variable not in (None, KEY_VARIABLE)):
            cause = f"no address is given, so this key would go to {self.route}"
            raise refusal("--base-url", "", cause, "Give the address of the gateway that the key is for.")
        if self.is_loopback:
            return
        if self.url.scheme == "http" and self._secrets:
            remedy = f"Use https. If the server needs no key, use --base-url and give none, or unset {KEY_VARIABLE}."
            raise refusal(self._url_source, "", f"the key would travel unencrypted to {self.route}", remedy)
        if self.url.scheme == "https" and not self._secrets and not self._access.base_url:
            remedy = "Export it, or give another gateway with --base-url. --dry-run needs no key."
            raise refusal(KEY_VARIABLE, "", f"it is not set, and {self.route} needs a key", remedy)

    def _check_values(self) -> None:
        # No message names the user's variable, in case the secret itself was typed in its place.
        key_source = "--api-key-env" if self._access.key_variable else KEY_VARIABLE
        if self._access.key_variable and not self._key:
            raise refusal(key_source, "", "no such variable is set", "Export the key, and give its variable's name.")
        if not re.fullmatch("[!-~]*", self._key):
            cause = "the key holds a space, a line break or a character that is not ASCII"
            raise refusal(key_source, "", cause, "Set it again, to the key alone.")
        for name, value in self._headers:
            if not re.fullmatch("[ -~]+", value):
                cause = "its variable is not set, or its value holds a line break or a character that is not ASCII"
                raise refusal(f"the header {name}", "", cause, "Correct the value, or the variable's name.")

    def redact(self, value: Json) -> Json:
        """Return a message or an error body with all secrets and the values of the user's headers removed."""
        return _without(_without(value, self._secrets), _spellings(*(text for _, text in self._headers)))

    def redact_content(self, value: Json, asked: str = "") -> Json:
        """Return a model's answer with API keys and other secrets removed.

        A secret that is short, or that occurs in the prompt `asked`, is kept, since it may be an ordinary word there.
        """
        return _without(value, [s for s in self._secrets if len(s) >= _SHORTEST_REAL_KEY and s not in asked])


def _read_address(text: str, source: str) -> httpx2.URL:
    try:
        address = httpx2.URL(text)
        if address.scheme in ("http", "https") and address.host and 0 <= (address.port or 0) <= 65535:
            return address
    except (httpx2.InvalidURL, ValueError):
        pass
    # The value is not shown, for it may hold a key.
    raise refusal(source, "", "this is not an http or https address", "Write it like http://127.0.0.1:8080/v1.")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _spellings(*secrets: str) -> list[str]:
    """Return each secret in its plain, URL-encoded and JSON-escaped forms, longest first as one may contain another."""
    forms = ((secret, quote(secret, safe="", errors="replace"), secret.replace("/", "\\/")) for secret in secrets)
    return sorted({spelling for found in forms for spelling in found if spelling}, key=len, reverse=True)


def _without(value: Json, secrets: list[str]) -> Json:
    if isinstance(value, dict):
        return {_without(key, secrets): _without(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_without(item, secrets) for item in value]
    if isinstance(value, str):
        for secret in secrets:
            pattern = re.escape(secret) if len(secret) >= _SHORTEST_REAL_KEY else rf"(?<!\w){re.escape(secret)}(?!\w)"
            value = re.sub(pattern, REDACTED, value)
    return value
