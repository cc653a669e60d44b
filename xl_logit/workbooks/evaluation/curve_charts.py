"""The charts of the sheets Threshold and Performance."""

from xl_logit.workbooks.evaluation.curves import Curves
from xl_logit.workbooks.evaluation.judged_rows import JudgedRows
from xl_logit.workbooks.kit import Area, Axis, Chart, Series, styles


def cost(curves: Curves, rows: JudgedRows) -> Chart:
    table, marks = curves.by_threshold, curves.marks
    return Chart(
        rows.titled("Cost of mistakes"),
        "Line chart of the total cost of mistakes at each threshold, marking yours and the best.",
        _thresholds(curves),
        Axis("Total cost", 0, format="#,##0"),
        [
            Series("Total cost", table["threshold"], table["cost"]),
            Series("Your threshold", marks["threshold"], marks["cost"], styles.INK, "points"),
            Series(
                marks["name"],
                marks["best"],
                marks["at_best"],
                styles.ORANGE,
                "points",
                in_legend=False,
                named_at="b",
            ),
        ],
    )


def rates(curves: Curves, rows: JudgedRows) -> Chart:
    table, marks = curves.by_threshold, curves.marks
    return Chart(
        rows.titled("Sensitivity and specificity"),
        "Line chart: as the threshold rises, sensitivity falls and specificity rises.",
        _thresholds(curves),
        _share("Share of the class"),
        [
            Series("Events caught (sensitivity)", table["threshold"], table["sensitivity"]),
            Series(
                "Non-events left alone (specificity)",
                table["threshold"],
                table["specificity"],
                styles.ORANGE,
            ),
            Series("Your threshold", marks["threshold"], marks["ends"], styles.INK, "dashed"),
        ],
    )


def roc(curves: Curves, rows: JudgedRows) -> Chart:
    points, marks = curves.by_share, curves.marks
    return Chart(
        rows.titled("ROC curve", expected=False),
        "ROC curve of events caught against false alarms, with your threshold and guessing marked.",
        _share("Non-events flagged (1 − specificity)"),
        _share("Events caught (sensitivity)"),
        [
            _diagonal("Guessing", marks["ends"]),
            Series("The model", points["alarms"], points["caught"]),
            Series(
                "Your threshold", marks["alarms"], marks["sensitivity"], styles.ORANGE, "points"
            ),
        ],
    )


def gains(curves: Curves, rows: JudgedRows) -> Chart:
    points = curves.by_share
    return Chart(
        rows.titled("Gains"),
        "Line chart of the share of events caught against the share of cases worked, best first.",
        _share("Cases worked, highest probability first"),
        _share("Events caught"),
        [
            _diagonal("Random order", curves.marks["ends"]),
            Series("The model", points["share"], curves.gains),
        ],
    )


def calibration(curves: Curves, rows: JudgedRows) -> Chart:
    groups = curves.groups
    # Left to itself, an axis that must reach 96% runs to 120%. A template's rows are yet to come.
    high = 1 if not rows.ready and curves.marks["rates"].values[1] > 0.9 else None
    percent = "[=0]0%;[<0.1]0.0%;0%"
    return Chart(
        rows.titled("Calibration"),
        "Event rate seen against the rate expected in each group. Honest ones lie on the diagonal.",
        Axis("Event rate expected", 0, high, percent),
        Axis("Event rate seen", 0, high, percent),
        [
            _diagonal("Perfect", curves.marks["rates"]),
            Series(
                "The model",
                groups["predicted_rate"],
                groups["observed_rate"],
                look="line and points",
            ),
        ],
    )


def _thresholds(curves: Curves) -> Axis:
    if lowest := float(curves.by_threshold["threshold"].values[-1]):
        return Axis("Threshold (log scale)", lowest, 1, "[>=0.01]0%;0.0###%", log=True)
    return Axis("Threshold", 0, 1, "0%", 0.1, grid=False)


def _diagonal(name: str, ends: Area) -> Series:
    return Series(name, ends, ends, styles.GREY, "dashed")


def _share(title: str) -> Axis:
    return Axis(title, 0, 1, "0%", 0.2)
