"""A scored file of over a million cells, which is written without their addresses."""

import zipfile

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support import libreoffice
from tests.support.models import simulated
from tests.support.needs import require


@pytest.mark.parametrize("reader", ["calamine", "openpyxl", "LibreOffice"])
def test_every_reader_finds_each_cell_in_its_place(command, tmp_path, monkeypatch, reader):
    monkeypatch.setattr("xl_logit.workbooks.kit.rows._BULK_CELLS", 1_000)
    model = xl_logit.fit(simulated(), "y")
    xl_logit.write_report(model, "report.xlsx")
    new = simulated(1, 600).assign(gaps=[np.nan, -1.5, 2] * 200, note=["=A1", None, "<b>"] * 200)
    new.to_csv("new.csv", index=False)
    command("score", "report.xlsx", "new.csv", "-o", path := tmp_path / "scored.xlsx")
    with zipfile.ZipFile(path) as archive:
        assert b'<row r="2"><c s=' in archive.read("xl/worksheets/sheet1.xml")
    if reader == "LibreOffice":
        require(libreoffice.installation(), "LibreOffice")
        path, reader = libreoffice.export(path, tmp_path / "saved.xlsx"), "calamine"
    found = pd.read_excel(path, engine=reader)
    pd.testing.assert_frame_equal(found[new.columns], new, check_dtype=False)
    assert found.Probability.tolist() == pytest.approx(model.predict(new).tolist())
