"""The sheet Summary: enough, on one screen, to decide from."""

from collections.abc import Sequence
from dataclasses import replace

from xl_logit.explain.drivers import explain_no_driver, strongest_drivers
from xl_logit.explain.headlines import headline
from xl_logit.explain.note import Note
from xl_logit.explain.notes import overview
from xl_logit.explain.quality import NO_SKILL, explain_validation, grade, has_skill
from xl_logit.explain.sampling import rate_text
from xl_logit.model.campaign import Campaign
from xl_logit.model.findings import Findings
from xl_logit.wording import counted, elided
from xl_logit.workbooks.evaluation.advice import EvaluationCells, amount_text, threshold_text
from xl_logit.workbooks.evaluation.judged_rows import JudgedRows
from xl_logit.workbooks.evaluation.threshold import TOTAL_COST
from xl_logit.workbooks.kit import (
    Axis,
    Book,
    Chart,
    Formula,
    Page,
    Series,
    SheetColumn,
    SortedBars,
    Style,
    Styled,
    Tile,
    decimal_text,
    either,
    sentence,
    styles,
    tile_widths,
    write_links,
    write_tiles,
)
from xl_logit.workbooks.report.campaign import MONEY, on_payoff
from xl_logit.workbooks.report.plan import Plan, Reach, share, share_text
from xl_logit.workbooks.sentences import NOTHING, Words, live

_CHART_ROWS, _TABLE_ROWS = 15, 4
_FEWEST_BARS = 4
_PADDING = 5
_LONGEST_EVENT = 26
_REMARK = styles.TEXT.but(size=10, underline=styles.RULE)
_ABOUT_THE_CELLS = (
    "Yellow cells on the other sheets are yours to change, and this sheet follows them. The "
    "drivers and any figure in italics are fixed, as Python computed them."
)


def write_summary(
    book: Book,
    campaign: Campaign,
    rows: JudgedRows,
    cells: EvaluationCells,
    plan: Plan,
    notes: Sequence[Note],
    about: str,
) -> None:
    """`about` says what the file holds. Every other sheet must have been written."""
    model = campaign.findings
    page = book.page("Summary", tile_widths())
    page.fit_one_page()
    _write_title(page, model)
    write_links(page, book.visible_sheets[1:])
    warnings = [note.text for note in notes if note.warning]
    tall = _CHART_ROWS - min(len(warnings), 2)  # so that the charts stay on the screen
    for warning in warnings:
        page.text(warning, styles.WARNING)
        page.gap(4)
    _write_verdict(page, model, rows, plan)
    write_tiles(page, [*_action(campaign, rows, cells, plan), _payoff(cells, plan), _auc(model)])
    page.gap(6)
    left, _, right = page.split(7, 1, 7)
    _write_drivers(left, plan.page, model, tall)
    _write_choices(right, rows, plan)
    right.chart(_gains(campaign, rows, plan), tall - _TABLE_ROWS)
    page.resume(left, right)
    page.note(
        "Bars rank the drivers with the other predictors held fixed; their labels are plain event "
        f"rates. They are associations, not causes. {_basis(model)}"
    )
    page.heading("Worth knowing")
    _write_notes(page, "The model", [overview(model), explain_validation(model)])
    _write_notes(page, "The data", [note.text for note in notes if not note.warning])
    _write_notes(page, "This file", [about, _ABOUT_THE_CELLS])


def _write_title(page: Page, model: Findings) -> None:
    left, right = page.split(11, 4)
    title = f"Predicting {elided(model.outcome.description, 70)}"
    page.sheet.make_room(page.row, 30)
    left.text(title, styles.TITLE.but(size=18, wrap=False, shrink=True))
    size = (
        f"Fitted to {counted(model.n, 'case')}, with {counted(len(model.predictors), 'predictor')}"
    )
    right.text(size, styles.NOTE.but(align="right"))
    page.resume(left)


def _basis(model: Findings) -> str:
    if model.holdout:
        return "The other figures are of the held-out rows."
    if model.cross_validated:
        return "The other figures are cross-validated."
    return "The other figures are of the rows fitted."


def _write_verdict(page: Page, model: Findings, rows: JudgedRows, plan: Plan) -> None:
    chosen, everyone, event = plan.chosen, plan.everyone, model.outcome.description
    action = live(
        "Act on the top {share} to catch {caught:.0%} of {event}{payoff}",
        share=share_text(chosen.cases, everyone.cases),
        caught=share(chosen.events, everyone.events),
        event=f"those with {event}" if len(event) <= _LONGEST_EVENT else "the events",
        payoff=on_payoff(plan),
    )
    cases = chosen.cases
    action = either(f"{cases.text}>0", cases.value > 0, action, "As things are set, act on no one.")
    if model.unseen is None:
        verdict = sentence("The data is too thin to test the model, so do not rely on it yet.")
    elif has_skill(model.unseen):
        verdict = sentence(grade(model.unseen), " ", action)
    else:
        verdict = sentence(NO_SKILL, " Do not choose cases by it.")
    notice, stale = rows.notice.text, f'{rows.notice.text}<>""'
    page.sheet.make_room(page.row, 28)
    area = page.text(
        either(stale, False, Formula(notice, ""), verdict), styles.VERDICT.but(size=14)
    )
    page.sheet.highlight(area, f"{area.local}={notice}", styles.WARNING.but(bold=True))
    page.gap(6)


def _action(campaign: Campaign, rows: JudgedRows, cells: EvaluationCells, plan: Plan) -> list[Tile]:
    chosen, everyone = plan.chosen, plan.everyone
    why = sentence("the top tenth, until you type costs")
    reasons: dict[str, Words] = {
        "threshold": sentence("a probability of ", threshold_text(cells.threshold), " or more"),
        "capacity": "all that you can contact",
        "gain": "those expected to pay",
    }
    for rule, words in reasons.items():
        why = plan.if_rule(rule, words, why)
    which = live("{share}: {why}", share=share_text(chosen.cases, everyone.cases), why=why)
    of_all = live("{caught:.0f} of {events:.0f}", caught=chosen.events, events=everyone.events)
    event = campaign.findings.outcome.description
    held = "" if rows.fitted_here else " held out"
    among = live("Cases to act on, of {all:.0f}{held}", all=everyone.cases, held=held)
    count = _cases_style(rows, plan)
    return [
        Tile(among, chosen.cases, count, which),
        Tile(
            "Events that this catches",
            share(chosen.events, everyone.events),
            styles.WHOLE_PERCENT,
            sentence(of_all, f" with {event}" if len(event) <= _LONGEST_EVENT else " events"),
        ),
    ]


def _cases_style(rows: JudgedRows, plan: Plan) -> Style:
    return styles.COUNT.but(shrink=True) if plan.everyone.cases.value >= 100 else rows.count_style


def _payoff(cells: EvaluationCells, plan: Plan) -> Tile:
    """Until there is money to count, it is the lift."""
    chosen, everyone, best = plan.chosen, plan.everyone, plan.paying.payoff
    cases, base = chosen.cases, share(everyone.events, everyone.cases)
    lift = decimal_text(
        f"{chosen.events.text}/{cases.text}/({base.text})",
        chosen.events.value / cases.value / base.value if cases.value else 0,
        1,
    )
    times = either(f"{cases.text}>0", cases.value > 0, sentence(lift, " times"), NOTHING)
    amount, most = (amount_text(each.text, each.value) for each in (chosen.payoff, best))
    advised = replace(cells.recommended, value=cells.recommended.value if plan.costed.value else 0)
    elsewhere = either(
        f"ABS(threshold-{advised.text})>1E-9",
        abs(cells.threshold.value - advised.value) > 1e-9,
        sentence("Costs recommend ", threshold_text(advised), ", which saves ", most),
        "Against acting on no one",
    )
    unlimited = sentence("With no limit on contacts, ", most)
    return Tile(
        plan.by_payoff("Profit to expect", "What it saves", "Better than picking at random"),
        plan.by_payoff(amount, amount, times),
        styles.PLAIN,
        plan.by_payoff(
            plan.if_rule("capacity", unlimited, "After the cost of the contacts"),
            plan.if_rule("capacity", unlimited, elsewhere),
            "For the saving, type costs on Threshold",
        ),
    )


def _auc(model: Findings) -> Tile:
    where = "on held-out rows" if model.holdout else "cross-validated"
    label = f"How well it ranks: AUC {where}" if model.unseen else "AUC on the rows fitted"
    auc = (model.unseen or model.in_sample).auc
    return Tile(label, auc, styles.DECIMAL_3.as_fixed(), "0.5 is guessing, and 1 is perfect")


def _write_drivers(page: Page, workings: Page, model: Findings, rows: int) -> None:
    if not (shown := strongest_drivers(model)):
        page.text(explain_no_driver(model), styles.STRONG.but(indent=1, wrap=False, shrink=True))
        return
    said, spare = [headline(driver.bands) for driver in shown], max(_FEWEST_BARS - len(shown), 0)
    sizes = [driver.strength / shown[0].strength for driver in shown]
    columns = {
        "label": [each.label for each in said] + [" "] * spare,
        "size": sizes + [0] * spare,
        "more": [size * each.more for size, each in zip(sizes, said, strict=True)] + [0] * spare,
        "fewer": [size * (not each.more) for size, each in zip(sizes, said, strict=True)]
        + [0] * spare,
        "rates": [each.rates for each in said],
    }
    table = workings.table([SheetColumn(key, cells, key=key) for key, cells in columns.items()])
    event, rate = elided(model.outcome.description, 36), model.population.rate
    chart = SortedBars(
        f"What drives {event} ({rate_text(rate)} overall)",
        f"Bars of the strongest drivers: {'; '.join(f'{s.label}, {s.rates}' for s in said)}.",
        "Strength in the model. Each label gives the event rate.",
        table["label"],
        table["size"],
        table["rates"],
        [
            ("Goes with a higher rate", table["more"], styles.ORANGE),
            ("Goes with a lower rate", table["fewer"], styles.BLUE),
        ],
    )
    page.chart(chart, rows)


def _write_choices(page: Page, rows: JudgedRows, plan: Plan) -> None:
    nothing, everyone = Formula("0", 0), plan.everyone
    reaches = [plan.chosen, everyone, Reach(nothing, nothing, nothing)]

    def less(first: Formula, second: Formula) -> Formula:
        return Formula(f"{first.text}-{second.text}", first.value - second.value)

    def total(reach: Reach) -> Formula:
        cost = less(plan.cost_of_nothing, reach.payoff)
        text = f"IF({plan.priced.text},{reach.payoff.text},{cost.text})"
        return plan.if_paid(Formula(text, (reach.payoff if plan.priced.value else cost).value))

    top = live("The top {share}", share=share_text(plan.chosen.cases, everyone.cases))
    count, cases = rows.count_style.but(shrink=True), _cases_style(rows, plan)
    *totals, idle = map(total, reaches)
    money = plan.by_payoff("Profit", "Total cost", "Total cost")
    table = page.table(
        [
            SheetColumn("Act on", [top, "Everyone", "No one"], styles.TEXT.but(indent=1), span=2),
            SheetColumn("Cases", [reach.cases for reach in reaches], cases),
            SheetColumn("Events caught", [reach.events for reach in reaches], count, span=2),
            SheetColumn("False alarms", [less(r.cases, r.events) for r in reaches], cases),
            SheetColumn(money, [*totals, Styled(idle, TOTAL_COST.but(bold=False))], MONEY),
        ]
    )
    page.sheet.highlight(table.body[0], "TRUE", styles.STRONG.but(fill=styles.PALE_BLUE))


def _gains(campaign: Campaign, rows: JudgedRows, plan: Plan) -> Chart:
    acted = share(plan.chosen.cases, plan.everyone.cases)
    caught = share(plan.chosen.events, plan.everyone.events)
    name = live(
        "The top {top} catches {caught:.0%}",
        top=share_text(plan.chosen.cases, plan.everyone.cases),
        caught=caught,
    )
    cells = {"name": [name], "acted": [acted], "caught": [caught], "ends": [0, 1]}
    marks = plan.page.table([SheetColumn(key, each, key=key) for key, each in cells.items()])
    order = "expected gain" if campaign.column else "probability"
    point = Series(marks["name"], marks["acted"], marks["caught"], styles.ORANGE, "points")
    return Chart(
        rows.titled("Gains"),
        "Line chart of the share of events caught against the share of cases acted on, best first.",
        Axis(f"Cases acted on, highest {order} first", 0, 1, "0%", 0.2, grid=False),
        Axis("Events caught", 0, 1, "0%", 0.25),
        [
            Series("At random", marks["ends"], marks["ends"], styles.GREY, "dashed"),
            Series("The model", plan.curve["share"], plan.curve["caught"]),
            point,
        ],
        legend="r",
    )


def _write_notes(page: Page, topic: str, notes: Sequence[str]) -> None:
    if notes:
        text, label = "\n".join(f"• {note}" for note in notes), _REMARK.but(bold=True)
        row = page.field(topic, text, _REMARK, span=page.columns - 1, label_style=label).top
        page.sheet.make_room(row, page.sheet.row_height(row) + _PADDING)
