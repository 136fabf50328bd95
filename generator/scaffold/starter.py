"""The files of a new project."""

import re
from collections.abc import Iterable
from pathlib import Path

from generator.evidence import jsontext
from generator.evidence.modes import DEMO
from generator.evidence.receipts.provenance import Terms
from generator.ingest.kits.cells import Choices
from generator.ingest.kits.new_kit import CasesFile, draft_kit
from generator.project import settings
from generator.project.editor_schemas import schema_comment
from generator.project.receipts import writer
from generator.project.receipts.reader import home_of
from generator.project.receipts.rows import read_attempts
from generator.project.releases.publication import Publication
from generator.scaffold.writer import marked, why_not_disposable

STARTER = Path(__file__).with_name("starter_files")
SAMPLE = "sample/v1"
PLACEHOLDER_CASES = STARTER / "placeholder.jsonl"
_CITES_SAMPLE = rb"sample/v1|(?:evidence:/?|kits/)sample(?![\w-])"
_SAMPLE_TASK = (
    "Read a message to a restaurant. Say which meal it is about, and how many people will come. "
    "Where it does not say, the meal is unknown and guests is null."
)


def site_files() -> dict[str, bytes]:
    stated = schema_comment("site", settings.FILE).encode() + (STARTER / "site.yaml").read_bytes()
    return {settings.FILE: stated, "site/guides/.gitkeep": b""}


def sample_kit() -> dict[str, bytes]:
    """The sample kit's files, by path from its folder. Its receipt is scored here, so it is never out of date."""
    draft = draft_kit(SAMPLE, CasesFile(STARTER / "cases.jsonl"), Choices(task=_SAMPLE_TASK))
    lines = (STARTER / "attempts.jsonl").read_bytes().splitlines()
    attempts = read_attempts(jsontext.parse_lines(lines, "attempts.jsonl"), DEMO, "attempts.jsonl")
    with writer.scored(writer.Recording(Terms(draft.kit, DEMO, None), "demo", attempts, "attempts.jsonl")) as new:
        receipt = new.data
    prose = {name: (STARTER / name).read_bytes() for name in ("README.md", "LIMITS.md")}
    path = home_of(draft.kit, "demo").removeprefix(f"{draft.kit.folder}/")
    return dict(marked((draft.files | prose | {path: receipt}).items()))


def is_unused_sample(publication: Publication, paths: Iterable[str]) -> bool:
    """Whether the project has the sample as `init` wrote it, unreleased, and no prose among `paths` cites it."""
    project = publication.project
    if f"kits/{SAMPLE}/receipts/demo.json" not in project.files or why_not_disposable(publication, SAMPLE):
        return False
    prose = (path for path in paths if path.endswith(".md") and not path.startswith(f"kits/{SAMPLE}/"))
    return not any(re.search(_CITES_SAMPLE, project.read(path)) for path in prose)
