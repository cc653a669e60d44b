"""Numbers that are not quantities: IDs, codes and dates."""

import re

import numpy as np

from xl_logit.arrays import Floats

# More values than this under a header such as CustomerID are IDs, however often each repeats.
MANY_IDS = 30

_THINGS = (
    "cust|customer|client|user|account|acct|acc|member|order|row|loan|policy|invoice|inv|emp"
    "|employee|patient|case|claim|ticket|contract|card|serial|kunden?|konto|vertrag"
)
_ID_HEADER = re.compile(
    r"id .*|index|phone|mobile|telephone|ssn"
    r"|(?!(?:total|average|avg|mean|max|min) )(?:.* )?"
    r"(?:id|key|uuid|guid|ref|#|no|nr|num|number|code|reference|row|\w*nummer|numero"
    rf"|(?:{_THINGS})(?:id|no|nr|nbr|num|number|key|ref))"
)
_THING_HEADER = re.compile(_THINGS)
_CODE_HEADER = re.compile(
    r"(?:.* )?(?:id|code|cd|zip|zipcode|postcode|postal|region|type|branch|store|category|cat"
    r"|segment|state|status|race|ethnicity|religion|marital|marriage|gender|sex|occupation|job"
    r"|country|city|district|site|centre|center|clinic|hospital|department|dept|channel|product"
    r"|brand|colour|color|group|arm|treatment|diagnosis|reason|purpose|method|source|industry)"
)
# Counts, amounts and steps on a scale. A plural, such as "visits", is a count too.
_QUANTITY_HEADER = re.compile(
    r"\b(?:n|no|nr|num|number|count|total|size|amount|age|rate|rating|score|level|grade|rank|scale"
    r"|stage|tier|satisfaction|frequency|duration|tenure|since|per|year|month|week|day|hour"
    r"|children|people|q|item|\w+[^siu\W]s)\b"
)
_MOST_SMALL_CODES = 9
_DATE_HEADER = re.compile(
    r"date .*|(?!.* (?:to|at|on|by|per|since|before|after) )"
    r"(?:.* )?(?:date|dob|datum|joined|created|timestamp)"
)
_FIRST_DAY, _LAST_DAY = 5_000, 75_000  # Excel's numbers for 1913 and 2105.
_GLANCE = 200


def named_like_an_id(name: str) -> bool:
    return _ID_HEADER.fullmatch(in_words(name)) is not None


def named_id(name: str) -> bool:
    """Whether the header ends in the very word."""
    return in_words(name).rpartition(" ")[2] == "id"


def are_ids(name: str, numbers: Floats, *, sequence_counts: bool) -> bool:
    """Whole numbers that are unique and in sequence, or nearly unique and named like IDs."""
    glance = numbers[:_GLANCE]
    if not _whole(glance):
        return False
    if named_id(name) and len(np.unique(numbers)) > MANY_IDS:
        return True
    if len(set(glance.tolist())) < len(glance) / 2:
        return False
    present, named = numbers[~np.isnan(numbers)], named_like_an_id(name)
    in_sequence = 0 < len(present) <= np.ptp(present) + 1 <= 1.25 * len(present)
    named = named or _laid_out_as_ids(name, present)
    if not (named or (in_sequence and sequence_counts)) or not _whole(present):
        return False
    return len(np.unique(present)) >= (0.9 if named else 1) * len(present) > 2


def _laid_out_as_ids(name: str, numbers: Floats) -> bool:
    """Amounts differ in length and are often round. A header like Policy could be either."""
    low, high = numbers.min(initial=np.inf), numbers.max(initial=0)
    if low < 1000 or len(numbers) < MANY_IDS or np.mean(numbers % 10 == 0) > 0.3:
        return False
    digits = len(f"{high:.0f}")
    same_length = np.mean(numbers >= 10.0 ** (digits - 1)) > 0.8
    if _THING_HEADER.fullmatch(in_words(name)):
        return bool((same_length and digits >= 6) or high < 1.3 * low)
    return bool(low >= 10.0 ** (digits - 1) and digits >= 9)


def are_dates(name: str, numbers: Floats) -> bool:
    """Written like 20240131, or Excel's day numbers under a header that says so."""
    if numbers[0] < _FIRST_DAY:
        return False
    lowest, highest = np.nanmin(numbers), np.nanmax(numbers)
    if 19e6 < lowest <= highest < 21e6:
        month, day = np.divmod(numbers % 10_000, 100)
        return _whole(numbers) and not ((month < 1) | (month > 12) | (day < 1) | (day > 31)).any()
    named = _DATE_HEADER.fullmatch(in_words(name))
    return bool(named and _FIRST_DAY <= lowest <= highest <= _LAST_DAY)


def look_like_codes(name: str, numbers: Floats) -> bool:
    """Whole numbers whose name or pattern suggests labels, such as area codes 408, 415, 510.

    So does a short run from 1, unless its name is that of a quantity.
    """
    if not _whole(numbers):
        return False
    distinct = np.unique(numbers[~np.isnan(numbers)])
    if len(distinct) < 3:
        return False
    if _CODE_HEADER.fullmatch(in_words(name)):
        return True
    if distinct[0] == 1 and distinct[-1] == len(distinct) <= _MOST_SMALL_CODES:
        return len(numbers) >= 5 * len(distinct) and not _QUANTITY_HEADER.search(in_words(name))
    irregular = len(set(np.diff(distinct))) > 1 and (distinct % 5).any()
    years = distinct[0] > 1900 and distinct[-1] < 2100
    few = len(distinct) <= min(20, len(numbers) / 10)
    return bool(few and irregular and distinct[0] >= 100 and not years)


def _whole(numbers: Floats) -> bool:
    return not numbers[0] % 1 > 0 and not (numbers % 1 > 0).any()


def in_words(name: str) -> str:
    """'customer id' for CustomerID, customer_id or 'Customer Id'."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)).lower()
