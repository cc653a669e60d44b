"""Data and small helpers for the tests of reading, fitting and explaining."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from tests.support.needs import ROOT

R_FOLDER = ROOT / "tests" / "r_answers"
R = json.loads((R_FOLDER / "answers.json").read_text())


def customers():
    return pd.read_csv(R_FOLDER / "customers.csv")


def simulated(seed=0, rows=200):
    """An outcome y that depends on a number x and a category plan."""
    random = np.random.RandomState(seed)
    x = random.normal(50, 10, rows).round(2)
    plan = random.choice(["Basic", "Plus", "Gold"], rows, p=[0.5, 0.3, 0.2])
    y = random.binomial(1, expit((x - 52) / 12 + 0.8 * (plan == "Gold")))
    return pd.DataFrame({"x": x, "plan": plan, "y": y})


def close(expected, rel=1e-6):
    """Relative only, so that a tiny p-value is really compared."""
    return pytest.approx(expected, rel=rel, abs=1e-300)


def message(source, *arguments, **options):
    """What a user is told when this fit is refused."""
    with pytest.raises(xl_logit.LogitError) as caught:
        xl_logit.fit(source, *arguments, **options)
    return str(caught.value)


def estimated(model):
    return model.terms.loc[model.coefficients.index]


def assert_same_model(model, expected):
    assert model.n == expected.n
    assert model.rows_dropped == expected.rows_dropped
    assert model.coefficients.to_dict() == close(expected.coefficients.to_dict(), 1e-9)


TERMS = json.loads((R_FOLDER / "terms.json").read_text())


def loans():
    return pd.read_csv(R_FOLDER / "loans.csv")


def as_range(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
