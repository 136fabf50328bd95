"""Draws the cases of number-questions/v1, and prints them as its fixture.jsonl.

Each question is built from its answer's own numbers, so nobody has to label it.
"""

import json
import random
from typing import NamedTuple

SEED = 1
CASES = 200
COLOURS = ["red", "green", "blue", "yellow", "black", "white"]
THINGS = ["nails", "pens", "coins", "buttons", "stamps", "marbles"]


class Question(NamedTuple):
    text: str
    answer: int
    rationale: str


def lookup(chance: random.Random) -> Question:
    things = chance.choice(THINGS)
    boxes = dict(zip(chance.sample(COLOURS, 3), chance.sample(range(10, 100), 3), strict=True))
    facts = " ".join(f"The {colour} box holds {count} {things}." for colour, count in boxes.items())
    asked = chance.choice(list(boxes))
    return Question(f"{facts} How many {things} does the {asked} box hold?", boxes[asked], "The question says so.")


def largest(chance: random.Random) -> Question:
    numbers = chance.sample(range(100, 1000), 5)
    return Question(
        f"Which of these numbers is the largest: {', '.join(map(str, numbers))}?",
        max(numbers),
        f"In order, they are {', '.join(map(str, sorted(numbers)))}.",
    )


def addition(chance: random.Random) -> Question:
    first, second = chance.randrange(100, 1000), chance.randrange(10, 100)
    return Question(f"What is {first} + {second}?", first + second, f"{first} + {second} = {first + second}.")


def story(chance: random.Random) -> Question:
    things, packs, size = chance.choice(THINGS), chance.randrange(3, 10), chance.randrange(4, 13)
    sold = chance.randrange(2, packs * size)
    left = packs * size - sold
    return Question(
        f"A shop has {packs} packs of {size} {things} each. It sells {sold} {things}. How many {things} are left?",
        left,
        f"{packs} * {size} - {sold} = {left}.",
    )


def multiplication(chance: random.Random) -> Question:
    first, second = chance.randrange(100, 1000), chance.randrange(11, 100)
    return Question(f"What is {first} times {second}?", first * second, f"{first} * {second} = {first * second}.")


def main() -> None:
    chance = random.Random(SEED)
    for number in range(1, CASES + 1):
        # The class is drawn too, so that the cases are independent, as the site's intervals assume.
        kind = chance.choice([lookup, largest, addition, story, multiplication])
        question = kind(chance)
        case = {
            "id": f"{number:03}",
            "class": kind.__name__,
            "input": {"question": question.text},
            "expected": {"answer": question.answer},
            "rationale": question.rationale,
        }
        print(json.dumps(case))


if __name__ == "__main__":
    main()
