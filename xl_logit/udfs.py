"""The worksheet functions. Each is declared here once, for every host and for the docs.

From Python, pass ranges as lists of rows. A failed call returns [["#VALUE!", reason]].
"""

# Worksheet functions are named in capitals.
# ruff: noqa: N802

from typing import Annotated, Any

from xl_logit.functions import (
    comparing,
    evaluation,
    model_tables,
    odds,
    predicting,
    profile,
    screening,
    stability,
)
from xl_logit.functions.declaration import Declaration, described, worksheet_function
from xl_logit.functions.fitting import fitted, screened
from xl_logit.functions.options import OPTIONS
from xl_logit.functions.points import points_table, scaling_of
from xl_logit.functions.returned import Rows

KnownY = Annotated[Any, described("The outcome: a column with two values, such as 0/1 or yes/no.")]
KnownX = Annotated[Any, described("The predictors: columns of numbers or text, on the same rows.")]
Event = Annotated[
    Any, described("The outcome value that counts as the event. Not needed for 1, TRUE or yes.")
]
Terms = Annotated[
    Any, described('The terms, such as "Age * Region + log(Income)". By default every column.')
]
Weights = Annotated[
    Any, described("A column: how many cases each row stands for. Fractions are sampling weights.")
]
Options = Annotated[
    Any, described(f"Two columns, option and value. The options are {', '.join(OPTIONS)}.")
]
Fit = Annotated[Any, described("A LOGIT_FIT table, or two typed columns: term and coefficient.")]
Points = Annotated[Any, described("A scorecard's points at the base odds. By default 600.")]
Odds = Annotated[Any, described("The base odds: non-events for each event. By default 50.")]
Pdo = Annotated[Any, described("The points that double the odds. By default 20.")]
Actual = Annotated[Any, described("What really happened: a column such as 0/1 or yes/no.")]
Probability = Annotated[Any, described("The predicted probability of the event, for each row.")]
Score = Annotated[Any, described("A probability, or any score that is higher for likelier events.")]
Confidence = Annotated[Any, described("The confidence level of the limits. By default 0.95.")]
Groups = Annotated[Any, described("How many groups to divide the cases into. By default 10.")]


@worksheet_function("LOGIT_FIT(churned, tenure)")
def LOGIT_FIT(
    known_y: KnownY,
    known_x: KnownX,
    event: Event = None,
    terms: Terms = None,
    weights: Weights = None,
    options: Options = None,
) -> Rows:
    """Fits a logistic regression: each term's coefficient, standard error, p-value and odds
    ratio with its limits.

    Text columns become categories, with a row for every level. The notes give the event, the
    rows used and dropped, the method, and anything left out; long ones run on below the last
    term. A term that overlaps other predictors says so in its note, and in `ODDS_RATIO`.
    The table is the whole model: pass it to `LOGIT_PREDICT`, `LOGIT_PROFILE` or
    `ODDS_RATIO`. A selection that leaves out terms or notes is not scored with.
    """
    return model_tables.fit_table(fitted(known_y, known_x, event, terms, weights, options))


@worksheet_function("ODDS_RATIO(fit)")
def ODDS_RATIO(
    coefficient_or_fit: Annotated[Any, described("A coefficient, or a LOGIT_FIT table.")],
    change: Annotated[Any, described("The rise in the predictor. By default 1.")] = None,
) -> Any:
    """The factor by which the odds are multiplied when a predictor rises: EXP(coefficient x
    change). For a fit table, each odds ratio with its limits and a sentence.

    In a table, `change` applies to numeric terms, and a level is always compared with its
    reference. Without `change`, a sentence about a very small or large coefficient uses a step
    such as 1,000.
    """
    return odds.odds_ratios(coefficient_or_fit, change)


@worksheet_function("LOGIT_PREDICT(fit, tenure)")
def LOGIT_PREDICT(
    fit: Fit,
    new_x: Annotated[Any, described("The rows to score. Columns are matched by their headers.")],
    scale: Annotated[
        Any,
        described(
            '"probability" (the default), "odds", "log-odds", "points" for a scorecard, or '
            '"reason" for why a row is #N/A.'
        ),
    ] = None,
    as_of: Annotated[
        Any, described("For a model that counts days: the date to count up to, or its column.")
    ] = None,
    points: Points = None,
    odds: Odds = None,
    pdo: Pdo = None,
) -> Rows:
    """The probability of the event for each row, from a LOGIT_FIT table or typed coefficients.

    There is one result for each data row, and none for the header. Without headers, `new_x` must
    have exactly the model's columns, in the order of the table, which is that of `known_x`. A row
    with a missing value or a level that the model has not seen gives `#N/A`, and the scale
    `"reason"` says why. The scale `"points"` adds up the row's bands in `LOGIT_POINTS`.
    """
    return predicting.predictions(fit, new_x, scale, as_of, scaling_of(points, odds, pdo))


@worksheet_function("CONFUSION(churned, probability, 0.5)")
def CONFUSION(
    actual: Actual,
    probability: Probability,
    threshold: Annotated[Any, described("Rows at or above it are flagged. By default 0.5.")] = None,
    event: Event = None,
    weights: Weights = None,
) -> Rows:
    """The confusion matrix: predicted in rows, actual in columns, the non-event first.

    Rows with a missing outcome or probability are left out, and the corner cell counts them.
    """
    return evaluation.confusion_table(actual, probability, threshold, event, weights)


@worksheet_function("AUC(churned, probability)")
def AUC(actual: Actual, score: Score, event: Event = None, weights: Weights = None) -> Any:
    """The area under the ROC curve: the chance that an event scores higher than a non-event.

    Ties count half. A value under 0.5 is reported as it is, and means that the score runs the
    wrong way.
    """
    return evaluation.auc(actual, score, event, weights)


@worksheet_function("LOGIT_STATS(churned, tenure)")
def LOGIT_STATS(
    known_y: KnownY,
    known_x: KnownX,
    event: Event = None,
    terms: Terms = None,
    weights: Weights = None,
    options: Options = None,
) -> Rows:
    """How well the model fits, a test of it and of each predictor, and what to expect of it."""
    return model_tables.stats_table(fitted(known_y, known_x, event, terms, weights, options))


@worksheet_function('LOGIT_EFFECTS(bad, applicants, 1, "Age * OtherCredit")')
def LOGIT_EFFECTS(
    known_y: KnownY,
    known_x: KnownX,
    event: Event = None,
    terms: Terms = None,
    weights: Weights = None,
    options: Options = None,
) -> Rows:
    """Each predictor's average effect on the probability, and its odds ratio within each group
    of an interaction."""
    return model_tables.effects_table(fitted(known_y, known_x, event, terms, weights, options))


@worksheet_function("LOGIT_SCREEN(bad, applicants)")
def LOGIT_SCREEN(
    known_y: KnownY,
    known_x: KnownX,
    event: Event = None,
    weights: Weights = None,
    options: Options = None,
) -> Rows:
    """Each column alone, strongest first: how it was read, its blanks, information value, AUC,
    crude odds ratio and event rates.

    It takes any number of columns, and those that are left out come last, with the reason.
    [Screening](screening.md) explains the figures.
    """
    return screening.screening_table(screened(known_y, known_x, event, weights, options))


@worksheet_function('LOGIT_POINTS(LOGIT_FIT(bad, applicants, 1, "", "", scorecard))')
def LOGIT_POINTS(fit: Fit, points: Points = None, odds: Odds = None, pdo: Pdo = None) -> Rows:
    """The scorecard: whole points for each band and each level. More points are safer.

    Every term must be a band or a level, as with the option `model` set to `scorecard`. A row's
    points are the sum of one from each predictor. See [Scorecards](scorecards.md).
    """
    return points_table(fit, scaling_of(points, odds, pdo))


@worksheet_function("LOGIT_COMPARE(bad, applicants, models)")
def LOGIT_COMPARE(
    known_y: KnownY,
    known_x: KnownX,
    models: Annotated[
        Any,
        described('Cells that each hold a kind, such as "auto", or terms. By default every kind.'),
    ] = None,
    event: Event = None,
    weights: Weights = None,
    options: Options = None,
) -> Rows:
    """Models on the same rows and folds: terms, AIC and BIC, the AUC and Brier score on unseen
    rows, and tests between them.

    Below the last model, a sentence says which to prefer. [Comparing](models.md#comparing-models)
    explains the figures.
    """
    return comparing.compared(known_y, known_x, models, event, weights, options)


@worksheet_function('LOGIT_PROFILE(fit, "tenure", months)')
def LOGIT_PROFILE(
    fit: Fit,
    predictor: Annotated[Any, described("The name of the predictor to vary.")],
    values: Annotated[Any, described("A row or column of values, or levels, to give it.")],
    others: Annotated[
        Any, described("The other predictors' values: names in one column, values in the next.")
    ] = None,
) -> Rows:
    """Log-odds, odds and probability as one predictor varies, each with its difference from, and
    its ratio to, the row above.

    `others` must give every other predictor in the model. It may also be a header row with one
    row of values under it.
    """
    return profile.profile_table(fit, predictor, values, others)


@worksheet_function("CLASS_METRICS(CONFUSION(churned, probability, 0.3))")
def CLASS_METRICS(
    matrix: Annotated[
        Any, described("A CONFUSION table, or four counts in its order: TN and FN above FP and TP.")
    ],
) -> Rows:
    """Accuracy beside its baseline, sensitivity, specificity, precision, NPV, F1 and MCC.

    The counts may also be a list of four, each labelled TP, FP, FN or TN in the cell before it or
    above it. A matrix whose labels show another layout is refused. A metric of 0/0 is `#N/A`.
    """
    return evaluation.metrics_table(matrix)


@worksheet_function("BEST_THRESHOLD(churned, probability, 1, 4)")
def BEST_THRESHOLD(
    actual: Actual,
    probability: Probability,
    cost_fp: Annotated[Any, described("The cost of flagging a non-event.")] = None,
    cost_fn: Annotated[Any, described("The cost of missing an event.")] = None,
    event: Event = None,
    weights: Weights = None,
) -> Any:
    """The threshold with the least total cost in this data. Without costs, Youden's: the one
    with the highest sensitivity plus specificity.

    It lies midway between two scores, so rounding changes no count. It is fitted to this data's
    noise: for new cases, `cost_fp / (cost_fp + cost_fn)` is steadier.
    """
    return evaluation.best_threshold(actual, probability, cost_fp, cost_fn, event, weights)


@worksheet_function("AUC_CI(churned, probability)")
def AUC_CI(
    actual: Actual,
    score: Score,
    event: Event = None,
    weights: Weights = None,
    confidence: Confidence = None,
) -> Rows:
    """The AUC with DeLong's standard error and confidence limits."""
    return evaluation.interval_table(actual, score, event, weights, confidence)


@worksheet_function("ROC_CURVE(churned, probability)")
def ROC_CURVE(actual: Actual, score: Score, event: Event = None, weights: Weights = None) -> Rows:
    """The points of the ROC curve: the false positive rate and sensitivity at each threshold."""
    return evaluation.roc_table(actual, score, event, weights)


@worksheet_function("GAINS(churned, probability)")
def GAINS(
    actual: Actual,
    score: Score,
    event: Event = None,
    weights: Weights = None,
    groups: Groups = None,
) -> Rows:
    """Gains and lift: the events found in each tenth of the cases, highest scores first.

    Tied cases that straddle two groups are shared between them in proportion.
    """
    return evaluation.gains_table(actual, score, event, weights, groups)


@worksheet_function("CALIBRATION(churned, probability)")
def CALIBRATION(
    actual: Actual,
    probability: Probability,
    event: Event = None,
    weights: Weights = None,
    groups: Groups = None,
) -> Rows:
    """The predicted rate of events beside the observed rate, from low probabilities to high.

    Tied cases stay in one group, so there may be fewer groups than were asked for.
    """
    return evaluation.calibration_table(actual, probability, event, weights, groups)


@worksheet_function("STABILITY_INDEX(tenure, leavers)")
def STABILITY_INDEX(
    before: Annotated[Any, described("A column of scores, numbers or labels, as they were.")],
    after: Annotated[
        Any, described("The same measure for other rows, which may be more or fewer.")
    ],
) -> Rows:
    """The population stability index: how far a column's distribution has moved, band by band.

    The first row gives the index and its verdict, which allows for chance. Numbers fall into up to
    ten round bands of `before`, and labels into its common levels. Blanks have a band of their
    own, but empty cells at the end of a range do not count.
    """
    return stability.stability_table(before, after)


@worksheet_function("AUC_COMPARE(churned, probability, tenure)")
def AUC_COMPARE(
    actual: Actual,
    score_a: Annotated[Any, described("The first model's score for each row.")],
    score_b: Annotated[Any, described("The second model's score for the same rows.")],
    event: Event = None,
    weights: Weights = None,
) -> Rows:
    """DeLong's paired test of whether two scores for the same cases differ in AUC.

    Only rows that have both scores are used.
    """
    return evaluation.comparison_table(actual, score_a, score_b, event, weights)


FUNCTIONS: dict[str, Declaration] = {
    name: value.declaration for name, value in globals().items() if hasattr(value, "declaration")
}
