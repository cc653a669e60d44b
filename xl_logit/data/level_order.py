"""The order in which a person would list a category's levels."""

import re
from collections.abc import Sequence

from xl_logit.reading.cells import BLANK_LEVEL, key_of

# Words that share a step are joined by a bar.
_SCALES = (
    "jan|january,feb|february,mar|march,apr|april,may,jun|june,jul|july,aug|august,"
    "sep|sept|september,oct|october,nov|november,dec|december",
    "mon|monday,tue|tues|tuesday,wed|wednesday,thu|thur|thurs|thursday,fri|friday,sat|saturday,"
    "sun|sunday",
    "none|no,very low|xs,low|small|short|mild|minor|light|s,"
    "medium|med|mid|middle|moderate|normal|m,high|large|big|long|severe|major|heavy|l,"
    "very high|critical|extreme|xl",
    "very poor|very bad,poor|bad,fair|average,good,very good,excellent",
    "never,rarely|seldom,sometimes|occasionally,often|frequently,usually,always",
    "strongly disagree|very dissatisfied,disagree|dissatisfied,neutral,agree|satisfied,"
    "strongly agree|very satisfied",
    "daily,weekly,monthly,quarterly,yearly|annual|annually",
    "bronze,silver,gold,platinum",
    "zero,one|first,two|second,three|third,four|fourth,five|fifth",
    "i,ii,iii,iv,v,vi,vii,viii,ix,x",
)
_STEPS = [
    {word: step for step, words in enumerate(scale.split(",")) for word in words.split("|")}
    for scale in _SCALES
]
_BELOW = r"<|≤|\b(?:under|below|less than|fewer than|up to|lt|le)\b"
_ABOVE = r">|≥|\b(?:over|above|more than|at least|gt|ge)\b"
_NUMBER = re.compile(r"((?<![\w-])-)?(\d{1,3}(?:,\d{3})+(?![\d\])])|\d+)(\.\d+)?(k\b|m\b)?")
_SIZES = {"k": 1e3, "m": 1e6}
_DAYS = {"day": 1, "week": 7, "month": 30.4, "year": 365}


def natural_order(levels: Sequence[str]) -> list[int]:
    """The levels' places: along a known scale, by the numbers in them, or else by the alphabet.

    Levels off the scale, such as "unknown", follow those on it, and the blank level comes last.
    """
    keys = [key_of(level).replace("_", " ") for level in levels]
    steps = max(_STEPS, key=lambda steps: sum(key in steps for key in keys))
    if sum(key in steps for key in keys) <= max(len(keys) / 2, 1):
        steps = {}
    ranks = [
        (level == BLANK_LEVEL, steps.get(key, len(steps)), _by_number(key), level)
        for level, key in zip(levels, keys, strict=True)
    ]
    return sorted(range(len(levels)), key=ranks.__getitem__)


def _by_number(key: str) -> tuple[str, float, int, list[float], str]:
    """The words before the first number, that number, and which side of it the level lies."""
    numbers = list(_NUMBER.finditer(key))
    if not numbers:
        return key, 0, 0, [], key
    before = key[: numbers[0].start()]
    side = -1 if re.search(_BELOW, before) else 1 if re.search(_ABOVE, before) else 0
    stem = " ".join(re.findall(r"\w+", re.sub(f"{_BELOW}|{_ABOVE}", "", before)))
    # In "10-20k" and "1-6 months", the unit at the end is the first number's too.
    size = next((_SIZES[number[4]] for number in numbers if number[4]), 1)
    size *= next((_DAYS[unit] for unit in re.findall("|".join(_DAYS), key[len(before) :])), 1)
    first, *others = (
        float(f"{number[1] or ''}{number[2].replace(',', '')}{number[3] or ''}")
        for number in numbers
    )
    return stem, first * size, side, others, key
