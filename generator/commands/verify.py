"""The `verify` command: checks a downloaded run without needing a project. The checks are in `evidence.bundle`.

The `figures` package is imported only if the kit reports more than plain counts, such as scores.
"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from generator.evidence import jsontext
from generator.evidence.bundle import Bundle, kit_in, open_bundle, verify_run
from generator.evidence.kits.kit import Kit
from generator.evidence.receipts.parts import Part
from generator.evidence.records.receipts import Receipt
from generator.evidence.scoring.scorer import is_cut_off
from generator.project.bundles.download import read_download
from generator.project.workers import on_every_core
from generator.providers.output_files import read_output_file

if TYPE_CHECKING:
    from generator.figures.records import Readout


class Verified(NamedTuple):
    receipt: Receipt
    graded: int  # how many verdicts rest on a recorded grade, which nothing here can recompute
    caveats: Counter[tuple[str, str]]  # how many answers have each caveat, by configuration and kind
    readout: "Readout | None"  # None if the receipt's counts are the kit's only figures

    @property
    def graders(self) -> list[str]:
        return list(dict.fromkeys(name for counts in self.receipt.totals.configurations for name in counts.graded_by))


def check_hashes(path: Path, release_id: str | None) -> Bundle:
    return open_bundle(read_download(path), release_id)


def check_verdicts(bundle: Bundle, *, run_kit_code: bool) -> Verified:
    """Run the kit's self-test, score every output again, and compare the counts with the release's."""
    kit, stored = kit_in(bundle, read_output_file, run_kit_code=run_kit_code), bundle.read_receipt()
    if _has_only_counts(kit):
        found = verify_run(bundle, kit, stored, lambda part: (_graded(part), _caveats(kit, part)), on_every_core)
        graded, caveats = zip(*found, strict=True)
        return Verified(stored.receipt, sum(graded), sum(caveats, _stated_caveats(stored.receipt)), None)

    from generator.figures.readout import summarise
    from generator.figures.sums import Summer

    summer = Summer(kit)
    summed = verify_run(bundle, kit, stored, lambda part: (_graded(part), summer(part)), on_every_core)
    graded, sums = zip(*summed, strict=True)
    return Verified(stored.receipt, sum(graded), Counter(), summarise(stored.receipt, kit, sums))


def _has_only_counts(kit: Kit) -> bool:
    gives_partial_credit = any(field.counts_members or field.may_have_parts for field in kit.fields)
    return not gives_partial_credit and "headline" not in jsontext.plain(kit.settings)


def _graded(part: Part) -> int:
    return sum(bool(result.verdict.graded_by) for result in part.attempts)


def _stated_caveats(receipt: Receipt) -> Counter[tuple[str, str]]:
    counts = Counter({(own.id, "missing"): own.missing_cells for own in receipt.totals.configurations})
    for configuration in receipt.manifest.configurations if receipt.manifest else ():
        counts[configuration.id, "never_run"] = configuration.never_run or 0
        counts[configuration.id, "invalidated"] = configuration.invalidated or 0
    return counts


def _caveats(kit: Kit, part: Part) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for result in part.attempts:
        if result.decides:
            attempt, outcome = result.attempt, result.verdict.outcome
            if outcome in ("transport", "ungraded"):
                counts[attempt.configuration_id, outcome] += 1
            if outcome != "transport" and not attempt.refusal and is_cut_off(kit, attempt):
                counts[attempt.configuration_id, "cut_off"] += 1
            if attempt.altered:
                counts[attempt.configuration_id, "altered"] += 1
    return counts
