"""Describes a fitted model to the sheets Odds ratios, What if and Score."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from xl_logit.model.findings import Findings
from xl_logit.model.predictors import Predictor
from xl_logit.terms.parts import Stretch
from xl_logit.wording import listing
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.prediction.cases import fixed_sums
from xl_logit.workbooks.prediction.lookups import Lookups
from xl_logit.workbooks.prediction.model_cells import CodedModel, CodedPredictor


def lookups_of(findings: Findings) -> Lookups | None:
    """A shrunk model is read, and worked out, from tables. Any other goes term by term."""
    return Lookups.of(findings.equation) if findings.shrunk else None


def coded_model(findings: Findings) -> CodedModel:
    outcome, equation = findings.outcome, findings.equation
    other = outcome.non_event if outcome.counted else f"{outcome.column} = {outcome.non_event}"
    partial_parts = [short(p.name) for p in equation.encoding.transforms if not p.always_defined]
    model = CodedModel(
        equation,
        [_predictor(findings, name) for name in equation.inputs],
        (outcome.description, other),
        partial(fixed_sums, equation, lookups_of(findings)),
    )
    if partial_parts:
        return replace(
            model, undefined=f"{listing(partial_parts, 'or', most=2)} is not defined for this value"
        )
    return model


def _predictor(findings: Findings, name: str) -> CodedPredictor:
    encoding, summary = findings.equation.encoding, findings.described(name)
    column, names = encoding.inputs[name], list(encoding.inputs)
    # A shrunk model's pairs are many and slight, so none of them is drawn unasked.
    partners = [] if findings.shrunk else encoding.partners(name)
    partner = next((names.index(other) + 1 for other in partners if other in names), 0)
    if column.levels:
        return CodedPredictor(column, 1, 1, len(column.levels), partner=partner)
    return CodedPredictor(
        column,
        float(summary.typical),
        summary.minimum,
        summary.maximum,
        tuple(map(float, summary.stated_values)),
        whole=not np.any(findings.design.values[name] % 1 > 0),
        curved=not encoding.is_straight(name) or bool(encoding.fed_by(name)),
        partner=partner,
        swept=_where_it_changes(findings, summary) if findings.shrunk else None,
    )


def _where_it_changes(findings: Findings, summary: Predictor) -> tuple[float, float] | None:
    """Beyond its last edges a shrunk effect is flat, and a far-off value would squash the rest."""
    parts = findings.equation.encoding.quantities(summary.name)
    ends = {end for part in parts if isinstance(part, Stretch) for end in (part.low, part.high)}
    if len(edges := sorted(filter(math.isfinite, ends))) < 2:
        return None
    margin = (edges[-1] - edges[0]) / 10
    return max(summary.minimum, edges[0] - margin), min(summary.maximum, edges[-1] + margin)


def most_telling(findings: Findings) -> str:
    """What the sweep opens on: the strongest number, and one that interacts if any does."""
    encoding = findings.equation.encoding
    sources = {part.column: part.sources for part in encoding.parts}
    return min(
        (name for variable in findings.strongest_first for name in sources[variable]),
        key=lambda name: (
            findings.described(name).discrete or encoding.inputs[name].holds_dates,
            findings.shrunk or not encoding.partners(name),
        ),
    )
