"""Dates as Excel's day numbers. One that could be two days is never guessed at."""

import datetime as dt
import math
import re
from typing import Literal

import numpy as np
import pandas as pd

from xl_logit.arrays import Floats
from xl_logit.reading.cells import BLANK_LEVEL, is_date, is_missing, label_of
from xl_logit.reading.column import Column

DateOrder = Literal["", "day", "month"]
NOT_A_DATE = "which is not a date"
DAY_ZERO = dt.datetime(1899, 12, 30)
# A number under this is more likely a year or a count than a day before 1908.
FIRST_DAY_NUMBER, LAST_DAY_NUMBER = 3_000, 2_958_465
_TWO_WAYS = "which could have its day or its month first"
_SHORT_YEAR = "whose year needs all four digits"
_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_YEAR = re.compile(r"(?<![\d:+])\d{4}(?![\d:])")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(.*)")
_ORDERS: tuple[DateOrder, ...] = ("day", "month")


def read_dates(column: Column, order: DateOrder = "") -> tuple[Floats, dict[int, str], DateOrder]:
    """Day numbers, what is wrong with a cell by its position, and which comes first in 03/04/2026.

    That is `order` or what other cells prove. If they disagree, it is not known.
    """
    codes, cells = column.distinct
    readings = list(map(_readings, cells))
    proven = {way for each in readings if isinstance(each, dict) and len(each) == 1 for way in each}
    ways = {order, *proven} - {""}
    order = ways.pop() if len(ways) == 1 else ""
    found = [_chosen(each, order) if isinstance(each, dict) else each for each in readings]
    faulty = np.array([*(isinstance(each, str) for each in found), False])
    days = np.array([*(math.nan if isinstance(each, str) else each for each in found), math.nan])
    faults = {at: str(found[codes[at]]) for at in np.flatnonzero(faulty[codes]).tolist()}
    return days[codes], faults, order


def date_text(day: float) -> str:
    return label_of(DAY_ZERO + dt.timedelta(seconds=round(day * 86_400)))


def _chosen(readings: dict[DateOrder, float], order: DateOrder) -> float | str:
    days = set(readings.values())
    return days.pop() if len(days) == 1 else readings.get(order, _TWO_WAYS if days else NOT_A_DATE)


def _readings(cell: object) -> float | str | dict[DateOrder, float]:
    """A day, NaN for a blank, a fault, or the day by each order that gives one."""
    if isinstance(cell, dt.datetime):
        return _day_number(cell)
    label = label_of(cell)
    if is_missing(label) or label == BLANK_LEVEL:
        return math.nan
    if _DIGITS.fullmatch(label) and not re.fullmatch(r"(?:19|20)\d{6}", label):
        return float(label) if FIRST_DAY_NUMBER <= float(label) <= LAST_DAY_NUMBER else NOT_A_DATE
    if match := _YEAR_LAST.fullmatch(label):
        first, mark, second, year, time = match.groups()
        texts = [f"{year}-{second:0>2}-{first:0>2}{time}", f"{year}-{first:0>2}-{second:0>2}{time}"]
        # Wherever dates have dots, the day comes first.
        days = zip(_ORDERS, map(_year_first, texts[: 1 if mark == "." else 2]), strict=False)
        return {order: day for order, day in days if not isinstance(day, str)}
    return _year_first(label)


def _year_first(text: str) -> float | str:
    """Or with its month in letters. A month alone is its first day."""
    try:
        return _day_number(dt.datetime.fromisoformat(text))
    except ValueError:
        if not is_date(text) or re.match(r"\d+:", text):
            return NOT_A_DATE
    if not _YEAR.search(text):
        return _SHORT_YEAR
    if (parts := re.match(r"\d{4}[-/.](\d+)", text)) and int(parts[1]) > 12:
        return NOT_A_DATE
    try:
        return _day_number(pd.Timestamp(text))
    except ValueError:
        return NOT_A_DATE


def _day_number(moment: dt.datetime) -> float:
    clock = dt.datetime(*moment.timetuple()[:6])
    return (clock - DAY_ZERO - (moment.utcoffset() or dt.timedelta())) / dt.timedelta(days=1)
