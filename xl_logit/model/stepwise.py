"""Cuts a plain model's effects down by AIC."""

from xl_logit.data.cases import Cases
from xl_logit.data.design import design_for
from xl_logit.data.selection import Selection
from xl_logit.stats.stepwise import Choice, stepwise
from xl_logit.terms.parts import Blank


def cut_down(selection: Selection, cases: Cases) -> Selection:
    """Sampling weights and clusters count for as many independent cases as they are worth."""
    design, effects = design_for(selection, cases), selection.effects
    column_of = {place: column for column, place in enumerate(design.candidates)}
    # The flag for a column's blanks stays as long as any effect reads that column.
    flags = {
        place: term.columns[0]
        for place, term in enumerate(design.terms)
        if term.parts and isinstance(term.parts[0], Blank)
    }
    choices = []
    for effect in effects:
        places = {*design.effects[effect], *(p for p in flags if flags[p] in effect.sources)}
        margins = [at for at, other in enumerate(effects) if other.within(effect)]
        choices.append(Choice([column_of[p] for p in sorted(places) if p in column_of], margins))
    weights = cases.weights if cases.sampling is None else cases.counts * cases.worth
    kept = stepwise(design.columns(), choices, cases.actual, weights)
    return selection.with_effects([effects[at] for at in kept])
