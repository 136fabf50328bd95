"""Opening the files to import, each with the reader of its format."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from generator.evidence import limits
from generator.evidence.names import sha256
from generator.evidence.problems import Problems, refusal
from generator.evidence.records.values import Json
from generator.ingest.harnesses import provider
from generator.ingest.harnesses.formats import is_eval_log, kind_of, wrong_kind
from generator.ingest.harnesses.inspect import log as inspect
from generator.ingest.harnesses.lm_eval import log as lm_eval
from generator.ingest.harnesses.log import Log, Source
from generator.ingest.harnesses.promptfoo import log as promptfoo
from generator.ingest.tables import inputs
from generator.project import disk
from generator.providers.batches import read_documents

_READERS: dict[str, Callable[[Source], Log]] = {
    "provider": provider.read,
    "promptfoo": promptfoo.read,
    "inspect": inspect.read,
    "lm-eval": lm_eval.read,
}


def read_logs(
    files: list[tuple[Path, str]], id_key: str | None, progress: Callable[[str], None], *, makes_kit: bool
) -> list[Log]:
    """`files` come with their formats. lm-eval's summary may be among them: its samples' reader finds it anyway."""
    problems = Problems()
    logs, summaries = [], []
    digests: dict[str, Path] = {}
    for path, format_ in files:
        progress(f"Reading {path}")
        with problems.gathering():
            documents = _documents(path, format_, digests)
            first = next(documents, None)
            kind = kind_of(first[1]) if first else None
            if first is None:  # as the error file of a batch that had no error is
                logs.append(Log(str(path), [], [], format_))
            elif (kind, format_) == ("summary", "lm-eval"):
                summaries.append(path)
            elif kind not in (None, format_):
                raise wrong_kind(str(path), str(kind), format_)
            else:
                logs.append(_READERS[format_](Source(path, chain([first], documents), id_key, makes_kit)))
                logs[-1].format = format_
    problems.raise_any()
    if any(log.records for log in logs):
        return logs
    if summaries:
        raise wrong_kind(str(summaries[0]), "summary", "lm-eval")
    names = ", ".join(str(path) for path, _ in files)
    raise refusal(names, "", "there is nothing to import", "Give a file that holds results.", "missing")


def _documents(path: Path, format_: str, digests: dict[str, Path]) -> Iterator[tuple[str, Json]]:
    """`digests` are those of the files before it, and gains its own."""
    file, is_eval = str(path), is_eval_log(path)
    if is_eval and format_ != "inspect":
        raise wrong_kind(file, "inspect", format_)
    data = disk.read(path, limits.EVIDENCE_BYTES) if is_eval else inputs.read(path)
    if data.startswith(inputs.ZIP_MARK) and not is_eval:
        raise refusal(file, "", "this is a spreadsheet, not JSON", "Give it to `add`, which reads tables.", "syntax")
    digest = sha256(data)
    if digest in digests and data.strip():
        cause = f"this file is given twice: it has the same content as {digests[digest]}"
        raise refusal(file, "", cause, "Give it once. A copy is not another repetition.", "duplicate")
    digests[digest] = path
    return iter([("", inspect.unpack_eval(data, file))]) if is_eval else read_documents(data, file)
