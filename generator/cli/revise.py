from argparse import Namespace

from generator.cli.terminal import note, say, say_list
from generator.cli.usage.commands import command_line
from generator.commands.revise import revise_kit
from generator.project.layout import Project


def run(args: Namespace) -> int:
    revised = revise_kit(Project(args.root), args.kit, args.reason)
    old, new = revised.old, revised.new
    say(f"Wrote kits/{new}, a copy of {old} without its receipts.")
    if revised.old_is_removed:
        note(f"{old} was removed. Take what it leaked out of the copy before you release it.")
    elif not revised.old_is_released:
        note(f"{old} is not released, so you could also edit it in place and delete kits/{new}.")
    say("Next:", f"  Make the change in kits/{new}, then: {command_line(args.root, 'check', new)}")
    say_list(
        "  If the inputs stay the same, score the earlier outputs under the new key:",
        [f"  {command_line(args.root, 'rescore', str(receipt), '--to', new)}" for receipt in revised.receipts],
    )
    say(f"  {command_line(args.root, 'release', f'kits/{new}', '--note', args.reason)}")
    return 0
