"""The Python interface. `xl_logit` exports these names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from xl_logit.arrays import Floats
from xl_logit.data.dataset import Dataset, prepare
from xl_logit.data.selection import outcome_name
from xl_logit.errors import LimitError, LogitError
from xl_logit.explain.comparison import comparison_record
from xl_logit.explain.notes import notes, term_note
from xl_logit.explain.points import card_rows
from xl_logit.explain.reading import wild_refusal
from xl_logit.explain.screening import screening_record
from xl_logit.explain.separation import separation_refusal
from xl_logit.explain.summary import summary
from xl_logit.keywords import with_keywords
from xl_logit.limits import MAX_MODELS_COMPARED
from xl_logit.model.card import card_for_scale, card_of
from xl_logit.model.card_figures import Scorecard
from xl_logit.model.comparison import Comparison, compare_models
from xl_logit.model.findings import Findings
from xl_logit.model.screening import screen_table
from xl_logit.options import ModelKind, Names, Options, Scaling, Stakes, check_choice, taken
from xl_logit.reading.cells import key_of
from xl_logit.reading.sources import Source, read_table
from xl_logit.terms.equation import Predictions
from xl_logit.terms.formula import split_formula

Scale = Literal["probability", "odds", "log_odds", "points"]


class Text(str):
    """Text that a notebook or prompt shows as it is, without quotes and escapes."""

    __repr__ = str.__str__


class Model(Findings):
    """A fitted logistic regression. Make one with `fit`."""

    def __repr__(self) -> str:
        return (
            f"<Model of {self.outcome.description}: {self.goodness.terms} terms, {self.n:,} cases>"
        )

    @property
    def coefficients(self) -> "pd.Series[float]":
        """The estimated coefficients, by term."""
        return self._by_term(self.inference.coefficients, "coefficient")

    @property
    def std_errors(self) -> "pd.Series[float]":
        return self._by_term(np.sqrt(self.inference.covariance.diagonal()), "std_error")

    @property
    def terms(self) -> pd.DataFrame:
        """Every term with its tests and limits, reference and redundant ones included."""
        rows = {
            row.term.name: row.estimate.figures() | {"note": term_note(row)}
            for row in self.estimates
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("term")

    @cached_property
    def notes(self) -> list[str]:
        return [note.text for note in notes(self)]

    @with_keywords(Scaling)
    def predict(
        self,
        new: Source | None = None,
        scale: Scale = "probability",
        *,
        as_of: object = None,
        **scaling: Any,
    ) -> "pd.Series[float]":
        """One value for each row of `new`, or of the data fitted. See `why_not_scored` for NaN.

        A model that counts days needs `as_of` for new rows: a date, or a column of them.
        """
        check_choice("scale", scale, get_args(Scale))
        card = card_for_scale(self.equation, scale, Scaling(**scaling) if scaling else None)
        scores = self.scores if new is None and as_of is None else self._scored(new, as_of)
        index = new.index if isinstance(new, pd.DataFrame) else None
        values = card.row_points(scores) if card else getattr(scores, scale)
        return pd.Series(values, index, name=scale)

    def why_not_scored(self, new: Source, *, as_of: object = None) -> "pd.Series[str]":
        """The reason for each row that `predict` gives as NaN."""
        problems = dict(sorted(self._scored(new, as_of).problems.items()))
        index = new.index[list(problems)] if isinstance(new, pd.DataFrame) else list(problems)
        return pd.Series(list(problems.values()), index, dtype=str, name="reason")

    @with_keywords(Scaling)
    def scorecard(self, **scaling: Any) -> pd.DataFrame:
        """A row for each band, with its cases, event rate, weight of evidence and points."""
        bands = card_rows(Scorecard(self, card_of(self.equation, Scaling(**scaling))))
        return pd.DataFrame(bands).set_index(["predictor", "band"])

    @with_keywords(Stakes, Scaling)
    def summary(self, *, width: int = 100, **options: Any) -> str:
        """The text that `xl-logit fit` prints."""
        scaling = taken(Scaling, options)
        return Text(summary(self, Stakes(**options), width, scaling))

    def _scored(self, new: Source | None, as_of: object) -> Predictions:
        if new is None:
            return self.equation.score(self.dataset.table, as_of)
        reading = replace(self.options, sheet=None, decimal=None)
        table = read_table(new, self.equation.sources, reading, keep_doubtful=True)
        return self.equation.score(table, as_of)

    def _by_term(self, values: Floats, name: str) -> "pd.Series[float]":
        return pd.Series(values[self.inference.estimated], self._term_index, name=name)

    @cached_property
    def _term_index(self) -> "pd.Index[str]":
        names = [self.design.terms[place].name for place in self.inference.estimated]
        return pd.Index(names, dtype="object")


@with_keywords(Options)
def fit(
    table: Source, outcome: str | None = None, predictors: Names | None = None, **options: Any
) -> Model:
    """Fit a logistic regression to a DataFrame or a file."""
    return fit_with(table, Options(outcome, predictors, **options))


@with_keywords(Options)
def screen(
    table: Source, outcome: str | None = None, predictors: Names | None = None, **options: Any
) -> pd.DataFrame:
    """Each column alone against the outcome, strongest first, with a row for each."""
    settings = Options(outcome, predictors, **options)
    found = screen_table(read_table(table, [outcome_name(settings)], settings), settings)
    content = screening_record(found)
    frame = pd.DataFrame(content.pop("columns") or {"column": []}).set_index("column")
    frame.attrs.update(content.items())
    return frame


@with_keywords(Options)
def compare(
    table: Source,
    outcome: str | None = None,
    models: Sequence[str] | str = (),
    **options: Any,
) -> pd.DataFrame:
    """A row for each model, on the same rows and folds. `attrs["sentence"]` says which to prefer.

    Each of `models` is a kind or a formula. By default they are all the kinds.
    """
    names = [models] if isinstance(models, str) else list(map(str, models))
    content = comparison_record(compare_with(table, Options(outcome, **options), names))
    frame = pd.DataFrame(content.pop("models")).set_index("model")
    figures = frame.columns.drop(["nested", "problem"])
    frame[figures] = frame[figures].apply(pd.to_numeric)
    frame.attrs.update(content.items())
    return frame


def fit_with(source: Source, options: Options) -> Model:
    table = read_table(source, [outcome_name(options)], options)
    return _fitted(prepare(table, options), options)


def compare_with(source: Source, options: Options, models: Sequence[str]) -> Comparison:
    """Each of `models` is a kind or a formula. With none, every kind is compared."""
    kinds = get_args(ModelKind)
    names = [key_of(name) if key_of(name) in kinds else name.strip() for name in models] or kinds
    if len(names) > MAX_MODELS_COMPARED:
        raise LimitError(f"At most {MAX_MODELS_COMPARED} models can be compared at once.")
    stated = (split_formula(text)[0] for text in (options.formula or "", *names))
    options = replace(options, outcome=options.outcome or next(filter(None, stated), None))
    table = read_table(source, [outcome_name(options)], options)
    return compare_models(table, {name: _options_for(name, options) for name in names}, _fitted)


def _options_for(model: str, options: Options) -> Options | LogitError:
    """A reference level changes no figure compared, and not every model has its column."""
    asked: dict[str, Any] = {"formula": model, "predictors": None}
    try:
        return replace(
            options, reference=(), **{"model": model} if model in get_args(ModelKind) else asked
        )
    except LogitError as error:
        return error


def _fitted(dataset: Dataset, options: Options) -> Model:
    model = Model(dataset, options)
    if options.method == "ml" and model.fit.separation:
        raise separation_refusal(model)
    for wild in () if options.names_predictors else model.wild_values:
        if wild.bends_model:
            raise wild_refusal(wild)
    return model
