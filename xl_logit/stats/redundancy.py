"""Finds columns that repeat earlier ones, and a basis in which the rest can be fitted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.stats.categories import Columns
from xl_logit.stats.matrix import Matrix

# A column is redundant when earlier ones leave less than this share of its length unexplained.
REDUNDANT = 1e-8
# Below this share, sums of squares lose too many digits, and the columns are made orthogonal.
_ILL_CONDITIONED = 1e-3
_ROUNDING = 1e-14
_SAMPLE_ROWS = 4_000


@dataclass(frozen=True)
class Basis:
    """`kept` counts the intercept as 0. Column j of `recipes` writes column j in the kept ones."""

    matrix: Matrix
    kept: list[int]
    recipes: Floats

    @cached_property
    def redundant(self) -> list[int]:
        return sorted(set(range(self.recipes.shape[1])) - set(self.kept))

    @property
    def axes(self) -> Floats:
        """Each column as a position. All but the intercept are centred, to keep clear of it."""
        recipes = self.recipes.copy()
        recipes[0, 1:] = -self.matrix.centres @ recipes[1:, 1:]
        return np.linalg.solve(self.matrix.to_coefficients, recipes)


def find_basis(columns: Columns, rows: int) -> Basis:
    """Of columns that repeat each other, the later is left out, as in R."""
    matrix = Matrix.of(columns, rows)
    # Columns that are independent in a sample are independent in the whole.
    step = rows // _SAMPLE_ROWS
    sample = matrix.take(slice(None, None, step)) if step > 1 else matrix
    if _well_conditioned(sample) or (step > 1 and _well_conditioned(matrix)):
        return Basis(matrix, list(range(matrix.width)), np.eye(matrix.width))
    triangle = matrix.triangle()
    triangle *= np.linalg.norm(triangle, axis=0) > _noise(matrix)
    kept, least_share = independent_columns(triangle, _noise(matrix))
    lean = matrix.only(kept)
    recipes = (
        lean.to_coefficients @ _recipes(triangle, kept) @ np.linalg.inv(matrix.to_coefficients)
    )
    recipes[:, kept] = np.eye(len(kept))
    if least_share <= _ILL_CONDITIONED:
        mixing = np.linalg.inv(np.linalg.qr(triangle[:, kept], mode="r")).T
        lean = replace(lean, mixing=mixing / mixing[0, 0])
    return Basis(lean, kept, recipes)


def _recipes(vectors: Floats, kept: list[int]) -> Floats:
    """Each column as a sum of the kept ones, without the traces that rounding leaves."""
    lengths = np.linalg.norm(vectors, axis=0)
    units = vectors / np.where(lengths, lengths, 1)
    recipes = np.linalg.lstsq(units[:, kept], units, rcond=None)[0]
    recipes[np.abs(recipes) < 100 * REDUNDANT] = 0
    recipes[:, kept] = np.eye(len(kept))
    return recipes * lengths / lengths[kept, None]


def independent_columns(vectors: Floats, noise: Floats | float = 0) -> tuple[list[int], float]:
    """The columns that add something to those before them, and the least share that any adds."""
    lengths = np.linalg.norm(vectors, axis=0)
    floors = np.maximum(REDUNDANT * lengths, noise)
    axes = np.empty((0, len(vectors)))
    kept, least_share = [], 1.0
    for index, vector in enumerate(vectors.T):
        for _ in range(2):  # The second pass removes the rounding left by the first.
            vector = vector - (axes @ vector) @ axes
        if (length := float(np.linalg.norm(vector))) > floors[index]:
            axes = np.vstack([axes, vector / length])
            kept.append(index)
            least_share = min(least_share, length / lengths[index])
    return kept, least_share


def across(vectors: Floats) -> Floats:
    """Orthonormal lines that span what is at right angles to these columns."""
    kept = independent_columns(vectors)[0]
    return np.linalg.qr(vectors[:, kept], mode="complete")[0][:, len(kept) :].T


def _well_conditioned(matrix: Matrix) -> bool:
    gram = matrix.gram()
    try:
        unexplained = np.linalg.cholesky(gram).diagonal()
    except np.linalg.LinAlgError:
        return False
    return bool((unexplained > _ILL_CONDITIONED * np.sqrt(gram.diagonal()) + _noise(matrix)).all())


def _noise(matrix: Matrix) -> Floats:
    """The length that rounding alone gives each column: 0.1 + 0.2 does not differ from 0.3."""
    return np.append(0, np.abs(matrix.centres) / matrix.scales) * (_ROUNDING * matrix.rows**0.5)
