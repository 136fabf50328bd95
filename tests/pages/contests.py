"""Seeded projects in which several scripted models meet, with every reason for a figure to need a caveat."""

import json
import random
from dataclasses import dataclass, field
from itertools import cycle

from tests.pages.showcase import notice
from tests.support.projects import DEMO, case, configuration, manifest, row

PLAIN = "format: 3\nfields: {animal: equals, name: equals}\n"
TAGS_SCHEMA = {"type": "object", "properties": {"tags": {"type": "array", "items": {"type": "string"}}}}
ESSAY_SCHEMA = {"type": "object", "properties": {"essay": {"type": "string"}}}
KITS = {
    "authored": PLAIN + "sampling: authored\n",
    "sampled": PLAIN + "sampling: random\npopulation: pets\n",
    "tagged": "format: 3\nsampling: fixed\nheadline: f1\nfields: {tags: set}\n",
    "graded": "format: 3\noutput: text\nheadline: score\nfields: {essay: graded}\n",
}
TROUBLES = ["", "", "", "", "missing", "timeouts", "silent", "ungraded"]


@dataclass
class Planted:
    """What a run was given, to hold its pages against."""

    kit: str
    name: str
    repetitions: int
    grader: str
    status: str = ""
    outcomes: dict = field(default_factory=dict)  # by configuration, then by case: those of its cells
    values: dict = field(default_factory=dict)  # likewise: the headline of each answer that is not open

    @property
    def ref(self):
        return f"{self.kit}/v1/{self.name}"

    @property
    def folder(self):
        return f"kits/{self.kit}/v1/receipts/{self.name}"

    def count(self, name, *outcomes):
        return sum(outcome in outcomes for cells in self.outcomes[name].values() for outcome in cells)


def add_kit(project, kit, cases, classes=("plain", "tricky", "odd")):
    rows = [case(number, **{"class": classes[number % len(classes)]}) for number in range(1, cases + 1)]
    folder = f"kits/{kit}/v1"
    if kit == "tagged":
        project.add_kit(folder, [found | {"expected": {"tags": ["a", "b"]}} for found in rows], TAGS_SCHEMA, KITS[kit])
    elif kit == "graded":
        project.add_kit(folder, [found | {"expected": {}} for found in rows], ESSAY_SCHEMA, KITS[kit])
        project.write(f"{folder}/controls.json", [])
    else:
        project.add_kit(folder, rows, settings=KITS[kit])


def add_run(project, chance, run, cases, models, troubles=TROUBLES):
    """`models` has each configuration's model."""
    rows, entries = [], []
    for name, model in models.items():
        skill, trouble, price = chance.uniform(0.2, 1), chance.choice(troubles), round(10 ** chance.uniform(-1, 1.5), 2)
        run.outcomes[name], run.values[name] = {}, {}
        for number in range(1, cases + 1):
            cells = run.outcomes[name][number] = []
            values = run.values[name][number] = []
            for repetition in range(1, run.repetitions + 1):
                cells.append(_outcome(chance, run.kit, skill, trouble, number))
                if cells[-1] != "missing":
                    rows.append(row(number, name, repetition, **_reply(chance, run.kit, cells[-1])))
                if cells[-1] in ("accepted", "wrong"):
                    values.append(_value(run.kit, rows[-1], cells[-1]))
        rates = {"input": price, "output": 4 * price} if chance.random() < 0.9 else None
        entries.append(configuration(name, model_id=model, **({"rates": rates} if rates else {})))
    graders = [{"id": "judge", "kind": "model", "name": run.grader}] if run.kit == "graded" else []
    started = f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}T09:00:00+00:00"
    stated = {"run_id": run.name, "repetitions": run.repetitions, "graders": graders, "started_at": started}
    project.score(rows, manifest(configurations=entries, **stated), kit=run.kit).ok()
    return run


def build_contests(project, seed, cases=6):
    """Returns the runs that have a ranking of their own."""
    chance, runs = random.Random(seed), []
    for kit in KITS:
        add_kit(project, kit, cases)
        for number, size in enumerate([chance.randint(3, 6), chance.randint(1, 2), 3]):
            run = Planted(kit, f"run-{number}", chance.randint(1, 2), f"Judge {'AB'[number % 2]}")
            models = {f"m{index}": f"scripted-{number}-{chance.randint(1, 5)}" for index in range(size)}
            runs.append(add_run(project, chance, run, cases, models, TROUBLES if number else TROUBLES[seed % 2 :: 2]))
    demo = [row(number, name) for number in range(1, cases + 1) for name in "abc"]
    project.score(demo, kit="authored", mode=DEMO).ok()
    project.release().ok()
    for run, (kind, status) in zip(
        chance.sample(runs, 6), cycle([("dispute", "disputed"), ("correction", "corrected")])
    ):
        run.status = status
        project.write(f"site/notices/{run.kit}-{run.name}.md", notice(kind, run.ref))
    withdrawn = runs.pop(chance.choice([2, 5, 8, 11]))
    project.write(f"site/notices/{withdrawn.kit}-{withdrawn.name}.md", notice("withdrawal", withdrawn.ref))
    project.publish()
    return runs


def _outcome(chance, kit, skill, trouble, number):
    if trouble == "silent" or (trouble == "timeouts" and number == 2):
        return "timeout"
    if number == 3 and (trouble == "missing" or (trouble == "ungraded" and kit == "graded")):
        return trouble
    return "accepted" if chance.random() < skill else "wrong"


def _value(kit, reply, outcome):
    """What one answer adds to the headline's numerator and denominator."""
    if kit == "tagged":
        tags = json.loads(reply["output"])["tags"]
        return 2 * len({"a", "b"} & set(tags)), len(tags) + 2
    return reply["grades"]["essay"]["verdict"] if kit == "graded" else int(outcome == "accepted"), 1


def _reply(chance, kit, outcome):
    if outcome == "timeout":
        return {"transport_status": "timeout", "output": None}
    usage = {"prompt_tokens": 900, "completion_tokens": chance.randint(20, 200)}
    reply = {"latency_ms": chance.randint(200, 3000), "usage": usage}
    if kit == "tagged":
        tags = ["a", "b"] if outcome == "accepted" else chance.choice([["a"], ["a", "c"], []])
        return reply | {"output": json.dumps({"tags": tags})}
    if kit == "graded":
        grade = {"by": "judge", "verdict": 1 if outcome == "accepted" else chance.choice([0, 0.5])}
        return reply | {"output": "An essay."} | ({} if outcome == "ungraded" else {"grades": {"essay": grade}})
    return reply if outcome == "accepted" else reply | {"output": "No."}


NAMES = [
    "scripted-small",
    "scripted/an-organisation/a-model-with-a-very-long-name-70B-Instruct-2026-08-06-preview-quantised",
    "台本どおりに答える日本語の大規模言語モデル・指示調整版",
    "Сценарная-модель-ШИРОКАЯ",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "scripted <b id=x>&amp;\x01",
]


def build_crowds(project, sizes=(1, 2, 5, 12, 40, 100)):
    """A run of each size under awkward names, and one of hundreds of classes."""
    chance = random.Random(1)
    add_kit(project, "sampled", 9, ("plain", "a class with a rather long name, as classes go", "難しい"))
    for size in sizes:
        models = {f"m{index}": f"{NAMES[index % len(NAMES)]}-{index}" for index in range(size)}
        add_run(project, chance, Planted("sampled", f"of-{size}", 1, ""), 9, models, TROUBLES if size > 12 else [""])
    add_kit(project, "authored", 300, [f"class-{number}" for number in range(300)])
    models = {f"m{index}": f"scripted-{index}" for index in range(5)}
    add_run(project, chance, Planted("authored", "classes", 1, ""), 300, models)
    project.publish()
