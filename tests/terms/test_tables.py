"""An equation's tables, against sums worked by hand and against the equation itself."""

import math

import numpy as np
import pytest

from xl_logit.terms.equation import Equation
from xl_logit.terms.tables import tables_of


def tabled(terms):
    return tables_of(Equation.from_names(terms.items()))


def test_a_numbers_pieces_bands_and_blank_merge_into_one_table():
    terms = {
        "Intercept": -1,
        "curve(age)[20 to 30]": 0.1,
        "curve(age)[30 to 50]": -0.05,
        "cut(age)[40 and over]": 2,
        "age[(blank) = 25]": 3,
    }
    table = tabled(terms).predictors["age"]
    assert table.starts.tolist() == [-math.inf, 20, 30, 40, 50]
    assert table.log_odds == pytest.approx([0, 0, 1, 2.5, 2])
    assert table.slopes == pytest.approx([0, 0.1, -0.05, -0.05, 0])
    assert table.blank == pytest.approx(3.5)


def test_levels_that_share_a_pairs_coefficient_are_one_rule():
    corner = {f"plan[{plan}]:town[{town}]": 0.5 for plan in "AB" for town in "XY"}
    rules = tabled(corner | {"plan[C]:town[X]": 0.5, "plan[A]:cut(age)[under 30]": 1}).rules
    told = [[[part.name for part in side.parts] for side in rule.sides] for rule in rules]
    assert told == [
        [["plan[A]", "plan[B]", "plan[C]"], ["town[X]"]],
        [["plan[A]", "plan[B]"], ["town[Y]"]],
        [["plan[A]"], ["cut(age)[under 30]"]],
    ]


@pytest.mark.parametrize("term", ["log(age)", "age:plan[A]", "curve(age)[1 to 2]:plan[A]"])
def test_a_term_with_no_exact_table_gives_none(term):
    assert tabled({"Intercept": 1, term: 1}) is None


@pytest.mark.parametrize("seed", range(20))
def test_the_tables_score_every_row_as_the_equation_does(seed):
    random = np.random.RandomState(seed)
    spans = ["under -2", "-2 to under 0", "-1 to under 3", "3 and over"]
    steps = [*(f"cut(x)[{span}]" for span in spans), "x[(blank) = 1]"]
    levels = [f"g[{level}]" for level in "abc"]
    names = ["Intercept", "x", *steps, *levels, *(f"curve(x)[{span}]" for span in spans)]
    names += [f"{step}:{level}" for step in steps for level in levels]
    sizes = random.choice([0, 0, 0.5, -1.25, random.normal()], len(names))
    equation = Equation.from_names(zip(names, sizes, strict=True))
    values = {
        "x": random.choice([*np.arange(-4, 5, 0.5), np.nan, 1e6], 300),
        "g": random.randint(0, 3, 300),
    }
    expected = equation.log_odds(values, 300)
    assert tables_of(equation).log_odds(values) == pytest.approx(expected, rel=1e-12, abs=1e-12)
