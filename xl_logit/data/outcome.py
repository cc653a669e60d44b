"""Which rows are events."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags, Ints
from xl_logit.data.missing_codes import conventional_codes
from xl_logit.errors import DataError, EventNeededError, OptionError, SeveralOutcomesError
from xl_logit.reading.cells import DASHES, MISSING_WORDS, PLACEHOLDERS, answer_of, key_of, label_of
from xl_logit.reading.column import BLANK, Column, Kind, Labels
from xl_logit.terms.inputs import UNSEEN, Input
from xl_logit.wording import counted, listing, quote


@dataclass(frozen=True)
class Outcome:
    """The outcome column and its two values. `counted` means that it holds events out of trials.

    With more than two values, `others` are those that are not the event.
    """

    column: str
    event: str
    non_event: str
    counted: bool = False
    others: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        return self.column if self.counted else f"{self.column} = {self.event}"


@dataclass(frozen=True)
class Actuals:
    outcome: Outcome
    is_event: Flags
    known: Flags


def read_outcome(column: Column, event: object = None, *, need_both: bool = True) -> Actuals:
    """The event is `event`, or else 1, TRUE or yes. Rows with no outcome are not `known`.

    Without `need_both`, a column of only events or only non-events is accepted.
    """
    wanted = label_of(event)
    labels = _outcome_labels(column, wanted)
    levels = labels.levels
    if (len(levels) > 2 and not wanted) or len(levels) < (2 if need_both else 1):
        raise _not_two_values(column, labels)
    place = _event_place(levels, wanted)
    if place == UNSEEN and (len(levels) > 1 or not (wanted or answer_of(levels[0]) == "0")):
        found = f"The outcome {quote(column.name)} holds {_tally(labels)}"
        if wanted:
            raise OptionError(f"{found}, so {quote(wanted)} cannot be the event. Choose one.")
        raise EventNeededError(
            f"{found}.",
            "Say which is the event that you want to predict {event}.",
            levels[int(np.argmin(_counts(labels)))],
        )
    event_label = (wanted or "1") if place == UNSEEN else levels[place]
    others = tuple(level for level in levels if level != event_label)
    other = others[0] if len(others) == 1 else f"not {event_label}"
    outcome = Outcome(column.name, event_label, other, others=others if others[1:] else ())
    return Actuals(outcome, labels.codes == place, labels.codes != BLANK)


def _outcome_labels(column: Column, wanted: str) -> Labels:
    if column.stored_as_numbers and len(column):
        # The usual 0/1 outcome needs no hashing.
        ones = column.cells == 1
        if 0 < np.count_nonzero(ones) == np.count_nonzero(column.cells) < len(column):
            return Labels(ones.view(np.int8), ("0", "1"))
    labels = column.labels()
    marks = MISSING_WORDS
    if len(labels.levels) > 2:
        codes = conventional_codes(column) if column.kind is Kind.NUMBER else []
        marks = PLACEHOLDERS.union(map(label_of, codes)) - {key_of(wanted)}
        marks -= DASHES if "+" in labels.levels else set()
    cells = [None if key_of(level) in marks else level for level in labels.levels]
    if None not in cells:
        return labels
    # NA is a level of a predictor, but never an outcome.
    return Column(column.name, np.array([*cells, None], object)[labels.codes]).labels()


def _event_place(levels: tuple[str, ...], wanted: str) -> int:
    return (
        Input("", levels).place_of(wanted or "yes")
        if wanted or all(map(answer_of, levels))
        else UNSEEN
    )


def _counts(labels: Labels) -> Ints:
    return np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.levels))


def _tally(labels: Labels) -> str:
    counts = _counts(labels)
    commonest_first = np.argsort(-counts, kind="stable")
    entries = (
        f"{quote(labels.levels[i])} ({counted(int(counts[i]), 'row')})" for i in commonest_first
    )
    return listing(entries, most=5)


def _not_two_values(column: Column, labels: Labels) -> DataError:
    start = f"The outcome {quote(column.name)} needs exactly two values, but"
    if not labels.levels:
        return DataError(f"{start} it {column.why_empty}.")
    if len(labels.levels) == 1:
        blanks = int(np.count_nonzero(labels.codes == BLANK))
        remedy = f" If its {counted(blanks, 'blank')} mean the other value, fill them in."
        return DataError(f"{start} it holds only {_tally(labels)}.{remedy if blanks else ''}")
    found = f"{start} it holds {len(labels.levels):,}: {_tally(labels)}."
    if len(labels.levels) > 5:
        return DataError(
            found,
            "Choose a yes/no column, name one value to predict against the rest {event}, or give "
            "the trials that it counts {trials}.",
        )
    rarest = int(np.argmin(_counts(labels)))
    where = column.locate(int(np.argmax(labels.codes == rarest)))
    return SeveralOutcomesError(
        f"{found} {quote(labels.levels[rarest])} is in {where}.",
        "Recode or clear the others, or name one value to predict against the rest {event}.",
        labels.levels[rarest],
    )
