"""How new rows fared, beside what unseen rows gave when the model was fitted."""

from collections.abc import Iterable
from dataclasses import replace

from xl_logit.explain.figures import UNDEFINED
from xl_logit.model.monitoring.baseline import Expected
from xl_logit.model.performance import Performance
from xl_logit.stats.calibration import Calibration
from xl_logit.workbooks.kit import Axis, Book, Chart, Page, Series, SheetColumn, Styled, styles

_RATE = "[=0]0%;[<0.1]0.0%;0%"


def write_expected(book: Book, page: Page, check: Performance, expected: Expected) -> None:
    source = "Held-out rows" if expected.held_out else "Cross-validation"
    page.heading("Beside what was expected")
    bins = check.calibration
    labels = ["Ranking (AUC)", "Error (Brier score)", "Event rate predicted", "Event rate seen"]
    looks = [styles.DECIMAL_3] * 2 + [styles.PERCENT] * 2
    auc = check.auc if check.has_both_outcomes else UNDEFINED
    figures: dict[str, list[float | str]] = {
        "These rows": [auc, check.brier_score, *bins.rates],
        source: [expected.auc, expected.brier_score, *expected.rates],
    }
    columns = (SheetColumn(name, list(map(Styled, each, looks))) for name, each in figures.items())
    page.table([SheetColumn("Measure", labels, styles.TEXT), *columns])
    page.gap()
    page.chart(_chart(Page(book.sheet("Calibration data", hidden=True)), bins, expected, source))


def _chart(workings: Page, bins: Calibration, expected: Expected, source: str) -> Chart:
    def line(name: str, x: Iterable[float], y: Iterable[float], colour: str) -> Series:
        table = workings.table(
            [SheetColumn(name, [*x], key="x"), SheetColumn("Seen", [*y], key="y")]
        )
        return Series(name, table["x"], table["y"], colour, "line and points")

    ends = 0, max(*bins.predicted_rate, *expected.predicted)
    high = 1 if max(*ends, *bins.observed_rate, *expected.observed) > 0.9 else None
    return Chart(
        "Calibration, then and now",
        "Event rate seen against the rate predicted, in these rows and as was expected.",
        Axis("Event rate predicted", 0, high, _RATE),
        Axis("Event rate seen", 0, high, _RATE),
        [
            replace(line("Perfect", ends, ends, styles.GREY), look="dashed"),
            line(source, expected.predicted, expected.observed, styles.BLUE),
            line("These rows", bins.predicted_rate, bins.observed_rate, styles.ORANGE),
        ],
    )
