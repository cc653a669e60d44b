"""A column in bands or levels, with the cases and the events in each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.data.level_order import natural_order
from xl_logit.model.predictors import Predictor
from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.stats.bands import information_value, round_edges, weight_of_evidence
from xl_logit.terms.expression import settled
from xl_logit.terms.inputs import Input
from xl_logit.wording import listing

MOST_BANDS = 10
FEWEST_CASES = 20
_SMALLEST_SHARE = 0.025
# An end band stands for the extreme if their rates are within this share of the whole range.
_NEAR_THE_EXTREME = 0.2


@dataclass(frozen=True)
class BandLimits:
    """Some `levels`, or the numbers from `start` to under `end`, or else the blanks.

    `only` is its number, if it holds just one.
    """

    levels: tuple[str, ...] = ()
    start: float = math.nan
    end: float = math.nan
    only: float | None = None
    words: str = ""

    @property
    def of_numbers(self) -> bool:
        return self.start < self.end


@dataclass(frozen=True)
class Banding:
    """Puts a column's values, as an `Encoding` holds them, into bands.

    A category has `of_level`, each level's band. A number has `edges`, and its blanks come last.
    """

    edges: tuple[float, ...] = ()
    of_level: tuple[int, ...] = ()

    def places(self, values: Array) -> Ints:
        if self.of_level:
            return np.take(self.of_level, values, mode="clip")
        # With so few edges, this is several times as quick as a search. A blank is below none.
        places = np.full(len(values), len(self.edges) + 1, np.int16)
        for edge in (*self.edges, math.inf):
            places -= values < edge
        return places.astype(np.intp)


@dataclass(frozen=True)
class Bands:
    """Every band has cases, and each array has an entry for each band. `whole`: no fractions.

    A `borrowed` band has just the cases of another column's, so it tells nothing of this one.
    """

    name: str
    banding: Banding
    bands: tuple[BandLimits, ...]
    cases: Floats
    events: Floats
    whole: bool = False
    borrowed: tuple[int, ...] = ()

    def beside(self, others: Sequence["Bands"]) -> "Bands":
        """As "No internet service" is a level of many columns, and the story of one."""
        told = {tally for each in others for tally in zip(each.cases, each.events, strict=True)}
        tallies = enumerate(zip(self.cases, self.events, strict=True))
        borrowed = tuple(at for at, tally in tallies if tally in told and self.bands[at].levels)
        return replace(self, borrowed=borrowed) if len(self.bands) - len(borrowed) > 1 else self

    @property
    def rates(self) -> Floats:
        return self.events / self.cases

    @property
    def weight_of_evidence(self) -> Floats:
        return weight_of_evidence(self.cases, self.events)

    @property
    def information_value(self) -> float:
        return information_value(self.cases, self.events)

    def means(self, figures: Floats, values: Array, cases: Cases) -> Floats:
        """Each band's mean of a figure, such as the probability, given for the cases tallied."""
        sums = np.bincount(self.banding.places(values), figures * cases.counts, len(self.bands))
        return sums / self.cases

    @property
    def chi_square(self) -> float:
        """Pearson's, for independent cases."""
        cases, rates = (np.delete(each, self.borrowed) for each in (self.cases, self.rates))
        rate = cases @ rates / cases.sum()
        return float(cases @ np.square(rates - rate) / (rate * (1 - rate) or 1))

    @cached_property
    def extremes(self) -> tuple[int, int]:
        """The bands with the highest and the lowest rate, allowing for luck in a small band."""
        return self._extremes(len(self.bands))

    @property
    def direction(self) -> int:
        """1 if the rate rises from end to end of the numbers, -1 if it falls, and else 0."""
        if not (ends := self._ends):
            return 0
        return {ends: -1, ends[::-1]: 1}.get(self._extremes(ends[-1] + 1), 0)

    def _extremes(self, among: int) -> tuple[int, int]:
        cases, rates = self.cases[:among], self.rates[:among]
        own = ~np.isin(np.arange(among), self.borrowed)
        overall = self.events[:among][own].sum() / cases[own].sum()
        luck = 2 * np.sqrt(np.maximum(rates * (1 - rates), overall * (1 - overall)) / cases)
        high = int(np.argmax(np.where(own & (rates >= overall), rates - luck, -np.inf)))
        low = int(np.argmin(np.where(own & (rates <= overall), rates + luck, np.inf)))
        near = _NEAR_THE_EXTREME * (rates[high] - rates[low])
        return self._end_near(high, near), self._end_near(low, near)

    @property
    def _ends(self) -> tuple[int, ...]:
        edges = len(self.banding.edges)
        return (0, edges) if edges else ()

    def _end_near(self, place: int, near: float) -> int:
        if place in self._ends or not self.bands[place].of_numbers:
            return place
        gaps = {end: abs(self.rates[end] - self.rates[place]) for end in self._ends}
        return min((end for end in gaps if gaps[end] < near), key=gaps.__getitem__, default=place)


def bands_of(column: Input, values: Array, cases: Cases, most: int | None = None) -> Bands:
    """`values` are the cases' own. By default, the fewer the events the fewer the bands.

    Levels come in their natural order, and those with very few cases share one band.
    """
    if column.levels:
        return _by_level(column, values, cases)
    rarer = min(cases.events, cases.total - cases.events)
    most = most or int(np.clip(math.sqrt(rarer) / 2, 3, MOST_BANDS))
    filled = ~np.isnan(values)
    weights = None if cases.weights is None else cases.weights[filled]
    fewest = max(_SMALLEST_SHARE * cases.total, _fewest(cases))
    return at_edges(column.name, values, cases, round_edges(values[filled], weights, most, fewest))


def at_edges(name: str, numbers: Floats, cases: Cases, edges: Sequence[float]) -> Bands:
    """Bands closed on the left. Each must hold a case."""
    banding = Banding(tuple(edges))
    places = banding.places(numbers)
    count = len(edges) + 2
    totals, events = cases.tally(places, count)
    example = np.zeros(count)
    example[places] = numbers
    varies = np.bincount(places, numbers != example[places], count)
    limits = zip([-math.inf, *edges], [*edges, math.inf], strict=True)
    bands = [
        BandLimits((), start, end, None if varies[place] else float(example[place]))
        for place, (start, end) in enumerate(limits)
    ]
    bands += [BandLimits()] * bool(totals[-1])
    whole = not (numbers > np.floor(numbers)).any()
    return Bands(name, banding, tuple(bands), totals[: len(bands)], events[: len(bands)], whole)


def stated_bands(predictor: Predictor, numbers: Floats, cases: Cases) -> Bands:
    """The model's own bands, in its own words."""
    found = at_edges(predictor.name, settled(numbers), cases, predictor.edges)
    if not found.cases.all():
        return bands_of(Input(predictor.name), numbers, cases)
    worded = zip(found.bands, predictor.stated_values, strict=False)
    bands = tuple(replace(band, words=str(words)) for band, words in worded)
    return replace(found, bands=(*bands, *found.bands[len(bands) :]))


def in_pools(column: Input, places: Ints, cases: Cases, effects: Floats) -> Bands:
    """Levels with the same effect share a band. Among hundreds, the extremes would be luck."""
    sizes = cases.tally(places, len(column.levels))[0]
    pools: dict[float, list[int]] = {}
    for place in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist():
        pools.setdefault(effects[place], []).append(place)
    members = [pools[effect] for effect in sorted(pools)]
    found = _of_members(column, places, cases, members)
    named = (replace(band, words=listing(band.levels, "or", most=2)) for band in found.bands)
    return replace(found, bands=tuple(named))


def _by_level(column: Input, places: Ints, cases: Cases) -> Bands:
    sizes = cases.tally(places, len(column.levels))[0]
    order = [place for place in natural_order(column.levels) if sizes[place]]
    fewest = _fewest(cases)
    rare = dict.fromkeys(p for p in order if sizes[p] < fewest and column.levels[p] != BLANK_LEVEL)
    members = [[place] for place in order]
    if 1 < len(rare) < len(order):
        members = [*([place] for place in order if place not in rare), list(rare)]
    return _of_members(column, places, cases, members)


def _of_members(column: Input, places: Ints, cases: Cases, members: list[list[int]]) -> Bands:
    band_of = {place: band for band, group in enumerate(members) for place in group}
    banding = Banding(of_level=tuple(band_of.get(place, 0) for place in range(len(column.levels))))
    bands = tuple(BandLimits(tuple(column.levels[place] for place in group)) for group in members)
    return Bands(column.name, banding, bands, *cases.tally(banding.places(places), len(bands)))


def _fewest(cases: Cases) -> float:
    return min(FEWEST_CASES, cases.total / 20)
