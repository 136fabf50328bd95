"""The commands with which a reader checks a bundle, as a page prints them to be pasted into a shell."""

import shlex
from collections.abc import Iterable

from generator.evidence.paths import RECORD, RELEASES, SUMS
from generator.project.bundles import wheel
from generator.project.releases.ledger import Release
from generator.project.subjects import Subject

BUNDLE = "bundle.zip"
_ENVIRONMENT = "evidence-verifier"
_FETCH = 'import sys, urllib.request as r; [r.urlretrieve(url, url.split("/")[-1]) for url in sys.argv[1:]]'
_CHECK = "sha256sum --strict -c -"


def download(urls: Iterable[str]) -> str:
    """The command that saves each URL in the current folder, under its own name."""
    return " \\\n  ".join([f"python3 -c {shlex.quote(_FETCH)}", *map(shlex.quote, urls)])


def verify(release: Release, *, runs_code: bool) -> str:
    """Return the shell commands that install the verifier and run it on a bundle.

    They install the downloaded wheel, because anyone could publish a package of that name in a registry.
    """
    options = f"--release-id {release.id}" + (" --run-kit-code" if runs_code else "")
    steps = [
        f"python3 -m venv --clear {_ENVIRONMENT}",
        f"{_ENVIRONMENT}/bin/python -m pip install --quiet ./{wheel.NAME}",
        f"{_ENVIRONMENT}/bin/python -m generator verify {BUNDLE} {options}",
    ]
    return " &&\n".join(steps)


def hashes_only(release: Release, run: Subject) -> str:
    """Return the shell commands that check a bundle's files with `sha256sum`, starting from the release ID.

    They ignore the SHA256SUMS at the top of the bundle, because whoever altered a file could rewrite that too.
    """
    sums, folder = f"{release.folder}/{SUMS}", release.folder
    steps = [
        f'(zip="$PWD/{BUNDLE}" && cd "$(mktemp -d)" && unzip -q "$zip"',
        f'echo "{release.id}  {sums}" | {_CHECK}',
    ]
    listings = sorted({release.listing_of(run), release.listing_of(run.kit_version)})
    vouched_for = listings if release.record.lists else [f"{folder}/{RECORD}"]
    steps.append(f"grep -F {' '.join(f'-e {path}' for path in vouched_for)} {sums} | {_CHECK}")
    # The release lists prose at the path of its copy, and the bundle holds it in the kit's folder.
    at_own_paths = f"sed 's,  {RELEASES}/[0-9]*/files/,  ,' {' '.join(listings)}"
    kit, name = (text.replace(".", r"\.") for text in (run.ref, run.run))
    of_this_run = rf"  kits/{kit}/([^/]*$|examples/|prompts/|receipts/{name}\.(json$|parts/))"
    steps.append(f"{at_own_paths} |\ngrep -E '{of_this_run}' | {_CHECK})")
    return " &&\n".join(steps)
