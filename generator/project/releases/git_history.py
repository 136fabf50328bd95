"""Comparing the ledger of releases with an earlier git commit.

The chain of hashes alone cannot show that the newest releases were deleted, or that all were rewritten.
"""

import shutil
import subprocess
from pathlib import Path

from generator.evidence.paths import RELEASES
from generator.evidence.problems import Problems, refusal, shown
from generator.project.layout import Project
from generator.project.releases.ledger import TWO_BRANCHES


def check_only_grew(project: Project, ref: str) -> int:
    """Refuse if any release in the git commit `ref` has since changed or gone. Return how many that commit had."""
    if not shutil.which("git"):
        raise refusal("--since", "", "git is not installed", "Install it, or leave out --since.", "system")
    tree = _git(project.root, ref, "ls-tree", "-r", "-z", "--end-of-options", ref, "--", RELEASES)
    then = {
        path: details.split()[2]
        for details, _, path in (line.partition("\t") for line in tree.split("\0"))
        if path.endswith("/SHA256SUMS") and path.count("/") == 3
    }
    kept = [path for path in then if path in project.files]
    digests = _git(project.root, ref, "hash-object", "--no-filters", "--", *kept).split() if kept else []
    now = dict(zip(kept, digests, strict=True))
    problems = Problems()
    for path, digest in then.items():
        if path not in now:
            cause = f"the ledger was shortened: this release exists at {ref}"
            problems.add(
                path, "", cause, "Restore it or, if this branch is only behind, merge that one first.", "ledger"
            )
        elif now[path] != digest:
            cause = f"the ledger was rewritten: this release differs from the one at {ref}"
            problems.add(path, "", cause, f"Restore it. {TWO_BRANCHES}", "ledger")
    problems.raise_any()
    return len(then)


def _git(root: Path, ref: str, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        cause = f"git cannot read {shown(ref)}: {done.stderr.strip()}"
        raise refusal("--since", "", cause, "Name a commit, branch or tag that this clone has fetched.", "missing")
    return done.stdout
