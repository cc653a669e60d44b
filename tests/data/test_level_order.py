import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_logit
from xl_logit.data.level_order import natural_order


@pytest.mark.parametrize(
    "levels",
    [
        ["<30", "30-40", "45+", "(blank)"],
        ["Under 18", "18 to 24", "25 to 64", "65", "Over 65", "Unknown"],
        ["... < 1 year", "1 <= ... < 4 years", "... >= 7 years", "unemployed"],
        ["$0-$999", "$1,000-$4,999", "$5k-$20k", "$20-100k", "$1M+"],
        ["(-10,0]", "(0,5]", "(5,100]", "(100,200]"],
        ["-2", "-0.5", "0", "1.25", "1.5", "10"],
        ["3 weeks", "1-6 months", "1 year", "2 years"],
        ["emp_lt_1", "emp_1", "emp_2", "emp_ge_10", "emp_unk"],
        ["A1", "A2", "A10", "B1"],
        ["T-1", "T-2", "T-10"],
        ["Low", "Medium", "High", "Unknown"],
        ["mar", "apr", "may", "oct"],
        ["Strongly disagree", "Disagree", "Neutral", "Agree"],
        ["Basic", "gold", "Plus"],
    ],
    ids=lambda levels: levels[0],
)
def test_levels_are_listed_as_a_person_would_list_them(levels):
    for seed in range(3):
        shuffled = np.random.RandomState(seed).permutation(levels).tolist()
        assert [shuffled[place] for place in natural_order(shuffled)] == levels


@given(st.lists(st.text("0123456789<>+-.,km aé²٣", max_size=8), unique=True), st.randoms())
def test_the_order_never_depends_on_which_level_came_first(levels, random):
    shuffled = random.sample(levels, len(levels))
    assert [shuffled[p] for p in natural_order(shuffled)] == [
        levels[p] for p in natural_order(levels)
    ]


def test_the_reference_stays_first_and_is_still_the_first_seen_of_the_commonest():
    ages = ["45+"] * 10 + ["41-44"] * 20 + ["30-40"] * 20 + ["<30"] * 10
    model = xl_logit.fit(pd.DataFrame({"age": ages, "y": [0, 1] * 30}), "y")
    assert list(model.terms.index[1:]) == ["age[41-44]", "age[<30]", "age[30-40]", "age[45+]"]
