"""Packing this generator as a Python wheel. It is not on PyPI, so each project and its site hold a copy.

The wheel is packed from the files that are running, so a checkout and an installation give the same bytes.
"""

import base64
import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import generator
from generator.project import file_cache
from generator.project.bundles.writer import Archive
from generator.project.layout import is_ignored

_DISTRIBUTION = f"evidence_generator-{generator.__version__}"
NAME = f"{_DISTRIBUTION}-py3-none-any.whl"
FOLDER = "site/generator"  # in a project
CARRIED = f"{FOLDER}/{NAME}"

_PACKAGE = Path(generator.__file__).parent
_RECORD = f"{_DISTRIBUTION}.dist-info/RECORD"
_WHEEL = b"Wheel-Version: 1.0\nGenerator: evidence-generator\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def packed() -> bytes:
    """Pack the running generator as a wheel, and return the wheel's bytes."""
    files = _files()
    source = zlib.ZLIB_RUNTIME_VERSION.encode() + files[_RECORD]  # the record has the hash of every other file
    if not (data := file_cache.load("wheel", source)):
        data = Archive().adding(files).packed
        file_cache.store("wheel", source, data)
    return data


def carried_in(root: Path) -> list[str]:
    """The wheels of the generator, of any version, that a project holds."""
    return sorted(f"{FOLDER}/{file.name}" for file in (root / FOLDER).glob("evidence_generator-*.whl"))


def carries_another(root: Path) -> bool:
    """Whether the project holds a wheel of the generator that differs from the running generator.

    The files inside the wheels are compared, because the same files can compress to different bytes.
    """
    if not carried_in(root):
        return False
    try:
        with zipfile.ZipFile(root / CARRIED) as theirs:
            return theirs.read(_RECORD) != _files()[_RECORD]
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error):
        return True


def _files() -> dict[str, bytes]:
    files = {path: Path(source).read_bytes() for path, source in _sources().items()}
    files |= _metadata(files["generator/pyproject.toml"])
    lines = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in sorted(files.items())]
    return files | {_RECORD: "".join([*lines, f"{_RECORD},,\n"]).encode()}


def _sources() -> dict[str, str]:
    """Return a dict from each path inside the wheel to the file on disk that goes there.

    In a git checkout, the templates and pyproject.toml are beside the package instead of inside it.
    """
    sources = dict(_files_below(str(_PACKAGE), "generator"))
    if "generator/pyproject.toml" not in sources:
        sources["generator/pyproject.toml"] = str(_PACKAGE.parent / "pyproject.toml")
        sources |= _files_below(str(_PACKAGE.parent / "templates"), "generator/templates")
    return sources


def _files_below(folder: str, name: str) -> Iterator[tuple[str, str]]:
    for entry in os.scandir(folder):
        if is_ignored(entry.name):
            continue
        if entry.is_dir():
            yield from _files_below(entry.path, f"{name}/{entry.name}")
        else:
            yield f"{name}/{entry.name}", entry.path


def _metadata(pyproject: bytes) -> dict[str, bytes]:
    import tomllib

    project = tomllib.loads(pyproject.decode())["project"]
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {generator.__version__}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in project["dependencies"]),
    ]
    for extra, requirements in project["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}", *(f'Requires-Dist: {one}; extra == "{extra}"' for one in requirements)]
    scripts = ["[console_scripts]", *(f"{name} = {target}" for name, target in project["scripts"].items())]
    folder = f"{_DISTRIBUTION}.dist-info"
    return {
        f"{folder}/METADATA": "\n".join([*lines, ""]).encode(),
        f"{folder}/entry_points.txt": "\n".join([*scripts, ""]).encode(),
        f"{folder}/WHEEL": _WHEEL,
    }


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
