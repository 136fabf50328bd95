"""Usage and cost, as whoever made the run reports them. What is unknown is None, never zero."""

from collections.abc import Iterable
from decimal import Context, Decimal, localcontext
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from generator.evidence.receipts.parts import Scored
from generator.evidence.records.manifests import Rates
from generator.evidence.records.verdicts import NO_RESPONSE

Obstacle = Literal["inconsistent_usage", "no_rates", "no_usage", "no_cache_rate"]

_EXACT = Context(prec=200)
_QUOTIENT = Context(prec=6)


class Tokens(Struct):
    input: int | None
    output: int | None
    cache_read: int | None
    cache_write: int | None


class Cost(Struct):
    """What one model's requests cost in USD, as decimal text so that no digit is lost."""

    list: str | None
    reported: str | None
    per_accepted: str | None


class CostBasis(Struct):
    """What a cost was computed from, or why it is unavailable."""

    rates: Rates | None
    list_unavailable: Obstacle | None
    per_accepted: Literal["list", "reported"] | None  # which cost is divided by the accepted cells
    responses_without_usage: int
    failed_transports_without_usage: int
    inconsistent_usage: int  # attempts whose cached tokens exceed their prompt


class Spending(Struct):
    """The running totals of one model's token counts and reported costs."""

    prompt: int = 0
    completion: int = 0
    cache_read: int = 0
    cache_write: int = 0
    with_usage: int = 0
    with_cache_detail: int = 0
    responses_without_usage: int = 0
    transports_without_usage: int = 0
    inconsistent: int = 0
    charges: Decimal = Decimal()
    with_charge: int = 0
    responses_without_charge: int = 0

    @classmethod
    def of(cls, attempts: Iterable[Scored]) -> "Spending":
        sums = cls()
        for result in attempts:
            usage, outcome = result.attempt.usage, result.verdict.outcome
            if usage and usage.cost is not None:
                sums.charges = _EXACT.add(sums.charges, Decimal(str(usage.cost)))
                sums.with_charge += 1
            elif outcome not in NO_RESPONSE:
                sums.responses_without_charge += 1
            if not usage or usage.prompt_tokens is None or usage.completion_tokens is None:
                sums.responses_without_usage += outcome not in NO_RESPONSE
                sums.transports_without_usage += outcome == "transport"
                continue
            sums.with_usage += 1
            sums.prompt += usage.prompt_tokens
            sums.completion += usage.completion_tokens
            cache = usage.prompt_tokens_details
            if cache and (cache.cached_tokens is not None or cache.cache_write_tokens is not None):
                read, written = cache.cached_tokens or 0, cache.cache_write_tokens or 0
                sums.with_cache_detail += 1
                sums.cache_read += read
                sums.cache_write += written
                sums.inconsistent += read + written > usage.prompt_tokens
        return sums

    def __add__(self, other: "Spending") -> "Spending":
        with localcontext(_EXACT):
            return Spending(**{name: value + getattr(other, name) for name, value in asdict(self).items()})

    @property
    def tokens(self) -> Tokens:
        counts = (self.prompt, self.completion) if self.with_usage else (None, None)
        cached = (self.cache_read, self.cache_write) if self.with_cache_detail else (None, None)
        return Tokens(*counts, *cached)

    def cost(self, rates: Rates | None, accepted: int) -> Cost:
        listed = self._list_cost(rates) if rates and not self._obstacle(rates) else None
        known = self._reported if listed is None else listed
        per_accepted = _QUOTIENT.divide(known, accepted) if known is not None and accepted else None
        return Cost(_plain(listed), _plain(self._reported), _plain(per_accepted))

    def basis(self, rates: Rates | None) -> CostBasis:
        obstacle = self._obstacle(rates)
        return CostBasis(
            rates=rates,
            list_unavailable=obstacle,
            per_accepted="list" if not obstacle else None if self._reported is None else "reported",
            responses_without_usage=self.responses_without_usage,
            failed_transports_without_usage=self.transports_without_usage,
            inconsistent_usage=self.inconsistent,
        )

    @property
    def _reported(self) -> Decimal | None:
        return self.charges if self.with_charge and not self.responses_without_charge else None

    def _obstacle(self, rates: Rates | None) -> Obstacle | None:
        """Why the cost at list prices cannot be computed, or None if it can."""
        if self.inconsistent:
            return "inconsistent_usage"
        if rates is None:
            return "no_rates"
        if self.responses_without_usage or not self.with_usage:
            return "no_usage"
        if (self.cache_read and rates.cache_read is None) or (self.cache_write and rates.cache_write is None):
            return "no_cache_rate"
        return None

    def _list_cost(self, rates: Rates) -> Decimal:
        priced = (
            (self.prompt - self.cache_read - self.cache_write, rates.input),
            (self.completion, rates.output),
            (self.cache_read, rates.cache_read),
            (self.cache_write, rates.cache_write),
        )
        with localcontext(_EXACT):
            return sum((tokens * Decimal(str(rate)) for tokens, rate in priced if tokens), Decimal()).scaleb(-6)


def _plain(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount.normalize(_EXACT):f}"
