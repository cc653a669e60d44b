"""Describes the pasted model to the sheets that it shares with a report."""

from collections.abc import Sequence
from dataclasses import replace

from xl_logit.model.findings import Findings
from xl_logit.model.predictors import WHOLE_STEP_BELOW
from xl_logit.workbooks.kit import Page, SheetColumn
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.prediction.equation import Sum
from xl_logit.workbooks.prediction.fitted import coded_model
from xl_logit.workbooks.prediction.model_cells import CodedModel, Live
from xl_logit.workbooks.templates.fit.terms import SIDES
from xl_logit.workbooks.templates.fit.workings import (
    CATEGORY,
    COLUMNS,
    MOST_LEVELS,
    MOST_PREDICTORS,
    TERMS,
    counter,
    each,
    filled,
    matrix,
)

NOT_READY = "No estimates are shown until the status on the sheet Start reads OK."


def pasted_model(page: Page, example: Findings) -> CodedModel:
    """`example` gives the values that the file stores until a spreadsheet recalculates it."""
    _summarise_predictors(page)
    _lay_terms_across(page)

    def log_odds_sums(codes: Sequence[str]) -> list[Sum]:
        def part(side: str) -> str:
            code, is_number = f"MMULT({codes[0]}:{codes[-1]},{side}_picks)", f"{side}_is_number"
            return f"({code}*{is_number}+({code}={side}_level)*(1-{is_number}))"

        return [Sum(f"SUMPRODUCT(estimates_across*{'*'.join(map(part, SIDES))})", example.equation)]

    def level(grid: str, slot: int) -> str:
        cell = f"INDEX({grid},[@level],INDEX(slot_columns,{slot}))"
        return f'IF([@level]>INDEX(predictor_levels,{slot}),"",{cell})'

    live = Live(
        MOST_PREDICTORS,
        MOST_LEVELS,
        _facts(),
        lambda slot: level("fit_level_labels", slot),
        lambda slot: level("fit_level_values", slot),
    )
    return replace(coded_model(example), log_odds_sums=log_odds_sums, live=live)


def _summarise_predictors(page: Page) -> None:
    """A row for each predictor in use, over the rows used."""
    cells = "INDEX(fit_cells,1,[@slot_columns]):INDEX(fit_cells,fit_height,[@slot_columns])"
    used = f'IF(row_used=1,{cells},"")'

    def down(name: str, text: str) -> SheetColumn:
        return filled(name, text, MOST_PREDICTORS)

    def of_numbers(name: str, text: str) -> SheetColumn:
        return each(name, lambda _: f"IF([@slot_is_number],{text},0)", MOST_PREDICTORS)

    kind = "INDEX(column_kinds,[@slot_columns])"
    either_end = f"SUM(row_used*(({cells}=[@slot_lows])+({cells}=[@slot_highs])))=fit_rows_used"
    spread = (
        "INDEX(term_spreads,INDEX(column_last_terms,[@slot_columns]))"
        "*SQRT(fit_rows_used/(fit_rows_used-1))"
    )
    columns = [
        counter("slot", MOST_PREDICTORS),
        down("slot_columns", "IF([@slot]>predictor_count,1,MATCH([@slot],column_slots,0))"),
        down(
            "slot_levels",
            f"IF(AND([@slot_columns]>1,{kind}={CATEGORY}),INDEX(column_levels,[@slot_columns]),0)",
        ),
        down("slot_is_number", "AND([@slot_columns]>1,[@slot_levels]=0)"),
        of_numbers("slot_lows", f"MIN({used})"),
        of_numbers("slot_highs", f"MAX({used})"),
        *(of_numbers(f"slot_quartile_{at}", f"QUARTILE({used},{at})") for at in (1, 2, 3)),
        of_numbers("slot_is_two_valued", f"1*({either_end})"),
        of_numbers("slot_is_whole", f"1*(SUM(IF(row_used=1,1*({cells}<>INT({cells})),0))=0)"),
        of_numbers("slot_spreads", spread),
        down(
            "slot_steps",
            "IF(OR(NOT([@slot_is_number]),[@slot_is_two_valued]=1),0,"
            f"IF(AND([@slot_is_whole]=1,[@slot_spreads]<{WHOLE_STEP_BELOW}),1,"
            "10^INT(LOG10([@slot_spreads]))))",
        ),
    ]
    page.table(columns)


def _facts() -> dict[str, str]:
    def own(name: str) -> str:
        return f"INDEX(slot_{name},[@slot])"

    def by_kind(category: str, two_valued: str, number: str) -> str:
        numeric = f"IF({own('is_two_valued')}=1,{two_valued},{number})"
        return f"IF({own('levels')}>0,{category},{numeric})"

    def outcome(label: str) -> str:
        text = short_text(f'INDEX(column_headers,1)&" = "&{label}')
        return f'IF(fit_ok,{text},"the event")'

    low, high, column = own("lows"), own("highs"), own("columns")
    first, median, third = (own(f"quartile_{at}") for at in (1, 2, 3))
    partner = (
        f"IF({column}=fit_first_column,INDEX(column_slots,fit_second_column),"
        f"IF({column}=fit_second_column,INDEX(column_slots,fit_first_column),0))"
    )
    distinct = f"({column}>1)+({median}>{first})+({third}>{median})"
    return {
        "model_problem": f'IF(fit_ok,"","{NOT_READY}")',
        "predictor_count": f"IF(fit_ok,INDEX(column_slots,{COLUMNS}),0)",
        "model_event": outcome("fit_event_label"),
        "model_non_event": outcome("fit_other_label"),
        "predictor_names": f'IF({column}>1,INDEX(column_headers,{column}),"")',
        "predictor_levels": own("levels"),
        "predictor_typical": by_kind("1", f"IF({median}={high},{high},{low})", median),
        "predictor_lows": by_kind("1", low, low),
        "predictor_highs": by_kind(own("levels"), high, high),
        "predictor_is_whole": by_kind("1", own("is_whole"), own("is_whole")),
        "predictor_is_curved": "0",
        "predictor_partners": f"IF(fit_interacts,{partner},0)",
        "predictor_groups": by_kind(own("levels"), "2", distinct),
        "predictor_stated_1": by_kind("0", low, first),
        "predictor_stated_2": by_kind(
            "0", high, f"IF({median}>{first},{median},IF({third}>{median},{third},0))"
        ),
        "predictor_stated_3": by_kind("0", "0", f"IF([@predictor_groups]=3,{third},0)"),
    }


def _lay_terms_across(page: Page) -> None:
    """A column for each term, so that one product of matrices picks its codes out of a case."""
    slots = [
        filled(
            f"{side}_slots",
            f"INDEX(column_slots,MAX(1,INDEX(term_{side}_columns,[@term])))",
            TERMS,
        )
        for side in SIDES
    ]
    page.table([counter("term", TERMS), *slots])
    matrix(page, "estimates_across", "TRANSPOSE(term_estimates)", rows=1)
    for side in SIDES:
        picks = f"1*(predictor_slots=TRANSPOSE({side}_slots))"
        matrix(page, f"{side}_picks", picks, rows=MOST_PREDICTORS)
        matrix(page, f"{side}_level", f"TRANSPOSE(term_{side}_levels)", rows=1)
        is_number = f"TRANSPOSE(({side}_slots>0)*(term_{side}_levels=0))"
        matrix(page, f"{side}_is_number", is_number, rows=1)
