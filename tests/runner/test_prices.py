"""Rates: from flags or the registry, frozen with their source, and never guessed."""

import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from generator.evidence.jsontext import plain
from generator.providers.prices import look_up_rates, provider_at
from generator.runner import plan
from tests.runner.runs import MANIFEST, PAIR, RECEIPT, rows
from tests.support.formats import fits
from tests.support.gateway import completion, error
from tests.support.projects import KIT, answer, case, shared

WHEN = datetime(2027, 1, 1, tzinfo=UTC)


def amounts(rates):
    return ",".join(plain(rates)[kind] for kind in ("input", "output", "cache_read", "cache_write"))


@pytest.mark.parametrize(
    ("model", "provider", "batch", "wanted"),
    [
        ("anthropic/claude-sonnet-5", "openrouter", False, "2,10,0.2,2.5"),
        ("openai/gpt-5.6-terra", "openrouter", False, "2,12,0.2,2.5"),
        ("anthropic/claude-sonnet-5", "openrouter", True, "1,5,0.1,1.25"),
        ("claude-sonnet-4-5-20250929", "anthropic", False, "3,15,0.3,3.75"),
        ("claude-sonnet-4-5-20250929", "anthropic", True, "1.5,7.5,0.15,1.875"),
    ],
)
def test_known_prices(model, provider, batch, wanted):
    rates = look_up_rates(model, provider, WHEN, batch=batch)
    assert (amounts(rates), rates.as_of) == (wanted, "2027-01-01")
    assert rates.source.startswith("genai-prices 0.")
    assert fits({"configurations": [{"id": "a", "rates": plain(rates)}]}, "manifest")


def test_the_price_is_that_of_the_date():
    earlier = look_up_rates("gpt-5.6-terra", "openai", datetime(2026, 7, 20, tzinfo=UTC))
    assert (earlier.input, look_up_rates("gpt-5.6-terra", "openai", WHEN).input) == ("2.5", "2")
    # The registry's batch prices for this model begin later, and before then it gives the full price.
    assert look_up_rates("claude-sonnet-4-5", "anthropic", datetime(2026, 9, 14, tzinfo=UTC), batch=True) is None


@pytest.mark.parametrize(
    ("model", "provider", "batch"),
    [
        ("claude-sonnet-4-5-foo", "anthropic", False),
        ("claude-sonnet-4-5", None, False),
        ("claude-sonnet-4-5", "nobody", False),
        ("nothing", "openrouter", False),
        ("claude-sonnet-4-5", "google", True),
        ("sonar", "perplexity", False),
    ],
)
def test_a_price_in_doubt_is_unknown(model, provider, batch):
    assert look_up_rates(model, provider, WHEN, batch=batch) is None


def test_only_the_service_itself_has_its_prices():
    assert provider_at("https://openrouter.ai/api/v1") == "openrouter"
    assert provider_at("https://openrouter.ai.invalid/api/v1") is provider_at("http://127.0.0.1:1/v1") is None


def test_rates_are_frozen_when_the_run_begins(project, gateway):
    gateway.faults[3] = error(402)
    project.run(*PAIR, "--rate-a", "2,10,0.2,2.5").refused()
    assert "a keeps the rates" in project.run(*PAIR, "--rate-a", "9,9", "--resume").ok().err
    first, second = project.json(RECEIPT)["manifest"]["configurations"]
    assert (amounts(first["rates"]), first["rates"]["source"]) == ("2,10,0.2,2.5", "the command line")
    assert first["rates"]["as_of"] == project.json(MANIFEST)["started_at"][:10]
    assert "rates" not in second


def replayed(project, gateway, lines, rates):
    """The readout of a run that is answered with recorded replies, each under a configuration of its own."""
    bodies = list(map(json.loads, shared("data/providers/openrouter-chat-bodies.jsonl").read_bytes().splitlines()))
    gateway.script = lambda request: bodies[int(request.model) - 1] | {"model": request.model}
    project.write(f"{KIT}/fixture.jsonl", [case(1)])
    options = [word for line in lines for word in ("--config", f"{line}={line}", "--rate", f"{line}={rates}")]
    project.run("run", "pets", *options, "--repetitions", "1", "--run-id", "run-1").ok()
    return project.readout()["configurations"]


def test_list_cost_equals_the_charge_on_real_claude_replies(project, gateway):
    rates = amounts(look_up_rates("anthropic/claude-sonnet-4.6", "openrouter", WHEN))
    costs = [found["cost"] for found in replayed(project, gateway, range(1, 6), rates)]
    assert len(costs) == 5
    assert all(Decimal(cost["list"]) == Decimal(cost["reported"]) > 0 for cost in costs)


def test_a_real_gemini_reply_whose_cache_counts_exceed_its_prompt_is_flagged(project, gateway):
    (found,) = replayed(project, gateway, [6], "0.3,2.5,0.03,0.08")
    assert (found["cost"]["list"], found["cost_basis"]["list_unavailable"]) == (None, "inconsistent_usage")
    assert Decimal(found["cost"]["reported"]) > 0


LISTED = (*PAIR, "--config-a", "anthropic/claude-sonnet-5", "--config-b", "openai/gpt-5.6-terra")


@pytest.fixture
def billed_as_openrouter(monkeypatch):
    """The registry has no prices for a gateway on loopback."""
    monkeypatch.setattr(plan, "look_up_rates", lambda model, _, now: look_up_rates(model, "openrouter", now))


def has_rates(project):
    return ["rates" in entry for entry in project.json(RECEIPT)["manifest"]["configurations"]]


@pytest.mark.parametrize(
    ("parameter", "listed"), [("service_tier=flex", False), ("speed=fast", False), ("service_tier=default", True)]
)
def test_a_tier_that_is_asked_for_has_no_list_rate(project, gateway, billed_as_openrouter, parameter, listed):
    project.run(*LISTED, "--param", f"a:{parameter}").ok()
    assert has_rates(project) == [listed, True]


@pytest.mark.parametrize(("options", "wanted"), [((), [False, True]), (("--rate-a", "1,5"), [True, True])])
def test_nor_has_one_that_is_served(project, gateway, billed_as_openrouter, options, wanted):
    gateway.faults |= {3: completion(answer(2), service_tier="priority"), 4: error(402)}
    project.run(*LISTED, *options).refused()
    project.run(*LISTED, "--resume").ok()
    assert has_rates(project) == wanted


def test_with_ones_own_provider_key_the_charge_is_not_only_the_fee(project, gateway):
    usage = {"prompt_tokens": 5, "completion_tokens": 5, "cost": 0.001, "is_byok": True}
    gateway.faults[1] = completion(answer(1), usage=usage | {"cost_details": {"upstream_inference_cost": 0.02}})
    gateway.faults[2] = completion(answer(1), usage=usage)
    project.run(*PAIR).ok()
    assert [row["usage"].get("cost") for row in rows(project)[:2]] == [0.021, None]
