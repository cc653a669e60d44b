"""The ways in which a sound fit can mislead, each said in a sentence under the status."""

from xl_logit.explain.notes import FEW_PER_TERM
from xl_logit.workbooks.kit import Formula, either
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.sentences import live
from xl_logit.workbooks.templates.data_sheet import data_cautions, in_one_line
from xl_logit.workbooks.templates.fit.sizes import MOST_PREDICTORS

_LONGEST_LIST = 160


def _figure(text: str) -> Formula:
    return Formula(text, 0)


def caution() -> Formula:
    """Empty text for the example, which gives no cause for any."""
    rarer, terms = "MIN(fit_events,fit_others)", "(SUM(term_kept)-1)"
    overlapping = f"INDEX(slot_overlap_names,{MOST_PREDICTORS})"
    cautions = {
        f"{rarer}<{FEW_PER_TERM}*{terms}": live(
            "The data has only {rarer:.0f} {kind} for {terms:.0f} terms, so the estimates are "
            "unsteady. Use fewer predictors or more data.",
            rarer=_figure(rarer),
            kind=either("fit_events<=fit_others", True, "events", "non-events"),
            terms=_figure(terms),
        ),
        "fit_has_copies": live(
            "{copies:.0f} rows repeat another in every column used, and count again. If they were "
            "pasted twice, remove them.",
            copies=_figure("fit_rows_used-fit_distinct"),
        ),
        **data_cautions(),
        f'{overlapping}<>""': live(
            "Some predictors overlap, so do not read their odds ratios alone: {names}{stop}",
            stop=either(f"LEN({overlapping})>{_LONGEST_LIST}", False, "", "."),
            names=Formula(short_text(overlapping, _LONGEST_LIST), ""),
        ),
    }
    return in_one_line("fit_ok", cautions)
