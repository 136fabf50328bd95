"""Notices, resolutions, renames and rescores in any order, against a small model of what each page must show."""

import random
import re
from dataclasses import dataclass, field

import pytest

from tests.support.html import broken_links, read_page
from tests.support.projects import answer, case, manifest, row
from tests.trust.helpers import holders, index, notice

STEPS = 14
WORDS = {"correction": "corrected", "dispute": "disputed", "withdrawal": "withdrawn", "removal": "removed"}
STATUS = re.compile(r"(?:a case is )?(?:corrected|disputed|withdrawn|removed)")


@dataclass
class Model:
    """Subjects are written as a notice's `about` is."""

    keys: dict = field(default_factory=dict)  # by kit version: the expected name of case c2
    origins: dict = field(default_factory=dict)  # by run and by guide: what it was made from, or None
    markers: dict = field(default_factory=dict)  # by subject: a text that only it and its copies hold
    notices: dict = field(default_factory=dict)  # the open ones, by name: kind, subject and case

    @property
    def runs(self):
        return [subject for subject in self.origins if subject.startswith("pets")]

    @property
    def guides(self):
        return [subject for subject in self.origins if subject.startswith("guides")]

    def lineage(self, subject):
        return [subject, *self.lineage(origin)] if (origin := self.origins.get(subject)) else [subject]

    def is_removed(self, subject):
        named = {about for kind, about, _ in self.notices.values() if kind == "removal"}
        copies = [other for other in self.markers if self.markers[other] == self.markers[subject]]
        return any({copy, copy[:7]} & named for copy in copies)

    def open_on(self, subject):
        """For what is not removed. The first seven characters of a run are its kit version."""
        found, version = {}, subject[:7]
        for name, (kind, about, on_case) in self.notices.items():
            is_own = about in (subject, version)
            of_origin = about in self.lineage(subject) and (kind != "withdrawal" or subject in self.guides)
            is_kept = on_case and version in self.keys and about < version and not self.is_removed(about)
            if is_own or of_origin or (is_kept and self.keys[about] == self.keys[version]):
                found[name] = f"a case is {WORDS[kind].replace('withdrawn', 'disputed')}" if on_case else WORDS[kind]
        return found

    def is_live(self, subject):
        return not self.is_removed(subject) and "withdrawn" not in self.open_on(subject).values()


class Author:
    """Does each step to a project through the command line, and to the model."""

    def __init__(self, project, rng):
        self.project, self.rng, self.model = project, rng, Model()
        self.write_version("pets/v1", "Pet 2")
        for name in ("one", "two"):
            self.model.origins[f"pets/v1/{name}"], self.model.markers[f"pets/v1/{name}"] = None, f"Output{name}"
            rows = [row(1, name, output=answer(1, name=f"Output{name}")), row(2, name), row(3, name)]
            rows += [row(number, f"{name}b") for number in (1, 2, 3)]
            project.score(rows, manifest([name, f"{name}b"], run_id=name)).ok()
            self.write_reader(f"pets/v1/{name}")
        self.write_guide("guides/advice", None)

    def write_version(self, version, key):
        self.model.keys[version], self.model.markers[version] = key, f"Rationale{version[-1]}"
        changed = case(2, expected={"animal": "cat", "name": key}, rationale=self.model.markers[version])
        self.project.write(f"kits/{version}/fixture.jsonl", [case(1), changed, case(3)])

    def write_reader(self, run):
        """A guide that cites a run's figure and embeds its ranking."""
        figure = f"[](evidence:{run}#{run.rpartition('/')[2]}.task-acceptance)"
        text = f"# Reader\n\nSee below.\n\nIt got {figure}.\n\n![Results](evidence:{run}#ranking)\n"
        self.project.write(f"site/guides/{reader_of(run)}.md", text)

    def write_guide(self, guide, old):
        self.model.origins[guide], self.model.markers[guide] = old, "Advicetext"
        front = f"---\nreplaces: {old.removeprefix('guides/')}\n---\n" if old else ""
        self.project.write(f"site/{guide}.md", f"{front}# Advice\n\nAdvicetext.\n")

    def give_notice(self, name):
        (kind,) = self.rng.choices(list(WORDS), [4, 5, 2, 1])
        about = self.rng.choice([subject for subject in self.model.markers if not self.model.is_removed(subject)])
        on_case = about in self.model.keys and self.rng.random() < 0.7
        notice(self.project, kind, about + "#case-c2" * on_case, name, f"Reason {name}.")
        self.model.notices[name] = (kind, about, on_case)

    def resolve(self, name):
        dispute = self.rng.choice([name for name, (kind, _, _) in self.model.notices.items() if kind == "dispute"])
        _, about, on_case = self.model.notices.pop(dispute)
        front = f"kind: resolution\nabout: '{about}{'#case-c2' * on_case}'\ndate: 2027-01-02\nresolves: {dispute}"
        self.project.write(f"site/notices/{name}.md", f"---\n{front}\n---\nSettled.\n")

    def rename(self, name):
        old = self.rng.choice([guide for guide in self.model.guides[-1:] if not self.model.is_removed(guide)])
        (self.project.root / f"site/{old}.md").unlink()
        self.write_guide(f"guides/{name}", old)

    def rescore(self, _):
        model = self.model
        newest = max(model.keys)
        can_revise = len(model.keys) < 9 and not model.is_removed(newest)
        run = self.rng.choice([run for run in model.runs if can_revise and not model.is_removed(run)])
        self.project.run("revise", "pets", "--reason", "Again.").ok()
        version = f"pets/v{len(model.keys) + 1}"
        self.write_version(version, self.rng.choice(["Pet 2", "Rex"]))
        self.project.run("rescore", run).ok()
        copy = version + run[7:]
        model.origins[copy], model.markers[copy] = run, model.markers[run]
        self.write_reader(copy)

    def step(self, name):
        actions = [self.give_notice] * 5 + [self.rescore] * 2 + [self.resolve, self.rename]
        try:
            self.rng.choice(actions)(name)
        except IndexError:  # there was nothing to choose from
            return
        self.project.release().ok()


def reader_of(run):
    return run.replace("/", "-")


def words_in(text):
    return set(STATUS.findall(text))


def check_run(project, model, run, indexed):
    words, folder = set(model.open_on(run).values()), f"kits/{run[:7]}/receipts{run[7:]}"
    assert words_in(project.page(f"{folder}/badges{run[7:]}.svg")) == words
    assert all(words_in(figure["text"]) == words for figure in indexed["figures"])
    assert words_in(re.search(rf"{run} \([^)]*\)", project.page("feed.xml"))[0]) == words
    url = f"guides/{reader_of(run)}/index.html"
    assert words_in(re.search(r"<p>It got.*?</p>", project.page(url), re.DOTALL)[0]) == words
    assert all(f"Reason {name}." in project.page(f"{folder}/index.html") for name in model.open_on(run))
    if model.is_live(run):
        assert words_in("".join(read_page(project, f"{folder}/charts/ranking.svg").texts("text"))) == words
        assert words_in(read_page(project, url).texts("figure")[0]) == words


def check_overviews(project, model):
    """A page that shows a run's figure has all the run's statuses, and none that no open notice gives."""
    possible = {word for subject in model.markers for word in model.open_on(subject).values()} | {"removed"}
    for url, anchor in (("index.html", "results"), ("models/index.html", "main"), ("kits/pets/index.html", "ranking")):
        page = read_page(project, url)
        if anchor in page.values("id"):
            section = project.page(url).partition(f'id="{anchor}"')[2].partition("</section>")[0]
            shown = {"/".join(found) for found in re.findall(r"(v\d)/receipts/(\w+)/[^\"]*[?#]", section)}
            wanted = {word for run in shown for word in model.open_on(f"pets/{run}").values()}
            found = words_in(
                re.sub(r"a withdrawn run|withdrawn runs|were withdrawn|withdrawn one", "", page.text(anchor))
            )
            assert wanted <= found <= possible, url


def check(project, model):
    project.run("build").ok()
    indexed = {f"guides/{guide['slug']}": guide for guide in index(project)["guides"]}
    for version in index(project)["kits"]:
        ref = f"pets/{version['version']}"
        indexed |= {ref: version} | {f"{ref}/{run['run_id']}": run for run in version["receipts"]}
    for subject, marker in model.markers.items():
        assert (indexed[subject]["status"] == "removed") == model.is_removed(subject), subject
        assert bool(holders(project.site, marker)) != model.is_removed(subject), subject
        if model.is_removed(subject):
            continue
        if subject in model.runs:
            check_run(project, model, subject, indexed[subject])
        elif subject in (*model.keys, model.guides[-1]):
            page = project.page(indexed[subject]["url"])
            assert all(f"Reason {name}." in page for name in model.open_on(subject)), subject
        assert set(indexed[subject]["open_notices"]) == set(model.open_on(subject)), subject
    check_overviews(project, model)


@pytest.mark.parametrize("seed", range(6))
def test_every_open_notice_shows_with_its_figure_or_text_and_removed_text_is_nowhere(project, seed):
    author = Author(project, random.Random(seed))
    project.release().ok()
    for step in range(STEPS):
        author.step(f"n{step}")
        if step % 4 == 1:
            check(project, author.model)
    assert broken_links(project.site) == []
