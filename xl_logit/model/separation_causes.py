"""Traces separation to the columns and levels that cause it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags, Ints
from xl_logit.data.cases import Cases
from xl_logit.data.design import Design
from xl_logit.model.predictors import Predictor
from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.terms.encoding import Case


@dataclass(frozen=True)
class PureGroup:
    """Cases that all have the same outcome."""

    group: Case
    cases: float
    events: float


@dataclass(frozen=True)
class Cut:
    """All `cases` with `column` above (or below) `value` have the same outcome."""

    column: str
    above: bool
    value: float
    cases: float
    events: float


@dataclass(frozen=True)
class Combination:
    """Together these columns tell the outcome of `cases` cases for certain."""

    columns: tuple[str, ...]
    cases: float


Cause = PureGroup | Cut | Combination


def separation_causes(
    design: Design, predictors: Mapping[str, Predictor], cases: Cases, rows: Flags, terms: Flags
) -> list[Cause]:
    """`rows` and `terms` are those that the test found to be separated."""
    involved = dict.fromkeys(
        name
        for term, marked in zip(design.terms, terms, strict=True)
        if marked
        for name in term.columns
    )
    numbers = [name for name in involved if not predictors[name].discrete]
    groupings: list[tuple[str, ...]] = [(name,) for name in involved]
    groupings += [
        e.columns for e in design.effects if len(e.columns) > 1 and set(e.columns) <= set(involved)
    ]
    candidates = [found for name in numbers for found in _cuts(name, design, cases)]
    candidates += [
        found for names in groupings for found in _pure_groups(names, design, predictors, cases)
    ]
    unexplained = rows.copy()
    causes: list[Cause] = []
    for cause, members in candidates:
        if unexplained[members].any() and rows[members].all():
            causes.append(cause)
            unexplained[members] = False
    if unexplained.any():
        causes.append(Combination(tuple(involved), cases.where(rows).total))
    return causes


def _cuts(name: str, design: Design, cases: Cases) -> Iterator[tuple[Cause, Ints]]:
    numbers = design.encoding.filled(name, design.values)
    for high, low in ((cases.actual, ~cases.actual), (~cases.actual, cases.actual)):
        if numbers[low].max() > numbers[high].min():
            continue
        for above, value in ((True, numbers[low].max()), (False, numbers[high].min())):
            beyond = numbers > value if above else numbers < value
            counted = cases.where(beyond)
            yield (
                Cut(name, above, float(value), counted.total, counted.events),
                np.flatnonzero(beyond),
            )


def _pure_groups(
    names: tuple[str, ...], design: Design, predictors: Mapping[str, Predictor], cases: Cases
) -> Iterator[tuple[Cause, Ints]]:
    codes = np.zeros(len(cases), np.int64)
    for name in names:
        values, predictor = design.values[name], predictors[name]
        if predictor.levels:
            codes = codes * len(predictor.levels) + values
        elif predictor.edges:
            codes = codes * (len(predictor.edges) + 2) + predictor.places(values)
        else:  # A number divides the cases only by being blank, or by having just two values.
            codes = codes * 3 + np.where(
                np.isnan(values), 2, predictor.two_valued & (values == predictor.maximum)
            )
    codes = codes.astype(np.min_scalar_type(codes.max()))  # Small integers sort far quicker.
    _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
    totals, events = cases.tally(groups, len(firsts))
    for index in np.flatnonzero((events == 0) | (events == totals)):
        group = {
            name: _value(predictors[name], design.values[name][firsts[index]]) for name in names
        }
        stated = {n: v for n, v in group.items() if predictors[n].discrete or v == BLANK_LEVEL}
        if len(stated) == len(group):
            yield (
                PureGroup(group, round(totals[index]), round(events[index])),
                np.flatnonzero(groups == index),
            )


def _value(predictor: Predictor, encoded: float) -> float | str:
    if predictor.levels:
        return predictor.levels[int(encoded)]
    if predictor.edges and not np.isnan(encoded):
        return predictor.stated_values[predictor.places(np.array([encoded]))[0]]
    return BLANK_LEVEL if np.isnan(encoded) else float(encoded)
