"""The models that find their own terms give an answer or a clear error, whatever the data."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from xl_logit.explain.record import record
from xl_logit.options import Stakes


def awkward(seed):
    random = np.random.RandomState(seed)
    rows = random.choice([4, 12, 60, 400, 1_500])
    normal = random.normal(size=(9, rows))
    columns = {
        "tiny": normal[0] * 1e-12,
        "huge": 1e15 + normal[1].round(1) * 1e3,
        "skewed": np.exp(6 * normal[2]),
        "mostly_zero": np.maximum(normal[3] - 2, 0).round(2),
        "flag": (normal[4] > 1.5) * 1.0,
        "gappy": np.where(random.rand(rows) < 0.7, np.nan, normal[5].round()),
        "ticks": np.where(normal[6] > 0, 1, np.nan),
        "label": random.choice(["a", "b", "(all others)", None], rows, p=[0.8, 0.1, 0.05, 0.05]),
        "many": [f"g{code}" for code in random.geometric(0.03, rows)],
        "constant": np.full(rows, 7.0),
    }
    names = list(random.choice(list(columns), random.randint(1, 6), replace=False))
    strengths = random.choice([0, 1, 30], 9)
    truth = strengths @ normal + 3 * normal[0] * (normal[4] > 0) + random.choice([0, -4])
    y = np.append([0, 1], random.binomial(1, expit(truth[2:])))
    data = pd.DataFrame({name: columns[name] for name in names}).assign(y=y)
    return data.assign(w=random.choice([0.2, 1, 30], rows)), names, random.choice([None, "w"])


@pytest.mark.parametrize("kind", ["auto", "scorecard"])
@pytest.mark.parametrize("seed", range(25))
def test_it_fits_and_scores_its_own_rows_or_names_the_cause(kind, seed):
    data, names, weights = awkward(seed)
    if data[names].isna().all().any():
        with pytest.raises(xl_logit.LogitError, match="is empty"):
            xl_logit.fit(data, "y", names, model=kind, weights=weights)
        return
    model = xl_logit.fit(data, "y", names, model=kind, weights=weights)
    probability, counts = model.predict(data), data.w if weights else None
    assert probability.tolist() == pytest.approx(model.probability.tolist())
    expected = np.average(data.y, weights=counts)
    assert np.average(probability, weights=counts) == pytest.approx(expected, abs=1e-4)
    assert "The model predicts y = 1" in model.summary()
    assert json.loads(json.dumps(record(model, Stakes())))["model"] == kind
