"""A seeded run of several pages, and what its lists must hold, worked out from the rows alone."""

import random
from statistics import mean

from tests.support.projects import answer, case, manifest, row

RUN = "kits/pets/v1/receipts/run-1"
CASES = range(1, 171)
MODELS = ("a", "b/2", "c")
HEAVY = 60  # its outputs take several pages of their own
FAILING = {"task": {"output": answer(0)}, "parse": {"output": "No idea."}, "transport": {"transport_status": "timeout"}}
TEXTS = {  # for searches
    20: "It is Julia's.",
    21: "It is from Zu\u0308rich.",
    22: r"It ate\nMarmots.",
    23: f"東京都の犬 नमस्ते। $$ {'x' * 40}",
    130: "It swims in Julia’s lake in\nZürich.",
}


def _outcomes():
    chance = random.Random(14)
    outcomes = {}
    for number in CASES:
        ease = chance.choice([0, 0.5, 0.8, 1])
        for model in MODELS:
            for repetition in (1, 2):
                outcomes[number, model, repetition] = (
                    "accepted" if chance.random() < ease else chance.choice(["task", "task", "parse"])
                )
    outcomes |= {(HEAVY, model, repetition): "parse" for model in MODELS for repetition in (1, 2)}
    outcomes[120, "c", 2] = outcomes[165, "a", 1] = "transport"
    outcomes[155, "b/2", 2] = "parse"
    outcomes |= {
        (number, model, repetition): "task" for number in (9, 10, 11) for model in MODELS for repetition in (1, 2)
    }
    outcomes[9, "a", 1] = "accepted"
    absent = [(9, "c"), (10, "c"), (11, "c"), (11, "a")]
    for cell in [(7, "a", 2), *((number, model, repetition) for number, model in absent for repetition in (1, 2))]:
        del outcomes[cell]
    return outcomes


OUTCOMES = _outcomes()
SOURCE_DIFFERS = {(3, "a", 1), (140, "c", 2)}


def build_long_run(project):
    cases = [case(number) for number in CASES]
    cases[110]["input"] = {"text": "My dog is called Pet 111, and fears the Zeppelin."}
    for number, text in TEXTS.items():
        cases[number - 1]["input"]["text"] += f" {text}"
    project.add_kit(cases=cases)
    rows = {}
    for cell, outcome in OUTCOMES.items():
        source_pass = (outcome == "accepted") != (cell in SOURCE_DIFFERS)
        rows[cell] = row(*cell, source_pass=source_pass, **FAILING.get(outcome, {}))
        if cell[0] == HEAVY:
            rows[cell]["output"] = f"{cell} " + "and so on " * 20_000
    rows[HEAVY, "c", 2]["output"] += "a needle"
    rows[155, "b/2", 2]["output"] = "Is it a <quokka> & a Zeppelin?"
    rows[120, "c", 2]["error"] = {"code": 529, "message": "Upstream overloaded"}
    project.score(list(rows.values()), manifest(MODELS, repetitions=2)).ok()
    project.publish()


def of(number, *models):
    return [found for (case_number, model, _), found in OUTCOMES.items() if case_number == number and model in models]


def lead(number, first, second):
    """By the share of answers that are right. A failed request or a missing answer is neither right nor wrong."""
    ours, theirs = (
        [found == "accepted" for found in of(number, one) if found != "transport"] for one in (first, second)
    )
    return mean(ours) - mean(theirs) if ours and theirs else 0


def where(holds):
    return [f"c{number}" for number in CASES if holds(number)]


def _two_ran(number):
    return sum(bool(of(number, model)) for model in MODELS) > 1


LISTS = {
    "failed": where(lambda n: set(of(n, *MODELS)) != {"accepted"}),
    "never": where(lambda n: _two_ran(n) and "accepted" not in of(n, *MODELS)),
    "disagree": where(lambda n: any(lead(n, first, second) for first in MODELS for second in MODELS)),
    "unstable": where(lambda n: any("accepted" in of(n, model) and len(set(of(n, model))) > 1 for model in MODELS)),
    "source": ["c3", "c140"],
}
