"""Reading a publication's prose: kits' READMEs and limits, guides and notices."""

import posixpath
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.problems import Problems, refusal, shown, suggestion
from generator.language.untranslated import Untranslated
from generator.library.prose.document import Document, read_document
from generator.project.layout import DEFAULT_LANGUAGE, file_info, file_info_or_none
from generator.project.markdown import ReadmeFrontMatter
from generator.project.notices.notice import Standing
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject


class KitProse(NamedTuple):
    readme: Document
    limits: Document
    labels: str
    classes: dict[str, str]
    class_names: dict[str, str]
    controls: dict[str, str]  # translations of each control's `why`, by its ID

    def class_name(self, name: str) -> str:
        return self.class_names.get(name, name)


class Guide(Struct, eq=False):
    subject: Subject
    standing: Standing
    paths: dict[str, str] = {}  # by language
    documents: dict[str, Document] = {}  # by language; none once removed
    replaced_by: "Guide | None" = None

    @property
    def is_listed(self) -> bool:
        return not self.standing.closed and not self.replaced_by

    def language_for(self, wanted: str) -> str:
        return min(self.paths, key=lambda language: (language != wanted, language != DEFAULT_LANGUAGE))

    def document(self, language: str) -> Document | None:
        return self.documents.get(self.language_for(language))

    def title(self, language: str) -> str:
        document = self.document(language)
        return document.quoted(document.title) if document else self.subject.name


def read_published(publication: Publication, path: str) -> Document:
    is_released = bool(publication.entries[path].release)
    document = read_document(path, publication.read(path), is_released=is_released)
    if not is_released:
        document.state = "edited" if path in publication.ledger.entries else "draft"
    return document


def read_kit_prose(publication: Publication, ref: str) -> dict[str, KitProse]:
    """A kit's README and limits, by language. A translated README with no limits of its own has the English ones."""
    problems = Problems()
    for name, purpose in (("README.md", "whose first heading is its title"), ("LIMITS.md", "on what it cannot show")):
        if f"kits/{ref}/{name}" not in publication.entries:
            remedy = f"Every kit needs a {name}, {purpose}."
            problems.add(f"kits/{ref}/{name}", "", "the file is missing", remedy, "missing")
    read: dict[str, dict[str, Document]] = {"readme": {}, "limits": {}}
    for path in publication.kit_paths[ref]:
        if (info := file_info(path)).role in read:
            with problems.gathering():
                read[info.role][info.language] = read_published(publication, path)
    problems.raise_any()
    readmes, limits = read["readme"], read["limits"]
    prose = {}
    for language in sorted(readmes | limits):
        readme = readmes.get(language, readmes[DEFAULT_LANGUAGE])
        own, english = readme.front, readmes[DEFAULT_LANGUAGE].front
        assert isinstance(own, ReadmeFrontMatter) and isinstance(english, ReadmeFrontMatter)
        # Whatever is not translated is shown in English, and marked as English.
        stand_in = str if language == DEFAULT_LANGUAGE else Untranslated
        own = own if language in readmes else ReadmeFrontMatter()
        prose[language] = KitProse(
            readme=readme,
            limits=limits.get(language, limits[DEFAULT_LANGUAGE]),
            labels=own.labels or stand_in(english.labels or ""),
            classes={name: stand_in(tests) for name, tests in english.classes.items()} | own.classes,
            class_names=own.class_names,
            controls=own.controls,
        )
    return prose


def read_guides(publication: Publication, problems: Problems) -> dict[Subject, Guide]:
    guides: dict[Subject, Guide] = {}
    renamings = []
    for path, info in publication.files.items():
        if info.role != "guide":
            continue
        guide = guides.setdefault(info.subject, Guide(info.subject, publication.standing(info.subject)))
        guide.paths[info.language] = path
        with problems.gathering():
            if Subject.parse(str(info.subject)) != info.subject:
                raise refusal(path, "", "this name reads as a kit's version", "Rename the guide.")
            if path in publication.entries:
                document = guide.documents[info.language] = read_published(publication, path)
                old = document.guide_front.replaces
                renamings += [(path, guide, slug) for slug in ([old] if isinstance(old, str) else old)]
    for path, guide, slug in renamings:
        if not (replaced := guides.get(Subject("guide", slug))):
            slugs = [subject.name for subject in guides]
            problems.add(path, "replaces", f"there is no published guide {shown(slug)}", suggestion(slug, slugs))
        elif replaced is current(guide) or replaced.replaced_by not in (None, guide):
            problems.add(path, "replaces", f"{shown(slug)} is already replaced, or replaces this guide", "Remove it.")
        elif replaced.standing.status != "removed":
            replaced.replaced_by = guide
    return guides


def current(guide: Guide) -> Guide:
    """Return the guide that replaces this one, following any chain of renamings, or this one if none does."""
    while guide.replaced_by:
        guide = guide.replaced_by
    return guide


def source_of(document: Document, href: str) -> str:
    """Return the path, from the project's root, of the file that a relative link in `document` points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(document.path), href.partition("#")[0]))


def attachments_of(document: Document) -> list[str]:
    """The pictures and data files in or below site/guides/ that a document uses."""
    sources = {source_of(document, link.href) for link in document.links if ":" not in link.href}
    return sorted(source for source in sources if (info := file_info_or_none(source)) and info.role == "image")
