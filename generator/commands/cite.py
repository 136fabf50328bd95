"""`cite`: checking articles that are published elsewhere against the newest release."""

from collections.abc import Callable, Iterable, Iterator

from generator.articles.links import link_prose
from generator.articles.outside import CheckedArticle, check_article
from generator.evidence import limits
from generator.evidence.problems import Problem, Refused
from generator.evidence.yamltext import decode_prose
from generator.library.survey import survey
from generator.pages.theme import Theme
from generator.project import disk
from generator.project.layout import Project
from generator.project.releases.publication import Publication
from generator.project.settings import read_settings


def check_articles(project: Project, files: Iterable[str], progress: Callable[[str], None]) -> Iterator[CheckedArticle]:
    """An article with no link to check is refused, so that a wrong base_url cannot pass for success."""
    theme, settings = Theme(project), read_settings(project)
    library = survey(Publication(project), settings, progress)
    base_url = settings.base_url
    link_prose(library, theme, base_url)
    for file in files:
        try:
            text = decode_prose(disk.read(project.locate(file), limits.DOCUMENT_BYTES), file)
        except Refused as refused:
            yield CheckedArticle(file, problems=refused.problems)
            continue
        checked = check_article(text, file, library, theme, base_url)
        if not checked.links and not checked.problems:
            cause = f"it has no link to {base_url or 'a kit or receipt'}, so nothing was checked"
            remedy = "Copy a link from a receipt's page, and see that base_url in site/site.yaml is the site's address."
            checked.problems.append(Problem(file, "", cause, remedy, "citation"))
        yield checked
