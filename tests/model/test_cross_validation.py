"""Each fold's model is built from its own cases."""

import numpy as np

import xl_logit
from tests.support.models import close, simulated
from xl_logit.stats.folds import folds


def test_a_fold_fills_blanks_from_its_own_rows_alone():
    data = simulated()
    data.loc[::4, "x"] = np.nan
    options = {"formula": "y ~ x * plan", "missing": "keep"}
    unseen = np.zeros(len(data))
    for in_fold in folds(data.y.to_numpy() == 1, np.ones(len(data))):
        unseen[in_fold > 0] = xl_logit.fit(data[in_fold == 0], **options).predict(data[in_fold > 0])
    found = xl_logit.fit(data, **options).cross_validated
    assert found.brier_score == close(np.mean((unseen - data.y) ** 2), 1e-9)
