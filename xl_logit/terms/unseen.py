"""A combination of levels that no row fitted had, and of which the model can say nothing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Array, Flags
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Level
from xl_logit.terms.term import Term, parse_term
from xl_logit.wording import listing, quote


@dataclass(frozen=True)
class Unseen:
    """All of `levels` at once; with `without`, only when a row lacks that level."""

    levels: tuple[Level, ...]
    without: Level | None = None

    @classmethod
    def named(cls, levels: str, without: str | None = None) -> "Unseen":
        """The inverse of `names`."""
        given = parse_term(levels).parts
        parts = [*given, *(parse_term(without).parts if without else ())]
        found = [part for part in parts if isinstance(part, Level)]
        if len(found) != len(parts) or len(found) < 2:
            raise ValueError("not a combination of levels")
        return cls(tuple(found[: len(given)]), found[-1] if without else None)

    @property
    def names(self) -> list[str]:
        return [Term(self.levels).name, *([self.without.name] if self.without else [])]

    @property
    def parts(self) -> tuple[Level, ...]:
        return (*self.levels, self.without) if self.without else self.levels

    @property
    def reason(self) -> str:
        given = listing(f"{level.column} {quote(level.level)}" for level in self.levels)
        if self.without is None:
            return f"The model has not seen {given} together"
        usual = f"{self.without.column} {quote(self.without.level)}"
        return f"The model has seen {given} only with {usual}"

    def rows(self, values: Mapping[str, Array], inputs: Mapping[str, Input]) -> Flags:
        has = [part.values(values[part.column], inputs[part.column]) for part in self.parts]
        if self.without:
            has[-1] = ~has[-1]
        found: Flags = np.logical_and.reduce(has)
        return found
