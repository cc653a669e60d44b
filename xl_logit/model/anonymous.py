"""A model that can be shown to someone who must not see any one row."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Flags
from xl_logit.data.cases import Cases
from xl_logit.data.dataset import Dataset
from xl_logit.errors import DataError
from xl_logit.model.bands import Bands, at_edges
from xl_logit.model.card_figures import Scorecard
from xl_logit.model.findings import Findings
from xl_logit.model.predictors import Predictor
from xl_logit.reading.cells import POOLED_LEVEL
from xl_logit.reading.column import Column, Labels
from xl_logit.stats.round_steps import FEWEST_IN_A_STEP
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Stretch
from xl_logit.wording import quote

_FEW_VALUES = 192  # past this many, a search rounds its corners
# These need not be worked out again.
_SAME_FOR_ALL = frozenset(
    {"dataset", "options", "built", "siblings", "design", "fit", "inference", "out_of_fold"}
)


class AnonymousFindings(Findings):
    """The same fit, described in round numbers. It is made again if it would give a row away.

    `pooled` names the columns whose lone levels now share one, and `lone_rows` were left out.
    """

    def __init__(self, model: Findings) -> None:
        dataset, self.pooled, self.lone_rows = _without_lone_values(model)
        if dataset is model.dataset:
            vars(self).update({k: v for k, v in vars(model).items() if k in _SAME_FOR_ALL})
            self._bands = {}
        else:
            super().__init__(dataset, model.options)
        if self.shrunk:
            self._check_corners()

    def _check_corners(self) -> None:
        """Where a column has few values, a search bends and cuts at the values themselves."""
        for part in self.equation.encoding.parts:
            if isinstance(part, Stretch):
                numbers = self.design.values[part.column]
                ends = (end for end in (part.low, part.high) if float(f"{end:.3g}") != end)
                lone = any(np.count_nonzero(numbers == end) == 1 for end in ends)
                if lone and len(np.unique(numbers)) <= _FEW_VALUES:
                    raise DataError(
                        f"The model turns at a value of {quote(part.column)} that only one row "
                        "has, so a report would show it.",
                        "Round that column, or use the plain model {model:plain}.",
                    )

    @cached_property
    def equation(self) -> Equation:
        exact = super().equation
        # Cutting toward 0 keeps each end on its side of 100 and 1,000, by which cells are read.
        notations = {
            name: replace(each, low=_two_digits(each.low), high=_two_digits(each.high))
            for name, each in exact.encoding.notations.items()
        }
        return replace(exact, encoding=replace(exact.encoding, notations=notations))

    def bands(self, name: str) -> Bands:
        found, values = super().bands(name), self.design.values[name]
        while edges := list(found.banding.edges):
            sizes = self.dataset.cases.observed.tally(found.banding.places(values), len(edges) + 2)
            if sizes[0][:-1].min() > 1:
                break
            del edges[min(int(sizes[0][:-1].argmin()), len(edges) - 1)]
            found = self._bands[name] = at_edges(name, values, self.population, edges)
        return found

    def _describe(self, column: Input) -> Predictor:
        exact = super()._describe(column)
        if exact.levels or exact.two_valued:
            return exact
        numbers, cases = self.design.values[exact.name], self.dataset.cases.observed
        step = _round_step(numbers)

        def shown(value: float | str, way: int = 0) -> float:
            return _shareable(float(value), numbers, cases, step, way)

        return replace(
            exact,
            typical=shown(exact.typical),
            stated_values=tuple(dict.fromkeys(map(shown, exact.stated_values))),
            minimum=shown(exact.minimum, -1),
            maximum=shown(exact.maximum, 1),
        )


def _two_digits(number: float) -> float:
    digits, power = f"{number:.14e}".split("e")
    return float(f"{digits[: digits.index('.') + 2]}e{power}")


def _round_step(numbers: Array) -> float:
    """A power of ten under a third of the spread of the middle half."""
    low, lower, upper, high = np.nanquantile(numbers, [0, 0.25, 0.75, 1])
    spread = upper - lower or high - low or 1
    step = 10.0 ** math.floor(math.log10(spread / 3))
    return step if (numbers % 1 > 0).any() else max(step, 1)


def _shareable(value: float, numbers: Array, cases: Cases, step: float, way: int = 0) -> float:
    """The value if enough cases have it. Else a round one, further out if `way` is -1 or 1."""
    if cases.counts @ (numbers == value) >= FEWEST_IN_A_STEP:
        return value
    if way:
        # An end may lie far from the rest, so it keeps just two digits of its distance from them.
        distance = abs(value - float(np.nanmedian(numbers)))
        step = max(step, 10.0 ** math.floor(math.log10(distance or step) - 0.5))
    count = {-1: math.ceil(value / step) - 1, 0: round(value / step), 1: value // step + 1}[way]
    if value > 0 >= count:  # A logarithm needs it to stay above 0.
        return float(f"1e{math.ceil(math.log10(value)) - 1}")
    return float(f"{count * step:.14g}")


def _without_lone_values(model: Findings) -> tuple[Dataset, list[str], int]:
    """The model's own dataset, if no term of it rests on one case or names one case's number."""
    dataset = model.dataset
    selection, cases = dataset.selection, dataset.cases
    used = [column for column in selection.columns if column.name in model.equation.inputs]
    changed, pooled = {}, []
    for column in used:
        if column.name in selection.categorical:
            if joined := _with_lone_levels_pooled(column, cases):
                changed[column.name] = joined
                pooled.append(column.name)
        elif (fill := model.equation.inputs[column.name].fill) is not None:
            numbers = cases.of(column.numbers())
            if (shown := _shareable(fill, numbers, cases.observed, _round_step(numbers))) != fill:
                changed[column.name] = copy.copy(column)
                changed[column.name].blanks_read_as = shown
    columns = [changed.get(column.name, column) for column in selection.columns]
    selection = replace(selection, columns=columns)
    groupings = list(_groupings(model, {c.name: changed.get(c.name, c) for c in used}))
    while (alone := _alone(groupings, cases)).any():
        cases = cases.where(~alone)
        if not 0 < cases.events < cases.total:
            raise DataError(
                "Too many rows are alone in a level for a report that shows no row.",
                "Leave out the columns with the most levels {exclude}.",
            )
    outcome = dataset.outcome
    if outcome.others:
        labels = dataset.table.column(outcome.column).readable_labels
        sizes = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.levels))
        common = {level for level, size in zip(labels.levels, sizes, strict=True) if size > 1}
        outcome = replace(outcome, others=tuple(filter(common.__contains__, outcome.others)))
    if not changed and cases is dataset.cases and outcome == dataset.outcome:
        return dataset, [], 0
    table = replace(dataset.table, columns=[changed.get(c.name, c) for c in dataset.table.columns])
    lone_rows = dataset.cases.rows - cases.rows
    dataset = replace(dataset, table=table, outcome=outcome, selection=selection)
    return replace(dataset, cases=cases.rescaled()), pooled, lone_rows


def _with_lone_levels_pooled(column: Column, cases: Cases) -> Column | None:
    labels = column.readable_labels
    own = cases.of(labels.codes)
    known = own >= 0
    lone = np.bincount(own[known], cases.observed.counts[known], len(labels.levels)) == 1
    if lone.sum() < 2:
        return None
    names = np.where(lone, POOLED_LEVEL, np.array(labels.levels, object))
    places, levels = pd.factorize(names)
    joined = copy.copy(column)
    codes = np.where(labels.codes >= 0, places.take(labels.codes, mode="clip"), labels.codes)
    joined.readable_labels = Labels(codes, tuple(levels))
    return joined


def _groupings(model: Findings, columns: dict[str, Column]) -> Iterator[Array]:
    """For each way in which terms single cases out: each row's group."""
    selection, groups = model.dataset.selection, {}
    for name, column in columns.items():
        if name in selection.categorical:
            groups[name] = column.readable_labels.codes
        elif model.described(name).two_valued:
            groups[name] = pd.factorize(column.numbers())[0]
        else:
            yield column.blanks
    yield from groups.values()
    if scorecard := Scorecard.of(model, None):  # A code, or a band fixed by hand, may have one row.
        numbers = (each for each in scorecard.card.predictors.values() if not each.read.levels)
        yield from (each.places(model.scores.values[each.name]) for each in numbers)
    for effect in selection.effects:
        if len(crossed := [groups[name] for name in effect.sources if name in groups]) > 1:
            yield np.unique(crossed, axis=1, return_inverse=True)[1].ravel()


def _alone(groupings: list[Array], cases: Cases) -> Flags:
    alone = np.zeros(len(cases), bool)
    for groups in groupings:
        own = cases.of(groups).astype(int) - min(int(groups.min()), 0)
        alone |= np.bincount(own, cases.observed.counts)[own] == 1
    return alone
