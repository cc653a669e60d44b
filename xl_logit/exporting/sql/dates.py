"""A cell's date as Excel's day number: the twin of `read_dates`, for dates with the year first.

It is read from the cell's text by arithmetic, which is alike in every database and cannot fail.
"""

from xl_logit.exporting.sql.cells import SqlCell, SqlNumber
from xl_logit.exporting.sql.query import Sql, sql
from xl_logit.reading.dates import FIRST_DAY_NUMBER, LAST_DAY_NUMBER

_DAY = "[1-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]"
_CLOCK = f"{_DAY}[ t][0-2][0-9]:[0-5][0-9]:[0-5][0-9]*"
_LEAP_DAYS = "FLOOR({0} / 4e0) - FLOOR({0} / 100e0) + FLOOR({0} / 400e0)"
_MONTH_LENGTH = f"""CASE
    WHEN m = 2 THEN 28 + {_LEAP_DAYS.format("y")} - ({_LEAP_DAYS.format("(y - 1)")})
    WHEN m IN (4, 6, 9, 11) THEN 30 WHEN m BETWEEN 1 AND 12 THEN 31 END"""
# With years that start in March, the leap day comes last, and the months follow a pattern.
_DAY_NUMBER = f"""CASE WHEN d BETWEEN 1 AND days THEN 365 * y + {_LEAP_DAYS.format("y")}
    + FLOOR((153 * CASE WHEN m > 2 THEN m - 3 ELSE m + 9 END + 2) / 5e0) + d - 693900 END"""


def date_in(cell: SqlCell) -> SqlNumber:
    query = cell.query
    word = cell.step("date", cell.word(query.database.date_text))

    def field(role: str, glob: str, start: int, length: int = 2, text: Sql = word) -> Sql:
        digits = f"CASE WHEN fits THEN CAST(SUBSTRING(w, {start}, {length}) AS DOUBLE) END"
        return cell.step(role, sql(digits, fits=query.matches(text, glob), w=text))

    year = field("year", f"{_DAY}*", 1, 4)
    month, day = field("month", f"{_DAY}*", 6), field("day", f"{_DAY}*", 9)
    from_march = sql("CASE WHEN m > 2 THEN y ELSE y - 1 END", y=year, m=month)
    days = sql(
        _DAY_NUMBER,
        y=cell.step("year", from_march),
        m=month,
        d=day,
        days=sql(_MONTH_LENGTH, y=year, m=month),
    )
    # After the seconds may come their fraction, which is ignored, and a time zone.
    after = sql("SUBSTRING(w, 20, 30)", w=word)
    zone = cell.step("zone", sql("LTRIM(w, '.0123456789')", w=after))
    offset = sql(
        """CASE WHEN z IN ('', 'z') THEN 0 WHEN LENGTH(z) = 3 THEN 3600 * h
            ELSE 3600 * h + CASE WHEN z LIKE '-%' THEN -60 ELSE 60 END * m END""",
        z=zone,
        h=field("zone_hours", "[-+][01][0-9]*", 1, 3, zone),
        m=field("zone_minutes", "[-+][01][0-9]:[0-5][0-9]", 5, 2, zone),
    )
    seconds = sql(
        "CASE WHEN LENGTH(w) = 10 THEN 0 WHEN h < 24 THEN 3600 * h + 60 * m + s - zone END",
        w=word,
        h=field("hour", _CLOCK, 12),
        m=field("minute", _CLOCK, 15),
        s=field("second", _CLOCK, 18),
        zone=offset,
    )
    moment = sql(
        f"""CASE WHEN plain AND n BETWEEN {FIRST_DAY_NUMBER} AND {LAST_DAY_NUMBER} THEN n
            ELSE (86400 * days + seconds) / 86400e0 END""",
        plain=sql("NOT odd", odd=query.matches(word, "*[^0-9.]*")),
        n=cell.step("read", cell.spelt(word)),
        days=days,
        seconds=seconds,
    )
    return SqlNumber(cell.step("", moment), cell.is_missing(word))
