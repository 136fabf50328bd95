"""Whether a draft kit is still as `add` or `init` wrote it, so that replacing or deleting it loses nothing."""

from collections.abc import Iterable, Iterator

from generator.evidence.names import listing, sha256
from generator.project.releases.publication import Publication

_MARK = ".generated"  # the digests of the files as they were written; a dotfile is never published


def marked(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """A kit's files, by path from its folder, followed by the file that lists their digests."""
    digests = {}
    for path, data in files:
        digests[path] = sha256(data)
        yield path, data
    yield _MARK, listing(digests)


def why_not_disposable(publication: Publication, ref: str) -> str | None:
    """Why deleting a kit version would lose something, or None if it would not."""
    if ref in publication.kit_paths:
        return "it is released"
    folder = publication.project.root / "kits" / ref
    if [path for path in folder.parent.iterdir() if not path.name.startswith(".")] != [folder]:
        return "it has another version"
    if not (folder / _MARK).is_file():
        return "`add` did not make it"
    lines = (folder / _MARK).read_text(encoding="utf-8", errors="replace").splitlines()
    written = {path: digest for digest, _, path in (line.partition("  ") for line in lines)}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder).as_posix()
        if file.is_dir() or file.name in (_MARK, ".DS_Store"):
            continue
        if path not in written:
            return f"{path} was added to it"
        if sha256(file.read_bytes()) != written[path]:
            return f"{path} was edited"
    return None
