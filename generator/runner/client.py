"""One request, sent once, and what came back."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

import httpx2

from generator import __version__
from generator.evidence import jsontext, limits
from generator.evidence.problems import Refused, refusal
from generator.evidence.records.attempts import Observed
from generator.evidence.records.values import Json
from generator.providers import bodies
from generator.providers.lookup import dig, id_in
from generator.providers.prices import has_own_price
from generator.runner.errors import CHECK_ADDRESS, Diagnosis, diagnose, wait_asked_for
from generator.runner.gateway import Gateway

_REPLY_BYTES = limits.DOCUMENT_BYTES
_PROBE_S = 5


class Answer(NamedTuple):
    observed: Observed
    diagnosis: Diagnosis | None = None  # None if the request was completed
    wait_s: float | None = None  # how long the gateway asked to be left alone
    at_list_price: bool = True

    @property
    def said(self) -> str:
        """The error, for a message."""
        error = self.observed.error
        return ": ".join(str(part) for part in (error.code, error.message) if part) if error else ""


def open_client(gateway: Gateway, concurrency: int) -> httpx2.AsyncClient:
    """httpx2 retries nothing. Its timeouts are for each read, so a trickle would outlast them: `ask` has a deadline."""
    try:
        return httpx2.AsyncClient(
            headers={"User-Agent": f"evidence-generator/{__version__}"} | gateway.authorization,
            timeout=None,
            follow_redirects=False,
            limits=httpx2.Limits(max_connections=concurrency, max_keepalive_connections=concurrency),
            trust_env=not gateway.is_loopback,  # a proxy would carry a local request, and its key, off the machine
        )
    except (ImportError, ValueError, httpx2.InvalidURL):
        remedy = "Check HTTPS_PROXY and ALL_PROXY. A SOCKS proxy needs `pip install httpx2[socks]`."
        raise refusal("", "", "the proxy that the environment names cannot be used", remedy, "gateway") from None


async def ask(client: httpx2.AsyncClient, gateway: Gateway, request: Json, deadline: float) -> Answer:
    text = jsontext.dumps(request)
    started = time.perf_counter()
    answer = await _send(client, gateway, text, deadline)
    answer.observed.latency_ms = round((time.perf_counter() - started) * 1000)
    return answer


async def is_up(gateway: Gateway) -> bool:
    """Whether the gateway answers at all. This asks no model, and costs nothing."""
    try:
        # On a new connection, for a server that is going away may still answer on its old ones.
        async with open_client(gateway, 1) as client:
            response = await client.head(gateway.url, timeout=_PROBE_S)
    except (httpx2.HTTPError, OSError):
        return False
    return response.status_code not in (502, 503, 504, 529)


async def _send(client: httpx2.AsyncClient, gateway: Gateway, text: str, deadline: float) -> Answer:
    payload, connected = jsontext.encode(text), False

    async def upload() -> AsyncIterator[bytes]:
        nonlocal connected
        connected = True
        yield payload

    headers = {"Content-Type": "application/json", "Content-Length": str(len(payload))}
    data = bytearray()
    try:
        async with (
            asyncio.timeout(deadline),
            client.stream("POST", gateway.url, content=upload(), headers=headers) as response,
        ):
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > _REPLY_BYTES:
                    message = f"the reply exceeds the limit of {_REPLY_BYTES // limits.MIB} MiB"
                    return Answer(bodies.failure(message, "too_large"), Diagnosis("unfinished"))
    except (TimeoutError, httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        late = isinstance(error, TimeoutError)
        if not connected:
            why = f"no connection within {deadline} s" if late else gateway.redact(str(error) or type(error).__name__)
            observed = bodies.failure(f"the gateway cannot be reached ({why})")
            return Answer(observed, Diagnosis("unreachable", CHECK_ADDRESS))
        if late:
            observed = bodies.failure(f"no whole reply within {deadline} s", "request_timeout")
            return Answer(observed, Diagnosis("unfinished"))
        observed = bodies.failure("the connection broke before a whole reply came", "connection")
        return Answer(observed, Diagnosis("failed"))
    return _read(response, bytes(data), gateway, text)


def _read(response: httpx2.Response, data: bytes, gateway: Gateway, asked: str) -> Answer:
    body, status = None, response.status_code
    with suppress(Refused):
        body = jsontext.parse_document(data, "", exact=False)
    if status != 200 and isinstance(body, list) and len(body) == 1:  # Google wraps an error in a list
        body = body[0]
    # Before reading, which shortens a message and could leave half a key in it.
    body = gateway.redact_content(body, asked)
    observed = bodies.read_body(body, status)
    if observed and observed.transport_status == "ok":
        billing = {"service_tier": dig(body, "service_tier"), "usage": dig(body, "usage")}
        return Answer(observed, at_list_price=not has_own_price(billing))

    body = gateway.redact(body)  # an error need not stay verbatim, so even a short key is taken out
    observed = bodies.read_body(body, status) or bodies.failure(
        "the reply is not a completion" if data.strip() else "the reply is blank", "no_reply"
    )
    if dig(body, "choices", 0, "message", "content") or (observed.usage and observed.usage.completion_tokens):
        return Answer(observed, Diagnosis("unfinished"))
    error = dig(body, "error") or dig(body, "choices", 0, "error") or (None if status == 200 else body)
    code = id_in(dig(error, "code")) or ""
    if status == 200 and len(code) == 3 and code.isdecimal():
        status = int(code)  # a gateway that has begun its reply can only put the status in the body
    wait_s = wait_asked_for(response.headers, status, error, time.time())
    return Answer(observed, diagnose(status, error, asks_to_wait=wait_s is not None), wait_s)
