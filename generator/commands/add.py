"""The `add` command: turns files of results into a draft receipt, and creates a kit for them if none exists."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from generator.commands.kits import first_version, write_companions
from generator.commands.outputs import Written, record, summed_up
from generator.evidence import jsontext, limits
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.settings import read_settings
from generator.evidence.modes import RECORDED
from generator.evidence.names import run_slug
from generator.evidence.problems import listed, refusal, shown
from generator.evidence.receipts.parts import Part
from generator.evidence.receipts.provenance import Terms, check_manifest
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Grader
from generator.evidence.scoring.rules import RULES
from generator.evidence.scoring.scorer import score_attempt
from generator.ingest.columns.roles import Columns, remember_columns, remembered_columns
from generator.ingest.kits import readme
from generator.ingest.kits.cases import DEFAULT_CLASS
from generator.ingest.kits.documents import GivenRules, read_rules
from generator.ingest.kits.rule_choice import Chosen, KitMaker
from generator.ingest.results.grades import agrees_with_options, record_grades
from generator.ingest.results.models import refuse_namesakes
from generator.ingest.results.request import Request
from generator.ingest.results.sources import Results, Say, read_results
from generator.project import disk
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.receipts import reader
from generator.project.receipts.writer import Recording
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject
from generator.scaffold import starter
from generator.scaffold.writer import delete_kit, marked, refuse_obstacles, replace_kit, why_not_disposable


class Added(NamedTuple):
    kit: Kit
    written: Written
    account: str | None  # how the rules were chosen; None if the kit was there already
    columns: Columns | None  # by which the first table was read
    left_out: Sequence[str]  # the columns from which nothing was taken
    graders: list[Grader]  # whose verdicts were recorded
    notes: list[str]
    malformed: Attempt | None  # the first reply that is a format failure


def add_run(project: Project, request: Request, progress: Say) -> Added:
    request = request._replace(files=[project.locate(path) for path in request.files])
    given = read_rules(project.locate(request.rules)) if request.rules else None
    name = request.kit.removeprefix("kits/").partition("/")[0]
    if not any(ref.startswith(f"{name}/") for ref in project.kits):
        ref = first_version(project, request.kit)
        return _with_new_kit(project, ref, _with_run_id(project, ref, request, None), given, None, progress)
    ref, remembered = project.resolve_kit(request.kit), remembered_columns(project, name)
    request = _with_run_id(project, ref, request, remembered)
    if option := _option_that_sets_rules(request):
        obstacle = _why_not_replaceable(project, ref, request)
        if obstacle is None:
            return _with_new_kit(project, ref, request, given, remembered, progress)
        if not _has_rules(project, ref, given, request):
            remedy = f"Leave out {option} to use the kit's own rules. To change those, edit kit.yaml, or `revise`."
            raise refusal(f"kits/{ref}", "", f"{option} cannot replace this kit's rules: {obstacle}", remedy, "exists")
    return _to_existing_kit(project, load_kit(project, ref), request, remembered, progress)


def _option_that_sets_rules(request: Request) -> str | None:
    scores = request.scores
    options: dict[str, object] = {
        "--rules": request.rules,
        "--unwrap": request.unwrap,
        "--lists": request.choices.lists,
    }
    options |= {"--range": scores.ranges, "--pass": scores.pass_marks, "--better": scores.better}
    return next((option for option, value in options.items() if value), None)


def _has_rules(project: Project, ref: str, given: GivenRules | None, request: Request) -> bool:
    """Return whether the kit version `ref` already has the scoring rules that the command line asks for."""
    file = f"kits/{ref}/kit.yaml"
    settings = read_settings(project.read(file), Subject.parse(ref).version, file)
    if given:
        return replace(settings, sampling=given.settings.sampling, revision=None) == given.settings
    are_sets = any(RULES[rule.rule].counts_members for rule in settings.rules.values())
    if request.choices.lists not in (None, "unordered" if are_sets else "ordered"):
        return False
    return set(request.unwrap) <= set(settings.unwrap) and agrees_with_options(settings, request)


def _to_existing_kit(project: Project, kit: Kit, request: Request, remembered: Columns | None, progress: Say) -> Added:
    results = read_results(request, kit, kit.settings, remembered, progress)
    if request.limits or request.choices.title or request.choices.task or request.choices.labels:
        results.notes.append(f"--title, --limits, --task and --labels are for a new kit. {kit.folder} stays as it is.")
    if request.columns.class_name and {case.class_name for case in kit.ordered_cases} == {DEFAULT_CLASS}:
        results.notes.append(f"--class changed nothing, since {kit.folder} has no classes. Give it with a new kit.")
    run = _recording(project, kit, results, request, progress)
    written = record(project, run, reader.destination(project, kit, run.run_id, None))
    if results.columns:
        remember_columns(project, kit.name, results.columns)
    return _added(kit, written, None, results)


def _with_new_kit(
    project: Project, ref: str, request: Request, given: GivenRules | None, remembered: Columns | None, progress: Say
) -> Added:
    refuse_obstacles(project.root, [f"kits/{ref}/kit.yaml", "schemas/kit.schema.json"])
    results = read_results(request, None, given.settings if given else None, remembered, progress)
    progress("Making the kit")
    maker = KitMaker(ref, results, request, progress)
    chosen = maker.under(given) if given else maker.inferred()
    kit = chosen.kit
    run = _recording(project, kit, results, request, progress)
    home = reader.home_of(kit, run.run_id)
    with summed_up(run, project.root / home) as (new, written), disk.locked(project.root):
        progress(f"Writing {kit.folder}")
        now = Project(project.root)
        may_replace = _option_that_sets_rules(request)
        if (project.root / kit.folder).exists() and (not may_replace or _why_not_replaceable(now, ref, request)):
            remedy = "Move it away, or run the command again."
            raise refusal(kit.folder, "", "the new kit would be written here", remedy, "exists")
        receipt = new.files(home.removeprefix(f"{kit.folder}/"))
        replace_kit(project.root, ref, marked(chain(kit.files.items(), _prose(chosen, request).items(), receipt)))
        if results.columns:
            remember_columns(project, kit.name, results.columns)
        write_companions(project.root)
        if _discard_sample(now, ref):
            results.notes.append(f"Deleted the untouched sample, kits/{starter.SAMPLE}, so that it is not released.")
    return _added(kit, written, chosen.account, results)


def _added(kit: Kit, written: Written, account: str | None, results: Results) -> Added:
    outcomes = written.receipt.totals.outcomes
    attempts = (entry.attempt for entry in results.entries) if outcomes.parse or outcomes.schema else ()
    malformed = next((found for found in attempts if score_attempt(kit, found).outcome in ("parse", "schema")), None)
    if results.spare_verdicts:
        option = "--verdicts" if results.columns and results.columns.models else "--verdict"
        results.notes.append(
            f"{listed(results.spare_verdicts, 12)} may hold verdicts or scores, but played no part in these figures. "
            f"To use such a column, delete {kit.folder if account else 'this run'} and name it with {option}."
        )
    graders = results.manifest.graders
    return Added(kit, written, account, results.columns, results.left_out, graders, results.notes, malformed)


def _why_not_replaceable(project: Project, ref: str, request: Request) -> str | None:
    if obstacle := why_not_disposable(Publication(project), ref):
        return obstacle
    runs = [file.stem for file in (project.root / "kits" / ref / "receipts").glob("*.json")]
    others = [run for run in runs if run != run_slug(str(request.run_id))]
    return f"it holds the run {listed(others)}, which --run-id does not name" if others else None


def _discard_sample(project: Project, new_ref: str) -> bool:
    """Delete `init`'s sample kit once the author has a kit of their own, unless it was edited, cited or released."""
    if starter.SAMPLE not in project.kits or new_ref == starter.SAMPLE:
        return False
    if not starter.is_unused_sample(Publication(project), project.files):
        return False
    delete_kit(project.root, starter.SAMPLE.partition("/")[0])
    return True


def _prose(chosen: Chosen, request: Request) -> dict[str, bytes]:
    about = readme.for_results(chosen.kit, request.choices, chosen.account)
    stated = f"{request.limits}\n" if request.limits else readme.limits(chosen.kit, request.files[0].name)
    return {"README.md": jsontext.encode(about), "LIMITS.md": jsontext.encode(stated)}


def _recording(project: Project, kit: Kit, results: Results, request: Request, progress: Say) -> Recording:
    manifest = results.manifest
    own_id = f", whose own run ID is {shown(manifest.run_id)}" if manifest.run_id else ""
    manifest.source = request.source or f"Read from {listed((path.name for path in request.files), 20)}{own_id}"
    manifest.run_id = str(request.run_id)
    manifest.started_at = request.started_at or manifest.started_at
    if not request.models:
        refuse_namesakes(project, kit.name, manifest, results.named_after_files)
    if record_grades(kit, results.entries, request, is_table=bool(results.columns)):
        used = {grade.by for entry in results.entries for grade in (entry.attempt.grades or {}).values()}
        manifest.graders = [
            Grader(grader.id, request.grader_kind or grader.kind, request.graded_by or grader.name)
            for grader in results.graders
            if grader.id in used
        ]
    elif results.columns and results.columns.reason:
        results.notes.append("The kit recomputes each verdict and gives its own reason, so the source's are not kept.")
    are_several = len(request.files) > 1
    files = listed(path.name for path in request.files) if are_several else str(request.files[0])
    check_manifest(manifest, RECORDED, files)
    attempts = [
        (entry.attempt, f"{entry.place} of {entry.file}" if are_several else entry.place) for entry in results.entries
    ]

    def watch(part: Part) -> None:
        progress(f"Scoring case {part.start + 1:,} of {len(kit.cases):,}")

    return Recording(Terms(kit, RECORDED, manifest), manifest.run_id, attempts, files, watch=watch)


def _with_run_id(project: Project, ref: str, request: Request, remembered: Columns | None) -> Request:
    """Return the request with its run ID filled in.

    The default ID is a hash of the input files, so adding the same files twice does not make a second run.
    """
    if request.run_id:
        run_slug(request.run_id)  # refuses an ID that cannot name a file
        return request
    if remembered and not request.columns.reply and not request.columns.models:
        earlier = _digest_id(request, remembered)
        if f"kits/{ref}/receipts/{earlier}.json" in project.files:
            return request._replace(run_id=earlier)
    return request._replace(run_id=_digest_id(request, request.columns))


def _digest_id(request: Request, columns: Columns) -> str:
    names = [*columns.reply, *columns.models, *(path.name for path in request.files), *filter(None, [columns.rows])]
    digest = hashlib.sha256(jsontext.dump_line(names))
    for path in request.files:
        with disk.opened(path, limits.EVIDENCE_BYTES) as stream:
            while chunk := stream.read(limits.MIB):
                digest.update(chunk)
    return f"run-{digest.hexdigest()[:8]}"
