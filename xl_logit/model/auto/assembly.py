"""Runs the search on the cases, simplifies what it found, and fits that to them all."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import block_diag

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.data.design import Design, read_columns
from xl_logit.data.selection import Selection
from xl_logit.data.tied_design import tied_design
from xl_logit.model.auto.candidates import Sample
from xl_logit.model.auto.effects import Component, Simplified
from xl_logit.model.auto.search import search
from xl_logit.stats.fit import Fit
from xl_logit.stats.logistic import fit_shrunk
from xl_logit.stats.pruning import worth_keeping
from xl_logit.stats.shrinkage import ShrunkFit
from xl_logit.stats.threads import one_blas_thread

# The Wald statistic under which a joint is not worth its term.
_BAR = 0.25
# The most that doubt adds to that, and the p-value that clears it of doubt.
_DOUBT = 4.0
_BEYOND_DOUBT = 0.002


@one_blas_thread()
def auto_model(selection: Selection, cases: Cases) -> tuple[Design, Fit]:
    inputs, values = read_columns(selection, cases, pooling=True)
    sample = Sample.of(cases)
    working, effects = search([sample.candidate(inputs[n], values[n]) for n in inputs], sample)
    simplified, penalty, start = _simplified(working, effects)
    design = tied_design([terms for simple in simplified for terms in simple.free], inputs, values)
    return design, fit_shrunk(
        design.columns(), cases.actual, cases.weights, penalty / cases.worth, start
    )


def _simplified(
    fit: ShrunkFit, effects: Sequence[Component]
) -> tuple[list[Simplified], Floats, Floats]:
    """Each effect with its weak joints removed; their penalty; and their rough coefficients."""
    if not effects:
        return [], np.empty((0, 0)), np.empty(0)
    whitening, variances = fit.whitening, fit.prior_variances
    elements = [effect.to_elements @ fit.coefficients[effect.places] for effect in effects]
    joints = [effect.joints(own) for effect, own in zip(effects, elements, strict=True)]
    values, spreads = [], []
    for effect, own, contrasts in zip(effects, elements, joints, strict=True):
        values.append(contrasts @ own)
        spreads.append(contrasts @ effect.to_elements @ whitening[:, effect.places].T)
    bars = np.repeat(_bars(effects), list(map(len, joints)))
    kept = worth_keeping(np.concatenate(values), np.vstack(spreads), bars)
    each_kept = np.split(kept, np.cumsum(list(map(len, joints))))
    simplified, penalties, starts = [], [np.empty((0, 0))], [np.empty(0)]
    for effect, own, keep in zip(effects, elements, each_kept, strict=False):
        simplified.append(simple := effect.simplified(own, keep))
        if simple.free:
            prior = (effect.to_elements * variances[effect.places]) @ effect.to_elements.T
            penalties.append(simple.to_elements.T @ np.linalg.solve(prior, simple.to_elements))
            starts.append(np.linalg.lstsq(simple.to_elements, own)[0])
    return simplified, block_diag(*penalties), np.concatenate(starts)


def _bars(effects: Sequence[Component]) -> Floats:
    """The more of the effects are noise (Storey 2002), the more a doubtful one must show."""
    p_values = np.array([effect.p_value_alone for effect in effects])
    noise = min(float(np.mean(p_values > 0.2)) / 0.8, 1.0)
    return _BAR + (p_values > _BEYOND_DOUBT) * _DOUBT * noise**2
