"""The sheet Start: the picks, the status and the answer; below, each column and the choices."""

from typing import Any

from openpyxl.utils import get_column_letter

from xl_logit.explain.notes import LEFT_OUT_AS_REDUNDANT
from xl_logit.explain.slots import fill
from xl_logit.model.estimates import Role
from xl_logit.wording import shortened
from xl_logit.workbooks.kit import (
    Between,
    Book,
    Formula,
    OneOf,
    Page,
    SheetColumn,
    either,
    sentence,
    styles,
    tile_widths,
)
from xl_logit.workbooks.labels import short_text, trimmed, trimmed_text
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.sentences import live
from xl_logit.workbooks.templates.fit import columns, dashboard
from xl_logit.workbooks.templates.fit.case_picker import PICKED
from xl_logit.workbooks.templates.fit.caution import caution
from xl_logit.workbooks.templates.fit.cells import rows_in
from xl_logit.workbooks.templates.fit.choice import SIDES
from xl_logit.workbooks.templates.fit.pasted import Pasted
from xl_logit.workbooks.templates.fit.sizes import COLUMNS, TERMS
from xl_logit.workbooks.templates.fit.status import OK
from xl_logit.workbooks.templates.fit.twin import Twin
from xl_logit.workbooks.templates.tiers import MOST_ROWS, corner
from xl_logit.workbooks.templates.workings import joined, table

MOST_SWITCHES, MOST_STEPS = 28, 8
_INSTRUCTIONS = (
    f"Paste your export on Data at A1, with its headers: up to {COLUMNS} columns and {MOST_ROWS:,} "
    "rows. Pick the outcome, read on, and see whom to call on Ranked."
)
_ONE_LINE = styles.TEXT.but(wrap=False, shrink=True)
_LONGEST_HEADER = 40
_NUMBER = "Number"
_CATEGORY = "{levels:.0f} levels, compared with {reference}"
_HEADERS = OneOf("fit_headers", strict=False)


def write_start(book: Book, workings: Page, model: ModelCells, twin: Twin) -> None:
    page = book.page("Start", tile_widths())
    book.define("fit_headers", corner("column_headers", "fit_width"))
    page.title("Paste, pick the outcome, read the answer", _INSTRUCTIONS)
    _write_picks(page, twin)
    _write_status(page, dashboard.verdict(model, twin))
    dashboard.write_figures(page, model, twin)
    dashboard.draw_charts(page, workings, twin)
    page.page_break()
    left, right = page.split(10, 5)
    _write_columns(left, workings, twin)
    _write_choices(right, twin.pasted)
    _write_fit(right, workings, twin)


def _write_picks(page: Page, twin: Twin) -> None:
    pasted, found = twin.pasted, twin.findings
    first = Formula("INDEX(column_headers,1)", trimmed(pasted.rows[0][0]))
    usual = Formula('IF(fit_usual_event=0,"",INDEX(outcome_labels,fit_usual_event))', found.event)
    events = OneOf("fit_outcome_labels", strict=False)
    picks = (
        ("Outcome", pasted.outcome or first, _HEADERS),
        ("Event", pasted.event or usual, events),
    )
    for band, (label, value, rule) in zip(page.split(4, 4), picks, strict=True):
        look = styles.STRONG.but(indent=1)
        band.field(label, value, PICKED, name=label.lower(), rule=rule, label_style=look, span=2)
    page.gap()
    page.gap(4)


def _write_status(page: Page, verdict: Formula) -> None:
    sheet, bold = page.sheet, styles.CALLOUT.but(bold=True)
    status = page.field(
        "Status",
        Formula("fit_status", OK),
        bold,
        name="status",
        label_style=bold,
        span=page.columns - 1,
    )
    sheet.make_room(status.top, 31)
    page.text(
        verdict, bold.but(size=12, colour=styles.NAVY, wrap=False, shrink=True), name="verdict"
    )
    both = sheet.area(status.top, page.left, 2, page.columns)
    sheet.highlight(both, f'{status.fixed}<>"{OK}"', styles.WARNING)
    warning = page.text(caution(), styles.TEXT.but(size=9, indent=1), lines=2, name="caution")
    sheet.highlight(warning, f'{warning.fixed}<>""', styles.WARNING)


def _write_columns(page: Page, workings: Page, twin: Twin) -> None:
    table(workings, "column", COLUMNS, {"column_readings": _reading()})
    headers = [*twin.pasted.rows[0], *[""] * COLUMNS][:COLUMNS]
    predictors, by_column = twin.findings.predictors, twin.findings.dataset.dropped.by_column

    def cells(text: str, values: list[Any]) -> list[Formula]:
        formula = f'IF(INDEX(column_places,{{0}})=0,"",{text})'
        return [Formula(formula.format(at), value) for at, value in enumerate(values, start=1)]

    def of_candidates(name: str, test: str, values: list[Any]) -> list[Formula]:
        own = f"INDEX(column_{name},{{0}})"
        return cells(f'IF(AND(INDEX(column_claims,{{0}})>0,{own}{test}),{own},"")', values)

    labels = [
        name and f"{get_column_letter(at)}   {shortened(trimmed(name), _LONGEST_HEADER, '…')}"
        for at, name in enumerate(headers, start=1)
    ]
    strengths = [twin.strength(name) if name in predictors else "" for name in headers]
    blanks = [by_column.get(name, "") if name in predictors else "" for name in headers]
    readings = cells("INDEX(column_readings,{0})", [_read_as(name, twin) for name in headers])
    named = cells(
        'INDEX(column_letters,{0})&"   "&'
        + short_text("INDEX(column_labels,{0})", _LONGEST_HEADER),
        labels,
    )
    page.heading("What was made of each column")
    page.note(
        "Strength alone is a correlation with the outcome, from 0 to 1, less what luck gives."
    )
    listed = page.table(
        [
            SheetColumn("Column", named, _ONE_LINE, key="column", span=3),
            SheetColumn("Read as", readings, _ONE_LINE.but(size=10), name="readings", span=4),
            SheetColumn(
                "Blanks", of_candidates("blanks", ">0", blanks), styles.COUNT, name="blanks", span=2
            ),
            SheetColumn(
                "Strength alone",
                of_candidates("strengths", ">=0", strengths),
                styles.DECIMAL_2.but(align="center"),
                name="strengths",
            ),
        ],
        ruled=False,
    )
    scales.band(page, listed, "column")


def _reading() -> str:
    slot = "[@column_slots]"
    levels = Formula(f"INDEX(slot_levels,{slot})", 0)
    reference = Formula(short_text(f"INDEX(fit_level_labels,1,{slot})", 20), "")
    rest = Formula(rows_in(f"INDEX(slot_rest,{slot})"), 0)
    where = either(f"INDEX(slot_pools,{slot})=1", True, "pooled", "read as that")
    rare = either(
        f"{rest.text}>0", True, live("; {rest:.0f} rows {where}", rest=rest, where=where), ""
    )
    category = sentence(live(_CATEGORY, levels=levels, reference=reference), rare)
    number = sentence(
        _NUMBER,
        either(f"INDEX(slot_blanks,{slot})>0", True, "; blanks kept", ""),
        either("[@column_is_coded]", True, "; codes like -999 are blanks", ""),
    )
    in_use = either("[@column_is_category]", True, category, number).text
    weak = f'IF([@column_is_weak]=1,"{columns.WEAKEST}",TRIM([@column_reasons]))'
    return f'IF([@column_is_used]=1,IFERROR({in_use},""),{weak})'


def _read_as(header: str, twin: Twin) -> str:
    if predictor := twin.findings.predictors.get(header):
        if not predictor.levels:
            return _NUMBER
        return fill(_CATEGORY, levels=len(predictor.levels), reference=predictor.levels[0])
    return {twin.findings.outcome.column: columns.THE_OUTCOME, twin.id_column: columns.AN_ID}.get(
        header, ""
    )


def _write_choices(page: Page, pasted: Pasted) -> None:
    page.heading("Your choices (optional)")
    page.note("Pick a column, then force it in or out.")
    spare = [None] * (MOST_SWITCHES - len(pasted.switches))
    switches, rule = [*pasted.switches.values(), *spare], OneOf(columns.SWITCHES)
    choices = SheetColumn("Use it?", switches, _ONE_LINE, name="switches", span=2, rule=rule)
    _beside_headers(page, "switch_headers", [*pasted.switches, *spare], choices)
    # A table of its own, so that picking a header here causes no refit.
    page.text("Steps of odds ratios", styles.HEADING)
    empty = [None] * MOST_STEPS
    steps = SheetColumn("Step", empty, name="typed_steps", span=2, rule=Between(0))
    _beside_headers(page, "step_headers", empty, steps)
    page.text("Interaction", styles.HEADING)
    pair = pasted.interaction or (None, None)
    for label, side, chosen in zip(("The effect of", "depends on"), SIDES, pair, strict=True):
        page.field(
            label, chosen, PICKED, name=f"interaction_{side}", rule=_HEADERS, label_span=2, span=3
        )
    page.gap()


def _beside_headers(page: Page, name: str, headers: list[Any], choices: SheetColumn) -> None:
    """A choice that is typed beside its header cannot slide. A header that is not on Data shows."""
    picks = SheetColumn("Column", headers, PICKED, name=name, span=3, rule=_HEADERS)
    cells = page.table([picks, choices])[name]
    header = trimmed_text(cells[0].local)
    absent = f'AND({header}<>"",SUMPRODUCT(1*(column_headers={header}))=0)'
    page.sheet.highlight(cells, absent, styles.WARNING)
    page.gap()


def _write_fit(page: Page, workings: Page, twin: Twin) -> None:
    def figure(label: str, text: str, value: float, name: str | None = None) -> None:
        style = styles.DECIMAL_3 if isinstance(value, float) else styles.COUNT
        page.field(label, Formula(text, value), style, name=name, label_span=4)

    found = twin.findings
    estimated = sum(term.role is Role.ESTIMATED for term in found.estimates)
    page.text("The fit", styles.HEADING)
    figure("Rows not fitted", "fit_rows-fit_rows_used", found.rows_dropped, "rows_dropped")
    figure("Terms estimated", 'IF(fit_ok,SUM(term_kept),"")', estimated)
    likelihood = 'IF(fit_ok,fit_log_likelihood,"")'
    figure("Log-likelihood", likelihood, found.log_likelihood, "log_likelihood")

    redundant = "AND(fit_ok,[@term]<=fit_size,[@term_kept]=0)"
    names = joined("term_redundant_names", "term", redundant, "[@term_labels]")
    table(workings, "term", TERMS, {"term_redundant_names": names})
    lists = {
        "Left out as the weakest: {what}": f"INDEX(column_weak_names,{COLUMNS})",
        LEFT_OUT_AS_REDUNDANT: f"INDEX(term_redundant_names,{TERMS})",
    }
    said = (
        either(f'{names}<>""', False, live(words + ". ", what=Formula(names, "")), "")
        for words, names in lists.items()
    )
    area = page.sheet.area(page.row, page.left, 11, page.columns)
    page.sheet.merge(area)
    note = Formula(f"TRIM({sentence(*said).text})", [""])
    page.sheet.fill(
        page.row, page.left, note, styles.NOTE.but(size=9, vertical="top"), name="left_out"
    )
