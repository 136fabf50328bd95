"""The files of a kit's next version."""

import math

import yaml

from generator.evidence import jsontext
from generator.evidence.problems import Problems, Refused, refusal
from generator.evidence.records.kits import KitSettings, Revision
from generator.evidence.yamltext import decode_prose, read_yaml
from generator.ingest.kits.documents import top_mapping, with_entry
from generator.project.layout import FROZEN_ROLES, RUN_ROLES, file_info, kit_order
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject


def known_versions(publication: Publication) -> list[str]:
    """Every kit version, including a removed one that is gone from the disk, since its URL stays taken."""
    return sorted(publication.project.kits.keys() | publication.kit_paths.keys(), key=kit_order)


def next_version(publication: Publication, ref: str) -> str:
    name, _ = kit_order(ref)
    newest = max(number for other, number in map(kit_order, known_versions(publication)) if other == name)
    return f"{name}/v{newest + 1}"


def revised_files(publication: Publication, ref: str, reason: str) -> dict[str, bytes]:
    """Return the files for the version after `ref`, as a dict from path within the kit's folder to bytes.

    The kit's self-test is not run, because the new version may be meant to fix a failing one.
    """
    project, folder = publication.project, f"kits/{ref}/"
    released = [path for path in publication.kit_paths.get(ref, []) if path in publication.entries]
    problems = Problems()
    files = {}
    for path in dict.fromkeys(project.kits[ref] + released):
        role = file_info(path).role
        if role in RUN_ROLES:
            continue
        try:
            working_prose = role not in FROZEN_ROLES and path in project.files
            files[path.removeprefix(folder)] = project.read(path) if working_prose else publication.read(path)
        except Refused as refused:
            remedy = (
                f"Restore it, then revise. To keep an edit, first copy the file out of kits/; run `git restore {path}` "
                f"and `revise`; then carry the edit over to kits/{next_version(publication, ref)}/."
            )
            problems.extend(p._replace(remedy=remedy) if path in released else p for p in refused.problems)
    problems.raise_any()
    if "kit.yaml" not in files:
        raise refusal(f"{folder}kit.yaml", "", "the file is missing", "Restore it, then revise.", "missing")
    revision = Revision(Subject.parse(ref).version, reason)
    return files | {"kit.yaml": _with_revision(files["kit.yaml"], revision, f"{folder}kit.yaml")}


def _with_revision(data: bytes, revision: Revision, file: str) -> bytes:
    """kit.yaml with `revision` set. The text is edited, since loading and dumping it would lose the comments."""
    read_yaml(KitSettings, data, file)
    text = decode_prose(data, file)
    reason = yaml.dump(revision.reason, default_style='"', allow_unicode=True, width=math.inf).strip()
    written = {"of": revision.of, "reason": reason}
    if earlier := next((value for key, value in top_mapping(text).value if key.value == "revision"), None):
        for key, value in reversed(earlier.value):
            start = value.start_mark.index
            end = start + len(text[start : value.end_mark.index].rstrip())
            text = text[:start] + written[key.value] + text[end:]
        return jsontext.encode(text)
    return jsontext.encode(with_entry(text, f"revision: {{of: {written['of']}, reason: {written['reason']}}}"))
