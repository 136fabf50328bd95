"""Usage and cost. Both are the caller's word; what is unknown is None, never zero."""

from decimal import Context, Decimal, localcontext
from typing import Any

from generator.evidence.formats import NO_RESPONSE
from generator.evidence.provenance import Row

Rates = dict[str, Any]  # formats.RATES, in USD per million tokens

_EXACT = Context(prec=200)
_QUOTIENT = Context(prec=6)


def usage_and_cost(attempts: list[Row], accepted: int, rates: Rates | None) -> dict[str, Any]:
    prompt = completion = reads = writes = 0
    counted = with_cache = responses_without = transports_without = inconsistent = uncharged = 0
    charges = []
    for row in attempts:
        usage, failed = row.get("usage"), row["outcome"] in NO_RESPONSE
        if usage and "cost" in usage:
            charges.append(usage["cost"])
        elif not failed:
            uncharged += 1
        if not usage or "prompt_tokens" not in usage or "completion_tokens" not in usage:
            responses_without += not failed
            transports_without += row["outcome"] == "transport"
            continue
        counted += 1
        prompt += usage["prompt_tokens"]
        completion += usage["completion_tokens"]
        if cache := usage.get("prompt_tokens_details"):
            read, written = cache.get("cached_tokens", 0), cache.get("cache_write_tokens", 0)
            with_cache += 1
            reads += read
            writes += written
            inconsistent += read + written > usage["prompt_tokens"]
    tokens = {"input": prompt - reads - writes, "output": completion, "cache_read": reads, "cache_write": writes}
    obstacles = {
        "inconsistent_usage": inconsistent,
        "no_rates": rates is None,
        "no_usage": responses_without or not counted,
        "no_cache_rate": rates is not None and any(count and kind not in rates for kind, count in tokens.items()),
    }
    obstacle = next((name for name, found in obstacles.items() if found), None)
    with localcontext(_EXACT):
        listed = None
        if rates and not obstacle:
            listed = sum((int(n) * Decimal(str(rates[kind])) for kind, n in tokens.items() if n), Decimal()).scaleb(-6)
        reported = sum((Decimal(str(charge)) for charge in charges), Decimal()) if charges and not uncharged else None
    return {
        "usage": {
            "input": int(prompt) if counted else None,
            "output": int(completion) if counted else None,
            "cache_read": int(reads) if with_cache else None,
            "cache_write": int(writes) if with_cache else None,
        },
        "cost": {
            "list": _plain(listed),
            "reported": _plain(reported),
            "per_accepted": _plain(_QUOTIENT.divide(listed, accepted) if listed is not None and accepted else None),
        },
        "cost_basis": {
            "rates": rates,
            "list_unavailable": obstacle,
            "responses_without_usage": responses_without,
            "failed_transports_without_usage": transports_without,
            "inconsistent_usage": inconsistent,
        },
    }


def _plain(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount.normalize(_EXACT):f}"
