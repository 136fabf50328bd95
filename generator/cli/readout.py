from argparse import Namespace

from generator.cli.counts import NUMBERS, acceptance, reading_notes, value_of, with_caveats
from generator.cli.terminal import counted, say, say_json
from generator.cli.usage.commands import chosen_rates
from generator.commands.readout import read_run
from generator.evidence.jsontext import plain
from generator.evidence.modes import DEMO
from generator.evidence.problems import listed
from generator.evidence.receipts.provenance import unrecorded_keys
from generator.evidence.records.manifests import RATE_KINDS, Manifest, Rates
from generator.figures.records import Across, ClassCounts, Readout, Summary
from generator.figures.table import ACCEPTANCE, Lead, figures_of, headline_of, leads, partial_credit
from generator.language.language import Language, built_in_english
from generator.project.layout import Project
from generator.project.releases.publication import Publication

_KINDS_OF_VERDICT = {
    "recomputed": "",
    "recorded": "a grader's recorded word, which cannot be recomputed",
    "mixed": "partly recomputed, and partly a grader's recorded word",
}


def run(args: Namespace) -> int:
    def choose_rates(ids: list[str]) -> dict[str, Rates]:
        return {name: Rates(**rates) for name, rates in chosen_rates(args, ids).items()}

    receipt, kit, readout, status = read_run(Publication(Project(args.root)), args.receipt, choose_rates)
    if args.json:
        head = {key: getattr(receipt, key) for key in ("kit", "version", "run_id", "mode", "caveat")}
        head |= {"status": status, "headline": readout.headline, "configurations": readout.configurations}
        differing = {name: detail.source_differs_on for name, detail in readout.details.items()}
        tail = {"leads": list(map(_lead_as_json, leads(readout))), "source_differs_on": differing}
        say_json(head | plain(readout.across) | tail)
        return 0
    say(f"{kit.ref}, run {receipt.run_id} ({receipt.mode})", receipt.caveat)
    if status != "current":
        say(f"Status: {status}. The site has the notice.")
    if receipt.rescored_from:
        say(f"Rescored from {receipt.rescored_from.receipt}")
    t = built_in_english()
    manifest = receipt.manifest if receipt.manifest and receipt.mode != DEMO else Manifest()
    _say_source(manifest)
    notes = {entry.id: entry.notes for entry in manifest.configurations}
    for summary in readout.configurations:
        model = "" if receipt.mode == DEMO else f" ({summary.model_id or 'model not recorded'})"
        lines = [*_verdict_lines(readout, summary), *_cost_lines(summary, t), ("notes", notes.get(summary.id) or "")]
        say("", summary.id + model, *(f"  {label:<18} {text}" for label, text in lines if text))
    say("")
    for rival, lead, wins in leads(readout):
        say(f"{lead.configuration} over {rival}: lead {value_of(lead)}; cases won {with_caveats(wins)}")
    _say_across(readout.across, [summary.id for summary in readout.configurations], t)
    return 0


def _lead_as_json(found: Lead) -> dict[str, object]:
    points = None if found.lead.value is None else float(found.lead.value)
    wins = {"count": int(found.wins.value or 0), "of": found.wins.of}
    return {"id": found.lead.configuration, "over": found.over, "points": points, "wins": wins}


def _say_source(manifest: Manifest) -> None:
    if not manifest.source:
        return
    say(f"Source: {manifest.source}")
    if unknown := dict.fromkeys(key for key, _ in unrecorded_keys(manifest)):
        say(f"Provenance not recorded: {', '.join(unknown)}")
    if manifest.rows_left_out:
        say(f"Left out, as the question or key is not the kit's: {counted(manifest.rows_left_out, 'row')}")


def _verdict_lines(readout: Readout, c: Summary) -> list[tuple[str, str]]:
    headline = headline_of(readout, c)
    others = [figure for name, figure in partial_credit(c).items() if name != headline.name]
    differing = readout.details[c.id].source_differs_on
    return [
        (headline.name, "" if headline.name == ACCEPTANCE else f"{with_caveats(headline)} (the kit's headline)"),
        ("task acceptance", acceptance(c)),
        ("95% interval", "{}% to {}%".format(*NUMBERS.bounds(c.interval)) if c.interval else ""),
        *((figure.name, with_caveats(figure)) for figure in others),
        ("schema pass", with_caveats(figures_of(c)["schema-pass"])),
        ("verdicts", _KINDS_OF_VERDICT[c.verdicts]),
        *reading_notes(c),
        ("differs on", listed(differing, 20)),
        ("attempts", ", ".join(f"{count:,} {outcome}" for outcome, count in plain(c.outcomes).items() if count)),
        ("failed requests", _failed_requests(c)),
        ("cases", "{always:,} always, {sometimes:,} sometimes, {never:,} never accepted".format(**plain(c.cases))),
        ("by class", ", ".join(_class_counts(name, counts) for name, counts in c.classes.items())),
        ("field failures", ", ".join(f"{field} {count:,}" for field, count in c.field_failures.items()) or "none"),
        ("needs review", counted(c.needs_review, "unlisted quote") if c.needs_review else ""),
        ("refused or cut off", f"{c.replies.unfinished:,}" if c.replies.unfinished else ""),
    ]


def _failed_requests(c: Summary) -> str:
    if not c.failed_transports:
        return ""
    retried = ", retried ones included" if c.retries else ""
    return f"{c.failed_transports:,}{retried} ({c.cost_basis.failed_transports_without_usage:,} carry no usage)"


def _cost_lines(c: Summary, t: Language) -> list[tuple[str, str]]:
    figures = figures_of(c)
    said = {name: value_of(figure) for name, figure in figures.items()}
    basis = c.cost_basis
    why = t(f"cost.why.{basis.list_unavailable}") if basis.list_unavailable else ""
    divided = t(f"cost.per_accepted.{basis.per_accepted}") if c.cost.per_accepted else ""
    per_accepted = with_caveats(figures["cost-per-accepted"]) if divided else said["cost-per-accepted"]
    timed = f"{counted(c.latency_ms.count, 'response')}, {counted(c.latency_ms.timeouts, 'timeout')}"
    return [
        ("latency", "median {latency-median}, p95 {latency-p95}, max {latency-max}".format_map(said) + f" ({timed})"),
        ("tokens", "input {input-tokens}, output {output-tokens}".format_map(said)),
        ("cached tokens", "read {cache-read-tokens}, written {cache-write-tokens}".format_map(said)),
        ("without usage", counted(n, "completed response") if (n := basis.responses_without_usage) else ""),
        ("rates", _rates(basis.rates) if basis.rates else ""),
        ("list cost", f"{said['list-cost']} ({why})" if why else said["list-cost"]),
        ("reported charge", said["reported-cost"]),
        ("cost per accepted", f"{per_accepted} ({divided})" if divided else per_accepted),
    ]


def _class_counts(name: str, counts: ClassCounts) -> str:
    missing = f" ({counts.missing_cells:,} missing)" if counts.missing_cells else ""
    return f"{name} {counts.count:,} of {counts.of:,}{missing}"


def _rates(rates: Rates) -> str:
    stated = plain(rates)
    amounts = ", ".join(f"{kind.replace('_', ' ')} {stated[kind]}" for kind in RATE_KINDS if kind in stated)
    origin = ", ".join(filter(None, [rates.source, rates.as_of]))
    return f"{amounts} USD per million tokens" + (f" ({origin})" if origin else "")


def _say_across(across: Across, ids: list[str], t: Language) -> None:
    if pair := across.pair:
        for name, cases in zip(ids, (pair.first_better, pair.second_better), strict=True):
            say(f"{name} did better on {counted(len(cases), 'case')}" + (f": {listed(cases)}" if cases else ""))
        if difference := pair.difference:
            low, high = NUMBERS.bounds(difference.interval)
            mean = NUMBERS.number(difference.mean * 100, 1)
            say(f"{ids[0]} minus {ids[1]}: {mean} points (95% interval {low} to {high})")
    if len(ids) > 1 and across.cases_left_out:
        say(f"Not run under two configurations, so not compared: {counted(across.cases_left_out, 'case')}")
    if across.never_accepted:
        say(f"Never accepted in this run: {listed(across.never_accepted)}")
    if across.same_wrong_answer:
        say(f"Always the same wrong answer, so the label is worth reviewing: {listed(across.same_wrong_answer)}")
    if across.unjudged_fields:
        say(t("fields.unjudged", fields=", ".join(across.unjudged_fields)))
    if across.intervals_withheld:
        say(t(f"run.withheld.{across.intervals_withheld}"))
    say(t("cost.intro"))
