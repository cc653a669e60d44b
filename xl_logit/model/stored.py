"""The model as a report stores it, for `score`. docs/scoring.md describes the format."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import Any, get_args

import numpy as np

from xl_logit.data.outcome import Outcome
from xl_logit.errors import DataError
from xl_logit.model.card import Card, card_of, why_no_card
from xl_logit.model.findings import Findings
from xl_logit.model.monitoring.baseline import Baseline, Expected
from xl_logit.model.pushes import mean_of
from xl_logit.model.reason_groups import ReasonGroup, reason_groups
from xl_logit.model.sample_plan import SamplePlan
from xl_logit.options import Scaling
from xl_logit.reading.dates import DateOrder
from xl_logit.reading.notation import Notation
from xl_logit.terms.dating import Dating
from xl_logit.terms.encoding import Encoding
from xl_logit.terms.equation import Equation
from xl_logit.terms.term import any_name, parse_term
from xl_logit.terms.unseen import Unseen

FORMAT = "xl_logit model"
VERSION = 2
SHEET = "xl_logit model"
# Well inside a cell's 32,767 characters.
_CHUNK = 8_000


@dataclass(frozen=True)
class StoredModel:
    """`means` holds each part's mean in the cases fitted. A row's reasons are measured from it.

    `groups` are those that give reasons. Version 1 has None. A scorecard has a `scaling`.
    Version 1 has no `baseline` to monitor against.
    """

    equation: Equation
    means: Mapping[str, float]
    ranges: Mapping[str, tuple[float, float]]
    outcome: Outcome
    weights: str | None = None
    trials: str | None = None
    groups: Sequence[ReasonGroup] | None = None
    sample: SamplePlan = field(default_factory=SamplePlan)
    scaling: Scaling | None = None
    baseline: Baseline | None = None

    @classmethod
    def of(cls, findings: Findings, scaling: Scaling | None = None) -> "StoredModel":
        dataset = findings.dataset
        table, means = dataset.table, findings.means
        counts = findings.options.weights, findings.options.trials
        weights, trials = (table.column(name).name if name else None for name in counts)
        numbers = (p for p in findings.predictors.values() if not p.levels)
        numbers = (p for p in numbers if not findings.equation.variables[p.name].holds_dates)
        ranges = {predictor.name: (predictor.minimum, predictor.maximum) for predictor in numbers}
        groups = reason_groups(findings, means)
        return cls(
            findings.equation,
            means,
            ranges,
            findings.outcome,
            weights,
            trials,
            groups,
            SamplePlan.of(findings),
            scaling=scaling,
            baseline=Baseline.of(findings),
        )

    @cached_property
    def card(self) -> Card | None:
        return card_of(self.equation, self.scaling) if self.scaling else None

    @property
    def expected(self) -> Expected | None:
        return self.baseline.expected if self.baseline else None

    @property
    def average_log_odds(self) -> float:
        """Of the case that is average in every part."""
        means = [mean_of(term.parts, self.means) for term in self.equation.terms]
        return float(self.equation.coefficients @ means)

    def to_cells(self) -> list[str]:
        """ASCII JSON in pieces, each between bars so that no program trims or reinterprets it."""
        names = (term.name for term in self.equation.terms)
        encoding = self.equation.encoding
        content = {
            "format": FORMAT,
            "version": VERSION,
            "outcome": self.outcome.column,
            "event": self.outcome.event,
            "non_event": self.outcome.non_event,
            "others": self.outcome.others,
            "weights": self.weights,
            "trials": self.trials,
            "sample": asdict(self.sample),
            "scaling": self.scaling and asdict(self.scaling),
            "coefficients": dict(zip(names, self.equation.coefficients.tolist(), strict=True)),
            "means": self.means,
            "ranges": self.ranges,
            "reasons": None if self.groups is None else [g.stored() for g in self.groups],
            "notations": {name: asdict(each) for name, each in encoding.notations.items()},
            "blank_codes": encoding.blank_codes,
            "dates": {name: asdict(each) for name, each in encoding.datings.items()},
            "unseen": [combination.names for combination in self.equation.unseen],
            "monitoring": self.baseline and asdict(self.baseline),
        }
        text = json.dumps(content, separators=(",", ":"))
        # Spreadsheets read _x0041_ as an escape, and some close up runs of spaces.
        text = text.replace("_x", r"\u005fx").replace("  ", r" \u0020")
        return [f"|{text[start : start + _CHUNK]}|" for start in range(0, len(text), _CHUNK)]

    @classmethod
    def from_cells(cls, cells: Iterable[object]) -> "StoredModel":
        pieces = (cell[1:-1] for cell in cells if isinstance(cell, str) and cell.startswith("|"))
        try:
            content, _ = json.JSONDecoder().raw_decode("".join(pieces))
            if _number(content["version"]) <= VERSION:
                return cls._from_content(content)
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ) as error:
            raise DataError(
                f"The model on the report's hidden sheet '{SHEET}' has been changed or damaged. "
                "Use an untouched copy, or make the report again."
            ) from error
        raise DataError(
            f"The report's model has format version {content['version']:g}, and this xl_logit "
            f"reads up to {VERSION}. Upgrade xl_logit."
        )

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> "StoredModel":
        """A key that an earlier version lacks has a default that scores as that version did."""
        parse = partial(parse_term, is_column=any_name) if content["version"] < 2 else parse_term
        encoding = Encoding(
            [parse(name) for name in content["coefficients"]],
            {name: _notation(each) for name, each in content.get("notations", {}).items()},
            {name: tuple(map(_number, c)) for name, c in content.get("blank_codes", {}).items()},
            {name: _dating(each) for name, each in content.get("dates", {}).items()},
        )
        coefficients = np.array(list(map(_number, content["coefficients"].values())))
        unseen = tuple(Unseen.named(*names) for names in content.get("unseen", ()))
        column, event, non_event = (
            _text(content[key]) for key in ("outcome", "event", "non_event")
        )
        weights, trials = (_text(content[key] or "") or None for key in ("weights", "trials"))
        others = tuple(map(_text, content.get("others", ())))
        equation, reasons = Equation(encoding, coefficients, unseen), content.get("reasons")
        watched = content.get("monitoring")
        model = cls(
            equation,
            {parse(name).name: _number(mean) for name, mean in content["means"].items()},
            {
                name: (_number(low), _number(high))
                for name, (low, high) in content["ranges"].items()
            },
            Outcome(column, event, non_event, bool(trials), others),
            weights,
            trials,
            None if reasons is None else [ReasonGroup.from_stored(g, equation) for g in reasons],
            _sample(content.get("sample", {})),
            scaling=Scaling(**content["scaling"]) if content.get("scaling") else None,
            baseline=Baseline.from_stored(watched, encoding.inputs) if watched else None,
        )
        inputs = encoding.inputs | encoding.variables
        if (
            not (encoding.terms and math.isfinite(model.average_log_odds))
            or (model.scaling and why_no_card(equation))
            or any(
                inputs[name].levels
                for name in (*model.ranges, *encoding.notations, *encoding.datings)
            )
            or not all(inputs[part.column].levels for each in unseen for part in each.parts)
        ):
            raise ValueError("the parts do not agree")
        return model


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise TypeError("not a number")
    return float(value)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return value.encode().decode()  # Half of a surrogate pair could not be written anywhere.


def _sample(fields: dict[str, Any]) -> SamplePlan:
    rates = [_number(fields[key]) for key in ("population_rate", "file_rate") if fields.get(key)]
    if not all(0 < rate < 1 for rate in rates):
        raise ValueError("not a rate")
    cluster = _text(fields.get("cluster") or "") or None
    return SamplePlan(bool(fields.get("sampling_weights")), cluster, *rates)


def _dating(fields: dict[str, Any]) -> Dating:
    if fields["order"] not in get_args(DateOrder):
        raise ValueError("not an order of dates")
    return Dating(_text(fields["column"]), fields["order"], _text(fields["until"]))


def _notation(fields: dict[str, Any]) -> Notation:
    return Notation(
        _number(fields["low"]),
        _number(fields["high"]),
        bool(fields["whole"]),
        "," if fields["decimal"] == "," else ".",
        bool(fields["percent"]),
        _text(fields["currency"]),
        bool(fields["dash_is_zero"]),
    )
