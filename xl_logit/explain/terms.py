"""Notes on terms that are worked out: dates, arithmetic, pooled levels and chosen edges."""

from collections.abc import Iterator

import numpy as np

from xl_logit.explain.note import Note
from xl_logit.model.findings import Findings
from xl_logit.reading.cells import POOLED_LEVEL, label_of
from xl_logit.reading.dates import date_text
from xl_logit.terms.calls import Split
from xl_logit.terms.parts import Stretch
from xl_logit.wording import counted, listing


def term_notes(findings: Findings) -> Iterator[Note]:
    yield from _dates(findings)
    yield from _pools(findings)
    yield from _edges(findings)
    encoding = findings.equation.encoding
    for name in encoding.inputs:
        if encoding.quantities(name) and (others := encoding.fed_by(name)):
            yield Note(
                f"{name} is also part of {listing(others)}. Its own odds ratio holds that fixed, "
                "so it is not the whole effect of a change."
            )


def _dates(findings: Findings) -> Iterator[Note]:
    back = [column for column in findings.equation.inputs.values() if column.counted_back]
    if not back:
        return
    until = label_of(findings.options.as_of)
    yield Note(
        f"The dates in {listing(column.source for column in back)} are counted as days before "
        f"{date_text(float(until)) if _is_day_number(findings, until) else until}."
    )
    for column in back:
        if later := int(np.count_nonzero(findings.design.values[column.name] < 0)):
            yield Note(
                f"{column.source} is after the as-of date in {counted(later, 'row')}.",
                "If it was not known by then, leave it out {exclude}.",
            )


def _is_day_number(findings: Findings, label: str) -> bool:
    """As a worksheet may send a date."""
    return len(label) == 5 and label.isdecimal() and not findings.dataset.table.has(label)


def _pools(findings: Findings) -> Iterator[Note]:
    selection, inputs = findings.dataset.selection, findings.equation.inputs
    for column in () if findings.shrunk else selection.columns:
        if column.name not in selection.pooled or column.name not in inputs:
            continue
        if POOLED_LEVEL not in (read := inputs[column.name]).levels:
            yield Note(f"{read.name} had no level to pool, so a new label will not be scored.")
            continue
        inside = findings.design.values[read.name] == read.pooled_place
        codes = np.unique(findings.dataset.cases.of(column.labels().codes)[inside])
        names = listing((column.labels().levels[code] for code in codes), most=5)
        yield Note(f"In {read.name}, {POOLED_LEVEL} stands for {names}, and for any new label.")


def _edges(findings: Findings) -> Iterator[Note]:
    parts = dict.fromkeys(part for effect in findings.design.effects for part in effect.parts)
    for split in (part for part in parts if isinstance(part, Split) and not part.edges):
        own = findings.equation.encoding.quantities(split.column)
        ends = {p.high for p in own if isinstance(p, Stretch) and type(p) is split.kind}
        edges = listing(map(label_of, sorted(ends)[:-1]))
        yield Note(
            f"For {split.name}, the edges chosen are {edges}."
            if edges
            else f"{split.column} has too few values for {split.name}, so it is a straight line."
        )
