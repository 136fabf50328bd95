"""The files that a project needs as a git repository: attributes, ignore rules, and the release workflow."""

import json
import re
from importlib import metadata
from pathlib import Path

import generator
from generator.project.bundles import wheel
from generator.providers import secrets
from generator.scaffold.starter import STARTER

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


def attribute_files(root: Path) -> dict[str, bytes]:
    """The .gitattributes files to write: nested ones, which take precedence, if the project has its own rules."""
    if _has_only(root / ".gitattributes", _KEEP_BYTES):
        return {".gitattributes": _ATTRIBUTES}
    return {"kits/.gitattributes": _ATTRIBUTES, "site/.gitattributes": _ATTRIBUTES}


def ignore_files(root: Path) -> dict[str, bytes]:
    """The .gitignore to write: in site/, if the project has one of its own."""
    file = root / ".gitignore"
    if not file.is_file() or f"/site{_OUTPUT[0]}".encode() in file.read_bytes().splitlines():
        return {".gitignore": "".join(f"/site{pattern}\n" for pattern in _OUTPUT).encode() + b"/.venv/\n.env\n"}
    return {"site/.gitignore": "".join(f"{pattern}\n" for pattern in _OUTPUT).encode()}


def enclosing_repository(root: Path) -> Path | None:
    folder = root.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def _has_only(file: Path, rule: bytes) -> bool:
    """Whether a file holds no rule but this one, or does not exist."""
    return not file.is_file() or [rule] == [
        line for line in file.read_bytes().splitlines() if line.strip() and not line.startswith(b"#")
    ]


def workflow_file(pin: str) -> dict[str, bytes]:
    """The release workflow. `pin` is what pip installs: the project's wheel, or a git URL with a commit."""
    return {WORKFLOW: (STARTER / "release.yml").read_bytes().replace(b"@GENERATOR@", pin.encode())}


def pin_in(root: Path) -> str | None:
    """What a project's workflow installs, or None if it does not say in the way that `init` wrote."""
    match = _PIN_LINE.search(_read(root))
    return match[2].decode(errors="replace") if match else None


def repinned(root: Path, pin: str) -> dict[str, bytes]:
    """The project's workflow with a new pin. It is left alone if the pin is a wheel and it cannot install wheels."""
    text = _read(root)
    if pin == wheel.CARRIED and b".whl" not in text:
        return {}
    return {WORKFLOW: _PIN_LINE.sub(lambda match: b'%b"%b"' % (match[1], pin.encode()), text, count=1)}


def _read(root: Path) -> bytes:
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
