"""The `compare` command: prints how two runs differ, and whether the later one is within the user's limits."""

import re
from argparse import Namespace
from collections.abc import Iterator, Sequence

from generator.cli.counts import NUMBERS, Quote, acceptance, review_line, with_caveats
from generator.cli.terminal import counted, say, say_json, say_list
from generator.commands.compare import Gate, RunComparison, compare_runs
from generator.commands.readout import ReadRun
from generator.evidence.names import run_slug
from generator.figures.credit import Quotient
from generator.figures.figure import ACCEPTANCE, Figure, as_decimal
from generator.figures.gate import Bounds, Breach, score_figures
from generator.figures.retests import Move, Retest, Side, mean_of
from generator.project.layout import Project
from generator.project.releases.publication import Publication

_MOST_CASES = 30  # in Markdown, and in the gate's reasons
_OTHER_KEY = "The kit versions differ, so a change may come from the answer key. `rescore` puts both under one version."
_BREACHES = {
    "drop": "{name}: {figure} got worse by {points:.4g} points, past {bound}",
    "regressed": "{name}: {count} regressed in {figure}, past {bound}",
    "min": "{name}: {figure} is worse than {bound} allows",
    "open": "{name}: answers with no verdict could take {figure} past {bound}, on {count}",
    "configuration_gone": "{name}: the later run lacks this model",
    "cases_gone": "{name}: {count} gone from the kit, or asked differently",
    "other_key": "the runs were scored under different rules or answers, so `rescore` the earlier one first",
    "other_grader": "{name}: the runs had different graders",
    "withdrawn": "one of the runs is withdrawn",
    "not_comparable": "{name}: {figure} could not be checked, as one run has no value for it, or has it on other cases",
}


def comparison_of(args: Namespace) -> RunComparison:
    if not args.after and not args.pair:
        args.wrong_usage("give a second receipt, or --pair A=B to compare two models of this one")
    publication = Publication(Project(args.root))
    return compare_runs(publication, args.before, args.after or args.before, _bounds(args), args.pair)


def _bounds(args: Namespace) -> Bounds:
    return Bounds(args.max_drop, args.max_regressed, dict(args.floors))


def compare_command(args: Namespace) -> int:
    comparison, bounds = comparison_of(args), _bounds(args)
    if args.json:
        say_json(comparison.report)
    elif args.markdown:
        say(*_as_markdown(comparison, bounds))
    else:
        _say_comparison(comparison, bounds)
    if not args.json and comparison.gate and any(breach.kind == "open" for breach in comparison.gate.breaches):
        say("", *_how_to_settle(comparison, args))
    return 1 if comparison.gate and not comparison.gate.passed else 0


def _how_to_settle(comparison: RunComparison, args: Namespace) -> Iterator[str]:
    yield "To get those verdicts, run missing or failed requests again, and `grade` or `review` undecided answers."
    for argument, run in {args.before: comparison.before, args.after or args.before: comparison.after}.items():
        if run.readout.has_undecided:
            command = review_line(args.root, argument, run.kit.name, run_slug(run.receipt.run_id))
            yield f"- {_code(command)}" if args.markdown else f"  {command}"


def _say_comparison(comparison: RunComparison, bounds: Bounds) -> None:
    say(*_runs(comparison, str))
    for retest in comparison.retests:
        say("")
        for when, side, found in _sides(comparison, retest):
            summary, (first, *others) = found.readout.summary_of(side.id), _figures(found, side)
            text = acceptance(summary, first) if first.name == ACCEPTANCE else f"{first.name} {with_caveats(first)}"
            say(f"{_name(side, str)} {when}: {text}", *(f"  {other.name}: {with_caveats(other)}" for other in others))
        for word, moves in (("Improved", retest.improved), ("Regressed", retest.regressed)):
            say_list(
                f"{word}: {counted(len(moves), 'case')}", (_move(retest, move, str) for move in moves), most=len(moves)
            )
        say(*_remarks(comparison, retest, str))
    say_list("In one run only, so not compared:", comparison.unmatched)
    if gate := comparison.gate:
        say("", _outcome(gate), *(f"  {_reason(found, bounds, str)}" for found in gate.breaches))


def _as_markdown(comparison: RunComparison, bounds: Bounds) -> Iterator[str]:
    yield from (f"- {line}" for line in _runs(comparison, _code))
    if gate := comparison.gate:
        yield from ("", f"**{_outcome(gate)}**", "")
        yield from (f"- {_reason(breach, bounds, _code)}" for breach in gate.breaches)
    for retest in comparison.retests:
        yield from ("", f"### {_code(retest.after.id)}", "")
        yield from ("| Run | Model | Figure | Value |", "|---|---|---|---|")
        for when, side, found in _sides(comparison, retest):
            for figure in sorted(_figures(found, side), key=lambda one: one.name != found.readout.headline.name):
                cells = (when, _name(side, _code), _code(figure.name), with_caveats(figure, _code))
                yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        yield ""
        for word, moves in (("Regressed", retest.regressed), ("Improved", retest.improved)):
            yield f"- {word}: {counted(len(moves), 'case')}"
            yield from (f"  - {_move(retest, move, _code)}" for move in moves[:_MOST_CASES])
            if len(moves) > _MOST_CASES:
                yield f"  - and {len(moves) - _MOST_CASES:,} more"
        yield from (f"- {remark}" for remark in _remarks(comparison, retest, _code))
    if comparison.unmatched:
        yield from ("", f"In one run only, so not compared: {', '.join(map(_code, comparison.unmatched))}")


def _code(text: str) -> str:
    """Put a user's text in a Markdown code span, where nothing is markup, a link or a mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def _runs(comparison: RunComparison, quote: Quote) -> Iterator[str]:
    for when, found in (("Before", comparison.before), ("After", comparison.after)):
        status = "" if found.status == "current" else f", {found.status}"
        yield f"{when}: {quote(found.kit.ref)}, run {quote(found.receipt.run_id)} ({found.receipt.mode}{status})"


def _sides(comparison: RunComparison, retest: Retest) -> list[tuple[str, Side, ReadRun]]:
    return [("before", retest.before, comparison.before), ("after", retest.after, comparison.after)]


def _figures(found: ReadRun, side: Side) -> list[Figure]:
    """Return the figures to print for one model: its share of right answers, the kit's main figure and each score.

    The share is left out if the kit cannot mark an answer wrong.
    """
    figures = found.readout.figures[side.id]
    names = [ACCEPTANCE, found.readout.headline.name, *score_figures(found.kit)]
    return [figures[name] for name in dict.fromkeys(names) if name in figures]


def _name(side: Side, quote: Quote) -> str:
    return quote(side.id) + (f" ({quote(side.model_id)})" if side.model_id and side.model_id != side.id else "")


def _move(retest: Retest, move: Move, quote: Quote) -> str:
    before, after = (
        NUMBERS.score(as_decimal(mean_of(Quotient(total, of))), retest.score.span)
        if retest.score
        else f"{total} of {of}"
        for total, of in (move.before, move.after)
    )
    return f"{quote(move.case_id)}: {before} -> {after}"


def _remarks(comparison: RunComparison, retest: Retest, quote: Quote) -> Iterator[str]:
    yield f"Unchanged: {counted(retest.unchanged, 'case')}"
    figure = retest.score.name if retest.score else ACCEPTANCE
    if set(score_figures(comparison.after.kit)) - {figure}:
        yield f"These cases are counted in {quote(figure)} alone. Only --max-drop and --min check the other scores."
    if retest.open:
        yield f"Open, as one of the runs has no verdict on them: {_cases(retest.open, quote)}"
    if retest.left_out:
        yield f"Left out, as one run lacks them or their input changed: {counted(retest.left_out, 'case')}"
    if not retest.same_key:
        yield _OTHER_KEY


def _outcome(gate: Gate) -> str:
    return "The gate passed." if gate.passed else "The gate FAILED:"


def _reason(breach: Breach, bounds: Bounds, quote: Quote) -> str:
    limits = {"--max-drop": bounds.max_drop, "--max-regressed": bounds.max_regressed}
    bound = f"{breach.bound} {limits.get(breach.bound, bounds.floors.get(breach.figure))}"
    words = {"name": quote(breach.configuration), "figure": quote(breach.figure), "points": breach.points}
    text = _BREACHES[breach.kind].format(**words, count=counted(len(breach.cases), "case"), bound=bound)
    text += ". The cases that got worse, most first" if breach.kind == "drop" and breach.cases else ""
    return f"{text}: {_cases(breach.cases, quote)}" if breach.cases else text


def _cases(ids: Sequence[str], quote: Quote) -> str:
    more = f", and {len(ids) - _MOST_CASES:,} more" if len(ids) > _MOST_CASES else ""
    return ", ".join(map(quote, ids[:_MOST_CASES])) + more
