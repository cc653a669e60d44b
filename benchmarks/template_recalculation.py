"""How long fit.xlsx takes to recalculate in LibreOffice, beside the first release's file.

Alone: python -m benchmarks.template_recalculation
"""

import math
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

import xl_logit
from tests.support import libreoffice
from tests.support.needs import ROOT
from tests.support.open_workbook import OpenWorkbook
from tests.support.pasting import FIT, rows_of, simulated, table_of

RELEASED = "c823008:workbook_templates/fit.xlsx"
TELCO = ROOT.parent / "shared" / "public" / "telco_churn.csv"
REPEATS = 3


def pastes():
    """The simulated ones have 20 predictors and 32 terms, which fill the released file."""
    found = {f"{rows:,} rows": simulated(rows, 17, [8, 5, 5]) for rows in (300, 2_000, 20_000)}
    if TELCO.exists():
        table = pd.read_csv(TELCO).drop(columns="customerID")
        found["Telco, TotalCharges stored as text"] = rows_of(table, "Churn")
        # As Excel opens the file: numbers, and a space for each blank.
        charges = [float(cell) if cell.strip() else cell for cell in table.TotalCharges]
        found["Telco"] = rows_of(table.assign(TotalCharges=charges), "Churn")
    return found


def seconds_for(workbook, rows):
    """Processor time to calculate every formula afresh, and to follow a new threshold."""
    cells = workbook.do(("clear", "Data!A1:U20001"), ("paste", "Data!A1", rows))
    model = xl_logit.fit(table_of(rows), rows[0][0])
    assert math.isclose(cells["log_likelihood"], model.log_likelihood, rel_tol=1e-9)

    def timed(**request):
        before = libreoffice.processor_seconds()
        libreoffice.ask(workbook.path, keep_open=True, **request)
        return libreoffice.processor_seconds() - before

    edit = ("paste", *workbook.at("threshold"), [[cells["threshold"] - 0.01]])
    return min(timed() for _ in range(REPEATS)), timed(edits=[edit], recalculations=0)


def main():
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as other:
        released = Path(other, "released.xlsx")
        released.write_bytes(subprocess.check_output(["git", "show", RELEASED], cwd=ROOT))
        hidden = ["Rows", "Columns", "Levels", "Fitting", "Ranking", "Scoring"]
        workbooks = [OpenWorkbook(path, folder, hidden) for path in (FIT, released)]
        for name, rows in pastes().items():
            (now, threshold), (then, _) = (seconds_for(workbook, rows) for workbook in workbooks)
            print(
                f"{name}: {now:.2f} s, {now / then:.0%} of the released file's {then:.2f} s. "
                f"A new threshold takes {threshold:.2f} s.",
                flush=True,
            )
        for workbook in workbooks:
            workbook.close()
    print("Target: at most 50% for 20,000 rows and for Telco.")


if __name__ == "__main__":
    main()
