"""How much each effect and each predictor adds to the model, and how much they overlap."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from xl_logit.model.building import Built
from xl_logit.stats.diagnostics import generalised_vifs
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.stats.profile import best_without
from xl_logit.stats.wald import wald_test
from xl_logit.terms.term import Term

Names = Iterable[str]
Effects = Iterable[Term]


@dataclass(frozen=True)
class EffectTest:
    """A type II test, and the generalised VIF over `terms` estimated terms."""

    effect: Term
    test: ChiSquareTest
    vif: float
    terms: int


class Importance:
    """Its tests are likelihood-ratio tests, or Wald tests under sampling weights and clusters."""

    def __init__(self, model: Built) -> None:
        self.model, self.design, self.fit = model, model.design, model.fit
        design = model.design
        column_of = {place: column for column, place in enumerate(design.candidates)}
        self._columns = {
            effect: [column_of[place] for place in places if place in column_of]
            for effect, places in design.effects.items()
        }
        self._effects_with: dict[str, list[Term]] = {}
        for effect in design.effects:
            for name in effect.columns:
                self._effects_with.setdefault(name, []).append(effect)
        self._found: dict[frozenset[int], tuple[float, int]] = {}

    def model_test(self) -> ChiSquareTest:
        return self._tests([(self._columns, ())])[0]

    def effect_tests(self) -> list[EffectTest]:
        """Each effect against the model without it, both lacking the interactions that hold it."""
        interactions = [effect for effect in self._columns if len(effect.parts) > 1]
        tests = self._tests(
            [([effect], list(filter(effect.within, interactions))) for effect in self._columns]
        )
        return [
            EffectTest(effect, test, *vif)
            for effect, test, vif in zip(self._columns, tests, self.vifs, strict=True)
        ]

    @cached_property
    def vifs(self) -> list[tuple[float, int]]:
        """Each effect's generalised VIF, and how many estimated terms it covers."""
        groups, kept = list(self._columns.values()), set(self.fit.basis.kept)
        sizes = (len(kept.intersection(columns)) for columns in groups)
        return list(zip(generalised_vifs(self.fit, groups), sizes, strict=True))

    def columns_tests(self, asked: Iterable[tuple[Names, Names]]) -> list[ChiSquareTest]:
        """What the first columns of each pair add together, to the model that lacks the second."""
        return self._tests([(self._effects_of(a), self._effects_of(b)) for a, b in asked])

    def _effects_of(self, names: Names) -> list[Term]:
        return [effect for name in names for effect in self._effects_with.get(name, ())]

    def _columns_of(self, effects: Effects) -> frozenset[int]:
        return frozenset(column for effect in effects for column in self._columns[effect])

    def _tests(self, asked: Iterable[tuple[Effects, Effects]]) -> list[ChiSquareTest]:
        """Of the first effects of each pair, in the model that lacks the second."""
        pairs = [
            (self._columns_of(given), self._columns_of([*given, *effects]))
            for effects, given in asked
        ]
        if (covariance := self.model.sampled_covariance) is not None:
            return [wald_test(self.fit, covariance, *pair) for pair in pairs]
        new = [each for each in dict.fromkeys(chain(*pairs)) if each not in self._found]
        self._found.update(zip(new, best_without(self.fit, new), strict=True))
        return [
            ChiSquareTest(max(2 * (larger - smaller), 0) if more > fewer else 0.0, more - fewer)
            for (larger, more), (smaller, fewer) in (map(self._found.__getitem__, p) for p in pairs)
        ]
