"""`xl_logit.fit` and the AUC against statsmodels, scikit-learn and glum.

Each starts from the same DataFrame and ends with coefficients and standard errors.
"""

import tracemalloc
import warnings
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import xl_logit
from benchmarks.shapes import SHAPES, simulate
from benchmarks.timing import show, side_by_side

# A peer runs at the loosest of these tolerances that lands within ACCURACY standard errors.
TOLERANCES = (1e-4, 1e-6, 1e-8, 1e-10)
ACCURACY = 1e-4


def ours(table):
    model = xl_logit.fit(table, "y")
    return model.coefficients, model.std_errors


def encoded(table):
    return pd.get_dummies(table.drop(columns="y"), drop_first=True, dtype=float)


def with_statsmodels(table, tolerance):
    design = sm.add_constant(encoded(table), has_constant="add")
    result = sm.Logit(table.y, design, check_rank=False).fit(disp=0, tol=tolerance)
    return result.params.to_numpy(), result.bse.to_numpy()


def with_formula(table):
    result = smf.logit(f"y ~ {' + '.join(table.columns[:-1])}", table).fit(disp=0)
    return result.params.to_numpy(), result.bse.to_numpy()


def standard_errors(x, intercept, slopes):
    """These peers give none, so they get the quickest that numpy offers."""
    probability = expit(x @ slopes + intercept)
    variance = probability * (1 - probability)
    scaled, edge = x * np.sqrt(variance)[:, None], variance @ x
    information = np.block([[variance.sum(), edge], [edge[:, None], scaled.T @ scaled]])
    return np.append(intercept, slopes), np.sqrt(np.linalg.inv(information).diagonal())


def with_scikit_learn(table, tolerance, solver):
    x = encoded(table).to_numpy()
    model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=200).fit(x, table.y)
    return standard_errors(x, model.intercept_[0], model.coef_[0])


def with_glum(table, tolerance):
    x = table.drop(columns="y")
    x = x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category"))
    model = GeneralizedLinearRegressor(
        family="binomial", alpha=0, drop_first=True, gradient_tol=tolerance
    ).fit(x, table.y)
    errors = model.std_errors(x, table.y, robust=False, dispersion=1.0)
    return np.append(model.intercept_, model.coef_), errors


PEERS = {
    "statsmodels": with_statsmodels,
    "scikit-learn lbfgs": partial(with_scikit_learn, solver="lbfgs"),
    "scikit-learn newton-cholesky": partial(with_scikit_learn, solver="newton-cholesky"),
    "glum": with_glum,
}


def agrees(answer, table):
    """Whether a peer's answer is ours. Peers take the alphabetically first level as reference."""
    first_levels = {
        name: column.min() for name, column in table.select_dtypes(exclude="number").items()
    }
    model = xl_logit.fit(table, "y", reference=first_levels)
    order = [
        "Intercept",
        *(name.replace("_", "[") + "]" * ("_" in name) for name in encoded(table)),
    ]
    coefficients, errors = model.coefficients[order], model.std_errors[order]
    close = np.abs(answer[0] - coefficients) <= ACCURACY * errors
    return close.all() and np.allclose(answer[1], errors, rtol=1e-3, atol=0)


def accurate_peers(table):
    calls = {}
    for name, peer in PEERS.items():
        tries = (partial(peer, table, tolerance) for tolerance in TOLERANCES)
        if call := next((call for call in tries if agrees(call(), table)), None):
            calls[name] = call
        else:
            print(f"  {name} does not reach the next answer")
    return calls


def peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def large_fits():
    for work, size, target in (
        ("1,000,000 x 20", (1_000_000, 20), 10),
        ("100,000 x 10 texts", (100_000, 0, 10), 5),
    ):
        for shape in SHAPES:
            mixed = size[1] or 4 * (shape == "correlated and badly scaled")
            table = simulate(size[0], mixed, *size[2:], shape=shape)
            calls = {"xl_logit": partial(ours, table), **accurate_peers(table)}
            show(f"Fit {work}, {shape}", side_by_side(calls, 5), target)
            if shape == "plain":
                peaks = (f"{name} {peak_megabytes(call):,.0f}" for name, call in calls.items())
                print(f"  Peak MB beyond the DataFrame: {', '.join(peaks)}")


def small_fits():
    for rows, numbers in ((300, 1), (10_000, 10)):
        for shape in SHAPES if rows > 300 else SHAPES[::2]:
            table = simulate(rows, numbers, shape=shape)
            assert agrees(with_formula(table), table)
            calls = {
                "xl_logit": partial(ours, table),
                "statsmodels formula": partial(with_formula, table),
            }
            show(f"Fit {rows:,} x {numbers}, {shape}", side_by_side(calls, 101), target=3)


def aucs():
    for shape, decimals in (
        ("plain", 17),
        ("rare events", 17),
        ("sorted by outcome", 17),
        ("plain", 2),
    ):
        table = simulate(1_000_000, 1, shape=shape)
        actual, score = table.y.to_numpy(), expit(-table.x0.to_numpy()).round(decimals)
        assert np.isclose(
            xl_logit.auc_ci(actual, score).auc, roc_auc_score(actual, score), rtol=1e-12
        )
        calls = {
            "xl_logit with DeLong": partial(xl_logit.auc_ci, actual, score),
            "roc_auc_score": partial(roc_auc_score, actual, score),
        }
        show(
            f"AUC of 1,000,000, {'heavy ties' if decimals == 2 else shape}",
            side_by_side(calls, 7),
            target=3,
        )


def main():
    with warnings.catch_warnings(action="ignore"):
        large_fits()
        small_fits()
        aucs()


if __name__ == "__main__":
    main()
