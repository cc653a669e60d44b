"""FREQUENCY takes no weights, so rows are counted once for each binary digit of their weight."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats

_SPARE_BITS = 2  # so that a weight can be raised by an edit
_MOST_BITS = 42


@dataclass(frozen=True)
class WeightDigits:
    """Each weight is a whole number of `unit`s, or as near as 42 bits can tell."""

    unit: float
    bits: int

    @classmethod
    def of(cls, weights: Floats) -> "WeightDigits":
        largest = float(weights.max())
        decimals = [float(f"1e-{places}") for places in range(1, 10)]
        for unit in [1.0, float(weights.min()), *decimals]:
            whole = np.rint(weights / unit)
            if whole.max() < 2**_MOST_BITS and np.allclose(whole * unit, weights, 1e-14, 0):
                return cls(unit, int(whole.max()).bit_length() + _SPARE_BITS)
        return cls(largest / 2 ** (_MOST_BITS - 1), _MOST_BITS + _SPARE_BITS)

    @property
    def largest(self) -> float:
        return self.unit * (2.0**self.bits - 1)

    def frequency(self, wanted: str, branches: str, edges: str) -> str:
        """`wanted` is 1 for the rows to count. `branches` end the IF that picks them."""
        unit = f"{self.unit:.15G}"
        whole = "weight" if self.unit == 1 else f"(weight/{unit}+0.5)"
        counts = "+".join(
            f"{digit}*FREQUENCY(IF({wanted}*(INT({whole}/{digit})-2*INT({whole}/{2 * digit})),"
            f"{branches}),{edges})"
            for digit in (2**bit for bit in range(self.bits))
        )
        return counts if self.unit == 1 else f"{unit}*({counts})"
