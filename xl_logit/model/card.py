"""A model of bands as a card of whole points. A row's points are the sum of its bands'.

A band earns for being safer than its predictor's worst. The points of the worst possible row are
shared out among the predictors, so there is no constant to add.
"""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.errors import OptionError
from xl_logit.options import Scaling
from xl_logit.reading.cells import BLANK_LEVEL, POOLED_LEVEL, label_of
from xl_logit.terms.equation import Equation, Predictions
from xl_logit.terms.expression import Expression, settled
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Band, Blank, Level, Part
from xl_logit.wording import quote

Span = tuple[float, float]
_MOST_LABELLED = 8
_OURS = BLANK_LEVEL, POOLED_LEVEL


@dataclass(frozen=True)
class CardBand:
    """It holds `levels`, or the numbers in `spans` (each from low to under high), or blanks.

    No two bands of a predictor overlap. `log_odds` is what it adds in the equation.
    """

    label: str
    log_odds: float
    levels: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()
    blank: bool = False

    @property
    def unlabelled(self) -> list[str]:
        """The levels of a large group that its label only counts."""
        return _unlabelled(self.levels)


@dataclass(frozen=True)
class CardPredictor:
    """Numbers run upwards, then codes, then blanks. Groups of levels run from worst to best.

    One that is `derived` from columns is settled before it is compared with an edge.
    """

    read: Input
    bands: Sequence[CardBand]
    derived: Expression | None = None

    @property
    def name(self) -> str:
        return self.read.name

    @property
    def worst(self) -> float:
        return max(band.log_odds for band in self.bands)

    @property
    def best(self) -> float:
        return min(band.log_odds for band in self.bands)

    @cached_property
    def spans(self) -> list[tuple[Span, int]]:
        """Every span, rising, with the place of its band."""
        return sorted((span, at) for at, band in enumerate(self.bands) for span in band.spans)

    @cached_property
    def band_of_level(self) -> Ints:
        places = {level: at for at, band in enumerate(self.bands) for level in band.levels}
        return np.array([places[level] for level in self.read.levels])

    def places(self, cells: Array) -> Ints:
        """Each row's band. It means nothing where the row cannot be scored."""
        if self.read.levels:
            return self.band_of_level.take(np.nan_to_num(cells).astype(np.intp), mode="clip")
        lows, places = zip(*((low, at) for (low, _), at in self.spans), strict=True)
        numbers = settled(cells) if self.derived else cells
        found = np.take(places, np.searchsorted(lows, numbers, side="right") - 1)
        return np.where(np.isnan(cells), len(self.bands) - 1, found)


@dataclass(frozen=True)
class Card:
    predictors: dict[str, CardPredictor]
    intercept: float
    scaling: Scaling

    @property
    def worst_log_odds(self) -> float:
        return self.intercept + sum(each.worst for each in self.predictors.values())

    @property
    def factor(self) -> float:
        """Points for each unit of log-odds."""
        return self.scaling.pdo / math.log(2)

    def exact_points(self, log_odds: float) -> float:
        return self.scaling.points - self.factor * (log_odds + math.log(self.scaling.odds))

    @cached_property
    def lowest(self) -> int:
        return _whole(self.exact_points(self.worst_log_odds))

    @property
    def widest_first(self) -> list[CardPredictor]:
        return sorted(self.predictors.values(), key=lambda each: each.best - each.worst)

    @property
    def highest(self) -> int:
        return sum(map(max, self.points.values()))

    @cached_property
    def points(self) -> dict[str, list[int]]:
        """For each predictor, those of each of its bands."""
        count = len(self.predictors)
        return {
            name: [
                (self.lowest + place) // count + _whole(self.factor * (each.worst - band.log_odds))
                for band in each.bands
            ]
            for place, (name, each) in enumerate(self.predictors.items())
        }

    def row_points(self, scores: Predictions) -> Floats:
        """NaN where the row cannot be scored."""
        total = np.where(scores.scored, 0.0, np.nan)
        for name, each in self.predictors.items():
            total += np.take(self.points[name], each.places(scores.values[name]))
        return total

    def losses(self, name: str) -> Ints:
        """The points by which each band falls short of its predictor's best."""
        return max(self.points[name]) - np.array(self.points[name])

    def worst_predictors(self, scores: Predictions, most: int) -> Ints:
        """Line k has the place of each row's k-th largest loss, or -1. Of ties, the first leads."""
        count = len(self.predictors)
        keys = np.zeros((most, len(scores.log_odds)), np.int64)
        for place, (name, each) in enumerate(self.predictors.items()):
            lost = self.losses(name)[each.places(scores.values[name])] * scores.scored
            key = lost * count + (count - 1 - place)
            for line in keys:
                line[:], key = np.maximum(line, key), np.minimum(line, key)
        return np.where(keys < count, -1, count - 1 - keys % count)


def why_no_card(equation: Equation) -> str | None:
    for term in equation.terms:
        if term.parts[1:]:
            return f"{quote(term.name)} joins two predictors"
        if not all(isinstance(part, Band | Level | Blank) for part in term.parts):
            return f"{quote(term.name)} is not a band or a level"
    return None if equation.inputs else "this one has no predictor"


def card_of(equation: Equation, scaling: Scaling) -> Card:
    """Raises an OptionError unless `why_no_card` is None."""
    if why := why_no_card(equation):
        raise OptionError(
            f"Only a model made of bands has points, and {why}.",
            "Fit a scorecard {model:scorecard}.",
        )
    intercept, encoding = 0.0, equation.encoding
    own: dict[str, dict[Part, float]] = {name: {} for name in encoding.variables}
    for term, coefficient in zip(equation.terms, equation.coefficients.tolist(), strict=True):
        if term.parts:
            own[term.parts[0].column][term.parts[0]] = coefficient
        else:
            intercept = coefficient
    predictors = {
        name: CardPredictor(
            read,
            (_groups if read.levels else _stretches)(read, own[name]),
            encoding.derived.get(name),
        )
        for name, read in encoding.variables.items()
    }
    return Card(predictors, intercept, scaling)


def card_for_scale(equation: Equation, scale: str, scaling: Scaling | None) -> Card | None:
    """The card, if predictions are wanted in points."""
    if scaling and scale != "points":
        raise OptionError(f"Points, odds and pdo go with the scale 'points', not {quote(scale)}.")
    return card_of(equation, scaling or Scaling()) if scale == "points" else None


def _whole(points: float) -> int:
    return math.floor(points + 0.5)


def _groups(read: Input, coefficients: Mapping[Part, float]) -> list[CardBand]:
    groups: dict[float, list[str]] = {}
    for part, log_odds in coefficients.items():
        groups.setdefault(log_odds, []).append(read.levels[read.place_of(part.reading.levels[0])])
    return [
        CardBand(_group_label(levels), log_odds, tuple(levels))
        for log_odds, levels in sorted(groups.items(), reverse=True)
    ]


def _group_label(levels: Sequence[str]) -> str:
    named = [level for level in levels if level not in _OURS]
    if rest := _unlabelled(levels):
        named[_MOST_LABELLED:] = [f"{len(rest):,} more"]
    return level_list([*named, *(level for level in _OURS if level in levels)])


def _unlabelled(levels: Sequence[str]) -> list[str]:
    rest = [level for level in levels if level not in _OURS][_MOST_LABELLED:]
    return rest if len(rest) > 1 else []


def level_list(levels: Sequence[str]) -> str:
    return ("; " if any(", " in level for level in levels) else ", ").join(levels)


def _stretches(read: Input, coefficients: Mapping[Part, float]) -> list[CardBand]:
    """A special code is a narrow band that is cut out of the one around it."""
    parts = [part for part in coefficients if isinstance(part, Band)]
    codes = sorted((part.low, part.high) for part in parts if _is_code(part, parts))
    ends = {end for p in parts if (p.low, p.high) not in codes for end in (p.low, p.high)}

    def log_odds(number: float) -> float:
        cell = np.array([number])
        return sum(size * float(part.values(cell, read)[0]) for part, size in coefficients.items())

    def band(label: str, spans: Sequence[Span]) -> CardBand:
        low, high = spans[0]
        inside = low if math.isfinite(low) else min(0, 2 * high) - 1
        return CardBand(label, log_odds(inside), spans=tuple(spans))

    bands = []
    for low, high in pairwise(sorted({-math.inf, *ends, math.inf})):
        cuts = [low, *(end for code in codes if low <= code[0] < high for end in code), high]
        spans = [(a, b) for a, b in zip(cuts[::2], cuts[1::2], strict=True) if a < b]
        label = _span_label(low, high, ends) if ends else f"any {'other ' * bool(codes)}number"
        bands += [band(label, spans)] if spans else []
    bands += [band(f"code {label_of(code[0])}", [code]) for code in codes]
    if read.fill is not None:
        bands.append(CardBand(BLANK_LEVEL, log_odds(math.nan), blank=True))
    return bands


def _span_label(low: float, high: float, ends: Collection[float]) -> str:
    """Thousands are set apart only beside five digits, so that years stay as they are."""
    span = Band("", low, high).span
    if all(abs(end) < 10_000 for end in ends if math.isfinite(end)):
        return span
    return re.sub(r"(?<![.\d])\d{4,}", lambda digits: f"{int(digits[0]):,}", span)


def _is_code(band: Band, bands: Sequence[Band]) -> bool:
    if band.high > band.low + 1 + 1e-9:
        return False
    others = [other for other in bands if other != band]
    if any(band.low < end < band.high for other in others for end in (other.low, other.high)):
        return False
    if any(other.low <= band.low and band.high <= other.high for other in others):
        return True
    return abs(band.low) >= 1 and all(other.high <= other.low + 1 + 1e-9 for other in others)
