"""A folder of wheels for pip, made of the packages installed here, so that no test needs a registry."""

import re
import tomllib
from importlib.metadata import distribution
from zipfile import ZipFile

from packaging.requirements import Requirement

from tests.support.projects import REPOSITORY


def fill(folder):
    """Pack everything that the generator depends on. Returns the variables that keep pip to this folder."""
    folder.mkdir()
    declared = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    waiting, packed = [Requirement(line) for line in declared], set()
    while waiting:
        wanted = waiting.pop()
        package = distribution(wanted.name)
        if package.name in packed:
            continue
        packed.add(package.name)
        _pack(package, folder)
        for needed in map(Requirement, package.requires or []):
            if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in ["", *wanted.extras]):
                waiting.append(needed)
    # Most modules that pip would compile are never imported.
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder), "PIP_COMPILE": "0"}


def _pack(package, folder):
    tag = re.findall(r"(?m)^Tag: (\S+)", package.read_text("WHEEL"))[-1]
    name = re.sub(r"[-.]", "_", package.name)
    with ZipFile(folder / f"{name}-{package.version}-{tag}.whl", "w") as wheel:
        for file in package.files:
            if not {"..", "__pycache__"} & set(file.parts):
                wheel.write(file.locate(), file)
