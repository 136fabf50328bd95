"""Choosing the rules of a kit that `add` makes: those that --rules gives, or else guessed ones.

If the imported file has verdicts, guessed rules are kept only if they contradict none of them. Otherwise the verdicts
are recorded as grades. Either way the other tool's figure is reproduced.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import field_path
from generator.evidence.problems import Refused, listed, refusal, shown
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.kits import UNWRAP_STEPS, KitSettings
from generator.evidence.records.values import FORMAT
from generator.evidence.scoring.rules import RULES
from generator.evidence.scoring.scorer import score_attempt
from generator.ingest.columns.roles import key_of
from generator.ingest.kits.assembly import Parts, finished_kit, trial_kit
from generator.ingest.kits.blueprints import for_given_rules, with_one_key
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.documents import GivenRules
from generator.ingest.kits.likely_rules import Candidate, Replies, likely_rules, under_fields
from generator.ingest.results.grades import PASS_OR_FAIL, settling_grades
from generator.ingest.results.request import Request
from generator.ingest.results.sources import Results, Say
from generator.ingest.runs.run import Entry

_SAMPLES = 100  # how many of each model's replies show what form the replies have
_FEWEST_UNREAD = 3
_GRADED_FIELD = "answer"
_NO_PASS = "The source passes no reply, so rules that accept nothing would agree too. Check kit.yaml."


class Chosen(NamedTuple):
    """A new kit, and how its rules were chosen."""

    kit: Kit
    account: str  # how its rules were chosen, for the README and the terminal


class KitMaker:
    """Makes a kit from a run's results, under given or inferred rules."""

    def __init__(self, ref: str, source: Results, request: Request, progress: Say) -> None:
        self._ref = ref
        self._source = source
        self._choices = request.choices
        self._request = request
        self._file = str(request.files[0])
        self._progress = progress
        self._replied = [entry for entry in source.entries if entry.attempt.transport_status == "ok"]
        self._by_model: dict[str, list[Attempt]] = {}
        for entry in self._replied:
            self._by_model.setdefault(entry.attempt.configuration_id, []).append(entry.attempt)
        self._replies = Replies([attempt for own in self._by_model.values() for attempt in own[:_SAMPLES]])
        self._has_keys = any(case.key is not None for case in source.cases)
        others = [] if source.columns else list(source.graded.items())[1:]  # in a table, each column is a graded field
        self._side_scores = {name: rule for name, rule in others if rule.range and rule.pass_mark is None}

    def under(self, given: GivenRules) -> Chosen:
        settings = given.settings
        traits = {name: RULES[rule.rule] for name, rule in settings.rules.items()}
        keyed = [name for name, rule in traits.items() if rule.key_shows_answer or rule.key_lists_checks]
        if keyed and not self._has_keys:
            cause = f"the rule of {listed(keyed)} needs each case's expected answer, and {self._file} shows none"
            raise refusal(given.file, "fields", cause, "Name their column with --expected.", "missing")
        cases = self._source.kit_cases(self._choices_under(settings), with_keys=True)
        cases = under_fields(cases, keyed or list(settings.fields))
        blueprint = for_given_rules(settings, cases, self._choices, self._file)
        parts = Parts(self._ref, blueprint, given.files, self._file, given.file)
        return Chosen(finished_kit(parts), "The rules are those that the kit's author gave.")

    def inferred(self) -> Chosen:
        judged = [entry for entry in self._replied if entry.attempt.source_pass is not None]
        # A recomputed rule can replace one pass-or-fail verdict, but not a score or several verdicts.
        deciding = [rule for name, rule in self._source.graded.items() if name not in self._side_scores]
        if deciding not in ([], [PASS_OR_FAIL]) or (self._source.headline or "").startswith("score-"):
            return self._graded("The source's verdicts and scores are recorded as grades.")
        if self._source.columns and self._source.columns.reason:  # a recomputed verdict would hide the reason
            return self._graded("The source's verdicts are recorded as grades, each with its grader's reason.")
        if judged:
            return self._agreeing(judged)
        if self._source.graded and not self._source.columns:
            return self._graded("The source's scorer gave no verdict, so each reply waits for a grade.")
        if candidate := next(self._candidates(has_verdicts=False), None):
            kit = finished_kit(self._parts(candidate))
            if not self._request.trusts_rules and not self._choices.lists:
                self._refuse_misfit(kit)
            return Chosen(
                kit, "No verdicts were taken from the source, so the rules were inferred from the expected answers."
            )
        return self._graded(
            "The source gives neither an expected answer nor a verdict, so each reply waits for a grade."
        )

    def _refuse_misfit(self, kit: Kit) -> None:
        """Refuse inferred rules that cannot read some model's JSON, or that no reply of a table could meet."""
        remedy = (
            "Check the columns, or give --rules that suit the replies. If they really are that bad, give --trust-rules."
        )
        for model, attempts in self._by_model.items() if kit.settings.output == "json" else ():
            unread = [attempt for attempt in attempts if not score_attempt(kit, attempt).schema_pass]
            if len(unread) >= _FEWEST_UNREAD and 5 * len(unread) > len(attempts):
                cause = f"the inferred rules find no answer in {len(unread):,} of {len(attempts):,} replies of "
                cause += f"{shown(model)}, such as {shown(unread[0].output, 160)}"
                raise refusal(self._file, "", cause, remedy, "ambiguous")
        verdicts = (score_attempt(kit, entry.attempt) for entry in self._replied)
        credited = (found.outcome in ("accepted", "ungraded") or any(s.hits for s in found.sets) for found in verdicts)
        if self._source.columns and self._replied and not any(credited):  # only a table's columns can be mistaken
            first = self._replied[0].attempt
            keys = listed(kit.cases[first.case_id].expected.values())
            cause = (
                f"the inferred rules accept no reply. Where {keys} is expected, a reply is {shown(first.output, 160)}"
            )
            raise refusal(self._file, "", cause, remedy, "ambiguous")

    def _agreeing(self, judged: list[Entry]) -> Chosen:
        """Make a kit with the first rules that reproduce every imported verdict, or else one that records them."""

        differences = {}
        for candidate in self._candidates(has_verdicts=True):
            self._progress(f"Trying {candidate.name}")
            with suppress(Refused):  # these keys cannot serve these rules
                parts = self._parts(candidate)
                kit = trial_kit(parts)
                differences[candidate.name] = [entry.attempt.case_id for entry in judged if _differs(kit, entry)]
                if not differences[candidate.name]:
                    if not any(entry.attempt.source_pass for entry in judged):
                        self._source.notes.append(_NO_PASS)
                    account = f"The rules ({candidate.name}) agree with the source's own verdict on every reply"
                    account += " of the first run" + (" that they decide." if kit.parser.marked_keys else ".")
                    attempts = (entry.attempt for entry in self._source.entries)
                    if passed := sum(bool(one.source_pass) for one in attempts if one.transport_status != "ok"):
                        account += f" They differ on {passed:,} of its failed requests, which the source passed."
                    return Chosen(finished_kit(parts), account)
        if differences:
            closest, cases = min(differences.items(), key=lambda found: len(found[1]))
            self._source.notes.append(
                f"The closest rule ({closest}) differs from the source on {len(cases):,} of {len(judged):,} attempts, "
                f"in the cases {listed(dict.fromkeys(cases))}. To recompute the verdicts, give --rules of your own."
            )
        return self._graded(
            "The source's verdicts are recorded as grades, since none of the usual rules reproduces them all."
        )

    def _candidates(self, *, has_verdicts: bool) -> Iterator[Candidate]:
        """The rules to try. A scored log gets only those that mirror its scorer, since others agree by chance."""
        source = self._source
        cases = source.kit_cases(self._choices, with_keys=False) if source.likely_rules else []
        for name, settings, expected_of in source.likely_rules or []:
            keys = map(expected_of, source.cases)
            yield Candidate(
                name, settings, [case._replace(expected=key) for case, key in zip(cases, keys, strict=True)]
            )
        is_unscored = not any(entry.grades for entry in source.entries)
        if self._has_keys and (source.likely_rules is None or is_unscored):
            cases = source.kit_cases(self._choices, with_keys=True)
            choices = self._choices._replace(decimal=source.decimal or self._choices.decimal)
            request = self._request._replace(choices=choices)
            yield from likely_rules(cases, self._replies, request, has_verdicts=has_verdicts)

    def _graded(self, account: str) -> Chosen:
        """Make a kit that records the imported verdicts as grades. Expected answers are kept only for display."""
        graded = self._source.graded or {_GRADED_FIELD: PASS_OR_FAIL}
        first = next(iter(graded))
        settings = KitSettings(FORMAT, {**graded}, "unstated", output="text", unwrap=["reasoning"])
        if headline := self._source.headline or (graded[first].range and f"score-{first}"):
            settings.headline = headline
        cases = self._source.kit_cases(self._choices_under(settings), with_keys=True)
        keyed = next((name for name, rule in graded.items() if not rule.range), first)  # a key must be under a field
        cases = [with_one_key(case, field_path(keyed)[0]) for case in cases]
        blueprint = for_given_rules(settings, cases, Choices(), self._file)
        return Chosen(finished_kit(Parts(self._ref, blueprint, {}, self._file)), account)

    def _parts(self, candidate: Candidate) -> Parts:
        unwrap = [step for step in UNWRAP_STEPS if step in (*candidate.settings.unwrap, *self._request.unwrap)]
        settings = structs.replace(candidate.settings, unwrap=unwrap, sampling="unstated")
        settings.fields = settings.fields | self._side_scores
        settings.headline = self._source.headline or settings.headline
        return Parts(self._ref, for_given_rules(settings, candidate.cases, self._choices, self._file), {}, self._file)

    def _choices_under(self, settings: KitSettings) -> Choices:
        """Return the user's options, changed to keep expected answers as text where rules compare them to text."""
        columns, objects = self._source.columns, [members for _, members in self._replies.objects]
        names = [key_of(column, "expected") for column in columns.expected] if columns else []
        rules = [RULES[rule.rule] for rule in settings.rules.values()]
        takes_typed_keys = any(
            rule.reads_reply or rule.key_lists_answers or rule.key_lists_checks or rule.runs_code for rule in rules
        )
        if settings.output == "text" and not takes_typed_keys:
            return self._choices._replace(text=names)
        if any(rule.reads_numerals for rule in rules) or not self._replies.are_objects:
            return self._choices
        as_text = [name for name in names if all(isinstance(members.get(name), str) for members in objects)]
        return self._choices._replace(text=[*self._choices.text, *as_text])


def _differs(kit: Kit, entry: Entry) -> bool:
    """Whether the kit's verdict on a reply differs from the imported one.

    A reply that the rules leave undecided differs only if the imported verdict cannot settle it.
    """
    verdict = score_attempt(kit, entry.attempt)
    if verdict.outcome == "ungraded":
        return not settling_grades(kit, entry, verdict)
    return (verdict.outcome == "accepted") != entry.attempt.source_pass
