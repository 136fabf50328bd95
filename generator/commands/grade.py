"""The `grade` command: has a judge model or a Python function grade the replies that still need a grade."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from generator.commands.receipts import Opened, Reviewed, grader_in, new_run_id, open_items, record_with
from generator.evidence import jsontext, limits
from generator.evidence.names import run_slug, sha256
from generator.evidence.problems import Refused, refusal, shown, suggestion
from generator.evidence.receipts import judges
from generator.evidence.records.attempts import Grade, Opinion
from generator.evidence.records.manifests import Grader, Judge, Manifest
from generator.evidence.records.values import Json
from generator.ingest import graders
from generator.project import disk
from generator.project.layout import Project
from generator.project.receipts import reader
from generator.runner import plan
from generator.runner.gateway import Access, Gateway
from generator.runner.journal import RUNS, Journal
from generator.runner.judge import Judging, Question
from generator.runner.sender import Listener, Policy, Sender


class GradingWork(NamedTuple):
    """The outputs of a receipt that are to be graded."""

    opened: Opened
    run_id: str  # of the receipt that is written
    questions: dict[str, Question]  # by the ID of the item


class Graded(NamedTuple):
    reviewed: Reviewed
    grader: Grader
    why_open: list[str]  # for each output that got no verdict


class GradeWatcher(Listener, Protocol):
    def stopped(self, graded: Graded) -> None:
        """Report the verdicts that were recorded before the command ended early."""


def find_work(project: Project, argument: str, field: str | None, run_id: str | None) -> GradingWork:
    """Find the replies in a receipt that still need a grade.

    If the receipt is released and an earlier `grade` left a draft copy of it, continue with that draft.
    """
    opened = open_items(project, argument)
    source, kit = opened.source, opened.kit
    draft = project.root / reader.home_of(kit, run_id or f"{source.stored.receipt.run_id}-graded")
    if source.released and draft.exists():
        begun = open_items(project, str(draft.resolve()))
        origin = begun.source.stored.receipt.rescored_from
        if origin and origin.receipt == source.inside and not begun.source.released:
            opened, run_id = begun, None
    gradable = [found.name for found in kit.judged if found.takes_grades]
    if field is not None and field not in gradable:
        cause = f"{kit.ref} has no field {shown(field)} that takes grades"
        raise refusal("--field", "", cause, suggestion(field, gradable), "missing")
    waiting = {key: item for key, item in opened.items.items() if item.waits and field in (None, item.field.name)}
    questions = {key: Question(item.field, item.attempt) for key, item in waiting.items()}
    return GradingWork(opened, new_run_id(project, opened, run_id, "-graded") if questions else "", questions)


def grade_by_function(project: Project, work: GradingWork, path: Path, name: str, watcher: GradeWatcher) -> Graded:
    if len(fields := {question.field.name for question in work.questions.values()}) > 1:
        raise refusal(
            "--field",
            "",
            "several fields need grades, and a function grades only one",
            suggestion("", fields),
            "ambiguous",
        )
    function = graders.Function(path, name)
    grader = grader_in(work.opened.manifest, function.grader)
    opinions: dict[str, Opinion] = {}
    why_open: list[str] = []
    with _recording_if_stopped(lambda: _record(project, work, grader, opinions, why_open), watcher):
        for number, (key, (field, attempt)) in enumerate(work.questions.items(), 1):
            watcher.progress(f"Grading {number:,} of {len(work.questions):,}")
            try:
                verdict = function(work.opened.kit, field, attempt)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # some libraries time out by raising one that is no Exception
                why_open.append(f"case {shown(attempt.case_id)}: it raised {type(error).__name__}: {error}")
                continue
            if isinstance(verdict, int | float | str) and judges.is_verdict(field, verdict):
                opinions[key] = Opinion(grader.id, verdict)
            else:
                why_open.append(f"case {shown(attempt.case_id)}: it returned {verdict!r:.80}, which is not a verdict")
    return _record(project, work, grader, opinions, why_open)


class JudgeSession:
    """The grading of one receipt by a judge model. Nothing is sent or written until its `grade` method is called."""

    def __init__(
        self,
        project: Project,
        work: GradingWork,
        model: plan.ModelOptions,
        access: Access,
        policy: Policy,
        watcher: GradeWatcher,
    ) -> None:
        self._project, self._work, self._policy, self._watcher = project, work, policy, watcher
        self.gateway, kit = Gateway(os.environ, access), work.opened.kit
        parameters = plan.overridden({"temperature": 0}, model)
        settings = plan.configuration_of(model, parameters, self.gateway, datetime.now(UTC))
        plan.refuse_credentials(Manifest(configurations=[settings]), self.gateway)
        self._fields = list(dict.fromkeys(question.field for question in work.questions.values()))
        self._briefings = {field.name: graders.briefing_for(kit, field) for field in self._fields}
        for briefing in self._briefings.values() if "response_format" in (*model.omitted, *parameters) else ():
            briefing.response_format = None
        asked = Grader("judge", "model", model.model_id, Judge(settings, self._briefings))
        self._grader = grader_in(work.opened.manifest, asked)
        self._judge = self._grader.judge or Judge(settings)
        self._judging = Judging(kit, replace(settings, id=self._grader.id), self._briefings, watcher)
        digest = sha256(jsontext.dump_line([kit.name, settings.model_id, settings.route, settings.parameters]))
        folder = run_slug(work.opened.manifest.run_id or work.opened.source.stored.receipt.run_id)
        self._journal = Journal(project.root / RUNS / folder / f"judge-{digest[:12]}.jsonl")

    def preview(self) -> tuple[int, Json]:
        """Return how many grading requests would be sent, and the body of the first.

        The count leaves out the requests that test the judge on the kit's controls.
        """
        self._judging.open(self._journal, 0)
        keys = self._judging.pending(self._work.questions.values())
        return len(keys), self._judging.request(keys[0]).body if keys else None

    def grade(self) -> Graded:
        self.gateway.check_key()
        sender = Sender(self.gateway, self._policy, self._judging)
        with self._journal.held():
            self._journal.repair()
            self._judging.open(self._journal, max((bill.number for bill in self._judge.bills), default=0))
            for field in self._fields:
                self._briefings[field.name].controls = self._judging.try_controls(sender, field)
            with _recording_if_stopped(self._record, self._watcher):
                sender.send(self._judging.pending(self._work.questions.values()))
            return self._record()

    def _record(self) -> Graded:
        opinions, why_open = {}, []
        for key, question in self._work.questions.items():
            if opinion := self._judging.opinion(question):
                opinions[key] = opinion
            else:
                why_open.append(f"case {shown(question.attempt.case_id)}: {self._judging.why_open(question)}")
        bills = [*self._judge.bills, self._judging.bill()]
        judge = Judge(self._judge.settings, self._judge.fields | self._briefings, bills)
        return _record(self._project, self._work, replace(self._grader, judge=judge), opinions, why_open)


@contextmanager
def _recording_if_stopped(record: Callable[[], Graded], watcher: GradeWatcher) -> Iterator[None]:
    try:
        yield
    except (Refused, KeyboardInterrupt):
        with suppress(Refused):  # there may be no verdict yet
            watcher.stopped(record())
        raise


def _record(
    project: Project, work: GradingWork, grader: Grader, opinions: dict[str, Opinion], why_open: list[str]
) -> Graded:
    old = work.opened.source
    if not opinions:
        cause = f"{grader.name} gave no verdict, so nothing is recorded. For {''.join(why_open[:1])}"
        raise refusal(str(old.path), "", cause, "Mend the cause, and run the command again.", "missing")
    if disk.read(old.path, limits.EVIDENCE_BYTES) != old.stored.data:
        cause = "the receipt has changed since this command began"
        raise refusal(str(old.path), "", cause, "Run it again: a judge is not asked for a verdict twice.", "changed")
    grades = {}
    for key, opinion in opinions.items():
        basis = judges.basis_of(work.opened.kit, *work.questions[key])
        grades[key] = Grade(grader.id, opinion.verdict, opinion.reason, opinion.reply, basis)
    return Graded(record_with(project, work.opened, grader, grades, work.run_id), grader, why_open)
