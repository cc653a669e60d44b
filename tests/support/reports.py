"""Simulated data and a model of each kind, for the tests of the report."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

import xl_logit
from tests.support.needs import EXAMPLES

AWKWARD = ("=1+1", "<5", "a*", "ab", 'say "hi"', "café ☕", "long " * 59 + "label", "~?", "[@x]")


def customers(rows=240, seed=3):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": random.integers(18, 80, rows),
            "income": random.lognormal(10, 0.5, rows).round(),
            "plan": random.choice(["Basic", "Plus", "Gold"], rows),
            "region": random.choice(["North", "South"], rows),
            "copies": random.integers(1, 40, rows),
            "year": random.choice([2024, 2025, 2026], rows),
        }
    )
    log_odds = 1.5 - 0.04 * table["age"] - 1.2 * (table["plan"] == "Gold")
    return table.assign(left=np.where(random.random(rows) < expit(log_odds), "Yes", "No"))


def _separated():
    table = customers()
    table.loc[table.index[table["left"] == "No"][:6], "plan"] = "Staff"
    return table


def _with_blanks():
    table = customers()
    return table.assign(
        age=table["age"].mask(table.index % 9 == 0), plan=table["plan"].mask(table.index % 11 == 0)
    )


def _awkward():
    table = customers()
    return pd.DataFrame(
        {
            "=SUM(A1)": table["age"],
            'a "long" ' + "header " * 41 + "ends": table["region"],
            "<é*": np.random.default_rng(5).choice(AWKWARD, len(table)),
            "+outcome": table["left"].map({"Yes": "<5", "No": "a*"}),
        }
    )


def _grouped():
    doses = np.arange(1, 13)
    return pd.DataFrame({"dose": doses, "cured": np.round(50 * expit(doses / 2 - 3)), "tried": 50})


def _saturated():
    """Fitted probabilities of 0.5, 0.3 and 0.25, give or take a rounding error."""
    groups = {"a": (5, 10), "b": (3, 10), "c": (7, 14), "d": (5, 20), "e": (11, 22)}
    rows = [
        (name, int(at < events)) for name, (events, size) in groups.items() for at in range(size)
    ]
    return pd.DataFrame(rows, columns=["group", "y"])


def _extreme():
    """Log-odds far past what EXP can take, a header like a file's escape, and a line break."""
    table = customers().rename(columns={"income": "x0041_"})
    table.loc[table.index[table["left"] == "No"][0], "age"] = 1_000_000
    return table.assign(plan=table["plan"].replace("Plus", "two\nlines"))


def bent(rows=700, seed=1):
    """A bend, a step, telling blanks, a flag and two pairs, for a search to find."""
    random = np.random.RandomState(seed)
    table = pd.DataFrame(
        {
            "tenure": random.randint(0, 61, rows),
            "income": np.where(
                random.rand(rows) < 0.2, np.nan, random.normal(50, 10, rows).round(1)
            ),
            "plan": random.choice(["Basic", "Plus", "Gold", "7"], rows),
            "code": random.choice(AWKWARD, rows),
            "member": random.randint(0, 2, rows),
        }
    )
    log_odds = (
        1.5
        - 0.3 * table["tenure"].clip(upper=10)
        + (0.08 * (table["income"] - 50)).fillna(1.5)
        + 4 * ((table["plan"] == "Plus") & (table["tenure"] >= 30))
        - 4 * ((table["member"] == 1) & (table["plan"] == "Gold"))
        + 1.5 * table["code"].isin(["a*", "<5"])
        + table["member"]
    )
    return table.assign(y=random.binomial(1, expit(log_odds)))


KINDS = {
    "churn": lambda: (EXAMPLES / "churn.csv", {"outcome": "churned"}),
    "bank": lambda: (EXAMPLES / "bank_standing.csv", {"formula": "Bad ~ Age * OtherCredit"}),
    "ill_scaled": lambda: (
        table := pd.read_csv(EXAMPLES / "ill_scaled.csv"),
        {"outcome": table.columns[-1]},
    ),
    "interactions": lambda: (customers(), {"formula": "left ~ age * plan + plan * region"}),
    "transforms": lambda: (
        customers(),
        {"formula": "left ~ log(income) + age + I(age^2) + sqrt(copies)"},
    ),
    "weights": lambda: (customers(), {"formula": "left ~ age + plan", "weights": "copies"}),
    "trials": lambda: (_grouped(), {"outcome": "cured", "trials": "tried", "predictors": "dose"}),
    "firth": lambda: (_separated(), {"formula": "left ~ age + plan"}),
    "holdout": lambda: (
        customers(),
        {"formula": "left ~ age + plan", "holdout": "year=2026", "weights": "copies"},
    ),
    "sampled": lambda: (
        customers().assign(wt=lambda rows: np.sqrt(rows["income"]), home=np.arange(240) // 3),
        {"formula": "left ~ age + plan", "weights": "wt", "cluster": "home"},
    ),
    "oversampled": lambda: (customers(), {"formula": "left ~ age + plan", "population_rate": 0.02}),
    "sampled_holdout": lambda: (
        customers().assign(wt=lambda rows: np.sqrt(rows["copies"]) / 100),
        {"formula": "left ~ age", "holdout": "year=2026", "weights": "wt", "population_rate": 0.1},
    ),
    "blanks": lambda: (_with_blanks(), {"formula": "left ~ age + plan", "missing": "keep"}),
    "awkward": lambda: (_awkward(), {"outcome": "+outcome", "event": "<5"}),
    "extreme": lambda: (_extreme(), {"formula": "left ~ age + x0041_ * plan"}),
    "auto": lambda: (bent(), {"outcome": "y", "model": "auto"}),
    "saturated": lambda: (_saturated(), {"outcome": "y"}),
}


@cache
def model_of(kind):
    source, options = KINDS[kind]()
    return xl_logit.fit(source, **options)
