"""Each column alone: as plain data, as a table and as text for a terminal."""

import math
from typing import Any

from xl_logit.explain.bands import band_labels, band_records
from xl_logit.explain.figures import confidence_text, percent, ratio_text, rounded, value_text
from xl_logit.explain.layout import bullets, paragraph, text_table, under_headings
from xl_logit.explain.reading import reading_notes
from xl_logit.explain.record import Record, plain_data
from xl_logit.explain.sampling import rate_text
from xl_logit.model.crude import UNDEFINED
from xl_logit.model.screening import ColumnAlone, CrudeRatio, Screening
from xl_logit.wording import counted, listing, printable, shortened

# The customary bars for information value in credit scoring.
_LINKS = {"strong": 0.3, "medium": 0.1, "weak": 0.02, "very weak": -math.inf}
_MOST_IN_DETAIL = 30


def read_as(column: ColumnAlone) -> str:
    levels = column.predictor.levels
    return f"category, {counted(len(levels), 'level')}" if levels else "number"


def link(column: ColumnAlone) -> str:
    """How strongly it goes with the outcome, in a word or two."""
    if column.leaks:
        return "likely leakage"
    value = column.bands.information_value
    return next(word for word, bar in _LINKS.items() if value >= bar) if column.clear else "unclear"


def comparison(crude: CrudeRatio | None) -> str:
    if crude is None:
        return ""
    if crude.change == "step":
        return f"per {value_text(crude.end)}"
    return f"{value_text(crude.end)} against {value_text(crude.start)}"


def column_record(column: ColumnAlone) -> Record:
    """The crude odds ratio is the clearest of the column's `odds_ratios`."""
    return {
        "column": column.predictor.name,
        "read_as": read_as(column),
        "blanks": column.blanks,
        "information_value": column.bands.information_value,
        "auc": column.auc,
        "link": link(column),
        "p_value": column.p_value,
        **_ratio_record(column.clearest),
        "odds_ratios": list(map(_ratio_record, column.ratios)),
        "bands": band_records(column.bands),
    }


def screening_record(screening: Screening) -> Record:
    dataset = screening.dataset
    content = {
        "outcome": dataset.outcome.column,
        "event": dataset.outcome.event,
        "n": dataset.cases.observed.total,
        "events": dataset.cases.observed.events,
        "confidence": screening.options.confidence,
        "left_out": {name: why.text for name, why in dataset.left_out.items()},
        "notes": _notes(screening),
        "columns": list(map(column_record, screening.columns)),
    }
    return plain_data(content)


def screening_text(screening: Screening, width: int) -> str:
    columns, event = screening.columns, screening.dataset.outcome.description
    legend = (
        "IV is the information value. A number's AUC and odds ratio leave out its blanks. A link "
        "is unclear if chance could explain it among this many columns. A column that is weak "
        "alone may still add to a model, and a strong one may repeat another."
    )
    details = [line for column in columns[:_MOST_IN_DETAIL] for line in _detail(column, width)]
    if len(columns) > _MOST_IN_DETAIL:
        rest = f"For the other {len(columns) - _MOST_IN_DETAIL:,}, add --json or --predictors."
        details += paragraph(rest, width)
    sections = {
        "Each column alone, strongest first": [
            *paragraph(_overview(screening), width),
            "",
            *_ranking(screening, width),
            "",
            *paragraph(legend, width),
        ],
        printable(f"Rate of {event}"): details[: len(details) - (details[-1:] == [""])],
        "Notes": bullets(_notes(screening), width),
    }
    return under_headings(sections)


def _ratio_record(crude: CrudeRatio | None) -> dict[str, Any]:
    estimate = crude.estimate if crude else UNDEFINED
    return {
        "comparison": comparison(crude),
        "odds_ratio": estimate.odds_ratio,
        "odds_ratio_low": estimate.odds_ratio_low,
        "odds_ratio_high": estimate.odds_ratio_high,
    }


def _overview(screening: Screening) -> str:
    cases, rate = screening.dataset.cases.observed, screening.options.population_rate
    size = counted(cases.total, "row" if cases.weights is None else "case")
    return (
        f"Of {size}, {cases.events:,} ({percent(cases.rate)}) had "
        f"{screening.dataset.outcome.description}. Odds ratios are crude, with "
        f"{confidence_text(screening.options.confidence)} limits: no other column is held fixed."
        f"{f' Rates are those of a population where it is {rate_text(rate)}.' if rate else ''}"
    )


def _ranking(screening: Screening, width: int) -> list[str]:
    rows = [["Column", "Read as", "Blanks", "IV", "AUC", "Link", "Odds ratio"]]
    for column in screening.columns:
        kind = read_as(column).removeprefix("category, ")
        figures = rounded(column.bands.information_value, 3), rounded(column.auc, 3), link(column)
        crude = ratio_text(column.clearest.estimate.odds_ratio) if column.clearest else "undefined"
        rows.append([column.predictor.name, kind, f"{column.blanks:,}", *figures, crude])
    remarks = ["", *(comparison(column.clearest) for column in screening.columns)]
    return text_table(rows, width, remarks)


def _detail(column: ColumnAlone, width: int) -> list[str]:
    bands = column.bands
    rows = [[shortened(bands.name, 44), "Cases", "Events", "Rate"]]
    for label, *figures, rate in zip(
        band_labels(bands), bands.cases, bands.events, bands.rates, strict=True
    ):
        rows.append([f"  {label}", *(rounded(figure, 0) for figure in figures), percent(rate)])
    lines = text_table(rows, width)
    if crude := column.clearest:
        e = crude.estimate
        ratio, low, high = map(ratio_text, (e.odds_ratio, e.odds_ratio_low, e.odds_ratio_high))
        lines += paragraph(
            f"Odds ratio, {comparison(crude)}: {ratio} ({low} to {high})", width, "  "
        )
    return [*lines, ""]


def _notes(screening: Screening) -> list[str]:
    dataset = screening.dataset
    notes = [*dataset.table.notes, *(note.text for note in reading_notes(dataset))]
    if dataset.dropped.rows:
        blank = listing(dataset.dropped.by_column, "or")
        notes.append(f"Not used, as {blank} is blank: {counted(dataset.dropped.rows, 'row')}.")
    if dataset.held_out is not None:
        notes.append(f"Not used, as they are held out: {counted(dataset.held_out.rows, 'row')}.")
    if dataset.cases.sampling_weights is not None:
        notes.append("The weights are sampling weights, scaled to average 1.")
    if dataset.cluster is not None:
        notes.append(f"Limits and links allow for rows that share {dataset.cluster.name}.")
    if dataset.left_out:
        reasons = (f"{name} {why.text}" for name, why in dataset.left_out.items())
        notes.append(f"Left out: {listing(reasons, most=50)}.")
    return notes
