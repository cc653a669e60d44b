"""What the user asks of a model. The command line, Python and the worksheet share these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from xl_logit.errors import OptionError
from xl_logit.reading.cells import is_number
from xl_logit.reading.numbers import DecimalMark
from xl_logit.terms.formula import split_formula
from xl_logit.wording import listing, quote

Method = Literal["auto", "ml", "firth"]
Intervals = Literal["wald", "profile", "robust"]
Missing = Literal["drop", "keep"]
Names = str | Sequence[str]


@dataclass(frozen=True)
class Options:
    """Lists of columns are sequences, or text with commas. `reference` may be text: `COL=LEVEL`."""

    outcome: str | None = None
    predictors: Names | None = None
    exclude: Names = ()
    formula: str | None = None
    event: object = None
    reference: Mapping[str, object] | Names = ()
    categorical: Names = ()
    weights: str | None = None
    trials: str | None = None
    method: Method = "auto"
    confidence: float = 0.95
    intervals: Intervals = "wald"
    missing: Missing = "drop"
    holdout: str | None = None
    sheet: str | None = None
    decimal: DecimalMark | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, get_args(Method))
        check_choice("intervals", self.intervals, get_args(Intervals))
        check_choice("missing", self.missing, get_args(Missing))
        decimal_mark(self.decimal)
        check_confidence(self.confidence)
        for option in ("outcome", "weights", "trials", "formula", "holdout", "sheet"):
            if not isinstance(getattr(self, option), str | int | None):
                raise OptionError(f"Give the {option} as text, such as the name of a column.")
        if self.formula and self.predictors is not None:
            raise OptionError(
                "Give the predictors (--predictors) or a formula (--formula), not both."
            )
        if self.trials and self.event is not None:
            raise OptionError("With trials, the outcome counts the events. Drop --event.")

    @property
    def outcome_name(self) -> str:
        in_formula = split_formula(self.formula)[0] if self.formula else None
        if self.outcome is None and in_formula is None:
            raise OptionError(
                "Name the column to predict (--outcome), or give a formula (--formula)."
            )
        if in_formula and self.outcome and in_formula.casefold() != str(self.outcome).casefold():
            raise OptionError(
                f"The outcome is {quote(self.outcome)}, but the formula predicts "
                f"{quote(in_formula)}. Give just one of them."
            )
        return in_formula or str(self.outcome)


@dataclass(frozen=True)
class Stakes:
    """Where to draw the line, and what each kind of mistake costs."""

    threshold: float = 0.5
    cost_fp: float | None = None
    cost_fn: float | None = None

    def __post_init__(self) -> None:
        check_threshold(self.threshold)
        check_costs(self.cost_fp, self.cost_fn)

    @property
    def costs(self) -> tuple[float, float] | None:
        if self.cost_fp is None or self.cost_fn is None:
            return None
        return self.cost_fp, self.cost_fn


def decimal_mark(mark: str | None) -> DecimalMark | None:
    if mark is None:
        return None
    check_choice("decimal", mark, get_args(DecimalMark))
    return "." if mark == "." else ","


def check_confidence(confidence: float) -> None:
    if not (is_number(confidence) and 0 < confidence < 1):
        raise OptionError(
            f"The confidence must lie between 0 and 1, such as 0.95, not {confidence}."
        )


def check_threshold(threshold: float) -> None:
    if not (is_number(threshold) and 0 <= threshold <= 1):
        raise OptionError(f"The threshold must be from 0 to 1, such as 0.5, not {threshold}.")


def check_costs(cost_fp: float | None, cost_fn: float | None) -> None:
    """Costs come as a pair or not at all."""
    if (cost_fp is None) != (cost_fn is None):
        raise OptionError(
            "Give both costs, of a false alarm (--cost-fp) and of a miss (--cost-fn), or neither."
        )
    for cost in (cost_fp, cost_fn):
        if cost is not None and not (is_number(cost) and 0 <= cost < float("inf")):
            raise OptionError(f"A cost must be a number, 0 or more, not {cost}.")
    if cost_fp == cost_fn == 0:
        raise OptionError("At least one of the two costs must be above 0.")


def check_choice(option: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OptionError(
            f"The {option} option must be {listing(map(quote, choices), 'or')}, "
            f"not {quote(str(value))}."
        )
