"""The sheet Start: instructions, the status, the choices, and what was made of each column."""

from typing import Any

from xl_logit.data.screening import Unusable
from xl_logit.explain.notes import LEFT_OUT_AS_REDUNDANT
from xl_logit.explain.slots import fill
from xl_logit.model.estimates import Role
from xl_logit.model.findings import Findings
from xl_logit.workbooks.kit import Book, Formula, OneOf, Page, SheetColumn, either, styles
from xl_logit.workbooks.labels import short, short_text, trimmed
from xl_logit.workbooks.prediction.scales import SPARE_INPUT
from xl_logit.workbooks.sentences import live
from xl_logit.workbooks.templates.fit import columns
from xl_logit.workbooks.templates.fit.caution import caution
from xl_logit.workbooks.templates.fit.columns import SKIP, SWITCHES, USE
from xl_logit.workbooks.templates.fit.pasted import Pasted
from xl_logit.workbooks.templates.fit.status import OK
from xl_logit.workbooks.templates.fit.workings import (
    CATEGORY,
    MOST_LEVELS,
    MOST_PREDICTORS,
    NUMBER,
    TERMS,
)
from xl_logit.workbooks.templates.tiers import MOST_ROWS

_INSTRUCTIONS = (
    "1. On Data, clear the example with the Delete key and paste yours at A1: headers in row 1, "
    f"the outcome in column A, then up to {MOST_PREDICTORS} predictors and {MOST_ROWS:,} rows.",
    "2. Check the event below, and switch off any predictor that you do not want.",
    "3. When the status reads OK, read on from Odds ratios. Yellow cells are yours to change.",
)
_LIMITS = (
    "Every figure comes from the rows that were fitted, which flatters the model a little. "
    "Cross-validation and Firth's method are beyond formulas: xl-logit report has both."
)
_ONE_LINE = styles.TEXT.but(wrap=False, shrink=True)
_PICKED = _ONE_LINE.but(format="@")  # or Excel reads a pick such as 1-30 as a date
_SWITCH = SPARE_INPUT.but(align="left", indent=1, box=styles.RULE)
_NUMBER = "Number"
_CATEGORY = "Category of {levels:.0f} levels, compared with {reference}"


def write_start(
    book: Book, pasted: Pasted, example: Findings, event: Formula, auc: Formula
) -> None:
    page = book.page("Start", (22, 24, 3, 8, 28, 13, 46, 9))
    page.title("Logistic regression in a plain workbook")
    for instruction in _INSTRUCTIONS:
        page.text(instruction, styles.SUBTITLE.but(colour=styles.INK))
    page.gap(8)
    page.sheet.put(page.row, page.left, "Status", styles.CALLOUT.but(bold=True))
    status = page.sheet.put(
        page.row,
        page.left + 1,
        Formula("fit_status", OK),
        styles.CALLOUT.but(bold=True),
        span=page.columns - 1,
        lines=3,
        name="status",
    )
    whole = page.sheet.area(page.row, page.left, 1, page.columns)
    page.sheet.highlight(whole, f'{status.fixed}<>"{OK}"', styles.WARNING)
    page.gap()
    warning = page.text(
        caution(example, event), styles.TEXT.but(indent=1, wrap=False, shrink=True), name="caution"
    )
    page.sheet.highlight(warning, f'{warning.fixed}<>""', styles.WARNING)
    left, _, right = page.split(2, 1, 5)
    _write_choices(left, pasted, example)
    _write_fit(left, example, auc)
    _write_predictors(right, pasted, example)
    page.resume(left, right)
    page.note(_LIMITS)
    page.fit_one_page()


def _write_choices(page: Page, pasted: Pasted, example: Findings) -> None:
    page.heading("What to predict")
    outcome = Formula('IF(fit_rows=0,"",INDEX(column_labels,1))', short(example.outcome.column))
    page.field("Outcome", outcome, _ONE_LINE)
    usual = Formula(
        'IF(fit_usual_event=0,"",INDEX(fit_level_labels,fit_usual_event,1))', example.event
    )
    page.field(
        "Event",
        pasted.event or usual,
        _PICKED,
        name="event",
        rule=OneOf("fit_outcome_labels", strict=False),
    )
    page.gap()
    page.text("Interaction (optional)", styles.HEADING)
    pair = pasted.interaction or (None, None)
    for label, name, chosen in zip(
        ("The effect of", "depends on"), ("first", "second"), pair, strict=True
    ):
        page.field(
            label, chosen, _PICKED, name=f"interaction_{name}", rule=OneOf("fit_predictor_headers")
        )
    page.gap()


def _write_fit(page: Page, example: Findings, auc: Formula) -> None:
    def figure(label: str, text: str, value: float, name: str | None = None) -> None:
        style = styles.DECIMAL_3 if isinstance(value, float) else styles.COUNT
        page.field(label, Formula(text, value), style.but(align="left"), name=name)

    roles = [term.role for term in example.estimates]
    page.text("The fit", styles.HEADING)
    figure("Rows used", "fit_rows_used", example.n, name="rows_used")
    figure(
        "Incomplete, dropped", "fit_rows-fit_rows_used", example.rows_dropped, name="rows_dropped"
    )
    figure("Events", 'IF(fit_ok,fit_events,"")', example.dataset.cases.events)
    figure("Terms estimated", 'IF(fit_ok,SUM(term_kept),"")', roles.count(Role.ESTIMATED))
    likelihood = 'IF(fit_ok,fit_log_likelihood,"")'
    figure("Log-likelihood", likelihood, example.log_likelihood, "log_likelihood")
    figure("AUC", f'IF(fit_ok,{auc.text},"")', example.auc)
    page.gap()

    redundant = [term.term.name for term in example.estimates if term.role is Role.REDUNDANT]
    names = "&".join(
        f'IF(INDEX(term_notes,{term})="","",", "&INDEX(term_names,{term}))'
        for term in range(2, TERMS + 1)
    )
    terms = Formula(f"MID({names},3,2000)", ", ".join(redundant))
    listed = live(LEFT_OUT_AS_REDUNDANT + ".", what=terms)
    note = either("AND(fit_ok,SUM(term_kept)<fit_size)", bool(redundant), listed, "")
    area = page.sheet.area(page.row, page.left, 7, page.columns)
    page.sheet.merge(area)
    page.sheet.fill(
        page.row,
        page.left,
        Formula(note.text, [note.value]),
        styles.NOTE.but(size=9, vertical="top"),
        name="left_out",
    )
    page.row = area.bottom + 1


def _write_predictors(page: Page, pasted: Pasted, example: Findings) -> None:
    headers = [*pasted.rows[0][1:], *[""] * MOST_PREDICTORS][:MOST_PREDICTORS]
    numbers = range(2, MOST_PREDICTORS + 2)

    def cells(text: str, values: list[Any]) -> list[Formula]:
        present = 'OR(INDEX(column_typed_headers,{0})<>"",INDEX(column_values,{0})>0)'
        formula = f'IF({present},{text},"")'
        return [
            Formula(formula.format(at), value) for at, value in zip(numbers, values, strict=True)
        ]

    letters = [chr(ord("A") + at - 1) for at in numbers]
    labels = cells("INDEX(column_labels,{0})", [short(trimmed(name)) for name in headers])
    switches = [pasted.switches.get(name, USE) for name in headers]
    readings = cells(_reading(), [_read_as(name, pasted, example) for name in headers])
    missing = "fit_rows-INDEX(column_values,{0})"
    dropped = [example.dataset.dropped.by_column.get(name, "") for name in headers]
    blanks = cells(f'IF(INDEX(column_kinds,{{0}})*({missing})>0,{missing},"")', dropped)
    page.heading("Predictors")
    table = page.table(
        [
            SheetColumn("Column", letters, styles.NOTE.but(align="center")),
            SheetColumn("Header", labels, _ONE_LINE, key="header"),
            SheetColumn("Use it?", switches, _SWITCH, name="switches"),
            SheetColumn("Read as", readings, _ONE_LINE.but(indent=1), name="readings"),
            SheetColumn("Blanks", blanks, styles.COUNT, name="blanks"),
        ]
    )
    page.sheet.book.define("fit_predictor_headers", table["header"])
    page.sheet.validate(table["switches"], OneOf(SWITCHES))
    unseen = styles.PLAIN.but(colour=styles.WHITE, fill=styles.WHITE)
    page.sheet.highlight(table["switches"], table.resolve('[@header]=""'), unseen)


def _reading() -> str:
    levels = Formula("INDEX(column_levels,{0})", 0)
    reference = Formula(short_text("INDEX(fit_level_labels,1,{0})"), "")
    category = live(_CATEGORY, levels=levels, reference=reference).text
    category = (
        f'IF(INDEX(column_levels,{{0}})>{MOST_LEVELS},"Too many levels, or stray text",{category})'
    )
    unused = "INDEX(column_reasons,{0})"
    kind = "INDEX(column_kinds,{0})"
    return f'IF({kind}={NUMBER},"{_NUMBER}",IF({kind}={CATEGORY},{category},{unused}))'


def _read_as(header: str, pasted: Pasted, example: Findings) -> str:
    if predictor := example.predictors.get(header):
        if not predictor.levels:
            return _NUMBER
        reference = short(trimmed(predictor.levels[0]))
        return fill(_CATEGORY, levels=len(predictor.levels), reference=reference)
    if pasted.switches.get(header) == SKIP:
        return columns.SWITCHED_OFF
    reason = example.dataset.left_out.get(header)
    return columns.LEFT_OUT.get(reason.kind, columns.LEFT_OUT[Unusable.CONSTANT]) if reason else ""
