"""LOGIT_FIT from cell values, against a plain function on xlwings' converter and statsmodels.

"plain" reads its ranges as xlwings does. "uncleaned" is spared xlwings' pass over every cell.
Alone: python -m benchmarks.worksheet
"""

import time
from functools import partial
from statistics import median

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit
from threadpoolctl import threadpool_limits
from xlwings import conversion
from xlwings.conversion import PandasDataFrameConverter

from tests.support.windows_xlwings import windows_xlwings
from xl_logit import udfs
from xl_logit.functions.fitting import FITS

SHAPES = ("numbers", "rare events", "badly scaled", "sorted", "categories", "blanks")
AS_FRAME = {"convert": pd.DataFrame, "index": False}


def simulate(shape, rows):
    """The outcome and ten predictors, as lists of rows under their headers."""
    random = np.random.default_rng(1)
    numbers = random.normal(size=(rows, 10))
    log_odds = numbers @ np.linspace(-0.6, 0.6, 10) - (5.5 if shape == "rare events" else 1)
    if shape == "badly scaled":
        numbers = (numbers + numbers[:, :1] + 5) * 10.0 ** np.arange(-3, 7)
    table = pd.DataFrame(numbers, columns=[f"x{place}" for place in range(10)])
    table["y"] = (random.random(rows) < expit(log_odds)).astype(float)
    if shape == "sorted":
        table = table.sort_values("y")
    if shape == "categories":
        for name in ("x4", "x5", "x6"):
            table[name] = random.choice(["North", "South", "East", "West"], rows)
    cells = [list(table.columns), *table.to_numpy(object).tolist()]
    if shape == "blanks":
        for row in random.integers(1, rows, rows // 50):
            cells[row][row % 10] = None
    return [row[-1:] for row in cells], [row[:-1] for row in cells]


def plain_fit(y, x):
    """What one would write without xl_logit, given DataFrames."""
    design = sm.add_constant(pd.get_dummies(x, drop_first=True, dtype=float))
    result = sm.Logit(y, design, missing="drop").fit(disp=0)
    figures = [result.params, result.bse, result.tvalues, result.pvalues, np.exp(result.params)]
    table = pd.concat([*figures, np.exp(result.conf_int())], axis=1)
    return table.reset_index().to_numpy().tolist()


def through_converter(*ranges):
    return plain_fit(*(conversion.read(None, cells, AS_FRAME) for cells in ranges))


def without_cleaning(*ranges):
    return plain_fit(*(PandasDataFrameConverter.read_value(cells, AS_FRAME) for cells in ranges))


def _check_equal(ours, theirs):
    ours, theirs = ({row[0]: row[1:3] for row in table} for table in (ours, theirs))
    shared = sorted(ours.keys() & theirs.keys())
    assert len(shared) >= 7
    np.testing.assert_allclose([ours[t] for t in shared], [theirs[t] for t in shared], rtol=1e-6)


def measure_fit(cells, ours, clock, repeats=5):
    """Median seconds of each call. They take turns, and `again` follows `first` on equal cells."""
    _check_equal(ours(*cells), through_converter(*cells))
    calls = {
        "first": lambda: (FITS.clear(), ours(*cells)),
        "again": lambda: ours(*cells),
        "plain": lambda: through_converter(*cells),
        "uncleaned": lambda: without_cleaning(*cells),
    }
    rounds = [[_seconds(call, clock) for call in calls.values()] for _ in range(repeats)]
    return dict(zip(calls, map(median, zip(*rounds, strict=True)), strict=True))


def _seconds(call, clock=time.perf_counter):
    # BLAS threads spin for a moment after a call, and would be charged to the next.
    time.sleep(0.15)
    started = clock()
    call()
    return clock() - started


def show_fit(shape, times):
    first, again = times.pop("first"), times.pop("again")
    ratios = (
        f"{name} {taken * 1000:.0f} ms ({taken / first:.1f}x, again {taken / again:.1f}x)"
        for name, taken in times.items()
    )
    print(f"{shape:13} first {first * 1000:.0f} ms, again {again * 1000:.0f} ms;", *ratios)


def measure_each_function(rows):
    """Seconds for one call of each worksheet function, with nothing cached."""
    y, x = simulate("categories", rows)
    fit = udfs.LOGIT_FIT(y, x)
    scores, first = udfs.LOGIT_PREDICT(fit, x), [row[:1] for row in x]
    arguments = {
        **dict.fromkeys(("LOGIT_FIT", "LOGIT_STATS", "LOGIT_EFFECTS"), (y, x)),
        "ODDS_RATIO": (fit,),
        "LOGIT_PREDICT": (fit, x),
        "LOGIT_PROFILE": (fit, "x0", first[:101], x[:2]),
        "CLASS_METRICS": (udfs.CONFUSION(y, scores),),
        "AUC_COMPARE": (y, scores, first),
        "STABILITY_INDEX": (first, first),
    }
    seconds = {}
    for name, function in udfs.FUNCTIONS.items():
        FITS.clear()
        seconds[name] = _seconds(partial(function.call, *arguments.get(name, (y, scores))))
    return seconds


if __name__ == "__main__":
    with windows_xlwings() as windows:

        def through_xlwings(*ranges):
            return windows.udfs.call_udf("xl_logit.udfs", "LOGIT_FIT", ranges)

        # Processor time counts idle BLAS threads, so it is taken with just one.
        for clock, threads in ((time.perf_counter, None), (time.process_time, 1)):
            print(f"LOGIT_FIT on 100,000 x 10, by {clock.__name__}. Targets: 2x, again 5x.")
            with threadpool_limits(threads):
                for shape in SHAPES:
                    show_fit(shape, measure_fit(simulate(shape, 100_000), through_xlwings, clock))
    usual, large = measure_each_function(10_000), measure_each_function(100_000)
    for name, seconds in usual.items():
        print(f"{name:15} {seconds:.3f} s at 10,000 rows, {large[name]:.3f} s at 100,000")
