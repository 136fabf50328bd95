"""What is wrong with an input, in a form that a person can act on."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, TypeVar

_Item = TypeVar("_Item")

MOST_PROBLEMS = 200  # past this, more of them help nobody and cost time

# What kind of problem it is, for programs: a message's words may change, and no logic reads them.
Code = Literal[
    "invalid",  # an input that is well formed, and wrong in a way that has no code of its own
    "missing",  # a file, or something that an input names, does not exist
    "encoding",
    "syntax",  # not JSON, YAML, a table or an archive
    "shape",  # a key or a value that the format does not allow
    "limit",
    "time",  # a pattern takes too long on a reply
    "ambiguous",  # it could be read in two ways, and an option must choose
    "duplicate",
    "exists",  # writing would overwrite something
    "self-test",
    "provenance",
    "question",  # an output answers another question than the kit's
    "changed",  # a hash does not match
    "verdict",  # scoring again gives another verdict or count
    "ledger",
    "leak",
    "citation",
    "template",
    "gateway",
    "usage",  # a wrong option, given to a function of `generator.api`
    "system",  # the disk, the memory or a permission
]


class Problem(NamedTuple):
    file: str
    place: str
    cause: str
    remedy: str
    code: Code = "invalid"

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.file, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


class Refused(Exception):
    """A check failed or an input was refused. Every command turns this into exit code 1."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))
        super().__init__("\n".join(f"{problem}\n  {problem.remedy}" for problem in self.problems))

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the problems, so that a refusal can come back from a worker process."""
        return Refused, (self.problems,)


def refusal(file: str, place: str, cause: str, remedy: str, code: Code = "invalid") -> Refused:
    return Refused([Problem(file, place, cause, remedy, code)])


class Problems:
    """Gathers problems, so that one run reports them together."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, file: str, place: str, cause: str, remedy: str, code: Code = "invalid") -> None:
        self.extend([Problem(file, place, cause, remedy, code)])

    def extend(self, problems: Iterable[Problem]) -> None:
        self.found.extend(problems)
        # To go on after a slow pattern would mean waiting for it again on other replies.
        if len(self.found) >= MOST_PROBLEMS or (self.found and self.found[-1].code == "time"):
            raise Refused(self.found)

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Note a refusal raised in the block, and carry on after it."""
        try:
            yield
        except Refused as refused:
            self.extend(refused.problems)

    def gathered(self, items: Iterable[_Item]) -> Iterator[_Item]:
        """Yield the items, and note any refusal that their iterator raises."""
        with self.gathering():
            yield from items

    def raise_any(self) -> None:
        if self.found:
            raise Refused(self.found)


def shown(value: object, width: int = 80) -> str:
    """A value as JSON, cut to fit in a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= width else text[: width - 1] + "…"


def key_path(parts: Iterable[str | int]) -> str:
    """A place in a document, like `configurations[0].id`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts).removeprefix(".")


def listed(names: Iterable[object], most: int = 8) -> str:
    every = [shown(name) for name in names]
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def near_miss(name: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches
    from itertools import islice

    # The cut keeps a message quick when there are a million names.
    by_folded = {other.casefold()[:100]: other for other in islice(known, 1000)}
    matches = get_close_matches(name.casefold()[:100], by_folded, n=1, cutoff=0.7)
    return by_folded[matches[0]] if matches else None


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return advice for an unknown name: "Did you mean ...?" if a known name is close, or else the known names."""
    choices = list(known)
    if match := near_miss(name, choices):
        return f"Did you mean {shown(match)}?"
    return f"Use one of {listed(choices, 12)}." if choices else "There are none yet."
