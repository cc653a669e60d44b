"""STABILITY_INDEX."""

import math

import numpy as np
import pytest

from xl_logit.udfs import STABILITY_INDEX


def repeated(**counts):
    return [label for label, count in counts.items() for _ in range(count)]


def test_the_index_is_the_one_worked_by_hand():
    # 0.2 ln(5/3) + 0.1 ln(4/3) + 0.1 ln(3/2) = 0.102165 + 0.028768 + 0.040547
    before, after = repeated(A=500, B=300, C=200), repeated(a=600, b=800, c=600)
    _, total, *bands = STABILITY_INDEX(["Grade", *before], after)
    assert total[:4] == ["All", pytest.approx(0.171480, abs=1e-6), 1000, 2000]
    # The chi-square with 2 degrees of freedom passes 13.816 once in a thousand times.
    assert total[-1] == f"Some shift. Chance can give up to {13.816 * (1 / 1000 + 1 / 2000):.3f}."
    assert bands[0][:6] == ["A", pytest.approx(0.102165, abs=1e-6), 500, 600, 0.5, 0.3]


def test_numbers_fall_into_round_bands_and_blanks_into_their_own():
    before, after = [*range(100)] * 10, [None] * 100 + [*range(100)] * 9
    _, total, *bands = STABILITY_INDEX(before, after)
    assert [row[0] for row in bands[:2] + bands[-2:]] == [
        *("under 10", "10 to 19", "90 or more", "(blank)")
    ]
    # A band that is empty on one side gets half a case on each.
    assert total[1] == pytest.approx(0.1 * math.log(10 / 9) + 0.1 * math.log(100.5 / 0.5))


def test_a_new_label_is_a_shift_and_a_first_label_is_no_header():
    _, total, *bands = STABILITY_INDEX(repeated(A=300, B=300), ["B", *repeated(A=299, Z=300)])
    assert [(row[0], row[3]) for row in bands] == [("A", 299), ("B", 1), ("(all others)", 300)]
    assert total[-1].startswith("Large shift")


@pytest.mark.parametrize("rows", [10, 30, 100])
def test_small_samples_of_one_population_are_hardly_ever_called_a_shift(rows):
    random = np.random.default_rng(rows)
    tables = [
        STABILITY_INDEX(random.normal(size=500), random.normal(size=rows)) for _ in range(100)
    ]
    assert sum(table[1][1] > 0.1 for table in tables) > 30
    assert sum("shift" in table[1][-1] for table in tables) <= 1


def test_one_number_that_becomes_another_is_a_shift():
    assert STABILITY_INDEX([1] * 30, [2] * 30)[1][-1].startswith("Large shift")


def test_text_among_numbers_is_named():
    assert "'x' in row 2 of after" in STABILITY_INDEX([*range(20)], [1, "x", 3])[0][1]
