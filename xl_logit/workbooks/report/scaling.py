"""The live inputs of a scorecard's scaling, and the formula twins of `Card`'s arithmetic."""

import math
from dataclasses import asdict

from xl_logit.model.card import Card
from xl_logit.options import SCALING_LIMITS
from xl_logit.workbooks.kit import Between, Formula, Page, SheetColumn
from xl_logit.workbooks.prediction.points import SOUND
from xl_logit.workbooks.sentences import NOTHING

SCALING_CELLS = {"points": "base_points", "odds": "base_odds", "pdo": "double_points"}
CARD_POINTS = "card_points"
_LABELS = {
    "points": "Points at the base odds",
    "odds": "Base odds: non-events for each event",
    "pdo": "Points to double the odds",
}


def write_inputs(page: Page, card: Card) -> None:
    for option, value in asdict(card.scaling).items():
        rule = Between(*SCALING_LIMITS[option])
        page.field(_LABELS[option], value, name=SCALING_CELLS[option], rule=rule)


def write_workings(page: Page, card: Card) -> dict[str, list[Formula]]:
    """Returns the formulas of each predictor's points."""
    within = (
        f"ISNUMBER({cell}),{cell}>={SCALING_LIMITS[option][0]},{cell}<={SCALING_LIMITS[option][1]}"
        for option, cell in SCALING_CELLS.items()
    )
    lowest = f"INT({_points_at('worst_log_odds')}+0.5)"
    cells = {
        SOUND: Formula(f"IFERROR(AND({','.join(within)}),FALSE)", True),
        "worst_log_odds": card.worst_log_odds,
        "points_factor": if_sound("double_points/LN(2)", card.factor),
        "lowest_points": if_sound(lowest, card.lowest),
    }
    for name, content in cells.items():
        page.field(name, content, name=name)
    ranges = [each.worst - each.best for each in card.predictors.values()]
    widest = page.table([SheetColumn("Ranges", ranges, key="ranges")], ruled=False)["ranges"]
    highest = f"lowest_points+SUMPRODUCT(INT(points_factor*{widest}+0.5))"
    page.field("highest_points", if_sound(highest, card.highest), name="highest_points")
    formulas = {}
    for place, (name, each) in enumerate(card.predictors.items()):
        safer = [each.worst - band.log_odds for band in each.bands]
        gaps = page.table([SheetColumn("Safer by", safer, key="gaps")], ruled=False)["gaps"]
        share = f"INT((lowest_points+{place})/{len(card.predictors)})"
        formulas[name] = [
            if_sound(f"{share}+INT(points_factor*{gaps[at]}+0.5)", points)
            for at, points in enumerate(card.points[name])
        ]
    return formulas


def rescaled_cut_off(card: Card, points: float) -> Formula:
    """The cut-off that draws the line at the same odds, under any scaling."""
    line = (card.scaling.points - (points - 0.5)) / card.factor - math.log(card.scaling.odds)
    return if_sound(f"INT({_points_at(f'({line:.12f})')})+1", points)


def points_at_threshold(card: Card, threshold: Formula) -> Formula:
    text, value = threshold.text, threshold.value
    points = card.exact_points(math.log(value / (1 - value))) if 0 < value < 1 else math.nan
    exact = _points_at(f"LN({text}/(1-{text}))")
    return Formula(f'IF({SOUND},IFERROR({exact},"{NOTHING}"),"{NOTHING}")', points, NOTHING)


def if_sound(text: str, value: float) -> Formula:
    return Formula(f'IF({SOUND},{text},"{NOTHING}")', value)


def _points_at(log_odds: str) -> str:
    return f"base_points-points_factor*({log_odds}+LN(base_odds))"
