from argparse import Namespace

from generator.cli.counts import say_totals
from generator.cli.terminal import say
from generator.evidence.names import sha256
from generator.evidence.problems import refusal
from generator.evidence.receipt import parse_receipt, rescore_receipt
from generator.project import receipts
from generator.project.kits import load_kit
from generator.project.layout import Project, part_of
from generator.project.publication import Publication


def run(args: Namespace) -> int:
    project = Project(args.root)
    publication = Publication(project)
    source = receipts.find_receipt(project, args.receipt)
    inside = project.relative(source) or ""
    if inside in publication.removed:
        raise refusal(str(source), "", "this receipt was removed", "Its outputs must not be published again.")
    released = inside in publication.entries
    if args.run_id and not released:
        args.wrong_usage("--run-id names the new receipt of a released run; a draft keeps its ID")
    data = receipts.receipt_bytes(publication, source)
    old = parse_receipt(data, str(source))
    own_kit = f"{old['kit']}/{old['version']}"
    kit = load_kit(project, project.resolve_kit(args.to or (old["kit"] if released else own_kit)), publication.read)
    run_id = args.run_id or old["run_id"] + ("-rescored" if released and kit.ref == own_kit else "")
    new = rescore_receipt(old, kit, run_id, str(source))
    if released:
        if kit.ref == own_kit and new["attempts"] == old["attempts"]:
            cause = f"{kit.ref} gives the verdicts that this released receipt already has"
            raise refusal(str(source), "", cause, "Correct the key in a new version (`revise`), then rescore to it.")
        new["rescored_from"] = {"receipt": inside, "sha256": sha256(data)}
    elif "rescored_from" in old:
        new["rescored_from"] = old["rescored_from"]

    target = receipts.destination(project, kit, run_id, None) if part_of(inside) else source
    in_place = not released and target.resolve() == source.resolve()
    receipts.write_receipt(project, target, new, overwrite=in_place)
    if not released and not in_place:
        source.unlink()
    say(f"Wrote {target}, " + (f"which names {inside} as its origin." if released else f"which replaces {source}."))
    say(f"As recorded under {own_kit}:")
    say_totals(old["totals"])
    say(f"Scored under {kit.ref}:")
    say_totals(new["totals"])
    return 0
