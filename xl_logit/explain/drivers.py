"""The predictors that matter most, in words."""

from xl_logit.explain.bands import explain_rates
from xl_logit.explain.figures import rounded
from xl_logit.explain.odds import change_text, explain_crossing, explain_odds_ratio
from xl_logit.explain.shapes import explain_shape
from xl_logit.model.bands import Bands
from xl_logit.model.drivers import Driver
from xl_logit.model.findings import Findings
from xl_logit.model.marginal import MarginalEffect
from xl_logit.model.odds_ratios import OddsRatio, kind_of_comparison
from xl_logit.wording import listing

_MOST_SHOWN = 3
_MOST_DRIVERS = 5


def strongest_drivers(findings: Findings) -> list[Driver]:
    return [driver for driver in findings.drivers if driver.leads][:_MOST_DRIVERS]


def explain_driver(findings: Findings, driver: Driver, name: str | None = None) -> str:
    """The plain rates of the driver, or of its partner `name`, and then what the model adds."""
    name = name or driver.name
    bands = driver.bands if name == driver.name else findings.bands(name)
    sentences = [explain_rates(bands, findings.outcome.description)]
    if partners := [other for other in driver.names if other != name]:
        sentences.append(f"It overlaps with {listing(partners, most=2)}, so they count as one.")
    test = findings.evidence.groups[driver.names]
    if not test.degrees_of_freedom:
        return f"{name} adds nothing to the other predictors."
    if not driver.clear and test.p_value < 1 - findings.confidence:
        sentences.append("It passes its own test, as a few of so many predictors may by chance.")
    elif not driver.clear:
        sentences.append("Given the other predictors, it does not stand out from chance.")
    elif driver.reversed:
        sentences.append("With the other predictors held fixed, its effect runs the other way.")
    elif findings.shrunk:
        sentences.append(explain_shape(findings, name, bands.direction if partners else 0))
    elif name not in findings.overlaps:
        sentences += _adjusted(findings, bands)
    return " ".join(filter(None, sentences))


def explain_no_driver(findings: Findings) -> str:
    if findings.evidence.model_is_clear:
        return "No single predictor stands out, though together they do."
    return "No predictor stands out from chance."


def _adjusted(findings: Findings, bands: Bands) -> list[str]:
    name = bands.name
    own = (ratio for ratio in findings.odds_ratios if ratio.predictor.name == name)
    ratios = [ratio for ratio in own if ratio.estimate.clear and _bears_out(ratio, bands)]
    crossings = [c for c in findings.crossings if c.predictor == name and c.within_data]
    return [
        *(explain_odds_ratio(findings, ratio) for ratio in _telling(ratios)),
        *map(explain_crossing, crossings if len(crossings) == 1 else []),
    ]


def _bears_out(ratio: OddsRatio, bands: Bands) -> bool:
    """Whether it says of the plain rates that they hold with the other predictors fixed."""
    if ratio.group or ratio.change == "curve":
        return True
    if ratio.estimate.separated and ratio.predictor.discrete:
        return False
    if ratio.change == "band":
        return ratio.end == bands.bands[bands.extremes[ratio.estimate.value < 0]].words
    if not ratio.predictor.levels:
        return ratio.change != "blank" and ratio.estimate.value * bands.direction > 0
    high, low = (bands.bands[place].levels for place in bands.extremes)
    return ratio.end in (high if ratio.estimate.value > 0 else low)


def _telling(ratios: list[OddsRatio]) -> tuple[OddsRatio, ...]:
    """The clearest comparison; if it varies by group or along a curve, from end to end."""
    if not ratios:
        return ()
    clearest = max(ratios, key=lambda ratio: abs(ratio.estimate.z))
    if clearest.change == "curve":
        alike = [r for r in ratios if r.change == "curve" and r.group == clearest.group]
    else:
        alike = [r for r in ratios if (r.start, r.end) == (clearest.start, clearest.end)]
    if len(alike) <= _MOST_SHOWN - (clearest.change == "curve"):
        return tuple(alike)
    by_size = sorted(range(len(alike)), key=lambda index: alike[index].estimate.value)
    return tuple(alike[index] for index in sorted((by_size[0], by_size[-1])))


def explain_marginal_effect(effect: MarginalEffect, event: str) -> str:
    predictor, estimate = effect.predictor, effect.estimate
    if effect.level is None or effect.reference is None:
        step, subject = predictor.step, change_text(predictor.name, "step", 0, predictor.step)
    else:
        change = kind_of_comparison(predictor)
        step, subject = 1, change_text(predictor.name, change, effect.reference, effect.level)
    if not estimate.clear:
        return f"On average, {subject} has no clear association with the probability of {event}."
    points = rounded(100 * (abs(estimate.value) * step), 1)
    direction = "higher" if estimate.value > 0 else "lower"
    return (
        f"On average, {subject} is associated with a probability of {event} that is "
        f"{points} percentage points {direction}."
    )
