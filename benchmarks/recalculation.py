"""Recalculating the report in LibreOffice, against a hand-built ROC with a COUNTIFS in each row.

Alone: python -m benchmarks.recalculation
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from scipy.special import expit

import xl_logit
from tests.support import libreoffice
from tests.support.engines import recalculate
from xl_logit.workbooks.kit import NOT_CACHED, Book, Formula, Page, SheetColumn

ROWS = 10_000


@dataclass(frozen=True)
class Recalculation:
    """Median seconds for a full recalculation, loading apart."""

    report: float
    hand_built: float
    report_at_ten_times_the_rows: float


def simulate(rows):
    random = np.random.default_rng(1)
    numbers = random.normal(size=(rows, 8)).round(3)
    table = pd.DataFrame(numbers, columns=[f"x{place}" for place in range(8)])
    for name in ("plan", "region", "channel"):
        table[name] = random.choice(["North", "South", "East", "West"], rows)
    log_odds = numbers @ np.linspace(-0.6, 0.6, 8) + (table["plan"] == "East") - 1.5
    return table.assign(churned=(random.random(rows) < expit(log_odds)).astype(int))


def write_hand_built(actual, probability, path):
    """The probabilities are dead values, which spares this sheet work that the report does."""
    book = Book("ROC by hand")
    page, empty = Page(book.sheet("ROC")), (NOT_CACHED,) * len(actual)
    order = np.argsort(-probability)
    # The criterion is text, so Excel's 15 digits need some slack.
    caught = 'COUNTIFS([p],">="&([@p]-1E-14),[y],1)'
    # The rows are sorted, so the others down to this one are its false alarms.
    alarms = "(ROW()-1-[@caught])/others"
    slices = "([@fpr]-SUM([@fpr-1]))*([@tpr]+SUM([@tpr-1]))/2"
    table = page.table(
        [
            SheetColumn("Actual", actual[order], key="y"),
            SheetColumn("Probability", probability[order], key="p"),
            SheetColumn("Events caught", Formula(caught, empty), key="caught"),
            SheetColumn("Sensitivity", Formula("[@caught]/events", empty), key="tpr"),
            SheetColumn("1 - specificity", Formula(alarms, empty), key="fpr"),
            SheetColumn("Area", Formula(slices, empty), key="area"),
        ]
    )
    page.field("Events", Formula(f"COUNTIF({table['y']},1)", NOT_CACHED), name="events")
    page.field("Others", Formula(f"COUNTIF({table['y']},0)", NOT_CACHED), name="others")
    page.field("AUC", Formula(f"SUM({table['area']})", NOT_CACHED), name="model_auc")
    book.save(path)


def measure(rows=ROWS, repeats=3):
    def seconds(path):
        return median(libreoffice.recalculation_seconds(path, repeats))

    with tempfile.TemporaryDirectory() as folder:
        report, by_hand, large = (Path(folder, f"{name}.xlsx") for name in ("a", "b", "c"))
        xl_logit.write_report(xl_logit.fit(simulate(rows), outcome="churned"), report)
        cells = recalculate(report)
        write_hand_built(np.array(cells["actual"]), np.array(cells["probability"]), by_hand)
        if abs(recalculate(by_hand)["model_auc"] - cells["model_auc"]) > 1e-6:
            raise AssertionError("The two workbooks disagree on the AUC")
        xl_logit.write_report(xl_logit.fit(simulate(10 * rows), outcome="churned"), large)
        return Recalculation(seconds(report), seconds(by_hand), seconds(large))


if __name__ == "__main__":
    found = measure()
    print(found)
    print(f"{found.hand_built / found.report:.0f} times as fast as the hand-built sheet")
    print(f"Ten times the rows cost {found.report_at_ten_times_the_rows / found.report:.1f} times")
