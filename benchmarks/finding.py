"""`--model auto` and `scorecard` against boosting and binning, on real data: accuracy and time.

The data is the folder shared/benchmark beside the checkout. Every fit has one thread and is timed
in CPU seconds. With --quick, the two slowest peers are only timed, on one fold of each set.
--no-NAME leaves a model out.
"""

import json
import sys
import time
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from interpret.glassbox import ExplainableBoostingClassifier
from optbinning import BinningProcess
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import xl_logit
from benchmarks.shapes import simulate
from xl_logit.stats import matrix

FOLDER = Path(__file__).parents[2] / "shared" / "benchmark"


def ours(kind):
    def fit(train):
        model = xl_logit.fit(train, "y", model=kind)

        def predict(test):
            """A row that is not scored gets the base rate."""
            return model.predict(test).fillna(train.y.mean())

        return predict, model.goodness.terms

    return fit


def peer(make, as_labels):
    def fit(train):
        labels = list(train.select_dtypes(exclude="number"))
        kinds = {name: as_labels(train[name]) for name in labels}

        def prepared(rows):
            return rows.drop(columns="y").fillna(dict.fromkeys(labels, "blank")).astype(kinds)

        model = make(train, labels).fit(prepared(train), train.y)
        return lambda test: model.predict_proba(prepared(test))[:, 1], np.nan

    return fit


def categories(cells):
    return pd.CategoricalDtype(cells.fillna("blank").unique())


def catboost(_, labels):
    quiet = {"verbose": 0, "allow_writing_files": False}
    return CatBoostClassifier(cat_features=labels, thread_count=1, **quiet)


def optbinning(train, labels):
    binning = BinningProcess(list(train.drop(columns="y")), categorical_variables=labels)
    return make_pipeline(binning, LogisticRegression(max_iter=1_000))


MODELS = {
    "plain": ours("plain"),
    "auto": ours("auto"),
    "scorecard": ours("scorecard"),
    "optbinning": peer(optbinning, lambda _: object),
    "histogram boosting": peer(lambda *_: HistGradientBoostingClassifier(), categories),
    "CatBoost": peer(catboost, lambda _: object),
    "EBM": peer(lambda *_: ExplainableBoostingClassifier(n_jobs=1), lambda _: object),
}
SLOW = ("CatBoost", "EBM")


def judged(fit, table, folds, count):
    aucs, seconds, terms, probability = [], [], [], np.full(len(table), np.nan)
    for fold in range(count):
        train, test = table[folds != fold], table[folds == fold]
        started = time.process_time()
        predict, size = fit(train)
        seconds.append(time.process_time() - started)
        probability[folds == fold] = predict(test)
        aucs.append(xl_logit.auc(test.y, probability[folds == fold]))
        terms.append(size)
    unseen = pd.DataFrame({"y": table.y, "odds": logit(probability.clip(1e-9, 1 - 1e-9))})
    slope = xl_logit.fit(unseen, "y", "odds").coefficients["odds"]
    figures = {"auc": np.mean(aucs), "slope": slope} if count > 1 else {}
    return figures | {"seconds": np.median(seconds), "terms": np.median(terms)}


def real_data(names, quick):
    found = {}
    for data, digits in json.loads((FOLDER / "folds.json").read_text()).items():
        table, folds = pd.read_csv(FOLDER / f"{data}.csv"), np.array(list(digits), int)
        for name in names:
            count = 1 if quick and name in SLOW else 5
            found[data, name] = judged(MODELS[name], table, folds, count)
    figures = pd.DataFrame(found).T.unstack()
    print(figures.auc[names].round(4).to_string())
    overall = {
        "mean AUC": figures.auc.mean(),
        "most below plain": figures.auc.rsub(figures.auc.plain, axis=0).max(),
        "slopes within 0.1 of 1": ((figures.slope - 1).abs() <= 0.1).sum(),
        "median terms": figures.terms.median(),
        "seconds (geometric mean)": np.exp(np.log(figures.seconds).mean()),
    }
    print(pd.DataFrame(overall).loc[names].round(4).to_string(), flush=True)


def growth():
    for rows in (10_000, 100_000, 1_000_000):
        table = simulate(rows, 20)
        table["x0"] = table.x0**3  # So that there are bends to find.
        times = {}
        for name in ("auto", "histogram boosting"):
            started = time.process_time()
            MODELS[name](table)
            times[name] = time.process_time() - started
        tracemalloc.start()
        MODELS["auto"](table)
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        each = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in times.items())
        print(f"{rows:,} x 20: {each}. auto needs {megabytes:,.0f} MB beside the data.", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    matrix.WORKERS = 1
    with threadpool_limits(1):
        left_out = {word.removeprefix("--no-") for word in sys.argv[1:]}
        real_data([name for name in MODELS if name not in left_out], "--quick" in sys.argv)
        growth()
