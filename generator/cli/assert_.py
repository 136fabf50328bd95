from argparse import Namespace

from generator.cli.counts import say_totals
from generator.cli.terminal import progress, say, warn
from generator.evidence import formats
from generator.evidence.problems import Problems, near_miss, refusal, shown
from generator.evidence.receipt import make_receipt
from generator.project import receipts
from generator.project.kits import load_kit
from generator.project.layout import Project


def run(args: Namespace) -> int:
    project = Project(args.root)
    ref = project.resolve_kit(args.kit)
    problems = Problems()
    manifest = None
    ignored_in_manifest: set[str] = set()
    ignored_in_rows: set[str] = set()
    with problems.gathering():
        kit = load_kit(project, ref)
    with problems.gathering():
        if args.manifest:
            manifest = receipts.load_manifest(project.locate(args.manifest), args.mode, ignored_in_manifest)
        elif args.mode != formats.DEMO:
            raise refusal("--manifest", "", f"{args.mode} needs a manifest", "Give one; `import` and `run` write it.")
    with problems.gathering():
        progress(f"Reading {args.outputs}")
        rows = receipts.load_rows(project.locate(args.outputs), args.mode, ignored_in_rows)
    _note_ignored(args.manifest, ignored_in_manifest, formats.MANIFEST)
    _note_ignored(args.outputs, ignored_in_rows, formats.ATTEMPT)
    problems.raise_any()

    run_id = (manifest or {}).get("run_id") or args.run_id or (args.receipt.stem if args.receipt else "demo")
    if args.run_id not in (None, run_id):
        cause = f"--run-id is {shown(args.run_id)}, but the manifest says {shown(run_id)}"
        raise refusal(args.manifest, "run_id", cause, "Leave out --run-id, or change the manifest.")
    path = receipts.destination(project, kit, run_id, args.receipt)
    progress(f"Scoring {len(rows.rows):,} attempts")
    receipt = make_receipt(kit, args.mode, run_id, manifest, rows)
    receipts.write_receipt(project, path, receipt)
    say(f"Wrote {path} ({args.mode})")
    say_totals(receipt["totals"])
    return 0


def _note_ignored(file: str, keys: set[str], schema: formats.Schema) -> None:
    for key in sorted(keys)[:10]:
        match = None if key.startswith("usage.") else near_miss(key, schema["properties"])
        hint = f" Did you mean {shown(match)}?" if match else ""
        warn(f"note: {file}: the unknown key {shown(key)} is not copied into the receipt.{hint}")
