"""The table of LOGIT_POINTS."""

from typing import Any

from xl_logit.functions.arguments import optional_number
from xl_logit.functions.ranges import required
from xl_logit.functions.returned import Rows, shortened, table
from xl_logit.functions.typed_model import whole_model
from xl_logit.model.card import card_of
from xl_logit.options import Scaling, taken


def scaling_of(points: Any, odds: Any, pdo: Any) -> Scaling | None:
    typed = {"points": points, "odds": odds, "pdo": pdo}
    return taken(Scaling, {name: optional_number(name, cell) for name, cell in typed.items()})


def points_table(fit: Any, scaling: Scaling | None) -> Rows:
    card = card_of(whole_model(required("fit", fit)).equation, scaling or Scaling())
    rows = (
        [shortened(name), shortened(label), points]
        for name, each in card.predictors.items()
        for band, points in zip(each.bands, card.points[name], strict=True)
        for label in band.levels or [band.label]
    )
    return table(["Predictor", "Band", "Points"], rows)
