"""Small tables of results for `add`, and what it made of them."""

import re
import shlex

from tests.support.projects import cli, snapshot

KIT = "kits/k/v1"
CAPITALS = {"Norway": "Oslo", "Peru": "Lima", "Kenya": "Nairobi"}


def rows(*replies, **columns):
    """A row for each capital, right unless `replies` say otherwise. Each further column is a list of its cells."""
    return [
        {"question": f"Capital of {country}?", "answer": city, "output": replies[n] if n < len(replies) else city}
        | {name: cells[n] for name, cells in columns.items()}
        for n, (country, city) in enumerate(CAPITALS.items())
    ]


def add(project, files, *options, run="r"):
    """`files` is the content of m.jsonl, or of each file by name. A refusal must leave the project as it was.

    A later run of the same file name is said to be of the same model.
    """
    paths = [
        project.write(name, content)
        for name, content in (files if isinstance(files, dict) else {"m.jsonl": files}).items()
    ]
    if run not in ("r", None) and [path.stem for path in paths] == ["m"] and "--model" not in options:
        options = (*options, "--model", "m")
    before = snapshot(project.root)
    result = project.run("add", "k", *paths, *options, *(["--run-id", run] if run else []))
    assert result.code == 0 or snapshot(project.root) == before
    return result


def run_suggested(result):
    """Run the one command that a refusal suggests, exactly as it was printed."""
    [command] = re.findall("`evidence-generator (.*?)`", result.refused().err)
    return cli(*shlex.split(command))


def receipt(project, run="r"):
    return project.json(f"{KIT}/receipts/{run}.json")


def outcomes(project, run="r"):
    return [row["outcome"] for row in receipt(project, run)["attempts"]]


def counts(project, run="r"):
    """Accepted, attempted and missing cells, by configuration."""
    return {
        entry["id"]: (entry["task_acceptance"]["count"], entry["task_acceptance"]["of"], entry["missing_cells"])
        for entry in receipt(project, run)["totals"]["configurations"]
    }
