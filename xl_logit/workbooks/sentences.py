"""Templates filled with formulas, so that a sentence follows the cells that it speaks of."""

import math
from collections.abc import Mapping

from xl_logit.explain.slots import in_turn
from xl_logit.workbooks.kit import Formula, decimal_text, either, percent_text, sentence

Words = str | Formula
NOTHING = "–"
"""In place of a figure that does not apply, or not yet."""


def live(template: str, **slots: Words) -> Formula:
    """The formula twin of `explain.slots.fill`."""
    writers = {
        "%": lambda number, places: percent_text(number.text, number.value, places),
        "f": lambda number, places: decimal_text(number.text, number.value, places),
    }
    parts: list[Words] = []
    for part in in_turn(template, slots, writers):
        if parts and isinstance(parts[-1], str) and isinstance(part, str):
            parts[-1] += part
        else:
            parts.append(part)
    return sentence(*parts)


def first_of(choices: Mapping[str, Words], otherwise: Words) -> Formula:
    """The words of the first condition that holds. Python's value is that of `otherwise`."""
    words = sentence(otherwise)
    for condition, choice in reversed(list(choices.items())):
        words = either(condition, False, choice, words)
    return words


def plain_text(expression: str, value: float) -> Formula:
    """The number to six significant digits or the nearest whole, with no trailing zeros.

    A year gets no comma.
    """
    size = f"ABS({expression})"
    exponent = f"INT(LOG10({size})+1E-9)"
    digits_after_first = f"MAX(0,LEN(ROUND({size}/10^{exponent},5))-2)"
    places = 0
    if math.isfinite(value) and value:
        power = math.floor(math.log10(abs(value)) + 1e-9)
        places = max(0, max(0, len(f"{round(abs(value) / 10**power, 5):g}") - 2) - power)
    is_year = f"ABS({expression}-2000)<=100"
    text = f"FIXED({expression},IFERROR(MAX(0,{digits_after_first}-{exponent}),0),{is_year})"
    shown = decimal_text(expression, value, places).value
    return Formula(text, shown.replace(",", "") if abs(value - 2000) <= 100 else shown)
