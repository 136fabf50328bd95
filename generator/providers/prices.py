"""List prices from the data bundled with genai-prices. A price that is in doubt is unknown."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from generator.evidence.records.manifests import RATE_KINDS, Rates
from generator.evidence.records.values import Json

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice

_BATCH = {"processing": "batch"}
_SNAPSHOT = re.compile(r"[-@](?:20[0-9]{2}-?[0-9]{2}-?[0-9]{2}|latest)$")
# The settings that choose a price, each with the values under which the list price holds.
_AT_LIST_PRICE = {
    "servicetier": ("default", "standard", "standard_only", "auto", "on_demand", "batch", "unspecified"),
    "traffictype": ("on_demand", "traffic_type_unspecified"),
    "speed": ("standard",),
    "inferencegeo": ("global", "not_available", ""),
    "ttl": ("5m",),  # of Anthropic's cache
}


def has_own_price(settings: Json) -> bool:
    """Whether a request's parameters or a reply's usage name a tier, speed or cache not billed at list price."""
    if isinstance(settings, list):
        return any(map(has_own_price, settings))
    if not isinstance(settings, dict):
        return False
    for key, value in settings.items():
        usual = _AT_LIST_PRICE.get(key.replace("_", "").lower())
        if usual and isinstance(value, str) and value.lower() not in usual:
            return True
    return bool(settings.get("ephemeral_1h_input_tokens")) or has_own_price(list(settings.values()))


def provider_at(url: str) -> str | None:
    """Return the genai-prices ID of the provider at this URL, such as "openai". None for a local or unknown gateway."""
    from genai_prices.data import providers

    address = urlsplit(url)
    origin = f"{address.scheme}://{address.netloc}"
    for provider in providers:
        # Most patterns are open at the end, and would take api.openai.com.example.org for OpenAI.
        if (match := re.match(provider.api_pattern, url)) and match.end() >= len(origin):
            return provider.id
    return None


def look_up_rates(model_id: str, provider: str | None, when: datetime, *, batch: bool = False) -> Rates | None:
    """The model's list prices at `provider`, such as "openai". A name alone does not say who billed, or how much."""
    if not provider:
        return None
    from genai_prices import __version__
    from genai_prices.data import providers
    from genai_prices.data_snapshot import find_provider_by_id

    if (seller := find_provider_by_id(providers, provider)) is None:
        return None
    name = model_id.lower()
    if batch and seller.id == "openrouter":
        name = name.removesuffix(":batch") + ":batch"
    model = seller.find_model(name, all_providers=providers)
    if model is None or not _is_named(model, name):
        return None
    by_variant = batch and not (seller.id == "openrouter" and model.id.endswith(":batch"))
    prices = model.get_prices(when, _BATCH if by_variant else None)
    amounts = {kind: amount for kind in RATE_KINDS if (amount := getattr(prices, f"{kind}_mtok")) is not None}
    if by_variant:
        amounts = {kind: amount for kind, amount in amounts.items() if _has_batch_price(model, kind, when)}
    if not {"input", "output"} <= amounts.keys() or _has_other_charges(prices):
        return None
    source = f"genai-prices {__version__}, {seller.id}, {model.id}" + (", batch" if by_variant else "")
    if steps := [tier.start for amount in amounts.values() for tier in getattr(amount, "tiers", ())]:
        source += f", for prompts up to {min(steps):,} tokens"
    if _depends_on_the_hour(model, when):
        source += f", at {when.astimezone(UTC):%H:%M} UTC (the price depends on the hour)"
    rates = {kind: f"{getattr(amount, 'base', amount).normalize():f}" for kind, amount in amounts.items()}
    return Rates(**rates, source=source, as_of=when.date().isoformat())


def _is_named(model: "ModelInfo", name: str) -> bool:
    """Whether genai-prices lists this exact model name. It also matches by prefix, which would price unknown models."""
    if not model.is_match(f"{name}-unlisted") and not model.is_match(f"unlisted-{name}"):
        return True
    return not {name, _SNAPSHOT.sub("", name)}.isdisjoint({model.id.lower(), *_spelled_out(model.match)})


def _spelled_out(clause: object) -> Iterator[str]:
    for inner in getattr(clause, "or_", ()):
        yield from _spelled_out(inner)
    for kind in ("equals", "starts_with", "contains"):
        if hasattr(clause, kind):
            yield getattr(clause, kind).lower()


def _has_batch_price(model: "ModelInfo", kind: str, when: datetime) -> bool:
    """Whether genai-prices has a batch price for this `kind` of token. Without one it silently gives the full price."""
    return any(
        variant.when == _BATCH
        and (variant.constraint is None or variant.constraint.active(when))
        and getattr(variant.prices, f"{kind}_mtok") is not None
        for variant in model.price_variants or ()
    )


def _depends_on_the_hour(model: "ModelInfo", when: datetime) -> bool:
    return any(
        model.get_prices(when.astimezone(UTC).replace(hour=hour)) != model.get_prices(when) for hour in range(24)
    )


def _has_other_charges(prices: "ModelPrice") -> bool:
    """Whether there is a fee for each request or a rate for reasoning, neither of which our four rates can express."""
    return bool(prices.requests_kcount) or prices.output_reasoning_mtok not in (None, prices.output_mtok)
