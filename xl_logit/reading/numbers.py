"""Numbers as people type them: $1,200, 45%, (300), 1.234,5."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from xl_logit.options import DecimalMark

CURRENCY_SIGNS = "$€£¥₹₩₽₺₪"
_CURRENCY_NAMES = "USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|zł|Kč|Ft"
CURRENCY_WORDS = (*_CURRENCY_NAMES.split("|"), "kr", "R")
_CURRENCY = rf"[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|{_CURRENCY_NAMES}|kr\.?|R(?= )"
_DRESSED = re.compile(
    rf"(?P<open>\()? ?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[-+(])? ?"
    r"(?P<digits>[\d.,][\d.,' ]*?(?:[eE][-+]?\d+)?|-)"
    rf" ?(?P<after>%|{_CURRENCY})?(?P<trailing>-)?(?P<close> ?\))?",
    re.ASCII,
)
_PLAINER = str.maketrans(
    {"\u00a0": " ", "\u202f": " ", "\u2009": " ", "−": "-", "–": "-", "’": "'"}
)
_PLAINER |= {full_width: chr(full_width - 0xFEE0) for full_width in range(0xFF01, 0xFF5F)}
_GROUPED = re.compile(r"\d{1,3}(?:[,' ]\d{3}|\.\d{3}[.,])")
LONGEST_NUMBER = 60


def _digits_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{grouping}' ]\d{{3}})+|[1-9]\d?(?:[{grouping}]\d\d)+,\d{{3}}"
    if mark == ",":  # Indian grouping, 12,34,567, goes with a decimal point only.
        grouped = grouped.partition("|")[0]
    return re.compile(rf"(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}
_BARE = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


@dataclass(frozen=True)
class TypedNumber:
    """Text that is a number under at least one decimal mark. Under the other it may be NaN."""

    digits: str
    unit: str
    with_point: float
    with_comma: float
    bracketed: bool = False

    def value(self, mark: DecimalMark) -> float:
        return self.with_point if mark == "." else self.with_comma

    def value_given(self, thousands: str) -> float:
        """Its one reading; or of two, the larger if its mark is among `thousands`."""
        if not self.reads_two_ways:
            return self.with_comma if math.isnan(self.with_point) else self.with_point
        grouped = any(mark in self.digits for mark in thousands)
        return (max if grouped else min)(self.with_point, self.with_comma, key=abs)

    @property
    def reads_two_ways(self) -> bool:
        return abs(self.with_point - self.with_comma) > 0


def parse_number(text: str) -> TypedNumber | None:
    if len(text) > LONGEST_NUMBER:
        return None
    # Exports guard numbers from Excel as '123 or ="123".
    bare = " ".join(text.translate(_PLAINER).split()).removeprefix("'")
    match = _DRESSED.fullmatch(bare[2:-1] if bare.startswith('="') else bare)
    if match is None:
        return None
    digits, unit = match["digits"], match["before"] or match["after"] or ""
    bracketed = bool(match["open"]) or match["inner"] == "("
    signs = [sign for sign in match.group("sign", "inner", "trailing", "open") if sign]
    if bracketed != bool(match["close"]) or len(signs) > 1:
        return None
    if digits == "-":  # The accounting format shows zero as "$ -".
        return TypedNumber("0", unit, 0.0, 0.0) if unit not in ("", "%") else None
    sign = -1 if signs and signs != ["+"] else 1
    point, comma = (sign * _value(digits, mark, percent=unit == "%") for mark in ".,")
    if math.isnan(point) and math.isnan(comma):
        return None
    return TypedNumber(digits, unit, point, comma, bracketed)


def _value(digits: str, mark: str, *, percent: bool) -> float:
    if not _DIGITS[mark].fullmatch(digits):
        return math.nan
    plain = digits.translate(_BARE[mark])
    if not percent:
        return float(plain)
    # Dividing by 100 would leave 0.7% a hair away from 0.007.
    return float(plain) / 100 if "e" in plain.lower() else float(f"{plain}e-2")


@dataclass(frozen=True)
class NumberStyle:
    """What the typed numbers of one column say about how to read them."""

    numbers: Sequence[TypedNumber]

    @cached_property
    def proven_mark(self) -> DecimalMark | None:
        """The mark under which more of them are numbers at all."""
        lead = sum(math.isnan(n.with_comma) - math.isnan(n.with_point) for n in self.numbers)
        return None if lead == 0 else "." if lead > 0 else ","

    @cached_property
    def doubtful(self) -> list[TypedNumber]:
        return [number for number in self.numbers if number.reads_two_ways]

    @property
    def rests_on_a_slip(self) -> bool:
        """Whether the proof is a stray 5,5 among many like 5.250, and says nothing of the point."""
        mark = "." if "." in self.doubtful[0].digits else ","
        proof = [n for n in self.numbers if math.isnan(n.with_point + n.with_comma)]
        return 10 * len(proof) < len(self.doubtful) and not any(mark in n.digits for n in proof)

    @property
    def likely_mark(self) -> DecimalMark | None:
        """The mark that habit suggests when every value reads both ways or is whole."""
        if any(number.unit in ("$", "£", "¥", "₹") for number in self.doubtful):
            return "."
        # 950 belongs with 1.200 if that is over a thousand, but 5 belongs with 5.250 as it is.
        padded = next((n.digits for n in self.doubtful if n.digits.endswith("0")), None)
        wholes = (abs(n.with_point) for n in self.numbers if n.digits.isdigit())
        as_decimals = median(abs(number.value_given("")) for number in self.doubtful)
        if padded and max(wholes, default=0) >= max(100, 2 * as_decimals):
            return "." if "," in padded else ","
        return None

    @cached_property
    def units(self) -> set[str]:
        return {number.unit for number in self.numbers} - {""}

    @property
    def currencies(self) -> list[str]:
        return sorted(self.units - {"%"})

    @property
    def is_accounting(self) -> bool:
        """Whether they are amounts laid out as in accounts, where zero is shown as a dash."""
        if any(not number.with_point and number.unit == "" for number in self.numbers):
            return False
        return bool(self.currencies) or any(
            n.bracketed or (abs(n.value_given(".,")) >= 1000 and _GROUPED.match(n.digits))
            for n in self.numbers
        )
