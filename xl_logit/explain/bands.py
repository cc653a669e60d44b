"""Bands and their event rates in words."""

import math
from typing import Any

from xl_logit.explain.figures import percent, value_text
from xl_logit.model.bands import BandLimits, Bands
from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.wording import counted

_TOO_FEW_FOR_A_RATE = 30


def band_labels(bands: Bands) -> list[str]:
    """'Gold', 'under 10', '10 to 19', '2.5 to under 3', '20 or more' or '(blank)'."""
    return [band_label(band, whole=bands.whole) for band in bands.bands]


def band_records(bands: Bands) -> list[dict[str, Any]]:
    columns = band_labels(bands), bands.cases, bands.events, bands.rates, bands.weight_of_evidence
    keys = "band", "cases", "events", "rate", "weight_of_evidence"
    return [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]


def band_label(band: BandLimits, *, whole: bool) -> str:
    if band.words:
        return band.words
    if len(band.levels) > 1:
        return f"({counted(len(band.levels), 'rare level')})"
    if not band.of_numbers:
        return band.levels[0] if band.levels else BLANK_LEVEL
    if band.only is not None:
        return value_text(band.only)
    if band.end == math.inf:
        return "any number" if band.start == -math.inf else f"{value_text(band.start)} or more"
    if band.start == -math.inf:
        return f"under {value_text(band.end)}"
    last = value_text(band.end - 1) if whole else f"under {value_text(band.end)}"
    return f"{value_text(band.start)} to {last}"


def explain_rates(bands: Bands, event: str) -> str:
    """The highest rate against the lowest. Empty if they do not differ."""
    high, low = bands.extremes
    if bands.rates[high] <= bands.rates[low]:
        return ""
    close = bands.rates[high] < 0.1 or bands.rates[high] - bands.rates[low] < 0.03
    most, least = (rate_in(bands, place, decimals=int(close)) for place in (high, low))
    labels = ["blank" if label == BLANK_LEVEL else label for label in band_labels(bands)]
    uneven = bands.banding.edges and not bands.direction
    return (
        f"Where {bands.name} is {labels[high]}, {most} had {event}, against {least} where it is "
        f"{labels[low]}{', with no steady rise or fall' if uneven else ''}."
    )


def rate_in(bands: Bands, place: int, decimals: int) -> str:
    cases, events, rate = bands.cases[place], bands.events[place], bands.rates[place]
    if cases < _TOO_FEW_FOR_A_RATE and not cases % 1 and not events % 1:
        return f"{events:.0f} of {cases:.0f}"
    # Rounding must not turn a few into none, or most into all.
    while decimals < 4 and 0 < min(rate, 1 - rate) < 0.005 / 10**decimals:
        decimals += 1
    return percent(rate, decimals)
