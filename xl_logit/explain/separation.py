"""Says which columns and levels separate the outcome, and what was done about it."""

from xl_logit.errors import FitError
from xl_logit.explain.figures import value_text
from xl_logit.explain.odds import group_text
from xl_logit.model.findings import Findings
from xl_logit.model.separation_causes import Cause, Combination, Cut
from xl_logit.wording import counted, listing

_MOST_CAUSES = 6


def separation_note(findings: Findings) -> str:
    refit = ", with the intercept refitted to the event rate" * (findings.options.method != "firth")
    limits = "profile limits and penalised likelihood-ratio p-values"
    if findings.inference.design_based:
        limits = "only rough limits and p-values"
    return (
        f"{_finding(findings)} Ordinary estimates would be infinite, so the model was fitted by "
        f"Firth's method{refit}. The terms concerned have {limits}."
    )


def separation_refusal(findings: Findings) -> FitError:
    return FitError(
        f"{_finding(findings)} Maximum likelihood has no finite answer.",
        "Use Firth's method {method:auto}, merge rare levels, or leave the column out.",
    )


def _finding(findings: Findings) -> str:
    separation = findings.fit.separation
    kind = "Complete" if separation and separation.complete else "Quasi-complete"
    causes = [_cause(cause, findings.outcome.description) for cause in findings.separation_causes]
    if len(causes) > _MOST_CAUSES + 1:
        causes[_MOST_CAUSES:] = [f"and likewise in {len(causes) - _MOST_CAUSES} more groups"]
    return f"{kind} separation: {'; '.join(causes)}."


def _cause(cause: Cause, event: str) -> str:
    if isinstance(cause, Combination):
        return (
            f"{listing(cause.columns)} together tell the outcome of "
            f"{counted(cause.cases, 'case')} for certain"
        )
    if isinstance(cause, Cut):
        where = f"{cause.column} is {'above' if cause.above else 'below'} {value_text(cause.value)}"
    else:
        where = group_text(cause.group)
    return f"where {where}, {cause.events:,} of {cause.cases:,} had {event}"
