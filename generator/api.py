"""The commands as Python functions, for notebooks and scripts. They raise `Refused` where a command would fail.

Options are read by the command line's own parser, so `--run-id x` is `run_id="x"`, with the same checks.
"""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, NoReturn, Protocol

from generator.cli.compare import comparison_of
from generator.cli.counts import caveat_words
from generator.cli.readout import run_of
from generator.cli.releases import plan_of
from generator.cli.results import notes_on, request_of
from generator.cli.site import target_of
from generator.cli.usage import make_parser
from generator.cli.usage.parser import Parser
from generator.commands import site
from generator.commands.add import add_run
from generator.commands.compare import ComparisonReport
from generator.commands.readout import AttemptRow, ReadoutReport, ReadRun, read_attempts
from generator.commands.verify import check_hashes, check_verdicts
from generator.evidence.problems import Problem, Refused, listed, refusal, suggestion
from generator.evidence.records.receipts import Totals
from generator.ingest.tables.rows import write_rows
from generator.project.layout import Project
from generator.project.receipts.reader import status_of
from generator.project.releases.publication import Publication

__all__ = [
    "Added",
    "AttemptRow",
    "Built",
    "ComparisonReport",
    "Problem",
    "ReadoutReport",
    "Refused",
    "Released",
    "Verified",
    "add",
    "attempts",
    "build",
    "compare",
    "readout",
    "release",
    "verify",
]

_Path = str | os.PathLike[str]


class _DataFrame(Protocol):
    @property
    def columns(self) -> object: ...


class Added(NamedTuple):
    receipt: str  # as KIT/vN/RUN, which the other functions take
    readout: ReadoutReport
    rules: str | None  # how the rules of a new kit were chosen
    left_out: list[str]  # the columns that are not published
    notes: list[str]

    def __repr__(self) -> str:
        """Leave out the readout, which would fill a notebook's screen."""
        return f"Added(receipt={self.receipt!r}, rules={self.rules!r}, left_out={self.left_out}, notes={self.notes})"


class Released(NamedTuple):
    number: int
    id: str
    files: list[str]
    warnings: list[str]


class Built(NamedTuple):
    folder: Path
    drafts: list[str]  # the files that are not released, and so are only in a preview
    warnings: list[str]


class Verified(NamedTuple):
    receipt: str
    release_id: str
    caveat: str
    totals: Totals
    graded: int  # how many verdicts rest on a recorded grade, which cannot be recomputed


def add(kit: str, rows: Iterable[Mapping[str, object]] | _DataFrame, *, root: _Path = ".", **options: object) -> Added:
    """Score rows of results and write them as a draft receipt, making the kit if there is none."""
    with _rows_as_file(rows) as file:
        args = _arguments("add", [kit, file], root=root, **options)
        project, request = Project(args.root), request_of(args)
        request = request._replace(source=args.source or "Rows given to generator.api.add", has_file_names=False)
        added = add_run(project, request, _quietly)
    written, kit_version = added.written, added.kit
    status = status_of(Publication(project), kit_version, written.receipt.run_id)
    report = ReadRun(written.receipt, kit_version, written.readout, status).report
    receipt = f"{kit_version.ref}/{written.path.stem}"
    caveats = (f"{one.id}: {words}" for one in report.configurations for words in caveat_words(one.caveats))
    return Added(receipt, report, added.account, list(added.left_out), [*caveats, *notes_on(added)])


def readout(receipt: _Path, *, root: _Path = ".", **options: object) -> ReadoutReport:
    """Verify a receipt and return its figures."""
    return run_of(_arguments("readout", [receipt], root=root, **options)).report


def attempts(receipt: _Path, *, root: _Path = ".") -> list[AttemptRow]:
    """Verify a receipt and return each of its attempts, with its case and verdict. A data frame can be made of them."""
    return read_attempts(Publication(Project(Path(root))), os.fspath(receipt))


def compare(before: _Path, after: _Path | None = None, *, root: _Path = ".", **options: object) -> ComparisonReport:
    """Return what moved between two runs. With a limit such as `max_drop`, `gate.passed` says whether it held."""
    return comparison_of(_arguments("compare", [before, after] if after else [before], root=root, **options)).report


def release(*paths: _Path, note: str, root: _Path = ".", **options: object) -> Released:
    """Publish the drafts at `paths`, or every draft with `all=True`. It cannot be undone, so it needs `yes=True`."""
    args = _arguments("release", paths, note=note, root=root, **options)
    with plan_of(args) as plan:
        files = list(plan.record.added)
        if not args.yes:
            cause = f"nothing was released, because it was not confirmed. It would publish {listed(files, 50)}"
            raise refusal("", "", cause, "Give yes=True to publish these files for good.")
        released = plan.append()
    return Released(released.number, released.id, files, plan.warnings)


def build(*, root: _Path = ".", **options: object) -> Built:
    """Check everything and write the released site or, with `drafts=True`, a preview."""
    args = _arguments("build", [], root=root, **options)
    project = Project(args.root)
    folder = target_of(args, project)
    library, drafts = site.build(project, folder, _quietly, lambda: None, with_drafts=args.drafts)
    return Built(folder, drafts.releasable, library.audit.warnings)


def verify(bundle: _Path, **options: object) -> Verified:
    """Check a downloaded bundle's hashes, and score its outputs again."""
    args = _arguments("verify", [bundle], **options)
    opened = check_hashes(args.bundle, args.release_id)
    found = check_verdicts(opened, run_kit_code=args.run_kit_code)
    receipt = found.receipt
    return Verified(
        f"{receipt.kit_ref}/{receipt.run_id}", opened.release_id, receipt.caveat, receipt.totals, found.graded
    )


class _RefusingParser(Parser):
    def error(self, message: str) -> NoReturn:
        raise refusal("", "", message, f"`{self.prog} --help` lists the options.", "usage")


def _arguments(command: str, positional: Iterable[_Path], **options: object) -> Namespace:
    """Write keyword options as a command line, and parse it."""
    parser = make_parser(command, _RefusingParser)[1].parsers[command]
    actions = {
        flag[2:].replace("-", "_"): (flag, action)
        for flag, action in parser._option_string_actions.items()
        if flag not in ("-h", "--help")
    }
    words = []
    for name, value in options.items():
        if (key := name.removesuffix("_")) not in actions:  # `class_` and `pass_` stand for Python's reserved words
            raise refusal("", name, f"{command} has no such option", suggestion(name, actions), "usage")
        flag, action = actions[key]
        if value is None or value is False:
            continue
        if isinstance(value, Mapping):
            value = [f"{column}={setting}" for column, setting in value.items()]
        values = [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
        if len(values) > 1 and not isinstance(action.default, list):
            raise refusal("", name, f"this option takes one value, and got {len(values)}", "Give one.", "usage")
        words += [flag if item is True else f"{flag}={item}" for item in values]
    named = [os.fspath(word) for word in positional]
    return parser.parse_args([*words, "--", *named] if named else words, Namespace(words=[command, *words]))


@contextmanager
def _rows_as_file(rows: object) -> Iterator[Path]:
    """Yield the rows as a temporary file. A refusal inside the block speaks of the rows, and not of that file."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "rows.jsonl")
        try:
            write_rows(rows, file)
            yield file
        except Refused as refused:
            raise Refused(_about_rows(problem, file) for problem in refused.problems) from None


def _about_rows(problem: Problem, file: Path) -> Problem:
    where, cause, remedy = (text.replace(str(file), "rows") for text in (problem.file, problem.cause, problem.remedy))
    if "--" in remedy:
        remedy += ' In Python, an option like --model-from NAME is written model_from="NAME".'
    return Problem(where, problem.place.replace("line", "row"), cause, remedy, problem.code)


def _quietly(progress: str) -> None:
    pass
