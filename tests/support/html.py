"""Reading a built site as a browser would, for the tests that need no layout."""

import posixpath
import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

_VOID = {"base", "meta", "link", "img", "br", "hr", "input"}


class Html(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements = []  # tag, attributes, pieces of text
        self._open = []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs), []))
        if tag not in _VOID:
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        if tag not in _VOID:
            assert self._open.pop()[0] == tag, f"</{tag}> closes something else at line {self.getpos()[0]}"

    def handle_data(self, data):
        for _, _, pieces in self._open:
            pieces.append(data)

    def texts(self, tag):
        return ["".join(pieces) for name, _, pieces in self.elements if name == tag]

    def values(self, attribute, tag=None):
        return [found[attribute] for name, found, _ in self.elements if attribute in found and tag in (None, name)]

    def text(self, anchor="main"):
        """Of the element with this ID, with white space as a browser shows it."""
        (pieces,) = [pieces for _, found, pieces in self.elements if found.get("id") == anchor]
        return re.sub(r"[ \n]+", " ", "".join(pieces)).strip()


def read_page(project, url):
    return Html(project.page(url))


def broken_links(site):
    """Every link, asset and anchor that does not resolve from disk, and every ID that is used twice."""
    pages = {path.relative_to(site).as_posix(): Html(path.read_bytes().decode()) for path in site.rglob("*.html")}
    anchors = {url: set(page.values("id")) for url, page in pages.items()}
    broken = [(url, "repeats an ID") for url, page in pages.items() if len(page.values("id")) > len(anchors[url])]
    for url, page in pages.items():
        for link in {*page.values("href"), *page.values("src")}:
            parts = urlsplit(link)
            if not parts.scheme:
                target = (
                    posixpath.normpath(posixpath.join(posixpath.dirname(url), unquote(parts.path)))
                    if parts.path
                    else url
                )
                found = not target.startswith(("/", "..")) and (site / target).is_file()
                if not found or (parts.fragment and unquote(parts.fragment) not in anchors[target]):
                    broken.append((url, link))
    return broken
