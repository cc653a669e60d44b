"""Live sentences about the threshold and the ranking, for Summary, Threshold and Performance."""

from xl_logit.stats.confusion import confusion_at
from xl_logit.stats.gains import gains
from xl_logit.stats.ranking import Ranking
from xl_logit.stats.roc import area_under_curve
from xl_logit.stats.thresholds import cheapest_threshold, recommended_threshold
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.kit import (
    Formula,
    count_text,
    counted_text,
    decimal_text,
    either,
    percent_text,
    sentence,
)
from xl_logit.workbooks.labels import plain_text


def threshold_text(expression: str, value: float) -> Formula:
    """To four places, or to six for the small thresholds of rare events."""
    shown = float(decimal_text(expression, value, 6 if value < 0.01 else 4).value)
    return plain_text(f"ROUND({expression},IF({expression}<0.01,6,4))", shown)


def _amount(expression: str, value: float) -> Formula:
    whole, cents = count_text(expression, value), decimal_text(expression, value, 2)
    return either(
        f"OR({expression}>=100,{expression}=INT({expression}))",
        value >= 100 or value % 1 == 0,
        whole,
        cents,
    )


def at_threshold(ranking: Ranking, decision: Decision, opening: str = "A") -> Formula:
    matrix = confusion_at(ranking, decision.threshold)
    return sentence(
        f"{opening} threshold of ",
        threshold_text("threshold", decision.threshold),
        " flags ",
        count_text("true_positives+false_positives", matrix.flagged),
        " of ",
        count_text("total_cases", matrix.total),
        " cases. It catches ",
        count_text("true_positives", matrix.true_positives),
        " of ",
        counted_text("total_events", matrix.events, "event"),
        " (",
        percent_text("model_sensitivity", matrix.sensitivity),
        ") and raises ",
        counted_text("false_positives", matrix.false_positives, "false alarm"),
        ".",
    )


def on_costs(ranking: Ranking, decision: Decision, without_costs: str) -> Formula:
    costs = decision.prices
    recommended, cheapest = recommended_threshold(*costs), cheapest_threshold(ranking, *costs)

    def cost_at(name: str, threshold: float) -> Formula:
        return _amount(f"cost_{name}", confusion_at(ranking, threshold).cost(*costs))

    advice = sentence(
        "Your costs recommend a threshold of ",
        threshold_text("recommended_threshold", recommended),
        ". Mistakes on these cases would then cost ",
        cost_at("recommended", recommended),
        ", against ",
        cost_at("current", decision.threshold),
        " at your threshold, ",
        cost_at("all", 0),
        " for flagging everyone and ",
        cost_at("none", 2),
        " for flagging no one. The cheapest threshold in this data, which is partly luck, is ",
        threshold_text("cheapest_threshold", cheapest),
        " (",
        cost_at("cheapest", cheapest),
        ").",
    )
    return either("cost_given", decision.costs is not None, advice, without_costs)


def on_auc(ranking: Ranking) -> Formula:
    auc = area_under_curve(ranking)
    return sentence(
        "Take one event and one non-event at random: the event has the higher probability ",
        percent_text("model_auc", auc),
        " of the time. ",
        either(
            "ROUND(model_auc,9)<0.5",
            round(auc, 9) < 0.5,
            "That is worse than guessing: check that the right outcome is the event.",
            "Guessing gives 50%.",
        ),
    )


def on_gains(ranking: Ranking) -> Formula:
    table = gains(ranking)
    return sentence(
        "The tenth of cases with the highest probabilities holds ",
        percent_text("INDEX(gains_caught,1)", table.share_of_events[0]),
        " of the events, and the top three tenths hold ",
        percent_text("INDEX(gains_caught,3)", table.share_of_events[2]),
        ".",
    )
