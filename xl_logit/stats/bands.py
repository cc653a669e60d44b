"""Round edges for a column of numbers, and what the events in each band are worth."""

import math

import numpy as np

from xl_logit.arrays import Floats

# How far, as a share of a band's cases, an edge may move to reach a rounder number.
_LEEWAY = 0.45


def round_edges(numbers: Floats, weights: Floats | None, most: int, fewest: float) -> list[float]:
    """Where each band but the first begins: up to `most` of about equal size, with `fewest` cases.

    Equal numbers stay together. Numbers that vary get two bands, even if one must be smaller.
    """
    counts: Floats
    if weights is None:
        distinct, whole_counts = np.unique(numbers, return_counts=True)
        counts = whole_counts.astype(float)
    else:
        distinct, places = np.unique(numbers, return_inverse=True)
        counts = np.bincount(places, weights).astype(float)
    if len(distinct) < 2:
        return []
    # Gap i lies between distinct[i] and distinct[i + 1], with below[i] cases under it.
    below, total = np.cumsum(counts[:-1]), float(counts.sum())
    edges: list[float] = []
    done = 0.0
    for left in range(most, 1, -1):
        first, stop = below.searchsorted(done + fewest), below.searchsorted(total - fewest, "right")
        if first >= stop:
            break
        size = (total - done) / left
        low, high = first + _gaps_near(below[first:stop], done + size, _LEEWAY * size)
        edges.append(roundest(distinct[low], distinct[high + 1]))
        done = below[distinct.searchsorted(edges[-1]) - 1]
    middle = _gaps_near(below, total / 2, 0)[0]
    return edges or [roundest(distinct[middle], distinct[middle + 1])]


def _gaps_near(below: Floats, target: float, leeway: float) -> np.ndarray:
    """The first and last gap within `leeway` of the target, or else the nearest twice."""
    first, stop = below.searchsorted(target - leeway), below.searchsorted(target + leeway, "right")
    if first < stop:
        return np.array([first, stop - 1])
    start = max(int(first) - 1, 0)
    return np.full(2, start + np.argmin(np.abs(below[start : first + 1] - target)))


def roundest(low: float, high: float) -> float:
    """The number above `low` and up to `high` that has the fewest digits, a final 5 being half."""
    low, high = float(low), float(high)
    largest = math.ceil(math.log10(max(abs(low), abs(high))))
    for power in range(largest + 1, max(largest - 14, -300), -1):
        for step in (10.0**power, 5 * 10.0 ** (power - 1)):
            nearest = round((low + high) / 2 / step)
            for multiple in (nearest, nearest + 1):
                if low < (edge := float(f"{multiple * step:.15g}")) <= high:
                    return edge
    return high


def weight_of_evidence(cases: Floats, events: Floats) -> Floats:
    """The log of each band's share of the events over its share of the non-events.

    A band that lacks either gets half a case of each.
    """
    of_events, of_non_events = _shares(cases, events)
    return np.log(of_events / of_non_events)


def information_value(cases: Floats, events: Floats) -> float:
    return float(information_by_band(cases, events).sum())


def information_by_band(cases: Floats, events: Floats) -> Floats:
    """The gap between each band's two shares, times its weight of evidence."""
    of_events, of_non_events = _shares(cases, events)
    return (of_events - of_non_events) * weight_of_evidence(cases, events)


def _shares(cases: Floats, events: Floats) -> tuple[Floats, Floats]:
    non_events = cases - events
    extra = 0.5 * (np.minimum(events, non_events) <= 1e-12 * cases)
    return (events + extra) / events.sum(), (non_events + extra) / non_events.sum()
