"""The sentence for an odds ratio, as a formula that follows the step and the confidence level.

The words are those of `explain.odds`: it is asked for a sentence about stand-ins, and each
stand-in is then replaced by a formula.
"""

import re
from collections.abc import Mapping

from xl_logit.explain.figures import value_text
from xl_logit.explain.odds import odds_change, odds_ratio_sentence, subject_of
from xl_logit.model.odds_ratios import Change
from xl_logit.workbooks.kit import Formula, decimal_text, either, sentence

Words = str | Formula
_NAME, _START, _END, _GROUP, _VALUE = map(chr, range(0xE000, 0xE005))
_ANY_STEP, _ANY_RATIO = 7777.0, 2.0


def _filled_in(text: str, parts: Mapping[str, Words]) -> Formula:
    pieces = re.split(f"({'|'.join(map(re.escape, parts))})", text)
    return sentence(*(parts.get(piece, piece) for piece in pieces if piece))


def subject(
    name: Words, change: Change, start: Words, end: Words, group: Words | None = None
) -> Formula:
    """`subject_of`. For a step, `end` is its size. `group` is as in "plan = Gold"."""
    where = None if group is None else {_GROUP: _VALUE}
    text = (
        subject_of(_NAME, change, _START, _END, where)
        if change != "step"
        else subject_of(_NAME, change, 0, _ANY_STEP, where)
    )
    parts = {_NAME: name, _START: start, _END: end, value_text(_ANY_STEP): end}
    return _filled_in(text, parts | {f"{_GROUP} = {_VALUE}": group or ""})


def finding(
    who: Formula, event: Formula, ratio: Formula, limits: tuple[Formula, Formula], adjusted: Formula
) -> Formula:
    """`odds_ratio_sentence`."""

    def worded(clear: bool) -> Formula:
        spans = (2.0, 3.0) if clear else (0.5, 3.0)
        parts = {_NAME: who, _END: event, odds_change(_ANY_RATIO): _change(ratio)}
        longer, shorter = (
            odds_ratio_sentence(_NAME, _END, _ANY_RATIO, *spans, adjusted=others)
            for others in (True, False)
        )
        start, _, ending = longer.partition(_END)
        tail = either(adjusted.text, adjusted.value, ending, shorter.partition(_END)[2])
        return sentence(_filled_in(start + _END, parts), tail)

    low, high = limits
    unclear = f"AND({low.text}<=1,{high.text}>=1)"
    return either(unclear, low.value <= 1 <= high.value, worded(False), worded(True))


def _change(ratio: Formula) -> Formula:
    """The formula twin of `odds_change`."""
    cell = ratio.text
    size = f"100*ABS({cell}-1)"
    places = f"IF({size}<10,1,0)"
    percent = f'FIXED(ROUND({size},{places}),{places})&IF({cell}<1,"% lower odds","% higher odds")'
    times = f'{decimal_text(cell, 0, 1).text}&" times the odds"'
    extremes = f'IF({cell}>=1000,"{odds_change(1000)}",IF({cell}<0.01,"{odds_change(0)}",'
    return Formula(f"{extremes}IF({cell}>=3,{times},{percent})))", odds_change(ratio.value))
