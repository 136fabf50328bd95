"""The `verify` command: prints what was checked in a downloaded run, and what that does and does not prove."""

from argparse import Namespace

from generator.cli.terminal import counted, say
from generator.commands.verify import Verified, check_hashes, check_verdicts
from generator.evidence.modes import PLAIN_CAVEATS
from generator.evidence.records.receipts import ConfigurationCounts

# The wording of other commands comes from the catalogues, which are too much code for `verify` to load.
_CAVEATS = {
    "missing": ("answer missing", "answers missing"),
    "never_run": ("planned answer never run", "planned answers never run"),
    "invalidated": ("answer left out as invalid", "answers left out as invalid"),
    "transport": ("answer lost to a failed request", "answers lost to failed requests"),
    "cut_off": ("reply cut off", "replies cut off"),
    "altered": ("output altered by its harness", "outputs altered by their harness"),
    "ungraded": ("answer undecided", "answers undecided"),
}


def verify_command(args: Namespace) -> int:
    bundle = check_hashes(args.bundle, args.release_id)
    say(
        f"Hashes match: {counted(len(bundle.files.digests), 'file')}, none missing or added.",
        f"Release {bundle.release_label}, ID {bundle.release_id}",
    )
    verified = check_verdicts(bundle, run_kit_code=args.run_kit_code)
    say(f"VERIFIED: {verified.receipt.kit_ref} passes its self-test, and {_what_was_checked(verified)}")
    if verified.readout:
        from generator.cli.counts import say_readout

        say_readout(verified.readout)
    else:
        say(*(_counts_in_words(counts, verified) for counts in verified.receipt.totals.configurations))
    say(PLAIN_CAVEATS[verified.receipt.mode], "")
    _say_what_that_proves(verified, has_release_id=bool(args.release_id))
    return 0


def _counts_in_words(counts: ConfigurationCounts, verified: Verified) -> str:
    accepted = counts.task_acceptance
    words = [f"accepted {accepted.count:,} of {accepted.of:,}"]
    for kind, (one, many) in _CAVEATS.items():
        if count := verified.caveats[counts.id, kind]:
            words.append(f"{count:,} {one if count == 1 else many}")
    if counts.graded_by:
        words.append(f"as graded by {' and '.join(counts.graded_by)}")
    return f"  {counts.id}: {', '.join(words)}"


def _what_was_checked(verified: Verified) -> str:
    run_id, attempts, graded = verified.receipt.run_id, verified.receipt.totals.attempts, verified.graded
    if not graded:
        return f"all {counted(attempts, 'verdict')} of run {run_id} were scored again with the same result."
    rest = f" The other {attempts - graded:,} were scored again with the same result." if attempts > graded else ""
    return (
        f"the counts of run {run_id} follow from its verdicts. {graded:,} of {counted(attempts, 'verdict')} rest on "
        f"recorded grades, as graded by {' and '.join(verified.graders)}: those grades were not recomputed.{rest}"
    )


def _say_what_that_proves(verified: Verified, *, has_release_id: bool) -> None:
    grounds = "these outputs and recorded grades" if verified.graded else "these outputs"
    release = ", and that the files are those of the release that you named" if has_release_id else ""
    say(
        f"This proves that these counts follow from {grounds} under this kit's rules{release}.",
        "It does not prove that the outputs came from a model, that no run was withheld, that the answer key is right,",
        "or that no later notice corrects or withdraws this run. Latency, usage and charges were not checked.",
    )
    if verified.graded:
        say("Grades are taken on trust too: nothing shows that a grade is right, or that the named grader gave it.")
    if origin := verified.receipt.rescored_from:
        say(f"The run was rescored from {origin.receipt}. That receipt has a bundle of its own, and was not checked.")
    if not has_release_id:
        say("Nor does it prove who made the bundle: for that, pass --release-id with an ID from a trusted source.")
