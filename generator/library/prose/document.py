"""One file that an author wrote in Markdown. A model's output is never read as Markdown."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from difflib import get_close_matches
from typing import Literal, NamedTuple

from markdown_it.token import Token
from msgspec import Struct

from generator.evidence.problems import refusal, shown
from generator.evidence.records.decoder import read_as
from generator.evidence.records.values import Json
from generator.language.figure_text import with_notes
from generator.language.language import Language
from generator.library import addresses
from generator.library.prose.passages import Spot, passages_of_markdown, plain_text, shortened
from generator.library.prose.syntax import Slip, parse_line, parse_prose, plain_line, slips_in_description
from generator.project.layout import file_info
from generator.project.markdown import GuideFrontMatter, ReadmeFrontMatter, split_front_matter, without_comments
from generator.project.notices.notice import Notice
from generator.project.subjects import Subject

_TEASER_LENGTH = 220
_TAKEN_ANCHORS = ("main", "changes", *addresses.KIT_SECTIONS)  # on the page that shows a README
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?=$|[T ])")


class Heading(NamedTuple):
    level: int
    anchors: list[str]  # its own, then the same without vowel marks if that differs
    words: Token


class Embed(NamedTuple):
    subject: Subject | None  # a run; a kit, for its ranking; None for the overall figure
    kind: str  # ranking, table, classes, cost, matrix, confusion, case or overall
    of: str = ""  # the field of a confusion, or the slug of a case


class Byline(NamedTuple):
    authors: list[str]
    day: str  # like 2027-01-31, if the date is written so
    date_as_written: str


class CitedSentence(NamedTuple):
    line: int
    text: str
    sources: list[str]  # what each figure that it cites is


class Document(Struct, eq=False, dict=True):
    """A parsed text. `articles.links` fills in its citations, and only then are its title and summary complete."""

    path: str
    language: str
    tokens: list[Token]
    slips: list[Slip]
    heading: Token | None = None  # the words of its title
    description: Token | None = None
    sections: Sequence[Heading] = ()
    front: GuideFrontMatter | ReadmeFrontMatter | None = None
    anchor_prefix: str = ""  # keeps its footnotes apart from those of other texts on the same page
    state: Literal["released", "draft", "edited"] = "released"  # `edited`: a different text of it is released

    # The rest is set when its links are resolved.
    t: Language | None = None
    noticed: dict[Notice, None] = {}  # the notices that its daggers point to, in order
    warnings: dict[Notice, str] = {}  # each notice on a whole run or kit that it cites, with the link's URL
    embeds: dict[Spot, Embed] = {}
    annotated: dict[str, str] = {}  # a title or summary that repeats a cited figure, and the same with its notes
    overtaken: list[str] = []  # what has become of the results that it cites, such as "withdrawn"
    new_sentences: list[CitedSentence] = []  # those of a draft that cite a figure and are not yet released

    def __post_init__(self) -> None:
        self.passages = passages_of_markdown([token for block in self.blocks() for token in block])

    def body(self) -> Iterator[list[Token]]:
        """Yield the tokens of each top-level block, such as a paragraph, a list, a table or an embedded chart."""
        block: list[Token] = []
        depth = 0
        for token in self.tokens:
            block.append(token)
            depth += token.nesting
            if not depth:
                yield block
                block = []

    def blocks(self) -> list[list[Token]]:
        """Return the tokens of the title and description, then of each block. An embedded chart gives its caption."""
        body = ([block[0].meta["caption"]] if block[0].type == "embed" else block for block in self.body())
        return [self.header, *body]

    @property
    def header(self) -> list[Token]:
        """The tokens of the title and the description, leaving out either one that is also in the body."""
        lines = (self.heading, self.description)
        return [line for line in lines if line and not any(line is token for token in self.tokens)]

    @property
    def guide_front(self) -> GuideFrontMatter:
        assert isinstance(self.front, GuideFrontMatter), f"{self.path} is no guide"
        return self.front

    @property
    def links(self) -> list[Spot]:
        return [spot for passage in self.passages for spot in passage.spots]

    @property
    def anchors(self) -> set[str]:
        return {anchor for section in self.sections for anchor in section.anchors}

    @property
    def title(self) -> str:
        return self._with_notes(plain_text(self.heading))

    @property
    def summary(self) -> str:
        """The description or else the first paragraph, as plain text."""
        return self._with_notes(plain_text(self.opening))

    @property
    def teaser(self) -> str:
        """The summary, shortened for use in a list."""
        return self._with_notes(shortened(self.opening, _TEASER_LENGTH))

    def overtaken_notes(self, beside: str) -> list[str]:
        """Warn that cited results are overtaken, for words quoted elsewhere. Omit what `beside` already notes."""
        changes = [change for change in self.overtaken if f"({change}" not in beside and f"; {change}" not in beside]
        return [self.t("guide.overtaken", changes=self.t.in_turn(changes))] if self.t and changes else []

    def quoted(self, words: str) -> str:
        """The title or summary, to be shown away from the text. It may state a verdict that no longer holds."""
        return with_notes(words, self.overtaken_notes(words), self.t) if self.t else words

    def _with_notes(self, text: str) -> str:
        return self.annotated.get(text, text)

    @property
    def opening(self) -> Token | None:
        """The token to summarise the text with: its description, or else its first paragraph.

        A paragraph inside a callout, quotation or list is used only if there is no other.
        """
        if self.description:
            return self.description
        nested = None
        for index, token in enumerate(self.tokens):
            if token.type == "paragraph_open" and plain_text(self.tokens[index + 1]):
                if not token.level:
                    return self.tokens[index + 1]
                nested = nested or self.tokens[index + 1]
        return nested


def read_document(path: str, data: bytes, *, is_released: bool = False) -> Document:
    """Parse a guide, a notice, or a kit's README or limitations.

    A released file skips the checks for authors' mistakes, since a check may be newer than its release.
    """
    info = file_info(path)
    stated, body = split_front_matter(data, path)
    body = unicodedata.normalize("NFC", without_comments(body))  # one anchor, however an accent is typed
    tokens, slips = parse_prose(body)
    if info.role not in ("readme", "guide"):
        _set_levels(tokens, top=3)  # a page shows it below one of its own headings
        scope = f"notice.{info.subject.name}." if info.role == "notice" else "limits."
        document = Document(path, info.language, tokens, slips, anchor_prefix=scope)
        if not (is_released or document.summary or document.links):
            raise refusal(path, "", "there is no text", "Write at least one sentence.", "missing")
        return document
    front: GuideFrontMatter | ReadmeFrontMatter
    if info.role == "guide":
        front = read_as(GuideFrontMatter, stated, path, "front matter")
        title, description = _words(front.title), _words(front.description, is_markdown=True)
        slips += slips_in_description(description) if description else []
    else:
        front = read_as(ReadmeFrontMatter, stated, path, "front matter")
        title = description = None
    heading = _take_title(tokens, has_title=bool(title))
    _set_levels(tokens, top=2)
    sections = _set_anchors(tokens, _TAKEN_ANCHORS if info.role == "readme" else ("main",))
    document = Document(path, info.language, tokens, slips, title or heading, description, sections, front)
    if not is_released:
        _check_front_matter(stated, front, path)
        if not (document.heading and document.heading.content):
            raise refusal(path, "", "there is no title", "Start with a heading, like `# Title`.", "missing")
    return document


def _words(value: str | int | None, *, is_markdown: bool = False) -> Token | None:
    """Turn a title or description from the front matter into an inline token, or None if it is empty.

    It is parsed as Markdown if `is_markdown` is set or it has a link, and is otherwise kept as plain text.
    """
    text = " ".join(without_comments(str(value or "")).split())
    if not text:
        return None
    return parse_line(text) if is_markdown or "](" in text else plain_line(text)


def byline_of(front: GuideFrontMatter) -> Byline:
    given = front.author or front.authors or []
    names = [
        author if isinstance(author, str) else author.name for author in (given if isinstance(given, list) else [given])
    ]
    written = str(front.date or "").strip()
    day = _ISO_DATE.match(written)
    return Byline([name.strip() for name in names if name.strip()], day[0] if day else "", written)


def _check_front_matter(stated: Json, front: GuideFrontMatter | ReadmeFrontMatter, path: str) -> None:
    """Refuse front matter that has an impossible date or a misspelt key. Other tools' keys are ignored."""
    known = front.__struct_fields__
    for key in stated:
        near = [name for name in get_close_matches(key.lower(), known, cutoff=0.8) if abs(len(name) - len(key)) < 2]
        if near and key not in known and near[0] not in stated:
            raise refusal(path, f"front matter, {key}", "unknown key", f"Did you mean {shown(near[0])}?", "shape")
    if isinstance(front, GuideFrontMatter) and (day := byline_of(front).day):
        try:
            date.fromisoformat(day)
        except ValueError:
            raise refusal(path, "date", f"{shown(day)} is not a date", "Write it like 2027-01-31.", "shape") from None


def _take_title(tokens: list[Token], *, has_title: bool) -> Token | None:
    """Return the first heading's text, and remove that heading from `tokens` if it is the title of the whole text.

    `has_title` says whether the front matter already gives a title.
    """
    places = list(_places(tokens))
    if not places:
        return None
    first, *others = (tokens[place] for place in places)
    opens_the_text = places[0] == 0
    if has_title:
        is_title = opens_the_text and first.markup == "#"
    else:
        is_title = first.tag == "h1" or (opens_the_text and all(other.tag > first.tag for other in others))
    words = tokens[places[0] + 1]
    if is_title:
        del tokens[places[0] : places[0] + 3]
    else:
        first.meta["is_also_title"] = not has_title
    return words


def _set_levels(tokens: list[Token], top: int) -> None:
    """Renumber the headings from `top` down, so that no level is skipped."""
    open_levels: list[str] = []
    for place in _places(tokens):
        tag = tokens[place].tag
        open_levels = [*(level for level in open_levels if level < tag), tag]
        tokens[place].tag = tokens[place + 2].tag = f"h{min(top + len(open_levels) - 1, 6)}"


def _set_anchors(tokens: list[Token], reserved: Collection[str]) -> list[Heading]:
    """Give each heading a unique URL fragment that is not in `reserved`, and return the headings.

    A heading with combining characters, such as Hindi vowel signs, also gets one without them, as published links use.
    """
    places = list(_places(tokens))
    texts = {place: plain_text(tokens[place + 1]).lower() for place in places}
    taken = _Anchors(reserved)
    # A heading that is also the title chooses last, since published links to its name mean the later heading.
    in_turn = sorted(places, key=lambda place: bool(tokens[place].meta.get("is_also_title")))
    anchors = {place: [taken.unique(_stem(texts[place]))] for place in in_turn}
    for place in places:
        if (whole := _stem_with_marks(texts[place])) != _stem(texts[place]):
            anchors[place].insert(0, taken.unique(whole))
        tokens[place].meta["anchors"] = anchors[place]
    return [Heading(int(tokens[place].tag[1]), anchors[place], tokens[place + 1]) for place in places]


class _Anchors:
    def __init__(self, reserved: Collection[str]) -> None:
        self._anchors = set(reserved)
        self._uses: dict[str, int] = {}

    def unique(self, stem: str) -> str:
        anchor = stem
        while anchor in self._anchors:
            self._uses[stem] = self._uses.get(stem, 0) + 1
            anchor = f"{stem}-{self._uses[stem]}"
        self._anchors.add(anchor)
        return anchor


def _places(tokens: list[Token]) -> Iterator[int]:
    return (place for place, token in enumerate(tokens) if token.type == "heading_open")


def _stem(text: str, kept: str = "") -> str:
    return "-".join(re.sub(rf"[^\w\s{kept}-]", "", text).split()) or "section"


def _stem_with_marks(text: str) -> str:
    """Make a heading's URL fragment, keeping combining accents and vowel signs but not emoji variation selectors."""
    marks = {mark for mark in text if unicodedata.category(mark) in ("Mn", "Mc") and not "\ufe00" <= mark <= "\ufe0f"}
    return _stem(text, "".join(marks))
