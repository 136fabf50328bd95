"""The files of a new project: its settings, the sample kit, git's attributes and ignore rules, and the workflow."""

import json
import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import generator
from generator.evidence import jsontext
from generator.evidence.modes import DEMO
from generator.evidence.receipts.provenance import Terms
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.new_kit import CasesFile, draft_kit
from generator.project import settings
from generator.project.bundles import wheel
from generator.project.editor_schemas import schema_comment
from generator.project.receipts import writer
from generator.project.receipts.reader import home_of
from generator.project.receipts.rows import read_attempts
from generator.project.releases.publication import Publication
from generator.providers import secrets
from generator.scaffold.writer import marked, why_not_disposable

STARTER = Path(__file__).with_name("starter_files")
SAMPLE = "sample/v1"
PLACEHOLDER_CASES = STARTER / "placeholder.jsonl"
_CITES_SAMPLE = rb"sample/v1|(?:evidence:/?|kits/)sample(?![\w-])"
_SAMPLE_TASK = (
    "Read a message to a restaurant. Say which meal it is about, and how many people will come. "
    "Where it does not say, the meal is unknown and guests is null."
)
WORKFLOW = ".github/workflows/release.yml"

_KEEP_BYTES = b"* -text"
_ATTRIBUTES = b"# Evidence is hashed as raw bytes, so git must never convert line ends.\n%b\n" % _KEEP_BYTES
_OUTPUT = ("/public/", "/preview/", "/.*.new/", "/.*.old/", "/releases/.*/")
_PIN_LINE = re.compile(rb'(?m)^( +GENERATOR: )"(.*)"')
# A git URL that is safe to commit: on another machine, with no credentials or query, and with no character that YAML
# or a shell would interpret.
_PUBLIC_PIN = re.compile(
    r"git\+(?:https?://|git://|ssh://git@)(?!127\.|0\.)[\w-]+(?:\.[\w-]+)+(?<!\.localhost)(?::[0-9]+)?/[\w./~%+-]+"
    r"@[0-9a-f]{40,64}(?:#subdirectory=[\w./-]+)?",
    re.ASCII,
)


def site_files() -> dict[str, bytes]:
    stated = schema_comment("site", settings.FILE).encode() + (STARTER / "site.yaml").read_bytes()
    return {settings.FILE: stated, "site/guides/.gitkeep": b"", "site/notices/.gitkeep": b""}


def sample_kit() -> dict[str, bytes]:
    """Return the sample kit's files, as a dict from path within the kit's folder to bytes.

    Its receipt is scored afresh on each call, so it is never out of date.
    """
    draft = draft_kit(SAMPLE, CasesFile(STARTER / "cases.jsonl"), Choices(task=_SAMPLE_TASK))
    lines = (STARTER / "attempts.jsonl").read_bytes().splitlines()
    attempts = read_attempts(jsontext.parse_lines(lines, "attempts.jsonl"), DEMO, "attempts.jsonl")
    with writer.scored(writer.Recording(Terms(draft.kit, DEMO, None), "demo", attempts, "attempts.jsonl")) as new:
        receipt = new.data
    prose = {name: (STARTER / name).read_bytes() for name in ("README.md", "LIMITS.md")}
    path = home_of(draft.kit, "demo").removeprefix(f"{draft.kit.folder}/")
    return dict(marked((draft.files | prose | {path: receipt}).items()))


def is_unused_sample(publication: Publication, paths: Iterable[str]) -> bool:
    """Whether the sample kit is unreleased, is as `init` wrote it, and is cited by no Markdown file in `paths`."""
    project = publication.project
    if f"kits/{SAMPLE}/receipts/demo.json" not in project.files or why_not_disposable(publication, SAMPLE):
        return False
    prose = (path for path in paths if path.endswith(".md") and not path.startswith(f"kits/{SAMPLE}/"))
    return not any(re.search(_CITES_SAMPLE, project.read(path)) for path in prose)


def attribute_files(root: Path) -> dict[str, bytes]:
    """Return the .gitattributes files that stop git from converting line ends, as a dict from path to bytes.

    If the project has its own rules at its root, the files go in kits/ and site/, where they take precedence.
    """
    if _has_own_rules(root / ".gitattributes"):
        return {"kits/.gitattributes": _ATTRIBUTES, "site/.gitattributes": _ATTRIBUTES}
    return {".gitattributes": _ATTRIBUTES}


def ignore_files(root: Path) -> dict[str, bytes]:
    """Return the path and bytes of the .gitignore to write. It goes in site/ if the root has the user's own."""
    file = root / ".gitignore"
    if not file.is_file() or f"/site{_OUTPUT[0]}".encode() in file.read_bytes().splitlines():
        return {".gitignore": "".join(f"/site{pattern}\n" for pattern in _OUTPUT).encode() + b"/.venv/\n.env\n"}
    return {"site/.gitignore": "".join(f"{pattern}\n" for pattern in _OUTPUT).encode()}


def enclosing_repository(root: Path) -> Path | None:
    folder = root.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def _has_own_rules(file: Path) -> bool:
    """Whether a .gitattributes file exists, and is other than ours apart from comments and blank lines."""
    if not file.is_file():
        return False
    rules = [line for line in file.read_bytes().splitlines() if line.strip() and not line.startswith(b"#")]
    return rules != [_KEEP_BYTES]


def workflow_file(pin: str) -> dict[str, bytes]:
    """The release workflow. `pin` is what pip installs: the project's wheel, or a git URL with a commit."""
    return {WORKFLOW: (STARTER / "release.yml").read_bytes().replace(b"@GENERATOR@", pin.encode())}


def pin_in(root: Path) -> str | None:
    """Return the wheel or git URL that the release workflow installs, or None if it has no `GENERATOR:` line."""
    match = _PIN_LINE.search(_workflow_in(root))
    return match[2].decode(errors="replace") if match else None


def repinned(root: Path, pin: str) -> dict[str, bytes]:
    """Return the release workflow's path and bytes, edited to install `pin`, which is a wheel or a git URL.

    Return an empty dict if `pin` is the project's wheel and the workflow has no step for installing wheels.
    """
    text = _workflow_in(root)
    if pin == wheel.CARRIED and b".whl" not in text:
        return {}
    return {WORKFLOW: _PIN_LINE.sub(lambda match: b'%b"%b"' % (match[1], pin.encode()), text, count=1)}


def _workflow_in(root: Path) -> bytes:
    return (root / WORKFLOW).read_bytes() if (root / WORKFLOW).is_file() else b""


def installed_pin() -> str:
    """The git URL and commit from which this generator was installed, or empty if CI could not use them."""
    beside = str(Path(generator.__file__).parents[1])
    for distribution in metadata.distributions(name="evidence-generator", path=[beside]):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if source := origin.get("vcs_info"):
            folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
            pin = f"{source['vcs']}+{origin['url']}@{source['commit_id']}{folder}"
            if _PUBLIC_PIN.fullmatch(pin) and not any(secrets.find_keys(pin.encode())):
                return pin
    return ""
