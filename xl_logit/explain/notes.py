"""What a reader must know about the data and the fit, most important first."""

from collections.abc import Iterator
from itertools import islice

from xl_logit.data.dataset import Dataset
from xl_logit.data.lookalikes import look_like_codes
from xl_logit.data.weight_kind import COUNT_HEADERS
from xl_logit.explain.figures import percent, value_text
from xl_logit.explain.note import Note
from xl_logit.explain.overlap import overlap_notes
from xl_logit.explain.reading import reading_notes, wild_finding
from xl_logit.explain.sampling import population_text, sampling_notes, unseen_notes
from xl_logit.explain.separation import separation_note
from xl_logit.explain.shapes import shortfall_notes
from xl_logit.explain.slots import fill
from xl_logit.explain.stepwise import stepwise_notes
from xl_logit.explain.terms import term_notes
from xl_logit.model.estimates import Role, TermEstimate
from xl_logit.model.findings import Findings
from xl_logit.reading.cells import BLANK_LEVEL, key_of
from xl_logit.wording import counted, listing, quote

LARGE_LOSS = 0.1
FEW_PER_TERM = 5
_LARGE_FILE, _FEW_SEPARATED = 1000, 0.025
SEPARATED = "Separation: profile limits and a penalised likelihood-ratio p-value"
ROUGHLY_SEPARATED = "Separation: the limits and the p-value are rough"
REFERENCE = "Reference level"
POOLED = "No effect of its own was found"
LEFT_OUT_AS_REDUNDANT = "Left out as redundant: {what}"
DROPPED_DIFFER = " {lost:.0%} of {them} had {event}, against {used:.0%} of the rows used"
SHORT_REPEATS = "Left out: it repeats {others}"
SHORT_CONSTANT = "Left out: it has one value"
_SHORT_SEPARATED = (
    "Separated: trust the profile limits. The p-value is a penalised likelihood-ratio test."
)


def notes(findings: Findings) -> list[Note]:
    found = [
        *unseen_notes(findings),
        *shortfall_notes(findings),
        *data_notes(findings),
        *map(Note, overlap_notes(findings)),
    ]
    return sorted(found, key=lambda note: not note.warning)


def technical_notes(findings: Findings) -> list[str]:
    """Those on overlapping and redundant terms, which are for the analyst."""
    return [*overlap_notes(findings), *(note.text for note in _redundant(findings.estimates))]


def plain_notes(findings: Findings) -> list[Note]:
    technical = technical_notes(findings)
    return [note for note in notes(findings) if note.text not in technical]


def counting_notes(findings: Findings) -> Iterator[Note]:
    """Those that name columns and give counts, but quote no cell."""
    yield from unseen_notes(findings)
    yield from shortfall_notes(findings)
    yield from stepwise_notes(findings)
    if findings.dataset.dropped.rows:
        yield _dropped(findings.dataset)
    yield from _too_few(findings)
    yield from sampling_notes(findings)
    yield from _unused_weights(findings)
    yield from _codes(findings)
    yield from islice(_holdout(findings), 1)


def data_notes(findings: Findings) -> Iterator[Note]:
    """The notes that take no further computing."""
    dataset = findings.dataset
    yield from stepwise_notes(findings)
    for wild in findings.wild_values:
        yield Note(wild_finding(wild), "Correct or clear it if it is wrong.", wild.bends_model)
    if dataset.dropped.rows:
        yield _dropped(dataset)
    if findings.fit.separation:
        yield Note(separation_note(findings), warning=not _few_are_separated(findings))
    elif findings.fit.firth:
        yield Note("The model was fitted by Firth's method, as asked.")
    yield from _too_few(findings)
    yield from sampling_notes(findings)
    yield from _unused_weights(findings)
    yield from map(Note, dataset.table.notes)
    yield from reading_notes(dataset)
    if dataset.left_out:
        reasons = listing((f"{name} {why.text}" for name, why in dataset.left_out.items()), most=50)
        yield Note(f"Left out: {reasons}.")
    if spare := [name for name in findings.left_out if name not in dataset.left_out]:
        yield Note(f"Left out, as adding nothing to the others: {listing(spare, most=20)}.")
    yield from _redundant(findings.estimates)
    yield from _columns(findings)
    yield from term_notes(findings)
    yield from _holdout(findings)


def overview(findings: Findings) -> str:
    """What is predicted, from what, and in how many cases."""
    cases, names = findings.dataset.cases.observed, list(findings.predictors)
    basis = listing(names) if 0 < len(names) <= 4 else counted(len(names), "predictor")
    size = counted(cases.total, "row")
    if cases.weights is not None:
        size = f"{counted(cases.total, 'case')} in {counted(cases.rows, 'row')}"
    return (
        f"The model predicts {findings.outcome.description} from {basis}. It was fitted to {size}, "
        f"of which {cases.events:,} ({percent(cases.events / cases.total)}) had the event."
        f"{population_text(findings)}"
    )


def term_note(row: TermEstimate) -> str:
    if row.role in (Role.REFERENCE, Role.POOLED):
        return REFERENCE if row.role is Role.REFERENCE else POOLED
    if row.role is Role.REDUNDANT:
        return fill(LEFT_OUT_AS_REDUNDANT, what=f"it {_repetition(row)}")
    if not row.estimate.separated:
        return ""
    return SEPARATED if row.estimate.intervals == "profile" else ROUGHLY_SEPARATED


def short_term_note(row: TermEstimate) -> str:
    """`term_note` for a sheet, whose formulas cannot tell a repeat from a combination."""
    if row.role is Role.REDUNDANT:
        others = ", ".join(other.name for other in row.repeats)
        return fill(SHORT_REPEATS, others=others) if others else SHORT_CONSTANT
    profiled = row.estimate.separated and row.estimate.intervals == "profile"
    return _SHORT_SEPARATED if profiled else term_note(row)


def _dropped(dataset: Dataset) -> Note:
    dropped, cases = dataset.dropped, dataset.cases
    share = dropped.rows / len(dataset.table)
    columns = listing((f"{name} ({count:,})" for name, count in dropped.by_column.items()), most=20)
    if len(dropped.by_column) == 1:
        columns = next(iter(dropped.by_column))
    were = "was" if dropped.rows == 1 else "were"
    text = (
        f"{counted(dropped.rows, 'row')} ({percent(share)}) {were} dropped for blanks in {columns}."
    )
    lost, rate = dropped.cases, cases.events / cases.total
    differs = dropped.differ_from(cases)
    if differs:
        event, lost_rate = dataset.outcome.description, lost.events / lost.total
        text += fill(DROPPED_DIFFER, lost=lost_rate, them="them", event=event, used=rate)
        text += ", so the model may not hold for such rows."
    serious = differs or share >= LARGE_LOSS
    remedy = "To use them, keep blanks {missing:keep}." if serious and lost.total else ""
    return Note(text, remedy, serious)


def _few_are_separated(findings: Findings) -> bool:
    """A large file's rarest levels are often all of one outcome, which changes little."""
    cases, separation = findings.dataset.cases.observed, findings.fit.separation
    if separation is None or cases.total < _LARGE_FILE:
        return False
    apart = cases.where(separation.rows)
    non_events = (apart.total - apart.events) / (cases.total - cases.events)
    return max(apart.events / cases.events, non_events) < _FEW_SEPARATED


def _too_few(findings: Findings) -> Iterator[Note]:
    goodness, cases = findings.goodness, findings.dataset.cases.observed
    rarer = min(cases.events, cases.total - cases.events)
    if rarer < FEW_PER_TERM * (goodness.terms - 1) and not findings.shrunk:
        kind = "event" if rarer == cases.events else "non-event"
        yield Note(
            f"The data has only {counted(rarer, kind)} for {counted(goodness.terms - 1, 'term')}, "
            "so the estimates are unsteady. Use fewer predictors or more data.",
            warning=True,
        )


def _unused_weights(findings: Findings) -> Iterator[Note]:
    numbers = [name for name, column in findings.equation.inputs.items() if not column.levels]
    if (
        findings.dataset.cases.weights is None
        and len(numbers) == 1
        and key_of(numbers[0]) in COUNT_HEADERS
    ):
        yield Note(
            f"{numbers[0]} is used as a predictor.",
            "If it counts the cases in each row, give it as the weights {weights}.",
            warning=True,
        )


def _repetition(row: TermEstimate) -> str:
    names = listing((term.name for term in row.repeats), most=4)
    if len(row.repeats) > 1:
        return f"is a combination of {names}"
    return f"repeats {names}" if names else "does not vary in the rows used"


def _redundant(estimates: list[TermEstimate]) -> Iterator[Note]:
    groups: dict[str, list[str]] = {}
    for row in estimates:
        if row.role is Role.REDUNDANT:
            groups.setdefault(_repetition(row), []).append(row.term.name)
    for reason, names in groups.items():
        subject = "it" if len(names) == 1 else "each"
        what = f"{listing(names, most=20)}, as {subject} {reason}."
        yield Note(fill(LEFT_OUT_AS_REDUNDANT, what=what), beside_terms=True)


def _columns(findings: Findings) -> Iterator[Note]:
    kept_blanks = []
    for name, column in findings.equation.inputs.items():
        if column.fill is not None:
            kept_blanks.append(f"{name} as its median, {value_text(column.fill)}, with a flag")
        elif BLANK_LEVEL in column.levels:
            kept_blanks.append(f"{name} as the level {BLANK_LEVEL}")
        if len(column.levels) == 1:
            yield Note(f"{name} has only one value in the rows used, so it adds nothing.")
        keys = set(map(key_of, column.levels))
        for level in column.levels:
            if (bare := level.rstrip(".,;")) != level and key_of(bare) in keys:
                yield Note(f"{name} has both {quote(bare)} and {quote(level)}, as separate levels.")
    yield from _codes(findings)
    if kept_blanks and findings.options.model != "scorecard":  # Its card shows where they went.
        yield Note(f"Blanks were kept: {'; '.join(kept_blanks)}.")


def _codes(findings: Findings) -> Iterator[Note]:
    numbers = (name for name, column in findings.equation.inputs.items() if not column.levels)
    if names := [name for name in numbers if look_like_codes(name, findings.design.values[name])]:
        one = f"{names[0]} looks like codes, but is treated as a number."
        several = f"{listing(names)} look like codes, but are treated as numbers."
        yield Note(
            several if names[1:] else one,
            "If a column's codes are labels, name it as a category {categorical}.",
        )


def _holdout(findings: Findings) -> Iterator[Note]:
    rule, held, scored = findings.dataset.holdout, findings.dataset.held_out, findings.held_out
    if rule is None or held is None or scored is None:
        return
    yield Note(
        f"{counted(held.rows, 'row')} with {rule.description} were held out to test the model."
    )
    if unscored := held.rows - scored.rows:
        position = min(set(held.positions.tolist()) & set(findings.scores.problems))
        yield Note(
            f"{unscored:,} of the held-out rows could not be scored. In the first, "
            f"{findings.scores.problems[position]}.",
            warning=unscored >= LARGE_LOSS * held.rows,
        )
