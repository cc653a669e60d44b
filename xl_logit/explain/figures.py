"""Numbers as a sentence or a terminal shows them."""

import math

from xl_logit.reading.cells import BLANK_LEVEL

UNDEFINED = "undefined"
_LONGEST_VALUE = 14  # characters; any later decimals are noise


def rounded(number: float, decimals: int) -> str:
    """Halves go away from zero, as they do in a worksheet."""
    nudged = number * (1 + 1e-15)  # Python would round an exact half to even.
    return f"{nudged:,.{decimals}f}" if math.isfinite(number) else UNDEFINED


def significant(number: float, digits: int = 3) -> str:
    """At least this many digits, in scientific notation only when very large or small."""
    if math.isnan(number):
        return UNDEFINED
    if math.isinf(number):
        return "infinite" if number > 0 else "-infinite"
    if number and not 1e-4 <= abs(number) < 1e7:
        return f"{number:.{digits - 1}e}"
    magnitude = math.floor(math.log10(abs(number))) if number else digits
    return rounded(number, max(digits - 1 - magnitude, 0))


def ratio_text(ratio: float) -> str:
    """Four digits, or as many more as it takes to show how the ratio differs from 1."""
    distance = abs(ratio - 1)
    if 1e-9 < distance < 0.01:
        return rounded(ratio, 1 - math.floor(math.log10(distance)))
    return significant(ratio, 4)


def percent(share: float, decimals: int = 1) -> str:
    return f"{rounded(100 * share, decimals)}%" if math.isfinite(share) else UNDEFINED


def count_text(count: float) -> str:
    """A weighted count keeps its decimals while it is small."""
    return significant(count) if count % 1 and count < 100 else rounded(count, 0)


def money(amount: float) -> str:
    return rounded(amount, 0 if abs(amount) >= 100 or not amount % 1 else 2)


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else rounded(p, 3)


def value_text(value: float | str) -> str:
    """A level as it is, or a number with no needless digits. Years get no comma."""
    if isinstance(value, str):
        return value or BLANK_LEVEL
    is_year = 1900 <= value <= 2100
    if is_year or (value and not 1e-9 <= abs(value) < 1e15):
        return f"{value:.10g}"
    size = f"{abs(value):,.9f}"
    if abs(value) < 1e9:
        size = size[:_LONGEST_VALUE]
    sign = "-" if math.copysign(1, value) < 0 else ""
    without_spare_zeros = size.rstrip("0").removesuffix(".")
    return sign + without_spare_zeros


def confidence_text(confidence: float) -> str:
    return f"{100 * confidence:.6g}%"
