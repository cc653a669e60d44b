"""One row of the sheet Odds ratios, whether its model is fitted or pasted."""

from collections.abc import Mapping
from dataclasses import dataclass

from xl_logit.workbooks.kit import Formula


@dataclass(frozen=True)
class Effect:
    """One comparison. Its formulas may use `step_of` its row. Unused, its predictor is empty."""

    predictor: Formula
    comparison: Formula
    usual_step: Formula
    """0 where there is no step to choose."""
    log_ratio: Formula
    std_error: Formula
    subject: Formula
    adjusted: Formula
    """Whether the model has other predictors to hold fixed."""
    fixed_limits: tuple[Formula, Formula] | None = None
    """Profile limits of the log of the ratio, which ignore the confidence cell."""
    fixed_words: str | None = None
    caveat: str = ""
    """Follows the words, with its leading space."""
    step_format: str = "General"
    longest: str = ""
    """The comparison with a long step, for which the row keeps room."""
    ends: tuple[float | str, float | str] | None = None
    """The values compared, shown in place of the comparison and its step. Numbers are inputs."""


_BLANK, _ZERO = Formula('""', ""), Formula("0", 0.0)
UNUSED = Effect(_BLANK, _BLANK, _ZERO, _ZERO, _ZERO, _BLANK, Formula("FALSE", False))


def step_of(row: int, usual: float, typed: Mapping[int, float]) -> Formula:
    """The step in force in a row of the table, counted from 0."""
    return Formula(
        f"INDEX(effect_steps,{row + 1})", typed[row] if usual and typed.get(row, 0) > 0 else usual
    )
