"""Average effects on probability, in a table of their own so that none is read as an odds ratio."""

import numpy as np

from xl_logit.explain.figures import value_text
from xl_logit.explain.slots import fill
from xl_logit.model.findings import Findings
from xl_logit.model.marginal import MarginalEffect
from xl_logit.workbooks.kit import Formula, Page, SheetColumn, styles
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.odds_ratios.fitted_effects import strongest_first
from xl_logit.workbooks.odds_ratios.wording import MORE, VERSUS

_POINTS = styles.NUMBER.but(format="+#,##0.00;-#,##0.00;0.00")
_ESTIMATE = _POINTS.but(bold=True).as_fixed()


def write_average_effects(page: Page, findings: Findings, z: Formula) -> None:
    effects = strongest_first(findings, findings.marginal_effects)
    if not effects:
        return
    page.heading("Average effects on probability")
    event = short(findings.outcome.description)
    page.note(
        f"Not odds: percentage points added to the probability of {event}, "
        "averaged over the fitted rows. For a number it is the slope, scaled to the step shown."
    )
    scales = np.array(
        [100 * (item.predictor.step if item.level is None else 1) for item in effects]
    )
    points = scales * [item.estimate.value for item in effects]
    errors = scales * [item.estimate.std_error for item in effects]
    low = Formula(f"[@average_effects]-{z.text}*[@error]", points - z.value * errors)
    high = Formula(f"[@average_effects]+{z.text}*[@error]", points + z.value * errors)
    columns = [
        SheetColumn("Predictor", [short(item.predictor.name) for item in effects], styles.STRONG),
        SheetColumn("Comparison", list(map(_comparison, effects)), styles.TEXT.but(size=10)),
        SheetColumn("Percentage points", points, _ESTIMATE, name="average_effects"),
        SheetColumn("Standard error", errors, styles.DECIMAL_2.as_fixed(), key="error"),
        SheetColumn("Lower\nlimit", low, _POINTS),
        SheetColumn("Upper\nlimit", high, _POINTS),
        SheetColumn(
            "p-value", [item.estimate.p_value for item in effects], styles.P_VALUE.as_fixed()
        ),
    ]
    page.table(columns)


def _comparison(effect: MarginalEffect) -> str:
    if effect.level is None or effect.reference is None:
        return fill(MORE, size=value_text(effect.predictor.step))
    return fill(
        VERSUS, end=short(value_text(effect.level)), start=short(value_text(effect.reference))
    )
