"""Each of the writer's short cuts for numbers gives the bytes that `rfc8785` gives."""

from decimal import Decimal
from math import inf, nan, nextafter
from random import Random

import pytest
import rfc8785
from core import problems

import hashee_codec as hc


def assert_agree(numbers):
    assert hc.dumps(numbers).split(b",") == rfc8785.dumps(numbers).split(b",")


def with_neighbours(numbers):
    near = [each for number in numbers for each in (nextafter(number, -inf), number, nextafter(number, inf))]
    return [*near, *(-number for number in near)]


def test_integers_of_every_length():
    edges = [base**power + step for base in (2, 10) for power in range(54) for step in (-1, 0, 1)]
    assert_agree([*range(-1100, 11_000), *(s * edge for edge in edges if edge < 2**53 for s in (1, -1))])


@pytest.mark.parametrize("decimals", range(12))
def test_short_decimals_and_their_neighbouring_doubles(decimals):
    random = Random(decimals)
    digits = [*range(1100), *(random.randrange(10**length) for length in range(1, 18) for _ in range(60))]
    digits += [10**length + step for length in range(18) for step in (-1, 0, 1)]
    assert_agree(with_neighbours([float(f"{number}e-{decimals}") for number in digits]))


def test_each_side_of_each_power_of_ten_and_of_two():
    assert_agree(
        with_neighbours([float(f"{lead}e{power}") for power in range(-320, 308) for lead in (1, 4.8)])
    )
    assert_agree(with_neighbours([2.0**power for power in range(-1074, 1023)]))


@pytest.mark.parametrize("count", [1, 64, 127, 128, 129, 256, 257, 2000])
def test_computed_floats_land_in_their_places(count):
    """They are spelled in batches, and whatever stands between them is moved up."""
    random = Random(count)
    value = [
        {"note": "é" * random.randrange(30), "x": random.random() * 10 ** random.randint(-8, 22)}
        for _ in range(count)
    ]
    rows = [[row["x"], row["note"], 2**40, row["x"]] for row in value]
    for each in (value, rows, [cell for row in rows for cell in row]):
        assert hc.dumps(each) == rfc8785.dumps(each)


@pytest.mark.parametrize("count", [31, 32, 33, 86, 87, 88, 96, 300])
def test_a_series_of_computed_floats_with_something_else_at_each_place(count):
    """orjson writes such a series whole, up to a value that it would spell in another way."""
    random = Random(count)
    series = [random.uniform(-9, 9) for _ in range(count)]
    written = rfc8785.dumps(series)[1:-1].split(b",")
    for other in (5.0, -0.0, 0.5, 4.8e-6, 1 / 3e7, 1e15 + 0.5, 1.5e17, 1e21, 7, None, "é", [1 / 3]):
        for at in range(count):
            expected = b",".join([*written[:at], rfc8785.dumps(other), *written[at + 1 :]])
            assert hc.dumps([*series[:at], other, *series[at + 1 :]]) == b"[%s]" % expected
    for at in range(count):
        for bad in (inf, nan):
            assert problems(hc.dumps, [*series[:at], bad, *series[at + 1 :]]) == [("not_finite", f"/{at}")]


def test_a_decimal_is_written_as_its_float_or_refused():
    random = Random(1)
    for _ in range(5000):
        digits = f"{random.randrange(10 ** random.randint(1, 18))}{'0' * random.randrange(8)}"
        number = Decimal(f"{random.choice('+-')}{digits}e{random.randint(-24, 3)}")
        if Decimal(repr(float(number))) == number:
            assert hc.dumps(number) == rfc8785.dumps(float(number)), number
        else:
            assert problems(hc.dumps, number) == [("inexact_number", "")]
