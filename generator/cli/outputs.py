"""The commands that score saved outputs: `assert` and `validate`."""

from argparse import Namespace

from generator.cli.counts import say_new_receipt
from generator.cli.terminal import counted, note, progress, say, say_list
from generator.commands.outputs import SavedRun, score_saved
from generator.evidence import limits
from generator.evidence.kits.selftest import validate
from generator.evidence.problems import Refused, shown
from generator.project import disk
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.providers.output_files import read_output_file


def assert_command(args: Namespace) -> int:
    saved = SavedRun(args.kit, args.mode, args.outputs, args.manifest, args.run_id, args.receipt)
    written = score_saved(Project(args.root), saved, progress, note)
    say_new_receipt(written, args.root)
    return 0


def validate_command(args: Namespace) -> int:
    try:
        project = Project(args.root)
        kit = load_kit(project, project.resolve_kit(args.kit))
        files = ((disk.read(project.locate(file), limits.EVIDENCE_BYTES), file) for file in args.files)
        findings = validate(kit, (row for data, file in files for row in read_output_file(data, file)))
    except Refused:
        say("FAIL: the input could not be checked")
        raise
    if findings:
        lines = (
            f"{kind}: case {shown(case_id)}: {detail}" + (f" ({where})" if where else "")
            for kind, case_id, detail, where, _ in findings
        )
        say_list(f"FAIL: {counted(len(findings), 'finding')} against {kit.ref}", lines, most=200)
        return 1
    say(f"PASS: {counted(len(kit.cases), 'case')} of {kit.ref}, each answered once and accepted.")
    if kit.unjudged:
        say(f"Nobody judged these fields, so a person must read them: {', '.join(kit.unjudged)}.")
    say("This holds for these cases only, and supports no claim about a model's accuracy.")
    return 0
