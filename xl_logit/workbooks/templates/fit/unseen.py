"""The AUC to expect on new rows, from each row's score in a model that was fitted without it."""

from xl_logit.workbooks.kit import Page
from xl_logit.workbooks.templates.workings import facts, matrix, only_if, table

BANDS, REACH = 500, 4
"""Scores are counted in equal bands, which reach so many standard deviations either way."""


def write_unseen(page: Page) -> None:
    mean = "SUMPRODUCT(row_used,row_log_odds)/fit_rows_used"
    spread = "SQRT(SUMPRODUCT(row_used*(row_log_odds-score_mean)^2)/fit_rows_used)"
    facts(page, {"fit_flattery": "1+fit_borrowed_luck/MAX(1,SUM(term_kept))"})
    facts(page, only_if("fit_ok", {"score_mean": mean, "score_spread": spread}))
    edge = f"score_mean+MAX(score_spread,1E-6)*{REACH}*(2*([@band]-0.37)/{BANDS}-1)"
    table(page, "band", BANDS - 1, {"score_edges": edge})
    for scores in ("log_odds", "unseen"):
        for sign, kind in ((1, "events"), (-1, "others")):
            counts = f'FREQUENCY(IFERROR(row_{scores}/(row_sign={sign}),""),score_edges)'
            matrix(page, f"{scores}_band_{kind}", f"IF(fit_ok,{counts},0)", BANDS)
    below = "IF([@band]=1,0,[@others_below-1]+INDEX(unseen_band_others,[@band]-1))"
    table(page, "band", BANDS, {"others_below": below})
    # Leaving a row out lowers an event's score and raises a non-event's, which would turn every
    # tie into a loss. So ties are counted among the fitted scores.
    wins = "SUMPRODUCT(unseen_band_events,others_below)"
    ties = "SUMPRODUCT(log_odds_band_events,log_odds_band_others)"
    by_luck = "SQRT((fit_rows_used+1)/12/fit_events/fit_others)"
    figures = {
        "fit_unseen_auc": f"MIN(1,({wins}+{ties}/2)/fit_events/fit_others)",
        "fit_beats_guessing": f"fit_unseen_auc>0.5+2*{by_luck}",
    }
    facts(page, only_if("fit_ok", figures))
