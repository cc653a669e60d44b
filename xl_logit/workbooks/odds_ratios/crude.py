"""Crude beside adjusted odds ratios, as a paper's table has them."""

import math

from xl_logit.explain.figures import confidence_text
from xl_logit.model.crude import crude_ratios
from xl_logit.model.estimates import Estimate
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.workbooks.kit import Page, SheetColumn, styles
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.odds_ratios.fitted_effects import usual_comparison
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.sentences import NOTHING

_RATIO = styles.RATIO.but(shrink=True, align="right").as_fixed()
_REMARK = styles.TEXT.but(size=9, indent=1)


def write_crude_and_adjusted(page: Page, findings: Findings, ratios: list[OddsRatio]) -> None:
    if len(findings.predictors) < 2 or not ratios:
        return
    crude = crude_ratios(ratios, findings.design, findings.dataset.cases, findings.confidence)
    adjusted = [ratio.estimate for ratio in ratios]
    page.heading("Crude and adjusted odds ratios")
    blanks = " A blank's crude ratio is against all the rows that have a number."
    page.note(
        "Crude takes each predictor alone, and adjusted holds the others fixed. Both stay at the "
        f"step shown, with {confidence_text(findings.confidence)} limits. A dash is a ratio too "
        f"one-sided to give.{blanks if any(r.change == 'blank' for r in ratios) else ''}"
    )
    remarks = [
        _remark(*pair, overlaps=ratio.predictor.name in findings.overlaps)
        for ratio, *pair in zip(ratios, crude, adjusted, strict=True)
    ]
    columns = [
        SheetColumn("Predictor", [short(ratio.predictor.name) for ratio in ratios], styles.STRONG),
        SheetColumn("Comparison", list(map(usual_comparison, ratios)), styles.TEXT.but(size=10)),
        *_ratio_columns("Crude", crude),
        *_ratio_columns("Adjusted", adjusted),
        SheetColumn("Note", remarks, _REMARK, span=page.columns - 8),
    ]
    table = page.table(columns)
    for kind in ("crude", "adjusted"):
        first = table[f"{kind}_ratios"]
        scales.tell_from_one(page, page.sheet.area(first.top, first.left, len(first), 3))


def _ratio_columns(kind: str, estimates: list[Estimate]) -> list[SheetColumn]:
    figures = ((e.odds_ratio, e.odds_ratio_low, e.odds_ratio_high) for e in estimates)
    ratios, lows, highs = (
        [figure if math.isfinite(figure) else NOTHING for figure in column]
        for column in zip(*figures, strict=True)
    )
    return [
        SheetColumn(kind, ratios, _RATIO.but(bold=True), name=f"{kind.lower()}_ratios"),
        SheetColumn("Lower\nlimit", lows, _RATIO),
        SheetColumn("Upper\nlimit", highs, _RATIO),
    ]


def _remark(crude: Estimate, adjusted: Estimate, *, overlaps: bool) -> str:
    remarks = ["It overlaps with other predictors."] * overlaps
    if crude.clear and adjusted.clear and crude.value * adjusted.value < 0:
        remarks.append("Adjusting reverses it.")
    return " ".join(remarks)
