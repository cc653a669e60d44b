"""The sheet Campaign: how many to contact, and the profit against that number."""

from xl_logit.explain.campaign import explain_blank_values
from xl_logit.model.campaign import Campaign
from xl_logit.workbooks.evaluation.advice import amount_text
from xl_logit.workbooks.evaluation.judged_rows import JudgedRows
from xl_logit.workbooks.kit import (
    Axis,
    Between,
    Book,
    Chart,
    Formula,
    Page,
    Series,
    SheetColumn,
    count_text,
    either,
    sentence,
    styles,
)
from xl_logit.workbooks.report.plan import Plan, Reach, share
from xl_logit.workbooks.sentences import live

MONEY = styles.NUMBER.but(format="[>=100]#,##0;[<=-100]-#,##0;0.00", shrink=True)
_CHART_ROWS = 17


def write_campaign(book: Book, campaign: Campaign, rows: JudgedRows, plan: Plan) -> None:
    page = book.page("Campaign", [27, 15, 14, 14, 2, 80])
    page.fit_one_page()
    tried = live("{cases:.0f} cases", cases=plan.everyone.cases).value
    if rows.cross_validated:
        scope = f"What to expect of a list of {tried} like these, from cross-validation."
    elif rows.fitted_here:
        scope = f"On the {tried} that the model was fitted to, which flatter it."
    else:
        scope = f"On the held-out rows: {tried} that the model was not fitted to."
    page.title("How many to contact", scope)
    page.sheet.make_room(page.row, 28)
    page.text(_verdict(plan), styles.VERDICT)
    left, _, right = page.split(4, 1, 1)
    _write_inputs(left, campaign)
    _write_options(left, rows, plan)
    notes = [
        "A contact pays when probability, success rate and value, multiplied, come to more than "
        "its cost. The value then decides, in place of the sheet Threshold. The peak is searched "
        "for in these rows, so it follows their luck. These rows cannot show the success rate: "
        "try the offer on a few cases. Scoring new rows uses what you save here.",
        *explain_blank_values(campaign),
    ]
    left.gap(6)
    left.block(" ".join(notes), styles.NOTE)
    right.chart(_chart(campaign, rows, plan), max(left.row - right.row, _CHART_ROWS))


def on_payoff(plan: Plan) -> Formula:
    """The end of a sentence on the plan."""
    payoff = plan.chosen.payoff
    size = amount_text(f"ABS({payoff.text})", abs(payoff.value))

    def signed(gains: str, loses: str) -> Formula:
        words = either(f"{payoff.text}>-1E-9", payoff.value > -1e-9, gains, loses)
        return sentence(words, size)

    profit = signed(", for a profit of ", ", at a loss of ")
    return sentence(plan.by_payoff(profit, signed(" and save ", ", at a loss of "), ""), ".")


def _verdict(plan: Plan) -> Formula:
    reach = live(
        "Contact the first {cases:.0f} to reach {caught:.0%} of the events{payoff}",
        cases=plan.chosen.cases,
        caught=share(plan.chosen.events, plan.everyone.events),
        payoff=on_payoff(plan),
    )
    peak = live(
        " The peak is {payoff} at {cases:.0f}.",
        payoff=amount_text(plan.peak.payoff.text, plan.peak.payoff.value),
        cases=plan.peak.cases,
    )
    cases = plan.chosen.cases
    said = either(f"{cases.text}>0", cases.value > 0, reach, "With these figures, contact no one.")
    return sentence(said, plan.by_payoff(peak, peak, " Type a value to see the profit."))


def _write_inputs(page: Page, campaign: Campaign) -> None:
    page.heading("Your campaign")
    stakes, money = campaign.stakes, styles.AMOUNT.but(shrink=True)
    whole = Between(0, whole=True)
    page.field(
        "I can contact",
        stakes.capacity,
        styles.COUNT,
        name="capacity",
        rule=whole,
        note="Cases. Blank for no limit",
    )
    label = "An event is worth"
    if campaign.column:
        look = styles.NUMBER.but(shrink=True).as_fixed()
        page.field(label, campaign.column.name, look, name="case_value", note="Each case's own")
    else:
        amount = campaign.offer.amount if campaign.offer else None
        note = "If the contact works"
        page.field(label, amount, money, name="case_value", rule=Between(0), note=note)
    for label, name, style, rule, note in [
        ("Success rate", "success_rate", styles.PERCENT, Between(0, 1), "Blank if every one works"),
        ("Cost of a contact", "contact_cost", money, Between(0), "Whether it works or not"),
    ]:
        page.field(label, getattr(stakes, name), style, name=name, rule=rule, note=note)


def _write_options(page: Page, rows: JudgedRows, plan: Plan) -> None:
    page.heading("Side by side")

    def paid(reach: Reach) -> Reach:
        return Reach(plan.if_paid(reach.cases), plan.if_paid(reach.events), reach.payoff)

    options = {
        "Your plan": plan.chosen,
        "Every contact that pays": paid(plan.paying),
        "The peak": paid(plan.peak),
        "Everyone": plan.everyone,
    }
    reaches, count = options.values(), rows.count_style.but(shrink=True)
    payoffs = [plan.if_paid(reach.payoff) for reach in reaches]
    table = page.table(
        [
            SheetColumn("", list(options), styles.TEXT),
            SheetColumn("Contacted", [reach.cases for reach in reaches], count),
            SheetColumn("Events reached", [reach.events for reach in reaches], count),
            SheetColumn(plan.by_payoff("Profit", "Saving", "Profit"), payoffs, MONEY),
        ]
    )
    page.sheet.highlight(table.body[0], "TRUE", styles.STRONG.but(fill=styles.PALE_BLUE))


def _chart(campaign: Campaign, rows: JudgedRows, plan: Plan) -> Chart:
    measure = plan.by_payoff("Profit", "Saving", "Events reached")
    peak, curve = plan.peak, plan.curve
    at_peak = sentence(
        "Peak: ",
        amount_text(peak.payoff.text, peak.payoff.value),
        " at ",
        count_text(peak.cases.text, peak.cases.value),
    )
    cells = {
        "title": [sentence(measure, rows.titled(" by contacts"))],
        "measure": [measure],
        "name": [plan.by_payoff(at_peak, at_peak, " ")],
        "cases": [peak.cases, plan.chosen.cases],
        "payoff": [peak.payoff, plan.chosen.payoff],
    }
    marks = plan.page.table([SheetColumn(key, each, key=key) for key, each in cells.items()])
    (x, y), order = (marks["cases"], marks["payoff"]), "probability"
    series = []
    if campaign.column:
        order, rival = "expected gain", curve["by_probability"]
        series.append(Series("By probability alone", curve["cases"], rival, styles.GREY, "dashed"))
    series += [
        Series(f"In order of {order}", curve["cases"], curve["payoff"]),
        Series(marks["name"], x[0], y[0], styles.ORANGE, "points", in_legend=False, named_at="t"),
        Series("Your plan", x[1], y[1], styles.INK, "points"),
    ]
    return Chart(
        marks["title"],
        "Line chart of the profit against the number contacted, with its peak and your plan.",
        Axis(
            "Cases contacted, best first", 0, plan.everyone.cases.value, format="#,##0", grid=False
        ),
        Axis(marks["measure"], format="#,##0"),
        series,
    )
