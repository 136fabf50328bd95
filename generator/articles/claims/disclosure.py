"""Whether an article states the caveats of a figure, in the site's words or in its own."""

import re
from decimal import Decimal

from generator.articles.claims.agreement import is_the_figure
from generator.articles.claims.numerals import NumeralReader, with_plain_digits, without_names
from generator.figures.table import Caveats, Figure
from generator.language import figure_text
from generator.language.language import Language
from generator.library.library import Run

_WORD = re.compile(r"[^\W\d_]{3,}")


def unstated(
    run: Run, figure: Figure, link_text: str, paragraph: str, reader: NumeralReader, languages: list[Language]
) -> Caveats:
    """In the link, a caveat's count is enough. Elsewhere in the paragraph it needs a word that says what it counts."""
    paragraph = with_plain_digits(paragraph)
    in_link = reader.read(without_names(with_plain_digits(link_text)))
    own = next((number for number in in_link if is_the_figure(number, figure)), None)
    spare = [number.value for number in in_link if number.is_plain and number not in (own, own and own.of)]
    in_paragraph = reader.read(without_names(paragraph))
    left = {}
    for kind, count in figure_text.counted_caveats(figure.caveats).items():
        following = [paragraph[number.end :][:60] for number in in_paragraph if number.value == count]
        said = {word for text in following for word in _WORD.findall(text.casefold())[:4]}
        is_named = bool(said & _telling_words(kind, count, languages))
        if count in spare:
            spare.remove(Decimal(count))
        elif not is_named:
            left[kind] = count
    graders = [name for name in figure.caveats.graded_by if not _names_grader(paragraph, name, run, languages)]
    return Caveats(**left, graded_by=tuple(graders))


def _telling_words(kind: str, count: int, languages: list[Language]) -> set[str]:
    """The words of one caveat that no other has: `missing`, but not `cells`."""

    def words(of_kind: str) -> set[str]:
        notes = " ".join(t(figure_text.COUNTED_CAVEATS[of_kind], n=count) for t in languages)
        return set(_WORD.findall(notes.casefold()))

    return words(kind).difference(*(words(other) for other in figure_text.COUNTED_CAVEATS if other != kind))


def _names_grader(paragraph: str, name: str, run: Run, languages: list[Language]) -> bool:
    """A grader that is also a model of the run must be named as the grader."""
    if name not in run.models.values():
        return bool(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", paragraph))
    leads = (t("figure.graded_by", names="\0").partition("\0")[0].split()[-1:] for t in languages)
    return any(" ".join([*lead, name]) in paragraph for lead in leads)
