"""Seeded projects to time. Every output is scripted: no model made it."""

import json
import random

from tests.support.projects import RECORDED, make_project, manifest

WORDS = ["order", "parcel", "invoice", "refund", "late", "depot", "crate", "café", "<urgent>", "R&D", "12%", "pallet"]
ORDER_RULES = """format: 1
fields:
  reference: {rule: equals, case: fold}
  carrier: equals
  total: {rule: number, tolerance: 0.01}
  flags: set
  /address/city: {rule: equals, whitespace: collapse}
"""
ORDER_SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "required": ["reference", "carrier", "total", "flags", "address"],
    "properties": {
        "reference": {"type": "string", "pattern": "^[A-Za-z]+-[0-9]+$"},
        "carrier": {"enum": ["post", "courier", "freight"]},
        "total": {"type": "number"},
        "flags": {"type": "array", "items": {"type": "string"}},
        "address": {"type": "object", "properties": {"city": {"type": "string"}}},
    },
}
SUM_RULES = """format: 1
output: text
extract: {answer: '(?m)^Answer: (.+)$'}
fields: {answer: {rule: number, thousands: ','}}
"""


def sentence(rng, words):
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def order_case(number, rng):
    expected = {
        "reference": f"ORD-{number}",
        "carrier": rng.choice(["post", "courier", "freight"]),
        "total": rng.randrange(100, 99999) / 100,
        "flags": rng.sample(["gift", "cold", "heavy", "insured"], rng.randrange(3)),
        "address": {"city": rng.choice(["Lyon", "São Paulo", "New  York"])},
    }
    fields = {"input": {"email": sentence(rng, 35)}, "expected": expected, "rationale": sentence(rng, 12)}
    return {"id": f"order-{number}", "class": f"class-{number % 6}"} | fields


def order_output(case, rng):
    """A quarter are wrong, and right ones differ in spacing."""
    spoilt = rng.choices([{}, {"carrier": "post"}, {"total": 1.5}, {"flags": None}, None], [72, 9, 7, 6, 6])[0]
    text = json.dumps(case["expected"] | (spoilt or {}), indent=rng.choice([None, None, 2]), ensure_ascii=False)
    return f"Here it is: {text}" if spoilt is None else text


def sum_case(number, rng):
    total = rng.randrange(10**6)
    fields = {"input": sentence(rng, 80), "expected": {"answer": total}, "example": f"Answer: {total}"}
    return {"id": f"sum-{number}", "class": "sums", "rationale": ""} | fields


def sum_output(case, rng):
    """About 10 KB of working, then an answer."""
    working = "\n".join(sentence(rng, 30) for _ in range(50))
    return f"{working}\nAnswer: {case['expected']['answer'] + (rng.random() < 0.4):,}"


def rows_on(cases, ids, repetitions, make_output, rng):
    for case in cases:
        for repetition in range(1, repetitions + 1):
            for name in ids:
                usage = {"prompt_tokens": rng.randrange(1100, 1400), "completion_tokens": rng.randrange(40, 90)}
                yield {
                    "configuration_id": name,
                    "case_id": case["id"],
                    "repetition": repetition,
                    "transport_status": "ok",
                    "output": make_output(case, rng),
                    "finish_reason": "stop",
                    "latency_ms": round(rng.uniform(200, 4000), 1),
                    "usage": usage | {"prompt_tokens_details": {"cached_tokens": 1024}},
                }


def one_run(root, count, ids="ab", text=False, repetitions=None):
    """A kit with attempts.jsonl and manifest.json beside it, and a batch file that answers each case once."""
    rng, repetitions = random.Random(count), repetitions or (3 if count % (3 * len(ids)) == 0 else 2)
    make_case, make_output = (sum_case, sum_output) if text else (order_case, order_output)
    cases = [make_case(number, rng) for number in range(count // len(ids) // repetitions)]
    schema, rules = ({"type": "object"}, SUM_RULES) if text else (ORDER_SCHEMA, ORDER_RULES)
    project = make_project(root).add_kit("kits/bench/v1", cases, schema, rules)
    project.write("kits/bench/v1/prompts/plain.yaml", "user: '{{ input }}'\n")
    with open(root / "attempts.jsonl", "w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows_on(cases, ids, repetitions, make_output, rng))
    project.write("manifest.json", manifest(ids))
    project.write(
        "batch.jsonl", [batch_row(case["id"], case.get("example") or json.dumps(case["expected"])) for case in cases]
    )
    link = "https://evidence.example/team/kits/bench/v1/receipts/run-1/index.html#a.task-acceptance"
    project.write("article.md", f"See [the figure]({link}).\n\n" * 20)
    return project


def score(project, run_id="run-1"):
    project.write("manifest.json", project.json("manifest.json") | {"run_id": run_id})
    files = ("--outputs", project.root / "attempts.jsonl", "--manifest", project.root / "manifest.json")
    project.run("assert", "bench", *files, "--mode", RECORDED).ok()


def results_table(root, count):
    """Four models' replies as someone might have saved them, for `add`."""
    rng = random.Random(count)
    cases = [order_case(number, rng) for number in range(count // 4)]
    rows = [
        {"id": case["id"], "model": name, "email": case["input"]["email"], "key": case["expected"]}
        | {"reply": order_output(case, rng)}
        for name in "abcd"
        for case in cases
    ]
    make_project(root).write("results.jsonl", rows)


def to_grade(root, count):
    """Two draft runs of the same outputs, which all wait for a grade, and a function that gives one."""
    rng = random.Random(count)
    cases = [sum_case(number, rng) | {"expected": {"essay": "It is polite."}} for number in range(count // 2)]
    cases = [{key: value for key, value in case.items() if key != "example"} for case in cases]
    rules = "format: 3\noutput: text\nfields: {essay: {rule: graded, rubric: It is polite.}}\n"
    project = make_project(root).add_kit("kits/bench/v1", cases, {"type": "object"}, rules)
    project.write("kits/bench/v1/controls.json", [])
    project.write("attempts.jsonl", list(rows_on(cases, "ab", 1, lambda case, rng: sentence(rng, 30), rng)))
    project.write("manifest.json", manifest())
    project.write("polite.py", "def polite(answered, expected, case):\n    return len(answered) % 4 > 0\n")
    score(project, "run-1")
    score(project, "run-2")


def batch_row(case_id, text):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 1200, "completion_tokens": 60, "total_tokens": 1260}
    body = {
        "object": "chat.completion",
        "created": 1798794000,
        "model": "scripted",
        "choices": [choice],
        "usage": usage,
    }
    return {"custom_id": case_id, "response": {"status_code": 200, "body": body}, "error": None}


def history(root, releases):
    """Two receipts of 180 attempts in each release."""
    project = one_run(root, 180)
    for number in range(2 * releases):
        score(project, f"run-{number}")
        if number % 2:
            project.release().ok()


def guides(root, count):
    """The same pages as a project of ours, a Hugo site and an MkDocs site. Only ours checks its citation."""
    project, rng = one_run(root, 180), random.Random(count)
    score(project)
    for number in range(count):
        body = (
            f"{sentence(rng, 40)}\n\nIt passed [most](LINK).\n\n*{sentence(rng, 4)}*\n\n"
            f"## Method\n\n{sentence(rng, 50)}\n\n"
            f"- {sentence(rng, 8)}\n- `{rng.choice(WORDS)}` {sentence(rng, 8)}\n\n| A | B |\n|---|---|\n| 1 | 2 |\n"
        )
        plain = body.replace("LINK", "https://evidence.example/")
        project.write(
            f"site/guides/g{number}.md",
            f"# Guide {number}\n\n" + body.replace("LINK", "evidence:bench/v1/run-1#a.task-acceptance"),
        )
        project.write(f"hugo/content/g{number}.md", f"---\ntitle: Guide {number}\n---\n{plain}")
        project.write(f"mkdocs/docs/g{number}.md", f"# Guide {number}\n\n{plain}")
    project.write(
        "hugo/hugo.toml",
        "title = 'Guides'\nbaseURL = 'https://evidence.example/'\ndisableKinds = ['taxonomy', 'term']\n",
    )
    project.write(
        "hugo/layouts/_default/single.html",
        "<!doctype html><title>{{ .Title }}</title><h1>{{ .Title }}</h1>{{ .Content }}",
    )
    project.write(
        "hugo/layouts/index.html",
        "<!doctype html>{{ range .Site.RegularPages }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ end }}",
    )
    project.write("mkdocs/mkdocs.yml", "site_name: Guides\ntheme: {name: null, custom_dir: theme}\nplugins: []\n")
    project.write("mkdocs/theme/main.html", "<!doctype html><title>{{ page.title }}</title>{{ page.content }}")
    project.release().ok()


def imports(root, count):
    rng = random.Random(count)
    cases = [order_case(number, rng) for number in range(count)]
    answers = [(case["id"], order_output(case, rng)) for case in cases]
    project = make_project(root)
    project.write("provider.jsonl", [batch_row(*answer) for answer in answers])
    tokens = {"prompt": 1200, "completion": 60}
    promptfoo = [
        {
            "provider": {"id": "scripted"},
            "testCase": {"description": name},
            "response": {"output": text, "tokenUsage": tokens},
            "failureReason": 0,
        }
        for name, text in answers
    ]
    project.write("promptfoo.jsonl", promptfoo)
    samples = [
        {"id": name, "epoch": 1, "output": {"completion": text, "choices": [{"stop_reason": "stop"}]}}
        for name, text in answers
    ]
    project.write("inspect.json", {"version": 2, "eval": {"model": "scripted"}, "samples": samples})
    project.write(
        "lm-eval.jsonl", [{"doc_id": n, "resps": [[text]], "filter": "none"} for n, (_, text) in enumerate(answers)]
    )
    project.write("cases.jsonl", cases)
