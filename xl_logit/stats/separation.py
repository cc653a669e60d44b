"""The test for complete and quasi-complete separation, by linear programming (Konis 2007).

The data is separated when some direction moves no row's log-odds away from its outcome and
moves at least one towards it. The likelihood then rises for ever along that direction.
"""

from dataclasses import dataclass, replace

import numpy as np

from xl_logit.arrays import Flags, Floats, Ints
from xl_logit.stats.categories import CodedTerms
from xl_logit.stats.matrix import Matrix

_CLEARLY = 1e-7
_SLACK = 1e-9
_ROWS_A_ROUND = 300
_GLANCE, _FEW = 4_000, 5


@dataclass(frozen=True)
class Separation:
    """`rows` can be predicted with certainty; `terms` have no finite estimate."""

    rows: Flags
    terms: Flags

    @property
    def complete(self) -> bool:
        return bool(self.rows.all())


def pure_levels(matrix: Matrix, actual: Flags) -> Separation | None:
    """The commonest separation, found by counting: levels whose rows all have the same outcome.

    There may be more among the other rows. None unless those have both outcomes.
    """
    rows, terms = np.zeros(matrix.rows, bool), np.zeros(matrix.width, bool)
    glance = slice(None, None, matrix.rows // _GLANCE + 1)
    doubtful = [each for each in matrix.categories if _rarer(each, actual, glance).min() < _FEW]
    # Setting one level's rows aside can leave a level of another category pure.
    waiting = list(doubtful)
    while waiting:
        category = waiting.pop()
        pure = _rarer(category, actual, ~rows) == 0
        if (pure & ~terms[category.places]).any():
            terms[category.places] = pure
            rows |= np.isin(category.codes, category.levels[pure])
            waiting = [other for other in doubtful if other is not category]
    if not terms.any() or actual[~rows].all() or not actual[~rows].any():
        return None
    return Separation(rows, terms)


def _rarer(category: CodedTerms, actual: Flags, rows: Flags | slice) -> Ints:
    """For each level, how many of these rows have its rarer outcome."""
    cells = category.codes[rows] * np.intp(2) + actual[rows]
    counts = np.bincount(cells, minlength=2 * category.size).reshape(-1, 2)
    rarer: Ints = counts[category.levels].min(axis=1)
    return rarer


def find_separation(matrix: Matrix, actual: Flags) -> Separation | None:
    separated = np.zeros(matrix.rows, bool)
    remaining = np.arange(matrix.rows)
    # One direction may separate only some rows, so those are set aside and the test repeated.
    while len(remaining):
        found = _separated_rows(matrix.take(remaining), actual[remaining])
        if not found.any():
            break
        separated[remaining[found]] = True
        remaining = remaining[~found]
    if not separated.any():
        return None
    return Separation(separated, _undetermined_terms(matrix, matrix.take(remaining)))


def _separated_rows(matrix: Matrix, actual: Flags) -> Flags:
    """Solved on a few rows, adding those that the solution wrongs until it wrongs none."""
    from scipy.optimize import linprog  # Slow to import, and seldom needed.

    lengths = np.concatenate(matrix.each_block(lambda _, block: np.abs(block.dense()).max(axis=0)))
    signs = np.where(actual, 1, -1) / lengths
    total = matrix.sums(signs)
    constraints = np.empty((0, matrix.width))
    included = np.zeros(matrix.rows, bool)
    wronged = np.arange(matrix.rows)
    margins = np.zeros(matrix.rows)
    while len(wronged):
        worst_first = wronged[np.argsort(margins[wronged], kind="stable")]
        added = worst_first[:: len(wronged) // _ROWS_A_ROUND + 1]
        included[added] = True
        constraints = np.vstack([constraints, _dense(matrix.take(added)) * signs[added, None]])
        solution = linprog(
            -total,
            A_ub=-constraints,
            b_ub=np.zeros(len(constraints)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": _SLACK, "presolve": False},
        )
        if solution.x is None:
            return np.zeros(matrix.rows, bool)
        margins = matrix.times(solution.x) * signs
        wronged = np.flatnonzero((margins < -_SLACK) & ~included)
    return margins > _CLEARLY


def _undetermined_terms(matrix: Matrix, overlapping: Matrix) -> Flags:
    """The terms that the rows which overlap leave free to move."""
    _, strengths, axes = np.linalg.svd(overlapping.triangle())
    free = axes[strengths <= _CLEARLY * strengths[0]].T
    moves = matrix.to_coefficients @ free
    plain = replace(matrix, mixing=None)
    # Compare like with like: a move of the intercept is judged against the moves it offsets.
    units = np.append(1 / np.abs(plain.to_coefficients[0]).sum(), matrix.scales)
    sizes = np.abs(moves * units[:, None])
    return (sizes > _CLEARLY * sizes.max(axis=0, initial=0)).any(axis=1)


def _dense(matrix: Matrix) -> Floats:
    return np.hstack(matrix.each_block(lambda _, block: block.dense().copy())).T
