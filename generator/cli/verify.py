from argparse import Namespace

from generator.cli.counts import say_totals
from generator.cli.terminal import counted, say
from generator.evidence.problems import refusal
from generator.evidence.receipt import parse_receipt, verify_receipt
from generator.project.bundles import open_bundle
from generator.project.kits import tested_kit
from generator.project.publication import known_part
from generator.project.receipts import home_of


def run(args: Namespace) -> int:
    bundle = open_bundle(args.bundle)
    release = bundle.release
    if args.release_id and args.release_id.strip().lower() != release.id:
        cause = f"expected the release ID {args.release_id}, found {release.id} (release {release.label})"
        remedy = "Give the whole ID of the release that first published this receipt. If you did, do not trust it."
        raise refusal(str(args.bundle), "", cause, remedy)
    say(
        f"Hashes match: {counted(bundle.files, 'file')}, none missing or added.",
        f"Release {release.label}, ID {release.id}",
    )
    if "checks.py" in bundle.kit_files and not args.run_kit_code:
        cause = "the verdicts were not checked, because scoring would run this code of the kit's author"
        raise refusal(f"kits/{bundle.kit}/checks.py", "", cause, "Read it and, if you trust it, add --run-kit-code.")
    kit = tested_kit(bundle.kit, bundle.kit_files)
    receipt = parse_receipt(bundle.receipt, bundle.receipt_path)
    verify_receipt(receipt, kit, bundle.receipt_path)
    subject, counts = known_part(bundle.receipt_path).subject, {"cases": len(kit.cases), "controls": len(kit.controls)}
    recorded = release.record["receipts"].get(subject, {})
    if (
        (recorded.get("mode"), recorded.get("totals")) != (receipt["mode"], receipt["totals"])
        or release.record["kits"].get(kit.ref, counts) != counts
        or home_of(kit, receipt["run_id"]) != bundle.receipt_path
    ):
        cause = "the counts that the release records are not those of this kit and this run"
        raise refusal(f"{release.folder}/release.json", subject, cause, "Do not trust this bundle.")
    say(
        f"VERIFIED: {kit.ref} passes its self-test, and all {counted(len(receipt['attempts']), 'verdict')} of run "
        f"{receipt['run_id']} were scored again with the same result."
    )
    say_totals(receipt["totals"])
    say(
        receipt["caveat"],
        "",
        "This proves that these counts follow from these outputs under this kit's rules"
        + (", and that the files are those of the release that you named." if args.release_id else "."),
        "It does not prove that the outputs came from a model, that no run was withheld, that the answer key is right,",
        "or that no later notice corrects or withdraws this run. Latency, usage and charges are the caller's word.",
    )
    if origin := receipt.get("rescored_from"):
        say(
            f"The run was rescored from {origin['receipt']}. That receipt has a bundle of its own, and was not checked."
        )
    if not args.release_id:
        say("Nor does it prove who made the bundle: for that, pass --release-id with an ID from a trusted source.")
    return 0
