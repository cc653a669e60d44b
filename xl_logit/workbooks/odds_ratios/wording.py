"""The sentence for an odds ratio, as a formula that follows the step and the confidence level."""

from xl_logit.explain import odds
from xl_logit.model.odds_ratios import Change
from xl_logit.workbooks.kit import Formula, either
from xl_logit.workbooks.sentences import Words, first_of, live

MORE = "{size} more"
VERSUS = "{end} vs {start}"
FROM_TO = "From {start} to {end}"
WHERE = ", where {group}"


def subject(name: Words, change: Change, start: Words, end: Words, group: Words = "") -> Formula:
    """For a step, `end` is its size. `group` is as in "plan = Gold"."""
    template = odds.subject_template(change, grouped=bool(group))
    return live(template, name=name, start=start, end=end, group=group)


def finding(
    who: Formula, event: Formula, ratio: Formula, low: Formula, high: Formula, adjusted: Formula
) -> Formula:
    held = either(adjusted.text, adjusted.value, odds.HELD_FIXED, "")
    unclear, clear = (
        live(template, subject=who, change=_change(ratio), event=event, held_fixed=held)
        for template in (odds.UNCLEAR, odds.CLEAR)
    )
    return either(
        f"AND({low.text}<=1,{high.text}>=1)", low.value <= 1 <= high.value, unclear, clear
    )


def _change(ratio: Formula) -> Formula:
    """The formula twin of `odds_change`, whose value it takes."""
    cell, size = ratio.text, f"100*ABS({ratio.text}-1)"
    places = f"IF({size}<{odds.SMALL_PERCENT},1,0)"
    words = live(
        odds.PERCENT_CHANGE,
        size=Formula(f"FIXED(ROUND({size},{places}),{places})", ""),
        direction=either(f"{cell}<1", True, "lower", "higher"),
    )
    extremes: dict[str, Words] = {
        f"{cell}>={odds.HUGE_RATIO}": odds.HUGE_CHANGE,
        f"{cell}<{odds.TINY_RATIO}": odds.TINY_CHANGE,
        f"{cell}>={odds.LARGE_RATIO}": live(odds.LARGE_CHANGE, ratio=ratio),
    }
    return Formula(first_of(extremes, words).text, odds.odds_change(ratio.value))
