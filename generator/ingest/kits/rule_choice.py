"""The rules of a new kit: those that were given, the first that agree with the source, or else its recorded word."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import field_path
from generator.evidence.problems import Refused, listed, refusal
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.kits import UNWRAP_STEPS, KitSettings
from generator.evidence.records.values import FORMAT
from generator.evidence.scoring.scorer import score_attempt
from generator.ingest.columns.roles import key_of
from generator.ingest.kits import likely_rules
from generator.ingest.kits.assembly import Parts, finished_kit, trial_kit
from generator.ingest.kits.blueprints import for_given_rules
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.documents import GivenRules
from generator.ingest.kits.likely_rules import Guess
from generator.ingest.kits.misfits import doubt_in
from generator.ingest.results.grades import PASS_OR_FAIL
from generator.ingest.results.request import Request
from generator.ingest.results.sources import Results, Say

_SAMPLES = 200
_GRADED_FIELD = "answer"
_NEED_NO_KEY = ("graded", "human_review", "custom")
_NO_PASS = "The source passes no reply, so rules that accept nothing would agree too. Look over kit.yaml."


class Chosen(NamedTuple):
    kit: Kit
    account: str  # how its rules were chosen, for the README and the terminal


class KitMaker:
    def __init__(self, ref: str, source: Results, request: Request, progress: Say) -> None:
        self._ref = ref
        self._source = source
        self._choices = request.choices
        self._unwrap = request.unwrap
        self._trusts_rules = request.trusts_rules
        self._file = str(request.files[0])
        self._progress = progress
        step = max(1, len(source.entries) // _SAMPLES)
        self._samples = [entry.attempt for entry in source.entries[::step]]
        self._objects = likely_rules.object_replies(self._samples)
        self._has_keys = any(case.key is not None for case in source.cases)
        others = [] if source.columns else list(source.graded.items())[1:]  # in a table, each column is a graded field
        self._side_scores = {name: rule for name, rule in others if rule.range and rule.pass_mark is None}

    def under(self, given: GivenRules) -> Chosen:
        settings = given.settings
        keyed = [name for name, rule in settings.rules.items() if rule.rule not in _NEED_NO_KEY]
        if keyed and not self._has_keys:
            cause = f"the rule of {listed(keyed)} needs each case's expected answer, and {self._file} shows none"
            raise refusal(given.file, "fields", cause, "Name their column with --expected.", "missing")
        cases = self._source.kit_cases(self._choices_under(settings), with_keys=True)
        cases = likely_rules.under_fields(cases, keyed or list(settings.fields))
        blueprint = for_given_rules(settings, cases, self._choices, self._file)
        parts = Parts(self._ref, blueprint, given.files, self._file, given.file)
        return Chosen(finished_kit(parts), "The rules are those that the kit's author gave.")

    def inferred(self) -> Chosen:
        # A harness may pass the text of an error, which is no reply under any rule.
        replied = (entry.attempt for entry in self._source.entries if entry.attempt.transport_status == "ok")
        judged = [attempt for attempt in replied if attempt.source_pass is not None]
        # No recomputed rule gives a score, or stands for several verdicts. Further scores can stand beside one.
        deciding = [rule for name, rule in self._source.graded.items() if name not in self._side_scores]
        if deciding not in ([], [PASS_OR_FAIL]) or (self._source.headline or "").startswith("score-"):
            return self._graded("The source's verdicts and scores are recorded as grades.")
        if self._source.columns and self._source.columns.reason:  # a recomputed verdict would hide the reason
            return self._graded("The source's verdicts are recorded as grades, each with its grader's reason.")
        if judged:
            return self._agreeing(judged)
        if self._source.graded and not self._source.columns:
            return self._graded("The source's scorer gave no verdict, so each reply waits for a grade.")
        if guess := next(self._guesses(), None):
            account = "No verdicts were taken from the source, so the rules were inferred from the keys."
            # Nothing shows that these models were asked for bare JSON, so a wrapping must not decide their scores.
            if guess.settings.output == "json" and not self._unwrap:
                self._unwrap = list(likely_rules.needed_steps(self._samples))
                if self._unwrap:
                    account += f" The replies wrap their JSON, so the kit unwraps `{'` and `'.join(self._unwrap)}`."
            kit = finished_kit(self._parts(guess))
            if not self._trusts_rules and (doubt := doubt_in(kit, self._source, self._samples, self._file)):
                raise doubt
            return Chosen(kit, account)
        return self._graded("The source gives neither a key nor a verdict, so each reply waits for a grade.")

    def _agreeing(self, judged: list[Attempt]) -> Chosen:
        tried = []
        for guess in self._guesses():
            self._progress(f"Trying {guess.name}")
            with suppress(Refused):  # these keys cannot serve these rules
                parts = self._parts(guess)
                kit = trial_kit(parts)
                if next(_disagreements(kit, judged), None) is None:
                    account = (
                        f"The rules ({guess.name}) agree with the source's own verdict on every reply of the first run."
                    )
                    if not any(attempt.source_pass for attempt in judged):
                        self._source.notes.append(_NO_PASS)
                    return Chosen(finished_kit(parts), account)
                tried.append((guess.name, kit))
        closest, differing = "", list[Attempt]()
        for name, kit in tried:
            found = list(islice(_disagreements(kit, judged), len(differing) or None))
            if not closest or len(found) < len(differing):
                closest, differing = name, found
        if closest:
            cases = listed(dict.fromkeys(attempt.case_id for attempt in differing))
            self._source.notes.append(
                f"The closest rule ({closest}) differs from the source on {len(differing):,} of {len(judged):,} "
                f"attempts, in the cases {cases}. To recompute the verdicts under rules of your own, give --rules."
            )
        return self._graded("The source's verdicts are recorded as grades, since no likely rule gives them all.")

    def _guesses(self) -> Iterator[Guess]:
        """A harness says how it scored. Rules that agree with it in some other way would do so by chance."""
        source = self._source
        cases = source.kit_cases(self._choices, with_keys=False) if source.likely_rules else []
        for name, settings, expected_of in source.likely_rules or []:
            keys = map(expected_of, source.cases)
            yield Guess(name, settings, [case._replace(expected=key) for case, key in zip(cases, keys, strict=True)])
        is_unscored = not any(entry.grades for entry in source.entries)
        if self._has_keys and (source.likely_rules is None or is_unscored):
            cases = source.kit_cases(self._choices_under(None), with_keys=True)
            if likely_rules.are_lists(cases, self._samples):
                yield from likely_rules.guess_list_rules(cases)
            else:
                choices = self._choices._replace(decimal=source.decimal or self._choices.decimal)
                yield from likely_rules.guess_rules(cases, self._objects, choices, self._file)

    def _graded(self, account: str) -> Chosen:
        """A kit that records the source's verdicts. A key is kept beside each case, for the reader."""
        graded = self._source.graded or {_GRADED_FIELD: PASS_OR_FAIL}
        first = next(iter(graded))
        settings = KitSettings(FORMAT, {**graded}, "unstated", output="text", unwrap=["reasoning"])
        if headline := self._source.headline or (graded[first].range and f"score-{first}"):
            settings.headline = headline
        cases = self._source.kit_cases(self._choices_under(settings), with_keys=True)
        keyed = next((name for name, rule in graded.items() if not rule.range), first)  # a key must be under a field
        cases = [_with_one_key(case, field_path(keyed)[0]) for case in cases]
        blueprint = for_given_rules(settings, cases, Choices(), self._file)
        return Chosen(finished_kit(Parts(self._ref, blueprint, {}, self._file)), account)

    def _parts(self, guess: Guess) -> Parts:
        unwrap = [step for step in UNWRAP_STEPS if step in (*guess.settings.unwrap, *self._unwrap)]
        settings = structs.replace(guess.settings, unwrap=unwrap, sampling="unstated")
        settings.fields = settings.fields | self._side_scores
        settings.headline = self._source.headline or settings.headline
        return Parts(self._ref, for_given_rules(settings, guess.cases, self._choices, self._file), {}, self._file)

    def _choices_under(self, settings: KitSettings | None) -> Choices:
        """A sheet's keys stay as they are written wherever the replies give text to compare them with."""
        columns = self._source.columns
        names = [key_of(column, "expected") for column in columns.expected] if columns else []
        rules = {rule.rule for rule in settings.rules.values()} if settings else set()
        if settings and settings.output == "text" and not rules & {"one_of", "assertions", "custom"}:
            return self._choices._replace(text=names)
        if "number" in rules or not settings:
            return self._choices
        as_text = [name for name in names if all(isinstance(reply.members.get(name), str) for reply in self._objects)]
        return self._choices._replace(text=[*self._choices.text, *as_text]) if self._objects else self._choices


def _disagreements(kit: Kit, judged: list[Attempt]) -> Iterator[Attempt]:
    return (attempt for attempt in judged if (score_attempt(kit, attempt).outcome == "accepted") != attempt.source_pass)


def _with_one_key(case: Case, field: str) -> Case:
    if not case.expected:
        return case
    key = next(iter(case.expected.values())) if len(case.expected) == 1 else case.expected
    return case._replace(expected={field: key})
