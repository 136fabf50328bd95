"""What git must be told about a project. A file that exists is never touched: a nested one does its job."""

from pathlib import Path

_KEEP_BYTES = b"* -text"
_ATTRIBUTES = b"# Evidence is hashed as raw bytes, so git must never convert line ends.\n%b\n" % _KEEP_BYTES
_OUTPUT = ("/public/", "/preview/", "/.*.new/", "/.*.old/", "/releases/.*/")


def attribute_files(root: Path) -> dict[str, bytes]:
    if _has_only(root / ".gitattributes", _KEEP_BYTES):
        return {".gitattributes": _ATTRIBUTES}
    return {"kits/.gitattributes": _ATTRIBUTES, "site/.gitattributes": _ATTRIBUTES}


def ignore_files(root: Path) -> dict[str, bytes]:
    file = root / ".gitignore"
    if not file.is_file() or f"/site{_OUTPUT[0]}".encode() in file.read_bytes().splitlines():
        return {".gitignore": "".join(f"/site{pattern}\n" for pattern in _OUTPUT).encode() + b"/.venv/\n.env\n"}
    return {"site/.gitignore": "".join(f"{pattern}\n" for pattern in _OUTPUT).encode()}


def enclosing_repository(root: Path) -> Path | None:
    folder = root.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def _has_only(file: Path, rule: bytes) -> bool:
    """True of a missing file too. Any other rule could override ours."""
    return not file.is_file() or [rule] == [
        line for line in file.read_bytes().splitlines() if line.strip() and not line.startswith(b"#")
    ]
