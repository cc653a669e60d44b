"""A driver in a few words, for a bar of a chart."""

from dataclasses import dataclass

from xl_logit.explain.bands import band_labels, rate_in
from xl_logit.model.bands import Bands
from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.wording import elided

_LONGEST_NAME, _LONGEST_LEVEL = 24, 24
# A group with this share of the cases is the rule, and the other is the news.
_MOST_CASES = 2 / 3


@dataclass(frozen=True)
class Headline:
    """'Contract: Monthly', which goes with `more` events, at '43%, against 3% for Two years'."""

    label: str
    more: bool
    rates: str


def headline(bands: Bands) -> Headline:
    name = elided(bands.name.replace("_", " "), _LONGEST_NAME)
    high, low = bands.extremes
    if bands.rates[high] <= bands.rates[low]:
        return Headline(name, True, "only together with other predictors")
    labels = [
        "blank" if label == BLANK_LEVEL else elided(label, _LONGEST_LEVEL)
        for label in band_labels(bands)
    ]
    close = bands.rates[high] < 0.1 or bands.rates[high] - bands.rates[low] < 0.03

    def rate(place: int) -> str:
        return rate_in(bands, place, decimals=int(close))

    def placed(place: int) -> str:
        return f"{rate(place)} ({labels[place]})"

    numbers = all(bands.bands[place].of_numbers for place in (high, low))
    two_valued = len(bands.bands) == 2 and all(band.only is not None for band in bands.bands)
    if numbers and bands.direction and not two_valued:
        bottom, top = sorted((high, low))
        return Headline(f"Higher {name}", top == high, f"{placed(bottom)} → {placed(top)}")
    usual = bands.cases[high] > _MOST_CASES * bands.cases.sum()
    own, other = (low, high) if usual else (high, low)
    rest = placed(other) if bands.bands[other].of_numbers else f"{rate(other)} for {labels[other]}"
    return Headline(f"{name}: {labels[own]}", not usual, f"{rate(own)}, against {rest}")
