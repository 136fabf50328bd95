"""Where a run's outputs came from, and the hashes that bind them."""

from collections.abc import Mapping
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict, replace

from generator.evidence import jsontext
from generator.evidence.receipts.judges import missing_control
from generator.evidence.records.manifests import (
    CONFIGURATION_PROVENANCE,
    RUN_PROVENANCE,
    Briefing,
    Configuration,
    Grader,
    Judge,
    Manifest,
)
from generator.language.language import Language
from generator.library.facts.run import Agreement, RunFacts
from generator.library.library import Run
from generator.pages.views.cases.reasons import grader_text
from generator.pages.views.common import EXCERPT_PARTS, Fact, Link, ReleaseLink, excerpt, more_text, release_link
from generator.pages.views.kit.versions import file_link
from generator.pages.views.page import Page

_FREE_TEXT = ("source", "ordering", "retry_policy", "notes")


class Prompt(Struct):
    name: str
    file: Link | None  # if the profile is published
    version: str


class ConfigurationCard(Struct):
    id: str
    facts: list[Fact]
    parameters: list[Fact]
    no_parameters: str  # shown if there are no parameters


class TriedControl(Struct):
    id: str
    demand: str  # what the judge had to say, and why
    output: str
    reply: str


class JudgedField(Struct):
    name: str
    check: str  # how far the controls go to check the judge
    prompt: str
    controls: list[TriedControl]
    more: str


class JudgeView(Struct):
    card: ConfigurationCard
    fields: list[JudgedField]


class Provenance(Struct):
    run_id: str
    mode: str
    facts: list[Fact]
    prompt: Prompt | None
    configurations: list[ConfigurationCard]
    agreements: list[str]
    judges: list[JudgeView]
    hashes: list[Fact]
    release: ReleaseLink | None
    generator: str


def provenance_view(page: Page, run: Run, facts: RunFacts) -> Provenance:
    t, manifest = page.t, facts.manifest
    stated = _facts({"labels": run.version.prose_in(t.code).labels or None}, t)
    prompt = None
    if manifest:
        stated += _manifest_facts(manifest, t)
        file = file_link(page, run.version, facts.profile) if facts.profile else None
        name = manifest.prompt_profile or ("" if manifest.prompt_version else t("provenance.not_recorded"))
        prompt = Prompt(name, file, manifest.prompt_version or "")
    stated += _facts({"graders": ", ".join(grader_text(grader, t) for grader in run.graders.values()) or None}, t)
    functions = [Fact(grader.name, grader.sha256) for grader in run.graders.values() if grader.sha256]
    return Provenance(
        run_id=run.run_id,
        mode=t(f"mode.{run.mode}.name"),
        facts=stated,
        prompt=prompt,
        configurations=configuration_cards(facts, t),
        agreements=[_agreement(found, run.graders[found.grader], t) for found in facts.agreements],
        judges=[_judge(grader.name, grader.judge, t) for grader in run.graders.values() if grader.judge],
        hashes=_facts({"receipt": run.sha256, **asdict(facts.kit.hashes)}, t) + functions,
        release=release_link(page, run.release) if run.release else None,
        generator=_scored_by(facts),
    )


def configuration_cards(facts: RunFacts, t: Language) -> list[ConfigurationCard]:
    """Each model's settings, in the order of the run's results. Models with no results come last."""
    places = {summary.id: place for place, summary in enumerate(facts.summaries)}
    declared = facts.manifest.configurations if facts.manifest else []
    ordered = sorted(declared, key=lambda entry: places.get(entry.id, len(places)))
    return [_card(entry, facts.served.get(entry.id, []), t) for entry in ordered]


def _agreement(found: Agreement, grader: Grader, t: Language) -> str:
    key = "judge.agrees_on_pass" if found.has_pass_mark else "judge.agrees_on_score"
    return t(key, field=found.field, grader=grader.name, ratio=t.ratio(found.agreed, found.compared))


def _judge(name: str, judge: Judge, t: Language) -> JudgeView:
    bills = judge.bills
    card = _card(replace(judge.settings, id=name), sorted({model for bill in bills for model in bill.served}), t)
    costs = [Decimal(str(bill.cost)) for bill in bills if bill.requests and bill.cost is not None]
    is_known = len(costs) == sum(bill.requests > 0 for bill in bills)
    card.facts += [
        Fact(t("judge.requests"), t.count(sum(bill.requests for bill in bills))),
        Fact(t("judge.unreadable"), t.count(sum(bill.unreadable for bill in bills))),
        Fact(t("judge.cost"), t.rate(f"{sum(costs, Decimal()):f}") if is_known else t("provenance.not_recorded")),
    ]
    return JudgeView(card, [_judged_field(field, briefing, t) for field, briefing in judge.fields.items()])


def _judged_field(name: str, briefing: Briefing, t: Language) -> JudgedField:
    trials = briefing.controls
    keys = {None: "judge.checked", "good": "judge.partly_checked", "poor": "judge.no_poor_control"}
    key = keys[missing_control(trials)]
    controls = [
        TriedControl(
            trial.id,
            t("judge.must_pass" if trial.must_pass else "judge.must_fail", why=t.english(trial.why)),
            excerpt(trial.output),
            excerpt(trial.grade.reply or ""),
        )
        for trial in trials[:EXCERPT_PARTS]
    ]
    more = more_text(len(trials), EXCERPT_PARTS, t)
    return JudgedField(name, t(key, field=name, n=len(trials)), briefing.prompt, controls, more)


def _scored_by(facts: RunFacts) -> str:
    name, versions = f"evidence-generator {facts.generator}", facts.scored_with
    return f"{name}, Python {versions.python}, Unicode {versions.unicode}" if versions else name


def _manifest_facts(manifest: Manifest, t: Language) -> list[Fact]:
    values = {
        "source": manifest.source,
        "started_at": manifest.started_at,
        "ordering": manifest.ordering,
        "retry_policy": manifest.retry_policy,
        "requests_resent": manifest.requests_resent or None,
        "rows_left_out": manifest.rows_left_out or None,
        "repetitions": manifest.repetitions,
        "concurrency": manifest.concurrency,
        "deadline_s": manifest.deadline_s,
        "imported_from": manifest.imported_from,
        "notes": manifest.notes,
        "resumed_at": ", ".join(manifest.resumed_at) or None,
    }
    in_words = {key: t.english(str(values[key])) for key in _FREE_TEXT if values[key]}
    return _facts(values | in_words, t)


def _card(configuration: Configuration, served: list[str], t: Language) -> ConfigurationCard:
    values = {
        "model_id": configuration.model_id,
        "route": configuration.route,
        "sdk_version": configuration.sdk_version,
        "notes": configuration.notes,
        "served": ", ".join(served) or None,
        "batch": t("provenance.sent_as_batch") if configuration.batch else None,
    }
    parameters = [Fact(name, jsontext.dumps(value)) for name, value in (configuration.parameters or {}).items()]
    no_parameters = t("provenance.not_recorded" if configuration.parameters is None else "provenance.defaults")
    return ConfigurationCard(configuration.id, _facts(values, t), parameters, no_parameters)


def _facts(values: Mapping[str, str | float | None], t: Language) -> list[Fact]:
    """Pair each detail of a run's origin with its label. A value of None is skipped unless every run should have it."""
    return [
        Fact(t(f"provenance.{key}"), _written(value, t))
        for key, value in values.items()
        if value is not None or key in RUN_PROVENANCE or key in CONFIGURATION_PROVENANCE
    ]


def _written(value: str | float | None, t: Language) -> str:
    if value is None:
        return t("provenance.not_recorded")
    return t.decimal(value) if isinstance(value, int | float) else value
