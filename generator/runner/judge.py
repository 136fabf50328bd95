"""Asks a judge model to grade replies. Its responses are saved to a file, so that no request is paid for twice."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import asdict

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.evidence.names import sha256
from generator.evidence.problems import refusal, shown
from generator.evidence.receipts import judges
from generator.evidence.receipts.parts import Scored
from generator.evidence.records.attempts import Attempt, Opinion
from generator.evidence.records.manifests import Bill, Briefing, Configuration, Trial
from generator.evidence.records.verdicts import Verdict
from generator.evidence.scoring.rules import Field
from generator.figures.cost import Spending
from generator.ingest.graders import controls_of, message_for
from generator.runner.client import GatewayReply
from generator.runner.journal import Journal
from generator.runner.sender import Listener, ModelRequest, Sender

_SHOWN_CHARACTERS = 200


class Question(NamedTuple):
    field: Field
    attempt: Attempt


class Judging:
    """The grading requests to a judge model, as a `Job` for the `Sender`. Each is identified by the hash of its body.

    Responses are saved as attempts, with that hash in `question` and the graded field's name in `configuration_id`.
    """

    model_count = 1

    def __init__(
        self, kit: Kit, settings: Configuration, briefings: Mapping[str, Briefing], listener: Listener
    ) -> None:
        self._kit, self._settings, self._briefings, self._listener = kit, settings, briefings, listener
        self._questions: dict[str, Question] = {}

    def open(self, journal: Journal, last_bill: int) -> None:
        """Load the judge's earlier responses from the journal.

        Each `grade` command has a number, which its rows store in `repetition`. `last_bill` is the last command whose
        cost is in the receipt. Later rows come from interrupted commands, and their cost is added to this command's.
        """
        rows = [row for row, _ in journal.read_attempts()]
        self._journal, self._number = journal, max([last_bill, *(row.repetition for row in rows)]) + 1
        self._latest = {row.question or "": row for row in rows}  # the last row for each request
        self._unbilled = [row for row in rows if row.repetition > last_bill]

    def pending(self, questions: Iterable[Question]) -> list[str]:
        """Return the IDs of the requests with no verdict yet. Any that failed before go last, to delay no others."""
        keys = dict.fromkeys(self._key(question) for question in questions if not self.opinion(question))
        return sorted(keys, key=self._latest.__contains__)

    def opinion(self, question: Question) -> Opinion | None:
        row = self._latest.get(self._key(question))
        return self._read(row, question.field) if row else None

    def why_open(self, question: Question) -> str:
        row = self._latest.get(self._key(question))
        if row is None or row.transport_status != "ok":
            return f"the request failed ({GatewayReply(row).said})" if row else "it was not asked"
        ending = "" if row.finish_reason in (None, "stop") else f", and ended with {shown(row.finish_reason)}"
        return f"its reply was {shown(row.output or '', _SHOWN_CHARACTERS)}{ending}"

    def try_controls(self, sender: Sender[str], field: Field) -> list[Trial]:
        """Test the judge on the field's controls (sample replies with known verdicts), and refuse it if it errs.

        A wrong verdict is never asked for again, since a bad judge could then pass by luck.
        """
        trials = []
        for control in controls_of(self._kit, field):
            case_id, output = control.case_id or "", control.output or ""
            reply = Attempt(configuration_id="control", case_id=case_id, repetition=1, attempt=1, output=output)
            question = Question(field, reply)
            sender.send(self.pending([question]))
            if (opinion := self.opinion(question)) is None:
                cause = f"the judge gave no verdict on a control, so it grades nothing: {self.why_open(question)}"
                remedy = "Run the command again, with other parameters or another judge if need be."
                raise refusal(self._settings.model_id or "", f"control {shown(control.id)}", cause, remedy, "gateway")
            trials.append(Trial(control.id, case_id, output, not control.fails, control.why, opinion))
            if not judges.is_right(field, trials[-1]):
                cause = (
                    f"the judge got this control wrong, so it grades nothing. {control.why} It must "
                    f"{'fail' if control.fails else 'pass'} {shown(field.name)}, but {self.why_open(question)}"
                )
                remedy = (
                    f"Choose another judge, or make the rubric clearer. Its replies are in {self._journal.attempts}."
                )
                raise refusal(self._settings.model_id or "", f"control {shown(control.id)}", cause, remedy, "self-test")
        return trials

    def bill(self) -> Bill:
        rows, fields = self._unbilled, self._kit.fields_by_name
        spent = Spending.of(Scored(row, Verdict("transport" if row.error else "ungraded")) for row in rows)
        cost = spent.cost(self._settings.rates, 0)
        replies = [row for row in rows if not row.error and row.configuration_id in fields]
        return Bill(
            number=self._number,
            requests=len(rows),
            unreadable=sum(not self._read(row, fields[row.configuration_id]) for row in replies),
            input_tokens=spent.tokens.input,
            output_tokens=spent.tokens.output,
            cost=cost.list or cost.reported,
            served=sorted({row.served_model for row in replies if row.served_model}),
        )

    def request(self, key: str) -> ModelRequest:
        question = self._questions[key]
        return ModelRequest(self._settings, question.attempt.case_id, self._body(question))

    def record(self, key: str, reply: GatewayReply) -> None:
        field, attempt = self._questions[key]
        row = Attempt(
            **asdict(reply.observed),
            configuration_id=field.name,
            case_id=attempt.case_id,
            repetition=self._number,
            attempt=1,
            question=key,
        )
        self._journal.append([row])
        self._latest[key] = row
        self._unbilled.append(row)
        self._listener.progress(f"Requests to the judge: {len(self._unbilled):,}")

    def has_replied(self, configuration: str) -> bool:
        return any(row.transport_status == "ok" for row in self._latest.values())

    def needs_one_at_a_time(self) -> bool:
        return False

    def turned_away(self) -> None:
        pass

    def waiting(self, seconds: float, cause: str) -> None:
        self._listener.waiting(seconds, cause)

    def _read(self, row: Attempt, field: Field) -> Opinion | None:
        return judges.read_reply(field, self._settings.id, row.output or "") if row.transport_status == "ok" else None

    def _key(self, question: Question) -> str:
        key = sha256(jsontext.dump_line(self._body(question)))
        self._questions[key] = question
        return key

    def _body(self, question: Question) -> dict[str, object]:
        briefing = self._briefings[question.field.name]
        turns = {"system": briefing.prompt, "user": message_for(self._kit, *question)}
        messages = [{"role": role, "content": content} for role, content in turns.items()]
        form = {"response_format": briefing.response_format} if briefing.response_format else {}
        return {"model": self._settings.model_id, "messages": messages, **form, **(self._settings.parameters or {})}
