"""One-case kits, and what the tests of scoring ask of a project."""

from tests.support.projects import KIT, case, row, snapshot

RECEIPT = f"{KIT}/receipts/run-1.json"
SETTINGS = "format: 1\nfields:\n  animal: equals\n  name: equals\n"


def one_case_kit(project, fields, expected, schema=None, settings="", **changes):
    """`fields` is the YAML inside the braces of `fields: {}`."""
    only = case(1, expected=expected, **changes)
    return project.add_kit(
        cases=[only], schema=schema or {"type": "object"}, settings=f"format: 1\n{settings}fields: {{{fields}}}\n"
    )


def attempts(project):
    return project.json(RECEIPT)["attempts"]


def verdicts(project, *outputs):
    """The receipt's rows for these outputs to case c1."""
    project.score([row(1, repetition=n, output=output) for n, output in enumerate(outputs, 1)]).ok()
    return attempts(project)


def outcomes(project, *outputs):
    return [verdict["outcome"] for verdict in verdicts(project, *outputs)]


def counts(project, *options):
    """The first configuration's readout."""
    return project.readout("pets/v1/run-1", *options)["configurations"][0]


def not_scored(project, *words, rows=None, provenance=None, options=(), **more):
    """`assert` is refused with these words, and writes nothing but the inputs that the test gave it."""
    before = snapshot(project.root)
    result = project.score(rows, provenance, *options, **more).refused(*words)
    inputs = {"attempts.jsonl": b"", "manifest.json": b""}
    assert snapshot(project.root) | inputs == before | inputs
    return result


def revise(project, cases, settings=SETTINGS):
    return project.add_kit("kits/pets/v2", cases, settings=settings + "revision: {of: v1, reason: A wrong label.}\n")


def notice(project, kind, about="pets/v1/run-1"):
    project.write("site/notices/n.md", f"---\nkind: {kind}\nabout: {about}\ndate: 2027-01-02\n---\nThe reason.\n")
    project.release().ok()
