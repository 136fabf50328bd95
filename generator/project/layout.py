"""Where a project keeps its files, and what role each path has, such as receipt, prompt or guide."""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from generator.evidence import limits
from generator.evidence.names import LISTED_PATH, PORTABLE_PATH, collisions
from generator.evidence.paths import KIT_FILES, KIT_FOLDER, RELEASES
from generator.evidence.problems import Problems, refusal, shown, suggestion
from generator.project import disk, markdown
from generator.project.subjects import Subject, SubjectKind

SOURCES = ("kits", "templates", "site/guides", "site/notices", RELEASES)
DEFAULT_LANGUAGE = "en"
KIT_ROLES = ("definition", "prompt")
RUN_ROLES = ("receipt", "attempts")  # `attempts` is one part of a large receipt
MARKDOWN_ROLES = ("guide", "readme", "limits", "notice")
FROZEN_ROLES = (*KIT_ROLES, *RUN_ROLES)

# The ISO 639-1 codes, spelled out so that a guide named next.js.md is not taken for a translation.
_LANGUAGE_CODES = (
    "a[abefkmnrsvyz]|b[aeghimnors]|c[aehorsuvy]|d[aevz]|e[elnostu]|f[afijory]|g[adlnuv]|h[aeiortuyz]|i[adegikostu]|"
    "j[av]|k[agijklmnorsuvwy]|l[abginotuv]|m[ghiklnrsty]|n[abdeglnorvy]|o[cjmrs]|p[ailst]|qu|r[mnouw]|"
    "s[acdegiklmnoqrstuvw]|t[aeghiklnorstwy]|u[gkrz]|v[eio]|w[ao]|xh|y[io]|z[ahu]"
)
_LANGUAGE = rf"(?:\.(?P<language>(?:{_LANGUAGE_CODES})(?:-[A-Za-z]{{2,4}})?))?"
# Pictures, and the data files that a guide links to. Both are published only with a guide that uses them.
_ATTACHED = "png|jpe?g|gif|webp|avif|svg|csv|tsv|jsonl?|txt|ya?ml|py|ipynb|xlsx|parquet|pdf"
# Grouped by folder, because the patterns are slow to compile and many projects have no guides or notices.
_ROLES: dict[str, tuple[tuple[str, SubjectKind, str, int], ...]] = {
    "kits/": (
        *((role, "run" if role in RUN_ROLES else "version", path, limit) for role, path, limit in KIT_FILES),
        ("readme", "version", rf"{KIT_FOLDER}/README{_LANGUAGE}\.md", limits.TEXT_BYTES),
        ("limits", "version", rf"{KIT_FOLDER}/LIMITS{_LANGUAGE}\.md", limits.TEXT_BYTES),
    ),
    "site/guides/": (
        ("guide", "guide", rf"site/guides/(?P<name>[^/]+?){_LANGUAGE}\.md", limits.TEXT_BYTES),
        ("image", "image", rf"(?P<name>site/guides/.+\.(?i:{_ATTACHED}))", limits.DOCUMENT_BYTES),
    ),
    "site/notices/": (("notice", "notice", rf"site/notices/(?P<name>[^/]+?){_LANGUAGE}\.md", limits.TEXT_BYTES),),
}
_IGNORED = re.compile(r"\..*|.*(?:~|\.bak|\.orig|\.sw[op])|#.*#|__pycache__|Thumbs\.db|desktop\.ini")
_NOT_ON_WINDOWS = re.compile(r"(?i)(?:^|/)(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:[./]|$)|\.(?:/|$)")


class FileInfo(NamedTuple):
    """What a file's path tells: its role (like "receipt"), what it belongs to, its language and its size limit."""

    role: str
    subject: Subject
    language: str
    limit: int  # in bytes

    @property
    def kit(self) -> str:
        """The kit version that the file belongs to, like `pets/v1`, or "" for a guide, an image or a notice."""
        return self.subject.ref


@cache
def file_info_or_none(path: str) -> FileInfo | None:
    """Return a file's role and other details from its path, or None for a path that is never published."""
    roles = next((roles for folder, roles in _ROLES.items() if path.startswith(folder)), ())
    for role, kind, pattern, limit in roles:
        if match := re.fullmatch(pattern, path):
            found = match.groupdict()
            subject = Subject(kind, found["name"], found.get("version", ""), found.get("run", ""))
            return FileInfo(role, subject, found.get("language") or DEFAULT_LANGUAGE, limit)
    return None


def file_info(path: str) -> FileInfo:
    """Return a file's role and other details from its path, which must be one that can be published."""
    info = file_info_or_none(path)
    assert info, f"{path} has no role in a publication"
    return info


def receipt_path(run: Subject) -> str:
    return f"kits/{run.ref}/receipts/{run.run}.json"


def kit_order(ref: str) -> tuple[str, int]:
    subject = Subject.parse(ref)
    return subject.name, int(subject.version.removeprefix("v"))


def real(path: Path) -> Path:
    """Resolve a path's links. Unlike `Path.resolve` before Python 3.13, this does not raise on a loop."""
    return Path(os.path.realpath(path))


def is_ignored(name: str) -> bool:
    """Whether a name is that of a dotfile, or of something that an editor or a system left behind."""
    return bool(_IGNORED.fullmatch(name))


def walk(root: Path, folder: str, problems: Problems) -> Iterator[str]:
    """The ordinary files below a folder. A symbolic link is refused, because it could lead anywhere."""
    remedy = "Put an ordinary file or folder in its place."
    if (root / folder).is_symlink():
        problems.add(folder, "", "symbolic links are not followed", remedy)
    elif (root / folder).is_dir():
        for entry in sorted(os.scandir(root / folder), key=lambda entry: entry.name):
            path = f"{folder}/{entry.name}"
            if is_ignored(entry.name):
                continue
            if entry.is_symlink() or entry.is_dir():
                yield from walk(root, path, problems)
            elif entry.is_file():
                yield path
            else:
                problems.add(path, "", "this is not an ordinary file", remedy)


class Project:
    """A project's files as they were when first listed. Paths are from the root, with forward slashes."""

    def __init__(self, root: Path) -> None:
        if not (root / "kits").is_dir() and not (root / "site").is_dir():
            cause = "this is not a project: it has neither kits/ nor site/"
            raise refusal(str(root), "", cause, "Give --root DIR, or start one with `init DIR`.", "missing")
        self.root = root

    @cached_property
    def files(self) -> dict[str, FileInfo | None]:
        problems = Problems()
        site = ["site"] if (self.root / "site").is_symlink() else ["site/guides", "site/notices", RELEASES]
        files = {path: file_info_or_none(path) for top in ["kits", *site] for path in walk(self.root, top, problems)}
        problems.raise_any()
        return files

    @cached_property
    def kits(self) -> dict[str, list[str]]:
        """A dict from each kit version, like `pets/v1`, to the paths of its files. Older versions come first."""
        kits: dict[str, list[str]] = {}
        for path, info in self.files.items():
            if info and info.kit:
                kits.setdefault(info.kit, []).append(path)
        return {ref: kits[ref] for ref in sorted(kits, key=kit_order)}

    def refuse_misplaced_kits(self) -> None:
        problems = Problems()
        for path, info in self.files.items():
            if not info and path.startswith("kits/") and path.count("/") <= 3 and path.endswith("/kit.yaml"):
                remedy = "Move it to kits/<kit>/v<N>/, with a name of ASCII letters, digits, dots and hyphens."
                problems.add(path, "", "this kit is not in a kit version's folder", remedy)
        names = dict.fromkeys(Subject.parse(ref).name for ref in self.kits)
        problems.extend(collisions(((name, f"kits/{name}") for name in names), "kit name", ""))
        problems.raise_any()

    def resolve_kit(self, argument: str) -> str:
        """The kit version that an argument means: `name` is the newest, and `name/v1` or `kits/name/v1` is v1."""
        self.refuse_misplaced_kits()
        wanted = argument.replace("\\", "/").removeprefix("./").removeprefix("kits/").rstrip("/")
        matches = [ref for ref in self.kits if wanted in (ref, Subject.parse(ref).name)]
        if not matches:
            known = self.kits if "/" in wanted else dict.fromkeys(Subject.parse(ref).name for ref in self.kits)
            raise refusal("kits", "", f"there is no kit {shown(argument)}", suggestion(wanted, known), "missing")
        return matches[-1]

    def locate(self, argument: str | Path) -> Path:
        """Find a path from the command line, looking first in the current folder and then in the project's root."""
        path = Path(argument)
        return self.root / path if not path.exists() and (self.root / path).exists() else path

    def relative(self, path: Path) -> str | None:
        absolute, root = real(path), real(self.root)
        return absolute.relative_to(root).as_posix() if absolute.is_relative_to(root) else None

    def read(self, path: str) -> bytes:
        info = file_info_or_none(path)
        return disk.read(self.root / path, info.limit if info else limits.DOCUMENT_BYTES, path)

    def read_as_published(self, path: str) -> bytes:
        """Return a file's bytes as a release would store them, which for Markdown is without HTML comments."""
        data = self.read(path)
        return markdown.as_published(path, data) if file_info(path).role in MARKDOWN_ROLES else data


def check_portable(paths: list[str], beside: list[str]) -> None:
    """Refuse any of `paths` that would not work on every file system, or in a SHA256SUMS file.

    `beside` has the existing paths. A new path may not differ from one of them only in upper and lower case.
    """
    problems = Problems()
    taken = {name.casefold(): name for path in beside for name in _with_folders(path)} if paths else {}
    for path in paths:
        info = file_info_or_none(path)
        if not (LISTED_PATH if info and info.role == "image" else PORTABLE_PATH).fullmatch(path):
            remedy = "Rename it, with only ASCII letters, digits, dots, hyphens and underscores."
            problems.add(path, "", "this name is not portable", remedy)
        elif _NOT_ON_WINDOWS.search(path):
            cause = "this name is not portable: Windows reserves names like aux and nul, and drops a final dot"
            problems.add(path, "", cause, "Rename it.")
        elif info and info.role not in FROZEN_ROLES and path.endswith(suffix := f".{DEFAULT_LANGUAGE}.md"):
            problems.add(path, "", "English takes no language suffix", f"Rename it to {path.removesuffix(suffix)}.md.")
        elif others := [
            held for name in _with_folders(path) if (held := taken.setdefault(name.casefold(), name)) != name
        ]:
            cause = f"the name collides with {others[0]}, from which it differs only in letter case"
            problems.add(path, "", cause, "Rename it.")
    problems.raise_any()


def _with_folders(path: str) -> Iterator[str]:
    return accumulate(path.split("/"), "{}/{}".format)
