"""Reads the model and the threshold back from a report, whichever program saved it last."""

import warnings
import zipfile
from pathlib import Path
from xml.etree.ElementTree import ParseError

from openpyxl import Workbook, load_workbook

from xl_logit.errors import DataError
from xl_logit.model.stored import SHEET, StoredModel
from xl_logit.reading.column import Column
from xl_logit.reading.sheet_files import check_unpacked_size
from xl_logit.reading.sources import is_workbook

_MOST_CELLS = 2_000


def read_report(path: Path) -> tuple[StoredModel, float | None]:
    """The stored model, and the threshold as it was last saved; None if that is no probability."""
    refusal = DataError(
        f"'{path.name}' is not a report with a model in it. Give the .xlsx file that "
        "`xl-logit report` wrote, and then the new data."
    )
    if not is_workbook(path):
        raise refusal
    try:
        check_unpacked_size(path, apart_from=("xl/worksheets/",))
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About features of the file that are not read.
            workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            rows = workbook[SHEET].iter_rows(max_row=_MOST_CELLS, max_col=1, values_only=True)
            return StoredModel.from_cells([row[0] for row in rows]), _threshold(workbook)
    except (KeyError, OSError, ParseError, SyntaxError, zipfile.BadZipFile) as error:
        raise refusal from error


def _threshold(workbook: Workbook) -> float | None:
    name = workbook.defined_names.get("threshold")
    for sheet, address in name.destinations if name and "#REF" not in name.attr_text else ():
        typed = Column("threshold", [workbook[sheet][address.replace("$", "")].value])
        number = float(typed.readable_numbers[0][0])
        return number if 0 <= number <= 1 else None
    return None
