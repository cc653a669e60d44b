"""What a reader should know of how the cells were read."""

from collections.abc import Iterator

import numpy as np

from xl_logit.data.dataset import Dataset
from xl_logit.errors import DataError
from xl_logit.explain.figures import value_text
from xl_logit.explain.note import Note
from xl_logit.model.wild_values import Wild
from xl_logit.reading.cells import BLANK_LEVEL, DASHES, is_word, label_of
from xl_logit.reading.column import Column
from xl_logit.wording import counted, listing, quote


def reading_notes(dataset: Dataset) -> Iterator[Note]:
    outcome, selection = dataset.outcome, dataset.selection
    if outcome.others:
        others = listing(map(quote, outcome.others))
        yield Note(f"In {outcome.column}, {others} all count as {quote(outcome.non_event)}.")
    coded, worded, merged = [], [], []
    for column in selection.columns:
        words = _blank_words(column, is_category=column.name in selection.categorical)
        if words:
            worded.append(f"{listing(map(quote, words))} in {column.name}")
        if column.name in selection.categorical:
            for usual, *rarer in column.readable_labels.merged:
                merged.append(
                    f"{listing(map(quote, rarer), most=3)} as {quote(usual)} in {column.name}"
                )
            yield from _words_among_numbers(column)
            continue
        if codes := _codes_found(column):
            coded.append(f"{listing(codes)} in {column.name}")
        if column.dash_is_zero and DASHES.intersection(map(label_of, column.distinct[1])):
            yield Note(f"A dash in {column.name} was read as 0, as in accounts.")
    if coded:
        yield Note(
            f"Read as codes for unknown, and so as blanks: {listing(coded, most=20)}.",
            "If they are true values, turn that off {missing_codes:none}.",
        )
    if worded:
        yield Note(f"Read as blanks: {listing(worded, most=20)}.")
    if merged:
        yield Note(f"Spellings were merged: {listing(merged, most=12)}.")


def wild_finding(wild: Wild) -> str:
    first, *more = wild.positions.tolist()
    also = f" (and the like in {listing(map(wild.column.locate, more), most=3)})" if more else ""
    low, high = map(value_text, wild.usual)
    effect = "It bends the whole model." if wild.bends_model else "It does little to the model."
    return (
        f"{wild.column.describe(first)}{also}, where its other values run from {low} to {high}. "
        f"{effect}"
    )


def wild_refusal(wild: Wild) -> DataError:
    return DataError(
        wild_finding(wild),
        "Correct or clear it, or count it as a blank {missing_codes}. If it is right, name the "
        "predictors {predictors} to fit it as it is.",
    )


def _codes_found(column: Column) -> list[str]:
    if not column.blank_codes:
        return []
    numbers = column.with_blanks().readable_numbers[0]
    counts = {code: int(np.count_nonzero(numbers == code)) for code in column.blank_codes}
    return [f"{label_of(code)} ({counted(n, 'cell')})" for code, n in counts.items() if n]


def _blank_words(column: Column, *, is_category: bool) -> list[str]:
    """Those that a reader might not expect: NA among numbers goes without saying."""
    if is_category:
        return [word for word in column.readable_labels.blanked if word != "#N/A"]
    if column.stored_as_numbers or column.dash_is_zero:
        return []
    return sorted(DASHES.intersection(c for c in column.distinct[1] if isinstance(c, str)))


def _words_among_numbers(column: Column) -> Iterator[Note]:
    labels = column.readable_labels
    words = [
        at for at, level in enumerate(labels.levels) if is_word(level) and level != BLANK_LEVEL
    ]
    rows = np.isin(labels.codes, words) if 0 < len(words) < len(labels.levels) - 1 else None
    if rows is not None and (len(words) < len(labels.levels) / 3 or rows.mean() < 0.05):
        found = listing(quote(labels.levels[at]) for at in words)
        yield Note(
            f"{column.name} is treated as a category, as it holds {found} among its numbers, "
            f"first in {column.locate(int(rows.argmax()))}.",
        )
