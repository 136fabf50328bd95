"""The names of a run's models. Results with one name are shown as one model's, so a name must not be an accident."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from generator.evidence.names import run_slug
from generator.evidence.problems import Refused, listed, refusal, shown
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.records.manifests import Manifest
from generator.ingest.harnesses.allowlist import public_name
from generator.ingest.runs.run import Entry
from generator.project.layout import Project

_SUFFIXES = re.compile(r"(?i)(?:\.(?:csv|tsv|txt|xlsx|jsonl?|ndjson|parquet))?(?:\.(?:gz|zip))?$")
# Scripts give these names to the file or folder of any model.
_GENERIC = re.compile(
    r"(?i)(?:eval_|test_|model_)?(?:results?|outputs?|out|predictions?|preds|responses|answers|generations|samples"
    r"|eval|data|run|final|best|last|checkpoint|ckpt|step|epoch)(?:[_-]?[0-9]+)?"
)


def names_of_files(paths: Sequence[Path]) -> list[str]:
    """Each file's name without its suffixes. Files that share a name, like gpt/results.csv, go by their folders."""
    stems = [_SUFFIXES.sub("", path.name, count=1) or path.name for path in paths]
    folded = [stem.casefold() for stem in stems]
    names = []
    for path, stem in zip(paths, stems, strict=True):
        others = [
            other for other, name in zip(paths, folded, strict=True) if name == stem.casefold() and other is not path
        ]
        shared = {folder for other in others for folder in other.absolute().parent.parts}
        own = [folder for folder in path.absolute().parent.parts if folder not in shared]
        names.append(own[-1] if others and own else stem)
    return names


def names_in_column(stated: Sequence[str]) -> dict[str, str]:
    """Return a dict from each model name in a column to a name that is safe to publish.

    A path is cut to its last part, and keeps one folder if another path has the same last part.
    """
    short = {name: public_name(name) for name in stated}
    names = {}
    for name in stated:
        others = [other for other in stated if other != name and short[other] == short[name]]
        shared = {folder for other in others for folder in PureWindowsPath(other).parts}
        own = [folder for folder in PureWindowsPath(name).parent.parts[1:] if folder not in shared]
        names[name] = f"{own[-1]}/{short[name]}" if others and own and short[name] != name else short[name]
    return names


def rename_models(manifest: Manifest, entries: Iterable[Entry], names: Sequence[str]) -> None:
    """Give the run's models these names, in order."""
    if len(names) != len(manifest.configurations):
        found = listed(public_name(configuration.id) for configuration in manifest.configurations)
        cause = f"expected a name for each of the models {found}, found {len(names)}"
        raise refusal("--model", "", cause, "Give --model once for each, in that order.", "ambiguous")
    folded = [name.casefold() for name in names]
    if twice := [name for name in dict.fromkeys(names) if folded.count(name.casefold()) > 1]:
        cause = f"two models would both be named {shown(twice[0])}"
        remedy = "If they are one model, spell its name one way. If not, give --model NAME once for each, in order."
        raise refusal("", "", cause, remedy, "duplicate")
    renamed = {configuration.id: name for configuration, name in zip(manifest.configurations, names, strict=True)}
    for configuration in manifest.configurations:
        configuration.id = configuration.model_id = renamed[configuration.id]
    for entry in entries:
        entry.attempt.configuration_id = renamed[entry.attempt.configuration_id]


def refuse_namesakes(project: Project, kit_name: str, manifest: Manifest, after_files: Iterable[str]) -> None:
    """Refuse a model that is named after a file or a path, if an earlier run of the kit has a model of that name.

    `small.csv` in another kit is taken for the same model, but a name like `results` says nothing there either.
    """
    generic = {found.id.casefold() for found in manifest.configurations if _GENERIC.fullmatch(found.id)}
    doubtful = generic | {name.casefold() for name in after_files}
    for path, info in project.files.items():
        if not info or info.role != "receipt":
            continue
        is_own_kit = info.subject.name == kit_name
        names = doubtful if is_own_kit else generic
        if not names or (is_own_kit and info.subject.run == run_slug(str(manifest.run_id))):
            continue
        for name in _models_in(project, path):
            if name.casefold() in names:
                cause = (
                    f"the model {shown(name)} is named after a file, path or tool, and {info.subject} has that name too"
                )
                remedy = (
                    "Say which model this is with --model NAME, once for each model in the files. "
                    "If it is the same model, give the same name."
                )
                raise refusal("", "", cause, remedy, "ambiguous")


def _models_in(project: Project, path: str) -> list[str]:
    with suppress(Refused):  # `check` reports a receipt that cannot be read
        receipt = StoredReceipt(project.read(path), path, project.read).receipt
        stated = receipt.manifest.configurations if receipt.manifest else []
        return [name for found in stated for name in (found.id, found.model_id) if name]
    return []
