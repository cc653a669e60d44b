"""A cell's date as a day number. A formula reads real dates, and text only like 2026-01-31."""

import math
import re
from typing import Any

from xl_logit.reading.cells import label_of
from xl_logit.reading.column import Column
from xl_logit.reading.dates import FIRST_DAY_NUMBER, LAST_DAY_NUMBER, read_dates

DATE_FORMAT = "yyyy-mm-dd"
NOT_A_DATE = " must be a date, or text like 2026-01-31"
_EARLIEST, _LATEST = 19_000_301, 20_991_231


def day_formula(cell: str) -> str:
    """An error unless the cell holds a date."""
    digits = f'SUBSTITUTE(TRIM({cell}),"-","")'
    day = f"DATE(LEFT({digits},4),MID({digits},5,2),RIGHT({digits},2))"
    real = f'YEAR({day})*10000+MONTH({day})*100+DAY({day})&""={digits}'
    spelt = f'IF(AND({real},{digits}>="{_EARLIEST}",{digits}<="{_LATEST}"),{day},NA())'
    stored = f"IF(ISNUMBER({cell}),AND({cell}>={FIRST_DAY_NUMBER},{cell}<={LAST_DAY_NUMBER}),FALSE)"
    return f"IF({stored},{cell},{spelt})"


def day_of(value: Any) -> float:
    """The twin of `day_formula`, with NaN for its error."""
    if isinstance(value, str) and not re.fullmatch(r"(?:19|20)\d\d-?\d\d-?\d\d", label_of(value)):
        return math.nan
    return float(read_dates(Column("date", [value]))[0][0])
