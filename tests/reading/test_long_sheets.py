"""A sheet is read a few thousand rows at a time, and the joins leave no trace."""

import numpy as np
import openpyxl

from xl_logit.options import Reading
from xl_logit.reading.sources import read_table


def test_a_late_word_and_a_merge_across_a_join_are_read_in_place(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [
        [],
        [None, "x", "size", "y"],
        *([None, n % 97 + 0.5, 7, n % 2] for n in range(4_100)),
    ]:
        sheet.append(row)
    sheet["B4050"], sheet["B10"], sheet["C4000"] = "n/a", None, 9
    sheet.merge_cells("C4000:C4005")
    book.save(tmp_path / "long.xlsx")
    table = read_table(tmp_path / "long.xlsx", ["y"], Reading())
    x, size, _ = (column.numbers() for column in table.columns)
    assert table.row_numbers[np.isnan(x)].tolist() == [10, 4_050]
    assert table.row_numbers[size == 9].tolist() == list(range(4_000, 4_006))
