"""What `add` does, in order. Nothing is written until the run is scored."""

import hashlib
from itertools import chain
from typing import NamedTuple

from generator.commands.assert_ import Written, record, summed_up
from generator.commands.new import first_version, write_companions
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
from generator.evidence.scoring.scorer import score_attempt
from generator.ingest.kits import readme
from generator.ingest.kits.rule_choice import Chosen, GivenRules, KitMaker, holds_scores, read_rules
from generator.ingest.results.request import Request
from generator.ingest.results.sources import Say, Source, read_source
from generator.ingest.results.table import Columns
from generator.project import disk
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.receipts import reader
from generator.project.receipts.writer import Recording
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject
from generator.scaffold import starter
from generator.scaffold.untouched import marked, why_not_disposable
from generator.scaffold.writer import delete_kit, refuse_obstacles, replace_kit


class Added(NamedTuple):
    kit: Kit
    written: Written
    account: str | None  # of how the rules were chosen; None if the kit was there already
    columns: Columns | None  # that a table was read by
    graders: list[Grader]  # whose verdicts were recorded
    notes: list[str]
    malformed: Attempt | None  # the first reply that is a format failure


def add_run(project: Project, request: Request, progress: Say) -> Added:
    request = request._replace(files=[project.locate(path) for path in request.files])
    given = read_rules(project.locate(request.rules)) if request.rules else None
    if request.run_id:
        run_slug(request.run_id)
    name = request.kit.removeprefix("kits/").partition("/")[0]
    if not any(ref.startswith(f"{name}/") for ref in project.kits):
        return _with_new_kit(project, first_version(project, request.kit), request, given, progress)
    ref = project.resolve_kit(request.kit)
    if given or request.unwrap:
        obstacle = _why_not_replaceable(project, ref, request)
        if obstacle is None:
            return _with_new_kit(project, ref, request, given, progress)
        if not _has_rules(project, ref, given, request):
            option = "--rules" if given else "--unwrap"
            remedy = f"Leave out {option} to add a run under the kit's own. To change them, edit kit.yaml, or `revise`."
            raise refusal(f"kits/{ref}", "", f"{option} cannot replace this kit's rules: {obstacle}", remedy, "exists")
    return _to_existing_kit(project, load_kit(project, ref), request, progress)


def _has_rules(project: Project, ref: str, given: GivenRules | None, request: Request) -> bool:
    """Whether a kit already has what --rules or --unwrap asks for."""
    file = f"kits/{ref}/kit.yaml"
    if given:
        return project.read(file) == given.files["kit.yaml"]
    return set(request.unwrap) <= set(read_settings(project.read(file), Subject.parse(ref).version, file).unwrap)


def _to_existing_kit(project: Project, kit: Kit, request: Request, progress: Say) -> Added:
    source = read_source(request, kit, kit.settings, progress)
    if request.limits or request.choices.task or request.choices.labels:
        source.notes.append(f"--limits, --task and --labels are for a new kit. {kit.folder} stays as it is.")
    run = _recording(kit, source, request, progress)
    written = record(project, run, reader.destination(project, kit, run.run_id, None))
    return _added(kit, written, None, source)


def _with_new_kit(project: Project, ref: str, request: Request, given: GivenRules | None, progress: Say) -> Added:
    refuse_obstacles(project.root, [f"kits/{ref}/kit.yaml", "schemas/kit.schema.json"])
    source = read_source(request, None, given.settings if given else None, progress)
    progress("Making the kit")
    maker = KitMaker(ref, source, request, progress)
    chosen = maker.under(given) if given else maker.inferred()
    kit = chosen.kit
    run = _recording(kit, source, request, progress)
    home = reader.home_of(kit, run.run_id)
    with summed_up(run, project.root / home) as (new, written), disk.locked(project.root):
        progress(f"Writing {kit.folder}")
        now = Project(project.root)
        may_replace = given or request.unwrap
        if (project.root / kit.folder).exists() and (not may_replace or _why_not_replaceable(now, ref, request)):
            remedy = "Move it away, or run the command again."
            raise refusal(kit.folder, "", "this is in the new kit's place", remedy, "exists")
        receipt = new.files(home.removeprefix(f"{kit.folder}/"))
        replace_kit(project.root, ref, marked(chain(kit.files.items(), _prose(chosen, request).items(), receipt)))
        write_companions(project.root)
        if _discard_sample(now, ref):
            source.notes.append(f"Deleted the untouched sample, kits/{starter.SAMPLE}, so that it is not released.")
    return _added(kit, written, chosen.account, source)


def _added(kit: Kit, written: Written, account: str | None, source: Source) -> Added:
    outcomes = written.receipt.totals.outcomes
    attempts = (entry.attempt for entry in source.entries) if outcomes.parse or outcomes.schema else ()
    malformed = next((found for found in attempts if score_attempt(kit, found).outcome in ("parse", "schema")), None)
    return Added(kit, written, account, source.columns, source.manifest.graders, source.notes, malformed)


def _why_not_replaceable(project: Project, ref: str, request: Request) -> str | None:
    if obstacle := why_not_disposable(Publication(project), ref):
        return obstacle
    runs = [file.stem for file in (project.root / "kits" / ref / "receipts").glob("*.json")]
    others = [run for run in runs if run != run_slug(_run_id(request))]
    return f"it holds the run {listed(others)}, which --run-id does not name" if others else None


def _discard_sample(project: Project, new_ref: str) -> bool:
    """`release --all` would publish it for ever beside the author's own kit."""
    if starter.SAMPLE not in project.kits or new_ref == starter.SAMPLE:
        return False
    prose = (project.read(path) for path in project.files if path.startswith("site/") and path.endswith(".md"))
    is_cited = any(starter.SAMPLE.encode() in text for text in prose)
    is_ours = (project.root / "kits" / starter.SAMPLE / "receipts/demo.json").exists()
    if is_cited or not is_ours or why_not_disposable(Publication(project), starter.SAMPLE):
        return False
    delete_kit(project.root, starter.SAMPLE.partition("/")[0])
    return True


def _prose(chosen: Chosen, request: Request) -> dict[str, bytes]:
    kit = chosen.kit
    has_keys = any(case.expected for case in kit.ordered_cases)
    credit = readme.Credit(request.files[0].name, has_keys, chosen.account, request.choices.task)
    stated = f"{request.limits}\n" if request.limits else readme.limits(kit, credit)
    return {"README.md": jsontext.encode(readme.readme(kit, credit)), "LIMITS.md": jsontext.encode(stated)}


def _recording(kit: Kit, source: Source, request: Request, progress: Say) -> Recording:
    manifest = source.manifest
    own_id = f", whose own run ID is {shown(manifest.run_id)}" if manifest.run_id else ""
    manifest.source = request.source or f"Read from {listed((path.name for path in request.files), 20)}{own_id}"
    manifest.run_id = _run_id(request)
    _record_grades(kit, source, request)
    files = listed(path.name for path in request.files) if len(request.files) > 1 else str(request.files[0])
    check_manifest(manifest, RECORDED, files)
    are_several = len(request.files) > 1
    attempts = [
        (entry.attempt, f"{entry.place} of {entry.file}" if are_several else entry.place) for entry in source.entries
    ]

    def watch(part: Part) -> None:
        progress(f"Scoring case {part.start + 1:,} of {len(kit.cases):,}")

    return Recording(Terms(kit, RECORDED, manifest), manifest.run_id, attempts, files, watch=watch)


def _record_grades(kit: Kit, source: Source, request: Request) -> None:
    """Under a graded rule the source's verdicts are that field's grades. Otherwise they only stand beside ours."""
    graded = [field.name for field in kit.graded_fields]
    if not graded and holds_scores(source):
        cause = "the column holds scores between 0 and 1, which say neither pass nor fail"
        remedy = "Name a column of verdicts, or none. Scores need a field with the rule `graded`."
        raise refusal(str(request.files[0]), "--verdict", cause, remedy, "ambiguous")
    if not graded or not any(entry.grade for entry in source.entries):
        return
    if len(graded) > 1:
        cause = f"the source has one verdict for each reply, and {shown(kit.ref)} grades {listed(graded)}"
        raise refusal(str(request.files[0]), "--verdict", cause, "Keep one graded field, or use `review`.", "ambiguous")
    for entry in source.entries:
        if entry.grade:
            entry.attempt.grades = {graded[0]: entry.grade}
        if source.columns:
            entry.attempt.source_pass = None  # the kit's own `pass` says what a grade is worth
    source.manifest.graders = [
        Grader(grader.id, request.grader_kind or grader.kind, request.graded_by or grader.name)
        for grader in source.graders
    ]


def _run_id(request: Request) -> str:
    """The same files, read for the same replies, are the same run."""
    if request.run_id:
        return request.run_id
    names = [*request.columns.reply, *request.columns.models, *(path.name for path in request.files)]
    names += filter(None, [request.rows])
    digest = hashlib.sha256(jsontext.dump_line(names))
    for path in request.files:
        with disk.opened(path, limits.EVIDENCE_BYTES) as stream:
            while chunk := stream.read(limits.MIB):
                digest.update(chunk)
    return f"run-{digest.hexdigest()[:8]}"
