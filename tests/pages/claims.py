"""A run of two scripted models with known figures, and true and false sentences about it."""

import random
from typing import NamedTuple

from tests.support.projects import KIT, case, configuration, manifest, row

BASE = "https://evidence.example/team/"
RUN = f"{BASE}{KIT}/receipts/run-1"
MODELS = {"a": "anthropic/claude-3-5-sonnet", "b": "model-b"}
SPELLINGS = {"a": ["Claude 3.5 Sonnet", "claude-3-5-sonnet", "Sonnet", "model A"], "b": ["model-b", "Model B", "`b`"]}
ACCEPTED = {"a": 67, "b": 59}  # of 90
EVERY_LAYOUT = ["in", "whole", "beside", "after"]  # where a sentence has its link
LATENCY = {"a": 13205, "b": 2410}


class Tongue(NamedTuple):
    decimal: str
    group: str
    of: str
    percent: list[str]
    seconds: str
    points: str
    sentences: list[str]  # of {model}, where {other} is the model that it is not about
    ahead: str
    behind: str


TONGUES = {
    "en": Tongue(
        *(".", ",", "of", ["%", " percent", " per cent", " pct"], "seconds", "percentage points"),
        [
            "{model} scored {claim}.",
            "Unlike {other}, {model} reached {claim} in 2027.",
            "We measured {claim} for {model}, ahead of {other}.",
            "{other} ran first; {model} then managed {claim}.",
        ],
        *("{first} leads {second} by {claim}.", "{second} is {claim} behind {first}."),
    ),
    "fr": Tongue(
        *(",", "\u202f", "sur", ["\u202f%", " pour cent"], "secondes", "points"),
        ["{model} obtient {claim}.", "Contrairement à {other}, {model} atteint {claim}.", "Soit {claim} pour {model}."],
        *("{first} devance {second} de {claim}.", "{second} est {claim} derrière {first}."),
    ),
    "de": Tongue(
        *(",", ".", "von", [" %", " Prozent"], "Sekunden", "Prozentpunkte"),
        ["{model} erreichte {claim}.", "Anders als {other} kam {model} auf {claim}."],
        *("{first} liegt {claim} vor {second}.", "{second} liegt {claim} hinter {first}."),
    ),
}


def with_two_models(project):
    project.add_kit(cases=[case(number) for number in range(30)])
    rows = [
        row(n // 3, name, n % 3 + 1, latency_ms=LATENCY[name], **({"output": "No."} if n >= ACCEPTED[name] else {}))
        for name in MODELS
        for n in range(90)
    ]
    declared = [configuration(name, model_id=model) for name, model in MODELS.items()]
    project.score(rows, manifest(configurations=declared)).ok()
    project.release().ok()
    return project


class Writer:
    """Writes a true sentence, and spoils one thing in it if asked."""

    LIES = ("number", "model", "unit", "syntax", "no figure")

    def __init__(self, seed, language, address):
        self.random, self.tongue, self.address = random.Random(seed), TONGUES[language], address

    def sentence(self, lie=None):
        choose, tongue = self.random.choice, self.tongue
        own, other = self.random.sample(sorted(MODELS), 2)
        kind = choose(["ratio", "percent", "share", "latency", *([] if lie == "model" else ["lead"])])
        if kind == "lead":
            pattern, anchor = choose([tongue.ahead, tongue.behind]), f"{own}.lead-over-{other}"
            names = {"first": choose(SPELLINGS["a"]), "second": choose(SPELLINGS["b"])}
        else:
            pattern = tongue.sentences[0] if lie == "model" else choose(tongue.sentences)
            anchor = f"{own}.{'latency-median' if kind == 'latency' else 'task-acceptance'}"
            model, rival = (other, own) if lie == "model" else (own, other)
            names = {"model": choose(SPELLINGS[model]), "other": choose(SPELLINGS[rival])}
        figure = self._figure(kind, own, lie)
        address = self.address + ("" if lie == "no figure" else f"#{anchor}")
        link = self._broken(address) if lie == "syntax" else f"({address})"
        checked = ["in", "whole", "beside"] if (lie, kind) == ("number", "percent") else ["in", "whole"]
        layouts = {None: EVERY_LAYOUT, "syntax": EVERY_LAYOUT, "model": ["whole"]}
        layout = choose(layouts.get(lie, checked))
        if layout == "in":
            return pattern.format(claim=f"[{figure}]{link}", **names)
        if layout == "beside":
            return pattern.format(claim=f"{figure} ([source]{link})", **names)
        sentence = pattern.format(claim=figure, **names).removesuffix(".")
        return f"[{sentence}]{link}." if layout == "whole" else f"{sentence}. ([Source]{link})"

    def _figure(self, kind, own, lie):
        choose, tongue = self.random.choice, self.tongue
        off = choose([-7, -2, 2, 5]) if lie == "number" else 0
        count = ACCEPTED[own] + off
        if lie == "unit":
            wrong = {
                "latency": [
                    f"{self._number(LATENCY[own], 0)} {unit}" for unit in ("dollars", tongue.seconds, "tokens")
                ],
                "lead": [f"{self._number(800 / 90, 1)}{unit}" for unit in (*tongue.percent, " ms")],
            }
            return choose(
                wrong.get(kind, [f"{count}{unit}" for unit in (*tongue.percent, " Prozent", " ms", " points")])
            )
        if kind == "ratio":
            return choose([f"{count} {tongue.of} 90", f"{count}/90"])
        if kind == "percent":
            return self._number(count / 0.9, choose([0, 1, 2])) + choose(tongue.percent)
        if kind == "share":
            return self._number(count / 90, choose([2, 3]))
        if kind == "lead":
            return f"{self._number((8 + off) / 0.9, choose([0, 1]))} {tongue.points}"
        latency = LATENCY[own] + 200 * off
        return choose([f"{self._number(latency, 0)} ms", f"{self._number(latency / 1000, 1)} {tongue.seconds}"])

    def _number(self, value, places):
        return f"{value:,.{places}f}".translate({ord(","): self.tongue.group, ord("."): self.tongue.decimal})

    def _broken(self, address):
        forms = [f"({address} and so", f" ({address})"]
        if address.startswith("evidence:"):
            forms += [f"({address.replace(':', ': ')})", f"({address.replace('evidence', 'evidnce')})"]
        return self.random.choice(forms)
