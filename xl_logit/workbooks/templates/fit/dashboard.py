"""The answer at the top of Start: a verdict, four figures, the drivers and the gains."""

import numpy as np

from xl_logit.wording import shortened
from xl_logit.workbooks.kit import (
    Axis,
    Chart,
    Formula,
    Page,
    Series,
    SheetColumn,
    SortedBars,
    Tile,
    either,
    styles,
    write_tiles,
)
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.sentences import NOTHING, Words, live
from xl_logit.workbooks.templates.fit.drivers import HIGH, LOW, MOST_DRIVERS
from xl_logit.workbooks.templates.fit.twin import ShownDriver, Twin

_CHART_ROWS = 12
_LONGEST_NAME, _LONGEST_BAND = 34, 22
_RATES = "{high_rate:.0%} at {high}, {low_rate:.0%} at {low}"


def _when_ok(text: str, value: float) -> Formula:
    return Formula(f'IF(fit_ok,{text},"{NOTHING}")', value)


def _if_ok(words: Words, otherwise: Words = "") -> Formula:
    return either("fit_ok", True, words, otherwise)


def verdict(model: ModelCells, twin: Twin) -> Formula:
    strongest = twin.drivers[0].name if twin.drivers else ""
    name = Formula("INDEX(slot_names,INDEX(driver_slots,1))", strongest)
    lead = either(
        "INDEX(driver_slots,1)>0",
        bool(strongest),
        live(" Strongest driver: {name}.", name=name),
        "",
    )
    useful = live(
        "On new rows, expect the top tenth of the list to hold {caught:.0%} of those with {event}, "
        "against 10% by guessing.{lead}",
        caught=Formula("INDEX(expected_gains,2)", twin.expected_gains[1]),
        event=model.event,
        lead=lead,
    )
    useless = "On new rows this model does no better than guessing, so do not act on it."
    return _if_ok(either("fit_beats_guessing", True, useful, useless))


def write_figures(page: Page, model: ModelCells, twin: Twin) -> None:
    found = twin.findings
    fitted = live(
        "Guessing gives 0.5; the rows fitted, {auc:.3f}", auc=Formula("model_auc", found.auc)
    )
    events = live(
        "{events:.0f} had {event}", events=Formula("fit_events", found.events), event=model.event
    )
    waiting = int(twin.table[found.outcome.column].isna().sum())
    unused = live(
        "{waiting:.0f} with no outcome, {dropped:.0f} dropped for blanks",
        waiting=Formula("fit_rows-fit_known", waiting),
        dropped=Formula("fit_known-fit_rows_used", found.rows_dropped - waiting),
    )
    others = len(twin.table.columns) - 1
    columns = live(
        "of {others:.0f} columns; see the list below",
        others=Formula('COUNTIF(column_places,">0")-1', others),
    )
    tiles = [
        Tile(
            "AUC on unseen rows",
            _when_ok("fit_unseen_auc", twin.unseen_auc),
            styles.DECIMAL_3,
            _if_ok(fitted),
            "unseen_auc",
        ),
        Tile(
            "Event rate",
            _when_ok("fit_events/fit_rows_used", found.events / found.n),
            styles.PERCENT,
            _if_ok(events),
        ),
        Tile(
            "Rows used",
            Formula("fit_rows_used", found.n),
            styles.COUNT,
            _if_ok(unused),
            "rows_used",
        ),
        Tile(
            "Predictors",
            _when_ok("fit_predictors", len(found.predictors)),
            styles.COUNT,
            _if_ok(columns),
        ),
    ]
    write_tiles(page, tiles)


def draw_charts(page: Page, workings: Page, twin: Twin) -> None:
    left, right = page.split(10, 5)
    left.chart(_drivers(workings, twin), _CHART_ROWS)
    right.chart(_gains(workings, twin), _CHART_ROWS)
    page.resume(left, right)


def _drivers(workings: Page, twin: Twin) -> SortedBars:
    unused = ShownDriver("", 0, [("", 0), ("", 0)], 0)
    drivers = [*twin.drivers, *[unused] * MOST_DRIVERS][:MOST_DRIVERS]
    names, notes = map(list, zip(*map(_describe, range(1, MOST_DRIVERS + 1), drivers), strict=True))
    sizes = np.array([driver.size for driver in drivers], float)
    directions = np.array([driver.direction for driver in drivers])
    band = "INDEX(driver_high_bands,[@driver])"
    direction = f"INDEX(driver_is_number,[@driver])*(({band}={HIGH})-({band}={LOW}))"
    kinds = {
        1: ("Rises with it", styles.ORANGE),
        -1: ("Falls with it", styles.BLUE),
        0: ("Differs by group", styles.GREY),
    }
    columns = [
        SheetColumn("driver", np.arange(1, MOST_DRIVERS + 1), key="driver"),
        SheetColumn("name", names, name="driver_names"),
        SheetColumn("rates", notes, name="driver_rates"),
        SheetColumn("size", Formula("INDEX(driver_sizes,[@driver])", sizes), key="size"),
        *(
            SheetColumn(
                label,
                Formula(f"[@size]*({direction}={sign})", sizes * (directions == sign)),
                key=label,
            )
            for sign, (label, _) in kinds.items()
        ),
    ]
    feed = workings.table(columns)
    # Calc keeps the title that it loaded, so the title names nothing of the example.
    return SortedBars(
        "What matters most, and how often the event happened",
        "Bar chart of the strongest drivers, each with its highest and lowest plain event rate.",
        "Strength, with the other predictors held fixed",
        feed["driver_names"],
        feed["size"],
        feed["driver_rates"],
        [(label, feed[label], colour) for label, colour in kinds.values()],
    )


def _describe(at: int, driver: ShownDriver) -> tuple[Formula, Formula]:
    slot, slots = f"INDEX(driver_slots,{at})", {}
    for end, (label, rate) in zip(("high", "low"), driver.bands, strict=True):
        band = f"INDEX(driver_{end}_bands,{at}),{at}"
        text = short_text(f"INDEX(band_labels,{band})", _LONGEST_BAND)
        slots[end] = Formula(text, shortened(label, _LONGEST_BAND, "…"))
        slots[f"{end}_rate"] = Formula(f"INDEX(band_rates,{band})", rate)
    name = Formula(
        short_text(f"INDEX(slot_names,{slot})", _LONGEST_NAME),
        shortened(driver.name, _LONGEST_NAME, "…"),
    )
    name, rates = (
        either(f"{slot}>0", bool(driver.name), words, " ")
        for words in (name, live(_RATES, **slots))
    )
    if at == 1:
        none = _if_ok("No predictor stands out from chance", " ")
        rates = either(f"{slot}>0", bool(driver.name), rates, none)
    return name, rates


def _gains(workings: Page, twin: Twin) -> Chart:
    """The fitted rows' curve, drawn in towards the diagonal until it has the unseen AUC."""
    tenths = np.arange(11)
    kept = "MEDIAN(0,1,(fit_unseen_auc-0.5)/MAX(model_auc-0.5,1E-9))"
    caught = f"[@share]+IF(AND(fit_ok,[@tenth]>0),(INDEX(gains_caught,[@tenth])-[@share])*{kept},0)"
    columns = [
        SheetColumn("tenth", tenths, key="tenth"),
        SheetColumn("share", tenths / 10, key="share"),
        SheetColumn("caught", Formula(caught, twin.expected_gains), name="expected_gains"),
    ]
    feed = workings.table(columns)
    return Chart(
        "Gains to expect on new rows",
        "Line chart of the share of events caught against the share of rows worked, best first.",
        Axis("Rows worked, highest probability first", 0, 1, "0%", 0.2),
        Axis("Events caught", 0, 1, "0%", 0.25),
        [
            Series("Guessing", feed["share"], feed["share"], styles.GREY, "dashed"),
            Series("The model", feed["share"], feed["expected_gains"]),
        ],
    )
