"""Every option, declared once. The command line, Python and the worksheet derive theirs from here.

Nothing heavy is imported, so that --help stays quick.
"""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from xl_logit.errors import OptionError
from xl_logit.wording import listing, quote

DecimalMark = Literal[".", ","]
ModelKind = Literal["plain", "stepwise", "auto", "scorecard"]
Method = Literal["auto", "ml", "firth"]
Intervals = Literal["wald", "profile", "robust"]
WeightKind = Literal["counts", "sampling"]
Names = str | Sequence[str]
Group = TypeVar("Group")
USUAL_THRESHOLD = 0.5
SCALING_LIMITS = {"points": (-100_000, 100_000), "odds": (0.001, 100_000), "pdo": (1, 10_000)}


@dataclass(frozen=True)
class Option:
    """`argument` is the worksheet functions' own for it: "" for none, or None for `options`."""

    help: str
    metavar: str = ""
    argument: str | None = None
    # These follow from the field that it annotates.
    name: str = ""
    kind: Any = str
    choices: tuple[str, ...] = ()

    def check(self, value: object) -> None:
        if self.choices:
            check_choice(self.name, value, self.choices)
        elif self.kind is str and not isinstance(value, str | int):
            raise OptionError(f"Give the {self.name} as text, such as the name of a column.")


@dataclass(frozen=True, kw_only=True)
class _Checked:
    def __post_init__(self) -> None:
        for name, option in declared(type(self)).items():
            if (value := getattr(self, name)) is not getattr(type(self), name):
                option.check(value)


@dataclass(frozen=True, kw_only=True)
class Reading(_Checked):
    """How to read a file."""

    sheet: Annotated[
        str | None, Option("Default: the first sheet with the columns.", "NAME", argument="")
    ] = None
    decimal: Annotated[DecimalMark | None, Option("The decimal mark, if 1,234 reads two ways.")] = (
        None
    )
    encoding: Annotated[
        str | None,
        Option("A text file's, such as cp1251. Default: UTF-8, UTF-16 or Western.", "NAME", ""),
    ] = None


@dataclass(frozen=True)
class Options(Reading):
    """What the user asks of a model. A list of columns may be text with commas."""

    outcome: Annotated[
        str | None,
        Option("The column to predict. It has two values, or an event.", "COL", "known_y"),
    ] = None
    predictors: Annotated[
        Names | None, Option("Default: all but IDs, dates and free text.", "A,B")
    ] = None
    _: KW_ONLY
    model: Annotated[
        ModelKind, Option("Default: plain. stepwise drops terms; auto finds curves and pairs.")
    ] = "plain"
    exclude: Annotated[Names, Option("Columns to leave out.", "A,B")] = ()
    formula: Annotated[
        str | None, Option('The whole model, as in "Bad ~ Age * OtherCredit".', "TEXT", "terms")
    ] = None
    event: Annotated[
        object, Option("The outcome's value to predict. Default: 1, TRUE or yes.", "LEVEL", "event")
    ] = None
    reference: Annotated[
        Mapping[str, object] | Names,
        Option("A category's baseline. Default: its commonest.", "COL=LEVEL"),
    ] = ()
    categorical: Annotated[Names, Option("Columns of numbers to treat as labels.", "A,B")] = ()
    weights: Annotated[
        str | None, Option("How many cases each row stands for.", "COL", "weights")
    ] = None
    weight_kind: Annotated[
        WeightKind | None, Option("What the weights are. Default: sampling if any is a fraction.")
    ] = None
    population_rate: Annotated[
        float | None, Option("The event rate outside an oversampled file.", "R")
    ] = None
    cluster: Annotated[
        str | None, Option("Rows that belong together. Default: an ID that repeats.", "COL|none")
    ] = None
    trials: Annotated[
        str | None, Option("The trials of which the outcome counts the events.", "COL")
    ] = None
    method: Annotated[Method, Option("Default: auto, which is Firth's under separation.")] = "auto"
    confidence: Annotated[float, Option("The confidence level of all limits.", "0.95")] = 0.95
    intervals: Annotated[Intervals, Option("The kind of limits. Default: wald.")] = "wald"
    missing: Annotated[
        Literal["auto", "drop", "keep"],
        Option("Rows with blanks. Default: auto, which drops a few and keeps many."),
    ] = "auto"
    missing_codes: Annotated[
        Names | Sequence[float] | float | None,
        Option("Numbers that mean unknown, or none. Default: far-off ones like -999.", "A,B"),
    ] = None
    as_of: Annotated[
        object, Option("Dates become days before this one, or this column's.", "DATE|COL")
    ] = None
    holdout: Annotated[
        str | None, Option("Rows to test on and not fit. Also >=, >, <= and <.", "COL=VALUE")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_confidence(self.confidence)
        rate = self.population_rate
        if rate is not None and not (_is_number(rate) and 0 < rate < 1):
            raise OptionError(
                f"The population rate must lie between 0 and 1, such as 0.02 for 2%, not {rate}."
            )
        if self.formula and self.predictors is not None:
            raise OptionError(
                remedy="Give the predictors {predictors} or a formula {formula}, not both."
            )
        if self.pools and (self.method, self.intervals) != ("auto", "wald"):
            raise OptionError(
                f"The {self.model} model is fitted by shrinkage, and its limits are approximate.",
                "Leave out the method {method} and the kind of limits {intervals}.",
            )
        if self.trials and self.event is not None:
            raise OptionError(
                "With trials, the outcome counts the events.", "Leave the event out {event}."
            )

    @property
    def pools(self) -> bool:
        """Whether the model pools and shrinks, and so can take rare levels and blanks."""
        return self.model in ("auto", "scorecard")

    @property
    def keeps_blanks(self) -> bool:
        return self.missing == "keep" or (self.missing == "auto" and self.pools)

    @property
    def names_predictors(self) -> bool:
        """Whether the user has decided on the model, which is then fitted as R would fit it."""
        return self.predictors is not None or bool(self.formula)


@dataclass(frozen=True)
class Stakes:
    """Where to draw the line, what each kind of mistake costs, and what a campaign can win."""

    threshold: Annotated[
        float | None,
        Option(
            "Flag at or above this probability. Default: 0.5; in a report, what costs recommend.",
            "T",
            "threshold",
        ),
    ] = None
    cost_fp: Annotated[float | None, Option("The cost of a false alarm.", "C", "cost_fp")] = None
    cost_fn: Annotated[float | None, Option("The cost of a missed event.", "C", "cost_fn")] = None
    _: KW_ONLY
    capacity: Annotated[int | None, Option("The most cases that you can contact.", "N", "")] = None
    value: Annotated[
        str | float | None,
        Option("What an event is worth, to rank by expected gain.", "COL|NUMBER", ""),
    ] = None
    success_rate: Annotated[
        float | None, Option("The share of contacts that win the value. Default: 1.", "R", "")
    ] = None
    contact_cost: Annotated[
        float | None, Option("What each contact costs. Default: 0.", "C", "")
    ] = None

    def __post_init__(self) -> None:
        if self.threshold is not None:
            check_threshold(self.threshold)
        check_costs(self.cost_fp, self.cost_fn)
        _check_amount("capacity", self.capacity, "a whole number, 0 or more", whole=True)
        _check_amount("success rate", self.success_rate, "from 0 to 1, such as 0.3", most=1)
        _check_amount("contact cost", self.contact_cost, "a number, 0 or more")
        if not isinstance(self.value, str):
            check_value(self.value)

    @property
    def costs(self) -> tuple[float, float] | None:
        if self.cost_fp is None or self.cost_fn is None:
            return None
        return self.cost_fp, self.cost_fn

    @property
    def stated_threshold(self) -> float:
        """Whatever the costs."""
        return USUAL_THRESHOLD if self.threshold is None else self.threshold

    @property
    def line(self) -> float:
        """The threshold to decide by: the one given, or else the one that the costs recommend."""
        if self.threshold is None and self.costs:
            return self.costs[0] / sum(self.costs)
        return self.stated_threshold

    @property
    def draws_line(self) -> bool:
        """If not, a capacity is filled from the top of the list, however low that goes."""
        return self.threshold is not None or self.costs is not None

    @property
    def has_campaign(self) -> bool:
        return self.capacity is not None or self.value not in (None, "none")


@dataclass(frozen=True)
class Scaling:
    """How a scorecard's points follow the odds against the event."""

    points: Annotated[
        float, Option("A scorecard's points at the base odds. Default: 600.", "P", "points")
    ] = 600
    odds: Annotated[
        float, Option("The base odds: non-events for each event. Default: 50.", "N", "odds")
    ] = 50
    pdo: Annotated[float, Option("Points to double the odds. Default: 20.", "P", "pdo")] = 20

    def __post_init__(self) -> None:
        for name, (low, high) in SCALING_LIMITS.items():
            if not (_is_number(value := getattr(self, name)) and low <= value <= high):
                raise OptionError(
                    f"The {name} must be a number from {low:,} to {high:,}, such as "
                    f"{getattr(Scaling, name)}, not {value}."
                )
            object.__setattr__(self, name, float(value))


def _declared(group: type) -> dict[str, Option]:
    """The options of a group, such as `Options`, its own before those that it inherits."""
    hints = (hint for each in group.__mro__ for hint in inspect.get_annotations(each).items())
    return {name: _completed(name, *get_args(hint)) for name, hint in hints if get_args(hint)}


declared: Callable[[type], dict[str, Option]] = cache(_declared)


def taken(group: type[Group], keywords: dict[str, Any]) -> Group | None:
    """The group's options, taken out of `keywords`. None if none of them is given."""
    found = {name: keywords.pop(name, None) for name in declared(group)}
    given = {name: value for name, value in found.items() if value is not None}
    return group(**given) if given else None


def _completed(name: str, hint: Any, option: Option) -> Option:
    kinds = [hint] if get_origin(hint) is Literal else get_args(hint) or [hint]
    if get_origin(kinds[0]) is Literal:
        choices = get_args(kinds[0])
        return replace(option, name=name, choices=choices, metavar="|".join(choices))
    return replace(option, name=name, kind=list if Sequence[str] in kinds else kinds[0])


def check_confidence(confidence: float) -> None:
    if not (_is_number(confidence) and 0 < confidence < 1):
        raise OptionError(
            f"The confidence must lie between 0 and 1, such as 0.95, not {confidence}."
        )


def check_threshold(threshold: float) -> None:
    if not (_is_number(threshold) and 0 <= threshold <= 1):
        raise OptionError(f"The threshold must be from 0 to 1, such as 0.5, not {threshold}.")


def check_costs(cost_fp: float | None, cost_fn: float | None) -> None:
    """Costs come as a pair or not at all."""
    if (cost_fp is None) != (cost_fn is None):
        raise OptionError(
            remedy="Give both costs, of a false alarm {cost_fp} and of a miss {cost_fn}, "
            "or neither."
        )
    for cost in (cost_fp, cost_fn):
        if cost is not None and not (_is_number(cost) and 0 <= cost < math.inf):
            raise OptionError(f"A cost must be a number, 0 or more, not {cost}.")
    if cost_fp == cost_fn == 0:
        raise OptionError("At least one of the two costs must be above 0.")


def check_value(value: float | None) -> None:
    _check_amount("value", value, "a column, or a number that is 0 or more")


def _check_amount(
    what: str, amount: float | None, wanted: str, *, most: float = 1e15, whole: bool = False
) -> None:
    if amount is None:
        return
    if not (_is_number(amount) and 0 <= amount <= most) or (whole and amount % 1):
        raise OptionError(f"The {what} must be {wanted}, not {amount}.")


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise OptionError(
            f"The {option} option must be {listing(map(quote, choices), 'or')}, "
            f"not {quote(str(value))}."
        )


def _is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)
