"""Sending cells in order, a few at a time, so that no trouble of a gateway's becomes a model's score."""

import asyncio
import shlex
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import httpx2
from msgspec.structs import asdict

from generator.evidence.problems import Refused, listed, refusal, shown
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Configuration
from generator.runner.client import Answer, ask, is_up, open_client
from generator.runner.errors import Trouble
from generator.runner.gateway import Gateway
from generator.runner.plan import CAP_KEYS, Cell, Order
from generator.runner.progress import Keeper, Progress

FIRST_WAIT_S = 0.25
LONGEST_WAIT_S = 15  # of our own choosing; what the gateway asks for is waited in full
PATIENCE_S = 120


class Pace:
    """All configurations wait together, which keeps them interleaved. Each has a patience of its own."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._width = float(concurrency)
        self._paused_at = self._resume_at = float("-inf")
        self._turned_away_since: dict[str, float] = {}
        self._pauses: Counter[str] = Counter()  # in a row

    @property
    def width(self) -> int:
        """How many requests may be in flight."""
        return int(self._width)

    def pause_left(self, now: float) -> float:
        return max(self._resume_at - now, 0)

    def note_completed(self, configuration: str) -> None:
        self._turned_away_since.pop(configuration, None)
        self._pauses.pop(configuration, None)
        self._width = min(self._width + 1 / self._width, self._concurrency)  # one more for each full round

    def has_lasted_too_long(self, configuration: str, now: float) -> bool:
        return now - self._turned_away_since.get(configuration, now) >= PATIENCE_S

    def note_turned_away(self, configuration: str, sent_at: float, now: float, asked_s: float) -> bool:
        """True if this begins a pause. Requests that were in flight together count as one."""
        give_up_at = self._turned_away_since.setdefault(configuration, now) + PATIENCE_S
        is_new = sent_at > self._paused_at
        if is_new:
            back_off = min(FIRST_WAIT_S * 2 ** self._pauses[configuration], LONGEST_WAIT_S)
            self._resume_at = max(self._resume_at, min(now + back_off, give_up_at))
            self._paused_at = now
            self._pauses[configuration] += 1
            self._width = max(self._width / 2, 1)
        self._resume_at = max(self._resume_at, now + asked_s)
        return is_new


STREAK = 10
_STREAK_AT_THE_END = 3  # where no later request can show that the gateway works
_REFUSALS: tuple[Trouble, ...] = ("blocked", "rejected")


class Doubt(NamedTuple):
    attempt: Attempt
    trouble: Trouble
    seen_at: float


class Doubts:
    def __init__(self) -> None:
        self._held: defaultdict[str, list[Doubt]] = defaultdict(list)  # by configuration
        self._in_a_row: list[Doubt] = []  # since any request was completed

    def __len__(self) -> int:
        return sum(map(len, self._held.values()))

    def include(self, trouble: Trouble) -> bool:
        return any(doubt.trouble == trouble for held in self._held.values() for doubt in held)

    def hold(self, doubt: Doubt) -> None:
        self._held[doubt.attempt.configuration_id].append(doubt)
        self._in_a_row.append(doubt)

    def confirmed_by(self, configuration: str, sent_at: float) -> list[Attempt]:
        """A request that was sent after them has been completed, so these failed while their model was up."""
        held, self._in_a_row = self._held[configuration], []
        self._held[configuration] = [doubt for doubt in held if doubt.seen_at > sent_at]
        return [doubt.attempt for doubt in held if doubt.seen_at <= sent_at]

    def release(self, troubles: Collection[Trouble] | None = None) -> list[Attempt]:
        """Let go of those with these troubles, or of all, in the order in which they came."""
        released = []
        for configuration, held in self._held.items():
            self._held[configuration] = [doubt for doubt in held if troubles and doubt.trouble not in troubles]
            released += [doubt for doubt in held if not troubles or doubt.trouble in troubles]
        self._in_a_row = []
        return [doubt.attempt for doubt in sorted(released, key=lambda doubt: doubt.seen_at)]

    def is_streak(self, configuration: str) -> bool:
        """One model may be down while the others answer, so its failures also count by themselves."""
        return max(_distinct(self._in_a_row), _distinct(self._held[configuration])) >= STREAK

    def end_in_an_outage(self, completed: Collection[str]) -> bool:
        """Whether a run's last failures look like one. `completed` are the configurations that have just worked."""
        if sum(doubt.trouble == "failed" for doubt in self._in_a_row) >= _STREAK_AT_THE_END:
            return True
        if _distinct([doubt for doubt in self._in_a_row if doubt.trouble == "rejected"]) > 1:
            return True
        unproven = [doubt for name, held in self._held.items() if name not in completed for doubt in held]
        return any(doubt.trouble == "failed" for doubt in unproven)


def _distinct(doubts: list[Doubt]) -> int:
    """A case that is refused counts once, however often it is repeated."""
    return len({doubt.attempt.case_id if doubt.trouble in _REFUSALS else Cell.of(doubt.attempt) for doubt in doubts})


_GRACE_S = 5  # after Ctrl-C, for replies that are already paid for
_TRIES_AT_THE_FRONT = 3  # then a cell goes last, in case the trouble is its own


class Sender:
    def __init__(self, order: Order, gateway: Gateway, keeper: Keeper, on_wait: Callable[[float, str], None]) -> None:
        """`on_wait` is told the seconds, and what the gateway said."""
        self._order, self._gateway, self._keeper, self._on_wait = order, gateway, keeper, on_wait
        self._progress = keeper.progress
        self._queue = deque(self._progress.missing())
        self._in_flight: set[asyncio.Task[None]] = set()
        self._pace = Pace(order.concurrency)
        self._doubts = Doubts()
        self._times_put_back: Counter[Cell] = Counter()
        self._stop: Exception | None = None
        self._last_failure: tuple[Configuration, Answer] | None = None
        self._outage_seen_at: float | None = None  # None once a later request is completed
        # Of this command alone, whatever came before a resume:
        self._answers = 0
        self._reached = False
        self._working: set[str] = set()

    def send_missing(self) -> None:
        """Raises Refused if it has to stop, and KeyboardInterrupt, once the replies on their way are recorded."""
        try:
            asyncio.run(self._send())
        finally:
            self._keeper.count_resent(len(self._doubts))  # their cells are left for --resume
            self._keeper.save_manifest()
        if self._stop:
            raise self._stop

    async def _send(self) -> None:
        async with open_client(self._gateway, self._order.concurrency) as client:
            try:
                while self._queue and not self._stop:
                    await self._work_off_queue(client)
                    if self._doubts and not self._stop:
                        await self._settle_last_failures()
            except asyncio.CancelledError:  # Ctrl-C
                if self._in_flight:
                    _, late = await asyncio.wait(self._in_flight, timeout=_GRACE_S)
                    for request in late:
                        request.cancel()
                    await asyncio.wait(self._in_flight)
                raise

    async def _work_off_queue(self, client: httpx2.AsyncClient) -> None:
        while self._in_flight or (self._queue and not self._stop):
            pause = self._pace.pause_left(time.monotonic())
            while self._queue and not self._stop and not pause and len(self._in_flight) < self._width():
                self._in_flight.add(asyncio.create_task(self._send_one(client, self._queue.popleft())))
            if not self._in_flight:
                await asyncio.sleep(pause)
                continue
            done, self._in_flight = await asyncio.wait(
                self._in_flight, timeout=pause or None, return_when=asyncio.FIRST_COMPLETED
            )
            for request in done:
                request.result()

    def _width(self) -> int:
        """The first requests go alone: a problem then costs few of them, and each prompt cache is written once."""
        is_starting = self._answers < len(self._progress.plan.configurations)
        return 1 if is_starting or (self._progress.starved and not self._order.keep_going) else self._pace.width

    async def _send_one(self, client: httpx2.AsyncClient, cell: Cell) -> None:
        request, sent_at = self._progress.plan.request(cell), time.monotonic()
        answer = await ask(client, self._gateway, request, self._order.deadline_s)
        try:
            self._take(cell, answer, sent_at)
        except (Refused, OSError) as stop:
            self._stop = self._stop or stop

    def _take(self, cell: Cell, answer: Answer, sent_at: float) -> None:
        configuration = self._configuration(cell)
        if answer.diagnosis is None:
            self._take_completed(cell, answer, sent_at)
            return
        trouble, remedy = answer.diagnosis
        self._reached = self._reached or trouble != "unreachable"
        if self._is_set_up_problem(cell, trouble):
            self._keeper.count_resent(1)
            raise set_up_problem(configuration, answer, remedy)
        if trouble in ("down", "unreachable"):
            self._note_outage(trouble)
        if trouble in ("limited", "down", "unreachable") or (trouble == "failed" and self._outage_seen_at is not None):
            self._put_back(cell)
            self._wait(configuration, answer, sent_at)
        else:
            self._take_failure(cell, answer, trouble)

    def _is_set_up_problem(self, cell: Cell, trouble: Trouble) -> bool:
        if trouble in ("set-up", "spent") or not self._reached:
            return True
        is_proven = cell.configuration_id in self._progress.completed  # its model and parameters are known to work
        return not self._order.keep_going and (trouble == "forbidden" or (trouble == "rejected" and not is_proven))

    def _take_completed(self, cell: Cell, answer: Answer, sent_at: float) -> None:
        name = cell.configuration_id
        self._answers += 1
        self._reached = True
        self._working.add(name)
        self._pace.note_completed(name)
        if self._outage_seen_at is not None and sent_at > self._outage_seen_at:
            self._outage_seen_at = None
        if not answer.at_list_price:
            self._keeper.drop_list_rates(name)
        self._keeper.keep([*self._doubts.confirmed_by(name, sent_at), self._attempt(cell, answer)])
        if not self._order.keep_going:
            refuse_starved(self._progress)

    def _take_failure(self, cell: Cell, answer: Answer, trouble: Trouble) -> None:
        name, attempt = cell.configuration_id, self._attempt(cell, answer)
        self._answers += 1
        if self._order.keep_going:
            self._keeper.keep([attempt])
            return
        self._doubts.hold(Doubt(attempt, trouble, time.monotonic()))
        self._last_failure = self._configuration(cell), answer
        if self._doubts.is_streak(name):
            raise failures_in_a_row(*self._last_failure)

    async def _settle_last_failures(self) -> None:
        """No request is left to show whether the gateway was up when they came."""
        if self._last_failure and self._doubts.end_in_an_outage(self._working):
            raise failures_in_a_row(*self._last_failure)
        if self._doubts.include("failed") and not await is_up(self._gateway):
            self._note_outage("down")
        else:
            self._keeper.keep(self._doubts.release())

    def _note_outage(self, trouble: Trouble) -> None:
        """The failures just before it were its start. A passed deadline is the model's, unless the server is gone."""
        self._outage_seen_at = time.monotonic()
        troubles: list[Trouble] = ["failed", "unfinished"] if trouble == "unreachable" else ["failed"]
        for attempt in reversed(self._doubts.release(troubles)):
            self._put_back(Cell.of(attempt))

    def _put_back(self, cell: Cell) -> None:
        self._keeper.count_resent(1)
        self._times_put_back[cell] += 1
        if self._times_put_back[cell] < _TRIES_AT_THE_FRONT:
            self._queue.appendleft(cell)
        else:
            self._queue.append(cell)

    def _wait(self, configuration: Configuration, answer: Answer, sent_at: float) -> None:
        now, asked_s = time.monotonic(), answer.wait_s or 0
        if asked_s > PATIENCE_S:
            raise asked_to_wait_too_long(configuration, answer)
        if self._pace.has_lasted_too_long(configuration.id, now):
            raise turned_away_too_long(configuration, answer)
        if self._pace.note_turned_away(configuration.id, sent_at, now, asked_s) and not self._stop:
            self._keeper.save_manifest()
            self._on_wait(self._pace.pause_left(now), answer.said)

    def _configuration(self, cell: Cell) -> Configuration:
        return self._progress.plan.configurations[cell.configuration_id]

    def _attempt(self, cell: Cell, answer: Answer) -> Attempt:
        model, question = self._configuration(cell).model_id, self._progress.plan.kit.input_digests[cell.case_id]
        return Attempt(**asdict(answer.observed), **cell._asdict(), attempt=1, model_id=model, question=question)


_EMPTY_REPLIES = 5  # which take in a second case, at the default of three repetitions
_ROOMY_CAP = 4000
_YEAR_S = 365 * 86_400


def set_up_problem(configuration: Configuration, answer: Answer, remedy: str) -> Refused:
    return _stop(configuration, "a set-up problem, not a result", answer, remedy + _until(answer))


def turned_away_too_long(configuration: Configuration, answer: Answer) -> Refused:
    cause = f"requests have been turned away for {PATIENCE_S:g} s"
    return _stop(configuration, cause, answer, "Go on once the gateway takes requests again." + _until(answer))


def asked_to_wait_too_long(configuration: Configuration, answer: Answer) -> Refused:
    cause = f"requests are turned away for longer than {PATIENCE_S:g} s"
    return _stop(configuration, cause, answer, "Go on later." + _until(answer))


def failures_in_a_row(configuration: Configuration, answer: Answer) -> Refused:
    cause = "requests fail one after another, as in an outage, so their cells are left open"
    remedy = (
        "Go on once the cause is mended; a slow model needs a longer --deadline. "
        "If these very requests always fail while others work, "
        "add --keep-going, which records them as failed transports."
    )
    return _stop(configuration, cause, answer, remedy)


def refuse_starved(progress: Progress) -> None:
    """Refuses to pay for more while a configuration's token limit lets no answer through."""
    starved = progress.starved
    if not progress.remaining or not any(progress.completed[name] >= _EMPTY_REPLIES for name in starved):
        return
    raised = " ".join(_higher_cap(progress.plan.configurations[name]) for name in starved)
    cause = "every reply so far was cut off by the token limit before any answer, as when reasoning uses it up"
    remedy = (
        f"Add --resume {raised} to the command: these replies are then set aside, and their cells are sent again. "
        "To measure this very limit, add --resume --keep-going."
    )
    raise refusal("", f"configuration {listed(starved)}", cause, remedy, "limit")


def _higher_cap(configuration: Configuration) -> str:
    parameters = configuration.parameters or {}
    key = next((key for key in CAP_KEYS if key in parameters), CAP_KEYS[0])
    cap = parameters.get(key)
    higher = max(_ROOMY_CAP, 4 * (cap if isinstance(cap, int) else _ROOMY_CAP))
    return shlex.join(["--param", f"{configuration.id}:{key}={higher}"])


def _stop(configuration: Configuration, cause: str, answer: Answer, remedy: str) -> Refused:
    cause = f"{cause}. For the model {shown(configuration.model_id)}: {answer.said}"
    return refusal(configuration.route or "", f"configuration {shown(configuration.id)}", cause, remedy, "gateway")


def _until(answer: Answer) -> str:
    if not answer.wait_s or answer.wait_s > _YEAR_S:
        return ""
    moment = datetime.now(UTC) + timedelta(seconds=answer.wait_s)
    return f" The gateway asks for no request before {moment:%Y-%m-%d %H:%M:%S} UTC."
