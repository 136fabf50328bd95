"""Sends requests to a gateway, several at once. It waits and retries after errors, and stops if they persist.

The sender knows nothing of kits or files. A `Job` supplies each request and records each reply.
"""

import asyncio
import time
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from datetime import UTC, datetime, timedelta
from typing import Generic, NamedTuple, Protocol, TypeVar

import httpx2

from generator.evidence.problems import Refused, refusal, shown
from generator.evidence.records.manifests import Configuration
from generator.evidence.records.values import Json
from generator.runner.client import GatewayReply, ask, open_client
from generator.runner.errors import Diagnosis, ErrorKind
from generator.runner.gateway import Gateway

FIRST_WAIT_S = 0.25
LONGEST_WAIT_S = 15  # for our own back-off; a wait that the gateway asks for is kept in full
PATIENCE_S = 120  # how long a model's requests may be turned away before the run stops

_FAILURES_IN_A_ROW = 10
_GRACE_S = 5  # after Ctrl-C, for replies that are already paid for
_TRIES_AT_THE_FRONT = 3  # then a request goes to the back of the queue, in case the trouble is its own
_HALVINGS = 6  # enough to bring the highest concurrency down to one request
_YEAR_S = 365 * 86_400
_AFTER_FAILURES = (
    "Go on once the cause is mended; a slow model needs a longer --deadline. "
    "If these very requests always fail, add --keep-going too, and they are counted as failed requests."
)

_Key = TypeVar("_Key", bound=Hashable)
_JobKey = TypeVar("_JobKey", bound=Hashable, contravariant=True)


class Policy(NamedTuple):
    concurrency: int
    deadline_s: float
    retries: int
    keep_going: bool  # failed requests neither stop the job nor leave it unfinished


class ModelRequest(NamedTuple):
    configuration: Configuration
    case_id: str
    body: Json


class Listener(Protocol):
    """Receives progress messages, and word of each pause before a retry, so that they can be shown to the user."""

    def progress(self, text: str) -> None: ...
    def waiting(self, seconds: float, cause: str) -> None: ...


class Job(Protocol[_JobKey]):
    """The work given to a `Sender`: it builds the request for each `key` (a request's ID), and records each reply."""

    model_count: int

    def request(self, key: _JobKey) -> ModelRequest: ...

    def record(self, key: _JobKey, reply: GatewayReply) -> None:
        """Keep one attempt, whether it succeeded or failed. Raising `Refused` stops the job."""

    def has_replied(self, configuration: str) -> bool:
        """Whether this model has ever completed a request of the job, which shows that its settings work."""

    def needs_one_at_a_time(self) -> bool:
        """Whether to send requests singly for now, because the next reply may stop the job and waste any others."""

    def turned_away(self) -> None:
        """Count a request that never reached a model, for example because of a rate limit."""

    def waiting(self, seconds: float, cause: str) -> None: ...


class Sender(Generic[_Key]):
    def __init__(self, gateway: Gateway, policy: Policy, job: Job[_Key]) -> None:
        self._gateway, self._policy, self._job = gateway, policy, job
        self._queue: deque[_Key] = deque()
        self._in_flight: set[asyncio.Task[None]] = set()
        self._throttle = _Throttle(policy.concurrency)
        self._times_turned_away: Counter[_Key] = Counter()
        self._times_retried: Counter[_Key] = Counter()
        self._has_connected = False
        self._ended = 0  # requests that were answered or given up
        self._streaks: defaultdict[str | None, set[Hashable]] = defaultdict(set)  # by configuration; None for all
        self._failures: list[tuple[Configuration, GatewayReply, ErrorKind]] = []  # of the requests that were given up
        self._stop: Exception | None = None

    def send(self, keys: Iterable[_Key]) -> None:
        """Send every request. Raises `Refused` if the job has to stop, after recording the replies in flight."""
        self._queue.extend(keys)
        asyncio.run(self._send_all())
        if self._stop:
            raise self._stop

    def refuse_unanswered(self) -> None:
        """Raise `Refused` if any request failed for good, unless the user chose to keep going.

        A request that the gateway rejected, say as too long, does not count if the same model has answered others.
        """
        failures = [
            (configuration, reply)
            for configuration, reply, kind in self._failures
            if kind != "refused" or not self._job.has_replied(configuration.id)
        ]
        if failures and not self._policy.keep_going:
            cause = f"{len(failures):,} of the requests got no answer, so the run is not finished"
            raise _stop(*failures[-1], cause, _AFTER_FAILURES)

    async def _send_all(self) -> None:
        async with open_client(self._gateway, self._policy.concurrency) as client:
            try:
                await self._empty_queue(client)
            except asyncio.CancelledError:  # Ctrl-C
                if self._in_flight:
                    _, late = await asyncio.wait(self._in_flight, timeout=_GRACE_S)
                    for task in late:
                        task.cancel()
                    await asyncio.wait(self._in_flight)
                raise

    async def _empty_queue(self, client: httpx2.AsyncClient) -> None:
        while self._in_flight or (self._queue and not self._stop):
            pause = self._throttle.pause_left(time.monotonic())
            while self._queue and not self._stop and not pause and len(self._in_flight) < self._width():
                self._in_flight.add(asyncio.create_task(self._send_one(client, self._queue.popleft())))
            if not self._in_flight:
                await asyncio.sleep(pause)
                continue
            done, self._in_flight = await asyncio.wait(
                self._in_flight, timeout=pause or None, return_when=asyncio.FIRST_COMPLETED
            )
            for task in done:
                task.result()

    def _width(self) -> int:
        """Return how many requests may be sent at once.

        The first requests go one at a time, so that a mistake costs little and a prompt cache is filled only once.
        """
        is_starting = self._ended < self._job.model_count
        return 1 if is_starting or self._job.needs_one_at_a_time() else self._throttle.width

    async def _send_one(self, client: httpx2.AsyncClient, key: _Key) -> None:
        request, sent_at = self._job.request(key), time.monotonic()
        reply = await ask(client, self._gateway, request.body, self._policy.deadline_s)
        try:
            if reply.diagnosis is None:
                self._on_success(key, request, reply)
            else:
                await self._on_error(key, request, reply, reply.diagnosis, sent_at)
        except (Refused, OSError) as stop:
            self._stop = self._stop or stop

    def _on_success(self, key: _Key, request: ModelRequest, reply: GatewayReply) -> None:
        name = request.configuration.id
        self._has_connected = True
        self._ended += 1
        self._streaks[name].clear()
        self._streaks[None].clear()
        self._throttle.speed_up(name)
        self._job.record(key, reply)

    async def _on_error(
        self, key: _Key, request: ModelRequest, reply: GatewayReply, diagnosis: Diagnosis, sent_at: float
    ) -> None:
        configuration, kind = request.configuration, diagnosis.kind
        self._has_connected = self._has_connected or kind != "unreachable"
        if kind == "cache-full" and self._times_turned_away[key] >= _HALVINGS:
            kind = "failed"  # slowing down has not helped, so this request may overflow the context by itself
        if self._is_set_up_problem(configuration, kind):
            self._job.turned_away()
            raise _stop(configuration, reply, "a set-up problem, not a result", diagnosis.remedy)
        if kind in ("busy", "cache-full", "unreachable"):
            self._put_back(key)
            self._pause(configuration, reply, sent_at)
            return

        self._job.record(key, reply)
        if kind == "truncated" and not self._policy.keep_going:
            raise _stop(configuration, reply, "the model was shown only a part of a case", diagnosis.remedy)
        if kind != "failed" or self._times_retried[key] == self._policy.retries:
            self._give_up(key, request, reply, kind)
            return
        if reply.wait_s:
            self._pause(configuration, reply, sent_at)
        await asyncio.sleep(0 if self._stop else _back_off(self._times_retried[key]))
        self._times_retried[key] += 1
        self._queue.appendleft(key)

    def _is_set_up_problem(self, configuration: Configuration, kind: ErrorKind) -> bool:
        if kind == "set-up" or not self._has_connected:
            return True
        is_suspect = kind == "forbidden" or (kind == "invalid" and not self._job.has_replied(configuration.id))
        return is_suspect and not self._policy.keep_going

    def _give_up(self, key: _Key, request: ModelRequest, reply: GatewayReply, kind: ErrorKind) -> None:
        configuration = request.configuration
        self._ended += 1
        self._failures.append((configuration, reply, kind))
        # One model may be down while the others answer, so each also has a streak of its own.
        for streak in (self._streaks[configuration.id], self._streaks[None]):
            streak.add(key if kind == "failed" else request.case_id)  # the repetitions of a refused case count once
            if len(streak) >= _FAILURES_IN_A_ROW and not self._policy.keep_going:
                raise _stop(configuration, reply, "requests fail one after another, as in an outage", _AFTER_FAILURES)

    def _put_back(self, key: _Key) -> None:
        self._job.turned_away()
        self._times_turned_away[key] += 1
        if self._times_turned_away[key] < _TRIES_AT_THE_FRONT:
            self._queue.appendleft(key)
        else:
            self._queue.append(key)

    def _pause(self, configuration: Configuration, reply: GatewayReply, sent_at: float) -> None:
        now, asked_s = time.monotonic(), reply.wait_s or 0
        if asked_s > PATIENCE_S:
            cause = f"requests are turned away for longer than {PATIENCE_S:g} s"
            raise _stop(configuration, reply, cause, "Go on later.")
        if self._throttle.is_out_of_patience(configuration.id, now):
            cause = f"requests have been turned away for {PATIENCE_S:g} s"
            raise _stop(configuration, reply, cause, "Go on once the gateway takes requests again.")
        if self._throttle.slow_down(configuration.id, sent_at, now, asked_s) and not self._stop:
            self._job.waiting(self._throttle.pause_left(now), reply.said)


class _Throttle:
    """Limits how many requests are sent at once. The limit halves when the gateway is busy, and slowly grows back.

    All models pause together, which keeps their requests interleaved.
    """

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._width = float(concurrency)
        self._paused_at = self._resume_at = float("-inf")
        self._turned_away_since: dict[str, float] = {}
        self._pauses_in_a_row: Counter[str] = Counter()

    @property
    def width(self) -> int:
        return int(self._width)

    def pause_left(self, now: float) -> float:
        return max(self._resume_at - now, 0)

    def is_out_of_patience(self, configuration: str, now: float) -> bool:
        return now - self._turned_away_since.get(configuration, now) >= PATIENCE_S

    def speed_up(self, configuration: str) -> None:
        self._turned_away_since.pop(configuration, None)
        self._pauses_in_a_row.pop(configuration, None)
        self._width = min(self._width + 1 / self._width, self._concurrency)

    def slow_down(self, configuration: str, sent_at: float, now: float, asked_s: float) -> bool:
        """Pause sending and halve the number of simultaneous requests. Return whether this began a new pause.

        A request sent before the last pause began does neither, but the wait that the gateway asks for, `asked_s`,
        always applies.
        """
        give_up_at = self._turned_away_since.setdefault(configuration, now) + PATIENCE_S
        is_new = sent_at > self._paused_at
        if is_new:
            back_off = _back_off(self._pauses_in_a_row[configuration])
            self._resume_at = max(self._resume_at, min(now + back_off, give_up_at))
            self._paused_at = now
            self._pauses_in_a_row[configuration] += 1
            self._width = max(self._width / 2, 1)
        self._resume_at = max(self._resume_at, now + asked_s)
        return is_new


def _back_off(earlier_waits: int) -> float:
    return min(FIRST_WAIT_S * 2.0**earlier_waits, LONGEST_WAIT_S)


def _stop(configuration: Configuration, reply: GatewayReply, cause: str, remedy: str) -> Refused:
    if reply.wait_s and reply.wait_s <= _YEAR_S:
        moment = datetime.now(UTC) + timedelta(seconds=reply.wait_s)
        remedy += f" The gateway asks for no request before {moment:%Y-%m-%d %H:%M:%S} UTC."
    cause = f"{cause}. For the model {shown(configuration.model_id)}: {reply.said}"
    return refusal(configuration.route or "", f"model {shown(configuration.id)}", cause, remedy, "gateway")
