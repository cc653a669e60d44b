"""A scorecard as sentences, terminal text and plain data."""

import math
from dataclasses import asdict
from typing import Any

from xl_logit.explain.figures import count_text, percent, rounded, value_text
from xl_logit.explain.layout import paragraph, text_table
from xl_logit.explain.quality import where_judged
from xl_logit.model.card import Card
from xl_logit.model.card_figures import Scorecard

BAND_HEADERS = "Cases", "Event rate", "Weight of evidence", "Points"
CUT_OFF_HEADERS = "Cut-off", "Approved", "Event rate if approved", "Events turned away"
SCALING = (
    "More points are safer: {points} means odds of {odds} to 1 against {event}, and each {pdo} "
    "more double those odds."
)
EVIDENCE = "A weight of evidence above 0 marks a band with more than its share of the events."
_LABEL_WIDTH = 42


def explain_scaling(card: Card, event: str) -> str:
    figures = {name: value_text(value) for name, value in asdict(card.scaling).items()}
    return SCALING.format(event=event, **figures)


def explain_cut_offs(scorecard: Scorecard) -> str:
    findings = scorecard.findings
    if findings.holdout:
        source = "These figures are from the held-out rows."
    elif findings.cross_validated:
        source = "Event rates are from cross-validation, approving the same share of cases."
    else:
        source = "These figures are from the rows fitted, so they flatter the card."
    return f"A case is approved if it has the cut-off's points or more. {source}"


def card_sections(scorecard: Scorecard, width: int) -> dict[str, list[str]]:
    card, findings = scorecard.card, scorecard.findings
    rows = [["", *BAND_HEADERS]]
    for each in _predictor_records(scorecard):
        value = rounded(each["information_value"], 3)
        rows.append([f"{each['predictor']} (information value {value})", *[""] * 4])
        for band in each["bands"]:
            first, *more = paragraph(band["band"], _LABEL_WIDTH, "  ")
            rows += [[first, *_band_cells(band)], *([f"  {line}", *[""] * 4] for line in more)]
    legend = (
        f"Add up one band of each predictor, for a total from {card.lowest} to {card.highest}. "
        f"{explain_scaling(card, findings.outcome.description)} {EVIDENCE}"
    )
    cuts = zip(*asdict(scorecard.cut_offs).values(), strict=True)
    cut_offs = [[f"{points:.0f}", *map(percent, shares)] for points, *shares in cuts]
    gini = f"{where_judged(findings)}, the Gini is {rounded(scorecard.gini, 3)}."
    return {
        "Scorecard": [*filter(None, text_table(rows, width)), *paragraph(legend, width)],
        "Cut-offs": [
            *text_table([CUT_OFF_HEADERS, *cut_offs], width),
            *paragraph(f"{explain_cut_offs(scorecard)} {gini}", width),
        ],
    }


def _band_cells(band: dict[str, Any]) -> list[str]:
    figures = [percent(band["rate"]), rounded(band["weight_of_evidence"], 3)]
    seen = ["", ""] if math.isnan(band["rate"]) else figures
    return [count_text(band["cases"]), *seen, str(band["points"])]


def card_record(scorecard: Scorecard) -> dict[str, Any]:
    card, cuts = scorecard.card, asdict(scorecard.cut_offs)
    return {
        **asdict(card.scaling),
        "lowest": card.lowest,
        "highest": card.highest,
        "gini": scorecard.gini,
        "predictors": _predictor_records(scorecard),
        "cut_offs": [dict(zip(cuts, row, strict=True)) for row in zip(*cuts.values(), strict=True)],
    }


def card_rows(scorecard: Scorecard) -> list[dict[str, Any]]:
    """Each band, with what is said of its predictor."""
    predictors = _predictor_records(scorecard)
    return [band | each for each in predictors for band in each.pop("bands")]


def _predictor_records(scorecard: Scorecard) -> list[dict[str, Any]]:
    card, keys = scorecard.card, ("cases", "events", "rate", "weight_of_evidence", "points")
    records = []
    for name, tally in scorecard.tallies.items():
        columns = tally.cases, tally.events, tally.rates, tally.weight_of_evidence
        rows = zip(card.predictors[name].bands, *columns, card.points[name], strict=True)
        bands = [
            {"band": band.label, "levels": band.levels, "spans": band.spans}
            | dict(zip(keys, figures, strict=True))
            for band, *figures in rows
        ]
        records.append(
            {"predictor": name, "information_value": tally.information_value, "bands": bands}
        )
    return records
