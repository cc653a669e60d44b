"""What a model's dates are counted up to, when there is no table to look in."""

import math

from xl_logit.errors import OptionError
from xl_logit.reading.cells import is_date, label_of
from xl_logit.reading.column import Column
from xl_logit.reading.dates import read_dates
from xl_logit.terms.equation import Equation
from xl_logit.wording import quote

Until = float | str
"""A day's number, or the name of a column of dates."""
_REMEDY = "Give a date like 2026-01-31, or a column of dates {as_of}."


def until_of(equation: Equation, given: object) -> Until:
    """Empty text if the model counts no days. The date of the fit would be stale."""
    counted = next((read for read in equation.inputs.values() if read.counted_back), None)
    if counted is None or counted.dating is None:
        return ""
    if not (label := label_of(given) or counted.dating.until):
        raise OptionError(f"The model counts {counted.name}, up to a date.", _REMEDY)
    (day,), faults, _ = read_dates(Column("as of", [label]))
    if math.isnan(day) and is_date(label):
        raise OptionError(f"The as-of date is {quote(label)}, {faults[0]}.", _REMEDY)
    return label if math.isnan(day) else float(day)
