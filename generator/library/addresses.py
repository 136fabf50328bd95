"""The site's URLs, from its root. They are permanent once released."""

import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import quote, unquote

from generator.evidence import limits
from generator.evidence.names import slug
from generator.project.bundles import wheel
from generator.project.layout import DEFAULT_LANGUAGE
from generator.project.models import model_slug
from generator.project.subjects import Subject

CASES_PER_PAGE = limits.CASES_PER_PAGE
HOME = "index.html"
RELEASES = "releases/index.html"
VERIFIER = f"generator/{wheel.NAME}"  # its name changes with the generator's version
MODELS = "models/index.html"
RUNS = "runs/index.html"
KITS = "kits/index.html"
GUIDES = "guides/index.html"
CHARTS = ("ranking", "classes", "cost")
KIT_SECTIONS = ("limits", "receipts", "classes", "rules", "self-test", "files", "versions")
RECEIPT_SECTIONS = ("results", "matrix", "cases", "fields", "cost", "limits", "provenance", "check", "cite")
# The sections that a kit's page may have.
KIT_OVERVIEW_SECTIONS = (
    "ranking",
    "by-class",
    "head-to-head",
    "limits",
    "other-rankings",
    "receipts",
    "retests",
    "versions",
)

_INERT = (".json", ".jsonl", ".yaml", ".md", ".txt", ".py")
_SITE_URL = re.compile(
    r"(?:[a-z]{2}(?:-[A-Za-z]{2,4})?/)?"
    r"(?:kits/(?P<kit>[^/]+)(?:/(?P<version>v[0-9]+)(?:/receipts/(?P<run>[^/]+))?)?|guides/(?P<guide>[^/]+))"
    r"(?:/(?P<rest>.*))?"
)


class SiteUrl(NamedTuple):
    subject: Subject
    rest: str  # below the subject's folder, less any index.html


def folder(subject: Subject) -> str:
    if subject.kind == "run":
        return f"kits/{subject.ref}/receipts/{subject.run}"
    return str(subject) if subject.kind == "guide" else f"kits/{subject}"


def page(subject: Subject) -> str:
    return f"{folder(subject)}/index.html"


def cases_page(subject: Subject, number: int) -> str:
    return f"{folder(subject)}/cases/{number}/index.html"


def page_count(cases: int) -> int:
    return -(-cases // CASES_PER_PAGE)


def page_number(index: int) -> int:
    """The number of the page that has the case at this index in its kit."""
    return index // CASES_PER_PAGE + 1


def page_stretches(end: int, start: int = 0) -> list[range]:
    """Split the case indexes from `start` up to `end` into one range for each page of cases."""
    return [range(first, min(first + CASES_PER_PAGE, end)) for first in range(start, end, CASES_PER_PAGE)]


def single_case_page(subject: Subject, number: int, sheet: int = 1) -> str:
    """Return the URL of a case that is so large that it gets its own page.

    `number` is the case's position in the kit, from 1. `sheet` is the page number if the case needs several pages.
    """
    name = f"{number}-{sheet}" if sheet > 1 else number
    return f"{folder(subject)}/cases/{page_number(number - 1)}/{name}.html"


def lists_page(subject: Subject, number: int) -> str:
    return f"{folder(subject)}/lists/{number}/index.html"


def case_index(subject: Subject) -> str:
    return f"{folder(subject)}/cases/index.js"


def sides_page(version: Subject) -> str:
    return f"{folder(version)}/compare/index.html"


def download(run: Subject, name: str) -> str:
    return f"{folder(run)}/{name}"


def changes_page(version: Subject, group: str) -> str:
    return f"{folder(version)}/changes/{group}/index.html"


def rest_page(subject: Subject, name: str) -> str:
    """Return the URL of the overflow page for the section `name`, when it is too long for a kit's or a run's page."""
    return f"{folder(subject)}/more/{name}/index.html"


def page_of_list(first: str, number: int) -> str:
    """Return the URL of page `number` of a long list, given the URL of its `first` page.

    All the pages are in one folder, so that they have the same relative links.
    """
    return first if number == 1 else f"{first.removesuffix('index.html')}page-{number}.html"


def release_page(label: str) -> str:
    return f"releases/{label}/index.html"


def model_page(model_id: str) -> str:
    return model_page_at(model_slug(model_id))


def model_page_at(name: str) -> str:
    return f"models/{name}/index.html"


def history_chart(model_id: str, version: Subject) -> str:
    return history_chart_at(model_slug(model_id), version)


def history_chart_at(name: str, version: Subject) -> str:
    return f"models/{name}/charts/{version.name}-{version.version}.svg"


def moves_page(run: Subject, configuration: str, direction: str) -> str:
    """Return the URL of the page of cases on which a model improved, or regressed, since its previous run."""
    return f"{folder(run)}/{direction}/{slug(configuration)}/index.html"


def badge(subject: Subject, configuration: str) -> str:
    return f"{folder(subject)}/badges/{slug(configuration)}.svg"


def chart(subject: Subject, name: str) -> str:
    """Return the URL of the named chart of a run, or of all the runs of a kit version."""
    return f"{folder(subject)}/charts/{name}.svg"


def in_the_dark(chart: str) -> str:
    """Return the URL of a chart's dark-mode variant, like `ranking-dark.svg` for `ranking.svg`."""
    return f"{chart.removesuffix('.svg')}-dark.svg"


def kit_file(path: str) -> str:
    """The URL of a kit's file: its path, with .txt added if a browser might run it."""
    return path if path.endswith(_INERT) else f"{path}.txt"


def image(path: str) -> str:
    return path.replace("site/guides/", "media/", 1)


def in_language(url: str, language: str, available: Collection[str] | None = None) -> str:
    translated = language != DEFAULT_LANGUAGE and (available is None or language in available)
    return f"{language}/{url}" if translated else url


def relative(source: str, target: str) -> str:
    """The link from one URL to another. Relative links let the site work under any path, and from disk."""
    here, there = source.split("/")[:-1], target.split("/")
    shared = 0
    while shared < min(len(here), len(there) - 1) and here[shared] == there[shared]:
        shared += 1
    return "../" * (len(here) - shared) + "/".join(there[shared:])


def absolute(base_url: str, url: str) -> str:
    return base_url + quote(url, safe="/#~")


def below(base_url: str, address: str) -> str | None:
    """Return what follows `base_url` in the full URL `address`, or None if it is not under `base_url`.

    The query string is dropped, and http and https count as the same.
    """
    root, bare = (re.sub("(?i)^(?:https?:)?//", "", url) for url in (unquote(base_url), address.partition("?")[0]))
    return bare[len(root) :] if root and bare.lower().startswith(root.lower()) else None


def parse(url: str) -> SiteUrl | None:
    """The kit, version, run or guide that a URL below the site's root belongs to, or None."""
    if not (match := _SITE_URL.fullmatch(url)):
        return None
    parts = ["guides", match["guide"]] if match["guide"] else [match["kit"], match["version"], match["run"]]
    subject = Subject.parse("/".join(filter(None, parts)))
    return SiteUrl(subject, (match["rest"] or "").removesuffix("index.html").strip("/"))
