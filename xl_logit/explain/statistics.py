"""The lists of statistics, which summaries, the JSON, the functions and the sheets all read."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from xl_logit.stats.confusion import Confusion
from xl_logit.stats.folds import FOLDS

Route = Literal["function", "summary", "sheet"]


@dataclass(frozen=True)
class Statistic:
    """`label` is a worksheet function's. Other routes may have their own, or None to omit it."""

    path: str
    """The attribute that holds it. The last word is its key, in the JSON too."""
    label: str
    summary: str | None = ""
    sheet: str | None = ""
    meaning: str = ""

    @property
    def key(self) -> str:
        return self.path.rpartition(".")[2]

    def of(self, source: object) -> Any:
        return attrgetter(self.path)(source)

    def label_on(self, route: Route) -> str | None:
        own = {"function": "", "summary": self.summary, "sheet": self.sheet}[route]
        return self.label if own == "" else own


# Of a model.
_NULL = "Deviance with no predictors"
FIT = (
    Statistic("log_likelihood", "Log-likelihood"),
    Statistic("goodness.deviance", "Deviance"),
    Statistic(
        "grouped_deviance",
        "Grouped deviance",
        "Deviance of the grouped rows",
        meaning="Against each row's own event rate.",
    ),
    Statistic("goodness.null_deviance", "Null deviance", _NULL, _NULL),
    Statistic("goodness.aic", "AIC"),
    Statistic("goodness.bic", "BIC"),
)
R_SQUARED = (
    Statistic("goodness.mcfadden", "McFadden R²", "McFadden's R-squared", "McFadden’s R²"),
    Statistic("goodness.nagelkerke", "Nagelkerke R²", "Nagelkerke's R-squared", "Nagelkerke’s R²"),
    Statistic("tjur", "Tjur R²", "Tjur's R-squared", "Tjur’s R²"),
)
UNSEEN = (
    Statistic("cross_validated", "Cross-validated", sheet=f"Cross-validated, {FOLDS} folds"),
    Statistic("holdout", "Holdout", "Held out", "The held-out rows"),
)
JUDGED_ON = (
    Statistic("in_sample", "Rows fitted", sheet="The rows fitted, which flatter it"),
    *UNSEEN,
)

# Of a `Performance`.
AUC, KS, BRIER = RANKING = (
    Statistic("auc", "AUC"),
    Statistic("ks", "KS"),
    Statistic("brier_score", "Brier score"),
)

# Of a `Confusion`.
DECISIONS = (
    Statistic(
        "accuracy",
        "Accuracy",
        sheet="Accuracy: decisions that are right",
        meaning="Share of all cases predicted correctly.",
    ),
    Statistic(
        "baseline",
        "Baseline",
        "Guessing the larger class",
        "Baseline: always guess the larger class",
        "Accuracy of always guessing the larger class.",
    ),
    Statistic(
        "sensitivity",
        "Sensitivity",
        sheet="Sensitivity: events that are flagged",
        meaning="Share of events that are flagged.",
    ),
    Statistic(
        "specificity",
        "Specificity",
        sheet="Specificity: non-events left alone",
        meaning="Share of non-events that are not flagged.",
    ),
    Statistic(
        "precision",
        "Precision",
        sheet="Precision: flags that are right",
        meaning="Share of flagged cases that are events.",
    ),
    Statistic(
        "npv",
        "NPV",
        None,
        "NPV: unflagged that are non-events",
        "Share of unflagged cases that are non-events.",
    ),
    Statistic("f1", "F1", None, "F1 score", "Harmonic mean of precision and sensitivity."),
    Statistic(
        "mcc",
        "MCC",
        None,
        "Matthews’ correlation (MCC)",
        "Correlation between prediction and outcome.",
    ),
)

# The columns of `Gains` and of `Calibration`.
GAINS = (
    Statistic("share_of_cases", "Top share of cases", sheet=None),
    Statistic("cases", "Cases", sheet=None),
    Statistic("events", "Events"),
    Statistic("event_rate", "Event rate", sheet="Event\nrate"),
    Statistic("lift", "Lift"),
    Statistic("share_of_events", "Share of events so far", sheet="Events\nso far"),
    Statistic("cumulative_lift", "Lift so far", sheet="Lift\nso far"),
)
CALIBRATION = (
    Statistic("lowest", "From", None, None),
    Statistic("highest", "To", None, None),
    Statistic("cases", "Cases"),
    Statistic("expected", "Expected events", None, "Events expected"),
    Statistic("observed", "Observed events", None, "Events\nseen"),
    Statistic("predicted_rate", "Predicted rate", sheet="Rate expected"),
    Statistic("observed_rate", "Observed rate", sheet="Rate\nseen"),
)


def labels_of(statistics: Iterable[Statistic], route: Route) -> dict[str, str]:
    """By key."""
    return {item.key: label for item in statistics if (label := item.label_on(route))}


def by_label(statistics: Iterable[Statistic], source: object, route: Route) -> dict[str, Any]:
    """By label, without those that the source lacks."""
    found = ((item.label_on(route), item.of(source)) for item in statistics)
    return {label: value for label, value in found if label and value is not None}


def matrix_rows(counts: Confusion, no: str, yes: str, corner: str = "") -> list[list[Any]]:
    """The confusion matrix under its header."""
    return [
        [corner, f"Actual {no}", f"Actual {yes}"],
        [f"Predicted {no}", counts.true_negatives, counts.false_negatives],
        [f"Predicted {yes}", counts.false_positives, counts.true_positives],
    ]
