"""The table of LOGIT_SCREEN."""

import math

from xl_logit.explain.bands import band_labels
from xl_logit.explain.figures import percent
from xl_logit.explain.screening import comparison, link, read_as
from xl_logit.functions.returned import Rows, limit_headers, shortened, table
from xl_logit.model.screening import ColumnAlone, Screening


def screening_table(screening: Screening) -> Rows:
    dataset = screening.dataset
    header = [
        *("Column", "Read as", "Blanks", "Information value", "AUC", "Crude odds ratio"),
        *limit_headers(screening.options.confidence),
        *("Comparison", "Link", shortened(f"Rate of {dataset.outcome.description}")),
    ]
    unused = ([name, f"Left out: it {why.text}"] for name, why in dataset.left_out.items())
    return table(header, [*map(_row, screening.columns), *unused])


def _row(column: ColumnAlone) -> list[object]:
    bands, crude = column.bands, column.clearest
    ratio: list[object] = ["", "", "", "Undefined"]
    if crude:
        e = crude.estimate
        ratio = [e.odds_ratio, e.odds_ratio_low, e.odds_ratio_high, shortened(comparison(crude))]
    rates = zip(band_labels(bands), bands.rates, strict=True)
    return [
        *(bands.name, read_as(column), column.blanks, bands.information_value),
        "" if math.isnan(column.auc) else column.auc,
        *ratio,
        link(column),
        shortened("; ".join(f"{label}: {percent(rate)}" for label, rate in rates)),
    ]
