"""Turns a gradient into Newton's step, within any constraints, from a curvature factorised once."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from xl_logit.arrays import Floats, Ints

_STEPS_REMEMBERED = 12


@dataclass(frozen=True)
class Factorised:
    curvature: Floats
    triangles: Floats
    pivots: Ints

    @classmethod
    def of(cls, curvature: Floats, held: Floats | None = None) -> "Factorised":
        """What is `held` is given some curvature, which changes no step, in case it has none."""
        firm = curvature.copy() if held is None else curvature + held.T @ held
        # A trace of damping keeps the step finite where probabilities have reached 0 or 1.
        firm.flat[:: len(firm) + 1] += 1e-14 * np.abs(firm.diagonal()) + 1e-100
        return cls(curvature, *lapack.dgetrf(firm.T, overwrite_a=True)[:2])

    def solve(self, right: Floats) -> Floats:
        solution: Floats = lapack.dgetrs(self.triangles, self.pivots, right)[0]
        return solution


class Stepper:
    """No step changes `held @ position`, where the lines of `held` are orthonormal."""

    def __init__(self, held: Floats | None = None, known: Factorised | None = None) -> None:
        self.held, self._known = held if held is None or len(held) else None, known
        self._ridges: Floats | None = None
        self._memory: deque[tuple[Floats, Floats, float]] = deque(maxlen=_STEPS_REMEMBERED)

    def step(self, curvature: Floats, gradient: Floats, *, exact: bool) -> Floats:
        """A stand-in is corrected by how the gradient really changed on the way (L-BFGS)."""
        memory, shares = () if exact else self._memory, []
        for move, change, bend in reversed(memory):
            shares.append(move @ gradient / bend)
            gradient = gradient - shares[-1] * change
        step = self._factorised(curvature).solve(gradient)
        step = self.moved(curvature, step, 0)
        for move, change, bend in memory:
            step += (shares.pop() - change @ step / bend) * move
        return step

    def learn(self, move: Floats, change: Floats) -> None:
        """The gradient fell by `change` over this move."""
        assert self._known is not None
        bend = float(move @ change)
        if bend > 1e-8 * (move @ self._known.curvature @ move) > 0:
            self._memory.append((move, change, bend))

    def forget(self) -> None:
        self._memory.clear()

    def moved(self, curvature: Floats, position: Floats, wanted: float) -> Floats:
        """The position that has `wanted` for all that is held, at the least loss of height."""
        if self.held is None:
            return position
        position = position + self.ridges(curvature) @ (wanted - self.held @ position)
        return position + (wanted - self.held @ position) @ self.held  # Mends the rounding.

    def ridges(self, curvature: Floats) -> Floats:
        """A column for each thing held: how the position follows when it rises by 1."""
        factorised = self._factorised(curvature)
        if self._ridges is None:
            assert self.held is not None
            pulls = factorised.solve(self.held.T)
            self._ridges = Factorised.of(self.held @ pulls).solve(pulls.T).T
        return self._ridges

    def _factorised(self, curvature: Floats) -> Factorised:
        if self._known is None or self._known.curvature is not curvature:
            self._known, self._ridges = Factorised.of(curvature, self.held), None
        return self._known
