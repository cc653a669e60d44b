"""What the input cells of the sheets Odds ratios, What if and Score hold when they are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Choices:
    """None leaves an input at its default."""

    confidence: float | None = None
    steps: Mapping[int, float] = field(default_factory=dict)
    """By row of the table of odds ratios, counted from 0."""
    case: Mapping[str, Any] = field(default_factory=dict)
    sweep_predictor: str | None = None
    sweep_from: float | None = None
    sweep_step: float | None = None
    sweep_groups: str | None = None
    new_rows: Sequence[Sequence[Any]] | None = None
    """With their header row."""
