"""Describes the pasted model to the sheets that it shares with a report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from xl_logit.model.findings import Findings
from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.workbooks.kit import Page
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.codes import END, MISSING, NOT_SEEN, number_in
from xl_logit.workbooks.prediction.equation import Sum
from xl_logit.workbooks.prediction.fitted import coded_model
from xl_logit.workbooks.prediction.model_cells import CodedModel, Live
from xl_logit.workbooks.templates.fit.case_picker import pick_case
from xl_logit.workbooks.templates.fit.choice import SIDES
from xl_logit.workbooks.templates.fit.sizes import MOST_LEVELS, MOST_PREDICTORS, TERMS
from xl_logit.workbooks.templates.fit.terms import FLAG, NUMBER
from xl_logit.workbooks.templates.workings import first_where, matrix, table

NOT_READY = "No estimates are shown until the status on the sheet Start reads OK."


def pasted_model(page: Page, example: Findings, choices: Choices) -> CodedModel:
    """`example` gives the values that the file stores until a spreadsheet recalculates it."""
    _code_unusual_values(page)
    _lay_terms_across(page)

    def log_odds_sums(codes: Sequence[str]) -> list[Sum]:
        def part(side: str) -> str:
            code, is_number = f"MMULT({codes[0]}:{codes[-1]},{side}_picks)", f"{side}_is_number"
            return f"({code}*{is_number}+({code}={side}_level)*(1-{is_number}))"

        return [Sum(f"SUMPRODUCT(estimates_across*{'*'.join(map(part, SIDES))})", example.equation)]

    def label(slot: int) -> str:
        return f'IF({slot}>predictor_count,"",INDEX(fit_level_labels,[@level],{slot}))'

    def value(slot: int) -> str:
        return f"IFERROR({number_in(f'[@labels_{slot}]')},[@labels_{slot}])"

    live = Live(
        MOST_PREDICTORS, MOST_LEVELS, _facts(), label, value, partial(pick_case, choices.case)
    )
    return replace(coded_model(example), log_odds_sums=log_odds_sums, live=live)


def _code_unusual_values(page: Page) -> None:
    """A new case's blank or unlisted level is read as those in the data were, if there were any."""

    def fault(reason: str) -> str:
        return f'[@slot_names]&"{reason}{END}"'

    blank_level = first_where(f'INDEX(fit_level_labels,0,[@slot])="{BLANK_LEVEL}"')
    of_number = f"IF([@slot_blanks]>0,[@slot_blank_codes],{fault(MISSING)})"
    formulas = {
        "slot_blank_levels": blank_level,
        "predictor_blank_codes": f"IF([@slot_blank_levels]>0,[@slot_blank_levels],{of_number})",
        "predictor_other_codes": f"IF([@slot_rest]=0,{fault(NOT_SEEN)},"
        "IF([@slot_pools]=1,[@slot_levels],1))",
        "predictor_is_coded": "INDEX(column_is_coded,[@slot_columns])",
    }
    table(page, "slot", MOST_PREDICTORS, formulas)


def _facts() -> dict[str, str]:
    def own(name: str) -> str:
        return f"INDEX(slot_{name},[@slot])"

    def by_kind(category: str, two_valued: str, number: str) -> str:
        numeric = f"IF({own('is_two_valued')}=1,{two_valued},{number})"
        return f"IF([@slot]>predictor_count,0,IF({own('levels')}>0,{category},{numeric}))"

    def outcome(label: str) -> str:
        text = short_text(f'INDEX(column_headers,fit_outcome)&" = "&{label}')
        return f'IF(fit_ok,{text},"the event")'

    low, high, median = own("lows"), own("highs"), own("medians")
    first, third = own("first_quartiles"), own("third_quartiles")
    partner = "IF([@slot]=fit_first_slot,fit_second_slot,([@slot]=fit_second_slot)*fit_first_slot)"
    distinct = f"1+({median}>{first})+({third}>{median})"
    header = f"INDEX(column_headers,{own('columns')})"
    return {
        "model_problem": f'IF(fit_ok,"","{NOT_READY}")',
        "predictor_count": "IF(fit_ok,fit_predictors,0)",
        "model_event": outcome("fit_event_label"),
        "model_non_event": outcome("fit_other_label"),
        "predictor_names": f'IF([@slot]>predictor_count,"",{header})',
        "predictor_levels": by_kind(own("levels"), "0", "0"),
        "predictor_typical": by_kind("1", f"IF({median}={high},{high},{low})", median),
        "predictor_lows": by_kind("1", low, low),
        "predictor_highs": by_kind(own("levels"), high, high),
        "predictor_is_whole": by_kind("1", own("is_whole"), own("is_whole")),
        "predictor_is_curved": "0",
        "predictor_partners": f"IF(fit_ok,{partner},0)",
        "predictor_groups": by_kind(own("levels"), "2", distinct),
        "predictor_stated_1": by_kind("0", low, first),
        "predictor_stated_2": by_kind(
            "0", high, f"IF({median}>{first},{median},IF({third}>{median},{third},0))"
        ),
        "predictor_stated_3": by_kind("0", "0", f"IF([@predictor_groups]=3,{third},0)"),
    }


def _lay_terms_across(page: Page) -> None:
    """A column for each term, so that one product of matrices picks its codes out of a case."""
    sought = {
        f"term_{side}_codes": f"IF([@term_{side}_levels]={FLAG},"
        f"INDEX(slot_blank_codes,[@term_{side}_slots]),[@term_{side}_levels])"
        for side in SIDES
    }
    table(page, "term", TERMS, sought)
    matrix(page, "estimates_across", "TRANSPOSE(term_estimates)", 1, TERMS)
    for side in SIDES:
        slots = f"term_{side}_slots"
        matrix(
            page, f"{side}_picks", f"1*(slot_numbers=TRANSPOSE({slots}))", MOST_PREDICTORS, TERMS
        )
        matrix(page, f"{side}_level", f"TRANSPOSE(term_{side}_codes)", 1, TERMS)
        is_number = f"TRANSPOSE(({slots}>0)*(term_{side}_levels={NUMBER}))"
        matrix(page, f"{side}_is_number", is_number, 1, TERMS)
