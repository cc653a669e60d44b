"""What drives the pasted model: groups of overlapping predictors, with their plain event rates."""

from xl_logit.model.bands import MOST_BANDS
from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.workbooks.kit import Page
from xl_logit.workbooks.sentences import plain_text
from xl_logit.workbooks.templates.fit.cells import events_in, rows_in
from xl_logit.workbooks.templates.fit.newton import inverse
from xl_logit.workbooks.templates.fit.sizes import MOST_LEVELS, MOST_PREDICTORS, TERMS
from xl_logit.workbooks.templates.fit.slots import cells_of, used_numbers
from xl_logit.workbooks.templates.workings import (
    OverArrays,
    grid,
    joined,
    matrix,
    only_if,
    table,
)

MOST_DRIVERS = 7
LOW, HIGH, BLANKS = 1, 2, 3
"""The bands of a number."""
BEYOND_THE_RATES = 1.5
_OVERLAP, _HIGH_VIF = 0.75, 10


def write_drivers(page: Page) -> None:
    _group_predictors(page)
    _weigh_groups(page)
    _find_plain_rates(page)


def _group_predictors(page: Page) -> None:
    """Predictors whose parts of the log-odds move together follow the strongest alone."""
    matrix(page, "term_centres", "INDEX(fit_products,0,1)", TERMS)
    parts = "IF(fit_ok,fit_estimates*(term_first_slots=TRANSPOSE(slot_numbers)),0)"
    matrix(page, "slot_parts", parts, TERMS, MOST_PREDICTORS)
    centred = "fit_products-term_centres*TRANSPOSE(term_centres)"
    together = f"MMULT(TRANSPOSE(slot_parts),MMULT({centred},slot_parts))"
    matrix(page, "slot_covariances", together, MOST_PREDICTORS, MOST_PREDICTORS)
    close = f"(INDEX(slot_covariances,0,[@slot])^2>{_OVERLAP**2}*slot_variances*[@slot_variances])"
    strongest = f"MAX([@slot_merits],{close}*slot_merits)"
    own_term = "[@slot_last_terms]-[@slot_flags]"
    formulas = {
        "slot_variances": "INDEX(slot_covariances,[@slot],[@slot])",
        "slot_merits": "INDEX(column_merits,[@slot_columns])",
        "slot_follows": OverArrays(f"MATCH({strongest},slot_merits,0)"),
        "slot_leaders": "INDEX(slot_follows,INDEX(slot_follows,[@slot_follows]))",
        "slot_is_inflated": "IF(AND([@slot_is_number],NOT(fit_interacts)),"
        f"INDEX(fit_inverse_products,{own_term},{own_term})>{_HIGH_VIF},FALSE)",
    }
    follows = "AND([@slot_leaders]>0,[@slot_leaders]<>[@slot])"
    alone = "AND([@slot_is_inflated],COUNTIF(slot_leaders,[@slot])=1)"
    name = (
        f'[@slot_names]&" with "&IF({follows},INDEX(slot_names,[@slot_leaders]),"several others")'
    )
    listed = joined("slot_overlap_names", "slot", f"OR({follows},{alone})", name)
    formulas = only_if("AND(fit_ok,[@slot]<=fit_predictors)", formulas)
    table(page, "slot", MOST_PREDICTORS, formulas | {"slot_overlap_names": listed})


def _weigh_groups(page: Page) -> None:
    """As in `rank_drivers`, with Wald's statistic for the gain in deviance."""
    leader = "IF([@term_first_slots]=0,0,[@term_kept]*INDEX(slot_leaders,[@term_first_slots]))"
    table(page, "term", TERMS, {"term_leaders": leader})
    own = "(term_leaders=[@slot])"
    precision = inverse("fit_whole_inverse", own)
    wald = f"fit_rows_used*SUM(fit_estimates*MMULT({precision},fit_estimates))"
    alone = f"{BEYOND_THE_RATES}*INDEX(column_chi_squares,[@slot_columns])"
    sizeable = "AND(fit_beats_guessing,[@slot_gains]>=SUM(slot_gains)/50)"
    bar = f'IF({sizeable},1,COUNTIF(column_claims,">0"))'
    with_the_score = "SUMPRODUCT((slot_leaders=[@slot])*slot_covariances)>0"
    formulas = {
        "slot_walds": OverArrays(f"IFERROR({wald},0)"),
        "slot_gains": f"MAX(MIN([@slot_walds]-[@slot_freedom],{alone}),[@slot_walds]/100)",
        "slot_leads": f"1*AND(CHIDIST(MIN([@slot_walds],999),[@slot_freedom])<0.05/{bar},"
        f"{with_the_score})",
        "slot_claims": "[@slot_leads]*([@slot_gains]+[@slot]/1E+9)",
    }
    freedom = {"slot_freedom": "COUNTIF(term_leaders,[@slot])"}
    table(page, "slot", MOST_PREDICTORS, freedom | only_if("[@slot_freedom]>0", formulas))
    # A row's terms times this give each leading group's push on its log-odds.
    pushes = "fit_estimates*(term_leaders=TRANSPOSE(slot_numbers*slot_leads))*TRANSPOSE(slot_leads)"
    matrix(page, "fit_pushes", pushes, TERMS, MOST_PREDICTORS)


def _find_plain_rates(page: Page) -> None:
    """Of a category's levels, or of a number's two ends and its blanks: the highest and lowest."""
    claim = "LARGE(slot_claims,[@driver])"
    found = {
        "driver_slots": f"IF({claim}>0,MATCH({claim},slot_claims,0),0)",
        "driver_sizes": f"IF({claim}>0,{claim}/MAX(slot_claims),0)",
        "driver_is_number": "IF([@driver_slots]=0,FALSE,INDEX(slot_is_number,[@driver_slots]))",
    }
    table(page, "driver", MOST_DRIVERS, found | only_if("[@driver_is_number]", _ends()))
    grid(page, "band_tallies", MOST_LEVELS, MOST_DRIVERS, _band_tally)
    grid(page, "band_labels", MOST_LEVELS, MOST_DRIVERS, _band_label)
    rows = f"({rows_in('band_tallies')}+1E-9)"
    matrix(page, "band_rates", f"{events_in('band_tallies')}/{rows}", MOST_LEVELS, MOST_DRIVERS)
    spread = "band_rates*(1-band_rates)"
    usual = "fit_rate*(1-fit_rate)"
    luck = f"2*SQRT(IF({spread}>{usual},{spread},{usual})/{rows})"
    matrix(page, "band_luck", luck, MOST_LEVELS, MOST_DRIVERS)
    rates, luck = (f"INDEX(band_{key},0,[@driver])" for key in ("rates", "luck"))
    highest = f"{rates}-{luck}"
    lowest = f"{rates}+{luck}+9*(level_numbers=[@driver_high_bands])"
    extremes = {
        "driver_high_bands": OverArrays(f"MATCH(MAX({highest}),{highest},0)"),
        "driver_low_bands": OverArrays(f"MATCH(MIN({lowest}),{lowest},0)"),
    }
    table(page, "driver", MOST_DRIVERS, extremes)


def _ends() -> dict[str, str]:
    """Round numbers that cut off each end. The fewer the events, the more rows an end has."""
    cells = cells_of("[@driver_slots]")
    used = used_numbers(cells)
    low, high, spread, whole = (
        f"INDEX(slot_{key},[@driver_slots])" for key in ("lows", "highs", "spreads", "is_whole")
    )
    share = f"1/MEDIAN(3,{MOST_BANDS},INT(SQRT(MIN(fit_events,fit_others))/2))"
    digits = f"MIN(1-INT(LOG10({spread})),IF({whole}=1,0,15))"

    def cut(at: str) -> str:
        return f"MEDIAN({low},{high},ROUND(PERCENTILE({used},{at}),{digits}))"

    first, last = "[@driver_first_cuts]", "[@driver_last_cuts]"
    below, above = (f"row_used*({cells.values}{test})" for test in (f"<{high}", ">[@driver_up_to]"))
    formulas = {
        "driver_first_cuts": cut(share),
        "driver_last_cuts": cut(f"1-{share}"),
        "driver_up_to": f"IF({first}<{high},{first},MAX({cells.numbers(among=below)}))",
        "driver_from": f"IF({last}>[@driver_up_to],{last},MIN({cells.numbers(among=above)}))",
    }
    return {name: OverArrays(text) for name, text in formulas.items()}


def _by_kind(driver: int, of_level: str, of_number: str, otherwise: str) -> str:
    slot = f"INDEX(driver_slots,{driver})"
    in_use = f"IF(INDEX(driver_is_number,{driver}),{of_number},INDEX({of_level},[@row],{slot}))"
    return f"IF({slot}=0,{otherwise},{in_use})"


def _band_tally(band: int, driver: int) -> str:
    slot = f"INDEX(driver_slots,{driver})"
    cells = cells_of(slot)
    of_number = {
        LOW: f"SUM(row_used_tally*({cells.numbers()}<=INDEX(driver_up_to,{driver})))",
        HIGH: f"SUM(row_used_tally*({cells.numbers('-1E+300')}>=INDEX(driver_from,{driver})))",
        BLANKS: f"INDEX(slot_blanks,{slot})",
    }
    return OverArrays(_by_kind(driver, "fit_level_tallies", of_number.get(band, "0"), "0"))


def _band_label(band: int, driver: int) -> str:
    def end(cut: str, extreme: str, beyond: str) -> str:
        number = f"INDEX(driver_{cut},{driver})"
        alone = f"{number}=INDEX(slot_{extreme},INDEX(driver_slots,{driver}))"
        return f'{plain_text(number, 0).text}&IF({alone},""," or {beyond}")'

    of_number = {
        LOW: end("up_to", "lows", "less"),
        HIGH: end("from", "highs", "more"),
        BLANKS: f'"{BLANK_LEVEL}"',
    }
    return _by_kind(driver, "fit_level_labels", of_number.get(band, '""'), '""')
