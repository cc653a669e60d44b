"""How much each effect and each predictor adds to the model, and how much they overlap."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from xl_logit.model.building import Built
from xl_logit.stats.diagnostics import generalised_vifs
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.stats.profile import best_without
from xl_logit.stats.wald import wald_test
from xl_logit.terms.term import Term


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
        self._found: dict[frozenset[int], tuple[float, int]] = {}

    def model_test(self) -> ChiSquareTest:
        return self._test(self._columns, given=())

    def effect_tests(self) -> list[EffectTest]:
        """Each effect against the model without it, both lacking the interactions that hold it."""
        tests = []
        for effect, vif in zip(self._columns, self.vifs, strict=True):
            wider = [other for other in self._columns if effect.within(other)]
            tests.append(EffectTest(effect, self._test([effect], given=wider), *vif))
        return tests

    @cached_property
    def vifs(self) -> list[tuple[float, int]]:
        """Each effect's generalised VIF, and how many estimated terms it covers."""
        groups, kept = list(self._columns.values()), set(self.fit.basis.kept)
        sizes = (len(kept.intersection(columns)) for columns in groups)
        return list(zip(generalised_vifs(self.fit, groups), sizes, strict=True))

    def columns_test(self, names: Iterable[str], without: Iterable[str] = ()) -> ChiSquareTest:
        """What these columns add together, to the model that lacks the columns `without`."""
        return self._test(self._effects_of(set(names)), given=self._effects_of(set(without)))

    def _effects_of(self, names: set[str]) -> list[Term]:
        return [effect for effect in self._columns if not names.isdisjoint(effect.columns)]

    def _best(self, dropped: frozenset[int]) -> tuple[float, int]:
        if dropped not in self._found:
            self._found[dropped] = best_without(self.fit, dropped)
        return self._found[dropped]

    def _test(self, effects: Iterable[Term], given: Iterable[Term]) -> ChiSquareTest:
        absent = frozenset(column for effect in given for column in self._columns[effect])
        dropped = absent.union(*(self._columns[effect] for effect in effects))
        if (covariance := self.model.sampled_covariance) is not None:
            return wald_test(self.fit, covariance, absent, dropped)
        (larger, more), (smaller, fewer) = self._best(absent), self._best(dropped)
        return ChiSquareTest(max(2 * (larger - smaller), 0) if more > fewer else 0.0, more - fewer)
