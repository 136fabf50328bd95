"""The HTTP client: sends one request once, and reads the reply."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

import httpx2
from msgspec.structs import replace

from generator import __version__
from generator.evidence import jsontext, limits
from generator.evidence.problems import Refused, refusal
from generator.evidence.records.attempts import Observed, TransportError
from generator.evidence.records.values import Json
from generator.providers import bodies
from generator.providers.bodies import corrected
from generator.providers.lookup import dig, id_in
from generator.providers.prices import has_own_price
from generator.runner.errors import CHECK_ADDRESS, RAISE_CONTEXT, Diagnosis, diagnose, prompt_was_cut, wait_asked_for
from generator.runner.gateway import Gateway


class GatewayReply(NamedTuple):
    observed: Observed
    diagnosis: Diagnosis | None = None  # None if the request was completed
    wait_s: float | None = None  # how long the gateway asked us to wait
    at_list_price: bool = True

    @property
    def said(self) -> str:
        """The error's code and message, as one line."""
        error = self.observed.error
        return ": ".join(str(part) for part in (error.code, error.message) if part) if error else ""


def open_client(gateway: Gateway, concurrency: int) -> httpx2.AsyncClient:
    # A timeout applies to each read, which a slow trickle outlasts, so there is none here and `ask` sets a deadline.
    try:
        return httpx2.AsyncClient(
            headers={"User-Agent": f"evidence-generator/{__version__}"} | gateway.headers,
            timeout=None,
            follow_redirects=False,
            limits=httpx2.Limits(max_connections=concurrency, max_keepalive_connections=concurrency),
            trust_env=not gateway.is_loopback,  # a proxy would carry a local request, and its key, off the machine
        )
    except (ImportError, ValueError, httpx2.InvalidURL):
        remedy = "Check HTTPS_PROXY and ALL_PROXY. A SOCKS proxy needs `pip install httpx2[socks]`."
        raise refusal("", "", "the proxy that the environment names cannot be used", remedy, "gateway") from None


async def ask(client: httpx2.AsyncClient, gateway: Gateway, request: Json, deadline: float) -> GatewayReply:
    text = jsontext.dumps(request)
    started = time.perf_counter()
    reply = await _send(client, gateway, text, deadline)
    reply.observed.latency_ms = round((time.perf_counter() - started) * 1000)
    if reply.diagnosis is None and prompt_was_cut(request, usage := reply.observed.usage):
        message = f"the server cut the prompt to {usage and usage.prompt_tokens} tokens"
        observed = replace(reply.observed, transport_status="error", error=TransportError("prompt_cut", message))
        return reply._replace(observed=observed, diagnosis=Diagnosis("truncated", RAISE_CONTEXT))
    return reply


async def _send(client: httpx2.AsyncClient, gateway: Gateway, text: str, deadline: float) -> GatewayReply:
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
                if len(data) > limits.DOCUMENT_BYTES:
                    message = f"the reply exceeds the limit of {limits.DOCUMENT_BYTES // limits.MIB} MiB"
                    return GatewayReply(bodies.failure(message, "too_large"), Diagnosis("refused"))
    except (TimeoutError, httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        late = isinstance(error, TimeoutError)
        if not connected:
            why = f"no connection within {deadline} s" if late else gateway.redact(str(error) or type(error).__name__)
            observed = bodies.failure(f"the gateway cannot be reached ({why})")
            return GatewayReply(observed, Diagnosis("unreachable", CHECK_ADDRESS))
        if late:
            observed = bodies.failure(f"no whole reply within {deadline} s", "request_timeout")
            return GatewayReply(observed, Diagnosis("failed"))
        observed = bodies.failure("the connection broke before a whole reply came", "connection")
        return GatewayReply(observed, Diagnosis("failed"))
    return _read(response, bytes(data), gateway, text)


def _read(response: httpx2.Response, data: bytes, gateway: Gateway, asked: str) -> GatewayReply:
    body, status = None, response.status_code
    with suppress(Refused):
        body = jsontext.parse_document(data, "", exact=False)
    if status != 200 and isinstance(body, list) and len(body) == 1:  # Google wraps an error in a list
        body = body[0]
    # Redact first: reading shortens a message, and could leave half a key in it.
    body = gateway.redact_content(body, asked)
    observed = bodies.read_body(body, status)
    observed = observed and corrected(observed, without_usage_too=True)
    if observed and observed.transport_status == "ok":
        billing = {"service_tier": dig(body, "service_tier"), "usage": dig(body, "usage")}
        return GatewayReply(observed, at_list_price=not has_own_price(billing))

    body = gateway.redact(body)  # an error need not stay verbatim, so even a short key is taken out
    unreadable = bodies.failure("the reply is not a completion" if data.strip() else "the reply is blank", "no_reply")
    observed = corrected(bodies.read_body(body, status) or unreadable, without_usage_too=True)
    if dig(body, "choices", 0, "message", "content") or (observed.usage and observed.usage.completion_tokens):
        # A model began to answer, so this is an attempt whatever its code.
        return GatewayReply(observed, Diagnosis("failed"))
    error = dig(body, "error") or dig(body, "choices", 0, "error") or (None if status == 200 else body)
    code = id_in(dig(error, "code")) or ""
    if status == 200 and len(code) == 3 and code.isdecimal():
        status = int(code)  # a gateway that has begun its reply can only put the status in the body
    wait_s = wait_asked_for(response.headers, status, error, time.time())
    return GatewayReply(observed, diagnose(status, error, asks_to_wait=wait_s is not None), wait_s)
