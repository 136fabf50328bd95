"""The gateway's address and key, read from the environment, and the redaction of that key from replies."""

import re
from base64 import b64encode
from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import quote

import httpx2

from generator.evidence.problems import refusal
from generator.evidence.records.values import Json
from generator.providers.secrets import REDACTED, is_secret_in_query

URL_VARIABLE, KEY_VARIABLE = "OPENROUTER_BASE_URL", "OPENROUTER_API_KEY"
DEFAULT_URL = "https://openrouter.ai/api/v1"

_ENDPOINT = "/chat/completions"
_SHORTEST_REAL_KEY = 8  # local servers are given placeholders like "none", which are also words


class Gateway:
    def __init__(self, environment: Mapping[str, str]) -> None:
        address = _read_address(environment.get(URL_VARIABLE, "").strip() or DEFAULT_URL)
        path = address.path.rstrip("/").removesuffix(_ENDPOINT)
        self.url = address.copy_with(path=path + _ENDPOINT, userinfo=b"", fragment=None)
        self.is_loopback = _is_loopback(address.host)
        self._key = environment.get(KEY_VARIABLE, "").strip()
        self._login = b64encode(f"{address.username}:{address.password}".encode()).decode() if address.userinfo else ""
        in_query = [value for name, value in address.params.multi_items() if is_secret_in_query(name)]
        secrets = [self._key, self._login, address.password or address.username, *in_query]
        spellings = {spelling for secret in secrets if secret for spelling in _spellings(secret)}
        self._secrets = sorted(spellings, key=len, reverse=True)
        self.route: str = f"{address.scheme}://{address.netloc.decode()}{self.redact(path)}"

    @property
    def authorization(self) -> dict[str, str]:
        if self._key:
            return {"Authorization": f"Bearer {self._key}"}
        return {"Authorization": f"Basic {self._login}"} if self._login else {}

    def check_key(self) -> None:
        """Refuse a key that is malformed, missing, or about to travel unencrypted."""
        if not re.fullmatch("[!-~]*", self._key):
            cause = "the key holds a space, a line break or a character that is not ASCII"
            raise refusal(KEY_VARIABLE, "", cause, "Set it again, to the key alone.")
        if self.is_loopback:
            return
        if self.url.scheme == "http" and self._secrets:
            cause = f"the key would travel unencrypted to {self.route}"
            raise refusal(URL_VARIABLE, "", cause, f"Use https, or unset {KEY_VARIABLE} if the server needs no key.")
        if self.url.scheme == "https" and not self._secrets:
            remedy = f"Export it, or point {URL_VARIABLE} at a local server. --dry-run needs no key."
            raise refusal(KEY_VARIABLE, "", f"it is not set, and {self.route} needs a key", remedy)

    def redact(self, value: Json) -> Json:
        """A message or an error body, without any secret."""
        return _without(value, self._secrets)

    def redact_content(self, value: Json, asked: str = "") -> Json:
        """A model's answer, without any real key. A short key, or one in the prompt, may be an honest word of it."""
        return _without(value, [s for s in self._secrets if len(s) >= _SHORTEST_REAL_KEY and s not in asked])


def _read_address(text: str) -> httpx2.URL:
    try:
        address = httpx2.URL(text)
        if address.scheme in ("http", "https") and address.host and 0 <= (address.port or 0) <= 65535:
            return address
    except (httpx2.InvalidURL, ValueError):
        pass
    # The value is not shown, for it may hold a key.
    raise refusal(URL_VARIABLE, "", "this is not an http or https address", "Write it like http://127.0.0.1:8080/v1.")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _spellings(secret: str) -> set[str]:
    return {secret, quote(secret, safe="", errors="replace"), secret.replace("/", "\\/")}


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
