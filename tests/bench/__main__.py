"""`make bench`: every command as a whole process. `make bench ONLY="peer guides"` runs some of the parts.

This process imports little, because a child's peak memory starts from its parent's.
"""

import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from tests.bench.harness import BUNDLE, OURS, RELEASE, REPOSITORY, prepared, removing, score_and_build, site_bytes
from tests.bench.measure import median, once, report
from tests.bench.promptfoo import peer

# A number of each thing that is large enough to outweigh Python's start.
GROWING = {"attempts": 18_000, "models": 10, "fields": 30, "receipts": 30, "versions": 10, "notices": 100}
GROWING_RESULTS = {"models": 20, "scores": 8, "turns": 40, "passages": 20}


def attempts(scratch):
    shapes = [(f"{count:,} attempts", (count,)) for count in (180, 1800, 18_000, 180_000)]
    shapes += [("18,000, five configurations", (18_000, "abcde")), ("3,000 outputs of 10 KB", (3000, "ab", True))]
    for name, arguments in shapes:
        root = prepared(scratch, "workloads.one_run", *arguments)
        for command, cost in zip(("assert", "release", "build"), score_and_build(root), strict=True):
            report(f"`{command}`, {name}", cost)
        shutil.rmtree(root)


def million(scratch):
    """The largest run that is allowed. Each command runs once."""
    root = prepared(scratch, "workloads.one_run", 1_000_000, "ab", False, 500)
    costs = [*score_and_build(root, times=1), once([*OURS, "verify", BUNDLE], root)]
    for command, cost in zip(("assert", "release", "build", "verify"), costs, strict=True):
        report(f"`{command}`, 1,000,000 attempts on 1,000 cases", cost)
    largest = max(path.stat().st_size for path in (root / "kits").rglob("*"))
    print(f"| its largest committed file | | | | {largest / 10**6:.0f} MB |")


def growth(scratch):
    for things, count in GROWING.items():
        roots = [prepared(scratch, f"growing.{things}", number) for number in (count, 10 * count)]
        few, many = (median([*OURS, "build"], root) for root in roots)
        report(f"`build`, {count:,} {things}", few)
        remark = f"{many.cpu / few.cpu:.1f}x the CPU, {site_bytes(roots[1]) / site_bytes(roots[0]):.1f}x the site"
        report(f"`build`, {10 * count:,} {things}", many, remark)
        removing(*roots)()


def growth_of_results(scratch):
    """`add` and `build` of a table. The ratios leave out the time for a table of one case, which is mostly imports."""
    starts = add_and_build(prepared(scratch, "results.models", 2, 1))
    for things, count in GROWING_RESULTS.items():
        roots = [prepared(scratch, f"results.{things}", number) for number in (count, 10 * count)]
        costs = add_and_build(roots[0]), add_and_build(roots[1], times=1)
        for command, start, few, many in zip(("add", "build"), starts, *costs, strict=True):
            report(f"`{command}`, {count:,} {things}", few)
            remark = f"{many.cpu / few.cpu:.1f}x the CPU, or {(many.cpu - start.cpu) / (few.cpu - start.cpu):.1f}x"
            report(f"`{command}`, {10 * count:,} {things}", many, f"{remark} after the start")
        print(f"| its site | | | | {site_bytes(roots[1]) / site_bytes(roots[0]):.1f}x the size |")
        removing(*roots)()


def add_and_build(root, times=3):
    arguments = json.loads((root / "add.json").read_bytes())
    add = median([*OURS, *arguments], root, times=times, before=removing(root / "kits"))
    once(RELEASE, root)
    return add, median([*OURS, "build"], root, times=times)


def other_tools(scratch):
    for tool, name in (("deepeval", "DeepEval's tests"), ("ragas", "RAGAS's rows"), ("agents", "transcripts")):
        for count in (100, 5000):
            root = prepared(scratch, f"results.{tool}", count)
            for command, cost in zip(("add", "build"), add_and_build(root, times=1), strict=True):
                report(f"`{command}`, {count:,} of {name}", cost)


def leaderboard(scratch):
    """Four kits of 1,000 cases and 50 models. Each command runs once."""
    few = once([*OURS, "build"], prepared(scratch, "leaderboard.at_once", 50))
    report("`build`, 200,000 attempts in 4 runs", few)
    root = prepared(scratch, "leaderboard.weekly", 50)
    many = once([*OURS, "build"], root)
    remark = f"{many.cpu / few.cpu:.2f}x the CPU, {many.wall / few.wall:.2f}x the wall time"
    report("`build`, the same in 200 runs and 50 releases", many, remark)
    print(f"| its site | | | | {site_bytes(root) / 10**6:.0f} MB |")


def next_week(scratch):
    """One more model for that leaderboard."""
    root = prepared(scratch, "leaderboard.weekly", 50)
    add = [*OURS, "add", "orders", "orders.jsonl", "--id", "id", "--reply", "reply", "--model", "model-50"]
    report("`add`, 1,000 rows beside 200 runs", once(add, root))
    report("`release`, that run", once(RELEASE, root))
    time_saves("200 runs", root, root / "site/guides/note.md")


def commands(scratch):
    report("`--help`", median([*OURS, "--help"], scratch, times=9))
    report("`init`", median([*OURS, "init", "new"], scratch, before=removing(scratch / "new")))
    report("`schemas`", median([*OURS, "schemas", "--root", "new"], scratch))
    report("`build`, this project", median([*OURS, "build", "--root", REPOSITORY, "--out", "own"], scratch))
    receipt = "bench/v1/run-1"
    for count in (180, 18_000, 180_000):
        root = prepared(scratch, "workloads.one_run", count)
        score_and_build(root, times=1)
        for words, undo in (
            (["check"], None),
            (["readout", receipt], None),
            (["compare", receipt, receipt], None),
            (["compare", receipt, receipt, "--max-drop", "0", "--min", "task-acceptance=50%"], None),
            (["validate", "bench", "batch.jsonl"], None),
            (["cite", "article.md"], None),
            (["verify", BUNDLE], None),
            (["revise", "bench/v1", "--reason", "A benchmark."], "kits/bench/v2"),
            (["rescore", receipt], "kits/bench/v2/receipts"),
        ):
            report(
                f"`{words[0]}`{' with limits' * ('--min' in words)}, {count:,} attempts",
                median([*OURS, *words], root, before=undo and removing(root / undo)),
            )


def tables(scratch):
    for count in (200, 100_000):
        root = prepared(scratch, "workloads.results_table", count)
        columns = ["--id", "id", "--input", "email", "--expected", "key", "--reply", "reply", "--model-from", "model"]
        add = [*OURS, "add", "orders", "results.jsonl", *columns]
        report(f"`add`, {count:,} rows", median(add, root, before=removing(root / "kits")))
    for count in (200, 20_000):
        root = prepared(scratch, "workloads.to_grade", count)
        review, sheet = [*OURS, "review", "bench/v1/run-1"], root / "sheet.csv"
        writing = median([*review, "--sheet", sheet], root, before=partial(sheet.unlink, missing_ok=True))
        report(f"`review --sheet`, {count:,} outputs", writing)
        pass_every_row(sheet, root / "graded.csv")
        cost = once([*review, "--grades", "graded.csv", "--by", "A script"], root)
        report(f"`review --grades`, {count:,} outputs", cost)


def pass_every_row(sheet, graded):
    with (
        open(sheet, encoding="utf-8-sig", newline="") as blank,
        open(graded, "w", encoding="utf-8", newline="") as file,
    ):
        rows = csv.DictReader(blank)
        writer = csv.DictWriter(file, rows.fieldnames)
        writer.writeheader()
        writer.writerows(row | {"verdict": "yes"} for row in rows)


@contextmanager
def scripted_gateway():
    """Yield the options that send a command's requests to it."""
    with subprocess.Popen([sys.executable, "-m", "tests.bench.gateway"], stdout=subprocess.PIPE, text=True) as gateway:
        try:
            yield ["--base-url", gateway.stdout.readline().strip()]
        finally:
            gateway.kill()


def runner(scratch):
    with scripted_gateway() as gateway:
        for count in (180, 1800):
            root = prepared(scratch, "workloads.one_run", count)
            models = ["--mode", "paired", "--config-a", "x", "--config-b", "y", "--repetitions", 3]
            undo = removing(root / "runs", root / "kits/bench/v1/receipts")
            cost = median([*OURS, "run", "bench", *models, *gateway], root, before=undo)
            report(f"`run`, {count:,} requests", cost, "to a gateway that answers at once")


def grading(scratch):
    """Each command runs once."""
    first, second = "bench/v1/run-1", "bench/v1/run-2"
    gate = ["compare", first, second, "--max-drop", "100", "--min", "task-acceptance=0%"]
    with scripted_gateway() as gateway:
        for count in (200, 5000):
            root = prepared(scratch, "workloads.to_grade", count)
            for work, words in (
                ("`compare` with limits, before grading", gate),
                ("`grade --function`", ["grade", first, "--function", "polite.py:polite"]),
                ("`grade --judge`, which answers at once", ["grade", second, "--judge", "judge", *gateway]),
                ("`rescore` of that", ["rescore", second]),
            ):
                report(
                    f"{work}, {count:,} outputs", once([*OURS, *words], root, codes=(0, 1) if words is gate else (0,))
                )


def history(scratch):
    for releases in (10, 100):
        root = prepared(scratch, "workloads.history", releases)
        for command in ("check", "build"):
            report(f"`{command}`, {2 * releases} receipts over {releases} releases", median([*OURS, command], root))


def guides(scratch):
    root = prepared(scratch, "workloads.guides", 1000)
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
        root = prepared(scratch, "workloads.imports", count)
        for file in ("provider.jsonl", "promptfoo.jsonl", "inspect.json", "lm-eval.jsonl"):
            words = ["import", file.partition(".")[0], file, "--attempts", "out/attempts.jsonl", "--configuration", "a"]
            report(f"`import {words[1]}`, {count:,} rows", median([*OURS, *words], root, before=removing(root / "out")))
        new = [*OURS, "new", "orders", "--cases", "cases.jsonl"]
        report(f"`new`, {count:,} cases", median(new, root, before=removing(root / "kits")))


def serve(scratch):
    """From saving a guide until the server sends the new page."""
    root = scratch / "served"
    for folder in ("kits", "site"):
        shutil.copytree(REPOSITORY / folder, root / folder, ignore=shutil.ignore_patterns("public", "preview"))
    time_saves("this project", root, max(path for path in (root / "site/guides").glob("*.md") if "." not in path.stem))
    root = prepared(scratch, "growing.attempts", 180_000)
    (root / "site/guides").mkdir()
    (root / "site/guides/note.md").write_text("# A note\n\nA got [](evidence:bench/v1/run-1#a.task-acceptance).\n")
    time_saves("180,000 attempts", root, root / "site/guides/note.md")


def time_saves(name, root, guide):
    with subprocess.Popen([*OURS, "serve", "--port", "0"], cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = next(int(found[1]) for line in server.stdout if (found := re.search(r"127\.0\.0\.1:(\d+)", line)))
            waits = [seconds_until_served(guide, f"Edit {letter}.", port) for letter in "abcdefghij"][1:]
        finally:
            server.kill()
    middle, slowest = statistics.median(waits), max(waits)
    print(f"| `serve`, saved guide to new page, {name} | | {middle:.2f} | | slowest of 9: {slowest:.2f} |")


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


PARTS = {
    part.__name__: part
    for part in (
        *(peer, attempts, growth, growth_of_results, history, leaderboard, next_week, guides),
        *(commands, tables, other_tools, runner, grading, imports, serve, million),
    )
}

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
