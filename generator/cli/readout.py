"""`readout`: all the figures of one receipt, as text or as JSON."""

from argparse import Namespace

from generator.cli.counts import acceptance, other_metrics, reading_notes, value_of, with_caveats
from generator.cli.terminal import counted, say, say_json
from generator.cli.usage.rates import chosen_rates
from generator.commands.readout import ReadRun, read_run
from generator.evidence.jsontext import plain
from generator.evidence.modes import DEMO, PLAIN_CAVEATS
from generator.evidence.problems import listed
from generator.evidence.records.manifests import RATE_KINDS, Manifest, Rates
from generator.figures.comparisons import Standings
from generator.figures.figure import ACCEPTANCE, Figure
from generator.figures.records import ClassCounts, Readout, Summary
from generator.language import figure_text
from generator.language.language import Language, built_in_english
from generator.project.layout import Project
from generator.project.receipts.rows import unrecorded_keys
from generator.project.releases.publication import Publication

_OUTCOME_WORDS = {
    "ungraded": "undecided",
    "task": "did not pass",
    "schema": "broke the schema",
    "parse": "could not be parsed",
    "transport": "got no reply",
}
_KINDS_OF_VERDICT = {
    "recomputed": "",
    "recorded": "given by a grader, so they cannot be recomputed",
    "mixed": "partly recomputed, and partly given by a grader",
}


def run_of(args: Namespace) -> ReadRun:
    return read_run(Publication(Project(args.root)), args.receipt, lambda ids: chosen_rates(args, ids))


def readout_command(args: Namespace) -> int:
    found = run_of(args)
    if args.json:
        say_json(found.report)
        return 0
    receipt, kit, readout, status = found
    say(f"{kit.ref}, run {receipt.run_id} ({receipt.mode})", PLAIN_CAVEATS[receipt.mode])
    if status != "current":
        say(f"Status: {status}. The site has the notice.")
    if receipt.rescored_from:
        say(f"Rescored from {receipt.rescored_from.receipt}")
    t = built_in_english()
    manifest = receipt.manifest if receipt.manifest and receipt.mode != DEMO else Manifest()
    _say_source(manifest)
    notes = {entry.id: entry.notes for entry in manifest.configurations}
    for summary in readout.configurations:
        is_named = receipt.mode == DEMO or summary.model_id == summary.id
        model = "" if is_named else f" ({summary.model_id or 'model not recorded'})"
        lines = [
            *_verdict_lines(readout, summary),
            *_cost_lines(readout, summary, t),
            ("notes", notes.get(summary.id) or ""),
        ]
        say("", summary.id + model, *(f"  {label:<18} {text}" for label, text in lines if text))
    say("")
    _say_ranking(Standings(readout.results.values()), t)
    _say_across(readout, t)
    return 0


def _say_ranking(standings: Standings, t: Language) -> None:
    if conclusion := figure_text.conclusion(standings, lambda result: result.figure.configuration, t):
        say(t("conclusion.sentence", conclusion=conclusion))
    for found in standings.all_leads:
        lead = found.lead.points
        text = figure_text.lead_text(lead, lead.configuration, lead.rival, t)
        counts = f"better on {found.wins:,} and worse on {found.losses:,} of {counted(found.cases, 'case')}"
        notes = [t.interval(lead), counts, *figure_text.caveat_notes(lead.caveats, t)]
        say("  " + figure_text.with_notes(text, list(filter(None, notes)), t))
    if standings.apart and standings.top:
        say(f"{t('ranking.apart')}: {listed([result.figure.configuration for result in standings.apart])}")


def _say_source(manifest: Manifest) -> None:
    if not manifest.source:
        return
    say(f"Source: {manifest.source}")
    if unknown := dict.fromkeys(key for key, _ in unrecorded_keys(manifest)):
        say(f"Not recorded: {', '.join(unknown)}")
    if manifest.rows_left_out:
        say(f"Left out, as the question or answer differs from the kit's: {counted(manifest.rows_left_out, 'row')}")


def _verdict_lines(readout: Readout, summary: Summary) -> list[tuple[str, str]]:
    figures, headline = readout.figures[summary.id], readout.headline_of(summary.id)
    accepted = figures.get(ACCEPTANCE)
    words = {"accepted": "accepted" if accepted else "scored", **_OUTCOME_WORDS}
    outcomes = {words.get(name, name): count for name, count in plain(summary.outcomes).items()}
    return [
        (headline.name, "" if headline is accepted else f"{with_caveats(headline)} (the kit's main figure)"),
        ("95% interval", "" if headline is accepted else _interval(headline)),
        ("accepted", acceptance(summary, accepted) if accepted else ""),
        ("95% interval", _interval(accepted) if accepted else ""),
        *((figure.name, with_caveats(figure)) for figure in other_metrics(readout, summary)),
        ("right format", with_caveats(figures["schema-pass"])),
        ("verdicts", _KINDS_OF_VERDICT[summary.verdicts]),
        *reading_notes(summary),
        ("differs on", listed(readout.details[summary.id].source_differs_on, 20)),
        ("attempts", ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items() if count)),
        ("failed requests", _failed_requests(summary)),
        *(_acceptance_lines(summary) if accepted else []),
        ("needs review", counted(summary.needs_review, "unlisted quote") if summary.needs_review else ""),
        ("refused or cut off", f"{summary.replies.unfinished:,}" if summary.replies.unfinished else ""),
    ]


def _interval(figure: Figure) -> str:
    t = built_in_english()
    return t("figure.range", **t.interval_ends(figure)) if figure.interval else ""


def _acceptance_lines(summary: Summary) -> list[tuple[str, str]]:
    cases, failures = summary.cases, summary.field_failures
    return [
        ("cases", f"{cases.always:,} always, {cases.sometimes:,} sometimes, {cases.never:,} never accepted"),
        ("by class", ", ".join(_class_counts(name, counts) for name, counts in summary.classes.items())),
        ("field failures", ", ".join(f"{field} {count:,}" for field, count in failures.items()) or "none"),
    ]


def _failed_requests(summary: Summary) -> str:
    if not summary.failed_transports:
        return ""
    retried = ", retried ones included" if summary.retries else ""
    without_usage = summary.cost_basis.failed_transports_without_usage
    return f"{summary.failed_transports:,}{retried}" + (f" ({without_usage:,} without usage)" if without_usage else "")


def _cost_lines(readout: Readout, summary: Summary, t: Language) -> list[tuple[str, str]]:
    figures = readout.figures[summary.id]
    said = {name: value_of(figure) for name, figure in figures.items() if figure.measure.place == "cost"}
    basis = summary.cost_basis
    why = t(f"cost.why.{basis.list_unavailable}") if basis.list_unavailable else ""
    count, timeouts = summary.latency_ms.count, summary.latency_ms.timeouts
    latency = "median {latency-median}, p95 {latency-p95}, max {latency-max}" if count else "unavailable"
    timed = ", ".join(counted(n, noun) for n, noun in ((count, "response"), (timeouts, "timeout")) if n)
    return [
        ("latency", latency.format_map(said) + (f" ({timed})" if timed else "")),
        ("tokens", "input {input-tokens}, output {output-tokens}".format_map(said)),
        ("cached tokens", "read {cache-read-tokens}, written {cache-write-tokens}".format_map(said)),
        ("without usage", counted(n, "completed response") if (n := basis.responses_without_usage) else ""),
        ("rates", _rates(basis.rates) if basis.rates else ""),
        ("list cost", f"{said['list-cost']} ({why})" if why else said["list-cost"]),
        ("reported charge", said["reported-cost"]),
        ("cost per accepted", _cost_per_accepted(figures.get("cost-per-accepted"), summary, t)),
    ]


def _cost_per_accepted(figure: Figure | None, summary: Summary, t: Language) -> str:
    if figure is None or figure.value is None:
        return value_of(figure) if figure else ""
    return f"{with_caveats(figure)} ({t(f'cost.per_accepted.{summary.cost_basis.per_accepted}')})"


def _class_counts(name: str, counts: ClassCounts) -> str:
    missing = f" ({counts.missing_cells:,} missing)" if counts.missing_cells else ""
    return f"{name} {counts.count:,} of {counts.of:,}{missing}"


def _rates(rates: Rates) -> str:
    stated = plain(rates)
    amounts = ", ".join(f"{kind.replace('_', ' ')} {stated[kind]}" for kind in RATE_KINDS if kind in stated)
    origin = ", ".join(filter(None, [rates.source, rates.as_of]))
    return f"{amounts} USD per million tokens" + (f" ({origin})" if origin else "")


def _say_across(readout: Readout, t: Language) -> None:
    across, ids = readout.across, [summary.id for summary in readout.configurations]
    if pair := across.pair:
        for name, cases in zip(ids, (pair.first_better, pair.second_better), strict=True):
            say(f"{name} did better on {counted(len(cases), 'case')}" + (f": {listed(cases)}" if cases else ""))
    if len(ids) > 1 and across.cases_left_out:
        say(f"Answered by fewer than two models, so not compared: {counted(across.cases_left_out, 'case')}")
    if readout.has_acceptance and across.never_accepted:
        say(f"Never accepted in this run: {listed(across.never_accepted)}")
    if across.same_wrong_answer:
        say(f"Always the same wrong answer, so check the expected answer: {listed(across.same_wrong_answer)}")
    if across.unjudged_fields:
        say(t("fields.unjudged", fields=", ".join(across.unjudged_fields)))
    if across.intervals_withheld:
        say(t(f"run.withheld.{across.intervals_withheld}"))
    say(t("cost.intro"))
