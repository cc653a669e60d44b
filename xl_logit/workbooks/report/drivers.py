"""The sheet Drivers: each predictor's event rates, with the model's line over them."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.explain.bands import band_labels
from xl_logit.explain.drivers import explain_driver
from xl_logit.explain.shapes import explain_rule
from xl_logit.model.drivers import Driver
from xl_logit.model.findings import Findings
from xl_logit.wording import counted, elided
from xl_logit.workbooks.kit import Axis, Book, Chart, Page, Series, SheetColumn, SheetTable, styles
from xl_logit.workbooks.kit.charts import Look
from xl_logit.workbooks.labels import short

MOST_ROWS = 16
MOST_CHARTS = 40
_CHART_ROWS = 12
_PRINTED_HEIGHT = 1_230  # points, on a page that is scaled to the sheet's width
_SEEN = "A9B8C6"
_LETTERS_ON_AN_AXIS = 130


@dataclass(frozen=True)
class _Rates:
    labels: list[str]
    cases: Floats
    events: Floats
    expected: Floats


def write_drivers(book: Book, model: Findings) -> None:
    page = book.page("Drivers", [25, 9, 9, 10, 9, 2, 92], landscape=False)
    event = short(model.outcome.description)
    page.title(
        f"What drives {event}",
        "Each predictor, strongest first. Columns are the rates seen in the rows fitted, and the "
        "model's rate lies over them. Where the two part, the model misses something. These are "
        "associations, not causes, and fixed figures.",
    )
    workings = Page(book.sheet("Axes", hidden=True))
    driver_of = {name: driver for driver in model.drivers for name in driver.names}
    top = 1
    for place, name in enumerate(model.strongest_first, start=1):
        rates = _rates(model, name)
        rows = max(len(rates.labels) + 1, _CHART_ROWS * (place <= MOST_CHARTS)) + 5
        if sum(map(page.sheet.row_height, range(top, page.row + rows))) > _PRINTED_HEIGHT:
            page.page_break()
            top = page.row
        page.heading(f"{place}. {short(name)}{_standing(driver_of[name], name)}")
        page.text(explain_driver(model, driver_of[name], name))
        page.gap(6)
        left, _, right = page.split(5, 1, 1)
        table = _write_rates(left, rates)
        if place <= MOST_CHARTS:
            chart = _chart(workings, model, name, rates, table)
            right.chart(chart, max(left.row - right.row, _CHART_ROWS))
        page.resume(left, right)
    if model.pair_rules:
        page.heading("Pairs that act together")
        for rule in model.pair_rules:
            page.text(explain_rule(rule))


def _standing(driver: Driver, name: str) -> str:
    if name != driver.name:
        return f" (counted with {short(driver.name)})"
    if not driver.leads:
        return ""
    strength = f"{driver.strength:.0%}" if driver.strength >= 0.01 else "under 1%"
    return f" ({strength} of the model's strength)"


def _rates(model: Findings, name: str) -> _Rates:
    """Of a long list of levels, the smallest share one row."""
    bands = model.bands(name)
    means = bands.means(model.probability, model.design.values[name], model.population)
    labels, sums = band_labels(bands), [bands.cases, bands.events, means * bands.cases]
    if len(labels) <= MOST_ROWS:
        return _Rates(labels, *sums)
    order = np.argsort(-bands.cases, kind="stable")
    kept, rest = np.sort(order[: MOST_ROWS - 1]), order[MOST_ROWS - 1 :]
    others = counted(sum(len(bands.bands[place].levels) for place in rest), "other level")
    return _Rates(
        [*(labels[place] for place in kept), f"({others})"],
        *(np.append(column[kept], column[rest].sum()) for column in sums),
    )


def _write_rates(page: Page, rates: _Rates) -> SheetTable:
    count = (styles.COUNT if rates.cases.sum() >= 100 else styles.DECIMAL_2).but(shrink=True)
    seen = rates.events / rates.cases
    rate = styles.PERCENT.but(format="0.0%" if seen.max() >= 0.02 else "0.00#%")
    return page.table(
        [
            SheetColumn("", list(map(short, rates.labels)), styles.TEXT, key="label"),
            SheetColumn("Cases", rates.cases, count),
            SheetColumn("Events", rates.events, count),
            SheetColumn("Rate seen", seen, rate.but(bold=True), key="seen"),
            SheetColumn("Model", rates.expected / rates.cases, rate, key="model"),
        ]
    )


def _chart(workings: Page, model: Findings, name: str, rates: _Rates, table: SheetTable) -> Chart:
    room = _LETTERS_ON_AN_AXIS // len(rates.labels)
    labels = table["label"]
    numbers = not model.equation.variables[name].levels
    if not numbers and max(map(len, labels.values)) > 2 * room:
        cut = [elided(label, 2 * room) for label in labels.values]
        labels = workings.table([SheetColumn(name, cut, key="label")])["label"]
    event, name = elided(model.outcome.description, 36), elided(name, 36)
    highest = max(*table["seen"].values, *table["model"].values)
    form = "0%" if highest >= 0.1 else "0.0%" if highest >= 0.01 else "0.00#%"
    look: Look = "line and points" if numbers else "points"
    return Chart(
        f"Rate of {event} by {name}" if len(event + name) < 56 else f"Event rate by {name}",
        f"Columns of the event rate seen in each band of {name}, with the model's rate over them.",
        Axis(name, grid=False),
        Axis(f"Rate of {elided(event, 20)}", 0, 1 if highest > 0.85 else None, form),
        [
            Series("Rate seen", labels, table["seen"], _SEEN),
            Series("The model", labels, table["model"], styles.ORANGE, look),
        ],
        bars=True,
        legend="r",
    )
