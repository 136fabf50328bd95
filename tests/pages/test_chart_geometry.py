"""Seeded checks of wrapping, axes and the placing of labels."""

import random
from decimal import Decimal
from itertools import combinations

import pytest

from generator.pages.charts.plot import Area, Axis, Room, Tick, amount_scale, draw_plot, share_scale
from generator.pages.charts.shapes import estimated_width, wrap


def test_a_wrapped_text_fits_and_loses_no_character():
    chance = random.Random(1)
    for _ in range(300):
        words, room = "".join(chance.choices("aiWm /-_.語Жé\x01", k=chance.randint(0, 90))), chance.randint(50, 300)
        lines = wrap(words, 13, room)
        assert "".join(lines).replace(" ", "") == words.replace(" ", "")
        assert all(estimated_width(line.rstrip(" "), 13) <= room + 1e-6 for line in lines)


def test_an_axis_holds_its_values_between_round_ends():
    chance = random.Random(2)
    for _ in range(300):
        shares = [chance.choice([0, 1, chance.random()]) for _ in range(chance.randint(1, 3))]
        amounts = [Decimal(chance.randint(0, 999)).scaleb(chance.randint(-9, 3)) for _ in shares]
        cases = chance.choice([1, 16, 37, 5000])
        ticks = share_scale(shares, cases).ticks
        for scale, values in ((share_scale(shares, cases), shares), (amount_scale(amounts), amounts)):
            assert all(-1e-4 <= scale.place(value) <= 1 + 1e-4 for value in values)
            assert scale.ticks == sorted(set(scale.ticks)) and len(scale.ticks) > 1
        assert 0 <= ticks[0] < ticks[-1] <= 1
        assert ticks[-1] - ticks[0] >= min(max(10 / cases, 0.1), 1) - 1e-5


@pytest.mark.parametrize("runs", [2, 3, 4, 9, 100])
def test_a_narrow_plot_keeps_its_first_and_last_dates(runs):
    ticks = [Tick((day + 0.5) / runs, f"{day} September 2026") for day in range(runs)]
    (frame,) = draw_plot([], Axis("", ticks), Axis("", [Tick(0, "100%")]), 330, 240).marks
    days = [int(found.text.split()[0]) for found in frame.texts if "September" in found.text]
    assert {0, runs - 1} <= set(days) and len(days) >= min(runs, 3) - (runs == 4)


@pytest.mark.parametrize("spread", [0, 20, 150])
def test_a_hundred_labels_find_places_that_do_not_touch(spread):
    chance, room = random.Random(spread), Room(Area(0, 0, 600, 500))
    points = [(300 + chance.randint(-spread, spread), 250 + chance.randint(-spread, spread)) for _ in range(100)]
    places = [room.take_near(x, y, 14, 14, 12) for x, y in points]
    assert None not in places
    for first, second in combinations(places, 2):
        assert abs(first.left - second.left) >= 14 or abs(first.top - second.top) >= 14
