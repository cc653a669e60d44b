"""The hidden sheet Plan: how far down the list to go, and what that reaches and brings.

A campaign's profit and the saving in mistakes are one sum: so much for each unit of value
reached, less so much for each case. With neither, it counts the events.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from xl_logit.model.campaign import Campaign
from xl_logit.options import USUAL_THRESHOLD
from xl_logit.stats.thresholds import ROUNDING
from xl_logit.stats.worklist import Worklist
from xl_logit.workbooks.evaluation.advice import EvaluationCells
from xl_logit.workbooks.evaluation.unseen import MOST_PROBABILITIES, rounded_down
from xl_logit.workbooks.kit import (
    ArrayFormula,
    Book,
    Formula,
    Page,
    SheetColumn,
    SheetTable,
    either,
    percent_text,
)
from xl_logit.workbooks.sentences import NOTHING, Words

Worklists = tuple[Worklist, Worklist | None]
"""In order of expected gain and, with a column of values, of probability."""
_STEPS = 100


@dataclass(frozen=True)
class Reach:
    """What one length of list comes to."""

    cases: Formula
    events: Formula
    payoff: Formula


@dataclass(frozen=True)
class Plan:
    """`rule` says what ends the `chosen` list: gain, threshold, capacity or tenth."""

    priced: Formula
    costed: Formula
    rule: Formula
    chosen: Reach
    paying: Reach
    peak: Reach
    everyone: Reach
    cost_of_nothing: Formula
    """Of missing every event."""
    curve: SheetTable
    page: Page
    """Free room on the sheet."""

    def by_payoff(self, priced: Words, costed: Words, neither: Words) -> Formula:
        rest = either(self.costed.text, self.costed.value, costed, neither)
        return either(self.priced.text, self.priced.value, priced, rest)

    def if_rule(self, rule: str, words: Words, otherwise: Words) -> Formula:
        return either(f'{self.rule.text}="{rule}"', self.rule.value == rule, words, otherwise)

    def if_paid(self, figure: Formula) -> Formula:
        """A dash until there is a value or there are costs."""
        value = figure.value if self.priced.value or self.costed.value else NOTHING
        either_one = f"OR({self.priced.text},{self.costed.text})"
        return Formula(f'IF({either_one},{figure.text},"{NOTHING}")', value)


def share(part: Formula, whole: Formula) -> Formula:
    return Formula(f"{part.text}/{whole.text}", part.value / whole.value)


def share_text(part: Formula, whole: Formula) -> Formula:
    """A whole percentage, unless that would make a few read as none."""
    found = share(part, whole)
    small = f"ABS({found.text}-0.01)<0.0099999"
    fine, plain = (percent_text(found.text, found.value, places) for places in (2, 0))
    return either(small, abs(found.value - 0.01) < 0.0099999, fine, plain)


def worklists(campaign: Campaign) -> Worklists:
    by_probability = campaign.in_order_of(campaign.tried[1]) if campaign.column else None
    return _shortened(campaign.worklist), by_probability


def _shortened(listed: Worklist) -> Worklist:
    if len(listed.priorities) <= MOST_PROBABILITIES:
        return listed
    scale = 10.0 ** max(math.ceil(math.log10(np.abs(listed.priorities).max())), 0)
    return listed.stepped(rounded_down(listed.priorities / scale) * scale)


def write_plan(book: Book, campaign: Campaign, lists: Worklists, cells: EvaluationCells) -> Plan:
    sheet, listed = book.sheet("Plan", hidden=True), lists[0]
    _write_list(Page(sheet, left=9), listed)
    page, offer, costs = Page(sheet), campaign.offer, campaign.stakes.costs
    gain, cost = (sum(costs), costs[0]) if costs else (1, 0)
    if offer:
        gain, cost = offer.gain, offer.contact_cost

    def working(name: str, text: str, value: object, kind: type[Formula] = Formula) -> Formula:
        page.field(name, kind(text, value), name=name)
        return Formula(name, value)

    worth, given = ("1", "TRUE") if campaign.column else ("case_value", "ISNUMBER(case_value)")
    priced = working("plan_priced", f"AND({given})", offer is not None)
    offered = f"{worth}*IF(ISNUMBER(success_rate),success_rate,1)"
    working("plan_gain", f"IF(plan_priced,{offered},IF(cost_given,cost_fp+cost_fn,1))", gain)
    working("plan_cost", "IF(plan_priced,SUM(contact_cost),IF(cost_given,cost_fp,0))", cost)
    steps = f"SUMPRODUCT(1*(plan_gain*list_priorities>plan_cost*(1+{ROUNDING:G})))"
    paying = working("plan_paying", f"INDEX(list_cases,1+{steps})", listed.paying(gain, cost))
    payoffs, peak = "plan_gain*list_won-plan_cost*list_cases", listed.peak(gain, cost)
    best = listed.profit(peak, gain, cost)
    working("plan_most", f"MAX({payoffs})", best, ArrayFormula)
    first = f"MIN(IF({payoffs}>=plan_most*(1-{ROUNDING:G}),list_cases,1E+300))"
    lengths = {
        "paying": paying,
        "peak": working("plan_peak", first, peak, ArrayFormula),
        "everyone": Formula("MAX(list_cases)", listed.total),
    }
    rule, chosen = _choice(campaign, listed, paying, cells.expected.flagged)
    rule = working("plan_rule", rule.text, rule.value)
    reaches = _write_reaches(page, listed, {"chosen": chosen, **lengths}, gain, cost)
    # At a threshold, the sheet Threshold has counted the cases themselves.
    caught = cells.expected.caught
    events, payoff = reaches["chosen"].events, reaches["chosen"].payoff
    cases, counted = reaches["chosen"].cases, rule.value == "threshold"
    reaches["chosen"] = Reach(
        working("plan_contacted", cases.text, cases.value),
        working(
            "plan_caught",
            f'IF(plan_rule="threshold",{caught.text},{events.text})',
            caught.value if counted else events.value,
        ),
        working(
            "plan_payoff",
            f'IF(plan_rule="threshold",plan_gain*plan_caught-plan_cost*plan_contacted,{payoff.text})',
            gain * caught.value - cost * cases.value if counted else payoff.value,
        ),
    )
    curve = _write_curve(page, *lists, gain, cost)
    missed = reaches["everyone"].events
    idle = Formula(f"cost_of_miss*{missed.text}", (costs[1] if costs else 1) * missed.value)
    return Plan(
        priced, cells.costs_given, rule, **reaches, cost_of_nothing=idle, curve=curve, page=page
    )


def _write_list(page: Page, listed: Worklist) -> None:
    totals = {"cases": listed.cases, "events": listed.events, "won": listed.won}
    page.table([SheetColumn(key, sums, name=f"list_{key}") for key, sums in totals.items()])
    beside = replace(page, row=2, left=page.left + len(totals))
    beside.table([SheetColumn("priority", listed.priorities, name="list_priorities")])


def _choice(
    campaign: Campaign, listed: Worklist, paying: Formula, flagged: Formula
) -> tuple[Formula, Formula]:
    """The rule, and the cases that it gives. Left at 50%, a threshold may flag next to no one."""
    stakes = campaign.stakes
    tenth = math.ceil(round(listed.total / 10, 6)) if listed.total >= 10 else listed.total / 10
    limit = math.inf if stakes.capacity is None else stakes.capacity
    if campaign.offer:
        rule = "capacity" if paying.value > limit else "gain"
    elif stakes.draws_line:
        rule = "capacity" if flagged.value > limit else "threshold"
    elif stakes.capacity is None:
        rule = "tenth" if flagged.value < tenth else "threshold"
    else:
        rule = "capacity"

    def capped(wanted: Formula, name: str) -> str:
        return f'IF(AND(ISNUMBER(capacity),{wanted.text}>SUM(capacity)),"capacity","{name}")'

    drawn = f"OR(cost_given,NOT(_xlfn.ISFORMULA(threshold)),threshold<>{USUAL_THRESHOLD})"
    undrawn = f'IF(ISNUMBER(capacity),"capacity",IF({flagged.text}<{tenth},"tenth","threshold"))'
    text = (
        f"IF(plan_priced,{capped(paying, 'gain')},"
        f"IF({drawn},{capped(flagged, 'threshold')},{undrawn}))"
    )
    lengths = {
        "gain": paying,
        "threshold": flagged,
        "capacity": Formula("MIN(MAX(capacity,0),MAX(list_cases))", min(limit, listed.total)),
    }
    cases = "".join(f'IF(plan_rule="{name}",{length.text},' for name, length in lengths.items())
    value = lengths[rule].value if rule in lengths else tenth
    return Formula(text, rule), Formula(f"{cases}{tenth})))", value)


def _write_reaches(
    page: Page, listed: Worklist, lengths: dict[str, Formula], gain: float, cost: float
) -> dict[str, Reach]:
    def read(column: str) -> str:
        before, after = f"INDEX({column},[@row])", f"INDEX({column},[@row]+1)"
        start, end = "INDEX(list_cases,[@row])", "INDEX(list_cases,[@row]+1)"
        return f"{before}+([@cases]-{start})*({after}-{before})/({end}-{start})"

    cases = [length.value for length in lengths.values()]
    # Sums of weights that should be equal can differ in their last digits.
    nudged = np.multiply(cases, 1 + ROUNDING)
    rows = np.minimum(np.searchsorted(listed.cases, nudged, "right"), len(listed.cases) - 1)
    columns = {
        "cases": list(lengths.values()),
        "row": Formula(
            f"MIN(MATCH([@cases]*(1+{ROUNDING:G}),list_cases,1),ROWS(list_cases)-1)", rows
        ),
        "events": Formula(read("list_events"), [listed.events_in(n) for n in cases]),
        "payoff": Formula(
            f"plan_gain*({read('list_won')})-plan_cost*[@cases]",
            [listed.profit(n, gain, cost) for n in cases],
        ),
    }
    table = page.table([SheetColumn(key, cells, key=key) for key, cells in columns.items()])

    def cell(key: str, row: int) -> Formula:
        return Formula(str(table[key][row]), table[key].values[row])

    return {
        name: Reach(cell("cases", row), cell("events", row), cell("payoff", row))
        for row, name in enumerate(lengths)
    }


def _write_curve(
    page: Page, listed: Worklist, by_probability: Worklist | None, gain: float, cost: float
) -> SheetTable:
    shares = np.arange(_STEPS + 1) / _STEPS
    cases = shares * listed.total
    columns = {
        "share": shares,
        "cases": cases,
        "caught": np.interp(cases, listed.cases, listed.events) / listed.events[-1],
    }
    orders = {"payoff": listed}
    if by_probability:
        orders["by_probability"] = by_probability
    sums = {}
    for key, order in orders.items():
        columns[f"{key}_won"] = won = np.interp(cases, order.cases, order.won)
        text = f"plan_gain*[@{key}_won]-plan_cost*[@cases]"
        sums[key] = Formula(text, gain * won - cost * cases)
    return page.table([SheetColumn(key, cells, key=key) for key, cells in (columns | sums).items()])
