"""`make bench`: every command as a whole process. `make bench ONLY="peer guides"` runs some of the parts.

This process imports little, because a child's peak memory starts from its parent's.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path

from tests.bench.measure import median, once, report

REPOSITORY = Path(__file__).resolve().parents[2]
PEER = REPOSITORY.parent / "shared/bench"
OURS = [sys.executable, "-m", "generator"]
SAVED_RUN = ["--outputs", "attempts.jsonl", "--manifest", "manifest.json", "--mode", "recorded_run_verified"]
RELEASE = [*OURS, "release", "--all", "--note", "A benchmark.", "--yes"]


def prepared(scratch, workload, *arguments):
    root = Path(tempfile.mkdtemp(dir=scratch))
    code = f"import pathlib, tests.bench.workloads as w; w.{workload}(pathlib.Path({str(root)!r}), *{arguments!r})"
    once([sys.executable, "-c", code], REPOSITORY)
    return root


def removing(*paths):
    return lambda: [shutil.rmtree(path, ignore_errors=True) for path in paths]


def score_and_build(root, kit, times=3):
    score = median(
        [*OURS, "assert", kit, *SAVED_RUN], root, times=times, before=removing(root / f"kits/{kit}/v1/receipts")
    )
    release = median(RELEASE, root, times=times, before=removing(root / "site/releases"))
    return score, release, median([*OURS, "build"], root, times=times)


def peer(scratch):
    """The peer's own workload, which is not part of this repository."""
    if not PEER.exists():
        return print("| promptfoo | | | | not measured: ../shared/bench is absent |")
    once([PEER / "promptfoo"], scratch)
    for count in (180, 2000, 18_000):
        root = scratch / f"peer-{count}"
        once([sys.executable, PEER / "workload.py", root, count], scratch)
        theirs = report(f"promptfoo, {count:,} attempts", median([PEER / "promptfoo", root], root, codes=(0, 100)))
        score, _, build = score_and_build(root, "tickets", times=5)
        report(f"`assert` + `build`, {count:,}", score + build, f"{theirs.cpu / (score + build).cpu:.1f}x less CPU")
        report(f"`build` alone, {count:,}", build, f"{theirs.cpu / build.cpu:.1f}x less CPU")
    return None


def attempts(scratch):
    shapes = [(f"{count:,} attempts", (count,)) for count in (180, 1800, 18_000, 180_000)]
    shapes += [("18,000, five configurations", (18_000, "abcde")), ("3,000 outputs of 10 KB", (3000, "ab", True))]
    for name, arguments in shapes:
        root = prepared(scratch, "one_run", *arguments)
        for command, cost in zip(("assert", "release", "build"), score_and_build(root, "bench"), strict=True):
            report(f"`{command}`, {name}", cost)
        shutil.rmtree(root)


def commands(scratch):
    report("`--help`", median([*OURS, "--help"], scratch, times=9))
    report("`init`", median([*OURS, "init", "new"], scratch, before=removing(scratch / "new")))
    report("`build`, this project", median([*OURS, "build", "--root", REPOSITORY, "--out", "own"], scratch))
    receipt = "bench/v1/run-1"
    for count in (180, 18_000):
        root = prepared(scratch, "one_run", count)
        score_and_build(root, "bench", times=1)
        for words, undo in (
            (["check"], None),
            (["readout", receipt], None),
            (["compare", receipt, receipt], None),
            (["validate", "bench", "batch.jsonl"], None),
            (["cite", "article.md"], None),
            (["verify", "site/public/kits/bench/v1/receipts/run-1/bundle.zip"], None),
            (["revise", "bench/v1", "--reason", "A benchmark."], "kits/bench/v2"),
            (["rescore", receipt], "kits/bench/v2/receipts"),
        ):
            report(
                f"`{words[0]}`, {count:,} attempts",
                median([*OURS, *words], root, before=undo and removing(root / undo)),
            )


def runner(scratch):
    with subprocess.Popen([sys.executable, "-m", "tests.bench.gateway"], stdout=subprocess.PIPE, text=True) as gateway:
        try:
            os.environ["OPENROUTER_BASE_URL"] = gateway.stdout.readline().strip()
            for count in (180, 1800):
                root = prepared(scratch, "one_run", count)
                run = [
                    *OURS,
                    "run",
                    "bench",
                    "--mode",
                    "paired",
                    "--config-a",
                    "x",
                    "--config-b",
                    "y",
                    "--repetitions",
                    3,
                ]
                undo = removing(root / "runs", root / "kits/bench/v1/receipts")
                report(
                    f"`run`, {count:,} requests", median(run, root, before=undo), "to a gateway that answers at once"
                )
        finally:
            gateway.kill()


def history(scratch):
    for releases in (10, 100):
        root = prepared(scratch, "history", releases)
        for command in ("check", "build"):
            report(f"`{command}`, {2 * releases} receipts over {releases} releases", median([*OURS, command], root))


def guides(scratch):
    root = prepared(scratch, "guides", 1000)
    ours = report(
        "`build`, 1,000 guides", median([*OURS, "build"], root, times=5, before=removing(root / "site/public"))
    )
    for tool, words, output in (("hugo", ["--quiet"], "public"), ("mkdocs", ["build", "-q"], "site")):
        if not shutil.which(tool):
            print(f"| {tool} | | | | not measured: it is not on PATH |")
            continue
        theirs = median([tool, *words], root / tool, times=5, before=removing(root / tool / output))
        report(f"{tool}, the same pages, a bare theme", theirs, f"we take {ours.cpu / theirs.cpu:.2f}x its CPU")


def imports(scratch):
    for count in (10_000, 100_000):
        root = prepared(scratch, "imports", count)
        for file in ("provider.jsonl", "promptfoo.jsonl", "inspect.json", "lm-eval.jsonl"):
            words = ["import", file.partition(".")[0], file, "--attempts", "out/attempts.jsonl", "--configuration", "a"]
            report(f"`import {words[1]}`, {count:,} rows", median([*OURS, *words], root, before=removing(root / "out")))
        new = [*OURS, "new", "orders", "--cases", "cases.jsonl"]
        report(f"`new`, {count:,} cases", median(new, root, before=removing(root / "kits")))


def serve(scratch):
    """From saving a guide of this project until the server sends the new page."""
    root = scratch / "served"
    for folder in ("kits", "site"):
        shutil.copytree(REPOSITORY / folder, root / folder, ignore=shutil.ignore_patterns("public", "preview"))
    guide = max(path for path in (root / "site/guides").glob("*.md") if "." not in path.stem)
    with subprocess.Popen([*OURS, "serve", "--port", "0"], cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = next(int(found[1]) for line in server.stdout if (found := re.search(r"127\.0\.0\.1:(\d+)", line)))
            waits = [seconds_until_served(guide, f"Edit number {number}.", port) for number in range(10)][1:]
        finally:
            server.kill()
    print(f"| `serve`, saved guide to new page | | {statistics.median(waits):.2f} | | slowest of 9: {max(waits):.2f} |")


def seconds_until_served(guide, words, port):
    with guide.open("a", encoding="utf-8") as file:
        file.write(f"\n{words}\n")
    started = time.perf_counter()
    while time.perf_counter() - started < 30:
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", f"/guides/{guide.stem}/index.html")
        if words.encode() in connection.getresponse().read():
            return time.perf_counter() - started
        time.sleep(0.005)
    raise SystemExit("serve never showed the edit")


PARTS = {part.__name__: part for part in (peer, attempts, history, guides, commands, runner, imports, serve)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        raise SystemExit(f"No such part: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    os.environ["PYTHONPATH"] = str(REPOSITORY)
    os.environ.pop("OPENROUTER_API_KEY", None)
    once([sys.executable, "-m", "compileall", "-q", "generator"], REPOSITORY)  # as pip does when it installs
    print("| Work | CPU s | Wall s | Peak MiB | |\n|---|--:|--:|--:|---|")
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))
