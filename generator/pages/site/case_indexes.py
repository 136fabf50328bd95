"""The indexes with which assets/explore.js filters and searches all the pages of cases.

The index of results says what holds of each case, so the script has no rules of its own to filter by.

The word index lists the cases that have each word. A kit version has one for its statements, and a run has one for its
outputs. A word's first two bytes choose its file, so one small file has every word that starts like it. Each job
indexes its own cases, and its lines are appended to the files, so the whole index is never in memory.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import filterfalse, pairwise

import msgspec
from msgspec import Struct

from generator.evidence import jsontext
from generator.evidence.names import slug
from generator.evidence.receipts.parts import CaseResults
from generator.figures.cells import Cells
from generator.language.language import Language
from generator.library import addresses
from generator.library.facts.cases import CELL_TAGS
from generator.library.facts.matrix import Tags
from generator.library.facts.run import RunFacts
from generator.library.library import Run, Version, version_of
from generator.pages.site.renderer import SiteFile, SiteFiles
from generator.pages.views.cases.lists import list_label

_SCRIPT_STRINGS = (
    *("matching", "so_far", "attempts", "here", "filtered", "better", "not_run", "chosen", "previous", "next"),
    *("unchecked", "not_loaded", "from_disk"),
    *(f"named.{name}" for name in ("duel", "right", "wrong", "model", "outcome", "class", "q")),
)
_PLACEHOLDERS = {"count": "#1", "of": "#2", "name": "#1", "rival": "#2"}  # the script fills these in

# explore.js splits a query with the same patterns. In writing that has no spaces, each character counts as a word.
_LETTER = "[0-9a-z\u00df-\u00f6\u00f8-\u060b\u0620-\u06d3\u06d5-\u0963\u0966-\u0dff\u10a0-\u1fff]"
_WORD = f"{_LETTER}+|[\u0e00-\u109f\u2190-\u2fff\u3040-\U0010ffff]"  # slow to compile, and seldom needed
_LONGEST_WORD = 24  # characters; the index keeps only the start of a longer one
_ATTEMPTS_IN_A_WORD_FILE = 1000
_CASES_IN_A_WORD_FILE = 400
_MOST_WORD_FILES = 61
_CASES_IN_A_LINE = 1900  # a case is written as one character, and this many characters take at most two bytes each
_FIRST_CHARACTER = ord("0")
_ASCII_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256)).lower()
_ACCENTS = re.compile("[\u0300-\u036f]")
_AFTER_ESCAPE = re.compile(rb"\\n([^ \\]+)")  # in JSON text, a word may follow the escape of a line break


class CaseIndex(Struct):
    per_page: int
    ids: list[str]
    slugs: dict[str, str]  # the spelling in anchors of each ID that is spelled differently there
    classes: list[str]
    class_of: list[int]
    configurations: list[str]
    word_files: list[list[str]]  # of the kit's word index and of any run's, relative to this file
    word: str
    letter: str
    longest_word: int
    sentences: dict[str, dict[str, str]]  # the script's messages, by language and then by name


class ResultIndex(Struct):
    """A run's results on each case, for the filters in the browser. Search needs none, so they have their own file."""

    lists: dict[str, list[int]]  # by anchor: the gaps between the numbers of its cases
    list_names: dict[str, dict[str, str]]  # by language, then by anchor
    tags: list[dict[str, int]]  # each distinct set of tags that a model has on a case, with their counts
    results: list[tuple[int, float | None]]  # each distinct pair of such a set and the case's value in the headline
    result_of: dict[str, list[int]]  # by configuration, then by case


def index_files(target: Version | Run, languages: Sequence[Language]) -> Iterator[SiteFile]:
    """The index files of a kit version or run. They are scripts, because a page opened from disk cannot fetch JSON."""
    url = addresses.case_index(target.subject)
    yield SiteFile(url, b"window.caseIndex = %s;\n" % jsontext.dump_record(_case_index(target, languages)).strip())
    if isinstance(target, Run) and target.facts:
        results = jsontext.dump_record(_result_index(target, target.facts, languages)).strip()
        yield SiteFile(url.replace("/index.js", "/results.js"), b"Object.assign(caseIndex, %s);\n" % results)


def _case_index(target: Version | Run, languages: Sequence[Language]) -> CaseIndex:
    version, url = version_of(target), addresses.case_index(target.subject)
    kit, runs = version.facts, [target] if isinstance(target, Run) else []
    assert kit, "a closed kit version has no cases to explore"
    numbers = {case: number for number, listed in enumerate(kit.classes.values()) for case in listed.cases}
    configurations = [counts.id for run in runs for counts in run.configurations]
    indexed: list[Version | Run] = [version, *runs]
    keys = {name: f"find.{name}" for name in _SCRIPT_STRINGS}
    keys["searched"] = "find.searched.run" if runs else "find.searched.kit"
    return CaseIndex(
        per_page=addresses.CASES_PER_PAGE,
        ids=kit.case_ids,
        slugs={name: spelled for name in (*kit.case_ids, *configurations) if (spelled := slug(name)) != name},
        classes=list(kit.classes),
        class_of=[numbers[case] for case in kit.case_ids],
        configurations=configurations,
        word_files=[[addresses.relative(url, file) for file in _word_files(of)] for of in indexed],
        word=_WORD,
        letter=_LETTER,
        longest_word=_LONGEST_WORD,
        sentences={t.code: {name: str(t(key, **_PLACEHOLDERS)) for name, key in keys.items()} for t in languages},
    )


def _result_index(run: Run, facts: RunFacts, languages: Sequence[Language]) -> ResultIndex:
    places = {case: place for place, case in enumerate(facts.kit.case_ids)}
    lists = [listed for name, listed in facts.lists.by_name.items() if name.kind not in ("class", "wrong", "better")]
    kinds: dict[tuple[Tags, Cells], int] = {}
    results: dict[tuple[int, float | None], int] = {}
    result_of = {}
    for name, tags in zip(run.grid.configurations, zip(*facts.tags, strict=True), strict=True):
        kind_of = [kinds.setdefault(kind, len(kinds)) for kind in zip(tags, facts.cells[name], strict=True)]
        merits = [value.merit for value in facts.results[name].cases]
        result_of[name] = [results.setdefault(pair, len(results)) for pair in zip(kind_of, merits, strict=True)]
    return ResultIndex(
        lists={one.anchor: [b - a for a, b in pairwise([0, *map(places.__getitem__, one.cases)])] for one in lists},
        list_names={t.code: {one.anchor: str(list_label(run, one.name, t)) for one in lists} for t in languages},
        tags=[dict(tags) | {tag: 1 for tag, holds in CELL_TAGS.items() if holds(cells)} for tags, cells in kinds],
        results=list(results),
        result_of=result_of,
    )


def _word_files(target: Version | Run) -> list[str]:
    attempts = sum(counts.attempts for counts in target.configurations) if isinstance(target, Run) else 0
    wanted = max(attempts // _ATTEMPTS_IN_A_WORD_FILE, version_of(target).case_count // _CASES_IN_A_WORD_FILE)
    count = min(wanted, _MOST_WORD_FILES) | 1  # odd, so that each of a word's first two bytes affects its file
    return [f"{addresses.folder(target.subject)}/cases/words-{number}.js" for number in range(count)]


def output_texts(results: CaseResults) -> str:
    """All the searchable text that the models, their providers and their graders wrote on one case."""
    texts: set[object] = set()
    for attempts in results.attempts.values():
        for result in attempts:
            row = result.attempt
            texts.add(row.output)
            if row.tool_calls or row.error or row.refusal or row.grades or row.context or row.transcript:
                messages = row.transcript or ()
                calls = [*(row.tool_calls or ()), *(call for turn in messages for call in turn.tool_calls or ())]
                texts.update(row.context or (), [turn.content for turn in messages], [row.refusal])
                texts.update([f"{call.name} {call.arguments}" for call in calls])
                texts.update([grade.reason for grade in (row.grades or {}).values()])
                texts.update((row.error.code, row.error.message) if row.error else ())
    return " ".join([str(text) for text in texts if text and text is not True])


def word_lines(target: Version | Run, start: int, texts: Iterable[str]) -> list[bytes]:
    """Index the words of some cases for search, and return the bytes to append to each of the index's files.

    `texts` has one text for each case, and `start` is the first case's position in the kit.
    """
    cases_by_word: dict[int, defaultdict[bytes, list[str]]] = defaultdict(lambda: defaultdict(list))
    for number, text in enumerate(texts):
        line, offset = divmod(number, _CASES_IN_A_LINE)
        cases, character = cases_by_word[line], chr(_FIRST_CHARACTER + offset)
        for word in _words(text):
            cases[word].append(character)
    files = [b"" for _ in _word_files(target)]
    for line, cases in cases_by_word.items():
        by_file: list[dict[str, str]] = [{} for _ in files]
        for word in sorted(cases):
            entries, key = by_file[int.from_bytes(word[:2]) % len(files)], word.decode()[:_LONGEST_WORD]
            entries[key] = entries.get(key, "") + "".join(cases[word])
        first = start + line * _CASES_IN_A_LINE - _FIRST_CHARACTER
        for number, entries in enumerate(by_file):
            files[number] += b"caseWords.push(%s);\n" % msgspec.json.encode([first, entries])
    return files


def _words(text: str) -> set[bytes]:
    """A text's distinct words, in lower case and without accents. Only non-ASCII words need the slow pattern."""
    data = text.encode(errors="replace")
    words = set(b" ".join([data, *_AFTER_ESCAPE.findall(data)]).translate(_ASCII_WORDS).split())
    if others := list(filterfalse(bytes.isascii, words)):
        folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", b" ".join(others).decode())).lower()
        words.difference_update(others)
        words.update(map(str.encode, re.findall(_WORD, folded)))
    return words


@contextmanager
def writing_words(site: SiteFiles, target: Version | Run) -> Iterator[Callable[[Sequence[bytes]], None]]:
    """Open the files of a word index, and yield a function that appends the result of `word_lines` to them."""
    with ExitStack() as stack:
        streams = [stack.enter_context(site.create(url)) for url in _word_files(target)]

        def append(lines: Sequence[bytes]) -> None:
            for stream, line in zip(streams, lines, strict=True):
                stream.write(line)

        yield append
