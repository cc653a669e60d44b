"""Which spellings in a column are one label, and which words stand for a blank."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Ints
from xl_logit.reading.cells import (
    BLANK_MARKS,
    MISSING_WORDS,
    NO,
    NOT_AVAILABLE_KEY,
    YES,
    answer_of,
    bare_key,
    is_error,
    is_missing,
    key_of,
    spelling_of,
    value_key,
)

BLANK = -1
UNREADABLE = -2
_RARE = 0.1
_SHORT_CODE = 3


@dataclass(frozen=True)
class Labels:
    """Each row's place in `levels`, which come in order of first appearance.

    `merged` has each level's other spellings, and `blanked` the words that were read as blanks.
    """

    codes: Ints
    levels: tuple[str, ...]
    merged: tuple[tuple[str, ...], ...] = ()
    blanked: tuple[str, ...] = ()


def read_labels(
    codes: Ints, labels: list[str], blank_words: Collection[str], *, numbers: bool
) -> Labels:
    """`codes` are each row's place among `labels`. With `numbers`, 1 and 1.0 are one label."""
    counts: Counter[str] = Counter()
    for label, count in zip(labels, np.bincount(codes + 1)[1:].tolist(), strict=True):
        counts[label] += count
    blank = _blanks(counts, blank_words, numbers)
    kept = {label: n for label, n in counts.items() if label not in blank and not is_error(label)}
    groups = _grouped(kept, _identity(kept, numbers))
    spellings = [sorted(group, key=lambda label: -kept[label]) for group in groups]
    places = {label: place for place, group in enumerate(spellings) for label in group}
    if len(spellings) < len(labels):
        recoded = [places.get(label, BLANK if label in blank else UNREADABLE) for label in labels]
        codes = np.array([*recoded, BLANK])[codes]
    return Labels(
        codes,
        tuple(group[0] for group in spellings),
        tuple(tuple(group) for group in spellings if len(group) > 1),
        tuple(label for label in counts if label and label in blank),
    )


def _blanks(counts: Counter[str], words: Collection[str], numbers: bool) -> set[str]:
    """Among labels, NA may be North America. It is a blank if it is too rare to be a group."""
    rows = counts.total()
    marks = MISSING_WORDS | (set() if "+" in counts else BLANK_MARKS)

    def is_blank(label: str, count: int) -> bool:
        if words and value_key(label) in words:
            return True
        if numbers:
            return is_missing(label)
        key, rare = label.casefold(), count < max(min(10, _RARE * rows), rows / 100)
        return key in ("", NOT_AVAILABLE_KEY) or (rare and key in marks)

    return {label for label, count in counts.items() if is_blank(label, count)}


def _identity(counts: Mapping[str, int], numbers: bool) -> Callable[[str], str]:
    """What the spellings of one label share."""
    if numbers:
        # Version 1.10 is not version 1.1.
        return lambda label: label if "." in (key := value_key(label)) else key
    keys = {label: key_of(label) for label in counts}
    if set(keys.values()) - MISSING_WORDS <= YES | NO:  # Y, yes and TRUE are one answer.
        return lambda label: answer_of(label) or keys[label]
    if _case_matters(_grouped(counts, keys.__getitem__), counts):
        return spelling_of
    totals: Counter[str] = Counter()
    for label, count in counts.items():
        totals[keys[label]] += count
    slips: dict[str, str] = {}
    for group in _grouped(totals, bare_key):
        usual = max(group, key=totals.__getitem__)
        if all(totals[key] <= _RARE * totals[usual] for key in group if key != usual):
            slips |= dict.fromkeys(group, usual)
    return lambda label: slips.get(keys[label], keys[label])


def _case_matters(groups: list[list[str]], counts: Mapping[str, int]) -> bool:
    """True of short codes such as AA, Aa and aa. Careless case is rare, or affects most labels."""
    mixed = [group for group in groups if len(set(map(spelling_of, group))) > 1]
    if not mixed or len(mixed) >= max(2, len(groups) / 2):
        return False
    sizes = (sorted(counts[label] for label in group) for group in mixed)
    return all(len(group[0]) <= _SHORT_CODE for group in mixed) and all(
        size[-2] >= max(5, _RARE * size[-1]) for size in sizes
    )


def _grouped(labels: Iterable[str], key: Callable[[str], str]) -> list[list[str]]:
    groups = defaultdict(list)
    for label in labels:
        groups[key(label)].append(label)
    return list(groups.values())
