"""A project with every kind of released file, and ways to look at what it publishes."""

import html
import io
import json
import os
import re
import shutil
import subprocess
import zipfile

from generator.evidence.jsontext import plain
from generator.evidence.names import listing, sha256
from generator.evidence.paths import folder_of
from generator.project.layout import FROZEN_ROLES, file_info
from generator.project.layout import Project as Layout
from generator.project.releases.ledger import read_ledger
from tests.support.projects import KIT, Project, answer, make_project, manifest, row, snapshot

RECEIPT = f"{KIT}/receipts/run-1.json"
BUNDLE = f"{KIT}/receipts/run-1/bundle.zip"
GUIDE = "site/guides/choosing.md"
IMAGE = "site/guides/figures/chart.svg"
CHECKS = "def same_name(answered, expected, case):\n    return answered == expected\n"
CUSTOM = "format: 1\nfields:\n  animal: equals\n  name: {rule: custom, function: same_name}\n"
SIX_ROWS = [row(number, name) for number in (1, 2, 3) for name in "ab"]


def svg(words):
    return f'<svg xmlns="http://www.w3.org/2000/svg"><title>{words}</title></svg>\n'


def notice(project, kind, about, name=None, text="The reason is given here."):
    path = f"site/notices/{name or kind}.md"
    project.write(path, f"---\nkind: {kind}\nabout: '{about}'\ndate: 2027-01-02\n---\n{text}\n")
    return path


def add_run(project, run_id, rows=SIX_ROWS, kit="pets", **changes):
    project.score(rows, manifest(run_id=run_id, **changes), kit=kit).ok()


def full_project(root):
    """Two releases, the second of which amends prose of the first."""
    project = make_project(root).add_kit(settings=CUSTOM)
    reply = {"choices": [{"message": {"content": answer(1)}, "finish_reason": "stop"}]}
    project.write(f"{KIT}/examples/short.jsonl", [{"custom_id": "c1", "response": reply}])
    short = {"id": "short", "file": "short.jsonl", "fails": "missing_id", "why": "Two cases have no reply."}
    project.write(f"{KIT}/controls.json", [*project.json(f"{KIT}/controls.json"), short])
    project.write(f"{KIT}/checks.py", CHECKS)
    project.write(f"{KIT}/prompts/plain.yaml", "system:\n  - include: rules.md\nuser: '{{ text }}'\n")
    project.write(f"{KIT}/prompts/rules.md", "Name the animal.\n")
    project.write(f"{KIT}/README.fr.md", "# Animaux\n\nTrouvez l’animal.\n")
    add_run(project, "run-1", [*SIX_ROWS[:-1], row(3, "b", output=answer(3, name="Rex"), latency_ms=410)])
    project.write(
        GUIDE, "# Choosing\n\nA got [](evidence:pets/v1/run-1#a.task-acceptance).\n\n![Chart](figures/chart.svg)\n"
    )
    project.write(IMAGE, svg("A chart"))
    project.release().ok()
    add_run(project, "run-2")
    project.write(f"{KIT}/LIMITS.md", "Three authored cases support no claim.\n")
    notice(project, "dispute", "pets/v1#case-c2")
    project.publish()
    return project


def copy_of(project, root):
    return Project(shutil.copytree(project.root, root))


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def holders(site, text):
    """The site's files that hold a text, in their names or bytes or inside an archive."""
    # The wheel has only our own code, and its compressed bytes may spell a short text by chance.
    files = {path: data for path, data in snapshot(site).items() if not path.endswith(".whl")}
    for path in [path for path in files if path.endswith(".zip")]:
        files |= {f"{path}!{name}": data for name, data in members(files[path]).items()}
    return [path for path, data in files.items() if text.encode() in data or text in path]


def lasting_urls(project):
    """The site's files, less the data that scripts load, which no one links to."""
    return {url for url in snapshot(project.site) if url.startswith("assets/") or not url.endswith(".js")}


def index(project):
    return json.loads(project.page("evidence.json"))


def statuses(project):
    """The status of every kit version, receipt and guide in evidence.json."""
    found = {f"guides/{guide['slug']}": guide["status"] for guide in index(project)["guides"]}
    for kit in index(project)["kits"]:
        ref = f"{kit['kit']}/{kit['version']}"
        found |= {ref: kit["status"]} | {f"{ref}/{run['run_id']}": run["status"] for run in kit["receipts"]}
    return found


def forge_release(project, **changes):
    """Append a release whose hashes all agree, without the checks of `release`."""
    ledger = read_ledger(Layout(project.root))
    last = ledger.releases[-1]
    empty = {"added": {}, "removed": [], "kits": {}, "receipts": {}, "images": {}}
    record = plain(last.record) | empty | {"number": last.number + 1, "previous": last.id} | changes
    folder = folder_of(record["number"])
    digests = {entry.stored: entry.sha256 for path, entry in ledger.entries.items() if path not in record["removed"]}
    for path, digest in record["added"].items():
        if file_info(path).role in FROZEN_ROLES:
            digests[path] = digest
        else:
            del digests[ledger.entries[path].stored]
            digests[f"{folder}/files/{path}"] = digest
            project.write(f"{folder}/files/{path}", project.read(path))
    data = project.write(f"{folder}/release.json", record).read_bytes()
    project.write(f"{folder}/SHA256SUMS", listing(digests | {f"{folder}/release.json": sha256(data)}))


def git(root, *arguments, check=True):
    """With none of this machine's settings."""
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.run(["git", *who, *map(str, arguments)], cwd=root, env=env, check=check, capture_output=True)


def commit(root):
    if not (root / ".git").exists():
        git(root, "init", "--initial-branch=main")
        (root / ".gitignore").write_text("public/\n")
    git(root, "add", "--all")
    git(root, "commit", "--message=Work")


def check_steps(project, folder="pets/v1/receipts/run-1"):
    """The commands under "check this yourself" on a receipt's page, as a reader would copy them."""
    section = project.page(f"kits/{folder}/index.html").partition('id="check"')[2].partition("</section>")[0]
    return [html.unescape(text) for text in re.findall(r"(?s)<pre[^>]*><code[^>]*>(.*?)</code>", section)]
