"""The column Note of a fit table: what goes into it, and what is read back from it.

A fit table is the whole model, so the notes carry what its figures cannot.
"""

import re
from collections.abc import Iterable
from itertools import chain

from xl_logit.explain.notes import ROUGHLY_SEPARATED, SEPARATED, data_notes, term_note
from xl_logit.explain.odds import one_sided_counts
from xl_logit.explain.overlap import OVERLAPS, overlap_caveat
from xl_logit.functions.reading_notes import reading_sentences
from xl_logit.functions.returned import LONGEST_TEXT, in_a_formula, pieces, shortened
from xl_logit.model.estimates import Role
from xl_logit.model.findings import Findings
from xl_logit.options import DecimalMark
from xl_logit.terms.term import Term

_METHODS = {
    "ml": "maximum likelihood",
    "firth": "Firth's penalised likelihood",
    "shrinkage": "shrinkage",
}
_EVENT = re.compile(r"Event: (.+)\. Rows used")
_TERMS = re.compile(r"Terms listed: (\d+)\.")
# Only released tables say this. Later ones describe each column.
_DECIMALS: dict[DecimalMark, str] = {
    ".": "In text, decimals follow a point.",
    ",": "In text, decimals follow a comma.",
}


def headline(findings: Findings) -> str:
    intervals = findings.inference.intervals
    limits = "" if intervals == "wald" else f", with {intervals} limits"
    return (
        f"Event: {findings.outcome.description}. Rows used: {findings.dataset.cases.rows}; "
        f"dropped: {findings.rows_dropped}. Method: {_METHODS[findings.method]}{limits}."
    )


def model_notes(findings: Findings) -> list[str]:
    """In as few cells as they fit in."""
    notes = sorted(data_notes(findings), key=lambda note: not note.warning)
    cells = pieces(f"{headline(findings)} Terms listed: {len(findings.estimates)}.")
    for text in (note.worded(in_a_formula) for note in notes if not note.beside_terms):
        joined = pieces(f"{cells[-1]} {text}")
        cells[-1:] = joined if len(joined) == 1 else [cells[-1], *pieces(text)]
    return cells


def note_of_term(findings: Findings, place: int) -> str:
    """It holds what ODDS_RATIO must repeat: a separated level's counts, or else any overlap."""
    row = findings.estimates[place]
    if row.estimate.separated:
        own = (r for r in findings.odds_ratios if r.contrast[place])
        counts = next(filter(None, (one_sided_counts(findings, ratio) for ratio in own)), "")
        return shortened(f"{term_note(row)}. {counts}".strip())
    name, *others = row.term.columns
    if row.role is not Role.ESTIMATED or others or name not in findings.overlaps:
        return shortened(term_note(row))
    reverses = any(ratio.contrast[place] for ratio in findings.reversals)
    return shortened(overlap_caveat(findings, name, reverses=reverses))


def add_reading(findings: Findings, notes: dict[Term, str], below: list[str]) -> None:
    """Each sentence goes beside a term, of its own column if there is room, or else below."""
    rows = [
        row.term for row in findings.estimates if row.term.parts and row.role is not Role.REFERENCE
    ]
    for name, sentence in reading_sentences(findings.equation):
        for term in chain((term for term in rows if name in term.sources), rows):
            note = notes[term]
            joined = f"{note}{'' if note[-1:] in '.' else '.'} {sentence}".lstrip()
            if len(joined) <= LONGEST_TEXT:
                notes[term] = joined
                break
        else:
            below += pieces(sentence)


def event_in(notes: Iterable[str]) -> str:
    return next((found[1] for found in map(_EVENT.match, notes) if found), "the event")


def terms_listed_in(notes: Iterable[str]) -> int:
    return next((int(found[1]) for found in map(_TERMS.search, notes) if found), 0)


def decimal_mark_in(notes: Iterable[str]) -> DecimalMark | None:
    return next((m for note in notes for m, words in _DECIMALS.items() if words in note), None)


def tells_of_separation(note: str) -> bool:
    return note.startswith((SEPARATED, ROUGHLY_SEPARATED))


def tells_of_overlap(note: str) -> bool:
    return note.startswith(OVERLAPS)
