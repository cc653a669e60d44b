"""Predictors that push together in a row's reasons, and which of them is named."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.model.bands import Banding
from xl_logit.model.findings import Findings
from xl_logit.model.pushes import Means, push_of
from xl_logit.terms.encoding import Values
from xl_logit.terms.equation import Equation

# Of the range of a group's pushes: twins differ by this much, as their bands' edges differ.
_BAND_TO_BAND = 0.2


@dataclass(frozen=True)
class UsualPush:
    """How far each band of one of a group's columns pushes, on average over the cases fitted."""

    banding: Banding
    pushes: tuple[float, ...]

    def at(self, values: Array) -> Floats:
        return np.take(self.pushes, self.banding.places(values), mode="clip")


@dataclass(frozen=True)
class ReasonGroup:
    """With several columns, `usual` has an entry for each."""

    columns: tuple[str, ...]
    usual: tuple[UsualPush, ...] = ()

    def speaker(self, push: Floats, values: Values) -> tuple[Ints, Flags]:
        """For each row, the column to name, and whether its value usually pushes that way.

        It is the first whose value usually pushes at least half as far as any other's.
        """
        usual = [u.at(values[name]) for name, u in zip(self.columns, self.usual, strict=True)]
        along = np.sign(push) * np.array(usual)
        best = along.max(axis=0)
        enough = np.minimum(best / 2, best - _BAND_TO_BAND * np.ptp(self.usual[0].pushes))
        member = np.argmax(along >= enough, axis=0)
        return member, along[member, np.arange(len(push))] > 0

    def stored(self) -> list[dict[str, Any]]:
        if not self.usual:
            return [{"column": name} for name in self.columns]
        return [
            {"column": name, **vars(usual.banding), "pushes": usual.pushes}
            for name, usual in zip(self.columns, self.usual, strict=True)
        ]

    @classmethod
    def from_stored(cls, members: list[dict[str, Any]], equation: Equation) -> "ReasonGroup":
        columns = tuple(equation.variables[member["column"]].name for member in members)
        if len(members) == 1:
            return cls(columns)
        usual = tuple(
            UsualPush(
                Banding(tuple(map(float, m["edges"])), tuple(map(int, m["of_level"]))),
                tuple(map(float, m["pushes"])),
            )
            for m in members
        )
        if not usual or not all(each.pushes for each in usual):
            raise ValueError("a group of reasons is empty")
        return cls(columns, usual)


def reason_groups(findings: Findings, means: Means) -> list[ReasonGroup]:
    """The drivers that lead; or all of them, if they stand out from chance only together."""
    drivers = [driver for driver in findings.drivers if driver.leads]
    if not drivers and findings.evidence.model_is_clear:
        drivers = [driver for driver in findings.drivers if not driver.reversed]
    return [_group(findings, driver.names, means) for driver in drivers]


def _group(findings: Findings, names: tuple[str, ...], means: Means) -> ReasonGroup:
    if len(names) == 1:
        return ReasonGroup(names)
    values, cases = findings.design.values, findings.population
    push = push_of(names, findings.equation, means, values)
    leader, *partners = map(findings.bands, names)
    usual = [leader.means(push, values[leader.name], cases)]
    rest = push - usual[0][leader.banding.places(values[leader.name])]
    for bands in partners:
        # A partner speaks only for what its value does both alone and beyond the leader's.
        alone, beyond = (bands.means(each, values[bands.name], cases) for each in (push, rest))
        usual.append(np.median([alone, beyond, 0 * alone], axis=0))
    pairs = zip([leader, *partners], usual, strict=True)
    return ReasonGroup(names, tuple(UsualPush(b.banding, tuple(u.round(4))) for b, u in pairs))
