"""Rows that belong together: those with the same value in a named column, or in an ID."""

import math
import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from xl_logit.arrays import Ints
from xl_logit.data.lookalikes import MANY_IDS, in_words
from xl_logit.errors import DataError
from xl_logit.reading.cells import MISSING_WORDS, key_of, label_of
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.table import Table
from xl_logit.wording import quote

NO_CLUSTER = "none"
# With fewer of its rows repeating an ID than this, a file's errors are as good as unchanged.
FEWEST_REPEATS = 0.02
_FEWEST_NAMED = 10
_WHO = (
    "(?:cust|customer|client|user|account|acct|member|subscriber|policy|loan|borrower|applicant"
    "|patient|subject|participant|respondent|person|employee|student|household|hh|donor|kunden?)"
)
_NUMBERED = re.compile(rf"(?:.* )?{_WHO} ?(?:id|key|ref|code|#|no|nr|num|number|nummer)|id {_WHO}")
_AN_ID = re.compile(r"id|id .*|.* (?:id|uuid|guid)|uuid|guid")
_BARE = re.compile(rf"{_WHO}(?: name)?")
_AMOUNTS = frozenset({"account", "acct", "loan", "policy"})


def named_cluster(table: Table, name: str | None) -> Column | None:
    if name is None or (key_of(str(name)) == NO_CLUSTER and not table.matching(NO_CLUSTER)):
        return None
    column = table.column(name)
    if column.kind is Kind.EMPTY or len(column.distinct[1]) < 2:
        raise DataError(f"Column {quote(column.name)} needs two values or more to give clusters.")
    return column


def id_columns(table: Table, taken: Collection[str]) -> list[Column]:
    """Columns headed like the ID of someone or something, those of a customer first."""
    headers = {
        column: in_words(column.name) for column in table.columns if column.name not in taken
    }
    return [
        column
        for pattern in (_NUMBERED, _BARE, _AN_ID)
        for column, header in headers.items()
        if pattern.fullmatch(header)
    ]


def repeating_id(table: Table, taken: Collection[str]) -> Column | None:
    """The first ID whose values repeat enough to matter to standard errors."""
    repeating = (c for c in id_columns(table, taken) if _may_repeat(c) and holds_ids(c))
    return next((c for c in repeating if _share_repeated(c) >= FEWEST_REPEATS), None)


def holds_ids(column: Column) -> bool:
    """Many labels or whole numbers. A few would be kinds, such as a status ID."""
    header = in_words(column.name)
    if column.kind is Kind.NUMBER:
        if header in _AMOUNTS or (column.readable_numbers[0] % 1 > 0).any():
            return False
    elif column.kind is not Kind.CATEGORY:
        return False
    codes, cells = column.distinct
    many = len(cells) >= _FEWEST_NAMED if _NUMBERED.fullmatch(header) else len(cells) > MANY_IDS
    return many and np.bincount(codes[codes >= 0]).max() <= len(column) / 2


def cluster_codes(column: Column) -> Ints:
    """Each row's cluster. A row with a blank, or a word such as N/A, is a cluster to itself."""
    codes, cells = column.distinct
    if not column.stored_as_numbers:
        labels = np.array([label_of(cell) for cell in cells], object)
        unknown = [not label or key_of(label) in MISSING_WORDS for label in labels]
        codes = np.append(np.where(unknown, -1, pd.factorize(labels)[0]), -1)[codes]
    return np.where(codes < 0, len(cells) + np.arange(len(codes)), codes)


def _share_repeated(column: Column) -> float:
    return 1 - np.count_nonzero(np.bincount(cluster_codes(column))) / len(column)


def _may_repeat(column: Column) -> bool:
    """Judged from a sample so large that it would hold a good few pairs at `FEWEST_REPEATS`."""
    cells, size = column.cells, 30 * math.isqrt(len(column))
    if size < len(column):
        rows = np.sort(np.random.default_rng(1).integers(len(column), size=size))
        cells = cells[rows[np.diff(rows, prepend=-1) > 0]]
    codes = pd.factorize(cells)[0]
    return bool(np.count_nonzero(codes >= 0) > codes.max(initial=-1) + 1)
