"""Running a kit's regular expressions on replies, within a limit of time.

A pattern that exceeds the limit stops the command and gives no verdict, so the speed of a machine never decides one.
The limit is a timer signal, which counts processor time. Only the main thread of a Unix process can have one.
"""

import os
import re
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from typing import NoReturn

import jsonschema_rs

from generator.evidence import limits
from generator.evidence.problems import Refused, refusal, shown

_Engine = jsonschema_rs.RegexOptions | jsonschema_rs.FancyRegexOptions

_SECONDS: ContextVar[float] = ContextVar("seconds", default=limits.PATTERN_SECONDS)
_SHORT_TEXT = 5_000  # characters; on these, a search that takes quadratic time still ends in a tenth of a second
_FOUND, _NOT_FOUND, _GAVE_UP = range(3)

# A pattern is a row of escapes, character classes, counts like {1,3}, and single characters.
_TOKEN = re.compile(r"(?s)\\[pPu]\{[\w=]+\}|\\.|(\[\^?)((?:\\.|[^\]\\])*)\]|\{[0-9]+(?:,[0-9]*)?\}|.")
_IN_CLASS = r"(\\u\w{4}|\\x\w{2}|\\.|.)"
_MEMBER_OR_RANGE = re.compile(f"(?s){_IN_CLASS}(?:-{_IN_CLASS})?")
_CLASS_ESCAPES = {r"\d", r"\D", r"\s", r"\S", r"\w", r"\W"}


class TooSlow(Exception):
    """A pattern ran out of time, or of steps, on a reply."""

    def __init__(self, pattern: str = "", excess: str = "") -> None:
        self.pattern = pattern
        self.excess = excess

    def refusal(self, file: str, place: str, remedy: str) -> Refused:
        cause = f"the pattern {shown(self.pattern, 200)} {self.excess} on one reply, so there is no verdict"
        return refusal(file, place, cause, remedy, "time")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Change the limit for the patterns that run in the block. With 0 there is none."""
    token = _SECONDS.set(seconds)
    try:
        yield
    finally:
        _SECONDS.reset(token)


def all_matches(regex: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches of one of Python's patterns. Raises TooSlow."""
    is_timed = _start_timer()
    try:
        return list(regex.finditer(text))
    except TooSlow:
        raise _out_of_time(regex.pattern) from None
    finally:
        if is_timed:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _start_timer() -> bool:
    seconds = _SECONDS.get()
    if not seconds or not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return False
    _install_handler()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    return True


@cache
def _install_handler() -> None:
    def interrupt(*_: object) -> NoReturn:
        raise TooSlow

    signal.signal(signal.SIGVTALRM, interrupt)


def _out_of_time(pattern: str) -> TooSlow:
    return TooSlow(pattern, f"takes more than {_SECONDS.get():g} seconds")


def has_match(pattern: str, text: str) -> bool:
    """Whether a pattern in JavaScript's syntax matches anywhere in a text. Raises TooSlow."""
    search = partial(_search, compile_javascript(pattern), text)
    may_be_slow = len(text) > _SHORT_TEXT and not is_linear(for_the_library(pattern))
    result = _in_timed_process(search) if may_be_slow and hasattr(os, "fork") else search()
    if result == _GAVE_UP:
        raise TooSlow(pattern, "backtracks too much")
    if result not in (_FOUND, _NOT_FOUND):
        raise _out_of_time(pattern)
    return result == _FOUND


def _search(validator: jsonschema_rs.Validator, text: str) -> int:
    if (error := next(validator.iter_errors(text), None)) is None:
        return _FOUND
    return _NOT_FOUND if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Pattern) else _GAVE_UP


def _in_timed_process(search: Callable[[], int]) -> int:
    """Run a search in a child process that the timer kills, since Python cannot interrupt native code."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    result = _GAVE_UP
    try:
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS.get())
        result = search()
    finally:
        os._exit(result)


@lru_cache(maxsize=1024)
def compile_javascript(pattern: str) -> jsonschema_rs.Validator:
    """Compile a pattern in JavaScript's syntax. Raises ValueError."""
    return _validator(for_the_library(pattern), jsonschema_rs.FancyRegexOptions())


@lru_cache(maxsize=1024)
def is_linear(pattern: str) -> bool:
    return _compiles(pattern, jsonschema_rs.RegexOptions())


@lru_cache(maxsize=1024)
def for_the_library(pattern: str) -> str:
    """The pattern as jsonschema-rs accepts it. One that already compiles is unchanged, so no verdict changes."""
    return pattern if _compiles(pattern, jsonschema_rs.FancyRegexOptions()) else with_literals_escaped(pattern)


def with_literals_escaped(pattern: str) -> str:
    """Escape what JavaScript reads literally and jsonschema-rs refuses: a hyphen beside `\\w`, and a lone brace."""

    def escape_token(token: re.Match[str]) -> str:
        if token[1]:
            return f"{token[1]}{_MEMBER_OR_RANGE.sub(escape_member, token[2])}]"
        return r"\{" if token[0] == "{" else token[0]

    def escape_member(member: re.Match[str]) -> str:
        ends = [r"\-" if end == "-" else end for end in member.groups() if end]
        return ("-" if _CLASS_ESCAPES.isdisjoint(ends) else r"\-").join(ends)

    return _TOKEN.sub(escape_token, pattern)


def _validator(pattern: str, engine: _Engine) -> jsonschema_rs.Validator:
    return jsonschema_rs.Draft202012Validator({"pattern": pattern}, pattern_options=engine)


def _compiles(pattern: str, engine: _Engine) -> bool:
    try:
        _validator(pattern, engine)
    except ValueError:
        return False
    return True
