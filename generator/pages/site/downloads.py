"""The files that a site offers for download, such as results.csv, and the placeholders for those that were removed."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial

from generator.evidence import jsontext
from generator.evidence.receipts.parts import Part
from generator.evidence.records.attempts import Usage
from generator.evidence.records.receipts import ConfigurationCounts
from generator.evidence.records.verdicts import SetCounts, Verdict
from generator.library import addresses
from generator.library.library import Library, Run
from generator.library.prose.texts import attachments_of
from generator.pages.site.renderer import SiteFile, SiteFiles
from generator.pages.theme import Theme
from generator.project.bundles import wheel
from generator.project.bundles.writer import Archive, Bundler
from generator.project.layout import KIT_ROLES, receipt_path
from generator.project.releases.publication import Publication

_COLUMNS = (
    "configuration_id,case_id,class,repetition,attempt,decides_cell,outcome,parsed,schema_pass,task_pass,"
    "failed_fields,latency_ms,prompt_tokens,completion_tokens"
)
_LATER_COLUMNS = (
    "model_id,transport_status,finish_reason,cached_tokens,cache_write_tokens,reported_cost,"
    "graded_by,score,parts_passed,parts,hits,extras,misses,source_pass,altered"
)
_RECORDED_COLUMNS = (
    "status,receipt_sha256,configuration_id,recorded_accepted,recorded_attempted,missing_cells,graded_by"
)
_WORDS = {True: "true", False: "false", None: ""}
_FORMULA = re.compile(r"[\s\x00]*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_NO_USAGE = (",", ",,")


class Downloads:
    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._bundler = Bundler(publication)

    @contextmanager
    def writing(self, site: SiteFiles, run: Run, receipt: bytes, header: bytes) -> Iterator[Callable[[bytes], object]]:
        """Write a run's downloads, and yield a function with which the caller appends rows to results.csv."""
        site.add([_download(run, "receipt.json", receipt)])
        with site.create(addresses.download(run.subject, "results.csv")) as results:
            results.write(header)
            yield results.write
        if run.release:  # a draft has no bundle
            with site.create(addresses.download(run.subject, "bundle.zip")) as stream:
                self._bundler.write(run.subject, run.release, receipt, stream)

    def write_closed(self, site: SiteFiles, run: Run) -> None:
        """Write a withdrawn run's downloads or, for a removed run, placeholders that keep only its hash and counts."""
        path, results = receipt_path(run.subject), _recorded_csv(run)
        if path in self._publication.entries and run.release:
            with self.writing(site, run, self._publication.read(path), results):
                return
        receipt = tombstone(run.sha256, run.configurations)
        bundle = Archive().adding({"REMOVED.json": receipt}).sealed()
        files = {"receipt.json": receipt, "results.csv": results, "bundle.zip": bundle}
        site.add(_download(run, name, data) for name, data in files.items())


def _download(run: Run, name: str, data: bytes) -> SiteFile:
    return SiteFile(addresses.download(run.subject, name), data)


def tombstone(digest: str, configurations: Sequence[ConfigurationCounts] = ()) -> bytes:
    recorded = [{"id": counts.id} | jsontext.plain(counts) for counts in configurations]
    return jsontext.dump_document(
        {"status": "removed", "sha256": digest} | ({"recorded": recorded} if recorded else {})
    )


def copied_files(library: Library, theme: Theme) -> Iterator[SiteFile]:
    publication = library.publication
    for path, info in publication.files.items():
        if info.role in KIT_ROLES:
            yield _copy(publication, path, addresses.kit_file(path))
        elif info.role == "image" and path in publication.removed:
            yield _copy(publication, path, addresses.image(path))
    attached = {path for document in library.documents() for path in attachments_of(document)}
    for path in sorted(attached & publication.entries.keys()):
        yield _copy(publication, path, addresses.image(path))
    for release in publication.ledger.releases:
        for name in release.own_files:
            yield SiteFile(f"releases/{release.label}/{name}", publication.project.read(f"{release.folder}/{name}"))
    if any(run.release for run in library.runs.values()):
        yield SiteFile(addresses.VERIFIER, wheel.packed())
    for name, url in theme.assets.items():
        yield SiteFile(url, theme.asset(name))


def _copy(publication: Publication, path: str, url: str) -> SiteFile:
    if path in publication.entries:
        return SiteFile(url, publication.read(path))
    return SiteFile(url, tombstone(publication.entry(path).sha256))


def _cell(text: str) -> str:
    """Quote a text for CSV, with a leading apostrophe if a spreadsheet would run it as a formula.

    Every text is quoted, since some locales split at semicolons. The csv module would add a tenth to a large build.
    """
    return ("\"'" if _FORMULA.match(text) else '"') + text.replace('"', '""') + '"'


def csv_header(*, with_outputs: bool) -> bytes:
    """The first line of results.csv, with a byte-order mark so that Excel reads the file as UTF-8."""
    columns = [_COLUMNS, "output", _LATER_COLUMNS, "tool_calls"] if with_outputs else [_COLUMNS, _LATER_COLUMNS]
    return BOM_UTF8 + _csv_file([",".join(columns)])


def csv_lines(run: Run, part: Part, *, with_outputs: bool) -> bytes:
    cases = {case.id: f"{_cell(case.id)},{_cell(case.class_name)}" for case, _ in part.cases}
    shared_cells = cache(partial(_shared_cells, run))
    rows = io.BytesIO()  # joining and then encoding the lines would hold three copies
    for result in part.attempts:
        row = result.attempt
        name, outcome, ending, credit = shared_cells(
            row.configuration_id,
            result.decides,
            result.verdict,
            row.transport_status,
            row.finish_reason,
            row.source_pass,
            row.altered,
        )
        tokens, billing = _usage_cells(row.usage) if row.usage else _NO_USAGE
        output = calls = ""
        if with_outputs:
            output = "," + _cell(row.output or "")
            calls = "," + _cell(jsontext.dumps(jsontext.plain(row.tool_calls))) if row.tool_calls else ","
        line = (
            f"{name},{cases[row.case_id]},{row.repetition},{row.attempt},{outcome},{_number(row.latency_ms)},"
            f"{tokens}{output},{ending},{billing},{credit}{calls}\n"
        )
        rows.write(jsontext.encode(line))
    return rows.getvalue()


def _shared_cells(
    run: Run,
    configuration: str,
    decides: bool,
    verdict: Verdict,
    status: str | None,
    finish_reason: str | None,
    source_pass: bool | None,
    altered: str | None,
) -> tuple[str, str, str, str]:
    """The four groups of results.csv's columns that many rows share, and that are worth caching.

    The groups start at `configuration_id`, `decides_cell`, `model_id` and `graded_by`.
    """
    outcome, credit = _verdict_cells(run, verdict)
    return (
        _cell(configuration),
        f"{_WORDS[decides]},{outcome}",
        f"{_cell_or_nothing(run.models.get(configuration))},{status or ''},{_cell_or_nothing(finish_reason)}",
        f"{credit},{_WORDS[source_pass]},{_cell_or_nothing(altered)}",
    )


def _usage_cells(usage: Usage) -> tuple[str, str]:
    """The columns `prompt_tokens` and `completion_tokens`, and the columns from `cached_tokens` to `reported_cost`."""
    cached = usage.prompt_tokens_details
    caching = f"{_number(cached.cached_tokens)},{_number(cached.cache_write_tokens)}" if cached else ","
    return f"{_number(usage.prompt_tokens)},{_number(usage.completion_tokens)}", f"{caching},{_number(usage.cost)}"


def _verdict_cells(run: Run, verdict: Verdict) -> tuple[str, str]:
    """The columns from `outcome` to `failed_fields`, and the columns from `graded_by` to `misses`."""
    stages = f"{_WORDS[verdict.parsed]},{_WORDS[verdict.schema_pass]},{_WORDS[verdict.task_pass]}"
    failed = _cell(" ".join(verdict.failed_fields)) if verdict.failed_fields else ""
    graders = _cell_or_nothing(", ".join(run.graders[grader].name for grader in verdict.graded_by))
    score = "" if verdict.score is None else float(verdict.score)
    parts = f"{verdict.parts.count},{verdict.parts.of}" if verdict.parts else ","
    sets = sum(verdict.sets, SetCounts())
    members = f"{sets.hits},{sets.extras},{sets.misses}" if verdict.sets else ",,"
    return f"{verdict.outcome},{stages},{failed}", f"{graders},{score},{parts},{members}"


def _cell_or_nothing(text: str | None) -> str:
    return _cell(text) if text else ""


def _number(value: float | str | None) -> float | str:
    return "" if value is None else value


def _recorded_csv(run: Run) -> bytes:
    """The results.csv of a withdrawn or removed run, which has only the counts that its release recorded."""
    rows = [_RECORDED_COLUMNS]
    for c in run.configurations:
        counts = f"{c.task_acceptance.count},{c.task_acceptance.of},{c.missing_cells}"
        graders = _cell_or_nothing(", ".join(c.graded_by))
        rows.append(f"{run.standing.status},{run.sha256},{_cell(c.id)},{counts},{graders}")
    return BOM_UTF8 + _csv_file(rows)


def _csv_file(rows: list[str]) -> bytes:
    return jsontext.encode("\n".join([*rows, ""]))
