"""How often `score` stops real segments, and lets real breaks through: on shared/benchmark.

Each model is fitted to three fifths of a set, and every file to score comes from the other rows.
"""

import sys
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import xl_logit
from xl_logit.model.monitoring.drift import SMALL_FILE
from xl_logit.model.scoring import Scoring
from xl_logit.model.stored import StoredModel
from xl_logit.reading.sources import read_table

SETS = Path(__file__).parents[2] / "shared" / "benchmark"
TIME_WITH_US = {
    "telco": "tenure",
    "mlc_churn": "account_length",
    "credit_data": "Seniority",
    "hmeq": "CLAGE",
}
KINDS = ("plain", "auto", "scorecard")


def segments(rows, probability):
    for name, column in rows.drop(columns="y").items():
        yield "blank in one column", name, rows[column.isna()]
        if column.nunique() <= 12 or not pd.api.types.is_numeric_dtype(column):
            for level in column.value_counts().index[:12]:
                yield "one level", f"{name} = {level}", rows[column == level]
        if pd.api.types.is_numeric_dtype(column):
            for share in (0.1, 0.04):
                yield "top of a number", name, rows[column >= column.quantile(1 - share)]
                yield "bottom of a number", name, rows[column <= column.quantile(share)]
            yield (
                "bottom of a number",
                f"{name} > 0",
                rows[column.between(1e-9, column[column > 0].quantile(0.1))],
            )
    for share in (0.2, 0.1, 0.04):
        yield (
            "highest or lowest scores",
            "top",
            rows[probability >= probability.quantile(1 - share)],
        )
        yield "highest or lowest scores", "bottom", rows[probability <= probability.quantile(share)]
    for seed, size in enumerate((60, 60, 100, 100, 300)):
        yield "at random", size, rows.sample(size, random_state=seed)


def breaks(rows, inputs):
    for name, read in inputs.items():
        column = rows[name]
        yield "blanked", name, rows.assign(**{name: np.nan})
        # Flags and small counts have no units.
        if not read.levels and column.nunique() > 12:
            for factor in (12, 100, 1000):
                yield f"times {factor}", name, rows.assign(**{name: column * factor})
                yield f"over {factor}", name, rows.assign(**{name: column / factor})
                yield (
                    f"over {factor}, to 2 decimals",
                    name,
                    rows.assign(**{name: (column / factor).round(2)}),
                )


def stopped(model, rows):
    drift = Scoring(model, read_table(rows), 0.5).drift
    return [found.shift.column.name for found in drift.breaks] if drift.stops_scoring else []


def stored(fitted, kind):
    found = xl_logit.fit(fitted, "y", model=kind)
    return found, StoredModel.from_cells(StoredModel.of(found).to_cells())


def new_customers():
    """The newest, drawn up to 300 rows: for a model that saw their like, and one that did not."""
    tried, wrong = 0, []
    for (name, column), kind in product(TIME_WITH_US.items(), KINDS):
        data = pd.read_csv(SETS / f"{name}.csv")
        tenth = data[column] <= data[column].quantile(0.1)
        for fitted, groups in (
            (data, [tenth, data[column] == data[column].min()]),
            (data[~tenth], [tenth]),
        ):
            model = stored(fitted, kind)[1]
            for rows in (data[group] for group in groups if group.sum() > 10):
                tried += 1
                named = stopped(model, rows.sample(300, replace=True, random_state=0))
                wrong += [(name, kind, len(fitted), len(rows), named)] * bool(named)
    print(f"Stopped, of new customers: {len(wrong)} of {tried}", *wrong, sep="\n")


def main(verbose):
    tried, wrong = Counter(), Counter()

    def count(family, kind, is_wrong, *about):
        tried[family, kind] += 1
        wrong[family, kind] += is_wrong
        if is_wrong and verbose:
            print(family, kind, *about, flush=True)

    for path in sorted(set(SETS.glob("*.csv")) - {SETS / "peers.csv"}):
        data = pd.read_csv(path)
        fitted = data.sample(frac=0.6, random_state=0)
        new = data.drop(fitted.index)
        for kind in KINDS:
            found, model = stored(fitted, kind)
            rows = new.drop(columns="y")
            for family, about, part in segments(new, found.predict(new)):
                if len(part) > SMALL_FILE:
                    named = stopped(model, part.drop(columns="y"))
                    count(
                        f"Stopped: {family}", kind, bool(named), path.stem, about, len(part), named
                    )
            for size, some in (("all", rows), (100, rows.sample(100, random_state=1))):
                for family, name, part in breaks(some, model.equation.inputs):
                    missed = stopped(model, part) != [name]
                    count(f"Missed in {size} rows: {family}", kind, missed, path.stem, name)
    table = pd.Series({key: f"{wrong[key]} of {tried[key]}" for key in tried})
    print(table.unstack()[list(KINDS)].to_string())
    for start in ("Stopped", "Missed in all", "Missed in 100"):
        errors, total = (
            sum(n for key, n in c.items() if key[0].startswith(start)) for c in (wrong, tried)
        )
        print(f"{start}: {errors:,} of {total:,} ({errors / total:.2%})")


if __name__ == "__main__":
    main("--verbose" in sys.argv)
    new_customers()
