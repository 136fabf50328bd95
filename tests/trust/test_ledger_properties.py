"""Any history of edits and releases, against a plain dictionary of what should be published."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from generator.evidence.names import PORTABLE_PATH, listing, sha256
from generator.evidence.paths import parse_listing
from generator.evidence.problems import Refused
from generator.project.layout import Project
from generator.project.releases.publication import Publication
from tests.support.projects import make_project, snapshot
from tests.trust.helpers import notice

STEPS = st.lists(
    st.tuples(st.sampled_from(["write", "write", "release", "release", "delete", "remove"]), st.sampled_from("ab")),
    min_size=4,
    max_size=12,
)
DIGESTS = st.dictionaries(st.from_regex(PORTABLE_PATH, fullmatch=True), st.binary().map(sha256), min_size=1, max_size=4)


@settings(max_examples=25)
@given(STEPS)
def test_the_ledger_only_grows_and_publishes_what_was_last_released(steps):
    with tempfile.TemporaryDirectory() as folder:
        project, working, published, removed, ledger = make_project(Path(folder)), {}, {}, set(), {}
        for number, (action, name) in enumerate([("write", "a"), *steps]):
            path = f"site/guides/{name}.md"
            if action == "write":
                working[path] = project.write(path, f"# Text {number}\n").read_bytes()
            elif action == "delete" and working.pop(path, None):
                (project.root / path).unlink()
            elif action == "release":
                is_new = path not in removed and path in working and working[path] != published.get(path)
                assert (project.release(path).code == 0) == is_new
                published |= {path: working[path]} if is_new else {}
            elif action == "remove" and published.pop(path, None):
                project.release(notice(project, "removal", f"guides/{name}", name)).ok()
                removed.add(path)
            publication = Publication(Project(project.root))
            assert {path: publication.read(path) for path in publication.entries if "/guides/" in path} == published
            assert set(publication.removed) == removed
            before, ledger = ledger, snapshot(project.root / "site/releases")
            assert before.items() <= ledger.items()


@settings(max_examples=60)
@given(DIGESTS, st.data())
def test_a_set_of_digests_has_exactly_one_listing(digests, data):
    text = listing(digests)
    assert parse_listing(text, "file", "Restore it.") == digests
    at = data.draw(st.integers(0, len(text)))
    other = text[:at] + data.draw(st.binary(max_size=2)) + text[at + data.draw(st.integers(0, 2)) :]
    try:
        assert (parse_listing(other, "file", "Restore it.") == digests) == (other == text)
    except Refused:
        assert other != text
