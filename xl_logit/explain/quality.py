"""Sentences on how good a model is, and on where to set the threshold."""

import math

from xl_logit.explain.figures import (
    confidence_text,
    count_text,
    p_value,
    percent,
    rounded,
    significant,
)
from xl_logit.explain.slots import fill
from xl_logit.model.findings import Findings
from xl_logit.model.performance import Performance
from xl_logit.stats.confusion import Confusion
from xl_logit.stats.roc import AucComparison
from xl_logit.stats.thresholds import recommended_threshold

ACCURACY = (
    "Accuracy is {accuracy:.1%}, {relation} the {baseline:.1%} {of} always guessing the larger "
    "class."
)
NO_BETTER = "no better than"
# Sheets word these findings in their own way, as their reader sets the threshold and the costs.
SHEET_CONFUSION = (
    "{a} threshold of {threshold} flags {flagged:.0f} of {cases:.0f} cases. It catches "
    "{caught:.0f} of {events} ({sensitivity:.0%}) and raises {false_alarms}."
)
SHEET_COSTS = (
    "Your costs recommend a threshold of {recommended}. Mistakes on these cases would then cost "
    "{cost_recommended}, against {yours}{cost_all} for flagging "
    "everyone and {cost_none} for flagging no one. The cheapest threshold in this data, which is "
    "partly luck, is {cheapest} ({cost_cheapest})."
)
SHEET_UNSEEN_COSTS = (
    "Your costs recommend a threshold of {recommended}. On as many new cases, going by "
    "cross-validation, mistakes would then cost {cost_recommended}, against {yours}{cost_all} "
    "for flagging everyone and {cost_none} for flagging no one."
)
SHEET_AUC = (
    "Take one event and one non-event at random: the event has the higher probability {auc:.0%} "
    "of the time. {verdict}"
)
GUESSING = "Guessing gives 50%."
WORSE_THAN_GUESSING = "That is worse than guessing: check that the right outcome is the event."
SHEET_GAINS = (
    "The tenth of cases with the highest probabilities holds {first:.0%} of the events, and the "
    "top three tenths hold {first_three:.0%}."
)
GRADES = {0.9: "very well", 0.8: "well", 0.7: "fairly well", 0.0: "only weakly"}
"""By the AUC that it takes, as rounded to three places."""
RANKS = "The model ranks cases {grade}."
NO_SKILL = "The model does no better than guessing."
_WORTH_MENTIONING = 0.03


def auc_note(auc: float) -> str:
    """Empty unless the AUC is under 0.5."""
    if not auc < 0.5:
        return ""
    return (
        "An AUC under 0.5 means that higher scores go with fewer events. "
        "Check that the event is the one you meant."
    )


def has_skill(performance: Performance) -> bool:
    interval = performance.auc_interval
    return not (interval.auc <= 0.5 or interval.low <= 0.5)


def grade(performance: Performance) -> str:
    auc = round(performance.auc, 3)
    words = next(words for least, words in GRADES.items() if auc >= least)
    return fill(RANKS, grade=words) if has_skill(performance) else NO_SKILL


def explain_auc(performance: Performance, *, own_event: bool = True) -> str:
    """`own_event` means that the user chose the event for these scores, and may have erred."""
    interval = performance.auc_interval
    limits = (
        f" ({confidence_text(performance.confidence)} limits {rounded(interval.low, 3)} to "
        f"{rounded(interval.high, 3)})"
    )
    sentence = (
        f"The AUC is {rounded(interval.auc, 3)}{limits if interval.std_error > 0 else ''}: a "
        f"case with the event outscores one without it {percent(interval.auc, 0)} of the time, "
        "where guessing gives 50%."
    )
    return f"{sentence} {auc_note(interval.auc)}".strip() if own_event else sentence


def explain_accuracy(confusion: Confusion) -> str:
    accuracy, baseline = confusion.accuracy, confusion.baseline
    relation = "above" if accuracy > baseline else "below"
    if percent(accuracy) == percent(baseline):
        relation = NO_BETTER
    return fill(ACCURACY, accuracy=accuracy, relation=relation, baseline=baseline, of="from")


def explain_confusion(confusion: Confusion, threshold: float | None) -> str:
    start = "As decided here" if threshold is None else f"At a threshold of {threshold:.4g}"
    if not confusion.flagged:
        return f"{start}, no case is flagged. {explain_accuracy(confusion)}"
    return (
        f"{start}, the model catches {count_text(confusion.true_positives)} of "
        f"{count_text(confusion.events)} events "
        f"({percent(confusion.sensitivity)}), and {percent(confusion.precision)} of the cases it "
        f"flags are events. {explain_accuracy(confusion)}"
    )


def explain_gains(performance: Performance) -> str:
    gains = performance.gains
    return (
        f"The top tenth by score holds {percent(gains.share_of_events[0], 0)} of the events, "
        f"{rounded(gains.lift[0], 1)} times its share."
    )


def explain_calibration(performance: Performance) -> str:
    test = performance.hosmer_lemeshow
    if math.isnan(test.p_value):
        return "There are too few distinct probabilities to test their calibration."
    p = p_value(test.p_value)
    evidence = f"(Hosmer-Lemeshow p {p.replace('<', '< ') if '<' in p else f'= {p}'})"
    if test.p_value >= 1 - performance.confidence:
        return f"The probabilities show no clear departure from the observed rates {evidence}."
    table = performance.calibration
    widest = abs(table.observed_rate - table.predicted_rate).max()
    return (
        f"The probabilities depart from the observed rates by up to {rounded(100 * widest, 1)} "
        f"percentage points, which is more than chance {evidence}."
    )


def performance_sentences(
    performance: Performance,
    threshold: float,
    *,
    own_event: bool = True,
    decided: Confusion | None = None,
) -> list[str]:
    """`decided` is the matrix of decisions that did not go by the threshold alone."""
    ranked = performance.has_both_outcomes
    return [
        *(
            [explain_auc(performance, own_event=own_event), explain_gains(performance)]
            if ranked
            else []
        ),
        explain_confusion(
            decided or performance.confusion(threshold), None if decided else threshold
        ),
        explain_calibration(performance),
    ]


def explain_costs(performance: Performance, cost_fp: float, cost_fn: float) -> str:
    recommended = recommended_threshold(cost_fp, cost_fn)
    cheapest = performance.cheapest_threshold(cost_fp, cost_fn)
    at_recommended, at_cheapest, of_all, of_none = (
        significant(performance.confusion(threshold).cost(cost_fp, cost_fn))
        for threshold in (recommended, cheapest, 0, 2)
    )
    return (
        f"These costs recommend a threshold of {significant(recommended)}, at a total cost of "
        f"{at_recommended}. The cheapest in this data, which is noisy, is {significant(cheapest)} "
        f"({at_cheapest}). Flagging all costs {of_all}, and flagging none {of_none}."
    )


def explain_comparison(comparison: AucComparison, confidence: float = 0.95) -> str:
    figures = f"{rounded(comparison.auc_a, 3)} against {rounded(comparison.auc_b, 3)}"
    if not comparison.p_value < 1 - confidence:
        return f"The two AUCs do not clearly differ ({figures})."
    better = "first" if comparison.difference > 0 else "second"
    return f"The {better} score ranks clearly better ({figures})."


def where_judged(findings: Findings) -> str:
    """The start of a sentence on what to expect."""
    if findings.holdout:
        return "On the held-out rows"
    return "In cross-validation" if findings.cross_validated else "On the rows fitted"


def explain_validation(findings: Findings) -> str:
    """Whether the fit carries over to rows that the model has not seen."""
    tested = findings.unseen
    if tested is None:
        return (
            "The data is too thin to cross-validate, so every figure comes from the rows fitted, "
            "and flatters the model."
        )
    sentence = (
        f"{where_judged(findings)} the AUC is {rounded(tested.auc, 3)}, against "
        f"{rounded(findings.auc, 3)} on the rows fitted."
    )
    if math.isnan(tested.auc):
        return "The held-out rows do not have both outcomes, so they give no AUC."
    if tested.auc < 0.5:
        return f"{sentence} The model does no better than guessing on rows that it has not seen."
    return (
        f"{sentence} Expect the lower figure on new data."
        if findings.auc - tested.auc > _WORTH_MENTIONING
        else sentence
    )
