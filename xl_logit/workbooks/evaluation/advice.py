"""The cells of Threshold and Performance that others read, and live sentences about them."""

from dataclasses import dataclass, replace

from xl_logit.explain import quality
from xl_logit.explain.figures import percent
from xl_logit.explain.slots import fill
from xl_logit.model.performance import Performance
from xl_logit.stats.confusion import confusion_at
from xl_logit.stats.gains import gains
from xl_logit.stats.ranking import Ranking
from xl_logit.stats.roc import area_under_curve
from xl_logit.stats.thresholds import cheapest_threshold, recommended_threshold
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.kit import Formula, count_text, counted_text, decimal_text, either, sentence
from xl_logit.workbooks.sentences import NOTHING, Words, first_of, live, plain_text


@dataclass(frozen=True)
class EvaluationCells:
    threshold: Formula
    cases: Formula
    events: Formula
    flagged: Formula
    caught: Formula
    false_alarms: Formula
    accuracy: Formula
    baseline: Formula
    sensitivity: Formula
    auc: Formula
    costs_given: Formula
    recommended: Formula
    """A dash until the costs are given."""
    cost_advice: Formula
    unseen: "EvaluationCells | None" = None
    """The same in cross-validation."""

    @property
    def expected(self) -> "EvaluationCells":
        return self.unseen or self

    def at_threshold(self, opening: str = "A") -> Formula:
        worded = {
            "threshold": threshold_text(self.threshold),
            "events": counted_text(self.events.text, self.events.value, "event"),
            "false_alarms": counted_text(
                self.false_alarms.text, self.false_alarms.value, "false alarm"
            ),
        }
        return live(quality.SHEET_CONFUSION, a=opening, **vars(self) | worded)

    def if_costed(self, words: Words, otherwise: Words) -> Formula:
        return either(self.costs_given.text, self.costs_given.value, words, otherwise)


def evaluation_cells(ranking: Ranking, decision: Decision) -> EvaluationCells:
    matrix, costs = confusion_at(ranking, decision.threshold), decision.costs
    return EvaluationCells(
        decision.cell,
        Formula("total_cases", matrix.total),
        Formula("total_events", matrix.events),
        Formula("true_positives+false_positives", matrix.flagged),
        Formula("true_positives", matrix.true_positives),
        Formula("false_positives", matrix.false_positives),
        Formula("model_accuracy", matrix.accuracy),
        Formula("model_baseline", matrix.baseline),
        Formula("model_sensitivity", matrix.sensitivity),
        Formula("model_auc", area_under_curve(ranking)),
        Formula("cost_given", costs is not None),
        Formula("recommended_threshold", recommended_threshold(*costs) if costs else NOTHING),
        _on_costs(quality.SHEET_COSTS, "cost", ranking, decision),
    )


def unseen_cells(cells: EvaluationCells, ranking: Ranking, decision: Decision) -> EvaluationCells:
    matrix = confusion_at(ranking, decision.threshold)
    return replace(
        cells,
        flagged=Formula("unseen_true_positives+unseen_false_positives", matrix.flagged),
        caught=Formula("unseen_true_positives", matrix.true_positives),
        false_alarms=Formula("unseen_false_positives", matrix.false_positives),
        accuracy=Formula("unseen_accuracy", matrix.accuracy),
        sensitivity=Formula("unseen_sensitivity", matrix.sensitivity),
        cost_advice=_on_costs(quality.SHEET_UNSEEN_COSTS, "unseen_cost", ranking, decision),
    )


def threshold_text(cell: Formula) -> Formula:
    """A percentage to one place, or to three for the small thresholds of rare events."""
    places = 3 if cell.value < 0.01 else 1
    shown = float(decimal_text("", round(100 * cell.value, 9), places).value)
    rounded = f"ROUND(ROUND(100*{cell.text},9),IF({cell.text}<0.01,3,1))"
    return sentence(plain_text(rounded, shown), "%")


def amount_text(name: str, value: float) -> Formula:
    whole, cents = count_text(name, value), decimal_text(name, value, 2)
    plain = f"OR(ABS({name})>=100,ABS({name}-ROUND({name},0))<1E-9)"
    return either(plain, abs(value) >= 100 or abs(value - round(value)) < 1e-9, whole, cents)


def _on_costs(template: str, prefix: str, ranking: Ranking, decision: Decision) -> Formula:
    costs = decision.prices
    found = {
        "recommended": recommended_threshold(*costs),
        "cheapest": cheapest_threshold(ranking, *costs),
    }
    slots = {key: threshold_text(Formula(f"{key}_threshold", at)) for key, at in found.items()}
    for key, at in (found | {"current": decision.threshold, "all": 0, "none": 2}).items():
        slots[f"cost_{key}"] = amount_text(
            f"{prefix}_{key}", confusion_at(ranking, at).cost(*costs)
        )
    differs = abs(decision.threshold - found["recommended"]) > 1e-9
    yours = sentence(slots.pop("cost_current"), " at your threshold, ")
    yours = either("ABS(threshold-recommended_threshold)>1E-9", differs, yours, "")
    return live(template, yours=yours, **slots)


def on_accuracy(accuracy: Formula, baseline: Formula) -> Formula:
    apart = either(
        f"{accuracy.text}>{baseline.text}", accuracy.value > baseline.value, "above", "below"
    )
    alike = f"ROUND({accuracy.text},3)=ROUND({baseline.text},3)"
    look_alike = percent(accuracy.value) == percent(baseline.value)
    relation = either(alike, look_alike, quality.NO_BETTER, apart)
    return live(quality.ACCURACY, accuracy=accuracy, relation=relation, baseline=baseline, of="of")


def on_auc(auc: Formula) -> Formula:
    verdicts = quality.WORSE_THAN_GUESSING, quality.GUESSING
    verdict = either(f"ROUND({auc.text},9)<0.5", round(auc.value, 9) < 0.5, *verdicts)
    return live(quality.SHEET_AUC, auc=auc, verdict=verdict)


def on_ranking(performance: Performance) -> Formula:
    """The twin of `quality.grade`, for the rows judged."""
    words = {least: fill(quality.RANKS, grade=grade) for least, grade in quality.GRADES.items()}
    choices = {"MIN(model_auc,auc_low)<=0.5": quality.NO_SKILL}
    choices |= {f"ROUND(model_auc,3)>={least}": said for least, said in words.items() if least}
    return replace(first_of(choices, words[0]), value=quality.grade(performance))


def on_gains(ranking: Ranking) -> Formula:
    shares = gains(ranking).share_of_events
    first, first_three = (Formula(f"INDEX(gains_caught,{at})", shares[at - 1]) for at in (1, 3))
    return live(quality.SHEET_GAINS, first=first, first_three=first_three)
